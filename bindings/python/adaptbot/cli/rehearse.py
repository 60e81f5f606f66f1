"""`adaptbot map rehearse`: every row of a map, on each of many damaged simulations."""

from __future__ import annotations

import os
import time
from argparse import Namespace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from adaptbot._arrays import Array
from adaptbot._c.rehearsal import ABOT_REHEARSAL_MAX_HYPOTHESES
from adaptbot._progress import progress_bar
from adaptbot.cli.shell import Commands, check_output, command, complain, count_of, whole
from adaptbot.cli.stored import check_replaceable, load_map
from adaptbot.errors import ArgumentError, EvaluationError, MismatchError
from adaptbot.map import Map
from adaptbot.rehearsal import Rehearsal

if TYPE_CHECKING:
    from adaptbot.cli.robot_file import Robot
    from adaptbot.cli.workers import Program

_DETAILS = """\
The robot's file and its evaluator are those of `map build`. The evaluator is started afresh for
each hypothesis, whose number, from 0, is in the environment variable ADAPTBOT_HYPOTHESIS. Seed a
random damage with it, and vary a little whatever your simulator may have wrong. A null score
marks a fall.

The same command resumes an interrupted rehearsal, and a higher --hypotheses extends one. Give the
result to `recover start --rehearsal`."""

_VARIABLE = "ADAPTBOT_HYPOTHESIS"
_SECONDS_BETWEEN_SAVES = 10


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
    parser.add_argument(
        "--workers", type=whole(1), metavar="N", help="evaluators at once (default one a core)"
    )
    parser.add_argument("--restart", action="store_true", help="discard what FILE holds first")
    parser.add_argument(
        "--show-stderr", action="store_true", help="let the evaluator's stderr through"
    )


def _rehearse(arguments: Namespace) -> None:
    from adaptbot.cli.robot_file import read_robot

    robot, map, path = read_robot(arguments.robot, None), load_map(arguments.map), arguments.output
    ours, theirs = robot.elites.space.parameter_count, map.space.parameter_count
    if ours != theirs:
        raise MismatchError(f"{arguments.robot} has {ours} parameters, but the map has {theirs}")
    if arguments.hypotheses > ABOT_REHEARSAL_MAX_HYPOTHESES:
        raise ArgumentError(f"--hypotheses must be at most {ABOT_REHEARSAL_MAX_HYPOTHESES}")
    check_output(path, arguments.robot, arguments.map)
    check_replaceable(path, "RHSL")
    table = [] if arguments.restart else _resumed(map, path)

    saved_at = time.monotonic()
    try:
        with progress_bar(True, arguments.hypotheses, " hypotheses", initial=len(table)) as bar:
            for hypothesis in range(len(table), arguments.hypotheses):
                table.append(_try_rows(robot, map, hypothesis, arguments))
                bar.update()
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                    _save(map, table, path)
                    saved_at = time.monotonic()
    except KeyboardInterrupt:
        raise KeyboardInterrupt("interrupted; the same command resumes the rehearsal") from None
    finally:
        is_saved = _save(map, table, path)

    if not is_saved:
        raise EvaluationError("every row fell under every hypothesis, so there is no rehearsal")
    if all(np.array_equal(scores, table[0], equal_nan=True) for scores in table):
        complain(f"every hypothesis gave the same scores: does the evaluator read {_VARIABLE}?")
    rows, falls = count_of(len(map), "behaviour"), np.isnan(table).mean()
    print(f"Rehearsed {rows} under {len(table):,} hypotheses; {falls:.0%} of those runs fell.")


def _resumed(map: Map, path: str) -> list[Array]:
    """The scores so far under each hypothesis, with NaN for a fall."""
    if not os.path.exists(path) or not os.path.getsize(path):
        return []
    try:
        rehearsal = Rehearsal.load(map, path)
    except MismatchError as error:
        raise MismatchError(f"{error}; to begin again, give --restart") from None
    print(f"Resuming from {path}. If the evaluator has changed, give --restart.", flush=True)
    return list(np.where(rehearsal.fell, np.nan, rehearsal.scores))


def _save(map: Map, table: list[Array], path: str) -> bool:
    """Whether there was any score to save."""
    fell = np.isnan(table)
    if not fell.all():
        Rehearsal(map, np.where(fell, 0, table), fell).save(path)
    return not fell.all()


def _try_rows(robot: Robot, map: Map, hypothesis: int, arguments: Namespace) -> Array:
    from adaptbot.cli.workers import Program, on_this_machine

    words = ["env", f"{_VARIABLE}={hypothesis}", *robot.command]
    width = robot.elites.space.descriptor_count
    program = Program(words, robot.folder, robot.timeout, width, arguments.show_stderr)
    scores, faults = np.full(len(map), np.nan), 0
    with on_this_machine(program, arguments.workers or len(os.sched_getaffinity(0))) as executor:
        results = executor.map(partial(_try_row, program), map.parameters, range(len(map)))
        for row, result in enumerate(results):
            if isinstance(result, float):
                scores[row], faults = result, 0
                continue
            faults += 1
            place = f"row {row} under hypothesis {hypothesis}"
            if faults >= min(robot.max_faults, len(map)):
                raise EvaluationError(f"{count_of(faults, 'fault')} in a row, at {place}: {result}")
            if faults == 1:
                complain(f"{place} counts as a fall: {result}")
    return scores


def _try_row(program: Program, parameters: Array, row: int) -> float | str:
    """The score, NaN for a fall, or the evaluator's fault."""
    try:
        result = program(parameters, row)
    except EvaluationError as fault:
        return str(fault).partition("\n")[0]
    return result[0] if result else np.nan
