/* A life's snapshot in a file. Hosted. */
#include "motivation/motivation.h"

#include <stdlib.h>

abot_status abot_motivation_save_file(const abot_motivation *motivation, const char *path,
                                      abot_error *error) {
    ABOT_REQUIRE(motivation, error);
    return abot_snapshot_save_file(&abot_motivation_snapshot, motivation, path, error);
}

abot_status abot_motivation_load_file(const abot_motivation_design *design, const char *path,
                                      abot_motivation **motivation, abot_error *error) {
    ABOT_REQUIRE(motivation, error);
    *motivation = NULL;
    void *snapshot;
    size_t size;
    ABOT_TRY(abot_snapshot_read_file(path, &snapshot, &size, error));
    abot_status status = abot_motivation_load(design, snapshot, size, motivation, error);
    free(snapshot);
    return abot_in_file(status, path, error);
}
