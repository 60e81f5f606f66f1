/* Fault detection: a robot learns its baseline, breaks, and is watched for an hour. */
#include "foraging/foraging.h"

#include "common/results.h"

enum {
    NONE,
    SLOW_WHEELS,
    SEIZED_WHEEL,
    BLIND_RAYS,
    WEAK_GRIPPER,
    BLIND_TO_PUCKS
};

#define WATCHED 3600 /* s */

/* The control: an alarm when a behaviour, or the wait for a delivery, outlasts the baseline's
 * longest by this factor. It was chosen for about as many false alarms as the monitor's. */
#define MARGIN 1.5

typedef struct timer {
    double began, longest;
} timer;

typedef struct time_out {
    timer behaviours[2 * CARRY], delivery;
    uint64_t symbol;
    int delivered;
} time_out;

static bool is_overdue(timer *t, double time, bool restarts, bool is_learning) {
    if (restarts)
        t->began = time;
    if (is_learning)
        t->longest = fmax(t->longest, time - t->began);
    return time - t->began > MARGIN * t->longest;
}

static bool times_out(time_out *t, const pen *p, bool is_learning) {
    uint64_t symbol = symbol_of(&p->robots[0]);
    bool is_stuck = is_overdue(&t->behaviours[symbol], p->time, symbol != t->symbol, is_learning);
    bool is_idle = is_overdue(&t->delivery, p->time, p->delivered[RED] > t->delivered, is_learning);
    t->symbol = symbol;
    t->delivered = p->delivered[RED];
    return is_stuck || is_idle;
}

static void learn_baseline(pen *p, time_out *control) {
    abot_monitor_stats stats = {.struct_size = sizeof stats};
    abot_error error;
    do {
        tick(p);
        times_out(control, p, true);
        check(abot_monitor_get_stats(p->robots[0].monitor, &stats, &error), &error);
    } while (stats.learning);
}

static void break_robot(pen *p, int condition) {
    abot_arena_fault fault = {.kind = ABOT_FAULT_SLOWED, .count = 2, .speed_share = 1};
    if (condition == SLOW_WHEELS)
        fault.speed_share = 0.6;
    else if (condition == SEIZED_WHEEL)
        fault = (abot_arena_fault){.kind = ABOT_FAULT_SLOWED, .count = 1};
    else if (condition == BLIND_RAYS)
        fault = (abot_arena_fault){.kind = ABOT_FAULT_BLIND, .count = RAYS};
    else if (condition == WEAK_GRIPPER)
        p->robots[0].grip_chance = 0.5;
    else if (condition == BLIND_TO_PUCKS)
        p->robots[0].sees_pucks = false;
    fault.struct_size = sizeof fault;
    abot_error error;
    check(abot_arena_set_fault(p->arena, 0, &fault, &error), &error);
}

static void run(int condition, uint64_t seed, double *metrics) {
    pen p;
    open_pen(&p, seed, 1, PUCKS, 0, NULL);
    time_out control = {0};
    learn_baseline(&p, &control);
    break_robot(&p, condition);
    double broken_at = p.time, delay = NAN, alarms = 0, control_delay = NAN;
    while (p.time < broken_at + WATCHED) {
        tick(&p);
        if (p.robots[0].alarm.kind != ABOT_ALARM_NONE && alarms++ == 0)
            delay = p.time - broken_at;
        if (times_out(&control, &p, false) && isnan(control_delay))
            control_delay = p.time - broken_at;
    }
    metrics[0] = alarms > 0;
    metrics[1] = delay;
    metrics[2] = alarms;
    metrics[3] = !isnan(control_delay);
    metrics[4] = control_delay;
    close_pen(&p);
}

const application fault_application = {
    "fault",
    "a robot notices its own faults",
    {"none", "slow_wheels", "seized_wheel", "blind_rays", "weak_gripper", "blind_to_pucks"},
    {"alarmed_share", "delay_s", "alarms", "timed_out_share", "time_out_delay_s"},
    run};

void trace_fault(uint64_t seed, const char *folder) {
    abot_amm_options second_order;
    abot_amm_options_init(&second_order, sizeof second_order);
    second_order.order = 2;
    abot_monitor_options options;
    abot_monitor_options_init(&options, sizeof options);
    options.model = &second_order;
    pen p;
    open_pen(&p, seed, 1, PUCKS, 0, &options);
    learn_baseline(&p, &(time_out){0});
    const robot *r = &p.robots[0];
    write_model(model_of(r->monitor, 0), folder);

    FILE *timeline = open_results(folder, "timeline.csv", "time,behaviour");
    FILE *alarms = open_results(folder, "alarms.csv", "time,onset,kind,message");
    uint64_t shown = 0;
    for (int ticks = 0; ticks < 6000; ticks++) {
        if (ticks == 3000) {
            break_robot(&p, SLOW_WHEELS);
            printf("At %.1f s, one robot's wheels slow to 60%%.\n", p.time);
            fprintf(alarms, "%.1f,%.1f,fault,the wheels slow to 60%%\n", p.time, p.time);
        }
        tick(&p);
        if (symbol_of(r) != shown) {
            char name[64];
            abot_error error;
            shown = symbol_of(r);
            check(abot_amm_name_symbol(&labels, shown, name, sizeof name, &error), &error);
            fprintf(timeline, "%.1f,%s\n", p.time - TICK, name);
        }
        if (r->alarm.kind != ABOT_ALARM_NONE)
            write_alarm(alarms, &r->alarm);
    }
    close_results(timeline);
    close_results(alarms);
    close_pen(&p);
}
