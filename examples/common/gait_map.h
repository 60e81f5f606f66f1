/* Maps of hexapod gaits: built in the fast simulator as in the paper, or read from a file. */
#ifndef EXAMPLES_GAIT_MAP_H
#define EXAMPLES_GAIT_MAP_H

#include <adaptbot/adaptbot.h>
#include <adaptbot/sim/hexapod.h>

#include <stdio.h>

#define GAIT_MAP_LOG_HEADER "evaluations,elites,coverage,mean_score,best_score,qd_score"
#define GAIT_MAP_LAYOUTS "snapshot (default), nature, sferes2, pymap-elites or pyite"

/* Writes about a hundred rows of progress to `log`, unless it is NULL. */
abot_map *build_gait_map(const abot_hexapod *simulator, uint64_t evaluations, uint64_t seed,
                         abot_pool *pool, FILE *log);

/* `layout` is one of GAIT_MAP_LAYOUTS, or NULL for the default. Fails unless the rows are gaits. */
abot_map *read_gait_map(const char *path, const char *layout);

#endif
