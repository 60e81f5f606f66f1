/* A search's snapshot in a file. */
#include "bayesopt/bayesopt.h"

#include <stdlib.h>

abot_status abot_bayesopt_save_file(const abot_bayesopt *bayesopt, const char *path,
                                    abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    return abot_snapshot_save_file(&abot_bayesopt_snapshot, bayesopt, path, error);
}

abot_status abot_bayesopt_load_file(const char *path, abot_bayesopt **bayesopt, abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    *bayesopt = NULL;
    void *snapshot;
    size_t size;
    ABOT_TRY(abot_snapshot_read_file(path, &snapshot, &size, error));
    abot_status status = abot_bayesopt_load(snapshot, size, bayesopt, error);
    free(snapshot);
    return abot_in_file(status, path, error);
}
