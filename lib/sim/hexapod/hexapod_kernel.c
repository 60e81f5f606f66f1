/*
 * The hexapod's physics, one robot to each lane. Compiled once for each instruction set.
 *
 * One rigid body carries six legs whose servos lag and yield. Each step predicts every foot's
 * velocity under the last step's ground forces, then corrects those forces once, towards no
 * sinking and no slipping within the friction cone. doc/results/hexapod.md has the reasoning.
 */
#include "sim/hexapod/hexapod.h"

#include "sim/hexapod/state.h"
#include "sim/hexapod/tally.h"

_Static_assert(sizeof(vfloat) <= HEXAPOD_MOST_LANES * sizeof(float),
               "the caller's buffer holds every lane");

#define START_HEIGHT 0.147f
#define LEAST_UPRIGHT 0.8f /* the cosine of the tilt past which knees would touch the ground */

/* What a walk does not change, spread over the lanes once. */
typedef struct model {
#define X(name, least, most) vfloat name;
    HEXAPOD_CONSTANTS(X)
#undef X
    struct shape {
        vfloat hip_x, hip_y, out_x, out_y, shin_out, shin_up, sole, strongest_push;
        vfloat knee_height; /* the lever of sideways forces on the knee */
    } legs[LEGS];
    float inverse_mass, gravity_y, gravity_z;
    vec3 inverse_inertia;
    vec3 foot_share;  /* the robot's centre of mass moves by this share of a foot's movement... */
    vec3 centre_base; /* ...from here, where it would be with every foot at the body's origin */
} model;

static void build_model(const abot_hexapod *hexapod, model *m) {
    const hexapod_constants *c = &hexapod->constants;
    const hexapod_body *body = &hexapod->body;
#define X(name, least, most) m->name = vfloat_all(c->name);
    HEXAPOD_CONSTANTS(X)
#undef X
    m->gravity_y = hexapod->gravity_y;
    m->gravity_z = hexapod->gravity_z;
    m->inverse_mass = 1 / body->mass;
    m->inverse_inertia = vec3_all(1 / c->roll_inertia, 1 / c->pitch_inertia, 1 / c->yaw_inertia);
    m->foot_share = vec3_all(c->swung_mass / body->mass, c->swung_mass / body->mass,
                             c->lifted_mass / body->mass);
    m->centre_base = vec3_all(body->centre[0], body->centre[1], body->centre[2]);

    for (size_t i = 0; i < LEGS; i++) {
        const hexapod_leg *l = &hexapod->legs[i];
        m->legs[i] = (struct shape){.hip_x = vfloat_all(l->hip_x),
                                    .hip_y = vfloat_all(l->hip_y),
                                    .out_x = vfloat_all(l->out_x),
                                    .out_y = vfloat_all(l->out_y),
                                    .shin_out = vfloat_all(l->shin_out),
                                    .shin_up = vfloat_all(l->shin_up),
                                    .sole = vfloat_all(l->sole),
                                    .strongest_push = vfloat_all(l->strongest_push),
                                    .knee_height = vfloat_all(l->shin_up - FOOT_RADIUS)};
        float reach = HIP_LENGTH + THIGH_LENGTH + l->shin_out;
        vec3 foot = vec3_all(l->hip_x + reach * l->out_x, l->hip_y + reach * l->out_y, l->shin_up);
        m->centre_base = add_scaled(m->centre_base, -1, multiply(m->foot_share, foot));
    }
}

/* Spare lanes walk the first gait again. */
static void tabulate_targets(const abot_hexapod *hexapod, const double *gaits, size_t count,
                             vfloat targets[SAMPLES][HEXAPOD_SIGNALS]) {
    for (size_t s = 0; s < HEXAPOD_SIGNALS; s++) {
        const float *waves[FLOAT_LANES];
        vfloat amplitudes = {0};
        for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
            const double *gait = gaits + (lane < count ? lane : 0) * ABOT_HEXAPOD_PARAMETERS;
            hexapod_signal signal = hexapod_signal_of(gait, s);
            waves[lane] = hexapod->waves[signal.high_samples] + signal.shift;
            amplitudes[lane] = signal.amplitude * hexapod->legs[s / 2].drive;
        }
        for (size_t t = 0; t < SAMPLES; t++) {
            vfloat wave = {0};
            UNROLLED for (size_t lane = 0; lane < FLOAT_LANES; lane++) wave[lane] = waves[lane][t];
            targets[t][s] = amplitudes * wave;
        }
    }
}

