"""The test's side of a ROS graph, with the node under test in another process."""

import re
import subprocess
import time
from xml.etree import ElementTree

import rclpy
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import GetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from rosgraph_msgs.msg import Clock

PATIENCE = 120
"""Seconds. Only a test that fails waits so long."""


def stamp(ticks):
    seconds, hundredths = divmod(ticks, 100)
    return Time(sec=seconds, nanosec=hundredths * 10**7)


def launch_command(installed, name, **given):
    """What `ros2 launch` would run for an installed launch file. PyPI has no `launch` to ask."""
    package = installed / "adaptbot_ros"
    launch = ElementTree.parse(package / f"share/adaptbot_ros/launch/{name}.launch.xml").getroot()
    values = {x.get("name"): x.get("default") for x in launch.iter("arg")}
    assert given.keys() <= values.keys()
    values |= {key: str(value) for key, value in given.items()}

    def text(element, key):
        return re.sub(r"\$\(var (\w+)\)", lambda match: values[match[1]], element.get(key))

    (node,) = launch.iter("node")
    command = [package / "lib" / node.get("pkg") / node.get("exec"), "--ros-args"]
    for x in node:
        if x.tag == "remap":
            command += ["-r", f"{x.get('from')}:={text(x, 'to')}"]
        elif x.get("from"):
            command += ["--params-file", text(x, "from")]
        else:
            command += ["-p", f"{x.get('name')}:={text(x, 'value')}"]
    return ["sh", "-c", '. "$0" && exec "$@"', installed / "setup.sh", *command]


class Graph:
    def __init__(self, installed):
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        self.installed, self.process, self.statuses = installed, None, {}
        self.node = rclpy.create_node("robot", start_parameter_services=False)
        self.executor = SingleThreadedExecutor()
        self.executor.add_node(self.node)
        self.clock = self.node.create_publisher(Clock, "/clock", 1)

    def launch(self, name, publishers, **arguments):
        """Starts a node, and waits until it has subscribed to these publishers."""
        self.name = f"adaptbot_{name}"
        self.parameters = self.node.create_client(GetParameters, f"{self.name}/get_parameters")
        self.node.create_subscription(DiagnosticArray, "/diagnostics", self._hear, 10)
        self.process = subprocess.Popen(launch_command(self.installed, name, **arguments))
        self.until(lambda: self.statuses and self.parameters.service_is_ready())
        self.until(lambda: all(x.get_subscription_count() for x in publishers))

    def _hear(self, array):
        self.statuses = {x.name.removeprefix(f"{self.name}: "): x for x in array.status}

    def until(self, is_so):
        end = time.monotonic() + PATIENCE
        while not is_so():
            assert self.process.poll() is None, "the node has ended"
            assert time.monotonic() < end, {name: x.message for name, x in self.statuses.items()}
            self.executor.spin_once(timeout_sec=0.1)

    def call(self, client, request):
        future = client.call_async(request)
        self.until(future.done)
        return future.result()

    def settle(self):
        """Waits until the node has dealt with all that was sent, and with any timer then due."""
        for _ in range(2):
            self.call(self.parameters, GetParameters.Request())

    def set_clock(self, ticks):
        self.clock.publish(Clock(clock=stamp(ticks)))

    def expect(self, part, level, words):
        """Waits for a status, while the simulator's time stands still."""
        self.until(
            lambda: (x := self.statuses.get(part)) and x.level == level and words in x.message
        )
        return self.statuses[part]

    def close(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        self.node.destroy_node()
        rclpy.shutdown()
