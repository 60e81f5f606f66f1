"""The package's files, mistaken parameters, and the tests' own confinement."""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

import adaptbot
from adaptbot.signals import Signals
from adaptbot_ros import walker, watch


def test_colcon_installs_it_under_the_librarys_version(installed):
    share = installed / "adaptbot_ros/share"
    assert (share / "ament_index/resource_index/packages/adaptbot_ros").is_file()
    version = ElementTree.parse(share / "adaptbot_ros/package.xml").findtext("version")
    assert version == adaptbot.__version__


@pytest.fixture
def refusal(monkeypatch, capfd):
    def refusal(node, **parameters):
        given = {name: value for name, value in parameters.items() if value is not None}
        Path("given.yaml").write_text(yaml.dump({"/**": {"ros__parameters": given or {"x": 1}}}))
        monkeypatch.setattr(sys, "argv", ["node", "--ros-args", "--params-file", "given.yaml"])
        assert node.main() == 2
        return capfd.readouterr().err

    return refusal


def test_the_walker_names_a_mistaken_parameter(refusal, robot_file, robot):
    names = list(robot.joint_names)
    for words, mistake in {
        "robot is needed": dict(robot=None),
        "absent.robot": dict(robot="absent.robot"),
        "joints is needed": dict(joints=None),
        f"missing: {names[0]}; unknown: tail": dict(joints=["tail", *names[1:]]),
        "joints once": dict(joints=[*names, names[0]]),
        "none, take_over or report": dict(guard="ignore"),
        "did you mean guard?": dict(gaurd="report"),
        "did you mean imu_rpy?": dict(imu_ryp=[0, 0, 0]),
        "in radians": dict(imu_rpy=[180, 0, 0]),
        "delay must be of type int": dict(delay=0.01),
        "cmd_vel_timeout must be from": dict(cmd_vel_timeout=0),
    }.items():
        assert words in refusal(walker, **dict(robot=str(robot_file), joints=names) | mistake)


def test_the_watcher_needs_a_baseline_of_topics(refusal):
    signals = Signals(["speed"], baseline_rows=100)
    signals.save("early.abot")
    signals.update_many(range(100), [[tick % 3] for tick in range(100)])
    signals.save("table.abot")
    assert "baseline is needed" in refusal(watch)
    assert "still learning" in refusal(watch, baseline="early.abot")
    assert "'speed' names no topic" in refusal(watch, baseline="table.abot")


def test_these_tests_refuse_to_start_without_a_network_of_their_own():
    outside = os.environ | {"ADAPTBOT_OUTER_NETWORK": os.readlink("/proc/self/ns/net")}
    command = sys.executable, "-m", "pytest", "--collect-only", __file__
    done = subprocess.run(command, env=outside, capture_output=True, text=True)
    assert done.returncode and "network namespace of their own" in done.stderr
