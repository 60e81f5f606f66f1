import itertools
from pathlib import Path

import numpy as np
import pytest
from helpers import bowl_map, random_map
from PIL import Image, ImageSequence

import adaptbot as ab


def pixels(axes):
    return axes.images[0].get_array().filled(np.nan)


def test_a_heat_map_has_each_elite_in_its_cell():
    map = bowl_map(32)
    expected = np.full((6, 6), np.nan)
    across, up = np.minimum(map.descriptors * 6, 5).astype(int).T
    expected[up, across] = map.scores
    assert np.isnan(expected).any()
    np.testing.assert_array_equal(pixels(ab.plot.map_figure(map).axes[0]), expected)
    swapped = ab.plot.map_figure(map, descriptors=[1, "Descriptor 0"])
    np.testing.assert_array_equal(pixels(swapped.axes[0]), expected.T)


@pytest.mark.parametrize("has_grid", [True, False])
def test_six_descriptors_nest_from_the_outside_in(has_grid):
    cells = np.array(list(itertools.product(range(3), repeat=6)))
    space = ab.Space(parameter_count=0, descriptor_ranges=[(0, 1)] * 6, bins=3)
    scores = np.arange(3**6)
    map = ab.Map(cells[:, :0], cells / 2, scores, space=space if has_grid else None)
    expected = scores.reshape((3,) * 6).transpose(1, 3, 5, 0, 2, 4).reshape(27, 27)
    np.testing.assert_array_equal(pixels(ab.plot.map_figure(map).axes[0]), expected)


def test_descriptors_that_are_not_drawn_show_their_best():
    map = ab.Map(np.empty((3, 0)), [[0, 0, 0], [0, 0, 1], [1, 1, 0]], [5, 7, 1])
    axes = ab.plot.map_figure(map, descriptors=[0, 1]).axes[0]
    np.testing.assert_array_equal(pixels(axes), [[7, np.nan], [np.nan, 1]])
    assert "best over 1 more" in axes.get_title()


def test_a_recovery_shows_its_trials_and_its_predictions_at_each_stage():
    recovery, stages = ab.Recovery(bowl_map(300), stop_ratio=0), []
    for outcome in {"score": -1}, {"lost": True}, {"fell": True}, {"score": -0.5}:
        if "lost" not in outcome:
            stages.append(recovery.predict()[0])
        recovery.ask()
        recovery.tell(**outcome)
    stages.append(recovery.predict()[0])
    before = recovery.to_bytes()

    top, *panels, _ = ab.plot.recovery_figure(recovery).axes
    assert recovery.to_bytes() == before
    lines = {line.get_label(): line.get_xydata().tolist() for line in top.lines}
    assert lines["measured"] == [[1, -1], [4, -0.5]] and lines["fell"][0][0] == 3
    assert top.lines[0].get_ydata().tolist() == [trial.predicted for trial in recovery.trials]
    for axes, means in zip(panels, stages, strict=True):
        assert sorted(axes.images[0].get_array().compressed()) == sorted(means)


@pytest.mark.parametrize(("rows", "descriptors"), [(1, 1), (1, 2), (40, 1), (40, 3), (40, 20)])
def test_maps_and_recoveries_of_any_shape_are_drawn(cli, rows, descriptors):
    random_map(rows, descriptors=descriptors).save("a.map")
    cli("recover", "start", "a.map", "state")
    assert cli("plot", "a.map") == "The picture is a.map.png\n"
    cli("plot", "state", "-o", "a.pdf")
    assert Path("a.map.png").read_bytes().startswith(b"\x89PNG")
    assert Path("a.pdf").read_bytes().startswith(b"%PDF")


def test_a_rehearsed_snapshot_is_drawn_with_its_rehearsal(cli):
    (map := random_map()).save("a.map")
    rehearsal = ab.Rehearsal(map, [map.scores, map.scores / 2])
    rehearsal.save("a.rehearsal")
    recovery = ab.Recovery(map, rehearsal=rehearsal)
    recovery.ask()
    recovery.tell(0.1)
    recovery.save("saved")
    assert "give --rehearsal" in cli.refuses("plot", "saved", "--map", "a.map")
    cli("plot", "saved", "--map", "a.map", "--rehearsal", "a.rehearsal")
    assert Path("saved.png").read_bytes().startswith(b"\x89PNG")


def test_a_picture_replaces_only_a_picture(cli):
    random_map().save("a.map")
    for _ in range(2):
        cli("plot", "a.map", "-o", "a.svg")
    Path("paper.pdf").write_text("%PDF-1.5 mine")
    assert "another kind" in cli.refuses("plot", "a.map", "-o", "paper.pdf")
    assert Path("paper.pdf").read_text() == "%PDF-1.5 mine"


def test_a_picture_of_the_users_own_is_replaced_only_if_named(cli):
    random_map().save("a.map")
    ab.plot.map_figure(random_map()).savefig("a.map.png")
    own = Path("a.map.png").read_bytes()
    assert "a.map.png may be a picture of your own" in cli.refuses("plot", "a.map")
    assert Path("a.map.png").read_bytes() == own
    cli("plot", "a.map", "-o", "a.map.png")
    cli("plot", "a.map")


def test_a_huge_grid_is_merged():
    map = random_map(parameter_count=3, descriptor_ranges=[(0, 1)] * 2, bins=10**9)
    assert pixels(ab.plot.map_figure(map).axes[0]).shape == (400, 400)


def test_names_stay_text(cli):
    random_map(parameter_count=3, descriptor_names=[r"$\oops{$", "<script>"]).save("a.map")
    cli("plot", "a.map", "-o", "a.svg")
    assert "<script>" not in Path("a.svg").read_text()


