"""One run's rows, put in order and cut into stretches, with every second accounted for."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adaptbot._core.arrays import Array
from adaptbot._formats.log_clock import Clock
from adaptbot.errors import FormatError

Flags = NDArray[np.bool_]

FEWEST_STEPS, ENOUGH_STEPS = 3, 1000
"""That a log's pace is taken from."""
STEPS_IN_A_GAP = 5
MOST_DISORDER = 8
"""How many rows away from its place a row may be, and still be put back."""
HABITUAL_DISORDER = 3
"""So many small steps back are a writer's habit, and not a clock being set."""
RARE_BLANKS = 0.02
"""More blank rows than this share are other topics'. Fewer are behaviours that were lost."""
FEWEST_STALLED_ROWS = 50


class Stretch(NamedTuple):
    """Rows in order of time, with nothing missing between them. There may be none."""

    times: Array
    """In seconds."""
    values: NDArray[Any]
    """One for each row: a behaviour's number, or the channels' values."""
    after_break: bool = False
    """Whether a gap, a jump of the clock or the start of a run lies before it."""
    silence: float = 0
    """The seconds for which that gap lasted."""
    run: str | None = None


@dataclass
class Coverage:
    """How much of a log has been read, and how much of that says nothing of the robot."""

    rows: int = 0
    seconds: float = 0
    unjudged: float = 0
    """Seconds, in gaps or for any other reason."""
    clock_jumps: int = 0
    """How long these really took is unknown, and is not counted."""
    doubtful_leaps: int = 0
    """Silences that may be the robot's or the clock's. They are unjudged."""


