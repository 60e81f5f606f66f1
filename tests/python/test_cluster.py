"""A real Dask cluster of separate processes, one of which is killed part-way."""

import os
import signal
import socket
import sys
from pathlib import Path

import pytest
from distributed import Client, LocalCluster
from helpers import (
    assert_same_rows,
    bowl,
    bowl_map,
    bowl_search,
    calls,
    is_running,
    wait_for,
    write_robot,
)

import adaptbot as ab

BUILD = "map", "build", "robot.toml", "-o", "a.map", "--scheduler"


@pytest.fixture
def cluster():
    # With no dashboard, the scheduler still opens a web port, on every interface unless told.
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster


def deadly_bowl(x, number):
    if number == 40 and not Path("killed").exists():
        Path("killed").write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)
    return bowl(x)


def test_a_client_gives_the_serial_map(cluster):
    elites = bowl_search()
    with Client(cluster) as client:
        elites.run(deadly_bowl, 96, numbered=True, executor=client)
    assert int(Path("killed").read_text()) != os.getpid()
    assert elites.to_map() == bowl_map(96)


def test_the_command_gives_the_serial_map(cli, cluster):
    write_robot(
        "if n == 40 and not os.path.exists('killed'):\n"
        "    open('killed', 'w'); os.kill(os.getppid(), signal.SIGKILL)"
    )
    assert "lost" not in cli(*BUILD, cluster.scheduler_address)
    assert_same_rows(ab.Map.load("a.map"), bowl_map(96))
    parents = [parent for number, _, parent in calls() if number == 40]
    assert len(set(parents)) == 2 and os.getpid() not in parents
    assert len({pid for _, pid, _ in calls()}) <= 3
    wait_for(lambda: not any(is_running(pid) for _, pid, _ in calls()))


def test_a_scheduler_that_is_not_there_is_named(cli, monkeypatch):
    write_robot()
    monkeypatch.setattr("adaptbot.cli.workers.CONNECT_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert f"cannot reach the Dask scheduler at {address}" in cli.refuses(*BUILD, address)
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "needs Dask" in cli.refuses(*BUILD, address)
