/* What the map module's files share. Other modules use the public header. */
#ifndef ABOT_MAP_MAP_H
#define ABOT_MAP_MAP_H

#include <adaptbot/map.h>

#include "base/snapshot.h"

struct abot_map {
    abot_space space;
    abot_rows rows;
    uint64_t fingerprint;
    bool on_heap; /* as the start of one allocation, which holds any arrays that it owns */
};

extern const abot_snapshot_kind abot_map_snapshot;

/* Checks the caller's structs and makes `map` a view of their arrays. */
abot_status abot_map_set_up(abot_map *map, const abot_space *space, const abot_rows *rows,
                            abot_error *error);

/* The bits by which a snapshot says which optional parts of the space follow. */
enum {
    HAS_PARAMETER_BOUNDS = 1,
    HAS_DESCRIPTOR_RANGES = 2,
    HAS_BINS = 4,
    HAS_PARAMETER_NAMES = 8,
    HAS_DESCRIPTOR_NAMES = 16,
    HAS_SCORE_NAME = 32,
    HAS_EVERYTHING = 63
};

#endif
