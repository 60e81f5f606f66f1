/* Checking the options and laying out the memory. */
#include "bayesopt/bayesopt.h"

#include "base/block.h"
#include "base/heap.h"
#include "gp/fitted.h"

#define OLDEST_OPTIONS ABOT_SIZE_THROUGH(abot_bayesopt_options, fall_score)

enum {
    MAX_CANDIDATES = 1000000
};

static const abot_bayesopt_options defaults = {.struct_size = sizeof defaults,
                                               .max_trials = 100,
                                               .initial_trials = 10,
                                               .kernel = ABOT_GP_MATERN_52,
                                               .fitted = ABOT_GP_FIT_ALL,
                                               .candidates = 2000,
                                               .length_scale = 0.5,
                                               .signal_variance = 1,
                                               .noise = 0.001,
                                               .kappa = 2,
                                               .margin = 0.01};

void abot_bayesopt_options_init(abot_bayesopt_options *options, size_t size) {
    abot_sized_fill(options, size, &defaults, sizeof defaults);
}

/* The model checks those that it shares, under the same names. */
static abot_status check_options(const abot_bayesopt_options *o, abot_error *error) {
    ABOT_TRY(abot_check_count("max_trials", o->max_trials, 1, ABOT_BAYESOPT_MAX_TRIALS, error));
    ABOT_TRY(
        abot_check_count("initial_trials", o->initial_trials, 0, ABOT_BAYESOPT_MAX_TRIALS, error));
    ABOT_TRY(abot_check_choice("acquisition", o->acquisition, ABOT_ACQUISITION_EI,
                               ABOT_ACQUISITION_PI, error));
    ABOT_TRY(abot_check_fitted(o->fitted, error));
    ABOT_TRY(abot_check_choice("scale", o->scale, ABOT_SCALE_RELATIVE, ABOT_SCALE_ABSOLUTE, error));
    ABOT_TRY(abot_check_choice("fall_mode", o->fall_mode, ABOT_FALL_AUTO, ABOT_FALL_FIXED, error));
    ABOT_TRY(abot_check_count("allow_repeats", o->allow_repeats, 0, 1, error));
    ABOT_TRY(abot_check_count("has_target", o->has_target, 0, 1, error));
    ABOT_TRY(abot_check_count("candidates", o->candidates, 1, MAX_CANDIDATES, error));
    ABOT_TRY(abot_check_positive("length_scale", o->length_scale, error));
    ABOT_TRY(abot_check_not_negative("kappa", o->kappa, error));
    ABOT_TRY(abot_check_not_negative("margin", o->margin, error));
    ABOT_TRY(abot_check_number("target", o->target, error));
    ABOT_TRY(abot_check_number("fall_score", o->fall_score, error));
    ABOT_TRY(abot_check_count("constraint_count", o->constraint_count, 0,
                              ABOT_BAYESOPT_MAX_CONSTRAINTS, error));
    ABOT_TRY(abot_check_padding("options", o->padding, error));
    ABOT_TRY(abot_check_count("the length of notes", o->notes ? strlen(o->notes) : 0, 0,
                              ABOT_BAYESOPT_MAX_NOTES, error));
    if (o->target != 0 && !o->has_target)
        return abot_fail_argument(error, "target", "needs has_target = 1", o->target);
    if (o->fall_score != 0 && o->fall_mode != ABOT_FALL_FIXED)
        return abot_fail_argument(error, "fall_score", "needs fall_mode = ABOT_FALL_FIXED",
                                  o->fall_score);
    return ABOT_OK;
}

static abot_status check_domain(abot_bayesopt *b, const double *lower, const double *upper,
                                abot_error *error) {
    const int32_t *kinds = b->options.kinds;
    ABOT_TRY(abot_check_count("parameter_count", b->domain.count, 1, ABOT_BAYESOPT_MAX_PARAMETERS,
                              error));
    ABOT_REQUIRE(lower, error);
    ABOT_REQUIRE(upper, error);
    if (b->options.kind_count)
        ABOT_REQUIRE(kinds, error);
    if (kinds)
        ABOT_TRY(abot_check_length("kind_count", b->options.kind_count, b->domain.count, error));
    return abot_domain_describe(&b->domain, lower, upper, kinds, error);
}

