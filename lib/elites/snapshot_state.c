/* The part of a snapshot that changes as a search goes on. */
#include "elites/elites.h"

#include <stdlib.h>

static void write_entry(abot_writer *writer, const abot_space *space, abot_entry entry) {
    abot_write_doubles(writer, entry.parameters, space->parameter_count);
    abot_write_doubles(writer, entry.descriptors, space->descriptor_count);
    abot_write_double(writer, entry.score);
}

/* Gives whether it could have been written. The entry points into `numbers`. */
static bool read_entry(abot_reader *reader, const abot_space *space, double *numbers,
                       abot_entry *entry) {
    size_t width = (size_t)space->parameter_count + space->descriptor_count + 1;
    abot_read_doubles(reader, numbers, width);
    entry->parameters = numbers;
    entry->descriptors = numbers + space->parameter_count;
    entry->score = numbers[width - 1];
    return !reader->failed && abot_check_numbers("", numbers, width, NULL) == ABOT_OK &&
           abot_elites_check_parameters(space, "", numbers, 1, NULL) == ABOT_OK;
}

static void write_tally(abot_writer *writer, abot_tally tally) {
    abot_write_u32(writer, tally.successes);
    abot_write_u32(writer, tally.failures);
}

static abot_tally read_tally(abot_reader *reader) {
    uint32_t successes = abot_read_u32(reader);
    return (abot_tally){successes, abot_read_u32(reader)};
}

static void write_row(abot_writer *writer, const abot_archive *archive, size_t row) {
    const abot_space *space = archive->cells.space;
    write_entry(writer, space, abot_entries_get(&archive->elites, space, row));
    if (archive->has_thresholds)
        abot_write_double(writer, archive->thresholds[row].level);
    if (!archive->has_challengers)
        return;
    write_tally(writer, archive->elites.tallies[row]);
    write_tally(writer, archive->challengers.tallies[row]);
    if (archive->challengers.tallies[row].successes)
        write_entry(writer, space, abot_entries_get(&archive->challengers, space, row));
}

/* Offering the elites in their old order puts each back in its old row. */
static bool read_row(abot_reader *reader, abot_archive *archive, size_t row, double *numbers) {
    const abot_space *space = archive->cells.space;
    abot_entry entry = {.tally = {.successes = 1}};
    if (!read_entry(reader, space, numbers, &entry))
        return false;
    uint64_t cell = abot_cell_of(&archive->cells, entry.descriptors);
    if (abot_archive_offer(archive, cell, &entry) != row)
        return false;
    if (archive->has_thresholds) {
        archive->thresholds[row].level = abot_read_double(reader);
        if (!isfinite(archive->thresholds[row].level))
            return false;
    }
    if (!archive->has_challengers)
        return true;
    archive->elites.tallies[row] = read_tally(reader);
    entry.tally = read_tally(reader);
    if (entry.tally.successes) {
        if (!read_entry(reader, space, numbers, &entry) ||
            abot_cell_of(&archive->cells, entry.descriptors) != cell)
            return false;
        abot_entries_set(&archive->challengers, space, row, &entry);
    }
    return archive->elites.tallies[row].successes;
}

static abot_status read_archive(abot_reader *reader, abot_archive *archive, abot_error *error) {
    const abot_space *space = archive->cells.space;
    size_t width = (size_t)space->parameter_count + space->descriptor_count + 1;
    uint32_t count = abot_read_u32(reader);
    if (!abot_reader_has(reader, count, width * sizeof(double)))
        return abot_fail_snapshot(error);
    ABOT_TRY(abot_archive_reserve(archive, count, error));
    double *numbers = malloc(width * sizeof *numbers);
    if (!numbers)
        return abot_fail_memory(error, "the archive");
    size_t row = 0;
    while (row < count && read_row(reader, archive, row, numbers))
        row++;
    free(numbers);
    return row == count ? ABOT_OK : abot_fail_snapshot(error);
}

static size_t matrix_rows(const abot_cma *cma) {
    return cma->emitter->separable ? 1 : cma->size;
}

