/*
 * MuJoCo's equations, written out for one planar chain, which is several times as fast.
 * tests/project/organism.c holds the two together.
 *
 * Contacts are soft: the acceleration a solves M a = f + sum of D J' max(0, wanted - J a), over the
 * edges of each contact's pyramid of friction. `wanted` is the pull of a damped spring, and D how
 * hard the contact is.
 */
#include "hormone_gait/chain.h"

#include <math.h>
#include <string.h>

#define GRAVITY 9.81

/* MuJoCo's defaults: a contact's time constant, and its impedance from touching to 1 mm deep. */
#define CONTACT_SECONDS 0.02
#define LEAST_IMPEDANCE 0.9
#define MOST_IMPEDANCE 0.95
#define FULL_DEPTH 0.001

enum {
    BOLD_PIVOTS = 4,  /* tuned: nearly every step needs fewer */
    MAX_PIVOTS = 1000 /* only rounding could go on so long */
};

/* The lower triangle of a symmetric matrix. */
typedef double matrix[MAX_COORDINATES][MAX_COORDINATES];

typedef struct contact {
    double along[MAX_COORDINATES], up[MAX_COORDINATES]; /* its Jacobian */
    double wanted_along, wanted_up, hardness;
    bool *is_slack;
} contact;

/* An edge points along `up` + slope × `along`. The two sideways ones coincide in the plane. */
static const double edge_slopes[EDGES] = {FRICTION, -FRICTION, 0}, edge_counts[EDGES] = {1, 1, 2};

