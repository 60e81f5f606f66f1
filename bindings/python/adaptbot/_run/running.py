"""The loop behind `Elites.run`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import Any

import numpy as np

from adaptbot._core.arrays import Array
from adaptbot._core.ffi import integer
from adaptbot._core.progress import progress_bar
from adaptbot._run.checkpoint import Checkpoint, Search
from adaptbot._run.evaluating import Part
from adaptbot._run.evaluator import Evaluator, Settings
from adaptbot.errors import StateError


def run(
    elites: Search,
    settings: Settings,
    evaluations: int,
    checkpoint: Checkpoint | None,
    progress: bool | Callable[[Search], object],
) -> None:
    """Runs whole batches until the search has told `evaluations` in all."""
    evaluations, size = integer("evaluations", evaluations, 1, 2**62), elites.batch_size
    space = elites.space
    with ExitStack() as stack:
        if checkpoint:
            stack.enter_context(checkpoint)
        evaluator = stack.enter_context(
            Evaluator(settings, space.descriptor_count, extra_names=space.extra_names)
        )
        batches = range(elites.stats.evaluations, evaluations, size)
        total = batches.start + len(batches) * size
        bar = progress_bar(progress is True, total, " evaluations", initial=batches.start)
        stack.enter_context(bar)
        for first in batches:
            _run_batch(elites, first, evaluator, checkpoint, bar)
            if not bar.disable:
                stats = elites.stats
                text = f"{stats.elites} elites, best {stats.best_score:.4g}"
                bar.set_postfix_str(text, refresh=False)
            # Not any true value: a function that logs may return the bytes that it wrote.
            answer = progress(elites) if callable(progress) else None
            if answer is True or answer is np.True_:
                break


def _run_batch(
    elites: Search, first: int, evaluator: Evaluator, checkpoint: Checkpoint | None, bar: Any
) -> None:
    candidates = elites.ask()
    if elites._batches.first != first:
        raise StateError("something else has told this search a batch while it was running")
    widths = elites.space.descriptor_count, len(elites.space.extra_names)
    results = results_of(candidates, first, widths, evaluator, checkpoint, bar)
    elites._batches.tell(elites._handle, *results, first)
    if checkpoint:
        checkpoint.save_if_due()


def results_of(
    candidates: Array,
    first: int,
    widths: tuple[int, int],
    evaluator: Evaluator,
    checkpoint: Checkpoint | None,
    bar: Any,
) -> tuple[Array, Array, Array]:
    """A whole batch's scores, and its descriptors and extras of these `widths`."""
    scores = np.empty(len(candidates))  # each row is recalled or evaluated, or nothing is returned
    descriptors, extras = (np.empty((len(candidates), width)) for width in widths)
    missing, numbers = candidates, np.arange(first, first + len(candidates))

    def take(part: Part) -> None:
        rows = part.numbers - first
        scores[rows], descriptors[rows], extras[rows] = part.scores, part.descriptors, part.extras
        bar.update(len(rows))

    if checkpoint:
        take(recalled := checkpoint.recall(first, candidates))
        numbers = np.delete(numbers, recalled.numbers - first)
        missing = candidates[numbers - first]
    with closing(evaluator.parts(missing, numbers)) as parts:
        for part in parts:
            take(part)
            if checkpoint:
                # Faults may come from a broken evaluator, and deserve another try once mended.
                sure = len(part.faults) < len(part.numbers)
                checkpoint.record(part, candidates[part.numbers - first], sure)
    return scores, descriptors, extras
