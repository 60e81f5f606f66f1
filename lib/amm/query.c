/* States, links and likelihoods. */
#include "amm/amm.h"

static amm_tally tally_after(const abot_amm *amm, uint32_t context, const uint64_t *symbols,
                             size_t count) {
    for (size_t i = 0; context && i < count; i++)
        context = amm_child(amm, context, symbols[i]);
    return amm->contexts[context].tally; /* the root's is all 0 */
}

amm_tally abot_amm_own_tally(const abot_amm *amm, uint32_t context, const uint64_t *symbols,
                             size_t count) {
    amm_tally own = tally_after(amm, context, symbols, count);
    int state = amm->contexts[context].state;
    for (int split = state < 0 ? -1 : amm->states[state].first_split; split >= 0;
         split = amm->states[split].next_split) {
        amm_tally part = tally_after(amm, amm->states[split].context, symbols, count);
        own.entries -= part.entries < own.entries ? part.entries : own.entries;
        own.visits -= part.visits < own.visits ? part.visits : own.visits;
        own.total = own.visits ? fmax(0, own.total - part.total) : 0;
        own.squares = own.visits ? fmax(0, own.squares - part.squares) : 0;
    }
    return own;
}

uint64_t abot_amm_exits(const abot_amm *amm, uint32_t state) {
    uint32_t context = amm->states[state].context;
    uint64_t exits = 0;
    for (uint32_t c = amm->contexts[context].first_child; c; c = amm->contexts[c].next_sibling)
        exits += abot_amm_own_tally(amm, context, &amm->contexts[c].symbol, 1).entries;
    return exits;
}

uint32_t abot_amm_next_state(const abot_amm *amm, uint32_t from, uint64_t symbol) {
    uint32_t context = from == ABOT_AMM_NO_STATE ? AMM_ROOT : amm->states[from].context;
    for (;; context = amm->contexts[context].suffix) {
        int state = amm->contexts[amm_child(amm, context, symbol)].state;
        if (state >= 0)
            return (uint32_t)state;
        if (context == AMM_ROOT)
            return ABOT_AMM_NO_STATE;
    }
}

static amm_tally whole_tally(const abot_amm *amm) {
    amm_tally whole = {0};
    for (uint32_t c = amm->contexts[AMM_ROOT].first_child; c; c = amm->contexts[c].next_sibling) {
        whole.visits += amm->contexts[c].tally.visits;
        whole.total += amm->contexts[c].tally.total;
    }
    return whole;
}

abot_status abot_amm_get_stats(const abot_amm *amm, abot_amm_stats *stats, abot_error *error) {
    ABOT_REQUIRE(amm, error);
    amm_tally whole = whole_tally(amm);
    abot_amm_stats ours = {.symbol_count = amm->symbol_count,
                           .state_count = amm->state_count,
                           .state = ABOT_AMM_NO_STATE,
                           .full = amm->full,
                           .visits = whole.visits,
                           .time = whole.total,
                           .symbols = amm->symbols};
    for (uint32_t length = 1; length <= amm->depth; length++)
        if (amm->contexts[amm->active[length]].state >= 0)
            ours.state = (uint32_t)amm->contexts[amm->active[length]].state;
    return abot_sized_write("stats", stats, ABOT_SIZE_THROUGH(abot_amm_stats, pointer_padding),
                            &ours, sizeof ours, error);
}

static abot_status describe(const abot_amm *amm, amm_tally tally, abot_amm_state *ours,
                            abot_amm_state *state, abot_error *error) {
    ours->entries = tally.entries;
    ours->visits = tally.visits;
    ours->mean = amm_mean(tally);
    ours->variance = amm_variance(tally);
    ours->stay = ours->mean > 1 ? 1 - 1 / ours->mean : 0;
    ours->share = tally.total > 0 ? tally.total / whole_tally(amm).total : 0;
    return abot_sized_write("state", state, ABOT_SIZE_THROUGH(abot_amm_state, share), ours,
                            sizeof *ours, error);
}

