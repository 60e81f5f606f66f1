/* A map's snapshot in a file. Hosted. */
#include "map/map.h"

#include <stdlib.h>

abot_status abot_map_save_file(const abot_map *map, const char *path, abot_error *error) {
    ABOT_REQUIRE(map, error);
    return abot_snapshot_save_file(&abot_map_snapshot, map, path, error);
}

abot_status abot_map_load_file(const char *path, abot_map **map, abot_error *error) {
    ABOT_REQUIRE(map, error);
    *map = NULL;
    void *snapshot;
    size_t size;
    ABOT_TRY(abot_snapshot_read_file(path, &snapshot, &size, error));
    abot_status status = abot_map_load(snapshot, size, map, error);
    free(snapshot);
    return abot_in_file(status, path, error);
}
