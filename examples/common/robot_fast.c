/* The fast simulator as the robot, for builds without MuJoCo. */
#include "common/robot.h"

#include "common/program.h"

#include <stdlib.h>

struct robot {
    abot_hexapod *simulator;
};

const bool robot_is_mujoco = false;
const char robot_description[] =
    "the fast simulator (built without MuJoCo, so there is no gap between map and robot)";

robot *robot_create(const abot_hexapod_options *options) {
    robot *hexapod = allocate(1, sizeof *hexapod);
    abot_error error;
    check(abot_hexapod_create(options, &hexapod->simulator, &error), &error);
    return hexapod;
}

void robot_destroy(robot *hexapod) {
    abot_hexapod_destroy(hexapod->simulator);
    free(hexapod);
}

abot_walk robot_walk(robot *hexapod, const double *gait) {
    abot_walk walk;
    abot_error error;
    check(abot_hexapod_walk(hexapod->simulator, gait, 1, &walk, sizeof walk, &error), &error);
    return walk;
}
