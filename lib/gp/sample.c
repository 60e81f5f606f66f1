/*
 * A sample of the observations, on which a fit compares its starts. It is made of random points,
 * each with its nearest neighbours: an even sample would be too sparse to show a rapid signal.
 */
#include "gp/fit.h"

#include "base/order.h"

/* All tuned. A quarter of the observations costs a 64th as much to factor. */
enum {
    SMALLEST_SAMPLE = 256,
    SAMPLED_ONE_IN = 4,
    CLUSTER = 4
};

size_t abot_gp_sample_size(size_t count) {
    size_t share = count / SAMPLED_ONE_IN;
    return share > SMALLEST_SAMPLE ? share : SMALLEST_SAMPLE;
}

static void swap_observations(const abot_gp_fitting *f, size_t i, size_t j) {
    abot_gp *gp = f->gp;
    for (size_t d = 0; d < f->dimensions; d++)
        abot_swap(gp->points + i * f->dimensions + d, gp->points + j * f->dimensions + d,
                  sizeof(double));
    abot_swap(gp->values + i, gp->values + j, sizeof(double));
    abot_swap(gp->noises + i, gp->noises + j, sizeof(double));
    if (gp->priors)
        abot_swap(gp->priors + i, gp->priors + j, sizeof(double));
}

/* The observation from `first` on that is nearest to `centre`, with each dimension in its range. */
static size_t nearest(const abot_gp_fitting *f, size_t centre, size_t first) {
    const double tie = 0.999; /* on a grid, rounding must not choose between equal neighbours */
    const double *points = f->gp->points, *ranges = f->memory->ranges;
    size_t found = first;
    double least = INFINITY;
    for (size_t i = first; i < f->gp->algebra.count; i++) {
        double squared = 0;
        for (size_t d = 0; d < f->dimensions; d++) {
            double apart = points[i * f->dimensions + d] - points[centre * f->dimensions + d];
            squared += ranges[d] > 0 ? (apart / ranges[d]) * (apart / ranges[d]) : 0;
        }
        if (squared < tie * least) {
            least = squared;
            found = i;
        }
    }
    return found;
}

void abot_gp_take_sample(const abot_gp_fitting *f, size_t size) {
    size_t count = f->gp->algebra.count;
    if (count <= size)
        return;
    abot_random random;
    abot_random_init(&random, f->options.seed, 0);
    for (size_t i = 0; i < size; i++) {
        size_t chosen = i % CLUSTER ? nearest(f, i - i % CLUSTER, i)
                                    : i + abot_random_below(&random, (uint32_t)(count - i));
        f->memory->swaps[i] = (uint32_t)chosen;
        swap_observations(f, i, chosen);
    }
    f->gp->algebra.count = size;
}

void abot_gp_restore_observations(const abot_gp_fitting *f) {
    size_t count = f->count, size = f->gp->algebra.count;
    for (size_t i = size < count ? size : 0; i-- > 0;)
        swap_observations(f, i, f->memory->swaps[i]);
    f->gp->algebra.count = count;
}
