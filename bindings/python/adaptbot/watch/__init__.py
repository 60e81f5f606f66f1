"""Judging a log against a healthy one, as `adaptbot watch` does."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from adaptbot._c.amm import ABOT_AMM_MAX_SYMBOLS
from adaptbot._c.monitor import ABOT_MONITOR_MAX_VISITS, ABOT_MONITOR_MIN_VISITS
from adaptbot._core.words import remark
from adaptbot._formats.log_visits import Visits, bridged, changes_only, coarsened, steadied
from adaptbot.amm import Labels
from adaptbot.errors import FormatError
from adaptbot.logs import Log, Stretch
from adaptbot.monitor import Monitor
from adaptbot.watch._feeding import Run, Standard, end_stay
from adaptbot.watch._signals import SignalWatch
from adaptbot.watch._verdict import Finding, Unjudged, as_log, check_coverage

__all__ = ["Finding", "SignalWatch", "Unjudged", "Watch"]

# All of these are chosen, not derived.
_LONGEST_DROPOUT = 120
"""Seconds. Samples that stop for longer, and for longer than a visit may last, are an alarm."""
_BEYOND_THIN, _BEYOND_THIRD_LONGEST = 2, 20
"""A baseline vouches for visits up to these multiples of its own long ones."""
_RECENT_VISITS = 5000
"""The least that a monitor remembers, to find an onset in."""
_FIRST_CHANGES, _MOST_FIRST_ROWS = 200, 200_000
"""That are compared with the baseline, for their unit and their clock's tick."""


class Watch:
    """Learns from a healthy log, and judges others.

        for finding in Watch("healthy.csv").judge("today.csv"):
            print(finding.time, finding.message)

    Args:
        baseline: The healthy log, or its path.
        behaviour: The behaviours' column, or columns, in every log.
        false_alarm_rate: As for a `Monitor`.
        novelty_time: As for a `Monitor`, in seconds.
        novelty_visits: As for a `Monitor`.
    """

    def __init__(
        self,
        baseline: Log | str | os.PathLike[str],
        *,
        behaviour: str | Sequence[str] = "behaviour",
        false_alarm_rate: float = 1e-5,
        novelty_time: float = 0,
        novelty_visits: int = 1,
    ) -> None:
        self._baseline, self._behaviour = as_log(baseline), behaviour
        self._options: dict[str, Any] = {
            "false_alarm_rate": false_alarm_rate,
            "novelty_time": novelty_time,
            "novelty_visits": novelty_visits,
        }
        Monitor(**self._options)  # refuses bad options before the log is read
        self._stretches = self._read_baseline()
        self._visits = Visits(self._stretches)
        _check_clock(self._baseline, self._visits)

    def judge(
        self, log: Log | str | os.PathLike[str], *, follow: bool = False
    ) -> Iterator[Finding]:
        """Gives each alarm as the log is read. If it ends with none, the robot is unchanged.

        Args:
            log: The log, or its path. Its `coverage` says how much was judged.
            follow: Read on as the file grows, timing its silences by this computer's clock.

        Raises:
            Unjudged: There was no alarm, but too little was judged to rule one out.
            FormatError: The log cannot be read, or its clock does not match the baseline's.
        """
        log = as_log(log)
        stretches = _tidied(
            log, log.behaviours(self._behaviour, like=self._baseline, follow=follow)
        )
        first = _first(stretches)
        visits = Visits(first)
        _check_clock(log, visits)
        self._compare(log, visits)
        standard = self._learn(log, visits)

        runs: dict[str | None, Run] = {}
        has_changed = False
        for stretch in chain(first, stretches):
            if not len(stretch.times) and not stretch.after_break:
                alarms = [(name, alarm) for name, run in runs.items() for alarm in run.wait()]
            else:
                if stretch.run not in runs:
                    # Evidence adds up over runs that follow one another.
                    last = runs.popitem()[1] if runs and not log.is_interleaved else None
                    monitor = last.monitor if last else Monitor.from_bytes(standard.snapshot)
                    runs[stretch.run] = Run(monitor, standard, log)
                alarms = [(stretch.run, alarm) for alarm in runs[stretch.run].take(stretch)]
            for name, alarm in alarms:
                has_changed = True
                message = alarm.describe(Labels(log.names))
                yield Finding(
                    kind=alarm.kind, time=alarm.time, onset=alarm.onset, message=message, run=name
                )
        if not has_changed:
            self._check_coverage(log, standard)

    def _read_baseline(self) -> list[Stretch]:
        stretches, room = [], ABOT_MONITOR_MAX_VISITS - 1
        rows = _tidied(self._baseline, self._baseline.behaviours(self._behaviour))
        for stretch in map(changes_only, rows):
            stretches.append(
                stretch._replace(times=stretch.times[:room], values=stretch.values[:room])
            )
            room -= len(stretches[-1].times)
            if not room:
                remark(f"{self._baseline.name}: only the first million visits make the baseline")
                break
        return sorted(stretches, key=lambda stretch: stretch.run or "")

    def _compare(self, log: Log, visits: Visits) -> None:
        if factor := visits.factor_of_unit(self._visits):
            raise FormatError(
                f"{log.name}: its visits are {factor:.3g} times as long as the baseline's: are the "
                "two logs' times in different units? Both must be in --time-unit"
                + ". If several robots' rows alternate, give --run"
                * (factor < 1)
            )
        if visits.longest and self._visits.longest.keys().isdisjoint(visits.longest):
            remark(
                f"{log.name}: its first behaviours are all new: is their spelling the baseline's?"
            )

    def _learn(self, log: Log, visits: Visits) -> Standard:
        """Both logs are seen through the coarser clock, whose rounding would look like a change."""
        ours, theirs = _tick(self._baseline, self._visits), _tick(log, visits)
        shortest = min((m for m in self._visits.medians.values() if m > 0), default=math.inf)
        stretches, usual, rounding = self._stretches, self._visits, (0.0, False)
        if theirs[0] > max(1.5 * ours[0], shortest / 20):
            stretches = [coarsened(stretch, *theirs) for stretch in stretches]
            usual = Visits(stretches)
            if not usual.are_resolved:
                raise FormatError(f"{log.name}: {_TOO_COARSE}")
        elif ours[0] > max(1.5 * theirs[0], shortest / 20):
            rounding = ours

        rows = sum(len(stretch.times) for stretch in stretches)
        monitor = Monitor(
            baseline_visits=max(rows + 1, _RECENT_VISITS),
            max_symbols=min(len(usual.longest) + 32, ABOT_AMM_MAX_SYMBOLS),
            **self._options,
        )
        for stretch in stretches:
            if stretch.after_break:
                monitor.interrupt()
            monitor.update_many(stretch.times, stretch.values)
        end_stay(monitor)
        monitor.end_baseline()
        return self._summarise(monitor, usual, rounding)

    def _summarise(self, monitor: Monitor, usual: Visits, rounding: tuple[float, bool]) -> Standard:
        name, names = self._baseline.name, self._baseline.names
        norms = [norm for norm in monitor.norms if norm.symbol in usual.longest]
        thin = [norm for norm in norms if norm.visits < ABOT_MONITOR_MIN_VISITS]
        if thin:
            listing = ", ".join(f"{names[norm.symbol]:.40} ({norm.visits})" for norm in thin[:8])
            remark(
                f"{name}: too little data to watch {listing}{', ...' * (len(thin) > 8)} for more "
                f"than being stuck: a behaviour needs {ABOT_MONITOR_MIN_VISITS} whole visits"
            )
        vouched = np.full(ABOT_AMM_MAX_SYMBOLS, float(self._options["novelty_time"]))
        limits = np.full(ABOT_AMM_MAX_SYMBOLS, math.inf)
        for symbol, longest in usual.longest.items():
            vouched[symbol] = _BEYOND_THIN * longest
        for norm in norms:
            symbol = norm.symbol
            limits[symbol] = norm.stuck_after
            if len(usual.dwells.get(symbol, ())) >= ABOT_MONITOR_MIN_VISITS:
                vouched[symbol] = _BEYOND_THIRD_LONGEST * usual.dwells[symbol][-3]
                if usual.longest[symbol] > vouched[symbol] > 0:
                    remark(
                        f"{name}: a visit of {usual.longest[symbol]:.6g} s to {names[symbol]:.40} "
                        "could hide a freeze: if the robot was off, give --max-gap"
                    )
        seconds = [sum(norm.visits * norm.mean for norm in some) for some in (thin, norms)]
        return Standard(
            snapshot=monitor.to_bytes(),
            is_enough=seconds[0] < seconds[1] / 2,
            vouched=vouched,
            limits=limits,
            longest_dropout=max(_LONGEST_DROPOUT, 2 * max(s.silence for s in self._stretches)),
            most_instants=max(3 * usual.most_instants, 5),
            rounding=rounding,
        )

    def _check_coverage(self, log: Log, standard: Standard) -> None:
        if not standard.is_enough:
            name = self._baseline.name
            raise Unjudged(f"{name}: the baseline is too short to say if anything changed")
        check_coverage(log, "in visits that the baseline cannot vouch for")


