import gc
import pickle
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import adaptbot as ab
from adaptbot.motivation import Behaviour, Design, Motivation, Motive, Variable
from adaptbot.plot import results_figure

DESIGN = Design(
    [
        Variable("energy", (0, 1000), ideal=1000, initial=500, drift=-10, lower_limit=0),
        Variable("fur", (0, 1000), ideal=1000, initial=800),
        Variable("heat", (0, 100), ideal=20, upper_limit=70),
    ],
    [
        Motive("feed", "energy"),
        Motive("groom", "fur"),
        Motive("cool", "heat", need="excess", weight=10, alpha=1, max_cue=1),
    ],
    [
        Behaviour("search", "feed", kind="appetitive", preconditions="!food", actuators="wheels"),
        Behaviour("eat", "feed", preconditions=["food"], actuators=["mouth"]),
        Behaviour("rub", "groom", preconditions="post", actuators="wheels"),
        Behaviour("roam", "groom", kind="appetitive", actuators="wheels"),
        Behaviour("pant", "cool", actuators="mouth, wheels"),
    ],
    thresholds=[0, 0.3],
)


def test_it_chooses_and_explains_by_name():
    robot = Motivation(DESIGN)
    assert robot.step(1, {"feed": 100}, ["food"]) == ["eat", "roam"]
    assert robot.intensities == {"feed": 3000, "groom": 200, "cool": 0}
    assert robot.step(1, {"groom": np.int8(100)}, {"post": np.True_, "food": 0}) == ["rub"]
    assert robot.winner == "groom"
    assert [str(robot.explain(name)) for name in ("search", "eat", "rub", "pant")] == [
        "search: rub had the wheels",
        "eat: its precondition on food failed",
        "rub: ran for groom",
        "pant: cool was not active",
    ]


def test_it_records_a_life_and_a_death():
    robot = Motivation(DESIGN)
    while robot.alive:
        robot.step(1)
    stats = robot.stats
    assert (stats.life_span, stats.cause_of_death) == (50, "energy")
    assert stats.time_under == {0: 0, 0.3: 30}
    assert stats.time_running["search"] == stats.time_worst["energy"] == 50
    assert stats.arithmetic_wellbeing == pytest.approx((0.255 + 1.8) / 3)
    assert robot.step(1) == []
    robot.reset()
    assert robot.alive and robot.values["energy"] == 500


def test_the_check_follows_modulation():
    robot = Motivation(DESIGN)
    risks = {(risk.rival, risk.victim): risk for risk in robot.check()}
    assert len(risks) == 4 and not any(risk.starves for risk in risks.values())
    assert risks["groom", "feed"].threshold == pytest.approx(1166.7, abs=0.05)
    robot.set_target("fur", 1090)
    assert [risk.victim for risk in robot.check() if risk.starves] == ["cool"]
    robot.set_alpha("groom", 0.2)
    assert [risk.victim for risk in robot.check() if risk.starves] == ["feed", "cool"]
    assert (robot.targets["fur"], robot.alphas["groom"]) == (1090, 0.2)


def test_snapshots_pass_between_c_files_and_pickles():
    robot = Motivation.load(DESIGN, Path(__file__).parents[1] / "fixtures/motivation-1.abot")
    assert robot.values == {"energy": 400, "fur": 800, "heat": 40}
    robot.save("life")
    for twin in Motivation.load(DESIGN, "life"), pickle.loads(pickle.dumps(robot)):
        assert twin.stats == robot.stats and twin.explain("eat") == robot.explain("eat")
    with pytest.raises(ab.MismatchError, match="another design"):
        Motivation.from_bytes(replace(DESIGN, thresholds=[]), robot.to_bytes())


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"variables": DESIGN.variables * 2}, 'duplicate name .*"energy"'),
        ({"motives": [Motive("feed", "énergie")]}, 'unknown variable .*"énergie"'),
        ({"variables": [Variable("flat", (1, 1), ideal=1)]}, 'empty range .*"flat"'),
        ({"actuators": ["wheels"]}, 'unknown actuator .*"mouth"'),
        ({"motives": [Motive("feed", "energy", need="lack")]}, "deficit, excess"),
        ({"behaviours": []}, "behaviours"),
    ],
)
def test_a_bad_design_is_refused_by_name(change, words):
    with pytest.raises(ab.ArgumentError, match=words):
        Motivation(replace(DESIGN, **change))


