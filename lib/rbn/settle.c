/*
 * The attractor that one state reaches, by Brent's cycle detection: "An Improved Monte Carlo
 * Factorization Algorithm". Hosted.
 */
#include "rbn/progress.h"
#include "rbn/state.h"

/* Derived: the length takes under 3 max_steps, and the transient at most 2 max_steps more. */
#define WORST_STEPS_EACH 5

typedef struct cycle_search {
    abot_rbn_state *tortoise, *hare;
    uint64_t max_steps;
    abot_rbn_progress progress;
} cycle_search;

static abot_status advance(cycle_search *c, abot_rbn_state *state, abot_error *error) {
    const abot_rbn_shape *shape = &state->rbn->shape;
    abot_rbn_advance(state, 1);
    c->progress.done++;
    uint64_t effort = state->rbn->kernel
                          ? STATE_BYTES
                          : shape->node_count + shape->input_count + shape->most_terms;
    return abot_rbn_spend(&c->progress, effort, error);
}

static bool have_met(const cycle_search *c) {
    return memcmp(c->tortoise->values, c->hare->values, c->hare->bytes) == 0;
}

static void copy_values(abot_rbn_state *to, const abot_rbn_state *from) {
    memcpy(to->values, from->values, to->bytes);
}

static abot_status give_up(const cycle_search *c, abot_error *error) {
    return abot_fail_value(error, ABOT_ERROR_LIMIT, "max_steps",
                           "is too few for any state to repeat", (double)c->max_steps);
}

/* The tortoise waits for 1, 2, 4, ... steps, until the hare comes round to it. */
static abot_status find_length(cycle_search *c, uint64_t *length, abot_error *error) {
    for (uint64_t power = 1;; power *= 2) {
        copy_values(c->tortoise, c->hare);
        for (*length = 1; *length <= power && *length <= c->max_steps; ++*length) {
            ABOT_TRY(advance(c, c->hare, error));
            if (have_met(c))
                return ABOT_OK;
        }
        if (power >= c->max_steps)
            return give_up(c, error);
    }
}

/* Two states a whole cycle apart first meet where it begins. */
static abot_status find_transient(cycle_search *c, uint64_t length, uint64_t *transient,
                                  abot_error *error) {
    for (uint64_t i = 0; i < length; i++)
        ABOT_TRY(advance(c, c->hare, error));
    for (*transient = 0; !have_met(c); ++*transient) {
        if (*transient + length == c->max_steps)
            return give_up(c, error);
        ABOT_TRY(advance(c, c->hare, error));
        ABOT_TRY(advance(c, c->tortoise, error));
    }
    return ABOT_OK;
}

static abot_status duplicate(const abot_rbn_state *state, abot_rbn_state **copy,
                             abot_error *error) {
    ABOT_TRY(
        abot_rbn_state_create(state->rbn, state->input_count, state->output_count, copy, error));
    return abot_rbn_state_copy(*copy, state, error);
}

static abot_status settle(cycle_search *c, abot_rbn_state *state, uint64_t *transient,
                          uint64_t *length, abot_error *error) {
    uint64_t found_transient, found_length;
    ABOT_TRY(duplicate(state, &c->tortoise, error));
    ABOT_TRY(duplicate(state, &c->hare, error));
    ABOT_TRY(find_length(c, &found_length, error));
    copy_values(c->tortoise, state);
    copy_values(c->hare, state);
    ABOT_TRY(find_transient(c, found_length, &found_transient, error));
    copy_values(state, c->tortoise);
    *transient = found_transient;
    *length = found_length;
    return ABOT_OK;
}

abot_status abot_rbn_state_settle(abot_rbn_state *state, uint64_t max_steps,
                                  abot_rbn_progress_fn progress, void *context, uint64_t *transient,
                                  uint64_t *length, abot_error *error) {
    ABOT_REQUIRE(state, error);
    ABOT_REQUIRE(transient, error);
    ABOT_REQUIRE(length, error);
    ABOT_TRY(abot_check_count("max_steps", max_steps, 1, UINT64_MAX, error));
    uint64_t total =
        max_steps > UINT64_MAX / WORST_STEPS_EACH ? UINT64_MAX : WORST_STEPS_EACH * max_steps;
    cycle_search c = {.max_steps = max_steps,
                      .progress = {.report = progress, .context = context, .total = total}};
    abot_status status = settle(&c, state, transient, length, error);
    abot_rbn_state_destroy(c.tortoise);
    abot_rbn_state_destroy(c.hare);
    return status;
}
