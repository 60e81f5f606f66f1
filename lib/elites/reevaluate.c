/*
 * Evaluating entries again, after Justesen, Risi and Mouret's "MAP-Elites for Noisy Domains by
 * Adaptive Sampling". Effort goes to those with the fewest evaluations, which are the most likely
 * to owe their place to luck.
 */
#include "elites/elites.h"

/* The most cells that one row chooses among, so that a batch's cost does not grow with the map. */
enum {
    MOST_SCANNED = 64
};

void abot_elites_repeat(const abot_elites *elites, size_t emitter, size_t row, uint64_t offset) {
    const abot_archive *archive = &elites->archive;
    size_t share = archive->count / elites->emitters[emitter].batch_size;
    size_t scanned = share < 1 ? 1 : share < MOST_SCANNED ? share : MOST_SCANNED;
    size_t at = (size_t)((offset % archive->count + (uint64_t)row * scanned) % archive->count);

    const abot_entries *both[] = {&archive->challengers, &archive->elites};
    const abot_entries *holder = &archive->elites;
    size_t chosen = at;
    for (size_t i = 0; i < scanned; i++, at = at + 1 < archive->count ? at + 1 : 0)
        for (size_t side = 0; side < 2; side++) {
            uint32_t successes = both[side]->tallies[at].successes;
            if (successes && successes < holder->tallies[chosen].successes) {
                holder = both[side];
                chosen = at;
            }
        }
    size_t width = elites->space.parameter_count;
    memcpy(elites->batch + row * width, holder->parameters + chosen * width,
           width * sizeof(double));
    elites->repeated[row] = archive->row_cells[chosen];
}

/* The table that holds these parameters in a row. They may have lost their place since the ask. */
static abot_entries *holder_of(abot_archive *archive, uint32_t row, const double *parameters) {
    size_t width = archive->cells.space->parameter_count;
    abot_entries *both[] = {&archive->challengers, &archive->elites};
    for (size_t side = 0; row != ABOT_NO_ELITE && side < 2; side++)
        if (both[side]->tallies[row].successes &&
            !memcmp(both[side]->parameters + row * width, parameters, width * sizeof *parameters))
            return both[side];
    return NULL;
}

static void withdraw(abot_archive *archive, abot_entries *holder, uint64_t cell, uint32_t row) {
    if (!archive->challengers.tallies[row].successes) {
        abot_archive_remove(archive, cell);
        return;
    }
    if (holder == &archive->elites) {
        abot_entry heir = abot_entries_get(&archive->challengers, archive->cells.space, row);
        abot_entries_set(&archive->elites, archive->cells.space, row, &heir);
    }
    archive->challengers.tallies[row] = (abot_tally){0};
}

/* Each is the mean of the values that were reported, in a form that cannot overflow. */
static void average_extras(abot_elites *elites, abot_entry *entry, const double *reported) {
    abot_entries *spare = &elites->spare;
    for (size_t k = 0; k < elites->space.extra_count; k++) {
        double mean = entry->extras[k], value = reported ? reported[k] : (double)NAN;
        uint32_t count = entry->reports[k];
        if (!isnan(value)) {
            count += count < UINT32_MAX;
            mean = count == 1       ? value
                   : isfinite(mean) ? mean + (value / count - mean / count)
                                    : mean + value;
        }
        spare->extras[k] = mean;
        spare->reports[k] = count;
    }
    entry->extras = spare->extras;
    entry->reports = spare->reports;
}

void abot_elites_revise(abot_elites *elites, size_t row, const abot_entry *result) {
    abot_archive *archive = &elites->archive;
    const double *parameters = elites->batch + row * elites->space.parameter_count;
    uint64_t cell = elites->repeated[row];
    uint32_t place = abot_archive_find(archive, cell);
    abot_entries *holder = holder_of(archive, place, parameters);
    if (!holder)
        return;
    abot_tally *tally = &holder->tallies[place];
    if (!result) {
        if (++tally->failures >= tally->successes)
            withdraw(archive, holder, cell, place);
        return;
    }

    /* A running mean: m += (x - m) / n. */
    abot_entry entry = abot_entries_get(holder, &elites->space, place);
    entry.tally.successes += entry.tally.successes < UINT32_MAX;
    entry.score += (result->score - entry.score) / entry.tally.successes;
    for (size_t d = 0; d < elites->space.descriptor_count; d++)
        elites->spare.descriptors[d] =
            entry.descriptors[d] +
            (result->descriptors[d] - entry.descriptors[d]) / entry.tally.successes;
    entry.parameters = parameters;
    entry.descriptors = elites->spare.descriptors;
    average_extras(elites, &entry, result->extras);

    uint64_t new_cell = abot_cell_of(&archive->cells, entry.descriptors);
    if (holder == &archive->elites && new_cell == cell) {
        abot_entries_set(holder, &elites->space, place, &entry);
    } else {
        withdraw(archive, holder, cell, place);
        abot_archive_offer(archive, new_cell, &entry);
    }
}
