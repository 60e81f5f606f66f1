/* A model's snapshot in a file. */
#include "gp/gp.h"

#include <stdlib.h>

abot_status abot_gp_save_file(const abot_gp *gp, const char *path, abot_error *error) {
    ABOT_REQUIRE(gp, error);
    return abot_snapshot_save_file(&abot_gp_snapshot, gp, path, error);
}

abot_status abot_gp_load_file(const char *path, abot_gp **gp, abot_error *error) {
    ABOT_REQUIRE(gp, error);
    *gp = NULL;
    void *snapshot;
    size_t size;
    ABOT_TRY(abot_snapshot_read_file(path, &snapshot, &size, error));
    abot_status status = abot_gp_load(snapshot, size, gp, error);
    free(snapshot);
    return abot_in_file(status, path, error);
}
