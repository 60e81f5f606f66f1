/* A chain of capsules on a floor, in one upright plane, with a servo at each hinge. SI units. */
#ifndef EXAMPLES_HORMONE_GAIT_CHAIN_H
#define EXAMPLES_HORMONE_GAIT_CHAIN_H

#include <stdbool.h>
#include <stddef.h>

#define CHAIN_RADIUS 0.02
#define CHAIN_DENSITY 2.0 /* kg a metre */
#define FRICTION 0.8
#define SERVO_GAIN 2.0
#define HINGE_DAMPING 0.1
#define HINGE_ARMATURE 0.005

enum {
    MAX_LINKS = 17,
    ANGLES = 2, /* the coordinates are the tail's x and z, then each link's angle above the floor */
    MAX_COORDINATES = ANGLES + MAX_LINKS,
    EDGES = 3 /* of a contact's pyramid of friction: forward, backward and sideways */
};

typedef struct chain_link {
    double length, mass;
    double moment;   /* about its start, of its own mass and, at its end, of all links beyond */
    double inertia;  /* likewise */
    double mobility; /* its centre's acceleration under a unit force, lying flat: the axes' mean */
    double cosine, sine;
    bool is_slack[2][EDGES]; /* at each end, in the last step */
} chain_link;

typedef struct chain {
    size_t count;
    double timestep, mass;
    chain_link links[MAX_LINKS];
    double position[MAX_COORDINATES], velocity[MAX_COORDINATES];
    double x[MAX_LINKS + 1], z[MAX_LINKS + 1]; /* the links' ends, as the last step began */
} chain;

/* It lies flat and at rest, from x = 0. */
chain flat_chain(const double *lengths, size_t count, double timestep);
/* Hinge i follows link i, and a positive angle bends the next link down. */
double chain_hinge(const chain *c, size_t hinge);
void chain_step(chain *c, const double *set_points);

#endif
