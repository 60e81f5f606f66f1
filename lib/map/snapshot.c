/*
 * A map's snapshot. Each function here takes what the map has, and gives what it has afterwards:
 * the same when saving, and when loading a new array in the block, or NULL while that is measured.
 */
#include "map/map.h"

/* The bits by which a snapshot says which optional parts of the space follow. */
enum {
    HAS_PARAMETER_BOUNDS = 1,
    HAS_DESCRIPTOR_RANGES = 2,
    HAS_BINS = 4,
    HAS_PARAMETER_NAMES = 8,
    HAS_DESCRIPTOR_NAMES = 16,
    HAS_SCORE_NAME = 32,
    HAS_EVERYTHING = 63
};

static uint32_t parts_of(const abot_space *space) {
    return (space->parameter_lower ? HAS_PARAMETER_BOUNDS : 0) |
           (space->descriptor_lower ? HAS_DESCRIPTOR_RANGES : 0) | (space->bins ? HAS_BINS : 0) |
           (space->parameter_names ? HAS_PARAMETER_NAMES : 0) |
           (space->descriptor_names ? HAS_DESCRIPTOR_NAMES : 0) |
           (space->score_name ? HAS_SCORE_NAME : 0);
}

static const double *pass_numbers(abot_stream *stream, abot_block *block, const double *numbers,
                                  uint64_t count) {
    if (!abot_stream_has(stream, count, sizeof *numbers))
        return NULL;
    double *at = stream->loading ? abot_block_take(block, count, sizeof *at) : (double *)numbers;
    abot_pass_doubles(stream, at, (size_t)count);
    return at;
}

static const uint32_t *pass_bins(abot_stream *stream, abot_block *block, const uint32_t *bins,
                                 uint32_t count) {
    uint32_t *at = stream->loading ? abot_block_take(block, count, sizeof *at) : (uint32_t *)bins;
    abot_pass_u32s(stream, at, count);
    return at;
}

static const char *pass_name(abot_stream *stream, abot_block *block, const char *name) {
    uint32_t length = name ? (uint32_t)strlen(name) : 0;
    abot_pass_u32(stream, &length);
    const char *bytes = abot_pass_view(stream, name, length);
    char *copy = stream->loading ? abot_block_take(block, (uint64_t)length + 1, 1) : NULL;
    if (!copy || !bytes)
        return name;
    copy[length] = '\0';
    return memcpy(copy, bytes, length);
}

static const char *const *pass_names(abot_stream *stream, abot_block *block,
                                     const char *const *names, uint32_t count) {
    const char **copies = stream->loading ? abot_block_take(block, count, sizeof *copies) : NULL;
    for (uint32_t i = 0; i < count && !stream->failed; i++) {
        const char *name = pass_name(stream, block, names ? names[i] : NULL);
        if (copies)
            copies[i] = name;
    }
    return copies ? copies : names;
}

void abot_map_pass(abot_stream *stream, abot_block *block, abot_space *space, abot_rows *rows) {
    uint32_t parts = parts_of(space);
    abot_pass_u32(stream, &rows->count);
    abot_pass_u32(stream, &space->parameter_count);
    abot_pass_u32(stream, &space->descriptor_count);
    abot_pass_count(stream, &parts, HAS_EVERYTHING);

    uint32_t parameters = space->parameter_count, descriptors = space->descriptor_count;
    uint64_t count = rows->count;
    rows->parameters = pass_numbers(stream, block, rows->parameters, count * parameters);
    rows->descriptors = pass_numbers(stream, block, rows->descriptors, count * descriptors);
    rows->scores = pass_numbers(stream, block, rows->scores, count);

    if (parts & HAS_PARAMETER_BOUNDS) {
        space->parameter_lower = pass_numbers(stream, block, space->parameter_lower, parameters);
        space->parameter_upper = pass_numbers(stream, block, space->parameter_upper, parameters);
    }
    if (parts & HAS_DESCRIPTOR_RANGES) {
        space->descriptor_lower = pass_numbers(stream, block, space->descriptor_lower, descriptors);
        space->descriptor_upper = pass_numbers(stream, block, space->descriptor_upper, descriptors);
    }
    if (parts & HAS_BINS)
        space->bins = pass_bins(stream, block, space->bins, descriptors);
    if (parts & HAS_PARAMETER_NAMES)
        space->parameter_names = pass_names(stream, block, space->parameter_names, parameters);
    if (parts & HAS_DESCRIPTOR_NAMES)
        space->descriptor_names = pass_names(stream, block, space->descriptor_names, descriptors);
    if (parts & HAS_SCORE_NAME)
        space->score_name = pass_name(stream, block, space->score_name);
    if (stream->version < 2)
        return;
    abot_pass_count(stream, &space->extra_count, ABOT_MAP_MAX_EXTRAS);
    space->extra_names = pass_names(stream, block, space->extra_names, space->extra_count);
    rows->extras = pass_numbers(stream, block, rows->extras, count * space->extra_count);
}

static void save_map(abot_stream *stream, void *handle) {
    abot_map copy = *(const abot_map *)handle; /* other threads may be reading the map itself */
    abot_map_pass(stream, &(abot_block){0}, &copy.space, &copy.rows);
}

const abot_snapshot_kind abot_map_snapshot = {
    .tag = {'M', 'A', 'P', ' '}, .version = 1, .wrong_kind = "is not of a map", .pass = save_map};
const abot_snapshot_kind abot_map_snapshot_with_extras = {
    .tag = {'M', 'A', 'P', ' '}, .version = 2, .wrong_kind = "is not of a map", .pass = save_map};

abot_status abot_map_save(const abot_map *map, void *buffer, size_t capacity, size_t *size,
                          abot_error *error) {
    ABOT_REQUIRE(map, error);
    return abot_snapshot_save(abot_map_snapshot_for(map), map, buffer, capacity, size, error);
}
