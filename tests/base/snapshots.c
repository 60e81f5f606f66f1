/* The container's bytes, and what the first files hold. kinds.c tries every kind with damage. */
#include "support/samples.h"

TEST(the_bytes_are_as_the_manual_says) {
    abot_map *map = line_map((const double[]){0.5}, (const double[]){-2}, 1);
    /* The checksum is what Python's zlib.crc32 gives. */
    const char expected[] = "\x89"
                            "ABOT\r\n\x1a"
                            "MAP \1\0\0\0"
                            "\x3c\0\0\0\0\0\0\0"
                            "\1\0\0\0"
                            "\0\0\0\0"
                            "\1\0\0\0"
                            "\0\0\0\0"
                            "\0\0\0\0\0\0\xe0\x3f"
                            "\0\0\0\0\0\0\0\xc0"
                            "\x9d\x36\xd0\x5d";
    bytes saved = save_map(map);
    assert_int_equal(saved.size, sizeof expected - 1);
    assert_memory_equal(saved.data, expected, saved.size);
    free(saved.data);
    abot_map_destroy(map);
}

TEST(a_small_buffer_is_left_alone_and_gets_the_size) {
    abot_map *map = line_map((const double[]){0.5}, (const double[]){-2}, 1);
    char buffer[59] = "untouched";
    size_t size;
    assert_refused(abot_map_save(map, buffer, sizeof buffer, &size, &error), ABOT_ERROR_MEMORY,
                   "got 59, expected 60");
    assert_int_equal(size, 60);
    assert_string_equal(buffer, "untouched");
    abot_map_destroy(map);
}

/* These files were written by release 0.1. Every release must open them; never replace them. */
TEST(version_1_files_open_whole) {
    abot_map *map, *expected_map = sample_map();
    assert_ok(abot_map_load_file(FIXTURES "/map-1.abot", &map, &error));
    assert_same_bytes(save_map(map), save_map(expected_map));

    abot_recovery *recovery;
    abot_trial trial = {sizeof trial};
    abot_result result = {sizeof result};
    assert_ok(abot_recovery_load_file(map, FIXTURES "/recovery-1.abot", &recovery, &error));
    assert_ok(abot_recovery_get_best(recovery, &trial, &result, &error));
    assert_true(trial.id == 1 && trial.row == 1 && trial.predicted == 3 && result.score == 0.5);
    assert_ok(abot_recovery_ask(recovery, &trial, &error));
    assert_true(trial.id == 3 && trial.row == 2);
    double means[3], z = sqrt(5) * (3.5 - 1.75) / (0.4 * 3.25), k = (1 + z + z * z / 3) * exp(-z);
    assert_ok(abot_recovery_predict(recovery, means, NULL, 3, &error));
    assert_near(means[2], 2 + k * (0.5 - 3) / 1.001, 1e-12);
    assert_ok(abot_recovery_tell(recovery, 3, &result, &error));
    assert_int_equal(abot_recovery_ask(recovery, &trial, &error), ABOT_DONE);

    abot_elites *elites;
    abot_elites_stats stats = {sizeof stats};
    assert_ok(abot_elites_load_file(FIXTURES "/elites-1.abot", &elites, &error));
    assert_ok(abot_elites_get_stats(elites, &stats, &error));
    assert_true(stats.elites == 3 && stats.cells == 8 && stats.evaluations == 2);
    assert_true(stats.failures == 1 && stats.out_of_range == 1);
    assert_near(stats.qd_score, 3 - 2 + 0.1 + 3 * 2, 1e-12);
    assert_ok(
        abot_elites_tell(elites, 2, (const double[]){0, 0}, (const double[]){0, 0}, 2, &error));

    abot_elites_destroy(elites);
    abot_recovery_destroy(recovery);
    abot_map_destroy(map);
    abot_map_destroy(expected_map);
}

/* These were written by release 0.2, and are kept on the same terms. */
TEST(version_1_networks_and_couplings_open_whole) {
    abot_rbn *rbn, *expected_rbn = sample_rbn();
    abot_coupling *coupling, *expected_coupling = sample_coupling(expected_rbn);
    assert_ok(abot_rbn_load_file(FIXTURES "/rbn-1.abot", &rbn, &error));
    assert_ok(abot_coupling_load_file(rbn, FIXTURES "/coupling-1.abot", &coupling, &error));
    assert_same_bytes(save_rbn(rbn), save_rbn(expected_rbn));
    assert_same_bytes(save_coupling(coupling), save_coupling(expected_coupling));

    abot_coupling_stats stats = {sizeof stats};
    assert_ok(abot_coupling_get_stats(coupling, &stats, &error));
    assert_true(stats.exploring && stats.epochs == 1 && stats.adoptions == 1);
    assert_true(stats.best_score == 1.25 && !stats.blind[0] && stats.blind[1]);
    assert_string_equal(abot_rbn_node_name(rbn, 1), "κ");
    abot_coupling_destroy(coupling);
    abot_coupling_destroy(expected_coupling);
    abot_rbn_destroy(rbn);
    abot_rbn_destroy(expected_rbn);
}

