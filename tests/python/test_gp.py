"""Gaussian processes and Bayesian optimisation from Python."""

import math
import os
import pickle
import signal
import threading

import numpy as np
import pytest
from helpers import run_python, wait_for

import adaptbot as ab
from adaptbot.bayesopt import BayesOpt
from adaptbot.gp import GaussianProcess
from adaptbot.plot._models import bayesopt_figure, gp_figure

BOX = [(-1, 3), (10, 20)]


def hill(x):
    return -(((x[0] - 2) / 4) ** 2) - ((x[1] - 13) / 10) ** 2


def samples(count, width=2):
    random = np.random.default_rng(0)
    points = random.random((count, width))
    return points, np.sin(5 * points[:, 0]) + random.normal(0, 0.1, count)


def test_a_growing_model_agrees_with_numpy():
    (points, values), queries = samples(30), np.array([[0.2, 0.9], [2, 0]], np.float32)
    noises, priors = np.linspace(0, 0.1, 30), points[:, 1]
    options = {"length_scales": [0.3, 2], "signal_variance": 2, "noise": 0.01, "mean": 1}
    model = GaussianProcess(2, kernel="squared_exponential", has_priors=True, capacity=1, **options)
    for point, value, noise, prior in zip(points, values, noises, priors, strict=True):
        model.add(point, value, noises=noise, priors=prior)
    found = pickle.loads(pickle.dumps(model)).predict(queries, priors=5, noises=[1, 2])

    def k(a, b):
        return 2 * np.exp(-0.5 * (((a[:, None] - b) / [0.3, 2]) ** 2).sum(axis=2))

    gains = np.linalg.solve(k(points, points) + np.diag(0.01 + noises), k(points, queries)).T
    assert found.means == pytest.approx(6 + gains @ (values - priors - 1), abs=1e-10)
    assert found.latent_variances == pytest.approx(2 - (gains * k(queries, points)).sum(axis=1))
    assert found.observed_variances - found.latent_variances == pytest.approx([1.01, 2.01])
    assert np.array_equal(model.points, points) and np.array_equal(model.values, values)


def test_fitting_setting_and_truncating():
    model = GaussianProcess(1, noise=0.5)
    points, values = samples(80, 1)
    model.add(points[:, 0], values)
    model.fit(["length_scales", "signal_variance"])
    before = model.log_likelihood
    assert model.options["noise"] == 0.5
    model.fit()
    assert model.log_likelihood > before and 0.005 < model.options["noise"] < 0.02
    found = model.predict(0.5, variances=False, gradients=True)
    assert found.mean_gradients[0, 0] == pytest.approx(5 * math.cos(2.5), abs=0.7)
    assert found.latent_variances.size == found.variance_gradients.size == 0
    model.set_options(mean=7)
    model.truncate(0)
    assert len(model) == 0 and model.predict([0, 1]).means.tolist() == [7, 7]


def test_many_queries_go_in_parts_without_changing_a_bit(monkeypatch):
    model, (queries, _) = GaussianProcess(2), samples(100)
    model.add(*samples(20))
    whole = model.predict(queries, gradients=True)
    monkeypatch.setattr("adaptbot.gp._BRIEF_WORK", 1)
    for name, array in vars(model.predict(queries, gradients=True)).items():
        assert np.array_equal(array, getattr(whole, name))
    queries[77, 1] = math.inf
    with pytest.raises(ab.ArgumentError, match=r"points\[77\]"):
        model.predict(queries)


def test_ctrl_c_ends_a_fit_and_leaves_the_model_as_it_was():
    model, threads = GaussianProcess(2), threading.active_count()
    model.add(*samples(400))
    before = model.to_bytes()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        model.fit(restarts=1000)
    wait_for(lambda: threading.active_count() <= threads)
    assert model.to_bytes() == before


def test_a_child_forked_during_a_fit_can_use_the_model():
    printed = run_python("""
        import os, signal, threading, warnings, numpy as np
        from adaptbot import gp
        warnings.filterwarnings("ignore", ".*multi-threaded")
        model, fitting, forked = gp.GaussianProcess(1), threading.Event(), threading.Event()
        model.add(np.arange(9), np.sin(np.arange(9)))
        copy = model._copy
        model._copy = lambda: (fitting.set(), forked.wait(), copy())[2]
        threading.Thread(target=model.fit).start()
        fitting.wait()
        if not (child := os.fork()):
            signal.alarm(5)
            model.add(9, 0)
            os._exit(len(model))
        forked.set()
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    """)
    assert printed.split() == ["10"]


