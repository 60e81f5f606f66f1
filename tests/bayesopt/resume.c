/* Saving, resuming and undoing. */
#include "bayesopt/helpers.h"

/* A search of every feature. */
static abot_bayesopt *search_fully(abot_bayesopt_options options) {
    options.kinds = (int32_t[]){ABOT_PARAMETER_CATEGORICAL, ABOT_PARAMETER_LOG};
    options.kind_count = 2;
    options.constraint_count = 1;
    options.max_falls_in_a_row = 6;
    options.notes = "gait, rate";
    return search_box(options);
}

static abot_status act_fully(abot_bayesopt *search, abot_random random) {
    abot_trial trial = {sizeof trial};
    uint32_t action = abot_random_below(&random, 16), pending = stats_of(search).pending;
    if (action < 6)
        return (action ? abot_bayesopt_ask_another : abot_bayesopt_ask)(search, &trial, NULL);
    double point[] = {1, 10 + abot_random_uniform(&random)};
    abot_result result = {sizeof result, action < 9 ? (int32_t)action - 6 : 0, hill(point)};
    double constraint = point[1] - 10.7;
    if (action == 12)
        return abot_bayesopt_add_constrained(search, point, 2, &result, &constraint, 1, NULL);
    if (action > 12 || !pending)
        return abot_bayesopt_undo(search, NULL);
    assert_ok(
        abot_bayesopt_get_pending(search, abot_random_below(&random, pending), &trial, &error));
    result.score = hill(trial.parameters);
    constraint = trial.parameters[1] - 15;
    return abot_bayesopt_tell_constrained(search, trial.id, &result, &constraint, 1, NULL);
}

static abot_status act_plainly(abot_bayesopt *search, abot_random random) {
    abot_trial trial = {sizeof trial};
    uint32_t action = abot_random_below(&random, 15);
    double score = abot_random_uniform(&random), point[] = {score, 15};
    if (action < 5)
        return abot_bayesopt_ask(search, &trial, NULL);
    if (action < 11)
        return report(search, stats_of(search).pending_id,
                      action < 8 ? (abot_outcome)(action - 5) : ABOT_OUTCOME_MEASURED, score);
    if (action == 11)
        return record(search, point, ABOT_OUTCOME_MEASURED, score);
    return action == 12 ? abot_bayesopt_predict(search, point, 1, 2, &score, NULL, NULL)
                        : abot_bayesopt_undo(search, NULL);
}

/* Long enough for the model to be refitted less often than at every trial. */
TEST(reloading_after_every_random_call_changes_nothing) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        abot_bayesopt_options options = quick_options(seed);
        options.max_trials = seed % 2 ? 24 : 6;
        options.acquisition = (int32_t)(seed % 3);
        abot_bayesopt *(*create)(abot_bayesopt_options) = seed < 6 ? search_box : search_fully;
        abot_status (*act)(abot_bayesopt *, abot_random) = seed < 6 ? act_plainly : act_fully;
        abot_bayesopt *steady = create(options), *reloaded = create(options);
        for (uint64_t step = 0; step < 300; step++) {
            abot_random random;
            abot_random_init(&random, seed, step);
            assert_int_equal(act(steady, random), act(reloaded, random));
            bytes saved = save_search(reloaded);
            abot_bayesopt_destroy(reloaded);
            assert_ok(abot_bayesopt_load(saved.data, saved.size, &reloaded, &error));
            assert_same_bytes(saved, save_search(steady));
        }
        abot_bayesopt_destroy(steady);
        abot_bayesopt_destroy(reloaded);
    }
}

TEST(a_mistyped_score_can_be_taken_back_without_trace) {
    abot_bayesopt *careful = search_box(quick_options(1)), *clumsy = search_box(quick_options(1));
    finish(careful, hill);
    for (uint32_t i = 0; i < 20; i++) {
        abot_trial trial = next_trial(clumsy);
        assert_ok(report(clumsy, trial.id, ABOT_OUTCOME_MEASURED, 1000));
        assert_ok(abot_bayesopt_predict(clumsy, box_lower, 1, 2, &(double){0}, NULL, &error));
        assert_ok(abot_bayesopt_undo(clumsy, &error));
        assert_ok(report(clumsy, trial.id, ABOT_OUTCOME_MEASURED, hill(tried(careful, i))));
    }
    assert_same_bytes(save_search(careful), save_search(clumsy));
    abot_bayesopt_destroy(careful);
    abot_bayesopt_destroy(clumsy);
}

