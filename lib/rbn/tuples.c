#include "rbn/tuples.h"

#include "base/random.h"

/* The slot that holds a tuple, or the empty one where it would go. */
static uint32_t *find_slot(const abot_tuples *tuples, const uint32_t *tuple) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < tuples->width; i++)
        hash = abot_scramble(hash ^ tuple[i]);
    for (;; hash++) {
        uint32_t *slot = &tuples->slots[hash & (tuples->slot_count - 1)];
        if (!*slot || !memcmp(abot_tuple(tuples, *slot - 1), tuple, tuples->width * sizeof *tuple))
            return slot;
    }
}

static bool grow(abot_tuples *tuples) {
    size_t slot_count = tuples->slot_count ? 2 * tuples->slot_count : 64;
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    free(tuples->slots);
    tuples->slots = slots;
    tuples->slot_count = slot_count;
    for (uint32_t number = 0; number < tuples->list.count; number++)
        *find_slot(tuples, abot_tuple(tuples, number)) = number + 1;
    return true;
}

bool abot_tuples_hold(const abot_tuples *tuples, const uint32_t *tuple) {
    return tuples->slots && *find_slot(tuples, tuple);
}

bool abot_tuples_add(abot_tuples *tuples, const uint32_t *tuple, uint32_t *number) {
    if (2 * tuples->list.count >= tuples->slot_count && !grow(tuples))
        return false;
    uint32_t *slot = find_slot(tuples, tuple);
    if (*slot == 0) {
        if (!abot_list_append(&tuples->list, tuple, 1, tuples->width * sizeof *tuple))
            return false;
        *slot = (uint32_t)tuples->list.count;
    }
    *number = *slot - 1;
    return true;
}

void abot_tuples_free(abot_tuples *tuples) {
    free(tuples->list.items);
    free(tuples->slots);
}
