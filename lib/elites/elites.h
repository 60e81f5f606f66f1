/* What the elites module's files share. */
#ifndef ABOT_ELITES_ELITES_H
#define ABOT_ELITES_ELITES_H

#include <adaptbot/elites.h>

#include "base/sized.h"
#include "elites/archive.h"

/* There is no random state: candidate number n draws from a stream of its own, number n. */
struct abot_elites {
    abot_map *empty_map; /* checks, owns and saves the space */
    abot_space space;
    uint64_t seed, initial_samples;
    double qd_offset;
    abot_emitter *emitters;
    uint32_t emitter_count;
    double *start; /* NULL: fresh candidates are drawn uniformly */

    abot_archive archive;
    uint64_t evaluations, failures;

    double *batch;
    uint32_t batch_size;
    bool batch_is_pending;
};

/* The two halves of an ask. Threads may fill different rows at the same time. */
abot_batch abot_elites_next_batch(const abot_elites *elites);
void abot_elites_fill_batch(const abot_elites *elites, size_t first_row, size_t rows);

/* Checks rows of parameters that come from outside against the bounds. */
abot_status abot_elites_check_parameters(const abot_space *space, const char *subject,
                                         const double *parameters, size_t rows, abot_error *error);

#endif
