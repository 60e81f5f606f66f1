/*
 * Simulated annealing ("Optimization by Simulated Annealing"), in many chains at once.
 *
 * The simulator overrates some families of gaits, and only a trial tells which. MAP-Elites ends
 * with one family in all of its best cells, while the chains end with eight or more.
 */
#include "common/steady_gaits.h"

#include "common/gait_map.h"
#include "common/program.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEGS = ABOT_HEXAPOD_LEGS,
    PARAMETERS = ABOT_HEXAPOD_PARAMETERS,
    WAVES = 2 * LEGS,
    STEPS = 20,   /* of a parameter, from 0 to 1 */
    CHAINS = 32,  /* in each search. Tuned. */
    SEARCHES = 12 /* leg i mirrors leg 5 - i, so these serve all 21 damages */
};

/* In metres, as scores are. Tuned. */
#define FIRST_TEMPERATURE 0.035
#define LAST_TEMPERATURE 0.005

/* A gait that comes nearer than this to a fall is marked down. All four are tuned. */
#define MOST_TILT 0.44        /* radians */
#define TILT_COST 3.0         /* metres a radian */
#define LEAST_CLEARANCE 0.055 /* metres */
#define CLEARANCE_COST 25.0   /* metres a metre */

#define FALL_COST 10.0 /* more than any walk loses */

/* A gait scores its worst on these robots, which are off balance in three directions. */
static const struct {
    double right, forwards, friction, servo_speed;
} variants[] = {{0, 0.02, 1, 1}, {0.017, -0.01, 1.15, 0.95}, {-0.017, -0.01, 0.87, 1.05}};

enum {
    VARIANTS = COUNT_OF(variants)
};

typedef struct chain {
    double gait[PARAMETERS], score;
} chain;

static abot_hexapod *create_variant(size_t index, const size_t lost[2]) {
    abot_hexapod_options robot;
    abot_hexapod_options_init(&robot, sizeof robot);
    robot.legs[lost[0]] = robot.legs[lost[1]] = ABOT_LEG_LOST;
    robot.balance[0] = variants[index].right;
    robot.balance[1] = variants[index].forwards;
    robot.friction = variants[index].friction;
    robot.servo_speed = variants[index].servo_speed;
    abot_hexapod *simulator;
    abot_error error;
    check(abot_hexapod_create(&robot, &simulator, &error), &error);
    return simulator;
}

/* Standing on one more variant is progress too. */
static double score_walk(const abot_walk *walk, size_t variant) {
    if (walk->fell)
        return -FALL_COST * (double)(VARIANTS - variant);
    return walk->distance - TILT_COST * fmax(walk->tilt - MOST_TILT, 0) -
           CLEARANCE_COST * fmax(LEAST_CLEARANCE - walk->clearance, 0);
}

/* A gait is walked on no more variants once it is under its bar, as most are after one. */
static void score_batch(abot_hexapod *const robots[VARIANTS], chain batch[CHAINS],
                        const double bars[CHAINS]) {
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        double gaits[CHAINS][PARAMETERS];
        size_t owners[CHAINS], count = 0;
        for (size_t i = 0; i < CHAINS; i++) {
            if (variant == 0)
                batch[i].score = INFINITY;
            if (batch[i].score >= bars[i]) {
                memcpy(gaits[count], batch[i].gait, sizeof *gaits);
                owners[count++] = i;
            }
        }
        abot_walk walks[CHAINS];
        abot_error error;
        check(abot_hexapod_walk(robots[variant], *gaits, count, walks, sizeof *walks, &error),
              &error);
        for (size_t i = 0; i < count; i++)
            batch[owners[i]].score = fmin(batch[owners[i]].score, score_walk(&walks[i], variant));
    }
}

static double draw_share(abot_random *random) {
    return (double)abot_random_below(random, STEPS + 1) / STEPS;
}

