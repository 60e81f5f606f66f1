import pickle

import numpy as np
import pytest

import adaptbot as ab
from adaptbot.sim import Hexapod


def problem(seed, rows=1100, hypotheses=9, falls=0.25):
    rng = np.random.default_rng(seed)
    map = ab.Map(np.zeros((rows, 1)), rng.random((rows, 3)), rng.random(rows))
    scores = rng.random((hypotheses, rows)).astype(np.float32)
    return map, scores, rng.random(scores.shape) < falls


def matern(a, b):
    z = np.sqrt(5) * np.linalg.norm(a[:, None] - b, axis=2) / 0.4
    return (1 + z + z * z / 3) * np.exp(-z)


@pytest.mark.parametrize("isa", ab.instruction_sets())
@pytest.mark.parametrize("falls", [0, 0.25])
def test_the_model_is_the_manuals_mixture_of_student_processes(isa, falls):
    multivariate_t = pytest.importorskip("scipy.stats").multivariate_t
    map, scores, fell = problem(1, falls=falls)
    rehearsal = ab.Rehearsal(map, scores, fell if falls else None)
    recovery = ab.Recovery(
        map, rehearsal=rehearsal, scale="absolute", fall_score=-0.5, stop_ratio=0, isa=isa
    )
    table, foretold = np.where(fell, -0.5, scores.astype(float)), np.where(fell, 0.9, 0.1)
    rows, told, fallen = [], [], []
    for score in 0.7, None, 0.2, 0.9, None, 0.5:
        rows.append(recovery.ask().row)
        recovery.tell(score, fell=score is None)
        told.append(-0.5 if score is None else score)
        fallen.append(score is None)

        k = 0.3 + 0.7 * matern(map.descriptors[rows], map.descriptors)
        gram = k[:, rows] + 0.04 / 0.08 * np.eye(len(rows))
        errors = told - table[:, rows]
        root = np.linalg.cholesky(gram)
        whitened = np.linalg.solve(root, errors.T).T
        for i in np.flatnonzero(fallen):
            most = np.sqrt((4 * 0.08 + (whitened[:, :i] ** 2).sum(axis=1)) / (4 + i))
            whitened[:, i] = np.where(
                fell[:, rows[i]], whitened[:, i], whitened[:, i].clip(-most, most)
            )
        weights = multivariate_t(shape=0.08 * gram, df=4).pdf(whitened @ root.T)
        weights *= np.where(fallen, foretold[:, rows], 1 - foretold[:, rows]).prod(axis=1)
        weights /= weights.sum()
        gain = np.linalg.solve(gram, k)
        quadratic = weights @ (whitened**2).sum(axis=1)
        variances = weights @ (table - weights @ table) ** 2
        variances += (4 * 0.08 + quadratic) / (4 + len(rows)) * (1 - (k * gain).sum(axis=0))
        means = weights @ (table + errors @ gain)
        risks = weights @ (foretold + (fallen - foretold[:, rows]) @ gain)

        np.testing.assert_allclose(recovery.weights, weights, atol=1e-8)
        np.testing.assert_allclose(recovery.predict(), (means, variances), atol=1e-6)
        np.testing.assert_allclose(recovery.predict_risks(), risks.clip(0, 1), atol=1e-6)
        bounds = means + 0.75 * np.sqrt(variances)
        bounds[rows] = -np.inf
        assert recovery.ask().row == bounds.argmax()


def test_without_a_rehearsal_the_risk_is_a_gaussian_process_on_the_falls():
    map, _, _ = problem(2)
    recovery = ab.Recovery(map, scale="absolute", stop_ratio=0, base_risk=0.2)
    fallen = np.array([True, False, True, False])
    for fell in fallen:
        recovery.ask()
        recovery.tell(None if fell else 0.5, fell=fell)
    rows = [trial.row for trial in recovery.trials]
    k = matern(map.descriptors[rows], map.descriptors)
    risks = 0.2 + (fallen - 0.2) @ np.linalg.solve(k[:, rows] + 0.001 * np.eye(4), k)
    np.testing.assert_allclose(recovery.predict_risks(), risks.clip(0, 1), atol=1e-9)
    with pytest.raises(ab.StateError, match="no rehearsal"):
        recovery.forecast()


