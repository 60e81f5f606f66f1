"""`adaptbot evolve` and `Evolution.run`, each against the plain loop of ask and tell."""

import json
import re
import shutil
import signal
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import COMMAND, ROOT, calls, is_running, wait_for

import adaptbot as ab
from adaptbot.ahhs import Controller, Evolution
from adaptbot.errors import ArgumentError, MismatchError

EVOLVE = "evolve", "robot.toml", "-o", "a.abot"
SHAPE = {"population": 6, "hormone_count": 3, "rule_count": 12, "sensor_channel_count": 2}
BODY = {"sensor_compartments": [0, 0], "sensor_channels": [0, 1], "actuator_compartments": [0]}
READINGS = [[0.0, 1.0], [0.5, 0.25], [1.0, 0.0]] * 2


def score(controller):
    return -sum(abs(controller.step(pair).item() - pair[0]) for pair in READINGS)


def by_hand(generations, lost=(), body=BODY, **options):
    evolution = Evolution(**SHAPE | options)
    for first in range(0, 6 * generations, 6):
        scores = [score(genome.express(**body)) for genome in evolution.ask()]
        evolution.tell([float("nan") if first + i in lost else x for i, x in enumerate(scores)])
    return evolution


def assert_evolved(expected, body=BODY):
    assert Path("a.abot").read_bytes() == expected.best.express(**body).to_bytes()
    assert Path("a.abot.checkpoint").read_bytes() == expected.to_bytes()


def write_evolving(mischief="pass", settings="sensors = 2\nactuators = 1", evaluator=None):
    """`score` as a program. It logs each call, runs `mischief`, and wastes an episode."""
    Path("follow.py").write_text(f"""\
import json, os, signal, sys, time
def ask(**message):
    print(json.dumps(message))
    return json.loads(input())
for line in sys.stdin:
    n = json.loads(line)["id"]
    with open("calls", "a") as calls:
        calls.write(f"{{n}} {{os.getpid()}} {{os.getppid()}}\\n")
{textwrap.indent(mischief, "    ")}
    ask(readings=[1, 1])
    pairs = enumerate({READINGS})
    errors = [abs(ask(readings=x, reset=i == 0)["commands"][0] - x[0]) for i, x in pairs]
    print(json.dumps({{"id": n, "score": -sum(errors)}}))
""")
    evaluator = evaluator or f'command = ["{sys.executable}", "-S", "follow.py"]'
    shape = "population = 6\nhormone_count = 3\nrule_count = 12"
    Path("robot.toml").write_text(f"{evaluator}\ngenerations = 4\n{shape}\n{settings}\n")


@pytest.mark.parametrize("workers", [1, 3])
def test_the_command_gives_the_plain_loops_controller(cli, workers):
    write_evolving()
    expected = by_hand(4, seed=5)
    printed = cli(*EVOLVE, "--workers", workers, "--seed", 5)
    assert printed == f"After 4 generations, the best score is {expected.stats.best_score:.4g}.\n"
    assert_evolved(expected)
    assert score(Controller.load("a.abot")) == expected.stats.best_score
    assert not any(is_running(pid) for _, pid, _ in calls())


def test_a_list_places_sensors_and_actuators(cli):
    write_evolving(
        settings="edges = [[0, 1], [1, 2]]\nactuators = [{ compartment = 1 }]\n"
        "sensors = [{ channel = 0 }, { compartment = 2, channel = 0 }]"
    )
    cli(*EVOLVE, "--workers=1")
    body = {"compartment_count": 3, "edges": [[0, 1], [1, 2]]}
    body |= {"sensor_compartments": [0, 2], "actuator_compartments": [1]}
    assert_evolved(by_hand(4, body=body, sensor_channel_count=1), body)


def test_a_function_may_print_discard_and_raise(cli):
    write_evolving(evaluator='function = "code/mine.py:judge"')
    Path("code").mkdir()
    Path("code/neighbour.py").write_text(f"READINGS = {READINGS}")
    Path("code/mine.py").write_text("""\
import os
from neighbour import READINGS
def judge(controller):
    print("noise", file=open("calls", "a"), flush=True); print("noise"); os.write(1, b"more")
    n = len(open("calls").readlines()) - 1
    if n == 9:
        raise RuntimeError("the motor burnt")
    score = -sum(abs(controller.step(x).item() - x[0]) for x in READINGS)
    return {2: None, 4: float("-inf")}.get(n, score)
""")
    assert "Discarded or lost: 3 evaluations" in cli(*EVOLVE, "--workers=1")
    assert cli.err.count("is lost") == 1 and re.search("9 is lost.*the motor burnt", cli.err)
    assert_evolved(by_hand(4, lost=(2, 4, 9)))


