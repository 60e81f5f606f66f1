"""`adaptbot evolve`: a hormone controller for an evaluator in any language."""

from __future__ import annotations

import math
from argparse import Namespace
from contextlib import nullcontext

from adaptbot._core.files import beside, check_output
from adaptbot._core.words import count_of
from adaptbot._formats.evolution_file import read_evolving_robot
from adaptbot._formats.toml_file import blaming
from adaptbot._run.cluster import connected
from adaptbot.ahhs import Evolution
from adaptbot.cli.shell import Commands, command, save_keeping_previous, whole
from adaptbot.cli.worker_flags import LostEvaluations, add_worker_flags, program_of, resumable
from adaptbot.errors import ArgumentError, EvaluationError

_DETAILS = """\
The robot's file names your evaluator and describes the body:

  command = "./simulator"         # runs in this file's folder
  sensors = 2                     # each reads from 0 to 1
  actuators = 1                   # each is commanded from -1 to 1
  generations = 100               # of 20 candidates
  timeout = 60                    # seconds for one candidate

The evaluator keeps running. For each candidate it reads a line, writes readings and reads
commands for as many steps as it likes, and then writes a score, of which more is better:

  <  {"id": 0}
  >  {"readings": [0.5, 0.1]}
  <  {"commands": [-0.25]}
  >  {"id": 0, "score": 1.25}     (a null score discards the candidate)

In place of the command, `function = "robot.py:score"` names a Python function that takes a
controller and returns its score.

Every result goes into CONTROLLER.checkpoint, so the same command resumes an interrupted
evolution, and a higher --generations carries on a finished one."""


def add_to(commands: Commands) -> None:
    """Adds evolve."""
    summary = "evolve a hormone controller with your own evaluator"
    parser = command(commands, "evolve", _evolve, summary, _DETAILS)
    parser.add_argument("robot", metavar="ROBOT.toml", help="describes the robot, as below")
    parser.add_argument(
        "-o", "--output", metavar="CONTROLLER", required=True, help="the controller to write"
    )
    parser.add_argument(
        "--generations", type=whole(1), metavar="N", help="the budget, in place of the file's"
    )
    parser.add_argument("--seed", type=whole(0), metavar="N", help="in place of the file's")
    parser.add_argument("--restart", action="store_true", help="set the checkpoint aside")
    add_worker_flags(parser, has_cluster=True)


def _evolve(arguments: Namespace) -> None:
    path, output, restart = arguments.robot, arguments.output, arguments.restart
    robot = read_evolving_robot(path)
    program, generations = program_of(robot, arguments), arguments.generations or robot.generations
    with blaming(path):
        evolution = Evolution(**robot.options)
        evolution._bare_controller(robot.body)
    if arguments.seed is not None:
        evolution = Evolution(**robot.options | {"seed": arguments.seed})
    if not generations:
        raise ArgumentError(f"give --generations, or set generations in {path}")
    check_output(output, "AHHS", path)
    checkpoint = beside(output, ".checkpoint")
    log = LostEvaluations(output, checkpoint, restart)

    with (
        resumable("evolution", checkpoint, restart, log.path),
        connected(arguments.scheduler) if arguments.scheduler else nullcontext() as cluster,
    ):
        evolution.run(
            program,
            generations,
            body=robot.body,
            executor=cluster,
            checkpoint=checkpoint,
            restart=restart,
            progress=True,
            on_fault=log.add,
            max_faults=robot.max_faults,
        )
    log.drop_stale()
    stats = evolution.stats
    if math.isnan(stats.best_score):
        raise EvaluationError("every evaluation failed or was discarded, so there is no controller")
    save_keeping_previous(evolution.best.express(**robot.body), output, "controller")
    told = count_of(stats.generations, "generation")
    print(f"After {told}, the best score is {stats.best_score:.4g}.")
    log.sum_up(stats.failures)
