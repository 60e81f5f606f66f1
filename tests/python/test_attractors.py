"""`adaptbot attractors`."""

import io
import itertools
import json
import os
import pickle
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import pytest

import adaptbot as ab

# Prints each attractor as its basin and its states, over all 2^N states, then saves the network.
BOOLNET = """
if (!require(BoolNet, quietly = TRUE)) quit(status = 77)
for (path in commandArgs(trailingOnly = TRUE)) {
  network <- loadNetwork(path)
  saveNetwork(network, paste0(path, ".saved"), generateDNFs = "canonical")
  network$fixed[] <- -1
  found <- getAttractors(network, returnTable = FALSE)$attractors
  writeLines(sapply(found, function(a) paste(c(a$basinSize, a$involvedStates), collapse = " ")),
             paste0(path, ".found"))
}
"""


def test_json_has_lengths_basins_and_named_states(cli):
    Path("chain.bnet").write_text("x, 1\ny, x\nβ, !β & y\n")
    states = [{"x": 1, "y": 1, "β": 0}, {"x": 1, "y": 1, "β": 1}]
    found = json.loads(cli("attractors", "chain.bnet", "--json"))
    assert found == [{"length": 2, "basin": 8, "states": states}]


def test_the_summary_names_the_nodes_that_are_on(cli):
    Path("a.bnet").write_text("power, power\nlamp, power & !lamp\n")
    assert cli("attractors", "a.bnet") == (
        "2 nodes, 4 states, 2 attractors. Each line names the nodes at 1.\n"
        "Inputs, which keep their values: power\n\n"
        "Fixed point, reached from 2 states (50%)\n  (none)\n\n"
        "Cycle of 2 states, reached from 2 states (50%)\n  power\n  power lamp\n"
    )


def test_the_summary_shows_a_misspelt_name_as_an_input(cli):
    Path("a.bnet").write_text("on, 1\nclock, !clock\noff, off & 0\ncopy, on\nlamp, Clock & mains\n")
    assert "\nInputs, which keep their values: Clock mains\n" in cli("attractors", "a.bnet")


def test_only_the_summary_is_cut_short(cli):
    Path("a.bnet").write_text("".join(f"x{i}, x{i}\n" for i in range(6)))
    assert "... and 44 more" in cli("attractors", "a.bnet")
    assert len(json.loads(cli("attractors", "--json", "a.bnet"))) == 64


def test_a_published_model(cli, outside_data):
    found = json.loads(cli("attractors", outside_data / "bnet/boolnet_cellcycle.bnet", "--json"))
    assert sorted((each["length"], each["basin"]) for each in found) == [(1, 512), (7, 512)]
    (resting,) = next(each["states"] for each in found if each["length"] == 1)
    assert {name for name, value in resting.items() if value} == {"Rb", "p27", "Cdh1"}


def test_bad_files_get_one_line(cli):
    Path("twice.bnet").write_text("a, b\nb, a\na, !b\n")
    words = 'twice.bnet: line 3, column 1: the node already has a rule on line 1 (got "a")'
    assert words in cli.refuses("attractors", "twice.bnet")
    assert "absent.bnet" in cli.refuses("attractors", "absent.bnet")


@pytest.fixture
def solver():
    try:
        ab.rbn.BooleanNetwork(4).attractors(method="sat")
    except ab.UnsupportedError:
        pytest.skip("the library was built without CaDiCaL")


def chain(nodes, first):
    return f"x0, {first}\n" + "".join(f"x{i}, x{i - 1}\n" for i in range(1, nodes))