def test_a_folder_is_drawn_from_the_files_that_it_has():
    Path("summary.csv").write_text("condition,metric,value\na,speed,1\nb,speed,3\na,falls,2\n")
    speed, falls = ab.plot.results_figure(".").axes
    assert [bar.get_width() for bar in speed.patches] == [1, 3] and falls.get_title() == "falls"

    rows = [f"x,lost1,{seed},{trial},{seed**2 * trial}" for seed in range(3) for trial in (1, 2)]
    Path("runs.csv").write_text("\n".join(["condition,damage,seed,trial,speed", *rows]))
    (study,) = ab.plot.results_figure(".").axes
    assert study.lines[0].get_xydata().tolist() == [[1, 1], [2, 2]]


def test_what_cannot_be_drawn_is_refused(cli):
    assert "holds no results" in cli.refuses("plot", ".")
    Path("trials.csv").write_text("a,b\n1,2\n")
    assert "trials.csv: the file is not as an example writes it" in cli.refuses("plot", ".")
    random_map().save("a.map")
    assert "must end in .png" in cli.refuses("plot", "a.map", "-o", "a.doc")
    assert "no descriptor 'z'" in cli.refuses("plot", "a.map", "--descriptors", "z")
    ab.Recovery(random_map()).save("saved")
    assert "give --map" in cli.refuses("plot", "saved")
    cli("plot", "saved", "--map", "a.map")
    random_map(0).save("a.map")
    assert "no rows" in cli.refuses("plot", "a.map")
    assert sorted(path.name for path in Path().iterdir()) == [
        "a.map",
        "saved",
        "saved.png",
        "trials.csv",
    ]


def write_life():
    """A box on legs that stands for 4 s, and loses a leg after 2."""
    Path("speeds.csv").write_text("time,speed\n1,0.25\n2,0.25\n3,0\n4,0.3\n")
    Path("events.csv").write_text(
        "event,start,end,leg,speed,fell,text\n"
        "break,2,2,1,,,the $\\oops{$ leg is lost\n"
        "alarm,2.5,2.5,1,,,a foot is up\n"
        "trial,2.5,3,,0,1,\n"
        "trial,3,3.5,,0.28,0,\n"
        "walking,3.5,3.5,,0.28,0,\n"
    )
    corners = [(x, y, z) for z, y, x in itertools.product((0.12, 0.16), (-0.1, 0.1), (-0.1, 0.1))]
    joints = (0.1, 0.14), (0.16, 0.14), (0.24, 0.14), (0.24, 0.02)
    legs = [(s * x, y, z) for s in (1, -1) for y in (0.1, 0, -0.1) for x, z in joints]
    rows = [[tenth / 10, 63, *np.ravel(corners + legs)] for tenth in range(1, 41)]
    header = ",".join(["time,feet", *(f"x{i},y{i},z{i}" for i in range(32))])
    np.savetxt("hexapod_poses.csv", rows, "%g", ",", header=header, comments="")


def test_a_life_shows_its_break_its_alarm_and_its_trials():
    write_life()
    whole, close = ab.plot.results_figure(".").axes
    lines = {line.get_label(): line.get_xydata() for line in whole.lines}
    assert lines["true speed"][:, 1].tolist() == [0.25, 0.25, 0, 0.3]
    assert [lines[name][0, 0] for name in ("damage", "alarm", "fall")] == [2, 2.5, 3]
    assert lines["trial, as measured"].tolist() == [[3.5, 0.28]]
    assert lines["80% of the tripod"][0, 1] == 0.2
    assert close.get_title().endswith("leg is lost")


def test_a_life_with_places_shows_its_path_from_above():
    write_life()
    Path("speeds.csv").write_text("time,speed,x,y\n1,1,0,1\n2,1,0.5,2\n3,0,0.5,2\n4,1,0,3\n")
    _, above, _ = ab.plot.results_figure(".").axes
    _, path, _, broke = (line.get_xydata().tolist() for line in above.lines)
    assert path == [[1, 0], [2, -0.5], [2, -0.5], [3, 0]] and broke == [[2, -0.5]]


def test_the_animation_plays_a_life_and_leaves_nothing_behind(cli):
    write_life()
    assert cli("plot", ".").splitlines()[1] == "The animation is ./animation.gif"
    with Image.open("animation.gif") as film:
        frames = [np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(film)]
    assert len(frames) == 41
    scenes = [frame[60:290] for frame in frames]
    assert (scenes[0] == scenes[19]).all() and (scenes[20] == scenes[40]).all()
    dark = [(scene.max(axis=2) < 160).sum() for scene in scenes]
    assert dark[20] < dark[19] - 300
    inked = [(frame[300:] < 255).any(axis=2).sum() for frame in frames]
    assert inked == sorted(inked) and inked[0] < inked[-1]


def test_a_broken_life_is_refused(cli):
    assert "needs the folder of a self-healing run" in cli.refuses("plot", ".", "-o", "a.gif")
    write_life()
    poses = Path("hexapod_poses.csv")
    poses.write_text(poses.read_text()[:-99])
    assert "cut short" in cli.refuses("plot", ".", "-o", "a.gif")
    assert not Path("a.gif").exists()


def test_a_study_of_lives_keeps_the_breaks_that_were_never_noticed():
    Path("breaks.csv").write_text("condition,noticed_s,share_60\na,1,0.5\na,3,1\na,inf,0\n")
    noticing, healing = ab.plot.results_figure(".").axes
    assert len(noticing.lines[0].get_xdata()) == 3
    assert [axes.lines[1].get_xdata()[0] for axes in (noticing, healing)] == [3, 50]
