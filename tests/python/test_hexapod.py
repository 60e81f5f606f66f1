import pickle

import numpy as np
import pytest

import adaptbot as ab
from adaptbot.sim import Hexapod

GAITS = np.random.default_rng(0).random((50, 36))


def test_the_tripod_walks_until_it_loses_a_leg():
    intact = Hexapod().walk([Hexapod.tripod()])
    assert 0.9 < intact.distance[0] < 1.6 and not intact.fell[0]
    np.testing.assert_allclose(intact.duty, intact.duty[:, ::-1], atol=0.05)  # left mirrors right
    lame = Hexapod(legs={1: "lost"}).walk([Hexapod.tripod()])
    assert lame.distance[0] < intact.distance[0] / 2 and lame.duty[0, 1] == 0
    assert 0 < lame.clearance[0] < intact.clearance[0] and 0 < intact.tilt[0] < 0.64


def test_cutting_a_call_into_parts_changes_nothing(monkeypatch):
    hexapod = Hexapod(slope=0.1, duration=2, legs={4: "stuck"})
    whole = hexapod.walk(GAITS)
    monkeypatch.setattr("adaptbot.sim.hexapod._SIMULATED_SECONDS_A_CALL", 0)
    parts = pickle.loads(pickle.dumps(hexapod)).walk(GAITS)
    np.testing.assert_equal(vars(parts), vars(whole))
    assert not np.array_equal(Hexapod().walk(GAITS).distance, whole.distance)


def test_measuring_gives_the_same_walks_and_more(monkeypatch):
    hexapod = Hexapod(legs={1: "lost"})
    walks, measured = hexapod.walk(GAITS), hexapod.measure(GAITS)
    np.testing.assert_equal({name: getattr(measured, name) for name in vars(walks)}, vars(walks))
    np.testing.assert_allclose(measured.force.sum(axis=1), 3.16 * 9.81 * ~walks.fell, rtol=0.02)
    assert not measured.force[:, 1].any() and measured.deviation.shape == (50, 3)
    monkeypatch.setattr("adaptbot.sim.hexapod._SIMULATED_SECONDS_A_CALL", 0)
    np.testing.assert_equal(vars(hexapod.measure(GAITS)), vars(measured))
    assert hexapod.measure(GAITS[:0]).energy.shape == (0, 6)


def test_a_cycle_moves_only_the_joints_that_have_an_amplitude():
    gait = np.full(36, 0.5)
    gait[0::3] = 0
    gait[6] = 1
    assert np.flatnonzero(np.ptp(Hexapod.cycle(gait), axis=0)).tolist() == [3]


def test_bad_input_names_its_cause():
    with pytest.raises(ab.ArgumentError, match=r"legs\[2\] must be one of intact, lost"):
        Hexapod(legs={2: "gone"})
    with pytest.raises(ab.ArgumentError, match="a leg must be at most 5"):
        Hexapod(legs={6: "lost"})
    with pytest.raises(ab.ArgumentError, match=r"shape \(any, 36\) \(got \(36,\)\)"):
        Hexapod().walk(Hexapod.tripod())
    with pytest.raises(ab.ArgumentError, match=r"gaits.*got 2"):
        Hexapod().walk(np.full((1, 36), 2))
