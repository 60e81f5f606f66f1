"""The same work as recovery.c does, in the Python libraries that people use for it today."""

import statistics
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import Array, Timed

LENGTH_SCALE, KAPPA, NOISE, TRIALS = 0.4, 0.05, 0.001, 20


class Map(NamedTuple):
    descriptors: Array
    prior: Array
    truth: Array


def numpy_recovery(table: Map) -> Timed:
    """The incremental method, in place, with the distances from one matrix product."""
    scaled = np.ascontiguousarray(table.descriptors.T * (np.sqrt(5) / LENGTH_SCALE))
    norms = (scaled**2).sum(axis=0)
    basis = np.zeros((TRIALS, len(table.prior)))
    z, z2, scratch = (np.zeros_like(table.prior) for _ in range(3))
    last_steps = []
    for _ in range(101):
        mean, variance = table.prior.copy(), np.ones_like(table.prior)
        tried = [int(mean.argmax())]
        for trial, k in enumerate(basis):
            start = time.perf_counter()
            row = tried[-1]
            np.dot(-2 * scaled[:, row], scaled, out=z2)
            z2 += norms
            z2 += norms[row]
            np.abs(z2, out=z2)
            np.sqrt(z2, out=z)
            np.multiply(z2, 1 / 3, out=k)
            k += z
            k += 1
            np.negative(z, out=z)
            k *= np.exp(z, out=z)
            k -= np.dot(basis[:trial, row], basis[:trial], out=scratch)
            inverse_sd = 1 / np.sqrt(variance[row] + NOISE)
            k *= inverse_sd
            mean += np.multiply(k, (table.truth[row] - mean[row]) * inverse_sd, out=scratch)
            variance -= np.square(k, out=scratch)
            np.sqrt(variance, out=scratch)
            scratch *= KAPPA
            scratch += mean
            scratch[tried] = -np.inf
            tried.append(int(scratch.argmax()))
            seconds = time.perf_counter() - start
        last_steps.append(seconds)
    return Timed(statistics.median(last_steps), np.concatenate([mean, variance]))


def sklearn_recovery(table: Map) -> Timed:
    """A fit and a prediction for each trial, with no tuning of the kernel and no input checks."""
    from sklearn import config_context
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import Matern

    model = GaussianProcessRegressor(Matern(LENGTH_SCALE, nu=2.5), alpha=NOISE, optimizer=None)

    def step(tried: list[int]) -> tuple[int, Timed]:
        start = time.perf_counter()
        model.fit(table.descriptors[tried], table.truth[tried] - table.prior[tried])
        mean, sd = model.predict(table.descriptors, return_std=True)
        mean += table.prior
        bound = mean + KAPPA * sd
        bound[tried] = -np.inf
        row = int(bound.argmax())
        return row, Timed(time.perf_counter() - start, np.concatenate([mean, sd**2]))

    with config_context(assume_finite=True, skip_parameter_validation=True):
        tried = [int(table.prior.argmax())]
        while len(tried) < TRIALS:
            tried.append(step(tried)[0])
        runs = [step(tried)[1] for _ in range(11)]
    return Timed(statistics.median(run.seconds for run in runs), runs[0].answer)


def numpy_reading(path: Path) -> Timed:
    start = time.perf_counter()
    table = np.loadtxt(path)
    return Timed(time.perf_counter() - start, table[:, 6])
