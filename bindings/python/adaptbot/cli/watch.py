"""`adaptbot watch`."""

from __future__ import annotations

import argparse
import json
import os
from typing import Any

from adaptbot._core.files import PICTURE, check_output, kind_of, replacing
from adaptbot._core.words import count_of, one_line
from adaptbot._formats.log_recording import is_recording
from adaptbot.cli.plot import picture_format
from adaptbot.cli.shell import Commands, command, number, whole
from adaptbot.errors import ArgumentError
from adaptbot.logs import TIME_UNITS, Log
from adaptbot.signals import Signals
from adaptbot.watch import Finding, SignalWatch, Watch

_DETAILS = """\
A log is CSV or JSON lines, with a time (a number or a date) and a behaviour in each row. Rows
may be regular samples, or only the changes. With --signals, the rows have numbers instead, such
as joint angles, and alarms name the channels to blame. Alarms go to standard output, and remarks
about the logs to standard error.

A log may also be a ROS 1 or ROS 2 bag, or a PX4 ULog. Its columns are called TOPIC.FIELD, as in
--behaviour /state.data or --signals /joint_states.position. `adaptbot watch BAG` lists them.

Exit status: 0 if unchanged, 1 if changed, 2 for bad input, or if too little could be judged."""

CHANGED = 1

_SAVED = "SIGN"
_FOR_BEHAVIOURS = {
    "behaviour": "behaviour",
    "false_alarm_rate": 1e-5,
    "novelty_time": 0,
    "novelty_visits": 1,
}
"""Each flag that only the monitor takes, with its default."""
_FOR_SIGNALS = "commands", "margin", "save_baseline", "plot"


