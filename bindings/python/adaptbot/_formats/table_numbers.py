"""Turning the rows under a header into a map's numbers.

A block of rows as programs write them goes to `numpy.loadtxt`, which is exact and refuses ragged
rows, where pandas would pad them and change last bits. Any other block is read a row at a time,
which passes over what people add and names the line of a fault.
"""

from __future__ import annotations

import array
import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any, Literal

import numpy as np

from adaptbot._core.arrays import Array
from adaptbot._formats.table_columns import Columns
from adaptbot._formats.table_extras import THOUSANDS, TO_PYTHON, Extras
from adaptbot._formats.table_header import Header
from adaptbot._formats.table_rows import OpenQuote, rows_of
from adaptbot._formats.table_totals import LABEL, LABEL_COLUMNS, find_total, kinds_of
from adaptbot.errors import FormatError

LARGEST = 1e100

Mark = Literal[",", "."]

_NAMES = {",": "comma", ".": "point"}
_EXTRA_LENGTH = 32  # the longest that a double needs is 24


def read_numbers(
    blocks: Iterable[str], header: Header[Columns], decimal_mark: Mark | None, every_row: bool
) -> tuple[tuple[Array, Array, Array], dict[str, Array]]:
    """The parameters, descriptors and scores, and the extras, in runs of whole lines.

    `every_row` says that none is a row of totals.
    """
    body, first, unfinished = _Body(header, decimal_mark), header.line + 1, ""
    for block in blocks:
        text, unfinished = unfinished + block, ""
        try:
            first += body.add(text, first)
        except OpenQuote as quote:
            first, unfinished = quote.line, text.split("\n", quote.line - first)[-1]
    if unfinished:
        raise OpenQuote(first)
    return body.finish(every_row)


def is_no_number(cell: str) -> bool:
    """Whether `read_numbers` would refuse it."""
    try:
        return "_" in cell or not abs(float(cell.translate(TO_PYTHON))) <= LARGEST
    except ValueError:
        return True


