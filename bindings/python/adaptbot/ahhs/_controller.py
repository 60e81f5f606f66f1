"""A hormone controller, and the hormones and rules that describe it."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from adaptbot._c import ahhs as c
from adaptbot._c.base import abot_isa
from adaptbot._core.arrays import converted
from adaptbot._core.ffi import Struct, filled
from adaptbot._core.handle import Handle, Loaded, checked
from adaptbot.base import Isa

Signals = NDArray[np.float32]


@dataclass(frozen=True, kw_only=True)
class Hormone:
    """In a step, its level H in a compartment changes by the rules' doses, and by
    `production - decay * H + diffusion * sum(neighbour - H)`."""

    production: float = 0
    decay: float = 0
    diffusion: float = 0
    initial: float = 0
    off: bool = False
    """Holds the level at 0."""

    def _to_c(self) -> c.abot_ahhs_hormone:
        return c.abot_ahhs_hormone(**asdict(self))

    @classmethod
    def _from_c(cls, hormone: c.abot_ahhs_hormone) -> Hormone:
        return cls(**_values(cls, hormone) | {"off": bool(hormone.off)})


@dataclass(frozen=True, kw_only=True)
class Rule:
    """Gives a dose of `weight * trigger(x) * (gain * x + offset)`, in every compartment.

    The four weights, each from 0 to 1, say what it joins. A hand-made rule usually sets one to 1.
    """

    sensor_weight: float = 0
    """x is a reading of `sensor_channel`, and the dose goes to `output`."""
    linear_weight: float = 0
    """x is the level of `input`, and the dose goes to `output`."""
    nonlinear_weight: float = 0
    """The same, with `gain` multiplied by the receiving hormone's own level."""
    actuator_weight: float = 0
    """x is the level of `input`, and the dose goes to the commands of `actuator_channel`."""
    sensor_channel: int = 0
    actuator_channel: int = 0
    input: float = 0
    """A hormone's index. 2.25 is three quarters hormone 2 and a quarter hormone 3."""
    output: float = 0
    trigger: Literal["always", "above", "window"] = "always"
    """1; whether x > `threshold`; or max(0, 1 - |x - `centre`| / `half_width`)."""
    threshold: float = 0
    centre: float = 0
    half_width: float = 0
    gain: float = 0
    offset: float = 0

    def _to_c(self) -> c.abot_ahhs_rule:
        trigger = c.abot_ahhs_trigger.named("trigger", self.trigger)
        return c.abot_ahhs_rule(**asdict(self) | {"trigger": trigger})

    @classmethod
    def _from_c(cls, rule: c.abot_ahhs_rule) -> Rule:
        return cls(**_values(cls, rule) | {"trigger": c.abot_ahhs_trigger(rule.trigger).word})


def _settings(struct: Struct) -> dict[str, Any]:
    """A C float comes back by its shortest digits, so that 0.1 is not 0.10000000149."""
    settings = {}
    for name, kind, *_ in struct._fields_[1:]:
        value = getattr(struct, name)
        settings[name] = float(str(np.float32(value))) if kind is ctypes.c_float else value
    return settings


def _values(kind: type, struct: Struct) -> dict[str, Any]:
    settings = _settings(struct)
    return {field.name: settings[field.name] for field in fields(kind)}


def _structs(name: str, items: Sequence[Any], kind: type[Hormone | Rule], struct: Any) -> Any:
    if isinstance(items, ctypes.Array):  # a genome's own
        return items
    made: list[Struct] = [
        checked(f"{name}[{i}]", item, kind)._to_c() for i, item in enumerate(items)
    ]
    return (struct * len(made))(*made)


def _attach(
    options: c.abot_ahhs_options, part: str, places: ArrayLike, channels: ArrayLike | None = None
) -> None:
    places = converted(f"{part}_compartments", places, (None,), np.uint32)
    options.update(**{f"{part}_count": len(places), f"{part}_compartments": places})
    if channels is not None:
        name = f"{part}_channels"
        options.update(**{name: converted(name, channels, places.shape, np.uint32)})


class _Chemistry:
    """The hormones and rules of a controller or a genome."""

    def _described(self) -> c.abot_ahhs_options:
        raise NotImplementedError

    @property
    def hormones(self) -> list[Hormone]:
        """Copies of the hormones."""
        options = self._described()
        return [Hormone._from_c(options.hormones[i]) for i in range(options.hormone_count)]

    @property
    def rules(self) -> list[Rule]:
        """Copies of the rules."""
        options = self._described()
        return [Rule._from_c(options.rules[i]) for i in range(options.rule_count)]


