"""`adaptbot map rehearse`: every row of a map, on each of many damaged simulations."""

from __future__ import annotations

from argparse import Namespace
from contextlib import nullcontext

import numpy as np

from adaptbot._c.rehearsal import ABOT_REHEARSAL_MAX_HYPOTHESES
from adaptbot._core.files import check_output
from adaptbot._core.words import count_of
from adaptbot._formats.robot_file import read_robot
from adaptbot._formats.stored import load_map
from adaptbot._run.cluster import connected
from adaptbot._run.evaluator import HYPOTHESIS_VARIABLE
from adaptbot.cli.shell import Commands, command, complain, whole
from adaptbot.cli.worker_flags import FaultReport, add_worker_flags, program_of, resumable
from adaptbot.errors import ArgumentError
from adaptbot.rehearsal import Rehearsal

_DETAILS = """\
The robot's file and its evaluator are those of `map build`. The evaluator is started afresh for
each hypothesis, whose number, from 0, is in the environment variable ADAPTBOT_HYPOTHESIS. Seed a
random damage with it, and vary a little whatever your simulator may have wrong. A null score
marks a fall.

The same command resumes an interrupted rehearsal, and a higher --hypotheses extends one. Give the
result to `recover start --rehearsal`."""


def add_to(commands: Commands) -> None:
    """Adds rehearse."""
    summary = "score a map's rows under many damages, for a quicker recovery"
    parser = command(commands, "rehearse", _rehearse, summary, _DETAILS)
    parser.add_argument("robot", metavar="ROBOT.toml", help="as for `map build`")
    parser.add_argument("map", metavar="MAP", help="from `map build` or `map import`")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="the table to write")
    parser.add_argument(
        "--hypotheses", type=whole(2), default=64, metavar="N", help="how many (default 64)"
    )
    parser.add_argument("--restart", action="store_true", help="set aside what FILE holds")
    add_worker_flags(parser, has_cluster=True)


def _rehearse(arguments: Namespace) -> None:
    robot, map, path = read_robot(arguments.robot), load_map(arguments.map), arguments.output
    robot.check_columns(map, "parameter")
    if not len(map):
        raise ArgumentError(f"{arguments.map} has no rows to rehearse")
    if arguments.hypotheses > ABOT_REHEARSAL_MAX_HYPOTHESES:
        raise ArgumentError(f"--hypotheses must be at most {ABOT_REHEARSAL_MAX_HYPOTHESES}")
    program = program_of(robot, arguments)
    check_output(path, "RHSL", arguments.robot, arguments.map)
    faults = FaultReport(
        lambda x: f"row {x.number} under hypothesis {x.hypothesis} counts as a fall"
    )
    with (
        resumable("rehearsal", path, arguments.restart),
        connected(arguments.scheduler) if arguments.scheduler else nullcontext() as cluster,
    ):
        rehearsal = Rehearsal.run(
            map,
            program,
            arguments.hypotheses,
            executor=cluster,
            checkpoint=path,
            restart=arguments.restart,
            progress=True,
            on_fault=faults,
            max_faults=robot.max_faults,
        )
    _report(rehearsal, faults.count)


def _report(rehearsal: Rehearsal, faults: int) -> None:
    scores, fell = rehearsal.scores, rehearsal.fell
    if np.all(scores == scores[0]) and np.all(fell == fell[0]):
        complain(
            f"every hypothesis gave the same scores: does the evaluator read {HYPOTHESIS_VARIABLE}?"
        )
    rows, share = count_of(len(rehearsal.map), "behaviour"), fell.mean()
    print(f"Rehearsed {rows} under {len(rehearsal):,} hypotheses; {share:.0%} of those runs fell.")
    if faults:
        print(f"Counted as falls: {count_of(faults, 'fault')} of the evaluator.")
