/*
 * A rule as a tree of terms. A rule of too many inputs for a table stays in this form. Nothing that
 * walks a tree recurs, since published rules nest ten thousand deep.
 */
#ifndef ABOT_RBN_FORMULA_H
#define ABOT_RBN_FORMULA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Snapshots hold these numbers. */
typedef enum abot_term_kind {
    TERM_INPUT,
    TERM_ALL, /* of no operands, this is true */
    TERM_ANY, /* and this false */
    TERM_SUM_ABOVE,
    TERM_SUM_BELOW,
    TERM_SUM_IS
} abot_term_kind;

enum {
    TERM_BYTES = 8,
    MOST_TERMS = 1 << 27, /* derived: they fill ABOT_RBN_MAX_TABLE_BYTES */
    LARGEST_TERM_NUMBER = (1 << 28) - 1
};

/* Terms follow their operands, so the last operand is just before, and the whole rule is last. */
typedef struct abot_term {
    uint32_t size;   /* the number of terms in its tree, itself included */
    uint32_t number; /* which input, or the sum's bound */
    abot_term_kind kind;
    bool negated;
} abot_term;

/* The terms are packed as in a snapshot, so that they can lie where a table would. */
typedef struct abot_formula {
    const unsigned char *terms;
    uint32_t count;
} abot_formula;

static inline uint32_t abot_term_half(const unsigned char *b) {
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

/* The term whose tree ends just before `end`. */
static inline abot_term abot_term_before(abot_formula formula, uint32_t end) {
    const unsigned char *bytes = formula.terms + (size_t)(end - 1) * TERM_BYTES;
    uint32_t code = abot_term_half(bytes + 4);
    return (abot_term){abot_term_half(bytes), code >> 4, (abot_term_kind)(code >> 1 & 7), code & 1};
}

static inline void abot_term_pack(abot_term term, unsigned char *bytes) {
    uint64_t code = term.number << 4 | (uint32_t)term.kind << 1 | term.negated;
    for (int i = 0; i < TERM_BYTES; i++)
        bytes[i] = (unsigned char)((code << 32 | term.size) >> 8 * i);
}

/* Whether bytes from outside are one tree, over no more than these inputs. */
bool abot_formula_is_sound(abot_formula formula, uint32_t in_degree);

/* Room to evaluate in. A formula needs one for each of its terms. */
typedef struct abot_formula_frame {
    uint64_t value;
    uint32_t end, parent;
} abot_formula_frame;

/* The formula's value in 64 cases at once: each input has a word, and each case a bit of it. */
uint64_t abot_formula_evaluate(abot_formula formula, const uint64_t *inputs,
                               abot_formula_frame *frames);

/* Fills the 64 entries of a table from byte `first`, or all of a smaller table. Up to 28 inputs. */
void abot_formula_tabulate(abot_formula formula, uint32_t in_degree, abot_formula_frame *frames,
                           unsigned char *table, uint32_t first);

#endif
