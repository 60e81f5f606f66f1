/* Judging a network before use, by how its motors' nodes answer its sensors'. */
#include "coupling/coupling.h"

/* "SCRN": apart from the stream of the trials, which screening leaves as it was. */
#define SCREEN_STREAM 0x5343524e

enum {
    /* Tuned on the foot-bot's collision task. Each coupling gets two stimuli. */
    COUPLINGS = 64,
    HELD_STEPS = ABOT_COUPLING_SCREEN_STEPS / COUPLINGS / 2,
    SENSORS_A_LIT_ONE = 4 /* chosen: a wall covers about a quarter of a ring */
};

/* Holds the first `lit` sensors at 1 and the rest at 0, and keeps the motors' bits at each step. */
static void hold(abot_coupling *c, uint32_t lit, uint64_t motor_bits[HELD_STEPS]) {
    uint32_t sensors = c->options.sensor_count;
    memset(c->sensor_bits, 0, (sensors + 63) / 64 * sizeof *c->sensor_bits);
    for (uint32_t i = 0; i < lit; i++)
        c->sensor_bits[i / 64] |= (uint64_t)1 << i % 64;
    for (int step = 0; step < HELD_STEPS; step++)
        ABOT_CANNOT_FAIL(abot_rbn_state_drive(c->state, c->sensor_bits, sensors, &motor_bits[step],
                                              c->options.motor_count, NULL));
}

static double share_on(const uint64_t motor_bits[HELD_STEPS], size_t motor) {
    unsigned count = 0;
    for (int step = 0; step < HELD_STEPS; step++)
        count += motor_bits[step] >> motor & 1;
    return (double)count / HELD_STEPS;
}

/*
 * A (A - a) sqrt(r), for the highest activity A, and the best other motor's activity a and response
 * r. Fitted: a foot-bot learns if one wheel drives it on, and the sensors steer it with the other.
 */
static double promise_of(const double *activities, const double *responses, size_t count) {
    if (count == 1)
        return sqrt(*responses);
    double highest = 0, promise = 0;
    for (size_t i = 0; i < count; i++)
        highest = activities[i] > highest ? activities[i] : highest;
    for (size_t i = 0; i < count; i++)
        promise = fmax(promise, highest * (highest - activities[i]) * sqrt(responses[i]));
    return promise;
}

abot_status abot_coupling_screen(abot_coupling *coupling, double *activities, double *responses,
                                 size_t motor_count, double *promise, abot_error *error) {
    ABOT_REQUIRE(coupling, error);
    ABOT_REQUIRE(activities, error);
    ABOT_REQUIRE(responses, error);
    ABOT_REQUIRE(promise, error);
    abot_coupling *c = coupling;
    ABOT_TRY(abot_check_length("motor_count", motor_count, c->options.motor_count, error));
    ABOT_TRY(abot_check_count("motor_count", motor_count, 1, 64, error));

    uint32_t sensors = c->options.sensor_count;
    abot_random random;
    abot_random_init(&random, c->options.seed, SCREEN_STREAM);
    for (size_t i = 0; i < motor_count; i++)
        activities[i] = responses[i] = 0;
    for (int tried = 0; tried < COUPLINGS; tried++) {
        for (uint32_t i = 0; i < sensors; i++)
            c->seeing_nodes[i] = abot_coupling_draw_free_node(c, &random, c->seeing_nodes, i);
        ABOT_CANNOT_FAIL(abot_rbn_state_connect(c->state, c->seeing_nodes, sensors, c->motor_nodes,
                                                motor_count, NULL));
        uint64_t quiet[HELD_STEPS], lit[HELD_STEPS];
        hold(c, 0, quiet);
        hold(c, (sensors + SENSORS_A_LIT_ONE - 1) / SENSORS_A_LIT_ONE, lit);
        for (size_t i = 0; i < motor_count; i++) {
            double before = share_on(quiet, i), after = share_on(lit, i);
            activities[i] += (before + after) / (2 * COUPLINGS);
            responses[i] += fabs(after - before) / COUPLINGS;
        }
    }
    abot_coupling_connect(c);
    *promise = promise_of(activities, responses, motor_count);
    return ABOT_OK;
}
