"""The peer of gp."""

import time

import numpy as np
from harness import Array, Timed
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from threadpoolctl import threadpool_limits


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


def sklearn_default_fit(points: Array, values: Array) -> Timed:
    """The likelihood of the same model as our default, less the mean, from its own defaults."""
    kernel = ConstantKernel() * Matern(np.ones(points.shape[1]), nu=2.5) + WhiteKernel()
    with threadpool_limits(1):
        start = time.perf_counter()
        model = GaussianProcessRegressor(kernel).fit(points, values)
        return Timed(time.perf_counter() - start, np.array([model.log_marginal_likelihood_value_]))
