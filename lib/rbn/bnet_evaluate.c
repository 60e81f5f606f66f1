/* A rule's truth table, worked out for 64 entries at a time. */
#include "rbn/bnet.h"

enum {
    WORD_INPUTS = 6,
    COUNTER_BITS = 32
};

// NOLINTBEGIN(misc-no-recursion): as deep as the rule's parentheses, which have a limit.
static uint64_t evaluate(const abot_term *term, const uint64_t *inputs);

/* Out of line, so that only sums pay for the counters on the stack. */
__attribute__((noinline)) static uint64_t evaluate_sum(const abot_term *term,
                                                       const uint64_t *inputs) {
    uint64_t counters[COUNTER_BITS] = {0}; /* word i holds bit i of 64 sums */
    for (uint32_t back = 1; back < term->size; back += (term - back)->size) {
        uint64_t carry = evaluate(term - back, inputs);
        for (uint64_t *counter = counters; carry; counter++) {
            *counter ^= carry;
            carry &= ~*counter;
        }
    }
    uint64_t above = 0, equal = UINT64_MAX;
    for (unsigned bit = COUNTER_BITS; bit--;) {
        uint64_t bound = term->number >> bit & 1 ? UINT64_MAX : 0;
        above |= equal & counters[bit] & ~bound;
        equal &= ~(counters[bit] ^ bound);
    }
    return term->kind == TERM_SUM_ABOVE ? above
           : term->kind == TERM_SUM_IS  ? equal
                                        : ~(above | equal);
}

/*
 * `decisive` is what one operand can settle the answer as. Single inputs go first: they are cheap,
 * and in a rule that branches on its inputs they rule out all but one branch.
 */
static uint64_t evaluate_list(const abot_term *term, const uint64_t *inputs, uint64_t decisive) {
    uint64_t open = UINT64_MAX;
    for (int single = 1; single >= 0; single--)
        for (uint32_t back = 1; back < term->size; back += (term - back)->size) {
            if (((term - back)->size == 1) == single)
                open &= evaluate(term - back, inputs) ^ decisive;
            if (!open)
                return decisive;
        }
    return open ^ decisive;
}

static uint64_t evaluate(const abot_term *term, const uint64_t *inputs) {
    uint64_t value = term->kind == TERM_INPUT ? inputs[term->number]
                     : term->kind == TERM_ALL ? evaluate_list(term, inputs, 0)
                     : term->kind == TERM_ANY ? evaluate_list(term, inputs, UINT64_MAX)
                                              : evaluate_sum(term, inputs);
    return term->negated ? ~value : value;
}
// NOLINTEND(misc-no-recursion)

void abot_expression_tabulate(const abot_expression *expression, unsigned char *table) {
    static const uint64_t index_bits[WORD_INPUTS] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                                     0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                                     0xffff0000ffff0000, 0xffffffff00000000};
    const abot_term *whole =
        (const abot_term *)expression->terms.items + expression->terms.count - 1;
    uint32_t in_degree = (uint32_t)expression->inputs.count, bytes = abot_table_bytes(in_degree);
    uint64_t inputs[ABOT_RBN_MAX_IN_DEGREE] = {0};
    for (uint32_t first = 0; first < bytes; first += 8) {
        for (uint32_t bit = 0; bit < in_degree; bit++)
            inputs[in_degree - 1 - bit] =
                bit < WORD_INPUTS ? index_bits[bit] : -(uint64_t)(8 * first >> bit & 1);
        uint64_t entries = evaluate(whole, inputs);
        if (in_degree < 3)
            entries &= (1U << (1 << in_degree)) - 1;
        for (uint32_t i = 0; i < 8 && i < bytes; i++)
            table[first + i] = (unsigned char)(entries >> 8 * i);
    }
}
