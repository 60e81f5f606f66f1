/*
 * Lloyd's algorithm on fresh uniform samples each round. k-means on one fixed set fits that set's
 * accidents; here a centroid is the mean of all its samples so far, the older ones fading:
 * c += (x - c) / ++weight, as in "Probabilistic Methods for Centroidal Voronoi Tessellations and
 * Their Parallel Implementations".
 */
#include "elites/cells.h"

#include "base/order.h"
#include "base/random.h"

#include <stdlib.h>

/* "centroid" in ASCII, which keeps this stream apart from the search's. */
#define SEED_SALT 0x63656e74726f6964

/* All tuned, for even cells at little cost. Samples are counted for each round. */
enum {
    ROUNDS = 20,
    MOST_SAMPLES_EACH = 200,
    LEAST_SAMPLES_EACH = 4,
    USUAL_SAMPLES = 50000,
    SAMPLES_AT_ONCE = 256
};

static void draw_place(const abot_space *space, abot_random *random, double *place) {
    for (uint32_t d = 0; d < space->descriptor_count; d++) {
        double lower = space->descriptor_lower[d], upper = space->descriptor_upper[d];
        place[d] = lower + (upper - lower) * abot_draw_uniform(random);
    }
}

/* Few centroids can afford many samples each. */
static uint64_t samples_per_round(uint64_t count) {
    return (uint64_t)abot_clamp(USUAL_SAMPLES, LEAST_SAMPLES_EACH * (double)count,
                                MOST_SAMPLES_EACH * (double)count);
}

static void move_centroids(abot_cells *cells, abot_random *random, size_t samples, double *places,
                           double *weights) {
    size_t dimensions = cells->space->descriptor_count;
    uint64_t found[SAMPLES_AT_ONCE];
    for (size_t i = 0; i < samples; i++) {
        draw_place(cells->space, random, places + i * dimensions);
        found[i] = 1;
    }
    cells->tree.kernel->find(&cells->tree, places, samples, found);
    for (size_t i = 0; i < samples; i++, places += dimensions) {
        double *centroid = cells->centroids + (found[i] - 1) * dimensions;
        double share = 1 / ++weights[found[i] - 1];
        for (size_t d = 0; d < dimensions; d++)
            centroid[d] += share * (places[d] - centroid[d]);
    }
}

abot_status abot_cells_spread(abot_cells *cells, uint64_t seed, abot_error *error) {
    const abot_space *space = cells->space;
    size_t count = (size_t)cells->count, dimensions = space->descriptor_count;
    double *weights = calloc(count + (count + SAMPLES_AT_ONCE) * dimensions, sizeof *weights);
    if (!weights)
        return abot_fail_memory(error, "the set of centroids");
    double *places = weights + count, *before = places + SAMPLES_AT_ONCE * dimensions;
    abot_random random;
    abot_random_init(&random, seed ^ SEED_SALT, 0);
    for (size_t i = 0; i < count; i++)
        draw_place(space, &random, cells->centroids + i * dimensions);

    for (int round = 0; round < ROUNDS; round++) {
        /* The cells stay put for a round, while their centroids move. */
        memcpy(before, cells->centroids, count * dimensions * sizeof *before);
        abot_tree_build(&cells->tree, before);
        for (uint64_t left = samples_per_round(count), now; left; left -= now) {
            now = left < SAMPLES_AT_ONCE ? left : SAMPLES_AT_ONCE;
            move_centroids(cells, &random, (size_t)now, places, weights);
        }
        /* Early rounds forget quickly, to move far; late ones slowly, to settle. */
        for (size_t i = 0; i < count; i++)
            weights[i] *= (round + 1.0) / ROUNDS;
    }
    free(weights);
    return ABOT_OK;
}
