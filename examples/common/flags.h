/* The command line of an example, described as a table. */
#ifndef EXAMPLES_FLAGS_H
#define EXAMPLES_FLAGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Set one of the four destinations. What it holds at the start is the default. */
typedef struct flag {
    const char *name, *placeholder, *help;
    bool *is_set;
    const char **text;
    uint64_t *count;
    double *number;
    double least, most; /* for a count or a number */
} flag;

/* The flags that every example takes. */
typedef struct common_flags {
    uint64_t seed, threads;
    const char *out;
} common_flags;

/* Handles --help, and fails on anything that is not in the table or in common_flags. */
common_flags parse_flags(int argc, char **argv, const char *purpose, const flag *flags,
                         size_t count);

/* The index of `word` among `choices`, which end with NULL, in any letter case; or failure. */
int parse_choice(const char *what, const char *word, const char *const *choices);

/* The same for a list with commas between its words, as a bit for each of up to 32 choices. */
uint32_t parse_choices(const char *what, const char *list, const char *const *choices);

#endif