/* The factor lags the covariance by some batches, so it cannot be worked out again. */
static void write_cma(abot_writer *writer, const abot_cma *cma) {
    abot_write_u64(writer, cma->restarts);
    abot_write_u32(writer, cma->is_running);
    if (!cma->is_running)
        return;
    abot_write_u32(writer, cma->idle_batches);
    abot_write_u64(writer, cma->batches);
    abot_write_double(writer, cma->sigma);
    abot_write_doubles(writer, cma->mean, cma->size);
    abot_write_doubles(writer, cma->path, cma->size);
    abot_write_doubles(writer, cma->sigma_path, cma->size);
    for (size_t i = 0; i < matrix_rows(cma); i++) {
        abot_write_doubles(writer, cma->covariance + i * cma->stride + i, cma->size - i);
        abot_write_doubles(writer, cma->factor + i * cma->stride + i, cma->size - i);
    }
}

/* No numbers here can do harm: candidates are clipped, and an unsound strategy restarts. */
static void read_cma(abot_reader *reader, abot_cma *cma) {
    cma->restarts = abot_read_u64(reader);
    cma->is_running = abot_read_u32(reader);
    if (!cma->is_running)
        return;
    cma->idle_batches = abot_read_u32(reader);
    cma->batches = abot_read_u64(reader);
    cma->sigma = abot_read_double(reader);
    abot_read_doubles(reader, cma->mean, cma->size);
    abot_read_doubles(reader, cma->path, cma->size);
    abot_read_doubles(reader, cma->sigma_path, cma->size);
    for (size_t i = 0; i < matrix_rows(cma) && !reader->failed; i++) {
        abot_read_doubles(reader, cma->covariance + i * cma->stride + i, cma->size - i);
        abot_read_doubles(reader, cma->factor + i * cma->stride + i, cma->size - i);
    }
}

void abot_elites_write_state(abot_writer *writer, const abot_elites *elites) {
    const abot_archive *archive = &elites->archive;
    abot_write_u32(writer, (uint32_t)archive->count);
    for (size_t row = 0; row < archive->count; row++)
        write_row(writer, archive, row);

    abot_write_u64(writer, elites->evaluations);
    abot_write_u64(writer, elites->failures);
    abot_write_u64(writer, archive->out_of_range);
    abot_write_u32(writer, elites->batch_is_pending);
    if (elites->batch_is_pending) {
        abot_write_doubles(writer, elites->batch, elites->batch_size * elites->box.count);
        for (size_t row = 0; elites->repeated && row < elites->batch_size; row++)
            abot_write_u64(writer, elites->repeated[row]);
    }

    abot_write_u32(writer, elites->draws_polar_normals);
    for (size_t i = 0; i < elites->emitter_count; i++)
        if (elites->sources[i].cma)
            write_cma(writer, elites->sources[i].cma);
}

static abot_status read_batch(abot_reader *reader, abot_elites *elites, abot_error *error) {
    size_t numbers = elites->batch_size * elites->box.count;
    if (!abot_reader_has(reader, numbers, sizeof(double)))
        return abot_fail_snapshot(error);
    abot_read_doubles(reader, elites->batch, numbers);
    for (size_t row = 0; elites->repeated && row < elites->batch_size; row++)
        elites->repeated[row] = abot_read_u64(reader);
    return abot_elites_check_parameters(&elites->space, "the batch", elites->batch,
                                        elites->batch_size, error);
}

abot_status abot_elites_read_state(abot_reader *reader, abot_elites *elites, abot_error *error) {
    ABOT_TRY(read_archive(reader, &elites->archive, error));
    elites->evaluations = abot_read_u64(reader);
    elites->failures = abot_read_u64(reader);
    elites->archive.out_of_range = abot_read_u64(reader);
    elites->batch_is_pending = abot_read_u32(reader);
    if (elites->batch_is_pending)
        ABOT_TRY(read_batch(reader, elites, error));

    elites->draws_polar_normals = reader->version < 2 || abot_read_u32(reader);
    for (size_t i = 0; i < elites->emitter_count; i++)
        if (elites->sources[i].cma)
            read_cma(reader, elites->sources[i].cma);
    return abot_snapshot_close(reader, error);
}