static void nudge(double *share, double steps) {
    *share = fmin(fmax(round(STEPS * *share + steps), 0), STEPS) / STEPS;
}

static void shift(double *phase, double steps) {
    *phase = fmod(round(STEPS * *phase + steps) + STEPS, STEPS) / STEPS;
}

/* Moving one edge of a wave, or a whole leg's timing, takes two parameters at once. */
static void change_a_wave(double *gait, abot_random *random) {
    static const double sizes[] = {-3, -2, -1, -1, 1, 1, 2, 3};
    size_t index = abot_random_below(random, WAVES);
    double *wave = gait + 3 * index, *amplitude = wave, *phase = wave + 1, *duty = wave + 2;
    double steps = sizes[abot_random_below(random, COUNT_OF(sizes))];
    switch (abot_random_below(random, 7)) {
    case 0:
        nudge(amplitude, 2 * steps);
        break;
    case 1: /* both edges */
        shift(phase, steps);
        break;
    case 2: /* the falling edge */
        nudge(duty, steps);
        break;
    case 3: /* the rising edge */
        shift(phase, steps);
        nudge(duty, steps);
        break;
    case 4: /* both of the leg's waves */
        shift(phase, steps);
        shift(gait + 3 * (index ^ 1) + 1, steps);
        break;
    default: /* the paper's mutation */
        wave += abot_random_below(random, 3);
        *wave = draw_share(random);
    }
}

static bool is_same(const double *gait, const double *other) {
    size_t i = 0;
    while (i < PARAMETERS && gait[i] == other[i])
        i++;
    return i == PARAMETERS;
}

/* With a duty of 0 or 1, a joint keeps still. */
static void draw_posture(double *gait, abot_random *random) {
    for (size_t i = 0; i < PARAMETERS; i++)
        gait[i] = i % 3 == 2 ? abot_random_below(random, 2) : draw_share(random);
}

/* One step of each chain, by Metropolis's rule. Where the map has few gaits that stand, changing
 * the others seldom finds one, so a chain that falls looks for a posture that does not. */
static void advance(abot_hexapod *const robots[VARIANTS], chain chains[CHAINS], double temperature,
                    abot_random *random) {
    chain changed[CHAINS];
    double bars[CHAINS];
    for (size_t i = 0; i < CHAINS; i++) {
        changed[i] = chains[i];
        bars[i] = chains[i].score + temperature * log(1 - abot_random_uniform(random));
        if (chains[i].score <= -FALL_COST && abot_random_below(random, 2))
            draw_posture(changed[i].gait, random);
        while (is_same(changed[i].gait, chains[i].gait) || abot_random_below(random, 2))
            change_a_wave(changed[i].gait, random);
    }
    score_batch(robots, changed, bars);
    for (size_t i = 0; i < CHAINS; i++)
        if (changed[i].score >= bars[i])
            chains[i] = changed[i];
}

/* The map's best gaits under this damage. A small map gives some more than once. */
static void start_chains(abot_hexapod *const robots[VARIANTS], const abot_rows *map,
                         chain chains[CHAINS]) {
    for (size_t i = 0; i < CHAINS; i++)
        chains[i].score = -INFINITY;
    chain *worst = chains;
    for (size_t first = 0; first < map->count; first += CHAINS) {
        chain batch[CHAINS];
        double bars[CHAINS];
        for (size_t i = 0; i < CHAINS; i++) {
            memcpy(batch[i].gait, map->parameters + (first + i) % map->count * PARAMETERS,
                   sizeof batch[i].gait);
            bars[i] = nextafter(worst->score, INFINITY);
        }
        score_batch(robots, batch, bars);
        for (size_t i = 0; i < CHAINS; i++) {
            if (batch[i].score > worst->score)
                *worst = batch[i];
            for (chain *other = chains; other < chains + CHAINS; other++)
                worst = other->score < worst->score ? other : worst;
        }
    }
}

