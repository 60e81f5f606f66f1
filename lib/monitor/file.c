/* A monitor's snapshot in a file. Hosted. */
#include "monitor/monitor.h"

#include <stdlib.h>

abot_status abot_monitor_save_file(const abot_monitor *monitor, const char *path,
                                   abot_error *error) {
    ABOT_REQUIRE(monitor, error);
    return abot_snapshot_save_file(&abot_monitor_snapshot, monitor, path, error);
}

abot_status abot_monitor_load_file(const char *path, abot_monitor **monitor, abot_error *error) {
    ABOT_REQUIRE(monitor, error);
    *monitor = NULL;
    void *snapshot;
    size_t size;
    ABOT_TRY(abot_snapshot_read_file(path, &snapshot, &size, error));
    abot_status status = abot_monitor_load(snapshot, size, monitor, error);
    free(snapshot);
    return abot_in_file(status, path, error);
}
