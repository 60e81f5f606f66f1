"""Reading a robot's log, as stretches of rows in order of time.

Remarks on what was passed over are warnings of the logger `adaptbot`.
"""

from __future__ import annotations

import contextlib
import math
import os
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaptbot._core.arrays import Array
from adaptbot._core.words import count_of, remark
from adaptbot._formats.log_behaviours import MISSING, Behaviours, name_of
from adaptbot._formats.log_channels import Numbers, is_number, matching, narrowed
from adaptbot._formats.log_clock import SECONDS, Clock
from adaptbot._formats.log_recording import Recording, is_recording
from adaptbot._formats.log_rows import Cells, Layout, Rows
from adaptbot._formats.log_text import Restarted, read_blocks
from adaptbot._formats.log_timeline import Coverage, Flags, Pace, Shared, Stretch, Timeline
from adaptbot.errors import ArgumentError, FormatError, LimitError

__all__ = ["TIME_UNITS", "Coverage", "Log", "Stretch"]

TIME_UNITS = tuple(SECONDS)

_MAX_REPORTS = 10
_MAX_RUNS_AT_ONCE = 256

_Convert = Callable[[list[str], list[list[Any]]], tuple[NDArray[Any], Flags]]
"""Turns named columns of cells into a value for each row, and whether that is blank."""
_Blocks = Iterator[tuple[Array, NDArray[Any], Flags] | None]
"""Some rows at a time: their times, their values, and which are blank. `None` is a break."""


