/**
 * @file
 * A fast, reduced-order simulator of the hexapod of "Robots that can adapt like animals".
 *
 * Part of libadaptbot-sim. Forward is +y and up is +z. Legs 0 to 2 run from front to back on the
 * right, and legs 3 to 5 from back to front on the left.
 */
#ifndef ADAPTBOT_SIM_HEXAPOD_H
#define ADAPTBOT_SIM_HEXAPOD_H

#include <adaptbot/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ABOT_HEXAPOD_LEGS 6    /**< The number of legs. */
#define ABOT_HEXAPOD_JOINTS 18 /**< Three a leg, from the hip outwards. */
/** For each leg: amplitude, phase and duty of its swing, then of its lift, each from 0 to 1. */
#define ABOT_HEXAPOD_PARAMETERS 36
#define ABOT_HEXAPOD_SAMPLES 100 /**< Samples in a gait's cycle, which lasts 1 s. */

/** A robot and its ground. It never changes, so threads may share it. */
typedef struct abot_hexapod abot_hexapod;

/** What has happened to a leg. */
typedef enum abot_leg_state {
    ABOT_LEG_INTACT = 0,    /**< Nothing. */
    ABOT_LEG_LOST = 1,      /**< It cannot touch the ground, but keeps its mass. */
    ABOT_LEG_SHORTENED = 2, /**< Its last segment has half its length. */
    ABOT_LEG_UNPOWERED = 3, /**< It hangs limp, and drags. */
    ABOT_LEG_STUCK = 4,     /**< It holds its rest angles. */
    ABOT_LEG_REPAIRED = 5   /**< Its last segment has 85% of its length, and is bent in by 20°. */
} abot_leg_state;

/** The robot and its ground. */
typedef struct abot_hexapod_options {
    uint32_t struct_size;            /**< Set by abot_hexapod_options_init(). */
    int32_t isa;                     /**< An ::abot_isa. Default automatic. */
    int32_t legs[ABOT_HEXAPOD_LEGS]; /**< An ::abot_leg_state each. Default intact. */
    double slope;    /**< The ground's rise ahead, in radians, within ±π/4. Default 0. */
    double duration; /**< The seconds that each walk lasts, from 0.01 to 3,600. Default 5. */

    /** Multiplies the ground's friction, by 0.1 to 3. Default 1. */
    double friction;
    /** Multiplies the speed at which servos follow the gait, by 0.1 to 3. Default 1. */
    double servo_speed;
    /**
     * Metres by which the centre of mass is moved to the right and forwards, each within ±0.1.
     * Default 0.
     */
    double balance[2];
} abot_hexapod_options;

/** How a walk went, from standing still. After a fall, the other fields are 0. */
typedef struct abot_walk {
    uint32_t struct_size;           /**< `sizeof(abot_walk)`. */
    uint32_t fell;                  /**< 1 if the body touched the ground or tipped too far. */
    double distance;                /**< Metres gained forwards: the paper's score. */
    double sideways;                /**< Metres drifted to the right. */
    double heading;                 /**< Radians turned to the left, within ±π. */
    double duty[ABOT_HEXAPOD_LEGS]; /**< Each foot's share of the time on the ground. */
    /** The most radians by which the body leant from upright. It falls at 0.64. @since 1.1 */
    double tilt;
    /** The fewest metres between the body and the ground. @since 1.1 */
    double clearance;
} abot_walk;

/**
 * What else can describe a walk. After a fall, all of it is 0.
 *
 * The axes are the ground's: x to the right, y forwards and z up, as the robot stood at the start.
 */
