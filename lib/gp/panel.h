/* Filling a panel with covariances, and solving with the factor. Only for algebra_kernel.c. */
#ifndef ABOT_GP_PANEL_H
#define ABOT_GP_PANEL_H

#include "base/covariance.h"
#include "gp/algebra.h"

/* TILE rows of GROUP vectors stay in registers while the factor and the panel stream past. */
enum {
    GROUP = 2,
    TILE = 4,
    WIDTH = GROUP * DOUBLE_LANES
};

_Static_assert(ABOT_GP_WIDEST_PANEL % WIDTH == 0, "panels must fit their memory");

/* Derived: the square of the first is still a normal number, and at the second, in squared length
 * scales, every covariance is below 1e-40. */
static const double tiny = 1e-150, out_of_reach = 1e4;

// NOLINTBEGIN(bugprone-macro-parentheses): the first arguments are names.
#define FOR_GROUP(g) UNROLLED for (size_t g = 0; g < GROUP; g++)
#define FOR_ROWS(r, rows) UNROLLED for (size_t r = 0; r < (rows); r++)
// NOLINTEND(bugprone-macro-parentheses)

VECTOR_INLINE vdouble get(const double *panel, size_t row, size_t g) {
    return vdouble_load(panel + row * WIDTH + g * DOUBLE_LANES);
}

VECTOR_INLINE void put(double *panel, size_t row, size_t g, vdouble x) {
    vdouble_store(panel + row * WIDTH + g * DOUBLE_LANES, x);
}

VECTOR_INLINE size_t columns_from(size_t first, size_t count) {
    return count - first < WIDTH ? count - first : WIDTH;
}

/* Long chains of weak covariances would otherwise decay into slow subnormal numbers. */
VECTOR_INLINE vdouble flush_tiny(vdouble x) {
    return (vdouble)((vint64)x & ((vdouble)((vint64)x & INT64_MAX) > tiny));
}

/* Makes the observations from `first` on the panel's columns. Spare columns repeat the last. */
static void take_observations(const abot_gp_algebra *a, size_t first) {
    for (size_t lane = 0; lane < WIDTH; lane++) {
        size_t row = first + lane < a->count ? first + lane : a->count - 1;
        for (size_t d = 0; d < a->dimensions; d++)
            a->columns[d * WIDTH + lane] = a->scaled[row * a->dimensions + d];
    }
}

static void take_points(const abot_gp_algebra *a, const double *points, size_t count) {
    for (size_t lane = 0; lane < WIDTH; lane++) {
        const double *point = points + (lane < count ? lane : count - 1) * a->dimensions;
        for (size_t d = 0; d < a->dimensions; d++)
            a->columns[d * WIDTH + lane] = (point[d] - a->origin[d]) * a->inverse_lengths[d];
    }
}

VECTOR_INLINE void squared_distance_rows(const abot_gp_algebra *a, double *out, size_t first,
                                         size_t rows) {
    const double *points = a->scaled + first * a->dimensions;
    vdouble squared[TILE][GROUP] = {0};
    for (size_t d = 0; d < a->dimensions; d++)
        FOR_ROWS(r, rows) FOR_GROUP(g) {
            vdouble distance = get(a->columns, d, g) - points[r * a->dimensions + d];
            squared[r][g] += distance * distance;
        }
    FOR_ROWS(r, rows) FOR_GROUP(g) put(out, first + r, g, squared[r][g]);
}

/* The squared distances between the columns and the observations from `first` to `end`. */
static void squared_distances(const abot_gp_algebra *a, double *out, size_t first, size_t end) {
    for (; first + TILE <= end; first += TILE)
        squared_distance_rows(a, out, first, TILE);
    for (; first < end; first++)
        squared_distance_rows(a, out, first, 1);
}

/* Far from everything the function is 0, so that no distance, however great, leaves a trace. */
VECTOR_INLINE void apply(vdouble (*function)(vdouble), const double *squared, double *out,
                         size_t first, size_t end) {
    for (size_t row = first; row < end; row++)
        FOR_GROUP(g) {
            vdouble x = get(squared, row, g);
            put(out, row, g, (vdouble)((vint64)function(x) & (x < out_of_reach)));
        }
}

