/* A model's snapshot in a file. Hosted. */
#include "amm/amm.h"

#include <stdlib.h>

abot_status abot_amm_save_file(const abot_amm *amm, const char *path, abot_error *error) {
    ABOT_REQUIRE(amm, error);
    return abot_snapshot_save_file(&abot_amm_snapshot, amm, path, error);
}

abot_status abot_amm_load_file(const char *path, abot_amm **amm, abot_error *error) {
    ABOT_REQUIRE(amm, error);
    *amm = NULL;
    void *snapshot;
    size_t size;
    ABOT_TRY(abot_snapshot_read_file(path, &snapshot, &size, error));
    abot_status status = abot_amm_load(snapshot, size, amm, error);
    free(snapshot);
    return abot_in_file(status, path, error);
}
