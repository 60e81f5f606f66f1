/* A monitor learns a rover's habits, and notices when a bad wheel slows its turns. */
#include "firmware/firmware.h"
#include "firmware/rover.h"

#include <adaptbot/monitor.h>

enum {
    FAULT_AT = 300,
    VISITS = 400
};

static abot_monitor *start(void *memory, size_t size) {
    /* The defaults take 234 KB: they allow for 32 behaviours and a baseline of 5,000 visits. */
    abot_amm_options model;
    abot_amm_options_init(&model, sizeof model);
    model.max_symbols = 4;
    model.order = 1;
    model.max_splits = 0;
    model.max_contexts = 16;
    abot_monitor_options options;
    abot_monitor_options_init(&options, sizeof options);
    options.baseline_visits = 250;
    options.model = &model;
    abot_monitor *monitor;
    check(abot_monitor_init(memory, size, &options, &monitor, &error));
    return monitor;
}

void run_monitor(void) {
    static _Alignas(ABOT_ALIGNMENT) unsigned char memory[12 * 1024];
    abot_monitor *monitor;
    if (KEEPS_SNAPSHOTS && read_snapshot("monitor.abot"))
        check(
            abot_monitor_restore(memory, sizeof memory, snapshot, snapshot_size, &monitor, &error));
    else
        monitor = start(memory, sizeof memory);

    abot_random random;
    abot_random_init(&random, 1, 0);
    uint32_t behaviour = SEARCH;
    double time = 0;
    for (int32_t visit = 0; visit < VISITS; visit++) {
        abot_alarm alarm = {.struct_size = sizeof alarm};
        check(abot_monitor_update(monitor, time, behaviour, &alarm, &error));
        if (alarm.kind != ABOT_ALARM_NONE) {
            report("monitor alarm of kind", alarm.kind);
            report("monitor visits since the fault", visit - FAULT_AT);
            report_real("monitor observed", alarm.observed);
            report_real("monitor usual", alarm.usual);
        }
        time += seconds_in(behaviour, &random) * (behaviour == AVOID && visit >= FAULT_AT ? 2 : 1);
        behaviour = next_behaviour(behaviour, &random);
    }
    check(abot_monitor_interrupt(monitor, &error)); /* the clock will start again from 0 */

    if (KEEPS_SNAPSHOTS) {
        check(abot_monitor_save(monitor, snapshot, sizeof snapshot, &snapshot_size, &error));
        write_snapshot("monitor.abot");
    }
}
