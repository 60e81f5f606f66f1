/* Dividing the descriptors into cells: by a grid, or by the nearest of some centroids. */
#ifndef ABOT_ELITES_CELLS_H
#define ABOT_ELITES_CELLS_H

#include <adaptbot/elites.h>

#include "elites/tree.h"

typedef struct abot_cells {
    const abot_space *space;
    uint64_t count;
    double *centroids; /* NULL for a grid */
    abot_tree tree;
} abot_cells;

/* Checks the space against the options, and adds what the cells will take to `bytes`. */
abot_status abot_cells_plan(abot_cells *cells, const abot_space *space,
                            const abot_elites_options *options, double *bytes, abot_error *error);
abot_status abot_cells_make(abot_cells *cells, const abot_elites_options *options,
                            abot_error *error);
void abot_cells_free(abot_cells *cells);

/* Spreads the centroids evenly over the descriptors' ranges, with the tree as scratch. */
abot_status abot_cells_spread(abot_cells *cells, uint64_t seed, abot_error *error);

/* The cell of finite descriptors, counted from 1 so that 0 can mean none.
 *
 * Each bin includes its lower edge, and the last its upper edge too. The billionth of a bin is for
 * edges such as 0.29, which as doubles fall just short. Snapshots are binned anew by this rule. */
static inline uint64_t abot_cell_of(const abot_cells *cells, const double *descriptors) {
    if (cells->centroids)
        return 1 + (uint64_t)cells->tree.kernel->nearest(&cells->tree, descriptors);
    const abot_space *space = cells->space;
    uint64_t cell = 0;
    for (uint32_t d = 0; d < space->descriptor_count; d++) {
        double lower = space->descriptor_lower[d], upper = space->descriptor_upper[d];
        uint32_t bins = space->bins[d];
        double position = (descriptors[d] - lower) * bins / (upper - lower) + 1e-9;
        cell = cell * bins + (position <= 0 ? 0 : position >= bins ? bins - 1 : (uint32_t)position);
    }
    return 1 + cell;
}

#endif
