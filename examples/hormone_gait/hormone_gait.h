/* A chain of modules, each run by its own hormone controller, evolves a gait. */
#ifndef EXAMPLES_HORMONE_GAIT_H
#define EXAMPLES_HORMONE_GAIT_H

#include <adaptbot/ahhs.h>

#include "common/flags.h"
#include "hormone_gait/chain.h"

#include <stdio.h>

enum {
    MAX_MODULES = MAX_LINKS - 1,
    HORMONES = 15,
    POPULATION = 20,
    SCORED_STEPS = 300
};

#define STEP_SECONDS 0.1
#define HALF_LENGTH 0.05 /* of a module, in metres */

/* organism.c: the body. Readings are from 0 to 1, and commands from -1 to 1. */
typedef struct organism {
    size_t modules;
    chain chain;
    double set_points[MAX_MODULES];
} organism;

organism flat_organism(size_t modules);
void organism_sense(const organism *body, float *readings);
void organism_move(organism *body, const float *commands);
/* How far its centre of mass has come, in body lengths. */
double organism_position(const organism *body);

/* walk.c: gives the position after so many steps from `body`. `trace` may be NULL. */
double walk(organism body, const abot_ahhs_genome *genome, bool exchanges, int steps, FILE *trace);
FILE *open_trace(const char *folder);

/* search.c */
typedef enum method {
    EVOLVED,
    RANDOM,
    NO_EXCHANGE, /* evolved, with no hormone passing between modules */
    METHODS
} method;

typedef struct experiment {
    common_flags flags;
    uint64_t modules, generations, runs;
    abot_pool *pool;
    organism body;
} experiment;

/* Gives the best genome, and fills `best` with the best distance so far in each generation. */
abot_ahhs_genome *search(const experiment *e, method how, uint64_t run, double *best);

#endif
