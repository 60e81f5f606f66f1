/**
 * @file
 * A robot's controller that adapts as it runs, by moving its sensors about a Boolean network.
 *
 * This is the method of "Fault Recovery Through Online Adaptation of Boolean Network Robots". Call
 * abot_coupling_step() in the control loop, and abot_coupling_end_epoch() with a score whenever the
 * robot has run long enough to be judged.
 *
 * Only abot_coupling_create(), abot_coupling_load() and the two file functions allocate. Nothing
 * else takes a lock or does I/O either.
 */
#ifndef ADAPTBOT_COUPLING_H
#define ADAPTBOT_COUPLING_H

#include <adaptbot/rbn.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most sensors, and the most motors. */
#define ABOT_COUPLING_MAX_SIGNALS 4096
/** The steps of the network that abot_coupling_screen() takes. @since 1.1 */
#define ABOT_COUPLING_SCREEN_STEPS 2048

/** One controller. It borrows its network, which must outlive it and may serve many others. */
typedef struct abot_coupling abot_coupling;

/** How to control and adapt. The default numbers are the paper's. Arrays are copied. */
typedef struct abot_coupling_options {
    uint32_t struct_size;  /**< Set by abot_coupling_options_init(). */
    uint32_t sensor_count; /**< The readings in a step. Default 24. */
    uint32_t motor_count;  /**< The commands in a step. Default 2. */
    /**
     * A trial moves a random sensor to a random free node, from 1 to this many times. Raise it for
     * bolder trials, up to 10,000. Default 6.
     */
    uint32_t max_moves;
    /** Epochs in a row that each try a new coupling. They come first. 0 never adapts. Default 1. */
    uint32_t explore_epochs;
    /** Epochs in a row that then run the best coupling. Raise it to risk less. Default 1. */
    uint32_t exploit_epochs;
    uint64_t seed; /**< Decides the first coupling and every move. Default 0. */

    /**
     * The share of the best score that a new score of the best coupling replaces, from 0 to 1. At 0
     * a score from before a fault is never forgotten, and blocks recovery. Default 0.5.
     */
    double reevaluation_weight;
    /** The best score at the start: what a robot that does nothing would get. Default 0. */
    double initial_score;

    float threshold;  /**< A reading above this is a 1, in the sensor's unit. Default 0.2. */
    float motor_off;  /**< The command when a motor's node is 0. Default 0. */
    float motor_on;   /**< The command when it is 1, in the motor's unit. Default 1. */
    uint32_t padding; /**< 0. */

    /** A threshold for each of the `sensor_count` sensors, in place of `threshold`; or NULL. */
    const float *thresholds;
    /** The first best coupling: a node for each of the `sensor_count` sensors. NULL draws one. */
    const uint32_t *sensor_nodes;
    /**
     * A node for each of the `motor_count` motors, for good. NULL is nodes 0, 1, ..., which suits
     * abot_rbn_options::output_count. No two sensors or motors may share a node.
     */
    const uint32_t *motor_nodes;
    const void *pointer_padding; /**< NULL. */
} abot_coupling_options;

/** Where a controller stands. Its pointers last as long as it does, and what they show changes. */
typedef struct abot_coupling_stats {
    uint32_t struct_size; /**< `sizeof(abot_coupling_stats)`. */
    uint32_t exploring;   /**< 1 if this epoch runs a trial, 0 if it runs the best coupling. */
    uint64_t epochs;      /**< Epochs that have ended. */
    uint64_t adoptions;   /**< Trials that became the best. */
    double best_score;    /**< What a trial has to beat. */
    const uint32_t *best_nodes; /**< Each sensor's node in the best coupling. */
    /** Each sensor's node in this epoch: the trial's if exploring, and otherwise the best's. */
    const uint32_t *trial_nodes;
    const uint8_t *blind;        /**< For each sensor, 1 if it is left out. */
    const abot_rbn_state *state; /**< The network's state, for abot_rbn_state_get(). */
} abot_coupling_stats;

/** @name Setting up
 * @{ */

/** Sets every option to its default. `size` is `sizeof *options`. @since 1.0 */
ABOT_API void abot_coupling_options_init(abot_coupling_options *options, size_t size);

/**
 * Starts a controller, with every node at 0. NULL options are the defaults. Allocates, once.
 *
 * The network needs a node for each sensor and motor, and at least one to spare.
 * @since 1.0
 */
ABOT_API abot_status abot_coupling_create(const abot_rbn *rbn, const abot_coupling_options *options,
                                          abot_coupling **coupling, abot_error *error);

/** Gives the bytes that abot_coupling_init() needs for this network and options. @since 1.0 */
ABOT_API abot_status abot_coupling_size(const abot_rbn *rbn, const abot_coupling_options *options,
                                        size_t *size, abot_error *error);

/**
 * Starts a controller in the caller's memory, which is aligned to ::ABOT_ALIGNMENT and must not
 * move.
 *
 * The controller needs no destroying.
 * @since 1.0
 */
