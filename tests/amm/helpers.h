/* What the tests of Markov models share. */
#ifndef TESTS_AMM_HELPERS_H
#define TESTS_AMM_HELPERS_H

#include "../support/support.h"

#include <adaptbot/amm.h>

static inline abot_amm_options amm_options(uint32_t order) {
    abot_amm_options options;
    abot_amm_options_init(&options, sizeof options);
    options.order = order;
    return options;
}

static inline abot_amm *model_with(abot_amm_options options) {
    abot_amm *amm;
    assert_ok(abot_amm_create(&options, &amm, &error));
    return amm;
}

/* A tick for each letter. */
static inline abot_amm *model_of(const char *letters) {
    abot_amm *amm = model_with(amm_options(3));
    for (; *letters; letters++)
        assert_ok(abot_amm_update(amm, (uint64_t)*letters, 1, &error));
    return amm;
}

static inline abot_amm_stats stats_of(const abot_amm *amm) {
    abot_amm_stats stats = {.struct_size = sizeof stats};
    assert_ok(abot_amm_get_stats(amm, &stats, &error));
    return stats;
}

static inline abot_amm_state state_of(const abot_amm *amm, uint32_t index) {
    abot_amm_state state = {.struct_size = sizeof state};
    assert_ok(abot_amm_get_state(amm, index, &state, &error));
    return state;
}

static inline abot_amm_link link_of(const abot_amm *amm, uint32_t from, const uint64_t *symbols,
                                    size_t count) {
    abot_amm_link link = {.struct_size = sizeof link};
    assert_ok(abot_amm_get_link(amm, from, symbols, count, &link, &error));
    return link;
}

/* Four symbols. The chances of the next, which is never the same, hang on the last `order`. */
typedef struct source {
    uint32_t order, history;
    double chances[64][3];
    abot_random random;
    double log_likelihood;
} source;

static inline source random_source(uint32_t order, uint64_t seed) {
    source s = {.order = order, .history = 0x24};
    abot_random_init(&s.random, seed, order);
    for (int history = 0; history < 64; history++) {
        double sum = 0;
        for (int i = 0; i < 3; i++)
            sum += s.chances[history][i] = 0.02 + pow(abot_random_uniform(&s.random), 2);
        for (int i = 0; i < 3; i++)
            s.chances[history][i] /= sum;
    }
    return s;
}

static inline uint64_t draw_symbol(source *s) {
    const double *chances = s->chances[s->history & ((1U << 2 * s->order) - 1)];
    double u = abot_random_uniform(&s->random);
    uint32_t step = (uint32_t)(u > chances[0]) + (u > chances[0] + chances[1]);
    s->log_likelihood += log(chances[step]);
    s->history = s->history << 2 | (s->history + 1 + step) % 4;
    return s->history % 4;
}

/* Dwells are exponential, of mean 1 more than the symbol. */
static inline void teach(abot_amm *amm, source *s, int visits, double stretch) {
    for (int i = 0; i < visits; i++) {
        uint64_t symbol = draw_symbol(s);
        double dwell = -log(1 - abot_random_uniform(&s->random)) * (double)(symbol + 1);
        abot_amm_update(amm, symbol, stretch * dwell, NULL);
    }
}

static inline bytes save_amm(const abot_amm *amm) {
    bytes saved;
    assert_ok(abot_amm_save(amm, NULL, 0, &saved.size, &error));
    saved.data = malloc(saved.size);
    assert_ok(abot_amm_save(amm, saved.data, saved.size, &saved.size, &error));
    return saved;
}

#endif
