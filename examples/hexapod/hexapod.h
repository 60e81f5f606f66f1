/* What the parts of the hexapod example share. */
#ifndef EXAMPLES_HEXAPOD_H
#define EXAMPLES_HEXAPOD_H

#include "common/flags.h"
#include "common/robot.h"

#include <adaptbot/adaptbot.h>

#include <stdio.h>

typedef struct experiment {
    common_flags flags;
    abot_hexapod_options robot;
    abot_map *map;
    abot_rows rows;
    abot_pool *pool;
    FILE *summary;
} experiment;

/* Scores are metres in one walk. */
static inline double speed_of(const experiment *e, double score) {
    return score / e->robot.duration;
}

/* What the robot's odometry makes of a walk: the paper multiplies by N(0.95, 0.1^2). */
static inline abot_result measure(const abot_walk *walk, abot_random *noise) {
    double factor = 0.95 + 0.1 * abot_random_normal(noise);
    return (abot_result){.struct_size = sizeof(abot_result),
                         .outcome = walk->fell ? ABOT_OUTCOME_FELL : ABOT_OUTCOME_MEASURED,
                         .score = walk->fell ? 0 : walk->distance * factor};
}

/* One recovery, shown trial by trial. */
void recover(const experiment *e);

/* Recovery against three baselines, with every choice of one lost leg, or of two. */
void study(const experiment *e, int legs_lost);

#endif
