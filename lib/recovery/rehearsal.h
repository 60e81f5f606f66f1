/* A rehearsal, as the rest of the recovery module sees it. */
#ifndef ABOT_RECOVERY_REHEARSAL_H
#define ABOT_RECOVERY_REHEARSAL_H

#include <adaptbot/rehearsal.h>

#include "base/snapshot.h"

/* Derived: the square of a difference of two scores must fit a float. */
#define REHEARSAL_LARGEST_SCORE 1e18

/*
 * A trial reads the whole table, at the speed of memory. So a large one on the heap has a copy in
 * 16 bits an entry: whole numbers of steps from 0, and 0 for a fall. Each hypothesis has
 * whole tiles of rows, and word i of a tile holds row i in its low half and row i + 16 in its high
 * one, so that vectors of any width unpack it without a shuffle.
 */
enum {
    ABOT_PACKED_WORDS = 16,
    ABOT_PACKED_ROWS = 2 * ABOT_PACKED_WORDS
};

typedef struct abot_packed_table {
    const uint32_t *words; /* or NULL */
    size_t stride;         /* words for each hypothesis */
    float step;
} abot_packed_table;

struct abot_rehearsal {
    const abot_map *map;
    abot_rehearsal_table table;
    abot_packed_table packed;
    uint64_t fingerprint; /* of the table; never 0, which stands for no rehearsal */
    bool on_heap;
};

extern const abot_snapshot_kind abot_rehearsal_snapshot;

/* A snapshot's fields after the map's fingerprint. Loading allocates between the two. */
void abot_rehearsal_pass_shape(abot_stream *stream, abot_rehearsal_table *table, bool *has_falls);
void abot_rehearsal_pass_entries(abot_stream *stream, const abot_rehearsal_table *table);

abot_status abot_rehearsal_check_size(uint32_t hypothesis_count, uint32_t row_count,
                                      abot_error *error);

/* Copies the caller's struct, and checks all but its scores. */
abot_status abot_rehearsal_read_table(const abot_map *map, const abot_rehearsal_table *given,
                                      abot_rehearsal_table *table, abot_error *error);

/* Checks a table, and makes a rehearsal that uses its arrays in place. */
abot_status abot_rehearsal_set_up(abot_rehearsal *rehearsal, const abot_map *map,
                                  const abot_rehearsal_table *table, abot_error *error);

static inline abot_status abot_rehearsal_check_score(double score, size_t index,
                                                     abot_error *error) {
    if (fabs(score) <= REHEARSAL_LARGEST_SCORE)
        return ABOT_OK;
    return abot_fail_element(error, "scores", index,
                             isfinite(score) ? "must lie within -1e18 and 1e18" : "must be finite",
                             score);
}

static inline size_t abot_table_entries(const abot_rehearsal_table *table) {
    return (size_t)table->hypothesis_count * table->row_count;
}

static inline bool abot_table_fell(const abot_rehearsal_table *table, size_t entry) {
    return table->fell && table->fell[entry];
}

#endif
