/* How whole searches turn out. */
#include "bayesopt/helpers.h"

/* Twenty random trials come about 0.01 short. PI looks for no gain under its margin. */
TEST(every_acquisition_climbs_a_hill) {
    for (uint32_t seed = 0; seed < 9; seed++) {
        abot_bayesopt_options options = quick_options(seed);
        options.acquisition = (int32_t)(seed % 3);
        abot_bayesopt *search = search_box(options);
        assert_near(finish(search, hill), 0,
                    options.acquisition == ABOT_ACQUISITION_PI ? 1e-3 : 2e-4);
        abot_bayesopt_destroy(search);
    }
}

static double tiny_hill(const double *x) {
    return 0x1p-300 * hill((double[]){x[0] / 0x1p40, x[1]});
}

TEST(other_units_give_the_same_trials) {
    abot_bayesopt_options options = quick_options(1);
    abot_bayesopt *plain = search_box(options), *odd;
    assert_ok(abot_bayesopt_create((double[]){-0x1p40, 10}, (double[]){0x3p40, 20}, 2, &options,
                                   &odd, &error));
    assert_same(finish(odd, tiny_hill), 0x1p-300 * finish(plain, hill));
    assert_same(tried(odd, 19)[0], 0x1p40 * tried(plain, 19)[0]);
    abot_bayesopt_destroy(plain);
    abot_bayesopt_destroy(odd);
}

static double slope(const double *x) {
    return x[0] - x[1];
}

static double stuck(const double *x) {
    return 0 * x[0];
}

static double always_falls(const double *x) {
    return NAN * x[0];
}

static uint32_t repeats_in(const abot_bayesopt *search) {
    uint32_t repeats = 0;
    for (uint32_t i = 0; i < stats_of(search).trials; i++) {
        const double *x = tried(search, i);
        assert_true(x[0] >= -1 && x[0] <= 3 && x[1] >= 10 && x[1] <= 20);
        for (uint32_t j = 0; j < i; j++)
            repeats += x[0] == tried(search, j)[0] && x[1] == tried(search, j)[1];
    }
    return repeats;
}

TEST(a_corner_is_reached_exactly_and_repeated_only_on_request) {
    for (uint32_t allowed = 0; allowed <= 1; allowed++) {
        abot_bayesopt_options options = quick_options(2);
        options.acquisition = ABOT_ACQUISITION_UCB;
        options.allow_repeats = allowed;
        abot_bayesopt *search = search_box(options);
        assert_same(finish(search, slope), -7);
        assert_int_equal(repeats_in(search) > 0, allowed);
        abot_bayesopt_destroy(search);
    }
}

TEST(a_robot_that_is_stuck_or_always_falls_goes_on_exploring) {
    for (uint32_t seed = 0; seed < 6; seed++) {
        abot_bayesopt_options options = quick_options(seed);
        options.acquisition = (int32_t)(seed % 3);
        options.initial_trials = seed;
        abot_bayesopt *search = search_box(options);
        assert_int_equal(isnan(finish(search, seed % 2 ? always_falls : stuck)) != 0, seed % 2);
        assert_int_equal(stats_of(search).stop, ABOT_STOP_BUDGET_SPENT);
        assert_int_equal(repeats_in(search), 0);
        double mean, variance;
        assert_ok(abot_bayesopt_predict(search, box_lower, 1, 2, &mean, &variance, &error));
        assert_true(isfinite(mean) && isfinite(variance));
        abot_bayesopt_destroy(search);
    }
}

TEST(it_gives_up_after_falls_in_a_row_if_asked_to) {
    abot_bayesopt_options options = quick_options(0);
    options.max_falls_in_a_row = 3;
    abot_bayesopt *search = search_box(options);
    finish(search, always_falls);
    assert_true(stats_of(search).trials == 3 && stats_of(search).stop == ABOT_STOP_TOO_RISKY);
    abot_bayesopt_destroy(search);
}

/* A ridge of height 1 that ignores x[2], and a round peak of 1.2 at (0.8, 0.8, 0.8). */
static double two_peaks(const double *x) {
    double low = pow(x[0] - 0.2, 2) + pow(x[1] - 0.2, 2);
    double high = pow(x[0] - 0.8, 2) + pow(x[1] - 0.8, 2) + pow(x[2] - 0.8, 2);
    return exp(-20 * low) + 1.2 * exp(-20 * high);
}

/* Expected improvement alone reaches the higher in 1 of these. */
TEST(a_search_that_has_climbed_a_lower_peak_goes_on_to_the_higher) {
    int higher = 0;
    for (uint32_t seed = 0; seed < 10; seed++) {
        abot_bayesopt_options options = quick_options(seed);
        options.initial_trials = 8;
        options.max_trials = 50;
        abot_bayesopt *search;
        assert_ok(abot_bayesopt_create((double[]){0, 0, 0}, (double[]){1, 1, 1}, 3, &options,
                                       &search, &error));
        higher += finish(search, two_peaks) > 1.19;
        abot_bayesopt_destroy(search);
    }
    assert_in_range(higher, 8, 10);
}

