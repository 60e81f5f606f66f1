"""The pictures of examples/foraging."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from adaptbot.plot._examples.folder import Folder
from adaptbot.plot._style import Panel, plain

_HEADLINES = {
    "fault": ("delay_s", "Faults", "seconds to the monitor's alarm"),
    "affiliation": ("grouped_share", "Affiliation", "share of runs grouped rightly"),
    "leader": ("pucks_an_hour", "Leader selection", "pucks an hour"),
    "regime": ("blues", "Regime detection", "blue pucks collected"),
    "reward": ("reward", "Reward maximisation", "reward"),
}

_RAREST_LINK = 0.02


def panels(results: Folder) -> Iterator[Panel]:
    """The model, the timeline, and a chart for each application that was run."""
    states = results.table("states.csv", "state mean_dwell", "behaviour after")
    links = results.table("links.csv", "from to probability")
    if states is not None and links is not None:
        yield partial(_graph, states, links)
    timeline = results.table("timeline.csv", "time", "behaviour")
    if timeline is not None:
        alarms = results.table("alarms.csv", "time onset", "kind message")
        yield partial(_timeline, timeline, alarms)
    summary = results.table("summary.csv", "value", "condition metric")
    for application, (metric, title, label) in _HEADLINES.items() if summary is not None else ():
        rows = summary[summary["condition"].str.startswith(f"{application}/", na=False)]
        if (rows["metric"] == metric).any():
            yield partial(_intervals, rows, metric, title, label)


def _graph(states: Any, links: Any, axes: Axes) -> None:
    angles = np.pi / 2 - np.linspace(0, 2 * np.pi, len(states), endpoint=False)
    grouped = states.iloc[np.argsort(states["behaviour"].factorize()[0], kind="stable")]
    boxes = {}
    for angle, state in zip(angles, grouped.itertuples(), strict=True):
        after = "" if state.after == "any" else f"\nafter {plain(state.after)}"
        boxes[state.state] = axes.text(
            np.cos(angle),
            np.sin(angle),
            f"{plain(state.behaviour)}{after}\n{state.mean_dwell:.2g} s",
            ha="center",
            va="center",
            fontsize=6.5,
            bbox={"boxstyle": "round", "facecolor": "#fdebd0" if after else "#dceaf7", "lw": 0.5},
        )
    for start, end, chance in links[["from", "to", "probability"]].itertuples(index=False):
        if chance >= _RAREST_LINK and start in boxes and end in boxes:
            arrow = {
                "arrowstyle": "-|>",
                "connectionstyle": "arc3,rad=0.08",
                "patchA": boxes[start].get_bbox_patch(),
                "patchB": boxes[end].get_bbox_patch(),
                "linewidth": 0.3 + 1.7 * chance,
                "color": "0.35",
            }
            axes.annotate(
                "", boxes[end].get_position(), boxes[start].get_position(), arrowprops=arrow
            )
    axes.set(title="The model; thicker links are likelier", xlim=(-1.2, 1.2), ylim=(-1.15, 1.15))
    axes.set_axis_off()


def _timeline(timeline: Any, alarms: Any, axes: Axes) -> None:
    timeline = timeline.assign(dwell=-timeline["time"].diff(-1)).dropna()
    names = []
    for row, (name, visits) in enumerate(timeline.groupby("behaviour", sort=False)):
        axes.broken_barh(
            visits[["time", "dwell"]].to_numpy(), (row - 0.35, 0.7), color="C0", lw=0.3
        )
        names.append(plain(name))
    for alarm in () if alarms is None else alarms.itertuples():
        label = textwrap.fill(plain(alarm.message, 100), 60)
        if alarm.kind == "fault":
            axes.axvline(alarm.time, color="0.2", linestyle="--", label=label)
        else:
            axes.axvline(alarm.time, color="C3", label=f"alarm: {label}")
            axes.axvspan(alarm.onset, alarm.time, color="C3", alpha=0.12, label="since its onset")
    if alarms is not None:
        axes.legend(fontsize="x-small", loc="upper left", framealpha=1)
    axes.set_yticks(range(len(names)), names)
    axes.set(title="One robot breaks", xlabel="seconds", ylim=(len(names) - 0.5, -3))


def _intervals(rows: Any, metric: str, title: str, label: str, axes: Axes) -> None:
    table = rows.pivot_table("value", "condition", "metric", sort=False)
    table = table.reindex(columns=[metric, f"{metric}_low", f"{metric}_high"]).dropna(subset=metric)
    mean, low, high = table.to_numpy().T
    names = [plain(name.partition("/")[2].replace("_", " ")) for name in table.index]
    errors = np.nan_to_num(np.abs([mean - low, high - mean]))
    axes.barh(range(len(names)), mean, xerr=errors, tick_label=names, capsize=3, color="C0")
    axes.invert_yaxis()
    axes.set(title=title, xlabel=f"{label}, with 95% intervals")
