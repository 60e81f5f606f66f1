#include "sim/hexapod.h"

#include "sim/space3.h"

enum { LEGS = ABOT_HEXAPOD_LEGS, SAMPLES = ABOT_HEXAPOD_SAMPLES };

#define STEP 0.01f
#define MASS 3.16f
#define HIP_LENGTH 0.06f
#define THIGH_LENGTH 0.085f
#define FOOT_RADIUS 0.025f

typedef struct constants {
#define X(name, value, unit) vfloat name;
    HEXAPOD_CONSTANTS(X)
#undef X
} constants;

typedef struct joint { vfloat angle, speed, give; } joint;

typedef struct leg {
    joint swing, lift, knee;
    vec3 force;
    vfloat touches;
    vfloat dx, dy, reach, thigh_out, thigh_up, shin_out, shin_up;
    vec3 foot, foot_velocity;
    vfloat gap;
} leg;

VECTOR_INLINE void drive(joint *j, vfloat target, vfloat coast, vfloat pull) {
    j->speed = coast * j->speed + pull * (target - j->angle) + j->give;
}
VECTOR_INLINE void load(joint *j, vfloat give) {
    j->speed += give - j->give;
    j->give = give;
    j->angle += STEP * j->speed;
}

static void walk(const abot_hexapod *hexapod, const double *gaits, size_t count, abot_walk *walks) {
    vfloat targets[SAMPLES][HEXAPOD_SIGNALS];
    for (size_t s = 0; s < HEXAPOD_SIGNALS; s++)
        for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
            hexapod_signal signal = hexapod_signal_of(gaits + (lane < count ? lane : 0) * 36, s);
            const float *wave = hexapod->waves[signal.high_samples] + signal.shift;
            float amplitude = signal.amplitude * hexapod->legs[s / 2].drive;
            for (size_t t = 0; t < SAMPLES; t++)
                targets[t][s][lane] = amplitude * wave[t] + 1e-6f;
        }
    constants c;
#define X(name, value, unit) c.name = vfloat_all(hexapod->constants.name);
    HEXAPOD_CONSTANTS(X)
