/*
 * Limited-memory BFGS, projected on a box. GSL's minimisers know no bounds, remember one step, and
 * ask for several gradients a step, where this asks for one.
 */
#include "gp/lbfgs.h"

#include "base/order.h"

enum {
    PAIRS = ABOT_LBFGS_PAIRS,
    MOST_BACKTRACKS = 6, /* tuned: a line search that needs more is lost in rounding */
    PATIENCE = 3         /* tuned: so many small gains in a row end the descent */
};

static const double sufficient_decrease = 1e-4; /* Armijo's constant, at its usual value */
static const double longest_step = 2;           /* tuned: longer ones leap onto plateaus */

typedef struct descent {
    const abot_lbfgs *problem;
    double *gradient, *direction, *next, *next_gradient;
    double *steps, *changes; /* rings of s = Δx and y = Δgradient */
    size_t pairs;            /* how many have been stored since the last reset */
} descent;

static double dot(const double *a, const double *b, size_t size) {
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_multiple(double *sum, double factor, const double *x, size_t size) {
    for (size_t i = 0; i < size; i++)
        sum[i] += factor * x[i];
}

/* Zeroes what would leave the box, and returns the largest magnitude that remains. */
static double project(const descent *d, const double *x) {
    double largest = 0;
    for (size_t i = 0; i < d->problem->size; i++) {
        if ((x[i] <= d->problem->lower[i] && (d->gradient[i] > 0 || d->direction[i] < 0)) ||
            (x[i] >= d->problem->upper[i] && (d->gradient[i] < 0 || d->direction[i] > 0)))
            d->direction[i] = 0;
        largest = fmax(largest, fabs(d->direction[i]));
    }
    return largest;
}

/* direction ← H·direction, by the two-loop recursion from H₀ = sᵀy / yᵀy: Nocedal and Wright,
 * "Numerical Optimization", algorithm 7.4. */
static void apply_inverse_hessian(const descent *d) {
    size_t size = d->problem->size, kept = d->pairs < PAIRS ? d->pairs : PAIRS;
    double alpha[PAIRS], curvature[PAIRS], scale = 1;
    for (size_t age = 0; age < kept; age++) {
        size_t at = (d->pairs - 1 - age) % PAIRS * size;
        const double *s = d->steps + at, *y = d->changes + at;
        curvature[age] = dot(s, y, size);
        alpha[age] = dot(s, d->direction, size) / curvature[age];
        add_multiple(d->direction, -alpha[age], y, size);
        if (age == 0)
            scale = curvature[0] / dot(y, y, size);
    }
    for (size_t i = 0; i < size; i++)
        d->direction[i] *= scale;
    for (size_t age = kept; age-- > 0;) {
        size_t at = (d->pairs - 1 - age) % PAIRS * size;
        double beta = dot(d->changes + at, d->direction, size) / curvature[age];
        add_multiple(d->direction, alpha[age] - beta, d->steps + at, size);
    }
}

/* Backtracks to the least of a parabola until Armijo's condition holds (the same book, section
 * 3.5). Returns the cost at `next`, or infinity. */
static double search_line(const descent *d, const double *x, double cost, double step) {
    const abot_lbfgs *p = d->problem;
    for (int attempt = 0; attempt <= MOST_BACKTRACKS; attempt++) {
        double expected = 0;
        for (size_t i = 0; i < p->size; i++) {
            d->next[i] = abot_clamp(x[i] + step * d->direction[i], p->lower[i], p->upper[i]);
            expected += d->gradient[i] * (d->next[i] - x[i]);
        }
        double found = expected < 0 ? p->cost(p->context, d->next) : INFINITY;
        if (found <= cost + sufficient_decrease * expected)
            return found;
        step *= abot_clamp(-expected / (2 * (found - cost - expected)), 0.1, 0.5);
    }
    return INFINITY;
}

/* A step along which the function is not convex says that the remembered ones no longer apply. */
static void take_step(descent *d, double *x) {
    size_t size = d->problem->size, at = d->pairs % PAIRS * size;
    double *s = d->steps + at, *y = d->changes + at;
    for (size_t i = 0; i < size; i++) {
        s[i] = d->next[i] - x[i];
        y[i] = s[i] != 0 ? d->next_gradient[i] - d->gradient[i] : 0;
        x[i] = d->next[i];
        d->gradient[i] = d->next_gradient[i];
    }
    d->pairs = dot(s, y, size) > 0 ? d->pairs + 1 : 0;
}

double abot_lbfgs_minimise(abot_lbfgs *problem, double *x, double tolerance) {
    size_t size = problem->size;
    descent d = {.problem = problem,
                 .gradient = problem->scratch,
                 .direction = problem->scratch + size,
                 .next = problem->scratch + 2 * size,
                 .next_gradient = problem->scratch + 3 * size,
                 .steps = problem->scratch + 4 * size,
                 .changes = problem->scratch + (4 + PAIRS) * size,
                 .pairs = problem->pairs};
    for (size_t i = 0; i < size; i++)
        x[i] = abot_clamp(x[i], problem->lower[i], problem->upper[i]);
    double cost = problem->cost(problem->context, x);
    if (!isfinite(cost))
        return INFINITY;
    problem->gradient(problem->context, d.gradient);

    for (uint32_t step = 0, idle = 0; step < problem->max_iterations && idle < PATIENCE; step++) {
        for (size_t i = 0; i < size; i++)
            d.direction[i] = -d.gradient[i];
        if (project(&d, x) < tolerance)
            break;
        apply_inverse_hessian(&d);
        double length = project(&d, x);
        double found =
            search_line(&d, x, cost, d.pairs ? fmin(1, longest_step / length) : 1 / length);
        if (!isfinite(found)) {
            if (d.pairs == 0)
                break;
            d.pairs = 0;
            idle++;
            continue;
        }
        ABOT_ASSERT(found <= cost);
        idle = cost - found < tolerance ? idle + 1 : 0;
        cost = found;
        if (idle == PATIENCE) {
            memcpy(x, d.next, size * sizeof *x);
            break;
        }
        problem->gradient(problem->context, d.next_gradient);
        take_step(&d, x);
    }
    problem->pairs = d.pairs;
    return cost;
}

void abot_lbfgs_rescale(const abot_lbfgs *problem, double factor) {
    double *changes = problem->scratch + (4 + PAIRS) * problem->size;
    for (size_t i = 0; i < (problem->pairs < PAIRS ? problem->pairs : PAIRS) * problem->size; i++)
        changes[i] *= factor;
}
