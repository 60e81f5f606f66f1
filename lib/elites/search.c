/* Ask, tell and add, and what a search tells the caller about itself. */
#include "elites/elites.h"

#include "elites/emitter.h"

#define OLDEST_BATCH ABOT_SIZE_THROUGH(abot_batch, padding)
#define OLDEST_STATS ABOT_SIZE_THROUGH(abot_elites_stats, qd_score)

static size_t choose_parent(const abot_archive *archive, uint32_t tournament, abot_random *random) {
    size_t winner = abot_random_below(random, (uint32_t)archive->count);
    for (uint32_t round = 1; round < tournament; round++) {
        size_t rival = abot_random_below(random, (uint32_t)archive->count);
        if (archive->scores[rival] > archive->scores[winner])
            winner = rival;
    }
    return winner;
}

static void emit(const abot_elites *elites, const abot_emitter *emitter, uint64_t number,
                 double *candidate) {
    const abot_archive *archive = &elites->archive;
    size_t width = elites->space.parameter_count;
    abot_random random;
    /* Not the seed as given, whose stream of this number the caller may well use for noise. */
    abot_random_init(&random, elites->seed ^ 0x656c697465730000, number);

    const double *parent = elites->start;
    if (archive->count && number >= elites->initial_samples)
        parent = archive->parameters + width * choose_parent(archive, emitter->tournament, &random);
    if (parent) {
        memcpy(candidate, parent, width * sizeof *candidate);
        abot_emitter_mutate(emitter, &elites->space, &random, candidate);
    } else {
        abot_emitter_sample(emitter, &elites->space, &random, candidate);
    }
}

void abot_elites_fill_batch(const abot_elites *elites, size_t first_row, size_t rows) {
    const abot_emitter *emitter = elites->emitters;
    size_t emitter_end = emitter->batch_size;
    for (size_t row = first_row; row < first_row + rows; row++) {
        while (row >= emitter_end)
            emitter_end += (++emitter)->batch_size;
        emit(elites, emitter, elites->evaluations + row,
             elites->batch + row * elites->space.parameter_count);
    }
}

abot_batch abot_elites_next_batch(const abot_elites *elites) {
    return (abot_batch){.struct_size = sizeof(abot_batch),
                        .count = elites->batch_size,
                        .parameter_count = elites->space.parameter_count,
                        .descriptor_count = elites->space.descriptor_count,
                        .first = elites->evaluations,
                        .parameters = elites->batch};
}

abot_status abot_elites_ask(abot_elites *elites, abot_batch *batch, abot_error *error) {
    ABOT_REQUIRE(elites, error);
    abot_batch next = abot_elites_next_batch(elites);
    ABOT_TRY(abot_sized_write("batch", batch, OLDEST_BATCH, &next, sizeof next, error));
    if (!elites->batch_is_pending)
        abot_elites_fill_batch(elites, 0, next.count);
    elites->batch_is_pending = true;
    return ABOT_OK;
}

static bool is_failure(double score, const double *descriptors, size_t count) {
    bool sound = fabs(score) <= ABOT_LARGEST;
    for (size_t d = 0; sound && d < count; d++)
        sound = fabs(descriptors[d]) <= ABOT_LARGEST;
    return !sound;
}

abot_status abot_elites_tell(abot_elites *elites, uint64_t first, const double *scores,
                             const double *descriptors, size_t count, abot_error *error) {
    ABOT_REQUIRE(elites, error);
    ABOT_REQUIRE(scores, error);
    ABOT_REQUIRE(descriptors, error);
    if (!elites->batch_is_pending)
        return abot_fail(error, ABOT_ERROR_STATE, "the search",
                         "has no batch waiting for results: ask first");
    if (first != elites->evaluations)
        return abot_fail_expected(error, ABOT_ERROR_STATE, "first", "is not the pending batch's",
                                  (double)first, (double)elites->evaluations);
    if (count != elites->batch_size)
        return abot_fail_expected(error, ABOT_ERROR_ARGUMENT, "count", "must be the batch's size",
                                  (double)count, elites->batch_size);
    ABOT_TRY(abot_archive_reserve(&elites->archive, count, error));

    const abot_space *space = &elites->space;
    for (size_t i = 0; i < count; i++) {
        const double *described = descriptors + i * space->descriptor_count;
        if (is_failure(scores[i], described, space->descriptor_count))
            elites->failures++;
        else
            abot_archive_offer(&elites->archive, elites->batch + i * space->parameter_count,
                               described, scores[i]);
    }
    elites->evaluations += count;
    elites->batch_is_pending = false;
    return ABOT_OK;
}

