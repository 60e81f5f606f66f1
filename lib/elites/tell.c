/* Taking results into the archive, and passing them on to the emitters that learn. */
#include "elites/elites.h"

#include "map/map.h"

static bool is_failure(double score, const double *descriptors, size_t count) {
    bool sound = fabs(score) <= ABOT_LARGEST;
    for (size_t d = 0; d < count; d++)
        sound &= fabs(descriptors[d]) <= ABOT_LARGEST;
    return !sound;
}

static void locate(abot_elites *elites, const double *scores, const double *descriptors) {
    abot_archive *archive = &elites->archive;
    abot_misfits misfits = abot_cells_find(&archive->cells, scores, descriptors, elites->batch_size,
                                           elites->repeated, elites->told);
    elites->failures += misfits.failures;
    archive->out_of_range += misfits.out_of_range;
    for (size_t i = 0; abot_index_is_hashed(&archive->index) && i < elites->batch_size; i++)
        __builtin_prefetch(archive->index.slots +
                           abot_index_home(&archive->index, elites->told[i]));
}

/*
 * CMA-ME ranks new cells first and then by f - f(elite): "Covariance Matrix Adaptation for the
 * Rapid Illumination of Behavior Space". CMA-MAE ranks by f - t: "Covariance Matrix Adaptation
 * MAP-Annealing".
 */
static abot_rank rank_of(const abot_archive *archive, int32_t kind, uint64_t cell, double score) {
    if (!cell)
        return (abot_rank){.tier = ABOT_TIER_FAILED};
    uint32_t row = abot_archive_find(archive, cell);
    if (kind == ABOT_EMITTER_CMA_MAE) {
        double bar = row == ABOT_NO_ELITE ? archive->threshold_min : archive->thresholds[row].level;
        return (abot_rank){.tier = ABOT_TIER_SCORED, .gain = score - bar};
    }
    if (row == ABOT_NO_ELITE)
        return (abot_rank){.tier = ABOT_TIER_NEW_CELL, .gain = score};
    return (abot_rank){.tier = ABOT_TIER_SCORED, .gain = score - archive->elites.scores[row]};
}

typedef struct scored_batch {
    const abot_elites *elites;
    const double *scores;
} scored_batch;

/* Every emitter is judged against the archive as it was before the batch. */
static void adapt_emitter(void *context, size_t emitter, uint32_t worker) {
    (void)worker;
    const scored_batch *batch = context;
    const abot_elites *elites = batch->elites;
    abot_cma *cma = elites->sources[emitter].cma;
    size_t first = elites->sources[emitter].first_row;
    if (!cma || !cma->is_running)
        return;
    for (uint32_t i = 0; i < cma->emitter->batch_size; i++) {
        cma->ranks[i] = rank_of(&elites->archive, cma->emitter->kind, elites->told[first + i],
                                batch->scores[first + i]);
        cma->ranks[i].index = i;
    }
    abot_cma_learn(cma, elites->batch + first * cma->size);
}

static abot_entry entry_of(const abot_space *space, const abot_rows *rows, size_t i) {
    return (abot_entry){.parameters = rows->parameters + i * space->parameter_count,
                        .descriptors = rows->descriptors + i * space->descriptor_count,
                        .score = rows->scores[i],
                        .tally = {.successes = 1},
                        .extras = rows->extras ? rows->extras + i * space->extra_count : NULL};
}

static void offer(abot_archive *archive, uint64_t cell, const abot_entry *entry) {
    uint32_t row = abot_archive_offer(archive, cell, entry);
    if (archive->has_thresholds && entry->score > archive->thresholds[row].level) {
        archive->thresholds[row].sum += entry->score;
        archive->thresholds[row].passes++;
    }
}

/* Most candidates are no better than their cells' elites. Sifting those out first, with no branch
 * on their cells or scores, lets the processor fetch many at once. An empty slot names a row too.
 */
