/*
 * A function's repeated arguments count once, as in BoolNet. Arguments are the same if their trees
 * are, so `a & b` and `b & a` differ. They are sorted, since a rule may have very many.
 */
#include "rbn/bnet.h"

#include "base/order.h"

typedef struct operand {
    const unsigned char *terms;
    uint32_t size;
    bool is_repeat;
} operand;

static int compare_trees(const operand *a, const operand *b) {
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return memcmp(a->terms, b->terms, (size_t)a->size * TERM_BYTES);
}

static bool by_place(const void *a, const void *b) {
    return ((const operand *)a)->terms < ((const operand *)b)->terms;
}

static bool by_tree_then_place(const void *a, const void *b) {
    int order = compare_trees(a, b);
    return order ? order < 0 : by_place(a, b);
}

abot_status abot_expression_drop_repeats(abot_expression *expression, size_t first, uint32_t *count,
                                         abot_error *error) {
    const uint32_t given = *count;
    operand *operands = calloc(given, sizeof *operands);
    if (!operands)
        return abot_fail_memory(error, "the rule");
    unsigned char *terms = expression->terms.items;
    size_t end = expression->terms.count;
    for (uint32_t i = 0; i < given; i++) {
        uint32_t size = abot_term_before(abot_expression_formula(expression), (uint32_t)end).size;
        end -= size;
        operands[i] = (operand){.terms = terms + end * TERM_BYTES, .size = size};
    }
    ABOT_ASSERT(end == first);

    abot_sort(operands, given, sizeof *operands, by_tree_then_place);
    for (uint32_t i = 1; i < given; i++)
        operands[i].is_repeat = compare_trees(&operands[i - 1], &operands[i]) == 0;
    abot_sort(operands, given, sizeof *operands, by_place);

    *count = 0;
    for (uint32_t i = 0; i < given; i++)
        if (!operands[i].is_repeat) {
            memmove(terms + end * TERM_BYTES, operands[i].terms,
                    (size_t)operands[i].size * TERM_BYTES);
            end += operands[i].size;
            ++*count;
        }
    expression->terms.count = end;
    free(operands);
    return ABOT_OK;
}
