/* Checking the options and laying out the memory. */
#include "recovery/recovery.h"

#include "base/block.h"

static const abot_recovery_options defaults = {.struct_size = sizeof defaults,
                                               .max_trials = 20,
                                               .length_scale = 0.4,
                                               .kappa = 0.05,
                                               .noise = 0.001,
                                               .signal_variance = 1,
                                               .stop_ratio = DEFAULT_STOP_RATIO,
                                               .max_risk = 1,
                                               .base_risk = 0.1,
                                               .max_falls_in_a_row = 10};

void abot_recovery_options_init(abot_recovery_options *options, size_t size) {
    abot_sized_fill(options, size, &defaults, sizeof defaults);
}

void abot_recovery_options_init_rehearsed(abot_recovery_options *options, size_t size,
                                          const abot_rehearsal *rehearsal) {
    abot_recovery_options rehearsed = defaults;
    rehearsed.rehearsal = rehearsal;
    /* Tuned on the hexapod. */
    rehearsed.kappa = 0.75;
    rehearsed.noise = 0.04;
    rehearsed.signal_variance = 0.08;
    abot_sized_fill(options, size, rehearsal ? &rehearsed : &defaults, sizeof rehearsed);
}

static abot_status check_extras(const abot_recovery_options *o, const abot_map *map,
                                abot_error *error) {
    if (!(o->base_risk > 0 && o->base_risk <= 0.5))
        return abot_fail_argument(error, "base_risk", "must be above 0, and at most 0.5",
                                  o->base_risk);
    ABOT_TRY(abot_check_share("max_risk", o->max_risk, error));
    if (o->max_risk < o->base_risk)
        return abot_fail_expected(error, ABOT_ERROR_ARGUMENT, "max_risk",
                                  "must be at least base_risk, or no first trial could be made",
                                  o->max_risk, o->base_risk);
    if (!o->rehearsal)
        return ABOT_OK;
    if (o->prior_count)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "prior", "cannot be given with a rehearsal");
    if (abot_map_fingerprint(o->rehearsal->map) != abot_map_fingerprint(map))
        return abot_fail(error, ABOT_ERROR_MISMATCH, "the rehearsal", "is of another map");
    return ABOT_OK;
}

static abot_status check_options(const abot_recovery_options *o, uint32_t rows, abot_error *error) {
    ABOT_TRY(abot_check_count("max_trials", o->max_trials, 1, ABOT_RECOVERY_MAX_TRIALS, error));
    ABOT_TRY(abot_check_choice("scale", o->scale, ABOT_SCALE_RELATIVE, ABOT_SCALE_ABSOLUTE, error));
    ABOT_TRY(abot_check_choice("fall_mode", o->fall_mode, ABOT_FALL_AUTO, ABOT_FALL_FIXED, error));
    ABOT_TRY(abot_check_choice("stop_rule", o->stop_rule, ABOT_STOP_RULE_AUTO, ABOT_STOP_RULE_PAPER,
                               error));
    ABOT_TRY(abot_check_count("allow_repeats", o->allow_repeats, 0, 1, error));
    ABOT_TRY(abot_check_count("has_target", o->has_target, 0, 1, error));
    ABOT_TRY(abot_check_isa(o->isa, error));
    ABOT_TRY(abot_check_positive("length_scale", o->length_scale, error));
    ABOT_TRY(abot_check_not_negative("kappa", o->kappa, error));
    ABOT_TRY(abot_check_not_negative("noise", o->noise, error));
    ABOT_TRY(abot_check_positive("signal_variance", o->signal_variance, error));
    ABOT_TRY(abot_check_share("stop_ratio", o->stop_ratio, error));
    ABOT_TRY(abot_check_number("target", o->target, error));
    ABOT_TRY(abot_check_number("fall_score", o->fall_score, error));

    /* A number that would be ignored is a mistake that the robot should not be the one to find. */
    if (o->target != 0 && !o->has_target)
        return abot_fail_argument(error, "target", "needs has_target = 1", o->target);
    if (o->fall_score != 0 && o->fall_mode != ABOT_FALL_FIXED)
        return abot_fail_argument(error, "fall_score", "needs fall_mode = ABOT_FALL_FIXED",
                                  o->fall_score);
    if ((o->prior || o->prior_count) && o->prior_count != rows)
        return abot_fail_expected(error, ABOT_ERROR_ARGUMENT, "prior_count",
                                  "must be the map's number of rows", o->prior_count, rows);
    return ABOT_OK;
}

static void lay_out_belief(abot_recovery *r, abot_block *block) {
    abot_belief *b = &r->belief;
    b->table = r->options.rehearsal ? &r->options.rehearsal->table : NULL;
    b->hypotheses = b->table ? b->table->hypothesis_count : 1;
    b->left_out = ABOT_NO_HYPOTHESIS;

    uint64_t trials = r->options.max_trials, rows = b->table ? r->posterior.padded_rows : 0;
    b->score_innovations = abot_block_take(block, trials * b->hypotheses, sizeof(double));
    b->fall_innovations = abot_block_take(block, trials * b->hypotheses, sizeof(double));
    b->quadratic_forms = abot_block_take(block, b->hypotheses, sizeof(double));
    b->fall_log_likelihoods = abot_block_take(block, b->hypotheses, sizeof(double));
    b->weights = abot_block_take(block, b->hypotheses, sizeof(double));
    b->mean_fall_innovations = abot_block_take(block, trials, sizeof(double));
    b->mean_score_innovations = b->table ? abot_block_take(block, trials, sizeof(double)) : NULL;
    abot_block_align(block);
    b->sums.offsets = abot_block_take(block, rows, sizeof(float));
    b->sums.squares = abot_block_take(block, rows, sizeof(float));
    b->sums.falls = abot_block_take(block, rows, sizeof(float));
    b->variances = abot_block_take(block, rows, sizeof(double));
}

