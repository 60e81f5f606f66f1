"""`adaptbot recover`: a recovery whose state lives in a file between trials."""

from __future__ import annotations

import json
from argparse import Namespace
from typing import Any

import numpy as np

from adaptbot._core.files import kind_of
from adaptbot._core.words import one_line
from adaptbot._formats.stored import LEGGED, RECOVERY, State, load_map, load_rehearsal
from adaptbot.cli.shell import Commands, command, number, whole
from adaptbot.cli.trials import MAX_FALLS, SearchCommands
from adaptbot.errors import ArgumentError
from adaptbot.recovery import Recovery, Trial

_ASK = """\
It prints one of these, on one line:

  {"trial": 1, "row": 52, "parameters": [...], "descriptors": [...], "predicted": 0.4, "sd": 0.1,
   "risk": 0.1}
  {"done": true, "reason": "good_enough", "best": {"trial": 3, ..., "score": 0.3}}

The reasons target_reached and good_enough mean that the robot does its job. With budget_spent,
nothing_left or too_risky the search has given up, and "best" is only the best that it found, or
null if every trial fell. Asking again before telling gives the same trial."""

_SETTINGS = {
    "length_scale": (number, "the distance between descriptors over which the map errs alike"),
    "kappa": (
        number,
        "standard deviations added to each prediction; raise it to explore more "
        "(default 0.05, or 0.75 with a rehearsal)",
    ),
    "noise": (
        number,
        "the variance of a measurement; raise it if repeated trials disagree "
        "(default 0.001, or 0.04 with a rehearsal)",
    ),
    "signal_variance": (
        number,
        "the variance of the prior's error before any trial (default 1, or 0.08 with a rehearsal)",
    ),
    "max_trials": (whole(1), "the budget of trials, falls included"),
    "max_falls_in_a_row": MAX_FALLS,
    "stop_ratio": (
        number,
        "stop when a trial does the job and reaches this share of the best "
        "prediction; with 0, never (default 0.9, or never with a target)",
    ),
    "target": (number, "stop when a score reaches this"),
    "fall_score": (number, "the score to learn from a fall, in place of an automatic penalty"),
    "max_risk": (number, "suggest nothing with a higher predicted chance of a fall"),
    "base_risk": (number, "the chance of a fall that nothing predicts"),
}


class _Recover(SearchCommands[Recovery]):
    kind = RECOVERY
    other_file, measurement, after_a_fall = "the rehearsal", "SCORE", "never suggest it again"
    ask_details, headings = _ASK, ("row", "measured")

    def create(self, arguments: Namespace) -> Recovery:
        map = load_map(arguments.map)
        return Recovery(
            map,
            rehearsal=load_rehearsal(map, arguments.rehearsal) if arguments.rehearsal else None,
            scale="absolute" if arguments.absolute else "relative",
            **{
                name: getattr(arguments, name)
                for name in (*_SETTINGS, "stop_rule", "allow_repeats")
            },
        )

    def choose(self, state: State[Recovery], arguments: Namespace) -> Trial | None:
        return state.search.ask()

    def fields(self, trial: Trial) -> dict[str, Any]:
        return {
            "descriptors": trial.descriptors.tolist(),
            "predicted": trial.predicted,
            "sd": trial.sd,
            "risk": trial.risk,
        } | ({} if trial.score is None else {"score": trial.score, "fell": trial.fell})

    def row_fields(self, search: Recovery, row: int) -> dict[str, Any]:
        extras = {name: float(column[row]) for name, column in search.map.extras.items()}
        in_json = {name: x if np.isfinite(x) else None for name, x in extras.items()}
        return {"extras": in_json} if extras else {}

    def cells(self, trial: Any) -> tuple[float, float]:
        return trial.predicted, trial.score

    def heading(self, state: State[Recovery]) -> str | None:
        return state.other_path and f"Rehearsal: {one_line(state.other_path)}"


_RECOVER = _Recover()


def add_to(commands: Commands) -> None:
    """Adds start, forecast, ask, tell, undo, status and add."""
    parser = command(commands, "start", _start, "begin a recovery on a map")
    _RECOVER.add_start(parser, _SETTINGS, Recovery)
    parser.add_argument("--rehearsal", metavar="FILE", help="from `map rehearse`, as the prior")
    parser.add_argument(
        "--stop-rule",
        choices=("auto", "promise", "paper"),
        default="auto",
        help="with paper, good_enough means only that nothing much better is predicted",
    )
    parser.add_argument(
        "--absolute",
        action="store_true",
        help="take the length scale and the variances in the map's own units, as the paper does, "
        "and not relative to its spread",
    )
    parser.add_argument("--allow-repeats", action="store_true", help="let a row be tried again")

    summary = "say how many trials a rehearsed recovery is likely to need, before the first"
    parser = _RECOVER.on_state(command(commands, "forecast", _forecast, summary))
    parser.add_argument("--json", action="store_true", help="print the result for each hypothesis")

    score: dict[str, Any] = dict(
        metavar="SCORE", nargs="?", type=number, help="in the map's units; may be negative"
    )
    _, tell = _RECOVER.add_loop(commands)
    tell.add_argument("measured", **score)

    summary = "give a result that was not asked for, such as that of the gait that just fell"
    parser = _RECOVER.on_state(command(commands, "add", _add, summary))
    parser.add_argument("row", metavar="ROW", type=whole(0), help="of the map, counted from 0")
    parser.add_argument("measured", **score)
    parser.add_argument("--fell", action="store_true", help="it was unsafe: never suggest it")


def _start(arguments: Namespace) -> None:
    if not arguments.rehearsal and kind_of(arguments.map) == LEGGED:
        arguments.rehearsal = arguments.map
    _RECOVER.start(arguments, "search")


def _add(arguments: Namespace) -> None:
    if (arguments.measured is not None) == arguments.fell:
        raise ArgumentError("add needs exactly one of SCORE and --fell")
    with _RECOVER.changing(arguments) as state:
        state.search.add(arguments.row, arguments.measured, fell=arguments.fell)


def _forecast(arguments: Namespace) -> None:
    forecast = _RECOVER.load(arguments).search.forecast()
    if arguments.json:
        columns = {name: np.asarray(values).tolist() for name, values in vars(forecast).items()}
        print(json.dumps({k: [x if x == x else None for x in v] for k, v in columns.items()}))
        return

    median, most = np.ceil(np.quantile(forecast.trials, [0.5, 0.9]))
    print(f"Trials: {median:g} in the median, and at most {most:g} in 9 cases out of 10.")
    print(f"Falls: {forecast.falls.mean():.2g} on average.")
    found = ~np.isnan(forecast.score)
    if found.any():
        score, best = (np.median(x[found]) for x in (forecast.score, forecast.best_possible))
        print(f"Score: {score:.4g} in the median, where the best possible is {best:.4g}.")
    if not found.all():
        print(f"Under {(~found).sum():,} of {len(found):,} hypotheses, it finds nothing safe.")
