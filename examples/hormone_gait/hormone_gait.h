/* A chain of modules, each run by its own hormone controller, evolves a gait. */
#ifndef EXAMPLES_HORMONE_GAIT_H
#define EXAMPLES_HORMONE_GAIT_H

#include <adaptbot/ahhs.h>

#include "common/flags.h"

#include <stdio.h>

enum {
    MAX_MODULES = 16,
    HORMONES = 15,
    POPULATION = 20,
    SCORED_STEPS = 300
};

#define STEP_SECONDS 0.1

/* organism.c: the body, in MuJoCo. Readings are from 0 to 1, and commands from -1 to 1. */
typedef struct organism organism;

organism *organism_create(size_t modules);
void organism_destroy(organism *body);
size_t organism_modules(const organism *body);
void organism_reset(organism *body);
void organism_sense(const organism *body, float *readings);
void organism_move(organism *body, const float *commands);
double organism_hinge_degrees(const organism *body, size_t module);
/* How far its centre of mass has come, in body lengths. NaN if the simulation blew up. */
double organism_position(const organism *body);

/* walk.c: gives the position after so many steps. `trace` may be NULL. */
double walk(organism *body, const abot_ahhs_genome *genome, int steps, FILE *trace);
FILE *open_trace(const char *folder);

/* search.c */
typedef enum method {
    EVOLVED,
    RANDOM,
    METHODS
} method;

typedef struct experiment {
    common_flags flags;
    uint64_t modules, generations, runs;
    abot_pool *pool;
    organism **bodies; /* one for each thread */
} experiment;

/* Gives the best genome, and fills `best` with the best distance so far in each generation. */
abot_ahhs_genome *search(const experiment *e, method how, uint64_t run, double *best);

#endif
