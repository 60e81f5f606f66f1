"""Named and mixed parameters, constraints and several robots. The plain search is in test_gp."""

import math
import pickle

import numpy as np
import pytest
from helpers import ROOT

import adaptbot as ab
from adaptbot.bayesopt import BayesOpt, Categorical, Integer, Real
from adaptbot.plot import bayesopt_figure

SPACE = {
    "stride": (0, 1),
    "gain": Real(1e-3, 10, log=True),
    "steps": Integer(1, 64, log=True),
    "gait $": Categorical(["walk", "$\\trot$", None, 2.5]),
}


def score(p):
    gait = p["gait $"] is None
    return gait - (p["stride"] - 0.5) ** 2 - math.log10(p["gain"]) ** 2 - abs(p["steps"] - 8) / 64


def test_names_and_choices_come_back_by_value_from_a_file():
    search = BayesOpt(SPACE, max_trials=30, candidates=200)
    search.add({"gait $": 2.5, "steps": 3, "gain": 1, "stride": 0}, -1)
    search.ask()
    search.save("search.abot")
    resumed = BayesOpt.load("search.abot")
    assert resumed.space == SPACE | {"stride": Real(0, 1)}
    assert resumed.trials[0].parameters == {"stride": 0, "gain": 1, "steps": 3, "gait $": 2.5}
    best = resumed.run(score).parameters
    assert best["gait $"] is None and type(best["steps"]) is int and 0.7 < best["gain"] < 1.4
    assert search.run(score).parameters == best and search.to_bytes() == resumed.to_bytes()
    afresh = BayesOpt(search.space, **search.options)
    assert afresh.to_bytes() == BayesOpt(SPACE, max_trials=30, candidates=200).to_bytes()
    means = [search.predict(each)[0] for each in (best, [best, best], list(best.values()))]
    assert np.concatenate(means) == pytest.approx([score(best)] * 4, abs=0.05)


def test_unnamed_parameters_are_an_array_only_if_all_are_real():
    assert BayesOpt([Real(1, 2, log=True), (0, 1)]).ask().parameters.shape == (2,)
    search = BayesOpt([Categorical(np.array([16, 32])), Integer(1, 3)])
    assert search.run(math.prod).parameters == [32, 3]
    assert (search.stats.trials, search.stats.stop) == (6, "nothing_left")
    single = BayesOpt([Categorical(["up", "down"])])
    single.add("down", 1)
    assert len(single.predict(["up", "down"])[0]) == 2


def test_a_search_from_c_with_notes_of_its_own_opens():
    search = BayesOpt.load(ROOT / "tests/fixtures/bayesopt-2.abot")
    assert search.space == [Categorical(range(-1, 4)), Real(10, 20, log=True)]
    assert search.best.parameters == [2, 12] and search.best.constraints.tolist() == [-0.25]


@pytest.mark.parametrize(
    ("make", "kind", "words"),
    [
        (lambda: Real(0, 1, log=True), ab.ArgumentError, "positive"),
        (lambda: Integer(3, 2), ab.ArgumentError, "at most high"),
        (lambda: Integer(0, 2.5), TypeError, "whole"),
        (lambda: Categorical([]), ab.ArgumentError, "choices"),
        (lambda: Categorical([1, 1.0]), ab.ArgumentError, "different"),
        (lambda: Categorical("ab"), TypeError, "list"),
        (lambda: Categorical([print]), TypeError, "names"),
        (lambda: BayesOpt({"gait": ["a", "b"]}), ab.ArgumentError, "'gait'.*Categorical"),
        (lambda: BayesOpt({"x": (1, 0)}), ab.ArgumentError, "'x'.*at most"),
        (lambda: BayesOpt({}), ab.ArgumentError, "parameter_count"),
        (lambda: BayesOpt(SPACE).add({"stride": 0}, 1), ab.ArgumentError, "'gain'"),
        (lambda: BayesOpt(SPACE).add([0, 1, 1, "run"], 1), ab.ArgumentError, "one of.*'run'"),
        (lambda: BayesOpt(SPACE).add([0, 1, 1.5, None], 1), ab.ArgumentError, "'steps'.*whole"),
        (lambda: BayesOpt(SPACE).add([2, 1, 1, None], 1), ab.ArgumentError, "'stride'.*within"),
        (lambda: BayesOpt([(0, 1)]).add(0, 1, constraints=0), ab.ArgumentError, "0 constraints"),
        (lambda: BayesOpt([(0, 1)], constraints=1).run(sum), ab.ArgumentError, "1 constraint"),
    ],
)
def test_mistakes_are_named(make, kind, words):
    with pytest.raises(kind, match=words):
        make()


