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
    "affiliation": ("grouped_share", "Affiliation", "share of runs grouped rightly"),
    "leader": ("pucks_an_hour", "Leader selection", "pucks an hour"),
    "regime": ("blues", "Regime detection", "blue pucks collected"),
    "reward": ("reward", "Reward maximisation", "reward"),
}

_DETECTORS = {
    "monitor": ("delay_s", "alarmed_share"),
    "time-out": ("time_out_delay_s", "timed_out_share"),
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
    if summary is None:
        return
    if "delay_s" in (table := _conditions(summary, "fault")):
        yield partial(_faults, table)
    for application, (metric, title, label) in _HEADLINES.items():
        if metric in (table := _conditions(summary, application)):
            yield partial(_intervals, table, metric, title, label)


def _conditions(summary: Any, application: str) -> Any:
    """A row for each of the application's conditions, and a column for each metric."""
    rows = summary[summary["condition"].str.startswith(f"{application}/", na=False)]
    table = rows.pivot_table("value", "condition", "metric", sort=False)
    return table.rename(lambda name: plain(name.partition("/")[2].replace("_", " ")))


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


def _means_and_errors(table: Any, metric: str) -> tuple[Any, Any]:
    mean, low, high = table.reindex(columns=[metric, f"{metric}_low", f"{metric}_high"]).values.T
    return mean, np.nan_to_num(np.abs([mean - low, high - mean]))


def _faults(table: Any, axes: Axes) -> None:
    """A delay counts only the runs with an alarm, so it has no bar unless most had one."""
    detectors = {name: pair for name, pair in _DETECTORS.items() if set(pair) <= set(table)}
    for number, (name, (delay, share)) in enumerate(detectors.items()):
        mean, errors = _means_and_errors(table, delay)
        is_usual = table[share].to_numpy() > 0.5
        places = np.arange(len(table)) + 0.4 * number - 0.2
        widths = np.where(is_usual, mean, 0)
        bars = axes.barh(places, widths, 0.4, xerr=errors * is_usual, label=name)
        notes = [f" alarms in {x:.0%} of runs" * (x < 1) for x in table[share]]
        axes.bar_label(bars, notes, fontsize="x-small", color=f"C{number}")
    axes.set_yticks(range(len(table)), table.index)
    axes.invert_yaxis()
    axes.set(title="Faults", xlabel="seconds to the first alarm, with 95% intervals")
    axes.legend(fontsize="small", loc="upper right")


def _intervals(table: Any, metric: str, title: str, label: str, axes: Axes) -> None:
    table = table.dropna(subset=metric)
    mean, errors = _means_and_errors(table, metric)
    axes.barh(range(len(table)), mean, xerr=errors, tick_label=table.index, capsize=3, color="C0")
    axes.invert_yaxis()
    axes.set(title=title, xlabel=f"{label}, with 95% intervals")
