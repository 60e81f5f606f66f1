#include "rbn/names.h"

#include "base/random.h"

/* The slot that holds a name, or the empty one where it would go. */
static uint32_t *find_slot(const abot_names *names, abot_text name) {
    uint64_t hash = 0;
    for (size_t i = 0; i < name.length; i++)
        hash = abot_scramble(hash ^ (unsigned char)name.start[i]);
    for (;; hash++) {
        uint32_t *slot = &names->slots[hash & (names->slot_count - 1)];
        if (*slot == 0)
            return slot;
        abot_text held = abot_names_text(names, *slot - 1);
        if (held.length == name.length && memcmp(held.start, name.start, name.length) == 0)
            return slot;
    }
}

static bool grow(abot_names *names) {
    size_t slot_count = names->slot_count ? 2 * names->slot_count : 64;
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    free(names->slots);
    names->slots = slots;
    names->slot_count = slot_count;
    for (uint32_t number = 0; number < names->texts.count; number++)
        *find_slot(names, abot_names_text(names, number)) = number + 1;
    return true;
}

abot_status abot_names_add(abot_names *names, abot_text name, uint32_t *number, abot_error *error) {
    if (2 * names->texts.count >= names->slot_count && !grow(names))
        return abot_fail_memory(error, "the list of names");
    uint32_t *slot = find_slot(names, name);
    if (*slot == 0) {
        if (!abot_list_append(&names->texts, &name, 1, sizeof name))
            return abot_fail_memory(error, "the list of names");
        *slot = (uint32_t)names->texts.count;
    }
    *number = *slot - 1;
    return ABOT_OK;
}

void abot_names_free(abot_names *names) {
    free(names->texts.items);
    free(names->slots);
}
