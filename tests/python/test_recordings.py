"""`adaptbot.logs` and `adaptbot watch` on ROS bags and ULogs."""

import os
import shutil
import sqlite3
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("rosbags")
pytest.importorskip("pyulog")

from recordings import EPOCH, Maker, nanoseconds, write_bag, write_ulog
from test_signals import HEALTHY, WEAK, alarms, complaint
from watched_logs import events, frozen

import adaptbot as ab
from adaptbot.logs import Log

MAKE, JOINTS = Maker(), ("hip", "knee")
COLUMNS = "/js.position[hip]", "/js.position[knee]", "/go.data[0]", "/go.data[1]"
FIELDS = "--signals", "/js.position", "--commands", "/go"
FORMS = [
    ("mcap", None),
    ("mcap", "STORAGE"),
    ("mcap", "FILE"),
    ("sqlite3", None),
    ("sqlite3", "FILE"),
    ("sqlite3", "MESSAGE"),
    ("ros1", None),
    ("ros1", "BZ2"),
    ("ros1", "LZ4"),
]
SHORT = WEAK[:400]


def run_of(rows, make=MAKE, command=lambda make, row: make.array(row[3:])):
    """Joints come in either order, and the two topics race each other to the recorder."""
    random, messages = np.random.default_rng(len(rows)), []
    for index, row in enumerate(rows):
        order = [1, 0] if index and random.random() < 0.5 else [0, 1]
        state = make.joints(row[0], [JOINTS[i] for i in order], row[1:3][order])
        late = row[0] + 0.03 + random.uniform(0, 0.004, 2)
        messages += [(late[0], "/js", state), (late[1], "/go", command(make, row))]
    return sorted(messages, key=lambda message: message[0])


def read(path, signals="/js.position", commands="/go"):
    """Rows of a time from EPOCH and the values."""
    stretches = list(Log(path).channels(signals, commands=commands))
    return np.vstack([np.column_stack([x.times - EPOCH, x.values]) for x in stretches])


def assert_same(got, expected):
    np.testing.assert_allclose(got, np.array(expected, float), atol=1e-6)


def visits(path, *fields):
    log = Log(path)
    found = [x for stretch in log.behaviours(fields) for x in zip(*stretch[:2], strict=True)]
    return [(round(time - EPOCH, 4), log.names[symbol]) for time, symbol in found]


def storage(bag):
    return next(x for x in bag.iterdir() if x.suffix != ".yaml") if bag.is_dir() else bag


@pytest.mark.parametrize(("form", "compression"), FORMS)
def test_each_form_gives_the_rows_that_were_written(form, compression, caplog):
    bag = write_bag("bag", run_of(SHORT, Maker(form == "ros1")), form, compression)
    for path in {bag, storage(bag), *bag.glob("*.yaml")}:
        assert_same(read(path), SHORT)
    assert not caplog.messages


@pytest.mark.parametrize("form", ["mcap", "sqlite3", "ros1"])
def test_a_run_gives_the_same_alarms_as_csv_and_as_a_bag(cli, form):
    for name, rows in ("healthy", HEALTHY), ("log", WEAK):
        write_bag(name, run_of(rows, Maker(form == "ros1")), form)
        lines = [[f"{EPOCH + row[0]:.2f}", *map(str, row[1:])] for row in rows]
        Path(f"{name}.csv").write_text(
            "".join(f"{','.join(x)}\n" for x in [["time", *COLUMNS], *lines])
        )
    (alarm,) = alarms(cli, "watch", "log.csv", "--baseline", "healthy.csv", *FIELDS)
    assert alarm["channels"] == ["/js.position[knee]"] and 10 < alarm["time"] - EPOCH < 11
    assert alarms(cli, "watch", "log", "--baseline", "healthy", *FIELDS) == [alarm]
    assert not cli.err
    cli("watch", "--baseline", "healthy", *FIELDS, "--save-baseline", "saved")
    assert alarms(cli, "watch", "log", "--baseline", "saved", *FIELDS) == [alarm]


