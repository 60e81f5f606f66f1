/* A walker, with the fast simulator as its quadruped. */
#ifndef TESTS_WALKER_HELPERS_H
#define TESTS_WALKER_HELPERS_H

#include "legged/reference.h"

enum {
    JOINTS = 4 * LEG_JOINTS
};

/* What the sensors read, and what the walker is told. */
typedef struct readings {
    float angles[JOINTS], speeds[JOINTS], orientation[4], angular_velocity[3], velocity[3];
    float height, acceleration[3], command[3], targets[JOINTS];
    double time;
} readings;

typedef struct rig {
    scene scene;
    abot_walker *walker;
    abot_walker_state state;
    abot_random random;
    uint32_t delay, ticks;
    float command[3], last_velocity[3];
    float sent[ABOT_WALKER_MAX_DELAY + 2][JOINTS]; /* the newest first */
    bool has_own_controller;                       /* which is the plain gait */
    bool lacks_speeds, lacks_estimator, lacks_accelerometer, has_fallen;
} rig;

static inline abot_walker_options usual_options(void) {
    abot_walker_options o;
    abot_walker_options_init(&o, sizeof o);
    return o;
}

/* Quicker, for tests of other things than how well it walks. */
static inline abot_walker_options light_options(void) {
    abot_walker_options o = usual_options();
    o.samples = 16;
    return o;
}

/* It takes over the body, which has four legs. */
static inline rig rig_of(body *b, abot_walker_options o) {
    rig r = {standing(b, ABOT_ISA_AUTO), .state = {sizeof r.state}, .delay = o.delay};
    assert_ok(abot_walker_create(r.scene.robot, &o, &r.walker, &error));
    abot_random_init(&r.random, o.seed, 0);
    for (size_t i = 0; i < COUNT_OF(r.sent); i++)
        memcpy(r.sent[i], r.scene.targets, sizeof *r.sent);
    advance(&r.scene, 50);
    return r;
}

static inline rig new_rig(abot_walker_options o) {
    return rig_of(new_body((body_plan){4}), o);
}

static inline void end_rig(rig *r) {
    abot_walker_destroy(r->walker);
    end_scene(&r->scene);
    free_body((body *)r->scene.body);
}

static inline turn orientation_of(const rig *r) {
    const float *q = r->scene.state + ORIENTATION;
    return (turn){q[0], {q[1], q[2], q[3]}};
}

static inline void in_trunk(const rig *r, vector v, float *local) {
    turn q = orientation_of(r);
    v = turned((turn){q.w, scaled(-1, q.v)}, v);
    memcpy(local, (float[]){(float)v.x, (float)v.y, (float)v.z}, 3 * sizeof *local);
}

static inline readings sense(rig *r) {
    const float *state = r->scene.state, *moving = motion_of(&r->scene);
    const float *slope = r->scene.perturbation.slope;
    readings x = {.height = state[HEIGHT], .time = 100 + TICK * r->ticks};
    for (int i = 0; i < JOINTS; i++) {
        x.angles[i] = state[ANGLES + i] + around_zero(&r->random, 0.002);
        x.speeds[i] = moving[6 + i] + around_zero(&r->random, 0.2);
    }
    /* The simulator's axes tilt with the floor, and a sensor's do not. */
    const vector tilt = {slope[1], -slope[0], 0};
    const turn q = composed(turn_by(tilt, length_of(tilt)), orientation_of(r));
    memcpy(x.orientation, (float[]){(float)q.w, (float)q.v.x, (float)q.v.y, (float)q.v.z},
           sizeof x.orientation);
    memcpy(x.angular_velocity, moving + 3, sizeof x.angular_velocity);
    const vector velocity = {moving[0], moving[1], moving[2]};
    const vector last = {r->last_velocity[0], r->last_velocity[1], r->last_velocity[2]};
    const vector lift = scaled(GRAVITY, (vector){slope[0], slope[1], 1});
    in_trunk(r, velocity, x.velocity);
    in_trunk(r, plus(lift, 1 / TICK, plus(velocity, -1, last)), x.acceleration);
    memcpy(x.command, r->command, sizeof x.command);
    static const double plain[7 + 3 * 4 + 3 * JOINTS];
    assert_ok(abot_legged_gait_targets(r->scene.robot, plain, COUNT_OF(plain), TICK * r->ticks,
                                       r->command, 0, x.targets, JOINTS, &error));
    return x;
}

/* One tick on these readings. Whatever they are, the targets must lie within the stops. */
static inline void act(rig *r, const readings *x) {
    abot_walker_input input = {sizeof input,
                               JOINTS,
                               x->angles,
                               r->lacks_speeds ? NULL : x->speeds,
                               x->orientation,
                               x->angular_velocity,
                               r->lacks_estimator ? NULL : x->velocity,
                               r->lacks_estimator ? NULL : &x->height,
                               r->lacks_accelerometer ? NULL : x->acceleration,
                               &x->time,
                               x->command,
                               r->has_own_controller ? x->targets : NULL};
    memmove(r->sent + 1, r->sent, sizeof r->sent - sizeof *r->sent);
    assert_ok(abot_walker_step(r->walker, &input, *r->sent, JOINTS, &error));
    assert_ok(abot_walker_get_state(r->walker, &r->state, &error));
    for (int i = 0; i < JOINTS; i++) {
        assert_near(r->sent[0][i], r->scene.body->links[i + 1].stance, 1 + 1e-6);
        /* The simulator's long steps act half a tick sooner than a real servo. */
        r->scene.targets[i] = (r->sent[r->delay][i] + r->sent[r->delay + 1][i]) / 2;
    }
    memcpy(r->last_velocity, motion_of(&r->scene), sizeof r->last_velocity);
    advance(&r->scene, 1);
    r->has_fallen |= r->scene.fell;
    r->ticks++;
}

static inline void run(rig *r, int ticks) {
    while (ticks--) {
        readings x = sense(r);
        act(r, &x);
    }
}

/* The most that a target changed in the last tick. */
static inline double jump_of(const rig *r) {
    double most = 0;
    for (int i = 0; i < JOINTS; i++)
        most = fmax(most, fabsf(r->sent[0][i] - r->sent[1][i]));
    return most;
}

#endif
