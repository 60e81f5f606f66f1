"""Boolean networks from Python."""

import gc
import math
import os
import pickle
import signal
import threading

import numpy as np
import pytest
from helpers import ROOT

import adaptbot as ab

SWITCH = "rest, !work\nwork, !rest\nlamp, work & !lamp\n"


def shift_register(nodes, feedback):
    copies = "".join(f"x{i}, x{i - 1}\n" for i in range(1, nodes))
    return ab.rbn.BooleanNetwork.parse_bnet(f"x0, {feedback}\n{copies}")


@pytest.mark.parametrize("isa", ab.instruction_sets())
def test_steps_are_those_of_numpy(isa):
    network = ab.rbn.BooleanNetwork(seed=3, isa=isa)
    inputs, tables = map(np.array, network.to_tables())
    values = np.random.default_rng(0).integers(2, size=500)
    state = ab.rbn.BooleanState(network, values)
    state.step(20)
    for _ in range(20):
        values = tables[np.arange(500), values[inputs] @ [4, 2, 1]]
    assert list(state) == values.tolist()


def test_the_defaults_are_those_of_c():
    network = ab.rbn.BooleanNetwork(seed=1)
    assert f"{network.fingerprint:#018x}" in (ROOT / "tests/rbn/networks.c").read_text()
    assert ab.rbn.critical_bias(3) == pytest.approx((1 + math.sqrt(1 / 3)) / 2)


def test_tables_text_files_and_pickles_give_one_network():
    names = ["on", "gate", "λ"]
    network = ab.rbn.BooleanNetwork.from_tables(
        [[], [0, 2], [1]], [[1], [0, 0, 1, 0], [True, 0]], names
    )
    network.write_bnet("a.bnet")
    network.save("a.abot")
    others = [
        ab.rbn.BooleanNetwork.parse_bnet("on, 1\ngate, on & !λ\nλ, !gate"),
        ab.rbn.BooleanNetwork.read_bnet("a.bnet"),
        ab.rbn.BooleanNetwork.load("a.abot"),
        ab.rbn.BooleanNetwork.from_tables(*network.to_tables(), network.names),
        pickle.loads(pickle.dumps(network)),
    ]
    assert {other.to_bytes() for other in others} == {network.to_bytes()}
    network.names.clear()
    assert network.names == names and len(network) == 3


def test_sensitivity_and_the_derrida_curve_of_a_permutation():
    ring = shift_register(10, "!x9")
    assert ring.sensitivity() == 1
    np.testing.assert_allclose(ring.derrida(), np.arange(11))
    assert len(ring.derrida(3)) == 4


def test_attractors_outlive_their_list():
    found = ab.rbn.BooleanNetwork.parse_bnet(SWITCH).attractors()
    assert [(each.length, each.basin) for each in found] == [(2, 4), (1, 2), (2, 2)]
    assert pickle.loads(pickle.dumps(found))[1].basin == 2
    last = found[-1]
    del found
    gc.collect()
    assert last.states.tolist() == [[0, 1, 0], [0, 1, 1]]


def test_clamps_hold_by_name_and_travel_with_copies():
    state = ab.rbn.BooleanState(ab.rbn.BooleanNetwork.parse_bnet(SWITCH), [1, 0, 0])
    assert state.settle() == (0, 1)
    state.clamp({"rest": 0})
    state.set({"rest": 1})
    for other in state.copy(), pickle.loads(pickle.dumps(state)):
        assert other.settle() == (1, 2)
        assert (other["rest"], other[1]) == (0, 1)
    assert list(state) == [0, 0, 0]
    state.release()
    state.update(["rest", "work"])
    assert list(state) == [1, 0, 0]


def test_random_updates_follow_the_stream():
    network = ab.rbn.BooleanNetwork(40, 2, bias=0.5)
    drawn, listed, stream = ab.rbn.BooleanState(network), ab.rbn.BooleanState(network), ab.Random(7)
    drawn.update_random(ab.Random(7), 100)
    listed.update([stream.below(40) for _ in range(100)])
    assert list(drawn) == list(listed) and any(drawn)


@pytest.mark.parametrize("call", ["step", "settle"])
def test_ctrl_c_ends_an_endless_call(call):
    state = ab.rbn.BooleanState(shift_register(100, "!sumis(x99, x62, 1)"))
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        getattr(state, call)(10**18)


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda s: ab.rbn.BooleanNetwork(bais=0.5), TypeError, "bais"),
        (lambda s: ab.rbn.BooleanNetwork(100, 30), ab.LimitError, "expected 24"),
        (
            lambda s: ab.rbn.BooleanNetwork(100).attractors(method="exhaustive"),
            ab.LimitError,
            "expected 28",
        ),
        (lambda s: s.network.attractors(method="SAT"), ab.ArgumentError, "method"),
        (lambda s: ab.rbn.BooleanNetwork.parse_bnet("a, b c"), ab.FormatError, "line 1, column 6"),
        (
            lambda s: ab.rbn.BooleanNetwork.from_tables([[0]], [[1]]),
            ab.ArgumentError,
            r"tables\[0\]",
        ),
        (lambda s: ab.rbn.BooleanNetwork.from_tables([[]], [[1]], []), ab.ArgumentError, "names"),
        (lambda s: ab.rbn.BooleanNetwork.from_tables([[]], []), ab.ArgumentError, "got 1 and 0"),
        (
            lambda s: ab.rbn.BooleanNetwork.from_tables([range(30)], [[1]]),
            ab.LimitError,
            "expected 24",
        ),
        (lambda s: ab.rbn.BooleanState("a.bnet"), TypeError, "BooleanNetwork"),
        (lambda s: s.clamp({"lamp": 1, "Rest": 1}), ab.ArgumentError, "no node named 'Rest'"),
        (lambda s: s.set({"lamp": 1, "rest": 2}), ab.ArgumentError, "0 or 1"),
        (lambda s: s.update([True, False, True]), TypeError, "mask"),
        (lambda s: s.update({"lamp": 1, "rest": 1}), TypeError, "not as a dict"),
        (lambda s: s.update({"rest", "work"}), TypeError, "not as a set"),
        (lambda s: ab.rbn.BooleanNetwork.from_tables([[]], [[1]], {"a"}), TypeError, "in order"),
        (lambda s: s.update(3), ab.ArgumentError, "at most 2"),
        (lambda s: s.step(-1), ab.ArgumentError, "steps"),
        (lambda s: s.settle(1), ab.LimitError, "max_steps"),
        (lambda s: setattr(s, "values", [1, 1]), ab.ArgumentError, r"\(3,\) \(got \(2,\)"),
        (lambda s: s.values.fill(1), ValueError, "read-only"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(call, kind, words):
    state = ab.rbn.BooleanState(ab.rbn.BooleanNetwork.parse_bnet(SWITCH))
    with pytest.raises(kind, match=words):
        call(state)
    assert list(state) == [0, 0, 0]
