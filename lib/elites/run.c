/* The loop over ask and tell, with each batch both made and evaluated on a pool. */
#include "elites/elites.h"

#include <stdatomic.h>
#include <stdlib.h>

#define OLDEST_RUN_OPTIONS (offsetof(abot_elites_run_options, pool) + sizeof(void *))

static const abot_elites_run_options defaults = {.struct_size = sizeof defaults, .part_size = 16};

void abot_elites_run_options_init(abot_elites_run_options *options, size_t size) {
    abot_sized_fill(options, size, &defaults, sizeof defaults);
}

typedef struct run {
    abot_elites_run_options options;
    const abot_elites *elites;
    abot_batch batch;
    double *scores, *descriptors, *extras;
    atomic_bool cancelled;
} run;

/* The part's rows of a table of results, made NaN. */
static double *blank_rows(double *table, size_t width, size_t start, size_t rows) {
    double *own = width ? table + start * width : NULL;
    for (size_t i = 0; i < rows * width; i++)
        own[i] = NAN;
    return own;
}

static void evaluate_part(void *context, size_t index, uint32_t worker) {
    run *r = context;
    size_t start = index * r->options.part_size, left = r->batch.count - start;
    abot_batch part = r->batch;
    part.count = left < r->options.part_size ? (uint32_t)left : r->options.part_size;
    part.first += start;
    part.parameters += start * part.parameter_count;

    if (!r->elites->batch_is_pending)
        abot_elites_fill_batch(r->elites, start, part.count);
    if (r->cancelled)
        return;

    double *scores = blank_rows(r->scores, 1, start, part.count);
    double *descriptors = blank_rows(r->descriptors, part.descriptor_count, start, part.count);
    part.extras = blank_rows(r->extras, part.extra_count, start, part.count);
    if (r->options.evaluate(r->options.context, &part, worker, scores, descriptors))
        r->cancelled = true;
}

static abot_status run_batches(abot_elites *elites, run *r, abot_error *error) {
    const abot_elites_run_options *options = &r->options;
    while (elites->evaluations < options->evaluations) {
        if (!elites->batch_is_pending)
            abot_elites_prepare_batch(elites);
        r->batch = abot_elites_next_batch(elites);
        size_t parts = (r->batch.count - 1) / options->part_size + 1;
        abot_pool_run(options->pool, parts, evaluate_part, r);
        elites->batch_is_pending = true;
        if (!r->cancelled)
            ABOT_TRY(abot_elites_take_results(elites, r->scores, r->descriptors, r->extras,
                                              options->pool, error));
        if (r->cancelled || (options->progress && options->progress(options->context, elites)))
            return abot_fail(error, ABOT_CANCELLED, "the run", "was cancelled");
    }
    return ABOT_OK;
}

abot_status abot_elites_run(abot_elites *elites, const abot_elites_run_options *options,
                            abot_error *error) {
    ABOT_REQUIRE(elites, error);
    run r = {.options = defaults, .elites = elites};
    ABOT_TRY(abot_sized_read("options", options, OLDEST_RUN_OPTIONS, &r.options, sizeof r.options,
                             error));
    ABOT_REQUIRE(options->evaluate, error);
    ABOT_TRY(abot_check_count("part_size", r.options.part_size, 1, UINT32_MAX, error));
    ABOT_TRY(abot_check_count("evaluations", r.options.evaluations, 1, UINT64_MAX, error));

    size_t rows = elites->batch_size, descriptors = elites->space.descriptor_count;
    r.scores = calloc(rows, (1 + descriptors + elites->space.extra_count) * sizeof(double));
    if (!r.scores)
        return abot_fail_memory(error, "the batch");
    r.descriptors = r.scores + rows;
    r.extras = r.descriptors + rows * descriptors;
    abot_status status = run_batches(elites, &r, error);
    free(r.scores);
    return status;
}
