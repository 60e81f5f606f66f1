#include "map/table.h"

#include "base/error.h"
#include "base/list.h"

#include <errno.h>

enum {
    MAX_LINE_BYTES = 1 << 28, /* room for a row of ABOT_MAP_MAX_PARAMETERS */
    MAX_HEADING_LINES = 100
};

#define BLANKS " \t\v\f"

typedef struct table {
    FILE *file;
    abot_list line;    /* of char, with a closing NUL */
    abot_list numbers; /* of double: the fields of the line that are numbers */
    uint64_t line_number;
    bool line_ended;

    size_t rows, columns, heading_lines;
    char separator; /* ';', ',', '\t' or, for any run of blanks, ' '; set by the first row */
    bool rows_end_in_blank; /* as the research codes write them */

    /* The last heading, if it holds numbers: it may be a spoilt first row. */
    size_t suspect_columns, suspect_numerals;
    abot_error suspect_fault;

    /* 1,234 may be a decimal or a thousand; only the rest of the file can tell. */
    bool saw_point, saw_decimal_comma;
    abot_error first_comma;
} table;

/* What a line turned out to hold. */
typedef struct fields {
    size_t count;
    bool starts_with_word;
    abot_error first_fault; /* of status ABOT_OK if there is none */
} fields;

static abot_status read_line(table *t, abot_error *error) {
    t->line.count = 0;
    t->line_number++;
    for (;;) {
        int c = getc_unlocked(t->file);
        if (c == '\r' && (c = getc_unlocked(t->file)) != '\n') {
            ungetc(c, t->file);
            c = '\n';
        }
        if (c == '\0')
            return abot_fail(error, ABOT_ERROR_FORMAT, "the file",
                             "is binary or UTF-16, not plain text");
        if (t->line.count == MAX_LINE_BYTES)
            return abot_fail(error, ABOT_ERROR_LIMIT, "the line", "is longer than 256 MiB");
        if (!abot_list_reserve(&t->line, t->line.count + 1, 1))
            return abot_fail_memory(error, "the line");
        bool last = c == '\n' || c == EOF;
        ((char *)t->line.items)[t->line.count++] = (char)(last ? 0 : c);
        t->line_ended = c == '\n';
        if (last)
            return ferror(t->file) ? abot_fail_system(error, "the file", "cannot be read", errno)
                                   : ABOT_OK;
    }
}

/* A comma separates, unless it sits between digits in a line that is separated some other way. */
static char choose_separator(const char *text) {
    if (strchr(text, ';'))
        return ';';
    const char *gap = text + strcspn(text, BLANKS);
    bool has_blanks = gap[strspn(gap, BLANKS)] != '\0';
    for (const char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ','))
        if (!has_blanks || comma == text || strchr(BLANKS, comma[-1]) || strchr(BLANKS, comma[1]))
            return ',';
    return has_blanks && !strchr(text, ' ') ? '\t' : ' ';
}

static void describe_field(abot_error *fault, const char *field, size_t column,
                           const char *problem) {
    if (fault->status != ABOT_OK)
        return;
    abot_fail(fault, ABOT_ERROR_FORMAT, "the value", problem);
    fault->column = (uint32_t)column;
    snprintf(fault->text, sizeof fault->text, "%s", field);
}

static bool could_be_thousands(const char *field, const char *comma) {
    field += *field == '-' || *field == '+';
    return *field != '0' && comma - field <= 3 && strspn(comma + 1, "0123456789") == 3 && !comma[4];
}

static bool parse_number(table *t, char *field, size_t column, double *number) {
    char *comma = strchr(field, ','), *end;
    if (comma)
        *comma = '.';
    *number = strtod(field, &end);
    if (comma)
        *comma = ',';
    if (end == field || *end)
        return false;

    t->saw_point = t->saw_point || strchr(field, '.');
    if (comma && t->first_comma.status == ABOT_OK) {
        describe_field(&t->first_comma, field, column,
                       "may hold a decimal comma or mark thousands: write it with a point");
        t->first_comma.line = t->line_number;
    }
    t->saw_decimal_comma = t->saw_decimal_comma || (comma && !could_be_thousands(field, comma));
    return true;
}

/* Cuts the next field, less any quotes, out of `*text`, and moves on to the one after it. */
static char *cut_field(char **text, char separator) {
    const char only[] = {separator, '\0'}, *filler = separator == '\t' ? " " : BLANKS;
    char *field = *text, *end = field + strcspn(field, separator == ' ' ? BLANKS : only);
    *text = *end ? end + 1 + strspn(end + 1, filler) : end;
    while (end > field && strchr(filler, end[-1]))
        end--;
    if (end - field >= 2 && *field == '"' && end[-1] == '"') {
        field++;
        end--;
    }
    *end = '\0';
    return field;
}

static abot_status split_line(table *t, char *text, fields *found, abot_error *error) {
    t->numbers.count = 0;
    while (text[strspn(text, BLANKS ",;")]) {
        char *field = cut_field(&text, t->separator);
        double number;
        found->count++;
        if (!parse_number(t, field, found->count, &number)) {
            found->starts_with_word |= found->count == 1;
            describe_field(&found->first_fault, field, found->count,
                           *field ? "is not a number" : "is missing");
        } else if (!(fabs(number) <= ABOT_LARGEST)) {
            describe_field(&found->first_fault, field, found->count,
                           "must be finite, and within -1e100 and 1e100");
        } else if (!abot_list_append(&t->numbers, &number, 1, sizeof number)) {
            return abot_fail_memory(error, "the line");
        }
    }
    return ABOT_OK;
}

