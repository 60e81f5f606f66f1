/* What the parts of the grooming experiment share. */
#ifndef GROOMING_H
#define GROOMING_H

#include <adaptbot/motivation.h>
#include <adaptbot/sim/arena.h>

#include "common/flags.h"

#include <stdio.h>

/* What the paper leaves out. These were fitted to its deaths and grooming at all three targets. */
#define INTEGUMENT_DECAY 7.8 /* a second */
#define FOOD_RADIUS 0.185    /* m */
#define DARK_RADIUS 0.055    /* m */
#define CRUISE 0.055f        /* m/s */
#define ROCKING 0.12f        /* m/s of each wheel */
#define EATING_GAIN 60.0     /* a second */

/* Derived: two of its robots started with 500, never ate, and died at 49 s. */
#define ENERGY_DECAY 10.0 /* a second */

/* Chosen, to keep damage slight. */
#define HEALING 2.0         /* a second */
#define COLLISION_SHARE 0.1 /* damage for each unit that a reading jumps */

#define TICK 0.1  /* seconds between choices */
#define FULL 1000 /* the top of every variable's range */

/* Each variable has one motive, with the same number. */
enum {
    ENERGY,
    INTEGRITY,
    LEFT,
    RIGHT,
    NEED_COUNT
};

enum {
    EAT,
    ORIENT_TO_FOOD,
    SEARCH_FOR_FOOD,
    AVOID,
    GROOM_LEFT,
    ORIENT_LEFT,
    SEARCH_LEFT,
    GROOM_RIGHT,
    ORIENT_RIGHT,
    SEARCH_RIGHT,
    BEHAVIOUR_COUNT
};

enum {
    FOOD_AT_MOUTH,
    FOOD_SEEN,
    OBSTACLE,
    DARK_SEEN,
    POST_LEFT,
    POST_RIGHT,
    CONDITION_COUNT
};

enum {
    INFRARED_COUNT = 8,
    GROUND_COUNT = 4
};

/* All that the controller knows of the world. */
typedef struct senses {
    float infrared[INFRARED_COUNT]; /* 0 to 1023, clockwise from straight ahead */
    float ground[GROUND_COUNT];     /* 0 dark to 1 light, from left to right */
} senses;

/* body.c: the Elisa-3 in its arena, and the paper's rules for what touching does to it. */
typedef struct body {
    abot_arena *arena;
    abot_random noise;
    senses senses;
} body;

body create_body(uint64_t seed, double heading);
void drive_half_tick(body *robot, const float wheels[2]);
double damage_between(const senses *before, const senses *now);
double grooming_between(const senses *before, const senses *now, int side);
void write_layout(FILE *file);

/* controller.c: the architecture, and its behaviours. */
typedef struct controller {
    abot_motivation *motivation;
    abot_random random;
    uint8_t running[BEHAVIOUR_COUNT];
    int turn_ticks; /* left of a turn away from an obstacle */
    float turn;     /* its direction: 1 is anticlockwise */
    bool is_rocking_back;
} controller;

abot_motivation *create_motivation(double target);
/* Chooses behaviours and sets the wheels. False if the robot is dead. */
bool control(controller *brain, const senses *now, float wheels[2]);

/* metrics.c */
enum {
    DEATH_RATE,
    DEATH_GROOMING,
    DEATH_BY_DAMAGE,
    LIFE_SPAN,
    ARITHMETIC,
    GEOMETRIC,
    BALANCE,
    AT_ZERO,
    UNDER_100,
    UNDER_200,
    UNDER_300,
    INTEGUMENT_BEST,
    INTEGUMENT_WORST,
    GROOMING,
    EATING,
    WANTS_FOOD,
    WANTS_TO_AVOID,
    WANTS_GROOMING,
    SEEKING_FOOD,
    SEEKING_POST,
    METRIC_COUNT
};

typedef struct metric {
    const char *name;
    bool is_share_of_life; /* pooled over the runs' lives, as the paper does, not averaged */
    const char *paper[3];
} metric;

typedef struct outcome {
    double metrics[METRIC_COUNT];
} outcome;

extern const metric metrics[METRIC_COUNT];
outcome measure(const abot_motivation *motivation, bool was_grooming);
double overall(const outcome *runs, size_t count, size_t which);

/* life.c. Each tick goes to `trace`, unless that is NULL. */
outcome live(uint64_t seed, uint64_t target, uint64_t run, FILE *trace);

/* report.c */
typedef struct condition {
    uint64_t target;
    outcome *runs;
} condition;

typedef struct experiment {
    common_flags flags;
    uint64_t runs, sweep_step;
    size_t condition_count, sweep_count;
    condition conditions[3], *sweep;
} experiment;

void report(const experiment *e);

#endif
