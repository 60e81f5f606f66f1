/* Measured constraints. */
#include "../../lib/bayesopt/acquisition.h"
#include "bayesopt/helpers.h"

#include <gsl/gsl_sf_erf.h>

static abot_bayesopt *search_under(uint32_t constraints, abot_bayesopt_options options) {
    options.constraint_count = constraints;
    return search_box(options);
}

static abot_status add_under(abot_bayesopt *search, const double *parameters, double score,
                             double constraint) {
    abot_result result = {sizeof result, ABOT_OUTCOME_MEASURED, score};
    return abot_bayesopt_add_constrained(search, parameters, 2, &result, &constraint, 1, &error);
}

/* Searches the hill, and gives the best score. A constraint of NaN is a fall. */
static double best_under(double (*constraint_of)(const double *), abot_bayesopt_options options) {
    options.max_trials = 25;
    abot_bayesopt *search = search_under(1, options);
    abot_trial trial = {sizeof trial};
    while (abot_bayesopt_ask(search, &trial, &error) == ABOT_OK) {
        double constraint = constraint_of(trial.parameters);
        abot_result result = {sizeof result, isnan(constraint) != 0, hill(trial.parameters)};
        assert_ok(
            abot_bayesopt_tell_constrained(search, trial.id, &result, &constraint, 1, &error));
    }
    abot_result best = {sizeof best};
    assert_ok(abot_bayesopt_get_best(search, &trial, &best, &error));
    assert_true(constraint_of(trial.parameters) <= 0);
    abot_bayesopt_destroy(search);
    return best.score;
}

/* Under each of these the best is -1/16, at (1, 13). */
static double wall(const double *x) {
    return x[0] - 1;
}

static double tiny_wall(const double *x) {
    return 0x1p-300 * wall(x);
}

static double flag(const double *x) {
    return x[0] > 1;
}

static double wall_by_a_penalty(const double *x) {
    return x[0] > 2.5 ? 1e9 : wall(x);
}

static double wall_by_a_cliff(const double *x) {
    return x[1] > 17 ? NAN : wall(x);
}

TEST(every_acquisition_finds_the_best_on_the_edge) {
    for (uint32_t seed = 0; seed < 6; seed++) {
        abot_bayesopt_options options = quick_options(seed);
        options.acquisition = (int32_t)(seed % 3);
        assert_near(best_under(wall, options), -1.0 / 16, seed % 3 ? 2e-3 : 2e-4);
    }
}

TEST(a_constraint_has_no_units) {
    assert_same(best_under(tiny_wall, quick_options(0)), best_under(wall, quick_options(0)));
}

/* The best of 25 random trials is typically 0.06 short. */
TEST(flags_penalties_and_falls_are_borne) {
    double (*const constraints[])(const double *) = {flag, wall_by_a_penalty, wall_by_a_cliff};
    for (size_t i = 0; i < COUNT_OF(constraints); i++) {
        double mean = 0;
        for (uint32_t seed = 0; seed < 3; seed++)
            mean += best_under(constraints[i], quick_options(seed)) / 3;
        assert_near(mean, -1.0 / 16, 0.02);
    }
}

/* A disc of 0.03% of the box, whose nearest point to the peak is 0.49 of the way across from it. */
static double pinhole(const double *x) {
    return pow((x[0] - 0.4) / 4, 2) + pow((x[1] - 16) / 10, 2) - 1e-4;
}

TEST(a_tiny_feasible_region_is_found) {
    for (uint32_t seed = 0; seed < 3; seed++)
        assert_near(best_under(pinhole, quick_options(seed)), -0.49 * 0.49, 2e-3);
}

TEST(an_infeasible_trial_is_never_the_best_and_never_reaches_the_target) {
    abot_bayesopt_options options = quick_options(0);
    options.has_target = 1;
    options.target = 5;
    abot_bayesopt *search = search_under(1, options);
    assert_ok(add_under(search, box_lower, 9, 1e-300));
    abot_bayesopt_stats stats = stats_of(search);
    assert_true(!stats.has_best && stats.feasible == 0 && stats.stop == ABOT_STOP_NONE);
    assert_refused(abot_bayesopt_get_best(search, NULL, NULL, &error), ABOT_ERROR_STATE,
                   "no feasible point");
    assert_ok(add_under(search, box_lower, 9, -1));
    assert_ok(add_under(search, box_upper, 2, 0));
    abot_trial best = {sizeof best};
    assert_ok(abot_bayesopt_get_best(search, &best, NULL, &error));
    assert_true(best.row == 2 && stats_of(search).feasible == 2);
    assert_int_equal(stats_of(search).stop, ABOT_STOP_NONE);
    abot_bayesopt_destroy(search);
}

TEST(a_score_needs_its_constraints_and_a_fall_has_none) {
    abot_bayesopt *search = search_under(2, quick_options(0));
    uint64_t id = next_trial(search).id;
    bytes before = save_search(search);
    abot_result result = {sizeof result};
    double values[] = {-3, NAN};
    assert_refused(report(search, id, ABOT_OUTCOME_MEASURED, 1), ABOT_ERROR_ARGUMENT,
                   "constraints");
    assert_refused(add_under(search, box_lower, 1, 0), ABOT_ERROR_ARGUMENT, "constraints");
    assert_refused(abot_bayesopt_tell_constrained(search, id, &result, values, 2, &error),
                   ABOT_ERROR_ARGUMENT, "constraints[1] must be finite");
    assert_same_bytes(before, save_search(search));
    values[1] = 4;
    assert_ok(abot_bayesopt_tell_constrained(search, id, &result, values, 2, &error));
    assert_ok(report(search, next_trial(search).id, ABOT_OUTCOME_FELL, 0));
    assert_ok(abot_bayesopt_get_constraints(search, 1, values, 2, &error));
    assert_true(isnan(values[0]) && isnan(values[1]));
    assert_ok(abot_bayesopt_get_constraints(search, 0, values, 2, &error));
    assert_true(values[0] == -3 && values[1] == 4 && stats_of(search).feasible == 0);
    abot_bayesopt_destroy(search);
}

TEST(the_log_chance_and_every_slope_are_right_far_into_the_tail) {
    const double sd = 0.5, step = 1e-6;
    for (int z = -60; z <= 4; z += 4) {
        double lead = (z + 0.1) * sd;
        assert_near(abot_log_chance(lead, sd).value,
                    gsl_sf_log_erfc(-lead / sd * M_SQRT1_2) - M_LN2, 1e-6);
        for (int32_t kind = ABOT_ACQUISITION_EI; kind <= ABOT_ACQUISITION_PI; kind++) {
            abot_bayesopt_options o = quick_options(0);
            o.acquisition = kind;
            o.constraint_count = 1;
            abot_rating at = abot_rate(&o, lead, sd);
            assert_near((abot_rate(&o, lead + step, sd).value - at.value) / step, at.by_mean,
                        1e-3 * (1 + fabs(at.by_mean)));
            assert_near((abot_rate(&o, lead, sd + step).value - at.value) / step, at.by_sd,
                        1e-3 * (1 + fabs(at.by_sd)));
        }
    }
}

RUN_TESTS(T(every_acquisition_finds_the_best_on_the_edge), T(a_constraint_has_no_units),
          T(flags_penalties_and_falls_are_borne), T(a_tiny_feasible_region_is_found),
          T(an_infeasible_trial_is_never_the_best_and_never_reaches_the_target),
          T(a_score_needs_its_constraints_and_a_fall_has_none),
          T(the_log_chance_and_every_slope_are_right_far_into_the_tail))