typedef struct abot_walk_details {
    uint32_t struct_size; /**< `sizeof(abot_walk_details)`. */
    uint32_t padding;     /**< Zero. */
    /**
     * Shares of the time with the body turned by more than 0.005π: nose up, nose down, right side
     * down, left side down, heading left and heading right.
     */
    double orientation[6];
    /** Shares of the time with the body moving faster than 0.05 m/s along +x, -x, ... -z. */
    double displacement[6];
    /**
     * Root-mean-square metres, along x, y and z, between the body and a point that goes straight
     * ahead from the start at the walk's mean forward speed and mean height.
     */
    double deviation[3];
    /** Joules of work by each leg's three servos, braking counted like driving. */
    double energy[ABOT_HEXAPOD_LEGS];
    /** Newtons with which the ground pushes each foot along z, as a mean over the whole walk. */
    double force[ABOT_HEXAPOD_LEGS];
    /**
     * Radians by which each leg's last segment leans towards +y, from foot to knee. The three
     * angles are those of its mean direction while the foot is down, or 0 if it never is.
     */
    double shin_pitch[ABOT_HEXAPOD_LEGS];
    double shin_roll[ABOT_HEXAPOD_LEGS]; /**< Radians by which it leans towards +x. */
    /** Radians by which its leg points left of where it did at the start, within ±π. */
    double shin_yaw[ABOT_HEXAPOD_LEGS];
} abot_walk_details;

/** Sets every option to its default. `size` is `sizeof *options`. @since 1.0 */
ABOT_API void abot_hexapod_options_init(abot_hexapod_options *options, size_t size);

/** Creates a simulator. NULL options are the defaults. Allocates. @since 1.0 */
ABOT_API abot_status abot_hexapod_create(const abot_hexapod_options *options,
                                         abot_hexapod **hexapod, abot_error *error);

/** Frees a simulator. NULL is ignored. @since 1.0 */
ABOT_API void abot_hexapod_destroy(abot_hexapod *hexapod);

/**
 * Walks many gaits at once; multiples of 16 waste nothing. Takes up to 100 KB of stack.
 *
 * A gait's result does not depend on the others in the call.
 * @param hexapod The simulator.
 * @param gaits `count` rows of ::ABOT_HEXAPOD_PARAMETERS numbers.
 * @param count The number of gaits.
 * @param[out] walks One for each gait. They need no setting up.
 * @param walk_stride `sizeof(abot_walk)`.
 * @param[out] error The cause of a failure, or NULL.
 * @since 1.0
 */
ABOT_API abot_status abot_hexapod_walk(const abot_hexapod *hexapod, const double *gaits,
                                       size_t count, abot_walk *walks, size_t walk_stride,
                                       abot_error *error);

/**
 * Like abot_hexapod_walk(), with the same walks to the bit, but slower, since it measures more.
 * @param hexapod The simulator.
 * @param gaits `count` rows of ::ABOT_HEXAPOD_PARAMETERS numbers.
 * @param count The number of gaits.
 * @param[out] walks One for each gait. They need no setting up.
 * @param walk_stride `sizeof(abot_walk)`.
 * @param[out] details One for each gait. They need no setting up.
 * @param details_stride `sizeof(abot_walk_details)`.
 * @param[out] error The cause of a failure, or NULL.
 * @since 1.0
 */
ABOT_API abot_status abot_hexapod_measure(const abot_hexapod *hexapod, const double *gaits,
                                          size_t count, abot_walk *walks, size_t walk_stride,
                                          abot_walk_details *details, size_t details_stride,
                                          abot_error *error);

/**
 * Gives the joint angles that a gait asks for, to drive another simulator or a real robot.
 * @param gait The gait's parameters.
 * @param[out] angles ::ABOT_HEXAPOD_SAMPLES rows of ::ABOT_HEXAPOD_JOINTS angles, in radians.
 * @param[out] error The cause of a failure, or NULL.
 * @since 1.0
 */
ABOT_API abot_status abot_hexapod_cycle(const double gait[ABOT_HEXAPOD_PARAMETERS],
                                        float angles[ABOT_HEXAPOD_SAMPLES * ABOT_HEXAPOD_JOINTS],
                                        abot_error *error);

/** The classic tripod gait: ::ABOT_HEXAPOD_PARAMETERS static numbers. @since 1.0 */
ABOT_API const double *abot_hexapod_tripod(void);

#ifdef __cplusplus
}
#endif

#endif
