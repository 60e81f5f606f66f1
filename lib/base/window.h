/*
 * A small hash table on the stack, for checks that must end before the caller's memory is touched.
 * Such a check takes its items a window at a time, and compares each window with all the items.
 */
#ifndef ABOT_BASE_WINDOW_H
#define ABOT_BASE_WINDOW_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    /* 24 KB where stacks and inputs are large, and 384 bytes on a microcontroller. */
    ABOT_WINDOW_BITS = SIZE_MAX > UINT32_MAX ? 11 : 5,
    ABOT_WINDOW_SLOTS = 1 << ABOT_WINDOW_BITS,
    ABOT_WINDOW_KEYS = ABOT_WINDOW_SLOTS / 2 /* the most that may be added */
};

typedef struct abot_window {
    uint64_t keys[ABOT_WINDOW_SLOTS];
    uint32_t values[ABOT_WINDOW_SLOTS]; /* 0 where a slot is empty */
    uint32_t count;
} abot_window;

static inline void abot_window_clear(abot_window *window) {
    memset(window, 0, sizeof *window);
}

/* A key's value, which is 0 if it has not been added. */
static inline uint32_t *abot_window_find(abot_window *window, uint64_t key) {
    uint32_t at = (uint32_t)(key * 0x9e3779b97f4a7c15 >> (64 - ABOT_WINDOW_BITS));
    while (window->values[at] && window->keys[at] != key)
        at = (at + 1) % ABOT_WINDOW_SLOTS;
    return &window->values[at];
}

/* Gives a new key a value above 0. A key that is there already keeps its own. */
static inline void abot_window_add(abot_window *window, uint64_t key, uint32_t value) {
    uint32_t *place = abot_window_find(window, key);
    if (*place)
        return;
    *place = value;
    window->keys[place - window->values] = key;
    window->count++;
}

#endif
