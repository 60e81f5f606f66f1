/* An array that grows on the heap. Start it as {0}, and free its items when done. */
#ifndef ABOT_BASE_LIST_H
#define ABOT_BASE_LIST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct abot_list {
    void *items;
    size_t count, capacity;
} abot_list;

/* Makes room for `count` items in all. On failure the list is as it was. */
static inline bool abot_list_reserve(abot_list *list, size_t count, size_t item_size) {
    if (count <= list->capacity)
        return true;
    if (count > PTRDIFF_MAX / 2 / item_size)
        return false;
    size_t capacity = count + count / 2;
    void *items = realloc(list->items, capacity * item_size);
    if (!items)
        return false;
    list->items = items;
    list->capacity = capacity;
    return true;
}

static inline bool abot_list_append(abot_list *list, const void *items, size_t count,
                                    size_t item_size) {
    if (count == 0)
        return true;
    if (!abot_list_reserve(list, list->count + count, item_size))
        return false;
    memcpy((unsigned char *)list->items + list->count * item_size, items, count * item_size);
    list->count += count;
    return true;
}

#endif
