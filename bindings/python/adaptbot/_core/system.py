"""What differs from one machine to the next: the extras installed, the cores and the disk."""

import contextlib
import fcntl
import os
import sys
from collections.abc import Iterator

from adaptbot._core.words import one_line
from adaptbot.errors import UnsupportedError


@contextlib.contextmanager
def needing_extra(extra: str, reason: str) -> Iterator[None]:
    """Turns a failed import into one line: the reason, and what to install."""
    try:
        yield
    except ImportError as error:
        if not isinstance(error, ModuleNotFoundError):  # it is there, but too old or broken
            reason += f" ({one_line(error):.200})"
        raise UnsupportedError(f"{reason}: pip install 'adaptbot[{extra}]'") from None


def core_count() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def sync(descriptor: int) -> None:
    """Returns once what was written would survive a power cut."""
    if sys.platform == "darwin":
        # Its fsync leaves the data in the drive's cache. Not every file system can do better.
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)
