/* One-way analysis of variance, and Tukey's comparisons, for groups of equal size. */
#ifndef GROOMING_STATISTICS_H
#define GROOMING_STATISTICS_H

#include <stddef.h>

typedef struct anova {
    size_t groups, size;
    double within; /* the mean square within groups */
    double f, p;   /* NaN if nothing varies within a group */
} anova;

/* `values` holds one group after another. `means` gets the mean of each. */
anova analyse_variance(const double *values, size_t groups, size_t size, double *means);

/* The p-value of Tukey's test of a difference between two means. */
double tukey_p(const anova *analysis, double difference);

#endif
