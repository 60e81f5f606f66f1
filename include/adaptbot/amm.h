/**
 * @file
 * Augmented Markov Models: what a robot does, in what order and for how long, learned as it runs.
 *
 * This is the model of Goldberg and Matarić. A *symbol* is any 64-bit number that stands for a
 * behaviour, or for a set of them with a bit each. A *visit* is an unbroken stretch of one symbol.
 * Each symbol has a *state*, which is split when what came before it predicts what comes next.
 * States are numbered from 0 as they appear, and keep their numbers.
 *
 * Only abot_amm_create(), abot_amm_load(), abot_amm_first_passage() and the two file functions
 * allocate. Nothing else takes a lock or does I/O either.
 */
#ifndef ADAPTBOT_AMM_H
#define ADAPTBOT_AMM_H

#include <adaptbot/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ABOT_AMM_MAX_SYMBOLS 1024     /**< The limit of abot_amm_options::max_symbols. */
#define ABOT_AMM_MAX_ORDER 8          /**< The limit of abot_amm_options::order. */
#define ABOT_AMM_MAX_SPLITS 1024      /**< The limit of abot_amm_options::max_splits. */
#define ABOT_AMM_MAX_CONTEXTS 4194304 /**< The limit of abot_amm_options::max_contexts. */
#define ABOT_AMM_NO_STATE 4294967295U /**< Stands where there is no state. */

/** One model. */
typedef struct abot_amm abot_amm;

/** How to learn, and in how much memory. */
typedef struct abot_amm_options {
    uint32_t struct_size; /**< Set by abot_amm_options_init(). */
    /** Different symbols. Memory grows with its square, and one more is refused. Default 32. */
    uint32_t max_symbols;
    /** The visits that a state may remember, its own included. 1 never splits. Default 3. */
    uint32_t order;
    /** States beyond one a symbol. When they run out, splitting stops. Default 128. */
    uint32_t max_splits;
    /**
     * Different runs of three or more visits that are counted. When they run out, new runs go
     * uncounted and split nothing; symbols and pairs are always counted. Default 4,096.
     */
    uint32_t max_contexts;
    uint32_t padding; /**< 0. */
    /** The chance of ever splitting a state that needs no splitting, roughly. Default 0.05. */
    double significance;
} abot_amm_options;

/** Where a model stands. */
typedef struct abot_amm_stats {
    uint32_t struct_size;  /**< `sizeof(abot_amm_stats)`. */
    uint32_t symbol_count; /**< Different symbols seen. */
    uint32_t state_count;  /**< States: one for each symbol and each split. */
    uint32_t state;        /**< That of the visit under way, or ::ABOT_AMM_NO_STATE. */
    uint32_t full;         /**< 1 if `max_splits` or `max_contexts` has run out. */
    uint32_t padding;      /**< 0. */
    uint64_t visits;       /**< Visits that have ended. */
    double time;           /**< Their total length. */
    /** The symbols in the order in which they appeared. It lasts as long as the model. */
    const uint64_t *symbols;
    const void *pointer_padding; /**< NULL. */
} abot_amm_stats;

/** A state, or all the states of a symbol together. Its statistics are of visits that ended. */
typedef struct abot_amm_state {
    uint32_t struct_size; /**< `sizeof(abot_amm_state)`. */
    uint32_t depth;       /**< How much of `history` is set. */
    /**
     * Its symbol, then those before it, the latest first. A visit belongs to the state with the
     * longest history that fits.
     */
    uint64_t history[8];
    uint64_t entries; /**< Visits that began. 0 if deeper states have taken them all. */
    uint64_t visits;  /**< Visits that ended. With none, its dwell and transitions are unknown. */
    double mean;      /**< The mean dwell, or 0. */
    double variance;  /**< The dwell's sample variance, or 0. */
    double stay;      /**< The chance of staying for another unit of time: 1 - 1/`mean`, or 0. */
    double share;     /**< Its share of all the time. */
} abot_amm_state;

/** A way from a state to another, along one link or several. */
typedef struct abot_amm_link {
    uint32_t struct_size; /**< `sizeof(abot_amm_link)`. */
    uint32_t to;          /**< The state where it ends. */
    uint64_t count;       /**< How often it was taken. */
    double probability;   /**< That of its last link, given the rest; 0 if unknown. */
    double total;         /**< The time then spent in `to`. */
    double squares;       /**< The sum of the squares of those dwells. */
} abot_amm_link;

