/* The attractors found so far, and finding more by running the network, 64 states at a time. */
#ifndef ABOT_RBN_CENSUS_H
#define ABOT_RBN_CENSUS_H

#include "rbn/attractors.h"
#include "rbn/circuit.h"

typedef struct abot_census {
    abot_circuit step;
    abot_tuples states;         /* of every attractor, each in the order visited from its lowest */
    abot_list cycles;           /* of abot_cycle */
    abot_rbn_progress progress; /* its total is the most states to list */
    abot_random random;
    uint64_t steps; /* for which the network has been run */
    /* Each bit of these words is one walk's. */
    uint64_t *wires;                    /* for each wire of `step` */
    uint64_t *hare, *tortoise, *tracer; /* for each node */
    uint32_t *state, *lowest;           /* room for a state each */
} abot_census;

/* Free it even if this fails. */
abot_status abot_census_start(abot_census *census, const abot_rbn *rbn, abot_rbn_progress progress,
                              abot_error *error);

/* Adds the attractor that `start` reaches, if it is new, and any others that are easily found. */
abot_status abot_census_explore(abot_census *census, const uint32_t *start, abot_error *error);

/* Counts the steps from `start` to its attractor, which must be known. */
abot_status abot_census_distance(abot_census *census, const uint32_t *start, uint32_t *steps,
                                 abot_error *error);

/* Hands over the attractors, in order. */
abot_status abot_census_finish(abot_census *census, abot_rbn_attractors **attractors,
                               abot_error *error);

void abot_census_free(abot_census *census);

static inline uint32_t abot_state_bit(const uint32_t *state, uint32_t node) {
    return state[node / 32] >> node % 32 & 1;
}

#endif
