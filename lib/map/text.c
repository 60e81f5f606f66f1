/* The headerless layouts in which research codes write maps. Hosted. */
#include "map/map.h"

#include "base/file.h"
#include "base/list.h"
#include "map/table.h"

#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

/* Where each part of a row begins. Parameters run to its end. */
typedef struct columns {
    size_t score, descriptors, parameters;
} columns;

static columns columns_of(abot_layout layout, size_t descriptors) {
    switch (layout) {
    case ABOT_LAYOUT_NATURE:
        return (columns){.descriptors = 0, .score = descriptors, .parameters = descriptors + 1};
    case ABOT_LAYOUT_SFERES2:
        return (columns){.descriptors = 1, .score = descriptors + 1, .parameters = descriptors + 2};
    case ABOT_LAYOUT_PYMAP_ELITES:
        return (columns){.descriptors = descriptors + 1, .parameters = 2 * descriptors + 1};
    default:
        return (columns){.descriptors = 1, .parameters = descriptors + 1};
    }
}

static abot_status check_layout(abot_layout layout, abot_error *error) {
    return abot_check_choice("layout", (int32_t)layout, ABOT_LAYOUT_NATURE, ABOT_LAYOUT_PYITE,
                             error);
}

/* Gives this thread alone a decimal point, whatever the host's locale. NULL if out of memory. */
static locale_t enter_c_locale(void) {
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return c_locale ? uselocale(c_locale) : (locale_t)0;
}

static void leave_c_locale(locale_t before) {
    freelocale(uselocale(before));
}

typedef struct reading {
    abot_layout layout;
    abot_space space;
    abot_list parameters, descriptors, scores;
} reading;

static abot_status take_row(void *context, const double *numbers, size_t count, abot_error *error) {
    reading *in = context;
    size_t descriptors = in->space.descriptor_count;
    columns at = columns_of(in->layout, descriptors);
    if (count < at.parameters)
        return abot_fail_expected(error, ABOT_ERROR_FORMAT, "the row",
                                  "has too few numbers for this layout and number of descriptors",
                                  (double)count, (double)at.parameters);
    if (in->layout == ABOT_LAYOUT_SFERES2 && (numbers[0] < 0 || numbers[0] != floor(numbers[0])))
        return abot_fail_value(error, ABOT_ERROR_FORMAT, "the row",
                               "does not start with a cell number: is the layout right?",
                               numbers[0]);

    size_t parameters = count - at.parameters;
    ABOT_TRY(abot_check_count("parameter_count", parameters, 0, ABOT_MAP_MAX_PARAMETERS, error));
    ABOT_TRY(
        abot_check_count("the number of rows", in->scores.count + 1, 0, ABOT_MAP_MAX_ROWS, error));
    in->space.parameter_count = (uint32_t)parameters;
    if (abot_list_append(&in->parameters, numbers + at.parameters, parameters, sizeof(double)) &&
        abot_list_append(&in->descriptors, numbers + at.descriptors, descriptors, sizeof(double)) &&
        abot_list_append(&in->scores, numbers + at.score, 1, sizeof(double)))
        return ABOT_OK;
    return abot_fail_memory(error, "the map");
}

static abot_status read_file(const char *path, reading *in, abot_error *error) {
    locale_t before = enter_c_locale();
    if (!before)
        return abot_fail_memory(error, "the C locale");
    FILE *file;
    abot_status status = abot_file_open(path, &file, error);
    if (status == ABOT_OK) {
        status = abot_table_read(file, take_row, in, error);
        fclose(file);
    }
    leave_c_locale(before);
    return status;
}

abot_status abot_map_read_text(const char *path, abot_layout layout, uint32_t descriptor_count,
                               abot_map **map, abot_error *error) {
    ABOT_REQUIRE(map, error);
    *map = NULL;
    ABOT_REQUIRE(path, error);
    ABOT_TRY(check_layout(layout, error));
    ABOT_TRY(
        abot_check_count("descriptor_count", descriptor_count, 1, ABOT_MAP_MAX_DESCRIPTORS, error));

    reading in = {.layout = layout,
                  .space = {.struct_size = sizeof in.space, .descriptor_count = descriptor_count}};
    abot_status status = read_file(path, &in, error);
    if (status == ABOT_OK) {
        abot_rows rows = {.struct_size = sizeof rows,
                          .count = (uint32_t)in.scores.count,
                          .parameters = in.parameters.items,
                          .descriptors = in.descriptors.items,
                          .scores = in.scores.items};
        status = abot_map_create(&in.space, &rows, map, error);
    }
    free(in.parameters.items);
    free(in.descriptors.items);
    free(in.scores.items);
    return abot_in_file(status, path, error);
}

typedef struct writing {
    const abot_map *map;
    abot_layout layout;
} writing;

typedef struct line {
    FILE *file;
    size_t column, last_column;
    bool counts_up; /* so far. A first row of 0, 1, 2, ... would be read as a heading. */
} line;

/* Writes 0.35 as such, and all 17 digits only where 15 would change the number. */
static void write_numbers(line *to, const double *table, size_t row, size_t width) {
    for (size_t i = row * width; i < (row + 1) * width; i++, to->column++) {
        char text[32];
        to->counts_up = to->counts_up && table[i] == (double)to->column;
        bool needs_point = to->counts_up && to->column == to->last_column && to->column >= 2;
        snprintf(text, sizeof text, needs_point ? "%.1f " : "%.15g ", table[i]);
        if (strtod(text, NULL) != table[i])
            snprintf(text, sizeof text, "%.17g ", table[i]);
        fputs(text, to->file);
    }
}

static void write_rows(FILE *file, const void *context) {
    const writing *out = context;
    const abot_space *space = &out->map->space;
    const abot_rows *rows = &out->map->rows;
    columns at = columns_of(out->layout, space->descriptor_count);
    for (size_t row = 0; row < rows->count && !ferror(file); row++) {
        line to = {file, .last_column = at.parameters + space->parameter_count - 1,
                   .counts_up = row == 0};
        if (out->layout == ABOT_LAYOUT_SFERES2)
            write_numbers(&to, &(double){(double)row}, 0, 1);
        if (at.score == 0)
            write_numbers(&to, rows->scores, row, 1);
        if (out->layout == ABOT_LAYOUT_PYMAP_ELITES)
            write_numbers(&to, rows->descriptors, row, space->descriptor_count);
        write_numbers(&to, rows->descriptors, row, space->descriptor_count);
        if (at.score != 0)
            write_numbers(&to, rows->scores, row, 1);
        write_numbers(&to, rows->parameters, row, space->parameter_count);
        fputc('\n', file);
    }
}

abot_status abot_map_write_text(const abot_map *map, const char *path, abot_layout layout,
                                abot_error *error) {
    ABOT_REQUIRE(map, error);
    ABOT_TRY(check_layout(layout, error));
    if (map->rows.count == 0)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "the map", "has no rows to write");
    locale_t before = enter_c_locale();
    if (!before)
        return abot_fail_memory(error, "the C locale");
    abot_status status = abot_file_replace(path, write_rows, &(writing){map, layout}, error);
    leave_c_locale(before);
    return status;
}
