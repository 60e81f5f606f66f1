/*
 * The parameters of a search, and how the models see them. `parameters` are the caller's numbers. A
 * `point` lies in the unit cube, with a column for each parameter, or for each of its categories.
 */
#ifndef ABOT_BAYESOPT_DOMAIN_H
#define ABOT_BAYESOPT_DOMAIN_H

#include <adaptbot/bayesopt.h>

#include <stdbool.h>

typedef struct abot_axis {
    double lower, upper;
    bool log, whole, unordered;
    size_t column, columns; /* its part of a point */
    double origin, span;    /* the value at 0, and the way to 1: in logarithms if `log` */
} abot_axis;

typedef struct abot_domain {
    abot_axis *axes;
    size_t count, width; /* of parameters, and of a point's columns */
    bool is_discrete;    /* every parameter is whole or held */
    double size;         /* how many different trials there are; it may be infinite */
} abot_domain;

/* A parameter whose bounds are equal is held at them, and is 0 in every point. */
static inline bool abot_axis_is_held(const abot_axis *axis) {
    return axis->lower == axis->upper;
}

/* Checks the bounds and any `kinds`, and describes them. Without `axes` it fills in the rest. */
abot_status abot_domain_describe(abot_domain *domain, const double *lower, const double *upper,
                                 const int32_t *kinds, abot_error *error);

/* Whether a trial could have these parameters. */
abot_status abot_domain_check_trial(const abot_domain *domain, const double *parameters,
                                    abot_error *error);

/* Whether they have a point, which may lie outside the cube. */
abot_status abot_domain_check_query(const abot_domain *domain, const double *parameters,
                                    abot_error *error);

/* The value that lies a `share` of the way along. Even shares give each whole number its due. */
double abot_axis_value_at(const abot_axis *axis, double share);

void abot_axis_write(const abot_axis *axis, double value, double *point);
double abot_axis_read(const abot_axis *axis, const double *point);

void abot_domain_to_point(const abot_domain *domain, const double *parameters, double *point);
void abot_domain_to_parameters(const abot_domain *domain, const double *point, double *parameters);

/* Whether two trials are at one point, or all but. */
bool abot_domain_is_same(const abot_domain *domain, const double *one, const double *other);

/* Counts through a discrete domain, as an odometer does. */
void abot_domain_advance(const abot_domain *domain, double *parameters);

#endif
