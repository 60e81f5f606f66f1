#include "sim/arena_helpers.h"

#define assert_invalid(call, words) assert_refused(call, ABOT_ERROR_ARGUMENT, words)

TEST(bad_options_are_named) {
    abot_arena *arena;
    abot_arena_options options;
    abot_arena_options_init(&options, sizeof options);
    options.tick = 0;
    assert_invalid(abot_arena_create(&options, &arena, &error), "tick");
    assert_null(arena);
    options.tick = 1;
    options.floor_shade = NAN;
    assert_invalid(abot_arena_create(&options, &arena, &error), "floor_shade");
    assert_invalid(abot_arena_create(NULL, NULL, &error), "arena must not be NULL");
    abot_arena_destroy(NULL);
}

TEST(bad_items_are_named_and_left_out) {
    abot_arena *arena = empty_arena(ABOT_ISA_AUTO, 0);
    add_footbot(arena, 0, 5, 5, 0);
    const struct {
        const abot_arena_item *item;
        const char *words;
    } cases[] = {
        {NULL, "item must not be NULL"},
        {&(abot_arena_item){0}, "struct_size"},
        {&(abot_arena_item){sizeof(abot_arena_item)}, "kind"},
        {ITEM(WALL, 1, 1, 1, 1), "a wall must not end where it starts"},
        {ITEM(WALL, 0, NAN, 1, 1), "y must be"},
        {ITEM(BOX, .length = 1), "width must be"},
        {ITEM(BOX, .length = 1, .width = 1, .angle = INFINITY), "angle must be finite"},
        {ITEM(POST, .radius = 2e6), "radius must be"},
        {ITEM(POST, .radius = 1, .shade = 1), "shade must be 0 for this kind"},
        {ITEM(LIGHT, .height = 1), "intensity must be"},
        {ITEM(ROUND_PATCH, .radius = 1, .shade = 2), "shade must be from 0 to 1"},
        {ITEM(WALL, 0, 0, 5, 4.95), "robot[0] is in the item's way"},
        {ITEM(BOX, .length = 20, .width = 20), "robot[0] is in the item's way"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_invalid(abot_arena_add_item(arena, cases[i].item, &error), cases[i].words);
    assert_true(abot_arena_has_room(arena, 0, 0, 6));
    assert_false(abot_arena_has_room(arena, 0, 0, 7));
    assert_false(abot_arena_has_room(arena, NAN, 0, 1));
    abot_arena_destroy(arena);
}

TEST(bad_bodies_are_named) {
    abot_arena *arena = empty_arena(ABOT_ISA_AUTO, 0);
    abot_arena_ring *rings;
    abot_arena_body body;
#define assert_body_refused(edit, status, words)                                                   \
    body = footbot_with(0, &rings);                                                                \
    (edit);                                                                                        \
    assert_refused(abot_arena_add_robot(arena, &body, 0, 0, 0, &error), ABOT_ERROR_##status, words)
    assert_body_refused(body.radius = 0, ARGUMENT, "radius must be");
    assert_body_refused(body.wheel_gap = NAN, ARGUMENT, "wheel_gap");
    assert_body_refused(body.ring_count = 65, LIMIT, "ring_count");
    assert_body_refused(body.rings = NULL, ARGUMENT, "rings must not be NULL");
    assert_body_refused(body.ring_stride = 0, ARGUMENT, "ring_stride");
    assert_body_refused(rings[1].kind = 0, ARGUMENT, "kind of ring[1]");
    assert_body_refused(rings[1].count = 0, ARGUMENT, "count of ring[1]");
    assert_body_refused(rings[0].count = 4097, LIMIT, "count of ring[0]");
    assert_body_refused(rings[0].radius = 0.1, ARGUMENT, "radius of ring[0]");
    assert_body_refused(rings[0].noise = -1, ARGUMENT, "noise of ring[0]");
    assert_body_refused(rings[0].range = 0, ARGUMENT, "range of ring[0]");
    assert_body_refused(rings[0].offset = -1, ARGUMENT, "offset of ring[0]");
    assert_body_refused(rings[1].gain = 1, ARGUMENT, "except for proximity");
    assert_body_refused(body.padding = 1, UNSUPPORTED, "padding");
    assert_body_refused(rings[1].padding = 1, UNSUPPORTED, "padding");
    assert_true(abot_arena_has_room(arena, 0, 0, 1));
    abot_arena_destroy(arena);
}

TEST(a_refused_call_moves_no_robot) {
    abot_arena *arena = empty_arena(ABOT_ISA_AUTO, 0);
    furnish(arena, ITEM(BOX, 5, 5, .length = 2, .width = 2));
    add_footbot(arena, 0, 0, 0, 0);
    add_footbot(arena, 0, 1, 0, 0);
    abot_arena_body body = footbot_with(0, NULL);
    assert_invalid(abot_arena_add_robot(arena, &body, 5, 5, 0, &error), "overlap");
    assert_invalid(abot_arena_place_robot(arena, 0, 0.9, 0, 1, &error), "overlap");
    assert_invalid(abot_arena_place_robot(arena, 0, 2, 2, NAN, &error), "heading");
    assert_invalid(abot_arena_place_robot(arena, 2, 2, 2, 0, &error), "robot does not exist");
    assert_invalid(abot_arena_step(arena, (float[]){1, 1}, 2, &error), "twice the number");
    assert_invalid(abot_arena_step(arena, (float[]){1, 1, 1, NAN}, 4, &error), "speeds[3]");
    assert_invalid(abot_arena_step(arena, (float[]){1, 1, 900, 1}, 4, &error), "1000 radii");
    abot_arena_pose pose = pose_of(arena, 0);
    assert_same(fabs(pose.x) + fabs(pose.y) + fabs(pose.heading), 0);

    float readings[24];
    assert_invalid(abot_arena_sense(arena, 0, 2, readings, 24, NULL, &error), "ring does not");
    assert_invalid(abot_arena_sense(arena, 0, 0, readings, 23, NULL, &error), "number of sensors");
    assert_invalid(abot_arena_get_pose(arena, 0, &(abot_arena_pose){0}, &error), "struct_size");
    assert_invalid(abot_arena_set_fault(arena, 0, FAULT(BLIND, .first = 24), &error), "first");
    assert_invalid(abot_arena_set_fault(arena, 0, FAULT(FIXED, .count = 25), &error), "count");
    assert_invalid(abot_arena_set_fault(arena, 0, FAULT(RANDOM, .ring = 2), &error), "ring");
    assert_invalid(abot_arena_set_fault(arena, 0, FAULT(SLOWED, .count = 3), &error), "count");
    assert_invalid(abot_arena_set_fault(arena, 0, FAULT(SLOWED, .speed_share = 2), &error),
                   "speed_share");
    abot_arena_destroy(arena);
}

TEST(an_arena_fills_to_its_limits) {
    abot_arena *arena = empty_arena(ABOT_ISA_AUTO, 0);
    const abot_arena_item *light = ITEM(LIGHT, .intensity = 1);
    for (int i = 0; i < ABOT_ARENA_MAX_ITEMS; i++)
        furnish(arena, light);
    assert_refused(abot_arena_add_item(arena, light, &error), ABOT_ERROR_LIMIT, "number of items");
    for (int i = 0; i < ABOT_ARENA_MAX_ROBOTS; i++)
        add_footbot(arena, 0, i, 0, 0);
    abot_arena_body body = footbot_with(0, NULL);
    assert_refused(abot_arena_add_robot(arena, &body, -1, 0, 0, &error), ABOT_ERROR_LIMIT,
                   "number of robots");
    abot_arena_destroy(arena);
}

RUN_TESTS(T(bad_options_are_named), T(bad_items_are_named_and_left_out), T(bad_bodies_are_named),
          T(a_refused_call_moves_no_robot), T(an_arena_fills_to_its_limits))
