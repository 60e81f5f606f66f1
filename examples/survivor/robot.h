/* A robot that feeds at a lamp, cools in the shade, and mends itself. None of it needs a heap. */
#ifndef SURVIVOR_ROBOT_H
#define SURVIVOR_ROBOT_H

#include <adaptbot/healer.h>
#include <adaptbot/monitor.h>
#include <adaptbot/motivation.h>

#include <stdbool.h>

#define TICK 0.2       /* s */
#define TOP_SPEED 0.25 /* m/s */

#define TRY(call)                                                                                  \
    do {                                                                                           \
        abot_status status_ = (call);                                                              \
        if (status_ < 0)                                                                           \
            return status_;                                                                        \
    } while (0)

/* Each has one variable, from 0, which kills, to 100, and one motive. */
enum {
    ENERGY,
    COOLNESS,
    INTEGRITY,
    NEEDS
};

/* The first three serve the needs above, in order, and steer. The others stand still. */
typedef enum behaviour {
    SEEK,
    FLEE,
    AVOID,
    FEED,
    COOL,
    BEHAVIOURS
} behaviour;

enum {
    LEFT,
    RIGHT
};

/* A Braitenberg vehicle: its speed and its turn are each a bias and a weight for two sensors. */
typedef struct vehicle {
    double speed[3], turn[3];
} vehicle;

/* A row of the map. Each gene is from -1 to 1. */
typedef struct genome {
    double wheel_gains[2];
    vehicle vehicles[NEEDS];
    double body[3]; /* which body it was bred on; the robot does not read these */
} genome;

enum {
    GENES = sizeof(genome) / sizeof(double),
    BODIES = 27 /* each wheel is reversed, slow or sound, and either side or neither is blind */
};

typedef struct senses {
    double time, gauges[NEEDS];
    float pairs[NEEDS][2]; /* for each vehicle: the front eyes, the rear eyes and the rays */
    double lamp_distance;  /* m, from the solar panel's current */
    bool is_lit, is_shaded;
    uint32_t touches; /* the ticks for which it has been touching something */
} senses;

/* True once in every two seconds of pushing against something. */
static inline bool is_grinding(const senses *now) {
    return now->touches % 10 == 9;
}

/* behave.c: what to do, and how. */

typedef struct mind {
    _Alignas(ABOT_ALIGNMENT) unsigned char memory[1536];
    abot_motivation *motivation;
    behaviour doing;
    int errand; /* ENERGY or COOLNESS: the need that it was serving before any avoiding */
    double lamp_distance;
} mind;

abot_status start_mind(mind *m, abot_error *error);
/* How well the last tick went: the speed towards its goal, in m/s, or NaN if it stood still. */
double score_tick(const mind *m, const senses *now);
abot_status behave(mind *m, const senses *now, const genome *row, float wheels[2],
                   abot_error *error);

/* heal.c: which row to do it with. */

#define ENOUGH 0.04  /* m/s: a score to live on. It was chosen, as a third of the healthy one. */
#define TRIAL_TIME 8 /* s */

/* What was worked out in simulation. It holds no pointers, so it can be copied to a board. */
typedef struct knowledge {
    uint32_t row_count, first_row;
    genome genomes[BODIES];
    double descriptors[BODIES][3], scores[BODIES];
    float rehearsed[BODIES * BODIES];
} knowledge;

typedef struct medic {
    _Alignas(ABOT_ALIGNMENT) unsigned char map_memory[256], rehearsal_memory[256],
        monitor_memory[14 * 1024], healer_memory[24 * 1024];
    abot_monitor *monitor;
    abot_healer *healer;
    abot_alarm alarm;
    abot_healer_order order;
} medic;

abot_status start_medic(medic *m, const knowledge *k, abot_error *error);
/* Takes the last tick's behaviour and score, and may change the row. */
abot_status heal(medic *m, const senses *now, behaviour doing, double score, uint32_t *row,
                 abot_error *error);

#endif