/* A search that has had a fall and a measured trial, and waits for a third result. */
static abot_recovery *wary_recovery(const abot_map *map, const abot_rehearsal *rehearsal) {
    abot_recovery_options options;
    abot_recovery_options_init_rehearsed(&options, sizeof options, rehearsal);
    options.max_trials = 5;
    options.stop_ratio = 0;
    options.max_risk = 0.875;
    options.base_risk = 0.25;
    abot_recovery *recovery;
    assert_ok(abot_recovery_create(map, &options, &recovery, &error));
    const abot_result results[] = {{sizeof(abot_result), ABOT_OUTCOME_FELL},
                                   {sizeof(abot_result), ABOT_OUTCOME_MEASURED, 1.75}};
    abot_trial trial = {sizeof trial};
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        assert_ok(abot_recovery_ask(recovery, &trial, &error));
        assert_ok(abot_recovery_tell(recovery, trial.id, &results[i], &error));
    }
    assert_ok(abot_recovery_ask(recovery, &trial, &error));
    return recovery;
}

static void assert_is_wary_recovery(abot_recovery *recovery, const abot_map *map,
                                    const abot_rehearsal *rehearsal) {
    abot_recovery_options options = {sizeof options};
    assert_ok(abot_recovery_get_options(recovery, &options, &error));
    assert_true(options.max_trials == 5 && options.rehearsal == rehearsal);
    assert_true(options.max_risk == 0.875 && options.base_risk == 0.25);
    abot_recovery_stats stats = {sizeof stats};
    assert_ok(abot_recovery_get_stats(recovery, &stats, &error));
    assert_true(stats.trials == 2 && stats.falls == 1 && stats.pending_id == 3);
    abot_trial trial = {sizeof trial};
    abot_result result = {sizeof result};
    assert_ok(abot_recovery_get_best(recovery, &trial, &result, &error));
    assert_true(trial.id == 2 && trial.row == 2 && result.score == 1.75);

    abot_recovery *twins[] = {recovery, wary_recovery(map, rehearsal)};
    double means[2][3], risks[2][3];
    for (size_t i = 0; i < 2; i++) {
        assert_ok(abot_recovery_predict(twins[i], means[i], NULL, 3, &error));
        assert_ok(abot_recovery_predict_risks(twins[i], risks[i], 3, &error));
        abot_recovery_destroy(twins[i]);
    }
    assert_memory_equal(means[0], means[1], sizeof *means);
    assert_memory_equal(risks[0], risks[1], sizeof *risks);
}

/* These were written by release 1.0. */
TEST(rehearsals_and_version_2_recoveries_open_whole) {
    abot_map *map = sample_map();
    abot_rehearsal *rehearsal;
    assert_ok(abot_rehearsal_load_file(map, FIXTURES "/rehearsal-1.abot", &rehearsal, &error));
    abot_rehearsal_table table = {sizeof table};
    assert_ok(abot_rehearsal_get_table(rehearsal, &table, &error));
    assert_true(table.hypothesis_count == 3 && table.row_count == 3);
    const float scores[] = {1.5F, -2, 0.25F, 0, 1, 2, 3, 0.5F, 0};
    assert_memory_equal(table.scores, scores, sizeof scores);
    assert_memory_equal(table.fell, "\0\0\0\1\0\0\0\0\1", 9);

    abot_recovery *recovery;
    assert_ok(abot_recovery_load_file(map, FIXTURES "/recovery-2.abot", &recovery, &error));
    assert_is_wary_recovery(recovery, map, NULL);

    const char *path = FIXTURES "/recovery-rehearsed-2.abot";
    assert_refused(abot_recovery_load_file(map, path, &recovery, &error), ABOT_ERROR_MISMATCH,
                   "with a rehearsal");
    assert_ok(abot_recovery_load_file_rehearsed(rehearsal, path, &recovery, &error));
    double weights[3];
    assert_ok(abot_recovery_get_weights(recovery, weights, 3, &error));
    /* Only the second hypothesis falls on the first row and does well on the last. */
    assert_true(weights[1] > weights[0] + weights[2]);
    assert_is_wary_recovery(recovery, map, rehearsal);
    abot_rehearsal_destroy(rehearsal);
    abot_map_destroy(map);
}

RUN_TESTS(T(the_bytes_are_as_the_manual_says), T(a_small_buffer_is_left_alone_and_gets_the_size),
          T(version_1_files_open_whole), T(version_1_networks_and_couplings_open_whole),
          T(rehearsals_and_version_2_recoveries_open_whole))
