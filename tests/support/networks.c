#include "support/networks.h"

abot_rbn_options network_options(uint32_t nodes, uint32_t in_degree, double bias, uint64_t seed) {
    abot_rbn_options options;
    abot_rbn_options_init(&options, sizeof options);
    options.node_count = nodes;
    options.in_degree = in_degree;
    options.bias = bias;
    options.seed = seed;
    return options;
}

abot_rbn *network_from(abot_rbn_options options) {
    abot_rbn *rbn;
    assert_ok(abot_rbn_create(&options, &rbn, &error));
    return rbn;
}

abot_rbn *network_of_text(const char *bnet) {
    abot_rbn *rbn;
    assert_ok(abot_rbn_parse_bnet(bnet, strlen(bnet), &rbn, &error));
    return rbn;
}

abot_rbn *ragged_network(uint32_t nodes, uint32_t most_inputs, abot_isa isa, uint64_t seed) {
    abot_random random;
    abot_random_init(&random, seed, 0);
    uint32_t *in_degrees = calloc(nodes, sizeof *in_degrees);
    uint32_t *inputs = calloc((size_t)nodes * most_inputs + 1, sizeof *inputs);
    uint8_t *entries = malloc((size_t)nodes << most_inputs);
    abot_rbn_tables tables = {sizeof tables,    nodes,
                              (int32_t)isa,     .in_degrees = in_degrees,
                              .inputs = inputs, .entries = entries};
    for (uint32_t node = 0; node < nodes; node++) {
        uint32_t in_degree = in_degrees[node] = abot_random_below(&random, most_inputs + 1);
        /* One input from each of as many runs of nodes, which keeps them distinct. */
        uint32_t start = abot_random_below(&random, nodes);
        for (uint32_t i = 0; i < in_degree; i++) {
            uint32_t run = nodes / in_degree;
            inputs[tables.input_count++] =
                (start + i * run + abot_random_below(&random, run)) % nodes;
        }
        for (uint32_t i = 0; i < 1U << in_degree; i++)
            entries[tables.entry_count++] = abot_random_bits(&random) & 1;
    }
    abot_rbn *rbn;
    assert_ok(abot_rbn_create_from_tables(&tables, &rbn, &error));
    free(in_degrees);
    free(inputs);
    free(entries);
    return rbn;
}

abot_rbn *shift_register(int nodes, const char *feedback) {
    char text[8192];
    int length = sprintf(text, "x0, %s\n", feedback);
    for (int i = 1; i < nodes; i++)
        length += sprintf(text + length, "x%d, x%d\n", i, i - 1);
    return network_of_text(text);
}

abot_rbn_attractor attractor_at(const abot_rbn_attractors *attractors, uint32_t index) {
    abot_rbn_attractor attractor = {sizeof attractor};
    assert_ok(abot_rbn_attractors_get(attractors, index, &attractor, &error));
    return attractor;
}

bool has_solver(void) {
    abot_rbn_attractors *none;
    return abot_rbn_attractors_solve(NULL, 1, NULL, NULL, &none, NULL) != ABOT_ERROR_UNSUPPORTED;
}

abot_rbn_info info_of(const abot_rbn *rbn) {
    abot_rbn_info info = {sizeof info};
    assert_ok(abot_rbn_get_info(rbn, &info, &error));
    return info;
}

abot_rbn_state *state_for(const abot_rbn *rbn, uint32_t inputs, uint32_t outputs) {
    abot_rbn_state *state;
    assert_ok(abot_rbn_state_create(rbn, inputs, outputs, &state, &error));
    return state;
}

plain_network plain_copy(const abot_rbn *rbn) {
    abot_rbn_info info = info_of(rbn);
    plain_network plain = {.nodes = info.node_count,
                           .in_degrees = calloc(info.node_count, sizeof(uint32_t)),
                           .inputs = calloc(info.input_count + 1, sizeof(uint32_t)),
                           .entries = malloc(info.entry_count),
                           .values = calloc(info.node_count, 2), /* the rest is for plain_step */
                           .clamped = calloc(info.node_count, 1),
                           .first_inputs = calloc(info.node_count, sizeof(size_t)),
                           .first_entries = calloc(info.node_count, sizeof(size_t))};
    assert_ok(abot_rbn_get_tables(rbn, plain.in_degrees, info.node_count, plain.inputs,
                                  info.input_count, plain.entries, info.entry_count, &error));
    for (uint32_t node = 1; node < plain.nodes; node++) {
        uint32_t before = plain.in_degrees[node - 1];
        plain.first_inputs[node] = plain.first_inputs[node - 1] + before;
        plain.first_entries[node] = plain.first_entries[node - 1] + ((size_t)1 << before);
    }
    return plain;
}

void plain_free(plain_network *plain) {
    free(plain->in_degrees);
    free(plain->inputs);
    free(plain->entries);
    free(plain->values);
    free(plain->clamped);
    free(plain->first_inputs);
    free(plain->first_entries);
}

uint8_t plain_next(const plain_network *plain, uint32_t node) {
    if (plain->clamped[node])
        return plain->values[node];
    size_t row = 0;
    for (uint32_t i = 0; i < plain->in_degrees[node]; i++)
        row = 2 * row + plain->values[plain->inputs[plain->first_inputs[node] + i]];
    return plain->entries[plain->first_entries[node] + row];
}

void plain_step(plain_network *plain) {
    uint8_t *next = plain->values + plain->nodes;
    for (uint32_t node = 0; node < plain->nodes; node++)
        next[node] = plain_next(plain, node);
    memcpy(plain->values, next, plain->nodes);
}

uint32_t plain_successor(plain_network *plain, uint32_t state) {
    uint32_t next = 0;
    for (uint32_t node = 0; node < plain->nodes; node++)
        plain->values[node] = state >> node & 1;
    for (uint32_t node = 0; node < plain->nodes; node++)
        next |= (uint32_t)plain_next(plain, node) << node;
    return next;
}

void scramble(abot_rbn_state *state, plain_network *plain, abot_random *random) {
    for (uint32_t node = 0; node < plain->nodes; node++)
        plain->values[node] = abot_random_bits(random) & 1;
    assert_ok(abot_rbn_state_set(state, NULL, plain->values, plain->nodes, &error));
}

void assert_same_values(const abot_rbn_state *state, const plain_network *plain) {
    uint8_t *values = malloc(plain->nodes);
    assert_ok(abot_rbn_state_get(state, NULL, values, plain->nodes, &error));
    assert_true(memcmp(values, plain->values, plain->nodes) == 0);
    free(values);
}
