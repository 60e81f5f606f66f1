/* Maps on the heap, each in one allocation. */
#include "map/map.h"

#include "base/snapshot_file.h"

#include <stdlib.h>

static const char *copy_name(abot_block *block, const char *name) {
    return name ? abot_block_copy(block, name, strlen(name) + 1, 1) : NULL;
}

static const char *const *copy_names(abot_block *block, const char *const *names, uint32_t count) {
    if (!names)
        return NULL;
    const char **copies = abot_block_take(block, count, sizeof *copies);
    for (uint32_t i = 0; i < count; i++) {
        const char *copy = copy_name(block, names[i]);
        if (copies)
            copies[i] = copy;
    }
    return copies;
}

static const double *copy_numbers(abot_block *block, const double *numbers, uint64_t count) {
    return abot_block_copy(block, numbers, count, sizeof(double));
}

/* Gives the same space with its arrays in the block. */
static abot_space copy_space(abot_block *block, abot_space space) {
    uint32_t parameters = space.parameter_count, descriptors = space.descriptor_count;
    space.parameter_lower = copy_numbers(block, space.parameter_lower, parameters);
    space.parameter_upper = copy_numbers(block, space.parameter_upper, parameters);
    space.descriptor_lower = copy_numbers(block, space.descriptor_lower, descriptors);
    space.descriptor_upper = copy_numbers(block, space.descriptor_upper, descriptors);
    space.bins = abot_block_copy(block, space.bins, descriptors, sizeof *space.bins);
    space.parameter_names = copy_names(block, space.parameter_names, parameters);
    space.descriptor_names = copy_names(block, space.descriptor_names, descriptors);
    space.score_name = copy_name(block, space.score_name);
    space.extra_names = copy_names(block, space.extra_names, space.extra_count);
    return space;
}

/* Only extras can be absent from the second, and are then unknown. */
static const double *join_numbers(abot_block *block, const double *first, uint64_t first_count,
                                  const double *second, uint64_t second_count) {
    if (!second_count)
        return copy_numbers(block, first, first_count);
    double *both = abot_block_take(block, first_count + second_count, sizeof *both);
    if (both && first_count)
        memcpy(both, first, (size_t)first_count * sizeof *both);
    for (size_t i = 0; both && i < second_count; i++)
        both[first_count + i] = second ? second[i] : (double)NAN;
    return both;
}

/* Gives the map with its arrays in the block, and with the rows `added` after its own. */
static abot_map copy_map(abot_block *block, abot_map map, const abot_rows *added) {
    abot_rows *rows = &map.rows;
    uint64_t old = rows->count, more = added->count;
    uint32_t parameters = map.space.parameter_count, descriptors = map.space.descriptor_count;
    uint32_t extras = map.space.extra_count;
    map.space = copy_space(block, map.space);
    rows->parameters = join_numbers(block, rows->parameters, old * parameters, added->parameters,
                                    more * parameters);
    rows->descriptors = join_numbers(block, rows->descriptors, old * descriptors,
                                     added->descriptors, more * descriptors);
    rows->scores = join_numbers(block, rows->scores, old, added->scores, more);
    rows->extras = join_numbers(block, rows->extras, old * extras, added->extras, more * extras);
    rows->count += added->count;
    return map;
}

/* Turns a block that has measured a map's arrays into memory for the map, and then for them. */
static abot_status allocate(abot_block *block, abot_map **map, abot_error *error) {
    abot_block_take(block, 1, sizeof **map);
    size_t size;
    ABOT_TRY(abot_block_size(block, "the map", &size, error));
    *block = (abot_block){.memory = malloc(size)};
    *map = abot_block_take(block, 1, sizeof **map);
    return *map ? ABOT_OK : abot_fail_memory(error, "the map");
}

static abot_status make(const abot_space *space, const abot_rows *rows, bool copy, abot_map **map,
                        abot_error *error) {
    ABOT_REQUIRE(map, error);
    *map = NULL;
    abot_map view;
    ABOT_TRY(abot_map_set_up(&view, space, rows, error));
    view.on_heap = true;

    const abot_rows none = {0};
    abot_block block = {0};
    if (copy)
        copy_map(&block, view, &none);
    ABOT_TRY(allocate(&block, map, error));
    **map = copy ? copy_map(&block, view, &none) : view;
    return ABOT_OK;
}

abot_status abot_map_create(const abot_space *space, const abot_rows *rows, abot_map **map,
                            abot_error *error) {
    return make(space, rows, true, map, error);
}

abot_status abot_map_view(const abot_space *space, const abot_rows *rows, abot_map **map,
                          abot_error *error) {
    return make(space, rows, false, map, error);
}

abot_status abot_map_append(const abot_map *map, const abot_rows *rows, abot_map **larger,
                            abot_error *error) {
    ABOT_REQUIRE(larger, error);
    *larger = NULL;
    ABOT_REQUIRE(map, error);
    abot_map added;
    ABOT_TRY(abot_map_set_up(&added, &map->space, rows, error));
    ABOT_TRY(abot_check_count("the number of rows", (uint64_t)map->rows.count + added.rows.count, 0,
                              ABOT_MAP_MAX_ROWS, error));

    abot_block block = {0};
    copy_map(&block, *map, &added.rows);
    ABOT_TRY(allocate(&block, larger, error));
    abot_map joined = copy_map(&block, *map, &added.rows);
    ABOT_CANNOT_FAIL(abot_map_set_up(*larger, &joined.space, &joined.rows, NULL));
    (*larger)->on_heap = true;
    return ABOT_OK;
}

abot_status abot_map_load(const void *snapshot, size_t size, abot_map **map, abot_error *error) {
    ABOT_REQUIRE(map, error);
    *map = NULL;
    abot_stream stream;
    ABOT_TRY(abot_stream_open(&abot_map_snapshot_with_extras, snapshot, size, &stream, error));

    abot_space space = {.struct_size = sizeof space};
    abot_rows rows = {.struct_size = sizeof rows};
    abot_block block = {0};
    abot_stream measuring = stream;
    abot_map_pass(&measuring, &block, &space, &rows);
    ABOT_TRY(abot_stream_close(&measuring, error));

    abot_map *loaded;
    ABOT_TRY(allocate(&block, &loaded, error));
    abot_map_pass(&stream, &block, &space, &rows);
    ABOT_ASSERT(!stream.failed && stream.at == measuring.at);
    abot_status status = abot_map_set_up(loaded, &space, &rows, error);
    if (status != ABOT_OK) {
        free(loaded);
        return abot_blame_snapshot(status, error);
    }
    loaded->on_heap = true;
    *map = loaded;
    return ABOT_OK;
}

abot_status abot_map_save_file(const abot_map *map, const char *path, abot_error *error) {
    ABOT_REQUIRE(map, error);
    return abot_snapshot_save_file(abot_map_snapshot_for(map), map, path, error);
}

abot_status abot_map_load_file(const char *path, abot_map **map, abot_error *error) {
    ABOT_LOAD_FILE_BODY(map, abot_map_load(snapshot, size, map, error))
}

void abot_map_destroy(abot_map *map) {
    if (map && map->on_heap)
        free(map);
}
