#include "common/gait_rehearsal.h"

#include "common/program.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEGS = ABOT_HEXAPOD_LEGS,
    SINGLE_DAMAGES = 48,
    PAIRS = LEGS * (LEGS - 1) / 2,
    DAMAGES = SINGLE_DAMAGES + PAIRS + 1, /* the last is none */
    MIXED_PAIRS = 8 * PAIRS,
    PAIRS_AGAIN = 4 * PAIRS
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

/* Each other pair of legs lost, shortened or unpowered. */
static abot_hexapod_options rehearsed_pair(size_t index) {
    static const int32_t kinds[] = {ABOT_LEG_LOST, ABOT_LEG_SHORTENED, ABOT_LEG_UNPOWERED};
    const size_t count = COUNT_OF(kinds);
    abot_hexapod_options robot;
    abot_hexapod_options_init(&robot, sizeof robot);
    for (size_t both = 1, pair = 0; both < count * count; both++)
        for (size_t leg = 0; leg < LEGS; leg++)
            for (size_t other = leg + 1; other < LEGS; other++)
                if (pair++ == index) {
                    robot.legs[leg] = kinds[both % count];
                    robot.legs[other] = kinds[both / count];
                }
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

typedef struct script {
    bool has_mixed_pairs;
    uint64_t seed;
} script;

uint32_t usual_hypotheses(bool has_mixed_pairs) {
    return DAMAGES + (has_mixed_pairs ? MIXED_PAIRS : DAMAGES) + PAIRS_AGAIN;
}

static abot_hexapod_options damage_of(const script *s, size_t hypothesis) {
    size_t count = usual_hypotheses(s->has_mixed_pairs), index = hypothesis % count;
    if (index >= count - PAIRS_AGAIN)
        return rehearsed_damage(SINGLE_DAMAGES + (count - 1 - index) % PAIRS);
    if (index >= DAMAGES && s->has_mixed_pairs)
        return rehearsed_pair(index - DAMAGES);
    return rehearsed_damage(index % DAMAGES);
}

static int walk_damaged(void *context, const abot_rehearsal_batch *batch, uint32_t worker,
                        double *scores) {
    (void)worker;
    const script *s = context;
    abot_random random;
    abot_random_init(&random, ~s->seed, batch->hypothesis); /* apart from the trials' streams */
    abot_hexapod_options robot = damage_of(s, batch->hypothesis);
    perturb(&robot, &random);

    abot_hexapod *simulator;
    abot_walk *walks = allocate(batch->count, sizeof *walks);
    abot_error error;
    check(abot_hexapod_create(&robot, &simulator, &error), &error);
    check(
        abot_hexapod_walk(simulator, batch->parameters, batch->count, walks, sizeof *walks, &error),
        &error);
    abot_hexapod_destroy(simulator);
    for (size_t row = 0; row < batch->count; row++)
        scores[row] = walks[row].fell ? NAN : walks[row].distance;
    free(walks);
    return 0;
}

static int show_hypotheses(void *context, uint32_t told, uint32_t hypothesis_count) {
    (void)context;
    show_progress("Rehearsing", told, hypothesis_count);
    return 0;
}

abot_rehearsal *rehearse_gaits(const abot_map *map, uint32_t hypotheses, bool has_mixed_pairs,
                               uint64_t seed, abot_pool *pool) {
    abot_rehearser *rehearser;
    abot_rehearsal *rehearsal;
    abot_error error;
    check(abot_rehearser_create(map, hypotheses, NULL, &rehearser, &error), &error);
    check(abot_rehearser_run(rehearser, walk_damaged, show_hypotheses,
                             &(script){has_mixed_pairs, seed}, pool, &error),
          &error);
    check(abot_rehearser_to_rehearsal(rehearser, &rehearsal, &error), &error);
    abot_rehearser_destroy(rehearser);
    return rehearsal;
}

abot_recovery_options recovery_options(const abot_rehearsal *rehearsal) {
    abot_recovery_options options;
    abot_recovery_options_init_rehearsed(&options, sizeof options, rehearsal);
    return options;
}
