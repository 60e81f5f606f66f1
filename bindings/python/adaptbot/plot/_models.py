"""The pictures of a Gaussian process and of a Bayesian optimisation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from adaptbot._core.arrays import Array, converted
from adaptbot._core.ffi import integer
from adaptbot._core.words import one_line
from adaptbot.bayesopt import BayesOpt, Categorical, Integer, Real
from adaptbot.errors import ArgumentError, StateError
from adaptbot.gp import GaussianProcess
from adaptbot.plot._recoveries import draw_trials
from adaptbot.plot._style import Panel, arrange

MAX_SLICES = 8
POINTS = 300  # along a slice


def gp_figure(
    model: GaussianProcess,
    *,
    through: ArrayLike | None = None,
    dimensions: Sequence[int] | None = None,
    prior: Callable[[Array], ArrayLike] | None = None,
) -> Figure:
    """The prediction along each dimension, with bands of two standard deviations.

    Args:
        model: One with observations. They are drawn if it has one dimension.
        through: The point that the slices pass through. By default, the observations' median.
        dimensions: Those to draw, from 0. By default, the first eight.
        prior: Gives the `priors` of rows of points, for a model with `has_priors`.
    """
    points = model.points
    if not len(points):
        raise StateError("the model has no observations to draw")
    centre = np.median(points, axis=0) if through is None else np.atleast_1d(through)
    centre = converted("through", centre, (model.dimensions,))

    def draw(dimension: int, axes: Axes) -> None:
        low, high = points[:, dimension].min(), points[:, dimension].max()
        margin = 0.1 * (high - low) or model.options["length_scales"][dimension]
        line = _line(centre, dimension, low - margin, high + margin)
        found = model.predict(line, priors=prior(line) if prior else None)
        x = line[:, dimension]
        _band(axes, x, found.means, found.observed_variances, "a new observation ± 2 sd", 0.12)
        _band(axes, x, found.means, found.latent_variances, "the function ± 2 sd", 0.25)
        axes.plot(x, found.means, color="C0", label="mean")
        if model.dimensions == 1:
            axes.plot(points, model.values, ".", color="0.15", label="observed")
        axes.set(xlabel=f"dimension {dimension}", ylabel="value")
        axes.legend(fontsize="small")

    chosen = _chosen("dimensions", dimensions, model.dimensions)
    return arrange([partial(draw, dimension) for dimension in chosen])


def bayesopt_figure(search: BayesOpt, *, parameters: Sequence[int | str] | None = None) -> Figure:
    """Each trial's score, and the prediction along each parameter through the best trial.

    Args:
        search: One with a best trial. It is left as it is.
        parameters: Those to draw, by name or by number from 0. By default, the first eight that
            are not held at one value.
    """
    trials, best, space = search.trials, search.best, search.space
    if best is None:
        raise StateError("the search has no measured trial to draw, or none that is feasible")
    keys = list(space) if isinstance(space, dict) else list(range(len(space)))

    def draw_history(axes: Axes) -> None:
        rows = np.array([(t.predicted, t.sd, t.score, t.fell, t.id) for t in trials])
        broke = np.array([not (t.feasible or t.fell) for t in trials])
        if broke.any():
            axes.plot(rows[broke, 4], rows[broke, 2], "x", color="C1", label="infeasible")
        rows[broke, 2] = np.nan
        # Several robots tell their trials in any order.
        rows = rows[np.argsort(rows[:, 4])]
        draw_trials(axes, *rows.T[:3], fell=rows[:, 3], ids=rows[:, 4])
        axes.set(ylabel="score", title=f"{len(trials)} trials, best score {best.score:.4g}")

    def draw_slice(index: int, axes: Axes) -> None:
        key = keys[index]
        parameter, through = space[key], [best.parameters[each] for each in keys]
        values, at = _values(parameter), through[index]
        rows = [[*through[:index], value, *through[index + 1 :]] for value in values]
        means, variances = search.predict(rows)
        if isinstance(parameter, Categorical):
            x, at = np.arange(len(values)), values.index(at)
            axes.errorbar(x, means, 2 * np.sqrt(variances), fmt="s", label="predicted ± 2 sd")
            axes.set_xticks(x, [one_line(each) for each in values], parse_math=False)
        else:
            _band(axes, np.array(values), means, variances, "± 2 sd", 0.25)
            axes.plot(values, means, color="C0", label="predicted")
            axes.set_xscale("log" if parameter.log else "linear")
        if isinstance(parameter, Integer) and not parameter.log:
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.plot(at, np.array(best.score), "o", color="C1", label="best trial", zorder=3)
        name = one_line(key) if isinstance(key, str) else f"parameter {key}"
        axes.set_xlabel(name, parse_math=False)
        axes.set_ylabel("score")
        axes.legend(fontsize="small")

    panels: list[Panel] = [draw_history]
    if parameters is None:
        chosen: Sequence[int] = np.flatnonzero(np.ptp(search.bounds, axis=1))[:MAX_SLICES].tolist()
    else:
        chosen = _chosen("parameters", [_number(each, keys) for each in parameters], len(keys))
    panels += [partial(draw_slice, each) for each in chosen]
    return arrange(panels)


def _number(parameter: int | str, keys: list[Any]) -> int:
    if isinstance(parameter, str) and parameter not in keys:
        raise ArgumentError(f"parameters must be among {keys} (got {parameter!r})")
    return keys.index(parameter) if isinstance(parameter, str) else parameter


def _values(parameter: Real | Integer | Categorical) -> list[Any]:
    if isinstance(parameter, Categorical):
        return list(parameter.choices)
    spaced = np.geomspace if parameter.log else np.linspace
    values = spaced(parameter.low, parameter.high, POINTS)
    return list(np.unique(values.round()) if isinstance(parameter, Integer) else values)


def _chosen(name: str, given: Sequence[int] | None, count: int) -> Sequence[int]:
    if given is None:
        return range(min(count, MAX_SLICES))
    if not len(given):
        raise ArgumentError(f"{name} must not be empty")
    return [integer(name, each, 0, count - 1) for each in given]


def _line(through: Array, along: int, low: float, high: float) -> Array:
    line = np.tile(through, (POINTS, 1))
    line[:, along] = np.linspace(low, high, len(line))
    return line


def _band(axes: Axes, x: Array, means: Array, variances: Array, label: str, alpha: float) -> None:
    reach = 2 * np.sqrt(variances)
    axes.fill_between(x, means - reach, means + reach, color="C0", alpha=alpha, lw=0, label=label)