#undef X
    vec3 inverse_inertia = {1 / c.roll_inertia, 1 / c.pitch_inertia, 1 / c.yaw_inertia};
    leg legs[LEGS] = {0};
    quaternion q = {.w = vfloat_all(1)};
    vec3 position = {.z = vfloat_all(0.147f)}, velocity = {0}, spin = {0}, force = {0}, torque = {0};
    vint32 standing = ~(vint32){0};
    for (uint32_t step = 0, t = 0; step < hexapod->steps; step++, t = t + 1 == SAMPLES ? 0 : t + 1) {
        axes w = axes_of(q);
        standing &= (position.z - 0.1f * vfloat_abs(w.z.x) - 0.12f * vfloat_abs(w.z.y) > 0.02f) & (w.z.z > 0.8f);
        velocity.y += STEP * hexapod->gravity_y;
        velocity.z += STEP * hexapod->gravity_z;
        vec3 P = {0}, H = {0}, centre = {.z = vfloat_all(-0.022f)};
        for (size_t i = 0; i < LEGS; i++) {
            leg *l = &legs[i];
            const hexapod_leg *g = &hexapod->legs[i];
            drive(&l->swing, targets[t][2 * i], c.swing_coast, c.swing_pull);
            drive(&l->lift, targets[t][2 * i + 1], c.lift_coast, c.lift_pull);
            drive(&l->knee, (vfloat){0}, c.lift_coast, c.lift_pull);
            vfloat a = l->swing.angle, a2 = a * a;
            vfloat s1 = a - a * a2 * (1.0f / 6), c1 = 1 - a2 * 0.493f;
            vfloat b = l->lift.angle, b2 = b * b;
            vfloat s2 = b - b * b2 * 0.1617f, c2 = 1 + b2 * (b2 * 0.0406f - 0.4999f);
            vfloat dx = g->out_x * c1 + g->out_y * s1, dy = g->out_y * c1 - g->out_x * s1;
            l->dx = dx; l->dy = dy;
            l->thigh_out = THIGH_LENGTH * c2;
            l->thigh_up = -THIGH_LENGTH * s2;
            l->shin_out = g->shin_out + g->shin_up * l->knee.angle;
            l->reach = HIP_LENGTH + l->thigh_out + l->shin_out;
            vec3 foot = {g->hip_x + dx * l->reach, g->hip_y + dy * l->reach, l->thigh_up + g->shin_up};
            l->gap = position.z - g->sole + dot(w.z, foot);
            l->foot = add_scaled(foot, -FOOT_RADIUS, w.z);
            vfloat radial = l->thigh_up * l->lift.speed + (g->shin_up - FOOT_RADIUS) * l->knee.speed;
            vfloat across = l->reach * l->swing.speed;
            l->foot_velocity = (vec3){dx * radial + dy * across, dy * radial - dx * across,
                -l->thigh_out * l->lift.speed - l->shin_out * l->knee.speed};

            vfloat mc = c.lift_moment * c2, ms = c.lift_moment * s2;
            vfloat moment = c.swing_moment - c.lift_moment + mc;
            vfloat pr = -ms * l->lift.speed, pa = moment * l->swing.speed, pz = -mc * l->lift.speed;
            vfloat px = dx * pr + dy * pa, py = dy * pr - dx * pa;
            vfloat mx = g->hip_x + dx * c.leg_mass_radius, my = g->hip_y + dy * c.leg_mass_radius;
            P = add(P, (vec3){px, py, pz});
            H = (vec3){H.x + my * pz, H.y - mx * pz, H.z + mx * py - my * px};
            centre = (vec3){centre.x + dx * moment, centre.y + dy * moment, centre.z - ms};
        }
        centre = add_scaled((vec3){0}, 1 / MASS, centre);
        vec3 L = add_scaled(to_body(&w, spin), -1, H);
        vec3 Lp = add_scaled(L, STEP, torque);
        vec3 omega = {Lp.x * inverse_inertia.x, Lp.y * inverse_inertia.y, Lp.z * inverse_inertia.z};
        vec3 drift = add_cross(add_scaled((vec3){0}, -1 / MASS, P), centre, omega);
        vec3 v = add(to_body(&w, add_scaled(velocity, STEP / MASS, force)), drift);
        for (size_t i = 0; i < LEGS; i++) {
            leg *l = &legs[i];
            l->foot_velocity = to_world(&w, add_cross(add(v, l->foot_velocity), omega, l->foot));
        }
        for (size_t i = 0; i < LEGS; i++) {
            leg *l = &legs[i];
            vec3 u = l->foot_velocity;
            vfloat slip = vfloat_sqrt(u.x * u.x + u.y * u.y);
            vfloat away = u.z - c.glide * slip + vfloat_max(l->gap * c.approach, l->gap * c.push_out);
            vfloat push = vfloat_min(vfloat_max(c.normal_hold * l->force.z - c.normal_gain * away, (vfloat){0}), vfloat_all(hexapod->legs[i].strongest_push));
            vfloat fx = c.grip_hold * l->force.x - c.grip_gain * u.x, fy = c.grip_hold * l->force.y - c.grip_gain * u.y;
            vfloat scale = vfloat_min(c.friction * push / vfloat_sqrt(fx * fx + fy * fy), vfloat_all(1));
            l->force = (vec3){fx * scale, fy * scale, push};
            l->touches += (vfloat)((push > c.touch_force) & (vint32)vfloat_all(1));
        }
        vec3 F = {0}, T = {0};
        for (size_t i = 0; i < LEGS; i++) {
            leg *l = &legs[i];
            vec3 f = to_body(&w, l->force);
            F = add(F, f);
            T = add_cross(T, l->foot, f);
            vfloat radial = l->dx * f.x + l->dy * f.y, across = l->dy * f.x - l->dx * f.y;
            vfloat knee = (hexapod->legs[i].shin_up - FOOT_RADIUS) * radial - l->shin_out * f.z;
            vfloat lift = c.lift_yield * (knee + l->thigh_up * radial - l->thigh_out * f.z);
            load(&l->swing, c.swing_yield * l->reach * across);
            load(&l->lift, lift);
            load(&l->knee, lift + c.knee_yield * knee);
        }
        torque = add_cross(T, F, centre);
        force = to_world(&w, F);
        velocity = add_scaled(velocity, STEP / MASS, force);
        spin = add_scaled(spin, STEP, to_world(&w, torque));
        position = add_scaled(position, STEP, add(velocity, to_world(&w, drift)));
        L = add_scaled(L, STEP, torque);
        q = turn(q, add_scaled((vec3){0}, STEP / 2, (vec3){L.x * inverse_inertia.x, L.y * inverse_inertia.y, L.z * inverse_inertia.z}));
    }
    axes w = axes_of(q);
    for (size_t lane = 0; lane < count; lane++) {
        walks[lane] = (abot_walk){.fell = !standing[lane]};
        if (!standing[lane]) continue;
        walks[lane].distance = position.y[lane];
        walks[lane].sideways = position.x[lane];
        walks[lane].heading = atan2(-w.x.y[lane], w.y.y[lane]);
        for (size_t i = 0; i < LEGS; i++)
            walks[lane].duty[i] = (double)legs[i].touches[lane] / hexapod->steps;
    }
}

const hexapod_kernel ABOT_KERNEL(abot_hexapod_kernel) = {FLOAT_LANES, walk};
