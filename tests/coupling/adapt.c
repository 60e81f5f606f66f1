/* What happens between epochs. */
#include "helpers.h"

static uint32_t differences(const uint32_t *a, const uint32_t *b, uint32_t count) {
    uint32_t different = 0;
    for (uint32_t i = 0; i < count; i++)
        different += a[i] != b[i];
    return different;
}

TEST(a_trial_must_beat_a_best_score_that_is_averaged_anew) {
    /* Score, then the best score and the number of adoptions after it. */
    const double epochs[][3] = {{0, 0, 0},   {-4, -2, 0}, {-1, -1, 1},  {9, 4, 1},
                                {4, 4, 1},   {2, 3, 1},   {10, 10, 2},  {0, 5, 2},
                                {4.5, 5, 2}, {0, 2.5, 2}, {4.5, 4.5, 3}};
    abot_rbn *rbn = papers_network(ABOT_ISA_AUTO);
    abot_coupling *coupling = controller(rbn, default_options());
    for (size_t i = 0; i < COUNT_OF(epochs); i++) {
        abot_coupling_stats before = stats_of(coupling);
        uint32_t best[24], trial[24];
        memcpy(best, before.best_nodes, sizeof best);
        memcpy(trial, before.trial_nodes, sizeof trial);
        assert_int_equal(before.exploring, i % 2 == 0);
        assert_int_equal(differences(best, trial, 24) > 0, before.exploring);

        assert_ok(abot_coupling_end_epoch(coupling, epochs[i][0], &error));
        abot_coupling_stats after = stats_of(coupling);
        assert_int_equal(after.epochs, i + 1);
        assert_same(after.best_score, epochs[i][1]);
        assert_same((double)after.adoptions, epochs[i][2]);
        assert_memory_equal(after.best_nodes, after.adoptions > before.adoptions ? trial : best,
                            sizeof best);
    }
    abot_coupling_destroy(coupling);
    abot_rbn_destroy(rbn);
}

TEST(the_rhythm_weight_and_first_score_are_options) {
    const struct {
        uint32_t explore, exploit;
        const char *pattern;
    } rhythms[] = {{2, 3, "TTbbbTTb"}, {0, 1, "bbbbbbbb"}, {1, 0, "TTTTTTTT"}};
    abot_rbn *rbn = papers_network(ABOT_ISA_AUTO);
    for (size_t i = 0; i < COUNT_OF(rhythms); i++) {
        abot_coupling_options options = default_options();
        options.explore_epochs = rhythms[i].explore;
        options.exploit_epochs = rhythms[i].exploit;
        options.reevaluation_weight = 0.25;
        options.initial_score = 100;
        abot_coupling *coupling = controller(rbn, options);
        double expected = 100;
        for (const char *kind = rhythms[i].pattern; *kind; kind++) {
            assert_int_equal(stats_of(coupling).exploring, *kind == 'T');
            assert_ok(abot_coupling_end_epoch(coupling, 0, &error));
            expected *= *kind == 'b' ? 0.75 : 1;
            assert_same(stats_of(coupling).best_score, expected);
        }
        abot_coupling_destroy(coupling);
    }
    abot_rbn_destroy(rbn);
}

TEST(trials_move_one_to_six_sensors_evenly_to_free_nodes) {
    enum {
        TRIALS = 30000
    };
    abot_rbn *rbn = papers_network(ABOT_ISA_AUTO);
    abot_coupling_options options = default_options();
    options.exploit_epochs = 0;
    abot_coupling *coupling = controller(rbn, options);
    abot_coupling_stats stats = stats_of(coupling);
    double moves[24] = {0}, expected = 0;
    bool visited[500] = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
        bool used[500] = {true, true};
        for (size_t i = 0; i < 24; i++) {
            uint32_t node = stats.trial_nodes[i];
            assert_false(used[node]);
            used[node] = visited[node] = true;
            moves[i] += node != stats.best_nodes[i];
        }
        assert_true(differences(stats.best_nodes, stats.trial_nodes, 24) <= 6);
        assert_ok(abot_coupling_end_epoch(coupling, 0, &error));
    }
    for (int z = 1; z <= 6; z++)
        expected += (1 - pow(23.0 / 24, z)) / 6;
    for (size_t i = 0; i < 24; i++)
        assert_near(moves[i] / TRIALS, expected, 0.008);
    assert_null(memchr(visited + 2, false, 498));
    abot_coupling_destroy(coupling);
    abot_rbn_destroy(rbn);
}

