/**
 * @file
 * Says when a robot's readings stop following its commands, and which ones.
 *
 * Give abot_signals_update() a row at every tick: the signals, such as joint angles and currents,
 * and the commands that drive them, if there are any. The first rows are the healthy baseline. From
 * them it learns to predict each signal from the commands and the recent past, and how far such
 * predictions miss on rows that they were not fitted to. Then it watches the misses. It is used as
 * a monitor is, and raises the same ::abot_alarm. Times and channels are in any units.
 *
 * Only abot_signals_create(), abot_signals_load() and the two file functions allocate. Nothing else
 * takes a lock or does I/O either.
 */
#ifndef ADAPTBOT_SIGNALS_H
#define ADAPTBOT_SIGNALS_H

#include <adaptbot/monitor.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ABOT_SIGNALS_MAX_CHANNELS 256  /**< The most signals and commands together. */
#define ABOT_SIGNALS_MIN_ROWS 100      /**< The fewest rows in a baseline. */
#define ABOT_SIGNALS_ROWS_A_CHANNEL 10 /**< And the fewest for each channel. */
#define ABOT_SIGNALS_MAX_ROWS 10000000 /**< The most rows in a baseline. */
#define ABOT_SIGNALS_MAX_NAME 255      /**< The most bytes in a channel's name. */

/** One watcher of signals. */
typedef struct abot_signals abot_signals;

/** What to watch. */
typedef struct abot_signals_options {
    uint32_t struct_size;   /**< Set by abot_signals_options_init(). */
    uint32_t signal_count;  /**< The channels to predict and watch. Default 1. */
    uint32_t command_count; /**< The channels that only help to predict. Default 0. */
    /**
     * The baseline ends after this many rows, which take no memory. It should show everything that
     * the healthy robot does several times. Default 3,000.
     */
    uint32_t baseline_rows;
    /** Multiplies every limit: more gives fewer alarms, and later ones. 0.1 to 100. Default 1. */
    double margin;
    /** A name for each signal and then each command, which is copied; or NULL, the default. */
    const char *const *names;
    const void *pointer_padding; /**< NULL. */
} abot_signals_options;

/** Where a watcher stands. */
typedef struct abot_signals_stats {
    uint32_t struct_size;   /**< `sizeof(abot_signals_stats)`. */
    uint32_t signal_count;  /**< As in its options. */
    uint32_t command_count; /**< As in its options. */
    uint32_t learning;      /**< 1 until the baseline ends. */
    uint32_t baseline_rows; /**< The rows in the baseline so far. */
    uint32_t changed;       /**< 1 while the change behind the last alarm still shows. */
    uint64_t alarms;        /**< Alarms raised. */
    double period;          /**< The baseline's mean time from one step to the next. */
    double excess; /**< The strongest evidence of a change, over its limit. An alarm comes at 1. */
} abot_signals_stats;

/** One signal. */
typedef struct abot_signals_channel {
    uint32_t struct_size; /**< `sizeof(abot_signals_channel)`. */
    uint32_t wanders;     /**< 1 if it drifted in the baseline, so only its changes are judged. */
    double observed;      /**< Its latest sample that was judged. */
    double expected;      /**< What was predicted for that sample. */
    double usual_error;   /**< The root mean square by which healthy predictions miss. */
    /** The evidence against it, and against the commands that it follows if they are likely. */
    double blame;
    /** The time since the baseline for which it could not be judged, apart from interruptions. */
    double unjudged;
} abot_signals_channel;

/** @name Setting up
 * @{ */

/** Sets every option to its default. `size` is `sizeof *options`. @since 1.1 */
ABOT_API void abot_signals_options_init(abot_signals_options *options, size_t size);

/** Creates a watcher. NULL options are the defaults. Allocates, once. @since 1.1 */
ABOT_API abot_status abot_signals_create(const abot_signals_options *options,
                                         abot_signals **signals, abot_error *error);

/** Gives the bytes that abot_signals_init() needs. @since 1.1 */
ABOT_API abot_status abot_signals_size(const abot_signals_options *options, size_t *size,
                                       abot_error *error);