def test_run_takes_constraints_and_falls():
    def measure(x):
        return math.nan if x[0] < 0.1 else (x[0], [x[0] - 0.6, math.nan if x[0] > 0.9 else -1])

    search = BayesOpt([(0, 1)], constraints=2, max_trials=20)
    assert 0.59 < search.run(measure).score <= 0.6
    for trial in search.trials:
        x = trial.parameters[0]
        assert (trial.fell, trial.feasible) == (not 0.1 <= x <= 0.9, 0.1 <= x <= 0.6)
    assert search.stats.feasible == sum(trial.feasible for trial in search.trials)


def test_a_search_says_when_nothing_is_feasible(caplog):
    search = BayesOpt([(0, 1)], constraints=1, max_trials=12)
    assert search.run(lambda x: (x[0], 1)) is None
    assert "no point is feasible after 12 trials" in caplog.text and "none feasible" in repr(search)


def test_several_pending_trials_need_their_ids_and_survive_pickling():
    search = BayesOpt(SPACE, max_trials=3)
    asked = [search.ask_another() for _ in range(3)]
    assert search.ask_another() is None and search.ask().id == 1
    with pytest.raises(ab.StateError, match="3 trials are pending"):
        search.tell(1)
    search.tell(1, id=2)
    search = pickle.loads(pickle.dumps(search))
    assert [t.parameters for t in search.pending] == [t.parameters for t in asked[::2]]
    search.run(score)
    assert [trial.id for trial in search.trials] == [2, 1, 3]


def test_the_picture_has_each_kind_of_axis():
    search = BayesOpt(SPACE, constraints=1, max_trials=12)
    search.run(lambda p: (score(p), p["stride"] - 0.5))
    figure = bayesopt_figure(search)
    history, _, gain, _, gait = figure.axes[:5]
    assert len(history.lines[0].get_xdata()) == 12 - search.stats.feasible
    assert (gain.get_xlabel(), gain.get_xscale()) == ("gain", "log")
    assert [x.get_text() for x in gait.get_xticklabels()] == ["walk", "$\\trot$", "None", "2.5"]
    figure.savefig("search.png")


def test_the_picture_takes_names_and_leaves_out_what_is_held():
    search = BayesOpt({"held": (2, 2)} | SPACE, max_trials=12)
    search.run(score)

    def drawn(**options):
        labels = [axes.get_xlabel() for axes in bayesopt_figure(search, **options).axes]
        return [label for label in labels[1:] if label]

    assert drawn() == list(SPACE)
    assert drawn(parameters=["steps", 0]) == ["steps", "held"]
    with pytest.raises(ab.ArgumentError, match=r"'stride'.*got 'strid'"):
        drawn(parameters=["strid"])


def test_a_result_told_twice_is_not_pointed_to_another_robots_trial():
    search = BayesOpt(SPACE)
    first, _ = search.ask_another(), search.ask_another()
    search.tell(1, id=first.id)
    with pytest.raises(ab.StateError, match=r"any pending trial \(got 1\)"):
        search.tell(1, id=first.id)


@pytest.mark.parametrize("high", [math.inf, math.nan])
def test_a_bound_that_is_not_finite_is_refused_by_name(high):
    with pytest.raises(ab.ArgumentError, match=r"\['rate'\]: low and high must be finite"):
        BayesOpt({"rate": (0, high)})
