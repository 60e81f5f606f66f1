/*
 * Keeping the Gaussian process in step with the trials. It is made from them alone, never from an
 * earlier model, so that undoing, resuming and predicting cannot change what is tried next. All
 * that it is given has been checked, so its calls cannot fail.
 */
#include "bayesopt/bayesopt.h"

enum {
    REFIT_GROWTH = 16, /* a new fit once the trials have grown by one part in this many */
    MOST_FITTED = 400  /* past this many trials, a fit sees an even sample of them */
};

void abot_bayesopt_to_point(const abot_bayesopt *b, const double *parameters, double *point) {
    for (size_t d = 0; d < b->dimensions; d++)
        point[d] = (parameters[d] - b->lower[d]) / (b->upper[d] - b->lower[d]);
}

double abot_bayesopt_fall_score(const abot_bayesopt *b, uint32_t trials) {
    if (b->options.fall_mode == ABOT_FALL_FIXED)
        return b->options.fall_score;
    double worst = INFINITY, best = -INFINITY;
    for (uint32_t i = 0; i < trials; i++)
        if (b->history[i].outcome == ABOT_OUTCOME_MEASURED) {
            worst = fmin(worst, b->history[i].score);
            best = fmax(best, b->history[i].score);
        }
    if (worst < best)
        return worst;
    /* With no spread to go by, a fall must still be worse than what was measured. */
    return worst == best && worst != 0 ? fmax(worst - fabs(worst), -ABOT_LARGEST) : -1;
}

/* Sums are taken from the first value and in the widest gap, so that any units keep their digits.
 */
static void standardise(abot_bayesopt *b, size_t count) {
    double *values = b->values, shift = 0, widest = 0, variance = 0;
    for (size_t i = 0; i < count; i++)
        shift += (values[i] - values[0]) / (double)count;
    b->score_zero = values[0] + shift;
    for (size_t i = 0; i < count; i++)
        widest = fmax(widest, fabs(values[i] - b->score_zero));
    for (size_t i = 0; widest > 0 && i < count; i++)
        variance += pow((values[i] - b->score_zero) / widest, 2) / (double)count;
    b->score_unit = widest * sqrt(variance) > 0 ? widest * sqrt(variance) : 1;
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - b->score_zero) / b->score_unit;
}

/* Gives an empty model `count` of the first `trials`. */
static void teach(abot_bayesopt *b, uint32_t trials, uint32_t count) {
    double fall_score = abot_bayesopt_fall_score(b, trials);
    for (size_t i = 0; i < count; i++) {
        size_t row = i * trials / count;
        abot_bayesopt_to_point(b, b->parameters + row * b->dimensions,
                               b->points + i * b->dimensions);
        b->values[i] =
            b->history[row].outcome == ABOT_OUTCOME_FELL ? fall_score : b->history[row].score;
    }
    b->score_zero = 0;
    b->score_unit = 1;
    if (count && b->options.scale == ABOT_SCALE_RELATIVE)
        standardise(b, count);
    abot_gp_data data = {.struct_size = sizeof data,
                         .dimensions = (uint32_t)b->dimensions,
                         .count = count,
                         .points = b->points,
                         .values = b->values};
    abot_gp_add(b->gp, &data, NULL);
}

static void reset_hyperparameters(abot_bayesopt *b) {
    const abot_bayesopt_options *o = &b->options;
    for (size_t d = 0; d < b->dimensions; d++) {
        double range = o->scale == ABOT_SCALE_ABSOLUTE ? b->upper[d] - b->lower[d] : 1;
        b->lengths[d] = fmin(fmax(o->length_scale / range, 1 / ABOT_LARGEST), ABOT_LARGEST);
    }
    abot_gp_options options = {.struct_size = sizeof options};
    abot_gp_get_options(b->gp, &options, NULL);
    options.length_scales = b->lengths;
    options.signal_variance = o->signal_variance;
    options.noise = o->noise;
    options.mean = o->mean;
    abot_gp_set_options(b->gp, &options, NULL);
}

/* A fit that finds nothing leaves the given hyperparameters, which is all that could be done. */
static void fit(abot_bayesopt *b, uint32_t trials) {
    teach(b, trials, trials < MOST_FITTED ? trials : MOST_FITTED);
    abot_gp_fit_options options;
    abot_gp_fit_options_init(&options, sizeof options);
    options.fitted = b->options.fitted;
    options.restarts = 1;
    options.max_iterations = 50;
    options.min_length_scale = 0.01;
    options.max_length_scale = 10;
    options.shrinkage = 2;
    abot_gp_fit(b->gp, &options, NULL);
    abot_gp_truncate(b->gp, 0, NULL);
}

/* How many trials the hyperparameters should come from. */
static uint32_t trials_to_fit(const abot_bayesopt *b) {
    uint32_t due = 0;
    for (uint32_t next = 3; b->options.fitted && next <= b->trials; next += 1 + next / REFIT_GROWTH)
        due = next;
    return due;
}

void abot_bayesopt_update_model(abot_bayesopt *b) {
    if (b->model_is_current)
        return;
    abot_gp_truncate(b->gp, 0, NULL);
    uint32_t due = trials_to_fit(b);
    if (due == 0 || due != b->fitted_trials) {
        reset_hyperparameters(b);
        if (due)
            fit(b, due);
        b->fitted_trials = due;
    }
    teach(b, b->trials, b->trials);
    b->model_is_current = true;
}

void abot_bayesopt_consult(const abot_bayesopt *b, abot_gp_query query) {
    query.struct_size = sizeof query;
    query.dimensions = (uint32_t)b->dimensions;
    abot_gp_predict(b->gp, &query, NULL);
}

abot_status abot_bayesopt_predict(abot_bayesopt *bayesopt, const double *parameters, size_t count,
                                  size_t parameter_count, double *means, double *variances,
                                  abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    abot_bayesopt *b = bayesopt;
    ABOT_TRY(abot_check_length("parameter_count", parameter_count, b->dimensions, error));
    ABOT_TRY(abot_check_count("count", count, 0, SIZE_MAX / sizeof *means / b->dimensions, error));
    if (count)
        ABOT_REQUIRE(parameters, error);
    for (size_t i = 0; i < count * b->dimensions; i++)
        ABOT_TRY(abot_at_index(abot_check_number("parameters", parameters[i], error),
                               i / b->dimensions, error));

    abot_bayesopt_update_model(b);
    for (size_t first = 0; first < count; first += ABOT_BAYESOPT_CHUNK) {
        size_t chunk = count - first < ABOT_BAYESOPT_CHUNK ? count - first : ABOT_BAYESOPT_CHUNK;
        for (size_t i = 0; i < chunk; i++)
            abot_bayesopt_to_point(b, parameters + (first + i) * b->dimensions,
                                   b->points + i * b->dimensions);
        for (size_t i = 0; i < chunk * b->dimensions; i++)
            b->points[i] = fmin(fmax(b->points[i], -ABOT_LARGEST), ABOT_LARGEST);
        abot_bayesopt_consult(
            b, (abot_gp_query){.count = chunk,
                               .points = b->points,
                               .means = means ? means + first : NULL,
                               .latent_variances = variances ? variances + first : NULL});
    }
    for (size_t i = 0; means && i < count; i++)
        means[i] = b->score_zero + b->score_unit * means[i];
    for (size_t i = 0; variances && i < count; i++)
        variances[i] *= b->score_unit * b->score_unit;
    return ABOT_OK;
}
