/* A rehearsal, as the rest of the recovery module sees it. */
#ifndef ABOT_RECOVERY_REHEARSAL_H
#define ABOT_RECOVERY_REHEARSAL_H

#include <adaptbot/rehearsal.h>

#include "base/snapshot.h"

struct abot_rehearsal {
    const abot_map *map;
    abot_rehearsal_table table;
    uint64_t fingerprint; /* of the table; never 0, which stands for no rehearsal */
    bool on_heap;
};

extern const abot_snapshot_kind abot_rehearsal_snapshot;

/* Checks a table, and makes a rehearsal that uses its arrays in place. */
abot_status abot_rehearsal_set_up(abot_rehearsal *rehearsal, const abot_map *map,
                                  const abot_rehearsal_table *table, abot_error *error);

static inline size_t abot_table_entries(const abot_rehearsal_table *table) {
    return (size_t)table->hypothesis_count * table->row_count;
}

static inline bool abot_table_fell(const abot_rehearsal_table *table, size_t entry) {
    return table->fell && table->fell[entry];
}

#endif
