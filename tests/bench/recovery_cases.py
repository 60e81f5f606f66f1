"""The benchmarks of mapping and recovery, and of the hexapod."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import recovery_peers as peers
from harness import Array, Case, Timed, instruction_sets, run_c, within
from threadpoolctl import threadpool_limits


def correlated(a: Array, b: Array) -> bool:
    return bool(np.corrcoef(a, b)[0, 1] >= 0.8)


def at_its_best(peer: Callable[[], Timed]) -> Timed:
    """Threads in BLAS help on some machines and hurt on others, so try both ways."""
    with threadpool_limits(1):
        alone = peer()
    return min(alone, peer(), key=lambda run: run.seconds)


def cases(folder: Path) -> Iterator[Case]:
    ours = partial(run_c, "recovery", folder)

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

    for isa, suffix in instruction_sets().items():
        fast, mujoco = partial(walk, "fast-gaits", isa), partial(walk, "mujoco-gaits")
        yield Case(f"hexapod/gait{suffix}", fast, "MuJoCo", mujoco, correlated)
        step = partial(ours, "recovery", isa)
        for name, peer in ("NumPy", peers.numpy_recovery), ("scikit-learn", peers.sklearn_recovery):
            theirs = partial(at_its_best, partial(peer, gait_map))
            yield Case(f"recovery/step{suffix}", step, name, theirs, within(absolute=1e-9))

    two, one = partial(ours, "two-threads"), partial(ours, "one-thread")
    yield Case("hexapod/two-threads", two, "one thread", one, within())
    loadtxt = partial(peers.numpy_reading, folder / "map.dat")
    yield Case("map/read-text", partial(ours, "reading"), "NumPy", loadtxt, within())
