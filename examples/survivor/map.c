/* Each cell of the map is a body, as in "Quality Diversity for Multi-task Optimization". */
#include "survivor/world.h"

#include "common/program.h"

#include <adaptbot/elites.h>

#include <math.h>
#include <string.h>

enum {
    LEVELS = 3,
    FLOORS = 8,
    TICKS = 250,
    TEST_LIVES = 40
};

static const double shares[LEVELS] = {-1, 0.4, 1};

/* Where the search starts: towards the light, away from it, and away from what is near. */
static const genome first_guess = {
    {1, 1},
    {{{1, 0, 0}, {0, 0.5, -0.5}}, {{1, 0, 0}, {0, -0.5, 0.5}}, {{0, 0, 0}, {0.5, -1, 1}}},
    {1, 1, 0}};

static body body_at(int left, int right, int side) {
    return (body){{shares[left], shares[right]}, side - 1};
}

static int level_of(double gene) {
    return (int)fmin(LEVELS - 1, (gene + 1) / 2 * LEVELS);
}

/* The mean score on some floors. A row that is going nowhere is not tried on the rest. */
static double try_out(const genome *row, body b, uint64_t seed, int floors) {
    double sum = 0, count = 0;
    abot_error error;
    for (int i = 0; i < floors && sum >= 0.01 * count; i++) {
        world w;
        mind m;
        check(open_world(&w, seed + (uint64_t)i, &error), &error);
        check(set_body(&w, b, &error), &error);
        check(start_mind(&m, &error), &error);
        for (int tick = 0; tick < TICKS; tick++) {
            float wheels[2];
            if (m.doing > AVOID) { /* a rest shows nothing, so skip to the next errand */
                w.now.gauges[m.errand] = 100;
                w.now.gauges[!m.errand] = 50;
            }
            check(behave(&m, &w.now, row, wheels, &error), &error);
            check(step_world(&w, wheels, &error), &error);
            double score = score_tick(&m, &w.now);
            sum += isnan(score) ? 0 : score;
            count += !isnan(score);
        }
        abot_arena_destroy(w.arena);
    }
    return sum / count;
}

typedef struct search {
    uint64_t floors, evaluations;
} search;

static int evaluate(void *context, const abot_batch *part, uint32_t worker, double *scores,
                    double *descriptors) {
    const search *s = context;
    if (worker == 0)
        show_progress("Mapping", (double)part->first, (double)s->evaluations);
    for (size_t i = 0; i < part->count; i++) {
        const genome *g = (const genome *)part->parameters + i;
        int left = level_of(g->body[0]), right = level_of(g->body[1]);
        int side = level_of(g->body[2]);
        scores[i] = try_out(g, body_at(left, right, side), s->floors, FLOORS);
        memcpy(descriptors + 3 * i, (double[]){left, right, side}, sizeof(double[3]));
    }
    return 0;
}

static uint64_t first_floor(uint64_t seed, uint64_t stream) {
    abot_random random;
    abot_random_init(&random, ~seed, stream); /* apart from the floors of the lives */
    return abot_random_bits(&random);
}

static abot_map *build_map(uint64_t evaluations, uint64_t seed, abot_pool *pool) {
    double lower[GENES], upper[GENES];
    for (size_t i = 0; i < GENES; i++) {
        lower[i] = -1;
        upper[i] = 1;
    }
    const abot_space space = {.struct_size = sizeof space,
                              .parameter_count = GENES,
                              .descriptor_count = 3,
                              .parameter_lower = lower,
                              .parameter_upper = upper,
                              .descriptor_lower = (const double[]){-0.5, -0.5, -0.5},
                              .descriptor_upper =
                                  (const double[]){LEVELS - 0.5, LEVELS - 0.5, LEVELS - 0.5},
                              .bins = (const uint32_t[]){LEVELS, LEVELS, LEVELS}};

    /* Redrawing a gene carries a row to another body; the line emitter refines it there. */
    abot_emitter emitters[2];
    for (size_t i = 0; i < COUNT_OF(emitters); i++) {
        abot_emitter_init(&emitters[i], sizeof *emitters);
        emitters[i].batch_size = 32;
    }
    emitters[0].kind = ABOT_EMITTER_DISCRETE;
    emitters[0].rate = 0.1;
    emitters[0].levels = 5;
    emitters[1].kind = ABOT_EMITTER_LINE;
    emitters[1].sigma = 0.04;
    abot_elites_options options;
    abot_elites_options_init(&options, sizeof options);
    options.seed = seed;
    options.start = (const double *)&first_guess;
    options.start_count = GENES;
    options.initial_samples = 2000;
    options.emitters = emitters;
    options.emitter_count = COUNT_OF(emitters);
    options.emitter_stride = sizeof *emitters;

    abot_elites_run_options run;
    abot_elites_run_options_init(&run, sizeof run);
    run.part_size = 4;
    run.evaluations = evaluations;
    run.evaluate = evaluate;
    run.context = &(search){first_floor(seed, 0), evaluations};
    run.pool = pool;

    abot_elites *elites;
    abot_map *map;
    abot_error error;
    check(abot_elites_create(&space, &options, &elites, &error), &error);
    check(abot_elites_run(elites, &run, &error), &error);
    check(abot_elites_to_map(elites, &map, &error), &error);
    abot_elites_destroy(elites);
    show_progress("", 1, 1);
    return map;
}

typedef struct tests {
    knowledge *k;
    uint64_t floors;
    double wellbeing[BODIES];
} tests;

/* Rehearses a row on every body, on other floors than it was bred on. Then, since short runs miss
 * the traps that kill, it gives the row whole lives on the intact body. */
static void test_row(void *context, size_t row, uint32_t worker) {
    (void)worker;
    tests *t = context;
    for (int i = 0; i < BODIES; i++) {
        body b = body_at(i % LEVELS, i / LEVELS % LEVELS, i / (LEVELS * LEVELS));
        t->k->rehearsed[(size_t)i * t->k->row_count + row] =
            (float)try_out(&t->k->genomes[row], b, t->floors, 2 * FLOORS);
    }
    abot_error error;
    for (uint64_t i = 0; i < TEST_LIVES && t->wellbeing[row] >= 0.7 * (double)i - 1; i++) {
        life l = {t->k, t->floors + i, FIXED, INTACT, (uint32_t)row};
        check(live(&l, &error), &error);
        t->wellbeing[row] += l.wellbeing;
    }
}

void learn(knowledge *k, uint64_t evaluations, uint64_t seed, abot_pool *pool) {
    abot_map *map = build_map(evaluations, seed, pool);
    abot_rows rows = {.struct_size = sizeof rows};
    abot_error error;
    check(abot_map_get_rows(map, &rows, &error), &error);
    *k = (knowledge){.row_count = rows.count};
    memcpy(k->genomes, rows.parameters, rows.count * sizeof *k->genomes);
    memcpy(k->descriptors, rows.descriptors, rows.count * sizeof *k->descriptors);
    memcpy(k->scores, rows.scores, rows.count * sizeof *k->scores);
    abot_map_destroy(map);

    tests t = {k, first_floor(seed, 1)};
    abot_pool_run(pool, k->row_count, test_row, &t);
    for (uint32_t row = 1; row < k->row_count; row++)
        if (t.wellbeing[row] > t.wellbeing[k->first_row])
            k->first_row = row;
}
