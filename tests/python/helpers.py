"""Small problems and process plumbing for the tests."""

import subprocess
import sys
import textwrap
import time
from pathlib import Path

import numpy as np

import adaptbot as ab

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, "-m", "adaptbot"]


def bowl(x):
    return -float(np.sum((x - 0.3) ** 2)), x[:2]


def bowl_search(batch_size=16, **options):
    space = ab.Space(parameter_bounds=[(0, 1)] * 3, descriptor_ranges=[(0, 1)] * 2, bins=6)
    return ab.Elites(space, [ab.Emitter(batch_size=batch_size)], initial_samples=20, **options)


def bowl_map(evaluations, **options):
    """By the plain loop, which `run` and `map build` must match."""
    elites = bowl_search(**options)
    while elites.stats.evaluations < evaluations:
        elites.tell(*zip(*map(bowl, elites.ask()), strict=True))
    return elites.to_map()


def random_map(rows=50, parameters=3, descriptors=2, seed=0, **space):
    random = np.random.default_rng(seed)
    arrays = random.random((rows, parameters)), random.random((rows, descriptors))
    return ab.Map(*arrays, random.random(rows), space=ab.Space(**space) if space else None)


def run_python(code, **options):
    """What a fresh interpreter prints. It must succeed, and say nothing on stderr."""
    command = [sys.executable, "-c", textwrap.dedent(code)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def write_robot(mischief="pass", settings=""):
    """The bowl as an evaluator. Before each answer it logs the call, then runs `mischief`."""
    Path("bowl.py").write_text(f"""\
import json, os, signal, subprocess, sys, time
for line in sys.stdin:
    request = json.loads(line)
    n, x = request["id"], request["parameters"]
    answer = {{"id": n, "score": -sum([(v - 0.3) * (v - 0.3) for v in x]), "descriptors": x[:2]}}
    with open("calls", "a") as calls:
        calls.write(f"{{n}} {{os.getpid()}} {{os.getppid()}}\\n")
{textwrap.indent(mischief, "    ")}
    print(json.dumps(answer))
""")
    Path("robot.toml").write_text(f"""\
command = ["{sys.executable}", "-S", "bowl.py"]
evaluations = 96
initial_samples = 20
{settings}
[parameters]
x = {{ bounds = [0, 1], count = 3 }}
[descriptors]
a = {{ range = [0, 1], bins = 6 }}
b = {{ range = [0, 1], bins = 6 }}
[[emitters]]
batch_size = 16
""")


def calls():
    """For each call of that evaluator: the candidate's number, its process, and that's parent."""
    lines = Path("calls").read_text().splitlines() if Path("calls").exists() else []
    return [tuple(map(int, line.split())) for line in lines]


def assert_same_rows(ours, theirs):
    """Scores may differ in their last bit, as Python and NumPy add differently."""
    np.testing.assert_array_equal(ours.parameters, theirs.parameters)
    np.testing.assert_array_equal(ours.descriptors, theirs.descriptors)
    np.testing.assert_allclose(ours.scores, theirs.scores, rtol=1e-14)
