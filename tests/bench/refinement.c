/* The C side of refinement_cases.py. */
#include "harness.h"

#include "common/program.h"

#include <adaptbot/refinement.h>
#include <adaptbot/sim/arm.h>

#include <string.h>

enum {
    JOINTS = ABOT_ARM_JOINTS,
    ROWS = 12000,
    TRIALS = 10
};

static int model_tips(void *arm, const double *poses, size_t count, double *tips) {
    abot_reach reaches[ABOT_REFINEMENT_MAX_BATCH];
    abot_error error;
    check(abot_arm_reach(arm, poses, count, reaches, sizeof *reaches, &error), &error);
    for (size_t i = 0; i < count; i++)
        memcpy(tips + 2 * i, reaches[i].tip, sizeof reaches[i].tip);
    return 0;
}

static abot_arm *create_arm(int32_t state, double angle) {
    abot_arm_options options;
    abot_arm_options_init(&options, sizeof options);
    options.isa = isa;
    options.joints[3] = state;
    options.angles[3] = angle;
    abot_arm *arm;
    abot_error error;
    check(abot_arm_create(&options, &arm, &error), &error);
    return arm;
}

static double search(void) {
    static double poses[ROWS * JOINTS], tips[ROWS * 2], scores[ROWS];
    read_numbers("poses", poses, COUNT_OF(poses));
    read_numbers("tips", tips, COUNT_OF(tips));
    abot_space space = {
        .struct_size = sizeof space, .parameter_count = JOINTS, .descriptor_count = 2};
    abot_rows rows = {sizeof rows, ROWS, poses, tips, scores, NULL};
    abot_arm *intact = create_arm(ABOT_JOINT_INTACT, 0), *robot = create_arm(ABOT_JOINT_STUCK, 0.8);
    abot_refinement_options options;
    abot_refinement_options_init(&options, sizeof options);
    options.max_trials = TRIALS;
    options.isa = isa;
    abot_map *map;
    abot_refinement *refinement;
    abot_error error;
    check(abot_map_view(&space, &rows, &map, &error), &error);
    check(abot_refinement_create(map, (double[]){0.1, 0.45}, 2, &options, &refinement, &error),
          &error);

    double tip[2], start = seconds_now();
    abot_refinement_trial trial = {.struct_size = sizeof trial};
    abot_refinement_result result = {
        .struct_size = sizeof result, .reading_count = 2, .readings = tip};
    while (check(abot_refinement_ask(refinement, model_tips, intact, &trial, &error), &error) ==
           ABOT_OK) {
        model_tips(robot, trial.parameters, 1, tip);
        check(abot_refinement_tell(refinement, trial.id, &result, &error), &error);
    }
    double seconds = seconds_now() - start;

    check(abot_refinement_get_best(refinement, NULL, &result, &error), &error);
    write_numbers("answer", result.readings, 2);
    abot_refinement_destroy(refinement);
    abot_map_destroy(map);
    abot_arm_destroy(intact);
    abot_arm_destroy(robot);
    return seconds / TRIALS;
}

int main(int argc, char **argv) {
    static const char *const names[] = {"search", NULL};
    static double (*const cases[])(void) = {search};
    return run_benchmark(argc, argv, names, cases);
}
