/* The paper's search for a map of hexapod gaits, run in the fast simulator. */
#ifndef EXAMPLES_GAIT_MAP_H
#define EXAMPLES_GAIT_MAP_H

#include <adaptbot/adaptbot.h>
#include <adaptbot/sim/hexapod.h>

#include <stdio.h>

#define GAIT_MAP_LOG_HEADER "evaluations,elites,coverage,mean_score,best_score,qd_score"

/* Writes about a hundred rows of progress to `log`, unless it is NULL. */
abot_map *build_gait_map(const abot_hexapod *simulator, uint64_t evaluations, uint64_t seed,
                         abot_pool *pool, FILE *log);

#endif