abot_status abot_amm_get_state(const abot_amm *amm, uint32_t index, abot_amm_state *state,
                               abot_error *error) {
    ABOT_TRY(amm_check_state(amm, "index", index, error));
    uint32_t context = amm->states[index].context;
    abot_amm_state ours = {0};
    for (uint32_t c = context; c != AMM_ROOT; c = amm->contexts[c].prefix)
        ours.history[ours.depth++] = amm->contexts[c].symbol;
    return describe(amm, abot_amm_own_tally(amm, context, NULL, 0), &ours, state, error);
}

abot_status abot_amm_get_symbol(const abot_amm *amm, uint64_t symbol, abot_amm_state *state,
                                abot_error *error) {
    ABOT_REQUIRE(amm, error);
    abot_amm_state ours = {.depth = 1, .history = {symbol}};
    return describe(amm, amm->contexts[amm_child(amm, AMM_ROOT, symbol)].tally, &ours, state,
                    error);
}

abot_status abot_amm_get_link(const abot_amm *amm, uint32_t from, const uint64_t *symbols,
                              size_t count, abot_amm_link *link, abot_error *error) {
    ABOT_TRY(amm_check_state(amm, "from", from, error));
    ABOT_REQUIRE(symbols, error);
    ABOT_TRY(abot_check_count("the number of symbols", count, 1, 2, error));
    uint32_t context = amm->states[from].context;
    amm_tally tally = abot_amm_own_tally(amm, context, symbols, count);
    abot_amm_link ours = {
        .to = from, .count = tally.entries, .total = tally.total, .squares = tally.squares};
    for (size_t i = 0; i < count; i++)
        ours.to = abot_amm_next_state(amm, ours.to, symbols[i]);
    if (tally.entries) {
        uint64_t way[2] = {symbols[0]}, all = 0;
        for (uint32_t i = 0; i < amm->symbol_count; i++) {
            way[count - 1] = amm->symbols[i];
            all += abot_amm_own_tally(amm, context, way, count).entries;
        }
        ours.probability = (double)tally.entries / (double)all;
    }
    return abot_sized_write("link", link, ABOT_SIZE_THROUGH(abot_amm_link, squares), &ours,
                            sizeof ours, error);
}

abot_status abot_amm_predict(const abot_amm *amm, uint32_t from, double *probabilities,
                             size_t symbol_count, abot_error *error) {
    ABOT_TRY(amm_check_state(amm, "from", from, error));
    ABOT_REQUIRE(probabilities, error);
    ABOT_TRY(abot_check_length("probabilities", symbol_count, amm->symbol_count, error));
    uint64_t exits = abot_amm_exits(amm, from);
    if (!exits)
        return abot_fail(error, ABOT_ERROR_STATE, "the state",
                         "was never left, so its transitions are unknown");
    for (size_t i = 0; i < symbol_count; i++) {
        amm_tally link = abot_amm_own_tally(amm, amm->states[from].context, &amm->symbols[i], 1);
        probabilities[i] = (double)link.entries / (double)exits;
    }
    return ABOT_OK;
}

abot_status abot_amm_log_likelihood(const abot_amm *amm, const uint64_t *symbols, size_t count,
                                    double *log_likelihood, abot_error *error) {
    ABOT_REQUIRE(amm, error);
    ABOT_REQUIRE(log_likelihood, error);
    if (count)
        ABOT_REQUIRE(symbols, error);
    if (!amm->symbol_count)
        return abot_fail(error, ABOT_ERROR_STATE, "the model", "has seen nothing yet");
    double sum = 0, imagined = 1.0 / amm->symbol_count;
    uint32_t state = ABOT_AMM_NO_STATE;
    for (size_t i = 0; i < count; i++) {
        if (i && symbols[i] == symbols[i - 1])
            continue;
        if (state != ABOT_AMM_NO_STATE) {
            amm_tally link = abot_amm_own_tally(amm, amm->states[state].context, &symbols[i], 1);
            sum +=
                log(((double)link.entries + imagined) / (double)(abot_amm_exits(amm, state) + 1));
        } else if (i) {
            sum += log(imagined);
        }
        state = abot_amm_next_state(amm, state, symbols[i]);
    }
    *log_likelihood = sum;
    return ABOT_OK;
}
