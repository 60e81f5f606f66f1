/* Evaluating a rule's tree. Hosted. */
#include "rbn/state.h"

enum {
    WORD_INPUTS = 6,
    COUNTER_BITS = 28 /* derived: they count MOST_TERMS, and hold LARGEST_TERM_NUMBER */
};

#define NO_FRAME UINT32_MAX

static bool is_sum(abot_term term) {
    return term.kind >= TERM_SUM_ABOVE;
}

bool abot_formula_is_sound(abot_formula formula, uint32_t in_degree) {
    for (uint32_t end = 1; end <= formula.count; end++) {
        abot_term term = abot_term_before(formula, end);
        if (term.size > end || term.size < 1U + is_sum(term) || term.kind > TERM_SUM_IS ||
            (term.kind == TERM_INPUT && (term.size > 1 || term.number >= in_degree)))
            return false;
        uint32_t operand = end - 1;
        while (operand > end - term.size)
            operand -= abot_term_before(formula, operand).size;
        if (operand != end - term.size)
            return false;
    }
    return formula.count && abot_term_before(formula, formula.count).size == formula.count;
}

static uint64_t negated_if(bool negated, uint64_t value) {
    return negated ? ~value : value;
}

static uint64_t compare_sum(abot_term sum, const abot_formula_frame *operands, uint32_t count) {
    uint64_t counters[COUNTER_BITS] = {0}; /* word i holds bit i of 64 sums */
    for (uint32_t i = 0; i < count; i++)
        for (uint64_t *counter = counters, carry = operands[i].value; carry; counter++) {
            *counter ^= carry;
            carry &= ~*counter;
        }
    uint64_t above = 0, equal = UINT64_MAX;
    for (unsigned bit = COUNTER_BITS; bit--;) {
        uint64_t bound = sum.number >> bit & 1 ? UINT64_MAX : 0;
        above |= equal & counters[bit] & ~bound;
        equal &= ~(counters[bit] ^ bound);
    }
    return sum.kind == TERM_SUM_ABOVE ? above : sum.kind == TERM_SUM_IS ? equal : ~(above | equal);
}

/*
 * The cases that a list's single inputs leave undecided. They go first: they are cheap, and in a
 * rule that branches on its inputs they rule out all but one branch.
 */
static uint64_t left_by_inputs(abot_formula formula, uint32_t end, const uint64_t *inputs) {
    abot_term list = abot_term_before(formula, end), operand;
    uint64_t undecided = UINT64_MAX;
    for (uint32_t at = end - 1; at > end - list.size && undecided; at -= operand.size) {
        operand = abot_term_before(formula, at);
        if (operand.kind == TERM_INPUT)
            undecided &=
                negated_if(operand.negated != (list.kind == TERM_ANY), inputs[operand.number]);
    }
    return undecided;
}

/*
 * Reading the terms backwards meets each before its operands. A term that waits for them has a
 * frame: a list's holds its undecided cases, and a sum's is followed by its operands' values.
 */
uint64_t abot_formula_evaluate(abot_formula formula, const uint64_t *inputs,
                               abot_formula_frame *frames) {
    for (uint32_t at = formula.count, used = 0, top = NO_FRAME;;) {
        abot_term term = abot_term_before(formula, at);
        uint64_t value = UINT64_MAX;
        if (term.kind == TERM_INPUT)
            value = inputs[term.number];
        else if (!is_sum(term))
            value = left_by_inputs(formula, at, inputs);
        if (term.size > 1 && value) {
            frames[used] = (abot_formula_frame){value, at--, top};
            top = used++;
            continue;
        }

        /* Hand the value up, through every term that it completes. */
        for (at -= term.size;; used = top, top = frames[top].parent) {
            value = negated_if(term.negated != (term.kind == TERM_ANY), value);
            if (top == NO_FRAME)
                return value;
            abot_formula_frame *frame = &frames[top];
            term = abot_term_before(formula, frame->end);
            if (is_sum(term))
                frames[used++].value = value;
            else
                frame->value &= negated_if(term.kind == TERM_ANY, value);
            if (at > frame->end - term.size && frame->value)
                break;
            at = frame->end - term.size;
            value = is_sum(term) ? compare_sum(term, frame + 1, used - top - 1) : frame->value;
        }
    }
}

void abot_formula_tabulate(abot_formula formula, uint32_t in_degree, abot_formula_frame *frames,
                           unsigned char *table, uint32_t first) {
    static const uint64_t index_bits[WORD_INPUTS] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                                     0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                                     0xffff0000ffff0000, 0xffffffff00000000};
    ABOT_ASSERT(in_degree <= ABOT_RBN_MAX_EXHAUSTIVE_NODES);
    uint64_t inputs[ABOT_RBN_MAX_EXHAUSTIVE_NODES] = {0};
    for (uint32_t bit = 0; bit < in_degree; bit++)
        inputs[in_degree - 1 - bit] =
            bit < WORD_INPUTS ? index_bits[bit] : -(uint64_t)(8 * first >> bit & 1);
    uint64_t entries = abot_formula_evaluate(formula, inputs, frames);
    if (in_degree < 3)
        entries &= (1U << (1 << in_degree)) - 1;
    for (uint32_t i = 0; i < 8 && i < abot_table_bytes(in_degree); i++)
        table[first + i] = (unsigned char)(entries >> 8 * i);
}

unsigned abot_rbn_formula_value(const abot_rbn_state *state, uint32_t node) {
    const abot_rbn *rbn = state->rbn;
    abot_rbn_rule rule = abot_rbn_rule_of(rbn, node);
    for (uint32_t i = 0; i < rule.in_degree; i++)
        state->formula_inputs[i] = -(uint64_t)state->values[abot_rbn_input(rbn, rule, i)];
    return abot_formula_evaluate(abot_rule_formula(rule), state->formula_inputs, state->frames) & 1;
}
