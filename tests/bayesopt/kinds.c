/* Integers, categories and log scales. */
#include "bayesopt/helpers.h"

static abot_status create(abot_bayesopt_options options, const int32_t *kinds, const double *lower,
                          const double *upper, uint32_t count, abot_bayesopt **search) {
    options.kinds = kinds;
    options.kind_count = count;
    return abot_bayesopt_create(lower, upper, count, &options, search, &error);
}

static abot_bayesopt *search_one(abot_bayesopt_options options, int32_t kind, double lower,
                                 double upper) {
    abot_bayesopt *search;
    assert_ok(create(options, &kind, &lower, &upper, 1, &search));
    return search;
}

static double first(const double *x) {
    return x[0];
}

TEST(the_initial_trials_give_each_decade_integer_and_category_its_share) {
    abot_bayesopt_options options = quick_options(3);
    options.max_trials = options.initial_trials = 60;
    const int32_t kinds[] = {ABOT_PARAMETER_LOG, ABOT_PARAMETER_INTEGER,
                             ABOT_PARAMETER_CATEGORICAL};
    abot_bayesopt *search;
    assert_ok(create(options, kinds, (double[]){1e-4, -2, 5}, (double[]){100, 3, 10}, 3, &search));
    finish(search, first);
    int counts[3][6] = {0};
    for (uint32_t i = 0; i < 60; i++) {
        const double *x = tried(search, i), parts[] = {floor(log10(x[0])) + 4, x[1] + 2, x[2] - 5};
        for (int d = 0; d < 3; d++) {
            assert_true(parts[d] >= 0 && parts[d] < 6 && parts[d] == floor(parts[d]));
            assert_true(++counts[d][(int)parts[d]] <= 10);
        }
    }
    abot_bayesopt_destroy(search);
}

static double hill_by_logarithm(const double *x) {
    return hill((double[]){log(x[0]), x[1]});
}

TEST(a_log_scale_is_a_search_of_the_logarithm) {
    abot_bayesopt_options options = quick_options(1);
    options.max_trials = 8;
    options.fitted = 0;
    abot_bayesopt *plain = search_box(options), *logged;
    assert_ok(create(options, (int32_t[]){ABOT_PARAMETER_LOG, ABOT_PARAMETER_REAL},
                     (double[]){exp(-1), 10}, (double[]){exp(3), 20}, 2, &logged));
    finish(plain, hill);
    finish(logged, hill_by_logarithm);
    for (uint32_t i = 0; i < 8; i++)
        assert_near(log(tried(logged, i)[0]), tried(plain, i)[0], 1e-4);
    abot_bayesopt_destroy(plain);
    abot_bayesopt_destroy(logged);
}

/* Its peak is 0, at (0.001, 7, 2). The categories' scores are in no order. */
static double mixed(const double *x) {
    static const double costs[] = {1, 3, 0, 2};
    return -pow(log10(x[0]) + 3, 2) - pow((x[1] - 7) / 3, 2) - costs[(int)x[2]];
}

TEST(a_mixed_peak_is_found) {
    const int32_t kinds[] = {ABOT_PARAMETER_LOG, ABOT_PARAMETER_INTEGER,
                             ABOT_PARAMETER_CATEGORICAL};
    for (uint32_t seed = 0; seed < 3; seed++) {
        abot_bayesopt_options options = quick_options(seed);
        options.initial_trials = 10;
        options.max_trials = 35;
        abot_bayesopt *search;
        assert_ok(create(options, kinds, (double[]){1e-5, 0, 0}, (double[]){1, 15, 3}, 3, &search));
        assert_near(finish(search, mixed), 0, 0.01);
        abot_bayesopt_destroy(search);
    }
}

static double near_300(const double *x) {
    return -pow(log(x[0] / 300), 2);
}

TEST(a_small_integer_is_found_in_a_vast_log_range) {
    abot_bayesopt *search = search_one(quick_options(0), ABOT_PARAMETER_LOG_INTEGER, 1, 1e12);
    assert_near(finish(search, near_300), 0, 1e-4);
    for (uint32_t i = 0; i < 20; i++)
        assert_same(tried(search, i)[0], round(tried(search, i)[0]));
    abot_bayesopt_destroy(search);
}

static double falls_at_one(const double *x) {
    return x[0] == 1 ? NAN : x[0] - x[1];
}