@pytest.mark.parametrize(("factor", "offset"), [(1024, 0), (1 / 1024, 0), (1, -64)])
def test_units_change_no_trial(factor, offset):
    map, scores, _ = problem(3)
    scores = np.round(scores * 4096) / 4096

    def rows(factor, offset):
        table = scores * factor + offset
        recovery = ab.Recovery(map, rehearsal=ab.Rehearsal(map, table[1:]), stop_ratio=0)
        while trial := recovery.ask():
            recovery.tell(table[0, trial.row])
        return [trial.row for trial in recovery.trials]

    assert rows(factor, offset) == rows(1, 0)


def test_a_table_that_does_not_fit_is_refused_with_the_reason():
    map, scores, fell = problem(4)
    with pytest.raises(ab.MismatchError, match=r"\(hypotheses, 1100\).*got \(1100, 9\)"):
        ab.Rehearsal(map, scores.T)
    with pytest.raises(ab.ArgumentError, match=r"fell must have shape \(9, 1100\)"):
        ab.Rehearsal(map, scores, fell[1:])
    with pytest.raises(ab.MismatchError, match="another map"):
        ab.Recovery(problem(5)[0], rehearsal=ab.Rehearsal(map, scores))
    with pytest.raises(TypeError, match="must be a Rehearsal"):
        ab.Recovery(map, rehearsal=scores)
    scores[2, 7] = np.nan
    with pytest.raises(ab.ArgumentError, match=r"scores\[2, 7\] must be finite"):
        ab.Rehearsal(map, scores)


def test_a_rehearsed_search_is_saved_and_pickled(tmp_path):
    map, scores, fell = problem(6)
    recovery = ab.Recovery(map, rehearsal=ab.Rehearsal(map, scores, fell), max_risk=0.4)
    forecast = recovery.forecast()
    assert len(forecast.trials) == len(forecast.stop) == 9
    found = forecast.falls < forecast.trials
    assert np.array_equal(forecast.score <= forecast.best_possible, found)
    np.testing.assert_array_equal(forecast.best_possible, np.where(fell, 0, scores).max(axis=1))
    first = recovery.ask()
    recovery.tell(fell=True)
    recovery.options["rehearsal"].save(tmp_path / "table")
    recovery.save(tmp_path / "search")

    rehearsal = ab.Rehearsal.load(map, tmp_path / "table")
    np.testing.assert_array_equal((rehearsal.scores, rehearsal.fell), (scores, fell))
    copies = (
        ab.Recovery.load(map, tmp_path / "search", rehearsal),
        pickle.loads(pickle.dumps(recovery)),
    )
    for copy in copies:
        assert copy.ask().row == recovery.ask().row
        assert copy.trials[0].risk == first.risk
    assert ab.Recovery(map, **recovery.options).ask().row == first.row
    with pytest.raises(ab.MismatchError, match="needs it"):
        ab.Recovery.load(map, tmp_path / "search")


def test_the_hexapods_perturbations_act_as_physics_says():
    def tripod(**options):
        return Hexapod(**options).walk([Hexapod.tripod()])

    assert tripod(servo_speed=0.2).distance < 0.7 * tripod().distance
    # A slope of 17 degrees needs a friction of 0.3.
    assert tripod(slope=0.3, friction=0.2).distance < 0 < tripod(slope=0.3).distance
    still = np.zeros((1, 36))
    front_lost = {0: "lost", 5: "lost"}
    assert Hexapod(legs=front_lost, balance=(0, 0.05)).walk(still).fell
    assert not Hexapod(legs=front_lost, balance=(0, -0.05)).walk(still).fell
    with pytest.raises(ab.ArgumentError, match=r"balance\[1\]"):
        Hexapod(balance=(0, 1))
