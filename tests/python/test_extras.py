"""Extras, from an evaluator to a table and back."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import COMMAND, ROOT, assert_same_rows, bowl, bowl_map, bowl_search, calls, write_robot
from numpy.testing import assert_array_equal

import adaptbot as ab

NAMES = ["energy", "number"]
REPORT = "answer['extras'] = {'energy': x[2] if x[2] < 0.3 else None, 'number': n}"
BUILD = "map", "build", "robot.toml", "-o", "a.map", "--workers", 1


def search():
    plain = bowl_search()
    return ab.Elites(ab.Space(**vars(plain.space) | {"extra_names": NAMES}), **plain.options)


def reporting(x, number):
    return *bowl(x), {"number": number} | ({"energy": x[2]} if x[2] < 0.3 else {})


def assert_reported(map, evaluations):
    """Against a search that has no extras, and the candidates that it asks for."""
    plain, asked = bowl_search(), []
    while len(asked) < evaluations:
        asked += (batch := plain.ask()).tolist()
        plain.tell(*zip(*[bowl(x) for x in batch], strict=True))
    assert_same_rows(map, plain.to_map())
    x = map.parameters[:, 2]
    assert_array_equal(map.extras["energy"], np.where(x < 0.3, x, np.nan))
    assert_array_equal(np.array(asked)[map.extras["number"].astype(int)], map.parameters)


@pytest.mark.parametrize("form", [dict, pd.DataFrame, lambda x: pd.DataFrame(x)[NAMES].to_numpy()])
def test_a_batch_reports_them_by_name_or_in_order(form):
    def evaluate(x, numbers):
        extras = form({"number": numbers, "energy": np.where(x[:, 2] < 0.3, x[:, 2], np.nan)})
        return *zip(*map(bowl, x), strict=True), extras

    elites = search()
    elites.tell(*evaluate(elites.ask(), np.arange(16)))
    elites = ab.Elites.from_bytes(elites.to_bytes())
    elites.run(evaluate, 96, batched=True, numbered=True)
    assert_reported(elites.to_map(), 96)


@pytest.mark.parametrize(
    ("extras", "words"),
    [
        (None, "extras.*energy, number"),
        ({"enrgy": 1}, "'enrgy' is not one of the extras: they are energy, number"),
        ({"energy": "much"}, "'energy' must be an array of real numbers"),
        ({"energy": [1, 2]}, "'energy' must have shape"),
        ([1], "must have shape"),
    ],
)
def test_a_mistake_is_named_and_costs_nothing(extras, words):
    elites = search()
    with pytest.raises(ab.ArgumentError, match=words):
        elites.run(lambda x: (*bowl(x), extras), 16)
    with pytest.raises(ab.ArgumentError, match=words):
        elites.tell(np.zeros(16), elites.ask()[:, :2], extras)
    elites.run(reporting, 16, numbered=True)
    assert_reported(elites.to_map(), 16)


def test_only_a_search_minds_extras_that_nobody_named():
    with pytest.raises(ab.ArgumentError, match="extras are none"):
        bowl_search().run(reporting, 16, numbered=True)
    rehearsal = ab.Rehearsal.run(map := bowl_map(16), reporting, 1)
    np.testing.assert_allclose(rehearsal.scores[0], map.scores, rtol=1e-6)


def test_a_journal_of_version_2_resumes():
    shutil.copy(ROOT / "tests/fixtures/checkpoint-2.abot", "saved")
    shutil.copy(ROOT / "tests/fixtures/checkpoint-2.journal", "saved.journal")
    with pytest.raises(ab.MismatchError, match="extra_names"):
        bowl_search().run(bowl, 16, checkpoint="saved")
    elites, numbers = search(), []
    elites.run(
        lambda x, n: numbers.append(n) or reporting(x, n), 16, numbered=True, checkpoint="saved"
    )
    assert numbers == list(range(10, 16))
    assert_reported(elites.to_map(), 16)


def test_a_program_reports_them_across_a_stop(cli):
    mend = "\nif n == 40 and not os.path.exists('mended'): answer['extras'] = {'enrgy': 1}"
    write_robot(REPORT + mend, f"extras = {NAMES}\nmax_faults = 1")
    assert cli.run(*BUILD) == 2 and "'enrgy' is not one of the extras" in cli.err
    Path("mended").touch()
    cli(*BUILD)
    assert [number for number, *_ in calls()].count(32) == 1  # the journal had it
    assert_reported(map := ab.Map.load("a.map"), 96)
    energy, _ = json.loads(cli("map", "info", "a.map", "--json"))["extras"]
    assert energy["unknown"] == np.isnan(map.extras["energy"]).sum() > 0
    assert energy["mean"] == pytest.approx(np.nanmean(map.extras["energy"]))
    assert f"({energy['unknown']} unknown)" in cli("map", "info", "a.map")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ('extras = ["energy"]', '"extras" must be an object'),
        ('extras = "energy"', "must be a list of names"),
        ('extras = ["a", "a"]', "repeats"),
    ],
)
def test_a_robot_that_cannot_report_them_is_refused(cli, settings, words):
    write_robot(settings=settings + "\nmax_faults = 1")
    assert cli.run(*BUILD) == 2 and words in cli.err


def test_extras_that_the_file_does_not_name_get_one_warning():
    write_robot(REPORT)
    rehearse = "map", "rehearse", "robot.toml", "a.map", "-o", "table", "--hypotheses", 2
    for words, warnings in (BUILD, 1), (rehearse, 0):
        run = subprocess.run([*COMMAND, *map(str, words)], capture_output=True, check=True)
        assert run.stderr.count(b"extras are not kept") == warnings


def test_thinning_appending_and_merging_keep_them_with_their_rows(caplog):
    x = np.random.default_rng(0).random((40, 3))
    map = ab.Map(x, x[:, :2], x[:, 2], extras={"slip": -x[:, 1], "energy": x[:, 0]})
    assert map != ab.Map(x, x[:, :2], x[:, 2], space=map.space)
    thin = map.thin(7).append(x[:1], x[:1, :2], [9], {"energy": x[:1, 0]})
    assert_array_equal(thin.extras["slip"], [*-thin.parameters[:7, 1], np.nan])
    (elites := search()).add(thin)
    merged = elites.to_map()
    assert_array_equal(merged.extras["energy"], merged.parameters[:, 0])
    assert np.isnan(merged.extras["number"]).all() and "not slip" in caplog.text


def test_a_recovery_shows_those_of_its_row(cli):
    extras = {"energy": [1, 2.5], "slip": [3, np.nan]}
    ab.Map([[0], [1]], [[0], [1]], [1, 2], extras=extras).save("a.map")
    cli("recover", "start", "a.map", "state")
    assert json.loads(cli("recover", "ask", "state"))["extras"] == {"energy": 2.5, "slip": None}
    cli("recover", "tell", "state", 2)
    assert json.loads(cli("recover", "ask", "state"))["best"]["extras"]["energy"] == 2.5


def test_any_name_and_any_number_survives_a_table():
    names = ["energy (J)", "Energy (J)", "objective", "INDEX", "threshold", "solution_1", "7"]
    names += [
        "=1+1",
        "+a",
        "-a",
        "@a",
        "a;=b",
        "a,b",
        'a"b',
        "a\nb",
        " a ",
        "extra:a",
        "%41",
        "\udcff",
    ]
    values = np.array([np.nan, np.inf, -np.inf, 1e300, 5e-324, 0.1 + 0.2, 1.125])
    x = np.random.default_rng(0).random((7, 1))
    map = ab.Map(x, x, x[:, 0], extras={k: np.roll(values, i) for i, k in enumerate(names)})
    map.write_csv("a.csv")
    assert ab.Map.read_csv("a.csv") == map
    for name in names[2:]:
        (column,) = ab.Map.read_csv("a.csv", extras=[name]).extras.values()
        assert_array_equal(column, map.extras[name])
    table = pd.read_csv("a.csv")
    assert list(table)[4:7] == ["energy (J)", "Energy (J)", "extra:objective"]
    assert all(name[0].isalpha() and ";" not in name for name in table)
    table.to_csv("b.csv", sep=";", decimal=",")
    assert ab.Map.read_csv("b.csv").space == map.space


@pytest.mark.parametrize(
    "options", [{}, {"sep": ";", "decimal": ","}, {"na_rep": "NA", "quoting": 1}]
)
def test_pyribs_extra_fields_are_kept_if_they_are_numbers(caplog, options):
    """As its `data(return_type="pandas")` has them, with rows enough for both our readers."""
    x = np.random.default_rng(0).random((1500, 4))
    extras = {
        "foot_0": x[:, 3],
        "foot_1": np.where(x[:, 3] < 0.5, np.nan, 1e-5),
        "fell": x[:, 3] < 0.2,
    }
    own = {"solution_0": x[:, 0], "objective": x[:, 1], "measures_0": x[:, 2], "threshold": x[:, 1]}
    late_text = [*range(1499), "trot"]
    table = pd.DataFrame(own | extras | {"gait": late_text, "index": range(1500)})
    table.to_csv("a.csv", **options)
    assert ab.Map.read_csv("a.csv") == ab.Map(x[:, :1], x[:, 2:3], x[:, 1], extras=extras)
    assert "not kept as extras: 'gait'" in caplog.text and "line 1501" in caplog.text
    assert not ab.Map.read_csv("a.csv", extras=[]).extras
    assert not ab.Map.read_csv("a.csv", score="objective").extras


@pytest.mark.parametrize(
    ("cell", "outcome"),
    [
        ("", np.nan),
        ("#DIV/0!", np.nan),
        ("2,5", 2.5),
        ("1" + "0" * 40, 1e40),
        ("1,250", "may not be a decimal"),
        ("1.250", "may not be a decimal"),
        ("1_0", "'1_0' on line 2 is not a number"),
    ],
)
def test_a_named_column_must_be_of_numbers(cli, cell, outcome):
    Path("a.csv").write_text(f"speed;duty;Energy\n1;2;{cell}\n3;5;7\n")
    columns = "--score", "speed", "--descriptors", "duty", "--parameters", "--extras", "e*"
    if isinstance(outcome, str):
        assert outcome in cli.refuses("map", "import", "a.csv", "-o", "a.map", *columns)
    else:
        assert "with 1 extra" in cli("map", "import", "a.csv", "-o", "a.map", *columns)
        assert_array_equal(ab.Map.load("a.map").extras["Energy"], [outcome, 7])
        cli("map", "export", "a.map", "-o", "a.dat", "--layout", "pyite")
        assert "lacks the map's extras" in cli.err


@pytest.mark.parametrize("names", [["a", "a"], [f"pixel_{i}" for i in range(1025)], ["a" * 1025]])
def test_other_columns_never_stop_an_import(caplog, names):
    Path("a.csv").write_text(
        f"solution_0,objective,measures_0,{','.join(names)}\n1,2,3" + ",4" * len(names)
    )
    assert ab.Map.read_csv("a.csv") == ab.Map([[1]], [[3]], [2]) and "extras" in caplog.text
