/* Creating and destroying a search. */
#include "elites/elites.h"

#include "base/machine.h"
#include "elites/emitter.h"

#include <stdlib.h>

#define OLDEST_OPTIONS ABOT_SIZE_THROUGH(abot_elites_options, start)

static const abot_elites_options defaults = {
    .struct_size = sizeof defaults, .initial_samples = 400, .learning_rate = 0.01};

void abot_elites_options_init(abot_elites_options *options, size_t size) {
    abot_sized_fill(options, size, &defaults, sizeof defaults);
}

abot_status abot_elites_check_parameters(const abot_space *space, const char *subject,
                                         const double *parameters, size_t rows, abot_error *error) {
    size_t width = space->parameter_count;
    ABOT_TRY(abot_check_numbers(subject, parameters, rows * width, error));
    for (size_t i = 0; space->parameter_lower && i < rows * width; i++)
        if (parameters[i] < space->parameter_lower[i % width] ||
            parameters[i] > space->parameter_upper[i % width])
            return abot_fail_element(error, subject, i, "lies outside its bounds", parameters[i]);
    return ABOT_OK;
}

static abot_status set_up_space(abot_elites *elites, const abot_space *space, abot_error *error) {
    abot_rows no_rows = {.struct_size = sizeof no_rows};
    ABOT_TRY(abot_map_create(space, &no_rows, &elites->empty_map, error));
    elites->space.struct_size = sizeof elites->space;
    ABOT_TRY(abot_map_get_space(elites->empty_map, &elites->space, error));
    return abot_check_count("parameter_count", elites->space.parameter_count, 1,
                            ABOT_MAP_MAX_PARAMETERS, error);
}

static abot_status set_up_box(abot_box *box, const abot_space *space, abot_error *error) {
    box->count = space->parameter_count;
    box->lower = malloc(3 * box->count * sizeof *box->lower);
    if (!box->lower)
        return abot_fail_memory(error, "the search");
    box->upper = box->lower + box->count;
    box->ranges = box->upper + box->count;
    for (size_t i = 0; i < box->count; i++) {
        box->lower[i] = space->parameter_lower ? space->parameter_lower[i] : -ABOT_LARGEST;
        box->upper[i] = space->parameter_lower ? space->parameter_upper[i] : ABOT_LARGEST;
        box->ranges[i] = space->parameter_lower ? box->upper[i] - box->lower[i] : 1;
        box->movable += box->ranges[i] > 0;
    }
    return ABOT_OK;
}

static abot_status set_up_emitters(abot_elites *elites, const abot_elites_options *options,
                                   abot_error *error) {
    const unsigned char *emitters = (const unsigned char *)options->emitters;
    uint32_t given = options->emitter_count;
    ABOT_TRY(abot_check_count("emitter_count", given, emitters ? 1 : 0, ABOT_ELITES_MAX_EMITTERS,
                              error));
    if (given)
        ABOT_REQUIRE(emitters, error);
    if (given > 1 && options->emitter_stride < abot_sized_size(emitters))
        return abot_fail_argument(error, "emitter_stride", "must be the bytes between emitters",
                                  options->emitter_stride);
    elites->emitter_count = given ? given : 1;
    elites->emitters = calloc(elites->emitter_count, sizeof *elites->emitters);
    elites->sources = calloc(elites->emitter_count, sizeof *elites->sources);
    if (!elites->emitters || !elites->sources)
        return abot_fail_memory(error, "the list of emitters");

    uint64_t batch_size = 0;
    for (size_t i = 0; i < elites->emitter_count; i++) {
        const void *theirs = given ? emitters + i * options->emitter_stride : NULL;
        abot_status status = abot_emitter_read(theirs, &elites->space, &elites->emitters[i], error);
        ABOT_TRY(given > 1 ? abot_at_index(status, i, error) : status);
        elites->has_cma |= abot_emitter_is_cma(&elites->emitters[i]);
        elites->archive.has_thresholds |= elites->emitters[i].kind == ABOT_EMITTER_CMA_MAE;
        elites->archive.has_challengers |= elites->emitters[i].kind == ABOT_EMITTER_REEVALUATE;
        elites->sources[i].first_row = (size_t)batch_size;
        batch_size += elites->emitters[i].batch_size;
    }
    ABOT_TRY(
        abot_check_count("the sum of batch_size", batch_size, 1, ABOT_ELITES_MAX_BATCH, error));
    elites->batch_size = (uint32_t)batch_size;
    return ABOT_OK;
}

