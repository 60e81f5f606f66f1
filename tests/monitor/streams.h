/* A four-behaviour robot with known statistics, for measuring the monitor. */
#ifndef TESTS_MONITOR_STREAMS_H
#define TESTS_MONITOR_STREAMS_H

#include "../support/support.h"

#include <adaptbot/monitor.h>

typedef enum family {
    GEOMETRIC, /* of mean `shape` */
    GAMMA,     /* of whole `shape` */
    LOG_NORMAL,
    CONSTANT,
    WEIBULL,
    PARETO
} family;

typedef struct source {
    const char *name;
    family family;
    double shape;
    double correlation; /* of the normal numbers behind successive dwells */
    size_t across;      /* 1 if successive in the stream, and not in one behaviour */
} source;

enum {
    BEHAVIOURS = 4,
    /* The rarest, with 11% of the visits. It goes on to behaviour 1 or 0. */
    CHANGING = 3,
    BASELINE = 5000
};

typedef struct robot {
    source source;
    abot_random random;
    uint64_t symbol;
    double time, hidden[BEHAVIOURS][4];
    double stretch, branch; /* CHANGING's dwell factor, and its chance of going to 1 */
    double dwell;           /* of the visit that ended last */
} robot;

static inline robot start_robot(source s, uint64_t seed) {
    robot r = {.source = s, .stretch = 1, .branch = 0.2};
    abot_random_init(&r.random, seed, 5);
    return r;
}

static inline double draw_hidden(robot *r, int part, double correlation) {
    double *z = &r->hidden[r->source.across ? 0 : r->symbol][part];
    *z = correlation * *z + sqrt(1 - correlation * correlation) * abot_random_normal(&r->random);
    return *z;
}

static inline double draw_exponential(robot *r, int part) {
    return -log(erfc(draw_hidden(r, part, r->source.correlation) * M_SQRT1_2) / 2);
}

static inline double draw_dwell(robot *r) {
    double shape = r->source.shape, stretch = r->symbol == CHANGING ? r->stretch : 1, sum = 0;
    switch (r->source.family) {
    case GEOMETRIC:
        return 1 + floor(draw_exponential(r, 0) / -log(1 - 1 / (shape * stretch)));
    case GAMMA:
        for (int part = 0; part < shape; part++)
            sum += draw_exponential(r, part);
        return stretch * sum;
    case LOG_NORMAL:
        return stretch * exp(shape * draw_hidden(r, 0, r->source.correlation));
    case WEIBULL:
        return stretch * pow(draw_exponential(r, 0), 1 / shape);
    case PARETO:
        return stretch * exp(draw_exponential(r, 0) / shape);
    default:
        return stretch * shape;
    }
}

/* Ends the visit under way and starts the next. */
static inline void step_robot(robot *r) {
    double u = abot_random_uniform(&r->random);
    r->time += r->dwell = draw_dwell(r);
    const uint64_t next[BEHAVIOURS] = {u < 0.6 ? 1 : 2,
                                       u < 0.5    ? 0
                                       : u < 0.85 ? 2
                                                  : 3,
                                       u < 0.4    ? 0
                                       : u < 0.73 ? 1
                                                  : 3,
                                       u < r->branch};
    r->symbol = next[r->symbol];
}

static inline abot_alarm show(abot_monitor *monitor, double time, uint64_t symbol) {
    abot_alarm alarm = {.struct_size = sizeof alarm};
    if (abot_monitor_update(monitor, time, symbol, &alarm, &error) != ABOT_OK)
        assert_ok(error.status);
    return alarm;
}

/* Gives the number of alarms, and the first of them. */
static inline int run_robot(robot *r, abot_monitor *monitor, int visits, abot_alarm *first) {
    int alarms = 0;
    for (int i = 0; i < visits; i++) {
        step_robot(r);
        abot_alarm alarm = show(monitor, r->time, r->symbol);
        if (alarm.kind != ABOT_ALARM_NONE && alarms++ == 0 && first)
            *first = alarm;
    }
    return alarms;
}

static inline abot_monitor_options default_options(void) {
    abot_monitor_options options;
    abot_monitor_options_init(&options, sizeof options);
    return options;
}

/* A monitor that has just ended its baseline of this robot. */
static inline abot_monitor *trained(robot *r, abot_monitor_options options) {
    abot_monitor *monitor;
    assert_ok(abot_monitor_create(&options, &monitor, &error));
    show(monitor, r->time, r->symbol);
    assert_int_equal(run_robot(r, monitor, (int)options.baseline_visits, NULL), 0);
    return monitor;
}

#endif
