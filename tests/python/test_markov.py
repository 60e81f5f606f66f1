"""Models and monitors from Python, and the pictures of the foraging example."""

import math
import pickle
from pathlib import Path

import numpy as np
import pytest

import adaptbot as ab
from adaptbot.amm import Labels, Model
from adaptbot.monitor import Monitor


def test_a_model_answers_its_queries():
    model = Model(order=2)
    model.update_many([0, 1, 2**63, 1] * 100, [2, 1, 3, 1] * 100)
    model = pickle.loads(pickle.dumps(model))
    assert model.symbols == [0, 1, 2**63] and len(model.states) == 4 and not model.full
    assert model.predict(model.current) == {0: 1, 1: 0, 2**63: 0}
    assert model.link(0, 1, 2**63).total == 300
    assert model.symbol(1).visits == 199
    assert model.first_passage(0)[0][0] == 7
    assert model.log_likelihood([0, 1, 0]) < -4 < -0.1 < model.log_likelihood([0, 1, 2**63])
    assert model.compare(model).p_value == 1
    assert [x.tolist() for x in model.sample(3)] == [[0, 1, 2**63], [2, 1, 3]]
    assert "turn\\nafter " in model.to_dot(pickle.loads(pickle.dumps(Labels(["go", "turn"]))))
    assert Labels(["a", "b"], as_sets=True).name(3) == "a+b"


def test_mistakes_are_named_and_change_nothing():
    model, monitor = Model(max_symbols=2), Monitor()
    model.update_many([0, 0, 1])
    monitor.update(5, 0)
    before = model.to_bytes(), monitor.to_bytes()
    with pytest.raises(ab.StateError, match="unknown"):
        model.predict(1)
    with pytest.raises(ab.LimitError):
        model.update_many([0, 2])
    for symbols in [-1], [0.5], ["go"]:
        with pytest.raises(ab.ArgumentError, match="symbols"):
            model.update_many(symbols)
    for times in [4, 6], [7, 6], [6, math.nan]:
        with pytest.raises(ab.ArgumentError, match="time"):
            monitor.update_many(times, [1, 0])
    assert before == (model.to_bytes(), monitor.to_bytes())


def test_a_monitor_learns_alarms_and_accepts():
    monitor = Monitor(baseline_visits=1000, scale_count=6)
    assert monitor.update_many(np.arange(1200), np.arange(1200) % 2) == []
    assert [(norm.mean, norm.stuck_after < 3) for norm in monitor.norms] == [(1, True)] * 2
    monitor = pickle.loads(pickle.dumps(monitor))
    (alarm,) = monitor.update_many(1200 + 2 * np.arange(900), np.arange(900) % 2)
    assert alarm.kind == "duration_changed" and alarm.onset == 1200 + 2 * alarm.symbol
    assert alarm.describe(Labels(["go", "go"], time_unit="ms")) == (
        "go now lasts 2 ms; it normally lasts 1 ms"
    )
    assert monitor.find_regime(0).scale > 0 and monitor.model().symbol(0).visits == 1050
    monitor.accept()
    monitor.end_baseline()
    assert monitor.norms[0].mean == 2 and not monitor.stats.changed


def test_the_example_has_its_pictures():
    files = {
        "states.csv": "state,behaviour,after,mean_dwell\n0,$a$,any,1\n1,b,$a$,2\n",
        "links.csv": "from,to,probability\n0,1,1\n1,0,1\n",
        "timeline.csv": "time,behaviour\n0,a\n1,b\n9,a\n",
        "alarms.csv": "time,onset,kind,message\n8,1,stuck,b has lasted 7 s\n",
        "summary.csv": "condition,metric,value\nreward/by_model,reward,3\n",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    figure = ab.plot.results_figure(".")
    figure.savefig("plot.png")
    assert [axes.get_title()[:6] for axes in figure.axes] == ["The mo", "One ro", "Reward"]


def test_the_time_out_is_drawn_beside_the_monitor():
    metrics = "alarmed_share", "delay_s", "timed_out_share", "time_out_delay_s"
    runs = {"none": (0.02, 588, 0, math.nan), "slow": (1, 107, 1, 28), "weak": (1, 536, 0.02, 228)}
    rows = [f"fault/{x},{m},{v}" for x in runs for m, v in zip(metrics, runs[x], strict=True)]
    Path("summary.csv").write_text("\n".join(["condition,metric,value", *rows]))
    (axes,) = ab.plot.results_figure(".").axes
    assert [bar.get_width() for bar in axes.patches] == [0, 107, 536, 0, 28, 0]
    assert [text.get_text() for text in axes.texts].count(" alarms in 2% of runs") == 2
