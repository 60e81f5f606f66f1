/* Gaussian processes, and the optimiser that is built on one. */
#include "support/subjects.h"

enum {
    POINTS = 3,
    MOST_DIMENSIONS = 4,
    MOST_NUMBERS = POINTS * MOST_DIMENSIONS,
    MOST_CONSTRAINTS = 2,
    MOST_CANDIDATES = 256 /* that are worth the time */
};

/* Ordinary numbers from 0 to 1, of which the first few may be wild. */
static double *draw(double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        numbers[i] = any_below(101) / 100.0;
    SPOIL(numbers, count < 2 ? count : 2);
    return numbers;
}

static void *make_gp(const void *borrowed) {
    (void)borrowed;
    double lengths[] = {0.5, 2};
    SPOIL(lengths, 2);
    abot_gp_options o;
    CALL_PLAIN(abot_gp_options_init, &o, sizeof o);
    o.max_observations = 8;
    o.kernel = (int32_t)any_below(3);
    o.has_priors = any_below(2);
    o.length_scale_count = 1 + any_below(2);
    o.length_scales = wild(lengths);
    SPOIL_FIELDS(o, max_observations, has_priors);
    SPOIL_FIELDS(o, signal_variance, mean);
    uint32_t dimensions = wild(2U);
    if (dimensions != 2)
        o.length_scale_count = 1;
    abot_gp *gp = NULL;
    CALL_ALLOCATING(abot_gp_create, dimensions, wild(&o), wild(&gp));
    return gp;
}

static abot_gp_options options_of(const abot_gp *gp) {
    abot_gp_options o = {sizeof o};
    assert_ok(abot_gp_get_options(gp, &o, &error));
    return o;
}

static abot_gp_data data_of(const abot_gp *gp) {
    abot_gp_data data = {sizeof data};
    assert_ok(abot_gp_get_data(gp, &data, &error));
    return data;
}

static void observe(abot_gp *gp) {
    double points[MOST_NUMBERS], values[POINTS], noises[POINTS], priors[POINTS];
    abot_gp_data data = SIZED(abot_gp_data);
    data.dimensions = wild(data_of(gp).dimensions);
    data.count = wild((uint64_t)POINTS) % (POINTS + 1);
    data.points = wild(draw(points, MOST_NUMBERS));
    data.values = wild(draw(values, POINTS));
    data.noises = any_below(2) ? draw(noises, POINTS) : NULL;
    data.priors = options_of(gp).has_priors ? wild(draw(priors, POINTS)) : NULL;
    CALL(abot_gp_add, wild(gp), wild(&data));
}

static void predict(abot_gp *gp) {
    double points[MOST_NUMBERS], noises[POINTS], priors[POINTS], answers[5][MOST_NUMBERS] = {0};
    abot_gp_query query = SIZED(abot_gp_query);
    query.dimensions = wild(data_of(gp).dimensions);
    query.count = wild((uint64_t)POINTS) % (POINTS + 1);
    query.points = wild(draw(points, MOST_NUMBERS));
    query.noises = wild(draw(noises, POINTS));
    query.priors = options_of(gp).has_priors ? wild(draw(priors, POINTS)) : NULL;
    query.means = wild(answers[0]);
    query.latent_variances = wild(answers[1]);
    query.observed_variances = wild(answers[2]);
    query.mean_gradients = wild(answers[3]);
    query.variance_gradients = wild(answers[4]);
    CALL(abot_gp_predict, wild(gp), wild(&query));
    for (size_t i = 0; i < MOST_NUMBERS; i++) {
        assert_finite(answers[0][i]);
        assert_within(answers[1][i], 0, DBL_MAX);
        assert_within(answers[2][i], 0, DBL_MAX);
        assert_finite(answers[3][i]);
        assert_finite(answers[4][i]);
    }
}

static int cancel_at_zero(void *evaluations_left) {
    return --*(int *)evaluations_left <= 0;
}

static void fit(abot_gp *gp) {
    abot_gp_fit_options o;
    CALL_PLAIN(abot_gp_fit_options_init, &o, sizeof o);
    o.fitted = any_below(2) ? ABOT_GP_FIT_ALL : 2 * any_below(16);
    o.restarts = 1;
    o.max_iterations = 5;
    SPOIL_FIELDS(o, fitted, max_iterations);
    SPOIL_FIELDS(o, min_length_scale, shrinkage);
    o.seed = wild(o.seed);
    o.progress = cancel_at_zero;
    o.context = &(int){any_below(8) ? 500 : 3};
    CALL(abot_gp_fit, wild(gp), &o);
}

