/* The best candidate so far in each cell of a grid. Only filled cells take memory. */
#ifndef ABOT_ELITES_ARCHIVE_H
#define ABOT_ELITES_ARCHIVE_H

#include <adaptbot/map.h>

#include <stdbool.h>

typedef struct abot_slot {
    uint64_t key; /* the cell plus one; 0 is an empty slot */
    uint32_t row;
} abot_slot;

typedef struct abot_archive {
    const abot_space *space;
    uint64_t cells;
    uint64_t out_of_range;

    /* The elites, in the order in which their cells were filled. */
    size_t count, capacity;
    double *parameters, *descriptors, *scores;

    /* From cell to row: open addressing, a power of two in size, at most half full. */
    abot_slot *slots;
    size_t slot_count;
} abot_archive;

abot_status abot_archive_start(abot_archive *archive, const abot_space *space, abot_error *error);
void abot_archive_free(abot_archive *archive);

/* Makes room for `more` offers, so that a batch goes in whole or not at all. */
abot_status abot_archive_reserve(abot_archive *archive, size_t more, abot_error *error);

/* Offers a finite candidate, for which room has been reserved. */
void abot_archive_offer(abot_archive *archive, const double *parameters, const double *descriptors,
                        double score);

#endif
