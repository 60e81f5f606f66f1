/* Checking a map's arrays and viewing them. Needs no heap. */
#include "map/map.h"

#include "base/random.h"
#include "base/sized.h"

#define OLDEST_SPACE ABOT_SIZE_THROUGH(abot_space, score_name)
#define OLDEST_ROWS ABOT_SIZE_THROUGH(abot_rows, padding)

static abot_status check_bounds(const char *lower_name, const double *lower, const char *upper_name,
                                const double *upper, uint32_t count, abot_error *error) {
    if (!lower && !upper)
        return ABOT_OK;
    if (!lower || !upper)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, lower ? upper_name : lower_name,
                         "must be given along with the other bound");
    ABOT_TRY(abot_check_numbers(lower_name, lower, count, error));
    ABOT_TRY(abot_check_numbers(upper_name, upper, count, error));
    for (uint32_t i = 0; i < count; i++)
        if (upper[i] < lower[i])
            return abot_fail_element(error, upper_name, i, "is below its lower bound", upper[i]);
    return ABOT_OK;
}

static abot_status check_grid(const abot_space *space, abot_error *error) {
    if (!space->bins)
        return ABOT_OK;
    if (!space->descriptor_lower)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "bins",
                         "needs descriptor_lower and descriptor_upper");
    for (uint32_t i = 0; i < space->descriptor_count; i++) {
        if (space->bins[i] == 0)
            return abot_fail_element(error, "bins", i, "must be at least 1", 0);
        if (space->descriptor_upper[i] == space->descriptor_lower[i])
            return abot_fail_element(error, "descriptor_upper", i, "must be above its lower bound",
                                     space->descriptor_upper[i]);
    }
    return ABOT_OK;
}

static abot_status check_name(const char *subject, const char *name, abot_error *error) {
    if (!name)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, subject, "must not be NULL");
    if (strlen(name) > ABOT_MAP_MAX_NAME)
        return abot_fail_expected(error, ABOT_ERROR_LIMIT, subject, "has too many bytes",
                                  (double)strlen(name), ABOT_MAP_MAX_NAME);
    return ABOT_OK;
}

static abot_status check_names(const char *subject, const char *const *names, uint32_t count,
                               abot_error *error) {
    for (uint32_t i = 0; names && i < count; i++)
        ABOT_TRY(abot_at_index(check_name(subject, names[i], error), i, error));
    return ABOT_OK;
}

/* Extras are found by name, in merging and in tables. */
static abot_status check_extras(const abot_space *space, abot_error *error) {
    const char *const *names = space->extra_names;
    ABOT_TRY(abot_check_count("extra_count", space->extra_count, 0, ABOT_MAP_MAX_EXTRAS, error));
    if (space->extra_count && !names)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "extra_names", "must not be NULL");
    ABOT_TRY(check_names("extra_names", names, space->extra_count, error));
    for (uint32_t i = 0; i < space->extra_count; i++) {
        const char *fault = !*names[i]                                   ? "is empty"
                            : abot_space_find_extra(space, names[i]) < i ? "repeats an earlier one"
                                                                         : NULL;
        if (fault)
            return abot_at_index(abot_fail(error, ABOT_ERROR_ARGUMENT, "extra_names", fault), i,
                                 error);
    }
    return ABOT_OK;
}

static abot_status check_space(const abot_space *space, abot_error *error) {
    uint32_t parameters = space->parameter_count, descriptors = space->descriptor_count;
    ABOT_TRY(abot_check_count("parameter_count", parameters, 0, ABOT_MAP_MAX_PARAMETERS, error));
    ABOT_TRY(abot_check_count("descriptor_count", descriptors, 1, ABOT_MAP_MAX_DESCRIPTORS, error));
    ABOT_TRY(check_bounds("parameter_lower", space->parameter_lower, "parameter_upper",
                          space->parameter_upper, parameters, error));
    ABOT_TRY(check_bounds("descriptor_lower", space->descriptor_lower, "descriptor_upper",
                          space->descriptor_upper, descriptors, error));
    ABOT_TRY(check_grid(space, error));
    ABOT_TRY(check_names("parameter_names", space->parameter_names, parameters, error));
    ABOT_TRY(check_names("descriptor_names", space->descriptor_names, descriptors, error));
    ABOT_TRY(check_extras(space, error));
    return space->score_name ? check_name("score_name", space->score_name, error) : ABOT_OK;
}

