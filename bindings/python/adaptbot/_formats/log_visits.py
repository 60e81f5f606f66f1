"""The visits in a log's stretches, and whether two logs' visits can be compared."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from adaptbot._core.arrays import Array
from adaptbot._formats.log_timeline import Pace, Stretch, longest_run

FEWEST_VISITS = 8
"""That show what a clock can resolve."""
OTHER_UNIT = 30
"""Half the least factor between two units of time."""
HARMLESS_JITTER = 0.06
"""Of a period, between the quartiles of the steps. The monitor's own blur hides this much."""
STEADYING_ROWS = 16


def changes_only(stretch: Stretch) -> Stretch:
    """Without the rows that only repeat the one before, except the last."""
    kept = np.diff(stretch.values, prepend=-1) != 0
    kept[-1:] = True
    return stretch._replace(times=stretch.times[kept], values=stretch.values[kept])


def bridged(stretches: Iterable[Stretch]) -> Iterator[Stretch]:
    """With no break at a gap that lies well inside a visit.

    A long visit is the likelier to hold a gap, so to drop those would make visits seem short.
    """
    visits: dict[str | None, tuple[int, float]] = {}  # each run's behaviour, and its start
    for stretch in stretches:
        if len(stretch.times):
            symbol, start = visits.get(stretch.run, (-1, math.nan))
            seen = stretch.times[0] - stretch.silence - start
            is_inside = stretch.values[0] == symbol and 0 < stretch.silence < seen / 4
            after_break = stretch.after_break and not is_inside
            entries = np.flatnonzero(np.diff(stretch.values, prepend=-1 if after_break else symbol))
            if len(entries):
                visits[stretch.run] = stretch.values[-1], stretch.times[entries[-1]]
            if is_inside:
                yield stretch._replace(after_break=False, silence=0)
                continue
        yield stretch


def steadied(stretches: Iterable[Stretch], pace: Callable[[], Pace]) -> Iterator[Stretch]:
    """With regular samples' jitter taken out, since more or less of it would look like a change.

    Each time becomes the mean of what the last few rows, at the usual step, say that it is.
    """
    recent: dict[str | None, Array] = {}
    for stretch in stretches:
        step, spread = pace().step, pace().spread
        if len(stretch.times) and pace().period and HARMLESS_JITTER < spread / step < 0.5:
            before = recent.get(stretch.run, np.empty(0))
            times = np.append(before, stretch.times)
            recent[stretch.run] = times[-STEADYING_ROWS:]
            rows = np.arange(len(times))
            is_first = np.abs(np.diff(times, prepend=math.inf) - step) > step / 2
            count = np.minimum(rows - np.maximum.accumulate(rows * is_first) + 1, STEADYING_ROWS)
            sums = np.append(0, np.cumsum(times - times[0]))
            means = (sums[rows + 1] - sums[rows + 1 - count]) / count + step * (count - 1) / 2
            steady = np.round(times[0] + means, 3 - math.floor(math.log10(step)))
            if np.all(np.diff(steady[max(len(before) - 1, 0) :]) > 0):
                stretch = stretch._replace(times=steady[len(before) :])
        yield stretch


def coarsened(stretch: Stretch, tick: float, is_sampled: bool) -> Stretch:
    """As a clock with this tick would have had it. Samples also miss what ends within a tick."""
    if not tick or not len(stretch.times):
        return stretch
    times = np.round(np.ceil(stretch.times / tick - 1e-3) * tick, 9)
    kept = np.append(np.diff(times) > 0, True) if is_sampled else slice(None)
    return stretch._replace(times=times[kept], values=stretch.values[kept])


class Visits:
    """How long the visits in some stretches lasted. One that a break cuts counts as far as seen."""

    def __init__(self, stretches: Sequence[Stretch]) -> None:
        ordered = sorted((s for s in stretches if len(s.times)), key=lambda s: s.run or "")
        times = np.concatenate([np.empty(0), *(s.times for s in ordered)])
        symbols = np.concatenate([np.empty(0, np.int64), *(s.values for s in ordered)])
        after_break = np.zeros(len(times), bool)
        starts = np.cumsum([0, *(len(s.times) for s in ordered)])[:-1]
        after_break[starts] = [s.after_break for s in ordered]
        after_break[:1] = True

        entries = np.flatnonzero(after_break | (np.diff(symbols, prepend=-1) != 0))
        is_cut = np.append(after_break[entries[1:]], True)[: len(entries)]
        ends = np.append(entries[1:], len(times))[: len(entries)] - is_cut
        dwells, symbols = times[ends] - times[entries], symbols[entries]
        self.first_time = float(times[0]) if len(times) else math.nan
        self.longest: dict[int, float] = {}
        self.dwells: dict[int, Array] = {}
        """Of each behaviour's visits that were seen to end, sorted."""
        order = np.lexsort((dwells, symbols))
        for rows in np.split(order, np.flatnonzero(np.diff(symbols[order])) + 1):
            if len(rows):
                self.longest[int(symbols[rows[0]])] = float(dwells[rows[-1]])
                if len(ended := dwells[rows[~is_cut[rows]]]):
                    self.dwells[int(symbols[rows[0]])] = ended
        self.medians = {symbol: float(d[(len(d) - 1) // 2]) for symbol, d in self.dwells.items()}
        self.count = int(np.count_nonzero(~is_cut))
        self.most_instants = longest_run(dwells[~is_cut] == 0)
        """The most visits in a row that took no time."""

    @property
    def are_resolved(self) -> bool:
        """Whether the clock advances during most visits to some common behaviour."""
        common = self.count / (4 * len(self.dwells) or 1)
        return self.count < FEWEST_VISITS or any(
            self.medians[symbol] > 0 and len(d) >= common for symbol, d in self.dwells.items()
        )

    @property
    def tick(self) -> float:
        """The power of ten that every dwell is a multiple of, or 0. Fixed dwells show none."""
        dwells = np.concatenate([np.empty(0), *self.dwells.values()])
        spread = max((d[-1] - d[0] for d in self.dwells.values()), default=0)
        for tick in (100, 10, 1, 0.1, 0.01, 0.001) if self.count >= FEWEST_VISITS else ():
            if spread > tick / 2 and np.all(np.abs(dwells / tick - np.round(dwells / tick)) < 1e-3):
                return tick
        return 0

    @property
    def look_like_days(self) -> bool:
        """A spreadsheet numbers the days of 1955 to 2119 from 20,000 to 80,000."""
        return 2e4 < self.first_time < 8e4 and 0 < max(self.medians.values(), default=0) < 2e-3

    def factor_of_unit(self, usual: Visits) -> float | None:
        """How many times the usual length nearly all visits are, if only a unit could do that."""
        ratios, odd = [np.empty(0)], np.zeros(2)
        for symbol, dwells in self.dwells.items():
            if median := usual.medians.get(symbol):
                ratios.append(dwells[dwells > 0] / median)
                too_long = max(OTHER_UNIT, usual.longest[symbol] / median)
                odd += np.sum(ratios[-1] > too_long), np.sum(ratios[-1] < 1 / OTHER_UNIT)
        every = np.concatenate(ratios)
        is_odd = len(every) >= 3 and odd.max() >= 0.8 * len(every)
        return float(np.median(every)) if is_odd else None
