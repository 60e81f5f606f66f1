/* A study's runs, between their making and their report. */
#ifndef EXAMPLES_HEXAPOD_STUDY_H
#define EXAMPLES_HEXAPOD_STUDY_H

#include "hexapod/hexapod.h"

enum {
    TRIALS = 17,
    FEW_TRIALS = 5,
    SEEDS = 20,
    MOST_DAMAGES = 30 /* five kinds on six legs */
};

typedef enum condition {
    TRIPOD,
    RANDOM,
    TOP17,
    RECOVERY, /* the paper's method */
    CAUTIOUS, /* the same, with a bound on the risk of falling */
    REHEARSED,
    REHEARSED_CAUTIOUS,
    CONDITIONS
} condition;

typedef struct run {
    double speeds[TRIALS]; /* the true speed of the gait that would be chosen after each trial */
    unsigned falls;
    unsigned trials_to_stop, falls_to_stop; /* had the rule of good enough been on */
} run;

typedef struct damage {
    char name[16];
    bool left_out; /* of the rehearsal */
    robot *hexapod;
    abot_walk *walks; /* for each row of the map, once it has been tried */
    run runs[CONDITIONS][SEEDS];
} damage;

typedef struct comparison {
    const experiment *e;
    damage_set set;
    damage damages[MOST_DAMAGES];
    size_t damage_count;
    uint32_t top[TRIALS], trials;
    _Atomic unsigned seeds_done;
} comparison;

/* Random gaits never repeat, so over all damages they would take longer than the rest together. */
static inline bool is_compared(const comparison *c, condition which) {
    return which != RANDOM || c->set != ALL_DAMAGES;
}

void report_study(const comparison *c);

#endif
