"""The times and the chosen cells of a log, in CSV or JSON lines.

A block of rows as programs write them is converted whole. Any other block is read again a row at a
time, which passes over what people add and names the line of a fault.
"""

from __future__ import annotations

import contextlib
import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from adaptbot._core.arrays import Array
from adaptbot._formats.log_channels import choose, flattened
from adaptbot._formats.log_clock import TIME_OF_DAY, BadTime, Clock
from adaptbot._formats.log_text import MAX_LINE
from adaptbot._formats.table_header import (
    MAX_TITLE_LINES,
    Header,
    Lacking,
    find_header,
    listing,
    split,
)
from adaptbot._formats.table_rows import OpenQuote, rows_of
from adaptbot.errors import FormatError

MAX_OTHER_RECORDS = 100_000
"""JSON records of other topics, before the first with the columns."""


class Cells(NamedTuple):
    """Some rows: their seconds, or NaN if the log has none, and the cells of each other column."""

    times: Array
    columns: list[list[Any]]


@dataclass(frozen=True)
class Layout:
    """What the user said of a log's columns."""

    time: Sequence[str]
    others: Sequence[tuple[str, str]]
    """Each name, with the flag that gives it."""
    header: Sequence[str] | None
    period: float | None
    patterns: Sequence[str] = ()
    """The columns that these match go before the others."""
    has_numbers: bool = False
    """Whether JSON's lists and objects hold columns, which records may share out among them."""

    def resolved(self, names: Sequence[str]) -> Layout:
        """With the names that the patterns match in their place."""
        taken = {"date", *map(_key, self.time), *(_key(name) for name, _ in self.others)}
        chosen = choose([name for name in names if _key(name) not in taken], self.patterns)
        others = [*((name, "--signals") for name in chosen), *self.others]
        return replace(self, others=others, patterns=())

    def place(self, names: Sequence[str]) -> list[int]:
        """The places of the others and then of the time, in any letter case and either spelling."""
        if self.patterns:
            return self.resolved(names).place(names)
        keys = [_key(name) for name in names]
        wanted = list(self.others)
        if [flag for _, flag in wanted].count("--behaviour") == 1:
            wanted[0] = _in_place_of(wanted[0][0], keys), "--behaviour"
        if not self.period or _key(self.time[0]) in keys:
            wanted += [(name, "--time") for name in self.time]
        for name, flag in reversed(wanted):
            if _key(name) not in keys:
                advice = ", or give the rows' --period" * (flag == "--time")
                raise Lacking(f"there is no column {name!r}: name it with {flag}{advice}")
            if keys.count(_key(name)) > 1:
                raise FormatError(f"two columns are called {names[keys.index(_key(name))]!r}")
        return [keys.index(_key(name)) for name, _ in wanted]


def _key(name: str) -> str:
    return name.strip().casefold().replace("behavior", "behaviour")


def _in_place_of(name: str, keys: Sequence[str]) -> str:
    """The column for a recording's TOPIC.FIELD, in a text that is compared with the recording."""
    words = re.split(r"[./]", _key(name))
    found = {"behaviour", *filter(None, words)}.intersection(keys)
    is_plain = not any("." in key or "/" in key for key in keys)
    return found.pop() if len(words) > 1 and is_plain and len(found) == 1 else name


