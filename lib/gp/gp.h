/* What the gp module's files share. */
#ifndef ABOT_GP_GP_H
#define ABOT_GP_GP_H

#include "base/sized.h"
#include "base/snapshot.h"
#include "gp/algebra.h"

#include <gsl/gsl_multimin.h>

/* The least noise, as a share of the signal variance. Rounding in the factor stays far below it. */
#define ABOT_GP_NOISE_FLOOR 1e-10

/* A fit works on these two logarithms, followed by one for each length scale. */
enum {
    ABOT_GP_SIGNAL,
    ABOT_GP_NOISE,
    ABOT_GP_LENGTHS
};

/* Arrays of one number for each logarithm, unless noted. */
typedef struct abot_gp_fit_memory {
    gsl_multimin_fdfminimizer *minimiser;
    double *centres, *reaches; /* the limits; a reach of 0 holds a logarithm still */
    double *angles, *gradient; /* where the likelihood was last evaluated */
    double *start, *best;
    double *log_ranges, *first_lengths; /* for each dimension */
    double *by_noises;                  /* for each observation */
} abot_gp_fit_memory;

struct abot_gp {
    /* What a snapshot holds. */
    abot_gp_options options; /* its length scales are `lengths` */
    double *lengths;
    double *points, *values, *noises, *priors;

    /* Follows from the above. */
    abot_gp_algebra algebra;
    const abot_gp_algebra_kernel *kernel;

    abot_gp_fit_memory fit;
};

extern const abot_snapshot_kind abot_gp_snapshot;

/* Works out the factor for the observations from `first` on. */
void abot_gp_factor(abot_gp *gp, size_t first);

/* Works out the weights. With `centre`, it first moves the mean to where it is likeliest. */
void abot_gp_weigh(abot_gp *gp, bool centre);

double abot_gp_log_likelihood(const abot_gp *gp);

#endif
