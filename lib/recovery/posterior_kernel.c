/* The two passes over a map that each trial costs. Compiled once for each instruction set. */
#include "recovery/posterior.h"

#include "base/covariance.h"

/* Vectors worked on together, so that one's arithmetic fills the others' waiting. */
enum {
    GROUP = 4,
    GROUP_ROWS = GROUP * DOUBLE_LANES
};

_Static_assert(ABOT_POSTERIOR_TILE % GROUP_ROWS == 0, "groups must not run past the padding");

// NOLINTNEXTLINE(bugprone-macro-parentheses): `g` is a name.
#define FOR_GROUP(g) UNROLLED for (size_t g = 0; g < GROUP; g++)

/* From `point`, in length scales, for a group of rows that begin `stride` numbers apart. */
VECTOR_INLINE void squared_distances(const abot_posterior *p, const double *point,
                                     const double *rows, size_t stride, vdouble squared[GROUP]) {
    FOR_GROUP(g) squared[g] = (vdouble){0};
    for (size_t d = 0; d < p->dimensions; d++) {
        FOR_GROUP(g) {
            vdouble descriptor = {0};
            UNROLLED for (size_t lane = 0; lane < DOUBLE_LANES; lane++) {
                descriptor[lane] = rows[(g * DOUBLE_LANES + lane) * stride + d];
            }
            vdouble distance = (descriptor - point[d]) * p->inverse_lengths[d];
            squared[g] += distance * distance;
        }
    }
}

/* The squared distance of every row from one. The descriptors are read where they lie, since a copy
 * may not fit on a small robot. */
VECTOR_INLINE void measure_from(const abot_posterior *p, size_t row, double *out) {
    const size_t width = p->dimensions;
    const double *point = p->descriptors + row * width;
    vdouble squared[GROUP];
    size_t first = 0;
    for (; first + GROUP_ROWS <= p->rows; first += GROUP_ROWS) {
        squared_distances(p, point, p->descriptors + first * width, width, squared);
        FOR_GROUP(g) vdouble_store(out + first + g * DOUBLE_LANES, squared[g]);
    }
    for (; first < p->padded_rows; first++) {
        squared_distances(p, point, first < p->rows ? p->descriptors + first * width : point, 0,
                          squared);
        out[first] = squared[0][0];
    }
}

/*
 * Appends one row to the Cholesky factor, as in algorithm 2.1 of "Gaussian Processes for Machine
 * Learning", for all rows x at once. With t the row tried and b_j the basis so far:
 *     d = sqrt(variance(t) + noise)        b(x) = (k(t, x) - sum of b_j(t) b_j(x)) / d
 *     mean(x) += b(x) (score - mean(t)) / d        variance(x) -= b(x)^2
 */
static void observe(abot_posterior *posterior, uint32_t row, double score, const double *mix) {
    const abot_posterior p = *posterior; /* a copy, which the stores below cannot alias */
    const size_t stride = p.padded_rows;
    double *new_basis = p.basis + p.observations * stride;
    measure_from(&p, row, new_basis);
    for (size_t j = 0; j < p.observations; j++)
        p.scratch[j] = p.basis[j * stride + row];
    const double inverse_sd = 1 / sqrt(p.variances[row] + p.noise);
    const double innovation = mix ? mix[p.observations] : (score - p.means[row]) * inverse_sd;

    /* The basis streams in from memory while the exponentials are worked out. */
    for (size_t first = 0; first < p.rows; first += GROUP_ROWS) {
        vdouble covariance[GROUP], means[GROUP];
        FOR_GROUP(g)
        means[g] = mix ? vdouble_all(0) : vdouble_load(p.means + first + g * DOUBLE_LANES);
        FOR_GROUP(g)
        covariance[g] =
            p.shared +
            (1 - p.shared) * vdouble_matern52(vdouble_load(new_basis + first + g * DOUBLE_LANES));
        for (size_t j = 0; j < p.observations; j++) {
            const double *basis = p.basis + j * stride + first;
            FOR_GROUP(g) {
                vdouble known = vdouble_load(basis + g * DOUBLE_LANES);
                covariance[g] -= p.scratch[j] * known;
                if (mix)
                    means[g] += mix[j] * known;
            }
        }
        FOR_GROUP(g) {
            size_t at = first + g * DOUBLE_LANES;
            vdouble direction = covariance[g] * inverse_sd;
            vdouble variance = vdouble_load(p.variances + at) - direction * direction;
            vdouble_store(new_basis + at, direction);
            vdouble_store(p.means + at, means[g] + innovation * direction);
            vdouble_store(p.variances + at, vdouble_max(variance, vdouble_all(0)));
        }
    }
    posterior->observations++;
}

static abot_survey survey(const abot_posterior *p, const double *variances, double bonus,
                          unsigned skipped) {
    abot_survey found = {.next_row = ABOT_NO_ROW, .next_bound = -INFINITY, .best_mean = -INFINITY};
    for (size_t first = 0; first < p->rows; first += GROUP_ROWS) {
        double bounds[GROUP_ROWS];
        vint64 records = {0};
        FOR_GROUP(g) {
            size_t at = first + g * DOUBLE_LANES;
            vdouble mean = vdouble_load(p->means + at);
            vdouble bound = mean + bonus * vdouble_sqrt(vdouble_load(variances + at));
            vdouble_store(bounds + g * DOUBLE_LANES, bound);
            records |= (bound > found.next_bound) | (mean > found.best_mean);
        }

        /* Records are rare, so the marks are looked at only when one might have been set. */
        int64_t any_record = 0;
        for (int lane = 0; lane < DOUBLE_LANES; lane++)
            any_record |= records[lane];
        for (size_t i = 0; any_record && i < GROUP_ROWS && first + i < p->rows; i++) {
            size_t row = first + i;
            if (!(p->marks[row] & (ABOT_ROW_UNUSABLE | ABOT_ROW_RISKY)) &&
                p->means[row] > found.best_mean)
                found.best_mean = p->means[row];
            if (!(p->marks[row] & skipped) && bounds[i] > found.next_bound) {
                found.next_bound = bounds[i];
                found.next_row = (uint32_t)row;
            }
        }
    }
    return found;
}

const abot_posterior_kernel ABOT_KERNEL(abot_posterior_kernel) = {observe, survey};
