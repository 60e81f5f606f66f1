/* MuJoCo answers a simulation that blows up by starting it again. That must not count. */
#include "common/robot.h"

#include <math.h>
#include <mujoco/mujoco.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef enum blow {
    NONE,
    FORCE,
    POSITION
} blow;

static blow coming;

/* MuJoCo calls this in every step. Each blow trips another of its checks, once. */
static void strike(const mjModel *model, mjData *data) {
    (void)model;
    if (data->time < 1)
        return;
    if (coming == FORCE)
        data->qfrc_passive[0] = 1e15;
    if (coming == POSITION)
        data->qpos[0] = 1e11;
    coming = NONE;
}

static void ignore(const char *warning) {
    (void)warning;
}

static robot *create_robot(void) {
    abot_hexapod_options options;
    abot_hexapod_options_init(&options, sizeof options);
    return robot_create(&options);
}

static void test_a_walk_that_blows_up_is_a_fall_and_spoils_no_other(void **state) {
    (void)state;
    robot *hexapod = create_robot();
    for (blow kind = FORCE; kind <= POSITION; kind++) {
        coming = kind;
        abot_walk walk = robot_walk(hexapod, abot_hexapod_tripod());
        assert_true(walk.fell && walk.distance == 0);
        walk = robot_walk(hexapod, abot_hexapod_tripod());
        assert_true(!walk.fell && walk.distance > 1.2);
    }
    robot_destroy(hexapod);
}

static void test_a_continuous_run_that_blows_up_stays_down(void **state) {
    (void)state;
    float cycle[ABOT_HEXAPOD_SAMPLES][ABOT_HEXAPOD_JOINTS];
    assert_int_equal(abot_hexapod_cycle(abot_hexapod_tripod(), (float *)cycle, NULL), ABOT_OK);
    for (blow kind = FORCE; kind <= POSITION; kind++) {
        robot *hexapod = create_robot();
        coming = kind;
        for (int tick = 0; tick < 300; tick++) {
            if (tick == 200)
                robot_damage(hexapod, 1, ABOT_LEG_STUCK);
            robot_senses senses = robot_step(hexapod, cycle[tick % ABOT_HEXAPOD_SAMPLES]);
            assert_true(hypot(senses.moved[0], senses.moved[1]) < 0.05);
            assert_true(tick > 95 || !senses.is_down);
            assert_true(tick < 105 || (senses.is_down && senses.moved[1] == 0));
        }
        robot_destroy(hexapod);
    }
}

int main(void) {
    mjcb_passive = strike;
    mju_user_warning = ignore;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_walk_that_blows_up_is_a_fall_and_spoils_no_other),
        cmocka_unit_test(test_a_continuous_run_that_blows_up_stays_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
