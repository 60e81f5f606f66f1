/* Searching short arrays. */
#ifndef ABOT_BASE_ARRAY_H
#define ABOT_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool abot_array_holds(const uint32_t *items, size_t count, uint32_t item) {
    for (size_t i = 0; i < count; i++)
        if (items[i] == item)
            return true;
    return false;
}

#endif
