/* The part of a snapshot that changes as a search goes on. */
#include "elites/elites.h"

#include <float.h>
#include <stdlib.h>

static void require_parameters(abot_stream *s, const abot_space *space, const double *parameters,
                               size_t rows) {
    if (s->loading && !s->failed)
        s->failed = abot_elites_check_parameters(space, "", parameters, rows, NULL) != ABOT_OK;
}

/* Loading gives the entry, which points into `scratch`, and leaves it to the caller to place. */
static abot_entry pass_entry(abot_stream *s, const abot_space *space, const abot_entries *entries,
                             size_t row, double *scratch) {
    abot_entry entry = {scratch, NULL, .tally = {.successes = 1}};
    if (s->loading) {
        entry.descriptors = scratch + space->parameter_count;
        entry.extras = entry.descriptors + space->descriptor_count;
        entry.reports = (const uint32_t *)(entry.extras + space->extra_count);
    } else {
        entry = abot_entries_get(entries, space, row);
    }
    abot_pass_doubles(s, (double *)entry.parameters, space->parameter_count);
    abot_pass_doubles_within(s, (double *)entry.descriptors, space->descriptor_count, -ABOT_LARGEST,
                             ABOT_LARGEST);
    abot_pass_doubles_within(s, &entry.score, 1, -ABOT_LARGEST, ABOT_LARGEST);
    abot_pass_doubles(s, (double *)entry.extras, space->extra_count);
    abot_pass_u32s(s, (uint32_t *)entry.reports, entries->reports ? space->extra_count : 0);
    require_parameters(s, space, entry.parameters, 1);
    return entry;
}

static void pass_tally(abot_stream *s, abot_tally *tally) {
    abot_pass_u32(s, &tally->successes);
    abot_pass_u32(s, &tally->failures);
}

static void pass_challenger(abot_stream *s, abot_archive *archive, size_t row, uint64_t cell,
                            double *scratch) {
    const abot_space *space = archive->cells.space;
    abot_tally *tally = &archive->challengers.tallies[row];
    pass_tally(s, tally);
    if (!tally->successes)
        return;
    abot_entry entry = pass_entry(s, space, &archive->challengers, row, scratch);
    if (s->loading && !s->failed) {
        abot_stream_require(s, abot_cell_of(&archive->cells, entry.descriptors) == cell);
        entry.tally = *tally;
        abot_entries_set(&archive->challengers, space, row, &entry);
    }
}

static void pass_row(abot_stream *s, abot_archive *archive, size_t row, double *scratch) {
    abot_entry entry = pass_entry(s, archive->cells.space, &archive->elites, row, scratch);
    uint64_t cell = 0;
    if (s->loading && !s->failed) {
        /* Offering the elites in their old order puts each back in its old row. */
        cell = abot_cell_of(&archive->cells, entry.descriptors);
        abot_stream_require(s, abot_archive_offer(archive, cell, &entry) == row);
    }
    if (archive->has_thresholds)
        abot_pass_doubles_within(s, &archive->thresholds[row].level, 1, -DBL_MAX, DBL_MAX);
    if (archive->has_challengers) {
        pass_tally(s, &archive->elites.tallies[row]);
        abot_stream_require(s, archive->elites.tallies[row].successes);
        pass_challenger(s, archive, row, cell, scratch);
    }
}

static abot_status pass_archive(abot_stream *s, abot_archive *archive, abot_error *error) {
    const abot_space *space = archive->cells.space;
    size_t width =
        (size_t)space->parameter_count + space->descriptor_count + 1 + space->extra_count;
    uint32_t count = (uint32_t)archive->count;
    abot_pass_u32(s, &count);
    double *scratch = NULL;
    if (s->loading) {
        if (count > archive->cells.count || !abot_stream_has(s, count, width * sizeof(double)))
            return abot_fail_snapshot(error);
        ABOT_TRY(abot_archive_reserve(archive, count, error));
        if (!(scratch = malloc(width * sizeof *scratch + space->extra_count * sizeof(uint32_t))))
            return abot_fail_memory(error, "the archive");
    }
    for (size_t row = 0; row < count && !s->failed; row++)
        pass_row(s, archive, row, scratch);
    free(scratch);
    return ABOT_OK;
}

static void pass_batch(abot_stream *s, abot_elites *elites) {
    size_t numbers = elites->batch_size * elites->box.count;
    abot_pass_bool(s, &elites->batch_is_pending);
    if (!elites->batch_is_pending || !abot_stream_has(s, numbers, sizeof(double)))
        return;
    abot_pass_doubles(s, elites->batch, numbers);
    require_parameters(s, &elites->space, elites->batch, elites->batch_size);
    abot_pass_u64s(s, elites->repeated, elites->repeated ? elites->batch_size : 0);
}

/*
 * The factor lags the covariance by some batches, so it cannot be worked out again. No numbers here
 * can do harm: candidates are clipped, and an unsound strategy restarts.
 */
static void pass_cma(abot_stream *s, abot_cma *cma) {
    abot_pass_u64(s, &cma->restarts);
    abot_pass_bool(s, &cma->is_running);
    if (!cma->is_running)
        return;
    abot_pass_u32(s, &cma->idle_batches);
    abot_pass_u64(s, &cma->batches);
    abot_pass_double(s, &cma->sigma);
    abot_pass_doubles(s, cma->mean, cma->size);
    abot_pass_doubles(s, cma->path, cma->size);
    abot_pass_doubles(s, cma->sigma_path, cma->size);
    size_t rows = cma->emitter->separable ? 1 : cma->size;
    for (size_t i = 0; i < rows && !s->failed; i++) {
        abot_pass_doubles(s, cma->covariance + i * cma->stride + i, cma->size - i);
        abot_pass_doubles(s, cma->factor + i * cma->stride + i, cma->size - i);
    }
}

abot_status abot_elites_pass_state(abot_stream *stream, abot_elites *elites, abot_error *error) {
    ABOT_TRY(pass_archive(stream, &elites->archive, error));
    abot_pass_u64(stream, &elites->evaluations);
    abot_pass_u64(stream, &elites->failures);
    abot_pass_u64(stream, &elites->archive.out_of_range);
    pass_batch(stream, elites);
    if (stream->version >= 2)
        abot_pass_u32(stream, &(uint32_t){0}); /* unused */
    for (size_t i = 0; i < elites->emitter_count; i++)
        if (elites->sources[i].cma)
            pass_cma(stream, elites->sources[i].cma);
    return ABOT_OK;
}
