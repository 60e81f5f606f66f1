import pickle

import numpy as np
import pytest
from helpers import bowl, bowl_map, bowl_search

import adaptbot as ab


@pytest.mark.parametrize("seed", range(5))
def test_the_archive_is_the_best_of_each_cell_by_brute_force(seed):
    elites, best, random = bowl_search(seed=seed), {}, np.random.default_rng(seed)
    for _ in range(20):
        candidates = elites.ask()
        scores = random.normal(size=len(candidates))
        scores[0] = np.nan
        elites.tell(scores, candidates[:, :2])
        for candidate, score in zip(candidates[1:], scores[1:], strict=True):
            cell = tuple(np.minimum(candidate[:2] * 6, 5).astype(int))
            if cell not in best or score > best[cell][0]:
                best[cell] = score, *candidate
    map, stats = elites.to_map(), elites.stats
    np.testing.assert_array_equal(np.column_stack([map.scores, map.parameters]), [*best.values()])
    assert (stats.elites, stats.evaluations, stats.failures) == (len(best), 320, 20)
    assert stats.qd_score == pytest.approx(map.scores.sum())
    assert f"{len(best)} of 36 cells after 320 evaluations" in repr(elites)


def test_a_batch_stays_as_it_was_asked():
    elites = bowl_search()
    first = elites.ask()
    kept = first.copy()
    np.testing.assert_array_equal(elites.ask(), kept)
    elites.tell(np.zeros(16), first[:, :2])
    assert not np.array_equal(elites.ask(), kept)
    np.testing.assert_array_equal(first, kept)
    with pytest.raises(ValueError, match="read-only"):
        first[0] = 0


def test_no_batch_is_reused_while_any_slice_of_it_lives():
    elites, kept = bowl_search(), []
    for turn in range(12):
        corner = elites.ask()[3:, :2].T[1]
        if turn % 3:
            kept.append((corner, corner.copy()))
        del corner
        elites.tell(np.zeros(16), np.zeros((16, 2)))
    del elites
    assert all((corner == copy).all() for corner, copy in kept)


def test_a_tell_needs_an_ask():
    elites = bowl_search()
    for _ in range(2):
        with pytest.raises(ab.StateError, match="ask first"):
            elites.tell(np.zeros(16), np.zeros((16, 2)))
        elites.ask()
        elites.tell(np.zeros(16), np.zeros((16, 2)))


def test_pickling_between_every_ask_and_tell_changes_nothing():
    elites = bowl_search()
    for _ in range(6):
        candidates = elites.ask()
        elites = pickle.loads(pickle.dumps(elites))
        elites.tell(*zip(*map(bowl, candidates), strict=True))
    assert elites.to_map() == bowl_map(96)


def test_options_reach_c_and_come_back():
    options = {
        "emitters": [
            ab.Emitter("discrete", batch_size=5, levels=3),
            ab.Emitter("polynomial", batch_size=2, eta=4, rate=0.5, tournament=3),
        ],
        "seed": 2**63 + 1,
        "initial_samples": 7,
        "start": [0.1, 0.2, 0.3],
        "qd_offset": -4,
    }
    elites = ab.Elites(bowl_search().space, **options)
    assert elites.options == options
    assert elites.ask().shape == (elites.batch_size, 3) == (7, 3)
    assert set(elites.ask()[:5].flat) <= {0, 0.5, 1}


def test_later_options_come_back_and_start_a_twin():
    space = ab.Space(parameter_count=3, descriptor_ranges=[(0, 1), (5, 6)])
    emitters = [
        ab.Emitter("line", line_sigma=0.4),
        ab.Emitter("cma_mae", separable=True, patience=7),
    ]
    later = {"learning_rate": 0.5, "threshold_min": -3, "isa": "baseline"}
    elites = ab.Elites(space, emitters, centroids=5, **later)
    assert {name: elites.options[name] for name in later} == later
    assert elites.options["emitters"] == emitters
    assert ab.Elites(space, **elites.options).to_bytes() == elites.to_bytes()
    assert elites.centroids.shape == (5, 2) and (elites.centroids.astype(int) == [0, 5]).all()
    assert bowl_search().centroids is None
    with pytest.raises(ab.ArgumentError, match=r"centroids must have shape \(any, 2\)"):
        ab.Elites(space, centroids=[1, 2])
    with pytest.raises(ab.ArgumentError, match="centroids must be at least 1"):
        ab.Elites(space, centroids=0)
    with pytest.raises(MemoryError, match="this machine"):
        ab.Elites(
            ab.Space(parameter_count=3e6, descriptor_ranges=[(0, 1)], bins=2),
            [ab.Emitter("cma_me")],
        )


def test_other_peoples_centroids_give_the_nearest_cells(outside_data):
    centroids = np.loadtxt(outside_data / "maps/centroids_10000_2.dat")
    table = np.loadtxt(outside_data / "maps/pymap_elites_archive_10000.dat")
    space = ab.Space(parameter_count=2, descriptor_ranges=[(0, 1)] * 2)
    elites = ab.Elites(space, centroids=centroids)
    # Each row names the centroid that pymap_elites found for it. Only that cell can refuse it.
    elites.add(ab.Map(table[:, 1:3], table[:, 3:5], np.ones(len(table))))
    elites.add(ab.Map(table[:, 1:3], table[:, 1:3], np.zeros(len(table))))
    assert elites.stats.elites == elites.stats.qd_score == len(table)


def test_a_batch_outlives_its_array_and_results_may_be_of_any_kind():
    elites = bowl_search()
    while elites.stats.evaluations < 96:
        candidates = elites.ask().copy()
        elites.ask()
        litter = [np.full(candidates.shape, np.nan) for _ in range(4)]
        scores = np.array([bowl(x)[0] for x in candidates])
        scores.flags.writeable = False
        with pytest.raises(ab.ArgumentError, match="scores must have shape"):
            elites.tell(litter[0], candidates[:, :2])
        elites.tell(scores, np.asfortranarray(candidates[:, :2]))
    assert elites.to_map() == bowl_map(96)
    with pytest.raises(ValueError, match="WRITEABLE"):
        elites.ask().flags.writeable = True


def test_a_map_can_seed_a_search():
    elites = bowl_search()
    elites.add(bowl_map(96))
    assert elites.to_map() == bowl_map(96) and elites.stats.evaluations == 0


def test_bad_options_name_themselves():
    space = bowl_search().space
    with pytest.raises(ab.ArgumentError, match=r"sigma.* \(got -1\)"):
        ab.Elites(space, [ab.Emitter(sigma=-1)])
    with pytest.raises(ab.ArgumentError, match=r"seed must be at least 0 \(got -1\)"):
        ab.Elites(space, seed=-1)
    with pytest.raises(TypeError, match="batch_size must be a whole number"):
        ab.Elites(space, [ab.Emitter(batch_size=2.5)])
    with pytest.raises(ab.ArgumentError, match="bins"):
        ab.Elites(ab.Space(parameter_count=2, descriptor_count=1))


def test_random_streams_repeat_and_differ():
    stream = ab.Random(7, 1)
    stream.normal()
    twin = pickle.loads(pickle.dumps(stream))
    assert [stream.bits() for _ in range(3)] == [twin.bits() for _ in range(3)]
    assert ab.Random(7, 1).bits() != ab.Random(7, 2).bits()
    assert {stream.below(3) for _ in range(100)} == {0, 1, 2}
    assert np.mean([stream.uniform() for _ in range(2000)]) == pytest.approx(0.5, abs=0.03)
