"""A robot in MuJoCo behind ROS topics. It keeps in step with the node, whatever the load."""

from pathlib import Path

import numpy as np
import yaml
from geometry_msgs.msg import Quaternion, Twist, TwistStamped, Vector3
from graph import stamp
from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data, qos_profile_system_default
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import Float64MultiArray, Header

from adaptbot.legged import World
from adaptbot.legged._course import Hardware, Sensors

IMU_RPY = [3.0, 0.4, 1.3]


def vector(values):
    return Vector3(**dict(zip("xyz", map(float, values), strict=True)))


def imu_message(orientation, rates, rpy=(0, 0, 0), frame="base_link", ticks=0):
    """Of an IMU on a trunk with this (w, x, y, z). SciPy turns it, as a URDF's `rpy` would."""
    mounting = Rotation.from_euler("xyz", rpy)
    turn = (Rotation.from_quat(np.roll(orientation, -1)) * mounting).as_quat()
    return Imu(
        header=Header(stamp=stamp(ticks), frame_id=frame),
        orientation=Quaternion(**dict(zip("xyzw", turn.tolist(), strict=True))),
        angular_velocity=vector(mounting.inv().apply(rates)),
    )


def trot(robot, ticks, speed):
    """A controller of the user's own: the plain gait."""
    return robot.gait_targets(np.zeros(robot.gait_size), ticks / 100, (speed, 0, 0))


class Body:
    """Its controller has one order of joints, and its messages others. Its IMU is upside down."""

    def __init__(self, graph, robot_file, robot, *, pose=None, sim_time=True, **parameters):
        self.graph, self.robot, self.world = graph, robot, World(robot, heading=2)
        self.random = np.random.default_rng(0)
        self.sensors = Sensors(Hardware(), self.random)
        self.order = self.random.permutation(len(robot.stance))
        self.targets = robot.stance if pose is None else pose
        for share in np.minimum(np.arange(100) / 50, 1):
            self.world.step(robot.stance + share * (self.targets - robot.stance))
        self.ticks, self.speed, self.has_speeds = 100_000, 0.0, True
        self.silent = {"targets"}
        """Topics and joints."""
        self.sent, self.theirs, self._is_in_step = [], None, False

        node, self.is_stamped = graph.node, "stamped_cmd_vel" in parameters
        twist = TwistStamped if self.is_stamped else Twist
        self.publishers = {
            "joint_states": node.create_publisher(JointState, "legs", 10),
            "imu": node.create_publisher(Imu, "imu_sensor/imu", qos_profile_sensor_data),
            "cmd_vel": node.create_publisher(twist, "cmd_vel", 10),
            "odom": node.create_publisher(Odometry, "odom", 10),
        }
        if "guard" in parameters:
            self.publishers["targets"] = node.create_publisher(Float64MultiArray, "targets", 10)
        node.create_subscription(
            Float64MultiArray, "servos/commands", self._hear, qos_profile_system_default
        )
        joints = [robot.joint_names[index] for index in self.order]
        parameters |= dict(robot=str(robot_file), joints=joints, imu_rpy=IMU_RPY)
        Path("robot.yaml").write_text(
            yaml.dump({"adaptbot_walker": {"ros__parameters": parameters}})
        )
        graph.launch(
            "walker",
            [*self.publishers.values(), *[graph.clock] * sim_time],
            config="robot.yaml",
            joint_states="legs",
            imu="imu_sensor/imu",
            commands="servos/commands",
            use_sim_time=str(sim_time).lower(),
        )

    def _hear(self, message):
        self.sent.append(np.array(message.data)[np.argsort(self.order)])

    def publish(self):
        self.ticks += 1
        self.graph.set_clock(self.ticks)
        x, header = self.sensors.read(self.world), Header(stamp=stamp(self.ticks))
        odometry = Odometry(header=header, child_frame_id="base_link")
        odometry.twist.twist.linear = vector(x["velocity"])
        self.theirs = trot(self.robot, self.ticks, self.speed)
        twist = Twist(linear=vector((self.speed, 0, 0)))
        messages = {
            "imu": imu_message(x["orientation"], x["angular_velocity"], IMU_RPY, "imu", self.ticks),
            "cmd_vel": TwistStamped(header=header, twist=twist) if self.is_stamped else twist,
            "odom": odometry,
            "targets": Float64MultiArray(data=self.theirs[self.order].tolist()),
        }
        for topic in messages.keys() - self.silent:
            self.publishers[topic].publish(messages[topic])
        names = np.array(self.robot.joint_names)
        heard = [i for i in self.random.permutation(len(names)) if names[i] not in self.silent]
        for part in np.array_split(heard, 2) if "joint_states" not in self.silent else ():
            message = JointState(header=header, name=[*names[part].tolist(), "gripper"])
            message.position = [*x["angles"][part].tolist(), 0.0]
            message.velocity = [*x["speeds"][part].tolist(), 0.0] * self.has_speeds
            self.publishers["joint_states"].publish(message)

    def tick(self):
        """Targets take effect a tick late, and hold until the next come."""
        count = len(self.sent)
        is_whole = self.silent.isdisjoint({"joint_states", *self.robot.joint_names})
        self.publish()
        if self._is_in_step and is_whole:
            self.graph.until(lambda: len(self.sent) > count)
        else:
            self.graph.settle()
        self._is_in_step = is_whole and len(self.sent) > count
        self.world.step(self.targets)
        self.targets = self.sent[-1] if self.sent else self.targets

    def start(self):
        for _ in range(500):
            self.tick()
            if self.sent:
                return
        raise AssertionError(self.graph.statuses["control"].message)

    def run(self, seconds):
        """Gives the ground gained along the first heading."""
        start = self.world.state[:2]
        for _ in range(round(100 * seconds)):
            self.tick()
        assert not self.world.fell
        return (self.world.state[:2] - start) @ (np.cos(2), np.sin(2))

    def jumps(self, ticks):
        """The most that a target changed, in each of the last ticks."""
        return np.abs(np.diff(self.sent[-ticks - 1 :], axis=0)).max(axis=1)
