"""`adaptbot.signals`, and `adaptbot watch --signals`."""

import json
import os
import pickle
import runpy
import subprocess
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from helpers import COMMAND, ROOT

import adaptbot as ab
from adaptbot.logs import Log
from adaptbot.plot import signals_figure
from adaptbot.signals import Signals
from adaptbot.watch import SignalWatch

NAMES = "angle_hip", "angle_knee", "target_hip", "target_knee"
LOGS = "watch", "log", "--baseline", "healthy"
WATCH = *LOGS, "--signals", "angle_*", "--commands", "target_*"


def servos(count, seed, weak_from=None):
    """Rows of a time and NAMES, at 50 Hz. From a row on, the knee has half its gain."""
    random = np.random.default_rng(seed)
    rows = np.zeros((count, 5))
    rows[:, 0] = np.arange(count) / 50
    rows[:, 3:] = np.repeat(random.uniform(size=(count // 5, 2)), 5, axis=0)
    noise = random.normal(0, 0.01, (count, 2))
    for i in range(1, count):
        gains = 0.3, 0.15 if weak_from and i >= weak_from else 0.3
        rows[i, 1:3] = rows[i - 1, 1:3] + gains * (rows[i - 1, 3:] - rows[i - 1, 1:3]) + noise[i]
    return rows.round(4)


def text(rows, header=("time", *NAMES)):
    return "".join(",".join(map(str, row)) + "\n" for row in [header, *rows]).replace("nan", "")


def write(path, rows, *header):
    Path(path).write_text(text(rows, *header))


def alarms(cli, *arguments):
    status = cli.run(*arguments, "--json")
    found = [json.loads(line) for line in cli.out.splitlines()]
    assert status == bool(found), cli.err
    return found


def complaint(cli, *arguments):
    assert cli.run(*arguments) == 2 and not cli.out
    return cli.err.splitlines()[-1]


HEALTHY, WEAK = servos(2000, 0), servos(1000, 1, weak_from=500)


@pytest.fixture(autouse=True)
def _logs(_in_an_empty_folder):
    write("healthy", HEALTHY)
    write("log", WEAK)


def learnt():
    signals = Signals(NAMES[:2], NAMES[2:], baseline_rows=len(HEALTHY))
    assert signals.update_many(HEALTHY[:, 0], HEALTHY[:, 1:]) == []
    signals.interrupt()
    return signals


def test_rows_one_at_a_time_or_together_give_one_alarm():
    signals = learnt()
    twin = pickle.loads(pickle.dumps(signals))
    [alarm] = signals.update_many(WEAK[:, 0], WEAK[:, 1:])
    assert [x for row in WEAK if (x := twin.update(row[0], row[1:]))] == [alarm]
    assert (alarm.kind, alarm.symbol, alarm.channels) == ("signal_changed", 1, ("angle_knee",))
    assert 10 <= alarm.time < 10.5 and alarm.describe().startswith("angle_knee has changed")
    assert twin.names == list(NAMES) and twin.stats.changed
    assert twin.channels["angle_hip"].usual_error == pytest.approx(0.01, rel=0.1)
    twin.accept()
    assert repr(twin) == "<Signals: learning, 0 rows so far>"


def test_bad_arguments_change_nothing():
    signals = Signals(1, 1)
    assert signals.names == ["signal_0", "command_0"]
    for times, rows in ([0, 1], [[0, 0], [0, np.inf]]), ([1, 0], [[0, 0]] * 2), ([0], [[0]]):
        with pytest.raises(ab.ArgumentError):
            signals.update_many(times, rows)
    assert signals.stats.baseline_rows == 0
    with pytest.raises(ab.ArgumentError, match="name of its own"):
        Signals(["a"], ["a"])
    with pytest.raises(TypeError, match="list of names"):
        Signals("angle")


def test_the_command_agrees_with_the_library(cli):
    [ours] = learnt().update_many(WEAK[:, 0], WEAK[:, 1:])
    [alarm] = alarms(cli, *WATCH)
    assert (alarm["time"], alarm["channels"]) == (ours.time, ["angle_knee"])
    assert alarms(cli, *LOGS, "--signals", "*", "--commands", "TARGET_*") == [alarm]
    write("log", servos(1000, 2))
    assert (cli(*WATCH), cli.err) == ("No change in 1,000 rows.\n", "")


def test_it_needs_no_commands(cli):
    rows = servos(1000, 2)
    rows[500:, 1] += 3
    write("log", rows)
    assert alarms(cli, *LOGS, "--signals", "angle_*")[0]["channels"][0] == "angle_hip"


def topics(rows):
    for time, *values in rows.tolist():
        yield json.dumps({"time": time, "target": {"hip": values[2], "knee": values[3]}})
        yield json.dumps({"time": time, "note": "another topic"})
        yield json.dumps({"time": time, "angle": values[:2]})


def test_other_forms_of_a_log_give_the_same_alarm(cli):
    [alarm] = alarms(cli, *WATCH)
    plain = text(WEAK)
    for other in (
        plain.replace(",", ";").replace(".", ","),
        "Robot 7\n\n" + plain.replace(",", "\t").replace("angle", "Angle"),
        plain + "20.0,0.5,0.5,0.5,-",
        text(WEAK[:, ::-1], ("time", *NAMES)[::-1]),
    ):
        Path("log").write_text(other)
        assert [(x["time"], x["channels"]) for x in alarms(cli, *WATCH)] == [
            (alarm["time"], alarm["channels"])
        ]
    for path, rows in ("healthy", HEALTHY), ("log", WEAK):
        Path(path).write_text("\n".join(topics(rows)))
    [nested] = alarms(cli, *LOGS, "--signals", "angle[*]", "--commands", "target.*")
    assert (nested["time"], nested["channels"]) == (alarm["time"], ["angle[1]"])


def test_each_run_is_judged_by_itself(cli):
    runs = {"sound": servos(1000, 2), "weak": WEAK}
    header = "time", *NAMES, "robot"
    write("healthy", [(*row, "any") for row in HEALTHY], header)
    write("log", [(*runs[name][i], name) for i in range(1000) for name in runs], header)
    assert [x["run"] for x in alarms(cli, *WATCH, "--run", "robot")] == ["weak"]


def test_a_saved_baseline_stands_for_the_healthy_log(cli):
    found = alarms(cli, *WATCH, "--save-baseline", "saved")
    assert Path("saved").read_bytes() == learnt().to_bytes()
    saved = "watch", "log", "--baseline", "saved"
    assert alarms(cli, *saved) == alarms(cli, *saved, *WATCH[len(LOGS) :]) == found
    assert "other columns" in complaint(cli, *saved, "--signals", "angle_hip")
    assert "keeps its margin" in complaint(cli, *saved, "--margin", "2")
    assert "also an input" in complaint(cli, *WATCH, "--save-baseline", "healthy")
    alarmed = learnt()
    alarmed.update_many(WEAK[:, 0], WEAK[:, 1:])
    for signals, words in (alarmed, "during an alarm"), (Signals(NAMES), "still learning"):
        signals.save("saved")
        assert words in complaint(cli, *saved)


def test_too_little_judged_is_no_all_clear(cli):
    rows = servos(2000, 2)
    blank = rows.copy()
    blank[1000:, 2] = np.nan
    for log, words in (
        (np.delete(rows, slice(500, 1000), axis=0), "(25.0%) are unjudged"),
        (blank, "where angle_knee"),
        (rows[::2], "every 0.02 s"),
        (rows[:1], "only one row"),
    ):
        write("log", log)
        assert words in complaint(cli, *WATCH)
    write("log", np.delete(rows, slice(500, 520), axis=0))
    assert alarms(cli, *WATCH) == [] and "(1.0%) are unjudged" in cli.err
    write("healthy", HEALTHY[:99])
    assert "needs 100 rows, and has 99" in complaint(cli, *WATCH)


def test_bad_input_is_named(cli):
    assert "no column matches 'speed_*'" in complaint(cli, *LOGS, "--signals", "speed_*")
    assert "--commands needs --signals" in complaint(cli, *LOGS, "--commands", "target_*")
    assert "is for behaviours" in complaint(cli, *WATCH, "--false-alarm-rate", "0.001")
    assert "also a command" in complaint(cli, *LOGS, "--signals", "t*", "--commands", "t*")
    for cell, words in ("fast", "not a number"), ("inf", "1e15"), ('"1,250"', "thousands"):
        write("log", [(0, 0, cell, 0, 0)])
        assert words in complaint(cli, *WATCH) and "angle_knee" in cli.err
    write("log", WEAK[:, :4], ("time", *NAMES[:3]))
    assert "target_knee" in complaint(cli, *WATCH)


def test_a_followed_log_alarms_as_it_grows():
    lines = text(WEAK).splitlines(keepends=True)
    arguments = *COMMAND, *WATCH[:1], "-", *WATCH[2:], "--follow", "--json"
    with subprocess.Popen(arguments, stdin=-1, stdout=-1, text=True) as process:
        process.stdin.writelines(lines[:550])
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["channels"] == ["angle_knee"]
    assert process.returncode == 1


def test_memory_does_not_grow_with_the_log():
    watch, peaks = SignalWatch(learnt()), []
    for count in 10_000, 50_000:
        write("log", np.c_[np.arange(count) / 50, np.resize(HEALTHY[:, 1:], (count, 4))].round(4))
        tracemalloc.start()
        list(watch.judge(log := Log("log")))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert log.coverage.rows == count
    assert peaks[1] < 1.2 * peaks[0]


def test_the_picture_shows_the_blamed_signal_and_its_prediction(cli):
    watch = SignalWatch("healthy", signals="angle_*", commands="target_*")
    [finding] = watch.judge("log")
    knee, *_ = signals_figure(watch.baseline, *watch.excerpt).axes
    expected, observed, alarm = (line.get_xydata() for line in knee.lines)
    assert knee.get_ylabel() == "angle_knee" and alarm[0, 0] == finding.time
    rows = np.rint(50 * observed[:, 0]).astype(int)
    assert observed[:, 1] == pytest.approx(WEAK[rows, 2])
    misses = np.abs(expected - observed)[:, 1]
    assert misses[rows >= 500].mean() > 3 * misses[rows < 500].mean()
    assert alarms(cli, *WATCH, "--plot", "alarm.png")
    assert Path("alarm.png").read_bytes().startswith(b"\x89PNG")


def test_skab_is_marked_as_well_as_by_its_leaderboards_best():
    folder = Path(os.environ.get("ADAPTBOT_TEST_DATA", "none"), "telemetry/skab")
    if not folder.is_dir():
        pytest.skip("SKAB is absent")
    f1, marked = runpy.run_path(str(ROOT / "tests/signals/skab_study.py"))["scores"](folder)[
        "ours", "all"
    ]
    assert f1 >= 0.78 and marked <= 0.136


def test_a_baseline_of_version_1_judges_as_it_did():
    """The figures are those of the library that saved it."""
    old = Signals.load(ROOT / "tests/fixtures/signals-servos-1.abot")
    for signals in old, Signals.from_bytes(old.to_bytes()):
        assert signals.update_many(WEAK[:500, 0], WEAK[:500, 1:]) == []
        assert signals.stats.excess == pytest.approx(0.414275, abs=1e-4)
        (alarm,) = signals.update_many(WEAK[500:, 0], WEAK[500:, 1:])
        assert (alarm.time, alarm.channels) == (10.1, ("angle_knee",))


def test_a_baseline_is_saved_with_no_log_to_judge(cli):
    write("healthy", HEALTHY)
    write("log", WEAK)
    learn = "watch", *WATCH[2:]
    assert "name the LOG" in cli.refuses(*learn)
    said = cli(*learn, "--save-baseline", "saved")
    assert said == "Learnt 2 signals and 2 commands from 2,000 rows.\n"
    assert alarms(cli, "watch", "log", "--baseline", "saved") == alarms(cli, *WATCH) != []


def test_the_example_is_drawn():
    example = Path(ab.__file__).parents[2] / "examples" / "weak_motor"
    if not example.exists():
        pytest.skip("the examples were not built")
    subprocess.run([example, "--lives", "1", "--strength", "0.2", "--out", "out"], check=True)
    times, excess = ab.plot.results_figure("out").axes[1].lines[0].get_data()
    assert max(excess[times < 0]) < 1 <= max(excess)
