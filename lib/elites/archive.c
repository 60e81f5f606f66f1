#include "elites/archive.h"

#include "base/random.h"

#include <stdlib.h>

/* Fewer cells than this get a slot each from the start. Tuned: that takes up to 256 KiB. */
enum {
    FEW_CELLS = 1 << 14
};

static void free_entries(abot_entries *entries) {
    free(entries->parameters);
    free(entries->descriptors);
    free(entries->scores);
    free(entries->tallies);
    free(entries->extras);
    free(entries->reports);
}

void abot_archive_free(abot_archive *archive) {
    abot_cells_free(&archive->cells);
    free_entries(&archive->elites);
    free_entries(&archive->challengers);
    free(archive->row_cells);
    free(archive->thresholds);
    free(archive->index.slots);
}

static bool grow_slots(abot_archive *archive, size_t rows) {
    abot_index old = archive->index, index = {.mask = 1};
    uint64_t cells = archive->cells.count;
    if (old.slots && !abot_index_is_hashed(&old))
        return true;
    while (index.mask < cells && (index.mask < 2 * rows - 1 || cells < FEW_CELLS))
        index.mask = 2 * index.mask + 1;
    bool has_slot_each = cells <= index.mask;
    index.multiplier = has_slot_each ? 1 : ABOT_GOLDEN_GAMMA;
    index.shift = has_slot_each ? 0 : __builtin_clzll(index.mask);
    index.slots = calloc(index.mask + 1, sizeof *index.slots);
    if (!index.slots)
        return false;
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].cell)
            *abot_index_find(&index, old.slots[i].cell) = old.slots[i];
    free(old.slots);
    archive->index = index;
    return true;
}

/* Gives the table, grown if it and those before it could be. */
static void *grown(void *table, size_t rows, size_t row_size, bool *fits) {
    void *larger = *fits && rows <= PTRDIFF_MAX / row_size ? realloc(table, rows * row_size) : NULL;
    *fits = larger;
    return larger ? larger : table;
}

static void grow_entries(const abot_archive *archive, abot_entries *entries, size_t rows,
                         bool *fits) {
    const abot_space *space = archive->cells.space;
    entries->parameters =
        grown(entries->parameters, rows, space->parameter_count * sizeof(double), fits);
    entries->descriptors =
        grown(entries->descriptors, rows, space->descriptor_count * sizeof(double), fits);
    entries->scores = grown(entries->scores, rows, sizeof(double), fits);
    if (archive->has_challengers)
        entries->tallies = grown(entries->tallies, rows, sizeof(abot_tally), fits);
    size_t extras = space->extra_count;
    if (extras)
        entries->extras = grown(entries->extras, rows, extras * sizeof(double), fits);
    if (extras && archive->has_challengers)
        entries->reports = grown(entries->reports, rows, extras * sizeof(uint32_t), fits);
}

abot_status abot_archive_reserve(abot_archive *archive, size_t more, abot_error *error) {
    uint64_t needed = (uint64_t)archive->count + more, cells = archive->cells.count;
    if (needed > cells)
        needed = cells;
    if (needed <= archive->capacity)
        return ABOT_OK;
    ABOT_TRY(abot_check_count("the number of elites", needed, 0, ABOT_MAP_MAX_ROWS, error));

    uint64_t ample = needed + archive->count / 2;
    size_t rows = (size_t)(ample < cells ? ample : cells);
    bool fits = true;
    grow_entries(archive, &archive->elites, rows, &fits);
    if (archive->has_challengers) {
        grow_entries(archive, &archive->challengers, rows, &fits);
        archive->row_cells = grown(archive->row_cells, rows, sizeof(uint64_t), &fits);
    }
    if (archive->has_thresholds)
        archive->thresholds = grown(archive->thresholds, rows, sizeof(abot_threshold), &fits);
    if (!fits || !grow_slots(archive, rows))
        return abot_fail_memory(error, "the archive");
    archive->capacity = rows;
    return ABOT_OK;
}

abot_entry abot_entries_get(const abot_entries *entries, const abot_space *space, size_t row) {
    size_t extra = row * space->extra_count;
    return (abot_entry){.parameters = entries->parameters + row * space->parameter_count,
                        .descriptors = entries->descriptors + row * space->descriptor_count,
                        .score = entries->scores[row],
                        .tally = entries->tallies ? entries->tallies[row] : (abot_tally){1, 0},
                        .extras = entries->extras ? entries->extras + extra : NULL,
                        .reports = entries->reports ? entries->reports + extra : NULL};
}