def test_a_function_is_resumed_from_another_installation(cli, monkeypatch):
    Path("mine.py").write_text("def judge(controller): return 1\nother = judge")
    write_evolving(evaluator='function = "mine.py:judge"')
    cli(*EVOLVE, "--workers=1", "--generations=1")
    Path("python").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"')
    Path("python").chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(Path("python").absolute()))
    assert "After 4 generations" in cli(*EVOLVE, "--workers=1")
    write_evolving(evaluator='function = "mine.py:other"')
    assert "another command: function mine.py:judge" in cli.refuses(*EVOLVE)


def test_each_fault_costs_one_evaluation(cli):
    faults = {
        1: ("os._exit(3)", "status 3"),
        3: ("ask(readings=[0.5])", "a list of 2"),
        5: ("ask(readings=[0.5, 1023])", "from 0 to 1"),
        7: ("ask(readings=[0.5, float('nan')])", "from 0 to 1"),
        9: ("ask(reading=[0, 0])", '"readings", "snapshot" or "score"'),
        11: ("print('hello')", "not JSON"),
    }
    write_evolving("\n".join(f"if n == {n}: {code}" for n, (code, _) in faults.items()))
    assert "a.abot.faults explains" in cli(*EVOLVE, "--workers=1")
    logged = map(json.loads, Path("a.abot.faults").read_text().splitlines())
    for entry, (number, (_, words)) in zip(logged, faults.items(), strict=True):
        assert entry["id"] == number and words in entry["reason"]
    assert_evolved(by_hand(4, lost=faults))


def test_an_episode_that_never_ends_runs_out_of_time(cli):
    write_evolving(
        "while True: ask(readings=[0, 0])",
        "sensors = 2\nactuators = 1\ntimeout = 0.5\nmax_faults = 1",
    )
    assert cli.run(*EVOLVE, "--workers=1") == 2 and "timeout of 0.5 s" in cli.err
    assert not list(Path().glob("a.abot.checkpoint*"))


def test_nothing_but_discards_leaves_nothing_in_the_way(cli):
    write_evolving('print(json.dumps({"id": n, "score": None})); continue')
    assert "no controller" in cli.refuses(*EVOLVE, "--workers=1")
    assert not list(Path().glob("a.abot*"))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_it_resumes_without_repeating_an_evaluation(cli, ending):
    write_evolving(
        "if n == 15 and not os.path.exists('hung'):\n    open('hung', 'w'); sys.stdin.read(); break"
    )
    with subprocess.Popen([*COMMAND, *EVOLVE, "--workers=1"], stderr=subprocess.PIPE) as run:
        wait_for(Path("hung").exists)
        journal = Path("a.abot.checkpoint.journal")
        wait_for(lambda: journal.stat().st_size >= 16 + 20 * 3)  # those of this generation
        run.send_signal(ending)
        assert (b"resumes the evolution" in run.communicate()[1]) == (ending == signal.SIGINT)
    assert not Path("a.abot").exists()
    assert "Resuming" in cli(*EVOLVE, "--workers=1")
    assert_evolved(by_hand(4))
    numbers = [number for number, _, _ in calls()]
    assert all(numbers.count(number) == 1 for number in range(12))


