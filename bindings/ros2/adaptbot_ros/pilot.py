"""When the walker steps, on what, and what is said of it. Nothing here waits or publishes."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from adaptbot._core.arrays import Array
from adaptbot.legged import Walker
from adaptbot_ros.readings import SILENT_TICKS, TICK, Attitude, Joints, Topic
from adaptbot_ros.status import ERROR, OK, STALE, WARN, Status

# All of these are chosen, not derived.
_EARLY = 0.0035
"""Seconds by which a reading may come before its tick. No usual rate has one on this edge."""
_IN_STEP = 0.008
"""Seconds by which it may come late, before the ticks are counted afresh from it."""
_LATE = 0.016
"""Seconds between ticks, beyond which the walker says that one was missed."""
_STEADY_TICKS = 10
"""With all in order, before the robot first moves."""
_LEAVING_TICKS = 150
"""The fastest walk takes 100 to slow to a stand."""
_MOST_HICCUPS = 5
"""Missed ticks and bad readings in a second, before there is a warning."""
_LEAD, _FOLLOWING = 0.3, 0.03
"""Radians. By the time that a rising target has moved the first, a joint must move the second."""

_STAND = np.zeros(3)
_BLIND = Attitude(np.full(4, np.nan), np.full(3, np.nan))


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """The topics."""

    joints: Joints
    imu: Topic
    cmd_vel: Topic
    odom: Topic
    targets: Topic | None
    """Those of the controller to guard, if there is one."""


class Pilot:
    """Steps on the joints' readings, which keeps the delay least and constant, or blindly without.

    `step` and `step_blindly` give the targets to send, if any.
    """

    def __init__(self, new_walker: Callable[[], Walker], inputs: Inputs) -> None:
        self._new_walker, self._inputs = new_walker, inputs
        self._walker, self._has_started = new_walker(), False
        self._time = self._due = math.nan  # of the last tick and the next, by the joints' clock
        self._silent_ticks = self._steady_ticks = 0
        self._has_timer = False
        self._joints_problem = self._obstacle = "nothing has come"
        self._origin = inputs.joints.angles.copy()
        self._theirs: Array | None = None
        self._was_walking = self._has_taken_over = False
        self._ticks_left: float = math.inf
        self._hiccups = deque[str](maxlen=round(1 / TICK))

    @property
    def is_due(self) -> bool:
        """Whether the joints' readings make a tick. A clock that is set back makes one at once."""
        joints = self._inputs.joints
        return not (self._time <= joints.time < self._due - _EARLY or joints.missing)

    def step(self) -> Array | None:
        """The tick that `is_due`."""
        joints = self._inputs.joints
        is_late = joints.time - self._time > _LATE
        is_in_step = abs(joints.time - self._due) < _IN_STEP
        self._time, self._due = joints.time, (self._due if is_in_step else joints.time) + TICK
        self._silent_ticks, self._joints_problem = 0, ""
        joints.grow_older(SILENT_TICKS)
        return self._tick(joints.angles, is_late)

    def count_silence(self) -> bool:
        """Call it every 10 ms. Gives whether it is time to `step_blindly`."""
        self._inputs.joints.grow_older()
        self._has_timer = True
        self._silent_ticks += 1
        return self._silent_ticks >= SILENT_TICKS

    def step_blindly(self) -> Array | None:
        """A tick with no readings of the joints."""
        joints = self._inputs.joints
        if not (missing := joints.missing):
            self._joints_problem = "its stamps advance too slowly: is use_sim_time right?"
        elif len(missing) == len(joints.angles):
            self._joints_problem = "no joint has a new position"
        else:
            self._joints_problem = f"there is no new position for {', '.join(missing)}"
        return self._tick(np.full_like(joints.angles, np.nan), is_late=False)

    def _tick(self, angles: Array, is_late: bool) -> Array | None:
        inputs = self._inputs
        if inputs.targets:
            targets = self._guard(angles, inputs.targets)
        else:
            targets = self._walk(angles) if self._has_started else self._start(angles, is_late)
        for topic in inputs.imu, inputs.cmd_vel, inputs.odom, inputs.targets:
            if topic:
                topic.age += 1
        self._ticks_left -= 1
        return targets

    def _step(self, angles: Array, command: Array, targets: Array | None = None) -> Array:
        inputs, walker = self._inputs, self._walker
        attitude = inputs.imu.value or _BLIND
        targets = walker.step(
            angles=angles,
            speeds=inputs.joints.speeds,
            orientation=attitude.orientation,
            angular_velocity=attitude.angular_velocity,
            velocity=None if inputs.odom.age else inputs.odom.value,  # it estimates between
            command=command,
            time=None if self._joints_problem else self._time,
            targets=targets,
        )
        is_missed = walker.mode == "missed_tick"
        self._hiccups.append("ticks are being missed" if is_missed else walker.reason)
        return targets

    @property
    def _command(self) -> Array:
        command = self._inputs.cmd_vel.value
        return _STAND if command is None or self.is_leaving else command

    def _start(self, angles: Array, is_late: bool) -> Array | None:
        """Sends nothing until all is in order, so the servos stay as they are."""
        if obstacle := self._find_obstacle(is_late):
            return self._wait(obstacle)
        self._steady_ticks += 1
        if self._steady_ticks < _STEADY_TICKS:
            return None
        self._walker, self._origin = self._new_walker(), angles.copy()
        targets = self._step(angles, _STAND)
        if self._walker.reason:
            return self._wait(self._walker.reason)
        self._has_started = True
        return targets

    def _wait(self, obstacle: str) -> Array | None:
        self._has_started, self._steady_ticks, self._obstacle = False, 0, obstacle
        return None

    def _find_obstacle(self, is_late: bool) -> str:
        inputs = self._inputs
        if not self._has_timer:
            return "/clock: nothing has come"
        if self._joints_problem or is_late:
            return f"joint_states: {self._joints_problem or 'it must come at 100 Hz or more'}"
        if inputs.imu.problem:
            return f"imu: {inputs.imu.problem}"
        _, x, y, _ = inputs.imu.value.orientation
        if x * x + y * y > math.sin(math.radians(60) / 2) ** 2:
            return "imu: the trunk is tilted past 60°, or imu_rpy is wrong"
        return inputs.cmd_vel.problem and f"cmd_vel: {inputs.cmd_vel.problem}"

    def _walk(self, angles: Array) -> Array | None:
        targets = self._step(angles, self._command)
        # A controller that is activated late would jump to targets that had gone on without it.
        if self._walker.mode == "rising":
            led, followed = (np.abs(x - self._origin).max() for x in (targets, angles))
            if led > _LEAD and followed < _FOLLOWING:
                return self._wait("the joints do not follow: is the controller active?")
        return targets

    def _guard(self, angles: Array, topic: Topic) -> Array | None:
        """If the controller falls silent, a robot that was walking is brought to a stand.

        Any other keeps its last targets, since it may have been laid down.
        """
        command = self._command
        if topic.value is not None and not self.is_leaving:
            self._theirs, self._was_walking = topic.value, bool(command.any())
        elif self._theirs is None:
            return self._wait(f"targets: {topic.problem}")
        elif self._was_walking and not self._has_taken_over:
            return self._step(angles, _STAND)
        targets = self._step(angles, command, self._theirs)
        self._has_started, self._has_taken_over = True, self._walker.is_in_control
        return targets

    def hand_back(self) -> bool:
        """Passes the controller's targets again, if it is sending any."""
        if not self._inputs.targets or self._inputs.targets.problem:
            return False
        self._walker.hand_back()
        return True

    def leave(self) -> None:
        """Brings the robot to a stand, since the servos will hold the last targets for good."""
        self._ticks_left = min(self._ticks_left, _LEAVING_TICKS)

    @property
    def is_leaving(self) -> bool:
        return self._ticks_left < math.inf

    @property
    def has_left(self) -> bool:
        return self.is_leaving and (self._ticks_left <= 0 or not self._has_started)

    def statuses(self) -> dict[str, Status]:
        """By the name of each part."""
        inputs = self._inputs
        problems = {
            "joint_states": (STALE, self._joints_problem),
            "imu": (STALE, inputs.imu.problem),
            "cmd_vel": (WARN, inputs.cmd_vel.problem),
        }
        if inputs.odom.has_spoken:
            problems["odom"] = WARN, inputs.odom.problem
        if inputs.targets:
            problems["targets"] = STALE, inputs.targets.problem
        topics = {name: Status(*x) if x[1] else Status(OK, "fresh") for name, x in problems.items()}
        return {"control": self._control(), "motors": self._motors(), **topics}

    def _control(self) -> Status:
        if not self._has_started:
            return Status(WARN, f"waiting; {self._obstacle}")
        walker, inputs = self._walker, self._inputs
        hiccups = [x for x in self._hiccups if x]
        if not walker.is_in_control:
            doing = "holding your last targets" if self._is_abandoned else "passing your targets"
        elif walker.mode == "rising":
            doing = "rising"
        elif self._has_taken_over:
            doing = "it has taken over"
        else:
            is_walking = self._command.any() and not (walker.reason or self._is_abandoned)
            doing = "walking" if is_walking else "standing"
        if walker.reason:
            stale = "joint_states" if self._joints_problem else inputs.imu.problem and "imu"
            cause = f"it is blind without {stale}" if stale else walker.reason
            return Status(ERROR, f"{doing}; {cause}")
        if walker.mode == "fallen":
            return Status(ERROR, "the robot has fallen")
        if len(hiccups) > _MOST_HICCUPS:
            return Status(WARN, f"{doing}; in the last second, {hiccups[-1]}")
        return Status(WARN if self._has_taken_over or self._is_abandoned else OK, doing)

    @property
    def _is_abandoned(self) -> bool:
        return bool(self._inputs.targets and self._inputs.targets.problem)

    def _motors(self) -> Status:
        if faults := {x.joint: x.kind for x in self._walker.faults}:
            return Status(ERROR, ", ".join(f"{x} is {kind}" for x, kind in faults.items()), faults)
        if self._walker.is_unexplained:
            return Status(WARN, "the joints move in a way that no failed motor explains")
        return Status(OK, "none is known to have failed")
