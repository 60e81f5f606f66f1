#include "elites/step.h"

#include "base/unfused.h"

/* A whole vector, or one number in every lane, so that a row's last few take the same steps. */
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

VECTOR_INLINE vdouble stepped(abot_box box, abot_step step, const float *normal, size_t i,
                              bool whole) {
    vdouble parent = fetch(step.parent + i, whole);
    vdouble x =
        parent + vdouble_times(step.sigma * fetch(box.ranges + i, whole), widen(normal, whole));
    if (step.mate)
        x += vdouble_times(vdouble_all(step.along), fetch(step.mate + i, whole) - parent);
    return vdouble_min(vdouble_max(x, fetch(box.lower + i, whole)), fetch(box.upper + i, whole));
}

/* The box and the step come by value, so that stores to `child` cannot be changing them. */
VECTOR_INLINE void take_one(abot_box box, abot_step step, const float *normals, size_t first,
                            size_t count, double *child) {
    size_t i = 0;
    for (; i + DOUBLE_LANES <= count; i += DOUBLE_LANES)
        vdouble_store(child + first + i, stepped(box, step, normals + i, first + i, true));
    ROLLED
    for (; i < count; i++)
        child[first + i] = stepped(box, step, normals + i, first + i, false)[0];
}

static void take(const abot_box *box, const abot_step *steps, size_t rows, const float *normals,
                 size_t first, size_t count, double *children) {
    for (size_t r = 0; r < rows; r++, normals += count, children += box->count) {
        abot_step alone = {.parent = steps[r].parent, .sigma = steps[r].sigma};
        /* Two calls, so that neither loop has a branch. */
        if (steps[r].mate)
            take_one(*box, steps[r], normals, first, count, children);
        else
            take_one(*box, alone, normals, first, count, children);
    }
}

const abot_step_kernel ABOT_KERNEL(abot_step_kernel) = {take};
