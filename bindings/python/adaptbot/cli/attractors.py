"""`adaptbot attractors`."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import islice

from adaptbot._core.words import count_of
from adaptbot.cli.shell import Commands, command, whole
from adaptbot.errors import ArgumentError, LimitError, UnsupportedError
from adaptbot.rbn import _MAX_STATES, Attractor, Attractors, BooleanNetwork

_DETAILS = """\
FILE has one rule a line, such as `alarm, smoke & !reset`. A name without a rule keeps its value.
All nodes are updated at once. Up to 28 nodes, all 2^N states are followed, and the largest basin
comes first. Beyond that a SAT solver finds the attractors, without basins, the shortest first.

--json prints a list with an object for each attractor:

  length   the number of states on its cycle; 1 for a fixed point
  basin    how many of the 2^N states lead to it, its own included; null beyond 28 nodes
  states   its states in the order visited, each an object from node names to 0 or 1"""

_ATTRACTORS_LISTED, _STATES_LISTED = 20, 20


def add_to(commands: Commands) -> None:
    """Adds attractors."""
    summary = "find every attractor of a Boolean network"
    parser = command(commands, "attractors", _attractors, summary, _DETAILS)
    parser.add_argument("file", metavar="FILE", help="the network, in the .bnet format")
    parser.add_argument("--json", action="store_true", help="print all of them, as JSON")
    parser.add_argument(
        "--max-states",
        type=whole(1),
        default=_MAX_STATES,
        metavar="N",
        help="beyond 28 nodes, give up if the attractors have more states in all "
        "(default %(default)s)",
    )


def _attractors(arguments: Namespace) -> None:
    network = BooleanNetwork.read_bnet(arguments.file)
    try:
        attractors = network.attractors(progress=True, max_states=arguments.max_states)
    except (ArgumentError, LimitError, UnsupportedError) as error:
        cause = str(error).replace("max_states", "--max-states")
        raise type(error)(f"{arguments.file}: {cause}") from None
    if arguments.json:
        _print_json(attractors, network.names)
    else:
        _print_summary(attractors, network.names, network._free_inputs())


def _states_of(attractor: Attractor) -> Iterator[int]:
    """Each as one number, with bit i for node i."""
    states = attractor.packed_states
    if states.ndim == 1:
        return map(int, states)
    return (int.from_bytes(words.astype("<u4").tobytes(), "little") for words in states)


def _print_json(attractors: Attractors, names: list[str]) -> None:
    """A state at a time, since there may be millions."""
    members = [(f"{json.dumps(name)}: 0", f"{json.dumps(name)}: 1") for name in names]
    write = sys.stdout.write
    for index, attractor in enumerate(attractors):
        write(",\n " if index else "[")
        write(f'{{"length": {attractor.length}, "basin": {attractor.basin or "null"}, "states": [')
        for step, state in enumerate(_states_of(attractor)):
            values = ", ".join([member[state >> node & 1] for node, member in enumerate(members)])
            write(f"{',' if step else ''}\n  {{{values}}}")
        write("]}")
    write("]\n")


def _print_summary(attractors: Attractors, names: list[str], free_inputs: list[str]) -> None:
    shape = count_of(len(names), "node")
    if attractors[0].basin:
        shape += f", {count_of(2 ** len(names), 'state')}"
    print(f"{shape}, {count_of(len(attractors), 'attractor')}. Each line names the nodes at 1.")
    if free_inputs:  # a misspelt name shows up here
        print(f"Inputs, which keep their values: {' '.join(free_inputs)}")
    for attractor in attractors[:_ATTRACTORS_LISTED]:
        print()
        _print_attractor(attractor, names)
    if len(attractors) > _ATTRACTORS_LISTED:
        print(f"\n... and {len(attractors) - _ATTRACTORS_LISTED:,} more (--json lists them all)")


def _print_attractor(attractor: Attractor, names: list[str]) -> None:
    kind = "Fixed point" if attractor.length == 1 else f"Cycle of {attractor.length:,} states"
    if attractor.basin:
        share = 100 * attractor.basin / 2 ** len(names)
        kind += f", reached from {count_of(attractor.basin, 'state')} ({share:.3g}%)"
    print(kind)
    for state in islice(_states_of(attractor), _STATES_LISTED):
        lit = [name for node, name in enumerate(names) if state >> node & 1]
        print("  " + (" ".join(lit) or "(none)"))
    if attractor.length > _STATES_LISTED:
        print(f"  ... and {attractor.length - _STATES_LISTED:,} more (--json lists them all)")
