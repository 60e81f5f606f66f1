#include "elites/cells.h"

#include <stdlib.h>

static abot_status plan_grid(abot_cells *cells, abot_error *error) {
    const abot_space *space = cells->space;
    if (!space->bins)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "bins",
                         "must be given to make a grid, unless there are centroids");
    cells->count = 1;
    for (uint32_t d = 0; d < space->descriptor_count; d++) {
        if (cells->count > (uint64_t)INT64_MAX / space->bins[d])
            return abot_fail(error, ABOT_ERROR_LIMIT, "bins", "must make fewer than 2^63 cells");
        cells->count *= space->bins[d];
    }
    return ABOT_OK;
}

abot_status abot_cells_plan(abot_cells *cells, const abot_space *space,
                            const abot_elites_options *options, double *bytes, abot_error *error) {
    uint32_t count = options->centroid_count, dimensions = space->descriptor_count;
    *cells = (abot_cells){.kernel = ABOT_PICK_KERNEL(abot_cells_kernel, options->isa),
                          .space = space,
                          .count = count};
    if (!count && !options->centroids)
        return plan_grid(cells, error);
    ABOT_TRY(abot_check_count("centroid_count", count, 1, ABOT_ELITES_MAX_CENTROIDS, error));
    if (space->bins)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "bins", "cannot be given with centroids");
    if (!space->descriptor_lower)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "centroids", "need the descriptors' ranges");
    /* The centroids, and the copy and weights that spread them. */
    *bytes += (double)count * (2.0 * dimensions + 1) * sizeof(double);
    *bytes += (double)abot_tree_bytes(count, dimensions);
    return ABOT_OK;
}

abot_status abot_cells_make(abot_cells *cells, const abot_elites_options *options,
                            abot_error *error) {
    uint32_t count = options->centroid_count, dimensions = cells->space->descriptor_count;
    size_t numbers = (size_t)count * dimensions;
    if (!count)
        return ABOT_OK;
    cells->centroids = malloc(numbers * sizeof *cells->centroids);
    if (!cells->centroids)
        return abot_fail_memory(error, "the set of centroids");
    ABOT_TRY(abot_tree_allocate(&cells->tree, count, dimensions, options->isa, error));
    if (options->centroids) {
        ABOT_TRY(abot_check_numbers("centroids", options->centroids, numbers, error));
        memcpy(cells->centroids, options->centroids, numbers * sizeof *cells->centroids);
    } else {
        ABOT_TRY(abot_cells_spread(cells, options->seed, error));
    }
    abot_tree_build(&cells->tree, cells->centroids);
    return ABOT_OK;
}

abot_misfits abot_cells_find(const abot_cells *cells, const double *scores,
                             const double *descriptors, size_t count, const uint64_t *skipped,
                             uint64_t *found) {
    abot_misfits misfits = cells->kernel->screen(cells->space, scores, descriptors, count, found);
    for (size_t i = 0; skipped && i < count; i++)
        found[i] = skipped[i] ? 0 : found[i];
    if (cells->centroids)
        cells->tree.kernel->find(&cells->tree, descriptors, count, found);
    return misfits;
}

uint64_t abot_cell_of(const abot_cells *cells, const double *descriptors) {
    uint64_t cell;
    abot_cells_find(cells, &(double){0}, descriptors, 1, NULL, &cell);
    return cell;
}

void abot_cells_free(abot_cells *cells) {
    free(cells->centroids);
    free(cells->tree.memory);
}
