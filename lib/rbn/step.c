/* Updates, and the synchronous step of networks that have no vector kernel. */
#include "rbn/state.h"

/* With a constant in-degree, the compiler unrolls the inputs. */
static inline __attribute__((always_inline)) void step_regular(const abot_rbn *rbn,
                                                               const unsigned char *restrict now,
                                                               unsigned char *restrict next,
                                                               unsigned in_degree, bool narrow) {
    const uint16_t *narrow_inputs = rbn->narrow_inputs;
    const uint32_t *wide_inputs = rbn->wide_inputs;
    const unsigned char *tables = rbn->tables;
    for (size_t node = 0, count = rbn->shape.node_count; node < count; node++) {
        unsigned index = 0;
        for (size_t i = node * in_degree, left = in_degree; left; i++, left--)
            index = 2 * index + now[narrow ? narrow_inputs[i] : wide_inputs[i]];
        next[node] = (unsigned char)(in_degree <= 3 ? tables[node] >> index & 1U
                                                    : abot_table_entry(tables, index));
        tables += in_degree <= 3 ? 0 : abot_table_bytes(in_degree);
    }
}

static unsigned next_value(const abot_rbn_state *state, uint32_t node) {
    const abot_rbn *rbn = state->rbn;
    abot_rbn_rule rule = abot_rbn_rule_of(rbn, node);
    if (abot_is_formula(rule.in_degree))
        return rbn->formula_value(state, node);
    unsigned index = 0;
    for (uint32_t i = 0; i < rule.in_degree; i++)
        index = 2 * index +
                abot_place_get(state->values, abot_rbn_place_of(rbn, abot_rbn_input(rbn, rule, i)));
    return abot_table_entry(rule.table, index);
}

static void step_bytes(const abot_rbn_state *state, unsigned char *next) {
    const abot_rbn *rbn = state->rbn;
    const unsigned char *now = state->values;
    uint32_t in_degree = rbn->shape.max_in_degree;
    if (rbn->input_starts) {
        for (uint32_t node = 0; node < rbn->shape.node_count; node++)
            next[node] = (unsigned char)next_value(state, node);
    } else if (in_degree == 3 && rbn->narrow_inputs) {
        step_regular(rbn, now, next, 3, true);
    } else if (in_degree == 3) {
        step_regular(rbn, now, next, 3, false);
    } else if (in_degree == 2) {
        step_regular(rbn, now, next, 2, rbn->narrow_inputs);
    } else {
        step_regular(rbn, now, next, in_degree, rbn->narrow_inputs);
    }
}

static void restore_clamped(const abot_rbn_state *state, const unsigned char *now,
                            unsigned char *next) {
    for (uint32_t byte = 0, left = state->clamp_count; left; byte++)
        for (unsigned bits = state->clamped[byte]; bits; bits &= bits - 1, left--) {
            uint32_t node = 8 * byte + (uint32_t)__builtin_ctz(bits);
            next[node] = now[node];
        }
}

void abot_rbn_advance(abot_rbn_state *state, uint64_t steps) {
    if (state->rbn->program) {
        state->rbn->program->step(state, steps);
        return;
    }
    for (; steps; steps--) {
        unsigned char *now = state->values, *next = state->scratch;
        step_bytes(state, next);
        restore_clamped(state, now, next);
        state->values = next;
        state->scratch = now;
    }
}

abot_status abot_rbn_state_step(abot_rbn_state *state, uint64_t steps, abot_error *error) {
    ABOT_REQUIRE(state, error);
    abot_rbn_advance(state, steps);
    return ABOT_OK;
}

static void update_node(abot_rbn_state *state, uint32_t node) {
    const abot_rbn *rbn = state->rbn;
    abot_rbn_overwrite(state, abot_rbn_place_of(rbn, node), next_value(state, node));
}

abot_status abot_rbn_state_update(abot_rbn_state *state, const uint32_t *nodes, size_t count,
                                  abot_error *error) {
    ABOT_TRY(abot_rbn_check_nodes(state, nodes, count, error));
    for (size_t i = 0; i < count; i++)
        update_node(state, nodes ? nodes[i] : (uint32_t)i);
    return ABOT_OK;
}

abot_status abot_rbn_state_update_random(abot_rbn_state *state, abot_random *random,
                                         uint64_t updates, abot_error *error) {
    ABOT_REQUIRE(state, error);
    ABOT_REQUIRE(random, error);
    ABOT_TRY(abot_check_random(random, error));
    for (; updates; updates--)
        update_node(state, abot_random_below(random, state->rbn->shape.node_count));
    return ABOT_OK;
}
