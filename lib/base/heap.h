/* The two halves of a `_create` that is built on `_size` and `_init`. Hosted. */
#ifndef ABOT_BASE_HEAP_H
#define ABOT_BASE_HEAP_H

#include "base/error.h"

#include <stdlib.h>

static inline abot_status abot_allocate(const char *subject, size_t size, void **memory,
                                        abot_error *error) {
    *memory = malloc(size);
    return *memory ? ABOT_OK : abot_fail_memory(error, subject);
}

static inline abot_status abot_free_on_failure(abot_status status, void *memory) {
    if (status != ABOT_OK)
        free(memory);
    return status;
}

#endif
