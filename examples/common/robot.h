/*
 * The hexapod that plays the hardware. It is robot_mujoco.c where MuJoCo was found, and
 * robot_fast.c otherwise. One robot serves one thread at a time.
 */
#ifndef EXAMPLES_ROBOT_H
#define EXAMPLES_ROBOT_H

#include <adaptbot/sim/hexapod.h>

#include <stdbool.h>

typedef struct robot robot;

/* Says what stands in for the robot. */
extern const char robot_description[];
extern const bool robot_is_mujoco;

robot *robot_create(const abot_hexapod_options *options);
void robot_destroy(robot *hexapod);

/* Walks from standing still; the same gait gives the same walk. In MuJoCo a robot that has fallen
 * drags itself on, and the distance counts that too. */
abot_walk robot_walk(robot *hexapod, const double *gait);

#endif
