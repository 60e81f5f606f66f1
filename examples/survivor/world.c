/* A floor with posts and a lamp, which feeds the robot and heats it. */
#include "survivor/world.h"

#include <math.h>

#define RADIUS 0.1 /* m */
#define GAP 0.3    /* m: the least about a post */

enum {
    EYES = 4, /* anticlockwise from the front left */
    RAYS = 6  /* likewise, from the right */
};

static const abot_arena_ring rings[] = {
    {sizeof *rings, ABOT_SENSOR_LIGHT, EYES, .radius = RADIUS, .first_angle = M_PI / 4,
     .spacing = M_PI / 2, .noise = 0.01},
    {sizeof *rings, ABOT_SENSOR_PROXIMITY, RAYS, .radius = RADIUS, .first_angle = -5 * M_PI / 12,
     .spacing = M_PI / 6, .noise = 0.01, .range = 0.2, .gain = 0.05, .offset = 0.05}};
static const abot_arena_body shape = {.struct_size = sizeof shape,
                                      .ring_count = 2,
                                      .ring_stride = sizeof *rings,
                                      .rings = rings,
                                      .radius = RADIUS,
                                      .wheel_gap = 2 * RADIUS};

static abot_status sense(world *w, abot_error *error) {
    float eyes[EYES], rays[RAYS];
    TRY(abot_arena_sense(w->arena, 0, 0, eyes, EYES, NULL, error));
    TRY(abot_arena_sense(w->arena, 0, 1, rays, RAYS, NULL, error));
    TRY(abot_arena_get_pose(w->arena, 0, &w->pose, error));
    senses *now = &w->now;
    now->pairs[SEEK][LEFT] = eyes[0];
    now->pairs[FLEE][LEFT] = eyes[1];
    now->pairs[FLEE][RIGHT] = eyes[2];
    now->pairs[SEEK][RIGHT] = eyes[3];
    now->pairs[AVOID][RIGHT] = fmaxf(rays[0], fmaxf(rays[1], rays[2]));
    now->pairs[AVOID][LEFT] = fmaxf(rays[3], fmaxf(rays[4], rays[5]));

    double distance = sqrt(w->pose.x * w->pose.x + w->pose.y * w->pose.y);
    now->lamp_distance = distance + 0.04 * (abot_random_uniform(&w->random) - 0.5);
    now->is_lit = distance < LIT_WITHIN;
    now->is_shaded = distance > SHADED_PAST;
    now->touches = w->pose.touching ? now->touches + 1 : 0;
    return ABOT_OK;
}

static abot_status add(world *w, abot_arena_item item, abot_error *error) {
    item.struct_size = sizeof item;
    return abot_arena_add_item(w->arena, &item, error);
}

/* A place out of the light, with so much room about it. */
static void find_room(world *w, double room, double at[2]) {
    do {
        at[0] = HALF_SIDE * (2 * abot_random_uniform(&w->random) - 1);
        at[1] = HALF_SIDE * (2 * abot_random_uniform(&w->random) - 1);
    } while (hypot(at[0], at[1]) < 2 * LIT_WITHIN ||
             !abot_arena_has_room(w->arena, at[0], at[1], room));
}

abot_status open_world(world *w, uint64_t seed, abot_error *error) {
    *w = (world){
        .body = INTACT, .pose = {.struct_size = sizeof w->pose}, .now = {.gauges = {80, 90, 100}}};
    abot_random_init(&w->random, seed, 1);
    abot_arena_options options;
    abot_arena_options_init(&options, sizeof options);
    options.seed = seed;
    options.tick = TICK;
    TRY(abot_arena_create(&options, &w->arena, error));

    const double corners[] = {-HALF_SIDE, -HALF_SIDE, HALF_SIDE, HALF_SIDE, -HALF_SIDE, -HALF_SIDE};
    for (const double *c = corners; c < corners + 4; c++)
        TRY(add(w, (abot_arena_item){0, ABOT_ITEM_WALL, c[0], c[1], c[1], c[2]}, error));
    TRY(add(w, (abot_arena_item){.kind = ABOT_ITEM_LIGHT, .intensity = 6}, error));
    for (int i = 0; i < POSTS; i++) {
        double *at = w->posts[i];
        find_room(w, POST_RADIUS + GAP, at);
        TRY(add(w, (abot_arena_item){0, ABOT_ITEM_POST, at[0], at[1], .radius = POST_RADIUS},
                error));
    }
    double at[2];
    find_room(w, 2 * RADIUS, at);
    double heading = 2 * M_PI * abot_random_uniform(&w->random);
    TRY(abot_arena_add_robot(w->arena, &shape, at[0], at[1], heading, error));
    return sense(w, error);
}

abot_status set_body(world *w, body b, abot_error *error) {
    w->body = b;
    if (b.blind == 0)
        return ABOT_OK;
    uint32_t is_right = b.blind > 0;
    const abot_arena_fault eyes = {sizeof eyes, ABOT_FAULT_BLIND, 0, is_right * EYES / 2, EYES / 2};
    const abot_arena_fault rays = {sizeof rays, ABOT_FAULT_BLIND, 1, !is_right * RAYS / 2,
                                   RAYS / 2};
    TRY(abot_arena_set_fault(w->arena, 0, &eyes, error));
    return abot_arena_set_fault(w->arena, 0, &rays, error);
}

abot_status step_world(world *w, const float wheels[2], abot_error *error) {
    const float given[2] = {(float)(wheels[LEFT] * w->body.wheels[LEFT]),
                            (float)(wheels[RIGHT] * w->body.wheels[RIGHT])};
    TRY(abot_arena_step(w->arena, given, 2, error));
    TRY(sense(w, error));

    senses *now = &w->now;
    const double rates[NEEDS] = {[ENERGY] = now->is_lit ? 3 : -0.25,
                                 [COOLNESS] = now->is_shaded ? 3
                                              : now->is_lit  ? -1
                                                             : -0.25,
                                 [INTEGRITY] = now->touches ? -3 : 0.2};
    for (int need = 0; need < NEEDS; need++)
        now->gauges[need] = fmin(100, now->gauges[need] + TICK * rates[need]);
    now->time += TICK;
    return ABOT_OK;
}

bool is_alive(const world *w) {
    return w->now.gauges[ENERGY] > 0 && w->now.gauges[COOLNESS] > 0 && w->now.gauges[INTEGRITY] > 0;
}
