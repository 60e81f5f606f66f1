/* A hormone spreads along three compartments, from a sensor at one end to a motor at each. */
#include "firmware/firmware.h"

#include <adaptbot/ahhs.h>

static abot_ahhs *start(void *memory, size_t size) {
    static const abot_ahhs_hormone hormone = {
        .struct_size = sizeof hormone, .production = 2, .decay = 0.01f, .diffusion = 0.25f};
    static const abot_ahhs_rule rules[] = {
        {.struct_size = sizeof *rules,
         .sensor_weight = 1,
         .gain = 0.3f,
         .trigger = ABOT_AHHS_TRIGGER_ABOVE,
         .threshold = 40},
        {.struct_size = sizeof *rules, .actuator_weight = 1, .gain = 0.005f}};
    static const uint32_t row[] = {0, 1, 1, 2}, ends[] = {0, 2};

    abot_ahhs_options options;
    abot_ahhs_options_init(&options, sizeof options);
    options.isa = ABOT_ISA_BASELINE;
    options.hormones = &hormone;
    options.hormone_count = 1;
    options.rules = rules;
    options.rule_count = 2;
    options.compartment_count = 3;
    options.edges = row;
    options.edge_count = 2;
    options.sensor_compartments = options.actuator_compartments = ends;
    options.sensor_count = options.actuator_count = 2;
    abot_ahhs *controller;
    check(abot_ahhs_init(memory, size, &options, &controller, &error));
    return controller;
}

void run_ahhs(void) {
    static _Alignas(ABOT_ALIGNMENT) unsigned char memory[1536];
    abot_ahhs *controller;
    if (KEEPS_SNAPSHOTS && read_snapshot("ahhs.abot"))
        check(
            abot_ahhs_restore(memory, sizeof memory, snapshot, snapshot_size, &controller, &error));
    else
        controller = start(memory, sizeof memory);

    float motors[2];
    for (int step = 0; step < 100; step++) {
        const float readings[2] = {(float)step, 0};
        check(abot_ahhs_step(controller, readings, 2, motors, 2, &error));
    }
    report_real("ahhs left motor", motors[0]);
    report_real("ahhs right motor", motors[1]);

    if (KEEPS_SNAPSHOTS) {
        check(abot_ahhs_save(controller, snapshot, sizeof snapshot, &snapshot_size, &error));
        write_snapshot("ahhs.abot");
    }
}