/** Whether two models differ. Each p-value assumes independent visits, and is 1 with no data. */
typedef struct abot_amm_difference {
    uint32_t struct_size;      /**< `sizeof(abot_amm_difference)`. */
    uint32_t unshared_symbols; /**< Symbols that only one of them has seen. */
    double transitions_p;      /**< For the same chances of each next symbol. */
    double durations_p;        /**< For the same mean dwell in each symbol. */
    double p_value;            /**< For both together. */
} abot_amm_difference;

/** The words for symbols and times in text. Wherever it is taken, NULL means numbers. */
typedef struct abot_amm_labels {
    uint32_t struct_size; /**< `sizeof(abot_amm_labels)`. */
    /** 0 if symbol i is `names[i]`; 1 if its bit i is, so that a symbol reads "avoid+home". */
    uint32_t as_sets;
    uint64_t count;           /**< The number of names. What has no name is shown as a number. */
    const char *const *names; /**< UTF-8. */
    const char *time_unit;    /**< NULL is "s". */
} abot_amm_labels;

/** @name Setting up
 * @{ */

/** Sets every option to its default. `size` is `sizeof *options`. @since 1.0 */
ABOT_API void abot_amm_options_init(abot_amm_options *options, size_t size);

/** Creates an empty model. NULL options are the defaults. Allocates, once. @since 1.0 */
ABOT_API abot_status abot_amm_create(const abot_amm_options *options, abot_amm **amm,
                                     abot_error *error);

/** Gives the bytes that abot_amm_init() needs. @since 1.0 */
ABOT_API abot_status abot_amm_size(const abot_amm_options *options, size_t *size,
                                   abot_error *error);

/**
 * Starts an empty model in the caller's memory, which is aligned to ::ABOT_ALIGNMENT and must not
 * move. It needs no destroying.
 * @since 1.0
 */
ABOT_API abot_status abot_amm_init(void *memory, size_t memory_size,
                                   const abot_amm_options *options, abot_amm **amm,
                                   abot_error *error);

/** Frees a model. NULL, and a model in the caller's memory, are ignored. @since 1.0 */
ABOT_API void abot_amm_destroy(abot_amm *amm);

/** @} */

/** @name Learning
 * @{ */

/**
 * Adds `duration` of a symbol: 1 for a tick, or a whole visit's length, in any one unit.
 *
 * The same symbol again lengthens the visit. A visit ends when another symbol comes.
 * @return ::ABOT_ERROR_LIMIT for one symbol more than `max_symbols`.
 * @since 1.0
 */
ABOT_API abot_status abot_amm_update(abot_amm *amm, uint64_t symbol, double duration,
                                     abot_error *error);

/** Does `count` updates, or none if one would fail. NULL durations are all 1. @since 1.0 */
ABOT_API abot_status abot_amm_update_many(abot_amm *amm, const uint64_t *symbols,
                                          const double *durations, size_t count, abot_error *error);

/** Marks a gap: the visit under way is dropped, and the next follows nothing. @since 1.0 */
ABOT_API abot_status abot_amm_interrupt(abot_amm *amm, abot_error *error);

/** @} */

/** @name Asking
 * @{ */

/** Gives the symbols, the counts and the current state. @since 1.0 */
ABOT_API abot_status abot_amm_get_stats(const abot_amm *amm, abot_amm_stats *stats,
                                        abot_error *error);

/** Describes state number `index`. @since 1.0 */
ABOT_API abot_status abot_amm_get_state(const abot_amm *amm, uint32_t index, abot_amm_state *state,
                                        abot_error *error);

/** Describes a symbol as if it had never been split. One never seen has no visits. @since 1.0 */
ABOT_API abot_status abot_amm_get_symbol(const abot_amm *amm, uint64_t symbol,
                                         abot_amm_state *state, abot_error *error);

/**
 * Describes the way from a state through 1 or 2 symbols: a link, or a two-link transition.
 *
 * A way never taken has a count of 0, and one to an unknown symbol ends in ::ABOT_AMM_NO_STATE.
 * Two-link transitions from a state as deep as the order are counted from when it was split off.
 * @since 1.0
 */
