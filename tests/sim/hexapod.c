#include "support/support.h"

#include <adaptbot/sim/hexapod.h>

enum {
    LEGS = ABOT_HEXAPOD_LEGS,
    PARAMETERS = ABOT_HEXAPOD_PARAMETERS,
    GAITS = 101 /* not a multiple of any vector's width */
};

static const double standing[PARAMETERS];

static abot_hexapod_options intact(void) {
    abot_hexapod_options options;
    abot_hexapod_options_init(&options, sizeof options);
    return options;
}

static void walk_all(abot_hexapod_options options, const double *gaits, size_t count,
                     abot_walk *walks) {
    abot_hexapod *hexapod;
    assert_ok(abot_hexapod_create(&options, &hexapod, &error));
    assert_ok(abot_hexapod_walk(hexapod, gaits, count, walks, sizeof *walks, &error));
    abot_hexapod_destroy(hexapod);
}

static abot_walk walk(abot_hexapod_options options, const double *gait) {
    abot_walk result;
    walk_all(options, gait, 1, &result);
    return result;
}

static const double *random_gaits(void) {
    static double gaits[GAITS * PARAMETERS];
    abot_random random;
    abot_random_init(&random, 1, 0);
    for (size_t i = 0; i < COUNT_OF(gaits); i++)
        gaits[i] = abot_random_below(&random, 21) / 20.0;
    return gaits;
}

TEST(the_controller_smooths_shifts_and_rounds) {
    double gait[PARAMETERS] = {1, 0, 0.35, 0.5, 0.35, 0.35, 1, 1, 1, 1, 0, 0};
    float angles[ABOT_HEXAPOD_SAMPLES][ABOT_HEXAPOD_JOINTS];
    assert_ok(abot_hexapod_cycle(gait, (float *)angles, &error));

    double mean = 0, weights = 0;
    for (size_t t = 0; t < 100; t++) {
        mean += angles[t][0] / 100.0;
        assert_near(angles[t][1], angles[(t + 35) % 100][0], 1e-6);
        assert_same(angles[t][2], -angles[t][1]);
        assert_near(angles[t][3], M_PI / 8, 1e-6);
        assert_near(angles[t][4], -M_PI / 4, 1e-6);
    }
    assert_near(mean, M_PI / 8 * (35 - 65) / 100, 1e-6);
    assert_near(angles[17][0], M_PI / 8, 1e-6);
    /* At the first high sample, the two sides cancel and only the middle weight is left. */
    for (int d = -10; d <= 10; d++)
        weights += exp(-d * d / 18.0);
    assert_near(angles[0][0], M_PI / 8 / weights, 1e-6);
}

TEST(the_tripod_covers_what_it_does_in_full_physics) {
    const double mujoco_duty[] = {0.22, 0.46, 0.36, 0.37, 0.45, 0.21};
    FOR_EACH_ISA(isa) {
        abot_hexapod_options options = intact();
        options.isa = (int32_t)isa;
        abot_walk tripod = walk(options, abot_hexapod_tripod());
        assert_near(tripod.distance, 1.28, 0.13);
        assert_near(tripod.heading, 0, 0.2);
        for (size_t leg = 0; leg < LEGS; leg++)
            assert_near(tripod.duty[leg], mujoco_duty[leg], 0.15);
    }
}

TEST(a_long_walk_neither_sinks_nor_drifts_in_speed) {
    abot_hexapod_options options = intact();
    options.duration = 600;
    abot_walk still = walk(options, standing);
    assert_false(still.fell);
    assert_near(hypot(still.distance, still.sideways), 0, 0.01);
    for (size_t leg = 0; leg < LEGS; leg++)
        assert_near(still.duty[leg], 1, 0.01);

    abot_walk long_walk = walk(options, abot_hexapod_tripod());
    assert_false(long_walk.fell);
    options.duration = 60;
    assert_near(long_walk.duty[0], walk(options, abot_hexapod_tripod()).duty[0], 0.03);
}

TEST(a_gaits_result_does_not_depend_on_its_neighbours) {
    const double *gaits = random_gaits();
    FOR_EACH_ISA(isa) {
        abot_hexapod_options options = intact();
        options.isa = (int32_t)isa;
        abot_walk together[GAITS], shifted[GAITS - 3];
        walk_all(options, gaits, GAITS, together);
        walk_all(options, gaits + (size_t)3 * PARAMETERS, GAITS - 3, shifted);
        assert_memory_equal(together + 3, shifted, sizeof shifted);
    }
}

/* Contact magnifies rounding in a few gaits, so whole walks are held to a mean. */
static void assert_walks_agree(const abot_walk *a, const abot_walk *b, double handedness) {
    double difference = 0, travel = 0;
    for (size_t i = 0; i < GAITS; i++) {
        difference += fabs(a[i].distance - b[i].distance) +
                      fabs(a[i].sideways - handedness * b[i].sideways) +
                      fabs(a[i].heading - handedness * b[i].heading);
        travel += fabs(a[i].distance);
    }
    assert_near(difference / GAITS, 0, 5e-3);
    assert_true(travel / GAITS > 0.05);
}

