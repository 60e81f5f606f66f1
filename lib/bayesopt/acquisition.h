/* What a prediction is worth trying. Each rating rises with its acquisition function. */
#ifndef ABOT_BAYESOPT_ACQUISITION_H
#define ABOT_BAYESOPT_ACQUISITION_H

#include <adaptbot/bayesopt.h>

#include <math.h>

typedef struct abot_rating {
    double value, by_mean, by_sd;
} abot_rating;

static const double abot_normal_peak = M_2_SQRTPI * M_SQRT1_2 / 2; /* φ(0) */

/* Derived: φ underflows at −38, and here the series below are good to 105/z⁶. */
static const double abot_normal_tail = -25;

/*
 * log EI, where EI = σ·(φ(z) + z·Φ(z)) and z = lead / σ: Jones, Schonlau and Welch, "Efficient
 * Global Optimization of Expensive Black-Box Functions". The logarithm keeps its slope where EI
 * would underflow to a flat zero: Ament and others, "Unexpected Improvements to Expected
 * Improvement for Bayesian Optimization". In the tail, EI = σ·φ(z)·(1 − 3/z² + 15/z⁴ − …) / z².
 */
static inline abot_rating abot_log_improvement(double lead, double sd) {
    double z = lead / sd;
    if (z < abot_normal_tail) {
        double series = 1 - (3 - 15 / (z * z)) / (z * z);
        return (abot_rating){log(sd * abot_normal_peak * series / (z * z)) - z * z / 2,
                             (-z - 2 / z) / sd, (z * z + 3) / sd};
    }
    double density = abot_normal_peak * exp(-z * z / 2), chance = erfc(-z * M_SQRT1_2) / 2;
    double improvement = sd * (density + z * chance);
    return (abot_rating){log(improvement), chance / improvement, density / improvement};
}

/* log Φ(z), with z = lead / σ. In the tail, Φ(z) = φ(z)·(1 − 1/z² + 3/z⁴ − …) / −z. */
static inline abot_rating abot_log_chance(double lead, double sd) {
    double z = lead / sd, value, slope;
    if (z < abot_normal_tail) {
        slope = -z / (1 - (1 - 3 / (z * z)) / (z * z));
        value = log(abot_normal_peak / slope) - z * z / 2;
    } else {
        double chance = erfc(-z * M_SQRT1_2) / 2;
        slope = abot_normal_peak * exp(-z * z / 2) / chance;
        value = log(chance);
    }
    return (abot_rating){value, slope / sd, -slope * z / sd};
}

/*
 * `lead` is the predicted score less the best trial's. UCB is lead + κσ; PI is Φ(z), which rises
 * with z = (lead − margin) / σ.
 *
 * With constraints, the function is multiplied by the chance of meeting them: Gardner and others,
 * "Bayesian Optimization with Inequality Constraints". Each rating is then a logarithm, and UCB's
 * is that of its positive part, smoothed as EI smooths a lead.
 */
static inline abot_rating abot_rate(const abot_bayesopt_options *options, double lead, double sd) {
    if (options->acquisition == ABOT_ACQUISITION_EI)
        return abot_log_improvement(lead, sd);
    if (options->acquisition == ABOT_ACQUISITION_PI) {
        double z = (lead - options->margin) / sd;
        return options->constraint_count ? abot_log_chance(lead - options->margin, sd)
                                         : (abot_rating){z, 1 / sd, -z / sd};
    }
    if (!options->constraint_count)
        return (abot_rating){lead + options->kappa * sd, 1, options->kappa};
    const double smoothing = 0.1; /* in σ; tuned */
    abot_rating rating = abot_log_improvement(lead + options->kappa * sd, smoothing * sd);
    rating.by_sd = options->kappa * rating.by_mean + smoothing * rating.by_sd;
    return rating;
}

#endif
