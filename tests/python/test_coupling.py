"""The adaptive controller from Python."""

import gc
import pickle

import numpy as np
import pytest
from helpers import ROOT

import adaptbot as ab
from adaptbot._c import coupling as c
from adaptbot._core.ffi import filled


def live(controller, epochs, seed=0):
    random = np.random.default_rng(seed)
    commands = []
    for _ in range(epochs):
        commands += [controller.step(0.4 * random.random(24)) for _ in range(10)]
        controller.end_epoch(random.random())
    return np.array(commands)


def test_a_tick_is_overwrite_step_and_read():
    network = ab.rbn.BooleanNetwork(40, bias=0.5)
    options = {"motor_nodes": ["x7", 3], "motor_off": -1, "motor_on": 2, "threshold": [0, 1, 2]}
    controller, state = (
        ab.coupling.Coupling(network, sensor_count=3, **options),
        ab.rbn.BooleanState(network),
    )
    controller.blind = {1}
    for readings in np.random.default_rng(0).integers(4, size=(50, 6))[:, ::2]:
        first, _, last = controller.stats.trial_nodes
        state.set({first: readings[0] > 0, last: readings[2] > 2})
        state.step()
        assert controller.step(readings).tolist() == [3 * state[7] - 1, 3 * state[3] - 1]
        assert controller.values.tolist() == list(state)
        controller.end_epoch(readings[1])
    assert controller.stats.epochs == 50 and controller.stats.adoptions > 0


def test_it_goes_on_alike_after_copying_saving_or_pickling():
    controller = ab.coupling.Coupling(ab.rbn.BooleanNetwork(output_count=2, seed=1), seed=5)
    gc.collect()
    live(controller, 5)
    controller.blind = np.arange(24) < 3
    controller.save("robot.abot")
    others = [
        controller.copy(),
        ab.coupling.Coupling.load(ab.rbn.BooleanNetwork(output_count=2, seed=1), "robot.abot"),
        pickle.loads(pickle.dumps(controller)),
    ]
    expected = live(controller, 5, seed=1)
    for other in others:
        np.testing.assert_array_equal(live(other, 5, seed=1), expected)
        assert other.to_bytes() == controller.to_bytes() and other.blind == (0, 1, 2)
    with pytest.raises(ab.MismatchError, match="another network"):
        ab.coupling.Coupling.load(ab.rbn.BooleanNetwork(), "robot.abot")


def test_files_that_c_wrote_open():
    network = ab.rbn.BooleanNetwork.load(ROOT / "tests/fixtures/rbn-1.abot")
    controller = ab.coupling.Coupling.load(network, ROOT / "tests/fixtures/coupling-1.abot")
    assert (controller.stats.best_score, controller.blind) == (1.25, (1,))
    assert controller.options["threshold"].tolist() == [0.5, 1.5]
    pupil = ab.coupling.Coupling(network, **controller.options)
    assert pupil.stats.best_nodes.tolist() == controller.stats.best_nodes.tolist()


def test_the_defaults_are_those_of_c():
    theirs = filled(c.abot_coupling_options, c.abot_coupling_options_init)
    for name, value in ab.coupling.Coupling(ab.rbn.BooleanNetwork()).options.items():
        assert name.endswith("_nodes") or np.all(value == getattr(theirs, name))


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda it: it.step([0] * 23), ab.ArgumentError, r"\(24,\) \(got \(23,\)"),
        (lambda it: it.step([0] * 23 + [np.nan]), ab.ArgumentError, r"readings\[23\]"),
        (lambda it: it.end_epoch(np.inf), ab.ArgumentError, "finite"),
        (lambda it: setattr(it, "blind", [24]), ab.ArgumentError, "below 24"),
        (lambda it: setattr(it, "blind", [True]), ab.ArgumentError, "shape"),
        (lambda it: setattr(it, "blind", [1] * 12 + [0] * 12), ab.ArgumentError, "booleans"),
        (lambda it: setattr(it, "blind", np.zeros(24)), ab.ArgumentError, "booleans"),
        (lambda it: setattr(it, "max_moves", 2), AttributeError, "fixed"),
        (lambda it: ab.coupling.Coupling(it.network, treshold=1), TypeError, "treshold"),
        (lambda it: ab.coupling.Coupling(it.network, threshold=[1, 2]), ab.ArgumentError, "shape"),
        (
            lambda it: ab.coupling.Coupling(it.network, motor_nodes=[1]),
            ab.ArgumentError,
            "motor_count is 2",
        ),
        (
            lambda it: ab.coupling.Coupling(ab.rbn.BooleanNetwork(26)),
            ab.ArgumentError,
            "one to spare",
        ),
        (
            lambda it: ab.coupling.Coupling(it.network, motor_nodes={0: 7, 1: 9}),
            TypeError,
            "in order",
        ),
        (lambda it: ab.coupling.Coupling(None), TypeError, "BooleanNetwork"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(call, kind, words):
    controller = ab.coupling.Coupling(ab.rbn.BooleanNetwork())
    before = controller.to_bytes()
    with pytest.raises(kind, match=words):
        call(controller)
    assert controller.to_bytes() == before


def test_screening_gives_each_motors_activity_and_response():
    network = ab.rbn.BooleanNetwork.parse_bnet("left, 1\nright, !(a | b)\na, 0\nb, 0")
    found = ab.coupling.Coupling(network, sensor_count=1).screen()
    assert found.activities.tolist() == [1, 0.5] and found.responses.tolist() == [0, 1]
    assert found.promise == 0.5
