"""The picture of a map."""

from __future__ import annotations

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from adaptbot.map import Map
from adaptbot.plot._grid import Grid
from adaptbot.plot._style import new_figure, plain, tidy


def map_figure(map: Map, *, descriptors: Sequence[int | str] | None = None) -> Figure:
    """A map's scores over its descriptors.

    Two descriptors give a heat map. More give the nested grid of "Robots that can adapt like
    animals": the first two pick a block, the next two a smaller block in it, and so on.

    Args:
        map: The map.
        descriptors: Up to six to draw, by name or by number from 0. The default is the first six.
    """
    figure = new_figure(7.6, 6.4)
    draw_map(tidy(figure.add_subplot()), map, descriptors)
    return figure


def score_label(map: Map) -> str:
    """What to call the map's scores."""
    return plain(map.space.score_name or "score")


def draw_map(
    axes: Axes, map: Map, descriptors: Sequence[int | str] | None = None, name: str = "A map"
) -> None:
    """Draws a map, with its colour bar, as one panel."""
    grid = Grid(map, descriptors)
    if image := grid.draw(axes, map.scores, (map.scores.min(), map.scores.max())):
        axes.figure.colorbar(image, ax=axes, label=score_label(map))
    grid.label(axes, score_label(map))
    axes.set_title(", ".join(filter(None, [f"{name} of {len(map):,} behaviours", grid.note])))
