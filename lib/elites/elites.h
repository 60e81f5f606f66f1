/* What the elites module's files share. */
#ifndef ABOT_ELITES_ELITES_H
#define ABOT_ELITES_ELITES_H

#include "base/normals.h"
#include "base/sized.h"
#include "base/snapshot.h"
#include "elites/archive.h"
#include "elites/cma.h"

/* An emitter's place in the batch, and what it has learnt. */
typedef struct abot_source {
    size_t first_row;
    abot_cma *cma; /* NULL for the other kinds */
} abot_source;

/* There is no random state: what a candidate draws depends on the seed and its number alone. */
struct abot_elites {
    abot_map *empty_map; /* checks, owns and saves the space */
    abot_space space;
    abot_box box;
    uint64_t seed, initial_samples;
    double qd_offset, learning_rate;
    int32_t isa;
    const abot_normals_kernel *normals;
    const abot_step_kernel *steps;
    abot_emitter *emitters;
    abot_source *sources;
    uint32_t emitter_count;
    bool has_cma;
    double *start; /* NULL: fresh candidates are drawn uniformly */

    abot_archive archive;
    uint64_t evaluations, failures;

    double *batch; /* `own_batch`, or the caller's array */
    double *own_batch;
    uint32_t batch_size;
    bool batch_is_pending;
    uint64_t *repeated; /* with re-evaluation: the cell whose entry each row repeats, or 0 */
    uint64_t *told;     /* scratch: the cell of each row that is offered, or 0 */
    abot_entries spare; /* scratch: one entry's descriptors, extras and reports */
};

/* An ask in three steps. Threads may fill different rows at the same time. */
abot_batch abot_elites_next_batch(const abot_elites *elites);
void abot_elites_prepare_batch(abot_elites *elites);
void abot_elites_fill_batch(const abot_elites *elites, size_t first_row, size_t rows);

/* A tell of the pending batch, in which CMA emitters learn side by side on the pool. */
abot_status abot_elites_take_results(abot_elites *elites, const double *scores,
                                     const double *descriptors, const double *extras,
                                     abot_pool *pool, abot_error *error);

/* Fills a row of a re-evaluating emitter with the least evaluated entry of some cells. */
void abot_elites_repeat(const abot_elites *elites, size_t emitter, size_t row, uint64_t offset);

/* Averages a repeated row's result into its entry. NULL means that it failed. */
void abot_elites_revise(abot_elites *elites, size_t row, const abot_entry *result);

/* Checks rows of parameters that come from outside against the bounds. */
abot_status abot_elites_check_parameters(const abot_space *space, const char *subject,
                                         const double *parameters, size_t rows, abot_error *error);

/* The part of a snapshot that follows the settings. Saving cannot fail. */
abot_status abot_elites_pass_state(abot_stream *stream, abot_elites *elites, abot_error *error);

#endif
