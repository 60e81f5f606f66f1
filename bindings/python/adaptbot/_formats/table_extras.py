"""A map's extras as columns of a table."""

from __future__ import annotations

import array
import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from adaptbot._c.map import ABOT_MAP_MAX_EXTRAS, ABOT_MAP_MAX_NAME
from adaptbot._core.arrays import Array
from adaptbot._core.words import remark
from adaptbot._formats.table_columns import Columns, name_of
from adaptbot._formats.table_header import Header, listing
from adaptbot.errors import FormatError

THOUSANDS = re.compile(r"[-+\N{MINUS SIGN}]?[1-9]\d{0,2}[,.]\d{3}")
TO_PYTHON = str.maketrans({",": ".", "\N{MINUS SIGN}": "-"})

# As pandas, R and spreadsheets write what is missing or undefined, and what is true or false.
_WORDS = dict.fromkeys(["", "na", "n/a", "<na>", "null", "none"], np.nan)
_WORDS |= dict.fromkeys(["#n/a", "#div/0!", "#num!", "#value!"], np.nan)
_WORDS |= {"true": 1.0, "false": 0.0}


class _Column:
    def __init__(self, heading: str) -> None:
        self.name, self.numbers = name_of(heading), array.array("d")
        self.fault: str | None = None
        self.marks: dict[str, str] = {}
        """Each comma or point, and where it was first seen."""
        self.decimal: set[str] = set()
        """Those that cannot be marking thousands."""

    def add(self, cells: list[str], lines: Sequence[int]) -> None:
        text = "".join(cells)
        try:
            if "_" in text:  # which Python alone allows in a number
                raise ValueError
            self.numbers.extend([*map(float, cells)])
        except ValueError:
            for cell, line in zip(cells, lines, strict=True):
                if (number := _number(cell)) is None:
                    self.fault = f"{cell[:40]!r} on line {line} is not a number"
                    return
                self.numbers.append(number)
        for mark in filter(text.__contains__, ",."):
            if mark not in self.marks:
                row = next(row for row, cell in enumerate(cells) if mark in cell)
                self.marks[mark] = f"{cells[row][:40]!r} on line {lines[row]}"
            if any(mark in cell and not THOUSANDS.fullmatch(cell.strip()) for cell in cells):
                self.decimal.add(mark)


class Extras:
    """The numbers so far in the columns of extras, which may have gaps.

    A column that is not of numbers is refused if the user named it, and otherwise left out.
    """

    def __init__(self, header: Header[Columns]) -> None:
        self._are_named = header.places.extras_are_named
        self.places = header.places.extras
        self._columns = [_Column(header.names[i]) for i in self.places]
        if len(self.places) > ABOT_MAP_MAX_EXTRAS:
            excess = f"{len(self.places):,} columns are over the limit of {ABOT_MAP_MAX_EXTRAS:,}"
            if self._are_named:
                raise FormatError(f"{excess} extras")
            remark(f"no extras are kept, as the other {excess}: name those to keep")
            self.places, self._columns = (), []
        counts = Counter(column.name for column in self._columns)
        for column in self._columns:
            name = column.name.encode(errors="surrogateescape")
            if counts[column.name] > 1:
                column.fault = "two columns have that name"
            elif not 0 < len(name) <= ABOT_MAP_MAX_NAME or b"\0" in name:
                column.fault = f"a name must be text of 1 to {ABOT_MAP_MAX_NAME:,} bytes"

    def add(self, columns: Sequence[list[str]], lines: Sequence[int]) -> None:
        """Takes the cells of some rows, for each of `places`."""
        for column, cells in zip(self._columns, columns, strict=True):
            if not column.fault:
                column.add(cells, lines)

    def finish(self, seen: Collection[str], decimal: Collection[str | None]) -> dict[str, Array]:
        """The columns by name, given the mark `seen` in the others, and those that are decimal."""
        if not self._are_named and 0 in self.places and _counts_rows(self._columns[0]):
            del self._columns[0]
        for column in self._columns:
            if seen:  # it has been found to be decimal
                allowed = set(seen)
            else:
                allowed = {
                    mark for mark in column.marks if mark in column.decimal or mark in decimal
                }
            doubtful = [place for mark, place in column.marks.items() if mark not in allowed]
            if not column.fault and (doubtful or len(column.marks) > 1):
                place = (doubtful or [*column.marks.values()])[-1]
                column.fault = f"the mark in {place} may not be a decimal one"
        if faulty := [column for column in self._columns if column.fault]:
            first = faulty[0]
            if self._are_named:
                raise FormatError(f"{first.name!r:.80} cannot be an extra: {first.fault}")
            names = listing([*dict.fromkeys(column.name for column in faulty)])
            remark(f"not kept as extras: {names} (in {first.name!r:.80}, {first.fault})")
        return {x.name: np.frombuffer(x.numbers) for x in self._columns if not x.fault}


def _counts_rows(column: _Column) -> bool:
    steps = np.frombuffer(column.numbers) - np.arange(len(column.numbers))
    return not column.fault and steps[0] in (0, 1) and bool((steps == steps[0]).all())


def _number(cell: str) -> float | None:
    if (word := cell.strip().casefold()) in _WORDS:
        return _WORDS[word]
    try:
        return None if "_" in cell else float(cell.translate(TO_PYTHON))
    except ValueError:
        return None
