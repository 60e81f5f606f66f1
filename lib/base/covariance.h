/* Covariance functions of Gaussian processes, for kernel sources. */
#ifndef ABOT_BASE_COVARIANCE_H
#define ABOT_BASE_COVARIANCE_H

#include "base/vector.h"

/* exp(-x) for x from 0 to 700, with a relative error under 1e-15. */
VECTOR_INLINE vdouble vdouble_exp_negative(vdouble x) {
    /* Adding 1.5 * 2^52 rounds to a whole number n and leaves it in the lowest bits. */
    const double rounder = 0x1.8p52, ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;
    vdouble shifted = x * M_LOG2E + rounder;
    vdouble n = shifted - rounder;
    vdouble r = (n * ln2_high - x) + n * ln2_low;

    /* Taylor's series for exp(r), |r| < 0.35, in groups that can be worked out side by side. */
    vdouble r2 = r * r, r4 = r2 * r2;
    vdouble low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
    vdouble middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    vdouble high = (1.0 / 40320 + r * (1.0 / 362880)) + r2 * (1.0 / 3628800 + r * (1.0 / 39916800));
    vdouble series = low + r4 * (middle + r4 * (high + r4 * (1.0 / 479001600)));

    /* Dividing by 2^n is a subtraction from the exponent. */
    return (vdouble)((vint64)series - (((vint64)shifted & 0x7ff) << 52));
}

/* Matern 5/2 of unit variance, from the squared distance in length scales. */
VECTOR_INLINE vdouble vdouble_matern52(vdouble squared_distance) {
    /* Stopping at z = 100, where the result is 1e-40, keeps slow subnormal numbers away. */
    vdouble z2 = vdouble_min(5 * squared_distance, vdouble_all(100 * 100));
    vdouble z = vdouble_sqrt(z2);
    return (1 + z + z2 * (1.0 / 3)) * vdouble_exp_negative(z);
}

VECTOR_INLINE vdouble vdouble_matern32(vdouble squared_distance) {
    vdouble z = vdouble_sqrt(vdouble_min(3 * squared_distance, vdouble_all(100 * 100)));
    return (1 + z) * vdouble_exp_negative(z);
}

/* It is its own slope, as defined below. */
VECTOR_INLINE vdouble vdouble_squared_exponential(vdouble squared_distance) {
    return vdouble_exp_negative(vdouble_min(0.5 * squared_distance, vdouble_all(100)));
}

/* A slope is how fast a covariance falls with distance, divided by that distance. */
VECTOR_INLINE vdouble vdouble_matern52_slope(vdouble squared_distance) {
    vdouble z = vdouble_sqrt(vdouble_min(5 * squared_distance, vdouble_all(100 * 100)));
    return (5.0 / 3) * (1 + z) * vdouble_exp_negative(z);
}

VECTOR_INLINE vdouble vdouble_matern32_slope(vdouble squared_distance) {
    vdouble z = vdouble_sqrt(vdouble_min(3 * squared_distance, vdouble_all(100 * 100)));
    return 3 * vdouble_exp_negative(z);
}

#endif
