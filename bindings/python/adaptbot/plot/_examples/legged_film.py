"""The animation of `adaptbot legged try`: each life side by side, with what its walker believes."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.font_manager import FontProperties, findfont
from PIL import Image, ImageDraw, ImageFont

from adaptbot._core.words import one_line
from adaptbot.errors import FormatError
from adaptbot.plot._examples.folder import Folder
from adaptbot.plot._examples.healing import AMBER, BLUE, GREEN, INK, RED
from adaptbot.plot._examples.legged import read_events
from adaptbot.plot._examples.legged_scene import read_scenes
from adaptbot.plot._gif import Pixels, save_gif

_FRAME_SECONDS = 0.05
_WIDTH, _HEIGHT = 380, 230  # of a scene, in pixels
_ABOVE, _BELOW, _MARGIN = 54, 30, 14
_TITLES = {"walker": "The walker", "no diagnosis": "The same, with no diagnosis"}


def save_animation(folder: str | os.PathLike[str], path: str | os.PathLike[str]) -> None:
    """A frame for each pose, so the film slows where the poses are close."""
    film = _Film(Folder(Path(folder)))
    count = len(film.times)
    samples = [film.draw(index) for index in np.linspace(0, count - 1, 7).astype(int)]
    save_gif(path, map(film.draw, range(count)), samples, _FRAME_SECONDS)


class _Film:
    def __init__(self, results: Folder) -> None:
        self._scenes, self._events = read_scenes(results, (_WIDTH, _HEIGHT)), read_events(results)
        if self._events is None:
            raise FormatError(f"{results.path}: legged_events.csv is absent or empty")
        self.times = max((scene.times for scene in self._scenes.values()), key=lambda x: x[-1])
        self._last: dict[str, tuple[int, Image.Image]] = {}

    def draw(self, frame: int) -> Pixels:
        time, width = self.times[frame], _WIDTH * len(self._scenes)
        image = Image.new("RGB", (width, _ABOVE + _HEIGHT + _BELOW), "white")
        pen, past = ImageDraw.Draw(image), self._events[self._events["time"] <= time + 1e-6]
        for column, condition in enumerate(self._scenes):
            left = column * _WIDTH
            image.paste(self._scene_at(condition, time), (left, _ABOVE))
            text, colour = _caption(past[past["condition"] == condition])
            _write(pen, (left + _MARGIN, 8), _TITLES.get(condition, condition), INK, 17, "bold")
            _write(pen, (left + _MARGIN, 32), text, colour, 14)

        broken, line = past[past["event"] == "broke"], _ABOVE + _HEIGHT + 6
        if len(broken):
            text = f"{_listed(broken)}, and nobody tells the robot"
            _write(pen, (_MARGIN, line), text, RED, 14, room=width - 190)
        is_slow = frame and time - self.times[frame - 1] < _FRAME_SECONDS / 2
        clock = f"{'slow motion   ' if is_slow else ''}{time:.1f} s"
        pen.text((width - _MARGIN, line), clock, INK, _font(14, "normal"), "ra")
        return np.array(image)

    def _scene_at(self, condition: str, time: float) -> Image.Image:
        """A life that has ended stays as it was."""
        scene = self._scenes[condition]
        index = min(int(np.searchsorted(scene.times, time - 1e-6)), len(scene.times) - 1)
        if condition not in self._last or self._last[condition][0] != index:
            self._last[condition] = index, Image.fromarray(scene.draw(index))
        return self._last[condition][1]


def _caption(past: Any) -> tuple[str, str]:
    """What the walker believes, in green if it has the right joints."""
    if len(fall := past[past["event"] == "fell"]):
        return f"It fell at {fall['time'].iloc[0]:.1f} s", RED
    broken, beliefs = (past[past["event"] == event] for event in ("broke", "believed"))
    latest = beliefs[beliefs["time"] == beliefs["time"].max()].dropna(subset="joint")
    if not len(latest):
        return "Believes that nothing is wrong", AMBER if len(broken) else BLUE
    if set(latest["joint"]) != set(broken["joint"]):
        return f"Believes that {_listed(latest)}", AMBER
    delay = latest["time"].iloc[0] - broken["time"].iloc[0]
    return f"After {delay:.2f} s, believes that {_listed(latest)}", GREEN


def _listed(faults: Any) -> str:
    pairs = dict(zip(faults["joint"], faults["kind"], strict=True))
    return ", ".join(f"{joint} is {kind}" for joint, kind in pairs.items())


def _write(
    pen: ImageDraw.ImageDraw,
    place: tuple[int, int],
    text: str,
    colour: str,
    size: int,
    weight: str = "normal",
    room: int = _WIDTH - _MARGIN - 4,
) -> None:
    """Makes a long line smaller, and then shorter."""
    text = one_line(text)[:200]
    size = max(10, min(size, int(size * room / max(pen.textlength(text, _font(size, weight)), 1))))
    while pen.textlength(text, _font(size, weight)) > room:
        text = text[:-4] + "..."
    pen.text(place, text, colour, _font(size, weight))


@cache
def _font(size: int, weight: Any) -> ImageFont.FreeTypeFont:
    """matplotlib carries this one."""
    return ImageFont.truetype(findfont(FontProperties(family="DejaVu Sans", weight=weight)), size)
