"""Rows of numbers, made of messages that come on several topics at several rates.

One source of signals sets the pace: each of its messages makes a row. Any other message goes into
the row nearest in time. So a command that answers a state is in that state's row, as a control loop
would have logged it, whichever of the two arrived first.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adaptbot._core.arrays import Array
from adaptbot._formats.messages import Message

# All of these are chosen, not derived.
_MOST_REPEATED = 0.25
"""If a greater share of stamps are 0 or repeat, their clock is unset or too coarse."""
_MOST_LAG = 0.1
"""Seconds. Stamps that differ by more than this from the order of arrival are another clock's."""
_FARTHEST_START = 60
"""Seconds ahead. So is a trajectory's, if it starts later."""
_AS_FAST = 0.7
"""The first signal with this share of the highest rate sets the pace. Few rates are so related."""
_LEAST_LEAP = 2
"""Seconds by which stamps must run ahead of arrivals, for their clock to have been set."""
_AT_ONCE = 1.5
"""Periods. A trajectory that ends within these is a plain command."""


def _usual_step(times: Array) -> float:
    """Steps are taken some at a time, so that neither bursts nor gaps sway it."""
    stride = max(len(times) // 20, 1)
    return float(np.median(np.diff(times[::stride]))) / stride if len(times) > 1 else 0


class Timing:
    """The times of one source's messages, given its first few: their stamps, if those will do."""

    def __init__(self, first: Sequence[Message], trust_stamps: bool = True) -> None:
        stamps = [x.stamp for x in first if x.stamp]
        self.is_stamped = trust_stamps and len(set(stamps)) > (1 - _MOST_REPEATED) * len(first)
        self._last = next((x for x in first if x.stamp and self.is_stamped), None)
        self.interval = _usual_step(np.array([x.received for x in first]))
        """From one arrival to the next, or 0 if that is unknown."""
        self.period = _usual_step(np.array(stamps)) if self.is_stamped else self.interval
        # A simulator's clock may run faster or slower than the recorder's.
        self._speed = self.period / self.interval if self.period > 0 < self.interval else 1

    def of(self, message: Message) -> float:
        """The time of the next message."""
        if not (self.is_stamped and message.stamp):
            return self.at(message.received)
        self._last = message
        return message.stamp

    def leaps(self, message: Message) -> bool:
        """Whether the next message's stamp has gone on far further than the recorder's clock."""
        if not (self._last and message.stamp):
            return False
        expected = self.at(message.received) - self._last.stamp
        return message.stamp - self._last.stamp > 2 * expected + _LEAST_LEAP

    def at(self, received: float) -> float:
        """What the stamp of a message that arrived then would be."""
        if self._last is None:
            return received
        return round(self._last.stamp + self._speed * (received - self._last.received), 6)


class _Course(NamedTuple):
    """A trajectory, with straight lines between its points."""

    columns: NDArray[np.intp]
    times: Array
    values: Array

    def at(self, time: float) -> Array:
        place = float(np.interp(time, self.times, np.arange(len(self.times))))
        before, after = self.values[math.floor(place)], self.values[math.ceil(place)]
        between: Array = before + place % 1 * (after - before)
        return between


class Sampler:
    """Takes messages in the order of their arrival.

    Args:
        names: The columns.
        commands: Those that hold their values from one message to the next. Others are NaN there.
        pacing: A message with any of these makes a row.
        timing: Of such messages.
    """

    def __init__(
        self,
        names: Sequence[str],
        commands: Collection[str],
        pacing: Collection[str],
        timing: Timing,
    ) -> None:
        self._columns = {name: column for column, name in enumerate(names)}
        self._commands = [self._columns[name] for name in commands]
        self._pacing, self.timing = frozenset(pacing), timing
        self._period, self._interval = (x if x > 0 else 1 for x in (timing.period, timing.interval))
        self._reach = math.ceil(_MOST_LAG / self._period)
        self._blank = np.full(len(names), np.nan)
        self._held = self._blank[self._commands]
        self._times: list[float] = []
        self._rows: list[Array] = []  # which go on past the times, if messages came early
        self._time = self._received = math.nan  # of the latest row
        self._courses: dict[str, _Course] = {}
        self._places = lru_cache(256)(self._find_places)

    def __len__(self) -> int:
        """The rows that no message can change any more."""
        return max(len(self._times) - self._reach - 1, 0)

    def _find_places(self, names: tuple[str, ...]) -> tuple[list[int], NDArray[np.intp], bool]:
        places = [place for place, name in enumerate(names) if name in self._columns]
        columns = np.array([self._columns[names[place]] for place in places], np.intp)
        return places, columns, not self._pacing.isdisjoint(names)

    def add(self, message: Message) -> None:
        """Takes the next message."""
        places, columns, is_pacing = self._places(message.names)
        if is_pacing:
            self._time, self._received = self.timing.of(message), message.received
            self._times.append(self._time)
            for course in self._courses.values():
                self._row(0)[course.columns] = course.at(self._time)
        ahead = 0 if is_pacing else self._rows_ahead(message)
        if message.points is None:
            self._row(ahead)[columns] = [message.values[place] for place in places]
        else:
            self._play(message, places, columns, ahead)

    def _rows_ahead(self, message: Message) -> int:
        """Of the latest row."""
        late, after = message.received - self._received, message.stamp - self._time
        is_stamped = message.stamp and message.points is None and self.timing.is_stamped
        if is_stamped and abs(after - late) < _MOST_LAG:
            ahead = math.floor(after / self._period + 0.5)
            return max(ahead, 1 - len(self._times)) if ahead <= self._reach else 1
        return 0 if late < self._interval / 2 else 1

    def _row(self, ahead: int) -> Array:
        index = len(self._times) - 1 + ahead
        while index >= len(self._rows):
            self._rows.append(self._blank.copy())
        return self._rows[index]

    def _play(
        self, message: Message, places: list[int], columns: NDArray[np.intp], ahead: int
    ) -> None:
        """A trajectory sets out from where the last has got to. An empty one stops there."""
        last = self._courses.pop(message.topic, None)
        if not (message.points and places):
            return
        now = self.timing.at(message.received) if ahead else self._time
        offsets = np.array([offset for offset, _ in message.points])
        points = np.array([values for _, values in message.points], float)[:, places]
        wait = message.stamp - now if 0 < message.stamp - now < _FARTHEST_START else 0
        if wait + offsets[-1] < _AT_ONCE * self._period:
            course = _Course(columns, np.array([now]), points[-1:])
        else:
            origin = self._blank.copy()
            origin[columns] = points[0]
            if last:
                origin[last.columns] = last.at(now)
            times = now + wait + np.maximum.accumulate(np.append(0, offsets))
            course = _Course(columns, times, np.vstack([origin[columns], points]))
        self._courses[message.topic] = course
        self._row(ahead)[columns] = course.at(now)

    def take(self, count: int | None = None) -> tuple[Array, Array]:
        """Gives up the first rows, or all, with their times."""
        times = np.array(self._times[:count])
        rows = np.array(self._rows[: len(times)]).reshape(len(times), len(self._blank))
        del self._times[: len(times)], self._rows[: len(times)]
        given = np.vstack([self._held, rows[:, self._commands]])
        latest = np.where(np.isnan(given), 0, np.arange(len(given))[:, None])
        filled = np.take_along_axis(given, np.maximum.accumulate(latest), axis=0)
        self._held, rows[:, self._commands] = filled[-1], filled[1:]
        return times, rows


def sampler_for(
    names: Sequence[str], commands: Collection[str], first: Sequence[Message]
) -> Sampler:
    """One whose pace the fastest signals set, going by each topic's first messages."""
    signals = [name for name in names if name not in commands] or names
    heard = {name: [message for message in first if name in message.names] for name in signals}
    timings = {name: Timing(messages) for name, messages in heard.items()}
    rates = {name: 1 / x.interval if x.interval > 0 else 0 for name, x in timings.items()}
    lead = next(name for name in signals if rates[name] >= _AS_FAST * max(rates.values()))
    pacing = {lead, *(name for message in heard[lead] for name in message.names)}
    return Sampler(names, commands, pacing.intersection(signals), timings[lead])
