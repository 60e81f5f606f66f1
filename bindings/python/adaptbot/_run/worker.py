"""One process of the user's evaluator, and the lines that pass to and from it."""

from __future__ import annotations

import contextlib
import json
import os
import selectors
import signal
import subprocess
import time
from collections.abc import Collection
from functools import cache
from typing import Any, Protocol

from adaptbot._core.arrays import Array
from adaptbot._core.extras import in_order
from adaptbot._core.words import remark
from adaptbot.errors import EvaluationError

MAX_ANSWER = 1 << 20
STDERR_KEPT = 4096
SECONDS_TO_EXIT = 2

Result = tuple[float, list[float]] | tuple[float, list[float], Array] | None

_PRINT_ELSEWHERE = "print anything else to stderr"


_living: set[Worker] = set()


class Finished(EvaluationError):
    """It exited cleanly after its last answer, so a fresh one can take this request."""


class Dialogue(Protocol):
    """A candidate that the evaluator questions, in place of getting its parameters."""

    def reply(self, line: bytes) -> bytes | None:
        """The line to send back, or `None` if this is no question. `ValueError` is a fault."""


class Worker:
    """After it raises `EvaluationError`, it is out of step: end it."""

    _process: Any  # its pipes are typed as optional

    def __init__(
        self, command: list[str], folder: str, show_stderr: bool, variables: dict[str, str]
    ) -> None:
        # A process group of its own keeps Ctrl-C from it, and lets `end` reach its children.
        self._process = subprocess.Popen(
            command,
            cwd=folder,
            env={"PYTHONUNBUFFERED": "1"} | dict(os.environ) | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if show_stderr else subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        _living.add(self)
        os.set_blocking(self._process.stdin.fileno(), False)
        self._selector = selectors.PollSelector()
        for pipe in filter(None, (self._process.stdout, self._process.stderr)):
            self._selector.register(pipe, selectors.EVENT_READ)
        self._output, self._stderr = b"", b""
        self._has_answered = False

    def evaluate(
        self,
        number: int,
        candidate: list[float] | Dialogue,
        width: int,
        extra_names: tuple[str, ...] | None,
        timeout: float,
    ) -> Result:
        """The score, `width` descriptors and any extras; or `None` if it discards the candidate.

        With a `width` of 0, descriptors are not looked at, nor extras with `None` for their names.
        """
        self._stderr = b""
        self._read_waiting()
        if self._output.strip():
            raise self._fault(f"wrote {_quote(self._output)} unasked; {_PRINT_ELSEWHERE}")
        given = {"parameters": candidate} if isinstance(candidate, list) else {}
        request, start = json.dumps({"id": number} | given) + "\n", time.monotonic()
        line = self._exchange(request.encode(), start, timeout)
        try:
            while not isinstance(candidate, list) and (reply := candidate.reply(line)):
                if time.monotonic() >= start + timeout:
                    raise self._fault(f"gave no score within the timeout of {timeout:g} s")
                line = self._exchange(reply, start, timeout)
            result = _parse(line, number, width, extra_names)
        except ValueError as problem:
            raise self._fault(f"answered {_quote(line)}: {problem}") from None
        if self._output.strip():
            raise self._fault(f"wrote a second line, {_quote(self._output)}; {_PRINT_ELSEWHERE}")
        self._has_answered = True
        return result

    def _exchange(self, request: bytes, start: float, timeout: float) -> bytes:
        process, deadline = self._process, start + timeout
        while True:
            with contextlib.suppress(BrokenPipeError):  # its exit is explained below
                request = request[process.stdin.write(request) or 0 :] if request else b""
            line, newline, rest = self._output.lstrip().partition(b"\n")
            # Its children can hold the pipe open after it has gone.
            has_ended = process.stdout.closed or process.poll() is not None
            if has_ended and not newline and self._read_waiting():
                continue
            if newline or (has_ended and line):
                self._output = rest
                return line
            if has_ended:
                raise self._ending()
            if len(self._output) > MAX_ANSWER:
                raise self._fault(f"wrote a line of over {MAX_ANSWER >> 20} MiB")
            if time.monotonic() >= deadline:
                hint = "" if self._has_answered else "; does it buffer its input or its output?"
                raise self._fault(f"gave no answer within the timeout of {timeout:g} s{hint}")
            self._read(0.001 if request else min(0.2, deadline - time.monotonic()))

    def _read(self, seconds: float) -> bool:
        """Takes what the pipes hold, or what comes within some seconds."""
        ready = self._selector.select(seconds)
        for key, _ in ready:
            pipe: Any = key.fileobj
            data = pipe.read(1 << 16)
            if not data:
                self._selector.unregister(pipe)
                pipe.close()
            elif pipe is self._process.stdout:
                self._output += data
            else:
                self._stderr = (self._stderr + data)[-STDERR_KEPT:]
        return bool(ready)

    def _read_waiting(self) -> bool:
        """Whether more of an answer was waiting."""
        before = len(self._output)
        self._read(0)
        return before < len(self._output) <= MAX_ANSWER

    def _ending(self) -> EvaluationError:
        try:
            status = self._process.wait(SECONDS_TO_EXIT)
        except subprocess.TimeoutExpired:
            return self._fault("closed its standard output")
        if status == 0 and self._has_answered:
            return Finished()
        if status < 0:
            return self._fault(f"was killed by signal {-status} ({signal.strsignal(-status)})")
        return self._fault(f"exited with status {status} and no answer")

    def _fault(self, what: str) -> EvaluationError:
        """One line of explanation, then the end of what it wrote to stderr."""
        self._read(0)
        stderr = self._stderr.decode(errors="replace").strip()
        last = f"; its last words: {stderr.splitlines()[-1].strip():.200}" if stderr else ""
        return EvaluationError(f"the evaluator {what}{last}\n{stderr}".strip())

    def hang_up(self) -> None:
        """Ends its input, which tells it to finish."""
        self._process.stdin.close()

    def signal(self, number: int) -> bool:
        """Signals it and its children. Returns whether any of them is left."""
        self._process.poll()
        try:
            os.killpg(self._process.pid, number)
        except (ProcessLookupError, PermissionError):
            _living.discard(self)
            return False
        return True

    def close(self) -> None:
        """Closes the pipes, once it is dead and no thread reads them."""
        for pipe in filter(None, (self._process.stdin, self._process.stdout, self._process.stderr)):
            pipe.close()
        self._process.wait()
        _living.discard(self)


def end(workers: Collection[Worker], first_signal: int = signal.SIGTERM) -> None:
    """Waits for workers to exit, asking ever more firmly. A `first_signal` of 0 only waits."""
    ladder = [0, signal.SIGTERM, signal.SIGKILL]
    for number in ladder[ladder.index(first_signal) :]:
        workers = [worker for worker in workers if worker.signal(number)]
        deadline = time.monotonic() + (0.1 if number == signal.SIGKILL else SECONDS_TO_EXIT)
        while workers and time.monotonic() < deadline:
            time.sleep(0.002)
            workers = [worker for worker in workers if worker.signal(0)]


def kill_all() -> None:
    """Kills every worker of this process at once. A signal handler may call it."""
    for worker in _living.copy():
        worker.signal(signal.SIGKILL)


def _quote(output: bytes) -> str:
    text = output.decode(errors="replace").strip()
    return repr(text if len(text) <= 100 else text[:100] + "...")


def _parse(line: bytes, number: int, width: int, extra_names: tuple[str, ...] | None) -> Result:
    try:
        answer = json.loads(line, parse_int=float)
    except (ValueError, RecursionError) as error:
        hint = f" ({error})" if line.startswith(b"{") else f"; {_PRINT_ELSEWHERE}"
        raise ValueError(f"that is not JSON{hint}") from None
    if not isinstance(answer, dict) or "score" not in answer:
        raise ValueError('it must be an object with "id", "score" and "descriptors"')
    # Without this, one stray line would give every later result to the wrong candidate.
    if answer.get("id") != number:
        raise ValueError(f'it must repeat the request\'s "id", which was {number}')
    score, descriptors = answer["score"], answer.get("descriptors")
    if score is None:
        return None
    if not _is_number(score):
        raise ValueError('"score" must be a finite number, or null to discard the candidate')
    if not width:
        return score, []
    if not (isinstance(descriptors, list) and len(descriptors) == width):
        raise ValueError(f'"descriptors" must be a list of {width}')
    if not all(map(_is_number, descriptors)):
        raise ValueError('"descriptors" must be finite numbers')
    if not extra_names:
        if extra_names is not None and answer.get("extras"):
            _remark_on_unnamed_extras()
        return score, descriptors
    if not isinstance(extras := answer.get("extras"), dict):
        raise ValueError(f'"extras" must be an object, such as {json.dumps({extra_names[0]: 1.5})}')
    return score, descriptors, in_order(extras, extra_names)


@cache  # so that it is said once
def _remark_on_unnamed_extras() -> None:
    remark('the evaluator\'s extras are not kept until you name them, as in extras = ["energy"]')


def _is_number(value: Any) -> bool:
    return isinstance(value, float) and abs(value) <= 1e100