static abot_status load_and_use(const void *snapshot, size_t size) {
    abot_bayesopt *search;
    abot_status status = abot_bayesopt_load(snapshot, size, &search, &error);
    assert_int_equal(status == ABOT_OK, search != NULL);
    abot_trial trial = {sizeof trial};
    for (int i = 0; search && i < 2 && abot_bayesopt_ask(search, &trial, NULL) == ABOT_OK; i++) {
        assert_true(isfinite(trial.parameters[0]));
        abot_bayesopt_options o = {sizeof o};
        assert_ok(abot_bayesopt_get_options(search, &o, &error));
        abot_result result = {sizeof result, ABOT_OUTCOME_MEASURED, i};
        assert_ok(abot_bayesopt_tell_constrained(search, trial.id, &result,
                                                 (double[ABOT_BAYESOPT_MAX_CONSTRAINTS]){0},
                                                 o.constraint_count, &error));
    }
    for (int i = 0; search && i < 8; i++)
        abot_bayesopt_undo(search, NULL);
    abot_bayesopt_destroy(search);
    return status;
}

TEST(a_damaged_snapshot_is_refused) {
    assert_damage_is_refused(read_file(FIXTURES "/bayesopt-1.abot"), load_and_use);
    assert_damage_is_refused(read_file(FIXTURES "/bayesopt-2.abot"), load_and_use);
}

/* Release 1.0 wrote this file. Every release must open it; never replace it. */
TEST(version_1_opens_whole) {
    abot_bayesopt *search;
    assert_ok(abot_bayesopt_load_file(FIXTURES "/bayesopt-1.abot", &search, &error));
    abot_bayesopt_stats stats = stats_of(search);
    assert_true(stats.trials == 2 && stats.falls == 1 && stats.pending_id == 4);
    abot_bayesopt_options o = {sizeof o};
    assert_ok(abot_bayesopt_get_options(search, &o, &error));
    assert_true(o.seed == 7 && o.acquisition == ABOT_ACQUISITION_UCB && o.kappa == 1.5 &&
                o.target == 9 && o.fall_score == -2);
    double lower[2], upper[2];
    assert_ok(abot_bayesopt_get_bounds(search, lower, upper, 2, &error));
    assert_true(lower[0] == -1 && upper[1] == 20 && tried(search, 0)[1] == 12);
    assert_same(finish(search, hill), 0.5);
    abot_bayesopt_destroy(search);
}

/* Release 1.1 wrote this file, after trial 3 was lost. */
TEST(version_2_opens_whole) {
    abot_bayesopt *search;
    assert_ok(abot_bayesopt_load_file(FIXTURES "/bayesopt-2.abot", &search, &error));
    abot_bayesopt_stats stats = stats_of(search);
    assert_true(stats.trials == 2 && stats.feasible == 1 && stats.pending == 2);
    abot_bayesopt_options o = {sizeof o};
    assert_ok(abot_bayesopt_get_options(search, &o, &error));
    assert_true(o.kinds[0] == ABOT_PARAMETER_CATEGORICAL && o.max_falls_in_a_row == 6);
    assert_string_equal(o.notes, "gait, rate");
    double constraint;
    assert_ok(abot_bayesopt_get_constraints(search, 1, &constraint, 1, &error));
    assert_same(constraint, 2);
    assert_ok(abot_bayesopt_undo(search, &error));
    assert_true(stats_of(search).pending == 3 && stats_of(search).pending_id == 3);
    abot_bayesopt_destroy(search);
}

RUN_TESTS(T(reloading_after_every_random_call_changes_nothing),
          T(a_mistyped_score_can_be_taken_back_without_trace), T(a_damaged_snapshot_is_refused),
          T(version_1_opens_whole), T(version_2_opens_whole))