static void drive_gp(void *gp, const void *borrowed) {
    (void)borrowed;
    if (data_of(gp).dimensions > MOST_DIMENSIONS)
        return;
    predict(gp);
    observe(gp);
    observe(gp);
    predict(gp);
    fit(gp);
    predict(gp);
    abot_gp_options o = options_of(gp);
    o.kernel = (int32_t)any_below(3);
    SPOIL_FIELDS(o, max_observations, has_priors);
    SPOIL_FIELDS(o, signal_variance, mean);
    CALL(abot_gp_set_options, wild(gp), wild(&o));
    CALL(abot_gp_truncate, wild(gp), wild_length(4));
    predict(gp);
}

static void look_at_gp(const void *gp, const void *borrowed) {
    (void)borrowed;
    abot_gp_stats stats = SIZED(abot_gp_stats);
    CALL(abot_gp_get_stats, wild(gp), wild(&stats));
    assert_finite(stats.log_likelihood);
    CALL(abot_gp_get_options, wild(gp), wild(&SIZED(abot_gp_options)));
    CALL(abot_gp_get_data, wild(gp), wild(&SIZED(abot_gp_data)));
}

DEFINE_SNAPSHOTS(gp, ALONE, NULL)
const subject gp_subject = {"gp",
                            .make = make_gp,
                            .drive = drive_gp,
                            .look = look_at_gp,
                            .destroy = destroy_gp,
                            .snapshots = &gp_snapshots};

static void *make_bayesopt(const void *borrowed) {
    (void)borrowed;
    int32_t kinds[] = {ABOT_PARAMETER_REAL, (int32_t)any_below(5)};
    double lower[] = {-1, 1}, upper[] = {1, 10};
    SPOIL(kinds, 2);
    SPOIL(lower, 2);
    SPOIL(upper, 2);
    abot_bayesopt_options o;
    CALL_PLAIN(abot_bayesopt_options_init, &o, sizeof o);
    o.max_trials = 12;
    o.initial_trials = 3;
    o.acquisition = (int32_t)any_below(3);
    o.kernel = (int32_t)any_below(3);
    o.scale = (int32_t)any_below(2);
    o.fall_mode = (int32_t)any_below(2);
    o.candidates = 8;
    o.constraint_count = any_below(MOST_CONSTRAINTS + 1);
    o.kind_count = 2;
    o.kinds = wild(kinds);
    o.notes = wild("notes");
    SPOIL_FIELDS(o, constraint_count, padding);
    SPOIL_FIELDS(o, max_trials, isa);
    SPOIL_FIELDS(o, length_scale, fall_score);
    o.seed = wild(o.seed);
    abot_bayesopt *search = NULL;
    CALL_ALLOCATING(abot_bayesopt_create, wild(lower), wild(upper), wild_length(2) % 3, wild(&o),
                    wild(&search));
    return search;
}

static abot_bayesopt_stats stats_of(const abot_bayesopt *search) {
    abot_bayesopt_stats stats = {sizeof stats};
    assert_ok(abot_bayesopt_get_stats(search, &stats, &error));
    return stats;
}

static abot_result any_result(abot_outcome outcome) {
    abot_result result = SIZED(abot_result);
    result.outcome = wild((int32_t)outcome);
    result.score = wild(any_below(100) / 25.0);
    return result;
}

/* Only the first parameter is sure to be real, so the others are at their upper bounds. */
static double *any_trials(double *rows, const double *upper, size_t dimensions, size_t count) {
    for (size_t i = 0; i < MOST_NUMBERS; i++)
        rows[i] = i % dimensions ? upper[i % dimensions] : any_below(101) / 100.0;
    SPOIL(rows, count * dimensions < 2 ? 1 : 2);
    return rows;
}

static double *any_constraints(double *constraints) {
    for (size_t i = 0; i < MOST_CONSTRAINTS; i++)
        constraints[i] = any_below(5) - 3.0;
    SPOIL(constraints, MOST_CONSTRAINTS);
    return constraints;
}

