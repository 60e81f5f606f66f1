/* The fields of a network's snapshot, and saving it. Loading needs the heap: see load.c. */
#include "rbn/network.h"

void abot_rbn_pass_header(abot_stream *s, abot_rbn_saved_header *header) {
    abot_pass_u32(s, &header->node_count);
    abot_pass_isa(s, &header->isa);
    abot_pass_bool(s, &header->named);
}

void abot_rbn_pass_rule(abot_stream *s, const abot_rbn_saved_header *header, uint32_t in_degree,
                        abot_rbn_saved_rule *rule) {
    if (abot_is_formula(in_degree)) {
        abot_stream_require(s, s->version >= 2);
        abot_pass_count(s, &rule->bytes, ABOT_RBN_MAX_TABLE_BYTES);
    } else {
        rule->bytes = abot_table_bytes(in_degree);
    }
    rule->table = abot_pass_view(s, rule->table, rule->bytes);
    if (header->named) {
        abot_pass_u32(s, &rule->name_length);
        rule->name = abot_pass_view(s, rule->name, rule->name_length);
    }
}

static void save_network(abot_stream *s, void *handle) {
    const abot_rbn *rbn = handle;
    abot_rbn_saved_header header = {rbn->shape.node_count, rbn->shape.isa, rbn->names != NULL};
    abot_rbn_pass_header(s, &header);
    for (uint32_t node = 0; node < rbn->shape.node_count; node++) {
        abot_rbn_rule rule = abot_rbn_rule_of(rbn, node);
        abot_pass_u32(s, &rule.in_degree);
        for (uint32_t i = 0; i < rule.in_degree; i++)
            abot_pass_u32(s, &(uint32_t){abot_rbn_input(rbn, rule, i)});
        abot_rbn_saved_rule saved = {.table = rule.table, .bytes = rule.bytes};
        if (rbn->names) {
            saved.name = rbn->names[node];
            saved.name_length = (uint32_t)strlen(saved.name);
        }
        abot_rbn_pass_rule(s, &header, rule.in_degree, &saved);
    }
}

const abot_snapshot_kind abot_rbn_snapshot = {.tag = {'R', 'B', 'N', ' '},
                                              .version = 2,
                                              .wrong_kind = "is not of a Boolean network",
                                              .pass = save_network};

abot_status abot_rbn_save(const abot_rbn *rbn, void *buffer, size_t capacity, size_t *size,
                          abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    return abot_snapshot_save(&abot_rbn_snapshot, rbn, buffer, capacity, size, error);
}
