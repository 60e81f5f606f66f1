"""What the walker's node makes of messages, with no graph."""

from functools import partial

import numpy as np
import pytest
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Twist, TwistStamped
from hardware import imu_message, vector
from nav_msgs.msg import Odometry
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray, Header

from adaptbot.legged import Walker
from adaptbot_ros.pilot import Inputs, Pilot
from adaptbot_ros.readings import Frames, Joints, Topic, Unusable, command_of, targets_of
from adaptbot_ros.status import ERROR, OK, WARN

LEVEL = 1, 0, 0, 0


class Bench:
    """A pilot whose robot never moves."""

    def __init__(self, robot, is_guard=False):
        frames, guarded = Frames("base_link", []), partial(targets_of, places=range(12))
        self.inputs = Inputs(
            joints=Joints(robot.joint_names),
            imu=Topic(frames.attitude, 0.05),
            cmd_vel=Topic(command_of, 0.5),
            odom=Topic(frames.velocity, 0.5),
            targets=Topic(guarded, 0.1) if is_guard else None,
        )
        self.pilot = Pilot(partial(Walker, robot, samples=4), self.inputs)
        self.joints = JointState(name=robot.joint_names, position=robot.stance.tolist())
        self.imu, self.twist = imu_message(LEVEL, (0, 0, 0)), Twist()
        self.time, self.sent, self.times = 1000.0, [], []

    def run(self, seconds, rate=100, jitter=0.0, has_timer=True, has_stamps=True):
        count = round(seconds * rate)
        stamps = np.arange(count) / rate + np.random.default_rng(0).uniform(0, jitter, count)
        timers = np.arange(round(100 * seconds) * has_timer) / 100
        for time, is_timer in sorted([(x, False) for x in stamps] + [(x, True) for x in timers]):
            if not is_timer:
                seconds_, nanoseconds = divmod(round((self.time + time) * 1e9 * has_stamps), 10**9)
                self.joints.header = Header(stamp=Time(sec=seconds_, nanosec=nanoseconds))
                self.inputs.joints.take(self.joints, self.time + time)
            if self.pilot.count_silence() if is_timer else self.pilot.is_due:
                self.inputs.imu.take(self.imu)
                self.inputs.cmd_vel.take(self.twist)
                targets = self.pilot.step_blindly() if is_timer else self.pilot.step()
                if targets is not None:
                    self.sent.append(targets)
                    self.times.append(time)
        self.time += seconds
        return self.pilot.statuses()["control"][:2]


@pytest.mark.parametrize("has_stamps", [True, False])
@pytest.mark.parametrize("rate", [99, 100, 101, 200, 250, 333, 400, 500, 1000])
def test_any_rate_from_100_hz_gives_100_ticks_a_second(robot, rate, has_stamps):
    bench = Bench(robot)
    assert bench.run(1, rate, 0.2 / rate, has_stamps=has_stamps) == (OK, "standing")
    assert np.diff(bench.times).mean() == pytest.approx(0.01, rel=0.02)


def test_it_sends_nothing_while_anything_is_amiss(robot):
    def waits(words, spoil=lambda _: None, **options):
        bench = Bench(robot)
        spoil(bench)
        level, message = bench.run(0.5, **options)
        assert level == WARN and words in message and not bench.sent, message

    waits("100 Hz or more", rate=50)
    waits("/clock", has_timer=False)
    waits("no orientation", lambda x: x.imu.orientation_covariance.fill(-1))
    waits("no angular velocity", lambda x: x.imu.angular_velocity_covariance.fill(-1))
    waits("give imu_rpy", lambda x: setattr(x.imu.header, "frame_id", "imu_link"))
    waits("imu_rpy is wrong", lambda x: setattr(x, "imu", imu_message((0, 1, 0, 0), (0, 0, 0))))
    waits("length 1", lambda x: setattr(x.imu.orientation, "w", 0.0))
    waits("not finite", lambda x: setattr(x.imu.orientation, "w", np.nan))
    waits("imu: nothing new", lambda x: setattr(x.imu.header.stamp, "sec", 5))
    waits("cmd_vel: its command is not finite", lambda x: setattr(x.twist.angular, "z", np.inf))
    waits("no joint has", lambda x: x.joints.position.pop())
    waits(f"for {robot.joint_names[3]}", lambda x: x.joints.position.__setitem__(3, np.nan))
    waits(
        "past its stop", lambda x: setattr(x.joints, "position", np.degrees(robot.stance).tolist())
    )


