/* A small problem, and shorthand, for the tests of refine. */
#ifndef TESTS_REFINE_HELPERS_H
#define TESTS_REFINE_HELPERS_H

#include "support/support.h"

#include <adaptbot/refine.h>

enum {
    SIDE = 5,
    ROWS = SIDE * SIDE
};

static const double goal[2] = {0.9, 0.2};

/* The intact robot has two parameters from 0 to 1, and reads their sum and difference. */
static inline void read_intact(const double *x, double *readings) {
    readings[0] = x[0] + x[1];
    readings[1] = x[0] - x[1];
}

/* The damaged one reaches the goal at (0.4, 0.5) alone. */
static inline void read_damaged(const double *x, double *readings) {
    read_intact((double[]){x[0] + 0.15, 0.7 * x[1]}, readings);
}

/* The rows lie on a lattice, and miss that point. */
static inline abot_map *lattice_map(void) {
    double parameters[2 * ROWS], readings[2 * ROWS], scores[ROWS] = {0};
    for (size_t row = 0; row < ROWS; row++) {
        size_t across = row % SIDE, up = row / SIDE;
        parameters[2 * row] = (double)across / (SIDE - 1);
        parameters[2 * row + 1] = (double)up / (SIDE - 1);
        read_intact(parameters + 2 * row, readings + 2 * row);
    }
    abot_space space = {sizeof space, .parameter_count = 2, .descriptor_count = 2};
    abot_rows rows = {sizeof rows, ROWS, parameters, readings, scores};
    abot_map *map;
    assert_ok(abot_map_create(&space, &rows, &map, &error));
    return map;
}

/* What the model is to do, and what it was asked. */
typedef struct model_log {
    double least_feasible; /* of the first parameter */
    size_t calls, candidates, cancelling_call;
} model_log;

static inline int model(void *context, const double *x, size_t count, double *readings) {
    model_log *log = context ? context : &(model_log){0};
    assert_in_range(count, 1, ABOT_REFINE_MAX_BATCH);
    log->candidates += count;
    for (size_t i = 0; i < count; i++)
        if (x[2 * i] >= log->least_feasible)
            read_intact(x + 2 * i, readings + 2 * i);
    return ++log->calls == log->cancelling_call;
}

static inline abot_refine_options default_options(void) {
    abot_refine_options options;
    abot_refine_options_init(&options, sizeof options);
    return options;
}

static inline abot_refine *create(const abot_map *map, abot_refine_options options) {
    abot_refine *refine;
    assert_ok(abot_refine_create(map, goal, 2, &options, &refine, &error));
    return refine;
}

static inline void destroy(abot_refine *refine, abot_map *map) {
    abot_refine_destroy(refine);
    abot_map_destroy(map);
}

static inline abot_refine_trial ask(abot_refine *refine, model_log *log) {
    abot_refine_trial trial = {sizeof trial};
    assert_ok(abot_refine_ask(refine, model, log, &trial, &error));
    return trial;
}

static inline abot_status tell(abot_refine *refine, uint64_t id, abot_outcome outcome,
                               const double *readings) {
    abot_refine_result result = {sizeof result, (int32_t)outcome, 2, .readings = readings};
    return abot_refine_tell(refine, id, &result, &error);
}

/* One trial on the damaged robot. */
static inline abot_refine_trial run_trial(abot_refine *refine, abot_outcome outcome) {
    abot_refine_trial trial = ask(refine, NULL);
    double readings[2];
    read_damaged(trial.parameters, readings);
    assert_ok(tell(refine, trial.id, outcome, readings));
    return trial;
}

static inline abot_refine_stats stats_of(const abot_refine *refine) {
    abot_refine_stats stats = {sizeof stats};
    assert_ok(abot_refine_get_stats(refine, &stats, &error));
    return stats;
}

static inline bytes save(const abot_refine *refine) {
    bytes saved;
    assert_ok(abot_refine_save(refine, NULL, 0, &saved.size, &error));
    saved.data = malloc(saved.size);
    assert_ok(abot_refine_save(refine, saved.data, saved.size, &saved.size, &error));
    return saved;
}

#endif
