"""Judging a log's columns of numbers against a healthy log's."""

from __future__ import annotations

import copy
import os
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from adaptbot._c import signals as c
from adaptbot._core.arrays import Array
from adaptbot._core.words import count_of, remark
from adaptbot._formats.log_channels import Values, matching
from adaptbot._formats.table_header import Lacking, listing
from adaptbot.errors import ArgumentError, FormatError
from adaptbot.logs import Log, Stretch
from adaptbot.signals import SignalAlarm, Signals
from adaptbot.watch._verdict import Finding, Unjudged, as_log, check_coverage

# All of these are chosen, not derived.
_MOST_BASELINE_CELLS = 50_000_000
_ROWS_BEFORE, _ROWS_AFTER = 250, 100
"""Of an alarm, in an excerpt."""
_LONG_SILENCE, _LONG_SILENCE_PERIODS = 3, 50
"""A live log or signal gets a remark when it has been silent for these seconds and periods."""
_MOST_NAMED = 4


class Excerpt(NamedTuple):
    """The rows around a log's first alarm, or else its last rows."""

    times: Array
    rows: Values
    alarm: SignalAlarm | None = None


class SignalWatch:
    """Learns a healthy log's signals, and judges those of others.

        watch = SignalWatch("healthy.csv", signals="angle_*", commands="target_*")
        for finding in watch.judge("today.csv"):
            print(finding.time, finding.channels)

    Args:
        baseline: The healthy log or its path, or a `Signals` that has finished learning.
        signals: The columns to watch, as for `Log.channels`. A `Signals` knows its own.
        commands: The columns that drive them. One that both match is a command.
        margin: As for `Signals`.
    """

    def __init__(
        self,
        baseline: Signals | Log | str | os.PathLike[str],
        *,
        signals: str | Sequence[str] = (),
        commands: str | Sequence[str] = (),
        margin: float | None = None,
    ) -> None:
        watched, driving = ([x] if isinstance(x, str) else list(x) for x in (signals, commands))
        if isinstance(baseline, Signals):
            _check_learnt(baseline, watched, driving, margin)
            learnt = copy.copy(baseline)
        else:
            learnt = _learn(as_log(baseline), watched, driving, 1 if margin is None else margin)
        learnt.interrupt()
        self.baseline = learnt
        """What was learnt, to save or to run on the robot. Judging leaves it as it is."""
        self._start_excerpt()

    def judge(
        self, log: Log | str | os.PathLike[str], *, follow: bool = False
    ) -> Iterator[Finding]:
        """Gives each alarm as the log is read, with the arguments and errors of `Watch.judge`."""
        log = as_log(log)
        runs: dict[str | None, Signals] = {}
        unjudged = {name: 0.0 for name in self.baseline.channels}
        silences = _Silences(log, self.baseline.stats.period)
        self._start_excerpt()
        for stretch in self._stretches(log, follow):
            if len(stretch.times):
                if stretch.run not in runs:
                    if runs and not log.is_interleaved:
                        self._add_unjudged(runs.popitem()[1], unjudged)
                    runs[stretch.run] = copy.copy(self.baseline)
                yield from self._feed(runs[stretch.run], stretch)
            if follow:
                silences.look(stretch, runs.get(stretch.run))
        for watcher in runs.values():
            self._add_unjudged(watcher, unjudged)
        worst = max(unjudged, key=unjudged.__getitem__)
        log.coverage.unjudged += unjudged[worst]
        if not self.excerpt.alarm:
            check_coverage(
                log,
                f"where {worst:.60}, or a channel that predicts it, is missing, or rows do not "
                f"come every {self.baseline.stats.period:.3g} s as in the baseline",
            )

    def _stretches(self, log: Log, follow: bool) -> Iterator[Stretch]:
        names, count = self.baseline.names, self.baseline.stats.signal_count
        try:
            yield from log.channels(names[:count], commands=names[count:], follow=follow)
        except Lacking:  # a recording's, whose advice to name other fields would not help here
            raise FormatError(
                f"{log.name}: it must have the baseline's columns, by the same names: "
                f"{listing(names)}"
            ) from None

    def _feed(self, watcher: Signals, stretch: Stretch) -> Iterator[Finding]:
        if stretch.after_break:
            watcher.interrupt()
        alarms = watcher.update_many(stretch.times, stretch.values)
        self._extend_excerpt(stretch, alarms[0] if alarms else None)
        for alarm in alarms:
            others = alarm.channels[1:]
            named = ", ".join(others[: _MOST_NAMED - 1]) + ", ..." * (len(others) >= _MOST_NAMED)
            yield Finding(
                kind=alarm.kind,
                time=alarm.time,
                onset=alarm.onset,
                message=alarm.describe() + f"; also {named}" * bool(others),
                run=stretch.run,
                channels=alarm.channels,
            )

    def _add_unjudged(self, watcher: Signals, totals: dict[str, float]) -> None:
        before = self.baseline.channels
        for name, channel in watcher.channels.items():
            totals[name] += channel.unjudged - before[name].unjudged

    def _start_excerpt(self) -> None:
        self.excerpt = Excerpt(np.empty(0), np.empty((0, len(self.baseline.names)), np.float32))
        """Of the latest log, for `plot.signals_figure(watch.baseline, *watch.excerpt)`."""
        self._excerpt_run: str | None = None
        self._is_excerpt_whole = False

    def _extend_excerpt(self, stretch: Stretch, alarm: SignalAlarm | None) -> None:
        times, rows, first = self.excerpt
        if stretch.after_break or stretch.run != self._excerpt_run:
            self._is_excerpt_whole = bool(first)
            times, rows = times[:0], rows[:0]
        if self._is_excerpt_whole:
            return
        times, rows = np.append(times, stretch.times), np.vstack([rows, stretch.values])
        alarm = first or alarm
        at = int(np.searchsorted(times, alarm.time)) if alarm else len(times)
        kept = slice(max(at - _ROWS_BEFORE, 0), at + _ROWS_AFTER)
        self.excerpt, self._excerpt_run = Excerpt(times[kept], rows[kept], alarm), stretch.run


