"""What both nodes do: read parameters, take messages, publish diagnostics, start and stop."""

import difflib
import gc
import signal
from collections.abc import Callable, Iterator
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import SetParametersResult
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.logging import get_logger
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions

from adaptbot import ArgumentError, Error
from adaptbot_ros.status import ERROR, OK, Status

LOOKS_A_SECOND = 10
"""At the statuses. They are published on a change, and once a second as REP 107 asks."""


def sensor_data(depth: int) -> QoSProfile:
    """Best effort and volatile, which matches any publisher."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)


def waiting_in(subscription: Any) -> Iterator[tuple[Any, dict[str, int]]]:
    """Takes a queue's messages, each with the times at which DDS sent and received it."""
    with subscription.handle:
        for _ in range(subscription.qos_profile.depth):
            if not (taken := subscription.handle.take_message(subscription.msg_type, False)):
                break
            yield taken


class _NeverRun(ReentrantCallbackGroup):
    def can_execute(self, entity: object) -> bool:
        return False


class Reporter(Node):
    """A node that publishes its `statuses`, and whose parameters are fixed once it runs."""

    def __init__(self, name: str) -> None:
        super().__init__(name, automatically_declare_parameters_from_overrides=True)
        self.uses_sim_time: bool = self.get_parameter("use_sim_time").value
        self.steady_clock = Clock(clock_type=ClockType.STEADY_TIME)
        self.is_done = False
        self._known = {"use_sim_time"}
        self._said: dict[str, tuple[bytes, str]] = {}
        self._quiet_looks = 0
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.create_timer(1 / LOOKS_A_SECOND, self._report, clock=self.steady_clock)

    def setting(self, name: str, kind: type, default: object = None) -> Any:
        """A parameter, which is needed if it has no default. A whole number will do for a float."""
        self._known.add(name)
        if not self.has_parameter(name):
            if default is None:
                raise ArgumentError(f"the parameter {name} is needed")
            return self.declare_parameter(name, default).value
        value = self.get_parameter(name).value
        if hasattr(value, "tolist"):
            value = value.tolist()
        if type(value) is not kind and (type(value), kind) != (int, float):
            raise ArgumentError(f"{name} must be of type {kind.__name__} (got {value!r})")
        return value

    def fix_settings(self) -> None:
        """Refuses a misspelt parameter, and any later change. Others may be other nodes'."""
        for name in self.get_parameters_by_prefix("").keys() - self._known:
            for near in difflib.get_close_matches(name.lower(), self._known, 1, 0.8):
                raise ArgumentError(f"there is no parameter {name}: did you mean {near}?")
        refusal = SetParametersResult(successful=False, reason="restart the node to change it")
        self.add_on_set_parameters_callback(lambda _: refusal)

    def queue(self, kind: type, topic: str, depth: int) -> Any:
        """A subscription to read by `waiting_in`. A callback costs far more than its message."""
        return self.create_subscription(
            kind, topic, lambda _: None, sensor_data(depth), callback_group=_NeverRun()
        )

    @property
    def seconds(self) -> float:
        """By ROS's clock."""
        return float(self.get_clock().now().nanoseconds / 1e9)

    def statuses(self) -> dict[str, Status]:
        """By the name of each part."""
        raise NotImplementedError

    def leave(self) -> None:
        """Answers a signal to stop. The node runs until `is_done`."""
        self.is_done = True

    def _report(self) -> None:
        statuses = self.statuses()
        said = {part: (x.level, x.message) for part, x in statuses.items()}
        self._quiet_looks += 1
        if said == self._said and self._quiet_looks < LOOKS_A_SECOND:
            return
        for part, status in statuses.items():
            if said[part] != self._said.get(part):
                self._log(f"{part}: {status.message}", status.level)
        self._said, self._quiet_looks = said, 0
        array = DiagnosticArray(status=[self._message(*pair) for pair in statuses.items()])
        array.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(array)

    def _message(self, part: str, status: Status) -> DiagnosticStatus:
        return DiagnosticStatus(
            level=status.level,
            name=f"{self.get_fully_qualified_name()[1:]}: {part}",
            message=status.message,
            values=[KeyValue(key=key, value=str(x)) for key, x in status.values.items()],
        )

    def _log(self, line: str, level: bytes) -> None:
        # rclpy refuses two severities from one line of code.
        if level == OK:
            self.get_logger().info(line)
        elif level == ERROR:
            self.get_logger().error(line)
        else:
            self.get_logger().warning(line)


def run(make: Callable[[], Reporter]) -> int:
    """Runs a node until a signal stops it, and gives the exit status."""
    # rclpy's own handlers would end all publishing before the robot has stopped.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = make()
        node.fix_settings()
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            signal.signal(number, lambda *_: node.leave())
        gc.freeze()  # a full collection of all that was imported would take several ticks
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        while not node.is_done:
            executor.spin_once()
        node.destroy_node()
    except (Error, OSError) as error:
        get_logger("adaptbot").fatal(str(error))
        return 2
    finally:
        rclpy.shutdown()
    return 0
