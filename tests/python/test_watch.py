"""What `adaptbot watch` makes of a log: health, alarms and unjudged time."""

import json
import os
import subprocess
from datetime import datetime, timedelta
from itertools import count, pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import COMMAND
from watched_logs import (
    NAMES,
    WATCH,
    alarms,
    dated,
    events,
    frozen,
    kinds,
    last_complaint,
    samples,
    write,
)

from adaptbot._formats import log_text
from adaptbot.logs import Log
from adaptbot.monitor import Monitor
from adaptbot.watch import Unjudged, Watch, _feeding


@pytest.fixture(autouse=True)
def _healthy(_in_an_empty_folder):
    write("healthy", events(1500, 0))


def test_a_healthy_log_is_unchanged(cli):
    write("log", events(3000, 1))
    assert (cli(*WATCH), cli.err) == ("No change in 3,000 rows.\n", "")
    assert alarms(cli) == []


def as_a_tree(rows):
    return [row for (t, b), (end, _) in pairwise(rows) for row in ((t, b), (end, b), (end, b))]


def with_other_topics(rows):
    return [row for t, b in samples(rows) for row in [(t, b), (t - 30, "")][: 1 + (t % 4 == 0)]]


def swapped(rows):
    rows = list(rows)
    for i in range(5, len(rows) - 1, 7):
        rows[i : i + 2] = rows[i + 1], rows[i]
    return rows


def shuffled(rows):
    places = np.arange(len(rows)) + np.random.default_rng(0).uniform(0, 4, len(rows))
    return [rows[i] for i in np.argsort(places)]