/* Spreadsheets and editors leave off the last line ending too, so that alone proves nothing. */
static abot_status check_row_is_whole(table *t, size_t columns, bool ends_in_blank,
                                      abot_error *error) {
    if (t->rows == 0) {
        t->columns = columns;
        t->rows_end_in_blank = true;
    }
    if (columns != t->columns)
        return abot_fail_expected(error, ABOT_ERROR_FORMAT, "the row",
                                  columns < t->columns && !t->line_ended
                                      ? "is cut off: it has too few numbers"
                                      : "differs from the first row in how many numbers it has",
                                  (double)columns, (double)t->columns);
    if (!t->line_ended && (t->rows == 0 || (t->rows_end_in_blank && !ends_in_blank)))
        return abot_fail(error, ABOT_ERROR_FORMAT, "the row",
                         "seems cut off: if it is whole, end it with a line break");
    t->rows_end_in_blank = t->rows_end_in_blank && ends_in_blank;
    return ABOT_OK;
}

/* A comment needs its blank, or a spreadsheet's #DIV/0! would pass for one. */
static void cut_comment(char *text) {
    char *mark = strchr(text, '#');
    if (mark && strchr(BLANKS "#", mark[1]))
        *mark = '\0';
}

/* Whatever separates them, which a spoilt line cannot be trusted to show. */
static size_t count_numerals(const char *text) {
    size_t count = 0;
    for (; *text; text += strspn(text, BLANKS ",;")) {
        count += strchr("+-.0123456789", *text) != NULL;
        text += strcspn(text, BLANKS ",;");
    }
    return count;
}

static void skip_heading(table *t, const fields *found, size_t numerals) {
    t->saw_point = t->saw_decimal_comma = false;
    t->first_comma.status = ABOT_OK;
    t->suspect_columns = t->numbers.count ? found->count : 0;
    t->suspect_numerals = numerals;
    t->suspect_fault = found->first_fault;
    t->suspect_fault.line = t->line_number;
}

/* Refuses the two ways in which a heading and a row can be mistaken for each other. */
static abot_status check_first_row(const table *t, abot_error *error) {
    const double *numbers = t->numbers.items;
    size_t count = t->numbers.count, counted_up = 0;
    if (count == t->suspect_columns || 2 * t->suspect_numerals > count) {
        *error = t->suspect_fault;
        return ABOT_ERROR_FORMAT;
    }
    while (counted_up < count && numbers[counted_up] == (double)counted_up)
        counted_up++;
    if (counted_up == count && count > 2 && !t->saw_point)
        return abot_fail(error, ABOT_ERROR_FORMAT, "the row",
                         "may be the columns' numbers: delete it if so, or else start it with 0.0");
    return ABOT_OK;
}

// NOLINTBEGIN(clang-analyzer-unix.Malloc): the table still holds the line that `text` points into.
static abot_status take_line(table *t, abot_row_fn take_row, void *context, abot_error *error) {
    char *text = t->line.items;
    if (t->line_number == 1 && strncmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3;
    text += strspn(text, BLANKS);
    cut_comment(text);
    if (!text[strspn(text, BLANKS ",;")])
        return ABOT_OK;
    bool ends_in_blank = strchr(BLANKS, text[strlen(text) - 1]);
    if (t->rows == 0)
        t->separator = choose_separator(text);

    size_t numerals = t->rows == 0 ? count_numerals(text) : 0;
    fields found = {0};
    ABOT_TRY(split_line(t, text, &found, error));
    if (t->rows == 0 && found.starts_with_word && t->heading_lines++ < MAX_HEADING_LINES) {
        skip_heading(t, &found, numerals);
        return ABOT_OK;
    }
    if (found.first_fault.status != ABOT_OK) {
        *error = found.first_fault;
        return ABOT_ERROR_FORMAT;
    }
    if (t->rows == 0)
        ABOT_TRY(check_first_row(t, error));
    ABOT_TRY(check_row_is_whole(t, found.count, ends_in_blank, error));
    t->rows++;
    return take_row(context, t->numbers.items, t->numbers.count, error);
}
// NOLINTEND(clang-analyzer-unix.Malloc)

static abot_status read_rows(table *t, abot_row_fn take_row, void *context, abot_error *error) {
    do {
        abot_status status = read_line(t, error);
        if (status == ABOT_OK)
            status = take_line(t, take_row, context, error);
        if (status != ABOT_OK) {
            error->line = error->line ? error->line : t->line_number;
            return status;
        }
    } while (t->line_ended);

    if (t->rows == 0) {
        abot_fail(error, ABOT_ERROR_FORMAT, "the file", "ends with no row of numbers");
        error->line = t->line_number;
        return ABOT_ERROR_FORMAT;
    }
    if (t->first_comma.status != ABOT_OK && (t->saw_point || !t->saw_decimal_comma)) {
        *error = t->first_comma;
        return ABOT_ERROR_FORMAT;
    }
    return ABOT_OK;
}

abot_status abot_table_read(FILE *file, abot_row_fn take_row, void *context, abot_error *error) {
    table t = {.file = file};
    abot_error unwanted;
    abot_status status = read_rows(&t, take_row, context, error ? error : &unwanted);
    free(t.line.items);
    free(t.numbers.items);
    return status;
}
