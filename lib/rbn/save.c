/* Writing a network's snapshot. */
#include "rbn/network.h"

static void write_network(abot_writer *writer, const void *handle) {
    const abot_rbn *rbn = handle;
    abot_write_u32(writer, rbn->shape.node_count);
    abot_write_u32(writer, (uint32_t)rbn->shape.isa);
    abot_write_u32(writer, rbn->names != NULL);
    for (uint32_t node = 0; node < rbn->shape.node_count; node++) {
        abot_rbn_rule rule = abot_rbn_rule_of(rbn, node);
        abot_write_u32(writer, rule.in_degree);
        for (uint32_t i = 0; i < rule.in_degree; i++)
            abot_write_u32(writer, abot_rbn_input(rbn, rule, i));
        abot_write_bytes(writer, rule.table, abot_table_bytes(rule.in_degree));
        if (rbn->names) {
            size_t length = strlen(rbn->names[node]);
            abot_write_u32(writer, (uint32_t)length);
            abot_write_bytes(writer, rbn->names[node], length);
        }
    }
}

const abot_snapshot_kind abot_rbn_snapshot = {.tag = {'R', 'B', 'N', ' '},
                                              .version = 1,
                                              .wrong_kind = "is not of a Boolean network",
                                              .write = write_network};

abot_status abot_rbn_save(const abot_rbn *rbn, void *buffer, size_t capacity, size_t *size,
                          abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    return abot_snapshot_save(&abot_rbn_snapshot, rbn, buffer, capacity, size, error);
}