static void lay_out(abot_recovery *r, abot_block *block) {
    abot_posterior *p = &r->posterior;
    p->rows = r->rows.count;
    p->padded_rows =
        (p->rows - 1) / ABOT_POSTERIOR_TILE * ABOT_POSTERIOR_TILE + ABOT_POSTERIOR_TILE;
    p->dimensions = r->space.descriptor_count;
    p->descriptors = r->rows.descriptors;

    uint64_t trials = r->options.max_trials;
    abot_block_take(block, 1, sizeof *r);
    r->ledger.capacity = r->options.max_trials;
    r->ledger.entries = abot_block_take(block, trials, sizeof *r->ledger.entries);
    r->history = abot_block_take(block, trials, sizeof *r->history);
    p->scratch = abot_block_take(block, trials, sizeof(double));
    p->inverse_lengths = abot_block_take(block, p->dimensions, sizeof(double));
    p->marks = abot_block_take(block, p->rows, 1);
    r->own_prior = abot_block_take(block, r->options.prior_count, sizeof(double));
    lay_out_belief(r, block);
    p->means = abot_block_take(block, p->padded_rows, sizeof(double));
    p->variances = abot_block_take(block, p->padded_rows, sizeof(double));
    p->basis = abot_block_take(block, trials * p->padded_rows, sizeof(double));
}

abot_status abot_recovery_plan(abot_recovery *plan, const abot_map *map,
                               const abot_recovery_options *options, size_t *size,
                               abot_error *error) {
    *plan = (abot_recovery){.map = map,
                            .space.struct_size = sizeof plan->space,
                            .rows.struct_size = sizeof plan->rows,
                            .options = defaults};
    ABOT_TRY(abot_map_get_space(map, &plan->space, error));
    ABOT_TRY(abot_map_get_rows(map, &plan->rows, error));
    if (plan->rows.count == 0)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "the map", "has no rows to try");
    if (options)
        ABOT_TRY(abot_sized_read("options", options, OLDEST_RECOVERY_OPTIONS, &plan->options,
                                 sizeof plan->options, error));
    ABOT_TRY(check_options(&plan->options, plan->rows.count, error));
    ABOT_TRY(check_extras(&plan->options, map, error));

    abot_block block = {0};
    lay_out(plan, &block);
    return abot_block_size(&block, "the recovery", size, error);
}

abot_recovery *abot_recovery_place(const abot_recovery *plan, void *memory) {
    abot_recovery *r = memory;
    *r = *plan;
    abot_block block = {.memory = memory};
    lay_out(r, &block);
    r->options.prior = r->options.prior_count ? r->own_prior : NULL;
    r->prior = r->options.prior_count ? r->own_prior : r->rows.scores;
    r->kernel = ABOT_PICK_KERNEL(abot_posterior_kernel, r->options.isa);
    r->belief.kernel = ABOT_PICK_KERNEL(abot_blend_kernel, r->options.isa);

    abot_posterior *p = &r->posterior;
    memset(p->marks, 0, p->rows);
    /* Touching every page now keeps page faults out of the trials. */
    memset(p->basis, 0, (size_t)r->options.max_trials * p->padded_rows * sizeof *p->basis);
    return r;
}

static abot_status plan_new(abot_recovery *plan, const abot_map *map,
                            const abot_recovery_options *options, size_t *size, abot_error *error) {
    ABOT_TRY(abot_recovery_plan(plan, map, options, size, error));
    const double *prior = plan->options.prior;
    if (plan->options.prior_count)
        ABOT_REQUIRE(prior, error);
    return abot_check_numbers("prior", prior, plan->options.prior_count, error);
}

abot_status abot_recovery_size(const abot_map *map, const abot_recovery_options *options,
                               size_t *size, abot_error *error) {
    ABOT_REQUIRE(size, error);
    abot_recovery plan;
    return plan_new(&plan, map, options, size, error);
}

abot_status abot_recovery_init(void *memory, size_t memory_size, const abot_map *map,
                               const abot_recovery_options *options, abot_recovery **recovery,
                               abot_error *error) {
    ABOT_REQUIRE(recovery, error);
    *recovery = NULL;
    abot_recovery plan;
    size_t needed;
    ABOT_TRY(plan_new(&plan, map, options, &needed, error));
    ABOT_TRY(abot_check_memory(memory, memory_size, needed, error));

    if (abot_lies_inside(plan.options.prior, memory, needed))
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "prior", "must not lie inside memory");

    *recovery = abot_recovery_place(&plan, memory);
    if (plan.options.prior)
        memcpy((*recovery)->own_prior, plan.options.prior,
               plan.options.prior_count * sizeof(double));
    abot_recovery_calibrate(*recovery);
    abot_recovery_replay(*recovery);
    return ABOT_OK;
}