class Controller(Loaded, _Chemistry):
    """Hormones in compartments, between sensors and actuators: a whole robot's, or one module's.

    Args:
        hormones: Numbered from 0.
        rules: Their doses add up.
        compartment_count: Compartments are numbered from 0.
        edges: Pairs of neighbouring compartments.
        production: With shape (compartments, hormones), in place of the hormones' own.
        sensor_compartments: Where each sensor is, in the order of a step's readings.
        sensor_channels: Each sensor's channel, by which rules name it. The default is all 0.
        actuator_compartments: Where each actuator is, in the order of a step's commands.
        actuator_channels: Each actuator's channel. The default is all 0.
        port_compartments: Where each port is, at which another module can join.
        min_level, max_level, min_command, max_command: The clamps.
        isa: The instruction set.
    """

    _destroy = c.abot_ahhs_destroy
    _save, _save_file = c.abot_ahhs_save, c.abot_ahhs_save_file
    _load, _load_file = c.abot_ahhs_load, c.abot_ahhs_load_file

    def __init__(
        self,
        hormones: Sequence[Hormone],
        rules: Sequence[Rule] = (),
        *,
        compartment_count: int = 1,
        edges: ArrayLike = (),
        production: ArrayLike | None = None,
        sensor_compartments: ArrayLike = (),
        sensor_channels: ArrayLike | None = None,
        actuator_compartments: ArrayLike = (),
        actuator_channels: ArrayLike | None = None,
        port_compartments: ArrayLike = (),
        min_level: float = 0,
        max_level: float = 1e9,
        min_command: float = -1e9,
        max_command: float = 1e9,
        isa: Isa = "auto",
    ) -> None:
        options = filled(
            c.abot_ahhs_options,
            c.abot_ahhs_options_init,
            hormones=_structs("hormones", hormones, Hormone, c.abot_ahhs_hormone),
            hormone_count=len(hormones),
            rules=_structs("rules", rules, Rule, c.abot_ahhs_rule),
            rule_count=len(rules),
            compartment_count=compartment_count,
            min_level=min_level,
            max_level=max_level,
            min_command=min_command,
            max_command=max_command,
            isa=abot_isa.named("isa", isa),
        )
        if not isinstance(edges, Sequence) or edges:
            edges = converted("edges", edges, (None, 2), np.uint32)
            options.update(edges=edges, edge_count=len(edges))
        if production is not None:
            shape = options.compartment_count, len(hormones)
            options.production = converted("production", production, shape, np.float32)
        _attach(options, "sensor", sensor_compartments, sensor_channels)
        _attach(options, "actuator", actuator_compartments, actuator_channels)
        _attach(options, "port", port_compartments)
        self._handle = Handle(self._destroy).made_by(c.abot_ahhs_create, options)

    @cached_property
    def _options(self) -> c.abot_ahhs_options:
        return self._handle.get(c.abot_ahhs_get_options, c.abot_ahhs_options)

    def _described(self) -> c.abot_ahhs_options:
        return self._options

    def step(self, readings: ArrayLike = ()) -> Signals:
        """Updates every level at once, and gives a command for each actuator."""
        readings = converted("readings", readings, (self._options.sensor_count,), np.float32)
        commands = np.empty(self._options.actuator_count, np.float32)
        c.abot_ahhs_step(self._handle, readings, len(readings), commands, len(commands))
        return commands

    @property
    def _shape(self) -> tuple[int, int]:
        return self._options.compartment_count, self._options.hormone_count

    @property
    def levels(self) -> Signals:
        """A read-only copy, with shape (compartments, hormones). Assign a whole array to set."""
        levels = np.empty(self._shape, np.float32)
        c.abot_ahhs_get_levels(self._handle, levels, levels.size)
        levels.flags.writeable = False
        return levels

    @levels.setter
    def levels(self, levels: ArrayLike) -> None:
        levels = converted("levels", levels, self._shape, np.float32)
        c.abot_ahhs_set_levels(self._handle, levels, levels.size)

    def send(self, port: int) -> Signals:
        """Each hormone's level at a port, for the module there."""
        levels = np.empty(self._options.hormone_count, np.float32)
        c.abot_ahhs_send(self._handle, port, levels, len(levels))
        return levels

    def receive(self, port: int, levels: ArrayLike) -> None:
        """Takes what the module at a port has sent, and opens the port for the next step only."""
        levels = converted("levels", levels, (self._options.hormone_count,), np.float32)
        c.abot_ahhs_receive(self._handle, port, levels, len(levels))

    def __repr__(self) -> str:
        compartments, hormones = self._shape
        return f"<Controller of {hormones} hormones in {compartments} compartments>"
