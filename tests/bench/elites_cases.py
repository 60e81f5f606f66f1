"""The benchmarks of quality-diversity search: the work of elites.c, in pyribs and QDax."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import Array, Case, Timed, run_c, within

import adaptbot as ab

BATCH, CENTROIDS, SPREAD = 540, 10_000, 6

Problem = Callable[[Array], tuple[Array, Array]]


def sphere(x: Array) -> tuple[Array, Array]:
    """With few passes and temporary arrays, since `python_whole_loop` times it."""
    gaps, clipped = x - 2.048, x.flatten()
    scores = 100 * (1 - np.einsum("ij,ij->i", gaps, gaps) / (x.shape[1] * 7.168**2))
    outside = np.flatnonzero(np.abs(x, out=gaps) > 5.12)
    clipped[outside] = 5.12 / clipped[outside]
    return scores, np.einsum("ijk->ij", clipped.reshape(len(x), 2, -1))


def bowl(x: Array) -> tuple[Array, Array]:
    return 1 - np.abs(x[:, -1] - x[:, -2]), x[:, :SPREAD].copy()


def ask_and_tell(search: Any, problem: Problem, batches: int) -> float:
    """The seconds for each candidate, leaving out its evaluation."""
    seconds = 0.0
    for _ in range(batches):
        start = time.perf_counter()
        x = search.ask()
        asked = time.perf_counter()
        scores, descriptors = problem(x)
        evaluated = time.perf_counter()
        search.tell(scores, descriptors)
        seconds += asked - start + time.perf_counter() - evaluated
    return seconds / batches / BATCH


def pyribs_search(scheduler: Any, problem: Problem, batches: int) -> Timed:
    seconds = ask_and_tell(scheduler, problem, batches)
    return Timed(seconds, np.array([scheduler.result_archive.stats.qd_score]))


def pyribs_grid(size: int, **options: Any) -> Any:
    from ribs.archives import GridArchive

    ranges = [(-2.56 * size, 2.56 * size)] * 2
    return GridArchive(solution_dim=size, dims=(100, 100), ranges=ranges, seed=1, **options)


def pyribs_gaussian(size: int) -> Timed:
    """One emitter of 540, which is faster in pyribs than the usual 15 of 36."""
    from ribs.emitters import GaussianEmitter
    from ribs.schedulers import Scheduler

    archive = pyribs_grid(size)
    emitter = GaussianEmitter(archive, sigma=0.5, x0=np.zeros(size), batch_size=BATCH, seed=1)
    return pyribs_search(Scheduler(archive, [emitter]), sphere, 500)


def pyribs_cvt(centroids: Array) -> Timed:
    from ribs.archives import CVTArchive
    from ribs.emitters import GaussianEmitter
    from ribs.schedulers import Scheduler

    tree = {"leafsize": 32}  # the quickest of 8, 16, 32 and 64
    archive = CVTArchive(
        solution_dim=8, centroids=centroids, ranges=[(0, 1)] * SPREAD, kdtree_kwargs=tree, seed=1
    )
    first, bounds = np.random.default_rng(1).random((BATCH, 8)), [(0, 1)] * 8
    emitter = GaussianEmitter(
        archive, sigma=0.1, initial_solutions=first, bounds=bounds, batch_size=BATCH, seed=1
    )
    return pyribs_search(Scheduler(archive, [emitter]), bowl, 200)


def pyribs_cma_mae() -> Timed:
    from ribs.emitters import EvolutionStrategyEmitter
    from ribs.schedulers import Scheduler

    def scheduler() -> Any:
        archive = pyribs_grid(100, learning_rate=0.01, threshold_min=0)
        rules: Any = {"ranker": "imp", "selection_rule": "mu", "restart_rule": "basic"}
        new = partial(EvolutionStrategyEmitter, archive, x0=np.zeros(100), sigma0=0.5, **rules)
        emitters = [new(batch_size=36, seed=seed) for seed in range(15)]
        return Scheduler(archive, emitters, result_archive=pyribs_grid(100))

    ask_and_tell(scheduler(), sphere, 5)  # Numba compiles here, off the clock
    return pyribs_search(scheduler(), sphere, 100)


def pyribs_centroids() -> Timed:
    from ribs.archives import k_means_centroids

    start = time.perf_counter()
    centroids = k_means_centroids(centroids=CENTROIDS, ranges=[(0, 1)] * SPREAD, seed=1)[0]
    return Timed(time.perf_counter() - start, centroids.ravel())


@cache
def qdax_program() -> Any:
    """It compiles once, off the clock, and ends when we do."""
    command = [sys.executable, str(Path(__file__).with_name("elites_qdax.py"))]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def qdax_whole_loop() -> Timed:
    print(file=qdax_program().stdin, flush=True)
    if not (answer := qdax_program().stdout.readline()):
        sys.exit("QDax has failed")
    seconds, *rest = map(float, answer.split())
    return Timed(seconds, np.array(rest))


def python_whole_loop() -> Timed:
    """The search of time_whole_loop in elites.c, with NumPy's objective."""
    start, evaluations = time.perf_counter(), 500 * BATCH
    space = ab.Space(parameter_count=100, descriptor_ranges=[(-256, 256)] * 2, bins=100)
    elites = ab.Elites(space, [ab.Emitter(batch_size=BATCH, sigma=0.5)], initial_samples=0)
    for _ in range(evaluations // BATCH):
        elites.tell(*sphere(elites.ask()))
    seconds, stats = time.perf_counter() - start, elites.stats
    return Timed(seconds / evaluations, np.array([stats.qd_score, stats.coverage]))


def on_one_thread(peer: Callable[..., Timed], *arguments: Any) -> Timed:
    import ribs  # noqa: F401  # only libraries that are loaded can be limited
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        return peer(*arguments)


def quantisation_error(centroids: Array) -> float:
    """The mean squared distance to the nearest centroid, from points that neither side has seen."""
    from sklearn.neighbors import KDTree

    points = np.random.default_rng(2).random((100_000, SPREAD))
    return float(np.mean(KDTree(centroids.reshape(-1, SPREAD)).query(points)[0] ** 2))


def spread_as_well(ours: Array, theirs: Array) -> bool:
    return ours.shape == theirs.shape and quantisation_error(ours) <= quantisation_error(theirs)


def cases(folder: Path) -> Iterator[Case]:
    ours = partial(run_c, "elites", folder)

    @cache
    def centroids() -> Array:
        shared = ours("centroids").answer
        shared.tofile(folder / "centroids")
        return shared.reshape(-1, SPREAD)

    def our_cvt() -> Timed:
        centroids()
        return ours("cvt")

    def beside_pyribs(name: str, agree: Any, peer: Callable[[], Timed]) -> Case:
        own = our_cvt if name == "cvt" else partial(ours, name)
        return Case(f"elites/{name}", own, "pyribs", partial(on_one_thread, peer), agree)

    yield beside_pyribs("sphere", within(relative=0.05), partial(pyribs_gaussian, 100))
    yield beside_pyribs("small", within(relative=0.05), partial(pyribs_gaussian, 8))
    yield beside_pyribs("cvt", within(relative=0.05), lambda: pyribs_cvt(centroids()))
    yield beside_pyribs("cma-mae", within(relative=0.2), pyribs_cma_mae)
    yield beside_pyribs("centroids", spread_as_well, pyribs_centroids)

    for name, whole in ("", partial(ours, "whole-loop")), ("-python", python_whole_loop):
        yield Case(
            f"elites/sphere-qdax{name}", whole, "QDax", qdax_whole_loop, within(relative=0.05)
        )

    long, short = partial(ours, "long-run"), partial(ours, "short-run")
    yield Case("elites/scale", long, "a tenth of the run", short, lambda a, b: a[0] > 5 * b[0])