static void offer_batch(abot_elites *elites, const abot_rows *rows) {
    enum {
        SIFTED = 256
    };
    const abot_index index = elites->archive.index;
    const uint64_t *told = elites->told;
    const double *scores = rows->scores, *bars = elites->archive.elites.scores;
    for (size_t first = 0; first < rows->count; first += SIFTED) {
        bool can_lose = elites->archive.count && !elites->archive.has_thresholds;
        uint32_t contenders[SIFTED] = {0};
        size_t count = 0;
        for (size_t i = first; i < first + SIFTED && i < rows->count; i++) {
            const abot_slot *slot = &index.slots[abot_index_home(&index, told[i])];
            bool loses = can_lose && ((slot->cell == told[i]) & (scores[i] <= bars[slot->row]));
            contenders[count] = (uint32_t)i;
            count += (told[i] != 0) & !loses;
        }
        for (size_t k = 0; k < count; k++) {
            abot_entry entry = entry_of(&elites->space, rows, contenders[k]);
            offer(&elites->archive, told[contenders[k]], &entry);
        }
    }
}

/*
 * t = (1 - alpha)^c t + (1 - (1 - alpha)^c) * the mean of the c scores that passed t. That is
 * CMA-MAE's update as if each score were their mean, so that their order does not matter.
 */
static void raise_threshold(abot_threshold *threshold, double learning_rate) {
    if (!threshold->passes)
        return;
    double kept = pow(1 - learning_rate, threshold->passes);
    double level = kept * threshold->level + (1 - kept) * threshold->sum / threshold->passes;
    *threshold = (abot_threshold){.level = level};
}

abot_status abot_elites_take_results(abot_elites *elites, const double *scores,
                                     const double *descriptors, const double *extras,
                                     abot_pool *pool, abot_error *error) {
    abot_archive *archive = &elites->archive;
    size_t count = elites->batch_size, width = elites->space.descriptor_count;
    ABOT_TRY(abot_archive_reserve(archive, count, error));
    locate(elites, scores, descriptors);
    if (elites->has_cma)
        abot_pool_run(pool, elites->emitter_count, adapt_emitter, &(scored_batch){elites, scores});

    abot_rows rows = {.count = elites->batch_size,
                      .parameters = elites->batch,
                      .descriptors = descriptors,
                      .scores = scores,
                      .extras = extras};
    offer_batch(elites, &rows);
    for (size_t i = 0; archive->has_thresholds && i < count; i++)
        if (elites->told[i])
            raise_threshold(&archive->thresholds[abot_archive_find(archive, elites->told[i])],
                            elites->learning_rate);
    for (size_t i = 0; elites->repeated && i < count; i++) {
        abot_entry result = entry_of(&elites->space, &rows, i);
        if (elites->repeated[i])
            abot_elites_revise(
                elites, i, is_failure(result.score, result.descriptors, width) ? NULL : &result);
    }

    elites->evaluations += count;
    elites->batch_is_pending = false;
    elites->batch = elites->own_batch;
    return ABOT_OK;
}

abot_status abot_elites_tell(abot_elites *elites, uint64_t first, const double *scores,
                             const double *descriptors, size_t count, abot_error *error) {
    return abot_elites_tell_with_extras(elites, first, scores, descriptors, NULL, count, error);
}

abot_status abot_elites_tell_with_extras(abot_elites *elites, uint64_t first, const double *scores,
                                         const double *descriptors, const double *extras,
                                         size_t count, abot_error *error) {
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
    return abot_elites_take_results(elites, scores, descriptors, extras, NULL, error);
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

    abot_archive *archive = &elites->archive;
    uint32_t columns[ABOT_MAP_MAX_EXTRAS]; /* the map's, for each of ours */
    size_t extras = ours->extra_count;
    for (size_t k = 0; k < extras; k++)
        columns[k] = abot_space_find_extra(&space, ours->extra_names[k]);
    for (size_t i = 0; i < rows.count; i++) {
        abot_entry entry = entry_of(&space, &rows, i);
        for (size_t k = 0; entry.extras && k < extras; k++)
            elites->spare.extras[k] =
                columns[k] < space.extra_count ? entry.extras[columns[k]] : (double)NAN;
        entry.extras = entry.extras ? elites->spare.extras : NULL;
        uint64_t cell;
        archive->out_of_range +=
            abot_cells_find(&archive->cells, &entry.score, entry.descriptors, 1, NULL, &cell)
                .out_of_range;
        offer(archive, cell, &entry);
    }
    for (size_t row = 0; archive->has_thresholds && row < archive->count; row++)
        raise_threshold(&archive->thresholds[row], elites->learning_rate);
    return ABOT_OK;
}