def test_behaviours_give_the_same_alarms_as_csv_and_as_a_bag(cli):
    for name, rows in ("healthy", events(600, 0)), ("log", events(300, 1, slow_from=150)):
        write_bag(name, [(t / 10, "/state", MAKE.text(b)) for t, b in rows])
        lines = "".join(f"{EPOCH + t / 10},{b}\n" for t, b in rows)
        Path(f"{name}.csv").write_text(f"time,behaviour\n{lines}")
    (alarm,) = alarms(cli, "watch", "log.csv", "--baseline", "healthy.csv")
    for field in "/state.data", "/state", "state":
        assert alarms(cli, "watch", "log", "--baseline", "healthy", "--behaviour", field) == [alarm]

    for pair in ("log", "--baseline", "healthy.csv"), ("log.csv", "--baseline", "healthy"):
        assert alarms(cli, "watch", *pair, "--behaviour", "/state.data") == [alarm]

    rows = [(t / 10, "/state", MAKE.text(b)) for t, b in events(60, 2)]
    write_bag("hung", [*rows, (rows[-1][0] + 100, "/camera", MAKE.text(""))])
    (alarm,) = alarms(cli, "watch", "hung", "--baseline", "healthy", "--behaviour", "/state")
    assert alarm["kind"] == "stuck"


def test_a_text_has_a_column_for_a_field_only_if_there_is_no_doubt():
    def first(header):
        Path("log.csv").write_text(f"time,{header}\n{EPOCH},a,b\n{EPOCH + 1},c,d\n")
        return visits("log.csv", "/robot.mode")[0][1]

    assert [first(x) for x in ("x,behaviour", "mode,x", "mode,/robot.mode")] == list("bab")
    for header in "mode,behaviour", "behaviour,/robot.modes":
        with pytest.raises(ab.FormatError, match="there is no column"):
            first(header)


def test_a_stamp_that_leaps_alone_is_a_clock_that_was_set_and_not_a_freeze(cli):
    def write(name, arrivals, stamps):
        pairs = zip(arrivals, stamps, strict=True)
        write_bag(name, [(t / 10, "/m", MAKE.mode(stamp / 10, b)) for (t, _), (stamp, b) in pairs])

    watch, rows = ("watch", "--baseline", "healthy", "--behaviour", "/m.state"), events(120, 1)
    write("healthy", events(600, 0), events(600, 0))
    write("set", rows, frozen(rows))
    write("frozen", frozen(rows), frozen(rows))
    assert not alarms(cli, *watch, "set") and "the stamps jump" in cli.err
    assert [alarm["kind"] for alarm in alarms(cli, *watch, "frozen")] == ["stuck"]


def test_jitter_in_the_arrivals_of_only_one_bag_is_no_change(cli):
    def write(name, rows, jitter):
        times = rows[:, 0] + np.random.default_rng(0).uniform(0, jitter, (2, len(rows)))
        states = [(t, "/js", MAKE.array(row[1:3])) for t, row in zip(times[0], rows, strict=True)]
        targets = [(t, "/go", MAKE.array(row[3:])) for t, row in zip(times[1], rows, strict=True)]
        write_bag(name, sorted(states + targets, key=lambda message: message[0]))

    for ours, theirs in (0, 0.008), (0.008, 0):
        write(f"healthy{ours}", HEALTHY, ours)
        write(f"log{theirs}", WEAK, theirs)
        watch = "watch", f"log{theirs}", "--baseline", f"healthy{ours}", "--signals", "/js"
        (alarm,) = alarms(cli, *watch, "--commands", "/go")
        assert alarm["channels"] == ["/js.data[1]"] and 10 < alarm["time"] - EPOCH < 11


def test_messages_lost_from_a_list_of_changes_are_a_gap_and_not_a_long_visit(cli):
    write_bag("healthy", [(t / 10, "/state", MAKE.text(b)) for t, b in events(600, 0)])
    rows = [(t / 10, "/state", MAKE.text(b)) for t, b in frozen(events(600, 1), 300, 300)]
    with sqlite3.connect(storage(write_bag("log", rows, "sqlite3"))) as database:
        database.execute("UPDATE messages SET data = x'0001' WHERE id = 300")
    database.close()
    assert not alarms(cli, "watch", "log", "--baseline", "healthy", "--behaviour", "/state")
    assert "1 message on /state cannot be decoded" in cli.err and "there is a gap" in cli.err


