"""`adaptbot map build`: MAP-Elites on an evaluator in any language."""

from __future__ import annotations

from argparse import Namespace
from contextlib import nullcontext

from adaptbot._core.files import beside, check_output
from adaptbot._core.words import count_of
from adaptbot._formats.robot_file import Robot, read_robot
from adaptbot._formats.stored import load_map
from adaptbot._run.checkpoint import discard_if_empty
from adaptbot._run.cluster import connected
from adaptbot.cli.shell import Commands, command, save_keeping_previous, whole
from adaptbot.cli.worker_flags import LostEvaluations, add_worker_flags, program_of, resumable
from adaptbot.elites import Elites
from adaptbot.errors import ArgumentError, EvaluationError, MismatchError

_DETAILS = """\
The robot's file names your evaluator and says what to search:

  command = "python3 rover.py"    # runs in this file's folder
  evaluations = 20000
  timeout = 60                    # seconds for one answer
  extras = ["energy"]             # optional: further numbers to keep with each elite

  [parameters]
  speed = [0, 1]
  joint = { bounds = [-1, 1], count = 12 }

  [descriptors]
  height = { range = [0, 0.5], bins = 20 }

  [[emitters]]                    # optional, and as many as you like
  kind = "cma_mae"                # or gaussian, polynomial, discrete, line, cma_me, reevaluate
  batch_size = 36

For cells around centroids, put `centroids = 1000` at the top and give no bins.

The evaluator keeps running, and answers each line of its input with one line:

  {"id": 0, "parameters": [0.3, ...]}
  {"id": 0, "score": 1.25, "descriptors": [0.2]}     (a null score discards the candidate)

If the file names extras, the answer also has, for example, "extras": {"energy": 3.5}.

One that crashes, hangs or answers nonsense loses that evaluation, and is started again.
Every result goes into MAP.checkpoint, so the same command resumes an interrupted build, and a
higher --evaluations carries on a finished one."""


def add_to(commands: Commands) -> None:
    """Adds build."""
    parser = command(commands, "build", _build, "build a map with your own evaluator", _DETAILS)
    parser.add_argument("robot", metavar="ROBOT.toml", help="describes the robot, as below")
    parser.add_argument("-o", "--output", metavar="MAP", required=True, help="the map to write")
    parser.add_argument(
        "--evaluations", type=whole(1), metavar="N", help="the budget, in place of the file's"
    )
    parser.add_argument("--seed", type=whole(0), metavar="N", help="in place of the file's")
    parser.add_argument(
        "--start-map", metavar="MAP", help="begin with this map's rows, in place of the file's"
    )
    parser.add_argument("--restart", action="store_true", help="set the checkpoint aside")
    add_worker_flags(parser, has_cluster=True)


def _build(arguments: Namespace) -> None:
    robot, output, restart = read_robot(arguments.robot), arguments.output, arguments.restart
    program, evaluations = program_of(robot, arguments), arguments.evaluations or robot.evaluations
    check_output(output, "MAP", arguments.robot)
    checkpoint = beside(output, ".checkpoint")
    log = LostEvaluations(output, checkpoint, restart)
    elites = robot.search(arguments.seed)
    if not evaluations:
        raise ArgumentError(f"give --evaluations, or set evaluations in {arguments.robot}")
    if start_map := arguments.start_map or robot.start_map:
        _start_from(start_map, robot, elites)

    with (
        resumable("build", checkpoint, restart, log.path),
        connected(arguments.scheduler) if arguments.scheduler else nullcontext() as cluster,
    ):
        elites.run(
            program,
            evaluations,
            executor=cluster,
            checkpoint=checkpoint,
            restart=restart,
            progress=True,
            on_fault=log.add,
            max_faults=robot.max_faults,
        )
    log.drop_stale()
    if not elites.stats.elites:
        discard_if_empty(checkpoint, Elites)
        raise EvaluationError("every evaluation failed or was discarded, so there is no map")
    save_keeping_previous(elites.to_map(), output, "map")
    _report(elites, log)


def _start_from(path: str, robot: Robot, elites: Elites) -> None:
    map = load_map(path)
    try:
        robot.check_columns(map, "parameter", "descriptor")
        elites.add(map)
    except (ArgumentError, MismatchError) as error:
        raise ArgumentError(f"cannot start from {path}: {error}") from None


def _report(elites: Elites, faults: LostEvaluations) -> None:
    stats = elites.stats
    print(
        f"{count_of(stats.evaluations, 'evaluation')} filled {stats.elites:,} of "
        f"{count_of(stats.cells, 'cell')}. The best score is {stats.best_score:.4g}."
    )
    faults.sum_up(stats.failures)
    if stats.out_of_range:
        print(f"Outside the descriptors' ranges, and put at their edges: {stats.out_of_range:,}.")
