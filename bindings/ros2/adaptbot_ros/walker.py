"""The node that runs the walker, or its guard."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import Float64MultiArray
from std_srvs.srv import Trigger

from adaptbot import ArgumentError
from adaptbot._core.arrays import Array
from adaptbot.legged import Robot, Walker
from adaptbot_ros.node import Reporter, run, sensor_data, waiting_in
from adaptbot_ros.pilot import Inputs, Pilot
from adaptbot_ros.readings import TICK, Frames, Joints, Topic, command_of, targets_of
from adaptbot_ros.status import Status

_PATIENCE = 4
"""Seconds with no tick, as in a paused simulator, after which a node that is leaving just ends."""


def _places(robot: Sequence[str], controller: Sequence[str]) -> list[int]:
    """Where each of the robot's joints is among the controller's."""
    if sorted(robot) != sorted(map(str, controller)):
        lacking = ", ".join(x for x in robot if x not in controller) or "none"
        others = ", ".join(str(x) for x in controller if x not in robot) or "none"
        raise ArgumentError(
            "the parameter joints must list each of the robot's joints once, in the controller's "
            f"order (missing: {lacking}; unknown: {others})"
        )
    return [controller.index(name) for name in robot]


class WalkerNode(Reporter):
    """Joins a `Pilot` to its topics."""

    def __init__(self) -> None:
        super().__init__("adaptbot_walker")
        robot = Robot.load(self.setting("robot", str))
        joints = self.setting("joints", list)
        places = _places(robot.joint_names, joints)
        self._order = [robot.joint_names.index(name) for name in joints]
        guard = self.setting("guard", str, "none")
        if guard not in ("none", "take_over", "report"):
            raise ArgumentError(f"guard must be none, take_over or report (got {guard!r})")
        new_walker = partial(
            Walker,
            robot,
            guard="take_over" if guard == "none" else guard,
            delay=self.setting("delay", int, 1),
            samples=self.setting("samples", int, 48),
        )

        self._queues: list[tuple[Any, Topic]] = []
        frames = Frames(self.setting("base_frame", str, "base_link"), self._imu_rpy())
        twist = TwistStamped if self.setting("stamped_cmd_vel", bool, False) else Twist
        targets = None
        if guard != "none":
            read = partial(targets_of, places=places)
            targets = self._topic(Float64MultiArray, "targets", read, 0.1)
        self._joints = Joints(robot.joint_names)
        inputs = Inputs(
            joints=self._joints,
            imu=self._topic(Imu, "imu/data", frames.attitude, 0.05),
            cmd_vel=self._topic(twist, "cmd_vel", command_of, 0.5),
            odom=self._topic(Odometry, "odom", frames.velocity, 0.5),
            targets=targets,
        )
        self._pilot, self._ticked = Pilot(new_walker, inputs), time.monotonic()

        # Reliable, since the controller's subscription takes its middleware's default.
        self._commands = self.create_publisher(
            Float64MultiArray, "forward_position_controller/commands", 1
        )
        self._joint_states = self.create_subscription(
            JointState, "joint_states", self._on_joints, sensor_data(2 * len(joints))
        )
        # A timer on the system's clock would stop when that is set back.
        self._timer_clock = self.get_clock() if self.uses_sim_time else self.steady_clock
        self.create_timer(TICK, self._on_timer, clock=self._timer_clock)
        if inputs.targets:
            self.create_service(Trigger, "~/hand_back", self._hand_back)

    def _imu_rpy(self) -> list[float]:
        angles: list[float] = self.setting("imu_rpy", list, [])
        is_sound = all(isinstance(x, int | float) and abs(x) <= math.tau for x in angles)
        if len(angles) not in (0, 3) or not is_sound:
            raise ArgumentError(f"imu_rpy must be three angles in radians (got {angles})")
        return angles

    def _topic(self, kind: type, name: str, read: Callable[[Any], Any], usual: float) -> Topic:
        """One that is read at each tick, with a parameter for its timeout."""
        key = f"{name.partition('/')[0]}_timeout"
        timeout = self.setting(key, float, usual)
        if not TICK <= timeout <= 3600:
            raise ArgumentError(f"{key} must be from 0.01 to 3600 seconds (got {timeout})")
        topic = Topic(read, timeout)
        self._queues.append((self.queue(kind, name, 1), topic))
        return topic

    def _on_joints(self, first: JointState) -> None:
        """A node that has fallen behind skips to the newest readings."""
        now = self._timer_clock.now().nanoseconds / 1e9
        for message in first, *(x for x, _ in waiting_in(self._joint_states)):
            self._joints.take(message, now)
        if self._pilot.is_due:
            self._tick(self._pilot.step)

    def _on_timer(self) -> None:
        if self._pilot.count_silence():
            self._tick(self._pilot.step_blindly)

    def _tick(self, step: Callable[[], Array | None]) -> None:
        for queue, topic in self._queues:
            for message, _ in waiting_in(queue):
                topic.take(message)
        if (targets := step()) is not None:
            self._commands.publish(Float64MultiArray(data=targets[self._order].tolist()))
        self._ticked, self.is_done = time.monotonic(), self._pilot.has_left

    def _hand_back(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success = self._pilot.hand_back()
        response.message = "" if response.success else "your controller is sending no targets"
        return response

    def statuses(self) -> dict[str, Status]:
        if self._pilot.is_leaving and time.monotonic() - self._ticked > _PATIENCE:
            self.is_done = True
        return self._pilot.statuses()

    def leave(self) -> None:
        self._pilot.leave()
        self._ticked, self.is_done = time.monotonic(), self._pilot.has_left


def main() -> int:
    return run(WalkerNode)
