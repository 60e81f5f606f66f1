/* Reading a network's snapshot. Hosted. */
#include "rbn/network.h"

typedef struct saved_node {
    uint32_t in_degree, inputs[ABOT_RBN_MAX_IN_DEGREE];
    const unsigned char *table, *name;
    uint32_t name_length;
} saved_node;

/* Gives false if the node is cut off or impossible. */
static bool read_node(abot_reader *reader, uint32_t node_count, bool named, saved_node *node) {
    node->in_degree = abot_read_u32(reader);
    if (node->in_degree > ABOT_RBN_MAX_IN_DEGREE)
        return false;
    abot_read_u32s(reader, node->inputs, node->in_degree);
    node->table = abot_read_bytes(reader, abot_table_bytes(node->in_degree));
    node->name_length = named ? abot_read_u32(reader) : 0;
    node->name = abot_read_bytes(reader, node->name_length);
    if (reader->failed || (node->in_degree < 3 && node->table[0] >> (1 << node->in_degree)))
        return false;
    if (named && (node->name_length == 0 || memchr(node->name, 0, node->name_length)))
        return false;
    return abot_rbn_check_inputs(node->inputs, node->in_degree, node_count, 0, NULL) == ABOT_OK;
}

static abot_status allocate_for(abot_reader reader, uint32_t node_count, int32_t isa, bool named,
                                abot_rbn **rbn, abot_error *error) {
    abot_rbn_shape shape = {.isa = abot_isa_supported((abot_isa)isa) ? isa : ABOT_ISA_AUTO};
    for (uint32_t i = 0; i < node_count; i++) {
        saved_node node;
        if (!read_node(&reader, node_count, named, &node))
            return abot_fail_snapshot(error);
        ABOT_TRY(abot_rbn_shape_add(&shape, 1, node.in_degree, error));
        shape.name_bytes += named ? (uint64_t)node.name_length + 1 : 0;
    }
    ABOT_TRY(abot_snapshot_close(&reader, error));
    return abot_rbn_allocate(&shape, rbn, error);
}

abot_status abot_rbn_load(const void *snapshot, size_t size, abot_rbn **rbn, abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    *rbn = NULL;
    abot_reader reader;
    ABOT_TRY(abot_snapshot_open(&abot_rbn_snapshot, snapshot, size, &reader, error));
    uint32_t node_count = abot_read_u32(&reader);
    int32_t isa = (int32_t)abot_read_u32(&reader);
    uint32_t named = abot_read_u32(&reader);
    if (named > 1)
        return abot_fail_snapshot(error);
    ABOT_TRY(abot_blame_snapshot(allocate_for(reader, node_count, isa, named, rbn, error), error));

    saved_node node;
    for (uint32_t i = 0; i < node_count && read_node(&reader, node_count, named, &node); i++) {
        memcpy(abot_rbn_add_node(*rbn, i, node.inputs, node.in_degree), node.table,
               abot_table_bytes(node.in_degree));
        if (named)
            abot_rbn_name_node(*rbn, i, (const char *)node.name, node.name_length);
    }
    abot_rbn_finish(*rbn);
    return ABOT_OK;
}