/* Turns the panel's squared distances into covariances. */
static void find_covariances(const abot_gp_algebra *a, size_t end) {
    if (a->kernel == ABOT_GP_MATERN_52)
        apply(vdouble_matern52, a->panel, a->panel, 0, end);
    else if (a->kernel == ABOT_GP_MATERN_32)
        apply(vdouble_matern32, a->panel, a->panel, 0, end);
    else
        apply(vdouble_squared_exponential, a->panel, a->panel, 0, end);
}

static void find_slopes(const abot_gp_algebra *a, const double *squared, size_t first) {
    if (a->kernel == ABOT_GP_MATERN_52)
        apply(vdouble_matern52_slope, squared, a->slopes, first, a->count);
    else if (a->kernel == ABOT_GP_MATERN_32)
        apply(vdouble_matern32_slope, squared, a->slopes, first, a->count);
    else
        apply(vdouble_squared_exponential, squared, a->slopes, first, a->count);
}

/* Gives rows of the panel less what the solved rows from `start` to `first` account for. */
VECTOR_INLINE void eliminate(const abot_gp_algebra *a, size_t start, size_t first, size_t rows,
                             vdouble left[TILE][GROUP]) {
    const double *panel = a->panel, *factor[TILE];
    FOR_ROWS(r, rows) {
        factor[r] = a->factor + abot_gp_triangle(first + r);
        FOR_GROUP(g) left[r][g] = get(panel, first + r, g);
    }
    for (size_t j = start; j < first; j++)
        FOR_ROWS(r, rows) FOR_GROUP(g) left[r][g] -= factor[r][j] * get(panel, j, g);
}

VECTOR_INLINE void forward_rows(const abot_gp_algebra *a, size_t start, size_t first, size_t rows) {
    vdouble left[TILE][GROUP];
    eliminate(a, start, first, rows, left);
    FOR_ROWS(r, rows) FOR_GROUP(g) {
        const double *factor = a->factor + abot_gp_triangle(first + r) + first;
        FOR_ROWS(above, r) left[r][g] -= factor[above] * left[above][g];
        left[r][g] = flush_tiny(left[r][g] * a->inverse_diagonal[first + r]);
    }
    FOR_ROWS(r, rows) FOR_GROUP(g) put(a->panel, first + r, g, left[r][g]);
}

/* Forward substitution, P ← L⁻¹·P, on the rows up to `end`. Those before `start` count as zero. */
static void solve_forward(const abot_gp_algebra *a, size_t start, size_t end) {
    size_t first = start;
    for (; first + TILE <= end; first += TILE)
        forward_rows(a, start, first, TILE);
    for (; first < end; first++)
        forward_rows(a, start, first, 1);
}

/* Solves some rows, and takes what they account for from those above, back to `start`. That way the
 * factor is read along its rows, as it lies in memory. */
VECTOR_INLINE void backward_rows(const abot_gp_algebra *a, size_t start, size_t first,
                                 size_t rows) {
    const double *factor[TILE];
    double *panel = a->panel;
    vdouble solved[TILE][GROUP];
    FOR_ROWS(r, rows) {
        factor[r] = a->factor + abot_gp_triangle(first + r);
        FOR_GROUP(g) solved[r][g] = get(panel, first + r, g);
    }
    FOR_ROWS(done, rows) FOR_GROUP(g) {
        size_t r = rows - 1 - done;
        solved[r][g] = flush_tiny(solved[r][g] * a->inverse_diagonal[first + r]);
        FOR_ROWS(above, r) solved[above][g] -= factor[r][first + above] * solved[r][g];
    }
    FOR_ROWS(r, rows) FOR_GROUP(g) put(panel, first + r, g, solved[r][g]);
    for (size_t j = start; j < first; j++) {
        vdouble left[GROUP];
        FOR_GROUP(g) left[g] = get(panel, j, g);
        FOR_ROWS(done, rows)
        FOR_GROUP(g) left[g] -= factor[rows - 1 - done][j] * solved[rows - 1 - done][g];
        FOR_GROUP(g) put(panel, j, g, left[g]);
    }
}

/* Back substitution, P ← L⁻ᵀ·P, from the last row back to `start`. */
static void solve_backward(const abot_gp_algebra *a, size_t start) {
    size_t end = a->count;
    for (; (end - start) % TILE; end--)
        backward_rows(a, start, end - 1, 1);
    for (; end > start; end -= TILE)
        backward_rows(a, start, end - TILE, TILE);
}

#endif
