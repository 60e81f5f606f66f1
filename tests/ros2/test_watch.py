"""The watching node, with a baseline that the command learnt from a bag."""

import json
import signal

import numpy as np
import pytest
from graph import stamp
from hardware import trot
from recordings import EPOCH, Maker, write_bag
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray, Header

from adaptbot.cli import main
from adaptbot.legged import World
from adaptbot.legged._course import Hardware, Sensors
from adaptbot_ros.status import ERROR, OK, STALE, WARN

JOINT, COMMANDS = "hind_left_thigh", "/servos/commands"


def walk(robot, ticks, dies_at=None, seed=0):
    """Each tick's angles and speeds, and the targets that answer them."""
    world, sensors = World(robot), Sensors(Hardware(), np.random.default_rng(seed))
    rows, last = [], robot.stance
    for tick in range(ticks):
        if tick == dies_at:
            world.damage({JOINT: "dead"})
        x, targets = sensors.read(world), trot(robot, tick, min(tick / 400, 0.25))
        rows.append((x["angles"], x["speeds"], targets))
        world.step(last)
        last = targets
    return rows[200:]


def record(path, robot, rows):
    maker, messages = Maker(), []
    for tick, (angles, speeds, targets) in enumerate(rows):
        joints = maker.joints(tick / 100, robot.joint_names, angles, speeds)
        messages += (
            (tick / 100, "/joint_states", joints),
            (tick / 100, COMMANDS, maker.array(targets)),
        )
    return str(write_bag(path, messages))


@pytest.fixture(scope="module")
def baseline(tmp_path_factory, robot):
    folder = tmp_path_factory.mktemp("baseline")
    bag, path = record(folder / "bag", robot, walk(robot, 2200)), str(folder / "healthy.abot")
    channels = "--signals", "/joint_states.position", "--commands", COMMANDS
    assert main(["watch", bag, "--baseline", bag, *channels, "--save-baseline", path]) == 0
    return path


class Player:
    """Publishes rows, with the joints in a new order each time."""

    def __init__(self, graph, robot, baseline):
        self.graph, self.names, self.ticks = graph, np.array(robot.joint_names), 100 * EPOCH
        self.random = np.random.default_rng(0)
        graph.launch("watch", [graph.clock], baseline=baseline, use_sim_time="true")
        graph.expect("topics", STALE, f"nothing publishes '/joint_states', '{COMMANDS}'")
        self.joints = graph.node.create_publisher(JointState, "/joint_states", 10)
        self.commands = graph.node.create_publisher(Float64MultiArray, COMMANDS, 10)
        graph.until(lambda: all(x.get_subscription_count() for x in (self.joints, self.commands)))
        graph.expect("topics", STALE, "waiting for '/joint_states.position[front_left")

    def play(self, rows):
        for angles, _, targets in rows:
            self.graph.set_clock(self.ticks)
            order, header = self.random.permutation(len(angles)), Header(stamp=stamp(self.ticks))
            names, angles = self.names[order].tolist(), angles[order].tolist()
            self.joints.publish(JointState(header=header, name=names, position=angles))
            self.commands.publish(Float64MultiArray(data=targets.tolist()))
            self.ticks += 1
            if self.ticks % 10 == 0:  # or the socket could overflow
                self.graph.settle()


def test_it_raises_the_alarm_that_the_command_does(graph, robot, baseline, capsys):
    rows = walk(robot, 600, dies_at=500, seed=1)
    assert main(["watch", record("today", robot, rows), "--baseline", baseline, "--json"]) == 1
    (alarm,) = map(json.loads, capsys.readouterr().out.splitlines())
    assert alarm["time"] > EPOCH + 3 and JOINT in alarm["channels"][0]

    player = Player(graph, robot, baseline)
    player.play(rows[:300])
    graph.expect("signals", OK, "as in the baseline")
    player.play(rows[300:])
    status = graph.expect("signals", ERROR, JOINT)
    values = {x.key: x.value for x in status.values}
    assert alarm["message"].startswith(status.message) and values["alarms"] == "1"
    assert values["channels"] == ", ".join(alarm["channels"])
    graph.process.send_signal(signal.SIGINT)
    assert graph.process.wait() == 0


def test_it_says_when_it_cannot_judge_and_goes_on(graph, robot, baseline):
    rows, player = walk(robot, 800, seed=2), Player(graph, robot, baseline)
    player.play(rows[:100])
    graph.expect("topics", OK, "fresh")

    def is_stale():
        player.ticks += 100
        graph.set_clock(player.ticks)
        return graph.statuses["topics"].level == STALE

    graph.until(is_stale)
    graph.expect("signals", STALE, "not all are being judged")
    player.ticks = 1000  # the simulator starts again
    player.play(rows[100:200])
    player.play([(np.append(np.inf, angles[1:]), *rest) for angles, *rest in rows[200:300]])
    graph.expect("topics", WARN, "cannot judge '/joint_states.position[front_left")
    player.play(rows[300:])
    status = graph.expect("signals", OK, "as in the baseline")
    assert {x.key: x.value for x in status.values}["alarms"] == "0"
