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
    vdouble x = parent + vdouble_times(step.sigma * fetch(box.ranges + i, whole), widen(normal, whole));
    if (step.mate)
        x += vdouble_times(vdouble_all(step.along), fetch(step.mate + i, whole) - parent);
    return vdouble_min(vdouble_max(x, fetch(box.lower + i, whole)), fetch(box.upper + i, whole));
}

static void take(const abot_box *box, const abot_step *step, const float *normals, size_t first,
                 size_t count, double *child) {
    /* Copies, which the stores to `child` cannot be suspected of changing. */
    abot_box within = *box;
    abot_step own = *step;
    size_t i = 0;
    for (; i + DOUBLE_LANES <= count; i += DOUBLE_LANES)
        vdouble_store(child + first + i, stepped(within, own, normals + i, first + i, true));
    ROLLED
    for (; i < count; i++)
        child[first + i] = stepped(within, own, normals + i, first + i, false)[0];
}

const abot_step_kernel ABOT_KERNEL(abot_step_kernel) = {take};
