"""`adaptbot legged`: preparing a legged robot, and trying it in MuJoCo."""

from __future__ import annotations

import contextlib
import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from adaptbot._core.files import check_default_picture, check_output, kind_of
from adaptbot._core.progress import progress_bar
from adaptbot._core.system import core_count
from adaptbot._core.words import count_of, one_line
from adaptbot._formats.stored import LEGGED
from adaptbot.cli.plot import save_figure, save_film
from adaptbot.cli.shell import Commands, command, number, save_keeping_previous, whole
from adaptbot.errors import ArgumentError, FormatError
from adaptbot.legged import Robot, World, _results, _study, prepare
from adaptbot.legged._course import Life
from adaptbot.legged._robot import TICK, Damage
from adaptbot.legged._settings import matching

_PREPARE = """\
The robot's file is TOML:

  description = "robot.urdf"   # URDF or MJCF, relative to this file
  stiffness = 60               # of the position servos, N m/rad
  damping = 2
  speed = 0.6                  # the forward speed that it is usually asked for, m/s
  [stance]                     # radians, by joint name or pattern; the others stand at 0
  "*_thigh" = 0.8
  "*_knee" = -1.6

It reports how well the fast simulator agrees with MuJoCo, and writes nothing if the robot's best
gaits cannot walk there."""

_TRY = """\
A life lasts 15 s in MuJoCo, with noisy sensors and late targets. Between 5 and 6 s the damage
happens, and the walker is not told. From 10 to 13 s it is told to turn. Pace is the speed along
the commanded heading from 8 s on, over the commanded speed, and is 0 after a fall."""


def add_to(commands: Commands) -> None:
    """Adds prepare and try."""
    summary = "turn a URDF or MJCF description into a robot that can walk"
    parser = command(commands, "prepare", _prepare, summary, _PREPARE)
    parser.add_argument("settings", metavar="ROBOT.toml", help="the robot's file")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="such as X.robot")
    parser.add_argument(
        "--budget", type=number, default=1, metavar="X", help="multiplies the work (default 1)"
    )
    _add_seed_and_threads(parser, "the search")

    summary = "break a prepared robot as it walks in MuJoCo, and draw what the walker does"
    parser = command(commands, "try", _try, summary, _TRY)
    parser.add_argument("robot", metavar="X.robot", help="from `legged prepare`")
    parser.add_argument(
        "--damage",
        metavar="JOINT=KIND",
        action="append",
        help="dead, weak, locked, shortened or lost, at a joint or a pattern such as 'FR_*'; may "
        "be repeated (default: the last motor of the first leg is dead)",
    )
    parser.add_argument(
        "--study",
        action="store_true",
        help="live the whole course, with controls: healthy, and with each motor of a leg dead, "
        "weak and locked, or only with --damage",
    )
    parser.add_argument(
        "--repeats", type=whole(1), metavar="N", help="a study's lives for each damage (default 1)"
    )
    parser.add_argument(
        "--out", metavar="DIR", help="for CSV files and pictures (default X-try, or X-study)"
    )
    _add_seed_and_threads(parser, "a study")


def _add_seed_and_threads(parser: Any, work: str) -> None:
    parser.add_argument("--seed", type=whole(0), default=0, metavar="N", help="(default 0)")
    parser.add_argument(
        "--threads",
        type=whole(1),
        metavar="N",
        help=f"cores that share {work}; results do not depend on it (default: every core)",
    )


def _prepare(arguments: Namespace) -> None:
    check_output(arguments.output, LEGGED, arguments.settings)
    robot = Robot.read(arguments.settings)
    joints, legs = count_of(len(robot.joint_names), "joint"), count_of(len(robot.legs), "leg")
    print(f"The robot has {joints} and {legs}, and stands {robot.height:.2f} m high.", flush=True)
    options = {name: getattr(arguments, name) for name in ("seed", "threads", "budget")}
    prepared = prepare(robot, progress=True, **options)
    save_keeping_previous(prepared, arguments.output, "robot")
    print(f"Saved it with {count_of(len(prepared.map), 'gait')} as {one_line(arguments.output)}")


