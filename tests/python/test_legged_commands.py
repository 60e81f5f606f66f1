"""`adaptbot legged`, what other commands make of its files, and examples/quadruped."""

import json
import logging
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import COMMAND, is_running, wait_for
from legged_robots import QUADRUPED, crawler, write
from PIL import Image

import adaptbot as ab
from adaptbot._core.files import check_default_picture
from adaptbot.cli import main
from adaptbot.legged import Robot, _agreement, _results, _study, prepare

pytest.importorskip("mujoco")

EXAMPLE = Path(ab.__file__).parents[2] / "examples" / "quadruped"
KNEE = "front_left_knee"


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    path = tmp_path_factory.mktemp("legged") / "ours.robot"
    assert main(["legged", "prepare", str(QUADRUPED), "-o", str(path), "--budget", "0.05"]) == 0
    return path


@pytest.fixture
def short_film(monkeypatch):
    for name, ticks in ("_TICKS_BEFORE", 10), ("_SLOW_TICKS", 3), ("_TICKS_AFTER", 30):
        monkeypatch.setattr(_results, name, ticks)


def summary(folder):
    return pd.read_csv(f"{folder}/summary.csv").set_index(["condition", "metric"])["value"]


def test_preparing_reports_the_agreement_and_keeps_the_robot_that_was_there(cli, caplog):
    settings = write(crawler())
    (old := Robot.read(settings)).save("a.robot")
    out = cli("legged", "prepare", settings, "-o", "a.robot", "--budget", 0.01, "--threads", 2)
    assert "8 joints and 4 legs" in out
    assert len(re.findall(r"correlation -?[\d.]+, median error [\d.]+ m", out)) == 2
    assert Path("a.robot.previous").read_bytes() == old.to_bytes()
    with caplog.at_level(logging.INFO, "adaptbot"):
        again = prepare(old, budget=0.01, threads=1)
    assert again.to_bytes() == Path("a.robot").read_bytes()
    assert caplog.messages[-1] in out


@pytest.mark.parametrize(
    ("stop", "speed", "words"), [("1.5", 30, "every gait falls"), ("0.001", 0.5, "in MuJoCo")]
)
def test_a_robot_that_cannot_walk_is_refused(cli, stop, speed, words):
    settings = write(crawler().replace('1.5" ', f'{stop}" '), speed=speed)
    error = cli.refuses("legged", "prepare", settings, "-o", "a.robot", "--budget", 0.01)
    assert "cannot walk" in error and words in error and not Path("a.robot").exists()


def test_gaits_go_about_as_far_in_mujoco(prepared):
    agreement = _agreement.gait_agreement(Robot.load(prepared), 8, seed=1)
    assert len(agreement.fast) >= 4 and agreement.error < 0.3 * agreement.size


def test_bad_requests_cost_no_work_and_no_file(cli, prepared):
    settings = write(crawler())
    Path("mine").mkdir()
    Path("mine/summary.csv").write_text("a,b\n")
    for words, arguments in {
        "also an input": ("prepare", settings, "-o", settings),
        "robot.urdf is a file of another kind": ("prepare", settings, "-o", "robot.urdf"),
        "budget must be above 0": ("prepare", settings, "-o", "a", "--budget", 0),
        "such as robot.toml": ("prepare", "robot.urdf", "-o", "a"),
        "not a file that `legged prepare` wrote": ("try", settings),
        f"such as {KNEE}=dead": ("try", prepared, "--damage", KNEE),
        f"did you mean '{KNEE}'": ("try", prepared, "--damage", "front_left_kne=dead"),
        "locked": ("try", prepared, "--damage", f"{KNEE}=stuck"),
        "--repeats is for --study": ("try", prepared, "--repeats", 2),
        "summary.csv is a file of another kind": ("try", prepared, "--out", "mine"),
    }.items():
        assert words in cli.refuses("legged", *arguments)
    assert sorted(os.listdir()) == ["mine", "robot.toml", "robot.urdf"]
    assert Path("mine/summary.csv").read_text() == "a,b\n"


