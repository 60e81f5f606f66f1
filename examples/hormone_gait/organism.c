/*
 * Modules in a row. Each is two halves with a hinge between them, and a sensor that looks at the
 * ground from the end of its front half. The hinges are parallel, so the organism stays in one
 * upright plane. A link of its chain is one module's front half and the next one's back half.
 */
#include "hormone_gait/hormone_gait.h"

#include <math.h>

#define SENSOR_RANGE 0.05 /* the gap below it that reads 1, in metres */
#define HINGE_RANGE (M_PI / 2)
#define HINGE_SPEED (M_PI / 2) /* the most radians in a second */

/* In a control step. A longer chain whips about faster, and needs finer ones. */
static int physics_steps(size_t modules) {
    return 5 * (int)((modules + 3) / 4);
}

static double clip(double value, double least, double most) {
    return value < least ? least : value < most ? value : most;
}

organism flat_organism(size_t modules) {
    double lengths[MAX_LINKS];
    for (size_t link = 0; link <= modules; link++)
        lengths[link] = link == 0 || link == modules ? HALF_LENGTH : 2 * HALF_LENGTH;
    return (organism){
        .modules = modules,
        .chain = flat_chain(lengths, modules + 1, STEP_SECONDS / physics_steps(modules)),
    };
}

void organism_sense(const organism *body, float *readings) {
    const chain *c = &body->chain;
    for (size_t link = 1; link <= body->modules; link++) {
        double gap = c->z[link] + HALF_LENGTH * c->links[link].sine - CHAIN_RADIUS;
        readings[link - 1] = (float)clip(gap / SENSOR_RANGE, 0, 1);
    }
}

/* A servo's set point moves towards its command at a limited speed. */
void organism_move(organism *body, const float *commands) {
    const double most = HINGE_SPEED * body->chain.timestep;
    double *set_points = body->set_points;
    for (int step = 0; step < physics_steps(body->modules); step++) {
        for (size_t i = 0; i < body->modules; i++)
            set_points[i] += clip(commands[i] * HINGE_RANGE - set_points[i], -most, most);
        chain_step(&body->chain, set_points);
    }
}

double organism_position(const organism *body) {
    const chain *c = &body->chain;
    double centre = 0, length = 2 * HALF_LENGTH * (double)body->modules;
    for (size_t i = 0; i < c->count; i++)
        centre += c->links[i].mass / c->mass * (c->x[i] + c->x[i + 1]) / 2;
    return (centre - length / 2) / (length + 2 * CHAIN_RADIUS);
}
