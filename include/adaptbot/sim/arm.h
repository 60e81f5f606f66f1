/**
 * @file
 * The planar arm of "Robots that can adapt like animals": eight links of 77.5 mm.
 *
 * Part of libadaptbot-sim. The base is at the origin, and a straight arm points along +y. Joints
 * count from 0 at the base, and a positive angle turns the rest of the arm towards +x.
 */
#ifndef ADAPTBOT_SIM_ARM_H
#define ADAPTBOT_SIM_ARM_H

#include <adaptbot/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The number of joints. A pose has a number g from 0 to 1 for each, the angle π·(g − 0.5). */
#define ABOT_ARM_JOINTS 8

/** An arm and its damage. It never changes, so threads may share it. */
typedef struct abot_arm abot_arm;

/** What has happened to a joint. */
typedef enum abot_joint_state {
    ABOT_JOINT_INTACT = 0, /**< Nothing. */
    ABOT_JOINT_STUCK = 1,  /**< It holds a fixed angle, whatever is asked of it. */
    ABOT_JOINT_OFFSET = 2  /**< It adds a fixed angle to what is asked of it. */
} abot_joint_state;

/** The arm's damage. */
typedef struct abot_arm_options {
    uint32_t struct_size;            /**< Set by abot_arm_options_init(). */
    int32_t isa;                     /**< An ::abot_isa. Default automatic. */
    int32_t joints[ABOT_ARM_JOINTS]; /**< An ::abot_joint_state each. Default intact. */
    /** Each damaged joint's fixed angle, in radians within ±π/2. 0 for an intact one. */
    double angles[ABOT_ARM_JOINTS];
} abot_arm_options;

/** Where a pose puts the arm, in metres. */
typedef struct abot_reach {
    uint32_t struct_size; /**< `sizeof(abot_reach)`. */
    uint32_t crossed;     /**< 1 if two links that share no joint cross or touch. */
    double tip[2];        /**< The tip's x and y: the paper's descriptors. */
    /** The variance of the angles that the joints took. The paper's score is minus this. */
    double variance;
    double joint_x[ABOT_ARM_JOINTS]; /**< Each joint's x. */
    double joint_y[ABOT_ARM_JOINTS]; /**< Each joint's y. */
} abot_reach;

/** Sets every option to its default. `size` is `sizeof *options`. @since 1.0 */
ABOT_API void abot_arm_options_init(abot_arm_options *options, size_t size);

/** Creates a simulator. NULL options give an intact arm. Allocates. @since 1.0 */
ABOT_API abot_status abot_arm_create(const abot_arm_options *options, abot_arm **arm,
                                     abot_error *error);

/** Frees a simulator. NULL is ignored. @since 1.0 */
ABOT_API void abot_arm_destroy(abot_arm *arm);

/**
 * Takes many poses at once; multiples of 8 waste nothing.
 *
 * A pose's result does not depend on the others in the call.
 * @param arm The simulator.
 * @param poses `count` rows of ::ABOT_ARM_JOINTS numbers from 0 to 1.
 * @param count The number of poses.
 * @param[out] reaches One for each pose. They need no setting up.
 * @param reach_stride `sizeof(abot_reach)`.
 * @param[out] error The cause of a failure, or NULL.
 * @since 1.0
 */
ABOT_API abot_status abot_arm_reach(const abot_arm *arm, const double *poses, size_t count,
                                    abot_reach *reaches, size_t reach_stride, abot_error *error);

#ifdef __cplusplus
}
#endif

#endif
