"""The pictures of examples/hexapod_studies."""

from pathlib import Path

import adaptbot as ab


def write_runs(study, runs):
    """`runs` gives the speeds after each trial, by condition, method and seed."""
    rows = [
        f"{condition},leg_0,{method},0,{seed},{trial},{speed},0"
        for (condition, method, seed), speeds in runs.items()
        for trial, speed in enumerate(speeds, 1)
    ]
    header = "condition,damage,method,map,seed,trial,speed,fell"
    Path(f"study_{study}.csv").write_text("\n".join([header, *rows]))


def drawn(axes):
    return {line.get_label(): line.get_xydata().tolist() for line in axes.lines}


def test_runs_of_unequal_length_count_by_their_last_trial():
    runs = {("5", "recovery", 0): [0, 0, 1], ("5", "recovery", 1): [4], ("-10", "recovery", 0): [7]}
    write_runs("damages", runs)
    write_runs("slopes", runs)
    damages, slopes = ab.plot.results_figure(".").axes
    assert drawn(damages)["recovery"] == [[2.5, 0], [7, 1]]
    assert drawn(slopes)["recovery"] == [[-10, 7], [5, 2.5]]


def test_methods_and_descriptors_are_followed_over_their_trials():
    runs = {("duty", "no_prior", seed): [seed**2 * t for t in range(1, 21)] for seed in range(3)}
    write_runs("ablations", runs)
    write_runs("descriptors", runs)
    ablations, descriptors = ab.plot.results_figure(".").axes
    assert drawn(ablations)["no prior"] == [[t, t] for t in range(1, 21)]
    medians = {name: points[0][0] for name, points in drawn(descriptors).items()}
    assert medians == {"17 trials": 17, "20 trials": 20}


def test_sampling_shows_the_median_map():
    rows = [f"random,{n},800,{elites},0.1,{n},{2 * n},1" for n, elites in enumerate([10, 20, 90])]
    header = "search,map,evaluations,elites,coverage,mean_score,best_score,qd_score"
    Path("study_sampling.csv").write_text("\n".join([header, *rows]))
    cells, scores = ab.plot.results_figure(".").axes
    assert drawn(cells) == {"random": [[800, 20]]}
    assert drawn(scores) == {"random, best": [[800, 2]], "random, mean": [[800, 1]]}