static double hill_by_a_cliff(const double *x) {
    return x[1] > 15 ? NAN : hill(x);
}

TEST(falls_steer_the_search_away) {
    uint32_t falls = 0;
    for (uint32_t seed = 0; seed < 5; seed++) {
        abot_bayesopt *search = search_box(quick_options(seed));
        assert_near(finish(search, hill_by_a_cliff), 0, 0.01);
        falls += stats_of(search).falls;
        abot_bayesopt_destroy(search);
    }
    assert_in_range(falls, 10, 30); /* half of the initial trials fall; at random, 50 in all */
}

static double penalty, penalty_slope;

static double hill_by_a_penalty(const double *x) {
    return x[1] > 14.5 ? penalty + penalty_slope * (x[1] - 14.5) : hill(x);
}

static double typical_regret(double size, double size_per_unit) {
    penalty = size;
    penalty_slope = size_per_unit;
    double logs = 0;
    for (uint32_t seed = 0; seed < 3; seed++) {
        abot_bayesopt_options options = quick_options(seed);
        options.initial_trials = 10;
        options.max_trials = 30;
        abot_bayesopt *search = search_box(options);
        logs += log(-finish(search, hill_by_a_penalty)) / 3;
        abot_bayesopt_destroy(search);
    }
    return exp(logs);
}

TEST(a_penalty_of_any_size_does_as_well_as_a_fall) {
    double with_falls = typical_regret(NAN, 0);
    assert_near(with_falls, 0, 1e-4);
    const double penalties[][2] = {{-3, 0}, {-1e6, 0}, {-1e99, 0}, {-100, -1}, {0, -1e6}};
    for (size_t i = 0; i < COUNT_OF(penalties); i++)
        assert_near(typical_regret(penalties[i][0], penalties[i][1]), 0, 10 * with_falls);
}

TEST(equal_bounds_hold_a_parameter) {
    for (int32_t scale = ABOT_SCALE_RELATIVE; scale <= ABOT_SCALE_ABSOLUTE; scale++) {
        abot_bayesopt_options options = quick_options(0);
        options.scale = scale;
        abot_bayesopt *search;
        assert_ok(abot_bayesopt_create((double[]){-1, 13}, (double[]){3, 13}, 2, &options, &search,
                                       &error));
        assert_near(finish(search, hill), 0, 1e-5);
        for (uint32_t i = 0; i < options.max_trials; i++)
            assert_same(tried(search, i)[1], 13);
        assert_int_equal(repeats_in(search), 0);
        abot_bayesopt_destroy(search);
    }
}

TEST(a_single_point_is_tried_once) {
    abot_bayesopt *search;
    assert_ok(abot_bayesopt_create(box_lower, box_lower, 2, NULL, &search, &error));
    assert_same(finish(search, hill), hill(box_lower));
    assert_true(stats_of(search).trials == 1 && stats_of(search).stop == ABOT_STOP_NOTHING_LEFT);
    abot_bayesopt_destroy(search);
}

static double wide_bowl(const double *x) {
    double sum = 0;
    for (int d = 0; d < 36; d++)
        sum -= pow(x[d] - 0.15 - 0.02 * d, 2);
    return sum;
}

/* The best of 150 random trials scores about -2.6, and the box's centre -1.6. */
TEST(it_works_in_36_parameters) {
    double lower[36] = {0}, upper[36];
    for (int d = 0; d < 36; d++)
        upper[d] = 1;
    abot_bayesopt_options options = quick_options(0);
    options.max_trials = 150;
    abot_bayesopt *search;
    assert_ok(abot_bayesopt_create(lower, upper, 36, &options, &search, &error));
    assert_near(finish(search, wide_bowl), 0, 0.1);
    abot_bayesopt_destroy(search);
}

RUN_TESTS(T(every_acquisition_climbs_a_hill), T(other_units_give_the_same_trials),
          T(a_corner_is_reached_exactly_and_repeated_only_on_request),
          T(a_robot_that_is_stuck_or_always_falls_goes_on_exploring),
          T(it_gives_up_after_falls_in_a_row_if_asked_to),
          T(a_search_that_has_climbed_a_lower_peak_goes_on_to_the_higher),
          T(falls_steer_the_search_away), T(a_penalty_of_any_size_does_as_well_as_a_fall),
          T(equal_bounds_hold_a_parameter), T(a_single_point_is_tried_once),
          T(it_works_in_36_parameters))
