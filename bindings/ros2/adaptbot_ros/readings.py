"""From ROS's messages to the walker's inputs. Ages are in ticks, so no clock upsets them."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from adaptbot._core.arrays import Array

TICK = 0.01
SILENT_TICKS = 3
"""After which the joints' readings are stale. Chosen, so that one lost message is no alarm."""


class Unusable(Exception):
    """A message that says why it cannot be used."""


def _stamp(message: Any) -> float:
    """0 if it has none."""
    header = getattr(message, "header", None)
    return header.stamp.sec + header.stamp.nanosec / 1e9 if header else 0


def _finite(what: str, *values: float) -> Array:
    if not all(map(math.isfinite, values)):
        raise Unusable(f"its {what} is not finite")
    return np.array(values)


class Joints:
    """Gathers every joint's reading, from messages that may each have some, in any order."""

    def __init__(self, names: Sequence[str]) -> None:
        self._places = {name: place for place, name in enumerate(names)}
        self.angles, self._speeds = np.full((2, len(names)), np.nan)
        self.time = math.nan
        """Of the first joint's reading: its stamp, or else its arrival."""
        self._stamps = [0.0] * len(names)
        self._ages = np.full(len(names), SILENT_TICKS)

    def take(self, message: Any, now: float) -> None:
        """Takes a JointState. What is not finite, or has the last stamp again, is not new."""
        names, stamp = message.name, _stamp(message)
        if len(message.position) != len(names):
            return
        speeds = message.velocity if len(message.velocity) == len(names) else [np.nan] * len(names)
        for name, angle, speed in zip(names, message.position, speeds, strict=True):
            place = self._places.get(name)
            if place is None or not math.isfinite(angle) or self._stamps[place] == stamp != 0:
                continue
            self.angles[place], self._speeds[place] = angle, speed
            self._stamps[place], self._ages[place] = stamp, 0
            if place == 0:
                self.time = stamp or now

    @property
    def speeds(self) -> Array | None:
        """A driver that has none leaves them out, or gives NaN or zeros."""
        return self._speeds if np.isfinite(self._speeds).all() and self._speeds.any() else None

    @property
    def missing(self) -> list[str]:
        """The joints with no new reading."""
        return [x for x, age in zip(self._places, self._ages, strict=True) if age >= SILENT_TICKS]

    def grow_older(self, ticks: int = 1) -> None:
        self._ages += ticks


class Topic:
    """The latest message of a topic, as `read` gives it."""

    def __init__(self, read: Callable[[Any], Any], timeout: float) -> None:
        self._read, self._timeout = read, timeout
        self._value: Any = None
        self._stamp, self._complaint = 0.0, "nothing has come"
        self.age = 0
        self.has_spoken = False

    def take(self, message: Any) -> None:
        """One that has the last stamp again is not new."""
        self.has_spoken, stamp = True, _stamp(message)
        if self._stamp == stamp != 0:
            return
        self._stamp, self.age = stamp, 0
        try:
            self._value = self._read(message)
            self._complaint = f"nothing new has come for {self._timeout:g} s"
        except Unusable as error:
            self._value, self._complaint = None, str(error)

    @property
    def value(self) -> Any:
        """None if it is stale or unusable."""
        return self._value if self.age <= round(self._timeout / TICK) else None

    @property
    def problem(self) -> str:
        """Why there is no value."""
        return self._complaint if self.value is None else ""


def _product(a: Sequence[float], b: Sequence[float]) -> tuple[float, ...]:
    """Of quaternions (w, x, y, z)."""
    return (
        a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3],
        a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2],
        a[0] * b[2] - a[1] * b[3] + a[2] * b[0] + a[3] * b[1],
        a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0],
    )


class Attitude(NamedTuple):
    """Of the trunk."""

    orientation: Array
    angular_velocity: Array


class Frames:
    """Turns readings into the trunk's frame.

    Args:
        base: The name of that frame.
        imu_rpy: The IMU's roll, pitch and yaw in it, as in a URDF; or none if they are not known.
    """

    def __init__(self, base: str, imu_rpy: Sequence[float]) -> None:
        self._base, self._is_mounting_known = base, bool(imu_rpy)
        roll, pitch, yaw = (angle / 2 for angle in imu_rpy or (0, 0, 0))
        turned = _product(
            (math.cos(yaw), 0, 0, math.sin(yaw)), (math.cos(pitch), 0, math.sin(pitch), 0)
        )
        self._mounting = w, x, y, z = _product(turned, (math.cos(roll), math.sin(roll), 0, 0))
        self._back = w, -x, -y, -z

    def attitude(self, imu: Any) -> Attitude:
        """An Imu gives its own frame's orientation in the world, and its rates in its own frame."""
        frame, q, rates = imu.header.frame_id, imu.orientation, imu.angular_velocity
        if imu.orientation_covariance[0] == -1:
            raise Unusable("it has no orientation: pass it through a filter that estimates one")
        if imu.angular_velocity_covariance[0] == -1:
            raise Unusable("it has no angular velocity")
        if frame != self._base and not self._is_mounting_known:
            raise Unusable(f"its frame is {frame!r}, not {self._base!r}: give imu_rpy")
        orientation = _product((q.w, q.x, q.y, q.z), self._back)
        if frame.endswith("_ned"):  # its world has z down, by REP 145
            orientation = _product((0, 1, 0, 0), orientation)
        turned = _product(_product(self._mounting, (0, rates.x, rates.y, rates.z)), self._back)
        return Attitude(_finite("orientation", *orientation), _finite("rate of turn", *turned[1:]))

    def velocity(self, odometry: Any) -> Array:
        """An Odometry's twist is in its child frame. Its pose says nothing of the floor."""
        if odometry.child_frame_id != self._base:
            raise Unusable(f"its child frame is {odometry.child_frame_id!r}, not {self._base!r}")
        linear = odometry.twist.twist.linear
        return _finite("velocity", linear.x, linear.y, linear.z)


def command_of(message: Any) -> Array:
    """Of a Twist or a TwistStamped."""
    twist = getattr(message, "twist", message)
    return _finite("command", twist.linear.x, twist.linear.y, twist.angular.z)


def targets_of(message: Any, places: Sequence[int]) -> Array:
    """Of a Float64MultiArray, in which each of the robot's joints has one of `places`."""
    if len(message.data) != len(places):
        raise Unusable(f"it has {len(message.data)} targets for {len(places)} joints")
    return _finite("data", *(message.data[place] for place in places))
