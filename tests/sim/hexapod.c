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

static void measure_all(abot_hexapod_options options, const double *gaits, size_t count,
                        abot_walk *walks, abot_walk_details *details) {
    abot_hexapod *hexapod;
    assert_ok(abot_hexapod_create(&options, &hexapod, &error));
    assert_ok(abot_hexapod_measure(hexapod, gaits, count, walks, sizeof *walks, details,
                                   sizeof *details, &error));
    abot_hexapod_destroy(hexapod);
}

static abot_walk_details measure(abot_hexapod_options options, const double *gait) {
    abot_walk result;
    abot_walk_details details;
    measure_all(options, gait, 1, &result, &details);
    assert_false(result.fell);
    return details;
}

TEST(measuring_changes_no_walk_and_a_fall_measures_nothing) {
    FOR_EACH_ISA(isa) {
        abot_hexapod_options options = intact();
        options.isa = (int32_t)isa;
        options.legs[0] = ABOT_LEG_LOST;
        abot_walk plain[GAITS], measured[GAITS];
        abot_walk_details details[GAITS], nothing = {.struct_size = sizeof nothing};
        walk_all(options, random_gaits(), GAITS, plain);
        measure_all(options, random_gaits(), GAITS, measured, details);
        assert_memory_equal(plain, measured, sizeof plain);

        size_t falls = 0;
        for (size_t i = 0; i < GAITS; i++) {
            falls += plain[i].fell;
            abot_walk_details alone =
                plain[i].fell ? nothing : measure(options, random_gaits() + i * PARAMETERS);
            assert_memory_equal(&details[i], &alone, sizeof alone);
        }
        assert_in_range(falls, 1, GAITS - 1);
    }
}

static double total_force(const abot_walk_details *details) {
    double total = 0;
    for (size_t leg = 0; leg < LEGS; leg++)
        total += details->force[leg];
    return total;
}

TEST(the_ground_bears_the_robots_weight) {
    const double weight = (1.6 + LEGS * 0.26) * 9.81;
    FOR_EACH_ISA(isa) {
        abot_hexapod_options options = intact();
        options.isa = (int32_t)isa;
        options.slope = 0.25;
        abot_walk walks[GAITS];
        abot_walk_details details[GAITS];
        measure_all(options, random_gaits(), GAITS, walks, details);
        /* A robot that ends with a vertical speed of 0.5 m/s accounts for 1% of the mean. */
        for (size_t i = 0; i < GAITS; i++)
            assert_near(total_force(&details[i]), walks[i].fell ? 0 : weight * cos(0.25), 0.6);
    }

    abot_hexapod_options options = intact();
    options.duration = 3600;
    abot_walk_details hour = measure(options, standing);
    assert_near(total_force(&hour), weight, 1e-3);
    assert_near(hour.deviation[2], 0, 1e-4);
}

/* Holds a leg's joints at shares of their reach, from -1 to 1. Lifting by more pushes it down. */
static void hold_leg(double *gait, size_t leg, double swing, double lift) {
    const double held[] = {fabs(swing), 0, swing > 0, fabs(lift), 0, lift > 0};
    memcpy(gait + 6 * leg, held, sizeof held);
}

TEST(a_servo_that_closes_a_gap_does_the_work_of_a_spring) {
    double gait[PARAMETERS] = {0};
    hold_leg(gait, 1, 1, -0.5);
    abot_hexapod_options options = intact();
    options.legs[1] = ABOT_LEG_LOST; /* so that nothing loads it */
    abot_walk_details details = measure(options, gait);
    assert_near(details.energy[1], 3 * 24 * pow(M_PI / 8, 2) / 2, 1e-3);
    assert_true(details.force[1] == 0 && details.shin_pitch[1] == 0 && details.shin_yaw[1] == 0);

    options.legs[1] = ABOT_LEG_UNPOWERED;
    assert_same(measure(options, abot_hexapod_tripod()).energy[1], 0);
}

