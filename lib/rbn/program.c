/* Turns a network into the tables that a vector kernel follows. */
#include "rbn/lane_assignment.h"

enum {
    ENTRIES = 1 << VECTOR_IN_DEGREE
};

static abot_rbn_gate gate_of(const abot_rbn *rbn, uint32_t node) {
    abot_rbn_rule rule = abot_rbn_rule_of(rbn, node);
    abot_rbn_gate gate = {0};
    for (uint32_t i = 0; i < rule.in_degree; i++) {
        if (abot_rbn_influence(rule, i) == 0)
            continue;
        gate.inputs[gate.in_degree] = (uint16_t)abot_rbn_input(rbn, rule, i);
        gate.strides[gate.in_degree++] = (uint8_t)(1 << (rule.in_degree - 1 - i));
    }
    return gate;
}

/* Gives each input to a fetch that can reach it, and notes its stride there. */
static void write_fetches(abot_rbn_program *program, const abot_rbn_gate *gate, unsigned place,
                          unsigned strides[VECTOR_IN_DEGREE]) {
    unsigned byte = place / 8, plane = place % 8;
    for (unsigned i = 0; i < gate->in_degree; i++) {
        unsigned source = program->places[gate->inputs[i]];
        unsigned route = (source / 8 ^ byte) / QUARTER_BYTES;
        for (unsigned slot = 0; slot < VECTOR_IN_DEGREE; slot++) {
            if (strides[slot] || (program->routed && plane_routes[plane][slot] != route))
                continue;
            abot_rbn_fetch *fetch = &program->fetches[plane][slot];
            fetch->byte[byte] =
                (uint8_t)(source / 8 % QUARTER_BYTES | (program->routed ? 0 : route << 6));
            fetch->mask[byte] = (uint8_t)(1 << source % 8);
            strides[slot] = gate->strides[i];
            break;
        }
    }
}

/*
 * The algebraic normal form, by the Moebius transform. A term's coefficient is the sum, modulo 2,
 * of the entries at which only its inputs, or fewer, are 0.
 */
static void write_terms(abot_rbn_program *program, const unsigned char *table, unsigned place,
                        const unsigned strides[VECTOR_IN_DEGREE]) {
    for (unsigned zeros = 0; zeros < ENTRIES; zeros++) {
        unsigned index = 0;
        for (unsigned slot = 0; slot < VECTOR_IN_DEGREE; slot++)
            index += zeros >> slot & 1 ? 0 : strides[slot];
        for (unsigned term = zeros; term < ENTRIES; term = (term + 1) | zeros)
            program->terms[term][place / 8] ^=
                (uint8_t)(abot_table_entry(table, index) << place % 8);
    }
}

static void start_program(const abot_rbn *rbn, abot_rbn_gate *gates, abot_rbn_program *program) {
    for (uint32_t node = 0; node < rbn->shape.node_count; node++)
        gates[node] = gate_of(rbn, node);
    memset(program, 0, sizeof *program);
}

bool abot_rbn_compile_switches(const abot_rbn *rbn, abot_rbn_program *program) {
    abot_rbn_gate gates[VECTOR_NODES] = {0};
    start_program(rbn, gates, program);
    if (!abot_rbn_set_switches(gates, rbn->shape.node_count, program))
        return false;
    for (uint32_t node = 0; node < rbn->shape.node_count; node++) {
        const uint8_t *strides = gates[node].strides;
        write_terms(program, abot_rbn_rule_of(rbn, node).table, program->places[node],
                    (unsigned[]){strides[0], strides[1], strides[2]});
    }
    return true;
}

void abot_rbn_compile_shuffles(const abot_rbn *rbn, abot_rbn_program *program) {
    abot_rbn_gate gates[VECTOR_NODES] = {0};
    uint32_t count = rbn->shape.node_count;
    start_program(rbn, gates, program);
    program->routed = abot_rbn_assign_lanes(gates, count, program->places);
    for (uint32_t node = 0; node < count; node++) {
        unsigned strides[VECTOR_IN_DEGREE] = {0}, place = program->places[node];
        write_fetches(program, &gates[node], place, strides);
        write_terms(program, abot_rbn_rule_of(rbn, node).table, place, strides);
    }
}
