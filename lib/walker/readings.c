/* Telling readings that no robot could give. The limits are far beyond what walking needs. */
#include "walker/walker.h"

static bool all_within(const float *values, size_t count, float limit) {
    for (size_t i = 0; values && i < count; i++)
        if (!(fabsf(values[i]) <= limit))
            return false;
    return true;
}

bool abot_walker_can_be_at(const abot_walker *walker, uint32_t joint, float angle) {
    const float past_a_stop = 0.5f;
    const legged_link *link = &walker->robot->links[joint + 1];
    return isfinite(angle) && angle >= link->lower - past_a_stop &&
           angle <= link->upper + past_a_stop;
}

static bool are_stale(const abot_walker *walker, const abot_walker_input *input) {
    /* In rad/s. A coarse encoder's flicker makes a speed that is worked out far from zero. */
    const float moving = input->speeds ? 0.05f : 1;
    const uint32_t joints = walker_joints(walker);
    const float *angles = walker->readings, *speeds = angles + joints;
    for (uint32_t i = 0; i < joints; i++)
        if (input->angles[i] != angles[i] || (input->speeds && input->speeds[i] != speeds[i]))
            return false;
    return !all_within(speeds, joints, moving);
}

static const char *judge_joints(abot_walker *walker, const abot_walker_input *input,
                                double elapsed) {
    const float fastest = 100, jump = 1;
    const uint32_t joints = walker_joints(walker);
    if (!all_within(input->speeds, joints, fastest))
        return "a joint's speed is not finite, or is over 100 rad/s";
    for (uint32_t i = 0; i < joints; i++)
        if (!abot_walker_can_be_at(walker, i, input->angles[i]))
            return "a joint's angle is not finite, or is far past its stop";
    if (are_stale(walker, input))
        return "the joints' readings are stale: they have speeds, but do not change";

    float *angles = walker->readings, *speeds = angles + joints;
    bool has_jumped = false;
    for (uint32_t i = 0; i < joints; i++) {
        const float moved = input->angles[i] - angles[i];
        has_jumped |= walker->past_count && fabsf(moved) > jump;
        angles[i] = input->angles[i];
        speeds[i] = input->speeds        ? input->speeds[i]
                    : walker->past_count ? moved / (float)elapsed
                                         : 0;
    }
    return has_jumped ? "a joint's angle jumped by over a radian" : NULL;
}

const char *abot_walker_judge(abot_walker *walker, const abot_walker_input *input, double elapsed) {
    const float *q = input->orientation, length = (float)walker->robot->info.leg_length;
    const char *problem = judge_joints(walker, input, elapsed);
    if (problem)
        return problem;
    if (!(fabsf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) <= 0.2f))
        return "the orientation is not a quaternion of length 1";
    if (!all_within(input->angular_velocity, 3, 50))
        return "the angular velocity is not finite, or is over 50 rad/s";
    if (!all_within(input->velocity, 3, 20))
        return "the velocity is not finite, or is over 20 m/s";
    if (!all_within(input->height, 1, 1000 * length))
        return "the height is not finite, or is over a thousand legs";
    if (!all_within(input->acceleration, 3, 2000))
        return "the acceleration is not finite, or is over 2,000 m/s²";
    if (input->time && !isfinite(*input->time))
        return "the time is not finite";
    if (!all_within(input->command, 3, 100))
        return "the command is not finite, or is over 100";
    if (!all_within(input->targets, walker_joints(walker), (float)LEGGED_LARGEST))
        return "your controller's targets are not finite, or are over a million";
    return NULL;
}
