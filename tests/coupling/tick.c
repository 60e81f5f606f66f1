/* Readings in and commands out, against the plain model. */
#include "helpers.h"

enum {
    MOST = 150
};

static void assert_ticks_as_the_plain_model(const abot_rbn *rbn, uint32_t sensors,
                                            uint32_t motors) {
    abot_random random;
    abot_random_init(&random, sensors, motors);
    float thresholds[MOST], readings[MOST], commands[MOST];
    uint32_t motor_nodes[MOST];
    uint8_t blind[MOST] = {0};
    for (uint32_t i = 0; i < MOST; i++) {
        thresholds[i] = (float)abot_random_below(&random, 3) - 1;
        motor_nodes[i] = 499 - 3 * i;
    }
    abot_coupling_options options = default_options();
    options.sensor_count = sensors;
    options.motor_count = motors;
    options.thresholds = thresholds;
    options.motor_nodes = motor_nodes;
    options.motor_off = -1;
    options.motor_on = 2;
    abot_coupling *coupling = controller(rbn, options);
    abot_coupling_stats stats = stats_of(coupling);
    plain_network plain = plain_copy(rbn);

    for (int tick = 1; tick <= 200; tick++) {
        for (uint32_t i = 0; i < sensors; i++) {
            /* Often equal to the threshold, which is not above it. */
            readings[i] = blind[i] && tick % 2 ? NAN : (float)abot_random_below(&random, 4) - 1;
            if (!blind[i])
                plain.values[stats.trial_nodes[i]] = readings[i] > thresholds[i];
        }
        plain_step(&plain);
        assert_ok(abot_coupling_step(coupling, readings, sensors, commands, motors, &error));
        assert_same_values(stats.state, &plain);
        for (uint32_t i = 0; i < motors; i++)
            assert_same(commands[i], plain.values[motor_nodes[i]] ? 2 : -1);

        if (tick % 10 == 0)
            assert_ok(abot_coupling_end_epoch(coupling, abot_random_uniform(&random), &error));
        if (tick % 25 == 0) {
            for (uint32_t i = 0; i < sensors; i++)
                blind[i] = tick % 50 && abot_random_below(&random, 2);
            assert_ok(abot_coupling_set_blind(coupling, blind, sensors, &error));
        }
    }
    plain_free(&plain);
    abot_coupling_destroy(coupling);
}

TEST(any_number_of_sensors_and_motors_act_as_the_plain_model) {
    const uint32_t counts[][2] = {{24, 2}, {1, 1},  {7, 3},   {13, 64},
                                  {64, 2}, {65, 2}, {24, 65}, {150, 150}};
    FOR_EACH_ISA(isa) {
        abot_rbn *rbn = papers_network(isa);
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            assert_ticks_as_the_plain_model(rbn, counts[i][0], counts[i][1]);
        abot_rbn_destroy(rbn);
    }
}

TEST(the_defaults_threshold_at_a_fifth_and_read_the_first_nodes) {
    abot_rbn *rbn = network_of_text("left, eye\nright, !eye\neye, 0\nspare, 0");
    abot_coupling_options options = default_options();
    options.sensor_count = 1;
    options.sensor_nodes = (uint32_t[]){2};
    options.explore_epochs = 0;
    abot_coupling *coupling = controller(rbn, options);
    float wheels[2];
    assert_ok(abot_coupling_step(coupling, &(float){0.21F}, 1, wheels, 2, &error));
    assert_true(wheels[0] == 1 && wheels[1] == 0);
    assert_ok(abot_coupling_step(coupling, &(float){0.2F}, 1, wheels, 2, &error));
    assert_true(wheels[0] == 0 && wheels[1] == 1);
    abot_coupling_destroy(coupling);
    abot_rbn_destroy(rbn);
}

TEST(a_refused_call_changes_nothing) {
    abot_rbn *rbn = papers_network(ABOT_ISA_AUTO);
    abot_coupling_options options = default_options();
    options.sensor_count = 27;
    abot_coupling *c = controller(rbn, options);
    bytes before = save_coupling(c);
    const abot_status bad = ABOT_ERROR_ARGUMENT;
    float readings[27] = {0}, commands[2] = {7, 7};
    for (size_t i = 0; i < 81; i++) {
        readings[i / 3] = (float[]){NAN, INFINITY, -INFINITY}[i % 3];
        assert_refused(abot_coupling_step(c, readings, 27, commands, 2, &error), bad, "finite");
        assert_int_equal(error.index, i / 3);
        readings[i / 3] = 3e38F;
    }
    assert_refused(abot_coupling_step(c, readings, 24, commands, 2, &error), bad, "expected 27");
    assert_refused(abot_coupling_step(c, readings, 27, commands, 1, &error), bad, "motor_count");
    assert_refused(abot_coupling_step(c, NULL, 27, commands, 2, &error), bad, "readings");
    assert_refused(abot_coupling_end_epoch(c, NAN, &error), bad, "score must be finite");
    assert_refused(abot_coupling_set_blind(c, (uint8_t[27]){1, 2}, 27, &error), bad, "blind[1]");
    assert_same_bytes(before, save_coupling(c));
    assert_same(commands[0], 7);

    /* These are finite, though their sum is not. */
    assert_ok(abot_coupling_step(c, readings, 27, commands, 2, &error));
    abot_coupling_destroy(c);
    abot_rbn_destroy(rbn);
}

RUN_TESTS(T(any_number_of_sensors_and_motors_act_as_the_plain_model),
          T(the_defaults_threshold_at_a_fifth_and_read_the_first_nodes),
          T(a_refused_call_changes_nothing))
