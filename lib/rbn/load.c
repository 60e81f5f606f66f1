/* Opening a network's snapshot, and its files. Hosted. */
#include "rbn/network.h"

#include "base/list.h"
#include "base/snapshot_file.h"

typedef struct saved_node {
    uint32_t in_degree;
    abot_list inputs; /* room for them */
    abot_rbn_saved_rule rule;
} saved_node;

static bool is_possible(const abot_rbn_saved_header *header, const saved_node *node) {
    const abot_rbn_saved_rule *rule = &node->rule;
    const uint32_t *inputs = node->inputs.items;
    if (header->named && (rule->name_length == 0 || memchr(rule->name, 0, rule->name_length)))
        return false;
    if (!abot_is_formula(node->in_degree))
        return !(node->in_degree < 3 && rule->table[0] >> (1 << node->in_degree)) &&
               abot_rbn_check_inputs(inputs, node->in_degree, header->node_count, 0, NULL) ==
                   ABOT_OK;

    /* Repeated inputs would take long to find among so many, and do a formula no harm. */
    for (uint32_t i = 0; i < node->in_degree; i++)
        if (inputs[i] >= header->node_count)
            return false;
    abot_formula formula = {rule->table, rule->bytes / TERM_BYTES};
    return rule->bytes % TERM_BYTES == 0 && node->in_degree <= formula.count &&
           abot_formula_is_sound(formula, node->in_degree);
}

static abot_status read_node(abot_stream *s, const abot_rbn_saved_header *header, saved_node *node,
                             abot_error *error) {
    abot_pass_count(s, &node->in_degree, header->node_count);
    if (!abot_stream_has(s, node->in_degree, sizeof(uint32_t)))
        return abot_stream_close(s, error);
    if (!abot_list_reserve(&node->inputs, node->in_degree, sizeof(uint32_t)))
        return abot_fail_memory(error, "the network");
    abot_pass_u32s(s, node->inputs.items, node->in_degree);
    abot_rbn_pass_rule(s, header, node->in_degree, &node->rule);
    return s->failed ? abot_stream_close(s, error) : ABOT_OK;
}

/* Checks every node, on a copy of the stream, and adds up their sizes. */
static abot_status allocate_for(abot_stream s, const abot_rbn_saved_header *header,
                                saved_node *node, abot_rbn **rbn, abot_error *error) {
    abot_rbn_shape shape = {.isa = header->isa};
    for (uint32_t i = 0; i < header->node_count; i++) {
        ABOT_TRY(read_node(&s, header, node, error));
        if (!is_possible(header, node))
            return abot_fail_snapshot(error);
        ABOT_TRY(abot_rbn_shape_add_rule(&shape, node->in_degree, node->rule.bytes, error));
        shape.name_bytes += header->named ? (uint64_t)node->rule.name_length + 1 : 0;
    }
    ABOT_TRY(abot_stream_close(&s, error));
    return abot_rbn_allocate(shape, rbn, error);
}

/* `node` has grown to hold any of them. */
static void fill_network(abot_stream s, const abot_rbn_saved_header *header, saved_node *node,
                         abot_rbn *rbn) {
    const abot_rbn_saved_rule *rule = &node->rule;
    for (uint32_t i = 0; i < header->node_count; i++) {
        ABOT_CANNOT_FAIL(read_node(&s, header, node, NULL));
        memcpy(abot_rbn_add_node(rbn, i, node->inputs.items, node->in_degree, rule->bytes),
               rule->table, rule->bytes);
        if (header->named)
            abot_rbn_name_node(rbn, i, rule->name, rule->name_length);
    }
    abot_rbn_finish(rbn);
}

abot_status abot_rbn_load(const void *snapshot, size_t size, abot_rbn **rbn, abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    *rbn = NULL;
    abot_stream s;
    ABOT_TRY(abot_stream_open(&abot_rbn_snapshot, snapshot, size, &s, error));
    abot_rbn_saved_header header;
    abot_rbn_pass_header(&s, &header);
    saved_node node = {0};
    abot_status status = abot_blame_snapshot(allocate_for(s, &header, &node, rbn, error), error);
    if (status == ABOT_OK)
        fill_network(s, &header, &node, *rbn);
    free(node.inputs.items);
    return status;
}

ABOT_DEFINE_FILES(rbn, rbn)
