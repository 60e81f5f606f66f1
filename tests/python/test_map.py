import copy
import gc
import pickle
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, random_map

import adaptbot as ab

NAMED = dict(
    parameter_bounds=[(0, 1), (0, 2), (-1, 1)],
    descriptor_ranges=[(0, 1), (0, 3)],
    bins=[4, 5],
    parameter_names=["a", "b", "höhe"],
    descriptor_names=["x", "y"],
    score_name="m/s",
)


def test_everything_survives_files_bytes_pickles_and_copies():
    map = random_map(**NAMED)
    map.save(Path("a.map"))
    for twin in (
        ab.Map.load("a.map"),
        ab.Map.from_bytes(bytearray(map.to_bytes())),
        pickle.loads(pickle.dumps(map)),
        copy.deepcopy(map),
    ):
        assert twin == map and hash(twin) == hash(map)
        np.testing.assert_array_equal(twin.parameters, map.parameters)
        for name, value in NAMED.items():
            np.testing.assert_array_equal(getattr(twin.space, name), value)
    assert map != random_map() and map != random_map(seed=1, **NAMED)
    assert pickle.loads(pickle.dumps(map.space)) == map.space


def test_the_snapshots_of_release_0_1_open():
    fixtures = ROOT / "tests/fixtures"
    map = ab.Map.load(fixtures / "map-1.abot")
    assert map.to_bytes() == (fixtures / "map-1.abot").read_bytes()
    assert ab.Recovery.load(map, fixtures / "recovery-1.abot").trials
    assert ab.Elites.load(fixtures / "elites-1.abot").stats.elites


def test_arrays_are_copied_only_when_asked():
    parameters, descriptors, scores = np.ones((4, 3)), np.ones((4, 2)), np.ones(4)
    assert np.shares_memory(ab.Map(parameters, descriptors, scores, copy=False).scores, scores)
    map = ab.Map(parameters, descriptors, scores)
    assert not np.shares_memory(map.scores, scores)
    assert np.shares_memory(map.parameters, map.parameters)
    with pytest.raises(ValueError, match="read-only"):
        map.scores[0] = 2


@pytest.mark.parametrize("copy", [True, False])
def test_a_view_outlives_its_map(copy):
    scores = ab.Map(np.zeros((10**5, 0)), np.zeros((10**5, 1)), np.arange(1e5), copy=copy).scores
    gc.collect()
    np.full(10**6, -1.0)
    np.testing.assert_array_equal(scores, np.arange(1e5))


def test_a_map_may_have_no_rows():
    map = ab.Map(np.empty((0, 3)), np.empty((0, 2)), [])
    assert map.parameters.shape == (0, 3)
    assert repr(map) == "<Map of 0 rows, 3 parameters, 2 descriptors>"


def test_the_authors_map_reads_as_numpy_reads_it(outside_data):
    path = outside_data / "maps/nature_hexapod.dat"
    map = ab.Map.read_text(path, "nature", 6)
    table = np.column_stack([map.descriptors, map.scores, map.parameters])
    np.testing.assert_array_equal(table, np.loadtxt(path))
    assert repr(map) == "<Map of 13161 rows, 36 parameters, 6 descriptors, scores -0.43 to 2.13>"


def test_text_keeps_the_rows():
    random_map().write_text("a.dat", "sferes2")
    assert ab.Map.read_text("a.dat", "sferes2", 2) == random_map()


def test_failures_raise_their_kind_with_the_c_message():
    with pytest.raises(FileNotFoundError, match=r"absent\.map: the file cannot be opened"):
        ab.Map.load("absent.map")
    with pytest.raises(ab.FormatError, match="snapshot"):
        ab.Map.from_bytes(random_map().to_bytes()[:-1])
    with pytest.raises(ValueError, match=r"scores\[1\] must be .*got nan"):
        ab.Map([[0], [0]], [[0], [0]], [0, np.nan])
    with pytest.raises(ab.LimitError, match="descriptor_count"):
        ab.Map([[0]], np.zeros((1, 1025)), [0])
    with pytest.raises(ab.ArgumentError, match="layout must be one of nature, sferes2"):
        ab.Map.read_text("a.dat", "natur", 2)
    with pytest.raises(ab.ArgumentError, match="NUL"):
        random_map().save("a\0b")
    with pytest.raises(TypeError):
        ab.Map.from_bytes(1234)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"parameter_names": ["a"]}, r"parameter_bounds must have shape \(1, 2\) \(got \(3, 2\)"),
        ({"parameter_count": 2}, "parameter_names must have 2 names"),
        ({"bins": [4]}, r"bins must have shape \(2,\)"),
        ({"bins": -1}, "bins must be whole numbers from 0"),
        ({"bins": [4, 2.5]}, "bins must be whole numbers"),
    ],
)
def test_a_space_refuses_parts_that_disagree(change, message):
    with pytest.raises(ab.ArgumentError, match=message):
        ab.Space(**NAMED | change)
