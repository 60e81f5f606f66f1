/* From the lines of .bnet text to a network. Hosted. */
#include "base/array.h"
#include "base/file.h"
#include "rbn/bnet.h"

#include <errno.h>

enum {
    MAX_TEXT_BYTES = 1 << 30
};

typedef struct symbol {
    uint32_t rule_line; /* 0 if it has no rule */
    uint32_t node;
} symbol;

typedef struct target {
    uint32_t name, in_degree;
    uint32_t bytes; /* of its table or formula */
} target;

typedef struct reading {
    abot_lexer lexer, first_rule;
    abot_names names;
    abot_expression expression;
    abot_rbn_shape shape;
    bool has_header;
    abot_list symbols; /* of symbol, for each name */
    abot_list targets; /* of target, for each node */
    abot_list inputs;  /* of uint32_t: the names that each node reads */
    abot_list tables;  /* of bytes */
    abot_list frames;  /* of abot_formula_frame */
} reading;

static symbol *symbol_of(const reading *in, uint32_t name) {
    return (symbol *)in->symbols.items + name;
}

static abot_status add_symbols(reading *in, abot_error *error) {
    while (in->symbols.count < in->names.texts.count)
        if (!abot_list_append(&in->symbols, &(symbol){0}, 1, sizeof(symbol)))
            return abot_fail_memory(error, "the list of names");
    return ABOT_OK;
}

/* Makes room for the node's table, at the end of `tables`. */
static abot_status add_node(reading *in, target node, const uint32_t *inputs, abot_error *error) {
    symbol_of(in, node.name)->node = in->shape.node_count;
    in->shape.name_bytes += abot_names_text(&in->names, node.name).length + 1;
    ABOT_TRY(abot_rbn_shape_add_rule(&in->shape, node.in_degree, node.bytes, error));
    if (!abot_list_append(&in->targets, &node, 1, sizeof node) ||
        !abot_list_append(&in->inputs, inputs, node.in_degree, sizeof *inputs) ||
        !abot_list_reserve(&in->tables, (size_t)in->shape.table_bytes, 1))
        return abot_fail_memory(error, "the network");
    in->tables.count = (size_t)in->shape.table_bytes;
    return ABOT_OK;
}

static unsigned char *last_table(const reading *in, uint32_t bytes) {
    return (unsigned char *)in->tables.items + in->tables.count - bytes;
}

/* Adds the rule just read: as a table, unless it has too many inputs for one. */
static abot_status add_expression(reading *in, uint32_t name, abot_error *error) {
    abot_formula formula = abot_expression_formula(&in->expression);
    uint32_t in_degree = (uint32_t)in->expression.inputs.count;
    uint32_t bytes =
        abot_is_formula(in_degree) ? formula.count * TERM_BYTES : abot_table_bytes(in_degree);
    ABOT_TRY(add_node(in, (target){name, in_degree, bytes}, in->expression.inputs.items, error));
    if (abot_is_formula(in_degree)) {
        memcpy(last_table(in, bytes), formula.terms, bytes);
        return ABOT_OK;
    }
    if (!abot_list_reserve(&in->frames, formula.count, sizeof(abot_formula_frame)))
        return abot_fail_memory(error, "the rule");
    for (uint32_t first = 0; first < bytes; first += sizeof(uint64_t))
        abot_formula_tabulate(formula, in_degree, in->frames.items, last_table(in, bytes), first);
    return ABOT_OK;
}

static abot_status add_rule(reading *in, uint32_t name, abot_error *error) {
    ABOT_TRY(add_symbols(in, error));
    symbol *target_symbol = symbol_of(in, name);
    if (target_symbol->rule_line) {
        abot_fail(error, ABOT_ERROR_FORMAT, "the node", "already has a rule");
        if (error) {
            error->details = ABOT_DETAIL_EARLIER_LINE;
            error->index = target_symbol->rule_line;
        }
        return ABOT_ERROR_FORMAT;
    }
    target_symbol->rule_line = (uint32_t)in->lexer.line;
    return add_expression(in, name, error);
}

/* Spreadsheets pad rows with commas. Gives whether there were any. */
static bool skip_commas(abot_lexer *lexer) {
    bool any = false;
    while (abot_lexer_accept(lexer, ','))
        any = true;
    return any;
}

/* Whether a token is 1, or 1.0 with any number of zeros. */
static bool is_certain(abot_token token) {
    abot_text text = token.text;
    while (text.length > 2 && text.start[text.length - 1] == '0')
        text.length--;
    return abot_text_is(text, "1") || abot_text_is(text, "1.");
}

