"""The TOML file that describes a robot to `evolve`."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass
from typing import Any

from adaptbot._c.ahhs import ABOT_AHHS_MAX_CHANNELS, ABOT_AHHS_MAX_COMPARTMENTS
from adaptbot._core.ffi import integer
from adaptbot._formats.toml_file import blaming, check_keys, read_toml
from adaptbot._run.program import Program
from adaptbot.errors import ArgumentError

_OPTIONS = (
    *("seed", "population", "survivors", "tournament"),
    *("crossover_rate", "mutation_rate", "mutation_sigma"),
    *("hormone_count", "rule_count", "max_diffusion"),
)
_KEYS = (
    *("command", "function", "timeout", "max_faults", "generations"),
    *("sensors", "actuators", "edges", *_OPTIONS),
)

# This package may not be on a new interpreter's path.
_SERVE = "import sys; sys.path += sys.argv[2:]; from adaptbot.cli.serving import serve; serve()"
_PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


class _Function(Program):
    """Its checkpoint outlives an upgrade, which may move Python and this package."""

    def _identity(self) -> list[str]:
        *_, function, _folder = super()._identity()
        return ["function", function]


@dataclass(frozen=True)
class EvolvingRobot:
    """What the file says."""

    program: Program
    max_faults: int
    generations: int | None
    options: dict[str, Any]
    """The keywords of `Evolution`."""
    body: dict[str, Any]
    """The keywords of `Controller`."""


def read_evolving_robot(path: str) -> EvolvingRobot:
    """Reads the file."""
    with blaming(path):
        settings = read_toml(path)
        check_keys("the file", settings, _KEYS, needed=("sensors", "actuators"))
        folder = os.path.dirname(os.path.abspath(path))
        kind = _Function if "function" in settings else Program
        command, timeout = _command(settings, folder), settings.get("timeout", 60)
        if (generations := settings.get("generations")) is not None:
            generations = integer("generations", generations, 1, 2**40)
        body = _body(settings)
        shape = {
            f"{part}_channel_count": 1 + max(body[f"{part}_channels"], default=0)
            for part in ("sensor", "actuator")
        }
        return EvolvingRobot(
            program=kind(command, folder=folder, timeout=timeout),
            max_faults=integer("max_faults", settings.get("max_faults", 20), 1, 2**62),
            generations=generations,
            options={key: settings[key] for key in _OPTIONS if key in settings} | shape,
            body=body,
        )


def _command(settings: dict[str, Any], folder: str) -> Any:
    if ("command" in settings) == ("function" in settings):
        raise ArgumentError("the file needs either 'command' or 'function'")
    if "command" in settings:
        return settings["command"]
    file, _, name = str(settings["function"]).rpartition(":")
    if not (file.endswith(".py") and name.isidentifier()):
        raise ArgumentError('function must be a file and a name, such as "robot.py:score"')
    if not os.path.isfile(os.path.join(folder, file)):
        raise ArgumentError(f"the function's file {file} is not in {folder}")
    return [sys.executable, "-c", _SERVE, settings["function"], _PACKAGE_FOLDER]


def _body(settings: dict[str, Any]) -> dict[str, Any]:
    edges = settings.get("edges", [])
    if not (isinstance(edges, list) and all(isinstance(x, list) and len(x) == 2 for x in edges)):
        raise ArgumentError("edges must be pairs of compartments, such as [[0, 1], [1, 2]]")
    body: dict[str, Any] = {"edges": edges}
    places = [_compartment("a compartment in edges", end) for edge in edges for end in edge]
    for part in "sensor", "actuator":
        parts = _parts(f"{part}s", settings[f"{part}s"])
        body[f"{part}_compartments"] = [compartment for compartment, _ in parts]
        body[f"{part}_channels"] = [channel for _, channel in parts]
        places += body[f"{part}_compartments"]
    return body | {"compartment_count": 1 + max(places, default=0)}


def _parts(key: str, given: Any) -> list[tuple[int, int]]:
    """Each one's compartment and channel. By default each has a channel to itself."""
    if not isinstance(given, list):
        return [(0, i) for i in range(integer(key, given, 0, ABOT_AHHS_MAX_CHANNELS))]
    parts = []
    for i, entry in enumerate(given):
        check_keys(where := f"{key}[{i}]", entry, ("compartment", "channel"), needed=())
        channel = integer(
            f"{where}.channel", entry.get("channel", i), 0, ABOT_AHHS_MAX_CHANNELS - 1
        )
        parts.append((_compartment(f"{where}.compartment", entry.get("compartment", 0)), channel))
    return parts


def _compartment(name: str, value: Any) -> int:
    return integer(name, value, 0, ABOT_AHHS_MAX_COMPARTMENTS - 1)
