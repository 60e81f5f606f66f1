"""usage: PYTHONPATH=build/python build/venv/bin/python tests/python/bag_study.py [FORM:KIND...]

Writes bags of 1 GB in the temporary folder, and gives the memory and CPU time that `adaptbot watch`
takes to judge each. FORM is mcap, sqlite3 or ros1. KIND is joints, for nothing but a JointState of
12 joints and its commands; or camera, for two minutes of those beside images.
"""

import subprocess
import sys
import tempfile

import numpy as np
from recordings import Maker, write_bag

SIZE, RATE, CYCLE = 10**9, 50, 6000
JOINTS = [
    f"{leg}_{part}_joint" for leg in ("FL", "FR", "RL", "RR") for part in ("hip", "thigh", "calf")
]
FIELDS = "--signals", "/js.position", "/js.velocity", "--commands", "/go"

# A child's peak memory starts from its parent's, so a small process must start the command.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"  {used.ru_maxrss * 1024 / 1e6:.0f} MB, {used.ru_utime + used.ru_stime:.1f} s")
"""


def cycle(make):
    """Rows of a state and a command, which end as they begin."""
    random = np.random.default_rng(0)
    targets, noises = random.random((CYCLE, 12)), random.normal(0, 0.01, (CYCLE, 3, 12))
    angles, rows = np.zeros(12), []
    for tick in range(-100, CYCLE):
        speeds = 0.3 * (targets[tick - 1] - angles)
        angles = angles + speeds
        state = make.joints(0, JOINTS, *(noises[tick] + [angles, speeds, speeds]))
        rows.append((state, make.array(targets[tick])))
    return rows[100:]


def messages(make, rows, count, image_bytes):
    image = make.new("std_msgs/UInt8MultiArray", rows[0][1].layout, np.ones(image_bytes, "u1"))
    for tick in range(count):
        state, command = rows[tick % CYCLE]
        state.header = make.header(tick / RATE)
        yield from [(tick / RATE, "/js", state), (tick / RATE, "/go", command)]
        if image_bytes and tick % 5 == 0:
            yield tick / RATE, "/camera", image


def study(form, kind, folder):
    make, command = Maker(form == "ros1"), [sys.executable, "-m", "adaptbot", "watch"]
    rows, saved = cycle(make), f"{folder}/baseline"
    healthy = write_bag(f"{folder}/healthy", messages(make, rows, CYCLE, 0), form)
    subprocess.run([*command, "--baseline", healthy, *FIELDS, "--save-baseline", saved], check=True)

    def size(bag):
        return sum(file.stat().st_size for file in (bag.iterdir() if bag.is_dir() else [bag]))

    shape = (CYCLE, 5 * SIZE // CYCLE) if kind == "camera" else (SIZE * CYCLE // size(healthy), 0)
    bag = write_bag(f"{folder}/bag", messages(make, rows, *shape), form)
    print(f"{form}, {kind}: {size(bag) / 1e9:.2f} GB", flush=True)
    subprocess.run([sys.executable, "-c", MEASURE, *command, bag, "--baseline", saved], check=True)


if __name__ == "__main__":
    for case in sys.argv[1:] or ["mcap:joints", "mcap:camera", "sqlite3:camera", "ros1:camera"]:
        if ":" not in case:
            sys.exit(__doc__)
        with tempfile.TemporaryDirectory() as temporary:
            study(*case.split(":"), temporary)
