/* Maps on the heap. */
#include "map/map.h"

#include "base/block.h"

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

/* Gives the same map with its arrays in the block. */
static abot_map copy_arrays(abot_block *block, abot_map map) {
    abot_space *space = &map.space;
    uint32_t parameters = space->parameter_count, descriptors = space->descriptor_count;
    space->parameter_lower = copy_numbers(block, space->parameter_lower, parameters);
    space->parameter_upper = copy_numbers(block, space->parameter_upper, parameters);
    space->descriptor_lower = copy_numbers(block, space->descriptor_lower, descriptors);
    space->descriptor_upper = copy_numbers(block, space->descriptor_upper, descriptors);
    space->bins = abot_block_copy(block, space->bins, descriptors, sizeof *space->bins);
    space->parameter_names = copy_names(block, space->parameter_names, parameters);
    space->descriptor_names = copy_names(block, space->descriptor_names, descriptors);
    space->score_name = copy_name(block, space->score_name);

    abot_rows *rows = &map.rows;
    rows->parameters = copy_numbers(block, rows->parameters, (uint64_t)rows->count * parameters);
    rows->descriptors = copy_numbers(block, rows->descriptors, (uint64_t)rows->count * descriptors);
    rows->scores = copy_numbers(block, rows->scores, rows->count);
    return map;
}

static abot_status make(const abot_space *space, const abot_rows *rows, bool copy, abot_map **map,
                        abot_error *error) {
    ABOT_REQUIRE(map, error);
    *map = NULL;
    abot_map view;
    ABOT_TRY(abot_map_set_up(&view, space, rows, error));
    view.on_heap = true;

    abot_block block = {0};
    abot_block_take(&block, 1, sizeof view);
    if (copy)
        copy_arrays(&block, view);
    size_t size;
    ABOT_TRY(abot_block_size(&block, "the map", &size, error));
    block = (abot_block){.memory = malloc(size)};
    if (!block.memory)
        return abot_fail_memory(error, "the map");

    *map = abot_block_take(&block, 1, sizeof view);
    **map = copy ? copy_arrays(&block, view) : view;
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

void abot_map_destroy(abot_map *map) {
    if (map && map->on_heap)
        free(map);
}
