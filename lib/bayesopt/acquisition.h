/* What a prediction is worth trying. Each rating rises with its acquisition function. */
#ifndef ABOT_BAYESOPT_ACQUISITION_H
#define ABOT_BAYESOPT_ACQUISITION_H

#include <adaptbot/bayesopt.h>

#include <math.h>

typedef struct abot_rating {
    double value, by_mean, by_sd;
} abot_rating;

/* The logarithm keeps its slope where the improvement itself would underflow to a flat zero. */
static inline abot_rating abot_log_improvement(double lead, double sd) {
    const double peak = M_2_SQRTPI * M_SQRT1_2 / 2;
    double z = lead / sd;
    if (z < -25) {
        double series = 1 - (3 - 15 / (z * z)) / (z * z);
        return (abot_rating){log(sd * peak * series / (z * z)) - z * z / 2, (-z - 2 / z) / sd,
                             (z * z + 3) / sd};
    }
    double density = peak * exp(-z * z / 2), chance = erfc(-z * M_SQRT1_2) / 2;
    double improvement = sd * (density + z * chance);
    return (abot_rating){log(improvement), chance / improvement, density / improvement};
}

/* `lead` is the predicted score less the best trial's. */
static inline abot_rating abot_rate(const abot_bayesopt_options *options, double lead, double sd) {
    if (options->acquisition == ABOT_ACQUISITION_UCB)
        return (abot_rating){lead + options->kappa * sd, 1, options->kappa};
    if (options->acquisition == ABOT_ACQUISITION_EI)
        return abot_log_improvement(lead, sd);
    double z = (lead - options->margin) / sd;
    return (abot_rating){z, 1 / sd, -z / sd};
}

#endif
