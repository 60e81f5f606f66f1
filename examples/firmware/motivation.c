/* A robot that must both charge and clean, and cannot do the two at once. */
#include "firmware/firmware.h"

#include <adaptbot/motivation.h>

enum {
    BATTERY,
    DIRT,
    NEEDS
};

static const abot_motivation_variable variables[NEEDS] = {
    {sizeof *variables, .name = "battery", .high = 100, .initial = 60, .ideal = 100, .target = 100,
     .drift = -1, .fatal = ABOT_MOTIVATION_FATAL_BELOW, .lower_limit = 5},
    {sizeof *variables, .name = "dirt", .high = 100, .initial = 20, .drift = 1.5}};
static const abot_motivation_motive motives[NEEDS] = {
    {sizeof *motives, ABOT_MOTIVATION_NEED_DEFICIT, .name = "hunger", .variable = "battery",
     .weight = 1},
    {sizeof *motives, ABOT_MOTIVATION_NEED_EXCESS, .name = "tidiness", .variable = "dirt",
     .weight = 1}};
static const abot_motivation_behaviour behaviours[NEEDS] = {
    {sizeof *behaviours, .name = "charge", .motive = "hunger", .actuators = "wheels"},
    {sizeof *behaviours, .name = "clean", .motive = "tidiness", .actuators = "wheels"}};
static const char *const actuators[] = {"wheels"};
static const abot_motivation_design design = {.struct_size = sizeof design,
                                              .variables = variables,
                                              .variable_count = NEEDS,
                                              .variable_stride = sizeof *variables,
                                              .motives = motives,
                                              .motive_count = NEEDS,
                                              .motive_stride = sizeof *motives,
                                              .behaviours = behaviours,
                                              .behaviour_count = NEEDS,
                                              .behaviour_stride = sizeof *behaviours,
                                              .actuators = actuators,
                                              .actuator_count = 1};

void run_motivation(void) {
    static _Alignas(ABOT_ALIGNMENT) unsigned char memory[1024];
    abot_motivation *robot;
    if (KEEPS_SNAPSHOTS && read_snapshot("motivation.abot"))
        check(abot_motivation_restore(memory, sizeof memory, &design, snapshot, snapshot_size,
                                      &robot, &error));
    else
        check(abot_motivation_init(memory, sizeof memory, &design, &robot, &error));

    for (int second = 0; second < 200; second++) {
        const float cues[NEEDS] = {0};
        uint8_t running[NEEDS];
        check(abot_motivation_step(robot, 1, cues, NEEDS, NULL, 0, running, NEEDS, &error));
        check(abot_motivation_add(robot, BATTERY, 2.5 * running[BATTERY], &error));
        check(abot_motivation_add(robot, DIRT, -2.7 * running[DIRT], &error));
    }
    abot_motivation_stats stats = {.struct_size = sizeof stats};
    check(abot_motivation_get_stats(robot, &stats, &error));
    report("motivation seconds charging", (int32_t)stats.time_running[BATTERY]);
    report_real("motivation well-being", stats.geometric_wellbeing);

    if (KEEPS_SNAPSHOTS) {
        check(abot_motivation_save(robot, snapshot, sizeof snapshot, &snapshot_size, &error));
        write_snapshot("motivation.abot");
    }
}