class Rows:
    """Turns one log's blocks of text into cells.

    `looks_cut` says whether the cells of a last line with no end may be only the start of a row.
    """

    def __init__(
        self,
        layout: Layout,
        clock: Clock,
        looks_cut: Callable[[list[Any]], bool],
        remark: Callable[[str], None],
    ) -> None:
        self._layout, self._clock, self._looks_cut, self._remark = layout, clock, looks_cut, remark
        self._line = 1  # the number of the next line
        self._waiting: list[str] = []  # for a header to be found, or a quote to be closed
        self._header: Header[list[int]] | None = None  # JSON has none
        self._places: list[Any] = []
        self._keys: dict[str, None] = {}  # of JSON's records, until the columns are among them
        self._lack = "the file is empty"

    @property
    def names(self) -> list[str]:
        """Those of the columns in `Cells`."""
        return [name for name, _ in self._layout.others]

    def restart(self) -> None:
        """The file begins again: with a header, or after a rotation perhaps with none."""
        self._line, self._waiting = 1, []

    def read(self, block: str, is_last: bool = False) -> Iterator[Cells]:
        """The block's rows. Those before a fault come before its error."""
        *ended, unended = block.split("\n")
        lines, self._waiting = self._waiting + ended + [unended] * bool(unended), []
        if "\0" in block:
            lines = [self._after_zeros(*pair) for pair in enumerate(lines, self._line)]
        if lines and self._places and self._line == 1 and not self._is_row(lines[0]):
            self._places, self._header = [], None
        if not self._places:
            lines = self._skip_header(lines, is_last or bool(unended))
        if unended and len(lines) == 1 and self._is_torn(lines[0]):
            self._remark(f"line {self._line} has no end and looks cut short; passed over")
        elif lines:
            try:
                yield from self._read_whole(lines) or self._read_each(lines)
            except OpenQuote as quote:
                lines, self._waiting = (
                    lines[: quote.line - self._line],
                    lines[quote.line - self._line :],
                )
                if is_last or sum(map(len, self._waiting)) > MAX_LINE:
                    raise
            self._line += len(lines)

    def _after_zeros(self, number: int, line: str) -> str:
        """A file system that loses power leaves zeros where the data had not arrived."""
        if "\0" in line:
            self._remark(f"line {number} has zero bytes, as after a crash; passed over up to them")
        return line.rpartition("\0")[2]

    def _is_row(self, line: str) -> bool:
        try:
            return bool(list(self._read_each([line])))
        except FormatError:
            return False

    def _is_torn(self, line: str) -> bool:
        try:
            return any(
                self._looks_cut([column[0] for column in cells.columns])
                for cells in self._read_each([line])
            )
        except FormatError:
            return True

    def _skip_header(self, lines: list[str], is_last: bool) -> list[str]:
        first = next((line.strip() for line in lines if line.strip()), "")
        if first.startswith(("{", "[{")) or first == "[":
            skip = self._gather_keys if self._layout.has_numbers else self._skip_other_records
            return skip(lines)
        is_last |= len(lines) > MAX_TITLE_LINES + 1
        try:
            header = self._find_header([f"{line}\n" for line in lines])
        except Lacking as lacking:
            if is_last:
                raise FormatError(self._lack if self._line > 1 else lacking) from None
            header = None
        if not header or not (is_last or header.is_confirmed or any(lines[header.line :])):
            self._waiting = lines
            return []
        self._header, self._places = header, list(header.places)
        self._layout = self._layout.resolved(header.names)
        self._line += header.line
        return lines[header.line :]

    def _find_header(self, lines: list[str]) -> Header[list[int]]:
        given = self._layout.header
        advice = "the file has no header: name its columns with --header"
        try:
            return find_header(lines, self._layout.place, if_none=advice)[0]
        except Lacking as lacking:
            if not given:
                hint = "; if there is no header, give --header" * ("; line " in str(lacking))
                raise Lacking(f"{lacking}{hint}") from None

        places = self._layout.place(given)

        def fits(cells: list[str]) -> list[int]:
            if not max(places) < len(cells) <= len(given):
                raise Lacking(f"--header has {len(given)} names")
            return places

        header = find_header(lines, fits, is_written=False)[0]
        return replace(header, names=list(given), cells=len(given))

    def _skip_other_records(self, lines: list[str]) -> list[str]:
        for index, line in enumerate(lines):
            if line.strip():
                names = list(_record(line, self._line))
                try:
                    self._places = [names[i] for i in self._layout.place(names)]
                    return lines[index:]
                except Lacking as lacking:
                    self._lack = f"{lacking}; line {self._line} has {listing(names)}"
            self._line += 1
            if self._line > MAX_OTHER_RECORDS:
                raise FormatError(self._lack)
        return []

    def _gather_keys(self, lines: list[str]) -> list[str]:
        for number, line in enumerate(lines, self._line):
            with contextlib.suppress(FormatError):  # reading the line will report it
                self._keys |= dict.fromkeys(flattened(_record(line, number)))
        names = list(self._keys)
        try:
            self._places = [names[i] for i in self._layout.place(names)]
        except Lacking as lacking:
            if not names:
                return self._skip_other_records(lines)
            self._lack = f"{lacking}; the records have {listing(names)}"
            self._line += len(lines)
            if self._line + len(names) > MAX_OTHER_RECORDS:
                raise FormatError(self._lack) from None
            return []
        self._layout = self._layout.resolved(names)
        return lines

    def _read_whole(self, lines: list[str]) -> list[Cells]:
        """Nothing, unless every line is a plain row, which its time vouches for."""
        with contextlib.suppress(csv.Error, ValueError, LookupError, TypeError, RecursionError):
            if self._header:
                rows = list(split(lines, self._header.separator))
                is_plain = set(map(len, rows)) == {len(self._header.names)}
            else:
                rows, is_plain = json.loads(f"[{','.join(lines)}]"), True
            if (
                is_plain
                and len(rows) == len(lines)
                and len(self._places) > len(self._layout.others)
            ):
                return [self._cells(rows)]
        return []

    def _read_each(self, lines: list[str]) -> Iterator[Cells]:
        numbers, rows, fault = [], [], None
        try:
            for number, row in self._numbered_rows(lines):
                numbers.append(number)
                rows.append(row)
        except FormatError as error:
            fault = error
        while rows:
            try:
                yield self._cells(rows)
                break
            except BadTime as bad:
                time = " ".join(str(rows[bad.index][i]) for i in self._time_places(rows[0]))
                fault = FormatError(f"line {numbers[bad.index]}: the time {time!r:.60} {bad}")
                del rows[bad.index :]
        if fault:
            raise fault

    def _numbered_rows(self, lines: list[str]) -> Iterator[tuple[int, Any]]:
        if self._header:
            ended = (f"{line}\n" for line in lines)
            yield from rows_of(ended, self._header, self._line, least=max(self._places) + 1)
            return
        blanks = dict.fromkeys(self._places)
        for number, line in enumerate(lines, self._line):
            record = _record(line, number) if line.strip() else {}
            record = flattened(record) if self._layout.has_numbers else record
            if not blanks.keys().isdisjoint(record):
                yield number, blanks | record

    def _time_places(self, row: Any) -> list[Any]:
        """A time of day takes its date from a column of that name."""
        places = self._places[len(self._layout.others) :]
        if self._header and len(places) == 1 and TIME_OF_DAY.fullmatch(row[places[0]].strip()):
            dates = [
                i for i, name in enumerate(self._header.names[: len(row)]) if _key(name) == "date"
            ]
            return dates[:1] + places
        return places

    def _cells(self, rows: list[Any]) -> Cells:
        others = self._places[: len(self._layout.others)]
        columns = [list(map(itemgetter(place), rows)) for place in others]
        if places := self._time_places(rows[0]):
            return Cells(
                self._clock.read([list(map(itemgetter(i), rows)) for i in places]), columns
            )
        return Cells(np.full(len(rows), np.nan), columns)


def _record(text: str, line: int) -> dict[str, Any]:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError) as cause:
        record = getattr(cause, "msg", "it is too deep or too long")
    if not isinstance(record, dict):
        detail = f" ({record:.80})" if isinstance(record, str) else ""
        raise FormatError(f"line {line} is not one whole JSON object{detail}")
    return record
