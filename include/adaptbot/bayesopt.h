/**
 * @file
 * Bayesian optimisation: finding the highest score within bounds, in few trials and with no map.
 *
 * Ask for a trial, run it, tell the result, and repeat until ask returns ::ABOT_DONE. Trials,
 * results and the reasons to stop are those of recovery.h. Here a trial's `row` is its place among
 * the trials, it has no `descriptors`, and its `risk` is 0, as none is predicted. The next trial
 * depends only on the options and on the trials so far, told or pending.
 *
 * Parameters may be integers, categories or logarithmic: see ::abot_parameter_kind. Trials may
 * measure constraints: see abot_bayesopt_tell_constrained(). Several robots may run trials at once:
 * see abot_bayesopt_ask_another().
 *
 * Only abot_bayesopt_create(), abot_bayesopt_load() and the two file functions allocate.
 */
#ifndef ADAPTBOT_BAYESOPT_H
#define ADAPTBOT_BAYESOPT_H

#include <adaptbot/gp.h>
#include <adaptbot/recovery.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ABOT_BAYESOPT_MAX_TRIALS 10000    /**< The highest abot_bayesopt_options::max_trials. */
#define ABOT_BAYESOPT_MAX_PARAMETERS 1000 /**< The most parameters. */
#define ABOT_BAYESOPT_MAX_CATEGORIES 1000 /**< The most, of all parameters together. @since 1.1 */
#define ABOT_BAYESOPT_MAX_CONSTRAINTS 100 /**< The most constraints. @since 1.1 */

/** One search of a box of parameters. */
typedef struct abot_bayesopt abot_bayesopt;

/** What the next trial maximises. */
typedef enum abot_acquisition {
    ABOT_ACQUISITION_EI = 0,  /**< The expected improvement on the best trial. */
    ABOT_ACQUISITION_UCB = 1, /**< The predicted score plus `kappa` standard deviations. */
    ABOT_ACQUISITION_PI = 2   /**< The probability of improving on the best trial by `margin`. */
} abot_acquisition;

/** The values that a parameter takes, both bounds included. Each is a `double`. @since 1.1 */
typedef enum abot_parameter_kind {
    ABOT_PARAMETER_REAL = 0,        /**< Any number. */
    ABOT_PARAMETER_LOG = 1,         /**< A positive number, searched by its logarithm. */
    ABOT_PARAMETER_INTEGER = 2,     /**< A whole number, from -1e15 to 1e15. */
    ABOT_PARAMETER_LOG_INTEGER = 3, /**< A positive whole number, searched by its logarithm. */
    ABOT_PARAMETER_CATEGORICAL = 4  /**< A whole number that stands for a choice, in no order. */
} abot_parameter_kind;

/** How to search. */
typedef struct abot_bayesopt_options {
    uint32_t struct_size; /**< Set by abot_bayesopt_options_init(). */
    uint32_t max_trials;  /**< The budget, falls and added trials included. Default 100. */
    /** Trials, added ones included, spread at random before the model chooses. Default 10. */
    uint32_t initial_trials;
    int32_t acquisition; /**< An ::abot_acquisition. Default expected improvement. */
    int32_t kernel;      /**< An ::abot_gp_kernel. Default Matérn 5/2. */
    /**
     * A sum of ::abot_gp_fitted flags: the hyperparameters that are fitted to the trials. The rest
     * stay as given below, so 0 fixes them all. Default ::ABOT_GP_FIT_ALL.
     */
    uint32_t fitted;
    /**
     * An ::abot_scale: the units of the hyperparameters and of `margin`. Relative, the default,
     * measures each parameter in its range, and scores in standard deviations from their average.
     */
    int32_t scale;
    /** An ::abot_fall_mode. Automatic, the default, counts a fall as the worst score measured. */
    int32_t fall_mode;
    /** 1 lets a measured point be suggested again, to average out noise. Default 0. */
    uint32_t allow_repeats;
    uint32_t has_target; /**< 1 stops the search once `target` is reached. Default 0. */
    /**
     * Random points that each ask rates before it climbs from the best of them, up to 1,000,000.
     * Lower it to ask sooner. Default 2,000.
     */
    uint32_t candidates;
    int32_t isa;   /**< An ::abot_isa. Default automatic. */
    uint64_t seed; /**< Decides every random choice. Default 0. */

    double length_scale;    /**< The distance over which scores correlate. Default 0.5. */
    double signal_variance; /**< The variance of scores about `mean` before any trial. Default 1. */
    double noise;           /**< The variance of a measurement. Default 0.001. */
    double mean;            /**< The score expected far from every trial. Default 0. */
    double kappa;           /**< UCB: raise it to explore more. Default 2. */
    double margin;          /**< PI: raise it to explore more. Default 0.01. */
    double target;          /**< The score that is enough, in its own units. See `has_target`. */
    double fall_score;      /**< The score of a fall, in its own units. See `fall_mode`. */

    /** Numbers measured with each score, which must be at most 0. Default none. @since 1.1 */
    uint32_t constraint_count;
    /** Give up, as too risky, after this many falls in a row. Default 0, never. @since 1.1 */
    uint32_t max_falls_in_a_row;
    uint32_t kind_count; /**< The length of `kinds`: the parameters, or 0. @since 1.1 */
    uint32_t padding;    /**< 0. */
    /** Each parameter's ::abot_parameter_kind, or NULL if all are real. Copied. @since 1.1 */
    const int32_t *kinds;
    /**
     * Text of your own to keep in snapshots, up to a million bytes, or NULL. It is copied. Python
     * keeps the parameters' names and choices here. @since 1.1
     */
    const char *notes;
} abot_bayesopt_options;

