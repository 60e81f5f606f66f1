"""The pictures of examples/boolean_robot."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from adaptbot.plot._examples.folder import Folder
from adaptbot.plot._style import Panel, plain

SENSOR_FAULTS = {"blind": "Blind sensors", "fixed": "Fixed sensors", "random": "Random sensors"}
FAULTS = SENSOR_FAULTS | {"wheels": "Slowed wheels"}
STAGES = {"before": "before the fault", "after": "just after {}", "end": "at the end, with {}"}
LONGEST_PATH = 0.9
"""Metres: an epoch of phototaxis at full speed."""
ROBOTS = {"informed": "-", "clueless": ":", "frozen": "--"}


def panels(results: Folder) -> Iterator[Panel]:
    """Recovery from each kind of fault, its extent against the scores, and paths at three times."""
    curves = results.table("curves.csv", "epoch mean margin", "condition robot")
    if curves is None:
        return
    arena = results.table("arena.csv", "x y end_x end_y length width", "kind")
    has_light = arena is not None and (arena["kind"] == "light").any()
    unit = "metres gained towards the light" if has_light else "collision score"
    names = list(curves["condition"].unique())
    faults = {kind: _by_count(names, kind) for kind in FAULTS}
    for kind, counts in faults.items():
        if counts:
            yield partial(_recovery, curves, _spread(list(counts.values())), FAULTS[kind], unit)
    if not any(faults.values()):
        yield partial(_recovery, curves, [], "No fault", unit)

    summary = results.table("summary.csv", "value", "condition metric")
    if summary is not None and any(len(faults[kind]) > 1 for kind in SENSOR_FAULTS):
        for metric, title in ("early", "Just after the fault"), ("final", "At the end"):
            yield partial(_extent, summary, metric, title, unit)

    paths = results.table("paths.csv", "x y", "condition stage replica")
    if paths is not None and arena is not None:
        for stage, title in STAGES.items():
            if len(rows := paths[paths["stage"] == stage]):
                when = title.format(plain(rows["condition"].iloc[0]))
                yield partial(_paths, rows, arena, f"The first learners {when}")


def _by_count(names: list[Any], kind: str) -> dict[int, str]:
    """The conditions of one kind, by their number of broken parts, in order."""
    counts = {str(name).removeprefix(kind): name for name in names if str(name).startswith(kind)}
    return dict(sorted((int(count), name) for count, name in counts.items() if count.isdecimal()))


def _spread(names: list[str]) -> list[str]:
    """The middle one and the worst, since more bands would hide each other."""
    return names if len(names) <= 2 else [names[(len(names) - 1) // 2], names[-1]]


def _recovery(curves: Any, names: list[str], title: str, unit: str, axes: Axes) -> None:
    colours = {"healthy": "0.2", "none": "0.55"} | dict(zip(names, ("C0", "C3"), strict=False))
    for (name, robot), rows in curves.groupby(["condition", "robot"], sort=False):
        if name not in colours or (name == "none" and robot != "informed" and names):
            continue
        epochs = rows["epoch"] - (rows["epoch"].max() if name == "healthy" else 0)
        label = plain(name if name == "healthy" else f"{name}, {robot}")
        style = ROBOTS.get(robot, "-")
        axes.plot(epochs, rows["mean"], style, color=colours[name], linewidth=1.2, label=label)
        band = rows["mean"] - rows["margin"], rows["mean"] + rows["margin"]
        axes.fill_between(epochs, *band, color=colours[name], alpha=0.15, linewidth=0)
    axes.axvline(0, color="0.2", linewidth=0.8)
    axes.set(title=f"{title}: mean and 95% band", ylabel=unit)
    axes.set_xlabel("exploitation epochs since the fault")
    # Under the healthy curve, once it has risen, nothing is drawn.
    axes.legend(fontsize="x-small", loc="lower right", bbox_to_anchor=(0.5, 0))


def _extent(summary: Any, metric: str, title: str, unit: str, axes: Axes) -> None:
    for robot, style in ROBOTS.items():
        rows = summary[summary["metric"] == f"{robot}_{metric}"]
        scores = dict(zip(rows["condition"], rows["value"], strict=True))
        for kind, colour in zip(SENSOR_FAULTS, ("C1", "C2", "C4"), strict=True):
            if counts := _by_count(list(scores), kind):
                counts = ({0: "none"} if "none" in scores else {}) | counts
                values = [scores[name] for name in counts.values()]
                axes.plot(list(counts), values, f".{style}", color=colour, label=f"{kind}, {robot}")
    axes.set(title=title, xlabel="faulty sensors", ylabel=unit, xticks=range(0, 25, 3))
    axes.legend(fontsize="small")


def _paths(paths: Any, arena: Any, title: str, axes: Axes) -> None:
    def places(rows: Any) -> Any:
        return (rows["x"] + 1j * rows["y"]).to_numpy()

    lights = places(arena[arena["kind"] == "light"])
    if len(lights):
        limits = -1.05 * LONGEST_PATH, 1.05 * LONGEST_PATH
        axes.set(xlabel="metres towards the light in one epoch", xlim=limits, ylim=limits)
    else:
        _draw_solids(arena, axes)
        axes.set_xlabel("metres; one epoch each, from the dot")
    for _, rows in paths.groupby("replica", sort=False):
        path = places(rows)
        if len(lights):
            # An epoch is too short to see in the whole field, so start at 0, with the light at +x.
            path = (path - path[0]) * np.exp(-1j * np.angle(lights[0] - path[0]))
        axes.plot(path.real, path.imag, marker="o", markevery=[0], markersize=4, linewidth=1.2)
    axes.set(title=title, aspect="equal")


def _draw_solids(arena: Any, axes: Axes) -> None:
    axes.grid(False)
    for item in arena.itertuples():
        if item.kind == "wall":
            axes.plot([item.x, item.end_x], [item.y, item.end_y], color="0.4")
        elif item.kind == "box":
            corner = item.x - item.length / 2, item.y - item.width / 2
            axes.add_patch(Rectangle(corner, item.length, item.width, color="0.75"))
