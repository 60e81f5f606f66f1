"""What a Dask cluster needs beyond what any executor does."""

from __future__ import annotations

import contextlib
import logging
import pickle
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import Any, Protocol

from adaptbot._c.base import abot_version
from adaptbot._core.system import needing_extra
from adaptbot._core.words import remark
from adaptbot.errors import ArgumentError, Error, StateError, UnsupportedError

CONNECT_SECONDS = 10
SCHEDULER_UNPICKLES = 2023, 3
"""From this release of Dask, the scheduler opens each task, and so must import its modules."""

# Sent as text, since the other end may be unable to unpickle a function of ours.
_VERSION_OF = """(lambda name: __import__("importlib.util").util.find_spec(name)
                  and getattr(__import__(name), "__version__", None))({!r})"""


class Cluster(Protocol):
    """A Dask client."""

    def submit(self, func: Any, *args: Any, pure: bool = ...) -> Any:
        """Starts a task."""

    def nthreads(self) -> Any:
        """The threads of each worker."""


def is_cluster(executor: object) -> bool:
    """Without importing Dask, which is slow."""
    return hasattr(executor, "nthreads")


def check_versions(client: Any) -> None:
    """Names what would otherwise cancel the tasks, or hang them, with no word of the cause."""
    from distributed import __version__ as dask_version

    unpickles = tuple(map(int, dask_version.split(".")[:2])) >= SCHEDULER_UNPICKLES
    for package, ours in ("distributed", dask_version), ("adaptbot", abot_version().decode()):
        question = _VERSION_OF.format(package)
        versions = {}
        if package == "distributed" or unpickles:
            versions["the Dask scheduler"] = client.run_on_scheduler(eval, question)
        versions |= {f"the Dask worker {at}": x for at, x in client.run(eval, question).items()}
        for who, theirs in versions.items():
            # A distribution's patches follow a plus sign.
            if str(theirs).partition("+")[0] != ours.partition("+")[0]:
                has = f"version {theirs}" if theirs else "none"
                raise UnsupportedError(f"{who} needs {package} {ours} installed, and has {has}")


class Parcel:
    """A function that travels apart from its tasks. Each thread of a worker opens its own copy.

    Every few seconds Dask drops the spare copies that no task awaits, so it may travel again.
    """

    def __init__(self, pickled: bytes) -> None:
        self._pickled, self._opened = pickled, threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return Parcel, (self._pickled,)

    def call(self, *arguments: Any) -> Any:
        """Calls this thread's copy."""
        if not hasattr(self._opened, "function"):
            self._opened.function = pickle.loads(self._pickled)
        return self._opened.function(*arguments)


def send(client: Any, function: Callable[..., Any]) -> Any:
    """The future of a `Parcel`. Unlike scattered data, it outlives the workers that hold it."""
    from distributed.protocol.pickle import dumps

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Large object|Sending large graph")
        return client.submit(Parcel, dumps(function), pure=False)


@contextlib.contextmanager
def connected(address: str) -> Iterator[Cluster]:
    """A client for a command, which reports each way of losing the cluster in one line."""
    with needing_extra("dask", "--scheduler needs Dask"):
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
        from distributed.versions import VersionMismatchWarning

    # They log pages of tracebacks about what this command reports in a line.
    for name in "asyncio", "distributed", "distributed.client", "tornado":
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    warnings.simplefilter("ignore", VersionMismatchWarning)
    skew = "it may run another version of Dask or Python"
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        cause = error if isinstance(error, OSError | ValueError) else f"{skew} ({error!r})"
        raise ArgumentError(f"cannot reach the Dask scheduler at {address}: {cause}") from None
    with client:
        try:
            check_versions(client)
        except Error:
            raise
        except Exception as error:
            raise UnsupportedError(f"cannot use the Dask cluster: {skew} ({error!r})") from None
        if not client.nthreads():
            remark(f"waiting for workers to join the Dask cluster at {address}")
        try:
            yield client
        except KilledWorker:
            raise StateError("the Dask cluster's workers keep dying; run again to resume") from None
        except Exception as error:
            # What Dask raises on losing its scheduler depends on the moment, and on its version.
            if client.status == "running" and not isinstance(
                error, CancelledError | CommClosedError
            ):
                raise
            raise StateError("the Dask cluster has gone; run again to resume") from None