FORMS = {
    "changes": list,
    "samples": samples,
    "a tree's events": as_a_tree,
    "other topics": with_other_topics,
    "changes among other topics": lambda rows: [r for t, b in rows for r in ((t, b), (t + 3, ""))],
    "swapped changes": swapped,
    "swapped samples": lambda rows: swapped(samples(rows)),
    "shuffled changes": shuffled,
    "shuffled samples": lambda rows: shuffled(samples(rows)),
    "doubled samples": lambda rows: sorted(2 * samples(rows)),
    "a second lost a minute": lambda rows: [r for r in samples(rows) if r[0] % 600 < 590],
    "changes in whole seconds": lambda rows: [(t // 10 * 10, b) for t, b in rows],
    "samples in whole seconds": lambda rows: [(t // 10 * 10, b) for t, b in samples(rows)],
    "a sample a second": lambda rows: samples(rows)[::10],
    "uneven samples": lambda rows: [r for r in samples(rows) if hash((r[0], 1)) % 5 < 3],
}


@pytest.mark.parametrize("form", FORMS)
def test_in_any_form_health_passes_and_a_freeze_is_stuck(cli, form):
    shape = FORMS[form]
    for ours, theirs in (list, shape), (shape, shape), (shape, list):
        write("healthy", ours(events(450, 0)))
        write("log", theirs(events(450, 1)))
        assert kinds(cli) == []
        write("log", theirs(frozen(events(120, 2))))
        assert kinds(cli) == ["stuck"]


def test_jitter_in_only_one_log_is_no_change(cli):
    def ticks(jitter, brief=1):
        dwells = np.tile([20, brief, 10], 150)
        rows = samples([(int(t), NAMES[i % 3]) for i, t in enumerate(np.cumsum(dwells) - dwells)])
        lates = np.random.default_rng(0).uniform(0, jitter, len(rows)).round(4)
        return [(t + late, b) for (t, b), late in zip(rows, lates, strict=True)]

    for ours, theirs in (0, 0.4), (0.4, 0), (0.04, 0.4):
        write("healthy", ticks(ours))
        write("log", ticks(theirs))
        assert kinds(cli) == []
        write("log", ticks(theirs, brief=2))
        assert kinds(cli) == ["duration_changed"]


def test_a_freeze_seen_only_in_glimpses_adds_up(cli):
    write("log", [(t, b) for t, b in samples(frozen(events(120, 1))) if t < 1200 or t % 60 < 20])
    assert kinds(cli)[0] == "stuck"


def test_gaps_inside_long_visits_do_not_make_them_seem_short(cli):
    def slow(seed):
        dwells = np.random.default_rng(seed).integers(10, 55, 1200)
        return samples([(int(t), NAMES[i % 3]) for i, t in enumerate(np.cumsum(dwells))])

    write("healthy", slow(0), clock=int)
    write("log", [(t, b) for t, b in slow(1) if t % 60 > 1], clock=int)
    assert kinds(cli, "--max-gap", 2) == []


def test_silence_is_unjudged_or_an_alarm(cli):
    rows = samples(events(600, 1))
    write("log", [(t, b) for t, b in rows if not 5000 < t < 5200])
    assert kinds(cli) == [] and "gap of 20 s" in cli.err and "(1.7%) are unjudged" in cli.err
    write("log", [(t, b) for t, b in rows if t % 1000 < 700])
    assert "are unjudged" in last_complaint(cli, *WATCH)
    write("log", frozen(rows))
    assert kinds(cli) == ["stuck"]
    assert "are unjudged" in last_complaint(cli, *WATCH, "--max-gap", 60)
    for shape in list, samples:  # only the other topics go on
        write("log", [*shape(events(90, 1)), *((t, "") for t in range(1800, 9000, 10))])
        assert kinds(cli) == ["stuck"]


def test_what_the_baseline_cannot_vouch_for_is_not_health(cli):
    rows = events(1500, 0)
    write("healthy", [(t, "dock" if i == 700 else b) for i, (t, b) in enumerate(rows)])
    write("log", frozen([(t, "dock" if i == 59 else b) for i, (t, b) in enumerate(rows)]))
    assert "are unjudged" in last_complaint(cli, *WATCH)
    write("healthy", frozen(rows, tenths=400000))
    write("log", frozen(events(300, 1)))
    assert "are unjudged" in last_complaint(cli, *WATCH) and "could hide a freeze" in cli.err
    write("log", [(t, b.upper()) for t, b in rows])
    assert "are unjudged" in last_complaint(cli, *WATCH, "--novelty-visits", 0)


@pytest.mark.parametrize("shape", [list, samples])
def test_days_of_silence_are_neither_stuck_nor_health(cli, monkeypatch, shape):
    monkeypatch.setattr(log_text, "BLOCK", 251)
    day, rows = 864000, shape(events(300, 1))
    for at in range(150, 290, 10):
        write("log", [(t + day * (i >= at), b) for i, (t, b) in enumerate(rows)])
        assert "clock" in last_complaint(cli, *WATCH) and "24 hours" in cli.err
    write("log", [(t + 7 * day * (i // 100), b) for i, (t, b) in enumerate(rows[:300])])
    assert "clock" in last_complaint(cli, *WATCH) and cli.err.count("168 hours") == 2
    write("log", frozen(rows, tenths=day * 23 // 24))
    assert kinds(cli) == ["stuck"]
    write("log", [(t + 7 * day * (i >= 30), b) for i, (t, b) in enumerate(frozen(rows))])
    assert kinds(cli) == ["stuck"]


def test_visits_of_days_are_judged_if_the_baseline_has_them(cli):
    write("healthy", events(900, 0), clock=lambda t: 10**4 * t)
    write("log", events(300, 1), clock=lambda t: 10**4 * t)
    assert kinds(cli) == []


def test_repeats_late_in_a_list_of_changes_do_not_make_it_samples(cli):
    rows = events(800, 1)
    write("log", rows + [(rows[-1][0] + t, rows[-1][1]) for t in range(1, 6000)])
    log = Log("log")
    assert [finding.kind for finding in Watch("healthy").judge(log)] == ["stuck"]
    assert log.period is None


def test_a_clock_that_jumps_gets_a_remark(cli):
    rows = events(300, 1)
    for log in rows, samples(rows):
        for shift in 17 * 10**9, -36000, -200:
            write("log", frozen(log, 150, shift))
            assert kinds(cli) == [] and "the clock" in cli.err
        for stray in -5000, 10**6:
            write("log", [*log[:50], (stray, log[50][1]), *log[51:]])
            assert kinds(cli) == [] and "for one row" in cli.err
    for hour, expected in (2, []), (10, ["stuck"]):
        start = datetime(2025, 3, 30, hour) - timedelta(seconds=rows[59][0] / 10 + 1)
        write("log", frozen(rows, tenths=36000), clock=dated(start))
        assert kinds(cli) == expected and ("clock jumps" in cli.err) == (not expected)
    write("log", frozen(rows, tenths=5 * 36000), clock=dated(start - timedelta(hours=8)))
    assert kinds(cli) == ["stuck"]


def test_one_row_is_not_health(cli):
    write("log", events(1, 1))
    assert "only one row" in cli.refuses(*WATCH)


@pytest.mark.parametrize("again", [0, 1])
def test_a_list_of_changes_that_repeats_itself_is_not_taken_for_samples(cli, again):
    rows = events(300, 1)
    rows = sorted([*rows, *((t + again * (1 + t % 13), b) for t, b in rows[:: 1 + again])])
    write("log", [*rows, (rows[-1][0] + 9000, "wander")])
    assert [alarm["kind"] for alarm in alarms(cli)] == ["stuck"] and not cli.err


def test_a_short_log_need_not_have_the_baselines_form(cli):
    write("log", [(t + 500 * (t > 7), "home") for t in range(10)])
    assert cli.run(*WATCH) == 2 and "gap of 50" in cli.err
    write("healthy", samples(events(600, 0)))
    write("log", [(0, "wander"), (20, "avoid"), (3000, "home"), (3020, "wander")])
    assert [alarm["kind"] for alarm in alarms(cli)] == ["stuck"] and not cli.err


def test_novelty_and_too_little_data(cli):
    write("log", [(0, "wander"), (20, "spin\x1b"), (21, "home")])
    assert alarms(cli)[0]["message"].startswith("spin? is new")
    assert alarms(cli, "--novelty-time", 1) == alarms(cli, "--novelty-visits", 0) == []
    write("log", [(0, "Wander")])
    assert alarms(cli) and "'Wander' and 'wander' are taken as different" in cli.err
    write("healthy", events(12, 0))
    write("log", events(12, 1))
    assert cli.run(*WATCH) == 2 and "too little data to watch wander (3)" in cli.err


def test_python_reads_and_judges_a_log():
    rows = frozen(samples(events(90, 1)), 1000, 300)
    write("log", swapped(rows))
    log = Log("log")
    first, second = (
        np.concatenate([s.times for s in log.behaviours() if (s.times[0] > 100) == late])
        for late in (False, True)
    )
    assert np.r_[first, second].tolist() == [t / 10 for t, _ in rows] and len(first) == 1000
    assert log.names == list(NAMES) and log.period == pytest.approx(0.1)
    assert (log.coverage.seconds, log.coverage.unjudged) == pytest.approx((rows[-1][0] / 10, 30))

    watch = Watch(Path("healthy"))
    with pytest.raises(Unjudged, match="are unjudged"):
        list(watch.judge(log))
    write("log", frozen(events(90, 1)), clock=lambda t: 100 * t)
    (finding,) = watch.judge(Log("log", time_unit="ms"))
    assert (finding.kind, finding.onset) == ("stuck", pytest.approx(events(90, 1)[59][0] / 10))


def test_samples_that_stop_coming_are_an_alarm(monkeypatch):
    monkeypatch.setattr(log_text, "POLL_SECONDS", 0)
    monkeypatch.setattr(_feeding, "time", SimpleNamespace(monotonic=count().__next__))
    write("log", samples(events(30, 1)))
    assert next(Watch("healthy").judge("log", follow=True)).kind == "stuck"


def test_a_monitor_takes_numpy_booleans_and_says_how_far_it_is():
    monitor = Monitor(baseline_visits=100)
    for time, is_down in enumerate(np.arange(41) % 2 == 0):
        monitor.update(time, is_down)
    assert repr(monitor) == "<Monitor: learning, 40 visits so far>"
    monitor.update_many(np.arange(41, 200), np.arange(41, 200) % 2 == 0)
    assert repr(monitor) == "<Monitor: watching 2 of 2 symbols from 100 visits, 0 alarms>"


@pytest.mark.parametrize("source", ["-", "log"])
def test_a_live_robot_is_heard_at_once(source):
    write("healthy", events(1500, 0), clock=lambda t: t / 1000)
    Path("log").touch()
    command = [*COMMAND, "watch", source, "--baseline", "healthy", "--follow", "--json"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(["timeout", "60", *command], text=True, **pipes) as process:

        def hear(text):
            with open("log" if source == "log" else os.dup(process.stdin.fileno()), "a") as file:
                file.write(text)
            return json.loads(process.stdout.readline())["kind"]

        try:
            assert hear("time,behaviour\n0,home\n0.02,spin\n0.04,ho") == "new_behaviour"
            assert (
                hear("me\n" + "".join(f"{i / 50},{NAMES[i % 3]}\n" for i in range(3, 150)))
                == "stuck"
            )
            if source == "log":
                Path("log").rename("log.1")
                Path("log").touch()
                assert hear("Run 2\nbehaviour,time\nwander,0\n") == "stuck"
                Path("log").write_text("")
                assert hear("avoid,0\n") == "stuck"
        finally:
            process.terminate()
