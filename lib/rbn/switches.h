/*
 * Fetching every node's inputs with no byte shuffle, by a network of switches that can permute
 * 2,048 bits in any way: "Permutation Groups, Complexes, and Rearrangeable Connecting Networks".
 *
 * Nodes are placed in order of their readers, most first, so those with more than n are a prefix of
 * the state. One prefix for each n, end to end, has a bit for each reader of each node. The
 * switches take these to three copies of the state's layout, one for each input.
 *
 * The bits are 16 vectors of two 64-bit words. A stage swaps masked bits between pairs of vectors.
 * At the outer levels a pair is 2i and 2i + 1, with the second twisted: its words rotated by 2 to
 * the level, or at the last exchanged. At the inner levels the vectors' numbers differ in one bit.
 * The stages go in through the levels and out again, and the innermost level has only one.
 */
#ifndef ABOT_RBN_SWITCHES_H
#define ABOT_RBN_SWITCHES_H

#include <stdint.h>

enum {
    SWITCH_VECTORS = 16,
    SWITCH_PAIRS = SWITCH_VECTORS / 2,
    SWITCH_WORDS = 2 * SWITCH_VECTORS,
    OUTER_LEVELS = 7, /* one for each bit of a place in a vector */
    LEVELS = OUTER_LEVELS + 4,
    STAGES = 2 * LEVELS - 1
};

typedef struct abot_rbn_switches {
    uint8_t masks[STAGES][SWITCH_PAIRS][16]; /* as the pair's first vector lies */
    uint8_t sources[SWITCH_WORDS];           /* for each word that goes in, one of the state's */
} abot_rbn_switches;

/* What the numbers of a pair's vectors differ by. */
static inline unsigned abot_pair_span(unsigned level) {
    return level < OUTER_LEVELS ? 1 : 1U << (level - OUTER_LEVELS);
}

static inline unsigned abot_first_of_pair(unsigned level, unsigned pair) {
    return 2 * pair - pair % abot_pair_span(level);
}

#endif
