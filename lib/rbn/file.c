/* A network's snapshot in a file. Hosted. */
#include "rbn/network.h"

#include <stdlib.h>

abot_status abot_rbn_save_file(const abot_rbn *rbn, const char *path, abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    return abot_snapshot_save_file(&abot_rbn_snapshot, rbn, path, error);
}

abot_status abot_rbn_load_file(const char *path, abot_rbn **rbn, abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    *rbn = NULL;
    void *snapshot;
    size_t size;
    ABOT_TRY(abot_snapshot_read_file(path, &snapshot, &size, error));
    abot_status status = abot_rbn_load(snapshot, size, rbn, error);
    free(snapshot);
    return abot_in_file(status, path, error);
}
