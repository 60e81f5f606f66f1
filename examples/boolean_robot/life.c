/* One robot's life: it learns, it breaks, and it adapts. This is the loop a real robot would run.
 */
#include "boolean_robot/boolean_robot.h"

#include "common/program.h"

#include <inttypes.h>

static abot_coupling *create_controller(const experiment *e, const abot_rbn *network,
                                        uint64_t seed) {
    abot_coupling_options options;
    abot_coupling_options_init(&options, sizeof options);
    options.seed = seed;
    options.motor_on = 0.02f; /* m/s */
    options.reevaluation_weight = e->reevaluation_weight;
    abot_coupling *controller;
    abot_error error;
    check(abot_coupling_create(network, &options, &controller, &error), &error);
    return controller;
}

static void add_footbot(abot_arena *arena, abot_arena_pose pose) {
    abot_arena_body body;
    abot_arena_footbot(&body, sizeof body);
    abot_error error;
    check(abot_arena_add_robot(arena, &body, pose.x, pose.y, pose.heading, &error), &error);
}

static abot_arena_pose pose_in(const abot_arena *arena) {
    abot_arena_pose pose = {.struct_size = sizeof pose};
    abot_error error;
    check(abot_arena_get_pose(arena, 0, &pose, &error), &error);
    return pose;
}

typedef struct robot {
    abot_arena *arena; /* each has a world of its own */
    abot_coupling *controller;
    abot_arena_pose start, before; /* this epoch, and this tick */
    float readings[SENSORS], strongest, speeds[WHEELS];
    double score;
    bool is_frozen;
} robot;

/* The arena's robots slide along walls. This takes back the travel of a tick that met one. */
static void stick(abot_arena *arena, abot_arena_pose before) {
    abot_arena_pose after = pose_in(arena);
    abot_error error;
    if (after.touching)
        check(abot_arena_place_robot(arena, 0, before.x, before.y, after.heading, &error), &error);
}

/*
 * Each part of a tick waits for the one before it, so the processor is idle less if robots take
 * turns at each.
 */
static void tick(const task *t, robot *robots, size_t count) {
    abot_error error;
    for (robot *r = robots; r < robots + count; r++)
        if (abot_arena_sense(r->arena, 0, t->ring, r->readings, SENSORS, &r->strongest, &error))
            check(error.status, &error);
    for (robot *r = robots; r < robots + count; r++)
        if (abot_coupling_step(r->controller, r->readings, SENSORS, r->speeds, WHEELS, &error))
            check(error.status, &error);
    for (robot *r = robots; r < robots + count; r++) {
        if (abot_arena_step(r->arena, r->speeds, WHEELS, &error))
            check(error.status, &error);
        /* With wheels that are on or off, the paper's collision score comes down to this. */
        bool earns = (r->speeds[0] > 0) & (r->speeds[1] > 0) & (r->strongest <= 0.9f);
        r->score += (float)earns * (1 - r->strongest);
    }
}

/* Where to write the first robot's path, if anywhere. */
typedef struct trace {
    FILE *file;
    const char *condition, *stage;
    uint64_t replica;
} trace;

/* Runs one epoch, and tells each controller its score. */
static void run_epoch(const experiment *e, robot *robots, size_t count, trace path) {
    const task *t = e->task;
    for (robot *r = robots; r < robots + count; r++) {
        r->start = pose_in(r->arena);
        r->score = 0;
    }
    for (int i = 0; i < t->ticks; i++) {
        for (robot *r = robots; e->sticks && r < robots + count; r++)
            r->before = pose_in(r->arena);
        tick(t, robots, count);
        for (robot *r = robots; e->sticks && r < robots + count; r++)
            stick(r->arena, r->before);
        if (path.file && i % 5 == 0) {
            abot_arena_pose pose = pose_in(robots->arena);
            fprintf(path.file, "%s,%s,%" PRIu64 ",%.4f,%.4f\n", path.condition, path.stage,
                    path.replica, pose.x, pose.y);
        }
    }
    for (robot *r = robots; r < robots + count; r++) {
        if (t->kind == PHOTOTAXIS)
            r->score = distance_to_light(r->start) - distance_to_light(pose_in(r->arena));
        abot_error error;
        if (!r->is_frozen)
            check(abot_coupling_end_epoch(r->controller, r->score, &error), &error);
    }
}

