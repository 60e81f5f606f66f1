"""The benchmarks of Bayesian optimisation."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import bayesopt_peers as peers
import numpy as np
from harness import Array, Case, Timed
from threadpoolctl import threadpool_limits

from adaptbot.bayesopt import BayesOpt, Categorical, Integer, Real

SEEDS = range(20)


def our_parameter(given: peers.Range | list[str]) -> Real | Integer | Categorical:
    if not isinstance(given, peers.Range):
        return Categorical(given)
    if isinstance(given.low, int):
        return Integer(given.low, int(given.high), log=given.log)
    return Real(given.low, given.high, log=given.log)


def our_search(problem: peers.Problem, seed: int) -> Timed:
    def measure(x: Any) -> Any:
        score, constraints = -problem.cost(*x), [each(*x) for each in problem.constraints]
        return (score, constraints) if constraints else score

    start = time.process_time()
    best = BayesOpt(
        [our_parameter(each) for each in problem.parameters],
        max_trials=problem.trials,
        constraints=len(problem.constraints),
        seed=seed,
    ).run(measure)
    assert best and best.score is not None
    return Timed(time.process_time() - start, np.array([-best.score - problem.least]))


@cache
def over_seeds(search: Callable[[peers.Problem, int], Timed], name: str) -> Timed:
    """The median time, and the seeds that succeed. They are repeats enough for every round."""
    problem = peers.PROBLEMS[name]
    search(problem._replace(trials=12), 0)  # loads its libraries, so that their threads are limited
    with threadpool_limits(1):
        runs = [search(problem, seed) for seed in SEEDS]
    regrets = np.concatenate([run.answer for run in runs])
    found = np.sum(regrets < problem.near)
    report = f"median regret {np.median(regrets):.2g}, {found} seeds within {problem.near}"
    print(f"{name}, {search.__name__}: {report}", file=sys.stderr)
    return Timed(float(np.median([run.seconds for run in runs])), np.array([found], float))


def no_fewer(ours: Array, theirs: Array) -> bool:
    return bool(ours[0] >= theirs[0])


def cases(_folder: Path) -> Iterator[Case]:
    for name in peers.PROBLEMS if "ADAPTBOT_BENCH_BAYESOPT" in os.environ else ():
        ours, theirs = (partial(over_seeds, s, name) for s in (our_search, peers.optuna_search))
        yield Case(f"bayesopt/{name}", ours, "Optuna", theirs, no_fewer)
