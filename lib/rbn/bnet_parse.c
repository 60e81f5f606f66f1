/* The grammar of a rule. Its open parentheses are kept in a list, and not on the stack. */
#include "rbn/bnet.h"

typedef struct function {
    const char *name;
    abot_term_kind kind;
    bool takes_bound;
} function;

/*
 * The whole rule, or what is inside a pair of parentheses: arguments, which are products joined by
 * '|', which are factors joined by '&'. Each `first` is a term's index.
 */
typedef struct group {
    const function *called; /* NULL if the parentheses only group */
    uint32_t first_argument, first_product, first_factor;
    uint32_t argument_count;
    bool negated;
} group;

typedef struct parser {
    abot_expression *expression;
    abot_lexer *lexer;
    abot_names *names;
    abot_error *error;
    uint32_t open_calls;
} parser;

static uint32_t term_count(const parser *p) {
    return (uint32_t)p->expression->terms.count;
}

static abot_term last_term(const parser *p) {
    return abot_term_before(abot_expression_formula(p->expression), term_count(p));
}

static void negate_last_term(parser *p, bool negated) {
    abot_term term = last_term(p);
    term.negated ^= negated;
    abot_term_pack(term, (unsigned char *)p->expression->terms.items +
                             (size_t)(term_count(p) - 1) * TERM_BYTES);
}

static abot_status check_limit(const parser *p, const char *subject, uint64_t count,
                               uint64_t most) {
    return abot_at_token(abot_check_count(subject, count, 0, most, p->error), p->lexer,
                         p->lexer->token, p->error);
}

/* Its operands are the terms from `first` on. */
static abot_status add_term(parser *p, abot_term_kind kind, uint32_t first, uint32_t number) {
    ABOT_TRY(check_limit(p, "the rule's number of terms", term_count(p) + 1, MOST_TERMS));
    unsigned char term[TERM_BYTES];
    abot_term_pack((abot_term){term_count(p) - first + 1, number, kind}, term);
    if (!abot_list_append(&p->expression->terms, term, 1, sizeof term))
        return abot_fail_memory(p->error, "the rule");
    return ABOT_OK;
}

static abot_status add_input(parser *p, abot_text name) {
    abot_list *inputs = &p->expression->inputs, *indices = &p->expression->indices;
    uint32_t number;
    ABOT_TRY(abot_names_add(p->names, name, &number, p->error));
    while (indices->count <= number)
        if (!abot_list_append(indices, &(uint32_t){0}, 1, sizeof(uint32_t)))
            return abot_fail_memory(p->error, "the rule");

    /* An index left by an earlier rule fails this check, so none needs clearing. */
    uint32_t *index = (uint32_t *)indices->items + number;
    if (*index >= inputs->count || ((uint32_t *)inputs->items)[*index] != number) {
        *index = (uint32_t)inputs->count;
        if (!abot_list_append(inputs, &number, 1, sizeof number))
            return abot_fail_memory(p->error, "the rule");
    }
    return add_term(p, TERM_INPUT, term_count(p), *index);
}

/* Reads a whole number if it is the last thing in its parentheses. */
static bool accept_bound(abot_lexer *lexer, uint32_t *bound) {
    abot_lexer ahead = *lexer;
    abot_text digits = lexer->token.text;
    if (!abot_lexer_accept(&ahead, TOKEN_NUMBER) || ahead.token.kind != ')' || digits.length > 9 ||
        memchr(digits.start, '.', digits.length))
        return false;
    *bound = 0;
    for (size_t i = 0; i < digits.length; i++)
        *bound = 10 * *bound + (uint32_t)(digits.start[i] - '0');
    /* No sum reaches either. */
    *bound = *bound < LARGEST_TERM_NUMBER ? *bound : LARGEST_TERM_NUMBER;
    *lexer = ahead;
    return true;
}

static abot_status find_function(const parser *p, abot_token name, const function **found) {
    static const function functions[] = {{"all", TERM_ALL},
                                         {"any", TERM_ANY},
                                         {"maj", TERM_SUM_ABOVE},
                                         {"sumgt", TERM_SUM_ABOVE, true},
                                         {"sumlt", TERM_SUM_BELOW, true},
                                         {"sumis", TERM_SUM_IS, true}};
    for (*found = functions; *found < functions + sizeof functions / sizeof *functions; ++*found)
        if (abot_text_is(name.text, (*found)->name))
            return ABOT_OK;
    abot_status status =
        abot_text_is(name.text, "timeis") || abot_text_is(name.text, "timelt") ||
                abot_text_is(name.text, "timegt")
            ? abot_fail(p->error, ABOT_ERROR_UNSUPPORTED, "temporal rules", "are not supported")
            : abot_fail(p->error, ABOT_ERROR_FORMAT, "the function",
                        "is none of all, any, maj, sumgt, sumlt and sumis");
    return abot_at_token(status, p->lexer, name, p->error);
}

static abot_status add_group(parser *p, const function *called, bool negated) {
    group added = {called, term_count(p), term_count(p), term_count(p), .negated = negated};
    if (!abot_list_append(&p->expression->groups, &added, 1, sizeof added))
        return abot_fail_memory(p->error, "the rule");
    return ABOT_OK;
}

