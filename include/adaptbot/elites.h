/**
 * @file
 * MAP-Elites: building a map by keeping the best behaviour found in each cell of a grid, or
 * near each of a set of centroids.
 *
 * Ask for a batch, evaluate it, tell the results, and repeat; or let abot_elites_run() do so on
 * several threads. The same seed and results give the same map, whatever the number of threads
 * and however often the search is saved and resumed.
 */
#ifndef ADAPTBOT_ELITES_H
#define ADAPTBOT_ELITES_H

#include <adaptbot/map.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ABOT_ELITES_MAX_EMITTERS 10000 /**< The most emitters in a search. */
#define ABOT_ELITES_MAX_BATCH 10000000 /**< The most candidates in a batch, over all emitters. */
#define ABOT_ELITES_MAX_CENTROIDS 10000000 /**< The most centroids in a search. */

/** A search and the archive of elites that it fills. */
typedef struct abot_elites abot_elites;

/** How an emitter makes candidates. They always stay within the bounds. */
typedef enum abot_emitter_kind {
    /** Adds normal noise to an elite, then clips. */
    ABOT_EMITTER_GAUSSIAN = 0,
    /** Takes steps that are mostly small, then clips. Needs bounds. */
    ABOT_EMITTER_POLYNOMIAL = 1,
    /** Redraws parameters among evenly spaced levels. Needs bounds. */
    ABOT_EMITTER_DISCRETE = 2,
    /** Iso+LineDD: Gaussian, plus a normal step along the line to a second elite. */
    ABOT_EMITTER_LINE = 3,
    /** CMA-ME: CMA-ES that seeks empty cells first, then gains on their elites. */
    ABOT_EMITTER_CMA_ME = 4,
    /** CMA-MAE: CMA-ES that seeks gains on thresholds, which rise with each visit. */
    ABOT_EMITTER_CMA_MAE = 5,
    /**
     * Repeats elites unchanged, for noisy tasks. Their scores, descriptors and extras become
     * means, and a newcomer takes a cell only once it has been evaluated as often as the elite.
     */
    ABOT_EMITTER_REEVALUATE = 6
} abot_emitter_kind;

/** A source of candidates. Fields that its kind does not use are checked, then ignored. */
typedef struct abot_emitter {
    uint32_t struct_size; /**< Set by abot_emitter_init(). */
    int32_t kind;         /**< An ::abot_emitter_kind. Default Gaussian. */
    uint32_t batch_size;  /**< Its candidates in each batch. Default 256; 36 suits CMA. */
    uint32_t levels; /**< Discrete: values a parameter can take, bounds included. Default 21. */
    /**
     * The parent is the best of this many elites drawn uniformly, up to 1,000. Raise it to improve
     * the best of the map sooner, at some cost in coverage. Default 1.
     */
    uint32_t tournament;
    uint32_t padding; /**< Zero. */
    /**
     * The chance that each parameter is mutated. Default 1, which suits normal noise; for the
     * polynomial and discrete kinds, aim to change one or two parameters of each child. CMA
     * changes them all.
     */
    double rate;
    /**
     * Gaussian and line: the standard deviation, as a share of each parameter's range, or in the
     * parameters' own units if they have no bounds. CMA: the same, at each restart. Default 0.1.
     */
    double sigma;
    /** Polynomial: the mean step is 1 / (`eta` + 2) of the parameter's range. Default 10. */
    double eta;
    /** Line: the deviation along the line, as a share of its length. Default 0.2. */
    double line_sigma;
    /**
     * CMA: 1 learns a variance for each parameter and no correlations, in time and memory
     * proportional to their number and not its square. Default 0.
     */
    uint32_t separable;
    /**
     * CMA: also restart after so many batches in a row without a gain. Default 0, which restarts
     * only on convergence.
     */
    uint32_t patience;
} abot_emitter;

/** How to search. The arrays are copied. */
typedef struct abot_elites_options {
    uint32_t struct_size;    /**< Set by abot_elites_options_init(). */
    uint32_t emitter_count;  /**< The length of `emitters`; 0 for one default emitter. */
    uint32_t emitter_stride; /**< The bytes between emitters: `sizeof(abot_emitter)` in an array. */
    uint32_t start_count;    /**< The length of `start`: the number of parameters, or 0. */
    uint64_t seed;           /**< Decides every random choice. Default 0. */
    /** How many of the first candidates are fresh, not children of elites. Default 400. */
    uint64_t initial_samples;
    /** Taken from each score in the QD-score. Make it the lowest score possible. Default 0. */
    double qd_offset;
    const abot_emitter *emitters; /**< Their candidates fill each batch in this order. */
    /**
     * Fresh candidates are mutations of this point. If NULL, they are drawn uniformly within the
     * bounds, or are mutations of zero if there are none.
     */
    const double *start;
    /**
     * `centroid_count` rows of descriptors. If NULL, they are spread evenly over the descriptors'
     * ranges, as the seed decides, which takes about a second for 10,000.
     */
    const double *centroids;
    /**
     * If not 0, the space has no bins, and a candidate's cell is that of the nearest centroid by
     * Euclidean distance, the first on a tie.
     */
    uint32_t centroid_count;
    /** An ::abot_isa. Only CMA's candidates depend on it. Default automatic. */
    int32_t isa;
    /**
     * CMA-MAE: the share of the way that a threshold moves to each score above it. Near 0 seeks
     * high scores, and near 1 new cells. Default 0.01.
     */
    double learning_rate;
    /** CMA-MAE: each cell's first threshold. Put it below most scores. Default 0. */
    double threshold_min;
} abot_elites_options;

