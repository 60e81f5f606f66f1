"""A real Dask cluster of separate processes, one of which is killed part-way."""

import multiprocessing
import os
import signal
import socket
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from distributed import Client
from helpers import (
    COMMAND,
    assert_same_rows,
    bowl,
    bowl_map,
    bowl_search,
    calls,
    is_running,
    wait_for,
    write_robot,
)
from test_evolve import EVOLVE, assert_evolved, by_hand, write_evolving

import adaptbot as ab

BUILD = "map", "build", "robot.toml", "-o", "a.map", "--scheduler"


PROCESSES = multiprocessing.get_context("forkserver")
"""Importing Dask takes longer than a test does, so one process does it for them all."""
PROCESSES.set_forkserver_preload(["distributed.cli.dask_scheduler", "distributed.cli.dask_worker"])


def serve(program, arguments):
    import_module(f"distributed.cli.dask_{program}").main(arguments)


def start(program, *arguments):
    # Their status pages would otherwise listen on every interface.
    local = "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"
    process = PROCESSES.Process(target=serve, args=(program, [*local, *arguments]))
    process.start()
    return process


@pytest.fixture
def cluster():
    """A scheduler and two workers."""
    processes = [start("scheduler", "--port=0", "--scheduler-file=where")]
    processes += [
        start("worker", "--scheduler-file=where", "--no-nanny", "--nthreads=1") for _ in "ab"
    ]
    try:
        with Client(scheduler_file="where", timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield SimpleNamespace(address=address, scheduler=processes[0])
    finally:
        for process in processes:
            process.kill()
            process.join()


def deadly_bowl(x, number):
    if number == 40 and not Path("killed").exists():
        Path("killed").write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)
    return bowl(x)


def test_a_client_gives_the_serial_map(cluster):
    elites = bowl_search()
    with Client(cluster.address) as client:
        elites.run(deadly_bowl, 96, numbered=True, executor=client)
    assert int(Path("killed").read_text()) != os.getpid()
    assert elites.to_map() == bowl_map(96)


def test_evolve_gives_the_serial_controller(cli, cluster):
    write_evolving()
    cli(*EVOLVE, "--scheduler", cluster.address)
    assert_evolved(by_hand(4))
    assert os.getpid() not in [parent for _, _, parent in calls()]


def test_the_command_gives_the_serial_map(cli, cluster):
    write_robot(
        "if n == 40 and not os.path.exists('killed'):\n"
        "    open('killed', 'w'); os.kill(os.getppid(), signal.SIGKILL)"
    )
    assert "lost" not in cli(*BUILD, cluster.address)
    assert_same_rows(ab.Map.load("a.map"), bowl_map(96))
    parents = [parent for number, _, parent in calls() if number == 40]
    assert len(set(parents)) == 2 and os.getpid() not in parents
    assert len({pid for _, pid, _ in calls()}) <= 3
    wait_for(lambda: not any(is_running(pid) for _, pid, _ in calls()))


def test_a_rehearsal_gives_the_serial_table(cli, cluster):
    write_robot(
        "h = int(os.environ['ADAPTBOT_HYPOTHESIS'])\n"
        "answer['score'] = None if n == h else answer['score'] - h\n"
        "if (n, h) == (5, 1) and not os.path.exists('killed'):\n"
        "    open('killed', 'w'); os.kill(os.getppid(), signal.SIGKILL)"
    )
    (map := bowl_map(32)).save("a.map")
    flags = "-o", "table", "--hypotheses", 3, "--scheduler", cluster.address
    assert "fault" not in cli("map", "rehearse", "robot.toml", "a.map", *flags)
    table = ab.Rehearsal.load(map, "table")
    np.testing.assert_array_equal(table.fell, np.eye(3, len(map)))
    expected = map.scores - np.arange(3)[:, None]
    np.testing.assert_allclose(table.scores[~table.fell], expected[~table.fell], rtol=1e-6)
    assert Path("killed").exists() and os.getpid() not in {parent for *_, parent in calls()}
    wait_for(lambda: not any(is_running(pid) for _, pid, _ in calls()))


@pytest.mark.parametrize("mishap", ["Ctrl-C", "the cluster goes"])
def test_a_build_that_is_cut_short_says_so_in_one_line(cluster, mishap):
    write_robot("while n >= 20 and not os.path.exists('go'): time.sleep(0.1)")
    build = subprocess.Popen([*COMMAND, *BUILD, cluster.address], stderr=subprocess.PIPE)
    wait_for(lambda: sum(number >= 20 for number, *_ in calls()) == 2)
    if mishap == "Ctrl-C":
        build.send_signal(signal.SIGINT)
    else:
        cluster.scheduler.kill()
    said = build.communicate()[1].decode()
    hung = [pid for _, pid, _ in calls() if is_running(pid)]
    Path("go").touch()
    assert said.count("\n") == 1 and "resume" in said, said
    assert build.returncode == (130 if mishap == "Ctrl-C" else 2)
    assert mishap != "Ctrl-C" or not hung


def test_a_scheduler_that_is_not_there_is_named(cli, monkeypatch):
    write_robot()
    monkeypatch.setattr("adaptbot._run.cluster.CONNECT_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert f"cannot reach the Dask scheduler at {address}" in cli.refuses(*BUILD, address)
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "needs Dask" in cli.refuses(*BUILD, address)


class Heavy:
    """The bowl, with a megabyte to carry. It counts the times that it is packed and unpacked."""

    def __call__(self, x):
        return bowl(x)

    def __getstate__(self):
        with open("journeys", "a") as file:
            file.write("p")
        return bytes(1 << 20)

    def __setstate__(self, _):
        with open("journeys", "a") as file:
            file.write("u")


def test_a_large_function_is_sent_once_and_other_versions_are_named(cli, cluster, monkeypatch):
    elites = bowl_search()
    write_robot()
    with Client(cluster.address) as client:
        client.amm.stop()  # or the count would depend on how slowly this runs
        elites.run(Heavy(), 96, executor=client)
        journeys = Path("journeys").read_text()
        assert elites.to_map() == bowl_map(96)
        assert journeys.count("p") <= 2 and journeys.count("u") <= 3  # Dask tries its pickles

        client.run(exec, "import adaptbot; adaptbot.__version__ = '0.2.0'")
        assert "needs adaptbot" in cli.refuses(*BUILD, cluster.address) and "0.2.0" in cli.err
        monkeypatch.setattr("adaptbot._run.cluster.SCHEDULER_UNPICKLES", (0, 0))
        client.run_on_scheduler(exec, "import sys; sys.modules['adaptbot'] = None")
        assert "scheduler needs adaptbot" in cli.refuses(*BUILD, cluster.address)
        client.run_on_scheduler(exec, "import distributed; distributed.__version__ = '2021.1'")
        assert "scheduler needs distributed" in cli.refuses(*BUILD, cluster.address)
