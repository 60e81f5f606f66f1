"""The peers of gp and bayesopt, and the test functions that both sides minimise."""

import time
import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from harness import Array, Timed
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel


class Problem(NamedTuple):
    cost: Callable[[Sequence[float]], float]
    bounds: list[tuple[float, float]]
    evaluations: int
    least: float


def branin(x: Sequence[float]) -> float:
    valley = x[1] - 5.1 / (4 * np.pi**2) * x[0] ** 2 + 5 / np.pi * x[0] - 6
    return float(valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(x[0]) + 10)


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


def hartmann6(x: Sequence[float]) -> float:
    return float(-DEPTHS @ np.exp(-(STEEPNESS * (np.asarray(x) - CENTRES) ** 2).sum(axis=1)))


PROBLEMS = {
    "branin": Problem(branin, [(-5.0, 10.0), (0.0, 15.0)], 40, 5 / (4 * np.pi)),
    "hartmann6": Problem(hartmann6, [(0.0, 1.0)] * 6, 100, -3.32236801141551),
}


def skopt_search(problem: Problem, seed: int) -> Timed:
    """One search with the default settings, and its regret."""
    from skopt import gp_minimize

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        start = time.process_time()
        found = gp_minimize(
            problem.cost, problem.bounds, n_calls=problem.evaluations, random_state=seed
        )
        return Timed(time.process_time() - start, np.array([found.fun - problem.least]))


def sklearn_predictions(points: Array, values: Array, queries: Array) -> Timed:
    """The means, the latent variances and the likelihood, with gp.c's fixed hyperparameters."""
    kernel = ConstantKernel(2, "fixed") * Matern(0.5 + 0.1 * np.arange(6), "fixed", nu=2.5)
    model, times = GaussianProcessRegressor(kernel, alpha=0.01, optimizer=None), []
    for _ in range(3):
        start = time.perf_counter()
        means, sd = model.fit(points, values).predict(queries, return_std=True)
        times.append(time.perf_counter() - start)
    return Timed(min(times), np.r_[means, sd**2, model.log_marginal_likelihood_value_])


def sklearn_fit(points: Array, values: Array) -> Timed:
    """The likelihood after one climb from those hyperparameters."""
    kernel = ConstantKernel(2) * Matern(0.5 + 0.1 * np.arange(6), nu=2.5) + WhiteKernel(0.01)
    start = time.perf_counter()
    model = GaussianProcessRegressor(kernel).fit(points, values)
    return Timed(time.perf_counter() - start, np.array([model.log_marginal_likelihood_value_]))
