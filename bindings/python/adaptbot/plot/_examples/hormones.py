"""The pictures of examples/hormone_robot and examples/hormone_gait."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Circle

from adaptbot.plot._examples.folder import Folder
from adaptbot.plot._style import Panel, plain

SIGNALS = "left_sensor right_sensor left_motor right_motor left_level middle_level right_level"
BANDS = {"100%": "p0 p100", "95%": "p2.5 p97.5", "75%": "p12.5 p87.5", "50%": "p25 p75"}
HORMONES = [f"hormone{number}" for number in range(15)]
TRACE_SECONDS = 10


def panels(results: Folder) -> Iterator[Panel]:
    """Those of whichever example wrote the folder."""
    yield from _robot_panels(results)
    yield from _gait_panels(results)


def _groups(table: Any, *columns: str) -> list[tuple[Any, Any]]:
    by = list(columns) if len(columns) > 1 else columns[0]
    return [] if table is None else list(table.groupby(by, sort=False))


def _robot_panels(results: Folder) -> Iterator[Panel]:
    pulses = results.table("pulses.csv", f"noise step {SIGNALS}", "condition")
    for model, rows in _groups(pulses, "condition"):
        for signal in "sensor", "level", "motor":
            yield partial(_pulses, plain(model), signal, rows)

    numbers = " ".join(["step p50", *BANDS.values()])
    sweeps = results.table("sweeps.csv", numbers, "condition rate signal")
    for (model, rate, signal), rows in _groups(sweeps, "condition", "rate", "signal"):
        yield partial(_sweep, plain(model), plain(rate), plain(signal), rows)

    obstacles = results.table("obstacles.csv", "x y end_x end_y radius", "kind")
    tracks = results.table("tracks.csv", "robots robot x y collided", "condition")
    drives = results.table("drives.csv", "robots metres collisions", "condition")
    if obstacles is not None and drives is not None:
        for robots, group in _groups(tracks, "robots"):
            company = "alone" if robots == 1 else f"{robots:g} robots"
            for model, rows in _groups(group, "condition"):
                yield partial(_tracks, f"{plain(model)}, {company}", obstacles, rows)
            yield partial(_collisions, company, drives[drives["robots"] == robots])


def _pulses(model: str, signal: str, pulses: Any, axes: Axes) -> None:
    clean, noisy = pulses[pulses["noise"] == 0], pulses[pulses["noise"] > 0]
    for side, colour in ("left", "C0"), ("middle", "C2"), ("right", "C1"):
        if (column := f"{side}_{signal}") in pulses:
            axes.plot(noisy["step"], noisy[column], color=colour, alpha=0.35, linewidth=0.7)
            axes.plot(clean["step"], clean[column], color=colour, label=side)
    label = {"sensor": "reading", "level": "level of the first hormone", "motor": "motor"}[signal]
    axes.set(title=f"{model}: pulses (pale: ±50% noise)", xlabel="step", ylabel=label)
    axes.legend(fontsize="small")


def _sweep(model: str, rate: str, signal: str, bands: Any, axes: Axes) -> None:
    for (label, columns), shade in zip(
        BANDS.items(), ("0.88", "0.76", "0.62", "0.46"), strict=True
    ):
        low, high = (bands[column] for column in columns.split())
        axes.fill_between(bands["step"], low, high, color=shade, linewidth=0, label=label)
    axes.plot(bands["step"], bands["p50"], color="black", linewidth=1, label="median")
    label = "left motor's share" if signal == "left_share" else signal.replace("_", " ")
    axes.set(title=f"{model}: sweep of {rate}", xlabel="step", ylabel=label)
    axes.legend(fontsize="x-small")


def _tracks(title: str, obstacles: Any, tracks: Any, axes: Axes) -> None:
    for item in obstacles.itertuples():
        if item.kind == "post":
            axes.add_patch(Circle((item.x, item.y), item.radius, color="black"))
        else:
            axes.plot([item.x, item.end_x], [item.y, item.end_y], color="black", linewidth=2.5)
    for _, track in _groups(tracks, "robot"):
        axes.plot(track["x"], track["y"], linewidth=0.7)
    hits = tracks[tracks["collided"] > 0]
    axes.plot(hits["x"], hits["y"], "x", color="crimson", markeredgewidth=2)
    axes.grid(False)
    axes.set(title=f"{title}; collisions (x): {len(hits)}", xlabel="metres", aspect="equal")


def _collisions(company: str, drives: Any, axes: Axes) -> None:
    models = _groups(drives, "condition")
    axes.boxplot([rows["collisions"] / rows["metres"] for _, rows in models], widths=0.5)
    axes.set_xticks(range(1, len(models) + 1), [plain(model) for model, _ in models])
    axes.set(title=f"Every run, {company}", ylabel="collisions a metre")


def _gait_panels(results: Folder) -> Iterator[Panel]:
    progress = results.table("evolution.csv", "generation body_lengths", "condition")
    if progress is not None:
        yield partial(_progress, progress)
    numbers = " ".join(["seconds module position sensor command hinge_degrees", *HORMONES])
    gait = results.table("gait.csv", numbers)
    if gait is None:
        return
    yield partial(_journey, gait[gait["module"] == 0])
    end = gait[gait["seconds"] > gait["seconds"].max() - TRACE_SECONDS]
    liveliest = end.groupby("module")[HORMONES].std().mean().idxmax()
    for column, title, label in (
        (liveliest, "The hormone that varies most", f"level of {liveliest}"),
        ("command", "Hinges: commands", "command"),
        ("hinge_degrees", "Hinges: angles", "degrees"),
        ("sensor", "Distance to the ground", "reading"),
    ):
        yield partial(_trace, end, column, title, label)


def _progress(progress: Any, axes: Axes) -> None:
    for condition, rows in _groups(progress, "condition"):
        best = rows.groupby("generation")["body_lengths"]
        median = best.median()
        (line,) = axes.plot(median.index, median, label=plain(condition))
        colour = line.get_color()
        axes.fill_between(median.index, best.min(), best.max(), color=colour, alpha=0.15, lw=0)
    axes.set(title="Best gait: median and range of runs", xlabel="generation")
    axes.set(ylabel="body lengths in 30 s", ylim=(0, None))
    axes.legend(fontsize="small", loc="upper left")


def _journey(gait: Any, axes: Axes) -> None:
    axes.plot(gait["seconds"], gait["position"].abs())
    axes.set(title="The best gait", xlabel="seconds", ylabel="body lengths from the start")


def _trace(gait: Any, column: str, title: str, label: str, axes: Axes) -> None:
    modules = _groups(gait, "module")
    for module, rows in modules:
        axes.plot(rows["seconds"], rows[column], linewidth=1.2, label=f"module {module:g}")
    axes.set(title=title, xlabel="seconds", ylabel=label)
    if len(modules) <= 10:  # beyond that, colours repeat
        low, high = axes.get_ylim()
        axes.set_ylim(low, high + 0.15 * (high - low))  # room for the legend
        axes.legend(fontsize="small", loc="upper left", ncol=3, frameon=False)
