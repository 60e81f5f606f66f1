/* How the attractors that either search finds are stored. */
#ifndef ABOT_RBN_ATTRACTORS_H
#define ABOT_RBN_ATTRACTORS_H

#include <adaptbot/rbn.h>

#include "base/list.h"

/* The limits on both searches keep all of these within 32 bits. */
typedef struct abot_cycle {
    uint32_t first, length;       /* its part of `states`, counted in states */
    uint32_t basin, lowest_state; /* 0 unless the search was exhaustive */
} abot_cycle;

struct abot_rbn_attractors {
    abot_list cycles; /* of abot_cycle */
    abot_list states; /* of `words` uint32_t each */
    uint32_t words;
};

#endif