/** Where a search stands. */
typedef struct abot_bayesopt_stats {
    uint32_t struct_size; /**< `sizeof(abot_bayesopt_stats)`. */
    int32_t stop;    /**< An ::abot_stop, other than good enough. None while a trial is pending. */
    uint32_t trials; /**< Trials that were measured or fell, told or added. */
    uint32_t falls;  /**< Those that fell. */
    uint32_t parameter_count; /**< The parameters of each. */
    uint32_t has_best;        /**< 1 if abot_bayesopt_get_best() has an answer. */
    uint64_t pending_id;      /**< The oldest trial that waits for its result, or 0. */
    uint32_t pending;         /**< How many wait. @since 1.1 */
    uint32_t feasible;        /**< Measured trials that met every constraint. @since 1.1 */
} abot_bayesopt_stats;

/** @name Setting up
 * @{ */

/** Sets every option to its default. `size` is `sizeof *options`. @since 1.0 */
ABOT_API void abot_bayesopt_options_init(abot_bayesopt_options *options, size_t size);

/**
 * Starts a search of `parameter_count` parameters, each from its `lower` to its `upper` bound.
 * Equal bounds hold a parameter there. The bounds are copied. NULL options are the defaults.
 * Allocates all it will need.
 * @since 1.0
 */
ABOT_API abot_status abot_bayesopt_create(const double *lower, const double *upper,
                                          size_t parameter_count,
                                          const abot_bayesopt_options *options,
                                          abot_bayesopt **bayesopt, abot_error *error);

/** Frees a search. NULL is ignored. @since 1.0 */
ABOT_API void abot_bayesopt_destroy(abot_bayesopt *bayesopt);

/** @} */

/** @name Searching
 * @{ */

/**
 * Chooses the next trial, which is where a search spends its time. Asking again before telling
 * gives the same one, or the oldest if several are pending. Its `predicted` and `sd` are NaN if the
 * model did not choose it.
 * @return ::ABOT_DONE, leaving `trial` alone, if the search has ended.
 * @since 1.0
 */
ABOT_API abot_status abot_bayesopt_ask(abot_bayesopt *bayesopt, abot_trial *trial,
                                       abot_error *error);

/**
 * Chooses a trial for another robot, away from those that are pending, which stay so.
 *
 * Its `parameters` last until it is told, whatever is asked meanwhile. Results may come in any
 * order, so its `row` is only where it would stand if they came in order.
 * @return ::ABOT_DONE, leaving `trial` alone, if the search needs no trial beyond those pending.
 * @since 1.1
 */
ABOT_API abot_status abot_bayesopt_ask_another(abot_bayesopt *bayesopt, abot_trial *trial,
                                               abot_error *error);

/**
 * Reports a pending trial's result. After a lost one, the next ask gives its point a new id.
 *
 * Any other `id`, and a measured score that is not finite, are refused.
 * @since 1.0
 */
ABOT_API abot_status abot_bayesopt_tell(abot_bayesopt *bayesopt, uint64_t id,
                                        const abot_result *result, abot_error *error);

/**
 * Like abot_bayesopt_tell(), with the value that was measured of each constraint.
 *
 * The trial is feasible if none is above 0. They are not read if it fell or was lost.
 * @since 1.1
 */
ABOT_API abot_status abot_bayesopt_tell_constrained(abot_bayesopt *bayesopt, uint64_t id,
                                                    const abot_result *result,
                                                    const double *constraints,
                                                    size_t constraint_count, abot_error *error);

/**
 * Records a trial that was run elsewhere, within the bounds, and was measured or fell.
 *
 * It takes the next id and counts against `max_trials`. A pending trial stays pending.
 * @since 1.0
 */
