/* How a state is stored. */
#ifndef ABOT_RBN_STATE_H
#define ABOT_RBN_STATE_H

#include "rbn/kernel.h"

/*
 * A node's place is its byte times 8, plus its bit. With a vector kernel the program gives it;
 * otherwise each node has bit 0 of a byte to itself, which is the fastest to look up.
 */
struct abot_rbn_state {
    const abot_rbn *rbn;
    unsigned char *values, *scratch; /* `bytes` each */
    unsigned char *clamped;          /* a bit a node: see abot_rbn_clamp_place() */
    uint32_t bytes, clamp_count;
    uint32_t input_count, output_count;
    uint32_t *input_places, *output_places; /* an input's may be ABOT_RBN_NO_NODE */
    abot_rbn_scatter *scatter; /* only with a kernel, and one word each of inputs and outputs */
    uint64_t *formula_inputs;  /* room to evaluate the network's formulas, if it has any */
    abot_formula_frame *frames;
    bool on_heap;
};

static inline uint32_t abot_rbn_place_of(const abot_rbn *rbn, uint32_t node) {
    return rbn->program ? rbn->program->places[node] : node * 8;
}

static inline unsigned abot_place_get(const unsigned char *bytes, uint32_t place) {
    return abot_table_entry(bytes, place);
}

static inline void abot_place_set(unsigned char *bytes, uint32_t place, unsigned value) {
    bytes[place / 8] ^= (unsigned char)((abot_place_get(bytes, place) ^ value) << place % 8);
}

/* Clamps are packed even where values are not, which saves a small robot 7 bits a node. */
static inline uint32_t abot_rbn_clamp_place(const abot_rbn_state *state, uint32_t place) {
    return state->rbn->program ? place : place / 8;
}

static inline void abot_rbn_overwrite(abot_rbn_state *state, uint32_t place, unsigned value) {
    if (!abot_place_get(state->clamped, abot_rbn_clamp_place(state, place)))
        abot_place_set(state->values, place, value);
}

/* Checks a list of nodes, where NULL stands for all of them. */
abot_status abot_rbn_check_nodes(const abot_rbn_state *state, const uint32_t *nodes, size_t count,
                                 abot_error *error);

/* The next value of a node whose rule is a formula. Hosted. */
unsigned abot_rbn_formula_value(const abot_rbn_state *state, uint32_t node);

/* abot_rbn_state_step(), unchecked. */
void abot_rbn_advance(abot_rbn_state *state, uint64_t steps);

#endif
