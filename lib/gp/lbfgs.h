/* Minimising a smooth function within bounds, in the caller's memory. */
#ifndef ABOT_GP_LBFGS_H
#define ABOT_GP_LBFGS_H

#include <stddef.h>
#include <stdint.h>

enum {
    ABOT_LBFGS_PAIRS = 16,                     /* the steps whose curvature is remembered; tuned */
    ABOT_LBFGS_ROWS = 4 + 2 * ABOT_LBFGS_PAIRS /* of scratch, each with a number a variable */
};

typedef struct abot_lbfgs {
    size_t size;
    const double *lower, *upper; /* equal bounds hold a variable */
    double *scratch;
    /* Infinite where the function cannot be worked out. */
    double (*cost)(void *context, const double *x);
    /* Where the cost was last asked for. */
    void (*gradient)(void *context, double *gradient);
    void *context;
    uint32_t max_iterations;
    size_t pairs; /* the steps that `scratch` remembers from the last descent; 0 to start afresh */
} abot_lbfgs;

/* Moves `x` downhill until steps gain less than `tolerance`, and returns its cost. The variables
 * should be on scales where 1 is a large step. */
double abot_lbfgs_minimise(abot_lbfgs *problem, double *x, double tolerance);

/* Readies the remembered steps for a function that is about `factor` times the last. */
void abot_lbfgs_rescale(const abot_lbfgs *problem, double factor);

#endif
