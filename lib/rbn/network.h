/* How a network is stored, and the steps by which each of its sources builds one. */
#ifndef ABOT_RBN_NETWORK_H
#define ABOT_RBN_NETWORK_H

#include <adaptbot/rbn.h>

#include "base/snapshot.h"
#include "rbn/formula.h"

typedef struct abot_rbn_kernel abot_rbn_kernel;
typedef struct abot_rbn_program abot_rbn_program;

/* All that decides how much memory a network takes. */
typedef struct abot_rbn_shape {
    uint32_t node_count, max_in_degree;
    uint32_t most_terms; /* of any formula; 0 if every rule is a table */
    int32_t isa;
    bool on_heap;
    uint64_t input_count, entry_count, table_bytes;
    uint64_t name_bytes; /* with their NULs; 0 if there are no names */
} abot_rbn_shape;

struct abot_rbn {
    abot_rbn_shape shape;
    uint64_t fingerprint;

    /* One of the two. Narrow inputs halve the memory of all but huge networks. */
    uint16_t *narrow_inputs;
    uint32_t *wide_inputs;
    /* A bit an entry; each node's begins a byte, and spare bits are 0. Formulas lie here too. */
    unsigned char *tables;
    /* For each node and one more; NULL if all are tables of the same in-degree. */
    uint32_t *input_starts, *table_starts;
    char **names; /* for each node and one more, or NULL */

    /* Only readers make formulas, and they set this, so that firmware links no code for them. */
    unsigned (*formula_value)(const abot_rbn_state *state, uint32_t node);

    /* NULL unless vectors step this network. */
    const abot_rbn_kernel *kernel;
    abot_rbn_program *program;
};

/* One node's inputs, and its table or formula. */
typedef struct abot_rbn_rule {
    uint32_t in_degree, first_input;
    unsigned char *table;
    uint32_t bytes;
} abot_rbn_rule;

static inline bool abot_is_formula(uint32_t in_degree) {
    return in_degree > ABOT_RBN_MAX_IN_DEGREE;
}

static inline abot_formula abot_rule_formula(abot_rbn_rule rule) {
    return (abot_formula){rule.table, rule.bytes / TERM_BYTES};
}

static inline uint32_t abot_table_bytes(uint32_t in_degree) {
    return ((1U << in_degree) + 7) / 8;
}

static inline unsigned abot_table_entry(const unsigned char *table, uint32_t index) {
    return (unsigned)table[index / 8] >> index % 8 & 1;
}

/* The entry must still be 0. */
static inline void abot_table_put(unsigned char *table, uint32_t index, bool entry) {
    table[index / 8] |= (unsigned char)(entry << index % 8);
}

static inline abot_rbn_rule abot_rbn_rule_of(const abot_rbn *rbn, uint32_t node) {
    uint32_t in_degree = rbn->shape.max_in_degree;
    if (!rbn->input_starts)
        return (abot_rbn_rule){in_degree, node * in_degree,
                               rbn->tables + (size_t)node * abot_table_bytes(in_degree),
                               abot_table_bytes(in_degree)};
    return (abot_rbn_rule){rbn->input_starts[node + 1] - rbn->input_starts[node],
                           rbn->input_starts[node], rbn->tables + rbn->table_starts[node],
                           rbn->table_starts[node + 1] - rbn->table_starts[node]};
}

static inline uint32_t abot_rbn_input(const abot_rbn *rbn, abot_rbn_rule rule, uint32_t which) {
    uint32_t at = rule.first_input + which;
    return rbn->narrow_inputs ? rbn->narrow_inputs[at] : rbn->wide_inputs[at];
}

/* Counts `count` more nodes of one in-degree, or refuses them if they pass a limit. */
abot_status abot_rbn_shape_add(abot_rbn_shape *shape, uint32_t count, uint32_t in_degree,
                               abot_error *error);

/* Likewise for one node, whose table or formula has so many bytes. Hosted. */
abot_status abot_rbn_shape_add_rule(abot_rbn_shape *shape, uint32_t in_degree, uint32_t bytes,
                                    abot_error *error);

/* Refuses a network with a formula, for work that needs every table. */
abot_status abot_rbn_require_tables(const abot_rbn *rbn, abot_error *error);

abot_status abot_rbn_measure(const abot_rbn_shape *shape, size_t *size, abot_error *error);

/* Two sources of networks. Each checks its argument and finds the shape, and can then fill one. */
abot_status abot_rbn_plan_random(const abot_rbn_options *given, abot_rbn_options *options,
                                 abot_rbn_shape *shape, abot_error *error);
void abot_rbn_fill_random(abot_rbn *rbn, const abot_rbn_options *options);
abot_status abot_rbn_plan_tables(const abot_rbn_tables *given, abot_rbn_tables *tables,
                                 abot_rbn_shape *shape, abot_error *error);
void abot_rbn_fill_tables(abot_rbn *rbn, const abot_rbn_tables *tables);

/* Building: place, or allocate, which is hosted; add and name each node in order; finish. */
abot_rbn *abot_rbn_place(const abot_rbn_shape *shape, void *memory);
abot_status abot_rbn_allocate(abot_rbn_shape shape, abot_rbn **rbn, abot_error *error);
/* Gives the `bytes` of the node's table or formula, all 0, to fill. */
unsigned char *abot_rbn_add_node(abot_rbn *rbn, uint32_t node, const uint32_t *inputs,
                                 uint32_t in_degree, uint32_t bytes);
void abot_rbn_name_node(abot_rbn *rbn, uint32_t node, const char *name, size_t length);
void abot_rbn_finish(abot_rbn *rbn);

/* Refuses inputs of one node that repeat or name no node. `first` is their index in "inputs". */
abot_status abot_rbn_check_inputs(const uint32_t *inputs, uint32_t in_degree, uint32_t node_count,
                                  size_t first, abot_error *error);

/* Of the pairs of entries that differ only in one input, how many differ in value. */
uint32_t abot_rbn_influence(abot_rbn_rule rule, uint32_t which);

/* A snapshot is one of these, and then each node: its in-degree, its inputs and its rule. */
typedef struct abot_rbn_saved_header {
    uint32_t node_count;
    int32_t isa;
    bool named;
} abot_rbn_saved_header;

typedef struct abot_rbn_saved_rule {
    const unsigned char *table;
    const char *name;
    uint32_t bytes, name_length;
} abot_rbn_saved_rule;

extern const abot_snapshot_kind abot_rbn_snapshot;
void abot_rbn_pass_header(abot_stream *stream, abot_rbn_saved_header *header);
void abot_rbn_pass_rule(abot_stream *stream, const abot_rbn_saved_header *header,
                        uint32_t in_degree, abot_rbn_saved_rule *rule);

#endif
