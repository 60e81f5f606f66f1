"""Times libadaptbot beside its peers on the same work, and checks that the answers agree."""

import argparse
import csv
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import peers
from peers import Array, Timed
from threadpoolctl import threadpool_limits

OURS = Path(__file__).resolve().parents[2] / "build/tests/bench/ours"
ROUNDS = 9


@dataclass(frozen=True)
class Case:
    name: str
    ours: Callable[[], Timed]
    peer_name: str
    peer: Callable[[], Timed]
    agree: Callable[[Array, Array], bool]


def within(absolute: float = 0, relative: float = 0) -> Callable[[Array, Array], bool]:
    return lambda a, b: a.shape == b.shape and np.allclose(a, b, rtol=relative, atol=absolute)


def correlated(a: Array, b: Array) -> bool:
    return bool(np.corrcoef(a, b)[0, 1] >= 0.8)


def at_its_best(peer: Callable[[], Timed]) -> Timed:
    """Threads in BLAS help on some machines and hurt on others, so try both ways."""
    with threadpool_limits(1):
        alone = peer()
    return min(alone, peer(), key=lambda run: run.seconds)


def cases(folder: Path) -> Iterator[Case]:
    def ours(work: str, isa: str = "auto") -> Timed:
        seconds = float(subprocess.check_output([OURS, work, isa, folder]))
        return Timed(seconds, np.fromfile(folder / "answer"))

    @cache
    def choose_gaits() -> None:
        ours("two-threads")
        elites = np.fromfile(folder / "parameters").reshape(-1, 36)
        np.random.default_rng(1).choice(elites, 48, replace=False).tofile(folder / "gaits")

    def walk(work: str, isa: str = "auto") -> Timed:
        choose_gaits()
        return ours(work, isa)

    # The shape of the hexapod's map: six descriptors, a score and 36 parameters.
    table = np.random.default_rng(1).random((13_000, 43)).round(6)
    table[:, 6] *= 2
    np.savetxt(folder / "map.dat", table, fmt="%.6f")
    gait_map = peers.Map(table[:, :6].copy(), table[:, 6].copy(), table[:, 7].copy())

    *others, best = subprocess.check_output([OURS], text=True).split()
    for isa in [best, *others]:
        suffix = "" if isa == best else f"@{isa}"
        fast, mujoco = partial(walk, "fast-gaits", isa), partial(walk, "mujoco-gaits")
        yield Case(f"hexapod/gait{suffix}", fast, "MuJoCo", mujoco, correlated)
        step = partial(ours, "recovery", isa)
        for name, peer in ("NumPy", peers.numpy_recovery), ("scikit-learn", peers.sklearn_recovery):
            theirs = partial(at_its_best, partial(peer, gait_map))
            yield Case(f"recovery/step{suffix}", step, name, theirs, within(absolute=1e-9))

    two, one = partial(ours, "two-threads"), partial(ours, "one-thread")
    yield Case("hexapod/two-threads", two, "one thread", one, within())
    sphere = partial(ours, "sphere")
    yield Case("elites/sphere", sphere, "pyribs", peers.pyribs_sphere, within(relative=0.05))
    loadtxt = partial(peers.numpy_reading, folder / "map.dat")
    yield Case("map/read-text", partial(ours, "reading"), "NumPy", loadtxt, within())


def measure(case: Case) -> list[str]:
    """Alternates the two sides, so that a drifting machine slows both alike."""
    rounds = [(case.ours(), case.peer()) for _ in range(ROUNDS)]
    if not all(case.agree(ours.answer, peer.answer) for ours, peer in rounds):
        sys.exit(f"{case.name}: the answers differ from those of {case.peer_name}")
    ours, peer = (1e6 * statistics.median(pair[side].seconds for pair in rounds) for side in (0, 1))
    return [case.name, f"{ours:.6g}", f"{peer:.6g}", "us", case.peer_name, f"{peer / ours:.4g}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
    parser.add_argument("prefix", nargs="?", default="", help="run only the cases that start so")
    parser.add_argument("--out", type=Path, help="write the table there too, as CSV")
    arguments = parser.parse_args()
    if arguments.out and not arguments.out.parent.is_dir():
        parser.error(f"there is no folder {arguments.out.parent}")

    rows = [["case", "ours", "peer", "unit", "peer_name", "ratio"]]
    with tempfile.TemporaryDirectory() as folder:
        chosen = [case for case in cases(Path(folder)) if case.name.startswith(arguments.prefix)]
        if not chosen:
            parser.error(f"no case starts with {arguments.prefix}")
        print(*rows[0], sep=",")
        for case in chosen:
            rows.append(measure(case))
            print(*rows[-1], sep=",", flush=True)
    if arguments.out:
        with arguments.out.open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
