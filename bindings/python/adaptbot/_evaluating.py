"""Calling the user's function on candidates, here or on an executor."""

from __future__ import annotations

import math
import queue
import time
from collections.abc import Callable, Generator
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from adaptbot._arrays import Array, converted
from adaptbot._ffi import real
from adaptbot.errors import ArgumentError, EvaluationError

Numbers = NDArray[np.int64]

PART_SECONDS = 0.1
"""The work in one task: enough to hide its overhead, and little to lose to an interruption."""
LEAST_PARTS = 16
"""An executor gets at least so many tasks a batch, to keep its workers busy to the end."""


class Cluster(Protocol):
    """A Dask client."""

    def get_executor(self, **options: Any) -> Any:
        """Gives a `concurrent.futures` executor."""


@dataclass
class Part:
    """The results of some candidates. Those that were discarded hold NaN."""

    numbers: Numbers
    scores: Array
    descriptors: Array
    faults: dict[int, str] = field(default_factory=dict)
    """The reason for each `EvaluationError`, by candidate number."""
    seconds: float = 0


@dataclass(frozen=True)
class Evaluator:
    """The user's function with a uniform face. It travels to workers by pickle."""

    function: Callable[..., Any]
    descriptor_count: int
    vectorised: bool
    numbered: bool

    def __call__(self, candidates: Array, numbers: Numbers) -> Part:
        start, count = time.perf_counter(), len(numbers)
        part = Part(
            numbers, np.full(count, math.nan), np.full((count, self.descriptor_count), math.nan)
        )
        candidates = candidates.copy()  # the function may scribble on what it is given
        if self.vectorised:
            self._call(part, slice(None), candidates, numbers.copy())
        else:
            for row, number in enumerate(numbers.tolist()):
                self._call(part, row, candidates[row], number)
        part.seconds = time.perf_counter() - start
        return part

    def _call(self, part: Part, rows: int | slice, parameters: Array, number: Any) -> None:
        try:
            answer = self.function(*((parameters, number) if self.numbered else (parameters,)))
        except EvaluationError as fault:
            part.faults |= dict.fromkeys(np.atleast_1d(part.numbers[rows]).tolist(), str(fault))
            return
        if answer is None:
            return
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise ArgumentError(f"evaluate must return (score, descriptors) (got {answer!r:.80})")
        scores, descriptors = answer
        if self.vectorised:
            part.scores[rows] = converted("evaluate's scores", scores, part.scores.shape)
        else:
            part.scores[rows] = real("evaluate's score", scores)
        shape = part.descriptors[rows].shape
        part.descriptors[rows] = converted("evaluate's descriptors", descriptors, shape)


class Dispatcher:
    """Cuts a batch into parts, sized by how long the last ones took, and gathers their results."""

    def __init__(self, evaluator: Evaluator, executor: Executor | Cluster | None) -> None:
        if hasattr(executor, "get_executor"):
            # Dask would otherwise hash every task, to merge those that look alike.
            executor = executor.get_executor(pure=False)  # type: ignore[union-attr]
        if executor is not None and not hasattr(executor, "submit"):
            raise TypeError("executor must be a concurrent.futures executor or a Dask client")
        self._evaluator = evaluator
        self._executor: Any = executor
        self._seconds_each = math.inf

    def evaluate(self, candidates: Array, numbers: Numbers) -> Generator[Part, None, None]:
        """Yields parts as they finish. Closing it early cancels those that have not begun."""
        parts = self._elsewhere if self._executor else self._here
        return parts(candidates, numbers)

    def _part_size(self, most: int) -> int:
        return max(1, min(most, int(PART_SECONDS / self._seconds_each)))

    def _timed(self, part: Part) -> Part:
        self._seconds_each = max(part.seconds / len(part.numbers), 1e-9)
        return part

    def _here(self, candidates: Array, numbers: Numbers) -> Generator[Part, None, None]:
        start = 0
        while start < len(numbers):
            # A vectorised function may cost as much for one candidate as for all.
            size = len(numbers) if self._evaluator.vectorised else self._part_size(len(numbers))
            rows = slice(start, start := start + size)
            yield self._timed(self._evaluator(candidates[rows], numbers[rows]))

    def _elsewhere(self, candidates: Array, numbers: Numbers) -> Generator[Part, None, None]:
        most = math.ceil(len(numbers) / LEAST_PARTS)
        size = most if self._evaluator.vectorised else self._part_size(most)
        finished: queue.SimpleQueue[Future[Part]] = queue.SimpleQueue()
        futures = []
        try:
            for start in range(0, len(numbers), size):
                rows = slice(start, start + size)
                futures.append(
                    self._executor.submit(self._evaluator, candidates[rows], numbers[rows])
                )
                futures[-1].add_done_callback(finished.put)
            for _ in futures:
                yield self._timed(finished.get().result())
        finally:
            for future in futures:
                future.cancel()
