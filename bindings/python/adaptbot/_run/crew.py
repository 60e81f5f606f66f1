"""A program's processes as one function, which any thread here or on a cluster may call."""

from __future__ import annotations

import contextlib
import signal
import threading
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from adaptbot._core.arrays import Array
from adaptbot._run.program import Program
from adaptbot._run.worker import Dialogue, Finished, Result, Worker, end
from adaptbot.errors import ArgumentError, EvaluationError, StateError

IDLE_SECONDS = 600


@dataclass
class _Roster:
    """One crew's workers in this process: as many as threads have wanted at once."""

    idle: list[Worker] = field(default_factory=list)
    busy: set[Worker] = field(default_factory=set)
    dismissed: threading.Event = field(default_factory=threading.Event)
    calls: int = 0

    def watch(self) -> None:
        """A build that was killed cannot dismiss the workers that it has on a cluster."""
        seen = None
        while not self.dismissed.wait(IDLE_SECONDS):
            if seen == self.calls and not self.busy:
                with _lock:
                    idle, self.idle = self.idle, []
                _send_home(idle)
            seen = self.calls


def _send_home(idle: list[Worker]) -> None:
    for worker in idle:
        worker.hang_up()
    end(idle, first_signal=0)
    for worker in idle:
        worker.close()


# An executor may unpickle many copies of a crew, so its workers are found again by its token.
_rosters: dict[str, _Roster] = {}
_lock = threading.Lock()


@dataclass(frozen=True)
class Crew:
    """Evaluates a candidate on an idle worker, starting one if there is none."""

    program: Program
    descriptor_count: int
    variables: dict[str, str]
    """Added to its environment."""
    extra_names: tuple[str, ...] | None = None
    dialogue: Callable[[Array], Dialogue] | None = None
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __call__(self, parameters: Array, number: int) -> Result:
        while True:
            with contextlib.suppress(Finished), self._worker() as worker:
                wanted = self.descriptor_count, self.extra_names
                candidate = self.dialogue(parameters) if self.dialogue else parameters.tolist()
                return worker.evaluate(number, candidate, *wanted, self.program.timeout)

    @contextlib.contextmanager
    def _worker(self) -> Iterator[Worker]:
        with _lock:
            roster = _rosters.setdefault(self.token, _Roster())
            if roster.dismissed.is_set():
                raise StateError("the build has ended")
            if not roster.calls:
                threading.Thread(target=roster.watch, daemon=True).start()
            roster.calls += 1
            worker = roster.idle.pop() if roster.idle else self._start()
            roster.busy.add(worker)
        try:
            yield worker
        except EvaluationError:
            end([worker])  # while it still counts as busy, and so within reach of `dismiss`
            with _lock:
                roster.busy.remove(worker)
            worker.close()
            raise
        with _lock:
            roster.busy.remove(worker)
            roster.idle.append(worker)

    def _start(self) -> Worker:
        command, folder = list(map(str, self.program.command)), str(self.program.folder)
        try:
            return Worker(command, folder, self.program.show_stderr, self.variables)
        except OSError as error:
            is_shell = command[0] == "cd" or "=" in command[0]
            hint = "; there is no shell, so use sh -c '...'" if is_shell else ""
            cause = f"{command[0]!r} in {folder}: {error.strerror}{hint}"
            raise ArgumentError(f"cannot run the command {cause}") from None

    def dismiss(self) -> None:
        """Ends its workers in this process, for good."""
        with _lock:
            roster = _rosters.setdefault(self.token, _Roster())
            roster.dismissed.set()
            busy = list(roster.busy)
            idle, roster.idle = roster.idle, []
        try:
            end(busy)
            _send_home(idle)
        except BaseException:  # a further Ctrl-C
            end(busy + idle, signal.SIGKILL)
            raise
