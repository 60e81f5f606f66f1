/* A stand-in for a robot's behaviours, for the Markov model and the monitor to learn. */
#include "firmware/rover.h"

uint32_t next_behaviour(uint32_t behaviour, abot_random *random) {
    if (behaviour != SEARCH)
        return SEARCH;
    return abot_random_below(random, 4) ? AVOID : CARRY;
}

double seconds_in(uint32_t behaviour, abot_random *random) {
    static const double usual[BEHAVIOURS] = {[SEARCH] = 4, [AVOID] = 1, [CARRY] = 8};
    return usual[behaviour] * (0.5 + abot_random_uniform(random));
}