TEST(a_held_pose_has_the_angles_of_its_geometry) {
    double nose_up[PARAMETERS] = {0}, leaning[PARAMETERS], twisted[PARAMETERS];
    for (size_t leg = 0; leg < LEGS; leg++) {
        hold_leg(nose_up, leg, 0, 0.4 * (leg % 3 == 1 ? 0 : leg % 5 == 0 ? 1 : -1));
        hold_leg(leaning, leg, 0, leg < 3 ? -0.4 : 0.4);
        hold_leg(twisted, leg, 0.5, 0);
    }
    const double drop = 0.085 * sin(0.1 * M_PI), reach = 0.06 + 0.085 * cos(0.1 * M_PI);
    abot_walk_details details = measure(intact(), nose_up);
    assert_true(details.orientation[0] > 0.95 && details.orientation[1] == 0);
    assert_near(details.shin_pitch[0], -atan(drop / (0.12 + reach * cos(3 * M_PI / 8))), 0.02);

    details = measure(intact(), leaning);
    assert_true(details.orientation[2] > 0.95 && details.orientation[3] == 0);
    /* It rests on the middle foot of its low side, and the two corner feet of the other. */
    const double track = 0.10 + reach + 0.06 + reach * sin(3 * M_PI / 8);
    assert_near((details.shin_roll[1] + details.shin_roll[5]) / 2, atan(2 * drop / track), 0.02);

    /* The legs swing to the right, and so turn the body to the left. */
    abot_hexapod_options briefly = intact();
    briefly.duration = 1;
    details = measure(briefly, twisted);
    assert_true(details.orientation[4] > 0.95 && details.orientation[5] == 0);
    for (size_t leg = 0; leg < LEGS; leg++)
        assert_near(details.shin_yaw[leg], walk(briefly, twisted).heading - M_PI / 16, 0.01);
}

/* A shorter walk is the start of a longer one, so plain walks give the whole path. */
TEST(the_path_is_summed_up_as_shorter_walks_trace_it) {
    enum {
        STEPS = 120,
        SOME = 8
    };
    static abot_walk path[STEPS + 1][SOME];
    abot_hexapod_options options = intact();
    for (size_t t = 1; t <= STEPS; t++) {
        options.duration = (double)t / 100;
        walk_all(options, random_gaits(), SOME, path[t]);
    }
    for (size_t i = 0; i < SOME; i++) {
        double moving[4] = {0}, turned[2] = {0}, squares[2] = {0};
        for (size_t t = 1; t <= STEPS; t++) {
            const abot_walk *now = &path[t][i], *before = &path[t - 1][i];
            double speeds[] = {100 * (now->sideways - before->sideways),
                               100 * (now->distance - before->distance)};
            for (size_t way = 0; way < 4; way++)
                moving[way] += (way % 2 ? -1 : 1) * speeds[way / 2] > 0.05;
            turned[now->heading < 0] += fabs(now->heading) > 0.005 * M_PI;
            squares[0] += pow(now->sideways, 2);
            squares[1] += pow(now->distance - path[STEPS][i].distance * (double)t / STEPS, 2);
        }
        abot_walk_details details = measure(options, random_gaits() + i * PARAMETERS);
        for (size_t way = 0; way < 4; way++)
            assert_near(details.displacement[way] * STEPS, moving[way], 1.01);
        for (size_t k = 0; k < 2; k++) {
            assert_near(details.orientation[4 + k] * STEPS, turned[k], 1.01);
            assert_near(details.deviation[k], sqrt(squares[k] / STEPS), 1e-9);
        }
    }
}

