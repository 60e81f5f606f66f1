"""Lives on the course, with the walker and with its controls."""

from __future__ import annotations

import contextlib
import multiprocessing
import signal
import sys
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from adaptbot.errors import StateError
from adaptbot.legged._course import Life, run_course
from adaptbot.legged._robot import Damage, FaultKind, Robot
from adaptbot.legged._walker import Walker

WALKER, NO_DIAGNOSIS, NO_MAP = CONDITIONS = "walker", "no diagnosis", "no map"
_OF_MOTORS: tuple[FaultKind, ...] = "dead", "weak", "locked"
_ENDINGS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
"""macOS's own libraries, which NumPy and MuJoCo load, can crash a forked child."""


def live(robot: Robot, condition: str, damage: Damage, seed: tuple[int, ...]) -> Life:
    """One life. Under one seed, every condition has the same floor, mass, noise and moment."""
    walker = Walker(
        robot._without_gaits() if condition == NO_MAP else robot,
        guard="ignore" if condition == NO_DIAGNOSIS else "take_over",
        seed=int(np.random.SeedSequence(seed).generate_state(1)[0]),
    )
    return run_course(robot, damage, walker, seed=seed)


@dataclass(frozen=True)
class Outcome:
    """What a study keeps of a life."""

    condition: str
    damage: Damage
    fell: bool
    pace: float
    named_after: float | None
    claimed: bool
    """Whether any fault was ever believed."""

    @classmethod
    def of(cls, condition: str, life: Life) -> Outcome:
        return cls(
            condition, life.damage, life.fell, life.pace, life.named_after, bool(life.beliefs)
        )


Case = tuple[str, Damage, tuple[int, ...]]


def cases_of(robot: Robot, damage: Damage, seed: int, repeats: int) -> list[Case]:
    """Each condition healthy, and with the damage or else with each fault of each leg's motor."""
    singles = [{name: kind} for kind in _OF_MOTORS for leg in robot.legs for name in leg]
    damages: list[Damage] = [{}, *([damage] if damage else singles)]
    return [
        (condition, each, (seed, repeat, index))
        for repeat in range(repeats)
        for index, each in enumerate(damages)
        for condition in CONDITIONS
    ]


def outcomes_of(robot: Robot, cases: list[Case], processes: int) -> Generator[Outcome, None, None]:
    """In the order of the cases. Threads would queue for the interpreter."""
    if processes == 1:
        yield from map(partial(_outcome, robot), cases)
        return
    context: Any = multiprocessing.get_context(_START_METHOD)
    count, workers, pipes = min(processes, len(cases)), [], []
    try:
        with _deferring_signals():
            for first in range(count):
                pipe, outlet = multiprocessing.Pipe(duplex=False)
                pipes.append(pipe)
                work = partial(_work, robot, cases[first::count], outlet, pipes)
                with outlet:
                    (worker := context.Process(target=work)).start()
                workers.append(worker)
        for index in range(len(cases)):
            yield pipes[index % count].recv()
    except EOFError:
        raise StateError("a process of the study has died") from None
    finally:
        for worker in workers:
            worker.kill()
            worker.join()


@contextlib.contextmanager
def _deferring_signals() -> Iterator[None]:
    """A fork's hooks would swallow a Ctrl-C."""
    caught: list[int] = []
    before = {x: signal.signal(x, lambda number, _: caught.append(number)) for x in _ENDINGS}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        for each in caught:
            signal.raise_signal(each)


def _work(robot: Robot, cases: list[Case], outlet: Connection, pipes: list[Connection]) -> None:
    for number in _ENDINGS:  # its parent ends it
        signal.signal(number, signal.SIG_IGN)
    for pipe in pipes:  # so that it learns of its parent's death
        pipe.close()
    with contextlib.suppress(BrokenPipeError):
        for case in cases:
            outlet.send(_outcome(robot, case))


def _outcome(robot: Robot, case: Case) -> Outcome:
    return Outcome.of(case[0], live(robot, *case))


def figures_of(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """What a group of lives comes to. A figure that does not apply is left out."""
    figures = dict(
        lives=len(outcomes),
        falls=sum(each.fell for each in outcomes),
        median_pace=float(np.median([each.pace for each in outcomes])),
    )
    if outcomes[0].condition == NO_DIAGNOSIS:
        return figures
    if not outcomes[0].damage:
        return figures | dict(false_alarms=sum(each.claimed for each in outcomes))
    delays = [each.named_after for each in outcomes if each.named_after is not None]
    figures |= dict(named=len(delays))
    return figures | (dict(median_seconds_to_name=float(np.median(delays))) if delays else {})
