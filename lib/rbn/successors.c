#include "rbn/successors.h"

/* Sets of nodes are masks here, like states. */
static uint32_t inputs_of(const abot_rbn *rbn, uint32_t node) {
    abot_rbn_rule rule = abot_rbn_rule_of(rbn, node);
    uint32_t inputs = 0;
    for (uint32_t i = 0; i < rule.in_degree; i++)
        inputs |= 1U << abot_rbn_input(rbn, rule, i);
    return inputs;
}

static uint32_t lowest_node(uint32_t nodes) {
    return (uint32_t)__builtin_ctz(nodes);
}

/* Makes a node's value add `stride` to the group's index. */
static void index_by(abot_rbn_group *group, uint32_t node, uint32_t stride) {
    for (uint32_t part = 0; part < PART_STATES; part++)
        group->index_parts[node / PART_BITS][part] += (part >> node % PART_BITS & 1) * stride;
}

static void fill_wide_group(abot_rbn_group *group, const abot_rbn *rbn, uint32_t node,
                            const unsigned char *table) {
    abot_rbn_rule rule = abot_rbn_rule_of(rbn, node);
    group->wide_table = table;
    group->wide_node = node;
    for (uint32_t i = 0; i < rule.in_degree; i++)
        index_by(group, abot_rbn_input(rbn, rule, i), 1U << (rule.in_degree - 1 - i));
}

static uint32_t next_bit(const abot_rbn *rbn, uint32_t node, uint32_t state) {
    abot_rbn_rule rule = abot_rbn_rule_of(rbn, node);
    uint32_t index = 0;
    for (uint32_t i = 0; i < rule.in_degree; i++)
        index = 2 * index + (state >> abot_rbn_input(rbn, rule, i) & 1);
    return abot_table_entry(rule.table, index) << node;
}

static void fill_group(abot_rbn_group *group, const abot_rbn *rbn, uint32_t members,
                       uint32_t inputs) {
    for (uint32_t left = inputs, stride = 1; left; left &= left - 1, stride *= 2)
        index_by(group, lowest_node(left), stride);
    /* Subtracting and masking counts through the subsets of the inputs. */
    uint32_t state = 0;
    do {
        for (uint32_t left = members; left; left &= left - 1)
            group->next_bits[abot_group_index(group, state)] |=
                next_bit(rbn, lowest_node(left), state);
        state = (state - inputs) & inputs;
    } while (state);
}

/* Of some nodes, the one that adds the fewest to `inputs`. */
static uint32_t closest_node(const abot_rbn *rbn, uint32_t nodes, uint32_t inputs) {
    uint32_t best = lowest_node(nodes);
    for (; nodes; nodes &= nodes - 1)
        if (__builtin_popcount(inputs | inputs_of(rbn, lowest_node(nodes))) <
            __builtin_popcount(inputs | inputs_of(rbn, best)))
            best = lowest_node(nodes);
    return best;
}

void abot_rbn_successors_init(abot_rbn_successors *successors, const abot_rbn *rbn,
                              const unsigned char *const *tables) {
    successors->group_count = 0;
    for (uint32_t left = (1U << rbn->shape.node_count) - 1; left;) {
        abot_rbn_group *group = &successors->groups[successors->group_count++];
        memset(group, 0, sizeof *group);
        uint32_t members = 0, inputs = 0;
        while (left) {
            uint32_t node = closest_node(rbn, left, inputs);
            if (members && __builtin_popcount(inputs | inputs_of(rbn, node)) > GROUP_INPUTS)
                break;
            inputs |= inputs_of(rbn, node);
            members |= 1U << node;
            left &= ~members;
        }
        if (__builtin_popcount(inputs) > GROUP_INPUTS)
            fill_wide_group(group, rbn, lowest_node(members), tables[lowest_node(members)]);
        else
            fill_group(group, rbn, members, inputs);
    }
}

void abot_rbn_successors_from(const abot_rbn_successors *restrict successors, uint32_t first,
                              uint32_t next[restrict PART_STATES]) {
    memset(next, 0, PART_STATES * sizeof *next);
    for (uint32_t g = 0; g < successors->group_count; g++) {
        const abot_rbn_group *group = &successors->groups[g];
        uint32_t high = abot_group_index(group, first);
        for (uint32_t low = 0; low < PART_STATES; low++)
            next[low] |= abot_group_bits(group, high + group->index_parts[0][low]);
    }
}