class _Silences:
    """Says when a live log or one of its signals stops, since it will have no end to say so at."""

    def __init__(self, log: Log, period: float) -> None:
        self._log, self._longest = log, max(_LONG_SILENCE, _LONG_SILENCE_PERIODS * period)
        self._arrived: float | None = time.monotonic()
        self._said: set[str] = set()

    def look(self, stretch: Stretch, watcher: Signals | None) -> None:
        if len(stretch.times) and watcher:
            self._arrived = time.monotonic()
            silent = [name for name, x in watcher.channels.items() if x.unjudged > self._longest]
            if news := [name for name in silent if name not in self._said]:
                remark(f"{self._log.name}: rows come, but {listing(news)} cannot be judged")
                self._said.update(news)
        elif self._arrived is not None and time.monotonic() - self._arrived > self._longest:
            remark(f"{self._log.name}: no row has come for {self._longest:.3g} s")
            self._arrived = None


def _matched(names: list[str], patterns: list[str]) -> list[str]:
    found = {name for pattern in patterns for name in matching(names, pattern)}
    return [name for name in names if name in found]


def _split(names: list[str], driving: list[str]) -> tuple[list[str], list[str]]:
    """The signals and the commands."""
    commands = _matched(names, driving)
    return [name for name in names if name not in commands], commands


def _check_learnt(
    learnt: Signals, watched: list[str], driving: list[str], margin: float | None
) -> None:
    stats, names = learnt.stats, learnt.names
    if stats.learning or stats.changed:
        state = "is still learning" if stats.learning else "was saved during an alarm"
        raise ArgumentError(f"the saved baseline {state}: learn it again from a healthy log")
    if margin is not None:
        raise ArgumentError("a saved baseline keeps its margin: learn it again to change that")
    patterns = watched + driving
    own = names[: stats.signal_count], names[stats.signal_count :]
    chosen = _split(_matched(names, patterns), driving)
    is_unmet = not all(matching(names, pattern) for pattern in patterns)
    if is_unmet or (watched and chosen[0] != own[0]) or (driving and chosen[1] != own[1]):
        raise ArgumentError(
            f"the saved baseline has other columns: its signals are {listing(own[0])}, and its "
            f"commands {listing(own[1]) or 'none'}"
        )


def _read(log: Log, watched: list[str], driving: list[str]) -> list[Stretch]:
    stretches, rows = [], 0
    for stretch in log.channels(watched, commands=driving):
        if len(stretch.times):
            rows += len(stretch.times)
            if rows > min(c.ABOT_SIGNALS_MAX_ROWS, _MOST_BASELINE_CELLS / len(log.names)):
                used = count_of(rows - len(stretch.times), "row")
                remark(f"{log.name}: only the first {used} make the baseline")
                break
            stretches.append(stretch)
    return sorted(stretches, key=lambda stretch: stretch.run or "")


def _learn(log: Log, watched: list[str], driving: list[str], margin: float) -> Signals:
    if not watched:
        raise ArgumentError("name at least one column of signals")
    Signals(1, margin=margin)  # refuses a bad margin before the log is read
    stretches, names = _read(log, watched, driving), log.names
    is_empty = np.all([np.isnan(stretch.values).all(axis=0) for stretch in stretches], axis=0)
    if empty := [name for name, flag in zip(names, is_empty, strict=True) if flag]:
        remark(f"{log.name}: there are no values in {listing(empty)}; left out")
    signals, commands = _split([name for name in names if name not in empty], driving)
    if not signals:
        raise FormatError(f"{log.name}: each of the signals is empty, or is also a command")

    rows = sum(len(stretch.times) for stretch in stretches)
    least = max(c.ABOT_SIGNALS_MIN_ROWS, c.ABOT_SIGNALS_ROWS_A_CHANNEL * len(signals + commands))
    if rows < least:
        raise Unjudged(
            f"{log.name}: the baseline is too short: it needs {least} rows, and has {rows}"
        )
    learnt = Signals(signals, commands, baseline_rows=rows, margin=margin)
    order = [names.index(name) for name in learnt.names]
    for stretch in stretches:
        if stretch.after_break:
            learnt.interrupt()
        learnt.update_many(stretch.times, stretch.values[:, order])
    if not learnt.stats.period:
        raise FormatError(f"{log.name}: its clock never advances")
    return learnt