ABOT_API abot_status abot_bayesopt_add(abot_bayesopt *bayesopt, const double *parameters,
                                       size_t parameter_count, const abot_result *result,
                                       abot_error *error);

/** Like abot_bayesopt_add(), with constraints as in abot_bayesopt_tell_constrained(). @since 1.1 */
ABOT_API abot_status abot_bayesopt_add_constrained(abot_bayesopt *bayesopt,
                                                   const double *parameters, size_t parameter_count,
                                                   const abot_result *result,
                                                   const double *constraints,
                                                   size_t constraint_count, abot_error *error);

/**
 * Takes back the last tell or add. It may be repeated back to the start.
 *
 * Which trial is then pending, and under what id, is as in abot_recovery_undo(). Once
 * abot_bayesopt_ask_another() has given a trial, others that are pending stay so, and a lost trial
 * is pending again unless it has been given a new id.
 * @since 1.0
 */
ABOT_API abot_status abot_bayesopt_undo(abot_bayesopt *bayesopt, abot_error *error);

/** @} */

/** @name Results
 * @{ */

/**
 * Gives the trial with the highest measured score, the earlier on a tie. Either output may be NULL.
 *
 * A point measured several times counts once, as its first trial with the mean of its scores. A
 * point that ever fell, or broke a constraint, does not count.
 * @return ::ABOT_ERROR_STATE if no trial counts.
 * @since 1.0
 */
ABOT_API abot_status abot_bayesopt_get_best(const abot_bayesopt *bayesopt, abot_trial *trial,
                                            abot_result *result, abot_error *error);

/**
 * Gives a past trial, by an `index` below abot_bayesopt_stats::trials. Either output may be NULL.
 * @since 1.0
 */
ABOT_API abot_status abot_bayesopt_get_trial(const abot_bayesopt *bayesopt, uint32_t index,
                                             abot_trial *trial, abot_result *result,
                                             abot_error *error);

/** Gives a pending trial, oldest first, by an `index` below abot_bayesopt_stats::pending.
 * @since 1.1 */
ABOT_API abot_status abot_bayesopt_get_pending(const abot_bayesopt *bayesopt, uint32_t index,
                                               abot_trial *trial, abot_error *error);

/** Copies the constraints of the past trial whose `row` is `index`; NaN if it fell. @since 1.1 */
ABOT_API abot_status abot_bayesopt_get_constraints(const abot_bayesopt *bayesopt, uint32_t index,
                                                   double *constraints, size_t constraint_count,
                                                   abot_error *error);

/** Gives the counts of trials and the reason for stopping. @since 1.0 */
ABOT_API abot_status abot_bayesopt_get_stats(const abot_bayesopt *bayesopt,
                                             abot_bayesopt_stats *stats, abot_error *error);

/** Gives the options that the search was created with. Pointers last as it does. @since 1.0 */
ABOT_API abot_status abot_bayesopt_get_options(const abot_bayesopt *bayesopt,
                                               abot_bayesopt_options *options, abot_error *error);

/** Copies the bounds into two arrays of `parameter_count` numbers. @since 1.0 */
ABOT_API abot_status abot_bayesopt_get_bounds(const abot_bayesopt *bayesopt, double *lower,
                                              double *upper, size_t parameter_count,
                                              abot_error *error);

/**
 * Gives the predicted score of `count` rows of `parameter_count` parameters, and its variance
 * without measurement noise. Either output may be NULL. It changes no later trial.
 * @since 1.0
 */
ABOT_API abot_status abot_bayesopt_predict(abot_bayesopt *bayesopt, const double *parameters,
                                           size_t count, size_t parameter_count, double *means,
                                           double *variances, abot_error *error);

/** @} */

/** @name Snapshots
 * @{ */

/** Saves a search at any point, with pending trials too, as abot_map_save() does. @since 1.0 */
ABOT_API abot_status abot_bayesopt_save(const abot_bayesopt *bayesopt, void *buffer,
                                        size_t capacity, size_t *size, abot_error *error);

/** Resumes a saved search. Allocates. @since 1.0 */
ABOT_API abot_status abot_bayesopt_load(const void *snapshot, size_t size, abot_bayesopt **bayesopt,
                                        abot_error *error);

/** Saves a snapshot, replacing the file atomically. Allocates. @since 1.0 */
ABOT_API abot_status abot_bayesopt_save_file(const abot_bayesopt *bayesopt, const char *path,
                                             abot_error *error);

/** Resumes a search from a snapshot in a file. Allocates. @since 1.0 */
ABOT_API abot_status abot_bayesopt_load_file(const char *path, abot_bayesopt **bayesopt,
                                             abot_error *error);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
