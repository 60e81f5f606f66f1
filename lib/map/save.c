/* Writing a map's snapshot. load.c reads the same fields in the same order. */
#include "map/map.h"

static void write_names(abot_writer *writer, const char *const *names, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        size_t length = strlen(names[i]);
        abot_write_u32(writer, (uint32_t)length);
        abot_write_bytes(writer, names[i], length);
    }
}

static uint32_t parts_of(const abot_space *space) {
    return (space->parameter_lower ? HAS_PARAMETER_BOUNDS : 0) |
           (space->descriptor_lower ? HAS_DESCRIPTOR_RANGES : 0) | (space->bins ? HAS_BINS : 0) |
           (space->parameter_names ? HAS_PARAMETER_NAMES : 0) |
           (space->descriptor_names ? HAS_DESCRIPTOR_NAMES : 0) |
           (space->score_name ? HAS_SCORE_NAME : 0);
}

static void write_map(abot_writer *writer, const void *handle) {
    const abot_map *map = handle;
    const abot_space *space = &map->space;
    uint32_t parameters = space->parameter_count, descriptors = space->descriptor_count;
    size_t rows = map->rows.count;
    abot_write_u32(writer, map->rows.count);
    abot_write_u32(writer, parameters);
    abot_write_u32(writer, descriptors);
    abot_write_u32(writer, parts_of(space));

    abot_write_doubles(writer, map->rows.parameters, rows * parameters);
    abot_write_doubles(writer, map->rows.descriptors, rows * descriptors);
    abot_write_doubles(writer, map->rows.scores, rows);

    if (space->parameter_lower) {
        abot_write_doubles(writer, space->parameter_lower, parameters);
        abot_write_doubles(writer, space->parameter_upper, parameters);
    }
    if (space->descriptor_lower) {
        abot_write_doubles(writer, space->descriptor_lower, descriptors);
        abot_write_doubles(writer, space->descriptor_upper, descriptors);
    }
    for (uint32_t i = 0; space->bins && i < descriptors; i++)
        abot_write_u32(writer, space->bins[i]);
    if (space->parameter_names)
        write_names(writer, space->parameter_names, parameters);
    if (space->descriptor_names)
        write_names(writer, space->descriptor_names, descriptors);
    if (space->score_name)
        write_names(writer, &space->score_name, 1);
}

const abot_snapshot_kind abot_map_snapshot = {
    .tag = {'M', 'A', 'P', ' '}, .version = 1, .wrong_kind = "is not of a map", .write = write_map};

abot_status abot_map_save(const abot_map *map, void *buffer, size_t capacity, size_t *size,
                          abot_error *error) {
    ABOT_REQUIRE(map, error);
    return abot_snapshot_save(&abot_map_snapshot, map, buffer, capacity, size, error);
}