def test_targets_do_not_run_away_from_an_inactive_controller(robot):
    bench = Bench(robot)
    bench.joints.position = (1.6 * robot.stance).tolist()
    said = {bench.run(0.05) for _ in range(40)}
    assert (WARN, "waiting; the joints do not follow: is the controller active?") in said
    assert 0.25 < np.abs(bench.sent - 1.6 * robot.stance).max() <= 0.3


def test_absurd_numbers_are_bad_readings_and_pass(robot):
    bench = Bench(robot)
    bench.run(0.2)
    bench.imu.angular_velocity.x = bench.twist.linear.x = bench.joints.position[0] = 1e300
    assert bench.run(0.2)[0] == ERROR and np.abs(bench.sent - robot.stance).max() < 0.5
    bench.imu.angular_velocity.x = bench.twist.linear.x = 0.0
    bench.joints.position = robot.stance.tolist()
    assert bench.run(0.1)[0] == WARN and bench.run(1) == (OK, "standing")


@pytest.mark.parametrize("is_leaving", [False, True])
def test_the_guard_leaves_lying_a_robot_that_was_laid_down(robot, is_leaving):
    bench, lying = Bench(robot, is_guard=True), 1.5 * robot.stance
    bench.joints.position = lying.tolist()
    bench.inputs.targets.take(Float64MultiArray(data=lying.tolist()))
    bench.run(0.05)
    if is_leaving:
        bench.pilot.leave()
    assert bench.run(1.6) == (WARN, "holding your last targets")
    assert np.all(bench.sent == lying) and bench.pilot.has_left == is_leaving


def test_any_mounting_of_the_imu_gives_the_trunks_attitude():
    random, north_east_down = np.random.default_rng(0), Rotation.from_rotvec((np.pi, 0, 0))
    for frame in ["imu_link", "imu_link_ned"] * 25:
        rpy, rates = random.uniform(-3, 3, (2, 3))
        seen = trunk = Rotation.from_quat(random.normal(size=4))
        if frame.endswith("ned"):
            seen = north_east_down * trunk
        message = imu_message(np.roll(seen.as_quat(), 1), rates, rpy, frame)
        orientation, turning = Frames("base_link", rpy.tolist()).attitude(message)
        assert (Rotation.from_quat(np.roll(orientation, -1)) * trunk.inv()).magnitude() < 1e-9
        np.testing.assert_allclose(turning, rates)


def test_twists_and_targets():
    twist = Twist(linear=vector((1, 2, 3)), angular=vector((4, 5, 6)))
    for message in twist, TwistStamped(twist=twist):
        assert command_of(message).tolist() == [1, 2, 6]
    odometry = Odometry(child_frame_id="base_link")
    odometry.twist.twist, odometry.pose.pose.orientation.z = twist, 1.0
    assert Frames("base_link", []).velocity(odometry).tolist() == [1, 2, 3]
    with pytest.raises(Unusable, match="'base_link', not 'trunk'"):
        Frames("trunk", []).velocity(odometry)
    for data, words in ([1.0], "1 targets for 2"), ([1.0, np.nan], "not finite"):
        with pytest.raises(Unusable, match=words):
            targets_of(Float64MultiArray(data=data), [1, 0])


@pytest.mark.parametrize("speeds", [[], [1.0], [0.0, 0.0], [1.0, np.nan], [1.0, 2.0]])
def test_speeds_count_only_if_the_driver_has_them(speeds):
    joints = Joints(["a", "b"])
    joints.take(JointState(name=["b", "a"], position=[3.0, 4.0], velocity=speeds), 0)
    assert joints.angles.tolist() == [4, 3] and not joints.missing
    assert joints.speeds.tolist() == [2, 1] if speeds == [1, 2] else joints.speeds is None
