"""Calling the user's function on candidates, here or on an executor."""

from __future__ import annotations

import math
import queue
import time
from collections.abc import Callable, Generator
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaptbot._core.arrays import Array, converted
from adaptbot._core.extras import in_order
from adaptbot._core.ffi import real
from adaptbot._run.cluster import Cluster, Parcel, is_cluster, send
from adaptbot.errors import ArgumentError, EvaluationError

Numbers = NDArray[np.int64]

PART_SECONDS = 0.1
"""The work in one task: enough to hide its overhead, and little to lose to an interruption."""
LEAST_PARTS = 16
"""An executor gets at least so many tasks a batch, to keep its workers busy to the end."""
LARGEST_REHEARSED = 1e18
"""The limit of a score in rehearsal.h."""


@dataclass
class Part:
    """The results of some candidates. Those that were discarded hold NaN."""

    numbers: Numbers
    scores: Array
    descriptors: Array
    extras: Array
    faults: dict[int, str] = field(default_factory=dict)
    """The reason for each `EvaluationError`, by candidate number."""
    seconds: float = 0


@dataclass(frozen=True)
class Task:
    """The user's function with a uniform face. It travels to workers by pickle."""

    function: Callable[..., Any]
    descriptor_count: int
    batched: bool
    numbered: bool
    hypothesis: int | None
    """In a rehearsal, whose function gets it unless it is numbered, and may give a bare score."""
    extra_names: tuple[str, ...] | None = None
    """`None` if extras are of no use, as when a map's evaluator serves another purpose."""

    def __call__(self, candidates: Array, numbers: Numbers) -> Part:
        """Evaluates the first of the candidates: as many as fit in the time of a part."""
        start = time.perf_counter()
        part = (
            self._together(candidates, numbers)
            if self.batched
            else self._singly(candidates, numbers)
        )
        part.seconds = time.perf_counter() - start
        return part

    def _together(self, candidates: Array, numbers: Numbers) -> Part:
        answer, shape = (
            self._call(candidates, numbers.copy()),
            (len(numbers), self.descriptor_count),
        )
        if self.hypothesis is not None:
            has_more = (
                isinstance(answer, tuple) and len(answer) in (2, 3) and np.ndim(answer[0]) == 1
            )
            answer = answer[0] if has_more else answer, np.empty(shape)
        scores, descriptors, extras = _unpacked(answer)
        return Part(
            numbers,
            converted("evaluate's scores", scores, shape[:1]),
            converted("evaluate's descriptors", descriptors, shape),
            self._extras(extras, len(numbers)),
        )

    def _singly(self, candidates: Array, numbers: Numbers) -> Part:
        deadline = time.perf_counter() + PART_SECONDS
        end = 1 + self.descriptor_count
        results = np.full((len(numbers), end + len(self.extra_names or ())), math.nan)
        faults, done = {}, 0
        for parameters, number, result in zip(candidates, numbers.tolist(), results, strict=True):
            try:
                self._store(self._call(parameters, number), result)
            except EvaluationError as fault:
                faults[number] = str(fault)
            done += 1
            if time.perf_counter() >= deadline:
                break
        return Part(
            numbers[:done], results[:done, 0], results[:done, 1:end], results[:done, end:], faults
        )

    def _call(self, parameters: Array, number: Any) -> Any:
        own = parameters.copy()  # the function may scribble on what it is given
        if self.numbered:
            return self.function(own, number)
        return (
            self.function(own) if self.hypothesis is None else self.function(own, self.hypothesis)
        )

    def _store(self, answer: Any, result: Array) -> None:
        is_bare = not isinstance(answer, tuple | list)
        if is_bare and (self.hypothesis is not None or _discards(answer)):
            answer = answer, None
        score, descriptors, extras = _unpacked(answer)
        if score is None or math.isnan(score := real("evaluate's score", score)):
            return
        if self.hypothesis is None:
            width = self.descriptor_count
            result[1 : 1 + width] = converted("evaluate's descriptors", descriptors, (width,))
            if self.extra_names or extras is not None:
                result[1 + width :] = self._extras(extras)
        elif abs(score) > LARGEST_REHEARSED:
            raise EvaluationError(f"the score {score:g} is not within ±1e18")
        result[0] = score

    def _extras(self, extras: Any, *rows: int) -> Array:
        if self.extra_names is None or (extras is None and not self.extra_names):
            return np.empty((*rows, 0))
        if not self.extra_names or extras is None:
            form = "(score, descriptors, extras)" if self.extra_names else "(score, descriptors)"
            names = ", ".join(self.extra_names) or "none"
            raise ArgumentError(f"evaluate must return {form}: the space's extras are {names:.200}")
        return in_order(extras, self.extra_names, *rows)


def _discards(answer: Any) -> bool:
    """Whether it is `None`, or a NaN of any type."""
    try:
        return answer is None or math.isnan(real("it", answer))
    except TypeError:
        return False


def _unpacked(answer: Any) -> Any:
    """The score, the descriptors, and the extras or `None`."""
    if not isinstance(answer, tuple | list) or len(answer) not in (2, 3):
        raise ArgumentError(f"evaluate must return (score, descriptors) (got {answer!r:.80})")
    return (*answer, None)[:3]


class Dispatcher:
    """Cuts a batch into parts, sized by how long the last one took, and gathers their results."""

    def __init__(self, task: Task, executor: Executor | Cluster | None) -> None:
        self._task = task
        self._executor: Any = executor
        self._is_dask = is_cluster(executor)
        self._call = (Parcel.call, send(executor, task)) if self._is_dask else (task,)
        self._seconds_each = math.inf

    def evaluate(self, candidates: Array, numbers: Numbers) -> Generator[Part, None, None]:
        """Yields parts as they finish. Closing it early cancels those that have not begun."""
        parts = self._elsewhere if self._executor else self._here
        return parts(candidates, numbers)

    def _here(self, candidates: Array, numbers: Numbers) -> Generator[Part, None, None]:
        done = 0
        while done < len(numbers):
            yield (part := self._task(candidates[done:], numbers[done:]))
            done += len(part.numbers)

    def _elsewhere(self, candidates: Array, numbers: Numbers) -> Generator[Part, None, None]:
        most = math.ceil(len(numbers) / LEAST_PARTS)
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        pending: dict[Any, range] = {}
        # Dask would otherwise hash every task, to merge those that look alike.
        options = {"pure": False} if self._is_dask else {}

        def submit(rows: range) -> None:
            # A batched function may cost as much for one candidate as for all.
            fitting = most if self._task.batched else int(PART_SECONDS / self._seconds_each)
            size = max(1, min(most, fitting))
            for start in range(0, len(rows), size):
                some = rows[start : start + size]
                work = candidates[some.start : some.stop], numbers[some.start : some.stop]
                pending[future := self._executor.submit(*self._call, *work, **options)] = some
                future.add_done_callback(finished.put)

        try:
            submit(range(len(numbers)))
            while pending:
                future = finished.get()
                part: Part = future.result()
                self._seconds_each = max(part.seconds / len(part.numbers), 1e-9)
                submit(pending.pop(future)[len(part.numbers) :])
                yield part
        finally:
            for future in pending:
                # Cancelling on Dask waits for the scheduler, which may be what has failed.
                future.release() if self._is_dask else future.cancel()
