/* One run: six minutes, or until the robot dies. */
#include "grooming/grooming.h"

#include "common/program.h"

#include <inttypes.h>
#include <math.h>

enum {
    TICKS = 3600
};

static void add(controller *brain, uint32_t variable, double amount) {
    abot_error error;
    check(abot_motivation_add(brain->motivation, variable, amount, &error), &error);
}

static void write_tick(FILE *trace, const body *robot, const controller *brain) {
    abot_error error;
    abot_arena_pose pose = {.struct_size = sizeof pose};
    abot_motivation_state state = {.struct_size = sizeof state};
    check(abot_arena_get_pose(robot->arena, 0, &pose, &error), &error);
    check(abot_motivation_get_state(brain->motivation, &state, &error), &error);
    fprintf(trace, ",%.4f,%.4f", pose.x, pose.y);
    for (size_t i = 0; i < NEED_COUNT; i++)
        fprintf(trace, ",%.1f", state.values[i]);
    for (size_t i = 0; i < NEED_COUNT; i++)
        fprintf(trace, ",%.1f", state.intensities[i]);
    fputc('\n', trace);
}

outcome live(uint64_t seed, uint64_t target, uint64_t run, FILE *trace) {
    controller brain = {.motivation = create_motivation((double)target)};
    abot_random_init(&brain.random, seed, target << 32 | run);
    body robot = create_body(abot_random_bits(&brain.random), (double)(run % 4) * M_PI_2);
    bool is_grooming = false;
    float wheels[2];
    for (int tick = 1; tick <= TICKS && control(&brain, &robot.senses, wheels); tick++) {
        const senses start = robot.senses;
        for (int half = 0; half < 2; half++) {
            const senses before = robot.senses;
            drive_half_tick(&robot, wheels);
            add(&brain, INTEGRITY, -damage_between(&before, &robot.senses));
        }
        add(&brain, LEFT, grooming_between(&start, &robot.senses, LEFT));
        add(&brain, RIGHT, grooming_between(&start, &robot.senses, RIGHT));
        add(&brain, ENERGY, brain.running[EAT] ? EATING_GAIN * TICK : 0);
        is_grooming = brain.running[GROOM_LEFT] || brain.running[GROOM_RIGHT];
        if (trace) {
            fprintf(trace, "%" PRIu64 ",%.1f", target, tick * TICK);
            write_tick(trace, &robot, &brain);
        }
    }
    outcome result = measure(brain.motivation, is_grooming);
    abot_arena_destroy(robot.arena);
    abot_motivation_destroy(brain.motivation);
    return result;
}
