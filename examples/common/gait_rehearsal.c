#include "common/gait_rehearsal.h"

#include "common/gait_map.h"
#include "common/program.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEGS = ABOT_HEXAPOD_LEGS,
    PARAMETERS = ABOT_HEXAPOD_PARAMETERS,
    SINGLE_DAMAGES = 48,
    GAITS_KEPT = 64 /* from each search under damage, along with their mirror images */
};

static abot_hexapod_options rehearsed_damage(size_t index) {
    static const int32_t kinds[] = {ABOT_LEG_LOST, ABOT_LEG_SHORTENED, ABOT_LEG_UNPOWERED,
                                    ABOT_LEG_REPAIRED};
    abot_hexapod_options robot;
    abot_hexapod_options_init(&robot, sizeof robot);
    if (index < SINGLE_DAMAGES)
        robot.legs[index % LEGS] = kinds[index / LEGS % COUNT_OF(kinds)];
    for (size_t leg = 0, pair = SINGLE_DAMAGES; leg < LEGS; leg++)
        for (size_t other = leg + 1; other < LEGS; other++)
            if (pair++ == index)
                robot.legs[leg] = robot.legs[other] = ABOT_LEG_LOST;
    return robot;
}

/* A gait that owes its speed to a quirk of the simulator seldom survives these changes, nor does
 * one that only just keeps its balance. */
static void perturb(abot_hexapod_options *robot, abot_random *random) {
    robot->slope = 0.025 * abot_random_normal(random);
    robot->friction = exp(0.15 * abot_random_normal(random));
    robot->servo_speed = exp(0.06 * abot_random_normal(random));
    robot->balance[0] = 0.015 * abot_random_normal(random);
    robot->balance[1] = 0.015 * abot_random_normal(random);
}

static abot_walk *walk_all(const abot_hexapod_options *robot, const double *gaits, size_t count) {
    abot_hexapod *simulator;
    abot_walk *walks = allocate(count, sizeof *walks);
    abot_error error;
    check(abot_hexapod_create(robot, &simulator, &error), &error);
    check(abot_hexapod_walk(simulator, gaits, count, walks, sizeof *walks, &error), &error);
    abot_hexapod_destroy(simulator);
    return walks;
}

static abot_rows rows_of(const abot_map *map) {
    abot_rows rows = {.struct_size = sizeof rows};
    abot_error error;
    check(abot_map_get_rows(map, &rows, &error), &error);
    return rows;
}

typedef struct rehearsing {
    abot_rows gaits;
    uint64_t seed;
    uint32_t hypotheses;
    float *scores;
    uint8_t *fell;
    atomic_uint done;
} rehearsing;

static void rehearse_one(void *context, size_t hypothesis, uint32_t worker) {
    (void)worker;
    rehearsing *r = context;
    abot_random random;
    abot_random_init(&random, ~r->seed, hypothesis); /* apart from the streams of the trials */
    abot_hexapod_options robot = rehearsed_damage(hypothesis % REHEARSED_DAMAGES);
    perturb(&robot, &random);

    abot_walk *walks = walk_all(&robot, r->gaits.parameters, r->gaits.count);
    for (size_t row = 0; row < r->gaits.count; row++) {
        r->scores[hypothesis * r->gaits.count + row] = (float)walks[row].distance;
        r->fell[hypothesis * r->gaits.count + row] = (uint8_t)walks[row].fell;
    }
    free(walks);
    show_progress("Rehearsing", ++r->done, r->hypotheses);
}

abot_rehearsal *rehearse_gaits(const abot_map *map, uint32_t hypotheses, uint64_t seed,
                               abot_pool *pool) {
    rehearsing r = {.gaits = rows_of(map), .seed = seed, .hypotheses = hypotheses};
    r.scores = allocate(hypotheses, r.gaits.count * sizeof *r.scores);
    r.fell = allocate(hypotheses, r.gaits.count);
    abot_pool_run(pool, hypotheses, rehearse_one, &r);

    abot_rehearsal_table table = {.struct_size = sizeof table,
                                  .hypothesis_count = hypotheses,
                                  .row_count = r.gaits.count,
                                  .scores = r.scores,
                                  .fell = r.fell};
    abot_rehearsal *rehearsal;
    abot_error error;
    check(abot_rehearsal_create(map, &table, &rehearsal, &error), &error);
    free(r.scores);
    free(r.fell);
    return rehearsal;
}

