/* What the parts of the Boolean-network example share. */
#ifndef EXAMPLES_BOOLEAN_ROBOT_H
#define EXAMPLES_BOOLEAN_ROBOT_H

#include "common/flags.h"

#include <adaptbot/coupling.h>
#include <adaptbot/sim/arena.h>

#include <stdio.h>

enum {
    SENSORS = 24,
    WHEELS = 2,
    MOST_CONDITIONS = 1 + 3 * SENSORS + WHEELS,
    WINDOW = 20, /* exploitation epochs in an early or a final score */
    TRACED = 8   /* learners whose paths are written */
};

typedef enum task_kind {
    COLLISION,
    PHOTOTAXIS
} task_kind;

typedef struct task {
    task_kind kind;
    const abot_arena_item *items;
    size_t item_count;
    abot_footbot_ring ring;
    int ticks;            /* in an epoch */
    double learner_score; /* a learner's mean before the fault is above this */
    double perfect_score;
    int decimals; /* with which to print a score */
} task;

/* The paper's bar for learning to avoid collisions, as a share that suits either task. */
static inline double good_score(const task *t) {
    return t->perfect_score / 3;
}

typedef struct condition {
    char name[16];
    abot_fault_kind kind;
    uint32_t count;
} condition;

typedef struct experiment {
    common_flags flags;
    const task *task;
    uint64_t replicas;
    uint64_t epochs;     /* before the fault, and again after it */
    uint64_t candidates; /* the networks from which each robot's is chosen */
    double reevaluation_weight;
    bool sticks; /* where it touches a wall, in place of sliding */
    condition conditions[MOST_CONDITIONS];
    size_t condition_count;
} experiment;

/* Every second epoch runs the best coupling, and only those are reported. */
static inline size_t exploitations(const experiment *e) {
    return (size_t)e->epochs / 2;
}

/* One robot as it is when the fault comes. Every condition goes on from here. */
typedef struct replica {
    uint64_t number;
    abot_rbn *network;
    abot_coupling *controller;
    abot_arena_pose pose;
    abot_random random;
    double mean_score;
} replica;

typedef enum robot_kind {
    INFORMED, /* keeps what it learned before the fault */
    CLUELESS, /* starts again */
    FROZEN,   /* keeps its best coupling, and adapts no more */
    ROBOT_KINDS
} robot_kind;

/* tasks.c */
extern const task tasks[2];
extern const char *const task_names[];
abot_arena *build_arena(const task *t, uint64_t seed);
abot_arena_pose choose_start(const task *t, const abot_arena *arena, abot_random *random);
double distance_to_light(abot_arena_pose pose);
void write_arena(const experiment *e);

/* conditions.c */
void parse_conditions(const char *list, experiment *e);
void add_every_condition(experiment *e);
/* The paper's final score, or NaN if it gives none. */
double published_score(const experiment *e, const char *name, robot_kind kind);

/* networks.c */
abot_rbn *choose_network(const experiment *e, uint64_t seed);
/* The steps spent on one robot's screening, as a share of its ticks before the fault. */
double screening_cost(const experiment *e);

/*
 * life.c. `scores` gets one for each exploitation epoch: in recover(), for each kind of robot in
 * turn. `paths` may be NULL.
 */
replica learn(const experiment *e, uint64_t number, double *scores, FILE *paths);
void recover(const experiment *e, const replica *r, const condition *c, double *scores,
             FILE *paths);
void destroy_replica(replica *r);

/* A running mean and variance. */
typedef struct tally {
    double count, mean, squares;
} tally;

/* The learners' scores in one half of the experiment. */
typedef struct curve {
    tally *epochs;
    tally early, final; /* of each learner's mean over the first and the last few */
} curve;

typedef struct findings {
    curve healthy, faulty[MOST_CONDITIONS][ROBOT_KINDS];
    uint64_t good_count; /* robots above good_score() before the fault */
    uint64_t first_learners[TRACED];
    size_t traced_count;
} findings;

/* study.c */
void study(const experiment *e, findings *found);
void destroy_findings(const experiment *e, findings *found);

/* report.c */
void report(const experiment *e, const findings *found);

#endif