@pytest.mark.parametrize("form", ["mcap", "sqlite3", "ros1"])
def test_a_custom_message_is_read_by_the_definition_in_the_bag(form):
    make = Maker(form == "ros1")
    modes = [make.mode(t, s, a, (t, -t)) for t, s, a in [(1, "go", "ba"), (2, "stop", "")]]
    write_bag("bag", [(5, "/m", modes[0]), (5.5, "/x", make.text("up")), (6, "/m", modes[1])], form)
    assert visits("bag", "/m.state") == [(1, "go"), (2, "stop")]
    assert visits("bag", "/m.active") == [(1, "a+b"), (2, "none")]
    assert visits("bag", "/m.state", "/x") == [(5.5, "go+up"), (6, "stop+up")]
    assert_same(read("bag", "/m", ()), [[1, 1, -1], [2, 2, -2]])


def test_a_definition_may_be_in_idl():
    parts = {
        "std_msgs/msg/String": '#include "a/msg/B.idl"\n'
        "module std_msgs { module msg { struct String { a::msg::B inner; }; }; };",
        "a/msg/B": "module a { module msg { struct B { string word; }; }; };",
    }
    text = "".join(f"{'=' * 80}\nIDL: {name}\n{body}\n" for name, body in parts.items())
    bag = write_bag("bag", [(1, "/x", MAKE.text("up"))], "sqlite3")
    with sqlite3.connect(storage(bag)) as database:
        database.execute("UPDATE message_definitions SET encoded_message_definition = ?", [text])
    database.close()
    assert visits("bag", "/x.inner.word") == [(1, "up")]


def test_a_bag_with_no_definitions_has_only_the_standard_messages():
    write_bag("bag", [(1, "/m", MAKE.mode(1, "go")), *run_of(SHORT)], "sqlite3")
    with sqlite3.connect(storage(Path("bag"))) as database:
        database.execute("DROP TABLE message_definitions")
    database.close()
    assert_same(read("bag", "*.position"), SHORT)
    with pytest.raises(ab.FormatError, match="robot/msg/Mode on /m is not in the bag"):
        visits("bag", "/m.state")


def test_joints_are_found_by_name_in_partial_messages():
    messages, expected = [], []
    for tick in range(600):
        time = tick / 100
        efforts = [[], [7], [3, 4]][tick % 3]  # only the last says whose they are
        messages.append((time, "/js", MAKE.joints(time, JOINTS, [tick, -tick], [], efforts)))
        grip = tick if tick >= 500 and tick % 10 == 0 else np.nan  # it starts late, and is slow
        if grip == tick:
            messages.append((time + 0.032, "/js", MAKE.joints(time, ["grip"], [grip])))
        expected.append([time, tick, -tick, grip, *(efforts if efforts[1:] else [np.nan] * 2)])
    write_bag("bag", sorted(messages, key=lambda message: message[0]))
    assert_same(read("bag", ["/js.position", "/js.effort"], ()), expected)


def test_the_fastest_signal_sets_the_pace_and_commands_hold_even_if_topics_are_not_interleaved():
    slow = [(t / 10, "/volts", MAKE.array([t])) for t in range(20)]
    fast = [(t / 100, "/js", MAKE.joints(t / 100, ["hip"], [t])) for t in range(200)]
    write_bag(
        "bag", [*slow, *fast, (0.502, "/go", MAKE.array([1])), (1.508, "/go", MAKE.array([2]))]
    )
    rows = read("bag", ["/volts", "/js"])
    assert_same(rows[:, 2], range(200))
    assert_same(rows[:, 1], [np.nan if t % 10 else t / 10 for t in range(200)])
    assert_same(rows[:, 3], [np.nan] * 50 + [1] * 101 + [2] * 49)


@pytest.mark.parametrize(
    "command",
    [
        lambda make, row: make.joints(row[0], JOINTS, row[3:]),
        lambda make, row: make.joints(row[0] - 500, JOINTS, row[3:]),  # by another clock
        lambda make, row: make.trajectory(None, JOINTS, [(0.02, row[3:])]),
    ],
)
def test_other_kinds_of_command_give_the_same_rows(command):
    assert_same(read(write_bag("bag", run_of(SHORT, command=command))), SHORT)


def test_a_trajectory_is_played_from_where_the_last_had_got_to():
    plans = [
        (1, MAKE.trajectory(None, ["hip"], [(0, [0]), (2, [4])])),
        (2, MAKE.trajectory(None, ["hip"], [(1, [-2])])),
        (4, MAKE.trajectory(5, ["hip"], [(2, [2])])),
        (6.02, MAKE.trajectory(None, [], [])),
    ]
    states = [(t / 2, "/js", MAKE.joints(t / 2, ["hip"], [0])) for t in range(15)]
    write_bag("bag", sorted(states + [(t, "/go", x) for t, x in plans], key=lambda x: x[0]))
    assert_same(read("bag")[:, 2], [np.nan] * 2 + [0, 1, 2, 0, -2, -2, -2, -2, -2, -1, 0, 0, 0])


