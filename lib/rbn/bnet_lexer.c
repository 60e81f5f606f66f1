/* The tokens of .bnet text, and errors that point at them. It ignores the locale. */
#include "rbn/bnet.h"

static bool starts_with(const char *at, const char *end, const char *prefix) {
    return (size_t)(end - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* Pasted text brings no-break spaces, and joined files bring byte-order marks. */
static size_t blank_length(const char *at, const char *end) {
    if (at < end && (unsigned char)*at < 0x80)
        return *at == ' ' || *at == '\t' || *at == '\v' || *at == '\f';
    return starts_with(at, end, "\xc2\xa0") ? 2 : starts_with(at, end, "\xef\xbb\xbf") ? 3 : 0;
}

/* Latin, Greek and Cyrillic letters count; other characters could be meant as operators. */
static size_t letter_length(const char *at, const char *end) {
    if (at == end)
        return 0;
    if ((unsigned char)*at < 0x80)
        return is_digit(*at) || (lower_case(*at) >= 'a' && lower_case(*at) <= 'z') || *at == '_' ||
               *at == '.';
    if (end - at < 2 || (*at & 0xe0) != 0xc0 || !continues_character(at[1]))
        return 0;
    int code = (*at & 0x1f) << 6 | (at[1] & 0x3f);
    bool is_latin = code >= 0xc0 && code < 0x250 && code != 0xd7 && code != 0xf7;
    return is_latin || code == 0xb5 || (code >= 0x388 && code < 0x530) ? 2 : 0;
}

bool abot_text_is(abot_text text, const char *word) {
    if (text.length != strlen(word))
        return false;
    for (size_t i = 0; i < text.length; i++)
        if (lower_case(text.start[i]) != word[i])
            return false;
    return true;
}

static int kind_of_word(abot_text word) {
    size_t numerals = 0;
    while (numerals < word.length &&
           (is_digit(word.start[numerals]) || word.start[numerals] == '.'))
        numerals++;
    if (numerals == word.length)
        return TOKEN_NUMBER;
    return abot_text_is(word, "true")    ? TOKEN_TRUE
           : abot_text_is(word, "false") ? TOKEN_FALSE
                                         : TOKEN_NAME;
}

static bool ends_line(const char *at, const char *end) {
    return at == end || *at == '\n' || *at == '\r';
}

static abot_token token_at(const char *at, const char *end) {
    for (size_t length; (length = blank_length(at, end));)
        at += length;
    if (ends_line(at, end) || *at == '#')
        return (abot_token){TOKEN_END, {at, 0}};

    abot_text text = {at, 0};
    for (size_t length; (length = letter_length(at + text.length, end));)
        text.length += length;
    if (text.length)
        return (abot_token){kind_of_word(text), text};
    if ((unsigned char)*at < 0x80)
        return (abot_token){*at, {at, 1}};
    for (text.length = 1; at + text.length < end && continues_character(at[text.length]);)
        text.length++;
    return (abot_token){TOKEN_FOREIGN, text};
}

abot_lexer abot_lexer_start(const char *text, size_t size) {
    const char *end = text + size, *start = text + (blank_length(text, end) == 3 ? 3 : 0);
    return (abot_lexer){.line_start = start, .end = end, .line = 1, .token = token_at(start, end)};
}

void abot_lexer_next(abot_lexer *lexer) {
    lexer->token = token_at(lexer->token.text.start + lexer->token.text.length, lexer->end);
}

bool abot_lexer_accept(abot_lexer *lexer, int kind) {
    if (lexer->token.kind != kind)
        return false;
    abot_lexer_next(lexer);
    return true;
}

bool abot_lexer_next_line(abot_lexer *lexer) {
    const char *at = lexer->token.text.start;
    while (!ends_line(at, lexer->end))
        at++;
    if (at == lexer->end)
        return false;
    lexer->line_start = at + (starts_with(at, lexer->end, "\r\n") ? 2 : 1);
    lexer->line++;
    lexer->token = token_at(lexer->line_start, lexer->end);
    return true;
}

abot_status abot_at_token(abot_status status, const abot_lexer *lexer, abot_token token,
                          abot_error *error) {
    if (!error || status == ABOT_OK)
        return status;
    error->line = lexer->line;
    error->column = 1;
    for (const char *at = lexer->line_start; at < token.text.start; at++)
        error->column += !continues_character(*at);
    return abot_with_text(status, token.text, error);
}

abot_status abot_fail_token(const abot_lexer *lexer, const char *subject, const char *problem,
                            abot_error *error) {
    abot_token token = lexer->token;
    abot_status status = ABOT_ERROR_FORMAT;
    if (token.kind == '[') {
        status = ABOT_ERROR_UNSUPPORTED;
        subject = "temporal rules";
        problem = "are not supported";
    } else if (token.kind == '"' || token.kind == '\'') {
        subject = "quotation marks";
        problem = "are not part of the format: remove them";
    } else if (token.kind < ' ') {
        subject = "a control character";
        problem = "is not part of the format: remove it";
    } else if (token.kind == TOKEN_FOREIGN && token.text.length == 1) {
        subject = "the text";
        problem = "is not UTF-8";
        token.text.length = 0;
    } else if (token.kind == TOKEN_FOREIGN || token.kind == '-') {
        subject = "this character";
        problem = "is neither part of a name nor one of the operators !, & and |";
    }
    return abot_at_token(abot_fail(error, status, subject, problem), lexer, token, error);
}
