"""usage: PYTHONPATH=build/python python3 tests/signals/go1_study.py ROBOT POLICY [SEED [CACHE]]

Scores `signals` on the joint logs of a Go1 that walks in MuJoCo under a learnt policy, with a new
command every 3 s. It needs mujoco and onnxruntime, and takes two minutes. The control alarms when
a joint's mean distance from its target over 0.5 s is twice the baseline's largest.
ROBOT is tests/legged/robots/go1.toml, and POLICY is MuJoCo Playground's go1_policy.onnx.
The logs are kept in the folder CACHE, so that a second run takes seconds.
"""

import copy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from adaptbot import legged
from adaptbot.signals import Signals

Array = NDArray[np.float64]
Judge = Callable[[Array], list[tuple[float, int]]]
"""Gives the time and the joint of each alarm in a log."""

RATE, JOINTS, SECONDS_BROKEN = 50, 12, 8
STRENGTHS = {
    "spread over 0 to 50%": np.random.default_rng(0).permutation(np.linspace(0, 0.5, JOINTS)),
    **{f"{strength:.0%}": np.full(JOINTS, strength) for strength in (0, 0.25, 0.5)},
}


def walk(
    robot: legged.Robot,
    policy: Any,
    seed: int,
    seconds: int,
    fault: tuple[int, float] | None = None,
) -> Array:
    """Rows of noisy angles and speeds, then targets, which take effect half a row late."""
    random, world = np.random.default_rng(seed), legged.World(robot, friction=0.8, mass=1.02)
    model, data, stance = world.model, world.data, np.array(robot.stance)
    rows, action, turn = np.empty((seconds * RATE, 3 * JOINTS)), np.zeros(JOINTS), np.empty((3, 3))
    data.ctrl[:] = stance
    for tick, row in enumerate(rows):
        if tick % (3 * RATE) == 0:
            command = random.uniform([-0.5, -0.4, -0.8], [1, 0.4, 0.8])
        if fault and tick == (seconds - SECONDS_BROKEN) * RATE:
            for table in model.actuator_gainprm, model.actuator_biasprm, model.actuator_forcerange:
                table[fault[0]] *= max(fault[1], 1e-9)
        mujoco.mju_quat2Mat(turn.ravel(), data.qpos[3:7])
        angles, speeds = random.normal(data.qpos[7:], 0.002), random.normal(data.qvel[6:], 0.2)
        motion = random.normal(np.hstack([data.qvel[:3] @ turn, data.qvel[3:6]]), 0.03)
        seen = motion, random.normal(-turn[2], 0.005), angles - stance, speeds, action, command
        action = policy.run(None, {"obs": np.hstack(seen)[None].astype(np.float32)})[0][0]
        row[:] = np.hstack([angles, speeds, stance + action / 2])
        mujoco.mj_step(model, data, 5)
        data.ctrl[:] = row[2 * JOINTS :]
        mujoco.mj_step(model, data, 5)
    return rows


def ours(baseline: Array) -> Judge:
    learnt = Signals(2 * JOINTS, JOINTS, baseline_rows=len(baseline))
    learnt.update_many(np.arange(len(baseline)) / RATE, baseline)
    learnt.interrupt()

    def judge(rows: Array) -> list[tuple[float, int]]:
        alarms = copy.copy(learnt).update_many(np.arange(len(rows)) / RATE, rows)
        return [(alarm.time, alarm.symbol % JOINTS) for alarm in alarms]

    return judge


def control(baseline: Array) -> Judge:
    def errors(rows: Array) -> Array:
        sums = np.abs(np.roll(rows[:, 2 * JOINTS :], 1, axis=0) - rows[:, :JOINTS]).cumsum(axis=0)
        return sums - np.vstack([np.zeros((RATE // 2, JOINTS)), sums[: -RATE // 2]])

    limits = 2 * errors(baseline).max(axis=0)

    def judge(rows: Array) -> list[tuple[float, int]]:
        excess = errors(rows) / limits
        first = np.flatnonzero(excess.max(axis=1) > 1)[:1]
        return [(tick / RATE, int(excess[tick].argmax())) for tick in first]

    return judge


def main(robot_file: str, policy_file: str, seed: str = "30000", cache: str = "") -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    robot, policy = (
        legged.Robot.read(robot_file),
        onnxruntime.InferenceSession(policy_file, options),
    )
    seeds = iter(range(int(seed), sys.maxsize))

    def log(seconds: int, fault: tuple[int, float] | None = None) -> Array:
        own = next(seeds)
        path = Path(cache, f"{seed}-{own}.npy")
        rows = (
            np.load(path) if cache and path.exists() else walk(robot, policy, own, seconds, fault)
        )
        if cache and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(path, rows)
        return rows

    baselines, healthy = [log(240) for _ in range(3)], [log(300) for _ in range(12)]
    broken = {
        name: [log(13 + j % 3, (j, each[j])) for j in range(JOINTS)]
        for name, each in STRENGTHS.items()
    }
    for method in ours, control:
        for number, judge in enumerate(map(method, baselines), 1):
            false = sum(len(judge(rows)) for rows in healthy)
            print(f"{method.__name__}, baseline {number}: {false} alarms in a healthy hour")
            for name, logs in broken.items():
                times, joints = np.array([(judge(rows) or [(np.inf, -1)])[0] for rows in logs]).T
                delays = times - [len(rows) / RATE - SECONDS_BROKEN for rows in logs]
                assert delays.min() >= 0, "an alarm came before its fault"
                print(
                    f"  {name}: {np.isfinite(delays).sum()} noticed, in a median of "
                    f"{np.median(delays):.2f} s; {np.sum(joints == np.arange(JOINTS))} named"
                )


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4, 5):
        sys.exit(__doc__)
    main(*sys.argv[1:])
