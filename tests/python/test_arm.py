"""The arm."""

import pickle

import numpy as np
import pytest

import adaptbot as ab


def test_a_damaged_arm_matches_numpy():
    poses = np.random.default_rng(1).random((37, 8))
    angles = np.pi * (poses - 0.5)
    angles[:, 2] = 0.7
    angles[:, 5] -= 0.3
    ends = 0.0775 * np.cumsum(1j * np.exp(-1j * np.cumsum(angles, axis=1)), axis=1)
    arm = pickle.loads(pickle.dumps(ab.sim.Arm(stuck={2: 0.7}, offset={5: -0.3})))
    reaches = arm.reach(poses)
    np.testing.assert_allclose(reaches.tip @ [1, 1j], ends[:, -1], atol=1e-13)
    joints = reaches.joint_x + 1j * reaches.joint_y
    np.testing.assert_allclose(joints[:, 1:], ends[:, :-1], atol=1e-13)
    np.testing.assert_allclose(reaches.variance, angles.var(axis=1))
    assert list(ab.sim.Arm().reach([[0.5] * 8, [0.9] * 8]).crossed) == [False, True]
    assert arm.reach(np.empty((0, 8))).tip.shape == (0, 2)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: ab.sim.Arm(stuck={8: 0}), "at most 7"),
        (lambda: ab.sim.Arm(stuck={1: 45}), "radians"),
        (lambda: ab.sim.Arm(stuck={1: 0}, offset={1: 0}), "both stuck and offset"),
        (lambda: ab.sim.Arm().reach([[0.5] * 7]), r"\(any, 8\)"),
        (lambda: ab.sim.Arm().reach([[-1] * 8]), "from 0 to 1"),
    ],
)
def test_mistakes_are_named(call, words):
    with pytest.raises(ab.ArgumentError, match=words):
        call()
