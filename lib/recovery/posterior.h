/*
 * A Gaussian process's prediction for every row of a map, updated one observation at a time.
 *
 * With L the Cholesky factor of the observations' covariance, `basis` holds the rows of
 * inverse(L) * k(observed, map). An observation adds one such row and shifts every mean and
 * variance along it, so L itself is never stored. Variances are shares of the signal variance.
 */
#ifndef ABOT_RECOVERY_POSTERIOR_H
#define ABOT_RECOVERY_POSTERIOR_H

#include "base/isa.h"

/* The arrays are padded to a multiple of this many rows, whatever the instruction set. */
enum {
    ABOT_POSTERIOR_TILE = 32
};

/* What has become of a row. */
enum {
    ABOT_ROW_TRIED = 1,
    ABOT_ROW_FELL = 2,
    ABOT_ROW_FORBIDDEN = 4,
    ABOT_ROW_RISKY = 8, /* for now: each trial decides anew */
    ABOT_ROW_UNUSABLE = ABOT_ROW_FELL | ABOT_ROW_FORBIDDEN
};

#define ABOT_NO_ROW UINT32_MAX

typedef struct abot_posterior {
    uint32_t rows, padded_rows, dimensions, observations;
    double noise;
    double shared; /* the share of the variance that all rows have in common */
    const double *descriptors;
    double *inverse_lengths; /* for each dimension */
    double *means, *variances;
    double *basis;   /* padded_rows numbers for each observation */
    double *scratch; /* one number for each observation */
    unsigned char *marks;
} abot_posterior;

typedef struct abot_survey {
    uint32_t next_row; /* the first with the highest upper bound, or ABOT_NO_ROW */
    double next_bound; /* that bound */
    double best_mean;  /* over rows that are neither unusable nor risky */
} abot_survey;

typedef struct abot_posterior_kernel {
    /* With a `mix`, of a number for each observation and this one, the means become that mix of the
     * basis instead. It saves a rehearsed search a second pass over the basis. */
    void (*observe)(abot_posterior *posterior, uint32_t row, double score, const double *mix);
    /* The upper bound is mean + bonus * sqrt(variance), over rows with none of the `skipped` marks.
     */
    abot_survey (*survey)(const abot_posterior *posterior, const double *variances, double bonus,
                          unsigned skipped);
} abot_posterior_kernel;

ABOT_DECLARE_KERNEL(abot_posterior_kernel, abot_posterior_kernel);

#endif
