/*
 * What the trials say about each hypothesis, and about falling. doc/reference/rehearsal.md has the
 * equations.
 *
 * Under each hypothesis, the robot scores what the table says plus a smooth error. The errors share
 * one covariance, so one posterior's basis serves them all, and the falls too. Without a rehearsal
 * there is one hypothesis, under which nothing falls, and only its falls are followed here.
 */
#ifndef ABOT_RECOVERY_BELIEF_H
#define ABOT_RECOVERY_BELIEF_H

#include "recovery/posterior.h"
#include "recovery/rehearsal.h"

#include "base/isa.h"

#define ABOT_NO_HYPOTHESIS UINT32_MAX

/* Weighted sums over the hypotheses, for each row. */
typedef struct abot_moments {
    float *offsets, *squares; /* of score - centre, where it did not fall */
    float *falls;             /* of 1 where it did */
} abot_moments;

typedef struct abot_belief abot_belief;

typedef struct abot_blend_kernel {
    /* From the weights, works out the sums, and every row's mean and variance. `error` is the
     * variance of the simulator's error, and the posterior's means come in as the mix of its basis
     * by `mean_score_innovations`. */
    void (*predict)(const abot_belief *belief, const abot_posterior *posterior, double error);
} abot_blend_kernel;

ABOT_DECLARE_KERNEL(abot_blend_kernel, abot_blend_kernel);

struct abot_belief {
    const abot_rehearsal_table *table; /* NULL without a rehearsal */
    abot_packed_table packed;          /* with no words, unless it is fine enough to be used */
    const abot_blend_kernel *kernel;
    uint32_t hypotheses;
    uint32_t left_out;  /* the one that a forecast plays, or ABOT_NO_HYPOTHESIS */
    float centre;       /* a typical score; sums taken from here lose the fewest digits */
    double fall_offset; /* from there to the score of a fall */
    bool sums_falls;    /* for every row; a search that needs few risks works them out singly */

    /* For each trial and hypothesis: the error of the hypothesis that earlier trials do not
     * explain, in standard deviations. */
    double *score_innovations, *fall_innovations;

    /* For each hypothesis. */
    double *quadratic_forms;      /* the sum of its squared score innovations */
    double *fall_log_likelihoods; /* the log of the chance that it gave to the falls and their
                                     absence */
    double *weights;

    /* For each trial: its innovations, averaged by weight. Without a rehearsal, the first is NULL.
     */
    double *mean_score_innovations, *mean_fall_innovations;
    abot_moments sums;
    double *variances; /* of each row's predicted score */
};

#endif
