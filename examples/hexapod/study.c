/* The paper's comparison: what each way of spending 17 trials finds on a damaged robot. */
#include "hexapod/hexapod.h"

#include "common/program.h"
#include "common/results.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    TRIALS = 17,
    SEEDS = 20,
    MOST_DAMAGES = 15 /* pairs of six legs */
};

typedef enum condition {
    TRIPOD,
    RANDOM,
    TOP17,
    RECOVERY,
    CONDITIONS
} condition;

static const char *const condition_names[] = {"tripod", "random", "top17", "recovery"};

/* The true speed of the gait that would be chosen after each trial, and the falls in all. */
typedef struct run {
    double speeds[TRIALS];
    unsigned falls;
} run;

typedef struct damage {
    char name[16];
    robot *hexapod;
    abot_walk *walks; /* for each row of the map, once it has been tried */
    run runs[CONDITIONS][SEEDS];
} damage;

typedef struct comparison {
    const experiment *e;
    uint32_t top[TRIALS], trials;
    damage damages[MOST_DAMAGES];
    size_t damage_count;
    atomic_uint seeds_done;
} comparison;

/* The robot is deterministic and only its measurements are noisy, so no gait is walked twice. */
static const abot_walk *walk_row(const comparison *c, damage *d, uint32_t row) {
    if (!d->walks[row].struct_size)
        d->walks[row] =
            robot_walk(d->hexapod, c->e->rows.parameters + (size_t)row * ABOT_HEXAPOD_PARAMETERS);
    return &d->walks[row];
}

static bool contains(const uint32_t *rows, size_t count, uint32_t row) {
    for (size_t i = 0; i < count; i++)
        if (rows[i] == row)
            return true;
    return false;
}

static void choose_top(const abot_rows *map, uint32_t *rows, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        double best = -INFINITY;
        for (uint32_t row = 0; row < map->count; row++)
            if (map->scores[row] > best && !contains(rows, i, row)) {
                best = map->scores[row];
                rows[i] = row;
            }
    }
}

static void choose_at_random(const abot_rows *map, uint32_t *rows, uint32_t count,
                             abot_random *random) {
    for (uint32_t i = 0; i < count; i++)
        do
            rows[i] = abot_random_below(random, map->count);
        while (contains(rows, i, rows[i]));
}

/* Tries the given rows, or with none those that recovery asks for, keeping the best measured. */
static run try_gaits(const comparison *c, damage *d, const uint32_t *rows, abot_random noise) {
    abot_recovery_options options;
    abot_recovery_options_init(&options, sizeof options);
    options.max_trials = TRIALS;
    options.stop_ratio = 0;
    abot_recovery *recovery = NULL;
    abot_error error;
    if (!rows)
        check(abot_recovery_create(c->e->map, &options, &recovery, &error), &error);

    run outcome = {0};
    double best_score = -INFINITY;
    for (uint32_t i = 0; i < c->trials; i++) {
        abot_trial trial = {.struct_size = sizeof trial, .row = rows ? rows[i] : 0};
        if (recovery)
            check(abot_recovery_ask(recovery, &trial, &error), &error);
        const abot_walk *walk = walk_row(c, d, trial.row);
        abot_result result = measure(walk, &noise);
        if (recovery)
            check(abot_recovery_tell(recovery, trial.id, &result, &error), &error);

        outcome.falls += walk->fell;
        if (!walk->fell && result.score > best_score) {
            best_score = result.score;
            for (uint32_t later = i; later < TRIALS; later++)
                outcome.speeds[later] = speed_of(c->e, walk->distance);
        }
    }
    abot_recovery_destroy(recovery);
    return outcome;
}

