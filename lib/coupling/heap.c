/* Controllers on the heap. */
#include "coupling/coupling.h"

#include <stdlib.h>

abot_status abot_coupling_create(const abot_rbn *rbn, const abot_coupling_options *options,
                                 abot_coupling **coupling, abot_error *error) {
    ABOT_REQUIRE(coupling, error);
    *coupling = NULL;
    size_t size;
    ABOT_TRY(abot_coupling_size(rbn, options, &size, error));
    void *memory = malloc(size);
    if (!memory)
        return abot_fail_memory(error, "the controller");
    abot_status status = abot_coupling_init(memory, size, rbn, options, coupling, error);
    if (status == ABOT_OK)
        (*coupling)->on_heap = true;
    else
        free(memory);
    return status;
}

abot_status abot_coupling_load(const abot_rbn *rbn, const void *snapshot, size_t size,
                               abot_coupling **coupling, abot_error *error) {
    ABOT_REQUIRE(coupling, error);
    *coupling = NULL;
    abot_saved_coupling saved;
    ABOT_TRY(abot_coupling_open(rbn, snapshot, size, &saved, error));
    void *memory = malloc(saved.size);
    if (!memory)
        return abot_fail_memory(error, "the controller");
    *coupling = abot_coupling_resume(&saved, memory);
    (*coupling)->on_heap = true;
    return ABOT_OK;
}

void abot_coupling_destroy(abot_coupling *coupling) {
    if (coupling && coupling->on_heap)
        free(coupling);
}