static double dot(const double *a, const double *b, size_t n) {
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Replaces b by A⁻¹ b, by Gaussian elimination. A is positive definite, and is spoilt. */
static void solve(matrix a, double *b, size_t n) {
    for (size_t k = n; k-- > 0;) {
        a[k][k] = 1 / a[k][k];
        for (size_t i = 0; i < k; i++) {
            double share = a[k][i] * a[k][k];
            for (size_t j = 0; j <= i; j++)
                a[i][j] -= share * a[k][j];
            b[i] -= share * b[k];
        }
    }
    for (size_t k = 0; k < n; k++)
        b[k] = (b[k] - dot(a[k], b, k)) * a[k][k];
}

static void locate(chain *c) {
    c->x[0] = c->position[0];
    c->z[0] = c->position[1];
    for (size_t i = 0; i < c->count; i++) {
        chain_link *link = &c->links[i];
        double angle = c->position[ANGLES + i];
        link->cosine = cos(angle);
        link->sine = sin(angle);
        c->x[i + 1] = c->x[i] + link->length * link->cosine;
        c->z[i + 1] = c->z[i] + link->length * link->sine;
    }
}

static void add_to_hinges(const chain *c, matrix m, double inertia) {
    for (size_t i = ANGLES + 1; i < ANGLES + c->count; i++) {
        m[i - 1][i - 1] += inertia;
        m[i][i] += inertia;
        m[i][i - 1] -= inertia;
    }
}

/* Lagrange's equations: M, and the forces of gravity and of turning. */
static void write_motion(const chain *c, matrix m, double *force) {
    const double *spin = c->velocity + ANGLES;
    m[0][0] = m[1][1] = c->mass;
    m[1][0] = force[0] = 0;
    force[1] = -GRAVITY * c->mass;
    for (size_t i = 0; i < c->count; i++) {
        const chain_link *link = &c->links[i];
        double *row = m[ANGLES + i];
        row[0] = -link->moment * link->sine;
        row[1] = link->moment * link->cosine;
        row[ANGLES + i] = link->inertia;
        force[0] += row[1] * spin[i] * spin[i];
        force[1] -= row[0] * spin[i] * spin[i];
        force[ANGLES + i] = -GRAVITY * row[1];
        for (size_t j = 0; j < i; j++) {
            const chain_link *earlier = &c->links[j];
            double swing = -earlier->length * (row[0] * earlier->cosine + row[1] * earlier->sine);
            row[ANGLES + j] = earlier->length * (row[1] * earlier->cosine - row[0] * earlier->sine);
            force[ANGLES + i] -= swing * spin[j] * spin[j];
            force[ANGLES + j] += swing * spin[i] * spin[i];
        }
    }
    add_to_hinges(c, m, HINGE_ARMATURE);
}

/* The Jacobian of the point a `share` of the way along a link's axis. */
static void write_jacobian(const chain *c, size_t link, double share, double *along, double *up) {
    along[0] = up[1] = 1;
    along[1] = up[0] = 0;
    for (size_t i = 0; i < c->count; i++) {
        double arm = c->links[i].length * (i < link ? 1 : i == link ? share : 0);
        along[ANGLES + i] = -arm * c->links[i].sine;
        up[ANGLES + i] = arm * c->links[i].cosine;
    }
}

static double impedance_at(double depth) {
    double x = depth < FULL_DEPTH ? depth / FULL_DEPTH : 1;
    double rise = x < 0.5 ? 2 * x * x : 1 - 2 * (1 - x) * (1 - x);
    return LEAST_IMPEDANCE + rise * (MOST_IMPEDANCE - LEAST_IMPEDANCE);
}

/* A capsule touches the floor with the spheres at its ends. Gives the number of contacts. */
static size_t find_contacts(chain *c, contact *contacts) {
    const size_t n = ANGLES + c->count;
    const double rate = 1 / (MOST_IMPEDANCE * fmax(CONTACT_SECONDS, 2 * c->timestep));
    const double pyramid = 2 * FRICTION * FRICTION * (1 + FRICTION * FRICTION);
    contact *next = contacts;
    for (size_t i = 0; i < c->count; i++)
        for (size_t end = 0; end < 2; end++) {
            double depth = CHAIN_RADIUS - c->z[i + end];
            if (depth < 0)
                continue;
            write_jacobian(c, i, (double)end, next->along, next->up);
            next->along[ANGLES + i] += CHAIN_RADIUS - depth / 2;
            double impedance = impedance_at(depth);
            next->wanted_along = -2 * rate * dot(next->along, c->velocity, n);
            next->wanted_up = rate * (rate * impedance * depth - 2 * dot(next->up, c->velocity, n));
            next->hardness = impedance / ((1 - impedance) * pyramid * c->links[i].mobility);
            next++->is_slack = c->links[i].is_slack[end];
        }
    return (size_t)(next - contacts);
}

/* Adds D J' J and D J' wanted, for the edges that are not slack. */
static void press(const contact *touch, matrix m, double *force, size_t n) {
    double up_up = 0, up_along = 0, along_along = 0;
    for (size_t edge = 0; edge < EDGES; edge++) {
        double hardness = touch->is_slack[edge] ? 0 : touch->hardness * edge_counts[edge];
        up_up += hardness;
        up_along += hardness * edge_slopes[edge];
        along_along += hardness * edge_slopes[edge] * edge_slopes[edge];
    }
    for (size_t i = 0; i < n && up_up > 0; i++) {
        double up = up_up * touch->up[i] + up_along * touch->along[i];
        double along = up_along * touch->up[i] + along_along * touch->along[i];
        force[i] += up * touch->wanted_up + along * touch->wanted_along;
        for (size_t j = 0; j <= i; j++)
            m[i][j] += up * touch->up[j] + along * touch->along[j];
    }
}

/* Adds the contacts' forces at an acceleration. Says whether the right edges were slack, and if
 * not, mends the guess for all of them, or with `is_bold` false for the first. */
static bool react(const contact *contacts, size_t count, const double *acceleration, bool is_bold,
                  double *force, size_t n) {
    bool was_right = true;
    for (const contact *touch = contacts; touch < contacts + count; touch++) {
        double lack_up = touch->wanted_up - dot(touch->up, acceleration, n), up = 0;
        double lack_along = touch->wanted_along - dot(touch->along, acceleration, n), along = 0;
        for (size_t edge = 0; edge < EDGES; edge++) {
            double lack = lack_up + edge_slopes[edge] * lack_along;
            if (touch->is_slack[edge] != (lack <= 0) && (is_bold || was_right)) {
                touch->is_slack[edge] = lack <= 0;
                was_right = false;
            }
            double push = lack <= 0 ? 0 : touch->hardness * edge_counts[edge] * lack;
            up += push;
            along += push * edge_slopes[edge];
        }
        for (size_t i = 0; i < n; i++)
            force[i] += up * touch->up[i] + along * touch->along[i];
    }
    return was_right;
}

/*
 * Adds the floor's forces, by principal pivoting: guess which edges are slack, solve, and mend the
 * guess. Mending all at once is quick, and mending only the first is sure to end (Murty's rule).
 */
static void add_floor(chain *c, matrix m, double *force) {
    const size_t n = ANGLES + c->count;
    contact contacts[2 * MAX_LINKS];
    const size_t count = find_contacts(c, contacts);
    double unsupported[MAX_COORDINATES], acceleration[MAX_COORDINATES];
    memcpy(unsupported, force, n * sizeof *force);
    for (int pivot = 0; pivot < MAX_PIVOTS; pivot++) {
        matrix pressed;
        memcpy(pressed, m, n * sizeof *m);
        memcpy(acceleration, unsupported, n * sizeof *force);
        for (size_t i = 0; i < count; i++)
            press(&contacts[i], pressed, acceleration, n);
        solve(pressed, acceleration, n);
        memcpy(force, unsupported, n * sizeof *force);
        if (react(contacts, count, acceleration, pivot < BOLD_PIVOTS, force, n))
            return;
    }
}

double chain_hinge(const chain *c, size_t hinge) {
    return c->position[ANGLES + hinge] - c->position[ANGLES + hinge + 1];
}

/* Euler's method, implicit in the velocity for the position and for the hinges' damping. */
void chain_step(chain *c, const double *set_points) {
    matrix m;
    double force[MAX_COORDINATES];
    locate(c);
    write_motion(c, m, force);
    for (size_t hinge = 0, i = ANGLES; hinge + 1 < c->count; hinge++, i++) {
        double torque = SERVO_GAIN * (set_points[hinge] - chain_hinge(c, hinge)) -
                        HINGE_DAMPING * (c->velocity[i] - c->velocity[i + 1]);
        force[i] += torque;
        force[i + 1] -= torque;
    }
    add_floor(c, m, force);
    add_to_hinges(c, m, c->timestep * HINGE_DAMPING);
    solve(m, force, ANGLES + c->count);
    for (size_t i = 0; i < ANGLES + c->count; i++) {
        c->velocity[i] += c->timestep * force[i];
        c->position[i] += c->timestep * c->velocity[i];
    }
}

/* For a unit mass, about its centre: a cylinder and two half spheres. */
static double capsule_inertia(double length) {
    const double r = CHAIN_RADIUS, cylinder = length / (length + 4 * r / 3);
    return cylinder * (r * r / 4 + length * length / 12) +
           (1 - cylinder) * (2 * r * r / 5 + length * length / 4 + 3 * r * length / 8);
}

static double mobility_of(const chain *c, size_t link) {
    double jacobian[2][MAX_COORDINATES], response[MAX_COORDINATES], sum = 0;
    write_jacobian(c, link, 0.5, jacobian[0], jacobian[1]);
    for (size_t axis = 0; axis < 2; axis++) {
        matrix m;
        write_motion(c, m, response);
        memcpy(response, jacobian[axis], (ANGLES + c->count) * sizeof *response);
        solve(m, response, ANGLES + c->count);
        sum += dot(jacobian[axis], response, ANGLES + c->count);
    }
    return sum / 3;
}

chain flat_chain(const double *lengths, size_t count, double timestep) {
    chain c = {.count = count, .timestep = timestep, .position = {0, CHAIN_RADIUS}};
    for (size_t i = count; i-- > 0;) {
        double length = lengths[i], mass = CHAIN_DENSITY * length;
        c.links[i] = (chain_link){
            .length = length,
            .mass = mass,
            .moment = length * (mass / 2 + c.mass),
            .inertia = mass * capsule_inertia(length) + length * length * (mass / 4 + c.mass),
        };
        c.mass += mass;
    }
    locate(&c);
    for (size_t i = 0; i < count; i++)
        c.links[i].mobility = mobility_of(&c, i);
    return c;
}
