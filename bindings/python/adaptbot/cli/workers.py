"""The user's program as a function that `Elites.run` can call, here or on a Dask cluster."""

from __future__ import annotations

import contextlib
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from dataclasses import dataclass, field

from adaptbot._arrays import Array
from adaptbot.cli.worker import SECONDS_TO_EXIT, Finished, Result, Worker
from adaptbot.errors import ArgumentError, EvaluationError, StateError, UnsupportedError

CONNECT_SECONDS = 10


@dataclass
class _Crew:
    """One build's workers in this process: as many as threads have wanted at once."""

    idle: list[Worker] = field(default_factory=list)
    busy: set[Worker] = field(default_factory=set)
    dismissed: bool = False


# Dask unpickles a new Program for each task, so its workers are found again by its token.
_crews: dict[str, _Crew] = {}
_lock = threading.Lock()


@dataclass(frozen=True)
class Program:
    """Evaluates a candidate on an idle worker, starting one if there is none."""

    command: list[str]
    folder: str
    timeout: float
    descriptor_count: int
    show_stderr: bool
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __call__(self, parameters: Array, number: int) -> Result:
        while True:
            with contextlib.suppress(Finished), self._worker() as worker:
                width = self.descriptor_count
                return worker.evaluate(number, parameters.tolist(), width, self.timeout)

    @contextlib.contextmanager
    def _worker(self) -> Iterator[Worker]:
        with _lock:
            crew = _crews.setdefault(self.token, _Crew())
            if crew.dismissed:
                raise StateError("the build has ended")
            worker = crew.idle.pop() if crew.idle else self._start()
            crew.busy.add(worker)
        try:
            yield worker
        except EvaluationError:
            with _lock:
                crew.busy.remove(worker)
            worker.kill()
            worker.close()
            raise
        with _lock:
            crew.busy.remove(worker)
            crew.idle.append(worker)

    def _start(self) -> Worker:
        try:
            return Worker(self.command, self.folder, self.show_stderr)
        except OSError as error:
            raise ArgumentError(
                f"cannot run the command {self.command[0]!r} in {self.folder}: {error.strerror}"
            ) from None

    def dismiss(self) -> None:
        """Ends its workers in this process. Idle ones get a moment to tidy up."""
        with _lock:
            crew = _crews.setdefault(self.token, _Crew())
            crew.dismissed = True
            idle, busy, crew.idle = crew.idle, list(crew.busy), []
        for worker in busy:
            worker.kill()
        for worker in idle:
            worker.hang_up()
        deadline = time.monotonic() + SECONDS_TO_EXIT / 2
        for worker in idle:
            worker.kill(deadline)
            worker.close()


@contextlib.contextmanager
def on_this_machine(program: Program, workers: int) -> Iterator[Executor]:
    """Threads that each wait on one worker."""
    with ThreadPoolExecutor(workers) as executor:
        try:
            yield executor
        finally:
            program.dismiss()


@contextlib.contextmanager
def on_cluster(program: Program, address: str) -> Iterator[Executor]:
    """A Dask cluster, on which each thread gets one worker."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UnsupportedError(
            "--scheduler needs Dask: install the package `distributed`"
        ) from None

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ArgumentError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.run(exec, "import adaptbot")
        except ImportError as error:
            raise UnsupportedError(f"each Dask worker needs adaptbot installed: {error}") from None
        try:
            yield client.get_executor(pure=False)
        except (KilledWorker, CancelledError) as error:
            cause = "its workers keep dying" if isinstance(error, KilledWorker) else "it has gone"
            raise StateError(f"the Dask cluster failed, as {cause}; run again to resume") from None
        finally:
            if client.status == "running":
                client.run(program.dismiss, on_error="ignore")
