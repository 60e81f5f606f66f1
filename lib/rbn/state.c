/* Making a state, and reading, overwriting and clamping its nodes. */
#include "rbn/state.h"

#include "base/block.h"

static bool fits_a_word(uint32_t signals) {
    return signals >= 1 && signals <= 64;
}

static size_t clamp_bytes(const abot_rbn_state *state) {
    return state->rbn->kernel ? STATE_BYTES : (state->bytes + 7) / 8;
}

static void lay_out(abot_rbn_state *state, abot_block *block) {
    const abot_rbn *rbn = state->rbn;
    state->bytes = rbn->kernel ? STATE_BYTES : rbn->shape.node_count;
    abot_block_take(block, 1, sizeof *state);
    state->input_places = abot_block_take(block, state->input_count, sizeof(uint32_t));
    state->output_places = abot_block_take(block, state->output_count, sizeof(uint32_t));
    if (rbn->kernel)
        abot_block_align(block);
    state->values = abot_block_take(block, state->bytes, 1);
    state->clamped = abot_block_take(block, clamp_bytes(state), 1);
    state->scratch = abot_block_take(block, state->bytes, 1);
    if (rbn->kernel && fits_a_word(state->input_count) && fits_a_word(state->output_count))
        state->scatter = abot_block_take(block, 1, sizeof *state->scatter);
    if (rbn->shape.most_terms) {
        state->formula_inputs = abot_block_take(block, rbn->shape.max_in_degree, sizeof(uint64_t));
        state->frames = abot_block_take(block, rbn->shape.most_terms, sizeof *state->frames);
    }
}

abot_status abot_rbn_state_size(const abot_rbn *rbn, uint32_t input_count, uint32_t output_count,
                                size_t *size, abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    ABOT_REQUIRE(size, error);
    ABOT_TRY(abot_check_count("input_count", input_count, 0, rbn->shape.node_count, error));
    ABOT_TRY(abot_check_count("output_count", output_count, 0, rbn->shape.node_count, error));
    abot_rbn_state plan = {.rbn = rbn, .input_count = input_count, .output_count = output_count};
    abot_block block = {0};
    lay_out(&plan, &block);
    return abot_block_size(&block, "the state", size, error);
}

abot_status abot_rbn_state_init(void *memory, size_t memory_size, const abot_rbn *rbn,
                                uint32_t input_count, uint32_t output_count, abot_rbn_state **state,
                                abot_error *error) {
    ABOT_REQUIRE(state, error);
    *state = NULL;
    size_t needed;
    ABOT_TRY(abot_rbn_state_size(rbn, input_count, output_count, &needed, error));
    ABOT_TRY(abot_check_memory(memory, memory_size, needed, error));

    abot_rbn_state *s = *state = memset(memory, 0, needed);
    *s = (abot_rbn_state){.rbn = rbn, .input_count = input_count, .output_count = output_count};
    lay_out(s, &(abot_block){.memory = memory});
    for (uint32_t i = 0; i < input_count; i++)
        s->input_places[i] = ABOT_RBN_NO_NODE;
    for (uint32_t i = 0; i < output_count; i++)
        s->output_places[i] = abot_rbn_place_of(rbn, i);
    return ABOT_OK;
}

abot_status abot_rbn_state_copy(abot_rbn_state *to, const abot_rbn_state *from, abot_error *error) {
    ABOT_REQUIRE(to, error);
    ABOT_REQUIRE(from, error);
    if (to->rbn != from->rbn || to->input_count != from->input_count ||
        to->output_count != from->output_count)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "a copy",
                         "needs the same network handle, and as many inputs and outputs");
    if (to == from)
        return ABOT_OK;
    memcpy(to->values, from->values, to->bytes);
    memcpy(to->clamped, from->clamped, clamp_bytes(to));
    to->clamp_count = from->clamp_count;
    memcpy(to->input_places, from->input_places, to->input_count * sizeof(uint32_t));
    memcpy(to->output_places, from->output_places, to->output_count * sizeof(uint32_t));
    if (to->scatter)
        *to->scatter = *from->scatter;
    return ABOT_OK;
}

abot_status abot_rbn_check_nodes(const abot_rbn_state *state, const uint32_t *nodes, size_t count,
                                 abot_error *error) {
    ABOT_REQUIRE(state, error);
    uint32_t node_count = state->rbn->shape.node_count;
    if (!nodes)
        return abot_check_length("count", count, node_count, error);
    for (size_t i = 0; i < count; i++)
        if (nodes[i] >= node_count)
            return abot_fail_element(error, "nodes", i, "is not a node", nodes[i]);
    return ABOT_OK;
}

static abot_status check_values(const abot_rbn_state *state, const uint32_t *nodes,
                                const uint8_t *values, size_t count, abot_error *error) {
    ABOT_TRY(abot_rbn_check_nodes(state, nodes, count, error));
    ABOT_REQUIRE(values, error);
    return abot_check_flags("values", values, count, error);
}

static uint32_t listed_place(const abot_rbn_state *state, const uint32_t *nodes, size_t i) {
    return abot_rbn_place_of(state->rbn, nodes ? nodes[i] : (uint32_t)i);
}

abot_status abot_rbn_state_get(const abot_rbn_state *state, const uint32_t *nodes, uint8_t *values,
                               size_t count, abot_error *error) {
    ABOT_TRY(abot_rbn_check_nodes(state, nodes, count, error));
    ABOT_REQUIRE(values, error);
    for (size_t i = 0; i < count; i++)
        values[i] = (uint8_t)abot_place_get(state->values, listed_place(state, nodes, i));
    return ABOT_OK;
}

abot_status abot_rbn_state_set(abot_rbn_state *state, const uint32_t *nodes, const uint8_t *values,
                               size_t count, abot_error *error) {
    ABOT_TRY(check_values(state, nodes, values, count, error));
    for (size_t i = 0; i < count; i++)
        abot_rbn_overwrite(state, listed_place(state, nodes, i), values[i]);
    return ABOT_OK;
}

static void set_clamp(abot_rbn_state *state, uint32_t place, unsigned clamped) {
    place = abot_rbn_clamp_place(state, place);
    state->clamp_count = state->clamp_count + clamped - abot_place_get(state->clamped, place);
    abot_place_set(state->clamped, place, clamped);
}

abot_status abot_rbn_state_clamp(abot_rbn_state *state, const uint32_t *nodes,
                                 const uint8_t *values, size_t count, abot_error *error) {
    ABOT_TRY(check_values(state, nodes, values, count, error));
    for (size_t i = 0; i < count; i++) {
        uint32_t place = listed_place(state, nodes, i);
        abot_place_set(state->values, place, values[i]);
        set_clamp(state, place, 1);
    }
    return ABOT_OK;
}

abot_status abot_rbn_state_release(abot_rbn_state *state, const uint32_t *nodes, size_t count,
                                   abot_error *error) {
    ABOT_TRY(abot_rbn_check_nodes(state, nodes, count, error));
    for (size_t i = 0; i < count; i++)
        set_clamp(state, listed_place(state, nodes, i), 0);
    return ABOT_OK;
}
