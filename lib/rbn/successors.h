/*
 * The step of a network whose state fits an integer, with bit i for node i. Nodes are grouped so
 * that a group reads few nodes in all, and one look-up gives all of its bits.
 */
#ifndef ABOT_RBN_SUCCESSORS_H
#define ABOT_RBN_SUCCESSORS_H

#include "rbn/network.h"

enum {
    PART_BITS = 10, /* a state is read in three parts */
    PART_STATES = 1 << PART_BITS,
    PARTS = 3,
    GROUP_INPUTS = 12
};

typedef struct abot_rbn_group {
    uint32_t index_parts[PARTS][PART_STATES]; /* their sum is a state's index */
    /* A node of more than GROUP_INPUTS inputs is alone, and uses its own table. */
    const unsigned char *wide_table;
    uint32_t wide_node;
    uint32_t next_bits[1 << GROUP_INPUTS];
} abot_rbn_group;

typedef struct abot_rbn_successors {
    uint32_t group_count;
    abot_rbn_group groups[ABOT_RBN_MAX_EXHAUSTIVE_NODES];
} abot_rbn_successors;

/* `tables` has each node's, even where the network has a formula. */
void abot_rbn_successors_init(abot_rbn_successors *successors, const abot_rbn *rbn,
                              const unsigned char *const *tables);

/* The successors of PART_STATES states, from a multiple of that. */
void abot_rbn_successors_from(const abot_rbn_successors *successors, uint32_t first,
                              uint32_t next[PART_STATES]);

static inline uint32_t abot_group_index(const abot_rbn_group *group, uint32_t state) {
    return group->index_parts[0][state % PART_STATES] +
           group->index_parts[1][state / PART_STATES % PART_STATES] +
           group->index_parts[2][state / PART_STATES / PART_STATES];
}

static inline uint32_t abot_group_bits(const abot_rbn_group *group, uint32_t index) {
    return group->wide_table ? abot_table_entry(group->wide_table, index) << group->wide_node
                             : group->next_bits[index];
}

static inline uint32_t abot_rbn_successor(const abot_rbn_successors *successors, uint32_t state) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < successors->group_count; i++) {
        const abot_rbn_group *group = &successors->groups[i];
        next |= abot_group_bits(group, abot_group_index(group, state));
    }
    return next;
}

#endif