@pytest.mark.parametrize(
    ("stamp", "expected"),
    [
        (lambda t: t - 100, lambda t: t - 100),
        (lambda t: t / 2 - EPOCH, lambda t: t / 2 - EPOCH),  # a slow simulator's, from 0
        (lambda t: None if t == 1 else t - 100, lambda t: t - 100),
        (lambda t: None, lambda t: t),
        (lambda t: 5, lambda t: t),
        (lambda t: round(t, 1), lambda t: t),
    ],
)
def test_times_are_the_stamps_if_those_will_do(stamp, expected):
    times = np.arange(200) / 50
    write_bag("bag", [(t, "/js", MAKE.joints(stamp(t), ["hip"], [t])) for t in times])
    got = read("bag", commands=())
    np.testing.assert_allclose(got, [[expected(t), t] for t in times], atol=2e-6)


def test_time_after_the_signals_stop_is_unjudged(cli):
    write_bag("healthy", run_of(HEALTHY))
    write_bag("log", [*run_of(SHORT), (16, "/camera", MAKE.text(""))])
    assert "unjudged" in complaint(cli, "watch", "log", "--baseline", "healthy", *FIELDS)
    assert_same(read(write_bag("brief", [*run_of(SHORT[:2]), (9, "/x", MAKE.text(""))])), SHORT[:2])


def test_what_a_recording_holds_is_listed(cli):
    write_bag("bag", run_of(SHORT))
    watch = "watch", "bag", "--baseline", "bag"
    joints = "/js (sensor_msgs/msg/JointState, 400 messages): name, position[hip] [knee]"
    for flags in (), ("--signals", "/joints.position"):
        assert ": no topic " in complaint(cli, *watch, *flags)
        assert joints in cli.err and "/go (std_msgs/msg/Float64MultiArray, 400" in cli.err
    assert "no field of numbers" in complaint(cli, *watch, "--signals", "/js.effort")
    assert joints in cli.err and "/go" not in cli.err
    assert "3 fields match '/js'" in complaint(cli, *watch, "--behaviour", "/js")
    assert "--follow is for CSV" in complaint(cli, *watch, "--behaviour", "/js.name", "--follow")
    os.mkdir("other")
    Path("other.bag").write_text("time,behaviour\n0,wander\n")
    assert "not a bag" in complaint(cli, "watch", "other", "--baseline", "other")
    os.rename("other.bag", "other/other.bag")
    assert "other.bag holds no bag" in complaint(cli, "watch", "other", "--baseline", "other")


def test_a_guess_leads_to_the_right_command(cli):
    write_bag("bag", run_of(SHORT))
    assert "no topic is named" in complaint(cli, "watch", "bag") and "/go (std_msgs" in cli.err
    assert "give --baseline" in complaint(cli, "watch", "bag", *FIELDS)
    watch = "watch", "bag", "--baseline", "bag"
    assert "name TOPIC.FIELD" in complaint(cli, *watch, "--topic", "/js")
    for guess, meant in {
        "position*": "/js.position",
        "/js/position/*": "/js.position",
        "js.position.knee": "/js.position[knee]",
        "/go:data": "/go.data",
    }.items():
        assert f"did you mean '{meant}'?" in complaint(cli, *watch, "--signals", guess)

    Path("old.csv").write_text("time,hip\n" + "".join(f"{x[0]},{x[1]}\n" for x in SHORT))
    said = complaint(cli, "watch", "bag", "--baseline", "old.csv", "--signals", "hip")
    assert "the baseline's columns, by the same names: 'hip'" in said


@pytest.mark.parametrize("form", ["mcap", "sqlite3", "ros1"])
def test_a_split_bag_is_read_in_order_with_or_without_its_metadata(form, caplog):
    os.mkdir("bag")
    suffix = {"mcap": "mcap", "sqlite3": "db3", "ros1": "bag"}[form]
    names = [f"bag_{i}.{suffix}" for i in range(12)]
    for name, rows in zip(names, np.array_split(SHORT, 12), strict=True):
        part = write_bag(f"part_{name}", run_of(rows, Maker(form == "ros1")), form)
        storage(part).rename(f"bag/{name}")
    assert_same(read("bag"), SHORT)
    assert ("no whole metadata.yaml" in caplog.text) == (form != "ros1")

    about = f"rosbag2_bagfile_information:\n  relative_file_paths: {names}\n  message_count: 801\n"
    Path("bag/metadata.yaml").write_text(about)
    assert_same(read("bag"), SHORT)
    assert "counts 801 messages, but 800 were read" in caplog.text
    os.remove(f"bag/{names[-1]}")
    with pytest.raises(ab.FormatError, match=f"lists {names[-1]}, which is not there"):
        read("bag")


