/*
 * The trunk's height and velocity, and the floor's slope, from the feet that bear weight.
 *
 * It is a complementary filter, as in "MIT Cheetah 3: Design and Control of a Robust, Dynamic
 * Quadruped Robot": the accelerometer, or else the simulator, predicts, and the legs' kinematics
 * correct. A foot's load comes from its servos' torques, f = J⁺ᵀ τ, so none needs a sensor.
 */
#include "walker/walker.h"

#include "base/order.h"

/* The share of its error that each estimate gives up in a tick. All are tuned. */
static const struct {
    float odometry; /* velocity, to that of the loaded feet */
    float standing; /* height, to where those feet are on the floor */
    float height;   /* height, to a measured one that is near it */
    float landing;  /* or with none, to where the lowest ball touches */
    float slope;
} gains = {0.2f, 0.5f, 0.2f, 0.03f, 0.03f};

/* Turns v by the unit quaternion q, or back if `sign` is -1: v + 2 u × (u × v + w v). */
static void rotate(const float *q, float sign, const float *v, float *turned) {
    const float x = sign * q[1], y = sign * q[2], z = sign * q[3];
    const float t[3] = {y * v[2] - z * v[1] + q[0] * v[0], z * v[0] - x * v[2] + q[0] * v[1],
                        x * v[1] - y * v[0] + q[0] * v[2]};
    turned[0] = v[0] + 2 * (y * t[2] - z * t[1]);
    turned[1] = v[1] + 2 * (z * t[0] - x * t[2]);
    turned[2] = v[2] + 2 * (x * t[1] - y * t[0]);
}

