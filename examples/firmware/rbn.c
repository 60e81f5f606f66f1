/* A random Boolean network of 100 nodes, left to run. */
#include "firmware/firmware.h"

#include <adaptbot/rbn.h>

enum {
    NODES = 100
};

void run_rbn(void) {
    static _Alignas(ABOT_ALIGNMENT) unsigned char network_memory[1024];
    static _Alignas(ABOT_ALIGNMENT) unsigned char state_memory[512];

    abot_rbn_options options;
    abot_rbn_options_init(&options, sizeof options);
    options.node_count = NODES;
    options.bias = 0.5;
    options.isa = ABOT_ISA_BASELINE;
    abot_rbn *network;
    abot_rbn_state *state;
    check(abot_rbn_init(network_memory, sizeof network_memory, &options, &network, &error));
    check(abot_rbn_state_init(state_memory, sizeof state_memory, network, 0, 0, &state, &error));

    uint8_t values[NODES];
    check(abot_rbn_state_step(state, 1000, &error));
    check(abot_rbn_state_get(state, NULL, values, NODES, &error));
    int32_t sum = 0;
    for (int32_t node = 0; node < NODES; node++)
        sum += values[node] * node;
    report("rbn sum of the nodes that are on", sum);
}