static abot_status open_group(parser *p, const function *called, bool negated) {
    ABOT_TRY(check_limit(p, "the nesting of parentheses", p->expression->groups.count,
                         ABOT_RBN_MAX_PARENTHESES));
    /* Each call compares all that it holds for repeats, so their nesting multiplies the time. */
    p->open_calls += called != NULL;
    ABOT_TRY(check_limit(p, "the nesting of functions", p->open_calls, ABOT_RBN_MAX_NESTING));
    abot_lexer_next(p->lexer);
    return add_group(p, called, negated);
}

static abot_status add_constant(parser *p) {
    abot_token token = p->lexer->token;
    bool is_true = token.kind == TOKEN_TRUE || abot_text_is(token.text, "1");
    if (is_true || token.kind == TOKEN_FALSE || abot_text_is(token.text, "0")) {
        abot_lexer_next(p->lexer);
        return add_term(p, is_true ? TERM_ALL : TERM_ANY, term_count(p), 0);
    }
    return abot_fail_token(p->lexer, "the rule",
                           token.kind == TOKEN_END ? "ends where it needs a name or a constant"
                                                   : "needs a name, 0, 1, ! or ( here",
                           p->error);
}

/* Reads as far as a name or a constant, and opens the groups on the way. */
static abot_status descend(parser *p) {
    for (;;) {
        bool negated = false;
        while (abot_lexer_accept(p->lexer, '!'))
            negated = !negated;
        abot_token token = p->lexer->token;
        bool is_name = abot_lexer_accept(p->lexer, TOKEN_NAME);
        if (p->lexer->token.kind != '(') {
            ABOT_TRY(is_name ? add_input(p, token.text) : add_constant(p));
            negate_last_term(p, negated);
            return ABOT_OK;
        }
        const function *called = NULL;
        if (is_name)
            ABOT_TRY(find_function(p, token, &called));
        ABOT_TRY(open_group(p, called, negated));
    }
}

/* A list of one operand is that operand. */
static abot_status close_list(parser *p, abot_term_kind kind, uint32_t first) {
    return last_term(p).size == term_count(p) - first ? ABOT_OK : add_term(p, kind, first, 0);
}

/* `bound` is NULL unless one was given. */
static abot_status close_group(parser *p, group *g, const uint32_t *bound) {
    if (g->called && g->called->takes_bound && !bound && p->lexer->token.kind == ')')
        return abot_fail_token(p->lexer, "the sum", "needs a whole number as its last argument",
                               p->error);
    if (!abot_lexer_accept(p->lexer, ')'))
        return abot_fail_token(p->lexer, "the rule",
                               p->lexer->token.kind == TOKEN_END
                                   ? "ends with a parenthesis still open"
                                   : "needs &, | or a closing parenthesis here",
                               p->error);
    if (g->called) {
        ABOT_TRY(abot_expression_drop_repeats(p->expression, g->first_argument, &g->argument_count,
                                              p->error));
        uint32_t majority = g->called->kind == TERM_SUM_ABOVE ? g->argument_count / 2 : 0;
        ABOT_TRY(add_term(p, g->called->kind, g->first_argument, bound ? *bound : majority));
        p->open_calls--;
    }
    negate_last_term(p, g->negated);
    return ABOT_OK;
}

/* After a factor, closes all that ends there. It leaves a group open if another factor is due. */
static abot_status ascend(parser *p) {
    for (abot_list *groups = &p->expression->groups; groups->count; groups->count--) {
        group *g = (group *)groups->items + groups->count - 1;
        if (abot_lexer_accept(p->lexer, '&'))
            break;
        ABOT_TRY(close_list(p, TERM_ALL, g->first_factor));
        g->first_factor = term_count(p);
        if (abot_lexer_accept(p->lexer, '|'))
            break;
        ABOT_TRY(close_list(p, TERM_ANY, g->first_product));
        g->first_product = g->first_factor = term_count(p);
        g->argument_count++;
        uint32_t bound;
        bool has_comma = g->called && abot_lexer_accept(p->lexer, ',');
        if (has_comma && !(g->called->takes_bound && accept_bound(p->lexer, &bound)))
            break;
        if (groups->count > 1)
            ABOT_TRY(close_group(p, g, has_comma ? &bound : NULL));
    }
    return ABOT_OK;
}

abot_status abot_expression_parse(abot_expression *expression, abot_lexer *lexer, abot_names *names,
                                  abot_error *error) {
    expression->terms.count = expression->inputs.count = expression->groups.count = 0;
    parser p = {expression, lexer, names, error};
    ABOT_TRY(add_group(&p, NULL, false));
    while (expression->groups.count) {
        ABOT_TRY(descend(&p));
        ABOT_TRY(ascend(&p));
    }
    return ABOT_OK;
}

void abot_expression_free(abot_expression *expression) {
    free(expression->terms.items);
    free(expression->inputs.items);
    free(expression->indices.items);
    free(expression->groups.items);
}
