"""Choosing the rows of a map to keep, where a robot has no room for them all."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaptbot.map import Map


def thinned(map: Map, count: int) -> Map:
    """The map with at most `count` rows, in their old order."""
    if len(map) <= count:
        return map
    rows = rows_to_keep(map, count)
    return Map(map.parameters[rows], map.descriptors[rows], map.scores[rows], space=map.space)


def rows_to_keep(map: Map, count: int) -> NDArray[Any]:
    """The best row of each of `count` regions that hold equally many.

    The best rows of the whole map may all be alike, and then one fault spoils them all.
    """
    # Ranks, so that neither units nor a few wild rows decide where the cuts fall.
    ranks = np.column_stack([np.searchsorted(np.sort(x), x) for x in map.descriptors.T])
    scores, kept = map.scores, []
    regions = [(np.arange(len(map)), count)]
    while regions:
        rows, share = regions.pop()
        if share == 1:
            kept.append(rows[scores[rows].argmax()])
            continue
        places = ranks[rows]
        rows = rows[np.argsort(places[:, places.var(axis=0).argmax()], kind="stable")]
        half = share // 2
        cut = len(rows) * half // share
        regions += (rows[:cut], half), (rows[cut:], share - half)
    return np.sort(kept)
