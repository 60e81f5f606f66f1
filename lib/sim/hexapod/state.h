/* What changes as a hexapod walks, one robot to each lane. For hexapod_kernel.c. */
#ifndef ABOT_SIM_HEXAPOD_STATE_H
#define ABOT_SIM_HEXAPOD_STATE_H

#include "base/space3.h"
#include "sim/hexapod/hexapod.h"

enum {
    LEGS = ABOT_HEXAPOD_LEGS,
    SAMPLES = ABOT_HEXAPOD_SAMPLES
};

#define STEP 0.01f /* seconds: one sample of the gait */

typedef struct joint {
    vfloat angle, speed;
    vfloat give; /* the part of its speed that the load causes */
} joint;

typedef struct leg {
    joint swing, lift;
    joint shin;     /* measured from upright, not from the thigh, so that its target is always 0 */
    vec3 force;     /* from the ground, in the world's frame */
    vint32 touches; /* minus the steps spent on the ground */

    /* Worked out afresh in each step, in the body's frame. */
    vfloat out_x, out_y, reach, thigh_out, thigh_up, shin_out;
    vec3 foot, foot_velocity; /* the velocity that the leg's own joints give it */

    /* Likewise, against the ground. */
    vfloat gap;
    vec3 ground_velocity;
} leg;

typedef struct robot {
    leg legs[LEGS];
    quaternion attitude;
    vec3 position;         /* of the body's origin */
    vec3 velocity;         /* of the whole robot's centre of mass */
    vec3 angular_momentum; /* likewise in the world's frame */
    vec3 force;            /* the ground's in the last step, in the world's frame */
    vec3 torque;           /* likewise, in the body's frame */
    vint32 standing;
    vfloat clearance, upright; /* the least so far: its height, and the cosine of its tilt */
} robot;

#endif