@pytest.mark.parametrize(("form", "compression"), [x for x in FORMS if x != ("sqlite3", "FILE")])
def test_a_bag_that_is_cut_short_gives_what_it_has(form, compression, caplog):
    file = storage(write_bag("bag", run_of(HEALTHY, Maker(form == "ros1")), form, compression))
    data, counts = file.read_bytes(), []
    for share, zeros in (0.6, 0), (0.7, 0), (0.7, 5000):
        caplog.clear()
        file.write_bytes(data[: int(share * len(data))] + bytes(zeros))
        rows = read(file)[:-40]  # the last page of a database may have holes
        assert_same(rows, HEALTHY[: len(rows)])
        assert "cut short" in caplog.text
        counts.append(len(rows))
    assert min(counts) > len(HEALTHY) / 4


def test_a_database_cut_inside_a_page_gives_no_invented_zeros(caplog):
    file = storage(write_bag("bag", run_of(SHORT), "sqlite3"))
    data = file.read_bytes()
    for size in range(len(data) - 1, len(data) // 2, -1237):
        caplog.clear()
        file.write_bytes(data[:size])
        rows = read(file, commands=())
        assert_same(rows, SHORT[: len(rows), :3])
        assert "cut short" in caplog.text


@pytest.mark.parametrize("compression", [None, "LZ4"])
def test_a_ros1_bag_whose_last_chunk_was_open(compression, caplog):
    data = bytearray(write_bag("bag", run_of(SHORT, Maker(True)), "ros1", compression).read_bytes())
    at = data.index(b"index_pos=") + 10
    data[at : at + 8] = bytes(8)
    at = data.rindex(b"size=", 0, data.rindex(b"compression=") + 40) + 5
    data[at:] = bytes(8) + data[at + 8 :][: int.from_bytes(data[at + 4 : at + 8], "little")]
    Path("bag.active").write_bytes(data)
    assert_same(read("bag.active"), SHORT)
    assert "cut short" in caplog.text


def test_messages_left_in_sqlites_journal_are_read_and_the_bag_is_left_alone():
    file = storage(write_bag("open", run_of(SHORT), "sqlite3"))
    database = sqlite3.connect(file, isolation_level=None)
    last = database.execute("SELECT * FROM messages WHERE id > 500").fetchall()
    database.executescript("DELETE FROM messages WHERE id > 500; PRAGMA journal_mode = WAL")
    database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", last)
    shutil.copytree("open", "bag", ignore=shutil.ignore_patterns("*.yaml"))
    database.close()
    before = {path: path.read_bytes() for path in Path("bag").iterdir()}
    assert_same(read("bag"), SHORT)
    assert {path: path.read_bytes() for path in Path("bag").iterdir()} == before


def test_a_damaged_chunk_is_a_gap_and_the_count_shows_it(caplog):
    data = bytearray(write_bag("bag", run_of(HEALTHY, Maker(True)), "ros1", "BZ2").read_bytes())
    data[data.index(b"BZh", len(data) // 3) + 100] ^= 0xFF
    Path("bag").write_bytes(data)
    rows = read("bag")
    assert 1500 < len(rows) < 2000 and rows[-1, 0] == pytest.approx(HEALTHY[-1, 0])
    assert "it counts 4,000, but" in caplog.text and "there is a gap" in caplog.text


@pytest.mark.parametrize(("form", "compression"), FORMS)
def test_any_damage_gives_rows_or_a_plain_error(form, compression):
    file = storage(write_bag("bag", run_of(SHORT[:20], Maker(form == "ros1")), form, compression))
    whole, random = np.frombuffer(file.read_bytes(), np.uint8), np.random.default_rng(0)
    places = np.flatnonzero((whole != 0) & (whole != ord(" ")))
    for _ in range(int(os.environ.get("ADAPTBOT_TEST_SEEDS", "8"))):
        data = whole.copy()
        data[random.choice(places[16:], 2)] = random.integers(256, size=2)
        file.write_bytes(data.tobytes()[: random.choice([len(data), random.choice(places[16:])])])
        try:
            assert len(read(file)) <= 21
        except ab.FormatError as error:
            assert str(error).startswith(f"{file}: ")


def test_memory_does_not_grow_with_a_bag():
    peaks = []
    for count in 1, 20, 80:
        image = MAKE.new("std_msgs/UInt8MultiArray", MAKE.array([]).layout, np.zeros(1 << 18, "u1"))
        write_bag(f"bag{count}", [*run_of(SHORT[:50]), *[(0.5, "/camera", image)] * count])
        tracemalloc.start()
        assert len(read(f"bag{count}")) == 50
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]


def flight(rows):
    formats = {
        "servo": ("uint64_t timestamp;float angle;char[2] tag;uint8_t[2] _padding0;", "Qf2s"),
        "go": ("uint64_t timestamp;uint64_t timestamp_sample;float[2] to;", "QQ2f"),
    }
    messages = []
    for time, hip, knee, *targets in rows:
        now = nanoseconds(time) // 1000
        messages += [("servo", 0, now, hip, b"ab"), ("servo", 1, now + 300, knee, b"cd")]
        messages += [("go", 0, now + 900, now, *targets)]
    return formats, messages


def test_a_ulog_has_microseconds_and_instances_and_may_be_torn(cli, caplog):
    write_ulog("log", *flight(SHORT))
    assert_same(read("log", ["servo", "servo/1"], "go"), SHORT)
    assert not caplog.messages
    os.truncate("log", os.path.getsize("log") - 5)
    assert_same(read("log", "servo*", "go")[:-1], SHORT[:-1])
    assert "cut short" in caplog.text
    assert "no topic is named" in complaint(cli, "watch", "log", "--baseline", "log")
    assert "servo/1 (servo, 400 messages): angle\n" in cli.err


def test_a_ulog_ends_with_its_other_topics_but_not_with_a_stamp_of_another_boot(cli):
    formats, messages = flight(SHORT)
    write_ulog("healthy", *flight(HEALTHY))
    write_ulog("silent", formats, [x for i, x in enumerate(messages) if i < 600 or x[0] == "go"])
    watch = "watch", "silent", "--baseline", "healthy", "--signals", "servo", "servo/1"
    assert "unjudged" in complaint(cli, *watch)

    formats["mission"] = "uint64_t timestamp;uint8_t count;", "QB"
    write_ulog("log", formats, [*messages, ("mission", 0, nanoseconds(1000) // 1000, 1)])
    log = Log("log")
    assert list(log.channels("*angle")) and log.coverage.seconds < 8.1


def test_a_missing_extra_gets_one_line(cli, monkeypatch):
    write_bag("bags", run_of(SHORT[:5]))
    write_ulog("ulog", *flight(SHORT[:5]))
    for extra, module in ("bags", "rosbags.rosbag2"), ("ulog", "pyulog"):
        monkeypatch.setitem(sys.modules, module, None)
        complaint(cli, "watch", extra, "--baseline", extra)
        assert cli.err.endswith(f"pip install 'adaptbot[{extra}]'\n") and cli.err.count("\n") == 1


def test_recordings_that_ros_and_px4_made(outside_data, caplog):
    bags = outside_data / "telemetry/rosbag2"
    for path in "mcap", "mcap/talker.mcap", "sqlite3", "sqlite3/talker.db3":
        said = [name for _, name in visits(bags / path, "/topic")]
        assert said[:10] == [f"Hello, world! {i}" for i in range(10)]
    assert visits(bags / "mcap", "/rosout.msg")[0][1] == "Publishing: 'Hello, world! 0'"
    with pytest.raises(ab.FormatError, match="fits the definition"):  # which is a stub there
        visits(bags / "sqlite3", "/rosout.level")
    assert "count" not in caplog.text and "crash" not in caplog.text

    from pyulog import ULog

    path = outside_data / "telemetry/ulog/sample_log_small.ulg"
    theirs = ULog(str(path)).get_dataset("sensor_combined").data
    ours = read(path, "sensor_combined.gyro_rad", ())
    assert_same(ours[1:, 0] + EPOCH, theirs["timestamp"][1:] / 1e6)
    assert_same(ours[:, 3], theirs["gyro_rad[2]"])
