"""What the command line and the examples promise: commands, flags, choices and defaults."""

import argparse
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from adaptbot.cli import build_parser


def argument_facts(command: str, name: str, action: argparse.Action) -> Iterator[str]:
    yield f"{command}: takes {name} with {'1' if action.nargs is None else action.nargs} values"
    if action.required and not (action.nargs == "*" or action.nargs == "?"):
        yield f"{command}: needs {name}"
    if action.default not in (None, argparse.SUPPRESS):
        yield f"{command}: {name} defaults to {action.default}"
    for choice in action.choices or ():
        yield f"{command}: {name} may be {choice}"


def parser_facts(command: str, parser: argparse.ArgumentParser) -> Iterator[str]:
    place = 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, below in action.choices.items():
                yield from parser_facts(f"{command} {name}", below)
            continue
        place += not action.option_strings
        for name in action.option_strings or [f"argument {place}"]:
            yield from argument_facts(command, name, action)


def command_facts() -> Iterator[str]:
    return parser_facts("adaptbot", build_parser())


def example_facts(folder: Path) -> Iterator[str]:
    for program in folder.iterdir():
        if not program.is_file() or not os.access(program, os.X_OK):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            shown = subprocess.check_output([program, "--help"], cwd=scratch, text=True, timeout=60)
        for flag, value in re.findall(r"^  (--[\w-]+)( [A-Z])?", shown, re.M):
            yield f"{program.name}: takes {flag} with {int(bool(value))} values"
