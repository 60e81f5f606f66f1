"""A program in any language, as an evaluator."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from adaptbot._core.ffi import integer, real
from adaptbot._core.files import Path
from adaptbot.errors import ArgumentError

MAX_WORKERS = 4096


@dataclass(frozen=True)
class Program:
    """An evaluator that answers each line of JSON on its input with one on its output.

        elites.run(Program("python3 rover.py"), 20_000)

    It only describes the program. `Elites.run` and `Rehearsal.run` start its processes, replace
    any that crashes, hangs or answers nonsense, and end them all before they return.

        {"id": 0, "parameters": [0.3, 0.9]}
        {"id": 0, "score": 1.25, "descriptors": [0.2]}     (a null score discards the candidate)
    """

    command: str | Sequence[Path]
    """Its words, or a string to split as a shell would. No shell runs it."""
    _: KW_ONLY
    folder: Path = "."
    """Where it runs."""
    timeout: float = 60
    """Seconds for one answer. The first includes starting up."""
    workers: int | None = None
    """Processes at once; by default one a core. With an executor, each of its threads has one."""
    show_stderr: bool = False
    """Let its standard error through. Otherwise the end of it explains each fault."""

    def __post_init__(self) -> None:
        words = shlex.split(self.command) if isinstance(self.command, str) else self.command
        is_list = isinstance(words, list | tuple) and len(words) > 0
        if not (
            is_list and all(isinstance(x, str | os.PathLike) and "\0" not in str(x) for x in words)
        ):
            raise ArgumentError(
                'command must be such as "python3 robot.py", or a list of its words'
            )
        if not (timeout := real("timeout", self.timeout)) > 0:
            raise ArgumentError(f"timeout must be a positive number of seconds (got {timeout})")
        vars(self).update(
            command=tuple(os.fspath(word) for word in words),
            folder=os.path.abspath(self.folder),
            timeout=timeout,
        )
        if self.workers is not None:
            vars(self).update(workers=integer("workers", self.workers, 1, MAX_WORKERS))

    def _identity(self) -> list[str]:
        """The words by which saved work knows it."""
        return list(map(str, self.command))
