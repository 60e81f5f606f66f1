/* Laying out a network, building it node by node, and describing it. */
#include "rbn/network.h"

#include "base/block.h"
#include "base/random.h"
#include "base/sized.h"
#include "rbn/kernel.h"

#define OLDEST_INFO ABOT_SIZE_THROUGH(abot_rbn_info, fingerprint)

abot_status abot_rbn_shape_add(abot_rbn_shape *shape, uint32_t count, uint32_t in_degree,
                               abot_error *error) {
    ABOT_TRY(abot_check_count("node_count", (uint64_t)shape->node_count + count, 1,
                              ABOT_RBN_MAX_NODES, error));
    ABOT_TRY(abot_check_count("in_degree", in_degree, 0, ABOT_RBN_MAX_IN_DEGREE, error));
    shape->node_count += count;
    if (in_degree > shape->max_in_degree)
        shape->max_in_degree = in_degree;
    shape->input_count += (uint64_t)count * in_degree;
    shape->entry_count += (uint64_t)count << in_degree;
    shape->table_bytes += (uint64_t)count * abot_table_bytes(in_degree);
    return abot_check_count("the tables' size in bytes", shape->table_bytes, 0,
                            ABOT_RBN_MAX_TABLE_BYTES, error);
}

abot_status abot_rbn_require_tables(const abot_rbn *rbn, abot_error *error) {
    if (!rbn->shape.most_terms)
        return ABOT_OK;
    return abot_fail_expected(error, ABOT_ERROR_LIMIT, "a rule",
                              "has too many inputs for the truth table that this needs",
                              rbn->shape.max_in_degree, ABOT_RBN_MAX_IN_DEGREE);
}

static const abot_rbn_kernel *kernel_for(const abot_rbn_shape *shape) {
    const abot_rbn_kernel *kernel = ABOT_PICK_KERNEL(abot_rbn_kernel, shape->isa);
    bool fits = shape->node_count >= kernel->fewest_nodes && shape->node_count <= VECTOR_NODES &&
                shape->max_in_degree <= VECTOR_IN_DEGREE;
    /* This is how a program for a microcontroller makes its fixed buffers serve on a computer. */
    bool wants_least_memory = shape->isa == ABOT_ISA_BASELINE && !shape->on_heap;
    return fits && kernel->compile && !wants_least_memory ? kernel : NULL;
}

/* Gives the place for the names' text. */
static char *lay_out(abot_rbn *rbn, abot_block *block) {
    const abot_rbn_shape *shape = &rbn->shape;
    uint64_t nodes = shape->node_count;
    abot_block_take(block, 1, sizeof *rbn);
    if (nodes <= UINT16_MAX + 1)
        rbn->narrow_inputs = abot_block_take(block, shape->input_count, sizeof(uint16_t));
    else
        rbn->wide_inputs = abot_block_take(block, shape->input_count, sizeof(uint32_t));
    rbn->tables = abot_block_take(block, shape->table_bytes, 1);
    if (shape->most_terms || shape->input_count != nodes * shape->max_in_degree) {
        rbn->input_starts = abot_block_take(block, nodes + 1, sizeof(uint32_t));
        rbn->table_starts = abot_block_take(block, nodes + 1, sizeof(uint32_t));
    }
    rbn->kernel = kernel_for(shape);
    if (rbn->kernel) {
        abot_block_align(block);
        rbn->program = abot_block_take(block, 1, sizeof *rbn->program);
    }
    if (shape->name_bytes)
        rbn->names = abot_block_take(block, nodes + 1, sizeof(char *));
    return abot_block_take(block, shape->name_bytes, 1);
}

abot_status abot_rbn_measure(const abot_rbn_shape *shape, size_t *size, abot_error *error) {
    ABOT_TRY(abot_check_count("node_count", shape->node_count, 1, ABOT_RBN_MAX_NODES, error));
    ABOT_TRY(abot_check_isa(shape->isa, error));
    abot_block block = {0};
    lay_out(&(abot_rbn){.shape = *shape}, &block);
    return abot_block_size(&block, "the network", size, error);
}

abot_rbn *abot_rbn_place(const abot_rbn_shape *shape, void *memory) {
    abot_rbn *rbn = memory;
    *rbn = (abot_rbn){.shape = *shape};
    char *name_text = lay_out(rbn, &(abot_block){.memory = memory});
    if (rbn->names)
        rbn->names[0] = name_text;
    if (rbn->input_starts)
        rbn->input_starts[0] = rbn->table_starts[0] = 0;
    return rbn;
}

unsigned char *abot_rbn_add_node(abot_rbn *rbn, uint32_t node, const uint32_t *inputs,
                                 uint32_t in_degree, uint32_t bytes) {
    if (rbn->input_starts) {
        rbn->input_starts[node + 1] = rbn->input_starts[node] + in_degree;
        rbn->table_starts[node + 1] = rbn->table_starts[node] + bytes;
    }
    abot_rbn_rule rule = abot_rbn_rule_of(rbn, node);
    for (uint32_t i = 0; i < in_degree; i++) {
        if (rbn->narrow_inputs)
            rbn->narrow_inputs[rule.first_input + i] = (uint16_t)inputs[i];
        else
            rbn->wide_inputs[rule.first_input + i] = inputs[i];
    }
    return memset(rule.table, 0, bytes);
}

void abot_rbn_name_node(abot_rbn *rbn, uint32_t node, const char *name, size_t length) {
    memcpy(rbn->names[node], name, length);
    rbn->names[node][length] = '\0';
    rbn->names[node + 1] = rbn->names[node] + length + 1;
}

void abot_rbn_finish(abot_rbn *rbn) {
    uint64_t hash = rbn->shape.node_count;
    for (uint32_t node = 0; node < rbn->shape.node_count; node++) {
        abot_rbn_rule rule = abot_rbn_rule_of(rbn, node);
        hash = abot_scramble(hash ^ rule.in_degree);
        for (uint32_t i = 0; i < rule.in_degree; i++)
            hash = abot_scramble(hash ^ abot_rbn_input(rbn, rule, i));
        for (uint32_t i = 0; i < rule.bytes; i++)
            hash = abot_scramble(hash ^ rule.table[i]);
    }
    rbn->fingerprint = hash;
    if (rbn->kernel && !rbn->kernel->compile(rbn, rbn->program)) {
        rbn->kernel = NULL;
        rbn->program = NULL;
    }
}

abot_status abot_rbn_get_info(const abot_rbn *rbn, abot_rbn_info *info, abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    const abot_rbn_shape *shape = &rbn->shape;
    abot_isa isa = rbn->kernel ? abot_isa_resolve(shape->isa) : ABOT_ISA_BASELINE;
    abot_rbn_info ours = {.node_count = shape->node_count,
                          .max_in_degree = shape->max_in_degree,
                          .isa = (int32_t)isa,
                          .input_count = shape->input_count,
                          .entry_count = shape->entry_count,
                          .fingerprint = rbn->fingerprint};
    return abot_sized_write("info", info, OLDEST_INFO, &ours, sizeof ours, error);
}

const char *abot_rbn_node_name(const abot_rbn *rbn, uint32_t node) {
    return rbn && rbn->names && node < rbn->shape.node_count ? rbn->names[node] : NULL;
}
