/* The best candidate so far in each cell. Only filled cells take memory. */
#ifndef ABOT_ELITES_ARCHIVE_H
#define ABOT_ELITES_ARCHIVE_H

#include "elites/cells.h"

#define ABOT_NO_ELITE UINT32_MAX

typedef struct abot_slot {
    uint64_t cell; /* 0 is an empty slot */
    uint32_t row;
} abot_slot;

/* From cell to row: open addressing, a power of two in size. A cell's home is its own number if
 * there are slots enough. Otherwise it is its Fibonacci hash, and at most half the slots are full.
 */
typedef struct abot_index {
    abot_slot *slots;
    size_t mask;
    uint64_t multiplier;
    int shift;
} abot_index;

static inline bool abot_index_is_hashed(const abot_index *index) {
    return index->multiplier != 1;
}

static inline size_t abot_index_home(const abot_index *index, uint64_t cell) {
    return (size_t)(cell * index->multiplier >> index->shift) & index->mask;
}

/* The cell's slot, or the empty one where it belongs. */
static inline abot_slot *abot_index_find(const abot_index *index, uint64_t cell) {
    size_t at = abot_index_home(index, cell);
    while (index->slots[at].cell != cell && index->slots[at].cell)
        at = (at + 1) & index->mask;
    return &index->slots[at];
}

/* How often a behaviour has been evaluated. No successes means that there is no behaviour. */
typedef struct abot_tally {
    uint32_t successes, failures;
} abot_tally;

typedef struct abot_entry {
    const double *parameters, *descriptors;
    double score;
    abot_tally tally;
    const double *extras;    /* NULL if all are unknown */
    const uint32_t *reports; /* the values that each extra is the mean of; NULL for one, or none */
} abot_entry;

typedef struct abot_entries {
    double *parameters, *descriptors, *scores;
    abot_tally *tallies; /* only with re-evaluation */
    double *extras;      /* only if the space names some */
    uint32_t *reports;   /* only with both */
} abot_entries;

/* CMA-MAE's bar for a cell, and the scores of the batch in hand that have passed it. */
typedef struct abot_threshold {
    double level, sum;
    uint32_t passes;
} abot_threshold;

typedef struct abot_archive {
    abot_cells cells;
    uint64_t out_of_range;
    bool has_challengers, has_thresholds;
    double threshold_min;

    /* A row for each filled cell, in the order in which they were filled. */
    size_t count, capacity;
    abot_entries elites;
    abot_entries challengers; /* better than their elites so far, but on fewer evaluations */
    uint64_t *row_cells;      /* only with challengers, which saves finding them again */
    abot_threshold *thresholds;
    abot_index index;
} abot_archive;

void abot_archive_free(abot_archive *archive);

/* Makes room for `more` offers, so that a batch goes in whole or not at all. */
abot_status abot_archive_reserve(abot_archive *archive, size_t more, abot_error *error);

/* A filled cell's row, or ABOT_NO_ELITE. Room must have been reserved at some time. */
static inline uint32_t abot_archive_find(const abot_archive *archive, uint64_t cell) {
    const abot_slot *slot = abot_index_find(&archive->index, cell);
    return slot->cell ? slot->row : ABOT_NO_ELITE;
}

/* Offers a finite entry, for which room has been reserved. Gives the cell's row. */
uint32_t abot_archive_offer(abot_archive *archive, uint64_t cell, const abot_entry *entry);

/* Empties a filled cell. The last row takes its place. */
void abot_archive_remove(abot_archive *archive, uint64_t cell);

abot_entry abot_entries_get(const abot_entries *entries, const abot_space *space, size_t row);
void abot_entries_set(abot_entries *entries, const abot_space *space, size_t row,
                      const abot_entry *entry);

#endif