/** Candidates to evaluate. */
typedef struct abot_batch {
    uint32_t struct_size;      /**< `sizeof(abot_batch)`. */
    uint32_t count;            /**< The number of candidates. */
    uint32_t parameter_count;  /**< The parameters of each. */
    uint32_t descriptor_count; /**< The descriptors to report for each. */
    /** The first candidate's number in the search. Numbers count on from 0, and suit as seeds. */
    uint64_t first;
    const double *parameters; /**< `count` rows of parameters, which last until the tell. */
    const void *padding;      /**< NULL. */
    uint32_t extra_count;     /**< The extras that the space names. @since 1.1 */
    uint32_t extra_padding;   /**< Zero. @since 1.1 */
    /**
     * Where abot_elites_run()'s `evaluate` puts them: a row for each candidate, which starts as
     * NaN. NULL if there are none, and after an ask. @since 1.1
     */
    double *extras;
} abot_batch;

/** Where a search stands. */
typedef struct abot_elites_stats {
    uint32_t struct_size;  /**< `sizeof(abot_elites_stats)`. */
    uint32_t elites;       /**< Cells that are filled. */
    uint64_t cells;        /**< Cells in the grid, or centroids. */
    uint64_t evaluations;  /**< Candidates told, failures included. */
    uint64_t failures;     /**< Those with a score or descriptor that was not finite. */
    uint64_t out_of_range; /**< Rows told or added that lay outside the descriptors' ranges. */
    double coverage;       /**< `elites` / `cells`. */
    double mean_score;     /**< The elites' mean score; NaN while there are none. */
    double best_score;     /**< Their highest score; NaN while there are none. */
    double qd_score;       /**< The sum of their scores, each less `qd_offset`. */
    uint64_t restarts;     /**< Times that a CMA emitter has given up its distribution. */
} abot_elites_stats;

/**
 * Evaluates part of a batch. With a pool, several calls run at once.
 * @param context abot_elites_run_options::context.
 * @param part The candidates, and room for their extras.
 * @param worker The thread, below abot_pool_threads(): an index for one simulator each.
 * @param[out] scores One for each candidate. They start as NaN, which marks a failure.
 * @param[out] descriptors A row for each candidate.
 * @return 0 to go on, or anything else to cancel the run and leave the whole batch pending.
 */
typedef int (*abot_elites_evaluate_fn)(void *context, const abot_batch *part, uint32_t worker,
                                       double *scores, double *descriptors);

/**
 * Called after each batch, on the thread that called abot_elites_run().
 *
 * It may read or save the search, but not change it.
 * @return 0 to go on, or anything else to cancel the run.
 */
typedef int (*abot_elites_progress_fn)(void *context, const abot_elites *elites);

/** How abot_elites_run() evaluates. Of these, only `evaluations` affects the map. */
typedef struct abot_elites_run_options {
    uint32_t struct_size; /**< Set by abot_elites_run_options_init(). */
    /** The most candidates in one call of `evaluate`. Use 1 if each is slow. Default 16. */
    uint32_t part_size;
    /** Stop once the search has told this many in all, rounded up to whole batches. */
    uint64_t evaluations;
    abot_elites_evaluate_fn evaluate; /**< Required. */
    abot_elites_progress_fn progress; /**< Optional. */
    void *context;                    /**< Passed to both callbacks. */
    abot_pool *pool;                  /**< Threads to evaluate on, or NULL. */
} abot_elites_run_options;

/** @name Setting up
 * @{ */

/** Sets every field to its default. `size` is `sizeof *emitter`. @since 1.0 */
ABOT_API void abot_emitter_init(abot_emitter *emitter, size_t size);

/** Sets every option to its default. `size` is `sizeof *options`. @since 1.0 */
ABOT_API void abot_elites_options_init(abot_elites_options *options, size_t size);

/** Sets every option to its default. `size` is `sizeof *options`. @since 1.0 */
ABOT_API void abot_elites_run_options_init(abot_elites_run_options *options, size_t size);

/**
 * Starts a search with an empty archive. NULL options are the defaults. Allocates.
 *
 * `space` is copied. It needs at least one parameter, descriptor ranges, and either centroids in
 * the options or bins that make fewer than 2^63 cells; only filled cells take memory.
 * @return ::ABOT_ERROR_MEMORY if the batch, the centroids and the emitters' covariances together
 * need more than the machine has.
 * @since 1.0
 */
ABOT_API abot_status abot_elites_create(const abot_space *space, const abot_elites_options *options,
                                        abot_elites **elites, abot_error *error);

/** Frees a search. NULL is ignored. @since 1.0 */
ABOT_API void abot_elites_destroy(abot_elites *elites);

