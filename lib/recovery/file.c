/* A recovery's snapshot in a file. Hosted. */
#include "recovery/recovery.h"

#include <stdlib.h>

abot_status abot_recovery_save_file(const abot_recovery *recovery, const char *path,
                                    abot_error *error) {
    ABOT_REQUIRE(recovery, error);
    return abot_snapshot_save_file(&abot_recovery_snapshot, recovery, path, error);
}

abot_status abot_recovery_load_file(const abot_map *map, const char *path, abot_recovery **recovery,
                                    abot_error *error) {
    ABOT_REQUIRE(recovery, error);
    *recovery = NULL;
    void *snapshot;
    size_t size;
    ABOT_TRY(abot_snapshot_read_file(path, &snapshot, &size, error));
    abot_status status = abot_recovery_load(map, snapshot, size, recovery, error);
    free(snapshot);
    return abot_in_file(status, path, error);
}
