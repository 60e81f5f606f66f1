#ifndef TOOLS_MINIMISE_H
#define TOOLS_MINIMISE_H

#include <adaptbot/base.h>

enum {
    MOST_DIMENSIONS = 48
};

/* Called from several threads at once. */
typedef double (*loss_fn)(const void *context, const double *point);

typedef struct minimisation {
    loss_fn loss;
    const void *context;
    size_t dimensions, generations;
    double step; /* the first standard deviation, the same along every dimension */
    abot_random *random;
    abot_pool *pool;
} minimisation;

/* Moves `point` to where the loss is low. */
void minimise(const minimisation *problem, double *point);

#endif
