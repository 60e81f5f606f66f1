/* The grooming example's rules for collisions, rubbing and strokes, against the paper's numbers. */
#include "../support/support.h"

#include "grooming/grooming.h"

#define IR(...) (&(const senses){.infrared = {__VA_ARGS__}})

TEST(a_collision_hurts_once_and_by_at_most_100) {
    assert_same(damage_between(IR(500), IR(850)), 0);
    assert_near(damage_between(IR(500), IR(860)), 360 * COLLISION_SHARE, 1e-9);
    assert_same(damage_between(IR(860), IR(890)), 0);
    assert_same(damage_between(IR(0), IR(1000, 1000, 1000)), 100);
}

TEST(rubbing_costs_2) {
    assert_same(damage_between(IR(0, 950, 950), IR(0, 910, 990)), 2);
    assert_same(damage_between(IR(0, 950), IR(0, 900)), 0);
}

TEST(a_stroke_gives_20_and_its_reverse_takes_5) {
    assert_same(grooming_between(IR(0, 400, 100), IR(0, 100, 400), RIGHT), 20);
    assert_same(grooming_between(IR(0, 100, 400), IR(0, 400, 100), RIGHT), -5);
    assert_same(grooming_between(IR(0, 400, 100), IR(0, 100, 400), LEFT), 0);
    assert_same(grooming_between(IR(0, 400, 100), IR(0, 100, 150), RIGHT), 0);
    assert_same(grooming_between(IR([7] = 400), IR([6] = 400), LEFT), 20);
    assert_same(grooming_between(IR([5] = 400), IR([6] = 400), LEFT), -5);
}

TEST(the_sensors_see_a_wall_where_it_is) {
    body robot = create_body(1, 0);
    abot_error failure;
    assert_int_equal(abot_arena_place_robot(robot.arena, 0, 0.4 - 0.034, 0, M_PI_2, &failure), 0);
    double right = 0, left = 0;
    for (int i = 0; i < 400; i++) {
        drive_half_tick(&robot, (float[2]){0});
        right += robot.senses.infrared[2] / 400.0;
        left += robot.senses.infrared[6] / 400.0;
    }
    assert_near(right, 552, 8); /* at 10 mm */
    assert_near(left, 10, 1);
    abot_arena_destroy(robot.arena);
}

RUN_TESTS(T(a_collision_hurts_once_and_by_at_most_100), T(rubbing_costs_2),
          T(a_stroke_gives_20_and_its_reverse_takes_5), T(the_sensors_see_a_wall_where_it_is))