abot_recovery_options recovery_options(const abot_rehearsal *rehearsal) {
    abot_recovery_options options;
    abot_recovery_options_init_rehearsed(&options, sizeof options, rehearsal);
    return options;
}

/* Appends the fastest gaits of a search without two legs, which may be the same one. */
static double *search_without(size_t leg, size_t other, gait_search search, double *gaits) {
    abot_hexapod_options robot;
    abot_hexapod_options_init(&robot, sizeof robot);
    robot.legs[leg] = robot.legs[other] = ABOT_LEG_LOST;
    abot_hexapod *simulator;
    abot_error error;
    check(abot_hexapod_create(&robot, &simulator, &error), &error);
    search.simulator = simulator;
    abot_map *found = build_gait_map(search);

    abot_rows rows = rows_of(found);
    uint32_t fastest[GAITS_KEPT], count = rows.count < GAITS_KEPT ? rows.count : GAITS_KEPT;
    choose_fastest(&rows, fastest, count);
    for (size_t i = 0; i < count; i++, gaits += (size_t)2 * PARAMETERS) {
        memcpy(gaits, rows.parameters + (size_t)fastest[i] * PARAMETERS,
               PARAMETERS * sizeof *gaits);
        mirror_gait(gaits, gaits + PARAMETERS);
    }
    abot_map_destroy(found);
    abot_hexapod_destroy(simulator);
    return gaits;
}

/* The old rows stay as they are. A new gait that makes the intact robot fall is left out. */
static abot_map *append_gaits(const abot_map *map, const double *added, size_t count) {
    abot_rows old = rows_of(map);
    double *gaits = allocate(old.count + count, PARAMETERS * sizeof *gaits);
    double *duties = allocate(old.count + count, LEGS * sizeof *duties);
    double *scores = allocate(old.count + count, sizeof *scores);
    size_t kept = old.count;
    memcpy(gaits, old.parameters, kept * PARAMETERS * sizeof *gaits);
    memcpy(duties, old.descriptors, kept * LEGS * sizeof *duties);
    memcpy(scores, old.scores, kept * sizeof *scores);

    abot_walk *walks = walk_all(NULL, added, count);
    for (size_t i = 0; i < count; i++) {
        memcpy(gaits + kept * PARAMETERS, added + i * PARAMETERS, PARAMETERS * sizeof *gaits);
        memcpy(duties + kept * LEGS, walks[i].duty, sizeof walks[i].duty);
        scores[kept] = walks[i].distance;
        kept += !walks[i].fell;
    }

    abot_space space = {.struct_size = sizeof space};
    abot_rows rows = {sizeof rows, (uint32_t)kept, gaits, duties, scores};
    abot_map *larger;
    abot_error error;
    check(abot_map_get_space(map, &space, &error), &error);
    check(abot_map_create(&space, &rows, &larger, &error), &error);
    free(walks);
    free(gaits);
    free(duties);
    free(scores);
    return larger;
}

abot_map *add_gaits_for_lost_legs(const abot_map *map, uint64_t evaluations, uint64_t seed,
                                  abot_pool *pool) {
    double *gaits = allocate((size_t)LEGS * LEGS * GAITS_KEPT, PARAMETERS * sizeof *gaits);
    double *end = gaits;
    gait_search search = {
        .start = map, .evaluations = evaluations, .seed = seed, .tournaments = true, .pool = pool};
    /* Leg i mirrors leg 5 - i, so these twelve searches serve all 21 damages. */
    for (size_t leg = 0; leg < LEGS; leg++)
        for (size_t other = leg; leg + other < LEGS; other++)
            end = search_without(leg, other, search, end);
    abot_map *larger = append_gaits(map, gaits, (size_t)(end - gaits) / PARAMETERS);
    free(gaits);
    return larger;
}