static int compare_chains(const void *a, const void *b) {
    double x = ((const chain *)a)->score, y = ((const chain *)b)->score;
    return (x < y) - (x > y);
}

/* Most chains are soon caught in a poor family, and their steps are better spent on the others. */
static void fork_better_half(chain chains[CHAINS]) {
    qsort(chains, CHAINS, sizeof *chains, compare_chains);
    memcpy(chains + CHAINS / 2, chains, CHAINS / 2 * sizeof *chains);
}

typedef struct searches {
    abot_rows map;
    uint64_t evaluations, seed;
    size_t lost[SEARCHES][2];                      /* the same leg twice, if only one is lost */
    double gaits[SEARCHES][CHAINS][2][PARAMETERS]; /* each beside its mirror image */
    atomic_uint done;
} searches;

static void search(void *context, size_t index, uint32_t worker) {
    (void)worker;
    searches *s = context;
    abot_hexapod *robots[VARIANTS];
    for (size_t i = 0; i < VARIANTS; i++)
        robots[i] = create_variant(i, s->lost[index]);
    abot_random random;
    abot_random_init(&random, s->seed, ~index); /* apart from the trials' streams */

    chain chains[CHAINS];
    start_chains(robots, &s->map, chains);
    const uint64_t steps = (s->evaluations + CHAINS - 1) / CHAINS;
    for (uint64_t step = 0; step < steps; step++) {
        double cooling = pow(LAST_TEMPERATURE / FIRST_TEMPERATURE, (double)step / (double)steps);
        advance(robots, chains, FIRST_TEMPERATURE * cooling, &random);
        if (step == steps / 3 || step == 2 * steps / 3)
            fork_better_half(chains);
    }
    for (size_t i = 0; i < CHAINS; i++) {
        memcpy(s->gaits[index][i][0], chains[i].gait, sizeof chains[i].gait);
        mirror_gait(chains[i].gait, s->gaits[index][i][1]);
    }
    for (size_t i = 0; i < VARIANTS; i++)
        abot_hexapod_destroy(robots[i]);
    show_progress("Searching", ++s->done, SEARCHES);
}

static abot_map *append_gaits(const abot_map *map, const double *gaits, uint32_t count) {
    abot_walk *walks = allocate(count, sizeof *walks);
    double *duties = allocate(count, sizeof walks->duty), *scores = allocate(count, sizeof *scores);
    abot_hexapod *intact;
    abot_error error;
    check(abot_hexapod_create(NULL, &intact, &error), &error);
    check(abot_hexapod_walk(intact, gaits, count, walks, sizeof *walks, &error), &error);
    abot_hexapod_destroy(intact);
    for (size_t i = 0; i < count; i++) {
        memcpy(duties + i * LEGS, walks[i].duty, sizeof walks[i].duty);
        scores[i] = walks[i].distance;
    }

    abot_rows rows = {sizeof rows, count, gaits, duties, scores};
    abot_map *larger;
    check(abot_map_append(map, &rows, &larger, &error), &error);
    free(walks);
    free(duties);
    free(scores);
    return larger;
}

abot_map *add_gaits_for_lost_legs(const abot_map *map, uint64_t evaluations, uint64_t seed,
                                  abot_pool *pool) {
    searches *s = allocate(1, sizeof *s);
    s->map.struct_size = sizeof s->map;
    s->evaluations = evaluations;
    s->seed = seed;
    abot_error error;
    check(abot_map_get_rows(map, &s->map, &error), &error);
    if (s->map.count == 0)
        fail("the map has no gaits");
    for (size_t leg = 0, index = 0; leg < LEGS; leg++)
        for (size_t other = leg; leg + other < LEGS; other++, index++) {
            s->lost[index][0] = leg;
            s->lost[index][1] = other;
        }
    abot_pool_run(pool, SEARCHES, search, s);
    abot_map *larger = append_gaits(map, (const double *)s->gaits, SEARCHES * CHAINS * 2);
    free(s);
    return larger;
}