def test_a_lack_of_mujoco_is_one_line(cli, prepared, monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco", None)
    for arguments in ("prepare", QUADRUPED, "-o", "a.robot"), ("try", prepared):
        error = cli.refuses("legged", *arguments)
        assert error == "adaptbot: this needs MuJoCo: pip install 'adaptbot[legged]'\n"
    assert os.listdir() == []


def test_a_life_is_told_tabled_and_drawn(cli, prepared, short_film, monkeypatch):
    out = cli("legged", "try", prepared)
    walker, control = out.split("No diagnosis:")
    assert f"it believes that {KNEE} is dead" in walker and "believes" not in control
    figures = summary("ours-try")["walker"]
    assert 0 < figures["seconds_to_name"] < 0.5
    paths = pd.read_csv("ours-try/legged_paths.csv").set_index(["condition", "time"]).loc["walker"]
    assert paths.loc[5, "commanded_x"] == pytest.approx(0.5 * 4.5, abs=0.01)
    assert paths.loc[5, "x"] > 1.2 and abs(paths.loc[5, "y"]) < 0.5

    def red_pixels(frame):
        with Image.open("ours-try/animation.gif") as film:
            film.seek(frame % film.n_frames)
            red, green, _ = np.array(film.convert("RGB"), int)[60:280].T
        return np.count_nonzero(red > green + 60)

    assert red_pixels(0) == 0 and red_pixels(-1) > 100

    monkeypatch.setitem(sys.modules, "mujoco", None)
    for name in "plot.png", "animation.gif":
        check_default_picture(f"ours-try/{name}")  # so a second run may replace them
    cli("plot", "ours-try", "-o", "again.gif")
    assert Path("again.gif").read_bytes() == Path("ours-try/animation.gif").read_bytes()
    for name in "legged_poses.csv", "legged_shapes.csv":
        whole = (path := Path("ours-try", name)).read_text()
        path.write_text(whole[: whole.rindex(",", 0, len(whole) // 2)])
        assert "cut short" in cli.refuses("plot", "ours-try", "-o", "again.gif")
        path.write_text(whole)


def test_a_study(cli, prepared):
    out = cli("legged", "try", prepared, "--study", "--damage", "hind_*=LOST", "--threads", 2)
    assert re.search(r"walker, healthy +0 of 1 +[01]\.\d\d +0 false alarms", out)
    lives = pd.read_csv("ours-study/legged_lives.csv")
    assert lives["condition"].tolist() == ["walker", "no diagnosis", "no map"] * 2
    assert lives["fell"][3:].all() and not lives["pace"][3:].any()
    figures = summary("ours-study")
    assert figures["walker, healthy", "median_pace"] == lives["pace"][0] != lives["pace"][2]
    assert figures["no map, lost", "falls"] == 1 and figures["walker, lost", "named"] == 0
    assert Image.open("ours-study/plot.png").width > 1000


def test_a_study_is_the_same_with_no_fork_as_on_macos(prepared, monkeypatch):
    robot = Robot.load(prepared)
    cases = [(_study.NO_DIAGNOSIS, {KNEE: "dead"}, (seed,)) for seed in range(2)]
    monkeypatch.setattr(_study, "_START_METHOD", "spawn")
    assert list(_study.outcomes_of(robot, cases, 2)) == list(_study.outcomes_of(robot, cases, 1))


def test_a_picture_of_the_users_own_is_left(cli, prepared):
    os.mkdir("out")
    for name in "out/animation.gif", "out/plot.png":
        Image.new("RGB", (2, 2)).save(name)
        assert f"{name} may be" in cli.refuses("legged", "try", prepared, "--out", "out")


def test_names_stay_text_in_a_spreadsheet():
    _results.write_study("out", [], [("=1+1", "a,b", -1.0)])
    assert Path("out/summary.csv").read_text().splitlines()[1] == '\'=1+1,"a,b",-1'


@pytest.mark.parametrize("work", ["prepare", "study"])
def test_ctrl_c_stops_the_work_and_leaves_nothing(prepared, work):
    arguments = dict(
        prepare=["prepare", QUADRUPED, "-o", "a.robot", "--budget", "100"],
        study=["try", prepared, "--study", "--repeats", "100", "--out", "."],
    )[work]
    pipes = dict(stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    with subprocess.Popen([*COMMAND, "legged", *arguments, "--threads", "2"], **pipes) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        try:
            if work == "prepare":
                process.stdout.readline()
            else:
                wait_for(lambda: len(children.read_text().split()) == 2)
            workers = children.read_text().split()
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[1] == "adaptbot: interrupted\n"
        finally:
            process.kill()
    assert process.returncode == 130 and not any(map(is_running, workers))
    assert os.listdir() == []


def test_other_commands_take_its_map_and_rehearsal(cli, prepared):
    robot = Robot.load(prepared)
    assert json.loads(cli("map", "info", prepared, "--json"))["rows"] == len(robot.map)
    cli("map", "export", prepared, "-o", "gaits.csv")
    np.testing.assert_allclose(pd.read_csv("gaits.csv")["objective"], robot.map.scores)

    cli("recover", "start", prepared, "state")
    search = ab.Recovery(robot.map, rehearsal=robot.rehearsal)
    for _ in range(2):
        trial, asked = search.ask(), json.loads(cli("recover", "ask", "state"))
        assert (asked["row"], asked["predicted"]) == (trial.row, trial.predicted)
        search.tell(0.1)
        cli("recover", "tell", "state", 0.1)
    cli("plot", prepared, "-o", "map.png")


@pytest.mark.skipif(not EXAMPLE.exists(), reason="the examples are not built")
def test_the_c_example_names_the_motor_and_walks_on(prepared):
    command = [EXAMPLE, "--robot", prepared, "--out", "out"]
    out = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert re.findall("believes that (.*)", out)[-1] == f"{KNEE} is dead"
    assert summary("out")["walker", "pace"] > 0.5
