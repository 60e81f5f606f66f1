/*
 * Stepping a small network in vector registers.
 *
 * The values are the bits of 64 bytes: four quarters of 16 bytes, each with eight planes, one for
 * each bit of a byte. Without AVX2, switches fetch the nodes' inputs (switches.h).
 *
 * With it, a byte shuffle fetches an input for all the nodes of a plane, but only from
 * one quarter. So each node is assigned a lane where the kernel looks in the right quarters
 * (lane_assignment.c). That makes the program routed; an unrouted one looks in all four.
 */
#ifndef ABOT_RBN_KERNEL_H
#define ABOT_RBN_KERNEL_H

#include "base/isa.h"
#include "rbn/network.h"
#include "rbn/switches.h"

enum {
    VECTOR_IN_DEGREE = 3,
    PLANES = 8,
    QUARTERS = 4,
    QUARTER_BYTES = 16,
    STATE_BYTES = QUARTERS * QUARTER_BYTES,
    VECTOR_NODES = PLANES * STATE_BYTES
};

/*
 * Where each plane looks for its three inputs. A route is the input's quarter xor the node's own.
 * These are the four likeliest triples, and four that serve any two inputs from one quarter.
 */
static const uint8_t plane_routes[PLANES][VECTOR_IN_DEGREE] = {
    {0, 0, 2}, {2, 2, 1}, {0, 2, 1}, {0, 2, 3}, {0, 1, 3}, {2, 1, 3}, {1, 1, 3}, {0, 3, 3}};

/* For each byte of a plane, a bit to fetch. */
typedef struct abot_rbn_fetch {
    /* The byte within its quarter. An unrouted program has the route in bits 7 and 6. */
    uint8_t byte[STATE_BYTES];
    uint8_t mask[STATE_BYTES];
} abot_rbn_fetch;

struct abot_rbn_program {
    union {
        abot_rbn_fetch fetches[PLANES][VECTOR_IN_DEGREE];
        abot_rbn_switches switches;
    };
    /* The tables as sums, modulo 2, of products of negated inputs: bit i of the index is input i.
     */
    uint8_t terms[1 << VECTOR_IN_DEGREE][STATE_BYTES];
    uint16_t places[VECTOR_NODES]; /* each node's byte times 8, plus its plane */
    bool routed;
    void (*step)(abot_rbn_state *state, uint64_t steps);
    void (*drive)(abot_rbn_state *state, uint64_t inputs);
};

/* How the inputs reach their nodes. Inputs whose nodes share a byte go in separate rounds. */
typedef struct abot_rbn_scatter {
    uint8_t overwritten[STATE_BYTES];
    uint8_t ones[STATE_BYTES]; /* the nodes that `inputs` set to 1 */
    struct abot_rbn_round {
        abot_rbn_fetch fetch;
        uint8_t target[STATE_BYTES];
    } rounds[PLANES];
    uint64_t inputs; /* the latest */
    uint32_t round_count;
} abot_rbn_scatter;

struct abot_rbn_kernel {
    /* NULL for a processor without vectors. Gives false if it cannot serve the network's wiring. */
    bool (*compile)(const abot_rbn *rbn, abot_rbn_program *program);
    uint32_t fewest_nodes; /* for which it is worth using */
};

ABOT_DECLARE_KERNEL(abot_rbn_kernel, abot_rbn_kernel);

/* Only the vector kernels refer to these, so a linker can drop them where there are none. */
void abot_rbn_compile_shuffles(const abot_rbn *rbn, abot_rbn_program *program);
bool abot_rbn_compile_switches(const abot_rbn *rbn, abot_rbn_program *program);

#endif
