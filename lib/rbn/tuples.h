/* A set of tuples of 32-bit words, numbered as they are added. Start it as {width}. Hosted. */
#ifndef ABOT_RBN_TUPLES_H
#define ABOT_RBN_TUPLES_H

#include "base/list.h"

typedef struct abot_tuples {
    uint32_t width;
    abot_list list;
    uint32_t *slots; /* a hash table of numbers from 1 */
    size_t slot_count;
} abot_tuples;

static inline const uint32_t *abot_tuple(const abot_tuples *tuples, size_t number) {
    return (const uint32_t *)tuples->list.items + number * tuples->width;
}

bool abot_tuples_hold(const abot_tuples *tuples, const uint32_t *tuple);

/* Gives a tuple's number, which for a new one is the count before. False if memory runs out. */
bool abot_tuples_add(abot_tuples *tuples, const uint32_t *tuple, uint32_t *number);

void abot_tuples_free(abot_tuples *tuples);

#endif