/* With one candidate, the last points are found only by counting. */
TEST(every_discrete_point_is_tried_once_and_then_nothing_is_left) {
    const int32_t kinds[] = {ABOT_PARAMETER_LOG_INTEGER, ABOT_PARAMETER_CATEGORICAL, 0};
    for (uint32_t seed = 0; seed < 6; seed++) {
        abot_bayesopt_options options = quick_options(seed);
        options.max_trials = 100;
        options.acquisition = (int32_t)(seed % 3);
        options.initial_trials = seed < 3 ? 4 : 100;
        options.candidates = 1;
        abot_bayesopt *search;
        assert_ok(
            create(options, kinds, (double[]){1, 0, 0.5}, (double[]){20, 2, 0.5}, 3, &search));
        assert_same(finish(search, falls_at_one), 20);
        assert_true(stats_of(search).trials == 60 &&
                    stats_of(search).stop == ABOT_STOP_NOTHING_LEFT);
        uint64_t seen = 0;
        for (uint32_t i = 0; i < 60; i++)
            seen |= UINT64_C(1) << (int)(3 * (tried(search, i)[0] - 1) + tried(search, i)[1]);
        assert_true(seen == (UINT64_C(1) << 60) - 1);
        abot_bayesopt_destroy(search);
    }
}

TEST(neighbours_in_a_vast_range_are_different_points) {
    abot_bayesopt *search = search_one(quick_options(0), ABOT_PARAMETER_INTEGER, 0, 1e15);
    abot_result result = {sizeof result, ABOT_OUTCOME_MEASURED, 1};
    assert_ok(abot_bayesopt_add(search, &(double){5}, 1, &result, &error));
    result.outcome = ABOT_OUTCOME_FELL;
    assert_ok(abot_bayesopt_add(search, &(double){6}, 1, &result, &error));
    assert_true(stats_of(search).has_best);
    abot_bayesopt_destroy(search);
}

TEST(repeats_average_out_the_noise_of_a_few_choices) {
    int right = 0;
    for (uint32_t seed = 0; seed < 10; seed++) {
        abot_bayesopt_options options = quick_options(seed);
        options.allow_repeats = 1;
        abot_bayesopt *search = search_one(options, ABOT_PARAMETER_CATEGORICAL, 0, 2);
        abot_random random;
        abot_random_init(&random, seed, 99999);
        for (int i = 0; i < 20; i++) {
            abot_trial trial = next_trial(search);
            double score = (trial.parameters[0] == 1) + 0.3 * abot_random_normal(&random);
            assert_ok(report(search, trial.id, ABOT_OUTCOME_MEASURED, score));
        }
        abot_trial best = {sizeof best};
        assert_ok(abot_bayesopt_get_best(search, &best, NULL, &error));
        right += best.parameters[0] == 1;
        abot_bayesopt_destroy(search);
    }
    assert_in_range(right, 9, 10);
}

TEST(values_that_do_not_suit_their_kind_are_refused) {
    static const struct {
        int32_t kind;
        double lower, upper;
        const char *words;
    } bad[] = {{5, 0, 1, "kinds[0]"},
               {ABOT_PARAMETER_LOG, 0, 1, "log scale"},
               {ABOT_PARAMETER_LOG_INTEGER, 0, 9, "log scale"},
               {ABOT_PARAMETER_INTEGER, 0, 1.5, "upper[0] must be a whole number"},
               {ABOT_PARAMETER_CATEGORICAL, -1e16, 1, "lower[0] must be a whole number"}};
    abot_bayesopt_options options = quick_options(0);
    abot_bayesopt *search;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_refused(create(options, &bad[i].kind, &bad[i].lower, &bad[i].upper, 1, &search),
                       ABOT_ERROR_ARGUMENT, bad[i].words);
    const int32_t kinds[] = {ABOT_PARAMETER_CATEGORICAL, ABOT_PARAMETER_LOG};
    assert_refused(create(options, kinds, &(double){0}, &(double){1000}, 1, &search),
                   ABOT_ERROR_LIMIT, "categories");
    options.kinds = kinds;
    assert_refused(abot_bayesopt_create(box_lower, box_upper, 2, &options, &search, &error),
                   ABOT_ERROR_ARGUMENT, "kind_count");

    assert_ok(create(options, kinds, box_lower, box_upper, 2, &search));
    assert_refused(record(search, (double[]){0.5, 11}, ABOT_OUTCOME_MEASURED, 1),
                   ABOT_ERROR_ARGUMENT, "parameters[0] must be a whole number");
    assert_refused(abot_bayesopt_predict(search, (double[]){4, 11}, 1, 2, NULL, NULL, &error),
                   ABOT_ERROR_ARGUMENT, "category");
    assert_refused(abot_bayesopt_predict(search, (double[]){3, 0}, 1, 2, NULL, NULL, &error),
                   ABOT_ERROR_ARGUMENT, "positive");
    abot_bayesopt_destroy(search);
}

RUN_TESTS(T(the_initial_trials_give_each_decade_integer_and_category_its_share),
          T(a_log_scale_is_a_search_of_the_logarithm), T(a_mixed_peak_is_found),
          T(a_small_integer_is_found_in_a_vast_log_range),
          T(every_discrete_point_is_tried_once_and_then_nothing_is_left),
          T(neighbours_in_a_vast_range_are_different_points),
          T(repeats_average_out_the_noise_of_a_few_choices),
          T(values_that_do_not_suit_their_kind_are_refused))
