/* The names in a design, searched where they lie so that no memory is needed. */
#ifndef ABOT_MOTIVATION_NAMES_H
#define ABOT_MOTIVATION_NAMES_H

#include <adaptbot/motivation.h>

#include <stdbool.h>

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

/* Some text, which need not end in a NUL. */
typedef struct motivation_word {
    const char *start;
    size_t length;
} motivation_word;

motivation_directory abot_motivation_directory_of(const abot_motivation_design *design);
motivation_word abot_motivation_word_of(const char *text); /* NULL is empty */
motivation_word abot_motivation_name(const motivation_names *names, size_t index);

/* The number of the first part with a name, or -1. */
int32_t abot_motivation_find(const motivation_names *names, motivation_word name);

/* Refuses a name that is malformed or repeated. */
abot_status abot_motivation_check_names(const motivation_names *names, abot_error *error);

/* Takes the next item off a list; false at its end. A leading "!" is split off if asked for. */
bool abot_motivation_next_item(const char **list, motivation_word *item, bool *is_negated);

/* Adds the part and the name at fault to a failure. */
abot_status abot_motivation_blame(abot_status status, size_t index, motivation_word name,
                                  abot_error *error);

#endif