static void study_damage(void *context, size_t index, uint32_t worker) {
    (void)worker;
    comparison *c = context;
    damage *d = &c->damages[index];
    abot_walk tripod = robot_walk(d->hexapod, abot_hexapod_tripod());
    for (size_t seed = 0; seed < SEEDS; seed++) {
        abot_random random;
        abot_random_init(&random, c->e->flags.seed, index * SEEDS + seed);
        uint32_t drawn[TRIALS];
        choose_at_random(&c->e->rows, drawn, c->trials, &random);

        /* Each condition gets a copy of the stream, and so the same noise. */
        d->runs[RANDOM][seed] = try_gaits(c, d, drawn, random);
        d->runs[TOP17][seed] = try_gaits(c, d, c->top, random);
        d->runs[RECOVERY][seed] = try_gaits(c, d, NULL, random);
        d->runs[TRIPOD][seed].falls = tripod.fell;
        for (size_t i = 0; i < TRIALS; i++)
            d->runs[TRIPOD][seed].speeds[i] = speed_of(c->e, tripod.distance);
        show_progress("Studying", ++c->seeds_done, (double)c->damage_count * SEEDS);
    }
}

static void add_damage(comparison *c, int leg, int other_leg) {
    damage *d = &c->damages[c->damage_count++];
    abot_hexapod_options options = c->e->robot;
    options.legs[leg] = options.legs[other_leg] = ABOT_LEG_LOST;
    snprintf(d->name, sizeof d->name, leg == other_leg ? "lost%d" : "lost%d%d", leg, other_leg);
    d->hexapod = robot_create(&options);
    d->walks = allocate(c->e->rows.count, sizeof *d->walks);
}

static void report(const comparison *c, condition which, const char *paper, FILE *runs) {
    const char *name = condition_names[which];
    double speeds[MOST_DAMAGES * SEEDS], falls = 0;
    size_t count = 0;
    for (const damage *d = c->damages; d < c->damages + c->damage_count; d++)
        for (size_t seed = 0; seed < SEEDS; seed++) {
            const run *r = &d->runs[which][seed];
            speeds[count++] = r->speeds[TRIALS - 1];
            falls += r->falls;
            for (size_t i = 0; i < TRIALS; i++)
                fprintf(runs, "%s,%s,%zu,%zu,%g\n", name, d->name, seed, i + 1, r->speeds[i]);
        }

    double median = quantile(speeds, count, 0.5);
    printf("  %-10s %6.3f   %6.3f to %5.3f %7.2f   %s\n", name, median,
           quantile(speeds, count, 0.05), quantile(speeds, count, 0.95), falls / (double)count,
           paper);
    write_summary(c->e->summary, name, "median_speed", median);
    write_summary(c->e->summary, name, "mean_falls", falls / (double)count);
}

void study(const experiment *e, int legs_lost) {
    comparison *c = allocate(1, sizeof *c);
    c->e = e;
    c->trials = e->rows.count < TRIALS ? e->rows.count : TRIALS;
    choose_top(&e->rows, c->top, c->trials);
    for (int leg = 0; leg < ABOT_HEXAPOD_LEGS; leg++)
        for (int other = leg; other < ABOT_HEXAPOD_LEGS; other++)
            if ((other == leg) == (legs_lost == 1))
                add_damage(c, leg, other);
    printf("Damage: %s in turn, with %d seeds of noise.\n",
           legs_lost == 1 ? "each leg lost" : "each pair of legs lost", SEEDS);
    fflush(stdout);
    abot_pool_run(e->pool, c->damage_count, study_damage, c);

    static const char *const paper[] = {"-", "0.21", "-", "0.26"};
    printf("\nTrue speed in m/s of the gait chosen after %d trials:\n", TRIALS);
    puts("  condition  median   5th to 95th %     falls   the paper");
    FILE *runs = open_results(e->flags.out, "runs.csv", "condition,damage,seed,trial,speed");
    for (condition which = TRIPOD; which < CONDITIONS; which++)
        report(c, which, legs_lost == 1 ? paper[which] : "-", runs);
    close_results(runs);

    for (damage *d = c->damages; d < c->damages + c->damage_count; d++) {
        robot_destroy(d->hexapod);
        free(d->walks);
    }
    free(c);
}
