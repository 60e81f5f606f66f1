/*
 * Keeping the Gaussian processes in step with the trials. Each is made from them alone, never from
 * an earlier model, so that undoing, resuming and predicting cannot change what is tried next. All
 * that they are given has been checked, so their calls cannot fail.
 */
#include "bayesopt/bayesopt.h"

#include "base/order.h"

/* All tuned. */
enum {
    FIRST_FIT = 3,
    REFIT_GROWTH = 16,          /* a new fit once the trials have grown by one part in this many */
    MOST_FITTED = 400,          /* past this many trials, a fit sees an even sample of them */
    MOST_FITTED_FOR_RIVAL = 100 /* fewer, as it is fitted at every ask */
};

/* Gives a model the first `count` scratch points and values. */
static void give(const abot_bayesopt *b, const abot_bayesopt_model *model, size_t count,
                 const double *noises) {
    abot_gp_data data = {.struct_size = sizeof data,
                         .dimensions = (uint32_t)b->domain.width,
                         .count = count,
                         .points = b->points,
                         .values = b->values,
                         .noises = noises};
    ABOT_CANNOT_FAIL(abot_gp_add(model->gp, &data, NULL));
}

static void give_measured(abot_bayesopt *b, const abot_bayesopt_model *model, size_t count) {
    for (size_t i = 0; i < count; i++)
        b->noises[i] = model->noise;
    give(b, model, count, b->noises);
}

static void place(abot_bayesopt *b, size_t trial, size_t row) {
    abot_domain_to_point(&b->domain, abot_bayesopt_parameters(b, trial),
                         b->points + row * b->domain.width);
}

/* Puts `count` of the first `trials` in the scratch points and values. */
static void gather(abot_bayesopt *b, size_t model, uint32_t trials, uint32_t count) {
    abot_bayesopt_prepare_values(b, model, trials, count);
    for (size_t i = 0; i < count; i++)
        place(b, i * trials / count, i);
}

static void reset_hyperparameters(abot_bayesopt *b, abot_gp *gp, const abot_bayesopt_options *o) {
    for (const abot_axis *axis = b->domain.axes; axis < b->domain.axes + b->domain.count; axis++) {
        double range = o->scale == ABOT_SCALE_ABSOLUTE && !axis->unordered ? axis->span : 1;
        for (size_t column = axis->column; column < axis->column + axis->columns; column++)
            b->first_lengths[column] =
                abot_clamp(o->length_scale / range, 1 / ABOT_LARGEST, ABOT_LARGEST);
    }
    abot_gp_options options = {.struct_size = sizeof options};
    ABOT_CANNOT_FAIL(abot_gp_get_options(gp, &options, NULL));
    options.length_scales = b->first_lengths;
    options.signal_variance = o->signal_variance;
    options.noise = o->noise;
    options.mean = o->mean;
    ABOT_CANNOT_FAIL(abot_gp_set_options(gp, &options, NULL));
}

/* The options are tuned: few trials cannot rule a parameter out, so the lengths are kept together.
 */
static void fit(abot_gp *gp, uint32_t fitted) {
    abot_gp_fit_options options;
    abot_gp_fit_options_init(&options, sizeof options);
    options.fitted = fitted;
    options.restarts = 1;
    options.max_iterations = 50;
    options.min_length_scale = 0.01;
    options.max_length_scale = 10;
    options.shrinkage = 2;
    /* Scores out of all scale with fixed hyperparameters are refused, which leaves those given. */
    abot_status status = abot_gp_fit(gp, &options, NULL);
    ABOT_ASSERT(status == ABOT_OK || status == ABOT_ERROR_ARGUMENT);
    (void)status;
}

/* Fits a model to the first `count` scratch points and values, and leaves it empty. */
static void find_hyperparameters(abot_bayesopt *b, abot_bayesopt_model *model,
                                 const abot_bayesopt_options *given, size_t count) {
    ABOT_CANNOT_FAIL(abot_gp_truncate(model->gp, 0, NULL));
    reset_hyperparameters(b, model->gp, given);
    if (count && given->fitted) {
        give(b, model, count, NULL);
        fit(model->gp, given->fitted);
        ABOT_CANNOT_FAIL(abot_gp_truncate(model->gp, 0, NULL));
    }
    abot_gp_options options = {.struct_size = sizeof options};
    ABOT_CANNOT_FAIL(abot_gp_get_options(model->gp, &options, NULL));
    model->signal_variance = options.signal_variance;
    model->noise = options.noise;
    options.noise = 0;
    ABOT_CANNOT_FAIL(abot_gp_set_options(model->gp, &options, NULL));
}

/* How many trials the hyperparameters should come from. */
static uint32_t trials_to_fit(const abot_bayesopt *b) {
    uint32_t due = 0;
    for (uint32_t next = FIRST_FIT; next <= b->ledger.count; next += 1 + next / REFIT_GROWTH)
        due = next;
    return due;
}