/* The share of ticks in which the motor follows the sensor, which `inverted` turns round. */
static double follow(abot_coupling *coupling, bool inverted) {
    int right = 0;
    for (int tick = 0; tick < 8; tick++) {
        float command, reading = (float)(tick % 2 ^ inverted);
        assert_ok(abot_coupling_step(coupling, &reading, 1, &command, 1, &error));
        right += command == (float)(tick % 2);
    }
    return right / 8.0;
}

TEST(a_robot_recovers_only_if_it_reevaluates) {
    abot_rbn *rbn = network_of_text("motor, plus & minus.off | !minus & plus.off\nplus, 0\n"
                                    "minus, 1\nplus.off, 1\nminus.off, 1\nu, 0\nv, 0\nw, 0");
    for (uint64_t seed = 0; seed < 20; seed++) {
        abot_coupling_options options = default_options();
        options.sensor_count = options.motor_count = 1;
        options.reevaluation_weight = seed % 2 ? 0.5 : 0;
        options.seed = seed;
        abot_coupling *coupling = controller(rbn, options);
        double scores[400];
        for (int epoch = 0; epoch < 400; epoch++) {
            scores[epoch] = follow(coupling, epoch >= 200);
            assert_ok(abot_coupling_end_epoch(coupling, scores[epoch], &error));
        }
        assert_same(scores[199], 1);
        assert_same(scores[399], (double)(seed % 2));
        abot_coupling_destroy(coupling);
    }
    abot_rbn_destroy(rbn);
}

#define assert_option_refused(field, value, words)                                                 \
    do {                                                                                           \
        abot_coupling_options options = default_options();                                         \
        options.sensor_count = 2;                                                                  \
        options.exploit_epochs = 0;                                                                \
        options.field = value;                                                                     \
        assert_refused(abot_coupling_size(rbn, &options, &(size_t){0}, &error),                    \
                       ABOT_ERROR_ARGUMENT, words);                                                \
    } while (0)

TEST(bad_options_are_named) {
    abot_rbn *rbn = papers_network(ABOT_ISA_AUTO);
    assert_option_refused(sensor_count, 0, "sensor_count");
    assert_option_refused(sensor_count, 498, "one to spare (got 500, expected 501)");
    assert_option_refused(motor_count, 0, "motor_count");
    assert_option_refused(max_moves, 0, "max_moves");
    assert_option_refused(explore_epochs, 0, "must not both be 0");
    assert_option_refused(reevaluation_weight, 1.5, "reevaluation_weight");
    assert_option_refused(initial_score, INFINITY, "initial_score");
    assert_option_refused(threshold, NAN, "threshold must be finite");
    assert_option_refused(motor_on, INFINITY, "motor_on");
    assert_option_refused(thresholds, ((float[]){0, NAN}), "thresholds[1]");
    assert_option_refused(motor_nodes, ((uint32_t[]){4, 4}),
                          "motor_nodes[1] is the node of another");
    assert_option_refused(sensor_nodes, ((uint32_t[]){1, 4}), "sensor_nodes[0] is the node of");
    assert_option_refused(sensor_nodes, ((uint32_t[]){4, 500}), "sensor_nodes[1] is not a node");
    abot_rbn_destroy(rbn);
}

RUN_TESTS(T(a_trial_must_beat_a_best_score_that_is_averaged_anew),
          T(the_rhythm_weight_and_first_score_are_options),
          T(trials_move_one_to_six_sensors_evenly_to_free_nodes),
          T(a_robot_recovers_only_if_it_reevaluates), T(bad_options_are_named))
