"""The loop behind `Evolution.run`, and its checkpoint."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

import numpy as np

from adaptbot._core import files
from adaptbot._core.ffi import integer
from adaptbot._core.files import Path
from adaptbot._core.progress import progress_bar
from adaptbot._run.checkpoint import Checkpoint
from adaptbot._run.evaluator import Evaluator, Settings
from adaptbot._run.running import results_of
from adaptbot.errors import MismatchError

Evolution = Any
"""It lies above this layer."""


class EvolutionCheckpoint(Checkpoint):
    """An evolution's snapshot does not know the body that earned its scores. So `body`, the
    snapshot of a controller with no rules, is kept beside it."""

    KIND = "AHEV"

    def __init__(
        self,
        path: Path,
        evolution: Evolution,
        command: list[str] | None,
        restart: bool,
        body: bytes,
    ) -> None:
        super().__init__(path, evolution, command, restart)
        self._evolution, self._body = evolution, body
        self._body_path = files.beside(os.path.realpath(path), ".body")

    def __enter__(self) -> Checkpoint:
        files.check_writable(self._path)
        files.check_output(self._body_path, "AHHS")
        return super().__enter__()

    def __exit__(self, *exception: object) -> None:
        if not self._has_result():
            self._last_number = -1  # discarded candidates would only be in a mended evaluator's way
        super().__exit__(*exception)
        if not os.path.exists(self._path):
            with suppress(FileNotFoundError):
                os.unlink(self._body_path)

    def _begin(self) -> None:
        super()._begin()
        self._record_body()

    def _record_body(self) -> None:
        with files.replacing(self._body_path, "wb") as file:
            file.write(self._body)

    def _widths(self) -> tuple[int, int]:
        return 0, 0

    def _evaluations_told(self) -> int:
        return int(self._evolution.stats.generations * self._evolution.options["population"])

    def _has_result(self) -> bool:
        """A score has been told, or one may be waiting in the journal."""
        told = self._evaluations_told()
        return bool(self._evolution.stats.failures < told or self._last_number >= told)

    def _adopt_snapshot(self) -> None:
        ours, saved = self._evolution, self._evolution.load(self._path)
        if not os.path.exists(self._body_path):
            recorded = self._body
        else:
            with open(self._body_path, "rb") as file:
                recorded = file.read()
        for name, value in ours.options.items():
            if saved.options[name] != value:
                raise MismatchError(f"{self._path} is of an evolution with other settings: {name}")
        if recorded != self._body:
            raise MismatchError(f"{self._path} is of an evolution for another body")
        self._record_body()
        if saved.stats.generations > ours.stats.generations:
            ours._become(saved)


def evolve(
    evolution: Evolution,
    settings: Settings,
    generations: int,
    checkpoint: Checkpoint | None,
    progress: bool | Callable[[Evolution], object],
) -> None:
    """Runs until the evolution has told `generations` in all."""
    generations = integer("generations", generations, 1, 2**40)
    size = evolution.options["population"]
    with ExitStack() as stack:
        if checkpoint:
            stack.enter_context(checkpoint)
        evaluator = stack.enter_context(Evaluator(settings))
        told = evolution.stats.generations
        bar = progress_bar(
            progress is True, generations * size, " evaluations", initial=told * size
        )
        stack.enter_context(bar)
        for number in range(told, generations):
            candidates = np.array([genome.parameters for genome in evolution.ask()])
            scores, *_ = results_of(candidates, number * size, (0, 0), evaluator, checkpoint, bar)
            evolution._tell(number, scores)
            if checkpoint:
                checkpoint.save_if_due()
            text = f"generation {number + 1}, best {evolution.stats.best_score:.4g}"
            bar.set_postfix_str(text, refresh=False)
            answer = progress(evolution) if callable(progress) else None
            if answer is True or answer is np.True_:
                break