/* The measured orientation, less the floor's small tilt. */
static void orient(walker_observer *o, const float *q) {
    const float x = -o->slope[1] / 2, y = o->slope[0] / 2;
    float *to = o->state + ORIENTATION;
    to[0] = q[0] - x * q[1] - y * q[2];
    to[1] = q[1] + x * q[0] + y * q[3];
    to[2] = q[2] + y * q[0] - x * q[3];
    to[3] = q[3] + x * q[2] - y * q[1];
    float length = sqrtf(to[0] * to[0] + to[1] * to[1] + to[2] * to[2] + to[3] * to[3]);
    for (int k = 0; k < 4; k++)
        to[k] /= length;
    o->heading =
        atan2f(2 * (to[1] * to[2] + to[0] * to[3]), 1 - 2 * (to[2] * to[2] + to[3] * to[3]));
    o->upright = 1 - 2 * (q[1] * q[1] + q[2] * q[2]) /
                         (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
}

/* One tick on from the last estimate. */
static void predict(abot_walker *walker, const abot_walker_input *input, float velocity[3]) {
    walker_observer *o = &walker->observer;
    const uint32_t joints = walker_joints(walker);
    const float *last = o->state + ANGLES + joints;
    if (input->acceleration) {
        const float up[3] = {o->slope[0], o->slope[1], 1};
        rotate(o->state + ORIENTATION, 1, input->acceleration, velocity);
        for (int k = 0; k < 3; k++)
            velocity[k] = last[k] + LEGGED_TICK * (velocity[k] - LEGGED_GRAVITY * up[k]);
        return;
    }
    abot_legged_perturbation floor = walker_floor(walker);
    abot_legged_batch batch = {sizeof batch,
                               1,
                               1,
                               joints,
                               sizeof floor,
                               .targets = walker_sent(walker, walker->options.delay + 1),
                               .starts = o->state,
                               .faults = walker->state.faults,
                               .perturbations = &floor};
    walker->kernel->simulate(walker->lanes, &batch, &(abot_legged_results){.ends = o->predicted},
                             0);
    memcpy(velocity, o->predicted + ANGLES + joints, 3 * sizeof *velocity);
}

/* Sums over the feet, each weighed by its share of the robot's weight. */
typedef struct support {
    float load, point[3], velocity[3], sinking;
    float tilt[2]; /* Σ w x z, and Σ w y z */
} support;

/* The share of the robot's weight on a leg, by its servos; or -1 if they cannot tell. */
static float load_on(const abot_walker *walker, const abot_walker_input *input, uint32_t leg) {
    const abot_legged *robot = walker->robot;
    const float *targets = walker_sent(walker, walker->options.delay + 1);
    const float *speeds = walker->readings + walker_joints(walker);
    float force = 0;
    for (uint32_t link = robot->legs[leg].foot; link && robot->joint_legs[link - 1] >= 0;
         link = robot->links[link].parent) {
        const legged_link *servo = &robot->links[link];
        if (walker->state.faults[link - 1])
            return -1;
        float torque = servo->stiffness * (targets[link - 1] - input->angles[link - 1]) -
                       servo->damping * speeds[link - 1];
        force -= (float)robot->inverses[link - 1].along[2] * torque;
    }
    return (float)abot_clamp(force / (robot->mass * LEGGED_GRAVITY), 0, 0.5);
}

static uint32_t lowest_ball(const abot_walker *walker, uint32_t first, uint32_t end) {
    const legged_sole *soles = walker->observer.soles;
    uint32_t lowest = first;
    for (uint32_t i = first; i < end; i++)
        lowest = soles[i].point[2] < soles[lowest].point[2] ? i : lowest;
    return lowest;
}

static support find_support(const abot_walker *walker, const abot_walker_input *input,
                            float floor) {
    const abot_legged *robot = walker->robot;
    const float length = (float)robot->info.leg_length, fair = 1.0f / (float)robot->info.leg_count;
    support s = {0};
    for (uint32_t leg = 0; leg < robot->info.leg_count; leg++) {
        const legged_link *foot = &robot->links[robot->legs[leg].foot];
        uint32_t ball = lowest_ball(walker, foot->first_ball, foot->end_ball);
        const legged_sole *sole = &walker->observer.soles[ball];
        float above = (sole->point[2] - floor) / length, load = load_on(walker, input, leg);
        /* A broken leg counts a little when it is the lowest. Any foot counts less as it rises. */
        load = load < 0 ? 0.2f * fair * fmaxf(1 - above / 0.02f, 0) : fmaxf(load - 0.2f * fair, 0);
        load /= 1 + above * above / (0.08f * 0.08f);
        s.load += load;
        s.sinking += load * robot->balls[ball].softness * 2 * fair * robot->mass * LEGGED_GRAVITY /
                     LEGGED_CONTACT_STIFFNESS;
        for (int k = 0; k < 3; k++) {
            s.point[k] += load * sole->point[k];
            s.velocity[k] += load * sole->velocity[k];
        }
        for (int k = 0; k < 2; k++)
            s.tilt[k] += load * sole->point[k] * sole->point[2];
    }
    return s;
}

/* A step down the gradient of Σ w z², for loaded feet should be level with each other. */
static void level_floor(abot_walker *walker, const support *s) {
    const float steepest = 0.3f, fastest = 0.1f; /* radians, of the slope and of its error */
    walker_observer *o = &walker->observer;
    const float rate = fmaxf(gains.slope, 1 / (4 + 0.25f * (float)o->ticks)); /* quicker at first */
    const float radius = fmaxf((float)walker->robot->info.radius, 1e-3f);
    for (int k = 0; k < 2; k++) {
        float covariance = s->tilt[k] - s->point[k] * s->point[2] / s->load;
        float error = (float)abot_clamp(2 * covariance / (radius * radius), -fastest, fastest);
        o->slope[k] = (float)abot_clamp(o->slope[k] + rate * error, -steepest, steepest);
    }
}

void abot_walker_observe(abot_walker *walker, const abot_walker_input *input) {
    walker_observer *o = &walker->observer;
    const abot_legged *robot = walker->robot;
    const uint32_t joints = walker_joints(walker);
    const float length = (float)robot->info.leg_length;
    const bool is_fresh = walker->past_count == 0;
    float *height = o->state + POSITION + 2, *moving = o->state + ANGLES + joints,
          velocity[3] = {0};
    if (!input->velocity && !is_fresh)
        predict(walker, input, velocity);

    orient(o, input->orientation);
    memcpy(o->state + ANGLES, input->angles, joints * sizeof(float));
    memset(moving, 0, 3 * sizeof *moving);
    memcpy(moving + 3, input->angular_velocity, 3 * sizeof(float));
    memcpy(moving + 6, walker->readings + joints, joints * sizeof(float));
    walker->kernel->survey(walker->lanes, o->state, o->soles);
    const float floor = o->soles[lowest_ball(walker, 0, robot->description.ball_count)].point[2];
    const support s = find_support(walker, input, floor);
    const float trust = is_fresh ? 1 : fminf(2 * s.load, 1);

    if (input->velocity)
        rotate(o->state + ORIENTATION, 1, input->velocity, velocity);
    for (int k = 0; !input->velocity && s.load > 0 && k < 3; k++)
        velocity[k] -=
            (is_fresh ? 1 : gains.odometry * trust) * (s.velocity[k] / s.load + velocity[k]);
    memcpy(moving, velocity, sizeof velocity);

    *height = is_fresh ? -floor : *height + LEGGED_TICK * velocity[2];
    bool agrees = input->height && fabsf(*input->height - *height) < 0.05f * length;
    *height +=
        (agrees ? gains.height * (*input->height - *height) : gains.landing * (-floor - *height));
    if (s.load > 0) {
        *height += gains.standing * trust * (-(s.point[2] + s.sinking) / s.load - *height);
        level_floor(walker, &s);
    }
    *height = fmaxf(*height, -floor - 0.03f * length);

    const legged_link *trunk = robot->links;
    o->clearance = trunk->end_ball
                       ? *height + o->soles[lowest_ball(walker, 0, trunk->end_ball)].point[2]
                       : length;
    o->ticks += o->ticks < UINT32_MAX;
    walker->state.height = *height;
    rotate(o->state + ORIENTATION, -1, velocity, walker->state.velocity);
}