class _Repeated(argparse.Action):
    """Collects each use of a flag, in place of its default."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option: Any = None) -> None:
        earlier = getattr(namespace, self.dest)
        setattr(namespace, self.dest, [*earlier, value] if isinstance(earlier, list) else [value])


def _no_such_flag(_: str) -> str:
    raise argparse.ArgumentTypeError(
        "not needed: name TOPIC.FIELD, as in --behaviour /state.data or "
        "--signals /joint_states.position"
    )


def add_to(commands: Commands) -> None:
    """Adds watch."""
    summary = "say when and how a robot's behaviour changed"
    parser = command(commands, "watch", _watch, summary, _DETAILS)
    add = parser.add_argument
    add(
        "log",
        metavar="LOG",
        nargs="?",
        help="the log to judge, or - for standard input; none, only to --save-baseline",
    )
    add(
        "--baseline",
        metavar="HEALTHY_LOG",
        help="a log of the healthy robot, or a file of --save-baseline",
    )
    add("--follow", action="store_true", help="keep reading as the log grows")
    add("--json", action="store_true", help="print one JSON object an alarm, and nothing else")
    add(
        "--false-alarm-rate",
        metavar="RATE",
        type=number,
        help="for each change of behaviour (default 1e-5)",
    )
    add(
        "--time",
        metavar="COLUMN",
        default="time",
        action=_Repeated,
        help="the times' column (default time); twice, for date and time or for sec and nanosec",
    )
    add(
        "--behaviour",
        "--behavior",
        metavar="COLUMN",
        action=_Repeated,
        help="the behaviours' column (default behaviour); again, to combine several",
    )
    add(
        "--run",
        dest="run_column",
        metavar="COLUMN",
        help="a column that tells several runs or robots in one log apart",
    )
    add("--header", metavar="NAME,...", help="the columns' names, for a log with no header")
    add("--time-unit", choices=TIME_UNITS, default="s", help="of numeric times (default s)")
    add(
        "--time-format",
        metavar="FORMAT",
        help="of ambiguous dates, such as '%%d/%%m/%%Y %%H:%%M:%%S'",
    )
    add("--period", metavar="SECONDS", type=number, help="between rows, for a log with no times")
    add(
        "--max-gap",
        metavar="SECONDS",
        type=number,
        help="a longer silence is a gap (default 5 sampling periods; none in a list of changes)",
    )
    add(
        "--novelty-time",
        metavar="SECONDS",
        type=number,
        help="ignore shorter visits to a new behaviour (default 0)",
    )
    add(
        "--novelty-visits",
        metavar="N",
        type=whole(0),
        help="report a new behaviour at its Nth visit; 0 is never (default 1)",
    )
    add("--topic", "--field", type=_no_such_flag, help=argparse.SUPPRESS)
    add("--decimal-comma", action="store_true", help="a number such as 1,250 means 1.25")
    add("--encoding", default="utf-8-sig", help="of both logs (default UTF-8)")
    parser.set_defaults(**_FOR_BEHAVIOURS)

    add = parser.add_argument_group("watching signals").add_argument
    columns: dict[str, Any] = {"metavar": "COLUMN", "nargs": "+", "action": "extend"}
    add("--signals", **columns, help="columns of numbers to watch, such as 'angle_*'")
    add("--commands", **columns, help="columns that drive them, such as 'target_*'")
    add("--margin", type=number, help="multiplies every limit (default 1)")
    add("--save-baseline", metavar="FILE", help="keep what was learnt, to give as --baseline")
    add("--plot", metavar="FILE", help="draw the first alarm's channels against their predictions")


def _log(path: str, arguments: argparse.Namespace) -> Log:
    return Log(
        path,
        time=arguments.time,
        time_unit=arguments.time_unit,
        time_format=arguments.time_format,
        period=arguments.period,
        header=arguments.header and arguments.header.split(","),
        run=arguments.run_column,
        max_gap=arguments.max_gap,
        decimal_comma=arguments.decimal_comma,
        encoding=arguments.encoding,
    )


def _line(finding: Finding, log: Log, as_json: bool) -> str:
    time, onset = log.show(finding.time), log.show(finding.onset)
    if as_json:
        fields: dict[str, object] = {"kind": finding.kind, "time": time, "onset": onset}
        fields |= {"channels": finding.channels} if finding.channels else {}
        fields |= {"message": finding.message}
        return json.dumps(fields if finding.run is None else fields | {"run": finding.run})
    run = "" if finding.run is None else f" in {finding.run}"
    return one_line(f"{time} {finding.kind}{run}: {finding.message} (since {onset})")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _learn(arguments: argparse.Namespace) -> Watch | SignalWatch:
    given, path = vars(arguments), arguments.baseline
    is_saved = path != "-" and os.path.isfile(path) and kind_of(path) == _SAVED
    if not (arguments.signals or is_saved):
        for name in _FOR_SIGNALS:
            if given[name] is not None:
                raise ArgumentError(f"{_flag(name)} needs --signals")
        return Watch(_log(path, arguments), **{name: given[name] for name in _FOR_BEHAVIOURS})

    for name, default in _FOR_BEHAVIOURS.items():
        if given[name] != default:
            raise ArgumentError(f"{_flag(name)} is for behaviours, not signals")
    if arguments.plot:
        check_output(arguments.plot, PICTURE, arguments.log, path)
        if picture_format(arguments.plot) == "gif":
            raise ArgumentError(f"{arguments.plot}: --plot draws no animation")
    if arguments.save_baseline:
        check_output(arguments.save_baseline, _SAVED, arguments.log, path)
    watch = SignalWatch(
        Signals.load(path) if is_saved else _log(path, arguments),
        signals=arguments.signals or (),
        commands=arguments.commands or (),
        margin=arguments.margin,
    )
    if arguments.save_baseline:
        watch.baseline.save(arguments.save_baseline)
    return watch


def _draw(watch: Watch | SignalWatch, path: str | None) -> None:
    if path and isinstance(watch, SignalWatch) and len(watch.excerpt.times):
        from adaptbot.plot import signals_figure

        figure = signals_figure(watch.baseline, *watch.excerpt)
        with replacing(path, "wb") as file:
            figure.savefig(file, format=picture_format(path))


def _only_learn(arguments: argparse.Namespace) -> int:
    if not arguments.save_baseline or arguments.plot or arguments.follow:
        raise ArgumentError("name the LOG to judge; only --save-baseline needs none")
    watch = _learn(arguments)
    assert isinstance(watch, SignalWatch)
    if not arguments.json:
        stats = watch.baseline.stats
        signals, rows = count_of(stats.signal_count, "signal"), count_of(stats.baseline_rows, "row")
        print(f"Learnt {signals} and {count_of(stats.command_count, 'command')} from {rows}.")
    return 0


def _watch(arguments: argparse.Namespace) -> int:
    if arguments.baseline is None:
        is_named = arguments.signals or isinstance(arguments.behaviour, list)
        if arguments.log and is_recording(arguments.log) and not is_named:
            next(Log(arguments.log).behaviours(), None)  # which lists the topics, and raises
        raise ArgumentError("give --baseline, with a log of the healthy robot")
    if arguments.log == arguments.baseline == "-":
        raise ArgumentError("only one of the two logs can come from standard input")
    if arguments.log is None:
        return _only_learn(arguments)
    log = _log(arguments.log, arguments)
    watch, status = _learn(arguments), 0
    try:
        for finding in watch.judge(log, follow=arguments.follow):
            print(_line(finding, log, arguments.json), flush=True)
            if arguments.follow and not status:
                _draw(watch, arguments.plot)
            status = CHANGED
    finally:
        _draw(watch, arguments.plot)
    if not status and not arguments.json:
        jumps = log.coverage.clock_jumps
        proviso = f", apart from {count_of(jumps, 'jump')} of the clock" * bool(jumps)
        print(f"No change in {count_of(log.coverage.rows, 'row')}{proviso}.")
    return status
