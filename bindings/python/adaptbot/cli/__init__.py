"""The command `adaptbot`. Its flags and output are stable; the modules here are private.

Each command's module has `add_to(commands)`, and imports what is slow only once it runs. They are
imported within `main`, so that a broken installation or an early Ctrl-C ends as any error does.
"""

from __future__ import annotations

import contextlib
import io
import os
import signal
import sys
from collections.abc import Sequence

import adaptbot
from adaptbot.cli.interrupts import INTERRUPTED, Interrupts
from adaptbot.errors import Error

TYPE_CHECKING = False  # importing `typing` would double the time before Ctrl-C is handled
if TYPE_CHECKING:
    from adaptbot.cli.shell import Parser


def build_parser() -> Parser:
    """The parser of every command."""
    from adaptbot.cli import (
        attractors,
        evolve,
        legged,
        map_build,
        map_files,
        plot,
        recover,
        refine,
        rehearse,
        watch,
    )
    from adaptbot.cli.shell import Parser, group

    parser = Parser(
        prog="adaptbot",
        description="Map the ways in which your robot can do its job, then find one that still "
        "works after damage.",
        epilog="Exit status: 0 for success, 2 for bad input or an error, 130 if interrupted.",
    )
    parser.add_argument("--version", action="version", version=f"adaptbot {adaptbot.__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    maps = group(commands, "map", "build, import, export, describe or rehearse a map of behaviours")
    map_build.add_to(maps)
    map_files.add_to(maps)
    rehearse.add_to(maps)
    recover.add_to(group(commands, "recover", "find a behaviour that works, one trial at a time"))
    refine.add_to(group(commands, "refine", "reach a goal by leaving the map, with your simulator"))
    legged.add_to(group(commands, "legged", "walk any legged robot from its URDF, and break it"))
    attractors.add_to(commands)
    evolve.add_to(commands)
    plot.add_to(commands)
    watch.add_to(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command line, and returns its exit status."""
    with Interrupts() as interrupts:
        from adaptbot.cli.shell import BAD_INPUT, complain

        try:
            try:
                return _run(argv, interrupts)
            finally:
                interrupts.is_ending = True
        except KeyboardInterrupt as interruption:
            status, message = INTERRUPTED, str(interruption) or "interrupted"
        except BrokenPipeError:  # the reader has seen enough, as `head` does
            status, message = 128 + signal.SIGPIPE, None
        except Exception as error:
            status, message = BAD_INPUT, _explain(error)
        with contextlib.suppress(OSError):
            if message:
                complain(message)
        _drop_unwritable_output()
        return status


def _run(argv: Sequence[str] | None, interrupts: Interrupts) -> int:
    from adaptbot._run.worker import kill_all
    from adaptbot.cli.shell import printing_remarks

    if sys.stderr is None:  # `print` would take that to mean standard output
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    if sys.stdout is None:
        raise OSError("standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = build_parser()
    interrupts.begin_work(hurry=kill_all)
    try:
        arguments = parser.parse_args(argv)
        with printing_remarks():
            status: int = arguments.run(arguments) or 0
    except SystemExit as ending:
        status = int(ending.code or 0)
    sys.stdout.flush()
    return status


def _explain(error: Exception) -> str:
    if isinstance(error, OSError):
        return (f"{error.filename}: " if error.filename else "") + (error.strerror or str(error))
    if isinstance(error, Error | MemoryError):
        return str(error) or "out of memory"
    if isinstance(error, ImportError):
        return f"the installation is incomplete: {error}"
    return f"unexpected {type(error).__name__}: {error}"


def _drop_unwritable_output() -> None:
    """Python would try again as it exits, and then change the status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
