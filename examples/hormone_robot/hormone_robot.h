/* The paper's two hand-made obstacle avoiders. */
#ifndef EXAMPLES_HORMONE_ROBOT_H
#define EXAMPLES_HORMONE_ROBOT_H

#include <adaptbot/ahhs.h>

#include "common/flags.h"

#include <stdio.h>

/* Sensors and motors. */
enum {
    LEFT,
    RIGHT,
    SIDES
};

enum {
    MODELS = 2,
    COMPARTMENTS = 3,
    MAX_ROBOTS = 50
};

typedef struct model {
    const char *name;
    uint32_t hormones;
    float decay, diffusion;
} model;

/* models.c */
extern const model models[MODELS];
abot_ahhs *create_controller(const model *m);
/* Multiplies a reading by a random factor within 1 ± `share`. */
float with_noise(double reading, double share, abot_random *random);

typedef struct experiment {
    common_flags flags;
    uint64_t runs, steps, robots;
    double sensor_range, sensor_angle;
    FILE *summary;
} experiment;

/* pulses.c */
void run_pulses(const experiment *e);
void run_sweeps(const experiment *e);

/* drive.c */
void run_drives(const experiment *e);

#endif
