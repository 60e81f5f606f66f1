/* Writing a network as .bnet text. A table becomes a rule by branching on each input. Hosted. */
#include "base/file.h"
#include "rbn/bnet.h"

#include <inttypes.h>

/* The entries of a table in which the inputs before `input` are fixed. */
typedef struct branch {
    uint32_t input, first, count;
} branch;

typedef struct writing {
    FILE *file;
    const abot_rbn *rbn;
    abot_rbn_rule rule;
} writing;

static void write_name(const writing *out, uint32_t node) {
    if (out->rbn->names)
        fputs(out->rbn->names[node], out->file);
    else
        fprintf(out->file, "x%" PRIu32, node);
}

static branch half_of(branch whole, uint32_t value) {
    return (branch){whole.input + 1, whole.first + value * (whole.count / 2), whole.count / 2};
}

static bool halves_agree(const unsigned char *table, branch whole) {
    uint32_t half = whole.count / 2;
    if (half >= 8)
        return memcmp(table + whole.first / 8, table + (whole.first + half) / 8, half / 8) == 0;
    for (uint32_t i = whole.first; i < whole.first + half; i++)
        if (abot_table_entry(table, i) != abot_table_entry(table, i + half))
            return false;
    return true;
}

/* Skips the inputs that have no effect. A constant ends as one entry. */
static branch simplify(const unsigned char *table, branch b) {
    while (b.count > 1 && halves_agree(table, b))
        b = half_of(b, 0);
    return b;
}

static bool is_always(const unsigned char *table, branch b, unsigned value) {
    return b.count == 1 && abot_table_entry(table, b.first) == value;
}

static void write_input(const writing *out, branch b, uint32_t value) {
    if (!value)
        fputc('!', out->file);
    write_name(out, abot_rbn_input(out->rbn, out->rule, b.input));
}

/* `b` is simplified, and not constant. */
// NOLINTNEXTLINE(misc-no-recursion): once for each input.
static void write_branch(const writing *out, branch b, bool inside_and) {
    const unsigned char *table = out->rule.table;
    branch halves[] = {simplify(table, half_of(b, 0)), simplify(table, half_of(b, 1))};
    /* A constant half goes first, where it needs no operand of its own. */
    uint32_t value = halves[0].count > 1;
    branch first = halves[value], second = halves[!value];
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

static void write_rules(FILE *file, const void *context) {
    writing out = {.file = file, .rbn = context};
    fputs("targets, factors\n", file);
    for (uint32_t node = 0; node < out.rbn->shape.node_count && !ferror(file); node++) {
        out.rule = abot_rbn_rule_of(out.rbn, node);
        write_name(&out, node);
        fputs(", ", file);
        branch whole = simplify(out.rule.table, (branch){.count = 1U << out.rule.in_degree});
        if (whole.count > 1)
            write_branch(&out, whole, false);
        else
            fputc(is_always(out.rule.table, whole, 1) ? '1' : '0', file);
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
    return abot_file_replace(path, write_rules, rbn, error);
}