_TOO_COARSE = "the clock stands still in most visits: it has stopped, or has too few digits"


def _tidied(log: Log, stretches: Iterator[Stretch]) -> Iterator[Stretch]:
    return bridged(steadied(stretches, lambda: log._pace))


def _first(stretches: Iterator[Stretch]) -> list[Stretch]:
    """The start of a log, or as much as a live one has."""
    first: list[Stretch] = []
    rows = changes = 0
    for stretch in stretches:
        changes += len(changes_only(stretch).times)
        rows += len(stretch.times)
        first += [stretch] if rows else []
        is_idle = rows and not len(stretch.times)
        if changes >= _FIRST_CHANGES or rows >= _MOST_FIRST_ROWS or is_idle:
            break
    return first


def _check_clock(log: Log, visits: Visits) -> None:
    if not visits.are_resolved:
        raise FormatError(f"{log.name}: {_TOO_COARSE}")
    if log._clock.is_dated or log._clock.unit != "s":
        return
    if visits.look_like_days:
        raise FormatError(
            f"{log.name}: the times look like a spreadsheet's day numbers, not seconds: "
            "if both logs have them, give --time-unit d"
        )
    if visits.first_time > 1e11:  # thousands of years, as Unix milliseconds would be
        remark(
            f"{log.name}: a time of {visits.first_time:.3g} is taken as seconds; see --time-unit"
        )


def _tick(log: Log, visits: Visits) -> tuple[float, bool]:
    """The least time that a log can show, and whether it misses a visit shorter than that."""
    return (log._pace.step, not visits.most_instants) if log.period else (visits.tick, False)
