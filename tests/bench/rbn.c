/* The benchmarks of Boolean networks. Each case leaves its network in a file for BoolNet. */
#include "harness.h"

#include "common/program.h"

#include <adaptbot/rbn.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    NODES = 500,
    IN_DEGREE = 3,
    ROWS = 1 << IN_DEGREE,
    SEARCHED_NODES = 24
};

static abot_error error;

/* A walk from a start until it first repeats a state, which is all that BoolNet will step. */
typedef struct walk {
    abot_rbn *rbn;
    abot_rbn_state *state;
    uint8_t start[NODES];
    uint64_t transient, length;
} walk;

static void end_walk(walk *w) {
    abot_rbn_state_destroy(w->state);
    abot_rbn_destroy(w->rbn);
}

/* The first network with a transient long enough to hide the cost of a call from R. */
static walk long_walk(void) {
    abot_rbn_options options;
    abot_rbn_options_init(&options, sizeof options);
    options.isa = isa;
    for (walk w;; options.seed++) {
        check(abot_rbn_create(&options, &w.rbn, &error), &error);
        check(abot_rbn_state_create(w.rbn, 0, 0, &w.state, &error), &error);
        /* BoolNet refuses a start in which a constant has the wrong value. */
        check(abot_rbn_state_step(w.state, 1, &error), &error);
        check(abot_rbn_state_get(w.state, NULL, w.start, NODES, &error), &error);
        abot_status status =
            abot_rbn_state_settle(w.state, 100000, NULL, NULL, &w.transient, &w.length, NULL);
        if (status == ABOT_OK && w.transient >= 20000)
            return w;
        end_walk(&w);
    }
}

/* The walk is repeated, since one takes under a millisecond. */
enum {
    REPEATS = 10
};

/* Seconds a step, at one call each. The answer is how often each node is 1 on the attractor. */
static double time_step(void) {
    walk w = long_walk();
    uint64_t steps = w.transient + w.length;
    double start = seconds_now();
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        check(abot_rbn_state_set(w.state, NULL, w.start, NODES, &error), &error);
        for (uint64_t i = 0; i < steps; i++)
            abot_rbn_state_step(w.state, 1, NULL);
    }
    double seconds = seconds_now() - start, ones[NODES] = {0}, walked[NODES + 1] = {(double)steps};

    for (uint64_t i = 0; i < w.length; i++) {
        uint8_t values[NODES];
        check(abot_rbn_state_step(w.state, 1, &error), &error);
        check(abot_rbn_state_get(w.state, NULL, values, NODES, &error), &error);
        for (size_t node = 0; node < NODES; node++)
            ones[node] += values[node];
    }
    for (size_t node = 0; node < NODES; node++)
        walked[node + 1] = w.start[node];
    write_numbers("answer", ones, NODES);
    write_numbers("walk", walked, NODES + 1);
    check(abot_rbn_write_bnet(w.rbn, "step.bnet", &error), &error);
    end_walk(&w);
    return seconds / REPEATS / (double)steps;
}

/* Sizes are fixed at compile time, and all of it fits the first-level cache. */
typedef struct plain_network {
    uint32_t inputs[NODES][IN_DEGREE];
    uint8_t tables[NODES][ROWS];
} plain_network;

static void plain_step(const plain_network *plain, const uint8_t *restrict now,
                       uint8_t *restrict next) {
    for (size_t node = 0; node < NODES; node++) {
        const uint32_t *in = plain->inputs[node];
        next[node] = plain->tables[node][4 * now[in[0]] + 2 * now[in[1]] + now[in[2]]];
    }
}

static double time_plain_step(void) {
    walk w = long_walk();
    static plain_network plain;
    check(abot_rbn_get_tables(w.rbn, NULL, 0, (uint32_t *)plain.inputs, (size_t)NODES * IN_DEGREE,
                              (uint8_t *)plain.tables, sizeof plain.tables, &error),
          &error);
    uint8_t values[2][NODES];
    uint64_t steps = w.transient + w.length;
    double start = seconds_now();
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        memcpy(values[0], w.start, NODES);
        for (uint64_t i = 0; i < steps; i++)
            plain_step(&plain, values[i % 2], values[1 - i % 2]);
    }
    double seconds = seconds_now() - start, ones[NODES] = {0};

    for (uint64_t i = steps; i < steps + w.length; i++) {
        plain_step(&plain, values[i % 2], values[1 - i % 2]);
        for (size_t node = 0; node < NODES; node++)
            ones[node] += values[1 - i % 2][node];
    }
    write_numbers("answer", ones, NODES);
    end_walk(&w);
    return seconds / REPEATS / (double)steps;
}

/* The first network of two inputs a node with no constant, whose states BoolNet would leave out. */
static abot_rbn *network_without_constants(void) {
    abot_rbn_options options;
    abot_rbn_options_init(&options, sizeof options);
    options.node_count = SEARCHED_NODES;
    options.in_degree = 2;
    options.bias = 0.5;
    for (abot_rbn *rbn;; options.seed++) {
        uint8_t tables[SEARCHED_NODES][4];
        check(abot_rbn_create(&options, &rbn, &error), &error);
        check(abot_rbn_get_tables(rbn, NULL, 0, NULL, 0, (uint8_t *)tables, sizeof tables, &error),
              &error);
        bool has_constant = false;
        for (size_t node = 0; node < SEARCHED_NODES; node++)
            has_constant |= memcmp(tables[node], tables[node] + 1, 3) == 0;
        if (!has_constant)
            return rbn;
        abot_rbn_destroy(rbn);
    }
}

/* Seconds for the whole search. The answer is each attractor's lowest state, length and basin. */
static double time_attractors(void) {
    abot_rbn *rbn = network_without_constants();
    abot_rbn_attractors *attractors;
    double start = seconds_now();
    check(abot_rbn_attractors_create(rbn, NULL, NULL, &attractors, &error), &error);
    double seconds = seconds_now() - start;

    size_t count = abot_rbn_attractors_count(attractors);
    double *answer = allocate(3 * count, sizeof *answer);
    for (size_t i = 0; i < count; i++) {
        abot_rbn_attractor attractor = {.struct_size = sizeof attractor};
        check(abot_rbn_attractors_get(attractors, (uint32_t)i, &attractor, &error), &error);
        answer[3 * i] = attractor.states[0];
        answer[3 * i + 1] = attractor.length;
        answer[3 * i + 2] = (double)attractor.basin;
    }
    write_numbers("answer", answer, 3 * count);
    check(abot_rbn_write_bnet(rbn, "attractors.bnet", &error), &error);
    free(answer);
    abot_rbn_attractors_destroy(attractors);
    abot_rbn_destroy(rbn);
    return seconds;
}

int main(int argc, char **argv) {
    static const char *const names[] = {"step", "plain-step", "attractors", NULL};
    static double (*const cases[])(void) = {time_step, time_plain_step, time_attractors};
    return run_benchmark(argc, argv, names, cases);
}
