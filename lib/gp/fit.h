/*
 * What the files of a fit share. A fit works on logarithms that have no units:
 *
 *     x[SIGNAL]      = log(signal variance / the values' variance)
 *     x[NOISE]       = log(noise / signal variance)
 *     x[LENGTHS + d] = log(length scale / the points' range along d)
 *
 * A common scale is x[LENGTHS], and stands for the average of the last kind.
 */
#ifndef ABOT_GP_FIT_H
#define ABOT_GP_FIT_H

#include "gp/gp.h"

typedef struct abot_gp_fitting {
    abot_gp *gp;
    abot_gp_fit_memory *memory;
    abot_gp_fit_options options;
    abot_gp_options before;
    size_t count, dimensions, size; /* of all the observations, of a point, and of the variables */
    double average, variance;       /* of the values, about their priors */
    double first_common;            /* the common scale before the fit */
    bool solves_signal; /* the signal variance has a closed form, so x[SIGNAL] is held */
    bool cancelled;
    double best_cost; /* at memory->best */
} abot_gp_fitting;

static inline bool abot_gp_fits(const abot_gp_fitting *f, unsigned flag) {
    return f->options.fitted & flag;
}

static inline bool abot_gp_is_free(const abot_gp_fitting *f, size_t i) {
    return f->memory->lower[i] < f->memory->upper[i];
}

/* objective.c */

/* Measures the data, and from them sets the variables' units and bounds. */
void abot_gp_set_up_variables(abot_gp_fitting *f);

/* The variables of the hyperparameters that the fit began with. They may be out of bounds. */
void abot_gp_first_variables(const abot_gp_fitting *f, double *x);

/* What a fit minimises, for the model as it stands; infinite if it is unusable. */
double abot_gp_present_cost(const abot_gp_fitting *f);

void abot_gp_move_to(const abot_gp_fitting *f, const double *x);

/* As abot_lbfgs takes them, of an abot_gp_fitting. Each cost moves the model. */
double abot_gp_cost(void *fitting, const double *x);
void abot_gp_cost_gradient(void *fitting, double *gradient);

/* sample.c */

/* How many of `count` observations are enough to compare starts on. It may be more than all. */
size_t abot_gp_sample_size(size_t count);

/* Hides all but `size` observations, the same each time, until they are restored. The factor is
 * stale after either call. */
void abot_gp_take_sample(const abot_gp_fitting *f, size_t size);
void abot_gp_restore_observations(const abot_gp_fitting *f);

#endif
