"""A fast, reduced-order simulator of the hexapod of "Robots that can adapt like animals"."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from adaptbot._arrays import Array, converted, copied
from adaptbot._c import sim_hexapod as c
from adaptbot._c.base import abot_isa
from adaptbot._ffi import filled, integer
from adaptbot._handle import Handle, Owner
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


class Hexapod(Owner):
    """A robot and its ground. It never changes, so threads may share it, and run in parallel.

    Args:
        legs: What has happened to each damaged leg, such as `{1: "lost"}`. Legs 0 to 2 run from
            front to back on the right, and 3 to 5 from back to front on the left.
        slope: The ground's rise ahead, in radians.
        duration: The seconds that each walk lasts.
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
        isa: Isa = "auto",
    ) -> None:
        options = filled(
            c.abot_hexapod_options,
            c.abot_hexapod_options_init,
            slope=slope,
            duration=duration,
            isa=abot_isa.named("isa", isa),
        )
        legs = dict(legs or {})
        for leg, state in legs.items():
            index = integer("a leg", leg, 0, c.ABOT_HEXAPOD_LEGS - 1)
            options.legs[index] = c.abot_leg_state.named(f"legs[{leg}]", state)
        self._handle = Handle(c.abot_hexapod_destroy).made_by(c.abot_hexapod_create, options)
        self._options: dict[str, Any] = dict(legs=legs, slope=slope, duration=duration, isa=isa)

    def walk(self, gaits: ArrayLike) -> Walks:
        """Walks gaits, with shape (gaits, 36). Multiples of 16 waste nothing."""
        gaits = converted("gaits", gaits, (None, self.PARAMETERS))
        walks = np.empty(len(gaits), np.dtype(c.abot_walk))
        step = 16 * (1 + int(_SIMULATED_SECONDS_A_CALL / 16 / self._options["duration"]))
        for start in range(0, len(gaits), step):
            some, results = gaits[start : start + step], walks[start : start + step]
            try:
                c.abot_hexapod_walk.unlocked(self._handle, some, len(some), results, walks.itemsize)
            except ArgumentError as error:
                raise ArgumentError(f"from gait {start}: {error}" if start else error) from None
        measures = {name: walks[name] for name in ("distance", "sideways", "heading", "duty")}
        return Walks(fell=walks["fell"] != 0, **measures)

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