void abot_entries_set(abot_entries *entries, const abot_space *space, size_t row,
                      const abot_entry *entry) {
    memmove(entries->parameters + row * space->parameter_count, entry->parameters,
            space->parameter_count * sizeof(double));
    memmove(entries->descriptors + row * space->descriptor_count, entry->descriptors,
            space->descriptor_count * sizeof(double));
    entries->scores[row] = entry->score;
    if (entries->tallies)
        entries->tallies[row] = entry->tally;
    for (size_t k = 0, at = row * space->extra_count; k < space->extra_count; k++, at++) {
        entries->extras[at] = entry->extras ? entry->extras[k] : (double)NAN;
        bool is_known = !isnan(entries->extras[at]);
        if (entries->reports)
            entries->reports[at] = entry->reports ? entry->reports[k] : is_known;
    }
}

static uint32_t open_row(abot_archive *archive, uint64_t cell) {
    ABOT_ASSERT(archive->count < archive->capacity);
    size_t row = archive->count++;
    if (archive->has_challengers) {
        archive->challengers.tallies[row] = (abot_tally){0};
        archive->row_cells[row] = cell;
    }
    if (archive->has_thresholds)
        archive->thresholds[row] = (abot_threshold){.level = archive->threshold_min};
    return (uint32_t)row;
}

/* A challenger gives way only to one that is better on as many evaluations. */
static void challenge(abot_archive *archive, size_t row, const abot_entry *entry) {
    const abot_space *space = archive->cells.space;
    uint32_t successes = archive->challengers.tallies[row].successes;
    if (successes &&
        (entry->tally.successes < successes || entry->score <= archive->challengers.scores[row]))
        return;
    const double *elite = archive->elites.parameters + row * space->parameter_count;
    if (memcmp(elite, entry->parameters, space->parameter_count * sizeof *elite) != 0)
        abot_entries_set(&archive->challengers, space, row, entry);
}

uint32_t abot_archive_offer(abot_archive *archive, uint64_t cell, const abot_entry *entry) {
    ABOT_ASSERT(cell && isfinite(entry->score) && entry->tally.successes);
    abot_slot *slot = abot_index_find(&archive->index, cell);
    if (!slot->cell) {
        *slot = (abot_slot){.cell = cell, .row = open_row(archive, cell)};
    } else if (entry->score <= archive->elites.scores[slot->row]) {
        return slot->row;
    } else if (archive->has_challengers &&
               entry->tally.successes < archive->elites.tallies[slot->row].successes) {
        challenge(archive, slot->row, entry);
        return slot->row;
    }
    abot_entries_set(&archive->elites, archive->cells.space, slot->row, entry);
    return slot->row;
}

/* Later slots of the same run move back, since a search stops at the first empty one. */
static void clear_slot(abot_index *index, size_t hole) {
    size_t mask = index->mask;
    bool collides = abot_index_is_hashed(index);
    for (size_t at = (hole + 1) & mask; collides && index->slots[at].cell; at = (at + 1) & mask) {
        size_t home = abot_index_home(index, index->slots[at].cell);
        if (((at - home) & mask) >= ((at - hole) & mask)) {
            index->slots[hole] = index->slots[at];
            hole = at;
        }
    }
    index->slots[hole].cell = 0;
}

void abot_archive_remove(abot_archive *archive, uint64_t cell) {
    const abot_space *space = archive->cells.space;
    abot_slot *slot = abot_index_find(&archive->index, cell);
    ABOT_ASSERT(cell && slot->cell == cell && archive->has_challengers);
    uint32_t row = slot->row;
    size_t last = --archive->count;
    clear_slot(&archive->index, (size_t)(slot - archive->index.slots));
    if (row == last)
        return;

    abot_entry elite = abot_entries_get(&archive->elites, space, last);
    abot_entry challenger = abot_entries_get(&archive->challengers, space, last);
    uint64_t moved = archive->row_cells[row] = archive->row_cells[last];
    abot_index_find(&archive->index, moved)->row = row;
    abot_entries_set(&archive->elites, space, row, &elite);
    abot_entries_set(&archive->challengers, space, row, &challenger);
    if (archive->has_thresholds)
        archive->thresholds[row] = archive->thresholds[last];
}
