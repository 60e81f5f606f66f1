"""Keeps robots working when they break.

Before deployment, `Elites` builds a `Map` of the ways in which a robot can do its job. After
damage, `Recovery` searches that map, in a few trials, for a way that still works.
With no map, `Coupling` adapts a `BooleanNetwork` controller while the robot runs.
`adaptbot.sim` has simulators, and `adaptbot.plot` draws.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from adaptbot._c.base import abot_version as _abot_version
from adaptbot.base import Random, instruction_sets
from adaptbot.coupling import Coupling, CouplingStats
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
from adaptbot.rbn import Attractor, Attractors, BooleanNetwork, BooleanState, critical_bias
from adaptbot.recovery import Recovery, RecoveryStats, Trial
from adaptbot.space import Space

__version__: str = _abot_version().decode()

__all__ = [
    "ArgumentError",
    "Attractor",
    "Attractors",
    "BooleanNetwork",
    "BooleanState",
    "Coupling",
    "CouplingStats",
    "Elites",
    "ElitesStats",
    "Emitter",
    "Error",
    "EvaluationError",
    "Fault",
    "FormatError",
    "LimitError",
    "Map",
    "MismatchError",
    "Random",
    "Recovery",
    "RecoveryStats",
    "Space",
    "StateError",
    "Trial",
    "UnsupportedError",
    "critical_bias",
    "instruction_sets",
]

if TYPE_CHECKING:
    from adaptbot import plot as plot
    from adaptbot import sim as sim
else:

    def __getattr__(name: str) -> object:
        if name in ("plot", "sim"):
            return _import_module(f"adaptbot.{name}")
        raise AttributeError(f"module 'adaptbot' has no attribute {name!r}")
