"""What the pictures share."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

Panel = Callable[[Axes], object]
"""Draws one part of a picture."""

PANEL_INCHES = 5.4, 4.2


def plain(text: object, most: int = 60) -> str:
    """A user's text as a label. matplotlib would read what lies between dollars as a formula."""
    shown = "".join(c if c.isprintable() else "?" for c in str(text))
    shown = shown if len(shown) <= most else shown[: most - 3] + "..."
    return shown.replace("$", r"\$")


def new_figure(width: float, height: float) -> Figure:
    """An empty figure of so many inches."""
    return Figure(figsize=(width, height), dpi=120, constrained_layout=True)


def tidy(axes: Axes) -> Axes:
    """Gives a chart its light frame."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    axes.grid(color="0.92")
    return axes


def arrange(panels: Sequence[Panel]) -> Figure:
    """Lays panels out in rows."""
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    rows = math.ceil(len(panels) / columns)
    figure = new_figure(PANEL_INCHES[0] * columns, PANEL_INCHES[1] * rows)
    for number, panel in enumerate(panels, 1):
        panel(tidy(figure.add_subplot(rows, columns, number)))
    return figure
