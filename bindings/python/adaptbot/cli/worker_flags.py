"""The flags and messages of every command that runs the user's evaluator."""

from __future__ import annotations

import contextlib
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace

from adaptbot._core.files import beside
from adaptbot._core.words import count_of
from adaptbot._formats.evolution_file import EvolvingRobot
from adaptbot._formats.robot_file import Robot
from adaptbot._run.evaluator import Fault, Settings
from adaptbot._run.fault_log import FaultLog
from adaptbot._run.program import MAX_WORKERS, Program
from adaptbot._run.refining import ask_with
from adaptbot.cli.shell import complain, whole
from adaptbot.errors import ArgumentError, EvaluationError, MismatchError
from adaptbot.refinement import Refinement, Trial

_FAULTS_SHOWN = 10


def add_worker_flags(parser: ArgumentParser, *, has_cluster: bool = False) -> None:
    """Adds --workers and --show-stderr, and --scheduler for a command that can use a cluster."""
    place = parser.add_mutually_exclusive_group()
    place.add_argument(
        "--workers", type=whole(1), metavar="N", help="evaluators at once (default one a core)"
    )
    if has_cluster:
        place.add_argument("--scheduler", metavar="ADDRESS", help="evaluate on this Dask cluster")
    parser.add_argument(
        "--show-stderr", action="store_true", help="let the evaluator's stderr through"
    )


def program_of(robot: Robot | EvolvingRobot, arguments: Namespace) -> Program:
    """The robot's evaluator, as the flags ask for it."""
    if (arguments.workers or 0) > MAX_WORKERS:
        raise ArgumentError(f"--workers must be at most {MAX_WORKERS}")
    return replace(robot.program, workers=arguments.workers, show_stderr=arguments.show_stderr)


class FaultReport:
    """Counts faults, and explains the first few. `outcome` says what one has cost."""

    def __init__(self, outcome: Callable[[Fault], str]) -> None:
        self._outcome, self.count = outcome, 0

    def __call__(self, fault: Fault) -> None:
        """Suits `on_fault`."""
        self.count += 1
        if self.count <= _FAULTS_SHOWN:
            complain(f"{self._outcome(fault)}: {_first_line(fault.reason)}")


class LostEvaluations(FaultLog):
    """The faults of a search, logged beside its output and reported as they come."""

    def __init__(self, output: str, checkpoint: str, restart: bool) -> None:
        super().__init__(beside(output, ".faults"), os.path.exists(checkpoint) and not restart)
        self._report = FaultReport(lambda fault: f"evaluation {fault.number} is lost")

    def add(self, fault: Fault) -> None:
        """Suits `on_fault`."""
        super().add(fault)
        self._report(fault)

    def sum_up(self, failures: int) -> None:
        """Says how many evaluations gave no score, if any did not."""
        if failures:
            explained = f"; {self.path} explains the faults" if os.path.exists(self.path) else ""
            print(f"Discarded or lost: {count_of(failures, 'evaluation')}{explained}.")


@contextlib.contextmanager
def resumable(work: str, path: str, restart: bool, faults: str | None = None) -> Iterator[None]:
    """Says that the work in `path` is resumed, and how to carry on if it stops."""
    before = _version_of(path)
    if before and not restart:
        print(f"Resuming from {path}. If the evaluator has changed, give --restart.", flush=True)
    try:
        yield
    except KeyboardInterrupt:
        # Repeating a --restart that has taken effect would set the new work aside.
        without = " without --restart" * (restart and _version_of(path) != before)
        raise KeyboardInterrupt(
            f"interrupted; the same command{without} resumes the {work}"
        ) from None
    except MismatchError as error:
        raise MismatchError(f"{error}; to begin again, give --restart") from None
    except EvaluationError as error:
        raise EvaluationError(_first_line(error) + (f" (see {faults})" if faults else "")) from None


def ask_with_evaluator(robot: Robot, search: Refinement, arguments: Namespace) -> Trial | None:
    """Asks for the next trial. The evaluator is started only if that needs it."""
    report = FaultReport(lambda _: "a candidate is passed over")
    settings = Settings(program_of(robot, arguments), on_fault=report, max_faults=robot.max_faults)
    try:
        trial: Trial | None = ask_with(search, settings)
    except EvaluationError as error:
        raise EvaluationError(_first_line(error)) from None
    return trial


def _first_line(reason: object) -> str:
    """The rest is the evaluator's stderr."""
    return str(reason).partition("\n")[0]


def _version_of(path: str) -> tuple[int, int] | None:
    if not (os.path.isfile(path) and os.path.getsize(path)):
        return None
    return os.stat(path).st_ino, os.stat(path).st_mtime_ns