/* BoolNet's third column gives each rule's probability, which changes nothing where it is 1. */
static abot_status finish_line(abot_lexer *lexer, abot_error *error) {
    bool new_column = skip_commas(lexer);
    if (new_column &&
        (is_certain(lexer->token) || abot_text_is(lexer->token.text, "probabilities"))) {
        abot_lexer_next(lexer);
        skip_commas(lexer);
    }
    abot_token token = lexer->token;
    if (token.kind == TOKEN_END)
        return ABOT_OK;
    if (new_column && token.kind == TOKEN_NUMBER)
        return abot_at_token(
            abot_fail(error, ABOT_ERROR_UNSUPPORTED, "probabilistic rules", "are not supported"),
            lexer, token, error);
    return abot_fail_token(lexer, "the rule",
                           new_column          ? "has a third column: start a comment with #"
                           : token.kind == ')' ? "closes a parenthesis that is not open"
                                               : "needs & or | here",
                           error);
}

static bool accept_header(abot_lexer *lexer, abot_token first) {
    abot_lexer ahead = *lexer;
    abot_lexer_next(&ahead);
    abot_text second = lexer->token.text;
    if (!abot_text_is(first.text, "targets") ||
        !(abot_text_is(second, "factors") || abot_text_is(second, "functions")))
        return false;
    *lexer = ahead;
    return true;
}

/* Its lines start as `a* = ...`, `a = True`, or with a rank, as `1: a* = ...`. */
static bool is_booleannet(abot_lexer ahead) {
    if (abot_lexer_accept(&ahead, TOKEN_NUMBER) && !abot_lexer_accept(&ahead, ':'))
        return false;
    if (!abot_lexer_accept(&ahead, TOKEN_NAME))
        return false;
    abot_lexer_accept(&ahead, '*');
    return ahead.token.kind == '=';
}

static abot_status read_line(reading *in, abot_error *error) {
    abot_lexer *lexer = &in->lexer, ahead = *lexer;
    skip_commas(&ahead);
    if (ahead.token.kind == TOKEN_END)
        return ABOT_OK;
    if (in->targets.count == 0)
        in->first_rule = *lexer;
    abot_token first = lexer->token;
    if (is_booleannet(*lexer))
        return abot_at_token(abot_fail(error, ABOT_ERROR_FORMAT, "the line",
                                       "is in BooleanNet's format, not .bnet: write \"a* = b and "
                                       "not c\" as \"a, b & !c\""),
                             lexer, first, error);
    if (!abot_lexer_accept(lexer, TOKEN_NAME))
        return abot_fail_token(lexer, "the line",
                               "must start with a node's name, or with # if it is a comment",
                               error);
    if (!abot_lexer_accept(lexer, ','))
        return abot_fail_token(
            lexer, "the line",
            "needs a comma after the node's name, or # before a title or comment", error);
    if (accept_header(lexer, first)) {
        /* Joined files repeat the header, but a rule above the first is likely to be a title. */
        if (in->targets.count && !in->has_header)
            return abot_at_token(abot_fail(error, ABOT_ERROR_FORMAT, "the header",
                                           "must come before any rule: start a title with #"),
                                 lexer, first, error);
        in->has_header = true;
        return finish_line(lexer, error);
    }

    uint32_t name;
    ABOT_TRY(abot_names_add(&in->names, first.text, &name, error));
    ABOT_TRY(abot_expression_parse(&in->expression, lexer, &in->names, error));
    ABOT_TRY(finish_line(lexer, error));
    return abot_at_token(add_rule(in, name, error), lexer, first, error);
}

static bool is_column_title(abot_text text) {
    static const char *const titles[] = {"target", "node",       "gene",     "variable",
                                         "name",   "factor",     "function", "regulator",
                                         "rule",   "expression", "formula"};
    text.length -= text.start[text.length - 1] == 's' || text.start[text.length - 1] == 'S';
    for (size_t i = 0; i < sizeof titles / sizeof *titles; i++)
        if (abot_text_is(text, titles[i]))
            return true;
    return false;
}

/*
 * A header such as "target, function" is also a rule, which would add two nodes unnoticed. Its
 * words are names 0 and 1, and give it away if no other rule has them.
 */
