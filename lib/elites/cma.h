/*
 * One emitter's CMA-ES, after Hansen's "The CMA Evolution Strategy: A Tutorial". It samples through
 * a Cholesky factor, not eigenvectors, as in Krause, Arbonès and Igel's "CMA-ES with Optimal
 * Covariance Update and Storage Complexity". Steps are in units of sigma times a parameter's range.
 */
#ifndef ABOT_ELITES_CMA_H
#define ABOT_ELITES_CMA_H

#include <adaptbot/elites.h>

#include "elites/step.h"

/* Rows and columns are padded with zeros to a multiple of this, whatever the instruction set. */
enum {
    ABOT_CMA_PADDING = 16
};

/* A candidate's merit: by tier, then by gain. */
typedef struct abot_rank {
    double gain;
    int32_t tier;
    uint32_t index; /* among its emitter's candidates */
} abot_rank;

enum {
    ABOT_TIER_FAILED,
    ABOT_TIER_SCORED,
    ABOT_TIER_NEW_CELL
};

typedef struct abot_cma abot_cma;

/* Only the upper triangles of the matrices mean anything; the factor's lower one is zero. */
typedef struct abot_cma_kernel {
    /* Turns rows of independent normal numbers into steps of the full covariance. */
    void (*correlate)(const abot_cma *cma, double *rows, size_t count);
    /* The reverse, for one row. */
    void (*whiten)(const abot_cma *cma, double *row);
    /* covariance = kept * covariance + the outer products of the first `count` rows of `steps`. */
    void (*blend)(abot_cma *cma, double kept, size_t count);
    /* Brings the factor up to date. Fails if the covariance is not positive definite. */
    bool (*factorise)(abot_cma *cma);
} abot_cma_kernel;

ABOT_DECLARE_KERNEL(abot_cma_kernel, abot_cma_kernel);

struct abot_cma {
    const abot_cma_kernel *kernel;
    const abot_emitter *emitter;
    const abot_box *box;
    size_t size, stride, parents;
    double *weights;
    double effective_parents, path_rate, sigma_rate, rank_one_rate, rank_mu_rate, damping;
    uint32_t factor_gap; /* batches between factorisations */

    uint64_t restarts;
    bool is_running; /* what follows means nothing until it is */
    uint64_t batches;
    uint32_t idle_batches;
    double sigma;
    double *mean, *path, *sigma_path;
    double *covariance, *factor; /* a single row, the diagonal, if separable */

    abot_rank *ranks; /* for the caller to fill before abot_cma_learn() */
    double *steps, *shift;
    void *memory;
};

static inline bool abot_emitter_is_cma(const abot_emitter *emitter) {
    return emitter->kind == ABOT_EMITTER_CMA_ME || emitter->kind == ABOT_EMITTER_CMA_MAE;
}

uint64_t abot_cma_bytes(const abot_emitter *emitter, size_t parameters);
abot_status abot_cma_allocate(abot_cma *cma, const abot_emitter *emitter, const abot_box *box,
                              int32_t isa, abot_error *error);

/* Starts afresh around whatever `mean` holds. */
void abot_cma_start(abot_cma *cma);

/* Turns rows of independent normal numbers into candidates. Threads may share a strategy. */
void abot_cma_sample(const abot_cma *cma, double *rows, size_t count);

/* Moves towards the better half of the emitter's candidates. It may then stop running. */
void abot_cma_learn(abot_cma *cma, const double *candidates);

#endif
