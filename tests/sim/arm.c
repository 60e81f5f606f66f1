/* The arm, against closed forms and a plain reference. */
#include "support/support.h"

#include <adaptbot/sim/arm.h>

enum {
    JOINTS = ABOT_ARM_JOINTS
};

static const double link = 0.0775;

static abot_arm_options intact(abot_isa isa) {
    abot_arm_options options;
    abot_arm_options_init(&options, sizeof options);
    options.isa = (int32_t)isa;
    return options;
}

static abot_reach reach_with(abot_arm_options options, const double *pose) {
    abot_arm *arm;
    abot_reach reach;
    assert_ok(abot_arm_create(&options, &arm, &error));
    assert_ok(abot_arm_reach(arm, pose, 1, &reach, sizeof reach, &error));
    abot_arm_destroy(arm);
    return reach;
}

TEST(equal_angles_put_the_tip_on_a_chord) {
    FOR_EACH_ISA(isa) for (int step = -12; step <= 12; step++) {
        double angle = 0.06 * step, pose[JOINTS];
        for (size_t i = 0; i < JOINTS; i++)
            pose[i] = 0.5 + angle / M_PI;
        double chord = step ? link * sin(4 * angle) / sin(angle / 2) : 0.62;
        abot_reach reach = reach_with(intact(isa), pose);
        assert_near(reach.tip[0], chord * sin(4.5 * angle), 1e-13);
        assert_near(reach.tip[1], chord * cos(4.5 * angle), 1e-13);
        assert_near(reach.variance, 0, 1e-30);
        assert_false(reach.crossed);
    }
}

TEST(touching_is_crossing_but_lying_in_line_is_not) {
    FOR_EACH_ISA(isa) {
        assert_true(reach_with(intact(isa), (double[]){.5, 1, 1, 1, 0, .5, .5, .5}).crossed);
        assert_false(reach_with(intact(isa), (double[]){.5, 1, 1, .5, .5, .5, .5, .5}).crossed);
        for (int step = 0; step <= 50; step++) {
            double pose[] = {step / 50.0, .5, .5, .5, .5, .5, .5, .5};
            assert_false(reach_with(intact(isa), pose).crossed);
        }
    }
}

/* Solves for the point where each pair of links' lines meet. */
static bool crosses(const double *x, const double *y) {
    for (size_t i = 0; i < JOINTS; i++)
        for (size_t j = i + 2; j < JOINTS; j++) {
            double ux = x[i + 1] - x[i], uy = y[i + 1] - y[i];
            double vx = x[j + 1] - x[j], vy = y[j + 1] - y[j];
            double s = ((x[j] - x[i]) * vy - (y[j] - y[i]) * vx) / (ux * vy - uy * vx);
            double t = ((x[j] - x[i]) * uy - (y[j] - y[i]) * ux) / (ux * vy - uy * vx);
            if (s >= 0 && s <= 1 && t >= 0 && t <= 1)
                return true;
        }
    return false;
}

static void assert_as_reference(const abot_arm_options *options, const double *pose,
                                const abot_reach *reach) {
    double x[JOINTS + 1] = {0}, y[JOINTS + 1] = {0}, sum = 0, squares = 0;
    for (size_t i = 0; i < JOINTS; i++) {
        double asked = options->joints[i] == ABOT_JOINT_STUCK ? 0 : M_PI * (pose[i] - 0.5);
        sum += asked + options->angles[i];
        squares += pow(asked + options->angles[i], 2);
        x[i + 1] = x[i] + link * sin(sum);
        y[i + 1] = y[i] + link * cos(sum);
        assert_near(reach->joint_x[i], x[i], 1e-13);
        assert_near(reach->joint_y[i], y[i], 1e-13);
    }
    assert_near(reach->tip[0], x[JOINTS], 1e-13);
    assert_near(reach->tip[1], y[JOINTS], 1e-13);
    assert_near(reach->variance, squares / JOINTS - pow(sum / JOINTS, 2), 1e-13);
    assert_int_equal(reach->crossed, crosses(x, y));
}

TEST(damaged_arms_match_the_reference_in_batches_of_any_size) {
    FOR_EACH_ISA(isa) {
        unsigned crossings = 0;
        for (size_t count = 1; count <= 100; count++) {
            abot_random random;
            abot_random_init(&random, 1, count);
            abot_arm_options options = intact(isa);
            for (size_t i = 0; i < JOINTS; i++) {
                options.joints[i] = (int32_t)abot_random_below(&random, 3);
                if (options.joints[i] != ABOT_JOINT_INTACT)
                    options.angles[i] = M_PI * (abot_random_uniform(&random) - 0.5);
            }
            double poses[100 * JOINTS];
            for (size_t i = 0; i < count * JOINTS; i++)
                poses[i] = abot_random_uniform(&random);
            abot_arm *arm;
            abot_reach reaches[100];
            assert_ok(abot_arm_create(&options, &arm, &error));
            assert_ok(abot_arm_reach(arm, poses, count, reaches, sizeof *reaches, &error));
            for (size_t i = 0; i < count; i++) {
                assert_as_reference(&options, poses + i * JOINTS, &reaches[i]);
                crossings += reaches[i].crossed;
            }
            abot_reach alone = reach_with(options, poses + (count - 1) * JOINTS);
            assert_memory_equal(&alone, &reaches[count - 1], sizeof alone);
            abot_arm_destroy(arm);
        }
        assert_in_range(crossings, 100, 2500);
    }
}

TEST(a_newer_programs_larger_struct_is_filled) {
    struct {
        abot_reach reach;
        double later;
    } wide[2] = {{.later = 1}, {.later = 1}};
    double poses[2 * JOINTS] = {[JOINTS] = 0.3};
    abot_arm *arm;
    assert_ok(abot_arm_create(NULL, &arm, &error));
    assert_ok(abot_arm_reach(arm, poses, 2, &wide->reach, sizeof *wide, &error));
    assert_same(wide[1].reach.tip[0], reach_with(intact(ABOT_ISA_AUTO), poses + JOINTS).tip[0]);
    assert_same(wide[1].later, 0);
    abot_arm_destroy(arm);
}

TEST(bad_input_is_refused) {
    abot_arm *arm;
    abot_arm_options options = intact(ABOT_ISA_AUTO);
    options.angles[3] = 0.5;
    assert_refused(abot_arm_create(&options, &arm, &error), ABOT_ERROR_ARGUMENT, "intact joint");
    options.joints[3] = 3;
    assert_refused(abot_arm_create(&options, &arm, &error), ABOT_ERROR_ARGUMENT, "joints[3]");
    options.joints[3] = ABOT_JOINT_STUCK;
    options.angles[3] = 45;
    assert_refused(abot_arm_create(&options, &arm, &error), ABOT_ERROR_ARGUMENT, "radians");

    abot_reach reach;
    assert_ok(abot_arm_create(NULL, &arm, &error));
    assert_refused(
        abot_arm_reach(arm, (double[JOINTS]){[5] = NAN}, 1, &reach, sizeof reach, &error),
        ABOT_ERROR_ARGUMENT, "poses[5] must be from 0 to 1");
    assert_refused(abot_arm_reach(arm, (double[JOINTS]){0}, 1, &reach, 8, &error),
                   ABOT_ERROR_ARGUMENT, "reach_stride");
    abot_arm_destroy(arm);
}

RUN_TESTS(T(equal_angles_put_the_tip_on_a_chord), T(touching_is_crossing_but_lying_in_line_is_not),
          T(damaged_arms_match_the_reference_in_batches_of_any_size),
          T(a_newer_programs_larger_struct_is_filled), T(bad_input_is_refused))
