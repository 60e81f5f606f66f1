"""The peer of bayesopt, and the problems that both sides minimise."""

import math
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from harness import Timed


class Range(NamedTuple):
    """A parameter's bounds. It is an integer if they are."""

    low: float
    high: float
    log: bool = False


class Problem(NamedTuple):
    cost: Callable[..., float]
    parameters: Sequence[Range | list[str]]
    trials: int
    least: float
    near: float
    """A search within this of the least is on the best peak, with the best choice."""
    constraints: Sequence[Callable[..., float]] = ()
    """Each must be at most 0."""


def branin(x: float, y: float) -> float:
    valley = y - 5.1 / (4 * math.pi**2) * x**2 + 5 / math.pi * x - 6
    return valley**2 + 10 * (1 - 1 / (8 * math.pi)) * math.cos(x) + 10


DEPTHS = np.array([1, 1.2, 3, 3.2])
STEEPNESS = np.array(
    [
        [10, 3, 17, 3.5, 1.7, 8],
        [0.05, 10, 17, 0.1, 8, 14],
        [3, 3.5, 1.7, 10, 17, 8],
        [17, 8, 0.05, 10, 0.1, 14],
    ]
)
CENTRES = 1e-4 * np.array(
    [
        [1312, 1696, 5569, 124, 8283, 5886],
        [2329, 4135, 8307, 3736, 1004, 9991],
        [2348, 1451, 3522, 2883, 3047, 6650],
        [4047, 8828, 8732, 5743, 1091, 381],
    ]
)


def hartmann6(*x: float) -> float:
    return float(-DEPTHS @ np.exp(-(STEEPNESS * (np.array(x) - CENTRES) ** 2).sum(axis=1)))


# Each gait's extra cost, its shift of the stride, and its best number of steps.
GAITS = {"walk": (4, -1, 3), "trot": (0, 0, 8), "pace": (10, 2, 5), "bound": (2, 1, 10)}


def mixed(stride: float, gain: float, steps: int, window: int, gait: str) -> float:
    """Branin's function with a logarithmic axis, two integers, and a choice that moves both."""
    extra, shift, best_steps = GAITS[gait]
    integers = (steps - best_steps) ** 2 / 2 + (math.log2(window) - 5) ** 2
    return branin(stride + shift, 3 * math.log10(gain) + 9) + integers + extra


# The toy problem of "Modeling an Augmented Lagrangian for Blackbox Constrained Optimization".
def wave(x: float, y: float) -> float:
    return 1.5 - x - 2 * y - math.sin(2 * math.pi * (x**2 - 2 * y)) / 2


def disc(x: float, y: float) -> float:
    return x**2 + y**2 - 1.5


UNIT, BRANIN_LEAST = Range(0.0, 1.0), 5 / (4 * math.pi)
MIXED: list[Range | list[str]] = [
    Range(-5.0, 10.0),
    Range(1e-3, 1e2, log=True),
    Range(1, 12),
    Range(1, 256, log=True),
    list(GAITS),
]
PROBLEMS = {
    "branin": Problem(branin, [Range(-5.0, 10.0), Range(0.0, 15.0)], 40, BRANIN_LEAST, 0.1),
    "hartmann6": Problem(hartmann6, [UNIT] * 6, 100, -3.32236801141551, 0.1),
    "mixed": Problem(mixed, MIXED, 60, BRANIN_LEAST, 1),
    "constrained": Problem(lambda x, y: x + y, [UNIT] * 2, 40, 0.599788052, 0.1, [wave, disc]),
}


def optuna_search(problem: Problem, seed: int) -> Timed:
    """One search with the default settings, and its regret."""
    import optuna

    def suggest(trial: Any, name: str, parameter: Range | list[str]) -> Any:
        if not isinstance(parameter, Range):
            return trial.suggest_categorical(name, parameter)
        method = trial.suggest_int if isinstance(parameter.low, int) else trial.suggest_float
        return method(name, parameter.low, parameter.high, log=parameter.log)

    def objective(trial: Any) -> float:
        x = [suggest(trial, f"x{i}", each) for i, each in enumerate(problem.parameters)]
        for constraint in problem.constraints:
            trial.set_constraint(constraint.__name__, constraint(*x))
        return problem.cost(*x)

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    start = time.process_time()
    study = optuna.create_study(sampler=optuna.samplers.GPSampler(seed=seed))
    study.optimize(objective, n_trials=problem.trials)
    return Timed(time.process_time() - start, np.array([study.best_value - problem.least]))