/** Starts a watcher in the caller's memory, as abot_amm_init() does a model. @since 1.1 */
ABOT_API abot_status abot_signals_init(void *memory, size_t memory_size,
                                       const abot_signals_options *options, abot_signals **signals,
                                       abot_error *error);

/** Frees a watcher. NULL, and a watcher in the caller's memory, are ignored. @since 1.1 */
ABOT_API void abot_signals_destroy(abot_signals *signals);

/** @} */

/** @name Watching
 * @{ */

/**
 * Takes one row, and gives ::ABOT_ALARM_SIGNAL_CHANGED or ::ABOT_ALARM_NONE.
 *
 * `row` is the signals and then the commands, `width` numbers in all. NaN stands for a channel with
 * no new value. Anything else beyond 1e15 is refused. So is a time before the last: call
 * abot_signals_interrupt() when the clock is set back.
 *
 * Rows that each bring some of the signals make one step, which is judged when all have come or
 * one comes again. Three updates of the baseline also fit it, in a time cubic in the channels.
 *
 * In an alarm, `symbol` is the number of the signal most to blame, `observed` its value and `usual`
 * what was expected. One lasting change raises one alarm.
 * @since 1.1
 */
ABOT_API abot_status abot_signals_update(abot_signals *signals, double time, const float *row,
                                         size_t width, abot_alarm *alarm, abot_error *error);

/** Takes up to `count` rows, and stops as abot_monitor_update_many() does. @since 1.1 */
ABOT_API abot_status abot_signals_update_many(abot_signals *signals, const double *times,
                                              const float *rows, size_t width, size_t count,
                                              size_t *used, abot_alarm *alarm, abot_error *error);

/**
 * Marks a gap or a rest. No prediction spans it, and the next update may have any time.
 * @since 1.1
 */
ABOT_API abot_status abot_signals_interrupt(abot_signals *signals, abot_error *error);

/** Accepts a new normal: the baseline starts again with the next row. @since 1.1 */
ABOT_API abot_status abot_signals_accept(abot_signals *signals, abot_error *error);

/** @} */

/** @name Asking
 * @{ */

/** Tells whether it is learning, and whether a change shows. @since 1.1 */
ABOT_API abot_status abot_signals_get_stats(const abot_signals *signals, abot_signals_stats *stats,
                                            abot_error *error);

/** Describes signal number `index`. After an alarm, `blame` ranks those to blame. @since 1.1 */
ABOT_API abot_status abot_signals_get_channel(const abot_signals *signals, uint32_t index,
                                              abot_signals_channel *described, abot_error *error);

/** A channel's name, which lasts as long as the watcher, or NULL if there is none. @since 1.1 */
ABOT_API const char *abot_signals_channel_name(const abot_signals *signals, uint32_t index);

/** @} */

/** @name Snapshots
 * @{ */

/** Saves a watcher at any point. Arguments are as in abot_map_save(). @since 1.1 */
ABOT_API abot_status abot_signals_save(const abot_signals *signals, void *buffer, size_t capacity,
                                       size_t *size, abot_error *error);

/** Resumes a saved watcher. Interrupt it if time has passed since. Allocates. @since 1.1 */
ABOT_API abot_status abot_signals_load(const void *snapshot, size_t size, abot_signals **signals,
                                       abot_error *error);

/** Resumes a saved watcher in the caller's memory, as abot_amm_restore() does. @since 1.1 */
ABOT_API abot_status abot_signals_restore(void *memory, size_t memory_size, const void *snapshot,
                                          size_t size, abot_signals **signals, abot_error *error);

/** Saves a snapshot, replacing the file atomically. Allocates. @since 1.1 */
ABOT_API abot_status abot_signals_save_file(const abot_signals *signals, const char *path,
                                            abot_error *error);

/** Resumes a watcher from a snapshot in a file. Allocates. @since 1.1 */
ABOT_API abot_status abot_signals_load_file(const char *path, abot_signals **signals,
                                            abot_error *error);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
