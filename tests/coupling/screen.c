/* Screening, on networks whose answers are known. */
#include "helpers.h"

typedef struct screening {
    double activities[2], responses[2], promise;
} screening;

/* The first nodes are the motors'. Destroys the network. */
static screening screen(abot_rbn *rbn, uint32_t sensors, uint32_t motors) {
    abot_coupling_options options = default_options();
    options.sensor_count = sensors;
    options.motor_count = motors;
    abot_coupling *coupling = controller(rbn, options);
    screening s;
    assert_ok(
        abot_coupling_screen(coupling, s.activities, s.responses, motors, &s.promise, &error));
    abot_coupling_destroy(coupling);
    abot_rbn_destroy(rbn);
    return s;
}

/* Wherever the sensors are among a to e, `any` is 1 just when one of them is. */
#define ANY "any(a, b, c, d, e)\na, 0\nb, 0\nc, 0\nd, 0\ne, 0"

TEST(a_motor_that_runs_beside_one_that_answers_is_promising) {
    screening s = screen(network_of_text("left, 1\nright, !" ANY), 4, 2);
    assert_true(s.activities[0] == 1 && s.responses[0] == 0);
    assert_true(s.activities[1] == 0.5 && s.responses[1] == 1);
    assert_same(s.promise, 0.5);
    assert_same(screen(network_of_text("left, 0\nright, " ANY), 4, 2).promise, 0);
    assert_same(
        screen(network_of_text("left, 1\nright, !right & (1 | a) | 0 & " ANY), 4, 2).promise, 0);
    assert_same(screen(network_of_text("fan, " ANY), 1, 1).promise, 1);
}

TEST(the_response_is_the_share_of_couplings_that_reach_the_motor) {
    /* One sensor of four is lit, on one node of five: 64 draws have a deviation of 0.05. */
    screening s = screen(
        network_of_text("left, a | 0 & any(b, c, d, e)\nright, 1\na, 0\nb, 0\nc, 0\nd, 0\ne, 0"), 4,
        2);
    assert_near(s.responses[0], 0.2, 0.15);
    assert_same(s.activities[0], s.responses[0] / 2);
    assert_near(s.promise, (1 - s.activities[0]) * sqrt(s.responses[0]), 1e-15);
}

TEST(every_instruction_set_gives_the_same_answer) {
    screening first = screen(papers_network(ABOT_ISA_BASELINE), 24, 2);
    assert_true(first.responses[0] + first.responses[1] > 0);
    FOR_EACH_ISA(isa) {
        screening s = screen(papers_network(isa), 24, 2);
        assert_memory_equal(&s, &first, sizeof s);
    }
}

TEST(a_screened_controller_keeps_its_coupling_and_its_trials) {
    abot_rbn *rbn = network_of_text("left, a\nright, b\na, 0\nb, 0\nc, 0");
    abot_coupling_options options = default_options();
    options.sensor_count = 2;
    abot_coupling *twins[] = {controller(rbn, options), controller(rbn, options)};
    screening s;
    assert_ok(abot_coupling_screen(twins[0], s.activities, s.responses, 2, &s.promise, &error));
    for (int epoch = 0; epoch < 20; epoch++) {
        float commands[2][2];
        for (int i = 0; i < 2; i++) {
            assert_ok(abot_coupling_step(twins[i], (float[]){1, 0}, 2, commands[i], 2, &error));
            assert_ok(abot_coupling_end_epoch(twins[i], epoch, &error));
        }
        assert_memory_equal(commands[0], commands[1], sizeof *commands);
    }
    assert_same_bytes(save_coupling(twins[0]), save_coupling(twins[1]));
    abot_coupling_destroy(twins[0]);
    abot_coupling_destroy(twins[1]);
    abot_rbn_destroy(rbn);
}

TEST(too_many_motors_are_refused) {
    abot_rbn *rbn = papers_network(ABOT_ISA_AUTO);
    abot_coupling_options options = default_options();
    options.motor_count = 65;
    abot_coupling *coupling = controller(rbn, options);
    double activities[65], responses[65], promise;
    assert_refused(abot_coupling_screen(coupling, activities, responses, 65, &promise, &error),
                   ABOT_ERROR_LIMIT, "got 65, expected 64");
    abot_coupling_destroy(coupling);
    abot_rbn_destroy(rbn);
}

RUN_TESTS(T(a_motor_that_runs_beside_one_that_answers_is_promising),
          T(the_response_is_the_share_of_couplings_that_reach_the_motor),
          T(every_instruction_set_gives_the_same_answer),
          T(a_screened_controller_keeps_its_coupling_and_its_trials),
          T(too_many_motors_are_refused))
