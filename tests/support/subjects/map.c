#include "support/subjects.h"

enum {
    ROWS = WILD_MAP_ROWS
};

static void *make_map(const void *borrowed) {
    (void)borrowed;
    double numbers[4][2 * ROWS], lower[] = {-1, 0}, upper[] = {1, 10};
    uint32_t bins[] = {4, 4};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        for (size_t k = 0; k < COUNT_OF(*numbers); k++)
            numbers[i][k] = any_below(100) / 100.0;
        SPOIL(numbers[i], 4);
    }
    SPOIL(lower, 2);
    SPOIL(upper, 2);
    SPOIL(bins, 2);
    const char *names[] = {"hip", wild(&*"knee")};
    abot_space space = {sizeof space, 2,           2,          wild(0U),    lower, upper,
                        wild(lower),  wild(upper), wild(bins), wild(names), names, "metres",
                        wild(2U) % 3, wild(0U),    wild(names)};
    abot_rows rows = {sizeof rows,      wild((uint32_t)ROWS) % (ROWS + 1),
                      wild(numbers[0]), wild(numbers[1]),
                      wild(numbers[2]), .extras = wild(numbers[3])};
    abot_map *map = NULL;
    size_t size = CALL_PLAIN(abot_map_size, );
    CALL_IN_PLACE(abot_map_init, size, wild(&space), wild(&rows), wild(&map));
    map = NULL;
    CALL_ALLOCATING(abot_map_view, wild(&space), wild(&rows), wild(&map));
    abot_map_destroy(map);
    map = NULL;
    CALL_ALLOCATING(abot_map_create, wild(&space), wild(&rows), wild(&map));
    return map;
}

static void look_at_map(const void *map, const void *borrowed) {
    (void)borrowed;
    CALL(abot_map_get_space, wild(map), wild(&SIZED(abot_space)));
    CALL(abot_map_get_rows, wild(map), wild(&SIZED(abot_rows)));
    uint64_t fingerprint = CALL_PLAIN(abot_map_fingerprint, map);
    abot_layout layout = (abot_layout)wild(1 + any_below(4));
    abot_map *again = NULL;
    if (CALL_ALLOCATING(abot_map_write_text, wild(map), wild(conditions.path), layout) &&
        CALL_ALLOCATING(abot_map_read_text, wild(conditions.path), layout,
                        wild(space_of(map).descriptor_count), wild(&again)))
        assert_true(conditions.wild_one_in || abot_map_fingerprint(again) == fingerprint);
    abot_map_destroy(again);
    again = NULL;
    abot_rows rows = rows_of(map);
    if (CALL_ALLOCATING(abot_map_append, wild(map), wild(&rows), wild(&again)))
        assert_true(conditions.wild_one_in || rows_of(again).count == 2 * rows.count);
    abot_map_destroy(again);
    remove(conditions.path);
}

void take_map_back(void *map) {
    abot_map_destroy(map);
}

DEFINE_SNAPSHOTS(map, ALONE, NULL)
const subject map_subject = {"map", .make = make_map, .look = look_at_map, .destroy = destroy_map,
                             .snapshots = &map_snapshots};