@pytest.mark.parametrize("nodes", [29, 33, 70])
def test_a_large_model_has_its_states_and_no_basins(cli, solver, nodes):
    Path("a.bnet").write_text(chain(nodes - 1, "on & !x0"))
    found = json.loads(cli("attractors", "a.bnet", "--json"))
    waves = [{f"x{i}": (i + phase) % 2 for i in range(nodes - 1)} | {"on": 1} for phase in (1, 0)]
    assert found == [
        {"length": 1, "basin": None, "states": [dict.fromkeys(waves[0], 0)]},
        {"length": 2, "basin": None, "states": waves if nodes % 2 else waves[::-1]},
    ]
    attractors = ab.rbn.BooleanNetwork.read_bnet("a.bnet").attractors()
    assert repr(attractors) == "<Attractors of length 1, 2>"
    cycle = pickle.loads(pickle.dumps(attractors))[1]
    assert cycle.states.tolist() == [list(state.values()) for state in found[1]["states"]]
    assert cli("attractors", "a.bnet").startswith(
        f"{nodes} nodes, 2 attractors. Each line names the nodes at 1.\n"
        "Inputs, which keep their values: on\n\nFixed point\n  (none)\n\nCycle of 2 states\n  x"
    )


def test_too_many_attractors_are_refused_with_the_way_out(cli, solver):
    Path("inputs.bnet").write_text("y, " + " | ".join(f"x{i}" for i in range(46)))
    assert "a rule of 0 or 1" in cli.refuses("attractors", "inputs.bnet", "--json")
    Path("ring.bnet").write_text(chain(40, "x39"))
    words = "ring.bnet: the network has too many attractors to list"
    assert words in cli.refuses("attractors", "ring.bnet")
    assert "--max-states (got 50)" in cli.refuses("attractors", "ring.bnet", "--max-states", "50")
    assert "--max-states must be" in cli.refuses("attractors", "ring.bnet", "--max-states", "1e9")


def test_a_sat_search_shows_life_while_its_count_stands_still(monkeypatch):
    terminal, clock = io.StringIO(), itertools.count()
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stderr", terminal)
    monkeypatch.setattr("tqdm.std.time", lambda: next(clock))
    with ab.rbn._reporting(True, " states", has_end=False) as report:
        for _ in range(5):
            report(None, 1234, 200_000)
    lines = {line for line in terminal.getvalue().split("\r") if "1,234 states" in line}
    assert len(lines) == 5


def test_ctrl_c_ends_a_sat_search(solver):
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        ab.rbn.BooleanNetwork(60, 3, bias=0.5, seed=1).attractors()


def as_set(cycles):
    """Each cycle is its basin and its states, which may start anywhere."""
    return {(basin, *sorted(zip(s, s[1:] + s[:1], strict=True))) for basin, *s in cycles}


def test_boolnet_finds_the_same_attractors_and_each_reads_the_others_files():
    if not shutil.which("Rscript"):
        pytest.skip("R is absent")
    paths = [f"{seed}.bnet" for seed in range(20)]
    for seed, path in enumerate(paths):
        shape = 6 + seed // 2, 1 + seed % 5
        ab.rbn.BooleanNetwork(*shape, bias=0.6, allow_self_inputs=True, seed=seed).write_bnet(path)
    paths.append("functions.bnet")
    Path(paths[-1]).write_text(
        "targets, factors\na, maj(a, b, !c, d)\nb, sumgt(a, c, e, 1) | all(d, !e)\n"
        "c, sumlt(b, d, e, 2)\nd, sumis(a, b, c, e, 2)\ne, any(a & b, !d) & 1\n"
    )
    paths.append("repeats.bnet")
    Path(paths[-1]).write_text(
        "targets, factors\na, maj(a, a, b, !c)\nb, sumgt(a, a, c, 1) | !d\n"
        "c, sumis(a & b, d, all(a, b), 1)\nd, sumlt(b & c, c & b, !a, !a, 2)\n"
    )
    Path("peer.R").write_text(BOOLNET)
    status = subprocess.run(["Rscript", "peer.R", *paths]).returncode
    if status == 77:
        pytest.skip("BoolNet is absent")
    assert status == 0

    for path in paths:
        lines = Path(f"{path}.found").read_text().splitlines()
        theirs = as_set([int(float(word)) for word in line.split()] for line in lines)
        for source in path, f"{path}.saved":
            ours = ab.rbn.BooleanNetwork.read_bnet(source).attractors()
            assert as_set([each.basin, *each.packed_states.tolist()] for each in ours) == theirs
