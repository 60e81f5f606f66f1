"""Maps: tables of behaviours."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from adaptbot._c import map as c
from adaptbot._core.arrays import Array, converted, view
from adaptbot._core.extras import in_order, is_by_name
from adaptbot._core.ffi import integer
from adaptbot._core.files import NUMBERS, check_output
from adaptbot._core.handle import Handle, Loaded, Path
from adaptbot._core.words import remark
from adaptbot._formats.c_source import write_source
from adaptbot._formats.table_columns import Wanted
from adaptbot._formats.table_numbers import Mark
from adaptbot._formats.tables import read_table, write_table
from adaptbot.errors import ArgumentError
from adaptbot.space import Space

Layout = Literal["nature", "sferes2", "pymap_elites", "pyite"]
Extras = Mapping[str, ArrayLike] | ArrayLike


class Map(Loaded):
    """A table with one behaviour a row. It never changes, and keeps every row that it is given.

    Args:
        parameters: What sets each behaviour, with shape (rows, parameters).
        descriptors: How each behaves, with shape (rows, descriptors).
        scores: How well each does, with shape (rows,). Higher is better.
        space: Names, bounds and the grid, if they are known.
        copy: `False` uses contiguous float64 arrays in place. You must then leave them unchanged.
        extras: Further numbers for each row, as a dictionary of columns. If the space names its
            extras, those left out are NaN, and an array with shape (rows, extras) will do too.
    """

    _destroy = c.abot_map_destroy
    _save, _save_file = c.abot_map_save, c.abot_map_save_file
    _load, _load_file = c.abot_map_load, c.abot_map_load_file

    def __init__(
        self,
        parameters: ArrayLike,
        descriptors: ArrayLike,
        scores: ArrayLike,
        *,
        space: Space | None = None,
        copy: bool = True,
        extras: Extras | None = None,
    ) -> None:
        parameters, descriptors, scores = _converted(parameters, descriptors, scores, space)
        space = space or Space(
            parameter_count=parameters.shape[1], descriptor_count=descriptors.shape[1]
        )
        if is_by_name(extras) and not space.extra_names:
            named: Any = extras
            settings: dict[str, Any] = vars(space) | {"extra_names": list(named.keys())}
            space = Space(**settings)
        columns, rows = space._to_c(), _to_c(parameters, descriptors, scores, extras, space)
        handle = Handle(self._destroy) if copy else Handle(self._destroy, columns, rows)
        self._handle = handle.made_by(c.abot_map_create if copy else c.abot_map_view, columns, rows)

    def append(
        self,
        parameters: ArrayLike,
        descriptors: ArrayLike,
        scores: ArrayLike,
        extras: Extras | None = None,
    ) -> Map:
        """A new map with the same space, and these rows after the old ones."""
        rows = _to_c(*_converted(parameters, descriptors, scores, self.space), extras, self.space)
        return self._adopt(Handle(self._destroy).made_by(c.abot_map_append, self._handle, rows))

    def thin(self, rows: int) -> Map:
        """A map of at most so many rows, in their old order, for a robot with little room.

        It has the best row of each of that many regions of the descriptors, which hold equally
        many. The best rows of the whole map may all be alike, and then one fault spoils them all.
        """
        count = integer("rows", rows, 1, sys.maxsize)
        if len(self) <= count:
            return self
        kept = _best_of_regions(self.descriptors, self.scores, count)
        arrays = self.parameters[kept], self.descriptors[kept], self.scores[kept]
        return Map(*arrays, space=self.space, copy=False, extras=self._extras[kept])

    @classmethod
    def read_csv(
        cls,
        path: Path,
        *,
        score: str | None = None,
        descriptors: Sequence[str] | None = None,
        parameters: Sequence[str] | None = None,
        decimal_comma: bool = False,
        decimal_point: bool = False,
        every_row: bool = False,
        encoding: str = "utf-8-sig",
        progress: bool = False,
        extras: Sequence[str] | None = None,
    ) -> Map:
        """Reads a table that has a header. Columns that are not named here are those of pyribs.

        Names ignore letter case, and may be patterns such as "joint_*". The separator, titles
        and empty rows are worked out.

        Args:
            path: The file. One whose name ends in .gz is gzipped.
            score: The score's column.
            descriptors: The descriptors' columns.
            parameters: The parameters' columns; an empty list for none.
            decimal_comma: Settles that "1,250" is one and a quarter, where nothing else does.
            decimal_point: Settles the same for "1.250", between semicolons or tabs.
            every_row: Settles that a row which is the sum or mean of others is a behaviour.
            encoding: The file's encoding.
            progress: Shows a progress bar if standard error is a terminal.
            extras: The extras' columns; an empty list for none. If no column at all is named, they
                are all the other columns of numbers, but for pyribs' `threshold` and `index`.
        """
        if decimal_comma and decimal_point:
            raise ArgumentError("the decimal mark cannot be both a comma and a point")
        mark: Mark | None = "," if decimal_comma else "." if decimal_point else None
        wanted = Wanted(parameters, descriptors, score, extras)
        arrays, kept, header = read_table(path, wanted, mark, every_row, encoding, progress)
        names, places = header.names, header.places
        space = Space(
            parameter_count=len(places.parameters),
            descriptor_count=len(places.descriptors),
            parameter_names=[names[i] for i in places.parameters] if parameters else None,
            descriptor_names=[names[i] for i in places.descriptors] if descriptors else None,
            score_name=names[places.score] if score else None,
        )
        return cls(*arrays, space=space, copy=False, extras=kept)

    def write_csv(self, path: Path, *, progress: bool = False) -> None:
        """Writes the rows, to the bit, under pyribs' column names, and then the extras.

        A map with a grid also gets pyribs' `index`, which is the number of each row's cell.
        """
        rows = self.parameters, self.descriptors, self.scores
        write_table(path, rows, self.extras, _cells(self.descriptors, self.space), progress)

    def write_c(self, path: Path, *, progress: bool = False) -> None:
        """Writes the whole map as constant C arrays, for `abot_map_init`.

        "gaits.c" defines `gaits_space` and `gaits_rows`. In "gaits.h" they are static.
        """
        write_source(self, os.fspath(path), progress)

    @classmethod
    def read_text(cls, path: Path, layout: Layout, descriptor_count: int) -> Map:
        """Reads a research code's file, which has no header: `layout` orders the columns."""
        order = c.abot_layout.named("layout", layout)
        read = c.abot_map_read_text.interruptible
        return cls._adopt(
            Handle(cls._destroy).made_by(read, os.fsencode(path), order, descriptor_count)
        )

    def write_text(self, path: Path, layout: Layout) -> None:
        """Writes the rows, to the bit, with no header, and so with no extras."""
        order = c.abot_layout.named("layout", layout)
        check_output(path, NUMBERS)
        c.abot_map_write_text.interruptible(self._handle, os.fsencode(path), order)
        if self.space.extra_names:
            remark(f"{os.fspath(path)} lacks the map's extras, which only CSV and C can hold")

    @cached_property
    def space(self) -> Space:
        """What the columns are."""
        return Space._from_c(self._handle.get(c.abot_map_get_space, c.abot_space))

    @cached_property
    def _rows(self) -> c.abot_rows:
        return self._handle.get(c.abot_map_get_rows, c.abot_rows)

    @property
    def parameters(self) -> Array:
        """A read-only view, with shape (rows, parameters)."""
        return view(self._handle, self._rows.parameters, len(self), self.space.parameter_count)

    @property
    def descriptors(self) -> Array:
        """A read-only view, with shape (rows, descriptors)."""
        return view(self._handle, self._rows.descriptors, len(self), self.space.descriptor_count)

    @property
    def scores(self) -> Array:
        """A read-only view, with shape (rows,)."""
        return view(self._handle, self._rows.scores, len(self))

    @property
    def extras(self) -> dict[str, Array]:
        """For each name, a read-only view with shape (rows,). NaN means unknown."""
        return dict(zip(self.space.extra_names, self._extras.T, strict=True))

    @property
    def _extras(self) -> Array:
        return view(self._handle, self._rows.extras, len(self), len(self.space.extra_names))

    @property
    def fingerprint(self) -> int:
        """A hash of the rows in order, less their extras, by which a recovery knows its map."""
        return int(c.abot_map_fingerprint(self._handle))

    def __len__(self) -> int:
        return int(self._rows.count)

    def __eq__(self, other: object) -> bool:
        """Maps are equal if their rows, in order, and their spaces are."""
        return (
            isinstance(other, Map)
            and self.fingerprint == other.fingerprint
            and self.space == other.space
            and np.array_equal(self._extras, other._extras, equal_nan=True)
        )

    def __hash__(self) -> int:
        return self.fingerprint

    def __repr__(self) -> str:
        scores = f", scores {self.scores.min():.4g} to {self.scores.max():.4g}" if len(self) else ""
        extras = f", {len(self.space.extra_names)} extras" if self.space.extra_names else ""
        return (
            f"<Map of {len(self)} rows, {self.space.parameter_count} parameters, "
            f"{self.space.descriptor_count} descriptors{extras}{scores}>"
        )


