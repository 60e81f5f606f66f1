/*
 * The benchmarks of Fontaine and Nikolaidis's "Covariance Matrix Adaptation MAP-Annealing": three
 * problems of 100 parameters, each on a grid of 100 x 100, and four ways to fill that grid.
 */
#ifndef QD_BENCHMARKS_H
#define QD_BENCHMARKS_H

#include <adaptbot/elites.h>

#include <stdbool.h>
#include <stdio.h>

enum {
    PARAMETERS = 100,
    BINS = 100,
    EMITTERS = 15,
    EMITTER_BATCH = 36,
    PUBLISHED_ITERATIONS = 10000
};

enum {
    MAP_ELITES,
    LINE,
    CMA_ME,
    CMA_MAE,
    METHODS
};

/* The sum of the scores per cell of the grid, and the percentage of cells filled. */
typedef struct outcome {
    double qd_score, coverage;
} outcome;

typedef struct problem {
    double (*evaluate)(const double *parameters, double descriptors[2]);
    double reach; /* the descriptors lie within ± this */
    double sigma;
    outcome published[METHODS];
} problem;

/* The names end with NULL. */
extern const char *const problem_names[], *const method_names[];
extern const problem problems[];

typedef struct search {
    const problem *problem;
    int method;
    bool separable;
    uint64_t seed, iterations;
    abot_pool *pool;
    FILE *curves;         /* gets the outcome at a hundred stages */
    const char *map_path; /* where to save the map, or NULL */
} search;

outcome run_search(search *s);

#endif
