/* Writing a network as .bnet text. A table becomes a rule by branching on each input. Hosted. */
#include "base/file.h"
#include "rbn/bnet.h"
#include "rbn/branch.h"

#include <inttypes.h>

/* What is left to write of a formula: a term, or what closes it. */
typedef struct pending {
    uint32_t end;
    uint8_t parent; /* its kind */
    bool is_first, is_closing;
} pending;

typedef struct writing {
    FILE *file;
    const abot_rbn *rbn;
    abot_rbn_rule rule;
    pending *stack; /* room for one a term */
} writing;

static void write_name(const writing *out, uint32_t node) {
    if (out->rbn->names)
        fputs(out->rbn->names[node], out->file);
    else
        fprintf(out->file, "x%" PRIu32, node);
}

static bool is_always(const unsigned char *table, abot_branch b, unsigned value) {
    return b.count == 1 && abot_table_entry(table, b.first) == value;
}

static void write_input(const writing *out, abot_branch b, uint32_t value) {
    if (!value)
        fputc('!', out->file);
    write_name(out, abot_rbn_input(out->rbn, out->rule, b.input));
}

/* `b` is simplified, and not constant. */
// NOLINTNEXTLINE(misc-no-recursion): once for each input.
static void write_branch(const writing *out, abot_branch b, bool inside_and) {
    const unsigned char *table = out->rule.table;
    abot_branch halves[] = {abot_branch_simplify(table, abot_branch_half(b, 0)),
                            abot_branch_simplify(table, abot_branch_half(b, 1))};
    /* A constant half goes first, where it needs no operand of its own. */
    uint32_t value = halves[0].count > 1;
    abot_branch first = halves[value], second = halves[!value];
    if (is_always(table, first, 0) || second.count == 1) {
        write_input(out, b, is_always(table, first, 0) ? !value : value);
        if (second.count > 1) {
            fputs(" & ", out->file);
            write_branch(out, second, true);
        }
        return;
    }
    fputs(inside_and ? "(" : "", out->file);
    write_input(out, b, value);
    if (first.count > 1) {
        fputs(" & ", out->file);
        write_branch(out, first, true);
    }
    fputs(" | ", out->file);
    if (first.count > 1) {
        write_input(out, b, !value);
        fputs(" & ", out->file);
    }
    write_branch(out, second, first.count > 1);
    fputs(inside_and ? ")" : "", out->file);
}

static void write_table(const writing *out) {
    abot_branch whole = abot_branch_simplify(out->rule.table, abot_whole_table(out->rule));
    if (whole.count > 1)
        write_branch(out, whole, false);
    else
        fputc(is_always(out->rule.table, whole, 1) ? '1' : '0', out->file);
}

/* What goes before a term's operands, so that they are read back as the same tree; or NULL. */
static const char *opening_of(abot_formula formula, pending item) {
    static const char *const calls[] = {[TERM_ALL] = "all(",
                                        [TERM_ANY] = "any(",
                                        [TERM_SUM_ABOVE] = "sumgt(",
                                        [TERM_SUM_BELOW] = "sumlt(",
                                        [TERM_SUM_IS] = "sumis("};
    abot_term term = abot_term_before(formula, item.end);
    if (term.kind >= TERM_SUM_ABOVE ||
        abot_term_before(formula, item.end - 1).size + 1 == term.size)
        return calls[term.kind];
    return term.negated || item.parent == TERM_ALL || item.parent == term.kind ? "(" : NULL;
}

static void write_formula(const writing *out) {
    abot_formula formula = abot_rule_formula(out->rule);
    size_t count = 0;
    out->stack[count++] = (pending){formula.count, .is_first = true};
    while (count) {
        pending item = out->stack[--count];
        abot_term term = abot_term_before(formula, item.end);
        if (item.is_closing) {
            if (term.kind >= TERM_SUM_ABOVE)
                fprintf(out->file, ", %" PRIu32, term.number);
            fputc(')', out->file);
            continue;
        }
        if (!item.is_first)
            fputs(item.parent == TERM_ALL   ? " & "
                  : item.parent == TERM_ANY ? " | "
                                            : ", ",
                  out->file);
        fputs(term.negated ? "!" : "", out->file);
        const char *opening = term.size > 1 ? opening_of(formula, item) : NULL;
        if (opening) {
            fputs(opening, out->file);
            out->stack[count++] = (pending){item.end, .is_closing = true};
        } else if (term.kind == TERM_INPUT) {
            write_name(out, abot_rbn_input(out->rbn, out->rule, term.number));
        } else if (term.size == 1) {
            fputc(term.kind == TERM_ALL ? '1' : '0', out->file);
        }
        for (uint32_t at = item.end - 1, first = item.end - term.size, size; at > first;
             at -= size) {
            size = abot_term_before(formula, at).size;
            out->stack[count++] = (pending){at, (uint8_t)term.kind, at - size == first};
        }
    }
}

static void write_rules(FILE *file, const void *context) {
    writing out = *(const writing *)context;
    out.file = file;
    fputs("targets, factors\n", file);
    for (uint32_t node = 0; node < out.rbn->shape.node_count && !ferror(file); node++) {
        out.rule = abot_rbn_rule_of(out.rbn, node);
        write_name(&out, node);
        fputs(", ", file);
        if (abot_is_formula(out.rule.in_degree))
            write_formula(&out);
        else
            write_table(&out);
        fputc('\n', file);
    }
}

/* A name must come back from the file as itself, and as no other node. */
static abot_status check_name(abot_names *seen, abot_text name, abot_error *error) {
    abot_token token = abot_lexer_start(name.start, name.length).token;
    if (token.kind != TOKEN_NAME || token.text.length != name.length ||
        abot_text_is(name, "targets"))
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "names",
                         "must be of letters, digits, _ and ., and no number or reserved word");
    size_t before = seen->texts.count;
    uint32_t number;
    ABOT_TRY(abot_names_add(seen, name, &number, error));
    if (number < before)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "names", "is also another node's name");
    return ABOT_OK;
}

abot_status abot_rbn_write_bnet(const abot_rbn *rbn, const char *path, abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    abot_names seen = {0};
    abot_status status = ABOT_OK;
    for (uint32_t node = 0; rbn->names && node < rbn->shape.node_count && status == ABOT_OK;
         node++) {
        abot_text name = {rbn->names[node], strlen(rbn->names[node])};
        status = abot_with_text(check_name(&seen, name, error), name, error);
        abot_at_index(status, node, error);
    }
    abot_names_free(&seen);
    ABOT_TRY(status);
    writing out = {.rbn = rbn, .stack = calloc(rbn->shape.most_terms + 1, sizeof *out.stack)};
    status = out.stack ? abot_file_replace(path, write_rules, &out, error)
                       : abot_fail_memory(error, "a rule");
    free(out.stack);
    return status;
}
