/* Boolean networks for tests, and a plain model of them that shares no code with the library. */
#ifndef TESTS_NETWORKS_H
#define TESTS_NETWORKS_H

#include "support/support.h"

abot_rbn_options network_options(uint32_t nodes, uint32_t in_degree, double bias, uint64_t seed);
abot_rbn *network_from(abot_rbn_options options);
abot_rbn *network_of_text(const char *bnet);

/* Each node has up to `most_inputs` inputs, itself among the choices. */
abot_rbn *ragged_network(uint32_t nodes, uint32_t most_inputs, abot_isa isa, uint64_t seed);

/* Each node copies the one before, and node 0 follows `feedback`. */
abot_rbn *shift_register(int nodes, const char *feedback);

abot_rbn_attractor attractor_at(const abot_rbn_attractors *attractors, uint32_t index);

/* Whether the library was built with CaDiCaL. */
bool has_solver(void);

abot_rbn_info info_of(const abot_rbn *rbn);
abot_rbn_state *state_for(const abot_rbn *rbn, uint32_t inputs, uint32_t outputs);

/* The tables, and a byte a node, which starts at 0. */
typedef struct plain_network {
    uint32_t nodes, *in_degrees, *inputs;
    uint8_t *entries, *values, *clamped;
    size_t *first_inputs, *first_entries;
} plain_network;

plain_network plain_copy(const abot_rbn *rbn);
void plain_free(plain_network *plain);
uint8_t plain_next(const plain_network *plain, uint32_t node);
void plain_step(plain_network *plain);
/* For up to 32 nodes, with bit i for node i. */
uint32_t plain_successor(plain_network *plain, uint32_t state);

/* Gives both the same random values. */
void scramble(abot_rbn_state *state, plain_network *plain, abot_random *random);
void assert_same_values(const abot_rbn_state *state, const plain_network *plain);

#endif
