/*
 * Steps of a network as a circuit of one kind of gate, which chooses between two wires by a third.
 * Constants are folded and equal gates shared, as in "Robust Boolean Reasoning for Equivalence
 * Checking and Functional Property Verification". Hosted.
 */
#ifndef ABOT_RBN_CIRCUIT_H
#define ABOT_RBN_CIRCUIT_H

#include "rbn/network.h"
#include "rbn/progress.h"
#include "rbn/tuples.h"

/* Twice its source's number, plus 1 if negated. The sources are false, the nodes, and the gates. */
typedef uint32_t abot_wire;

enum {
    WIRE_FALSE,
    WIRE_TRUE
};

/* A gate is a tuple of wires. Only its last can be constant, and it is then `SELECT & HIGH`. */
enum {
    GATE_SELECT,
    GATE_HIGH,
    GATE_LOW,
    GATE_WIRES
};

typedef struct abot_circuit {
    uint32_t node_count;
    abot_tuples gates;  /* each after those that it reads */
    abot_wire *outputs; /* each node's value after the steps */
    abot_status status; /* once this is a failure, gates are no longer added */
} abot_circuit;

static inline abot_wire abot_node_wire(uint32_t node) {
    return 2 * (node + 1);
}

/* That of the gate after the last is the number of wires. */
static inline abot_wire abot_gate_wire(const abot_circuit *circuit, size_t gate) {
    return abot_node_wire(circuit->node_count + (uint32_t)gate);
}

/* Makes the circuit of no steps. Free it even if this fails. */
abot_status abot_circuit_start(abot_circuit *circuit, uint32_t node_count, abot_error *error);

/* Makes the circuit of one step, likewise. */
abot_status abot_circuit_of_network(abot_circuit *circuit, const abot_rbn *rbn,
                                    abot_rbn_progress *progress, abot_error *error);

/* Feeds the outputs through a copy of `step`. `copies` is room for each of that one's wires. */
abot_status abot_circuit_extend(abot_circuit *circuit, const abot_circuit *step, abot_wire *copies,
                                abot_error *error);

void abot_circuit_free(abot_circuit *circuit);

#endif
