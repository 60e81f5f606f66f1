/* Choosing a robot's network: the first that comes, or the most promising of several. */
#include "boolean_robot/boolean_robot.h"

#include "common/program.h"

static abot_rbn *draw_network(uint64_t seed) {
    abot_rbn_options options;
    abot_rbn_options_init(&options, sizeof options);
    options.seed = seed;
    options.output_count = WHEELS;
    abot_rbn *network;
    abot_error error;
    check(abot_rbn_create(&options, &network, &error), &error);
    return network;
}

static double promise_of(const abot_rbn *network) {
    abot_coupling *controller;
    double activities[WHEELS], responses[WHEELS], promise;
    abot_error error;
    check(abot_coupling_create(network, NULL, &controller, &error), &error);
    check(abot_coupling_screen(controller, activities, responses, WHEELS, &promise, &error),
          &error);
    abot_coupling_destroy(controller);
    return promise;
}

abot_rbn *choose_network(const experiment *e, uint64_t seed) {
    abot_rbn *best = draw_network(seed);
    double best_promise = e->candidates > 1 ? promise_of(best) : 0;
    for (uint64_t i = 1; i < e->candidates; i++) {
        abot_rbn *candidate = draw_network(seed + i);
        double promise = promise_of(candidate);
        abot_rbn_destroy(promise > best_promise ? best : candidate);
        if (promise > best_promise) {
            best = candidate;
            best_promise = promise;
        }
    }
    return best;
}

double screening_cost(const experiment *e) {
    uint64_t steps = e->candidates > 1 ? e->candidates * ABOT_COUPLING_SCREEN_STEPS : 0;
    return (double)steps / ((double)e->epochs * e->task->ticks);
}