/* The system grants more than it has and kills the process later, so calloc is no judge. */
static abot_status check_fit(const abot_elites *elites, double bytes, abot_error *error) {
    const abot_archive *archive = &elites->archive;
    double first_elites = fmin(elites->batch_size, (double)archive->cells.count);
    double row_bytes = (elites->space.parameter_count + elites->space.descriptor_count +
                        1.5 * elites->space.extra_count + 3) *
                       8;
    bytes += row_bytes * (elites->batch_size + first_elites * (archive->has_challengers ? 2 : 1));
    for (size_t i = 0; i < elites->emitter_count; i++)
        if (abot_emitter_is_cma(&elites->emitters[i]))
            bytes += (double)abot_cma_bytes(&elites->emitters[i], elites->space.parameter_count);
    double most = abot_memory_bytes();
    if (bytes <= most)
        return ABOT_OK;
    return abot_fail_expected(error, ABOT_ERROR_MEMORY, "the search",
                              "needs more MiB for its batch, centroids and covariances than "
                              "this machine has",
                              ceil(bytes / 0x1p20), floor(most / 0x1p20));
}

static abot_status set_up_batch(abot_elites *elites, abot_error *error) {
    size_t rows = elites->batch_size;
    bool repeats = elites->archive.has_challengers;
    elites->batch = elites->own_batch = calloc(rows, elites->box.count * sizeof(double));
    elites->told = calloc(repeats ? 2 * rows : rows, sizeof *elites->told);
    abot_entries *spare = &elites->spare;
    size_t descriptors = elites->space.descriptor_count, extras = elites->space.extra_count;
    spare->descriptors = calloc(descriptors + 2 * extras, sizeof(double));
    if (!elites->batch || !elites->told || !spare->descriptors)
        return abot_fail_memory(error, "the batch");
    spare->extras = spare->descriptors + descriptors;
    spare->reports = (uint32_t *)(spare->extras + extras);
    elites->repeated = repeats ? elites->told + rows : NULL;
    return ABOT_OK;
}

static abot_status set_up_strategies(abot_elites *elites, abot_error *error) {
    for (size_t i = 0; i < elites->emitter_count; i++) {
        if (!abot_emitter_is_cma(&elites->emitters[i]))
            continue;
        abot_cma *cma = elites->sources[i].cma = malloc(sizeof *cma);
        if (!cma)
            return abot_fail_memory(error, "the list of emitters");
        ABOT_TRY(abot_cma_allocate(cma, &elites->emitters[i], &elites->box, elites->isa, error));
    }
    return ABOT_OK;
}

static abot_status set_up_start(abot_elites *elites, const abot_elites_options *options,
                                abot_error *error) {
    uint32_t count = elites->space.parameter_count;
    const double *start = options->start;
    if (start || options->start_count) {
        ABOT_REQUIRE(start, error);
        if (options->start_count != count)
            return abot_fail_expected(error, ABOT_ERROR_ARGUMENT, "start_count",
                                      "must be the number of parameters", options->start_count,
                                      count);
        ABOT_TRY(abot_elites_check_parameters(&elites->space, "start", start, 1, error));
    } else if (elites->space.parameter_lower) {
        return ABOT_OK;
    }
    elites->start = calloc(count, sizeof *elites->start);
    if (!elites->start)
        return abot_fail_memory(error, "start");
    if (start)
        memcpy(elites->start, start, count * sizeof *start);
    return ABOT_OK;
}

