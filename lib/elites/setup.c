/* Creating and destroying a search. */
#include "elites/elites.h"

#include "elites/emitter.h"

#include <stdlib.h>

#define OLDEST_OPTIONS ABOT_SIZE_THROUGH(abot_elites_options, start)

static const abot_elites_options defaults = {.struct_size = sizeof defaults,
                                             .initial_samples = 400};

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
    ABOT_TRY(abot_check_count("parameter_count", elites->space.parameter_count, 1,
                              ABOT_MAP_MAX_PARAMETERS, error));
    return abot_archive_start(&elites->archive, &elites->space, error);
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
    if (!elites->emitters)
        return abot_fail_memory(error, "the list of emitters");

    uint64_t batch_size = 0;
    for (size_t i = 0; i < elites->emitter_count; i++) {
        const void *theirs = given ? emitters + i * options->emitter_stride : NULL;
        abot_status status = abot_emitter_read(theirs, &elites->space, &elites->emitters[i], error);
        ABOT_TRY(given > 1 ? abot_at_index(status, i, error) : status);
        batch_size += elites->emitters[i].batch_size;
    }
    ABOT_TRY(
        abot_check_count("the sum of batch_size", batch_size, 1, ABOT_ELITES_MAX_BATCH, error));
    elites->batch_size = (uint32_t)batch_size;
    elites->batch = calloc(elites->batch_size, elites->space.parameter_count * sizeof(double));
    return elites->batch ? ABOT_OK : abot_fail_memory(error, "the batch");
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
    elites->seed = options.seed;
    elites->initial_samples = options.initial_samples;
    elites->qd_offset = options.qd_offset;
    ABOT_TRY(set_up_space(elites, space, error));
    ABOT_TRY(set_up_start(elites, &options, error));
    return set_up_emitters(elites, &options, error);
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
                                .start = elites->start};
    return abot_sized_write("options", options, OLDEST_OPTIONS, &ours, sizeof ours, error);
}

void abot_elites_destroy(abot_elites *elites) {
    if (!elites)
        return;
    abot_archive_free(&elites->archive);
    abot_map_destroy(elites->empty_map);
    free(elites->emitters);
    free(elites->start);
    free(elites->batch);
    free(elites);
}
