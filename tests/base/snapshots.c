/* The container, and every kind's loader, against damage. */
#include "support/samples.h"

enum {
    MAP,
    RECOVERY,
    ELITES,
    RBN,
    COUPLING,
    KINDS
};

static bytes sample_network_snapshot(int kind) {
    abot_rbn *rbn = sample_rbn();
    abot_coupling *coupling = sample_coupling(rbn);
    bytes saved = kind == RBN ? save_rbn(rbn) : save_coupling(coupling);
    abot_coupling_destroy(coupling);
    abot_rbn_destroy(rbn);
    return saved;
}

static bytes sample_snapshot(int kind, const abot_map *map) {
    if (kind >= RBN)
        return sample_network_snapshot(kind);
    abot_recovery *recovery = sample_recovery(map);
    abot_elites *elites = sample_elites(map);
    bytes saved = kind == MAP        ? save_map(map)
                  : kind == RECOVERY ? save_recovery(recovery)
                                     : save_elites(elites);
    abot_recovery_destroy(recovery);
    abot_elites_destroy(elites);
    return saved;
}

static void use_recovery(abot_recovery *recovery) {
    abot_trial trial = {sizeof trial};
    abot_result result = {sizeof result, .score = 1};
    while (abot_recovery_ask(recovery, &trial, &error) == ABOT_OK)
        assert_ok(abot_recovery_tell(recovery, trial.id, &result, &error));
    for (int i = 0; i < 10; i++)
        abot_recovery_undo(recovery, NULL);
}

static abot_status load_and_use_network(int kind, const void *snapshot, size_t size) {
    abot_rbn *rbn = kind == COUPLING ? sample_rbn() : NULL;
    abot_coupling *coupling = NULL;
    abot_status status = kind == RBN ? abot_rbn_load(snapshot, size, &rbn, &error)
                                     : abot_coupling_load(rbn, snapshot, size, &coupling, &error);
    if (status == ABOT_OK && kind == RBN)
        coupling = sample_coupling(rbn);
    assert_int_equal(status == ABOT_OK, coupling != NULL);
    for (int epoch = 0; coupling && epoch < 10; epoch++) {
        assert_ok(abot_coupling_tick(coupling, (const float[]){2, 2}, 2, &(float){0}, 1, &error));
        assert_ok(abot_coupling_end_epoch(coupling, epoch, &error));
    }
    abot_coupling_destroy(coupling);
    abot_rbn_destroy(rbn);
    return status;
}

/* Loads from memory of just that size, and uses what loads, so that sanitisers see any slip. */
static abot_status load(int kind, const abot_map *map, const unsigned char *data, size_t size) {
    void *copy = memcpy(malloc(size ? size : 1), data, size);
    if (kind >= RBN) {
        abot_status status = load_and_use_network(kind, copy, size);
        free(copy);
        return status;
    }
    abot_map *loaded = NULL;
    abot_recovery *recovery = NULL;
    abot_elites *elites = NULL;
    abot_status status = kind == MAP        ? abot_map_load(copy, size, &loaded, &error)
                         : kind == RECOVERY ? abot_recovery_load(map, copy, size, &recovery, &error)
                                            : abot_elites_load(copy, size, &elites, &error);
    free(copy);
    assert_int_equal(status == ABOT_OK, loaded || recovery || elites);
    if (loaded)
        free(save_map(loaded).data);
    if (recovery)
        use_recovery(recovery);
    if (elites)
        free(save_elites(elites).data);
    abot_map_destroy(loaded);
    abot_recovery_destroy(recovery);
    abot_elites_destroy(elites);
    return status;
}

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

TEST(every_truncation_and_flipped_byte_is_refused) {
    abot_map *map = sample_map();
    for (int kind = 0; kind < KINDS; kind++) {
        bytes saved = sample_snapshot(kind, map);
        assert_ok(load(kind, map, saved.data, saved.size));
        for (size_t i = 0; i < saved.size; i++) {
            assert_refused(load(kind, map, saved.data, i), ABOT_ERROR_FORMAT,
                           i ? "cut off" : "empty");
            saved.data[i] ^= 0x40;
            assert_refused(load(kind, map, saved.data, saved.size), ABOT_ERROR_FORMAT, "snapshot");
            saved.data[i] ^= 0x40;
        }
        free(saved.data);
    }
    abot_map_destroy(map);
}

TEST(nonsense_with_a_valid_checksum_does_no_harm) {
    abot_map *map = sample_map();
    for (int kind = 0; kind < KINDS; kind++) {
        bytes saved = sample_snapshot(kind, map);
        size_t refused = 0;
        for (size_t i = 24; i < saved.size - 4; i++) {
            const unsigned char original = saved.data[i], others[] = {0, 1, 4, 0x7f, 0xff};
            for (size_t k = 0; k < COUNT_OF(others); k++) {
                saved.data[i] = others[k];
                reseal(saved);
                abot_status status = load(kind, map, saved.data, saved.size);
                refused += status != ABOT_OK;
                assert_true(status == ABOT_OK || status == ABOT_ERROR_FORMAT ||
                            status == ABOT_ERROR_MISMATCH);
            }
            saved.data[i] = original;
        }
        assert_true(refused > 100);
        free(saved.data);
    }
    abot_map_destroy(map);
}

TEST(another_kind_or_a_newer_version_is_named) {
    abot_map *map = sample_map();
    bytes saved = save_map(map);
    assert_refused(load(RECOVERY, map, saved.data, saved.size), ABOT_ERROR_FORMAT, "of a recovery");
    assert_refused(load(ELITES, map, saved.data, saved.size), ABOT_ERROR_FORMAT, "MAP-Elites");
    assert_refused(load(RBN, map, saved.data, saved.size), ABOT_ERROR_FORMAT, "Boolean network");
    assert_refused(load(COUPLING, map, saved.data, saved.size), ABOT_ERROR_FORMAT, "a coupling");
    saved.data[12] = 200;
    reseal(saved);
    assert_refused(load(MAP, map, saved.data, saved.size), ABOT_ERROR_UNSUPPORTED, "newer");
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

RUN_TESTS(T(the_bytes_are_as_the_manual_says), T(every_truncation_and_flipped_byte_is_refused),
          T(nonsense_with_a_valid_checksum_does_no_harm),
          T(another_kind_or_a_newer_version_is_named),
          T(a_small_buffer_is_left_alone_and_gets_the_size), T(version_1_files_open_whole),
          T(version_1_networks_and_couplings_open_whole))