def test_a_size_that_cannot_fit_is_refused_at_creation():
    printed = run_python("""
        import resource
        from adaptbot import bayesopt, gp
        pages = int(open("/proc/self/statm").read().split()[0])
        resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + 2**27,) * 2)
        for make in (lambda: gp.GaussianProcess(2, capacity=20000),
                     lambda: bayesopt.BayesOpt([(0, 1)], max_trials=10000)):
            try:
                make()
            except MemoryError as error:
                print(error)
    """)
    assert printed.count("does not fit in memory") == 2


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda m: GaussianProcess(2, lengthscale=1), TypeError, "lengthscale"),
        (lambda m: GaussianProcess(3, length_scales=[1, 2]), ab.ArgumentError, "1 number or 3"),
        (lambda m: GaussianProcess(2, kernel="rbf"), ab.ArgumentError, "squared_exponential"),
        (lambda m: m.add([1, 2, 3], 0), ab.ArgumentError, r"\(any, 2\) \(got \(3,\)\)"),
        (lambda m: m.add([[1, 2]], [0, 1]), ab.ArgumentError, r"values must have shape \(1,\)"),
        (lambda m: m.add([[1, 2], [3, 4]], 0), ab.ArgumentError, r"values must have shape \(2,\)"),
        (lambda m: m.add([[1, 2]] * 9, [0] * 8 + [math.nan]), ab.ArgumentError, r"values\[8\]"),
        (lambda m: m.add(np.zeros((20001, 2)), np.zeros(20001)), ab.LimitError, "20000"),
        (lambda m: m.add([1, 2], np.ma.masked), ab.ArgumentError, "must be finite"),
        (lambda m: m.set_options(noise=-1), ab.ArgumentError, "noise"),
        (lambda m: m.fit("lengths"), ab.ArgumentError, "length_scales"),
        (lambda m: BayesOpt(BOX, fitted=False), TypeError, "for none"),
        (lambda m: BayesOpt([0, 1]), ab.ArgumentError, r"bounds must have shape \(any, 2\)"),
        (lambda m: BayesOpt(BOX).tell(1), ab.StateError, "ask first"),
        (lambda m: BayesOpt(BOX).add([0, 15]), ab.ArgumentError, "one of a score"),
        (lambda m: BayesOpt(BOX).run(lambda x: None), TypeError, "score must be a number"),
        (lambda m: bayesopt_figure(BayesOpt(BOX)), ab.StateError, "no measured trial"),
        (lambda m: gp_figure(m, dimensions=[2]), ab.ArgumentError, "at most 1"),
    ],
)
def test_mistakes_are_named_and_change_nothing(call, kind, words):
    model = GaussianProcess(2, capacity=5)
    model.add(*samples(3))
    before = model.to_bytes()
    with pytest.raises(kind, match=words):
        call(model)
    assert model.to_bytes() == before


def test_a_search_survives_a_failing_measurement_and_pickling():
    def flaky(x):
        if search.stats.trials == 12:
            raise OSError("unplugged")
        return hill(x)

    search, steady = BayesOpt(BOX, max_trials=20, seed=4), BayesOpt(BOX, max_trials=20, seed=4)
    with pytest.raises(OSError, match="unplugged"):
        search.run(flaky)
    search = pickle.loads(pickle.dumps(search))
    assert search.stats.pending_id == 13
    assert search.run(hill).parameters == pytest.approx([2, 13], abs=0.05)
    assert steady.run(hill).id == search.best.id and steady.to_bytes() == search.to_bytes()
    assert search.stats.stop == "budget_spent" and search.ask() is None
    assert search.predict([0, 15])[0] == pytest.approx(hill([0, 15]), abs=0.01)


def test_outcomes_and_options_come_back():
    options = {"fitted": ("mean", "common_scale"), "target": 0.0, "fall_score": -3.0, "kappa": 1}
    search = BayesOpt(BOX, max_trials=4, acquisition="ucb", **options)
    assert options.items() <= search.options.items()
    assert BayesOpt(search.bounds, **search.options).to_bytes() == search.to_bytes()
    search.add([0, 11], -1)
    search.add([0, 12], -2)
    search.undo()
    search.ask()
    search.tell(lost=True)
    assert search.run(lambda x: math.nan).score == -1
    assert [(t.id, t.fell, t.score) for t in search.trials[:2]] == [(1, False, -1), (4, True, -3)]


def test_the_pictures_show_the_predictions():
    model, search = GaussianProcess(2), BayesOpt(BOX, max_trials=12)
    model.add(*samples(10))
    search.run(hill)
    x, y = gp_figure(model, through=[9, 0.5]).axes[0].lines[0].get_data()
    assert y[5] == model.predict([x[5], 0.5]).means[0]
    figure = bayesopt_figure(search, parameters=[1])
    x, y = figure.axes[1].lines[0].get_data()
    assert y[5] == search.predict([search.best.parameters[0], x[5]])[0][0]
    figure.savefig("search.png")


def test_a_bad_capacity_is_called_by_its_own_name():
    with pytest.raises(ab.ArgumentError, match="capacity must be at least 1"):
        GaussianProcess(1, capacity=0)