static abot_status set_up(abot_elites *elites, const abot_space *space,
                          const abot_elites_options *theirs, abot_error *error) {
    abot_elites_options options = defaults;
    if (theirs)
        ABOT_TRY(
            abot_sized_read("options", theirs, OLDEST_OPTIONS, &options, sizeof options, error));
    ABOT_TRY(abot_check_number("qd_offset", options.qd_offset, error));
    ABOT_TRY(abot_check_share("learning_rate", options.learning_rate, error));
    ABOT_TRY(abot_check_number("threshold_min", options.threshold_min, error));
    ABOT_TRY(abot_check_isa(options.isa, error));
    elites->seed = options.seed;
    elites->initial_samples = options.initial_samples;
    elites->qd_offset = options.qd_offset;
    elites->learning_rate = options.learning_rate;
    elites->archive.threshold_min = options.threshold_min;
    elites->isa = options.isa;
    elites->normals = ABOT_PICK_KERNEL(abot_normals_kernel, options.isa);
    elites->steps = ABOT_PICK_KERNEL(abot_step_kernel, options.isa);

    double bytes = 0;
    ABOT_TRY(set_up_space(elites, space, error));
    ABOT_TRY(abot_cells_plan(&elites->archive.cells, &elites->space, &options, &bytes, error));
    ABOT_TRY(set_up_start(elites, &options, error));
    ABOT_TRY(set_up_emitters(elites, &options, error));
    ABOT_TRY(check_fit(elites, bytes, error));
    ABOT_TRY(set_up_box(&elites->box, &elites->space, error));
    ABOT_TRY(set_up_batch(elites, error));
    ABOT_TRY(set_up_strategies(elites, error));
    return abot_cells_make(&elites->archive.cells, &options, error);
}

abot_status abot_elites_create(const abot_space *space, const abot_elites_options *options,
                               abot_elites **elites, abot_error *error) {
    ABOT_REQUIRE(elites, error);
    *elites = NULL;
    abot_elites *made = calloc(1, sizeof *made);
    if (!made)
        return abot_fail_memory(error, "the search");
    abot_status status = set_up(made, space, options, error);
    if (status == ABOT_OK)
        *elites = made;
    else
        abot_elites_destroy(made);
    return status;
}

abot_status abot_elites_get_options(const abot_elites *elites, abot_elites_options *options,
                                    abot_error *error) {
    ABOT_REQUIRE(elites, error);
    abot_elites_options ours = {.emitter_count = elites->emitter_count,
                                .emitter_stride = sizeof *elites->emitters,
                                .start_count = elites->start ? elites->space.parameter_count : 0,
                                .seed = elites->seed,
                                .initial_samples = elites->initial_samples,
                                .qd_offset = elites->qd_offset,
                                .emitters = elites->emitters,
                                .start = elites->start,
                                .centroids = elites->archive.cells.centroids,
                                .centroid_count = elites->archive.cells.tree.count,
                                .isa = elites->isa,
                                .learning_rate = elites->learning_rate,
                                .threshold_min = elites->archive.threshold_min};
    return abot_sized_write("options", options, OLDEST_OPTIONS, &ours, sizeof ours, error);
}

void abot_elites_destroy(abot_elites *elites) {
    if (!elites)
        return;
    abot_archive_free(&elites->archive);
    abot_map_destroy(elites->empty_map);
    for (size_t i = 0; elites->sources && i < elites->emitter_count; i++) {
        if (elites->sources[i].cma)
            free(elites->sources[i].cma->memory);
        free(elites->sources[i].cma);
    }
    free(elites->sources);
    free(elites->emitters);
    free(elites->box.lower);
    free(elites->start);
    free(elites->own_batch);
    free(elites->told);
    free(elites->spare.descriptors);
    free(elites);
}
