/* The further numbers that a map's rows may carry. */
#include "support/support.h"

static const double numbers[] = {1, 2}, extras[] = {NAN, -INFINITY, 1e300, -0.0};
static const char *const names[] = {"energy", "slip"};
static const abot_space space = {sizeof space, 0, 1, .extra_count = 2, .extra_names = names};
static const abot_rows bare = {sizeof bare, 2, NULL, numbers, numbers};
static const abot_rows rows = {sizeof rows, 2, NULL, numbers, numbers, .extras = extras};

TEST(any_number_survives_saving_and_appending) {
    abot_map *maps[4];
    assert_ok(abot_map_create(&space, &rows, &maps[0], &error));
    assert_ok(abot_map_append(maps[0], &bare, &maps[1], &error));
    assert_ok(abot_map_append(maps[1], &rows, &maps[2], &error));
    assert_ok(abot_map_save_file(maps[2], "a.map", &error));
    assert_ok(abot_map_load_file("a.map", &maps[3], &error));
    const double *kept = rows_of(maps[3]).extras;
    assert_string_equal(space_of(maps[3]).extra_names[1], "slip");
    assert_memory_equal(kept, extras, sizeof extras);
    for (size_t i = 4; i < 8; i++)
        assert_true(isnan(kept[i]));
    assert_memory_equal(kept + 8, extras, sizeof extras);
    for (size_t i = 0; i < 4; i++)
        abot_map_destroy(maps[i]);
}

/* Such a program may take a space from a newer map, and has room for a map as our firmware has. */
TEST(a_program_that_knows_no_extras_gets_none) {
    _Alignas(ABOT_ALIGNMENT) unsigned char memory[160];
    abot_rows old = rows;
    old.struct_size = offsetof(abot_rows, extras);
    abot_map *map, *whole;
    assert_ok(abot_map_init(memory, sizeof memory, &space, &old, &map, &error));
    assert_int_equal(space_of(map).extra_count, 0);
    assert_ok(abot_map_view(&space, &rows, &whole, &error));
    assert_int_equal(abot_map_fingerprint(map), abot_map_fingerprint(whole));
    abot_map_destroy(whole);

    assert_ok(abot_map_load_file(FIXTURES "/map-1.abot", &map, &error));
    assert_same_bytes(save_map(map), read_file(FIXTURES "/map-1.abot"));
    abot_map_destroy(map);
}

TEST(each_extra_needs_a_name_of_its_own) {
    const struct {
        const char *const *names;
        const char *words;
    } cases[] = {{NULL, "extra_names must not be NULL"},
                 {(const char *[]){"a", NULL}, "extra_names[1] must not be NULL"},
                 {(const char *[]){"a", ""}, "extra_names[1] is empty"},
                 {(const char *[]){"a", "a"}, "extra_names[1] repeats"}};
    abot_space spoilt = space;
    abot_map *map;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        spoilt.extra_names = cases[i].names;
        assert_refused(abot_map_view(&spoilt, &rows, &map, &error), ABOT_ERROR_ARGUMENT,
                       cases[i].words);
    }
    spoilt.extra_count = ABOT_MAP_MAX_EXTRAS + 1;
    assert_refused(abot_map_view(&spoilt, &rows, &map, &error), ABOT_ERROR_LIMIT, "1024");
}

RUN_TESTS(T(any_number_survives_saving_and_appending), T(a_program_that_knows_no_extras_gets_none),
          T(each_extra_needs_a_name_of_its_own))
