/* Reading a map's snapshot straight into the one allocation that the map keeps. */
#include "map/map.h"

#include "base/block.h"

#include <stdlib.h>

static const double *read_numbers(abot_reader *reader, abot_block *block, uint64_t count) {
    if (!abot_reader_has(reader, count, sizeof(double)))
        return NULL;
    double *numbers = abot_block_take(block, count, sizeof(double));
    if (numbers)
        abot_read_doubles(reader, numbers, (size_t)count);
    else
        abot_read_bytes(reader, (size_t)count * sizeof(double));
    return numbers;
}

static const uint32_t *read_bins(abot_reader *reader, abot_block *block, uint32_t count) {
    uint32_t *bins = abot_block_take(block, count, sizeof *bins);
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        uint32_t value = abot_read_u32(reader);
        if (bins)
            bins[i] = value;
    }
    return bins;
}

static const char *read_name(abot_reader *reader, abot_block *block) {
    uint32_t length = abot_read_u32(reader);
    const unsigned char *bytes = abot_read_bytes(reader, length);
    char *name = abot_block_take(block, (uint64_t)length + 1, 1);
    if (name && bytes) {
        memcpy(name, bytes, length);
        name[length] = '\0';
    }
    return name;
}

static const char *const *read_names(abot_reader *reader, abot_block *block, uint32_t count) {
    const char **names = abot_block_take(block, count, sizeof *names);
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        const char *name = read_name(reader, block);
        if (names)
            names[i] = name;
    }
    return names;
}

static abot_status read_fields(abot_reader reader, abot_block *block, abot_space *space,
                               abot_rows *rows, abot_error *error) {
    abot_block_take(block, 1, sizeof(abot_map));
    rows->count = abot_read_u32(&reader);
    uint32_t parameters = space->parameter_count = abot_read_u32(&reader);
    uint32_t descriptors = space->descriptor_count = abot_read_u32(&reader);
    uint32_t parts = abot_read_u32(&reader);
    if (parts > HAS_EVERYTHING)
        return abot_fail_snapshot(error);

    rows->parameters = read_numbers(&reader, block, (uint64_t)rows->count * parameters);
    rows->descriptors = read_numbers(&reader, block, (uint64_t)rows->count * descriptors);
    rows->scores = read_numbers(&reader, block, rows->count);

    if (parts & HAS_PARAMETER_BOUNDS) {
        space->parameter_lower = read_numbers(&reader, block, parameters);
        space->parameter_upper = read_numbers(&reader, block, parameters);
    }
    if (parts & HAS_DESCRIPTOR_RANGES) {
        space->descriptor_lower = read_numbers(&reader, block, descriptors);
        space->descriptor_upper = read_numbers(&reader, block, descriptors);
    }
    if (parts & HAS_BINS)
        space->bins = read_bins(&reader, block, descriptors);
    if (parts & HAS_PARAMETER_NAMES)
        space->parameter_names = read_names(&reader, block, parameters);
    if (parts & HAS_DESCRIPTOR_NAMES)
        space->descriptor_names = read_names(&reader, block, descriptors);
    if (parts & HAS_SCORE_NAME)
        space->score_name = read_name(&reader, block);
    return abot_snapshot_close(&reader, error);
}

abot_status abot_map_load(const void *snapshot, size_t size, abot_map **map, abot_error *error) {
    ABOT_REQUIRE(map, error);
    *map = NULL;
    abot_reader reader;
    ABOT_TRY(abot_snapshot_open(&abot_map_snapshot, snapshot, size, &reader, error));

    abot_space space = {.struct_size = sizeof space};
    abot_rows rows = {.struct_size = sizeof rows};
    abot_block block = {0};
    size_t needed;
    ABOT_TRY(read_fields(reader, &block, &space, &rows, error));
    ABOT_TRY(abot_block_size(&block, "the map", &needed, error));
    abot_map *loaded = malloc(needed);
    if (!loaded)
        return abot_fail_memory(error, "the map");

    block = (abot_block){.memory = (unsigned char *)loaded};
    abot_status status = read_fields(reader, &block, &space, &rows, error);
    if (status == ABOT_OK)
        status = abot_map_set_up(loaded, &space, &rows, error);
    if (status != ABOT_OK) {
        free(loaded);
        return abot_blame_snapshot(status, error);
    }
    loaded->on_heap = true;
    *map = loaded;
    return ABOT_OK;
}
