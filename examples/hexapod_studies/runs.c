/* Trying every method on every damaged robot with every seed, and keeping each run's record. */
#include "hexapod_studies/studies.h"

#include "common/program.h"
#include "common/trials.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Every method is judged alike: it keeps the gait with the best measurement that did not fall. */
static abot_result record(attempt *a, const abot_walk *walk) {
    run *r = a->run;
    abot_result result = measure(walk, &a->noise);
    r->fell[r->trials] = walk->fell;
    r->speeds[r->trials] = r->trials ? r->speeds[r->trials - 1] : 0;
    if (!walk->fell && result.score > a->best_score) {
        a->best_score = result.score;
        r->speeds[r->trials] = (float)(walk->distance / WALK_SECONDS);
    }
    r->trials++;
    return result;
}

abot_result try_gait(attempt *a, const double *gait) {
    abot_walk walk;
    abot_error error;
    if (a->hexapod)
        walk = robot_walk(a->hexapod, gait);
    else
        check(abot_hexapod_walk(a->simulator, gait, 1, &walk, sizeof walk, &error), &error);
    return record(a, &walk);
}

abot_result try_row(attempt *a, uint32_t row) {
    return a->hexapod ? record(a, walk_once(a->hexapod, &a->rows, a->walks, row))
                      : try_gait(a, a->rows.parameters + (size_t)row * PARAMETERS);
}

scenario intact_scenario(const char *condition) {
    scenario s = {.damage = "none"};
    snprintf(s.condition, sizeof s.condition, "%s", condition);
    abot_hexapod_options_init(&s.robot, sizeof s.robot);
    return s;
}

void damage_leg(scenario *s, int leg, abot_leg_state state) {
    s->robot.legs[leg] = (int32_t)state;
    int length = snprintf(s->damage, sizeof s->damage, "leg");
    for (int i = 0; i < LEGS; i++)
        if (s->robot.legs[i] != ABOT_LEG_INTACT)
            length += snprintf(s->damage + length, sizeof s->damage - (size_t)length, "_%d", i);
}

void lose_each_leg(const char *condition, double slope, scenario scenarios[LEGS]) {
    for (int leg = 0; leg < LEGS; leg++) {
        scenarios[leg] = intact_scenario(condition);
        scenarios[leg].robot.slope = slope;
        damage_leg(&scenarios[leg], leg, ABOT_LEG_LOST);
    }
}

typedef struct job {
    const experiment *e;
    const study *study;
    const abot_map *map;
    uint32_t map_index;
    const scenario *scenarios;
    run *runs;
    size_t run_count;
    atomic_uint runs_done;
} job;

static void run_scenario(void *context, size_t index, uint32_t worker) {
    (void)worker;
    job *j = context;
    const experiment *e = j->e;
    const study *s = j->study;
    const scenario *damaged = &j->scenarios[index];
    attempt a = {.map = j->map, .rows.struct_size = sizeof a.rows, .budget = s->trials};
    abot_error error;
    check(abot_map_get_rows(j->map, &a.rows, &error), &error);
    if (e->in_mujoco) {
        a.hexapod = robot_create(&damaged->robot);
        a.walks = allocate(a.rows.count, sizeof *a.walks);
    } else {
        check(abot_hexapod_create(&damaged->robot, &a.simulator, &error), &error);
    }

    a.run = j->runs + index * e->seeds * s->method_count;
    for (uint32_t seed = 0; seed < e->seeds; seed++)
        for (const method *m = s->methods; m < s->methods + s->method_count; m++, a.run++) {
            /* Every method meets the same noise, and more seeds or maps leave these runs alone. */
            uint64_t stream = (uint64_t)(j->map_index + 1) << 48 | index << 24 | 2 * (size_t)seed;
            abot_random_init(&a.noise, e->flags.seed, stream);
            abot_random_init(&a.choices, e->flags.seed, stream + 1);
            a.best_score = -INFINITY;
            *a.run = (run){*damaged, m->name, .map = j->map_index, .seed = seed};
            m->search(&a);
            show_progress("Studying", ++j->runs_done, (double)j->run_count);
        }

    if (a.hexapod)
        robot_destroy(a.hexapod);
    abot_hexapod_destroy(a.simulator);
    free(a.walks);
}

void add_runs(const experiment *e, study *s, const abot_map *map, size_t map_index,
              const scenario *scenarios, size_t count) {
    size_t added = count * e->seeds * s->method_count;
    run *runs = realloc(s->runs, (s->run_count + added) * sizeof *runs);
    if (!runs)
        fail("out of memory");
    job j = {e, s, map, (uint32_t)map_index, scenarios, runs + s->run_count, .run_count = added};
    abot_pool_run(e->pool, count, run_scenario, &j);
    s->runs = runs;
    s->run_count += added;
}
