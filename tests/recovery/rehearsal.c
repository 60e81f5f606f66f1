/* Rehearsals: their tables and snapshots, and searches that have one as their prior. */
#include "recovery/rehearsed.h"

enum {
    ROWS = 1100, /* no multiple of a vector */
    HYPOTHESES = 12
};

static bytes save_rehearsal(const abot_rehearsal *rehearsal) {
    bytes saved = {0};
    assert_ok(abot_rehearsal_save(rehearsal, NULL, 0, &saved.size, &error));
    saved.data = malloc(saved.size);
    assert_ok(abot_rehearsal_save(rehearsal, saved.data, saved.size, &saved.size, &error));
    return saved;
}

TEST(a_table_that_does_not_fit_is_refused_with_the_reason) {
    abot_map *map = random_map(2, 1, 1);
    abot_rehearsal *rehearsal;
    const struct {
        abot_rehearsal_table table;
        abot_status status;
        const char *words;
    } cases[] = {
        {{sizeof(abot_rehearsal_table), 1, 3, 0, (const float[]){1, 2, 3}},
         ABOT_ERROR_MISMATCH,
         "map's number of rows"},
        {table_for(map, 0, (const float[]){1, 2}, NULL), ABOT_ERROR_ARGUMENT, "hypothesis_count"},
        {table_for(map, 100001, (const float[]){1, 2}, NULL), ABOT_ERROR_LIMIT, "100000"},
        {table_for(map, 1, NULL, NULL), ABOT_ERROR_ARGUMENT, "scores must not be NULL"},
        {table_for(map, 2, (const float[]){1, 2, 3, NAN}, NULL), ABOT_ERROR_ARGUMENT,
         "scores[3] must be finite"},
        {table_for(map, 1, (const float[]){-INFINITY, 2}, (const uint8_t[]){0, 1}),
         ABOT_ERROR_ARGUMENT, "scores[0] must be finite"},
        {table_for(map, 1, (const float[]){1, 2e18F}, NULL), ABOT_ERROR_ARGUMENT, "within -1e18"},
        {table_for(map, 1, (const float[]){1, 2}, (const uint8_t[]){0, 2}), ABOT_ERROR_ARGUMENT,
         "fell[1] must be 0 or 1"},
        {table_for(map, 1, (const float[]){1, 2}, (const uint8_t[]){1, 1}), ABOT_ERROR_ARGUMENT,
         "nothing but falls"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(abot_rehearsal_create(map, &cases[i].table, &rehearsal, &error),
                       cases[i].status, cases[i].words);
    abot_map_destroy(map);
}

TEST(another_map_or_rehearsal_is_refused) {
    abot_map *map = random_map(20, 1, 1), *other_map = random_map(20, 1, 2);
    abot_rehearsal *rehearsal = random_rehearsal(map, 3, 0.2, 1), *loaded;
    abot_rehearsal *other = random_rehearsal(map, 3, 0.3, 1); /* the same scores */
    abot_recovery_options options = rehearsed_options(rehearsal);
    abot_recovery *plain = create(map, default_options()), *recovery = create(map, options), *none;
    assert_refused(abot_recovery_create(other_map, &options, &none, &error), ABOT_ERROR_MISMATCH,
                   "rehearsal is of another map");
    options.prior = rows_of(map).scores;
    options.prior_count = 20;
    assert_refused(abot_recovery_create(map, &options, &none, &error), ABOT_ERROR_ARGUMENT,
                   "prior cannot be given with a rehearsal");

    assert_ok(abot_rehearsal_save_file(rehearsal, "table", &error));
    assert_ok(abot_recovery_save_file(recovery, "rehearsed", &error));
    assert_ok(abot_recovery_save_file(plain, "plain", &error));
    assert_refused(abot_rehearsal_load_file(other_map, "table", &loaded, &error),
                   ABOT_ERROR_MISMATCH, "another map");
    assert_refused(abot_recovery_load_file(map, "rehearsed", &none, &error), ABOT_ERROR_MISMATCH,
                   "saved with a rehearsal");
    assert_refused(abot_recovery_load_file_rehearsed(other, "rehearsed", &none, &error),
                   ABOT_ERROR_MISMATCH, "another rehearsal");
    assert_refused(abot_recovery_load_file_rehearsed(rehearsal, "plain", &none, &error),
                   ABOT_ERROR_MISMATCH, "without a rehearsal");
    destroy(plain, other_map);
    destroy(recovery, map);
    abot_rehearsal_destroy(rehearsal);
    abot_rehearsal_destroy(other);
}

/* The rows' scores are unrelated to their descriptors, so the paper's method could only guess. */
TEST(a_few_trials_find_the_true_hypothesis_and_its_best_row) {
    abot_map *map = random_map(ROWS, 3, 1);
    abot_rehearsal *rehearsal = random_rehearsal(map, HYPOTHESES, 0.2, 1);
    abot_rehearsal_table table = table_of(rehearsal);
    FOR_EACH_ISA(isa) {
        for (size_t truth = 0; truth < HYPOTHESES; truth++) {
            abot_recovery_options options = rehearsed_options(rehearsal);
            options.isa = (int32_t)isa;
            options.stop_ratio = 0;
            abot_recovery *recovery = create(map, options);
            for (int i = 0; i < 8; i++)
                play_trial(recovery, table, truth);

            double weights[HYPOTHESES];
            abot_result best = {sizeof best};
            assert_ok(abot_recovery_get_weights(recovery, weights, HYPOTHESES, &error));
            assert_ok(abot_recovery_get_best(recovery, NULL, &best, &error));
            assert_true(weights[truth] > 0.9);
            assert_true(best.score > 0.98);
            abot_recovery_destroy(recovery);
        }
    }
    abot_rehearsal_destroy(rehearsal);
    abot_map_destroy(map);
}

TEST(saving_undoing_and_the_callers_memory_change_no_bit) {
    abot_map *map = random_map(ROWS, 2, 3);
    abot_rehearsal *rehearsal = random_rehearsal(map, HYPOTHESES, 0.3, 3), *loaded, *view;
    abot_rehearsal *robot = random_rehearsal(map, 1, 0.3, 4);
    bytes saved_table = save_rehearsal(rehearsal);
    assert_ok(abot_rehearsal_load(map, saved_table.data, saved_table.size, &loaded, &error));
    abot_rehearsal_table table = table_of(loaded);
    void *view_memory = malloc(abot_rehearsal_size());
    assert_ok(abot_rehearsal_init(view_memory, abot_rehearsal_size(), map, &table, &view, &error));
    assert_same_bytes(saved_table, save_rehearsal(view));

    abot_recovery_options options = rehearsed_options(rehearsal);
    options.stop_ratio = 0;
    options.max_risk = 0.5;
    size_t size;
    assert_ok(abot_recovery_size(map, &options, &size, &error));
    void *memory = malloc(size);
    abot_recovery *whole = create(map, options), *resumed;
    for (int i = 0; i < 10; i++) {
        bytes saved = save_recovery(whole);
        assert_ok(abot_recovery_restore_rehearsed(memory, size, view, saved.data, saved.size,
                                                  &resumed, &error));
        free(saved.data);
        measure(resumed, 5);
        assert_ok(abot_recovery_undo(resumed, &error));
        abot_trial a = play_trial(whole, table_of(robot), 0);
        abot_trial b = play_trial(resumed, table_of(robot), 0);
        assert_memory_equal(&a, &b, sizeof a);
        assert_same_bytes(predictions_of(whole, ROWS), predictions_of(resumed, ROWS));
    }
    free(memory);
    free(view_memory);
    destroy(whole, map);
    abot_rehearsal_destroy(rehearsal);
    abot_rehearsal_destroy(loaded);
    abot_rehearsal_destroy(robot);
}

/* Leaving a hypothesis out is the same as never having had it. */
TEST(a_forecast_is_the_search_that_a_robot_would_get) {
    abot_map *map = random_map(60, 2, 5);
    abot_rehearsal *rehearsal = random_rehearsal(map, HYPOTHESES, 0.2, 5);
    abot_rehearsal_table table = table_of(rehearsal), rest = table;
    rest.hypothesis_count--;
    abot_rehearsal *without_last = rehearse(map, rest);
    abot_recovery_options options = rehearsed_options(rehearsal);
    options.scale = ABOT_SCALE_ABSOLUTE; /* since relative units come from the whole table */
    abot_recovery *recovery = create(map, options);
    options.rehearsal = without_last;
    abot_recovery *real = create(map, options);

    bytes before = save_recovery(recovery), predicted = predictions_of(recovery, 60);
    abot_forecast forecast = {sizeof forecast};
    assert_ok(abot_recovery_forecast(recovery, HYPOTHESES - 1, &forecast, &error));
    assert_same_bytes(before, save_recovery(recovery));
    assert_same_bytes(predicted, predictions_of(recovery, 60));

    while (stats_of(real).stop == ABOT_STOP_NONE)
        play_trial(real, table, HYPOTHESES - 1);
    abot_result best = {sizeof best};
    assert_ok(abot_recovery_get_best(real, NULL, &best, &error));
    assert_true(forecast.trials > 1);
    assert_int_equal(forecast.trials, stats_of(real).trials);
    assert_int_equal(forecast.falls, stats_of(real).falls);
    assert_int_equal(forecast.stop, stats_of(real).stop);
    assert_same(forecast.score, best.score);
    double highest = 0;
    for (size_t i = (size_t)60 * (HYPOTHESES - 1); i < (size_t)60 * HYPOTHESES; i++)
        highest = table.fell[i] ? highest : fmax(highest, table.scores[i]);
    assert_same(forecast.best_possible, highest);

    assert_refused(abot_recovery_forecast(recovery, HYPOTHESES, &forecast, &error),
                   ABOT_ERROR_ARGUMENT, "hypothesis");
    assert_refused(abot_recovery_forecast(real, 0, &forecast, &error), ABOT_ERROR_STATE,
                   "before the first ask");
    abot_recovery_destroy(real);
    destroy(recovery, map);
    abot_rehearsal_destroy(rehearsal);
    abot_rehearsal_destroy(without_last);
}

TEST(wild_scores_leave_every_prediction_a_number) {
    const float entries[] = {0, 1e-44F, -1, 1e18F, -1e18F};
    const double told[] = {0, 1e-300, 1e100, -1e100, 3};
    abot_map *map = random_map(9, 1, 1);
    for (uint64_t seed = 0; seed < 300; seed++) {
        abot_random random;
        abot_random_init(&random, seed, 0);
        float scores[27];
        uint8_t fell[27] = {0};
        for (size_t i = 0; i < 27; i++) {
            scores[i] = entries[abot_random_below(&random, 1 + (uint32_t)seed % 5)];
            fell[i] = i && abot_random_below(&random, 4) == 0;
        }
        abot_rehearsal *rehearsal = rehearse(map, table_for(map, 3, scores, fell));
        abot_recovery_options options = rehearsed_options(rehearsal);
        options.stop_ratio = 0;
        options.allow_repeats = 1;
        options.noise = seed % 2 ? 0 : 1e100;
        options.signal_variance = seed % 3 ? 1e-100 : 1e100;
        abot_recovery *recovery = create(map, options);
        for (int i = 0; i < 8; i++) {
            abot_trial trial = end_trial(recovery, (abot_outcome)(i == 2),
                                         told[abot_random_below(&random, COUNT_OF(told))]);
            assert_true(isfinite(trial.predicted) && isfinite(trial.sd));
            assert_true(trial.risk >= 0 && trial.risk <= 1);
        }
        abot_recovery_destroy(recovery);
        abot_rehearsal_destroy(rehearsal);
    }
    abot_map_destroy(map);
}

enum {
    MANY_ROWS = 5003,
    MANY_HYPOTHESES = 51 /* together, enough to be packed */
};

/* The greatest difference in any row's mean, variance or risk, after each of the same few trials.
 */
static double greatest_difference(const abot_map *map, abot_recovery_options options,
                                  const abot_rehearsal *first, const abot_rehearsal *second) {
    static double said[2][3][MANY_ROWS];
    abot_recovery *pair[2];
    for (size_t i = 0; i < 2; i++) {
        options.rehearsal = i ? second : first;
        pair[i] = create(map, options);
    }
    double greatest = 0;
    for (uint32_t row = 0; row < 4; row++) {
        abot_result result = {.struct_size = sizeof result,
                              .outcome = table_of(first).fell[row] ? ABOT_OUTCOME_FELL
                                                                   : ABOT_OUTCOME_MEASURED,
                              .score = table_of(first).scores[row]};
        for (size_t i = 0; i < 2; i++) {
            assert_ok(abot_recovery_add(pair[i], row, &result, &error));
            assert_ok(abot_recovery_predict(pair[i], said[i][0], said[i][1], MANY_ROWS, &error));
            assert_ok(abot_recovery_predict_risks(pair[i], said[i][2], MANY_ROWS, &error));
        }
        for (size_t kind = 0; kind < 3; kind++)
            for (size_t i = 0; i < MANY_ROWS; i++) {
                double difference = fabs(said[0][kind][i] - said[1][kind][i]);
                assert_true(isfinite(difference));
                greatest = fmax(greatest, difference);
            }
    }
    abot_recovery_destroy(pair[0]);
    abot_recovery_destroy(pair[1]);
    return greatest;
}

/* A table in the caller's memory is never packed, and so is the exact answer. */
TEST(a_large_table_is_rounded_only_where_that_is_harmless) {
    const struct {
        float offset, outlier;
        double max_risk;
        bool is_rounded;
    } cases[] = {{0, 0, 1, true},
                 {-1, 0, 1, true},
                 {-0.3F, 0, 0.9, true},
                 {1000, 0, 1, false},
                 {0, -1e6F, 1, false}};
    static float scores[MANY_HYPOTHESES * MANY_ROWS];
    abot_map *map = random_map(MANY_ROWS, 2, 3);
    abot_rehearsal *plain = random_rehearsal(map, MANY_HYPOTHESES, 0.3, 5), *view, *loaded;
    void *memory = malloc(abot_rehearsal_size());
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        abot_rehearsal_table table = table_of(plain);
        size_t last_standing = 0;
        for (size_t i = 0; i < COUNT_OF(scores); i++) {
            scores[i] = table.scores[i] + cases[c].offset;
            last_standing = table.fell[i] ? last_standing : i;
        }
        scores[last_standing] += cases[c].outlier;
        table.scores = scores;
        abot_rehearsal *copy = rehearse(map, table);
        assert_ok(abot_rehearsal_init(memory, abot_rehearsal_size(), map, &table, &view, &error));
        abot_recovery_options options = rehearsed_options(copy);
        options.max_risk = cases[c].max_risk;
        FOR_EACH_ISA(isa) {
            options.isa = (int32_t)isa;
            double difference = greatest_difference(map, options, copy, view);
            assert_near(difference, 0, 5e-5);
            assert_int_equal(difference > 0, cases[c].is_rounded);
        }
        if (c == 0) {
            bytes saved = save_rehearsal(copy);
            assert_ok(abot_rehearsal_load(map, saved.data, saved.size, &loaded, &error));
            assert_same(greatest_difference(map, options, copy, loaded), 0);
            assert_same_bytes(saved, save_rehearsal(view));
            abot_rehearsal_destroy(loaded);
        }
        abot_rehearsal_destroy(copy);
    }
    free(memory);
    abot_rehearsal_destroy(plain);
    abot_map_destroy(map);
}

TEST(no_trial_is_riskier_than_the_bound) {
    abot_map *map = random_map(200, 2, 8);
    abot_rehearsal *rehearsal = random_rehearsal(map, 6, 0.5, 8);
    for (int rehearsed = 0; rehearsed <= 1; rehearsed++) {
        abot_recovery_options options =
            rehearsed ? rehearsed_options(rehearsal) : default_options();
        options.max_trials = 200;
        options.max_risk = 0.25;
        abot_recovery *recovery = create(map, options);
        double risks[200];
        while (stats_of(recovery).stop == ABOT_STOP_NONE) {
            assert_ok(abot_recovery_predict_risks(recovery, risks, 200, &error));
            abot_trial trial = end_trial(recovery, ABOT_OUTCOME_FELL, 0), past = {sizeof past};
            assert_true(trial.risk <= 0.25);
            assert_same(trial.risk, risks[trial.row]);
            assert_ok(
                abot_recovery_get_trial(recovery, (uint32_t)trial.id - 1, &past, NULL, &error));
            assert_same(past.risk, trial.risk);
        }
        /* A robot that falls whatever it does is spared most of the map. */
        assert_stopped(recovery, ABOT_STOP_TOO_RISKY);
        assert_in_range(stats_of(recovery).trials, 1, 15);
        assert_int_equal(stats_of(recovery).candidates, 0);
        abot_recovery_destroy(recovery);
    }
    abot_rehearsal_destroy(rehearsal);
    abot_map_destroy(map);
}

RUN_TESTS(T(a_table_that_does_not_fit_is_refused_with_the_reason),
          T(another_map_or_rehearsal_is_refused),
          T(a_few_trials_find_the_true_hypothesis_and_its_best_row),
          T(saving_undoing_and_the_callers_memory_change_no_bit),
          T(a_forecast_is_the_search_that_a_robot_would_get),
          T(wild_scores_leave_every_prediction_a_number),
          T(a_large_table_is_rounded_only_where_that_is_harmless),
          T(no_trial_is_riskier_than_the_bound))
