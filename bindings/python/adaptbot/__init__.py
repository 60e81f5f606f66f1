"""Keeps robots working when they break.

Before deployment, `Elites` builds a `Map` of the ways in which a robot can do its job. After
damage, `Recovery` searches that map, in a few trials, for a way that still works. A
`Rehearsal` of the map under many damages makes those trials fewer.

The other methods have a module each, which loads when it is first used:

    amm, monitor       learn how a robot behaves, and notice when that changes
    motivation, ahhs   decide what to do, from needs or from hormones
    rbn, coupling      Boolean networks, and a controller on one that adapts as it runs
    gp, bayesopt       Gaussian processes, and optimising in few trials with no map
    refinement         reach a goal by leaving the map
    sim, plot          simulators and pictures
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from adaptbot._c.base import abot_version as _abot_version
from adaptbot.base import Random, instruction_sets
from adaptbot.elites import Elites, ElitesStats, Emitter, Fault
from adaptbot.errors import (
    ArgumentError,
    Error,
    EvaluationError,
    FormatError,
    LimitError,
    MismatchError,
    StateError,
    UnsupportedError,
)
from adaptbot.map import Map
from adaptbot.recovery import Forecast, Recovery, RecoveryStats, Trial
from adaptbot.rehearsal import Rehearsal
from adaptbot.space import Space

__version__: str = _abot_version().decode()

__all__ = [
    "ArgumentError",
    "Elites",
    "ElitesStats",
    "Emitter",
    "Error",
    "EvaluationError",
    "Fault",
    "Forecast",
    "FormatError",
    "LimitError",
    "Map",
    "MismatchError",
    "Random",
    "Recovery",
    "RecoveryStats",
    "Rehearsal",
    "Space",
    "StateError",
    "Trial",
    "UnsupportedError",
    "instruction_sets",
]

if TYPE_CHECKING:
    from adaptbot import ahhs as ahhs
    from adaptbot import amm as amm
    from adaptbot import bayesopt as bayesopt
    from adaptbot import coupling as coupling
    from adaptbot import gp as gp
    from adaptbot import monitor as monitor
    from adaptbot import motivation as motivation
    from adaptbot import plot as plot
    from adaptbot import rbn as rbn
    from adaptbot import refinement as refinement
    from adaptbot import sim as sim
else:
    _MODULES = (
        *("ahhs", "amm", "bayesopt", "coupling", "gp", "monitor", "motivation"),
        *("plot", "rbn", "refinement", "sim"),
    )

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return _import_module(f"adaptbot.{name}")
        raise AttributeError(f"module 'adaptbot' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted([*__all__, *_MODULES, "__version__"])