static void drive_bayesopt(void *search, const void *borrowed) {
    (void)borrowed;
    size_t dimensions = stats_of(search).parameter_count;
    abot_bayesopt_options o = {sizeof o};
    assert_ok(abot_bayesopt_get_options(search, &o, &error));
    if (dimensions > MOST_DIMENSIONS || o.candidates > MOST_CANDIDATES ||
        o.constraint_count > MOST_CONSTRAINTS)
        return;
    double lower[MOST_DIMENSIONS], upper[MOST_DIMENSIONS], points[MOST_NUMBERS];
    assert_ok(abot_bayesopt_get_bounds(search, lower, upper, dimensions, &error));
    abot_result result = any_result(ABOT_OUTCOME_MEASURED);
    double constraints[MOST_CONSTRAINTS];
    if (o.constraint_count)
        CALL(abot_bayesopt_add_constrained, wild(search),
             wild(any_trials(points, upper, dimensions, 1)), wild_length(dimensions), wild(&result),
             wild(any_constraints(constraints)), wild_length(o.constraint_count));
    result = any_result(o.constraint_count ? ABOT_OUTCOME_FELL : ABOT_OUTCOME_MEASURED);
    CALL(abot_bayesopt_add, wild(search), wild(any_trials(points, upper, dimensions, 1)),
         wild_length(dimensions), wild(&result));
    for (int i = 0; i < 5; i++) {
        abot_trial trial = SIZED(abot_trial);
        if (i < 3 ? CALL(abot_bayesopt_ask, wild(search), wild(&trial))
                  : CALL(abot_bayesopt_ask_another, wild(search), wild(&trial))) {
            for (size_t d = 0; d < dimensions; d++)
                assert_within(trial.parameters[d], lower[d], upper[d]);
            if (!isnan(trial.predicted) && !conditions.is_forged) {
                assert_finite(trial.predicted);
                assert_within(trial.sd, 0, DBL_MAX);
            }
        }
        if (i == 4)
            break;
        result = any_result(i == 2 ? ABOT_OUTCOME_LOST : i == 1);
        if (i == 1 || i == 2)
            CALL(abot_bayesopt_tell, wild(search), wild(trial.id), wild(&result));
        else
            CALL(abot_bayesopt_tell_constrained, wild(search), wild(trial.id), wild(&result),
                 wild(any_constraints(constraints)), wild_length(o.constraint_count));
        if (i == 2)
            CALL(abot_bayesopt_undo, wild(search));
    }
    double means[POINTS] = {0}, variances[POINTS] = {0};
    CALL(abot_bayesopt_predict, wild(search), wild(any_trials(points, upper, dimensions, POINTS)),
         POINTS, wild_length(dimensions), wild(means), wild(variances));
    for (size_t i = 0; i < POINTS; i++) {
        assert_finite(means[i]);
        assert_within(variances[i], 0, DBL_MAX);
    }
}

static void look_at_bayesopt(const void *search, const void *borrowed) {
    (void)borrowed;
    abot_bayesopt_stats stats = stats_of(search);
    CALL(abot_bayesopt_get_stats, wild(search), wild(&SIZED(abot_bayesopt_stats)));
    CALL(abot_bayesopt_get_options, wild(search), wild(&SIZED(abot_bayesopt_options)));
    double lower[ABOT_BAYESOPT_MAX_PARAMETERS], upper[ABOT_BAYESOPT_MAX_PARAMETERS];
    CALL(abot_bayesopt_get_bounds, wild(search), wild(lower), wild(upper),
         wild_length(stats.parameter_count));
    if (stats.has_best)
        CALL(abot_bayesopt_get_best, wild(search), wild(&SIZED(abot_trial)),
             wild(&SIZED(abot_result)));
    if (stats.pending)
        CALL(abot_bayesopt_get_pending, wild(search), wild(stats.pending - 1),
             wild(&SIZED(abot_trial)));
    abot_bayesopt_options o = {sizeof o};
    assert_ok(abot_bayesopt_get_options(search, &o, &error));
    double constraints[ABOT_BAYESOPT_MAX_CONSTRAINTS];
    if (stats.trials)
        CALL(abot_bayesopt_get_constraints, wild(search), wild(stats.trials - 1), wild(constraints),
             wild_length(o.constraint_count));
    if (stats.trials)
        CALL(abot_bayesopt_get_trial, wild(search), wild(stats.trials - 1),
             wild(&SIZED(abot_trial)), wild(&SIZED(abot_result)));
}

DEFINE_SNAPSHOTS(bayesopt, ALONE, NULL)
const subject bayesopt_subject = {"bayesopt",
                                  .make = make_bayesopt,
                                  .drive = drive_bayesopt,
                                  .look = look_at_bayesopt,
                                  .destroy = destroy_bayesopt,
                                  .snapshots = &bayesopt_snapshots};