/* The caller's hyperparameters describe the score, so a constraint's model has the defaults. */
void abot_bayesopt_update_models(abot_bayesopt *b) {
    if (b->models_are_current)
        return;
    abot_bayesopt_options defaults;
    abot_bayesopt_options_init(&defaults, sizeof defaults);
    uint32_t due = trials_to_fit(b), sample = due < MOST_FITTED ? due : MOST_FITTED;
    for (size_t i = 0; i <= b->options.constraint_count; i++) {
        abot_bayesopt_model *model = &b->models[i];
        ABOT_CANNOT_FAIL(abot_gp_truncate(model->gp, 0, NULL));
        if (due == 0 || due != b->fitted_trials) {
            gather(b, i, due, sample);
            find_hyperparameters(b, model, i ? &defaults : &b->options, sample);
        }
        gather(b, i, b->ledger.count, b->ledger.count);
        give_measured(b, model, b->ledger.count);
    }
    b->fitted_trials = due;
    b->models_are_current = true;
}

/* This changes no mean, but leaves nothing to learn near a pending trial: the "Kriging believer" of
 * Ginsbourger, Le Riche and Carraro, "Kriging Is Well-Suited to Parallelize Optimization". */
static void believe_pending(abot_bayesopt *b, const abot_bayesopt_model *model) {
    for (size_t i = 0; i < b->pending; i++)
        place(b, b->ledger.count + i, i);
    abot_bayesopt_consult(
        b, model, (abot_gp_query){.count = b->pending, .points = b->points, .means = b->values});
    for (size_t i = 0; i < b->pending; i++)
        b->values[i] = abot_clamp(b->values[i], -ABOT_LARGEST, ABOT_LARGEST);
    give(b, model, b->pending, NULL);
}

void abot_bayesopt_believe_pending(abot_bayesopt *b) {
    for (size_t i = 0; i <= b->options.constraint_count; i++)
        believe_pending(b, &b->models[i]);
}

void abot_bayesopt_forget_pending(abot_bayesopt *b) {
    for (size_t i = 0; b->pending && i <= b->options.constraint_count; i++)
        ABOT_CANNOT_FAIL(abot_gp_truncate(b->models[i].gp, b->ledger.count, NULL));
}

/* Puts `count` of the first `listed` rows in the scratch points and values. */
static void gather_rows(abot_bayesopt *b, size_t listed, size_t count) {
    abot_gp_data all = {.struct_size = sizeof all};
    ABOT_CANNOT_FAIL(abot_gp_get_data(b->models->gp, &all, NULL));
    for (size_t i = 0; i < count; i++) {
        place(b, b->rows[i * listed / count], i);
        b->values[i] = all.values[b->rows[i * listed / count]];
    }
    abot_bayesopt_standardise(&b->rival, b->values, count);
}

void abot_bayesopt_model_rival(abot_bayesopt *b, size_t count) {
    size_t sample = count < MOST_FITTED_FOR_RIVAL ? count : MOST_FITTED_FOR_RIVAL;
    gather_rows(b, count, sample);
    find_hyperparameters(b, &b->rival, &b->options, sample);
    gather_rows(b, count, count);
    give_measured(b, &b->rival, count);
    believe_pending(b, &b->rival);
}

void abot_bayesopt_consult(const abot_bayesopt *b, const abot_bayesopt_model *model,
                           abot_gp_query query) {
    query.struct_size = sizeof query;
    query.dimensions = (uint32_t)b->domain.width;
    ABOT_CANNOT_FAIL(abot_gp_predict(model->gp, &query, NULL));
}

abot_status abot_bayesopt_predict(abot_bayesopt *bayesopt, const double *parameters, size_t count,
                                  size_t parameter_count, double *means, double *variances,
                                  abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    abot_bayesopt *b = bayesopt;
    ABOT_TRY(abot_check_length("parameter_count", parameter_count, b->domain.count, error));
    ABOT_TRY(
        abot_check_count("count", count, 0, SIZE_MAX / sizeof *means / parameter_count, error));
    if (count)
        ABOT_REQUIRE(parameters, error);
    for (size_t i = 0; i < count; i++)
        ABOT_TRY(abot_at_index(
            abot_domain_check_query(&b->domain, parameters + i * parameter_count, error), i,
            error));

    abot_bayesopt_update_models(b);
    for (size_t first = 0; first < count; first += ABOT_BAYESOPT_CHUNK) {
        size_t chunk = count - first < ABOT_BAYESOPT_CHUNK ? count - first : ABOT_BAYESOPT_CHUNK;
        for (size_t i = 0; i < chunk; i++)
            abot_domain_to_point(&b->domain, parameters + (first + i) * parameter_count,
                                 b->points + i * b->domain.width);
        for (size_t i = 0; i < chunk * b->domain.width; i++)
            b->points[i] = abot_clamp(b->points[i], -ABOT_LARGEST, ABOT_LARGEST);
        abot_bayesopt_consult(
            b, b->models,
            (abot_gp_query){.count = chunk,
                            .points = b->points,
                            .means = means ? means + first : NULL,
                            .latent_variances = variances ? variances + first : NULL});
    }
    for (size_t i = 0; means && i < count; i++)
        means[i] = b->models->zero + b->models->unit * means[i];
    for (size_t i = 0; variances && i < count; i++)
        variances[i] *= b->models->unit * b->models->unit;
    return ABOT_OK;
}
