"""examples/qd_benchmarks: its problems against their formulas, and its picture."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

import adaptbot as ab

EXAMPLE = Path(ab.__file__).parents[2] / "examples" / "qd_benchmarks"

pytestmark = pytest.mark.skipif(not EXAMPLE.exists(), reason="the examples are not built")


def projected(x):
    return np.where(np.abs(x) <= 5.12, x, 5.12 / x).reshape(-1, 2, 50).sum(axis=2)


def sphere(x):
    return 100 * (1 - np.mean((x - 2.048) ** 2, axis=1) / 7.168**2), projected(x)


def rastrigin(x):
    def raw(x):
        return np.mean(10 + (x - 2.048) ** 2 - 10 * np.cos(2 * np.pi * (x - 2.048)), axis=-1)

    return 100 * (1 - raw(x) / raw(np.full(100, -5.12))), projected(x)


def arm(x):
    tip = np.exp(1j * x.cumsum(axis=1)).sum(axis=1)
    return 100 * (1 - x.var(axis=1)), np.column_stack([tip.real, tip.imag])


def run(problem):
    options = "--method", "line", "--iterations", "60", "--runs", "2", "--out", "out"
    subprocess.run([EXAMPLE, "--problem", problem.__name__, *options], check=True)


@pytest.mark.parametrize("problem", [sphere, rastrigin, arm])
def test_the_problems_are_the_published_ones(problem):
    run(problem)
    map = ab.Map.load("out/line.map")
    scores, descriptors = problem(map.parameters)
    np.testing.assert_allclose(map.scores, scores, atol=1e-8, rtol=0)
    np.testing.assert_allclose(map.descriptors, descriptors, atol=1e-8, rtol=0)


def test_the_picture_ends_on_the_summary():
    run(sphere)
    summary = np.loadtxt("out/summary.csv", delimiter=",", skiprows=1, usecols=2)
    charts = {axes.get_title(): axes for axes in ab.plot.results_figure("out").axes}
    ends = [charts[title].lines[0].get_ydata()[-1] for title in ("QD-score", "Coverage")]
    np.testing.assert_allclose(ends, summary, rtol=1e-5)
