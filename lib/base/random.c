#include "base/random.h"

void abot_random_init(abot_random *random, uint64_t seed, uint64_t index) {
    /* Feistel rounds: no two pairs share a state, and every word depends on seed and index. */
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t older = index + abot_scramble(seed + golden);
    uint64_t newer = seed + abot_scramble(older + golden);
    for (int i = 0; i < 4; i++) {
        random->state[i] = older + abot_scramble(newer + golden);
        older = newer;
        newer = random->state[i];
    }
}

uint64_t abot_random_bits(abot_random *random) {
    return abot_draw_bits(random);
}

uint32_t abot_random_below(abot_random *random, uint32_t count) {
    return abot_draw_below(random, count);
}

double abot_random_uniform(abot_random *random) {
    return abot_draw_uniform(random);
}

double abot_random_normal(abot_random *random) {
    double pair[2];
    abot_draw_normal_pair(random, pair);
    return pair[0];
}