/* `b` starts as a copy of `plan`, whose options still point to the caller's arrays. */
static void lay_out(abot_bayesopt *b, const abot_bayesopt *plan, abot_block *block) {
    const abot_bayesopt_options *o = &plan->options;
    uint64_t trials = o->max_trials, count = plan->domain.count, width = plan->domain.width;
    *b = *plan;
    abot_block_take(block, 1, sizeof *b);
    b->options.kinds = abot_block_copy(block, o->kinds, count, sizeof *o->kinds);
    b->options.notes = abot_block_copy(block, o->notes, o->notes ? strlen(o->notes) + 1 : 0, 1);
    b->domain.axes = abot_block_take(block, count, sizeof *b->domain.axes);
    b->ledger.capacity = o->max_trials;
    b->ledger.entries = abot_block_take(block, trials, sizeof *b->ledger.entries);
    b->records = abot_block_take(block, trials, sizeof *b->records);
    b->parameters = abot_block_take(block, trials * count, sizeof(double));
    b->constraints = abot_block_take(block, trials * o->constraint_count, sizeof(double));
    b->untold = abot_block_take(block, trials, sizeof *b->untold);
    double *rows = abot_block_take(block, trials * count, sizeof(double));
    for (size_t i = 0; rows && i < trials; i++)
        b->untold[i] = (abot_bayesopt_untold){.parameters = rows + i * count};
    b->models = abot_block_take(block, 1 + o->constraint_count, sizeof *b->models);
    b->points = abot_block_take(block, (trials + ABOT_BAYESOPT_CHUNK) * width, sizeof(double));
    b->values = abot_block_take(block, trials, sizeof(double));
    b->noises = abot_block_take(block, trials, sizeof(double));
    b->merits = abot_block_take(block, trials, sizeof(double));
    b->rows = abot_block_take(block, trials, sizeof *b->rows);
    b->first_lengths = abot_block_take(block, width, sizeof(double));
    b->lengths = abot_block_take(block, width, sizeof(double));
    b->climbing = abot_block_take(block, width * (5 * ABOT_BAYESOPT_STARTS + 2), sizeof(double));
    b->strata = abot_block_take(block, o->initial_trials, sizeof *b->strata);
}

static abot_status create_models(abot_bayesopt *b, abot_error *error) {
    abot_gp_options options;
    abot_gp_options_init(&options, sizeof options);
    options.max_observations = b->options.max_trials;
    options.kernel = b->options.kernel;
    options.isa = b->options.isa;
    options.signal_variance = b->options.signal_variance;
    options.noise = b->options.noise;
    options.mean = b->options.mean;
    memset(b->models, 0, (1 + b->options.constraint_count) * sizeof *b->models);
    for (size_t model = 0; model <= b->options.constraint_count; model++)
        ABOT_TRY(abot_gp_create((uint32_t)b->domain.width, &options, &b->models[model].gp, error));
    if (!abot_bayesopt_has_rivals(b))
        return ABOT_OK;
    return abot_gp_create((uint32_t)b->domain.width, &options, &b->rival.gp, error);
}

abot_status abot_bayesopt_create(const double *lower, const double *upper, size_t parameter_count,
                                 const abot_bayesopt_options *options, abot_bayesopt **bayesopt,
                                 abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    *bayesopt = NULL;
    abot_bayesopt plan = {.options = defaults, .domain.count = parameter_count};
    if (options)
        ABOT_TRY(abot_sized_read("options", options, OLDEST_OPTIONS, &plan.options,
                                 sizeof plan.options, error));
    ABOT_TRY(check_domain(&plan, lower, upper, error));
    ABOT_TRY(check_options(&plan.options, error));

    abot_block block = {0};
    lay_out(&(abot_bayesopt){0}, &plan, &block);
    size_t size;
    ABOT_TRY(abot_block_size(&block, "the search", &size, error));
    void *memory;
    ABOT_TRY(abot_allocate("the search", size, &memory, error));
    abot_bayesopt *b = memory;
    lay_out(b, &plan, &(abot_block){.memory = memory});
    ABOT_CANNOT_FAIL(abot_domain_describe(&b->domain, lower, upper, b->options.kinds, NULL));
    abot_status status = create_models(b, error);
    if (status == ABOT_OK)
        *bayesopt = b;
    else
        abot_bayesopt_destroy(b);
    return status;
}

void abot_bayesopt_destroy(abot_bayesopt *bayesopt) {
    if (!bayesopt)
        return;
    abot_gp_destroy(bayesopt->rival.gp);
    for (size_t model = 0; model <= bayesopt->options.constraint_count; model++)
        abot_gp_destroy(bayesopt->models[model].gp);
    free(bayesopt);
}

abot_status abot_bayesopt_get_options(const abot_bayesopt *bayesopt, abot_bayesopt_options *options,
                                      abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    return abot_sized_write("options", options, OLDEST_OPTIONS, &bayesopt->options,
                            sizeof bayesopt->options, error);
}

abot_status abot_bayesopt_get_bounds(const abot_bayesopt *bayesopt, double *lower, double *upper,
                                     size_t parameter_count, abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    ABOT_REQUIRE(lower, error);
    ABOT_REQUIRE(upper, error);
    ABOT_TRY(abot_check_length("parameter_count", parameter_count, bayesopt->domain.count, error));
    for (size_t d = 0; d < parameter_count; d++) {
        lower[d] = bayesopt->domain.axes[d].lower;
        upper[d] = bayesopt->domain.axes[d].upper;
    }
    return ABOT_OK;
}