class Log:
    """A log, and how to read its times. Nothing is read until it is asked for.

    It is CSV or JSON lines; or a recording, which is a ROS bag or a ULog. A recording's columns are
    called TOPIC.FIELD, and it has its own times, so that of the options only `max_gap` matters.

        log = Log("today.csv")
        for stretch in log.behaviours():
            print(stretch.times[0], log.names[stretch.values[0]])

    Args:
        path: The file, a bag's folder, or "-" for standard input.
        time: The times' column. Two are a date and a time, or seconds and nanoseconds.
        time_unit: That of times that are numbers; one of `TIME_UNITS`.
        time_format: That of dates, as for `strptime`. Only an ambiguous one is needed.
        period: The seconds between rows, if there is no column of times.
        header: The names of the columns, if there is no header.
        run: A column that tells several runs or robots apart.
        max_gap: A longer silence is a gap. By default that is five sampling periods, and a list
            of changes has no gaps.
        decimal_comma: A time or a value such as 1,250 means 1.25.
        encoding: That of the file.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        time: str | Sequence[str] = "time",
        time_unit: str = "s",
        time_format: str | None = None,
        period: float | None = None,
        header: Sequence[str] | None = None,
        run: str | None = None,
        max_gap: float | None = None,
        decimal_comma: bool = False,
        encoding: str = "utf-8-sig",
    ) -> None:
        self._path, self._time = os.fspath(path), _several(time)
        if not 1 <= len(self._time) <= 2:
            raise ArgumentError("a time is one column, or two")
        for name, seconds in ("period", period), ("max_gap", max_gap):
            if seconds is not None and not 0 < seconds < math.inf:
                raise ArgumentError(f"{name} must be positive (got {seconds:g})")
        self._clock_form = time_unit, time_format, decimal_comma
        self._period, self._header, self._run, self._encoding = period, header, run, encoding
        self.name = "standard input" if self._path == "-" else self._path
        self.max_gap = max_gap
        self._start(None)

    def _start(self, like: Log | None) -> None:
        self._behaviours: Behaviours = like._behaviours if like else Behaviours()
        self._clock = Clock(*self._clock_form)
        self._pace: Pace = Pace(like._pace if like else None)
        self._timelines: dict[str | None, Timeline] = {}
        self._ended_runs: set[str | None] = set()
        self._channels: list[str] = []
        self._reports = 0
        self.coverage = Coverage()
        """Of the latest reading, so far."""
        self.is_interleaved = False
        """Whether the rows of several runs have been seen to alternate."""

    def __repr__(self) -> str:
        return f"<Log {self.name}: {count_of(self.coverage.rows, 'row')} read>"

    @property
    def names(self) -> list[str]:
        """The behaviours so far, which a stretch's values number; or the channels, its columns."""
        return list(self._channels or self._behaviours.names)

    @property
    def period(self) -> float | None:
        """The seconds between samples, or `None` if the log lists only changes."""
        return self._pace.period

    def show(self, time: float) -> float | str:
        """A time in seconds, as the log would write it."""
        return self._clock.show(float(time))

    def behaviours(
        self,
        column: str | Sequence[str] = "behaviour",
        *,
        like: Log | None = None,
        follow: bool = False,
    ) -> Iterator[Stretch]:
        """Reads the log from its start, in memory that does not grow with it.

        Args:
            column: The behaviours' column. Several make one behaviour together.
            like: A log that has been read. Behaviours get its numbers, and its pace is assumed
                until this one's shows.
            follow: Read on as the file grows. An empty stretch says that nothing has come.
        """
        others = [(name, "--behaviour") for name in _several(column)]
        if not others:
            raise ArgumentError("name at least one column of behaviours")
        self._start(like)

        def convert(_: list[str], columns: list[list[Any]]) -> tuple[NDArray[Any], Flags]:
            symbols = self._behaviours.symbols(columns)
            return symbols, symbols == MISSING

        def looks_cut(cells: list[Any]) -> bool:
            return self._behaviours.is_only_a_start(cells[: len(others)])

        def blocks(recording: Recording) -> _Blocks:
            for block in recording.behaviours(_several(column)):
                yield (block[0], *convert([], block[1])) if block else None

        layout = self._layout(others)
        yield from self._stretches(layout, convert, looks_cut, blocks, bool(like), follow)

    def channels(
        self,
        patterns: str | Sequence[str],
        *,
        follow: bool = False,
        commands: str | Sequence[str] = (),
    ) -> Iterator[Stretch]:
        """Reads columns of numbers as `behaviours` reads those, with NaN for a blank.

        Args:
            patterns: The columns' names, in which `*` and `?` are wild. `names` lists the matches.
            follow: As for `behaviours`.
            commands: More patterns. In a recording, these hold their values and make no rows.
        """
        if not _several(patterns):
            raise ArgumentError("name at least one column of numbers")
        self._start(None)
        numbers = Numbers(decimal_comma=self._clock_form[2])

        def convert(names: list[str], columns: list[list[Any]]) -> tuple[NDArray[Any], Flags]:
            self._channels = names
            return numbers.values(names, columns), np.zeros(len(columns[0]), bool)

        def looks_cut(cells: list[Any]) -> bool:
            return not all(map(is_number, cells[:-1] if self._run else cells))

        layout = self._layout([], _several(patterns) + _several(commands))

        def blocks(recording: Recording) -> _Blocks:
            names = self._channels = recording.choose(layout.patterns)
            held = [name for pattern in _several(commands) for name in matching(names, pattern)]
            for times, rows in recording.channels(names, held):
                values = np.zeros((len(times), len(names))) if rows is None else rows
                yield times, narrowed(names, values), np.full(len(times), rows is None)

        yield from self._stretches(layout, convert, looks_cut, blocks, False, follow)

    def _layout(self, others: list[tuple[str, str]], patterns: Sequence[str] = ()) -> Layout:
        run = [(self._run, "--run")] if self._run else []
        return Layout(
            self._time, others + run, self._header, self._period, patterns, bool(patterns)
        )

    def _stretches(
        self,
        layout: Layout,
        convert: _Convert,
        looks_cut: Callable[[list[Any]], bool],
        blocks: Callable[[Recording], _Blocks],
        is_like_another: bool,
        follow: bool,
    ) -> Iterator[Stretch]:
        if is_recorded := is_recording(self._path):
            self._clock = Clock("s", None, False)

        def report(text: str) -> None:
            self._reports += 1
            if self._reports <= _MAX_REPORTS or follow:
                self._remark(text)

        shared = Shared(
            self._clock, self._pace, self.coverage, self.max_gap, is_like_another, report
        )
        try:
            if is_recorded:
                yield from self._read_recording(blocks, shared, follow)
            else:
                rows = Rows(layout, self._clock, looks_cut, self._remark)
                yield from self._read(rows, convert, shared, follow)
        except (FormatError, LimitError) as error:
            raise type(error)(f"{self.name}: {error}") from None
        if self._reports > _MAX_REPORTS and not follow:
            self._remark(f"and {count_of(self._reports - _MAX_REPORTS, 'more break')}")
        if not self.coverage.rows:
            wanted = "numbers" if layout.has_numbers else "a behaviour"
            raise FormatError(f"{self.name}: there are no rows with {wanted}")

    def _remark(self, text: str) -> None:
        remark(f"{self.name}: {text}")

    def _read_recording(
        self, blocks: Callable[[Recording], _Blocks], shared: Shared, follow: bool
    ) -> Iterator[Stretch]:
        if follow or self._run:
            flag = "--follow" if follow else "--run"
            raise ArgumentError(f"{self.name}: {flag} is for CSV and JSON lines, not recordings")
        timeline = Timeline(shared, None)
        with contextlib.ExitStack() as stack:
            for block in blocks(Recording(self._path, self._remark, stack)):
                if block:
                    yield from timeline.take(*block)
                else:
                    yield from timeline.end()
                    shared.report(f"the stamps jump after {self.show(timeline.heard)}")
                    self.coverage.clock_jumps += 1
                    timeline = Timeline(shared, None)
        yield from timeline.end()

    def _read(
        self, rows: Rows, convert: _Convert, shared: Shared, follow: bool
    ) -> Iterator[Stretch]:
        while True:
            try:
                for block in read_blocks(self._path, self._encoding, follow):
                    for cells in rows.read(block):
                        yield from self._take(cells, rows.names, convert, shared)
                    if follow:
                        yield from self._flush()
                        yield Stretch(np.empty(0), np.empty(0, np.int64))
                for cells in rows.read("", is_last=True):
                    yield from self._take(cells, rows.names, convert, shared)
                break
            except Restarted:
                self._remark("the file was emptied or replaced; reading it afresh")
                self._timelines.clear()
                rows.restart()
            except FormatError:
                yield from self._flush()
                raise
        for timeline in self._timelines.values():
            yield from timeline.end(max(each.heard for each in self._timelines.values()))

    def _flush(self) -> Iterator[Stretch]:
        for timeline in self._timelines.values():
            yield from timeline.flush()

    def _take(
        self, cells: Cells, names: list[str], convert: _Convert, shared: Shared
    ) -> Iterator[Stretch]:
        times, columns = cells
        width = len(columns) - bool(self._run)
        converted, is_blank = convert(names[:width], columns[:width])
        for run, chosen in self._runs(columns[-1]) if self._run else [(None, slice(None))]:
            if run not in self._timelines:
                yield from self._begin_run(run, shared)
            timeline, values, seconds = self._timelines[run], converted[chosen], times[chosen]
            if self._period and math.isnan(seconds[0]):
                seconds = np.round(self._period * (timeline.rows + np.arange(len(values))), 9)
            yield from timeline.take(seconds, values, is_blank[chosen])

    def _runs(self, cells: list[object]) -> list[tuple[str | None, list[int] | slice]]:
        """The rows of each run. A row with none is another topic's."""
        found: dict[str, list[int]] = {}
        texts = list(map(str, cells))
        names = {text: name_of(cell) for text, cell in dict(zip(texts, cells, strict=True)).items()}
        for row, text in enumerate(texts):
            found.setdefault(names[text], []).append(row)
        found.pop("", None)
        groups = list(found.values())
        self.is_interleaved |= not self._ended_runs.isdisjoint(found) or any(
            rows[-1] > later[0] for rows, later in pairwise(groups)
        )
        return list(found.items())

    def _begin_run(self, run: str | None, shared: Shared) -> Iterator[Stretch]:
        if not self.is_interleaved:
            for timeline in self._timelines.values():
                yield from timeline.end()
            self._ended_runs.update(self._timelines)
            self._timelines.clear()
        if len(self._timelines) == _MAX_RUNS_AT_ONCE:
            raise LimitError(
                f"more than {_MAX_RUNS_AT_ONCE} runs alternate: does --run name the right column?"
            )
        self._timelines[run] = Timeline(shared, run)


def _several(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