def test_a_run_is_extended_and_other_work_is_refused_or_kept(cli):
    write_evolving()
    cli(*EVOLVE, "--workers=1", "--generations=1")
    first = Path("a.abot").read_bytes()
    cli(*EVOLVE, "--workers=1")
    assert_evolved(by_hand(4))
    assert len(calls()) == 24 and Path("a.abot.previous").read_bytes() == first
    assert "After 4 generations" in cli(*EVOLVE, "--generations=1")

    assert "other settings: seed" in cli.refuses(*EVOLVE, "--seed=2")
    write_evolving(evaluator='command = "another"')
    assert "another command" in cli.refuses(*EVOLVE)
    write_evolving(settings="sensors = [{ channel = 1 }, { channel = 0 }]\nactuators = 1")
    assert "another body; to begin again, give --restart" in cli.refuses(*EVOLVE)
    assert_evolved(by_hand(4))
    cli(*EVOLVE, "--workers=1", "--restart")
    assert Path("a.abot.checkpoint.previous").read_bytes() == by_hand(4).to_bytes()
    swapped = BODY | {"sensor_channels": [1, 0]}
    assert_evolved(by_hand(4, body=swapped), swapped)
    cli(*EVOLVE)


@pytest.mark.parametrize("suffix", ["", ".checkpoint", ".checkpoint.body", ".faults"])
@pytest.mark.parametrize("restart", [[], ["--restart"]])
def test_a_file_of_another_kind_is_left_alone(cli, suffix, restart):
    write_evolving()
    by_hand(1).best.save(path := Path(f"a.abot{suffix}"))
    before = path.read_bytes()
    assert path.name in cli.refuses(*EVOLVE, *restart)
    assert path.read_bytes() == before and not calls()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("sensors = 2", "needs 'actuators'"),
        ("sensors = 2\nactuators = 0", "no actuator"),
        ("sensors = 257\nactuators = 1", "sensors"),
        ("sensors = ['left']\nactuators = 1", "sensors[0] must be a table"),
        ("sensors = 2\nactuators = 1\nsurvivors = 6", "survivors"),
        ("sensors = 2\nactuators = 1\nmutation = 1", "did you mean"),
        ("sensors = 2\nactuators = 1\nedges = [0, 1]", "pairs"),
        ("sensors = 2\nactuators = 1\nedges = [[0, 1]]\nmax_diffusion = 1", "max_diffusion"),
        ("sensors = 2\nactuators = 1\nfunction = 'a.py:f'", "either"),
    ],
)
def test_a_mistake_in_the_file_is_named(cli, settings, words):
    write_evolving(settings=settings)
    message = cli.refuses(*EVOLVE)
    assert "robot.toml: " in message and words in message


def test_run_takes_a_function_an_executor_and_a_checkpoint():
    evolution = Evolution(**SHAPE)
    with ThreadPoolExecutor(2) as pool:
        options = {"body": BODY, "executor": pool, "checkpoint": "kept"}
        evolution.run(score, 4, progress=lambda so_far: so_far.stats.generations == 2, **options)
        assert evolution.to_bytes() == by_hand(2).to_bytes()
        (resumed := Evolution(**SHAPE)).run(score, 4, **options)
    assert resumed.to_bytes() == by_hand(4).to_bytes()
    with pytest.raises(MismatchError, match="rule_count"):
        Evolution(**SHAPE | {"rule_count": 5}).run(score, 4, body=BODY, checkpoint="kept")
    with pytest.raises(ArgumentError, match="sensor_channel_count of 2"):
        Evolution().run(score, 1, body=BODY)


def test_the_manuals_c_evaluator_scores_as_its_python_one_does():
    library = Path(ab.__file__).parents[2] / "lib"
    if not (shutil.which("cc") and (library / "libadaptbot.so").exists()):
        pytest.skip("there is no compiler, or no library to link")
    page = (ROOT / "doc/reference/commands/evolve.md").read_text()
    blocks = dict(re.findall(r'title="(.+?)"\n(.*?)^```', page, re.MULTILINE | re.DOTALL))
    Path("cart.c").write_text(blocks["cart.c"])
    flags = f"-I{ROOT}/include", f"-L{library}", f"-Wl,-rpath,{library}", "-ladaptbot", "-lm"
    subprocess.run(["cc", "-Wall", "-Werror", "cart.c", "-o", "cart", *flags], check=True)
    exec(blocks["cart_function.py"], names := {})
    evolution = Evolution(sensor_channel_count=2)
    evolution.run(ab.Program("./cart", workers=1), 20, body=BODY)
    best = evolution.stats.best_score
    assert names["score"](evolution.best.express(**BODY)) == pytest.approx(best, rel=1e-4)
    assert best > -0.4  # a cart that stays where it is scores -0.5
