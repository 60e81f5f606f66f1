/* Networks from and to the caller's arrays. */
#include "rbn/network.h"

#include "base/array.h"
#include "base/block.h"
#include "base/sized.h"

#define OLDEST_TABLES ABOT_SIZE_THROUGH(abot_rbn_tables, names)

abot_status abot_rbn_check_inputs(const uint32_t *inputs, uint32_t in_degree, uint32_t node_count,
                                  size_t first, abot_error *error) {
    for (uint32_t i = 0; i < in_degree; i++) {
        if (inputs[i] >= node_count)
            return abot_fail_element(error, "inputs", first + i, "is not a node", inputs[i]);
        if (abot_array_holds(inputs, i, inputs[i]))
            return abot_fail_element(error, "inputs", first + i,
                                     "repeats another input of the same node", inputs[i]);
    }
    return ABOT_OK;
}

static abot_status find_shape(const abot_rbn_tables *tables, abot_rbn_shape *shape,
                              abot_error *error) {
    const uint32_t *in_degrees = tables->in_degrees;
    ABOT_TRY(abot_check_count("node_count", tables->node_count, 1, ABOT_RBN_MAX_NODES, error));
    ABOT_REQUIRE(in_degrees, error);
    *shape = (abot_rbn_shape){.isa = tables->isa};
    for (uint32_t node = 0; node < tables->node_count; node++) {
        ABOT_TRY(abot_at_index(
            abot_check_count("in_degrees", in_degrees[node], 0, ABOT_RBN_MAX_IN_DEGREE, error),
            node, error));
        ABOT_TRY(abot_rbn_shape_add(shape, 1, in_degrees[node], error));
        if (!tables->names)
            continue;
        if (!tables->names[node] || !tables->names[node][0])
            return abot_at_index(
                abot_fail(error, ABOT_ERROR_ARGUMENT, "names", "must not be NULL or empty"), node,
                error);
        shape->name_bytes += strlen(tables->names[node]) + 1;
    }
    ABOT_TRY(abot_check_length("input_count", tables->input_count, shape->input_count, error));
    return abot_check_length("entry_count", tables->entry_count, shape->entry_count, error);
}

static abot_status check_contents(const abot_rbn_tables *tables, abot_error *error) {
    const uint32_t *inputs = tables->inputs;
    const uint8_t *entries = tables->entries;
    ABOT_REQUIRE(entries, error);
    ABOT_TRY(abot_check_flags("entries", entries, (size_t)tables->entry_count, error));
    if (tables->input_count == 0)
        return ABOT_OK;
    ABOT_REQUIRE(inputs, error);
    for (size_t node = 0, first = 0; node < tables->node_count; first += tables->in_degrees[node++])
        ABOT_TRY(abot_rbn_check_inputs(inputs + first, tables->in_degrees[node], tables->node_count,
                                       first, error));
    return ABOT_OK;
}

abot_status abot_rbn_plan_tables(const abot_rbn_tables *given, abot_rbn_tables *tables,
                                 abot_rbn_shape *shape, abot_error *error) {
    *tables = (abot_rbn_tables){0};
    ABOT_TRY(abot_sized_read("tables", given, OLDEST_TABLES, tables, sizeof *tables, error));
    ABOT_TRY(abot_check_padding("tables", tables->padding, error));
    ABOT_TRY(find_shape(tables, shape, error));
    return check_contents(tables, error);
}

void abot_rbn_fill_tables(abot_rbn *rbn, const abot_rbn_tables *tables) {
    const abot_rbn_tables *t = tables;
    const uint8_t *entry = t->entries;
    for (uint32_t node = 0, first = 0; node < t->node_count; first += t->in_degrees[node++]) {
        uint32_t in_degree = t->in_degrees[node];
        unsigned char *table = abot_rbn_add_node(rbn, node, in_degree ? t->inputs + first : NULL,
                                                 in_degree, abot_table_bytes(in_degree));
        for (uint32_t index = 0; index < 1U << in_degree; index++)
            abot_table_put(table, index, *entry++);
        if (t->names)
            abot_rbn_name_node(rbn, node, t->names[node], strlen(t->names[node]));
    }
    abot_rbn_finish(rbn);
}

abot_status abot_rbn_size_from_tables(const abot_rbn_tables *tables, size_t *size,
                                      abot_error *error) {
    ABOT_REQUIRE(size, error);
    abot_rbn_tables checked;
    abot_rbn_shape shape;
    ABOT_TRY(abot_rbn_plan_tables(tables, &checked, &shape, error));
    return abot_rbn_measure(&shape, size, error);
}

abot_status abot_rbn_init_from_tables(void *memory, size_t memory_size,
                                      const abot_rbn_tables *tables, abot_rbn **rbn,
                                      abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    *rbn = NULL;
    abot_rbn_tables checked;
    abot_rbn_shape shape;
    size_t needed;
    ABOT_TRY(abot_rbn_plan_tables(tables, &checked, &shape, error));
    ABOT_TRY(abot_rbn_measure(&shape, &needed, error));
    ABOT_TRY(abot_check_memory(memory, memory_size, needed, error));
    *rbn = abot_rbn_place(&shape, memory);
    abot_rbn_fill_tables(*rbn, &checked);
    return ABOT_OK;
}

abot_status abot_rbn_get_tables(const abot_rbn *rbn, uint32_t *in_degrees, size_t node_count,
                                uint32_t *inputs, size_t input_count, uint8_t *entries,
                                size_t entry_count, abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    if (in_degrees)
        ABOT_TRY(abot_check_length("node_count", node_count, rbn->shape.node_count, error));
    if (inputs)
        ABOT_TRY(abot_check_length("input_count", input_count, rbn->shape.input_count, error));
    if (entries) {
        ABOT_TRY(abot_rbn_require_tables(rbn, error));
        ABOT_TRY(abot_check_length("entry_count", entry_count, rbn->shape.entry_count, error));
    }

    for (uint32_t node = 0; node < rbn->shape.node_count; node++) {
        abot_rbn_rule rule = abot_rbn_rule_of(rbn, node);
        if (in_degrees)
            in_degrees[node] = rule.in_degree;
        for (uint32_t i = 0; inputs && i < rule.in_degree; i++)
            *inputs++ = abot_rbn_input(rbn, rule, i);
        for (uint32_t index = 0; entries && index < 1U << rule.in_degree; index++)
            *entries++ = (uint8_t)abot_table_entry(rule.table, index);
    }
    return ABOT_OK;
}
