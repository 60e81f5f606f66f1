/* The paper's two worlds. */
#include "boolean_robot/boolean_robot.h"

#include "common/program.h"
#include "common/results.h"

#include <math.h>

#define ITEM(...) {.struct_size = sizeof(abot_arena_item), __VA_ARGS__}
#define WALL(x0, y0, x1, y1)                                                                       \
    ITEM(.kind = ABOT_ITEM_WALL, .x = (x0), .y = (y0), .end_x = (x1), .end_y = (y1))
#define SQUARE(half)                                                                               \
    WALL(-(half), -(half), half, -(half)), WALL(half, -(half), half, half),                        \
        WALL(half, half, -(half), half), WALL(-(half), half, -(half), -(half))

#define CIRCUIT_HALF 0.95
#define LIGHT_AT 450

static const abot_arena_item circuit[] = {
    SQUARE(CIRCUIT_HALF), ITEM(.kind = ABOT_ITEM_BOX, .length = 0.75, .width = 0.75)};

static const abot_arena_item field[] = {
    SQUARE(500),
    ITEM(.kind = ABOT_ITEM_LIGHT, .x = LIGHT_AT, .y = LIGHT_AT, .height = 0.25, .intensity = 1800)};

const char *const task_names[] = {"collision", "phototaxis", NULL};

const task tasks[2] = {
    {COLLISION, circuit, COUNT_OF(circuit), ABOT_FOOTBOT_PROXIMITY, .ticks = 1500,
     .learner_score = 500, .perfect_score = 1500, .decimals = 0},
    {PHOTOTAXIS, field, COUNT_OF(field), ABOT_FOOTBOT_LIGHT, .ticks = 450, .learner_score = 0,
     .perfect_score = 0.9, .decimals = 3},
};

abot_arena *build_arena(const task *t, uint64_t seed) {
    abot_arena_options options;
    abot_arena_options_init(&options, sizeof options);
    options.seed = seed;
    abot_arena *arena;
    abot_error error;
    check(abot_arena_create(&options, &arena, &error), &error);
    for (size_t i = 0; i < t->item_count; i++)
        check(abot_arena_add_item(arena, &t->items[i], &error), &error);
    return arena;
}

abot_arena_pose choose_start(const task *t, const abot_arena *arena, abot_random *random) {
    abot_arena_pose pose = {sizeof pose, .x = -LIGHT_AT, .y = -LIGHT_AT, .heading = -M_PI / 2};
    if (t->kind == PHOTOTAXIS)
        return pose;
    abot_arena_body body;
    abot_arena_footbot(&body, sizeof body);
    pose.heading = M_PI * (2 * abot_random_uniform(random) - 1);
    do {
        pose.x = CIRCUIT_HALF * (2 * abot_random_uniform(random) - 1);
        pose.y = CIRCUIT_HALF * (2 * abot_random_uniform(random) - 1);
    } while (!abot_arena_has_room(arena, pose.x, pose.y, body.radius));
    return pose;
}

double distance_to_light(abot_arena_pose pose) {
    return hypot(pose.x - LIGHT_AT, pose.y - LIGHT_AT);
}

void write_arena(const experiment *e) {
    static const char *const kinds[] = {
        [ABOT_ITEM_WALL] = "wall", [ABOT_ITEM_BOX] = "box", [ABOT_ITEM_LIGHT] = "light"};
    FILE *file = open_results(e->flags.out, "arena.csv", "kind,x,y,end_x,end_y,length,width");
    for (size_t i = 0; i < e->task->item_count; i++) {
        const abot_arena_item *item = &e->task->items[i];
        fprintf(file, "%s,%g,%g,%g,%g,%g,%g\n", kinds[item->kind], item->x, item->y, item->end_x,
                item->end_y, item->length, item->width);
    }
    close_results(file);
}
