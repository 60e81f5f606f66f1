/*
 * A ring's readings, one sensor to a lane. What depends only on an obstacle or a light is worked
 * out first, in double precision and relative to the robot, so that floats do far from the origin.
 */
#include "base/vector.h"
#include "sim/arena.h"

typedef uint32_t vbits __attribute__((vector_size(VECTOR_BYTES)));

/* A field of the sensors from number `first` on. */
#define LANES(type, ring, field, first)                                                            \
    ((type)lanes_at(&(ring)->groups[(first) / ARENA_GROUP].field[(first) % ARENA_GROUP]))

VECTOR_INLINE vbits lanes_at(const void *from) {
    vbits lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

/* A hash of the sensor and the draw, which needs no state and is the same at every width. */
VECTOR_INLINE vint32 draw_bits(const arena_ring *ring, size_t first) {
    vbits x = LANES(vbits, ring, key, first) ^ ring->draws;
    x = (x ^ x >> 16) * 0x85ebca6b;
    x = (x ^ x >> 13) * 0xc2b2ae35;
    return (vint32)(x ^ x >> 16);
}

/* Adds noise, and stores what the faults let through. Gives the readings without the faults. */
VECTOR_INLINE vfloat deliver(const arena_ring *ring, size_t first, vfloat exact, float *readings) {
    vint32 bits = draw_bits(ring, first);
    vfloat noisy = exact + __builtin_convertvector(bits, vfloat) * (ring->noise * 0x1p-31f);
    noisy = vfloat_min(vfloat_max(noisy, vfloat_all(0)), vfloat_all(1));

    vint32 lit = (bits & LANES(vint32, ring, flickers, first)) == 0;
    vint32 sent = ((vint32)noisy & LANES(vint32, ring, works, first)) |
                  (LANES(vint32, ring, stuck_at, first) & lit);
    size_t left = ring->count - first;
    if (left >= FLOAT_LANES)
        memcpy(readings + first, &sent, sizeof sent);
    else if (left == FLOAT_LANES / 2)
        memcpy(readings + first, &sent, sizeof sent / 2);
    else
        for (size_t lane = 0; lane < left; lane++)
            readings[first + lane] = ((vfloat)sent)[lane];
    return noisy;
}

VECTOR_INLINE float greatest_lane(vfloat x) {
    /* Readings are not negative, so their bits sort as they do, and integers vectorise. */
    int32_t greatest = 0;
    for (int lane = 0; lane < FLOAT_LANES; lane++)
        greatest = ((vint32)x)[lane] > greatest ? ((vint32)x)[lane] : greatest;
    float value;
    memcpy(&value, &greatest, sizeof value);
    return value;
}

/* The edges within a ring's reach fill the sights from the start, and the discs from the end. */
typedef struct view {
    arena_sight *edges, *edges_end, *discs, *discs_end;
} view;

VECTOR_INLINE void see_disc(view *seen, point centre, double radius, double reach) {
    double squared = point_dot(centre, centre);
    if (squared < (reach + radius) * (reach + radius))
        *--seen->discs = (arena_sight){.disc = {{(float)centre.x, (float)centre.y},
                                                (float)(radius * radius),
                                                (float)(1 / (squared - radius * radius))}};
}

VECTOR_INLINE void see_edge(view *seen, const arena_piece *edge, point eye, double reach) {
    point start = point_from(eye, edge->start), end = point_from(eye, edge->end);
    double distance = point_cross(start, edge->along); /* positive if it runs right to left */
    if (fabs(distance) >= reach || fabs(distance) < 1e-12)
        return;
    float nearness = 1 / (float)distance;
    point right = distance > 0 ? start : end, left = distance > 0 ? end : start;
    *seen->edges_end++ =
        (arena_sight){.edge = {{(float)edge->along.y * nearness, (float)-edge->along.x * nearness},
                               {(float)right.x, (float)right.y},
                               {(float)left.x, (float)left.y}}};
}

VECTOR_INLINE view look(const abot_arena *arena, const arena_robot *robot, double reach) {
    arena_sight *sights = arena->sights.items, *end = sights + arena->sights.capacity;
    view seen = {sights, sights, end, end};
    for (uint32_t i = 0; i < robot->near_count; i++) {
        const arena_piece *piece = arena_near_piece(arena, robot, i);
        if (piece->radius > 0)
            see_disc(&seen, point_from(robot->at, piece->start), piece->radius, reach);
        else
            see_edge(&seen, piece, robot->at, reach);
    }
    const arena_robot *robots = arena_robots(arena);
    for (const arena_robot *other = robots; other < robots + arena->robots.count; other++)
        if (other != robot)
            see_disc(&seen, point_from(robot->at, other->at), other->radius, reach);
    return seen;
}

/* 1 over the distance along each ray from the robot's centre, or 0. This needs no division. */
VECTOR_INLINE vfloat nearness_along(view seen, vfloat x, vfloat y) {
    vfloat nearest = vfloat_all(0);
    for (const arena_sight *s = seen.edges; s < seen.edges_end; s++) {
        /* Comparing products, not their difference, lets no ray slip between edges that meet. */
        vint32 hits = (s->edge.right[0] * y >= s->edge.right[1] * x) &
                      (s->edge.left[0] * y <= s->edge.left[1] * x);
        vfloat nearness = s->edge.normal[0] * x + s->edge.normal[1] * y;
        nearest = vfloat_max((vfloat)((vint32)nearness & hits), nearest);
    }
    for (const arena_sight *s = seen.discs; s < seen.discs_end; s++) {
        vfloat ahead = s->disc.centre[0] * x + s->disc.centre[1] * y;
        vfloat aside = s->disc.centre[0] * y - s->disc.centre[1] * x;
        /* A ray that misses has the root of a negative number, which the maximum passes over. */
        vfloat half_chord = vfloat_sqrt(s->disc.radius_squared - aside * aside);
        nearest = vfloat_max((ahead + half_chord) * s->disc.over_tangent_squared, nearest);
    }
    return nearest;
}

static float sense_proximity(const abot_arena *arena, const arena_robot *robot,
                             const arena_ring *shared, float *readings) {
    const arena_ring ring = *shared; /* which storing a reading cannot change */
    view seen = look(arena, robot, ring.reach);
    bool is_empty = seen.edges == seen.edges_end && seen.discs == seen.discs_end;
    float cosine = (float)robot->facing.x, sine = (float)robot->facing.y;
    vfloat strongest = vfloat_all(0);
    for (size_t first = 0; first < ring.count; first += FLOAT_LANES) {
        vfloat exact = vfloat_all(0);
        if (!is_empty) {
            vfloat ahead = LANES(vfloat, &ring, ahead, first);
            vfloat left = LANES(vfloat, &ring, left, first);
            vfloat nearness =
                nearness_along(seen, cosine * ahead - sine * left, sine * ahead + cosine * left);
            vfloat top = ring.gain * nearness;
            vfloat response = top / vfloat_max(1 - ring.pole * nearness, top);
            exact = (vfloat)((vint32)response & (nearness * ring.reach >= 1));
        }
        strongest = vfloat_max(strongest, deliver(&ring, first, exact, readings));
    }
    return greatest_lane(strongest);
}

/* Whether a disc lies across the line from the origin to `target`. */
VECTOR_INLINE bool disc_hides(point centre, double radius, point target) {
    double squared = point_dot(target, target), ahead = point_dot(centre, target);
    if (ahead <= 0)
        return false;
    if (ahead >= squared) {
        point beyond = point_from(target, centre);
        return point_dot(beyond, beyond) < radius * radius;
    }
    double aside = point_cross(centre, target);
    return aside * aside < radius * radius * squared;
}

VECTOR_INLINE bool is_hidden(const abot_arena *arena, const arena_robot *robot, point target) {
    const arena_piece *pieces = arena->pieces.items;
    for (const arena_piece *piece = pieces; piece < pieces + arena->pieces.count; piece++) {
        point start = point_from(robot->at, piece->start);
        if (piece->radius > 0) {
            if (disc_hides(start, piece->radius, target))
                return true;
            continue;
        }
        double side = point_cross(start, piece->along);
        if (side * (side - point_cross(target, piece->along)) < 0 &&
            point_cross(target, start) * point_cross(target, point_from(robot->at, piece->end)) <=
                0)
            return true;
    }
    const arena_robot *robots = arena_robots(arena);
    for (const arena_robot *other = robots; other < robots + arena->robots.count; other++)
        if (other != robot && disc_hides(point_from(robot->at, other->at), other->radius, target))
            return true;
    return false;
}

/* atan2 in quarter turns, within 3e-7, in a fraction of libm's time. */
VECTOR_INLINE float quarter_turns(float x, float y) {
    /* t is the tangent of the angle from the diagonal of the quadrant. */
    float t = (fabsf(y) - fabsf(x)) / (fabsf(y) + fabsf(x) + 1e-30f), u = t * t, v = u * u;
    float low = (0.63661935f - 0.21218448f * u) + v * (0.12698376f - 0.088544997f * u);
    float high = (0.061383912f - 0.035594595f * u) + v * (0.013918188f - 0.0025811625f * u);
    float from_left = 0.5f - t * (low + v * v * high);
    return copysignf(1 - copysignf(from_left, x), y);
}

static float sense_light(const abot_arena *arena, const arena_robot *robot,
                         const arena_ring *shared, float *readings) {
    const arena_ring ring = *shared;
    const arena_light *lights = arena->lights.items;
    arena_sight *sights = arena->sights.items;
    size_t count = 0;
    for (size_t i = 0; i < arena->lights.count; i++) {
        point to = point_from(robot->at, lights[i].at), local = point_seen_along(to, robot->facing);
        float far = sqrtf((float)(point_dot(to, to) + lights[i].height * lights[i].height)) *
                    (float)lights[i].fading;
        if (far <= 2.5f && !is_hidden(arena, robot, to))
            sights[count++] = (arena_sight){
                .light = {quarter_turns((float)local.x, (float)local.y), expf(-2 * far)}};
    }
    vfloat strongest = vfloat_all(0);
    for (size_t first = 0; first < ring.count; first += FLOAT_LANES) {
        vfloat exact = vfloat_all(0);
        for (size_t i = 0; i < count; i++) {
            vfloat apart =
                vfloat_abs(LANES(vfloat, &ring, quarters, first) - sights[i].light.quarters);
            /* Whichever way round is shorter, that is 2 - |apart - 2| quarter turns. */
            exact +=
                sights[i].light.brightness * vfloat_max(vfloat_abs(apart - 2) - 1, vfloat_all(0));
        }
        strongest = vfloat_max(strongest, deliver(&ring, first, exact, readings));
    }
    return greatest_lane(strongest);
}

static float shade_at(const abot_arena *arena, point p) {
    const arena_area *patches = arena->patches.items;
    for (size_t i = arena->patches.count; i-- > 0;)
        if (arena_area_holds(&patches[i], p))
            return patches[i].shade;
    return (float)arena->options.floor_shade;
}

static float sense_ground(const abot_arena *arena, const arena_robot *robot, const arena_ring *ring,
                          float *readings) {
    vfloat strongest = vfloat_all(0);
    for (size_t first = 0; first < ring->count; first += FLOAT_LANES) {
        vfloat ahead = ring->radius * LANES(vfloat, ring, ahead, first);
        vfloat left = ring->radius * LANES(vfloat, ring, left, first);
        vfloat exact = vfloat_all(0);
        for (size_t lane = 0; lane < FLOAT_LANES && first + lane < ring->count; lane++) {
            point offset = point_turned((point){ahead[lane], left[lane]}, robot->facing);
            exact[lane] = shade_at(arena, (point){robot->at.x + offset.x, robot->at.y + offset.y});
        }
        strongest = vfloat_max(strongest, deliver(ring, first, exact, readings));
    }
    return greatest_lane(strongest);
}

const arena_kernel ABOT_KERNEL(abot_arena_kernel) = {{[ABOT_SENSOR_PROXIMITY] = sense_proximity,
                                                      [ABOT_SENSOR_LIGHT] = sense_light,
                                                      [ABOT_SENSOR_GROUND] = sense_ground}};
