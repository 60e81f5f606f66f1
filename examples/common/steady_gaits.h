/* Gaits for a hexapod that has lost legs, found in the fast simulator alone. */
#ifndef EXAMPLES_STEADY_GAITS_H
#define EXAMPLES_STEADY_GAITS_H

#include <adaptbot/adaptbot.h>

/* A map that also has gaits for the loss of each leg and each pair of legs, from twelve searches
 * of `evaluations` each. Like the old rows, the new ones say how the intact robot walks: one on
 * which it falls scores 0. */
abot_map *add_gaits_for_lost_legs(const abot_map *map, uint64_t evaluations, uint64_t seed,
                                  abot_pool *pool);

#endif