class Pace:
    """How often a log has a row. `period` is `None` for one that lists only changes."""

    def __init__(self, like: Pace | None = None) -> None:
        self.period: float | None = like.period if like else None
        self.step: float = like.step if like else 0
        self.largest_burst: int = like.largest_burst if like else 0
        """The most rows with one time."""
        self.usual_burst = 1.0
        self.spread = 0.0
        """Between the quartiles of the steps."""
        self._steps, self._changes = np.empty(0), np.empty(0, bool)

    def learn(self, steps: Array, changes: Flags) -> None:
        """Samples have many times in a visit, or a few at a steady pace. A behaviour tree also
        repeats itself, but only as a visit ends, and its silence is no gap.
        """
        if np.count_nonzero(self._steps) >= ENOUGH_STEPS or len(self._steps) > ENOUGH_STEPS**2:
            return
        self._steps = np.append(self._steps, steps[steps >= 0])
        self._changes = np.append(self._changes, changes[steps >= 0])
        ticks = np.flatnonzero(self._steps)[:ENOUGH_STEPS]
        forward = np.sort(self._steps[ticks])
        if len(forward) < FEWEST_STEPS:
            return
        short, self.step, long, period = (
            float(forward[(len(forward) - 1) * percent // 100]) for percent in (25, 50, 75, 90)
        )
        self.spread = long - short
        self.usual_burst = float(np.median(np.diff(ticks)))
        times_a_visit = len(ticks) / max(int(self._changes[: ticks[-1] + 1].sum()), 0.5)
        is_sampled = times_a_visit >= (1.2 if long <= 1.25 * short else 5)
        self.period = period if is_sampled else None


def longest_run(flags: Flags) -> int:
    """The most that are true in a row."""
    return int(np.diff(np.flatnonzero(~np.r_[False, flags, False])).max()) - 1


def _is_far_back(times: Array) -> Flags:
    """Which rows step back to before the last few."""
    rows = np.arange(len(times))
    above, far_above = (times[np.maximum(rows - back, 0)] for back in (1, MOST_DISORDER + 1))
    return np.less(times, np.minimum(above, far_above))


def _locally_sorted(times: Array) -> NDArray[np.intp]:
    """The order of the rows by time, between the places where the clock went far back."""
    return np.lexsort((times, np.cumsum(_is_far_back(times))))


@dataclass(frozen=True)
class Shared:
    """What the runs of one log have in common."""

    clock: Clock
    pace: Pace
    coverage: Coverage
    max_gap: float | None
    is_like_another: bool
    report: Callable[[str], None]

    @property
    def longest_step(self) -> float:
        """A longer one is a gap."""
        return self.max_gap or STEPS_IN_A_GAP * (self.pace.period or math.inf)


class Timeline:
    """Takes rows as they were written, and gives stretches. It holds the last few until a flush."""

    def __init__(self, shared: Shared, run: str | None) -> None:
        self._shared, self._run = shared, run
        self._times, self._after_blank = np.empty(0), np.empty(0, bool)
        self._values: NDArray[Any] = np.empty(0, np.int64)
        self._time, self._last_value = math.nan, self._values  # of the last row given out
        self.heard = -math.inf
        """The time of the last row taken, even a blank one."""
        self._rows = self._blanks = self._burst = self._backward_steps = 0
        self._was_blank = False

    def take(self, times: Array, values: NDArray[Any], is_blank: Flags) -> Iterator[Stretch]:
        """Takes some rows. A blank one has a time, but no value."""
        self._rows += len(times)
        self._blanks += int(np.count_nonzero(is_blank))
        self.heard = float(times[-1])
        after_blank = np.append(self._was_blank, is_blank[:-1])
        self._was_blank = bool(is_blank[-1])
        self._times = np.append(self._times, times[~is_blank])
        held = self._values.reshape(-1, *values.shape[1:]).astype(values.dtype)
        self._values = np.concatenate([held, values[~is_blank]])
        self._after_blank = np.append(self._after_blank, after_blank[~is_blank])
        if self._rows - self._blanks > ENOUGH_STEPS:
            yield from self._give(held=2 * MOST_DISORDER + 2)

    @property
    def rows(self) -> int:
        """Those taken so far."""
        return self._rows

    def flush(self) -> Iterator[Stretch]:
        """Gives the rows that were held."""
        return self._give(held=0)

    def end(self, others_heard: float = -math.inf) -> Iterator[Stretch]:
        """Ends the run. Its blank rows, and runs beside it, show how long it has said nothing."""
        yield from self.flush()
        shared, end = self._shared, max(self.heard, others_heard)
        silence = end - self._time
        is_jump = shared.clock.is_set_forward(np.array(self._time), np.array(end), shared.pace.step)
        if is_jump or not silence > 0:
            return
        shared.coverage.seconds += silence
        is_behaviour = self._values.ndim == 1  # which lasts, as a sample of channels does not
        if is_behaviour and end == self.heard and silence <= shared.longest_step:
            yield Stretch(np.array([end]), self._last_value, run=self._run)
        elif silence > STEPS_IN_A_GAP * shared.pace.step:
            shared.coverage.unjudged += silence
            self._report(f"there is nothing for {silence:.6g} s after {self._show(self._time)}")
            yield Stretch(self._times, self._values, True, silence, self._run)

    def _give(self, held: int) -> Iterator[Stretch]:
        if len(self._times) <= held:
            return
        is_stray = self._put_in_order(len(self._times) - held // 2)
        is_lost = np.append(False, is_stray[:-1])
        kept = ~is_stray
        times, values = self._times[kept], self._values[kept]
        after_blank, is_lost = self._after_blank[kept], is_lost[kept]
        if self._blanks < RARE_BLANKS * self._rows:
            is_lost |= after_blank
        if self._backward_steps >= HABITUAL_DISORDER:
            order = _locally_sorted(times[: len(times) - held // 2])
            times[: len(order)], values[: len(order)] = times[order], values[order]
        count = max(len(times) - held, 0)
        self._times, self._values, self._after_blank = (
            times[count:],
            values[count:],
            after_blank[count:],
        )
        if count:
            yield from self._cut(times[:count], values[:count], is_lost[:count])

    def _put_in_order(self, end: int) -> Flags:
        """Moves each lone row that is a little out of place, and marks those that are far out.

        Where several rows go back together, the clock may have. To sort those would shuffle two
        stretches of the robot's life into each other.
        """
        times, is_stray = self._times, np.zeros(len(self._times), bool)
        steps = np.diff(times[:end])
        backwards = np.flatnonzero(steps < 0) + 1
        if len(backwards) > max(2 * int(np.sum(steps > 0)), 2):
            raise FormatError("most times are before the one above: is the log newest first?")
        self._backward_steps += int(np.sum(~_is_far_back(times)[backwards]))
        for row in backwards.tolist():
            if times[row] >= times[row - 1] or is_stray[row - 1]:
                continue
            if row + 1 == len(times) or times[row + 1] >= times[row - 1]:  # this row is late
                first = max(row - MOST_DISORDER, 0)
                place = first + int(np.searchsorted(times[first:row], times[row], "right"))
                is_near = place > first or (
                    row == 1 and len(times) > 2 and times[0] - times[1] <= times[2] - times[0]
                )
                start, stop, shift, lone = place, row + 1, 1, row
            elif row == 1 or times[row] >= times[row - 2]:  # the row above is early
                later = times[row : row + MOST_DISORDER] >= times[row - 1]
                is_near = bool(later.any())
                start, stop, shift, lone = row - 1, row + int(later.argmax()), -1, row - 1
            else:
                continue
            if is_near:
                for array in times, self._values:
                    array[start:stop] = np.roll(array[start:stop], shift, axis=0)
            else:
                is_stray[lone] = True
                self._report(f"the clock reads {self._show(times[lone])} for one row; passed over")
        return is_stray

    def _cut(self, times: Array, values: NDArray[Any], is_lost: Flags) -> Iterator[Stretch]:
        shared, pace = self._shared, self._shared.pace
        before = np.append(self._time, times[:-1])
        steps = times - before
        previous = np.concatenate(
            [self._last_value if len(self._last_value) else values[:1], values[:-1]]
        )
        # Channels are samples, however often they change.
        changes = values != previous if values.ndim == 1 else np.zeros(len(values), bool)
        pace.learn(steps, changes)
        self._check_for_a_stall(times, steps)

        jumps = (steps < 0) | shared.clock.is_set_forward(before, times, pace.step)
        gaps = ~jumps & (
            (steps > shared.longest_step) | (is_lost & changes & (pace.period is None))
        )
        silences = np.where(gaps, steps, 0)
        shared.coverage.rows += len(times)
        shared.coverage.seconds += float(np.nansum(steps[~jumps]))
        shared.coverage.unjudged += float(np.sum(np.maximum(silences - (pace.period or 0), 0)))
        shared.coverage.clock_jumps += int(np.count_nonzero(jumps))
        for row in np.flatnonzero(jumps | gaps):
            last = self._show(before[row])
            if jumps[row]:
                way = "runs backwards" if steps[row] < 0 else "jumps"
                self._report(f"the clock {way} from {last} to {self._show(times[row])}")
            else:
                self._report(f"there is a gap of {steps[row]:.6g} s after {last}")

        breaks = jumps | gaps | np.isnan(steps)
        self._time, self._last_value = float(times[-1]), values[-1:]
        for start, end in pairwise([0, *(np.flatnonzero(breaks[1:]) + 1).tolist(), len(times)]):
            rows = slice(start, end)
            yield Stretch(
                times[rows], values[rows], bool(breaks[start]), float(silences[start]), self._run
            )

    def _check_for_a_stall(self, times: Array, steps: Array) -> None:
        pace = self._shared.pace
        edges = np.r_[-self._burst, np.flatnonzero(steps), len(times)]
        bursts = np.diff(edges)
        self._burst, largest = int(bursts[-1]), int(bursts.argmax())
        if not self._shared.is_like_another:
            pace.largest_burst = max(pace.largest_burst, int(bursts[largest]))
        elif bursts[largest] > max(
            FEWEST_STALLED_ROWS, 3 * pace.largest_burst, 10 * pace.usual_burst
        ):
            time = self._show(times[max(edges[largest], 0)])
            raise FormatError(
                f"the clock stands still at {time} for {bursts[largest]:,} rows: "
                "it has stopped, or has too few digits"
            )

    def _show(self, time: float) -> float | str:
        return self._shared.clock.show(float(time))

    def _report(self, text: str) -> None:
        self._shared.report(text if self._run is None else f"{self._run:.40}: {text}")
