/* The names in a design, searched where they lie so that no memory is needed. */
#ifndef ABOT_MOTIVATION_NAMES_H
#define ABOT_MOTIVATION_NAMES_H

#include <adaptbot/motivation.h>

#include "base/error.h"

/* The names of one kind of part. */
typedef struct motivation_names {
    const char *subject;
    const void *parts;
    size_t stride, offset; /* of the parts, and of the name within each */
    uint32_t count;
} motivation_names;

typedef struct motivation_directory {
    motivation_names variables, motives, behaviours, conditions, actuators;
} motivation_directory;

motivation_directory abot_motivation_directory_of(const abot_motivation_design *design);
abot_text abot_motivation_word_of(const char *text); /* NULL is empty */
abot_text abot_motivation_name(const motivation_names *names, size_t index);

/* The number of the first part with a name, or -1. */
int32_t abot_motivation_find(const motivation_names *names, abot_text name);

/* Refuses a name that is malformed or repeated. */
abot_status abot_motivation_check_names(const motivation_names *names, abot_error *error);

/* Takes the next item off a list; false at its end. A leading "!" is split off if asked for. */
bool abot_motivation_next_item(const char **list, abot_text *item, bool *is_negated);

/* Adds the part and the name at fault to a failure. */
abot_status abot_motivation_blame(abot_status status, size_t index, abot_text name,
                                  abot_error *error);

#endif
