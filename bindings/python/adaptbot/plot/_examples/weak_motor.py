"""The picture of examples/weak_motor."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from matplotlib.axes import Axes

from adaptbot.plot._examples.folder import Folder
from adaptbot.plot._style import Panel

_TIME = "seconds since the motor weakened"


def panels(results: Folder) -> Iterator[Panel]:
    """The first arm's weak joint, and what each method makes of it."""
    trace = results.table("weak_motor.csv", "time target angle signals threshold")
    if trace is not None:
        yield partial(_joint, trace)
        yield partial(_evidence, trace)


def _joint(trace: Any, axes: Axes) -> None:
    axes.plot(trace["time"], trace["target"], color="0.6", label="target")
    axes.plot(trace["time"], trace["angle"], color="black", linewidth=1, label="angle")
    axes.axvline(0, color="C3", linewidth=1)
    axes.set(title="The shoulder", xlabel=_TIME, ylabel="radians")
    axes.legend(fontsize="small")


def _evidence(trace: Any, axes: Axes) -> None:
    for method in "signals", "threshold":
        axes.plot(trace["time"], trace[method], label=method)
    axes.axhline(1, color="0.4", linestyle=":")
    axes.axvline(0, color="C3", linewidth=1)
    axes.set(title="An alarm comes at 1", xlabel=_TIME, ylabel="evidence ÷ limit")
    axes.set_ylim(bottom=0)
    axes.legend(fontsize="small", loc="upper left")
