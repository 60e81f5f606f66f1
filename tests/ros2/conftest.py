import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1] / "bindings/ros2"
DOMAINS = itertools.count(1)


def is_isolated():
    own = os.readlink("/proc/self/ns/net")
    if os.environ.get("ADAPTBOT_OUTER_NETWORK", own) == own:
        return False
    links = json.loads(subprocess.check_output(["ip", "-json", "link"]))
    return [link["ifname"] for link in links if "UP" in link["flags"]] == ["lo"]


# This comes before any test is imported, and so before rclpy is.
if not is_isolated():
    raise pytest.UsageError("these tests need a network namespace of their own: use tests/ros2/run")

for name in [name for name in os.environ if name.startswith(("ROS_", "RMW_", "FAST"))]:
    del os.environ[name]
os.environ |= {
    "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
    "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",  # as the profile says
    **{f"FAST{x}_DEFAULT_PROFILES_FILE": str(HERE / "loopback.xml") for x in ("DDS", "RTPS")},
}
sys.path.append(str(SOURCE))


@pytest.fixture(autouse=True)
def _on_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROS_LOG_DIR", str(tmp_path))
    monkeypatch.setenv("ROS_DOMAIN_ID", str(next(DOMAINS) % 100))


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """Where colcon installs the package."""
    workspace = tmp_path_factory.mktemp("workspace")
    shutil.copytree(SOURCE, workspace / "src/adaptbot_ros")
    subprocess.run([sys.executable, "-m", "colcon", "build"], cwd=workspace, check=True)
    return workspace / "install"


@pytest.fixture(scope="session")
def robot_file(tmp_path_factory):
    from legged_robots import QUADRUPED

    from adaptbot.legged import Robot, prepare

    path = tmp_path_factory.mktemp("robot") / "quadruped.robot"
    prepare(Robot.read(QUADRUPED), budget=0.05, threads=1).save(path)
    return path


@pytest.fixture(scope="session")
def robot(robot_file):
    from adaptbot.legged import Robot

    return Robot.load(robot_file)


@pytest.fixture
def graph(installed):
    from graph import Graph

    graph = Graph(installed)
    yield graph
    graph.close()
