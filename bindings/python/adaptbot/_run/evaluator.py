"""The one evaluator behind building, rehearsing and refining, and its policy on faults.

A fault costs one evaluation, and is reported. Faults of `max_faults` candidates in a row mean a
broken evaluator, and end the work.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Generator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from adaptbot._core.arrays import Array
from adaptbot._core.ffi import integer
from adaptbot._core.system import core_count
from adaptbot._core.words import logger
from adaptbot._run.cluster import Cluster, check_versions, is_cluster
from adaptbot._run.crew import Crew
from adaptbot._run.evaluating import Dispatcher, Numbers, Part, Task
from adaptbot._run.program import Program
from adaptbot._run.worker import Dialogue
from adaptbot.errors import ArgumentError, EvaluationError

HYPOTHESIS_VARIABLE = "ADAPTBOT_HYPOTHESIS"


@dataclass(frozen=True, eq=False, kw_only=True)
class Fault:
    """An evaluation that raised `EvaluationError`, or that a `Program` did not answer properly."""

    number: int
    """The candidate's number in the search; in a rehearsal, its row."""
    parameters: Array
    reason: str
    hypothesis: int | None = None
    """Only in a rehearsal."""


class Broken(EvaluationError):
    """Too many faults in a row, of which `fault` came last."""

    count: int
    fault: Fault


@dataclass(frozen=True)
class Settings:
    """What to evaluate with, and where. These are the arguments of `Elites.run`."""

    evaluate: Callable[..., Any] | Program
    batched: bool = False
    numbered: bool = False
    executor: Executor | Cluster | None = None
    on_fault: Callable[[Fault], object] | None = None
    max_faults: int = 20
    dialogue: Callable[[Array], Dialogue] | None = None
    """Makes what a `Program` questions, from a candidate's parameters."""

    def __post_init__(self) -> None:
        if not (isinstance(self.evaluate, Program) or callable(self.evaluate)):
            raise TypeError(f"evaluate must be a function or a Program (got {self.evaluate!r:.80})")
        if isinstance(self.evaluate, Program) and self.batched:
            raise ArgumentError("a Program takes one candidate at a time, so it cannot be batched")
        if self.executor is not None and not hasattr(self.executor, "submit"):
            raise TypeError("executor must be a concurrent.futures executor or a Dask client")
        integer("max_faults", self.max_faults, 1, 2**63)

    @property
    def command(self) -> list[str] | None:
        """A program's words, by which saved work knows it."""
        return self.evaluate._identity() if isinstance(self.evaluate, Program) else None


class Evaluator:
    """Evaluates within its `with` block, at whose end no process of a program is left.

    Under a hypothesis, only scores are wanted. Without `extra_names`, any extras are passed over.
    """

    def __init__(
        self,
        settings: Settings,
        descriptor_count: int = 0,
        hypothesis: int | None = None,
        extra_names: tuple[str, ...] | None = None,
    ) -> None:
        self._settings, self._width, self._hypothesis = settings, descriptor_count, hypothesis
        self._streaks: dict[int, int] = {}  # the length of each run of faults, at both its ends
        self._next_number, self._extra_names = 0, extra_names

    def __enter__(self) -> Evaluator:
        settings, hypothesis, extras = self._settings, self._hypothesis, self._extra_names
        evaluate, executor = settings.evaluate, settings.executor
        if is_cluster(executor):
            check_versions(executor)
        with contextlib.ExitStack() as stack:
            if isinstance(evaluate, Program):
                variables = {} if hypothesis is None else {HYPOTHESIS_VARIABLE: str(hypothesis)}
                crew = Crew(evaluate, self._width, variables, extras, settings.dialogue)
                if executor is None:
                    threads = evaluate.workers or core_count()
                    executor = stack.enter_context(ThreadPoolExecutor(threads))
                stack.callback(_dismiss, crew, executor)
                task = Task(crew, self._width, False, True, hypothesis, extras)
            else:
                task = Task(
                    evaluate, self._width, settings.batched, settings.numbered, hypothesis, extras
                )
            self._dispatcher = Dispatcher(task, executor)
            self._started = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._started.close()

    def parts(self, candidates: Array, numbers: Numbers) -> Generator[Part, None, None]:
        """Yields results as they come, and judges each part's faults once the caller has kept it.

        The numbers must rise, within a call and from one to the next.
        """
        with contextlib.closing(self._dispatcher.evaluate(candidates, numbers)) as parts:
            for part in parts:
                yield part
                for number, reason in part.faults.items():
                    self._judge(number, candidates[np.searchsorted(numbers, number)], reason)
        self._streaks = {last: self._streaks.get(last, 0) for last in numbers[-1:].tolist()}

    def evaluate(self, candidates: Array) -> tuple[Array, Array]:
        """The next candidates' scores and descriptors, with NaN for those discarded or lost."""
        first = self._next_number
        self._next_number += len(candidates)
        scores = np.full(len(candidates), math.nan)
        descriptors = np.full((len(candidates), self._width), math.nan)
        for part in self.parts(candidates, np.arange(first, self._next_number)):
            rows = part.numbers - first
            scores[rows], descriptors[rows] = part.scores, part.descriptors
        return scores, descriptors

    def _judge(self, number: int, parameters: Array, reason: str) -> None:
        """Counts by candidates' numbers: by arrival, quick crashes would outrun slow successes."""
        fault = Fault(
            number=number, parameters=parameters.copy(), reason=reason, hypothesis=self._hypothesis
        )
        (self._settings.on_fault or _warn)(fault)
        before, after = self._streaks.get(number - 1, 0), self._streaks.get(number + 1, 0)
        length = before + 1 + after
        self._streaks[number - before] = self._streaks[number + after] = length
        # `evaluate` may be given fewer than max_faults in all, and then every one is enough.
        count = int(min(self._settings.max_faults, self._next_number or math.inf))
        if length >= count:
            broken = Broken(f"{count} evaluations in a row failed: {reason}")
            broken.count, broken.fault = count, fault
            raise broken


def _warn(fault: Fault) -> None:
    under = "" if fault.hypothesis is None else f" under hypothesis {fault.hypothesis}"
    logger.warning("evaluation %d%s failed: %s", fault.number, under, fault.reason)


def _dismiss(crew: Crew, executor: Any) -> None:
    crew.dismiss()
    if is_cluster(executor) and executor.status == "running":
        with contextlib.suppress(Exception):  # the cluster may be what has failed
            executor.run(crew.dismiss, on_error="ignore")
