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

/* Where to write an epoch's path, if anywhere. */
typedef struct trace {
    FILE *file;
    const char *condition, *stage;
    uint64_t replica;
} trace;

/* Runs one epoch, tells the controller its score, and gives that. */
static double run_epoch(const task *t, abot_arena *arena, abot_coupling *controller, trace path) {
    abot_error error;
    abot_arena_pose start = pose_in(arena);
    float readings[SENSORS], speeds[WHEELS] = {0}, strongest = 0;
    double clear_running = 0;
    for (int tick = 0; tick < t->ticks; tick++) {
        if (abot_arena_sense(arena, 0, t->ring, readings, SENSORS, &strongest, &error) ||
            abot_coupling_tick(controller, readings, SENSORS, speeds, WHEELS, &error) ||
            abot_arena_step(arena, speeds, WHEELS, &error))
            check(error.status, &error);

        /* With wheels that are on or off, the paper's collision score comes down to this. */
        bool earns = (speeds[0] > 0) & (speeds[1] > 0) & (strongest <= 0.9f);
        clear_running += (float)earns * (1 - strongest);

        if (path.file && tick % 5 == 0) {
            abot_arena_pose pose = pose_in(arena);
            fprintf(path.file, "%s,%s,%" PRIu64 ",%.4f,%.4f\n", path.condition, path.stage,
                    path.replica, pose.x, pose.y);
        }
    }
    abot_arena_pose end = pose_in(arena);
    double score =
        t->kind == COLLISION ? clear_running : distance_to_light(&start) - distance_to_light(&end);
    check(abot_coupling_end_epoch(controller, score, &error), &error);
    return score;
}

/* Runs a trial coupling, and then the best one. Gives the score of the best. */
static double explore_and_exploit(const task *t, abot_arena *arena, abot_coupling *controller,
                                  trace path) {
    run_epoch(t, arena, controller, (trace){0});
    return run_epoch(t, arena, controller, path);
}

replica learn(const experiment *e, uint64_t number, double *scores, FILE *paths) {
    replica r = {.number = number};
    abot_random_init(&r.random, e->flags.seed, number);
    abot_rbn_options options;
    abot_rbn_options_init(&options, sizeof options);
    options.seed = abot_random_bits(&r.random);
    options.output_count = WHEELS;
    abot_error error;
    check(abot_rbn_create(&options, &r.network, &error), &error);
    r.controller = create_controller(e, r.network, abot_random_bits(&r.random));
    abot_arena *arena = build_arena(e->task, abot_random_bits(&r.random));
    add_footbot(arena, choose_start(e->task, arena, &r.random));

    size_t count = exploitations(e);
    double sum = 0, needed = e->task->learner_score * (double)count;
    /* Stop once even perfect scores could not make it a learner. */
    for (size_t i = 0; i < count && sum + e->task->perfect_score * (double)(count - i) > needed;
         i++) {
        trace path = {i == count - 1 ? paths : NULL, "healthy", "before", number};
        sum += scores[i] = explore_and_exploit(e->task, arena, r.controller, path);
    }
    r.mean_score = sum / (double)count;
    r.pose = pose_in(arena);
    abot_arena_destroy(arena);
    return r;
}

static void break_robot(const task *t, const condition *c, abot_arena *arena,
                        abot_coupling *controller, abot_random *random) {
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

void recover(const experiment *e, const replica *r, const condition *c, robot_kind kind,
             double *scores, FILE *paths) {
    /* Each condition draws the same numbers, so that they differ only in the fault. */
    abot_random random = r->random;
    abot_coupling *controller = create_controller(e, r->network, abot_random_bits(&random));
    abot_error error;
    if (kind == INFORMED)
        check(abot_coupling_copy(controller, r->controller, &error), &error);
    abot_arena *arena = build_arena(e->task, abot_random_bits(&random));
    add_footbot(arena, r->pose);
    break_robot(e->task, c, arena, controller, &random);

    for (size_t i = 0, last = exploitations(e) - 1; i <= last; i++) {
        trace path = {i == 0 || i == last ? paths : NULL, c->name, i == 0 ? "after" : "end",
                      r->number};
        scores[i] = explore_and_exploit(e->task, arena, controller, path);
    }
    abot_arena_destroy(arena);
    abot_coupling_destroy(controller);
}

void destroy_replica(replica *r) {
    abot_coupling_destroy(r->controller);
    abot_rbn_destroy(r->network);
}
