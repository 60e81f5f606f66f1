/**
 * @file
 * Walking a legged robot that may break: one call a tick names failed motors, and plans with that
 * knowledge. It can also guard your own controller, and take over only when a motor fails.
 */
#ifndef ADAPTBOT_WALKER_H
#define ADAPTBOT_WALKER_H

#include <adaptbot/legged.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ABOT_WALKER_MAX_DELAY 10 /**< The most ticks before targets take effect. */

/** A diagnosis, a planner and a simulator for one robot, which it borrows. */
typedef struct abot_walker abot_walker;

/** What a walker does about a fault while it is given your controller's targets. */
typedef enum abot_walker_guard {
    ABOT_WALKER_TAKE_OVER = 0, /**< It walks the robot itself, until abot_walker_hand_back(). */
    ABOT_WALKER_REPORT = 1,    /**< It only names the fault. */
    ABOT_WALKER_IGNORE = 2     /**< It never looks for faults, even while it walks the robot. */
} abot_walker_guard;

/** How to walk. */
typedef struct abot_walker_options {
    uint32_t struct_size; /**< Set by abot_walker_options_init(). */
    uint32_t delay;       /**< The ticks from giving targets to their taking effect. Default 1. */
    /** The plans simulated each tick. Time goes with this, and 16 still walks. Default 48. */
    uint32_t samples;
    int32_t guard;    /**< An ::abot_walker_guard. Default: take over. */
    int32_t isa;      /**< An ::abot_isa. Default automatic. */
    uint32_t padding; /**< Zero. */
    uint64_t seed;    /**< Decides the planner's noise. Default 0. */
} abot_walker_options;

/** What the robot senses now, and what it is asked to do. Vectors are in the trunk's frame. */
typedef struct abot_walker_input {
    uint32_t struct_size; /**< `sizeof(abot_walker_input)`. */
    uint32_t joint_count; /**< abot_legged_info::joint_count. */
    const float *angles;  /**< Of each joint. */
    const float *speeds;  /**< Of each joint, or NULL to take them from the angles. */
    /** The quaternion (w, x, y, z) from the trunk's frame to one whose z is up. */
    const float *orientation;
    const float *angular_velocity; /**< Three numbers. */
    const float *velocity;         /**< Of the trunk's origin, or NULL to have it estimated. */
    const float *height; /**< Of that origin above the floor, or NULL to have it estimated. */
    /** NULL, or the accelerometer's three numbers, which at rest are 9.81 upwards. */
    const float *acceleration;
    /** NULL, or the seconds on any clock, by which a missed tick is known. */
    const double *time;
    /** The speeds asked for: forward, leftward, and turning left. All zero stands still. */
    const float *command;
    /** NULL for the walker to walk the robot, or your controller's targets for it to guard. */
    const float *targets;
} abot_walker_input;

/** Where a tick's targets came from, and why. */
typedef enum abot_walker_mode {
    ABOT_WALKER_WALKING = 0,  /**< They are the walker's own. */
    ABOT_WALKER_WATCHING = 1, /**< They are yours, unchanged. */
    /** An input was not finite, absurd or stale. The walker ends its step and stands. */
    ABOT_WALKER_BAD_READING = 2,
    ABOT_WALKER_MISSED_TICK = 3, /**< The clock did not move by one tick. It goes on from here. */
    ABOT_WALKER_FALLEN = 4,      /**< It lies on its trunk, or is tilted past 60°. */
    ABOT_WALKER_RISING = 5       /**< It began far from its stance, and is moving there slowly. */
} abot_walker_mode;

/** What a walker believes. */
typedef struct abot_walker_state {
    uint32_t struct_size; /**< `sizeof(abot_walker_state)`. */
    int32_t mode;         /**< The last tick's ::abot_walker_mode. */
    uint32_t fault_count; /**< The joints that are not sound. */
    /** 1 while the joints keep moving in a way that no dead, weak or locked motor explains. */
    uint32_t is_unexplained;
    uint32_t is_in_control; /**< 1 if the last tick's targets were not yours. */
    float height;           /**< Its estimate of the trunk's height. */
    float velocity[3];      /**< Its estimate of the trunk's velocity, in the trunk's frame. */
    uint32_t padding;       /**< Zero. */
    /** An ::abot_legged_fault for each joint. The array lasts as long as the walker. */
    const uint8_t *faults;
    /** Static text: with a bad reading, which and how, such as "speeds are not finite"; else "". */
    const char *reason;
} abot_walker_state;

/** Sets every option to its default. `size` is `sizeof *options`. @since 1.1 */
ABOT_API void abot_walker_options_init(abot_walker_options *options, size_t size);

/**
 * Makes a walker. NULL options are the defaults. Allocates.
 *
 * The robot should have been prepared. Without a map the walker has only the plain gait.
 * @since 1.1
 */
ABOT_API abot_status abot_walker_create(const abot_legged *robot,
                                        const abot_walker_options *options, abot_walker **walker,
                                        abot_error *error);

/** Frees a walker. NULL is ignored. @since 1.1 */
ABOT_API void abot_walker_destroy(abot_walker *walker);

/**
 * Gives the joints' targets for one tick. Call it every 10 ms. It takes no lock and does no I/O.
 *
 * Bad readings are not an error: the targets are then finite and within the joints' stops all the
 * same, and abot_walker_get_state() says what is wrong.
 * @param walker The walker.
 * @param input The sensors and the command.
 * @param[out] targets One for each joint. It may be the array that `input` has.
 * @param joint_count abot_legged_info::joint_count.
 * @param[out] error The cause of a failure, or NULL.
 * @since 1.1
 */
ABOT_API abot_status abot_walker_step(abot_walker *walker, const abot_walker_input *input,
                                      float *targets, size_t joint_count, abot_error *error);

/** Passes your targets through again, until one more joint fails. @since 1.1 */
ABOT_API abot_status abot_walker_hand_back(abot_walker *walker, abot_error *error);

/** Gives what the walker believes. @since 1.1 */
ABOT_API abot_status abot_walker_get_state(const abot_walker *walker, abot_walker_state *state,
                                           abot_error *error);

#ifdef __cplusplus
}
#endif

#endif
