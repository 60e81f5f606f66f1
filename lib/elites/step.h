/* Normal steps away from a parent, with the same bits on every instruction set. */
#ifndef ABOT_ELITES_STEP_H
#define ABOT_ELITES_STEP_H

#include "base/isa.h"

/* Each parameter's bounds and their distance apart; ±1e100 and 1 where the space has none. */
typedef struct abot_box {
    size_t count;
    size_t movable; /* those whose bounds differ */
    double *lower, *upper, *ranges;
} abot_box;

enum {
    ABOT_STEPS_MOST = 64
};

/* Those of a group of children. */
typedef struct abot_steps {
    size_t rows;
    double sigma;
    bool has_mates;
    const double *parents[ABOT_STEPS_MOST];
    const double *mates[ABOT_STEPS_MOST]; /* the other ends of the lines */
    double along[ABOT_STEPS_MOST];
} abot_steps;

typedef struct abot_step_kernel {
    /* parent + sigma * range * normal + along * (mate - parent), clipped, for `count` parameters
     * from `first` on in each row of `children`. `normals` has `count` numbers for each. */
    void (*take)(const abot_box *box, const abot_steps *steps, const float *normals, size_t first,
                 size_t count, double *children);
} abot_step_kernel;

ABOT_DECLARE_KERNEL(abot_step_kernel, abot_step_kernel);

#endif