/* A first-order servo that yields to its load: speed = pull (target - angle) + yield torque. */
VECTOR_INLINE void drive_joint(joint *j, vfloat target, vfloat pull) {
    j->speed = j->give + pull * (target - j->angle);
}

VECTOR_INLINE void load_joint(joint *j, vfloat give) {
    j->angle += STEP * (j->speed + give - j->give);
    j->give = give;
}

/* Where the foot is, and how fast the servos are moving it. */
VECTOR_INLINE void pose_leg(const model *m, const struct shape *shape, leg *l, vfloat swing_target,
                            vfloat lift_target) {
    drive_joint(&l->swing, swing_target, m->swing_pull);
    drive_joint(&l->lift, lift_target, m->lift_pull);
    drive_joint(&l->shin, (vfloat){0}, m->lift_pull);

    /* Sines and cosines by polynomials that suit the joints' ranges: pi/8, pi/4 and next to 0. */
    vfloat swing = l->swing.angle, swing2 = swing * swing;
    vfloat swing_sin = swing * (1 - 0.1655f * swing2), swing_cos = 1 - 0.494f * swing2;
    vfloat lift = l->lift.angle, lift2 = lift * lift;
    l->thigh_up = lift * (THIGH_LENGTH * 0.1623f * lift2 - THIGH_LENGTH);
    l->thigh_out = THIGH_LENGTH - THIGH_LENGTH * 0.479f * lift2;
    l->shin_out = shape->shin_out + shape->shin_up * l->shin.angle;

    l->out_x = shape->out_x * swing_cos + shape->out_y * swing_sin;
    l->out_y = shape->out_y * swing_cos - shape->out_x * swing_sin;
    l->reach = HIP_LENGTH + l->thigh_out + l->shin_out;
    l->foot = (vec3){shape->hip_x + l->out_x * l->reach, shape->hip_y + l->out_y * l->reach,
                     l->thigh_up + shape->shin_up};

    vfloat outwards = l->thigh_up * l->lift.speed + shape->knee_height * l->shin.speed;
    vfloat across = l->reach * l->swing.speed;
    l->foot_velocity =
        (vec3){l->out_x * outwards + l->out_y * across, l->out_y * outwards - l->out_x * across,
               -(l->thigh_out * l->lift.speed) - l->shin_out * l->shin.speed};
}

/* Newtons of correction for each m/s of unwanted velocity. */
typedef struct gains {
    vfloat normal, grip;
} gains;

/* All feet correct at once, so the more are down, the less each may, or together they overshoot. */
VECTOR_INLINE gains gains_for(const model *m, const leg legs[LEGS]) {
    vint32 minus_count = {0};
    for (size_t i = 0; i < LEGS; i++)
        minus_count += legs[i].force.z > 0;
    vfloat feet_down = __builtin_convertvector(-minus_count, vfloat);
    return (gains){.normal = 1 / (m->normal_ease + feet_down * m->normal_ease_shared),
                   .grip = 1 / (m->grip_ease + feet_down * m->grip_ease_shared)};
}

/*
 * Corrects the ground's force on a foot, by the velocity v that the foot would have under the old
 * force. This is one warm-started, projected Jacobi sweep of the contact problem:
 *
 *     push' = clamp(hold push - gain (v_z + rate gap) + glide denied, 0, strongest_push)
 *     grip' = hold grip - gain v_xy, shortened to friction push' (Coulomb's cone)
 *
 * "Iterative Dynamics with Temporal Coherence" has warm starts, and the term in the gap.
 */
