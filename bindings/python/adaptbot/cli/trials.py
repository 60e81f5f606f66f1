"""What `recover` and `refine` have in common: one trial at a time, with the state in a file."""

from __future__ import annotations

import contextlib
import json
import os
from abc import ABC, abstractmethod
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping
from typing import Any, Generic

from adaptbot._core.files import check_output
from adaptbot._core.words import count_of, one_line
from adaptbot._formats.stored import AnySearch, Kind, State, changing
from adaptbot.cli.shell import Commands, command, whole
from adaptbot.errors import ArgumentError

Settings = Mapping[str, tuple[Callable[[str], Any], str]]
"""For each keyword argument of a search that is a flag: how to read it, and its help."""

MAX_FALLS = whole(0), "give up, as too_risky, after this many; with 0, never"


class SearchCommands(ABC, Generic[AnySearch]):
    """The commands of one kind of search, which a subclass describes."""

    kind: Kind[AnySearch]
    other_file: str
    """What the help calls the file that `kind.other` names."""
    measurement: str
    """What the help calls the argument of tell."""
    after_a_fall: str
    ask_details: str
    headings: tuple[str, str]
    """Of the status table's columns for the row and for what was measured."""

    @abstractmethod
    def create(self, arguments: Namespace) -> AnySearch:
        """A new search, from the flags of start."""

    @abstractmethod
    def choose(self, state: State[AnySearch], arguments: Namespace) -> Any:
        """Asks for the next trial."""

    @abstractmethod
    def fields(self, trial: Any) -> dict[str, Any]:
        """What a trial's JSON has after its parameters."""

    @abstractmethod
    def cells(self, trial: Any) -> tuple[float, float]:
        """What was predicted and measured, for the status table."""

    @abstractmethod
    def heading(self, state: State[AnySearch]) -> str | None:
        """What status says after naming the map."""

    def facts(self, search: AnySearch) -> dict[str, Any]:
        """What the status's JSON has of this kind of search alone."""
        return {}

    def row_fields(self, search: AnySearch, row: int) -> dict[str, Any]:
        """What a trial's JSON has from the map, if a trial is of a row as it stands."""
        return {}

    def check_measured(self, search: AnySearch, measured: Any) -> None:
        """Refuses the argument of tell, where the search's own complaint would be unclear."""
        return

    def add_start(self, parser: ArgumentParser, settings: Settings, search: type[Any]) -> None:
        """Adds the map, the state and the settings, with the defaults of the search's class."""
        parser.add_argument("map", metavar="MAP", help="from `map build` or `map import`")
        parser.add_argument("state", metavar="STATE", help="the file in which to keep the trials")
        parser.add_argument(
            "--force", action="store_true", help="start again, keeping STATE as STATE.previous"
        )
        for name, (parse, summary) in settings.items():
            default = search.__init__.__kwdefaults__[name]
            flag, text = f"--{name.replace('_', '-')}", f"{summary} (default {default})"
            text = summary if default is None else text
            parser.add_argument(flag, type=parse, default=default, metavar="N", help=text)

    def add_loop(self, commands: Commands) -> tuple[ArgumentParser, ArgumentParser]:
        """Adds ask, tell, undo and status, and gives the first two. Tell needs a `measured`."""
        summary = "print the next trial, or the result, as JSON"
        ask = self.on_state(command(commands, "ask", self._ask, summary, self.ask_details))
        tell = self.on_state(command(commands, "tell", self._tell, "report how the trial went"))
        tell.add_argument("--fell", action="store_true", help=f"it was unsafe: {self.after_a_fall}")
        tell.add_argument("--lost", action="store_true", help="the measurement failed: ask again")
        tell.add_argument(
            "--trial",
            type=whole(1),
            metavar="N",
            help="refuse the result unless trial N is pending",
        )
        self.on_state(command(commands, "undo", self._undo, "take back the last result"))
        status = self.on_state(command(commands, "status", self._status, "list the trials so far"))
        status.add_argument("--json", action="store_true", help="print one JSON object")
        return ask, tell

    def on_state(self, parser: ArgumentParser) -> ArgumentParser:
        """Adds the state file, and a flag for each file that it points to."""
        parser.add_argument("state", metavar="STATE", help=f"from `{self.kind.command} start`")
        parser.add_argument("--map", help="where the map is now, if it has moved")
        parser.add_argument(
            f"--{self.kind.other}", help=f"where {self.other_file} is now, if it has moved"
        )
        return parser

    def load(self, arguments: Namespace) -> State[AnySearch]:
        """The state, to look at."""
        return State.load(self.kind, *self._paths(arguments))

    def changing(self, arguments: Namespace) -> contextlib.AbstractContextManager[State[AnySearch]]:
        """The state, to change."""
        return changing(self.kind, *self._paths(arguments))

    def _paths(self, arguments: Namespace) -> tuple[str, str, str | None]:
        return arguments.state, arguments.map, getattr(arguments, self.kind.other)

    def start(self, arguments: Namespace, verb: str) -> None:
        """Runs start. `verb` says what the search does with its map."""
        path, map_path, other_path = self._paths(arguments)
        check_output(path, self.kind.tag, map_path, other_path)
        if os.path.exists(path) and os.path.getsize(path) and not arguments.force:
            raise ArgumentError(f"{path} exists; to set it aside and start again, give --force")
        search = self.create(arguments)
        State(self.kind, search, map_path, other_path).create(path)
        rows, trials = (
            count_of(len(search.map), "behaviour"),
            count_of(arguments.max_trials, "trial"),
        )
        print(f"Ready to {verb} {rows} in up to {trials}.")

    def _ask(self, arguments: Namespace) -> None:
        with self.changing(arguments) as state:
            trial = self.choose(state, arguments)
        print(json.dumps(self._as_json(state.search, trial) or self._ending(state.search)))

    def _tell(self, arguments: Namespace) -> None:
        measured = None if arguments.measured == [] else arguments.measured
        if (measured is not None) + arguments.fell + arguments.lost != 1:
            raise ArgumentError(f"tell needs exactly one of {self.measurement}, --fell and --lost")
        with self.changing(arguments) as state:
            if measured is not None:
                self.check_measured(state.search, measured)
            pending = state.search.stats.pending_id
            if pending and arguments.trial not in (None, pending):
                raise ArgumentError(
                    f"trial {pending} is waiting for its result, not {arguments.trial}"
                )
            state.search.tell(measured, fell=arguments.fell, lost=arguments.lost)

    def _undo(self, arguments: Namespace) -> None:
        with self.changing(arguments) as state:
            state.search.undo()
        pending = state.search.stats.pending_id
        print(
            f"Trial {pending} is waiting for its result again." if pending else "Undone: ask again."
        )

    def _status(self, arguments: Namespace) -> None:
        state = self.load(arguments)
        search = state.search
        if arguments.json:
            trials = [self._as_json(search, trial) for trial in search.trials]
            rest = {"pending": search.stats.pending_id, "trials": trials}
            print(json.dumps(self._ending(search) | self.facts(search) | rest))
            return

        print(f"Map: {one_line(state.map_path)}, {count_of(len(search.map), 'behaviour')}")
        if heading := self.heading(state):
            print(heading)
        stats = search.stats
        if stats.trials:
            self._print_trials(search)
        spent = f"{stats.trials} of {count_of(search.options['max_trials'], 'trial')}"
        if stats.stop:
            print(f"Done after {spent}: {stats.stop.replace('_', ' ')}.")
        elif stats.pending_id:
            print(f"{spent} spent. Trial {stats.pending_id} is waiting for its result.")
        else:
            print(f"{spent} spent. Ask for the next.")

    def _print_trials(self, search: AnySearch) -> None:
        best = search.best
        print(f"\n{'trial':>7} {self.headings[0]:>9} {'predicted':>11} {self.headings[1]:>11}")
        for trial in search.trials:
            predicted, measured = self.cells(trial)
            result = "fell" if trial.fell else f"{measured:.4g}"
            mark = "  best" if best and best.id == trial.id else ""
            print(f"{trial.id:7} {trial.row:9} {predicted:11.4g} {result:>11}{mark}")
        print()

    def _ending(self, search: AnySearch) -> dict[str, Any]:
        stop = search.stats.stop
        return {
            "done": stop is not None,
            "reason": stop,
            "best": self._as_json(search, search.best),
        }

    def _as_json(self, search: AnySearch, trial: Any) -> dict[str, Any] | None:
        if trial is None:
            return None
        shared = {"trial": trial.id, "row": trial.row, "parameters": trial.parameters.tolist()}
        return shared | self.fields(trial) | self.row_fields(search, trial.row)
