/**
 * @file
 * MAP-Elites: building a map by keeping the best behaviour found in each cell of a grid.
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

/** A search and the archive of elites that it fills. */
typedef struct abot_elites abot_elites;

/** How an emitter changes a parameter. Children always stay within the bounds. */
typedef enum abot_emitter_kind {
    ABOT_EMITTER_GAUSSIAN = 0, /**< Adds normal noise, then clips. */
    ABOT_EMITTER_POLYNOMIAL =
        1,                    /**< Takes a step that is mostly small, then clips. Needs bounds. */
    ABOT_EMITTER_DISCRETE = 2 /**< Redraws it among evenly spaced levels. Needs bounds. */
} abot_emitter_kind;

/** A source of candidates, each a mutated copy of an elite. */
typedef struct abot_emitter {
    uint32_t struct_size; /**< Set by abot_emitter_init(). */
    int32_t kind;         /**< An ::abot_emitter_kind. Default Gaussian. */
    uint32_t batch_size;  /**< Its candidates in each batch. Default 256. */
    uint32_t levels; /**< Discrete: values a parameter can take, bounds included. Default 21. */
    /**
     * The parent is the best of this many elites drawn uniformly, up to 1,000. Raise it to improve
     * the best of the map sooner, at some cost in coverage. Default 1.
     */
    uint32_t tournament;
    uint32_t padding; /**< Zero. */
    /**
     * The chance that each parameter is mutated. Default 1, which suits Gaussian noise; for the
     * other kinds, aim to change one or two parameters of each child.
     */
    double rate;
    /**
     * Gaussian: the standard deviation, as a share of each parameter's range, or in the
     * parameters' own units if they have no bounds. Default 0.1.
     */
    double sigma;
    /** Polynomial: the mean step is 1 / (`eta` + 2) of the parameter's range. Default 10. */
    double eta;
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
} abot_batch;

/** Where a search stands. */
typedef struct abot_elites_stats {
    uint32_t struct_size;  /**< `sizeof(abot_elites_stats)`. */
    uint32_t elites;       /**< Cells that are filled. */
    uint64_t cells;        /**< Cells in the grid. */
    uint64_t evaluations;  /**< Candidates told, failures included. */
    uint64_t failures;     /**< Those with a score or descriptor that was not finite. */
    uint64_t out_of_range; /**< Rows told or added that lay off the grid, and went to its edge. */
    double coverage;       /**< `elites` / `cells`. */
    double mean_score;     /**< The elites' mean score; NaN while there are none. */
    double best_score;     /**< Their highest score; NaN while there are none. */
    double qd_score;       /**< The sum of their scores, each less `qd_offset`. */
} abot_elites_stats;

/**
 * Evaluates part of a batch. With a pool, several calls run at once.
 * @param context abot_elites_run_options::context.
 * @param part The candidates.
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

/** Sets every field to its default. `size` is `sizeof *emitter`. @since 0.1 */
ABOT_API void abot_emitter_init(abot_emitter *emitter, size_t size);

/** Sets every option to its default. `size` is `sizeof *options`. @since 0.1 */
ABOT_API void abot_elites_options_init(abot_elites_options *options, size_t size);

/** Sets every option to its default. `size` is `sizeof *options`. @since 0.1 */
ABOT_API void abot_elites_run_options_init(abot_elites_run_options *options, size_t size);

/**
 * Starts a search with an empty archive. NULL options are the defaults. Allocates.
 *
 * `space` is copied. It needs at least one parameter, descriptor ranges, and bins that make fewer
 * than 2^63 cells; only filled cells take memory.
 * @since 0.1
 */
ABOT_API abot_status abot_elites_create(const abot_space *space, const abot_elites_options *options,
                                        abot_elites **elites, abot_error *error);

/** Frees a search. NULL is ignored. @since 0.1 */
ABOT_API void abot_elites_destroy(abot_elites *elites);

/** @} */

/** @name Searching
 * @{ */

/** Gives the next batch. Asking again before telling gives the same one. @since 0.1 */
ABOT_API abot_status abot_elites_ask(abot_elites *elites, abot_batch *batch, abot_error *error);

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
 * @since 0.1
 */
ABOT_API abot_status abot_elites_tell(abot_elites *elites, uint64_t first, const double *scores,
                                      const double *descriptors, size_t count, abot_error *error);

/**
 * Offers behaviours that were evaluated elsewhere, such as another map's. Allocates.
 *
 * They must lie within the parameters' bounds, and do not count as evaluations.
 * @param elites The search.
 * @param map The behaviours, with the search's numbers of parameters and descriptors.
 * @param[out] error The cause of a failure, or NULL.
 * @since 0.1
 */
ABOT_API abot_status abot_elites_add(abot_elites *elites, const abot_map *map, abot_error *error);

/**
 * Asks, evaluates and tells until abot_elites_run_options::evaluations is reached. Allocates.
 * @return ::ABOT_CANCELLED if a callback asked to stop. Another run carries on exactly.
 * @since 0.1
 */
ABOT_API abot_status abot_elites_run(abot_elites *elites, const abot_elites_run_options *options,
                                     abot_error *error);

/** @} */

/** @name Results
 * @{ */

/** Gives the counts and scores, in time proportional to the number of elites. @since 0.1 */
ABOT_API abot_status abot_elites_get_stats(const abot_elites *elites, abot_elites_stats *stats,
                                           abot_error *error);

/** Gives the search's space. Its pointers last as long as the search. @since 0.1 */
ABOT_API abot_status abot_elites_get_space(const abot_elites *elites, abot_space *space,
                                           abot_error *error);

/**
 * Gives the search's options, with any default emitter or start spelt out.
 *
 * Their pointers last as long as the search. Step through `emitters` by `emitter_stride`.
 * @since 0.2
 */
ABOT_API abot_status abot_elites_get_options(const abot_elites *elites,
                                             abot_elites_options *options, abot_error *error);

/**
 * Copies the elites into a new map, in the order in which their cells were filled. Allocates.
 * @since 0.1
 */
ABOT_API abot_status abot_elites_to_map(const abot_elites *elites, abot_map **map,
                                        abot_error *error);

/** @} */

/** @name Snapshots
 * @{ */

/**
 * Saves a search at any point, with a pending batch too. Arguments are as in abot_map_save().
 * @since 0.1
 */
ABOT_API abot_status abot_elites_save(const abot_elites *elites, void *buffer, size_t capacity,
                                      size_t *size, abot_error *error);

/** Resumes a saved search. Allocates. @since 0.1 */
ABOT_API abot_status abot_elites_load(const void *snapshot, size_t size, abot_elites **elites,
                                      abot_error *error);

/** Saves a snapshot, replacing the file atomically. Allocates. @since 0.1 */
ABOT_API abot_status abot_elites_save_file(const abot_elites *elites, const char *path,
                                           abot_error *error);

/** Resumes a search from a snapshot in a file. Allocates. @since 0.1 */
ABOT_API abot_status abot_elites_load_file(const char *path, abot_elites **elites,
                                           abot_error *error);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