VECTOR_INLINE void press_foot(const model *m, const struct shape *shape, gains gain, leg *l) {
    const vec3 velocity = l->ground_velocity;
    vfloat grip_x = m->grip_hold * l->force.x - gain.grip * velocity.x;
    vfloat grip_y = m->grip_hold * l->force.y - gain.grip * velocity.y;
    vfloat grip = vfloat_sqrt(grip_x * grip_x + grip_y * grip_y);
    vfloat denied = vfloat_max(grip - m->friction * l->force.z, (vfloat){0});

    vfloat leaving = velocity.z + vfloat_max(l->gap * m->approach, l->gap * m->push_out);
    vfloat push = m->normal_hold * l->force.z - gain.normal * leaving + m->glide * denied;
    push = vfloat_min(vfloat_max(push, (vfloat){0}), shape->strongest_push);

    vfloat allowed = vfloat_min(m->friction * push / grip, vfloat_all(1)); /* 1 for 0/0 too */
    l->force = (vec3){allowed * grip_x, allowed * grip_y, push};
    l->touches += push > 0;
}

/* Newtons that keep an idle joint from decaying into slow subnormal numbers. */
#define IDLE_FORCE 1e-6f

/* Lets the joints yield to the ground's force, given in the body's frame, and moves them. */
VECTOR_INLINE void load_leg(const model *m, const struct shape *shape, leg *l, vec3 force) {
    vfloat outwards = IDLE_FORCE + l->out_x * force.x + l->out_y * force.y;
    vfloat across = IDLE_FORCE + l->out_y * force.x - l->out_x * force.y;
    vfloat knee_torque = shape->knee_height * outwards - l->shin_out * force.z;
    vfloat lift_give =
        m->lift_yield * (knee_torque + l->thigh_up * outwards - l->thigh_out * force.z);
    load_joint(&l->swing, m->swing_yield * l->reach * across);
    load_joint(&l->lift, lift_give);
    load_joint(&l->shin, lift_give + m->knee_yield * knee_torque);
}

/* Notes how near the body is to a fall. A NaN, too, counts as one. */
VECTOR_INLINE void watch_body(robot *r, vec3 up) {
    const float half_width = 0.1f, half_length = 0.12f, half_height = 0.02f;
    vfloat lowest_corner = r->position.z - half_width * vfloat_abs(up.x) -
                           half_length * vfloat_abs(up.y) - half_height * up.z;
    r->standing &= (lowest_corner > 0) & (up.z > LEAST_UPRIGHT);
    r->clearance = vfloat_min(r->clearance, lowest_corner);
    r->upright = vfloat_min(r->upright, up.z);
}

/*
 * Semi-implicit Euler: the forces change the momenta, and the new velocities move the body.
 * Sixteen registers cannot hold a robot. Kept out of line and rolled, this spills the least.
 */