def _best_of_regions(descriptors: Array, scores: Array, count: int) -> NDArray[np.intp]:
    """Splits the rows as a k-d tree does, across the descriptor that varies most."""
    # Ranks, so that neither units nor a few wild rows decide where the cuts fall.
    ranks = np.column_stack([np.searchsorted(np.sort(x), x) for x in descriptors.T])
    kept = []
    regions = [(np.arange(len(scores)), count)]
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


def _cells(descriptors: Array, space: Space) -> list[int] | None:
    """The number of each row's cell, as in lib/elites and pyribs; `None` with no grid."""
    if not space.bins or space.descriptor_ranges is None or math.prod(space.bins) >= 2**63:
        return None
    (lower, upper), bins = space.descriptor_ranges.T, np.array(space.bins)
    places = np.clip((descriptors - lower) * bins / (upper - lower) + 1e-9, 0, bins - 1)
    cells = np.zeros(len(descriptors), np.int64)
    for place, count in zip(places.T, space.bins, strict=True):
        cells = cells * count + place.astype(np.int64)
    return list(cells.tolist())


def _to_c(
    parameters: Array, descriptors: Array, scores: Array, extras: Extras | None, space: Space
) -> c.abot_rows:
    return c.abot_rows(
        count=len(scores),
        parameters=parameters,
        descriptors=descriptors,
        scores=scores,
        extras=in_order({} if extras is None else extras, space.extra_names, len(scores)),
    )


def _converted(
    parameters: ArrayLike, descriptors: ArrayLike, scores: ArrayLike, space: Space | None
) -> tuple[Array, Array, Array]:
    widths = (space.parameter_count, space.descriptor_count) if space else (None, None)
    scores = converted("scores", scores, (None,))
    return (
        converted("parameters", parameters, (len(scores), widths[0])),
        converted("descriptors", descriptors, (len(scores), widths[1])),
        scores,
    )