TEST(instruction_sets_agree) {
    abot_hexapod_options options = intact();
    abot_walk best[GAITS], other[GAITS];
    walk_all(options, random_gaits(), GAITS, best);
    FOR_EACH_ISA(isa) {
        options.isa = (int32_t)isa;
        walk_all(options, random_gaits(), GAITS, other);
        assert_walks_agree(best, other, 1);
    }
}

/* The mirror of leg i is leg 5 - i. Joint 1 turns the same way on both sides, so its wave is
 * inverted: high where it was low. */
static void mirror(const double *gait, double *mirrored) {
    for (size_t leg = 0; leg < LEGS; leg++) {
        double *other = memcpy(mirrored + 6 * (5 - leg), gait + 6 * leg, 6 * sizeof *gait);
        other[1] = fmod(other[1] - other[2] + 2, 1);
        other[2] = 1 - other[2];
    }
}

TEST(a_mirrored_robot_walks_a_mirrored_path) {
    static double mirrored[GAITS * PARAMETERS];
    const double *gaits = random_gaits();
    for (size_t i = 0; i < GAITS; i++)
        mirror(gaits + i * PARAMETERS, mirrored + i * PARAMETERS);
    for (int32_t damage = ABOT_LEG_INTACT; damage <= ABOT_LEG_REPAIRED; damage++) {
        abot_hexapod_options right = intact(), left = intact();
        right.legs[1] = left.legs[4] = damage;
        abot_walk a[GAITS], b[GAITS];
        walk_all(right, gaits, GAITS, a);
        walk_all(left, mirrored, GAITS, b);
        assert_walks_agree(a, b, -1);
    }
}

TEST(each_damage_has_its_effect) {
    const double *tripod = abot_hexapod_tripod();
    double healthy = walk(intact(), tripod).distance;
    abot_hexapod_options options = intact();
    for (options.legs[1] = ABOT_LEG_LOST; options.legs[1] <= ABOT_LEG_REPAIRED; options.legs[1]++) {
        assert_true(walk(options, tripod).distance < 0.95 * healthy);
        bool reaches_ground =
            options.legs[1] == ABOT_LEG_STUCK || options.legs[1] == ABOT_LEG_UNPOWERED;
        assert_near(walk(options, standing).duty[1], reaches_ground, 0.05);
    }

    double idle[PARAMETERS];
    memcpy(idle, tripod, sizeof idle);
    idle[6] = idle[9] = 0;
    options.legs[1] = ABOT_LEG_STUCK;
    assert_same(walk(options, tripod).distance, walk(intact(), idle).distance);
}

TEST(a_robot_with_one_side_gone_falls) {
    abot_hexapod_options options = intact();
    options.legs[0] = options.legs[1] = options.legs[2] = ABOT_LEG_LOST;
    abot_walk walks[GAITS];
    walk_all(options, random_gaits(), GAITS, walks);
    for (size_t i = 0; i < GAITS; i++)
        assert_true(walks[i].fell && walks[i].distance == 0);
}

TEST(uphill_is_slower_than_downhill) {
    abot_hexapod_options options = intact();
    double slower = INFINITY;
    for (int degrees = -20; degrees <= 20; degrees += 10) {
        options.slope = degrees * M_PI / 180;
        abot_walk tripod = walk(options, abot_hexapod_tripod());
        assert_true(!tripod.fell && tripod.distance < slower);
        slower = tripod.distance;
    }
}

TEST(bad_input_is_named) {
    abot_hexapod *hexapod;
    abot_hexapod_options options = intact();
    options.legs[4] = 6;
    assert_refused(abot_hexapod_create(&options, &hexapod, &error), ABOT_ERROR_ARGUMENT, "legs[4]");
    options = intact();
    options.slope = 20;
    assert_refused(abot_hexapod_create(&options, &hexapod, &error), ABOT_ERROR_ARGUMENT, "radians");
    options = intact();
    options.duration = NAN;
    assert_refused(abot_hexapod_create(&options, &hexapod, &error), ABOT_ERROR_ARGUMENT,
                   "duration");

    assert_ok(abot_hexapod_create(NULL, &hexapod, &error));
    abot_walk result;
    double gait[PARAMETERS] = {[7] = NAN};
    assert_refused(abot_hexapod_walk(hexapod, gait, 1, &result, sizeof result, &error),
                   ABOT_ERROR_ARGUMENT, "gaits[7] must be from 0 to 1");
    assert_refused(abot_hexapod_walk(hexapod, standing, 1, &result, 1, &error), ABOT_ERROR_ARGUMENT,
                   "walk_stride");
    abot_hexapod_destroy(hexapod);
}

RUN_TESTS(T(the_controller_smooths_shifts_and_rounds),
          T(the_tripod_covers_what_it_does_in_full_physics),
          T(a_long_walk_neither_sinks_nor_drifts_in_speed),
          T(a_gaits_result_does_not_depend_on_its_neighbours), T(instruction_sets_agree),
          T(a_mirrored_robot_walks_a_mirrored_path), T(each_damage_has_its_effect),
          T(a_robot_with_one_side_gone_falls), T(uphill_is_slower_than_downhill),
          T(bad_input_is_named))