static bool first_rule_is_a_header(const reading *in) {
    const uint32_t *inputs = in->inputs.items;
    if (in->has_header || ((const target *)in->targets.items)->in_degree != 1 || inputs[0] != 1)
        return false;
    uint32_t others = (uint32_t)in->inputs.count - 1;
    return is_column_title(abot_names_text(&in->names, 0)) &&
           is_column_title(abot_names_text(&in->names, 1)) && !symbol_of(in, 1)->rule_line &&
           !abot_array_holds(inputs + 1, others, 0) && !abot_array_holds(inputs + 1, others, 1);
}

/* A name without a rule copies itself. */
static abot_status add_free_names(reading *in, abot_error *error) {
    for (uint32_t name = 0; name < in->symbols.count; name++) {
        if (symbol_of(in, name)->rule_line)
            continue;
        ABOT_TRY(add_node(in, (target){name, 1, 1}, &name, error));
        *last_table(in, 1) = 2; /* the entries 0 and 1 */
    }
    return ABOT_OK;
}

static void fill_network(reading *in, abot_rbn *rbn) {
    uint32_t *inputs = in->inputs.items;
    for (size_t i = 0; i < in->inputs.count; i++)
        inputs[i] = symbol_of(in, inputs[i])->node;
    const unsigned char *table = in->tables.items;
    for (uint32_t node = 0, first = 0; node < in->targets.count; node++) {
        target t = ((const target *)in->targets.items)[node];
        memcpy(
            abot_rbn_add_node(rbn, node, t.in_degree ? inputs + first : NULL, t.in_degree, t.bytes),
            table, t.bytes);
        first += t.in_degree;
        table += t.bytes;
        abot_text name = abot_names_text(&in->names, t.name);
        abot_rbn_name_node(rbn, node, name.start, name.length);
    }
    abot_rbn_finish(rbn);
}

static abot_status read_network(reading *in, abot_rbn **rbn, abot_error *error) {
    do
        ABOT_TRY(read_line(in, error));
    while (abot_lexer_next_line(&in->lexer));
    if (in->targets.count == 0)
        return abot_fail(error, ABOT_ERROR_FORMAT, "the text", "has no rules");
    if (first_rule_is_a_header(in))
        return abot_at_token(abot_fail(error, ABOT_ERROR_FORMAT, "the line",
                                       "looks like a header: put \"targets, factors\" in its "
                                       "place, or above it if it is a rule"),
                             &in->first_rule, in->first_rule.token, error);
    ABOT_TRY(add_free_names(in, error));
    ABOT_TRY(abot_rbn_allocate(in->shape, rbn, error));
    fill_network(in, *rbn);
    return ABOT_OK;
}

abot_status abot_rbn_parse_bnet(const char *text, size_t size, abot_rbn **rbn, abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    *rbn = NULL;
    ABOT_REQUIRE(text, error);
    if (size > MAX_TEXT_BYTES)
        return abot_fail(error, ABOT_ERROR_LIMIT, "the text", "is longer than 1 GiB");
    if (memchr(text, 0, size))
        return abot_fail(error, ABOT_ERROR_FORMAT, "the text", "is binary or UTF-16, not UTF-8");

    reading in = {.lexer = abot_lexer_start(text, size)};
    abot_status status = read_network(&in, rbn, error);
    abot_names_free(&in.names);
    abot_expression_free(&in.expression);
    free(in.symbols.items);
    free(in.targets.items);
    free(in.inputs.items);
    free(in.tables.items);
    free(in.frames.items);
    return status;
}

/* Stops early at what the parser is sure to refuse, so that a wrong or endless file costs little.
 */
static abot_status read_text(FILE *file, abot_list *text, abot_error *error) {
    const size_t chunk = 1 << 16;
    while (text->count <= MAX_TEXT_BYTES) {
        if (!abot_list_reserve(text, text->count + chunk, 1))
            return abot_fail_memory(error, "the file");
        char *start = (char *)text->items + text->count;
        size_t size = fread(start, 1, chunk, file);
        text->count += size;
        if (size < chunk || memchr(start, 0, size))
            break;
    }
    return ferror(file) ? abot_fail_system(error, "the file", "cannot be read", errno) : ABOT_OK;
}

abot_status abot_rbn_read_bnet(const char *path, abot_rbn **rbn, abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    *rbn = NULL;
    ABOT_REQUIRE(path, error);
    FILE *file;
    ABOT_TRY(abot_in_file(abot_file_open(path, &file, error), path, error));
    abot_list text = {0};
    abot_status status = read_text(file, &text, error);
    fclose(file);
    if (status == ABOT_OK)
        status = abot_rbn_parse_bnet(text.items, text.count, rbn, error);
    free(text.items);
    return abot_in_file(status, path, error);
}
