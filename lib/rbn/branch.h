/* Splitting a table on each of its inputs in turn. */
#ifndef ABOT_RBN_BRANCH_H
#define ABOT_RBN_BRANCH_H

#include "rbn/network.h"

/* The entries of a table in which the inputs before `input` are fixed. */
typedef struct abot_branch {
    uint32_t input, first, count;
} abot_branch;

static inline abot_branch abot_whole_table(abot_rbn_rule rule) {
    return (abot_branch){.count = 1U << rule.in_degree};
}

static inline abot_branch abot_branch_half(abot_branch whole, uint32_t value) {
    return (abot_branch){whole.input + 1, whole.first + value * (whole.count / 2), whole.count / 2};
}

static inline bool abot_branch_halves_agree(const unsigned char *table, abot_branch whole) {
    uint32_t half = whole.count / 2;
    if (half >= 8)
        return memcmp(table + whole.first / 8, table + (whole.first + half) / 8, half / 8) == 0;
    for (uint32_t i = whole.first; i < whole.first + half; i++)
        if (abot_table_entry(table, i) != abot_table_entry(table, i + half))
            return false;
    return true;
}

/* Skips the inputs that have no effect. A constant ends as one entry. */
static inline abot_branch abot_branch_simplify(const unsigned char *table, abot_branch b) {
    while (b.count > 1 && abot_branch_halves_agree(table, b))
        b = abot_branch_half(b, 0);
    return b;
}

#endif
