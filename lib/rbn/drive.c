/* A state's inputs and outputs. */
#include "rbn/state.h"

static abot_status check_counts(const abot_rbn_state *state, const void *inputs, size_t input_count,
                                const void *outputs, size_t output_count, abot_error *error) {
    ABOT_REQUIRE(state, error);
    ABOT_TRY(abot_check_length("input_count", input_count, state->input_count, error));
    ABOT_TRY(abot_check_length("output_count", output_count, state->output_count, error));
    if (input_count)
        ABOT_REQUIRE(inputs, error);
    if (output_count)
        ABOT_REQUIRE(outputs, error);
    return ABOT_OK;
}

/* Marks nodes in the scratch bytes, so the time follows the inputs and not the network. */
static abot_status check_input_nodes(abot_rbn_state *state, const uint32_t *nodes,
                                     abot_error *error) {
    const abot_rbn *rbn = state->rbn;
    for (uint32_t i = 0; i < state->input_count; i++) {
        if (nodes[i] < rbn->shape.node_count)
            abot_place_set(state->scratch, abot_rbn_place_of(rbn, nodes[i]), 0);
        else if (nodes[i] != ABOT_RBN_NO_NODE)
            return abot_fail_element(error, "input_nodes", i, "is not a node", nodes[i]);
    }
    for (uint32_t i = 0; i < state->input_count; i++) {
        if (nodes[i] == ABOT_RBN_NO_NODE)
            continue;
        uint32_t place = abot_rbn_place_of(rbn, nodes[i]);
        if (abot_place_get(state->scratch, place))
            return abot_fail_element(error, "input_nodes", i, "is another input's node", nodes[i]);
        abot_place_set(state->scratch, place, 1);
    }
    return ABOT_OK;
}

static void plan_scatter(abot_rbn_scatter *scatter, const uint32_t *places, uint32_t count) {
    uint8_t rounds_used[STATE_BYTES] = {0};
    memset(scatter, 0, sizeof *scatter);
    for (uint32_t i = 0; i < count; i++) {
        if (places[i] == ABOT_RBN_NO_NODE)
            continue;
        uint32_t byte = places[i] / 8;
        struct abot_rbn_round *round = &scatter->rounds[rounds_used[byte]++];
        round->fetch.byte[byte] = (uint8_t)(i / 8);
        round->fetch.mask[byte] = (uint8_t)(1 << i % 8);
        round->target[byte] = (uint8_t)(1 << places[i] % 8);
        scatter->overwritten[byte] |= round->target[byte];
        if (rounds_used[byte] > scatter->round_count)
            scatter->round_count = rounds_used[byte];
    }
}

abot_status abot_rbn_state_connect(abot_rbn_state *state, const uint32_t *input_nodes,
                                   size_t input_count, const uint32_t *output_nodes,
                                   size_t output_count, abot_error *error) {
    ABOT_TRY(check_counts(state, input_nodes, input_count, output_nodes, output_count, error));
    ABOT_TRY(check_input_nodes(state, input_nodes, error));
    const abot_rbn *rbn = state->rbn;
    for (size_t i = 0; i < output_count; i++)
        if (output_nodes[i] >= rbn->shape.node_count)
            return abot_fail_element(error, "output_nodes", i, "is not a node", output_nodes[i]);

    for (size_t i = 0; i < input_count; i++)
        state->input_places[i] = input_nodes[i] == ABOT_RBN_NO_NODE
                                     ? ABOT_RBN_NO_NODE
                                     : abot_rbn_place_of(rbn, input_nodes[i]);
    for (size_t i = 0; i < output_count; i++)
        state->output_places[i] = abot_rbn_place_of(rbn, output_nodes[i]);
    if (state->scatter)
        plan_scatter(state->scatter, state->input_places, state->input_count);
    return ABOT_OK;
}

static inline uint64_t read_outputs(const abot_rbn_state *state, size_t first, size_t end) {
    uint64_t word = 0;
    while (end > first)
        word = 2 * word + abot_place_get(state->values, state->output_places[--end]);
    return word;
}

/* Out of line, so that the usual case saves no registers for it. */
__attribute__((noinline)) static abot_status drive_any(abot_rbn_state *state,
                                                       const uint64_t *inputs, size_t input_count,
                                                       uint64_t *outputs, size_t output_count,
                                                       abot_error *error) {
    ABOT_TRY(check_counts(state, inputs, input_count, outputs, output_count, error));
    for (size_t i = 0; i < input_count; i++)
        if (state->input_places[i] != ABOT_RBN_NO_NODE)
            abot_rbn_overwrite(state, state->input_places[i], inputs[i / 64] >> i % 64 & 1);
    abot_rbn_advance(state, 1);
    for (size_t i = 0; i < output_count; i += 64)
        outputs[i / 64] = read_outputs(state, i, i + 64 < output_count ? i + 64 : output_count);
    return ABOT_OK;
}

abot_status abot_rbn_state_drive(abot_rbn_state *state, const uint64_t *inputs, size_t input_count,
                                 uint64_t *outputs, size_t output_count, abot_error *error) {
    if (!state || !state->scatter || !inputs || input_count != state->input_count || !outputs ||
        output_count != state->output_count)
        return drive_any(state, inputs, input_count, outputs, output_count, error);
    state->rbn->program->drive(state, *inputs);
    *outputs = read_outputs(state, 0, state->output_count);
    return ABOT_OK;
}
