/* What the hexapod's files share, and what the program that fits its constants needs. */
#ifndef ABOT_SIM_HEXAPOD_H
#define ABOT_SIM_HEXAPOD_H

#include "base/isa.h"
#include "sim/hexapod_constants.h"
#include "sim/hexapod_gait.h"

typedef struct hexapod_constants {
#define X(name, value, unit) float name;
    HEXAPOD_CONSTANTS(X)
#undef X
} hexapod_constants;

typedef struct hexapod_leg {
    float hip_x, hip_y;
    float out_x, out_y;         /* the direction in which it points at rest */
    float shin_out, shin_up;    /* from the knee to the centre of the foot, at rest */
    float drive;                /* 1, or 0 if it ignores the gait */
    float sole;                 /* how far below the foot's centre it meets the ground */
    float strongest_push;       /* newtons */
} hexapod_leg;

typedef struct hexapod_kernel {
    size_t lanes;
    /* Walks from 1 to `lanes` gaits. */
    void (*walk)(const abot_hexapod *hexapod, const double *gaits, size_t count, abot_walk *walks);
} hexapod_kernel;

enum {
    HEXAPOD_MOST_LANES = 16
};

struct abot_hexapod {
    const hexapod_kernel *kernel;
    hexapod_constants constants;
    hexapod_leg legs[ABOT_HEXAPOD_LEGS];
    float gravity_y, gravity_z;
    uint32_t steps;
    /* Every wave, twice over, so that a shifted cycle is one straight run. */
    float waves[ABOT_HEXAPOD_SAMPLES + 1][2 * ABOT_HEXAPOD_SAMPLES];
};

ABOT_DECLARE_KERNEL(hexapod_kernel, abot_hexapod_kernel);

#endif