def test_slips_of_type_say_what_is_wanted():
    robot = Motivation(DESIGN)
    for slip, words in [
        (lambda: Variable("flat", (1,), ideal=1), "range of 'flat'"),
        (lambda: Motive("feed", DESIGN.variables[0]), "variable of 'feed' must be given by name"),
        (lambda: Behaviour("eat", DESIGN.motives[0]), "motive of 'eat' must be given by name"),
        (lambda: Behaviour("eat", "feed", actuators=[0]), "actuators of 'eat' must be given by"),
        (lambda: robot.step(1, np.zeros(3)), "cues must map motives' names"),
        (lambda: robot.step(1, {}, [True, False]), "conditions must be given by name"),
    ]:
        with pytest.raises((TypeError, ab.ArgumentError), match=words):
            slip()


def test_a_design_keeps_what_it_was_given():
    ends, actuators = [0, 1000], ["mouth"]
    energy = Variable("energy", ends, ideal=1000, initial=500)
    eat = Behaviour("eat", "feed", preconditions=iter(["food"]), actuators=actuators)
    robot = Motivation(Design([energy], [Motive("feed", "energy")], [eat]))
    assert robot.step(1) == []
    ends[1] = 2000
    actuators.clear()
    assert pickle.loads(pickle.dumps(robot)).step(1, conditions="food") == ["eat"]


def test_a_changed_design_infers_its_names_afresh():
    call = Behaviour("call", "feed", preconditions="friend", actuators="voice")
    design = replace(DESIGN, behaviours=[call])
    assert Motivation(design).step(1, conditions="friend") == ["call"]
    with pytest.raises(ab.ArgumentError, match="unknown actuator"):
        Motivation(replace(replace(DESIGN, actuators="wheels, mouth"), behaviours=[call]))


def test_a_full_cue_may_come_from_a_float32_array():
    design = replace(DESIGN, motives=[replace(m, max_cue=0.1) for m in DESIGN.motives])
    robot = Motivation(design)
    robot.step(1, {"feed": np.float32(0.1)})
    assert robot.intensities["feed"] == pytest.approx(502.5)


def test_bad_input_is_refused_and_changes_nothing():
    robot = Motivation(DESIGN)
    before = robot.to_bytes()
    for cues, conditions, words in [
        ({"fed": 1}, (), "no motive named 'fed'"),
        ({}, "fod", "no condition named 'fod'"),
        ({"cool": 1e99}, (), "cue of 'cool' must be from 0 to 1"),
    ]:
        with pytest.raises(ab.ArgumentError, match=words):
            robot.step(1, cues, conditions)
    with pytest.raises(TypeError):
        robot.values["energy"] = 5
    assert robot.to_bytes() == before


def test_the_largest_design_keeps_its_names():
    design = Design(
        [Variable(f"é{i}", (0, 300), ideal=300, initial=i) for i in range(256)],
        [Motive(f"m{i}", f"é{i}") for i in range(256)],
        [
            Behaviour(f"b{i}", f"m{i % 256}", preconditions=f"!c{i}", actuators=f"a{i % 64}")
            for i in range(1024)
        ],
    )
    gc.collect()
    assert Motivation(design).step(1, conditions="c0") == [f"b{i}" for i in [*range(1, 64), 256]]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    examples = Path(ab.__file__).parents[2] / "examples"
    programs = [path for path in examples.rglob("grooming") if path.is_file()]
    if not programs:
        pytest.skip("the examples are not built")
    folder = tmp_path_factory.mktemp("grooming")
    subprocess.run([programs[0], "--runs", "6", "--sweep-step", "150", "--out", folder], check=True)
    return folder


def test_the_examples_statistics_agree_with_scipy(study):
    stats = pytest.importorskip("scipy.stats")
    lives = pd.read_csv(study / "lives.csv").set_index(["metric", "target"]).sort_index()["value"]
    ours = pd.read_csv(study / "comparisons.csv").set_index(["metric", "test"])["p"]
    for metric in "geometric_wellbeing", "integument_worst_share", "eating_share":
        groups = [lives[metric, target] for target in (1000, 1100, 1200)]
        tukey = stats.tukey_hsd(*groups).pvalue
        expected = [stats.f_oneway(*groups).pvalue, tukey[0, 1], tukey[0, 2], tukey[1, 2]]
        assert list(ours[metric]) == pytest.approx(expected, rel=1e-4, abs=1e-10)


def test_the_examples_picture_shows_its_files(study):
    panels = results_figure(study).axes
    sweep = pd.read_csv(study / "sweep.csv")
    assert len(panels) == 12 and panels[8].get_title() == "Path, target 1200"
    deaths = sweep["value"][sweep["metric"] == "death_rate"]
    assert list(panels[9].lines[0].get_ydata()) == list(deaths)
