/* How much a node's inputs matter. */
#include "rbn/network.h"

uint32_t abot_rbn_influence(abot_rbn_rule rule, uint32_t which) {
    static const unsigned char where_clear[] = {0x55, 0x33, 0x0f};
    uint32_t bit = rule.in_degree - 1 - which, pairs = 0;
    for (uint32_t i = 0; i < abot_table_bytes(rule.in_degree); i++) {
        unsigned byte = rule.table[i];
        if (bit < 3)
            pairs += (uint32_t)__builtin_popcount((byte ^ byte >> (1 << bit)) & where_clear[bit]);
        else if (!(i >> (bit - 3) & 1))
            pairs += (uint32_t)__builtin_popcount(byte ^ rule.table[i + (1U << (bit - 3))]);
    }
    return pairs;
}

/*
 * The mean over the nodes of the sum of their inputs' activities, where an activity is the share
 * of the 2^(K - 1) pairs of entries that it changes: "Activities and Sensitivities in Boolean
 * Network Models".
 */
abot_status abot_rbn_sensitivity(const abot_rbn *rbn, double *sensitivity, abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    ABOT_REQUIRE(sensitivity, error);
    ABOT_TRY(abot_rbn_require_tables(rbn, error));
    double sum = 0;
    for (uint32_t node = 0; node < rbn->shape.node_count; node++) {
        abot_rbn_rule rule = abot_rbn_rule_of(rbn, node);
        for (uint32_t i = 0; i < rule.in_degree; i++)
            sum += 2.0 * abot_rbn_influence(rule, i) / (1U << rule.in_degree);
    }
    *sensitivity = sum / rbn->shape.node_count;
    return ABOT_OK;
}