class _Body:
    """The numbers so far, and what they have shown of the decimal mark."""

    def __init__(self, header: Header[Columns], decimal_mark: Mark | None) -> None:
        parameters, descriptors, score, *_ = header.places
        self._header, self._extras = header, Extras(header)
        self._used = [*parameters, *descriptors, score]
        used = set(self._used)
        self._labels = [i for i in range(len(header.names)) if i not in used][:LABEL_COLUMNS]
        self._stores = array.array("d"), array.array("d"), array.array("d")
        self._kinds = bytearray()
        self._line_numbers: list[Sequence[int]] = []

        self._first_seen: dict[str, str] = {}
        if decimal_mark:
            self._first_seen[decimal_mark] = (
                f"the decimal {_NAMES[decimal_mark]} that was asked for"
            )
        # Spreadsheets that mark thousands with points save with semicolons or tabs.
        self._decimal = {decimal_mark, None if header.separator in ";\t" else "."}

        # With a field for every cell, loadtxt counts them. Each field is some whole doubles long.
        width = len(header.names) if header.separator == " " else header.cells
        formats = [
            "f8" if i in used else LABEL if i in self._labels else "U2" for i in range(width)
        ]
        for i in self._extras.places:
            formats[i] = f"U{_EXTRA_LENGTH}"
        self._is_read_twice = not used.isdisjoint(self._extras.places)
        self._record = np.dtype([(str(i), format) for i, format in enumerate(formats)])
        fields: Any = self._record.fields
        self._doubles = [fields[str(i)][1] // 8 for i in self._used]

    def add(self, text: str, first: int) -> int:
        """Takes a run of whole lines, and gives their number."""
        lines = text.split("\n")
        if not lines[-1]:
            lines.pop()
        if not self._add_clean(text, lines, first):
            rows: list[tuple[int, list[str]]] = []
            try:
                rows.extend(rows_of((f"{line}\n" for line in lines), self._header, first))
            finally:
                self._add_rows(rows)  # so that the first fault in the file is the one reported
        return len(lines)

    def finish(self, every_row: bool) -> tuple[tuple[Array, Array, Array], dict[str, Array]]:
        """Makes the checks that need the whole table."""
        for mark, place in self._first_seen.items():
            if mark not in self._decimal:
                raise FormatError(
                    f"every {_NAMES[mark]} could mark thousands, as in {place}: "
                    f"remove them, or say that they are decimal {_NAMES[mark]}s"
                )
        parameters, descriptors, scores = (np.frombuffer(store) for store in self._stores)
        if not (count := len(scores)):
            raise FormatError(f"there are no rows under the header on line {self._header.line}")
        parameters = parameters.reshape(count, len(self._header.places.parameters))
        descriptors = descriptors.reshape(count, len(self._header.places.descriptors))

        kinds = np.frombuffer(self._kinds, np.uint8).reshape(count, len(self._labels))
        row = None if every_row else find_total([scores, *descriptors.T, *parameters.T], kinds)
        if row is not None:
            line = next(itertools.islice(itertools.chain(*self._line_numbers), row, None))
            raise FormatError(
                f"line {line} is a total, a mean or another summary of other rows: "
                "remove it, or say that every row is a behaviour"
            )
        return (parameters, descriptors, scores), self._extras.finish(
            self._first_seen, self._decimal
        )

    def _add_clean(self, text: str, lines: list[str], first: int) -> bool:
        separator = self._header.separator
        points_are_settled = "." in self._decimal and "." in self._first_seen
        if (
            not lines[0].strip()
            or self._is_read_twice
            or '"' in text
            or "#" in text
            or ("." in text and not points_are_settled)
        ):
            return False
        try:
            delimiter = None if separator == " " else separator
            records = np.loadtxt(lines, self._record, comments=None, delimiter=delimiter, ndmin=1)
        except ValueError:
            return False
        parts = self._parts(records.view(np.float64).reshape(len(records), -1), self._doubles)
        is_finite = all(np.abs(part).max(initial=0) <= LARGEST for part in parts)
        extras = [records[str(i)].tolist() for i in self._extras.places]
        is_cut = any(_EXTRA_LENGTH in map(len, cells) for cells in extras)
        if len(records) != len(lines) or not is_finite or is_cut:
            return False
        labels = [records[str(i)] for i in self._labels]
        self._store(parts, labels, extras, range(first, first + len(lines)))
        return True

    def _add_rows(self, rows: list[tuple[int, list[str]]]) -> None:
        choose = itemgetter(*self._used, 0)  # with one index alone, it would give no tuple
        cells = [cell for _, row in rows for cell in choose(row)[:-1]]

        def describe(is_it: Callable[[str], object]) -> str:
            index = next(i for i, cell in enumerate(cells) if is_it(cell))
            row, column = divmod(index, len(self._used))
            shown = repr(cells[index][:40]) if cells[index] else "the empty cell"
            return (
                f"{shown} (line {rows[row][0]}, column {self._header.names[self._used[column]]!r})"
            )

        text, plain = "".join(cells), cells
        if "," in text or not text.isascii():
            plain = [cell.translate(TO_PYTHON) for cell in cells]
        try:
            values = np.fromiter(map(float, plain), float, len(plain))
            if "_" in text or not np.all(np.abs(values) <= LARGEST):
                raise ValueError
        except ValueError:
            rule = "finite, within ±1e100, and without units or marks of thousands"
            raise FormatError(f"{describe(is_no_number)} is not a plain number: {rule}") from None

        for mark in filter(text.__contains__, _NAMES):
            if mark not in self._first_seen:
                self._first_seen[mark] = describe(re.compile(re.escape(mark)).search)
            if any(mark in cell and not THOUSANDS.fullmatch(cell) for cell in cells):
                self._decimal.add(mark)
        if len(self._first_seen) > 1:
            comma, point = map(self._first_seen.get, ",.")
            raise FormatError(f"the numbers mix commas and points: {comma} and {point}")

        labels = [np.array([row[i] for _, row in rows], LABEL) for i in self._labels]
        extras = [[row[i] for _, row in rows] for i in self._extras.places]
        numbers = array.array("q", map(itemgetter(0), rows))
        width = len(self._used)
        self._store(self._parts(values.reshape(-1, width), range(width)), labels, extras, numbers)

    def _parts(self, table: Array, columns: Sequence[int]) -> list[Array]:
        """The parameters, descriptors and scores, given the column of each cell that is used."""
        count = len(self._header.places.parameters)
        groups = columns[:count], columns[count:-1], columns[-1:]
        return [table.take(np.array(group, np.intp), axis=1) for group in groups]

    def _store(
        self,
        parts: list[Array],
        labels: list[Any],
        extras: list[list[str]],
        line_numbers: Sequence[int],
    ) -> None:
        for store, part in zip(self._stores, parts, strict=True):
            store.frombytes(part.ravel().view(np.uint8).data)
        if labels:
            self._kinds += kinds_of(np.column_stack(labels)).tobytes()
        self._extras.add(extras, line_numbers)
        self._line_numbers.append(line_numbers)
