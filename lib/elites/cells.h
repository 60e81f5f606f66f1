/* Dividing the descriptors into cells: by a grid, or by the nearest of some centroids. */
#ifndef ABOT_ELITES_CELLS_H
#define ABOT_ELITES_CELLS_H

#include <adaptbot/elites.h>

#include "elites/tree.h"

/* Cells count from 1, so that 0 can mean none. */

typedef struct abot_misfits {
    uint64_t failures, out_of_range;
} abot_misfits;

typedef struct abot_cells_kernel {
    /* Gives each row's cell in the grid, or 1 if there is no grid; or 0 for a failed evaluation. */
    abot_misfits (*screen)(const abot_space *space, const double *scores, const double *descriptors,
                           size_t count, uint64_t *cells);
} abot_cells_kernel;

ABOT_DECLARE_KERNEL(abot_cells_kernel, abot_cells_kernel);

typedef struct abot_cells {
    const abot_cells_kernel *kernel;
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

/* Gives each row's cell, or 0 if it failed or `skipped`, which may be NULL, is not 0 there. */
abot_misfits abot_cells_find(const abot_cells *cells, const double *scores,
                             const double *descriptors, size_t count, const uint64_t *skipped,
                             uint64_t *found);

/* The cell of one row of finite descriptors. */
uint64_t abot_cell_of(const abot_cells *cells, const double *descriptors);

#endif
