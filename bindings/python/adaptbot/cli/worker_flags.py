"""The flags of every command that runs the user's evaluator."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from adaptbot.cli.shell import whole
from adaptbot.errors import ArgumentError

MAX_WORKERS = 4096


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


def worker_count(arguments: Namespace) -> int:
    """How many evaluators to run on this machine."""
    if (arguments.workers or 0) > MAX_WORKERS:
        raise ArgumentError(f"--workers must be at most {MAX_WORKERS}")
    return arguments.workers or len(os.sched_getaffinity(0))


def interruption(work: str, arguments: Namespace) -> KeyboardInterrupt:
    """Says how to carry on. Repeating --restart would discard what has been done."""
    command = "the same command without --restart" if arguments.restart else "the same command"
    return KeyboardInterrupt(f"interrupted; {command} resumes the {work}")