/** @} */

/** @name Searching
 * @{ */

/** Gives the next batch. Asking again before telling gives the same one. @since 1.0 */
ABOT_API abot_status abot_elites_ask(abot_elites *elites, abot_batch *batch, abot_error *error);

/**
 * Like abot_elites_ask(), but keeps the batch in the caller's array, which saves copying it out.
 * @param elites The search.
 * @param[out] parameters Gets the candidates. The search reads them there, so the array must last,
 * unchanged, until they are told or asked into another. After that it is the caller's again.
 * @param length The numbers in `parameters`: the batch's size times the number of parameters.
 * @param[out] batch Describes the batch.
 * @param[out] error The cause of a failure, or NULL.
 * @since 1.0
 */
ABOT_API abot_status abot_elites_ask_into(abot_elites *elites, double *parameters, size_t length,
                                          abot_batch *batch, abot_error *error);

/**
 * Reports the pending batch's results. Allocates as the archive grows.
 *
 * A candidate takes a cell that is empty or holds a lower score, so the earlier wins a tie. One
 * whose score or any descriptor is NaN, infinite or beyond ±1e100 counts as a failure.
 * @param elites The search.
 * @param first The batch's abot_batch::first, so that no batch is told twice.
 * @param scores One for each candidate.
 * @param descriptors A row for each candidate.
 * @param count The batch's abot_batch::count.
 * @param[out] error The cause of a failure, or NULL.
 * @since 1.0
 */
ABOT_API abot_status abot_elites_tell(abot_elites *elites, uint64_t first, const double *scores,
                                      const double *descriptors, size_t count, abot_error *error);

/**
 * Like abot_elites_tell(), with a row of abot_space::extra_count `extras` for each candidate.
 *
 * An elite keeps those that it came with. They may be infinite, or NaN where unknown, which does
 * not make a failure. NULL, like abot_elites_tell(), leaves them all NaN. Allocates.
 * @since 1.1
 */
ABOT_API abot_status abot_elites_tell_with_extras(abot_elites *elites, uint64_t first,
                                                  const double *scores, const double *descriptors,
                                                  const double *extras, size_t count,
                                                  abot_error *error);

/**
 * Offers behaviours that were evaluated elsewhere, such as another map's. Allocates.
 *
 * They must lie within the parameters' bounds, and do not count as evaluations. Each of the
 * search's extras is the map's of the same name, or NaN if it has none.
 * @param elites The search.
 * @param map The behaviours, with the search's numbers of parameters and descriptors.
 * @param[out] error The cause of a failure, or NULL.
 * @since 1.0
 */
ABOT_API abot_status abot_elites_add(abot_elites *elites, const abot_map *map, abot_error *error);

/**
 * Asks, evaluates and tells until abot_elites_run_options::evaluations is reached. Allocates.
 * @return ::ABOT_CANCELLED if a callback asked to stop. Another run carries on exactly.
 * @since 1.0
 */
ABOT_API abot_status abot_elites_run(abot_elites *elites, const abot_elites_run_options *options,
                                     abot_error *error);

/** @} */

/** @name Results
 * @{ */

/** Gives the counts and scores, in time proportional to the number of elites. @since 1.0 */
ABOT_API abot_status abot_elites_get_stats(const abot_elites *elites, abot_elites_stats *stats,
                                           abot_error *error);

/** Gives the search's space. Its pointers last as long as the search. @since 1.0 */
ABOT_API abot_status abot_elites_get_space(const abot_elites *elites, abot_space *space,
                                           abot_error *error);

/**
 * Gives the search's options, with any default emitter, start or centroids spelt out.
 *
 * Their pointers last as long as the search. Step through `emitters` by `emitter_stride`.
 * @since 1.0
 */
ABOT_API abot_status abot_elites_get_options(const abot_elites *elites,
                                             abot_elites_options *options, abot_error *error);

/**
 * Copies the elites into a new map, in the order in which their cells were filled. Allocates.
 *
 * When re-evaluation empties a cell, the last row takes its place.
 * @since 1.0
 */
ABOT_API abot_status abot_elites_to_map(const abot_elites *elites, abot_map **map,
                                        abot_error *error);

/** @} */

/** @name Snapshots
 * @{ */

/**
 * Saves a search at any point, with a pending batch too. Arguments are as in abot_map_save().
 * @since 1.0
 */
ABOT_API abot_status abot_elites_save(const abot_elites *elites, void *buffer, size_t capacity,
                                      size_t *size, abot_error *error);

/** Resumes a saved search. Allocates. @since 1.0 */
ABOT_API abot_status abot_elites_load(const void *snapshot, size_t size, abot_elites **elites,
                                      abot_error *error);

/** Saves a snapshot, replacing the file atomically. Allocates. @since 1.0 */
ABOT_API abot_status abot_elites_save_file(const abot_elites *elites, const char *path,
                                           abot_error *error);

/** Resumes a search from a snapshot in a file. Allocates. @since 1.0 */
ABOT_API abot_status abot_elites_load_file(const char *path, abot_elites **elites,
                                           abot_error *error);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