__attribute__((noinline)) static void step(const model *restrict m, robot *restrict r,
                                           const vfloat targets[HEXAPOD_SIGNALS]) {
    const axes world = axes_of(r->attitude);
    const gains gain = gains_for(m, r->legs);
    watch_body(r, world.z);
    r->velocity.y += STEP * m->gravity_y;
    r->velocity.z += STEP * m->gravity_z;

    /* The legs are half the robot's mass: moving them moves the body the other way. */
    vec3 feet = {0}, feet_velocity = {0}, feet_turning = {0};
    ROLLED for (size_t i = 0; i < LEGS; i++) {
        leg *l = &r->legs[i];
        pose_leg(m, &m->legs[i], l, targets[2 * i], targets[2 * i + 1]);
        feet = add(feet, l->foot);
        feet_velocity = add(feet_velocity, l->foot_velocity);
        feet_turning.x += l->foot.y * l->foot_velocity.z;
        feet_turning.y -= l->foot.x * l->foot_velocity.z;
        feet_turning.z =
            feet_turning.z + l->foot.x * l->foot_velocity.y - l->foot.y * l->foot_velocity.x;
    }
    vec3 centre = add(m->centre_base, multiply(m->foot_share, feet));
    vec3 recoil = add_scaled((vec3){0}, -1, multiply(m->foot_share, feet_velocity));
    vec3 turning_mass = {m->lifted_mass_turning, m->lifted_mass_turning, m->swung_mass_turning};
    vec3 body_momentum =
        add_scaled(to_body(&world, r->angular_momentum), -1, multiply(turning_mass, feet_turning));

    /* Predict the body's motion as if the ground pushed as before. Every foot touches one radius
     * below its centre, which is the same as turning about a point that much higher. */
    vec3 pivot = add_scaled(centre, FOOT_RADIUS, world.z);
    vec3 spin = multiply(m->inverse_inertia, add_scaled(body_momentum, STEP, r->torque));
    vec3 predicted = to_body(&world, add_scaled(r->velocity, STEP * m->inverse_mass, r->force));
    predicted = add_cross(add(predicted, recoil), pivot, spin);

    ROLLED for (size_t i = 0; i < LEGS; i++) {
        leg *l = &r->legs[i];
        l->ground_velocity =
            to_world(&world, add_cross(add(predicted, l->foot_velocity), spin, l->foot));
        l->gap = r->position.z - m->legs[i].sole + dot(world.z, l->foot);
    }
    /* A loop of its own, so that one foot's square root and division overlap the next one's. */
    ROLLED for (size_t i = 0; i < LEGS; i++) {
        press_foot(m, &m->legs[i], gain, &r->legs[i]);
    }

    vec3 force = {0}, torque = {0};
    ROLLED for (size_t i = 0; i < LEGS; i++) {
        leg *l = &r->legs[i];
        vec3 on_foot = to_body(&world, l->force);
        load_leg(m, &m->legs[i], l, on_foot);
        force = add(force, on_foot);
        torque = add_cross(torque, l->foot, on_foot);
    }

    r->force = to_world(&world, force);
    r->torque = add_cross(torque, force, pivot);
    r->velocity = add_scaled(r->velocity, STEP * m->inverse_mass, r->force);
    r->angular_momentum = add_scaled(r->angular_momentum, STEP, to_world(&world, r->torque));
    spin = multiply(m->inverse_inertia, add_scaled(body_momentum, STEP, r->torque));
    vec3 origin_velocity = add(r->velocity, to_world(&world, add_cross(recoil, centre, spin)));
    r->position = add_scaled(r->position, STEP, origin_velocity);
    r->attitude = turn(r->attitude, STEP, spin);
}

static void walk(const abot_hexapod *hexapod, const double *gaits, size_t count, abot_walk *walks,
                 abot_walk_details *details) {
    model m;
    build_model(hexapod, &m);
    vfloat targets[SAMPLES][HEXAPOD_SIGNALS];
    tabulate_targets(hexapod, gaits, count, targets);

    robot r = {.attitude.w = vfloat_all(1),
               .position.z = vfloat_all(START_HEIGHT),
               .standing = ~(vint32){0},
               .clearance = vfloat_all(START_HEIGHT),
               .upright = vfloat_all(1)};
    tally sums = {.position = r.position};
    for (uint32_t t = 0; t < hexapod->steps && vint32_any(r.standing); t++) {
        step(&m, &r, targets[t % SAMPLES]);
        if (details)
            tally_step(hexapod, &r, targets[t % SAMPLES], &sums);
    }

    axes world = axes_of(r.attitude);
    watch_body(&r, world.z);
    for (size_t lane = 0; lane < count; lane++) {
        walks[lane] = (abot_walk){.fell = !r.standing[lane]};
        if (details)
            details[lane] =
                walks[lane].fell ? (abot_walk_details){0} : details_of(hexapod, &r, &sums, lane);
        if (walks[lane].fell)
            continue;
        walks[lane].distance = r.position.y[lane];
        walks[lane].sideways = r.position.x[lane];
        walks[lane].heading = atan2f(-world.x.y[lane], world.y.y[lane]);
        walks[lane].tilt = acosf(r.upright[lane]);
        walks[lane].clearance = r.clearance[lane];
        for (size_t i = 0; i < LEGS; i++)
            walks[lane].duty[i] = (double)-r.legs[i].touches[lane] / hexapod->steps;
    }
}

const hexapod_kernel ABOT_KERNEL(abot_hexapod_kernel) = {FLOAT_LANES, walk};
