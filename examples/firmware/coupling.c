/* The paper's controller, of 500 nodes, 24 sensors and 2 motors, learns to steer towards a lamp. */
#include "firmware/firmware.h"

#include <adaptbot/coupling.h>

enum {
    SENSORS = 24,
    MOTORS = 2,
    TICKS = 60,
    EPOCHS = 400
};

/* The lamp changes sides now and then. Running the far motor scores, as does stopping the near. */
static int32_t live_one_epoch(abot_coupling *controller) {
    int32_t score = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        int side = tick / 10 % 2;
        float readings[SENSORS], commands[MOTORS];
        for (int sensor = 0; sensor < SENSORS; sensor++)
            readings[sensor] = sensor / (SENSORS / 2) == side ? 1 : 0;
        check(abot_coupling_step(controller, readings, SENSORS, commands, MOTORS, &error));
        score += (commands[!side] > 0) + (commands[side] == 0);
    }
    return score;
}

void run_coupling(void) {
    static _Alignas(ABOT_ALIGNMENT) unsigned char network_memory[3840];
    static _Alignas(ABOT_ALIGNMENT) unsigned char memory[2176];

    /* The network is not stored: its seed draws the same one on any machine. */
    abot_rbn_options options;
    abot_rbn_options_init(&options, sizeof options);
    options.output_count = MOTORS;
    options.isa = ABOT_ISA_BASELINE;
    abot_rbn *network;
    check(abot_rbn_init(network_memory, sizeof network_memory, &options, &network, &error));

    abot_coupling *controller;
    if (KEEPS_SNAPSHOTS && read_snapshot("coupling.abot"))
        check(abot_coupling_restore(memory, sizeof memory, network, snapshot, snapshot_size,
                                    &controller, &error));
    else
        check(abot_coupling_init(memory, sizeof memory, network, NULL, &controller, &error));

    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        int32_t score = live_one_epoch(controller);
        check(abot_coupling_end_epoch(controller, score, &error));
        if (epoch == 1 || epoch == EPOCHS - 1)
            report(epoch == 1 ? "coupling early score" : "coupling last score", score);
    }

    if (KEEPS_SNAPSHOTS) {
        check(abot_coupling_save(controller, snapshot, sizeof snapshot, &snapshot_size, &error));
        write_snapshot("coupling.abot");
    }
}