/* Runs a trial coupling, and then the best one, whose score is left in each robot. */
static void explore_and_exploit(const experiment *e, robot *robots, size_t count, trace path) {
    run_epoch(e, robots, count, (trace){0});
    run_epoch(e, robots, count, path);
}

replica learn(const experiment *e, uint64_t number, double *scores, FILE *paths) {
    replica r = {.number = number};
    abot_random_init(&r.random, e->flags.seed, number);
    r.network = choose_network(e, abot_random_bits(&r.random));
    r.controller = create_controller(e, r.network, abot_random_bits(&r.random));
    abot_arena *arena = build_arena(e->task, abot_random_bits(&r.random));
    add_footbot(arena, choose_start(e->task, arena, &r.random));
    robot healthy = {arena, r.controller};

    size_t count = exploitations(e);
    double sum = 0, needed = e->task->learner_score * (double)count;
    /* Stop once even perfect scores could not make it a learner. */
    for (size_t i = 0; i < count && sum + e->task->perfect_score * (double)(count - i) > needed;
         i++) {
        trace path = {i == count - 1 ? paths : NULL, "healthy", "before", number};
        explore_and_exploit(e, &healthy, 1, path);
        sum += scores[i] = healthy.score;
    }
    r.mean_score = sum / (double)count;
    r.pose = pose_in(arena);
    abot_arena_destroy(arena);
    return r;
}

static void inflict(const task *t, const condition *c, abot_arena *arena, abot_coupling *controller,
                    abot_random *random) {
    abot_arena_fault fault = {
        .struct_size = sizeof fault,
        .kind = (int32_t)c->kind,
        .ring = t->ring,
        .first = abot_random_below(random, c->kind == ABOT_FAULT_SLOWED ? WHEELS : SENSORS),
        .count = c->count,
        .speed_share = 0.5};
    abot_error error;
    check(abot_arena_set_fault(arena, 0, &fault, &error), &error);

    /* In the paper a blind sensor does not even write a 0 to its node. */
    uint8_t blind[SENSORS] = {0};
    for (uint32_t i = 0; c->kind == ABOT_FAULT_BLIND && i < c->count; i++)
        blind[(fault.first + i) % SENSORS] = 1;
    check(abot_coupling_set_blind(controller, blind, SENSORS, &error), &error);
}

static robot broken_robot(const experiment *e, const replica *r, const condition *c,
                          robot_kind kind) {
    /* Each condition draws the same numbers, so that they differ only in the fault. */
    abot_random random = r->random;
    abot_coupling *controller = create_controller(e, r->network, abot_random_bits(&random));
    abot_error error;
    if (kind != CLUELESS)
        check(abot_coupling_copy(controller, r->controller, &error), &error);
    /* Failing the trial that is due brings back the best coupling, whose epoch then never ends. */
    if (kind == FROZEN)
        check(abot_coupling_end_epoch(controller, -e->task->perfect_score, &error), &error);
    abot_arena *arena = build_arena(e->task, abot_random_bits(&random));
    add_footbot(arena, r->pose);
    inflict(e->task, c, arena, controller, &random);
    return (robot){arena, controller, .is_frozen = kind == FROZEN};
}

void recover(const experiment *e, const replica *r, const condition *c, double *scores,
             FILE *paths) {
    robot triplets[ROBOT_KINDS];
    for (robot_kind kind = 0; kind < ROBOT_KINDS; kind++)
        triplets[kind] = broken_robot(e, r, c, kind);
    for (size_t i = 0, count = exploitations(e); i < count; i++) {
        trace path = {i == 0 || i == count - 1 ? paths : NULL, c->name, i == 0 ? "after" : "end",
                      r->number};
        explore_and_exploit(e, triplets, ROBOT_KINDS, path);
        for (size_t kind = 0; kind < ROBOT_KINDS; kind++)
            scores[kind * count + i] = triplets[kind].score;
    }
    for (size_t i = 0; i < ROBOT_KINDS; i++) {
        abot_arena_destroy(triplets[i].arena);
        abot_coupling_destroy(triplets[i].controller);
    }
}

void destroy_replica(replica *r) {
    abot_coupling_destroy(r->controller);
    abot_rbn_destroy(r->network);
}
