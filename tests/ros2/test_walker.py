"""The walker's node, as colcon installs it and as its launch file starts it."""

import signal

import numpy as np
import pytest
from hardware import Body
from std_srvs.srv import Trigger

from adaptbot_ros.status import ERROR, OK, STALE, WARN

JOINT = "front_left_knee"


def stop(body):
    """Sends Ctrl-C, and keeps the robot going for as long as the node answers."""
    count = len(body.sent)
    body.graph.process.send_signal(signal.SIGINT)
    with pytest.raises(AssertionError, match="the node has ended"):
        for _ in range(1000):
            body.tick()
    assert body.graph.process.wait() == 0 and len(body.sent) > count + 100


def test_it_rises_walks_on_through_a_dead_motor_and_stops(graph, robot_file, robot):
    body = Body(graph, robot_file, robot, pose=1.5 * robot.stance)
    body.silent |= {"imu", "cmd_vel"}
    for topic in "imu", "cmd_vel":
        body.run(0.2)
        graph.expect("control", WARN, f"waiting; {topic}: nothing has come")
        assert not body.sent
        body.silent.remove(topic)

    body.start()
    np.testing.assert_allclose(body.sent[0], body.world.data.qpos[7:], atol=0.015)
    body.run(1.4)
    graph.expect("control", OK, "rising")
    assert body.jumps(140).max() < 0.006
    body.run(0.6)
    body.speed = robot.speed
    assert body.run(2) > 0.6 * 2 * robot.speed
    graph.expect("control", OK, "walking")
    assert {x.level for x in graph.statuses.values()} == {OK} and "odom" in graph.statuses

    body.world.damage({JOINT: "dead"})
    body.run(1)
    motors = graph.expect("motors", ERROR, f"{JOINT} is dead")
    assert [(x.key, x.value) for x in motors.values] == [(JOINT, "dead")]
    assert body.run(3) > 0.5 * 3 * robot.speed

    stop(body)
    assert np.linalg.norm(body.world.data.qvel[:2]) < 0.3 * robot.speed and not body.world.fell


def test_it_stands_while_a_topic_is_stale_and_then_walks_again(graph, robot_file, robot):
    body = Body(graph, robot_file, robot, samples=16)
    body.speed, body.has_speeds = 0.6 * robot.speed, False
    body.start()
    body.run(1)
    for silent, topic, level, words in (
        ("imu", "imu", STALE, "nothing new has come for 0.05 s"),
        ("joint_states", "joint_states", STALE, "no joint has a new position"),
        (JOINT, "joint_states", STALE, f"no new position for {JOINT}"),
        ("cmd_vel", "cmd_vel", WARN, "nothing new has come for 0.5 s"),
    ):
        body.silent.add(silent)
        body.run(1.1)
        assert abs(body.run(0.3)) < 0.03
        graph.expect(topic, level, words)
        if level == STALE:
            graph.expect("control", ERROR, f"standing; it is blind without {topic}")
            assert body.jumps(20).max() < 0.01
        else:
            graph.expect("control", OK, "standing")
        body.silent.remove(silent)
        assert body.run(1) > 0.4 * body.speed
        graph.expect(topic, OK, "fresh")

    body.silent.add("odom")
    for jump in -50_000, 1_000_000:
        body.ticks += jump
        assert body.run(0.7) > 0.4 * body.speed
    graph.expect("odom", WARN, "nothing new")
    graph.expect("control", OK, "walking")
    assert graph.statuses["motors"].level == OK


def test_the_guard_passes_targets_until_a_motor_fails(graph, robot_file, robot):
    service = graph.node.create_client(Trigger, "adaptbot_walker/hand_back")
    body = Body(graph, robot_file, robot, guard="take_over")
    body.run(0.1)
    graph.expect("control", WARN, "waiting; targets")
    assert not body.sent and not graph.call(service, Trigger.Request()).success

    def passes(ticks):
        return all(body.tick() or np.array_equal(body.sent[-1], body.theirs) for _ in range(ticks))

    body.silent.clear()
    body.start()
    body.speed = 0.6 * robot.speed
    assert passes(150)
    graph.expect("control", OK, "passing your targets")

    body.silent.add("targets")
    body.run(1)
    assert abs(body.run(0.3)) < 0.03
    graph.expect("targets", STALE, "nothing new")
    graph.expect("control", WARN, "standing")
    body.silent.clear()
    assert passes(100)

    body.world.damage({JOINT: "dead"})
    body.run(1)
    graph.expect("motors", ERROR, JOINT)
    graph.expect("control", WARN, "taken over")
    assert body.run(2) > 0.5 * 2 * body.speed
    assert graph.call(service, Trigger.Request()).success and passes(5)


def test_by_the_real_clock_it_goes_on_sending_when_all_falls_silent(graph, robot_file, robot):
    body = Body(graph, robot_file, robot, sim_time=False, guard="report", stamped_cmd_vel=True)
    body.silent.clear()
    graph.until(lambda: body.publish() or graph.settle() or graph.statuses["cmd_vel"].level == OK)
    graph.expect("control", ERROR, "holding your last targets; it is blind without joint_states")
    count = len(body.sent)
    graph.until(lambda: len(body.sent) > count + 10)
    graph.process.terminate()
    assert graph.process.wait() == 0
