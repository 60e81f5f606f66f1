/* A small problem, and shorthand, for the tests of refinement. */
#ifndef TESTS_REFINE_HELPERS_H
#define TESTS_REFINE_HELPERS_H

#include "support/support.h"

#include <adaptbot/refinement.h>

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
    assert_in_range(count, 1, ABOT_REFINEMENT_MAX_BATCH);
    log->candidates += count;
    for (size_t i = 0; i < count; i++)
        if (x[2 * i] >= log->least_feasible)
            read_intact(x + 2 * i, readings + 2 * i);
    return ++log->calls == log->cancelling_call;
}

static inline abot_refinement_options default_options(void) {
    abot_refinement_options options;
    abot_refinement_options_init(&options, sizeof options);
    return options;
}

static inline abot_refinement *create(const abot_map *map, abot_refinement_options options) {
    abot_refinement *refinement;
    assert_ok(abot_refinement_create(map, goal, 2, &options, &refinement, &error));
    return refinement;
}

static inline void destroy(abot_refinement *refinement, abot_map *map) {
    abot_refinement_destroy(refinement);
    abot_map_destroy(map);
}

static inline abot_refinement_trial ask(abot_refinement *refinement, model_log *log) {
    abot_refinement_trial trial = {sizeof trial};
    assert_ok(abot_refinement_ask(refinement, model, log, &trial, &error));
    return trial;
}

static inline abot_status tell(abot_refinement *refinement, uint64_t id, abot_outcome outcome,
                               const double *readings) {
    abot_refinement_result result = {sizeof result, (int32_t)outcome, 2, .readings = readings};
    return abot_refinement_tell(refinement, id, &result, &error);
}

/* One trial on the damaged robot. */
static inline abot_refinement_trial run_trial(abot_refinement *refinement, abot_outcome outcome) {
    abot_refinement_trial trial = ask(refinement, NULL);
    double readings[2];
    read_damaged(trial.parameters, readings);
    assert_ok(tell(refinement, trial.id, outcome, readings));
    return trial;
}

static inline abot_refinement_stats stats_of(const abot_refinement *refinement) {
    abot_refinement_stats stats = {sizeof stats};
    assert_ok(abot_refinement_get_stats(refinement, &stats, &error));
    return stats;
}

static inline bytes save(const abot_refinement *refinement) {
    bytes saved;
    assert_ok(abot_refinement_save(refinement, NULL, 0, &saved.size, &error));
    saved.data = malloc(saved.size);
    assert_ok(abot_refinement_save(refinement, saved.data, saved.size, &saved.size, &error));
    return saved;
}

#endif
