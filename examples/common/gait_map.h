/* Maps of hexapod gaits: built in the fast simulator, or read from a file. */
#ifndef EXAMPLES_GAIT_MAP_H
#define EXAMPLES_GAIT_MAP_H

#include <adaptbot/adaptbot.h>
#include <adaptbot/sim/hexapod.h>

#include <stdbool.h>
#include <stdio.h>

#define GAIT_MAP_LOG_HEADER "evaluations,elites,coverage,mean_score,best_score,qd_score"
#define GAIT_MAP_LAYOUTS "snapshot (default), nature, sferes2, pymap-elites or pyite"

/* What places a gait in the map, if not its duty factors. */
typedef struct gait_descriptors {
    uint32_t count; /* up to six */
    uint32_t bins;  /* along each */
    /* Gives `count` values from 0 to 1. Several calls may run at once. */
    void (*describe)(const void *context, const abot_walk *walk, const abot_walk_details *details,
                     double *values);
    const void *context;
} gait_descriptors;

/* With neither of its two extras, the search is the paper's. */
typedef struct gait_search {
    const abot_hexapod *simulator;
    uint64_t evaluations, seed;
    bool tournaments; /* half of the parents are the best of eight elites */
    bool mirrors;     /* at the end, each elite's mirror image is walked and offered too */
    abot_pool *pool;
    FILE *log;              /* gets about a hundred rows of progress, unless it is NULL */
    const char *log_prefix; /* starts each of those rows, unless it is NULL */
    bool random_sampling;   /* every gait is drawn afresh, and none is bred */
    const gait_descriptors *descriptors; /* NULL for the duty factors */
} gait_search;

abot_map *build_gait_map(gait_search search);

/* The gait that does on the left what this one does on the right. */
void mirror_gait(const double *gait, double *image);

/* The `count` rows with the highest scores, from the highest down. */
void choose_fastest(const abot_rows *map, uint32_t *rows, uint32_t count);

/* `layout` is one of GAIT_MAP_LAYOUTS, or NULL for the default. Fails unless the rows are gaits. */
abot_map *read_gait_map(const char *path, const char *layout);

#endif
