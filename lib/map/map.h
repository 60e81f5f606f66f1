/* What the map module's files share. Other modules use the public header. */
#ifndef ABOT_MAP_MAP_H
#define ABOT_MAP_MAP_H

#include <adaptbot/map.h>

#include "base/block.h"
#include "base/snapshot.h"

struct abot_map {
    abot_space space;
    abot_rows rows;
    uint64_t fingerprint;
    bool on_heap; /* as the start of one allocation, which holds any arrays that it owns */
};

/* Only a map with extras needs the second. Any other stays readable by release 1.0. */
extern const abot_snapshot_kind abot_map_snapshot, abot_map_snapshot_with_extras;

static inline const abot_snapshot_kind *abot_map_snapshot_for(const abot_map *map) {
    return map && map->space.extra_count ? &abot_map_snapshot_with_extras : &abot_map_snapshot;
}

/* The column of the extra with this name, or `extra_count` if there is none. */
static inline uint32_t abot_space_find_extra(const abot_space *space, const char *name) {
    for (uint32_t column = 0; column < space->extra_count; column++)
        /* Not strcmp, which takes 700 bytes of a microcontroller's flash. */
        for (const char *a = space->extra_names[column], *b = name; *a == *b; a++, b++)
            if (!*a)
                return column;
    return space->extra_count;
}

/* Checks the caller's structs and makes `map` a view of their arrays. */
abot_status abot_map_set_up(abot_map *map, const abot_space *space, const abot_rows *rows,
                            abot_error *error);

/* Passes a snapshot's fields. Loading fills empty structs, and puts their arrays in the block. */
void abot_map_pass(abot_stream *stream, abot_block *block, abot_space *space, abot_rows *rows);

#endif
