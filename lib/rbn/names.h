/* A set of names, numbered as they are added. It borrows their text. Start it as {0}. Hosted. */
#ifndef ABOT_RBN_NAMES_H
#define ABOT_RBN_NAMES_H

#include "base/error.h"
#include "base/list.h"

typedef struct abot_names {
    abot_list texts; /* of abot_text */
    uint32_t *slots; /* a hash table of numbers from 1 */
    size_t slot_count;
} abot_names;

/* Gives a name's number, which for a new name is the count before. */
abot_status abot_names_add(abot_names *names, abot_text name, uint32_t *number, abot_error *error);

static inline abot_text abot_names_text(const abot_names *names, uint32_t number) {
    return ((const abot_text *)names->texts.items)[number];
}

void abot_names_free(abot_names *names);

#endif
