"""Walking a legged robot that may break, or guarding the user's own controller."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from adaptbot._c import walker as c
from adaptbot._c.base import abot_isa
from adaptbot._c.legged import abot_legged_fault
from adaptbot._core.arrays import Array, converted
from adaptbot._core.ffi import filled, real
from adaptbot._core.handle import Handle, Owner, checked
from adaptbot.base import Isa
from adaptbot.legged._robot import FaultKind, Robot

Mode = Literal["walking", "watching", "bad_reading", "missed_tick", "fallen", "rising"]


@dataclass(frozen=True)
class JointFault:
    """A motor that the walker believes has failed."""

    joint: str
    kind: FaultKind


class Walker(Owner):
    """Names failed motors, and plans with that knowledge. Call `step` every 10 ms.

    Args:
        robot: A prepared robot. One without a map has only the plain gait.
        guard: What to do about a fault while `step` is given your controller's targets: "take_over"
            until `hand_back`, or only "report" it. "ignore" never looks for one, even when walking.
        delay: The ticks from giving targets to their taking effect.
        samples: The plans simulated each tick. Time goes with this.
        seed: Decides the planner's noise.
        isa: The vector instructions to use.
    """

    def __init__(
        self,
        robot: Robot,
        *,
        guard: Literal["take_over", "report", "ignore"] = "take_over",
        delay: int = 1,
        samples: int = 48,
        seed: int = 0,
        isa: Isa = "auto",
    ) -> None:
        self._names = checked("robot", robot, Robot).joint_names
        options = filled(
            c.abot_walker_options,
            c.abot_walker_options_init,
            guard=c.abot_walker_guard.named("guard", guard),
            delay=delay,
            samples=samples,
            seed=seed,
            isa=abot_isa.named("isa", isa),
        )
        self._handle = Handle(c.abot_walker_destroy, robot._handle).made_by(
            c.abot_walker_create, robot._handle, options
        )

    def step(
        self,
        *,
        angles: ArrayLike,
        orientation: ArrayLike,
        angular_velocity: ArrayLike,
        command: ArrayLike,
        speeds: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        height: float | None = None,
        acceleration: ArrayLike | None = None,
        time: float | None = None,
        targets: ArrayLike | None = None,
    ) -> Array:
        """The joints' targets, in the order of `joint_names`. Vectors are in the trunk's frame.

        A bad reading raises nothing: the targets are safe, and `mode` and `reason` say why.

        Args:
            orientation: The quaternion (w, x, y, z).
            command: The speeds asked for: forward, leftward, and turning left.
            speeds: Of the joints. Without them, they are taken from the angles.
            velocity: Of the root link's origin. Without it, it is estimated.
            height: Of that origin above the floor. Without it, it is estimated.
            acceleration: The accelerometer's reading, which helps that estimate.
            time: Seconds on any clock, by which a missed tick is known.
            targets: Your own controller's, which are returned unchanged until a motor fails.
        """
        joints = len(self._names)
        given = c.abot_walker_input(joint_count=joints)
        for name, value, size in (
            ("angles", angles, joints),
            ("speeds", speeds, joints),
            ("orientation", orientation, 4),
            ("angular_velocity", angular_velocity, 3),
            ("command", command, 3),
            ("velocity", velocity, 3),
            ("height", None if height is None else [real("height", height)], 1),
            ("acceleration", acceleration, 3),
            ("targets", targets, joints),
        ):
            if value is not None:
                setattr(given, name, converted(name, value, (size,), np.float32))
        if time is not None:
            given.time = ctypes.pointer(ctypes.c_double(real("time", time)))
        result: NDArray[np.float32] = np.empty(joints, np.float32)
        with self._handle.lock:
            c.abot_walker_step.unlocked(self._handle, given, result, joints)
            state = self._state
        if targets is None or state.is_in_control or state.reason:
            return result.astype(float)
        return converted("targets", targets, (joints,)).copy()  # to the last bit

    def hand_back(self) -> None:
        """Passes your targets through again, until one more joint fails."""
        c.abot_walker_hand_back(self._handle)

    @property
    def _state(self) -> c.abot_walker_state:
        return self._handle.get(c.abot_walker_get_state, c.abot_walker_state)

    @property
    def joint_names(self) -> tuple[str, ...]:
        """In the order of every array of angles."""
        return self._names

    @property
    def faults(self) -> list[JointFault]:
        """The motors that it believes have failed."""
        with self._handle.lock:
            kinds = self._state.faults[: len(self._names)]
        pairs = zip(self._names, kinds, strict=True)
        return [JointFault(name, abot_legged_fault(kind).word) for name, kind in pairs if kind]

    @property
    def mode(self) -> Mode:
        """Where the last tick's targets came from, and why."""
        mode: Mode = c.abot_walker_mode(self._state.mode).word
        return mode

    @property
    def reason(self) -> str:
        """With a bad reading, which and how. Otherwise it is empty."""
        return str(self._state.reason.decode())

    @property
    def is_in_control(self) -> bool:
        """Whether the last tick's targets were the walker's own."""
        return bool(self._state.is_in_control)

    @property
    def is_unexplained(self) -> bool:
        """Whether the joints keep moving in a way that no dead, weak or locked motor explains."""
        return bool(self._state.is_unexplained)

    @property
    def velocity(self) -> Array:
        """Its estimate of the trunk's velocity, in the trunk's frame."""
        return np.array(self._state.velocity)

    @property
    def height(self) -> float:
        """Its estimate of the trunk's height above the floor."""
        return float(self._state.height)

    def __repr__(self) -> str:
        faults = ", ".join(f"{each.joint} {each.kind}" for each in self.faults) or "no fault"
        return f"<Walker {self.mode}, with {faults}>"
