/* A controller's snapshot in a file. Hosted. */
#include "coupling/coupling.h"

#include <stdlib.h>

abot_status abot_coupling_save_file(const abot_coupling *coupling, const char *path,
                                    abot_error *error) {
    ABOT_REQUIRE(coupling, error);
    return abot_snapshot_save_file(&abot_coupling_snapshot, coupling, path, error);
}

abot_status abot_coupling_load_file(const abot_rbn *rbn, const char *path, abot_coupling **coupling,
                                    abot_error *error) {
    ABOT_REQUIRE(coupling, error);
    *coupling = NULL;
    void *snapshot;
    size_t size;
    ABOT_TRY(abot_snapshot_read_file(path, &snapshot, &size, error));
    abot_status status = abot_coupling_load(rbn, snapshot, size, coupling, error);
    free(snapshot);
    return abot_in_file(status, path, error);
}
