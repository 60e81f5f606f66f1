/* Several trials pending at once. */
#include "bayesopt/helpers.h"

static abot_trial another(abot_bayesopt *search) {
    abot_trial trial = {sizeof trial};
    assert_ok(abot_bayesopt_ask_another(search, &trial, &error));
    return trial;
}

static abot_trial pending(const abot_bayesopt *search, uint32_t index) {
    abot_trial trial = {sizeof trial};
    assert_ok(abot_bayesopt_get_pending(search, index, &trial, &error));
    return trial;
}

static bool needs_no_more(abot_bayesopt *search) {
    return abot_bayesopt_ask_another(search, &(abot_trial){sizeof(abot_trial)}, NULL) == ABOT_DONE;
}

/* The calls are a: ask; n: ask another; a digit: tell that id; l and a digit: lose it; +: add;
 * u: undo. After them come the pending ids. */
static const char *const scripts[][2] = {
    {"nnn", "123"},       {"ana", "12"},      {"nnn2", "13"},       {"nnn2u", "123"},
    {"nnn31nuu", "1234"}, {"an12anu", "234"}, {"a1anu", "123"},     {"a1au", "1"},
    {"nnl1", "2"},        {"nnl1a", "2"},     {"nnl1n", "23"},      {"nnl1u", "12"},
    {"nnl1nu", "23"},     {"nnl2l1uu", "12"}, {"nnl1l2nu", "23"},   {"nnl12uu", "12"},
    {"nn+u", "12"},       {"nnnnl1+", "234"}, {"nnnnl1+uu", "234"}, {"al1anu", "23"},
};

static void play(abot_bayesopt *search, const char *call) {
    if (*call == 'a' || *call == 'n')
        (*call == 'a' ? next_trial : another)(search);
    else if (*call == '+')
        assert_ok(record(search, box_lower, ABOT_OUTCOME_MEASURED, 0));
    else if (*call == 'u')
        assert_ok(abot_bayesopt_undo(search, &error));
    else if (*call != 'l')
        assert_ok(report(search, (uint64_t)(*call - '0'),
                         call[-1] == 'l' ? ABOT_OUTCOME_LOST : ABOT_OUTCOME_MEASURED, 1));
}

TEST(every_script_leaves_the_right_trials_pending) {
    abot_bayesopt_options options = quick_options(0);
    options.max_trials = 4;
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        abot_bayesopt *search = search_box(options);
        for (const char *call = scripts[i][0]; *call; call++)
            play(search, call);
        char ids[5] = "";
        for (uint32_t j = 0; j < stats_of(search).pending; j++)
            ids[j] = (char)('0' + pending(search, j).id);
        if (strcmp(ids, scripts[i][1]) != 0)
            fail_msg("after %s, %s are pending", scripts[i][0], ids);
        assert_int_equal(next_trial(search).id, ids[0] - '0');
        abot_bayesopt_destroy(search);
    }
}

TEST(each_result_goes_to_its_own_point_and_a_lost_point_comes_again) {
    abot_bayesopt *search = search_box(quick_options(0));
    abot_trial trials[] = {another(search), another(search), another(search)};
    double points[3][2];
    for (int i = 0; i < 3; i++)
        memcpy(points[i], trials[i].parameters, sizeof *points);
    assert_refused(report(search, 4, ABOT_OUTCOME_MEASURED, 0), ABOT_ERROR_STATE, "any pending");
    assert_ok(report(search, 1, ABOT_OUTCOME_LOST, 0));
    assert_ok(report(search, 3, ABOT_OUTCOME_MEASURED, 0));
    assert_memory_equal(another(search).parameters, points[0], sizeof *points);
    another(search);
    assert_memory_equal(trials[1].parameters, points[1], sizeof *points);
    assert_ok(report(search, 2, ABOT_OUTCOME_FELL, 0));
    assert_memory_equal(tried(search, 0), points[2], sizeof *points);
    assert_memory_equal(tried(search, 1), points[1], sizeof *points);
    abot_bayesopt_destroy(search);
}

TEST(pending_trials_hold_their_places_in_the_budget_and_in_a_discrete_space) {
    abot_bayesopt_options options = quick_options(0);
    options.kinds = (int32_t[]){ABOT_PARAMETER_INTEGER, ABOT_PARAMETER_INTEGER};
    options.kind_count = 2;
    for (options.max_trials = 3; options.max_trials < 100; options.max_trials += 90) {
        bool small = options.max_trials == 3;
        abot_bayesopt *search = search_box(options);
        assert_ok(record(search, box_lower, ABOT_OUTCOME_MEASURED, 0));
        uint64_t seen = 1;
        while (!needs_no_more(search)) {
            const double *x = pending(search, stats_of(search).pending - 1).parameters;
            seen |= UINT64_C(1) << (int)(11 * (x[0] + 1) + x[1] - 10);
        }
        assert_int_equal(stats_of(search).pending + 1, small ? 3 : 55);
        assert_int_equal(__builtin_popcountll(seen), small ? 3 : 55);
        assert_int_equal(stats_of(search).stop, ABOT_STOP_NONE);
        if (small)
            assert_refused(record(search, box_upper, ABOT_OUTCOME_FELL, 0), ABOT_ERROR_LIMIT,
                           "max_trials");
        finish(search, hill);
        assert_int_equal(stats_of(search).stop,
                         small ? ABOT_STOP_BUDGET_SPENT : ABOT_STOP_NOTHING_LEFT);
        abot_bayesopt_destroy(search);
    }
}

TEST(four_robots_keep_apart_and_still_reach_the_peak) {
    for (uint32_t seed = 0; seed < 3; seed++) {
        abot_bayesopt_options options = quick_options(seed);
        options.max_trials = 32;
        options.acquisition = (int32_t)seed;
        abot_bayesopt *search = search_box(options);
        for (uint32_t i = 0; !needs_no_more(search); i++) {
            uint32_t newest = stats_of(search).pending - 1;
            const double *x = pending(search, newest).parameters;
            for (uint32_t j = 0; j < newest; j++) {
                const double *y = pending(search, j).parameters;
                assert_true(hypot((x[0] - y[0]) / 4, (x[1] - y[1]) / 10) > 0.01);
            }
            if (newest == 3) {
                abot_trial done = pending(search, i * i % 3);
                assert_ok(report(search, done.id, ABOT_OUTCOME_MEASURED, hill(done.parameters)));
            }
        }
        assert_near(finish(search, hill), 0, 1e-3);
        abot_bayesopt_destroy(search);
    }
}

TEST(pending_trials_change_no_prediction) {
    abot_bayesopt *search = search_box(quick_options(0));
    for (int i = 0; i < 5; i++) {
        abot_trial trial = next_trial(search);
        assert_ok(report(search, trial.id, ABOT_OUTCOME_MEASURED, hill(trial.parameters)));
    }
    abot_trial trial = another(search);
    another(search);
    double mean, variance;
    assert_ok(abot_bayesopt_predict(search, trial.parameters, 1, 2, &mean, &variance, &error));
    assert_true(mean == trial.predicted && sqrt(variance) == trial.sd);
    abot_bayesopt_destroy(search);
}

RUN_TESTS(T(every_script_leaves_the_right_trials_pending),
          T(each_result_goes_to_its_own_point_and_a_lost_point_comes_again),
          T(pending_trials_hold_their_places_in_the_budget_and_in_a_discrete_space),
          T(four_robots_keep_apart_and_still_reach_the_peak),
          T(pending_trials_change_no_prediction))
