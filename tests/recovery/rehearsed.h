/* Shorthand for the tests of rehearsals. */
#ifndef TESTS_RECOVERY_REHEARSED_H
#define TESTS_RECOVERY_REHEARSED_H

#include "recovery/helpers.h"

static inline abot_rehearsal_table table_for(const abot_map *map, uint32_t hypotheses,
                                             const float *scores, const uint8_t *fell) {
    return (abot_rehearsal_table){.struct_size = sizeof(abot_rehearsal_table),
                                  .hypothesis_count = hypotheses,
                                  .row_count = rows_of(map).count,
                                  .scores = scores,
                                  .fell = fell};
}

static inline abot_rehearsal *rehearse(const abot_map *map, abot_rehearsal_table table) {
    abot_rehearsal *rehearsal;
    assert_ok(abot_rehearsal_create(map, &table, &rehearsal, &error));
    return rehearsal;
}

/* Scores uniform in [0, 1), and this share of falls. With none, it has no flags. */
static inline abot_rehearsal *random_rehearsal(const abot_map *map, uint32_t hypotheses,
                                               double falls, uint64_t seed) {
    size_t entries = (size_t)hypotheses * rows_of(map).count;
    float *scores = malloc(entries * sizeof *scores);
    uint8_t *fell = malloc(entries);
    abot_random random;
    abot_random_init(&random, seed, 7);
    for (size_t i = 0; i < entries; i++) {
        scores[i] = (float)abot_random_uniform(&random);
        fell[i] = abot_random_uniform(&random) < falls;
    }
    abot_rehearsal *rehearsal =
        rehearse(map, table_for(map, hypotheses, scores, falls > 0 ? fell : NULL));
    free(scores);
    free(fell);
    return rehearsal;
}

static inline abot_rehearsal_table table_of(const abot_rehearsal *rehearsal) {
    abot_rehearsal_table table = {sizeof table};
    assert_ok(abot_rehearsal_get_table(rehearsal, &table, &error));
    return table;
}

static inline abot_recovery_options rehearsed_options(const abot_rehearsal *rehearsal) {
    abot_recovery_options options;
    abot_recovery_options_init_rehearsed(&options, sizeof options, rehearsal);
    return options;
}

/* Ends the next trial as it went under one hypothesis of a table. */
static inline abot_trial play_trial(abot_recovery *recovery, abot_rehearsal_table table,
                                    size_t hypothesis) {
    size_t entry = hypothesis * table.row_count + ask(recovery).row;
    bool fell = table.fell && table.fell[entry];
    return end_trial(recovery, fell ? ABOT_OUTCOME_FELL : ABOT_OUTCOME_MEASURED,
                     table.scores[entry]);
}

#endif
