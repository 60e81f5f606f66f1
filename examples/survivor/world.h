/* The simulated world, and a life in it. */
#ifndef SURVIVOR_WORLD_H
#define SURVIVOR_WORLD_H

#include "survivor/robot.h"

#include <adaptbot/sim/arena.h>

enum {
    POSTS = 8
};

#define HALF_SIDE 2.0   /* m: the floor is a square, with the lamp over its middle */
#define LIT_WITHIN 0.4  /* m from the lamp */
#define SHADED_PAST 1.6 /* m */
#define POST_RADIUS 0.1

typedef struct body {
    double wheels[2]; /* the share of its command that each gives; negative if it is reversed */
    double blind;     /* -1 if the left eyes and rays are, 1 if the right, and 0 if none */
} body;

#define INTACT ((body){{1, 1}, 0})

typedef struct world {
    abot_arena *arena;
    abot_random random;
    double posts[POSTS][2];
    body body;
    abot_arena_pose pose;
    senses now;
} world;

/* world.c. The seed places the posts and the robot. The caller destroys the arena. */
abot_status open_world(world *w, uint64_t seed, abot_error *error);
abot_status set_body(world *w, body b, abot_error *error);
abot_status step_world(world *w, const float wheels[2], abot_error *error);
bool is_alive(const world *w);

/* life.c */

#define LIFE_TIME 2400 /* s */
#define FAULT_TIME 900

/* What chooses the row. */
typedef enum keeper {
    FIXED,
    REDRAW, /* another at random on each alarm */
    HEALER,
    KEEPERS
} keeper;

typedef struct life life;
struct life {
    const knowledge *knowledge;
    uint64_t seed;
    keeper keeper;
    body broken;
    uint32_t row;
    void (*on_tick)(const life *l); /* or NULL */
    void *context;

    world world;
    mind mind;
    medic medic;
    abot_random dice;
    double score_sum, scored_ticks; /* of REDRAW's stretch */
    double wellbeing;               /* over the whole of LIFE_TIME, with 0 while dead */
};

/* Give it the first group of fields, with the rest zeroed. */
abot_status live(life *l, abot_error *error);

/* map.c */

void learn(knowledge *k, uint64_t evaluations, uint64_t seed, abot_pool *pool);

#endif