/* The figures are those of the reference robot in MuJoCo 2.2, under the same definitions. */
TEST(the_tripod_measures_as_it_does_in_full_physics) {
    const double energy[] = {71.2, 74.1, 75.0, 75.5, 73.6, 71.0};
    const double force[] = {3.63, 6.54, 5.39, 5.48, 6.48, 3.55};
    const double pitch[] = {0.033, -0.058, -0.059, -0.069, -0.046, 0.032};
    const double roll[] = {0.006, 0.011, -0.039, 0.043, -0.006, -0.011};
    const double tilted[] = {0.546, 0.196, 0.254, 0.238};
    FOR_EACH_ISA(isa) {
        abot_hexapod_options options = intact();
        options.isa = (int32_t)isa;
        abot_walk_details details = measure(options, abot_hexapod_tripod());
        for (size_t leg = 0; leg < LEGS; leg++) {
            assert_near(details.energy[leg] / energy[leg], 1, 0.06);
            assert_near(details.force[leg] / force[leg], 1, 0.06);
            assert_near(details.shin_pitch[leg], pitch[leg], 0.03);
            assert_near(details.shin_roll[leg], roll[leg], 0.03);
        }
        for (size_t way = 0; way < COUNT_OF(tilted); way++)
            assert_near(details.orientation[way], tilted[way], 0.15);
        assert_near(details.displacement[4], 0.426, 0.05);
        assert_near(details.displacement[5], 0.306, 0.05);
        assert_near(details.deviation[2], 0.0102, 0.003);
    }
}

/* The figures are those of the reference robot in MuJoCo 2.2. */
TEST(tilt_and_clearance_are_those_of_full_physics) {
    const struct {
        int32_t state; /* of the right middle leg */
        double tilt, clearance;
    } tripods[] = {{ABOT_LEG_INTACT, 0.231, 0.120}, {ABOT_LEG_LOST, 0.204, 0.114}};
    FOR_EACH_ISA(isa) {
        abot_hexapod_options options = intact();
        options.isa = (int32_t)isa;
        abot_walk still = walk(options, standing);
        assert_near(still.tilt, 0, 0.005);
        assert_near(still.clearance, 0.145 - 0.02, 0.015); /* the shin, less half the body */
        for (size_t i = 0; i < COUNT_OF(tripods); i++) {
            options.legs[1] = tripods[i].state;
            abot_walk tripod = walk(options, abot_hexapod_tripod());
            assert_near(tripod.tilt, tripods[i].tilt, 0.08);
            assert_near(tripod.clearance, tripods[i].clearance, 0.005);
        }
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
    abot_walk_details details;
    assert_refused(abot_hexapod_measure(hexapod, standing, 1, &result, sizeof result, &details,
                                        sizeof result, &error),
                   ABOT_ERROR_ARGUMENT, "details_stride");
    assert_refused(abot_hexapod_measure(hexapod, standing, 1, &result, sizeof result, NULL,
                                        sizeof details, &error),
                   ABOT_ERROR_ARGUMENT, "details must not be NULL");
    abot_hexapod_destroy(hexapod);
}

RUN_TESTS(T(the_controller_smooths_shifts_and_rounds),
          T(the_tripod_covers_what_it_does_in_full_physics),
          T(a_long_walk_neither_sinks_nor_drifts_in_speed),
          T(a_gaits_result_does_not_depend_on_its_neighbours), T(instruction_sets_agree),
          T(a_mirrored_robot_walks_a_mirrored_path), T(each_damage_has_its_effect),
          T(a_robot_with_one_side_gone_falls), T(uphill_is_slower_than_downhill),
          T(measuring_changes_no_walk_and_a_fall_measures_nothing),
          T(the_ground_bears_the_robots_weight), T(tilt_and_clearance_are_those_of_full_physics),
          T(a_servo_that_closes_a_gap_does_the_work_of_a_spring),
          T(a_held_pose_has_the_angles_of_its_geometry),
          T(the_path_is_summed_up_as_shorter_walks_trace_it),
          T(the_tripod_measures_as_it_does_in_full_physics), T(bad_input_is_named))
