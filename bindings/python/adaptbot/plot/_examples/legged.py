"""The charts of `adaptbot legged try`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from adaptbot.plot._examples.folder import Folder
from adaptbot.plot._examples.healing import AMBER, BLUE, GREEN, INK, RED
from adaptbot.plot._style import Panel, plain

_COLOURS = {"walker": BLUE, "no diagnosis": AMBER, "no map": GREEN}
_SPEED_ROWS = 20
"""Speeds are means over so many rows of the path, which is a second."""
_LEAST_DELAY_SHOWN = 0.5


def read_events(results: Folder) -> Any:
    """What broke, what was believed, and how each life ended."""
    return results.table("legged_events.csv", "time", "condition event joint kind")


def panels(results: Folder) -> Iterator[Panel]:
    """Of one life and its control, or of a study."""
    paths = results.table("legged_paths.csv", "time x y commanded_x commanded_y", "condition")
    if paths is not None and (events := read_events(results)) is not None:
        yield partial(_from_above, paths, events)
        yield partial(_speeds, paths, events)
    lives = results.table("legged_lives.csv", "fell pace named_after", "condition kind")
    if lives is not None:
        yield partial(_paces, lives)
        yield partial(_delays, lives)


def _from_above(paths: Any, events: Any, axes: Axes) -> None:
    longest = paths.drop_duplicates("time").sort_values("time")
    axes.plot(longest["commanded_x"], longest["commanded_y"], ":", color=INK, label="commanded")
    for condition, path in paths.groupby("condition", sort=False):
        axes.plot(path["x"], path["y"], color=_COLOURS.get(condition), label=plain(condition))
    for event, marker, label in ("broke", "o", "damage"), ("fell", "X", "fall"):
        places = [
            [np.interp(each.time, path["time"], path[axis]) for axis in "xy"]
            for each in events[events["event"] == event].itertuples()
            if len(path := paths[paths["condition"] == each.condition])
        ]
        if places:
            axes.plot(*np.transpose(places), marker, color=RED, label=label)
    axes.set(title="The path from above", xlabel="metres", ylabel="metres")
    axes.set_aspect("equal", "datalim")
    axes.legend(frameon=False, loc="upper left")


def _speeds(paths: Any, events: Any, axes: Axes) -> None:
    def speed(path: Any) -> Any:
        moves = (
            path[["time", "x", "y", "commanded_x", "commanded_y"]].diff(_SPEED_ROWS).to_numpy().T
        )
        return (moves[1:3] * moves[3:]).sum(0) / np.hypot(*moves[3:]) / moves[0]

    longest = paths.drop_duplicates("time").sort_values("time").copy()
    longest[["x", "y"]] = longest[["commanded_x", "commanded_y"]]
    axes.plot(longest["time"], speed(longest), ":", color=INK)
    for condition, path in paths.groupby("condition", sort=False):
        speeds = speed(path)
        axes.plot(path["time"], speeds, color=_COLOURS.get(condition))
        if "fell" in set(events["event"][events["condition"] == condition]):
            axes.plot(path["time"].iloc[-1], speeds[-1], "X", color=RED)
    for time in events["time"][events["event"] == "broke"].unique():
        axes.axvline(time, color=RED, linewidth=1)
    axes.axhline(0, color=INK, linewidth=0.5)
    axes.set(title="Speed as commanded, over the last second", xlabel="seconds", ylabel="m/s")


def _paces(lives: Any, axes: Axes) -> None:
    kinds, conditions = (list(lives[column].unique()) for column in ("kind", "condition"))
    for number, condition in enumerate(conditions):
        own = lives[lives["condition"] == condition]
        spread = np.random.default_rng(0).uniform(-0.3, 0.3, len(own))
        places = own["kind"].map(kinds.index) + (number + 1 + spread) / (len(conditions) + 1) - 0.5
        label = f"{plain(condition)}: {own['fell'].sum():.0f} of {len(own)} fell"
        axes.plot(places, own["pace"], ".", color=_COLOURS.get(condition), label=label)
    axes.set_xticks(range(len(kinds)), [plain(kind) for kind in kinds])
    axes.set(title="Each life's pace, which is 0 after a fall", ylabel="pace")
    axes.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.07), fontsize="small")


def _delays(lives: Any, axes: Axes) -> None:
    damaged = lives[(lives["kind"] != "healthy") & (lives["condition"] == "walker")]
    end = 1.05 * np.nanmax([_LEAST_DELAY_SHOWN, *damaged["named_after"]])
    # Colours stand for the conditions, and this is all the walker.
    dashes = cycle(["-", "--", ":", "-."])
    for kind, own in damaged.groupby("kind", sort=False):
        delays = np.r_[0, np.sort(own["named_after"].dropna())]
        shares = 100 * np.arange(len(delays)) / len(own)
        # It runs on to the edge, so that a joint which is never named shows as a level line.
        steps = np.r_[delays, end], np.r_[shares, shares[-1]]
        axes.plot(*steps, next(dashes), color=BLUE, drawstyle="steps-post", label=plain(kind))
    axes.set(title="The walker names the right joint, and no other", xlim=(0, end), ylim=(-2, 102))
    axes.set(xlabel="seconds after the damage", ylabel="% of lives")
    if len(damaged):
        axes.legend(frameon=False, loc="lower right")