abot_status abot_elites_add(abot_elites *elites, const abot_map *map, abot_error *error) {
    ABOT_REQUIRE(elites, error);
    const abot_space *ours = &elites->space;
    abot_space space = {.struct_size = sizeof space};
    abot_rows rows = {.struct_size = sizeof rows};
    ABOT_TRY(abot_map_get_space(map, &space, error));
    ABOT_TRY(abot_map_get_rows(map, &rows, error));
    if (space.parameter_count != ours->parameter_count)
        return abot_fail_expected(error, ABOT_ERROR_ARGUMENT, "the map",
                                  "has another number of parameters", space.parameter_count,
                                  ours->parameter_count);
    if (space.descriptor_count != ours->descriptor_count)
        return abot_fail_expected(error, ABOT_ERROR_ARGUMENT, "the map",
                                  "has another number of descriptors", space.descriptor_count,
                                  ours->descriptor_count);
    ABOT_TRY(abot_elites_check_parameters(ours, "parameters", rows.parameters, rows.count, error));
    ABOT_TRY(abot_archive_reserve(&elites->archive, rows.count, error));

    for (size_t i = 0; i < rows.count; i++)
        abot_archive_offer(&elites->archive, rows.parameters + i * ours->parameter_count,
                           rows.descriptors + i * ours->descriptor_count, rows.scores[i]);
    return ABOT_OK;
}

/* Summed afresh, since running totals would drift and would differ after a resume. */
abot_status abot_elites_get_stats(const abot_elites *elites, abot_elites_stats *stats,
                                  abot_error *error) {
    ABOT_REQUIRE(elites, error);
    const abot_archive *archive = &elites->archive;
    double sum = 0, qd_score = 0, best = -INFINITY, count = (double)archive->count;
    for (size_t i = 0; i < archive->count; i++) {
        sum += archive->scores[i];
        qd_score += archive->scores[i] - elites->qd_offset;
        best = archive->scores[i] > best ? archive->scores[i] : best;
    }
    abot_elites_stats now = {.elites = (uint32_t)archive->count,
                             .cells = archive->cells,
                             .evaluations = elites->evaluations,
                             .failures = elites->failures,
                             .out_of_range = archive->out_of_range,
                             .coverage = count / (double)archive->cells,
                             .mean_score = archive->count ? sum / count : (double)NAN,
                             .best_score = archive->count ? best : (double)NAN,
                             .qd_score = qd_score};
    return abot_sized_write("stats", stats, OLDEST_STATS, &now, sizeof now, error);
}

abot_status abot_elites_get_space(const abot_elites *elites, abot_space *space, abot_error *error) {
    ABOT_REQUIRE(elites, error);
    return abot_map_get_space(elites->empty_map, space, error);
}

abot_status abot_elites_to_map(const abot_elites *elites, abot_map **map, abot_error *error) {
    ABOT_REQUIRE(map, error);
    *map = NULL;
    ABOT_REQUIRE(elites, error);
    abot_rows rows = {.struct_size = sizeof rows,
                      .count = (uint32_t)elites->archive.count,
                      .parameters = elites->archive.parameters,
                      .descriptors = elites->archive.descriptors,
                      .scores = elites->archive.scores};
    return abot_map_create(&elites->space, &rows, map, error);
}
