"""The benchmarks of Gaussian processes."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import gp_peers as peers
import numpy as np
from harness import Array, Case, Timed, instruction_sets, run_c, within
from recovery_cases import at_its_best


def measured(points: Array, random: np.random.Generator) -> Array:
    return np.sin(points @ np.linspace(0.5, 3, 6)) + random.normal(0, 0.1, len(points))


def no_lower(ours: Array, theirs: Array) -> bool:
    return bool(ours[0] >= theirs[0])


def cases(folder: Path) -> Iterator[Case]:
    random = np.random.default_rng(1)
    points, queries = random.random((200, 6)), random.random((10_000, 6))
    values = measured(points, random)
    for name, array in ("points", points), ("values", values), ("queries", queries):
        array.tofile(folder / f"gp-{name}")

    predictions = partial(at_its_best, partial(peers.sklearn_predictions, points, values, queries))
    fit = partial(at_its_best, partial(peers.sklearn_fit, points, values))
    for isa, suffix in instruction_sets().items():
        ours = partial(run_c, "gp", folder, "fit-predict", isa)
        yield Case(f"gp/fit-predict{suffix}", ours, "scikit-learn", predictions, within(1e-8))
    ours = partial(run_c, "gp", folder, "hyperparameters")
    yield Case("gp/hyperparameters", ours, "scikit-learn", fit, within(1e-3))

    points = random.random((1000, 6))
    values = measured(points, random)
    points.tofile(folder / "gp-many-points")
    values.tofile(folder / "gp-many-values")

    @cache
    def slow_fit() -> Timed:
        """The median of five. It takes so long that every round and path shares them."""
        fits = [peers.sklearn_default_fit(points, values) for _ in range(5)]
        return sorted(fits, key=lambda each: each.seconds)[2]

    for isa, suffix in instruction_sets().items():
        ours = partial(run_c, "gp", folder, "fit-1000", isa)
        yield Case(f"gp/fit-1000{suffix}", ours, "scikit-learn", slow_fit, no_lower)