/* Checks one array and folds it into the fingerprint. Saved recoveries depend on this formula. */
static abot_status take_column(const char *subject, const double *values, uint32_t rows,
                               uint32_t width, uint64_t *fingerprint, abot_error *error) {
    uint64_t count = (uint64_t)rows * width;
    if (count > PTRDIFF_MAX / sizeof(double))
        return abot_fail_memory(error, subject);
    if (count && !values)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, subject, "must not be NULL");
    ABOT_TRY(abot_check_numbers(subject, values, (size_t)count, error));

    uint64_t hash = abot_scramble(*fingerprint ^ width);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        hash = abot_scramble(hash ^ bits);
    }
    *fingerprint = hash;
    return ABOT_OK;
}

abot_status abot_map_set_up(abot_map *map, const abot_space *space, const abot_rows *rows,
                            abot_error *error) {
    *map = (abot_map){0};
    ABOT_TRY(abot_sized_read("space", space, OLDEST_SPACE, &map->space, sizeof map->space, error));
    ABOT_TRY(abot_sized_read("rows", rows, OLDEST_ROWS, &map->rows, sizeof map->rows, error));
    ABOT_TRY(abot_check_padding("space", map->space.padding || map->space.extra_padding, error));
    ABOT_TRY(abot_check_padding("rows", map->rows.padding, error));
    ABOT_TRY(check_space(&map->space, error));

    uint32_t count = map->rows.count;
    ABOT_TRY(abot_check_count("the number of rows", count, 0, ABOT_MAP_MAX_ROWS, error));
    if (map->space.parameter_count == 0)
        map->rows.parameters = NULL;
    if (!map->space.extra_count || (count && !map->rows.extras)) {
        map->space.extra_count = 0;
        map->space.extra_names = NULL;
        map->rows.extras = NULL;
    }
    map->fingerprint = count;
    ABOT_TRY(take_column("parameters", map->rows.parameters, count, map->space.parameter_count,
                         &map->fingerprint, error));
    ABOT_TRY(take_column("descriptors", map->rows.descriptors, count, map->space.descriptor_count,
                         &map->fingerprint, error));
    return take_column("scores", map->rows.scores, count, 1, &map->fingerprint, error);
}

size_t abot_map_size(void) {
    return sizeof(abot_map);
}

abot_status abot_map_init(void *memory, size_t memory_size, const abot_space *space,
                          const abot_rows *rows, abot_map **map, abot_error *error) {
    ABOT_REQUIRE(map, error);
    *map = NULL;
    ABOT_TRY(abot_check_memory(memory, memory_size, sizeof(abot_map), error));
    abot_map view;
    ABOT_TRY(abot_map_set_up(&view, space, rows, error));
    *map = memcpy(memory, &view, sizeof view);
    return ABOT_OK;
}

abot_status abot_map_get_space(const abot_map *map, abot_space *space, abot_error *error) {
    ABOT_REQUIRE(map, error);
    return abot_sized_write("space", space, OLDEST_SPACE, &map->space, sizeof map->space, error);
}

abot_status abot_map_get_rows(const abot_map *map, abot_rows *rows, abot_error *error) {
    ABOT_REQUIRE(map, error);
    return abot_sized_write("rows", rows, OLDEST_ROWS, &map->rows, sizeof map->rows, error);
}

uint64_t abot_map_fingerprint(const abot_map *map) {
    return map ? map->fingerprint : 0;
}
