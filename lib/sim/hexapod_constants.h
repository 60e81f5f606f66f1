/* The simulator's fitted constants: X(name, value, unit in which the fit steps). */
#ifndef ABOT_SIM_HEXAPOD_CONSTANTS_H
#define ABOT_SIM_HEXAPOD_CONSTANTS_H

#define HEXAPOD_CONSTANTS(X) \
    X(roll_inertia, 0.04f, 0.008f) \
    X(pitch_inertia, 0.06f, 0.012f) \
    X(yaw_inertia, 0.092f, 0.02f) \
    X(swing_moment, 0.028f, 0.006f) \
    X(lift_moment, 0.01275f, 0.003f) \
    X(leg_mass_radius, 0.11f, 0.03f) \
    X(swing_coast, 0.3f, 0.1f) \
    X(lift_coast, 0.3f, 0.1f) \
    X(swing_pull, 10.5f, 1.5f) \
    X(lift_pull, 10.5f, 1.5f) \
    X(swing_yield, 0.43f, 0.1f) \
    X(lift_yield, 0.43f, 0.1f) \
    X(knee_yield, 0.43f, 0.1f) \
    X(normal_gain, 25.0f, 6.0f) \
    X(normal_hold, 0.95f, 0.05f) \
    X(push_out, 30.0f, 10.0f) \
    X(approach, 100.0f, 20.0f) \
    X(grip_gain, 15.0f, 5.0f) \
    X(grip_hold, 0.95f, 0.05f) \
    X(friction, 0.9f, 0.1f) \
    X(glide, 0.0f, 0.1f) \
    X(touch_force, 0.5f, 0.5f)

#endif
