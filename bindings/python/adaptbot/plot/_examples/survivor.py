"""The picture of examples/survivor."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Circle
from matplotlib.ticker import PercentFormatter

from adaptbot.plot._examples.folder import Folder
from adaptbot.plot._style import Panel, plain

_NEEDS = "energy coolness integrity"
_ITEMS = {"twilight": "white", "light": "#ffe9a8", "post": "0.25"}
_SECONDS_SHOWN = 240


def panels(results: Folder) -> Iterator[Panel]:
    """The deaths after each fault, and one life around its fault."""
    life = results.table("survivor.csv", f"time x y broken {_NEEDS}", "phase")
    if life is None:
        return
    summary = results.table("summary.csv", "value", "condition metric")
    if summary is not None:
        yield partial(_deaths, summary[summary["metric"] == "died"])
    fault = life["time"][life["broken"] == 0].max()
    life = life[(life["time"] - fault).between(-_SECONDS_SHOWN, 1.5 * _SECONDS_SHOWN)]
    yield partial(_needs, life, fault)
    floor = results.table("floor.csv", "x y radius", "item")
    if floor is not None:
        yield partial(_path, life, floor)


def _deaths(rows: Any, axes: Axes) -> None:
    names = rows["condition"].str.partition("/")
    table = rows.assign(fault=names[0], method=names[2])
    table = table.pivot_table("value", "fault", "method", sort=False)
    height = 0.84 / len(table.columns)
    for number, method in enumerate(table.columns):
        places = [row + (number + 0.5) * height - 0.42 for row in range(len(table))]
        bars = axes.barh(places, table[method], height, label=plain(method))
        axes.bar_label(bars, [f" {share:.0%}" for share in table[method]], fontsize="x-small")
    axes.set_yticks(range(len(table)), [plain(name.replace("_", " ")) for name in table.index])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set(title="Deaths", xlim=(0, 1.12), ylim=(len(table) - 0.5, -0.5))
    axes.legend(fontsize="small", loc="upper right")


def _is_searching(life: Any) -> Any:
    return life["phase"].isin(["trying", "confirming"])


def _needs(life: Any, fault: float, axes: Axes) -> None:
    for need in _NEEDS.split():
        axes.plot(life["time"], life[need], linewidth=1, label=need)
    axes.axvline(fault, color="C3", linestyle="--", label="a wheel is reversed")
    axes.fill_between(
        life["time"],
        0,
        102,
        where=_is_searching(life),
        color="#fcebcb",
        label="the healer searches",
    )
    axes.set(title="One life", xlabel="seconds", ylabel="level; 0 kills", ylim=(0, 102), xmargin=0)
    axes.legend(fontsize="small", loc="lower left")


def _path(life: Any, floor: Any, axes: Axes) -> None:
    for item in floor.itertuples():
        axes.add_patch(Circle((item.x, item.y), item.radius, color=_ITEMS.get(item.item)))
    broken, searching = life["broken"] > 0, _is_searching(life)
    healed = broken & ~searching & (broken & searching).cummax()
    stages = (
        ("healthy", ~broken, "C0"),
        ("broken", broken & ~healed, "C3"),
        ("healed", healed, "C2"),
    )
    for label, shown, colour in stages:
        axes.plot(life["x"].where(shown), life["y"], colour, linewidth=0.9, label=label)
    axes.set(title="Its path between light and shade", xlim=(-2, 2), ylim=(-2, 2))
    axes.set(xlabel="metres", aspect="equal", facecolor="0.88")
    axes.grid(False)
    axes.legend(fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
