#include "elites/step.h"

#include "base/unfused.h"

/* A whole vector, or one number in every lane, so that a short row takes the same steps. */
VECTOR_INLINE vdouble fetch(const double *from, bool whole) {
    return whole ? vdouble_load(from) : vdouble_all(*from);
}

VECTOR_INLINE vdouble widen(const float *from, bool whole) {
    vdouble wide;
    UNROLLED
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
        wide[lane] = from[whole ? lane : 0];
    return wide;
}

/* Goes down the rows for one vector of parameters, whose bounds then stay in registers. */
VECTOR_INLINE void take_column(const abot_box *box, const abot_steps *steps, size_t i,
                               const float *normal, size_t normals_a_row, double *child, bool whole,
                               bool has_mates) {
    vdouble scale = steps->sigma * fetch(box->ranges + i, whole);
    vdouble lower = fetch(box->lower + i, whole), upper = fetch(box->upper + i, whole);
    size_t rows = steps->rows, width = box->count;
    for (size_t r = 0; r < rows; r++, normal += normals_a_row, child += width) {
        vdouble parent = fetch(steps->parents[r] + i, whole);
        vdouble x = parent + vdouble_times(scale, widen(normal, whole));
        if (has_mates)
            x += vdouble_times(vdouble_all(steps->along[r]),
                               fetch(steps->mates[r] + i, whole) - parent);
        x = vdouble_min(vdouble_max(x, lower), upper);
        memcpy(child + i, &x, whole ? sizeof x : sizeof *child);
    }
}

VECTOR_INLINE void take_columns(const abot_box *box, const abot_steps *steps, const float *normals,
                                size_t first, size_t count, double *children, bool whole,
                                bool has_mates) {
    size_t lanes = whole ? DOUBLE_LANES : 1;
    for (size_t done = 0; done < count; done += lanes) {
        size_t k = done + lanes <= count ? done : count - lanes; /* the last may overlap */
        take_column(box, steps, first + k, normals + k, count, children, whole, has_mates);
    }
}

static void take(const abot_box *box, const abot_steps *steps, const float *normals, size_t first,
                 size_t count, double *children) {
    /* Separate calls, so that the usual loops have no branch. */
    if (count < DOUBLE_LANES)
        take_columns(box, steps, normals, first, count, children, false, steps->has_mates);
    else if (steps->has_mates)
        take_columns(box, steps, normals, first, count, children, true, true);
    else
        take_columns(box, steps, normals, first, count, children, true, false);
}

const abot_step_kernel ABOT_KERNEL(abot_step_kernel) = {take};
