"""`adaptbot plot`."""

from __future__ import annotations

import os
from argparse import Namespace
from typing import Any

from adaptbot._core.files import (
    PICTURE,
    PICTURE_MARK,
    check_default_picture,
    check_output,
    kind_of,
    replacing,
)
from adaptbot._core.words import one_line
from adaptbot._formats.stored import RECOVERY, State, load_map, load_rehearsal
from adaptbot.cli.shell import Commands, command, names
from adaptbot.errors import ArgumentError, MismatchError
from adaptbot.recovery import Recovery

_DETAILS = """\
A map of two descriptors is a heat map. With more, the first two pick a block, the next two a
smaller block within it, and so on. A recovery shows each trial's predicted and measured score,
and the predictions over the map as the trials change them. The folder of a self-healing run or
of `legged try` also gets animation.gif, unless --output names one picture."""

_FORMATS = "png", "svg", "pdf", "jpg", "jpeg", "gif"
_POSES = "hexapod_poses.csv", "legged_poses.csv"


def add_to(commands: Commands) -> None:
    """Adds plot."""
    summary = "draw a map, a recovery or an example's results"
    parser = command(commands, "plot", _plot, summary, _DETAILS)
    parser.add_argument("path", metavar="PATH", help="a map, a state file or an output folder")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="a .png, .svg, .pdf or .jpg file, or a .gif of such a folder (default PATH.png, "
        "or plot.png in a folder)",
    )
    parser.add_argument(
        "--descriptors",
        metavar="NAME",
        nargs="+",
        help="up to six to draw, by name or by number from 0 (default the first six)",
    )
    parser.add_argument("--map", help="a recovery's map, if it has moved or C or Python saved it")
    parser.add_argument("--rehearsal", metavar="FILE", help="its rehearsal, likewise")


def picture_format(path: str) -> str:
    """What a picture's name ends in."""
    format = os.path.splitext(path)[1][1:].lower()
    if format not in _FORMATS:
        raise ArgumentError(f"{path}: a picture's name must end in .png, .svg, .pdf or .jpg")
    return format


def _plot(arguments: Namespace) -> None:
    path, descriptors = arguments.path, names(arguments.descriptors)
    kind = "folder" if os.path.isdir(path) else kind_of(path)
    output = arguments.output or (
        os.path.join(path, "plot.png") if kind == "folder" else f"{path}.png"
    )
    check_output(output, PICTURE, path)
    if not arguments.output:
        check_default_picture(output)
    format = picture_format(output)
    has_poses = any(os.path.isfile(os.path.join(path, name)) for name in _POSES)
    if format == "gif" and not has_poses:
        raise ArgumentError(
            f"{output}: an animation needs the folder of a self-healing run or of `legged try`"
        )
    if descriptors and kind == "folder":
        raise ArgumentError("--descriptors is for a map or a recovery, not a folder")
    if kind == "RECO" and not arguments.map:
        raise ArgumentError(f"{path}: this recovery does not say where its map is: give --map")
    animation = os.path.join(path, "animation.gif") if has_poses and not arguments.output else None
    if animation:
        check_default_picture(animation)

    from adaptbot import plot

    if format == "gif":
        save_film(path, output)
        return
    if kind == "folder":
        figure = plot.results_figure(path)
    elif kind == "state":
        recovery = State.load(RECOVERY, path, arguments.map, arguments.rehearsal).search
        figure = plot.recovery_figure(recovery, descriptors=descriptors)
    elif kind == "RECO":
        recovery = _load_snapshot(path, arguments.map, arguments.rehearsal)
        figure = plot.recovery_figure(recovery, descriptors=descriptors)
    else:
        figure = plot.map_figure(load_map(path), descriptors=descriptors)
    save_figure(figure, output, format)
    if animation:
        save_film(path, animation)


def _load_snapshot(path: str, map_path: str, rehearsal_path: str | None) -> Recovery:
    map = load_map(map_path)
    try:
        return Recovery.load(
            map, path, load_rehearsal(map, rehearsal_path) if rehearsal_path else None
        )
    except (ArgumentError, MismatchError) as error:
        if rehearsal_path or "rehearsal" not in str(error):
            raise
        raise ArgumentError(f"{path}: this recovery used a rehearsal: give --rehearsal") from None


def save_figure(figure: Any, output: str, format: str = "png") -> None:
    """Saves a picture, and says where."""
    with replacing(output, "wb") as file:
        mark = {"metadata": {"Comment": PICTURE_MARK}} if format == "png" else {}
        figure.savefig(file, format=format, **mark)
    print(f"The picture is {one_line(output)}", flush=True)


def save_film(folder: str, output: str) -> None:
    """Draws a folder's animation, and says where."""
    from adaptbot.plot import save_animation

    save_animation(folder, output)
    print(f"The animation is {one_line(output)}")
