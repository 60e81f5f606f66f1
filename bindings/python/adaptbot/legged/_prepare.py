"""Preparing a robot: searching for its gaits, and checking them in MuJoCo."""

from __future__ import annotations

import numpy as np

from adaptbot._core.ffi import integer, real
from adaptbot._core.handle import checked
from adaptbot._core.progress import progress_bar
from adaptbot._core.system import core_count
from adaptbot._core.words import announce
from adaptbot.errors import ArgumentError
from adaptbot.legged._agreement import Agreement, best_paces, gait_agreement, sine_agreement
from adaptbot.legged._robot import Robot
from adaptbot.legged._search import Plan, search_gaits, usual_damages
from adaptbot.legged._world import World

_MOST_BUDGET = 100
_BEST_ROWS, _LEAST_PACE = 5, 0.25
"""A robot can walk if the median of so many rows gains this share of the commanded ground."""
_ADVICE = "Check the speed, the stance, the stiffness and the efforts, and that it faces +x"
_SINES, _GAITS, _FEWEST_RUNS = 128, 96, 12
"""The runs in MuJoCo for a robot of up to 12 joints. They shrink with its size and the budget."""


def prepare(
    robot: Robot,
    *,
    seed: int = 0,
    threads: int | None = None,
    budget: float = 1,
    progress: bool = False,
) -> Robot:
    """The robot with a rehearsed map of gaits, ready for a `Walker` and for `save`.

    The logger "adaptbot" is told, at the level INFO, how well the fast simulator agrees with
    MuJoCo. A robot whose best gaits cannot walk in MuJoCo raises `ArgumentError`.

    Args:
        robot: From `Robot.read`.
        seed: Decides the search.
        threads: That share the search; by default, one for each core. The result is the same.
        budget: Multiplies the work, which is about a minute of one core.
        progress: Show a bar, on a terminal.
    """
    seed = integer("seed", seed, 0, 2**64 - 1)
    threads = core_count() if threads is None else threads
    if not 0 < real("budget", budget) <= _MOST_BUDGET:
        raise ArgumentError(f"budget must be above 0 and at most {_MOST_BUDGET} (got {budget})")
    World(checked("robot", robot, Robot))  # so that a lack of MuJoCo costs no search

    plan = Plan.for_robot(robot, budget)
    walks = plan.walks(len(usual_damages(robot)))
    with progress_bar(progress, walks, " walks", desc="Searching") as bar:
        try:
            prepared = search_gaits(robot, plan, seed, threads, bar.update)
        except ArgumentError as error:
            if "nothing but falls" not in str(error):  # which a rehearsal refuses
                raise
            raise ArgumentError(f"the robot cannot walk: every gait falls. {_ADVICE}") from None
    _check_in_mujoco(prepared, seed, min(budget, 1), progress)
    return prepared


def _check_in_mujoco(robot: Robot, seed: int, budget: float, progress: bool) -> None:
    share = budget * min(1, 12 / len(robot.joint_names)) ** 1.5
    sines, gaits = (max(_FEWEST_RUNS, round(share * most)) for most in (_SINES, _GAITS))
    runs = _BEST_ROWS + sines + min(gaits, len(robot.map))
    with progress_bar(progress, runs, " runs", desc="Checking in MuJoCo") as bar:
        pace = float(np.median(best_paces(robot, _BEST_ROWS, bar.update)))
        if pace < _LEAST_PACE:
            raise ArgumentError(
                f"the robot cannot walk in MuJoCo: its best gaits fall, or keep {max(pace, 0):.0%} "
                f"of the speed of {robot.speed:g} m/s. {_ADVICE}"
            )
        ends = sine_agreement(robot, sines, seed, bar.update)
        distances = gait_agreement(robot, gaits, seed, bar.update)
    announce(f"In MuJoCo, its best gaits keep {pace:.0%} of the speed of {robot.speed:g} m/s.")
    announce("The fast simulator against MuJoCo, over the runs that stay upright in both:")
    announce(f"  end positions after 2 s of random sines: {_in_words(ends)}")
    announce(f"  distances of the map's gaits in 5 s:     {_in_words(distances)}")


def _in_words(agreement: Agreement) -> str:
    runs = f"{len(agreement.fast)} of {agreement.count} runs"
    if np.isnan(agreement.correlation):
        return f"too few to compare ({runs})"
    return (
        f"correlation {agreement.correlation:.2f}, "
        f"median error {agreement.error:.3f} m in {agreement.size:.2f} m ({runs})"
    )
