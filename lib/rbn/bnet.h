/* The stages of reading .bnet text: tokens, and the tree of one rule. Hosted. */
#ifndef ABOT_RBN_BNET_H
#define ABOT_RBN_BNET_H

#include "rbn/names.h"
#include "rbn/network.h"

/* Any other token is one character of punctuation, and that is its kind. */
enum {
    TOKEN_END = 256, /* of the line, or the start of its comment */
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_TRUE,
    TOKEN_FALSE,
    TOKEN_FOREIGN /* a character beyond ASCII that is no letter */
};

typedef struct abot_token {
    int kind;
    abot_text text;
} abot_token;

typedef struct abot_lexer {
    const char *line_start, *end;
    uint64_t line;
    abot_token token;
} abot_lexer;

/* Starts at the first token of the text. */
abot_lexer abot_lexer_start(const char *text, size_t size);
/* Moves to the next token of the line. TOKEN_END stays. */
void abot_lexer_next(abot_lexer *lexer);
/* Moves past a token if it is of this kind. */
bool abot_lexer_accept(abot_lexer *lexer, int kind);
/* Moves to the first token of the next line, if there is one. */
bool abot_lexer_next_line(abot_lexer *lexer);

/* Whether a text is this lower-case word, in any case. */
bool abot_text_is(abot_text text, const char *word);

/* Adds a token of the current line, and its place, to a failure. */
abot_status abot_at_token(abot_status status, const abot_lexer *lexer, abot_token token,
                          abot_error *error);
/* Refuses the current token. If its character explains more than `problem` does, that is said. */
abot_status abot_fail_token(const abot_lexer *lexer, const char *subject, const char *problem,
                            abot_error *error);

/* One rule's right-hand side. Its lists are reused from rule to rule; start it as {0}. */
typedef struct abot_expression {
    abot_list terms;   /* of TERM_BYTES each */
    abot_list inputs;  /* of uint32_t: the names' numbers, in order of appearance */
    abot_list indices; /* of uint32_t: for each name, its index in `inputs` if it is there */
    abot_list groups;  /* the parser's open parentheses */
} abot_expression;

static inline abot_formula abot_expression_formula(const abot_expression *expression) {
    return (abot_formula){expression->terms.items, (uint32_t)expression->terms.count};
}

/* Reads an expression up to a token that cannot continue it. */
abot_status abot_expression_parse(abot_expression *expression, abot_lexer *lexer, abot_names *names,
                                  abot_error *error);
/* The terms from `first` on are `*count` operands. Keeps the first of each, and counts again. */
abot_status abot_expression_drop_repeats(abot_expression *expression, size_t first, uint32_t *count,
                                         abot_error *error);
void abot_expression_free(abot_expression *expression);

#endif
