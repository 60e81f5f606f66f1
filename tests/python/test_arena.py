import dataclasses
import math
import re

import numpy as np
import pytest

import adaptbot as ab
from adaptbot.sim import Arena, Body, Ring

FOOTBOT = Body.footbot()
QUIET = dataclasses.replace(
    FOOTBOT, rings={name: dataclasses.replace(r, noise=0) for name, r in FOOTBOT.rings.items()}
)
GROUND = Body(radius=0.1, wheel_gap=0.2, rings={"floor": Ring(kind="ground", count=4, radius=0.1)})


def test_the_footbot_reads_what_argos_reads(outside_data):
    text = (outside_data / "argos-readings.txt").read_text()
    scenes = re.findall(r"^(proximity|light) ((?:\w+=\S+ )+)(.*)", text, re.MULTILINE)
    assert len(scenes) == 18
    for ring, settings, expected in scenes:
        numbers, arena = [float(x) for x in re.findall(r"=(\S+)", settings)], Arena()
        if ring == "proximity":
            arena.add_box(QUIET.radius + numbers[0] + 0.05, 0, 0.1, 4)
        else:
            far, angle, height = numbers[0], math.radians(numbers[1]), numbers[2]
            arena.add_light(far * math.cos(angle), far * math.sin(angle), height=height)
        readings, strongest = arena.sense(arena.add_robot(QUIET, 0, 0), ring)
        np.testing.assert_allclose(readings, np.array(expected.split(), float), atol=1e-5)
        assert strongest == readings.max()


def test_a_body_of_ones_own_sees_walls_posts_and_robots():
    ring = Ring(kind="proximity", count=4, radius=0.1, range=1, gain=0.1, offset=0.1)
    body, arena = Body(radius=0.1, wheel_gap=0.2, rings={"rays": ring}), Arena()
    arena.add_wall(0.2, -1, 0.2, 1)
    arena.add_post(0, 0.7, 0.3)
    assert [arena.add_robot(body, x, 0) for x in (0, -0.6)] == [0, 1]
    np.testing.assert_allclose(arena.sense(0, "rays").readings, [0.5, 0.25, 0.2, 0], atol=1e-6)
    assert arena.has_room(0, -0.5, 0.15) and not arena.has_room(0, -0.5, 0.25)


def test_ground_sensors_see_patches():
    arena = Arena(floor_shade=0.75)
    arena.add_round_patch(0.1, 0, 0.05, shade=0)
    arena.add_box_patch(-0.05, 0.05, 0.2, 0.01, angle=math.pi / 4, shade=0.5)
    assert arena.sense(arena.add_robot(GROUND, 0, 0), "floor").readings.tolist() == [
        0,
        0.5,
        0.5,
        0.75,
    ]


def test_robots_drive_collide_and_limp():
    arena = Arena(tick=0.5)
    arena.add_wall(1, -1, 1, 1)
    for y in 0, 5, 10, 15:
        arena.add_robot(GROUND, 0, y)
    for robot, wheels in enumerate(["left", "right", "both"], 1):
        arena.set_wheel_fault(robot, wheels, 0.5)
    arena.step(np.ones((4, 2), int))
    assert [arena.pose(i).heading for i in range(4)] == pytest.approx([0, 1.25, -1.25, 0])
    assert arena.pose(3) == pytest.approx((0.25, 15, 0, False))
    arena.step([[1, 1]] * 4)
    assert arena.pose(0) == pytest.approx((0.9, 0, 0, True))
    arena.place_robot(0, -1, -2, 3)
    assert arena.pose(0) == pytest.approx((-1, -2, 3, False))


def test_sensors_break_and_mend():
    arena = Arena(floor_shade=0.5)
    robot = arena.add_robot(GROUND, 0, 0)
    arena.set_sensor_fault(robot, "floor", "random")
    arena.set_sensor_fault(robot, "floor", "blind", first=3, count=2)
    arena.set_sensor_fault(robot, "floor", "none", first=1, count=1)
    sensed = [arena.sense(robot, "floor") for _ in range(50)]
    assert {tuple(each.readings) for each in sensed} == {(0, 0.5, 0, 0), (0, 0.5, 1, 0)}
    assert {each.strongest for each in sensed} == {0.5}


def test_the_seed_decides_the_noise():
    def noise(seed):
        arena = Arena(seed=seed)
        return arena.sense(arena.add_robot(FOOTBOT, 0, 0), "light").readings.tolist()

    assert noise(1) == noise(1) != noise(2)
    assert 0 < max(noise(1)) <= 0.01


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda a: a.add_post(0, 0, 1), r"robot\[0\] is in the item's way"),
        (lambda a: a.add_box(5, 5, 1, -1), "width must be"),
        (lambda a: a.add_robot(GROUND, 0.1, 0), "overlap"),
        (lambda a: a.add_robot(dataclasses.replace(GROUND, radius=0.05), 5, 5), "radius of ring"),
        (lambda a: a.sense(1, "floor"), "robot does not exist"),
        (lambda a: a.sense(-1, "floor"), "robot must be at least 0"),
        (lambda a: a.sense(0, "light"), "no ring 'light', only .'floor'"),
        (lambda a: a.step([[1, 1], [1, 1]]), r"shape \(1, 2\) \(got \(2, 2\)\)"),
        (lambda a: a.step([1, math.nan]), r"speeds\[1\] must be finite"),
        (lambda a: a.set_sensor_fault(0, "floor", "slowed"), "one of none, blind, fixed, random"),
        (lambda a: a.set_sensor_fault(0, "floor", "blind", count=5), "count"),
        (lambda a: a.set_wheel_fault(0, "front", 0.5), "one of left, right, both"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(call, words):
    arena = Arena()
    arena.add_robot(GROUND, 0, 0)
    with pytest.raises(ab.ArgumentError, match=words):
        call(arena)
    arena.step([1, 1])
    assert arena.pose(0) == pytest.approx((0.1, 0, 0, False))
    assert arena.sense(0, "floor").readings.tolist() == [1] * 4