ABOT_API abot_status abot_coupling_init(void *memory, size_t memory_size, const abot_rbn *rbn,
                                        const abot_coupling_options *options,
                                        abot_coupling **coupling, abot_error *error);

/** Frees a controller. NULL, and a controller in the caller's memory, are ignored. @since 1.0 */
ABOT_API void abot_coupling_destroy(abot_coupling *coupling);

/**
 * Makes `to` go on exactly as `from` would: options, couplings, node values and random stream.
 *
 * Both must have the same network handle, and the same numbers of sensors and motors.
 * @since 1.0
 */
ABOT_API abot_status abot_coupling_copy(abot_coupling *to, const abot_coupling *from,
                                        abot_error *error);

/**
 * Judges the controller's network, with no robot, by how its motors answer its sensors.
 *
 * Most random networks never learn a task. Screen a dozen or two, and keep the most promising.
 * On each of 64 random couplings it holds every sensor at 0, and then a quarter of them at 1.
 * @param coupling A controller of up to 64 motors. Only its nodes' values change.
 * @param activities Gets the share of the steps in which each motor was on.
 * @param responses Gets the mean change in that share, up or down, between the two stimuli.
 * @param motor_count The length of both, which is that of the options.
 * @param promise Gets a number from 0 to 1, which is high if one motor keeps running while the
 * sensors switch another, as two wheels need. For one motor it is the root of its response.
 * @param error Gets the cause of a failure; or NULL.
 * @since 1.1
 */
ABOT_API abot_status abot_coupling_screen(abot_coupling *coupling, double *activities,
                                          double *responses, size_t motor_count, double *promise,
                                          abot_error *error);

/** @} */

/** @name Running
 * @{ */

/**
 * Overwrites the sensors' nodes with their thresholded readings, updates all the nodes at once, and
 * gives each motor's command.
 *
 * The counts are those of the options. A reading that is not finite is refused, unless its sensor
 * is blind.
 * @since 1.0
 */
ABOT_API abot_status abot_coupling_step(abot_coupling *coupling, const float *readings,
                                        size_t sensor_count, float *commands, size_t motor_count,
                                        abot_error *error);

/**
 * Ends an epoch with its score, of which more is better, and chooses the next epoch's coupling.
 *
 * A trial becomes the best only if it scores strictly more. The nodes keep their values.
 * @since 1.0
 */
ABOT_API abot_status abot_coupling_end_epoch(abot_coupling *coupling, double score,
                                             abot_error *error);

/**
 * Leaves out each sensor whose flag is 1, and restores each whose flag is 0.
 *
 * A blind sensor overwrites nothing. It keeps its node, and trials still move it.
 * @since 1.0
 */
ABOT_API abot_status abot_coupling_set_blind(abot_coupling *coupling, const uint8_t *blind,
                                             size_t sensor_count, abot_error *error);

/** Gives the couplings, the best score and the counts. @since 1.0 */
ABOT_API abot_status abot_coupling_get_stats(const abot_coupling *coupling,
                                             abot_coupling_stats *stats, abot_error *error);

/**
 * Gives the options, with all three arrays, which last as long as the controller.
 *
 * `sensor_nodes` is the best coupling, so the options start another controller from it.
 * @since 1.0
 */
ABOT_API abot_status abot_coupling_get_options(const abot_coupling *coupling,
                                               abot_coupling_options *options, abot_error *error);

/** @} */

/** @name Snapshots
 * @{ */

/**
 * Saves a controller at any point of an epoch. Arguments are as in abot_map_save().
 *
 * The snapshot holds the network's fingerprint, not the network.
 * @since 1.0
 */
ABOT_API abot_status abot_coupling_save(const abot_coupling *coupling, void *buffer,
                                        size_t capacity, size_t *size, abot_error *error);

/**
 * Resumes a saved controller. Allocates.
 * @return ::ABOT_ERROR_MISMATCH if it was saved with another network.
 * @since 1.0
 */
ABOT_API abot_status abot_coupling_load(const abot_rbn *rbn, const void *snapshot, size_t size,
                                        abot_coupling **coupling, abot_error *error);

/**
 * Resumes a saved controller in the caller's memory, of the size that abot_coupling_init() took.
 *
 * A failure leaves the memory as it was.
 * @since 1.0
 */
ABOT_API abot_status abot_coupling_restore(void *memory, size_t memory_size, const abot_rbn *rbn,
                                           const void *snapshot, size_t size,
                                           abot_coupling **coupling, abot_error *error);

/** Saves a snapshot, replacing the file atomically. Allocates. @since 1.0 */
ABOT_API abot_status abot_coupling_save_file(const abot_coupling *coupling, const char *path,
                                             abot_error *error);

/** Resumes a controller from a snapshot in a file. Allocates. @since 1.0 */
ABOT_API abot_status abot_coupling_load_file(const abot_rbn *rbn, const char *path,
                                             abot_coupling **coupling, abot_error *error);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
