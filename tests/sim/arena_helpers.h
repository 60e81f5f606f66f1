/* Short ways to set a scene in the arena's tests. */
#ifndef TESTS_SIM_ARENA_HELPERS_H
#define TESTS_SIM_ARENA_HELPERS_H

#include "support/support.h"

#include <adaptbot/sim/arena.h>

#define RADIUS 0.085036758
#define DEGREES (M_PI / 180)

#define ITEM(name, ...) (&(abot_arena_item){sizeof(abot_arena_item), ABOT_ITEM_##name, __VA_ARGS__})
#define FAULT(name, ...)                                                                           \
    (&(abot_arena_fault){sizeof(abot_arena_fault), ABOT_FAULT_##name, __VA_ARGS__})

static inline abot_arena *empty_arena(abot_isa isa, uint64_t seed) {
    abot_arena_options options;
    abot_arena_options_init(&options, sizeof options);
    options.isa = (int32_t)isa;
    options.seed = seed;
    abot_arena *arena;
    assert_ok(abot_arena_create(&options, &arena, &error));
    return arena;
}

static inline void furnish(abot_arena *arena, const abot_arena_item *item) {
    assert_ok(abot_arena_add_item(arena, item, &error));
}

/* Its rings last until the next call, and may be edited. */
static inline abot_arena_body footbot_with(double noise, abot_arena_ring **editable) {
    static abot_arena_ring rings[2];
    abot_arena_body body;
    abot_arena_footbot(&body, sizeof body);
    body.rings = memcpy(rings, body.rings, sizeof rings);
    rings[0].noise = rings[1].noise = noise;
    if (editable)
        *editable = rings;
    return body;
}

static inline void add_footbot(abot_arena *arena, double noise, double x, double y,
                               double heading) {
    abot_arena_body body = footbot_with(noise, NULL);
    assert_ok(abot_arena_add_robot(arena, &body, x, y, heading, &error));
}

static inline abot_arena_pose pose_of(const abot_arena *arena, uint32_t robot) {
    abot_arena_pose pose = {sizeof pose};
    assert_ok(abot_arena_get_pose(arena, robot, &pose, &error));
    return pose;
}

static inline double between(abot_random *random, double low, double high) {
    return low + (high - low) * abot_random_uniform(random);
}

/* The distance from a point to a wall, a box or a post; negative inside. */
static inline double distance_to_solid(const abot_arena_item *item, double x, double y) {
    x -= item->x;
    y -= item->y;
    if (item->kind == ABOT_ITEM_POST)
        return hypot(x, y) - item->radius;
    if (item->kind == ABOT_ITEM_WALL) {
        double dx = item->end_x - item->x, dy = item->end_y - item->y;
        double share = fmin(fmax((x * dx + y * dy) / (dx * dx + dy * dy), 0), 1);
        return hypot(x - share * dx, y - share * dy);
    }
    double u = fabs(x * cos(item->angle) + y * sin(item->angle)) - item->length / 2;
    double v = fabs(y * cos(item->angle) - x * sin(item->angle)) - item->width / 2;
    return hypot(fmax(u, 0), fmax(v, 0)) + fmin(fmax(u, v), 0);
}

/* Adds small walls, boxes and posts within `spread` of (centre, centre). */
static inline void scatter_solids(abot_arena *arena, abot_arena_item *items, size_t count,
                                  double centre, double spread, abot_random *random) {
    for (size_t i = 0; i < count; i++) {
        double x = centre + between(random, -spread, spread), a = between(random, 0.01, 0.2);
        double y = centre + between(random, -spread, spread), b = between(random, 0.01, 0.2);
        double angle = between(random, -4, 4);
        items[i] = i % 3 == 0   ? *ITEM(WALL, x, y, x + a * cos(angle), y + a * sin(angle))
                   : i % 3 == 1 ? *ITEM(BOX, x, y, .length = a, .width = b, .angle = angle)
                                : *ITEM(POST, x, y, .radius = a / 2);
        furnish(arena, &items[i]);
    }
}

static inline void scatter_robot(abot_arena *arena, const abot_arena_body *body, double centre,
                                 double spread, abot_random *random) {
    double x, y;
    do {
        x = centre + between(random, -spread, spread);
        y = centre + between(random, -spread, spread);
    } while (!abot_arena_has_room(arena, x, y, body->radius));
    assert_ok(abot_arena_add_robot(arena, body, x, y, between(random, -4, 4), &error));
}

#endif
