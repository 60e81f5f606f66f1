"""The pictures of examples/boolean_robot, from its real output."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import adaptbot as ab

# The tests find the package in the build folder.
EXAMPLE = Path(ab.__file__).parents[2] / "examples" / "boolean_robot"

pytestmark = pytest.mark.skipif(not EXAMPLE.exists(), reason="the examples are not built")


def run(arguments):
    subprocess.run([EXAMPLE, "--out", "out", *arguments.split()], check=True, capture_output=True)
    return {axes.get_title(): axes for axes in ab.plot.results_figure("out").axes}


def test_a_study_shows_curves_bands_and_scores_against_the_number_of_faults():
    panels = run("--task phototaxis --replicas 6 --epochs 40 --study")
    assert len(panels) == 9
    axes = panels["Fixed sensors: mean and 95% band"]
    labels = [line.get_label() for line in axes.lines]
    curves = pd.read_csv("out/curves.csv")
    rows = curves.query("condition == 'fixed12' and robot == 'clueless'")
    index = labels.index("fixed12, clueless")
    np.testing.assert_array_equal(axes.lines[index].get_xydata(), rows[["epoch", "mean"]])
    band = axes.collections[index].get_paths()[0].vertices[:, 1]
    assert band.max() == (rows["mean"] + rows["margin"]).max()
    assert axes.lines[labels.index("healthy")].get_xdata().max() == 0

    summary = pd.read_csv("out/summary.csv").set_index(["condition", "metric"])["value"]
    (line,) = (x for x in panels["At the end"].lines if x.get_label() == "random, informed")
    names = {0: "none"} | {count: f"random{count}" for count in range(3, 25, 3)}
    expected = [[count, summary[name, "informed_final"]] for count, name in names.items()]
    assert line.get_xydata().tolist() == expected


def test_paths_towards_the_light_end_at_their_scores():
    panels = run("--task phototaxis --replicas 8 --epochs 40 --fault wheels1")
    curves = pd.read_csv("out/curves.csv").query("robot == 'informed'")
    scores = curves.set_index(["condition", "epoch"])["mean"]
    for title, epoch in {
        "before the fault": ("healthy", 20),
        "just after wheels1": ("wheels1", 1),
        "at the end, with wheels1": ("wheels1", 20),
    }.items():
        gains = [line.get_xdata()[-1] for line in panels[f"The first learners {title}"].lines]
        # A path has every fifth tick, so it lacks up to 1 cm.
        assert np.mean(gains) == pytest.approx(scores[epoch], abs=0.011)


def test_paths_in_the_circuit_keep_to_its_corridor():
    panels = run("--replicas 60 --epochs 100 --fault none")
    axes = panels["The first learners before the fault"]
    assert axes.patches[0].get_bbox().bounds == (-0.375, -0.375, 0.75, 0.75)
    points = np.abs(np.concatenate([line.get_xydata() for line in axes.lines[4:]]))
    assert points.max() < 0.95 - 0.084
    assert np.hypot(*np.maximum(points - 0.375, 0).T).min() > 0.084


def test_the_command_draws_whatever_is_left_of_a_folder(cli):
    run("--task phototaxis --replicas 4 --epochs 40 --fault blind3,blind6")
    for name in "arena.csv", "paths.csv", "summary.csv", "curves.csv":
        shutil.copytree("out", name)
        Path(name, name).unlink()
        cli("plot", name, "-o", f"{name}.png")
        assert Path(f"{name}.png").read_bytes().startswith(b"\x89PNG")
