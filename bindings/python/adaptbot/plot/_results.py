"""The picture of an example's output folder."""

from __future__ import annotations

import errno
import math
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from adaptbot.errors import FormatError
from adaptbot.map import Map
from adaptbot.plot._examples import (
    arm,
    boolean_robot,
    foraging,
    grooming,
    healing,
    healing_film,
    hexapod,
    hormones,
    lander,
    legged,
    legged_film,
    qd,
    studies,
    survivor,
    weak_motor,
)
from adaptbot.plot._examples.folder import Folder
from adaptbot.plot._maps import draw_map
from adaptbot.plot._style import PANEL_INCHES, Panel, arrange, new_figure, plain, tidy

EXAMPLES: list[Callable[[Folder], Iterator[Panel]]] = [
    arm.panels,
    boolean_robot.panels,
    foraging.panels,
    grooming.panels,
    healing.panels,
    hexapod.panels,
    hormones.panels,
    lander.panels,
    legged.panels,
    qd.panels,
    studies.panels,
    survivor.panels,
    weak_motor.panels,
]
"""Each gives the panels for the files of its own that it finds."""

MAX_MAPS = 6
MAX_METRICS = 12


def results_figure(folder: str | os.PathLike[str]) -> Figure:
    """What an example wrote with `--out`, and any `*.map` files beside it.

    A folder that has no picture of its own gets a bar chart for each metric in `summary.csv`.
    """
    results = Folder(Path(folder))
    if not results.path.is_dir():
        raise OSError(errno.ENOTDIR, "there is no such folder", os.fspath(folder))
    paths = sorted(results.path.glob("*.map"))[:MAX_MAPS]
    panels: list[Panel] = [
        partial(draw_map, map=map, name=plain(path.name) if len(paths) > 1 else "A map")
        for path in paths
        if len(map := Map.load(path))
    ]
    charts = [panel for example in EXAMPLES for panel in example(results)]
    life = healing.read_life(results)
    panels += charts if charts or life else _summary(results)
    if not panels and not life:
        raise FormatError(f"{results.path}: the folder holds no results, such as summary.csv")
    if not life:
        return arrange(panels)
    banners = [healing.draw_life] + [healing.draw_path] * (life.places is not None)
    return _under_banners([partial(draw, life) for draw in banners], panels)


def save_animation(folder: str | os.PathLike[str], path: str | os.PathLike[str]) -> None:
    """Writes a GIF of the robot, from the folder of `legged try` or of `self_healing --out`."""
    is_legged = Path(folder, "legged_poses.csv").is_file()
    (legged_film if is_legged else healing_film).save_animation(folder, path)


def _under_banners(banners: list[Panel], panels: list[Panel]) -> Figure:
    columns = min(max(len(panels), 2), 3)
    rows = len(banners) + math.ceil(len(panels) / columns)
    figure = new_figure(PANEL_INCHES[0] * columns, 0.8 * PANEL_INCHES[1] * rows)
    grid = figure.add_gridspec(rows, columns)
    for row, banner in enumerate(banners):
        banner(tidy(figure.add_subplot(grid[row, :])))
    for number, panel in enumerate(panels, len(banners) * columns):
        panel(tidy(figure.add_subplot(grid[number])))
    return figure


def _summary(results: Folder) -> list[Panel]:
    summary = results.table("summary.csv", "value", "condition metric")
    metrics = [] if summary is None else list(summary.groupby("metric", sort=False))
    return [partial(_bars, metric, rows) for metric, rows in metrics[:MAX_METRICS]]


def _bars(metric: str, rows: Any, axes: Axes) -> None:
    axes.barh(range(len(rows)), rows["value"], tick_label=[plain(c) for c in rows["condition"]])
    axes.invert_yaxis()
    axes.set_title(plain(metric))
