/* Shorthand for the tests of recovery. */
#ifndef TESTS_RECOVERY_HELPERS_H
#define TESTS_RECOVERY_HELPERS_H

#include "support/support.h"

static inline abot_recovery_options default_options(void) {
    abot_recovery_options options;
    abot_recovery_options_init(&options, sizeof options);
    return options;
}

/* The defaults, without the rule that stops at good enough. */
static inline abot_recovery_options tireless_options(void) {
    abot_recovery_options options = default_options();
    options.stop_ratio = 0;
    return options;
}

static inline abot_recovery *create(const abot_map *map, abot_recovery_options options) {
    abot_recovery *recovery;
    assert_ok(abot_recovery_create(map, &options, &recovery, &error));
    return recovery;
}

static inline void destroy(abot_recovery *recovery, abot_map *map) {
    abot_recovery_destroy(recovery);
    abot_map_destroy(map);
}

static inline abot_trial ask(abot_recovery *recovery) {
    abot_trial trial = {sizeof trial};
    assert_ok(abot_recovery_ask(recovery, &trial, &error));
    return trial;
}

static inline abot_status tell(abot_recovery *recovery, uint64_t id, abot_outcome outcome,
                               double score) {
    abot_result result = {sizeof result, (int32_t)outcome, score};
    return abot_recovery_tell(recovery, id, &result, &error);
}

static inline abot_trial end_trial(abot_recovery *recovery, abot_outcome outcome, double score) {
    abot_trial trial = ask(recovery);
    assert_ok(tell(recovery, trial.id, outcome, score));
    return trial;
}

static inline abot_trial measure(abot_recovery *recovery, double score) {
    return end_trial(recovery, ABOT_OUTCOME_MEASURED, score);
}

static inline abot_recovery_stats stats_of(const abot_recovery *recovery) {
    abot_recovery_stats stats = {sizeof stats};
    assert_ok(abot_recovery_get_stats(recovery, &stats, &error));
    return stats;
}

static inline void assert_stopped(abot_recovery *recovery, abot_stop reason) {
    abot_trial trial = {sizeof trial};
    assert_int_equal(abot_recovery_ask(recovery, &trial, &error), ABOT_DONE);
    assert_int_equal(stats_of(recovery).stop, reason);
}

/* Every mean, then every variance. */
static inline bytes predictions_of(const abot_recovery *recovery, size_t rows) {
    double *numbers = malloc(2 * rows * sizeof *numbers);
    assert_ok(abot_recovery_predict(recovery, numbers, numbers + rows, rows, &error));
    return (bytes){(unsigned char *)numbers, 2 * rows * sizeof *numbers};
}

#endif
