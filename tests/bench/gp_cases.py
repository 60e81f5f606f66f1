"""The benchmarks of Gaussian processes and Bayesian optimisation."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import gp_peers as peers
import numpy as np
from harness import Array, Case, Timed, instruction_sets, run_c, within
from recovery_cases import at_its_best
from threadpoolctl import threadpool_limits

from adaptbot.bayesopt import BayesOpt

SEEDS = range(20)


def our_search(problem: peers.Problem, seed: int) -> Timed:
    start = time.process_time()
    search = BayesOpt(problem.bounds, max_trials=problem.evaluations, seed=seed)
    best = search.run(lambda x: -problem.cost(x.tolist()))
    assert best and best.score is not None
    return Timed(time.process_time() - start, np.array([-best.score - problem.least]))


@cache
def over_seeds(search: Callable[[peers.Problem, int], Timed], name: str) -> Timed:
    """The median time and regret. The seeds are repeats enough, so later rounds reuse them."""
    with threadpool_limits(1):
        runs = [search(peers.PROBLEMS[name], seed) for seed in SEEDS]
    regret = np.median([run.answer for run in runs], axis=0)
    print(f"{name}, {search.__name__}: median regret {regret[0]:.2g}", file=sys.stderr)
    return Timed(float(np.median([run.seconds for run in runs])), regret)


def no_higher(ours: Array, theirs: Array) -> bool:
    return bool(ours[0] <= theirs[0])


def cases(folder: Path) -> Iterator[Case]:
    random = np.random.default_rng(1)
    points, queries = random.random((200, 6)), random.random((10_000, 6))
    values = np.sin(points @ np.linspace(0.5, 3, 6)) + random.normal(0, 0.1, len(points))
    for name, array in ("points", points), ("values", values), ("queries", queries):
        array.tofile(folder / f"gp-{name}")

    predictions = partial(at_its_best, partial(peers.sklearn_predictions, points, values, queries))
    fit = partial(at_its_best, partial(peers.sklearn_fit, points, values))
    for isa, suffix in instruction_sets().items():
        ours = partial(run_c, "gp", folder, "fit-predict", isa)
        yield Case(f"gp/fit-predict{suffix}", ours, "scikit-learn", predictions, within(1e-8))
    ours = partial(run_c, "gp", folder, "hyperparameters")
    yield Case("gp/hyperparameters", ours, "scikit-learn", fit, within(1e-3))

    for name in peers.PROBLEMS if "ADAPTBOT_BENCH_BAYESOPT" in os.environ else ():
        ours, theirs = (partial(over_seeds, s, name) for s in (our_search, peers.skopt_search))
        yield Case(f"bayesopt/{name}", ours, "scikit-optimize", theirs, no_higher)