ABOT_API abot_status abot_amm_get_link(const abot_amm *amm, uint32_t from, const uint64_t *symbols,
                                       size_t count, abot_amm_link *link, abot_error *error);

/**
 * Gives the chance that each of abot_amm_stats::symbols is the next visit's, from a state.
 * @return ::ABOT_ERROR_STATE if the state was never left, so that its transitions are unknown.
 * @since 1.0
 */
ABOT_API abot_status abot_amm_predict(const abot_amm *amm, uint32_t from, double *probabilities,
                                      size_t symbol_count, abot_error *error);

/**
 * Gives the natural logarithm of the chance of a sequence's changes, given its first symbol.
 *
 * Repeats are passed over. Each state gets one imagined exit, shared among the other symbols and
 * the unknown one, so the result is finite.
 * @since 1.0
 */
ABOT_API abot_status abot_amm_log_likelihood(const abot_amm *amm, const uint64_t *symbols,
                                             size_t count, double *log_likelihood,
                                             abot_error *error);

/**
 * Gives, for each state, the mean and variance of the time from entering it to the next entry into
 * `target`. Both are infinite where the model may never get there. Allocates.
 * @since 1.0
 */
ABOT_API abot_status abot_amm_first_passage(const abot_amm *amm, uint64_t target, double *means,
                                            double *variances, size_t state_count,
                                            abot_error *error);

/** Tests whether two models, of separate data, differ. Splits play no part. @since 1.0 */
ABOT_API abot_status abot_amm_compare(const abot_amm *first, const abot_amm *second,
                                      abot_amm_difference *difference, abot_error *error);

/**
 * Draws visits, with dwells from the gamma distribution of each state's mean and variance.
 * @param amm The model.
 * @param random The stream to draw from.
 * @param[in,out] state That of the first visit; then that of the visit after the last.
 * @param[out] symbols Each visit's symbol.
 * @param[out] durations Each visit's dwell.
 * @param count The visits wanted.
 * @param[out] drawn Those drawn: fewer on reaching a state that was never left.
 * @param[out] error The cause of a failure, or NULL.
 * @since 1.0
 */
ABOT_API abot_status abot_amm_sample(const abot_amm *amm, abot_random *random, uint32_t *state,
                                     uint64_t *symbols, double *durations, size_t count,
                                     size_t *drawn, abot_error *error);

/** @} */

/** @name Text
 * @{ */

/** Writes a symbol's name, or its start, with `?` for control characters. @since 1.0 */
ABOT_API abot_status abot_amm_name_symbol(const abot_amm_labels *labels, uint64_t symbol,
                                          char *buffer, size_t capacity, abot_error *error);

/**
 * Writes the model in Graphviz's DOT language. `size` gets the bytes needed, with the final NUL;
 * a NULL buffer only asks for that.
 * @since 1.0
 */
ABOT_API abot_status abot_amm_to_dot(const abot_amm *amm, const abot_amm_labels *labels,
                                     char *buffer, size_t capacity, size_t *size,
                                     abot_error *error);

/** @} */

/** @name Snapshots
 * @{ */

/** Saves a model, in mid-visit too. Arguments are as in abot_map_save(). @since 1.0 */
ABOT_API abot_status abot_amm_save(const abot_amm *amm, void *buffer, size_t capacity, size_t *size,
                                   abot_error *error);

/** Resumes a saved model. Allocates. @since 1.0 */
ABOT_API abot_status abot_amm_load(const void *snapshot, size_t size, abot_amm **amm,
                                   abot_error *error);

/**
 * Resumes a saved model in the caller's memory, of the size that abot_amm_init() took.
 *
 * A failure leaves the memory as it was. Checking first takes time in the square of the runs that
 * the model has counted, so open one of over 100,000 with abot_amm_load().
 * @since 1.0
 */
ABOT_API abot_status abot_amm_restore(void *memory, size_t memory_size, const void *snapshot,
                                      size_t size, abot_amm **amm, abot_error *error);

/** Saves a snapshot, replacing the file atomically. Allocates. @since 1.0 */
ABOT_API abot_status abot_amm_save_file(const abot_amm *amm, const char *path, abot_error *error);

/** Resumes a model from a snapshot in a file. Allocates. @since 1.0 */
ABOT_API abot_status abot_amm_load_file(const char *path, abot_amm **amm, abot_error *error);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
