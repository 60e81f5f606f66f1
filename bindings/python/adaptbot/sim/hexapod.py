"""A fast, reduced-order simulator of the hexapod of "Robots that can adapt like animals"."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from adaptbot._c import sim_hexapod as c
from adaptbot._c.base import abot_isa
from adaptbot._core.arrays import Array, converted, copied
from adaptbot._core.ffi import filled, integer
from adaptbot._core.handle import Handle, Owner
from adaptbot.base import Isa
from adaptbot.errors import ArgumentError

LegState = Literal["intact", "lost", "shortened", "unpowered", "stuck", "repaired"]

_SIMULATED_SECONDS_A_CALL = 10_000
"""Some hundredths of a second of work, after which Ctrl-C gets its turn."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Walks:
    """How walks went, from standing still, with one entry for each gait. A fall gives zeros."""

    fell: NDArray[np.bool_]
    distance: Array
    """Metres gained forwards: the paper's score."""
    sideways: Array
    """Metres drifted to the right."""
    heading: Array
    """Radians turned to the left."""
    duty: Array
    """Each of the six feet's share of the time on the ground: the paper's descriptors."""
    tilt: Array = field(default_factory=lambda: np.empty(0))
    """The most radians by which the body leant from upright. It falls at 0.64."""
    clearance: Array = field(default_factory=lambda: np.empty(0))
    """The fewest metres between the body and the ground."""


@dataclass(frozen=True, eq=False, kw_only=True)
class MeasuredWalks(Walks):
    """Walks, and what else can describe them, with a row for each gait.

    The axes are the ground's: x to the right, y forwards and z up, as the robot stood at the start.
    """

    orientation: Array
    """Shares of the time with the body turned by more than 0.005π: nose up, nose down, right side
    down, left side down, heading left and heading right."""
    displacement: Array
    """Shares of the time with the body moving faster than 0.05 m/s along +x, -x, ... -z."""
    deviation: Array
    """Root-mean-square metres, along x, y and z, from a steady walk straight ahead."""
    energy: Array
    """Joules of work by each leg's three servos, braking counted like driving."""
    force: Array
    """Newtons with which the ground pushes each foot along z, as a mean over the whole walk."""
    shin_pitch: Array
    """Radians by which each leg's last segment leans towards +y while its foot is down."""
    shin_roll: Array
    """Radians by which it then leans towards +x."""
    shin_yaw: Array
    """Radians by which its leg then points left of where it did at the start."""


class Hexapod(Owner):
    """A robot and its ground. It never changes, so threads may share it, and run in parallel.

    Args:
        legs: What has happened to each damaged leg, such as `{1: "lost"}`. Legs 0 to 2 run from
            front to back on the right, and 3 to 5 from back to front on the left.
        slope: The ground's rise ahead, in radians.
        duration: The seconds that each walk lasts.
        friction: Multiplies the ground's friction.
        servo_speed: Multiplies the speed at which servos follow the gait.
        balance: Metres by which the centre of mass is moved to the right and forwards.
        isa: The vector instructions to use.
    """

    PARAMETERS = c.ABOT_HEXAPOD_PARAMETERS
    """For each leg: amplitude, phase and duty of its swing, then of its lift, each from 0 to 1."""

    def __init__(
        self,
        *,
        legs: Mapping[int, LegState] | None = None,
        slope: float = 0,
        duration: float = 5,
        friction: float = 1,
        servo_speed: float = 1,
        balance: ArrayLike = (0, 0),
        isa: Isa = "auto",
    ) -> None:
        numbers = dict(
            slope=slope,
            duration=duration,
            friction=friction,
            servo_speed=servo_speed,
            balance=tuple(converted("balance", balance, (2,)).tolist()),
        )
        options = filled(
            c.abot_hexapod_options,
            c.abot_hexapod_options_init,
            **numbers,
            isa=abot_isa.named("isa", isa),
        )
        legs = dict(legs or {})
        for leg, state in legs.items():
            index = integer("a leg", leg, 0, c.ABOT_HEXAPOD_LEGS - 1)
            options.legs[index] = c.abot_leg_state.named(f"legs[{leg}]", state)
        self._handle = Handle(c.abot_hexapod_destroy).made_by(c.abot_hexapod_create, options)
        self._options: dict[str, Any] = dict(legs=legs, **numbers, isa=isa)

    def walk(self, gaits: ArrayLike) -> Walks:
        """Walks gaits, with shape (gaits, 36). Multiples of 16 waste nothing."""
        return Walks(**self._run(c.abot_hexapod_walk, gaits, c.abot_walk))

    def measure(self, gaits: ArrayLike) -> MeasuredWalks:
        """Like `walk`, with the same walks to the bit, but slower, since it measures more."""
        structs = c.abot_walk, c.abot_walk_details
        return MeasuredWalks(**self._run(c.abot_hexapod_measure, gaits, *structs))

    def _run(self, function: Any, gaits: ArrayLike, *structs: Any) -> dict[str, Any]:
        """Calls a function that fills an array of each struct, and gives their fields by name."""
        gaits = converted("gaits", gaits, (None, self.PARAMETERS))
        tables = [np.empty(len(gaits), np.dtype(struct)) for struct in structs]
        step = 16 * (1 + int(_SIMULATED_SECONDS_A_CALL / 16 / self._options["duration"]))
        for start in range(0, len(gaits), step):
            some = gaits[start : start + step]
            outputs = [x for table in tables for x in (table[start : start + step], table.itemsize)]
            try:
                function.unlocked(self._handle, some, len(some), *outputs)
            except ArgumentError as error:
                raise ArgumentError(f"from gait {start}: {error}" if start else error) from None
        wanted = [each.name for each in fields(MeasuredWalks)]
        found = {n: table[n] for table in tables for n in wanted if n in (table.dtype.names or ())}
        return found | {"fell": found["fell"] != 0}

    @staticmethod
    def cycle(gait: ArrayLike) -> NDArray[np.float32]:
        """The 18 joint angles, in radians, that a gait asks for at 100 moments of its 1 s cycle."""
        angles = np.empty((c.ABOT_HEXAPOD_SAMPLES, c.ABOT_HEXAPOD_JOINTS), np.float32)
        c.abot_hexapod_cycle(converted("gait", gait, (Hexapod.PARAMETERS,)), angles)
        return angles

    @staticmethod
    def tripod() -> Array:
        """The classic tripod gait."""
        return copied(c.abot_hexapod_tripod(), Hexapod.PARAMETERS)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._options), ()

    def __repr__(self) -> str:
        return f"Hexapod({', '.join(f'{name}={x!r}' for name, x in self._options.items())})"