def _try(arguments: Namespace) -> None:
    if kind_of(arguments.robot) != LEGGED:
        raise FormatError(f"{arguments.robot}: this is not a file that `legged prepare` wrote")
    if arguments.repeats and not arguments.study:
        raise ArgumentError("--repeats is for --study")
    robot = Robot.load(arguments.robot)
    damage = _damage(robot, arguments.damage or ())
    World(robot)  # so that a lack of MuJoCo leaves no folder
    suffix = "-study" if arguments.study else "-try"
    folder = arguments.out or Path(arguments.robot).stem + suffix
    _results.make_folder(folder)
    picture, animation = (os.path.join(folder, name) for name in ("plot.png", "animation.gif"))
    check_default_picture(picture)
    if not arguments.study:
        check_default_picture(animation)

    if arguments.study:
        _run_study(robot, damage, folder, arguments)
    else:
        _run_lives(robot, damage or {robot.legs[0][-1]: "dead"}, folder, arguments.seed)

    from adaptbot.plot import results_figure

    save_figure(results_figure(folder), picture)
    if not arguments.study:
        save_film(folder, animation)


def _damage(robot: Robot, given: Sequence[str]) -> Damage:
    damage: dict[str, Any] = {}
    for text in given:
        pattern, _, kind = (part.strip() for part in text.rpartition("="))
        if not pattern:
            raise ArgumentError(f"--damage must be such as {robot.legs[0][-1]}=dead (got {text!r})")
        damage |= dict.fromkeys(matching("--damage", pattern, robot.joint_names), kind.lower())
    robot._faults(damage)
    return damage


def _run_lives(robot: Robot, damage: Damage, folder: str, seed: int) -> None:
    lives, summary = {}, list[_results.Row]()
    for condition, title in (_study.WALKER, "The walker"), (_study.NO_DIAGNOSIS, "No diagnosis"):
        life = lives[condition] = _study.live(robot, condition, damage, (seed,))
        print(f"{title}:", *_story(life), sep="\n", flush=True)
        figures = dict(fell=int(life.fell), pace=life.pace, seconds_to_name=life.named_after)
        summary += [(condition, *each) for each in figures.items() if each[1] is not None]
    _results.write_lives(folder, robot, lives, summary)


def _story(life: Life) -> list[str]:
    def listed(faults: Any) -> str:
        return ", ".join(f"{joint} is {kind}" for joint, kind in faults) or "nothing is wrong"

    end = len(life.states) * TICK
    events = [(life.broke_at, listed(life.damage.items()))] if life.broke_at < end else []
    for time, faults in life.beliefs:
        events.append((time, f"it believes that {listed((x.joint, x.kind) for x in faults)}"))
    events.append((end, "it falls" if life.fell else f"it ends with a pace of {life.pace:.2f}"))
    return [f"{time:7.2f} s  {one_line(text)}" for time, text in sorted(events, key=lambda x: x[0])]


def _run_study(robot: Robot, damage: Damage, folder: str, arguments: Namespace) -> None:
    cases = _study.cases_of(robot, damage, arguments.seed, arguments.repeats or 1)
    processes = arguments.threads or core_count()
    with contextlib.closing(_study.outcomes_of(robot, cases, processes)) as coming:
        outcomes = list(progress_bar(True, len(cases), " lives", iterable=coming))

    kinds = list(dict.fromkeys(_results.kind_of(each.damage) for each in outcomes))
    summary: list[_results.Row] = []
    print(f"{'':28}{'falls':>10}{'median pace':>13}   the right joint, and no other")
    for condition in _study.CONDITIONS:
        own = [each for each in outcomes if each.condition == condition]
        groups = {kind: [x for x in own if _results.kind_of(x.damage) == kind] for kind in kinds}
        groups |= {} if damage else {"any fault": [each for each in own if each.damage]}
        for kind, group in groups.items():
            name, figures = f"{condition}, {kind}", _study.figures_of(group)
            summary += [(name, *each) for each in figures.items()]
            falls, pace = f"{figures['falls']} of {len(group)}", figures["median_pace"]
            print(f"{name:28}{falls:>10}{pace:13.2f}   {_naming(figures)}".rstrip())
    _results.write_study(folder, outcomes, summary)


def _naming(figures: dict[str, Any]) -> str:
    if "false_alarms" in figures:
        return count_of(figures["false_alarms"], "false alarm")
    if "named" not in figures:
        return ""
    after = f", after {figures['median_seconds_to_name']:.2f} s" if figures["named"] else ""
    return f"{figures['named']} of {figures['lives']}{after}"
