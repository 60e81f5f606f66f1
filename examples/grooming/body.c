/* The Elisa-3 in its arena, and the paper's rules for what touching does to it. */
#include "grooming/grooming.h"

#include "common/program.h"

#include <math.h>

#define HALF_SIDE 0.4
#define RAY_GAIN 0.01

enum {
    RAYS_PER_SENSOR = 3,
    RAY_COUNT = RAYS_PER_SENSOR * INFRARED_COUNT
};

#define ITEM(type, ...) {.struct_size = sizeof(abot_arena_item), .kind = type, __VA_ARGS__}
#define WALL(x0, y0, x1, y1)                                                                       \
    ITEM(ABOT_ITEM_WALL, .x = (x0) * HALF_SIDE, .y = (y0) * HALF_SIDE, .end_x = (x1) * HALF_SIDE,  \
         .end_y = (y1) * HALF_SIDE)

static const abot_arena_item items[] = {
    WALL(-1, -1, 1, -1),
    WALL(1, -1, 1, 1),
    WALL(1, 1, -1, 1),
    WALL(-1, 1, -1, -1),
    ITEM(ABOT_ITEM_ROUND_PATCH, .x = -0.2, .y = 0.2, .radius = FOOD_RADIUS, .shade = 1),
    ITEM(ABOT_ITEM_ROUND_PATCH, .x = 0.2, .y = -0.2, .radius = FOOD_RADIUS, .shade = 1),
    ITEM(ABOT_ITEM_ROUND_PATCH, .x = 0.2, .y = 0.2, .radius = DARK_RADIUS, .shade = 0),
    ITEM(ABOT_ITEM_ROUND_PATCH, .x = -0.2, .y = -0.2, .radius = DARK_RADIUS, .shade = 0),
    ITEM(ABOT_ITEM_POST, .x = 0.2, .y = 0.2, .radius = 0.0175),
    ITEM(ABOT_ITEM_POST, .x = -0.2, .y = -0.2, .radius = 0.0175),
};

/* The ground sensors are 22 mm ahead and 9 mm aside, or the reverse: nearly an even arc. */
static const abot_arena_ring rings[] = {
    {.struct_size = sizeof *rings,
     .kind = ABOT_SENSOR_PROXIMITY,
     .count = RAY_COUNT,
     .radius = 0.024,
     .first_angle = M_PI / 12,
     .spacing = -M_PI / 12,
     .range = 0.06,
     .gain = RAY_GAIN,
     .offset = RAY_GAIN},
    {.struct_size = sizeof *rings,
     .kind = ABOT_SENSOR_GROUND,
     .count = GROUND_COUNT,
     .radius = 0.0238,
     .first_angle = 3 * M_PI / 8,
     .spacing = -M_PI / 4,
     .noise = 0.05},
};

/* Webots' model of the infrared sensor. */
static float infrared_reading(double millimetres, abot_random *noise) {
    static const struct {
        double millimetres, reading, noise;
    } curve[] = {{0, 1023, 0.005}, {5, 868, 0.037}, {10, 552, 0.071}, {20, 169, 0.105},
                 {30, 76, 0.125},  {40, 41, 0.206}, {50, 18, 0.269},  {60, 10, 0.438}};
    size_t far = COUNT_OF(curve) - 1;
    while (far > 1 && millimetres < curve[far - 1].millimetres)
        far--;
    size_t near = far - 1;
    double along = (millimetres - curve[near].millimetres) /
                   (curve[far].millimetres - curve[near].millimetres);
    double mean = curve[near].reading + along * (curve[far].reading - curve[near].reading);
    double spread = curve[near].noise + along * (curve[far].noise - curve[near].noise);
    return (float)fmin(fmax(round(mean * (1 + spread * abot_random_normal(noise))), 0), 1023);
}

/* A sensor sees the nearest thing on three rays, 15° apart, or a post could hide between two. */
static void sense(body *robot) {
    abot_error error;
    float rays[RAY_COUNT];
    check(abot_arena_sense(robot->arena, 0, 0, rays, RAY_COUNT, NULL, &error), &error);
    check(abot_arena_sense(robot->arena, 0, 1, robot->senses.ground, GROUND_COUNT, NULL, &error),
          &error);
    for (size_t i = 0; i < INFRARED_COUNT; i++) {
        const float *own = &rays[RAYS_PER_SENSOR * i];
        double nearest = fmaxf(own[0], fmaxf(own[1], own[2]));
        double metres = nearest > 0 ? RAY_GAIN / nearest - RAY_GAIN : rings[0].range;
        robot->senses.infrared[i] = infrared_reading(1000 * metres, &robot->noise);
    }
}

body create_body(uint64_t seed, double heading) {
    abot_arena_options options;
    abot_arena_options_init(&options, sizeof options);
    options.seed = seed;
    options.tick = TICK / 2;
    options.floor_shade = 0.5;
    const abot_arena_body elisa = {.struct_size = sizeof elisa,
                                   .radius = 0.025,
                                   .wheel_gap = 0.0395,
                                   .rings = rings,
                                   .ring_count = COUNT_OF(rings),
                                   .ring_stride = sizeof *rings};
    body robot;
    abot_error error;
    check(abot_arena_create(&options, &robot.arena, &error), &error);
    for (size_t i = 0; i < COUNT_OF(items); i++)
        check(abot_arena_add_item(robot.arena, &items[i], &error), &error);
    check(abot_arena_add_robot(robot.arena, &elisa, 0, 0, heading, &error), &error);
    abot_random_init(&robot.noise, seed, 1); /* the arena has stream 0 */
    sense(&robot);
    return robot;
}

void drive_half_tick(body *robot, const float wheels[2]) {
    abot_error error;
    check(abot_arena_step(robot->arena, wheels, 2, &error), &error);
    sense(robot);
}

double damage_between(const senses *before, const senses *now) {
    double closest_before = 0, jump = 0;
    bool is_rubbing = false;
    for (size_t i = 0; i < INFRARED_COUNT; i++) {
        closest_before = fmax(closest_before, before->infrared[i]);
        if (now->infrared[i] > 850)
            jump += now->infrared[i] - before->infrared[i];
        is_rubbing |= before->infrared[i] > 900 && now->infrared[i] > 900;
    }
    double collision = closest_before <= 850 ? fmin(COLLISION_SHARE * jump, 100) : 0;
    return collision + (is_rubbing ? 2 : 0);
}

double grooming_between(const senses *before, const senses *now, int side) {
    /* From the front sensor, along each side, to the back one. */
    static const int left[] = {0, 7, 6, 5, 4}, right[] = {0, 1, 2, 3, 4};
    const int *row = side == LEFT ? left : right;
    const float *was = before->infrared, *is = now->infrared;
    int strokes = 0;
    for (size_t i = 1; i <= 3; i++)
        if (is[row[i]] > 150 && is[row[i]] > was[row[i]])
            strokes += (is[row[i - 1]] < was[row[i - 1]]) - (is[row[i + 1]] < was[row[i + 1]]);
    return strokes * (strokes > 0 ? 20 : 5);
}

void write_layout(FILE *file) {
    for (const abot_arena_item *item = items; item < items + COUNT_OF(items); item++)
        if (item->kind != ABOT_ITEM_WALL)
            fprintf(file, "%s,%g,%g,%g\n",
                    item->kind == ABOT_ITEM_POST ? "post"
                    : item->shade > 0            ? "food"
                                                 : "dark",
                    item->x, item->y, item->radius);
}
