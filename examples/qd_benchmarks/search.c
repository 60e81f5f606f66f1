/* One run of one method on one problem. */
#include "qd_benchmarks.h"

#include "common/program.h"

#include <inttypes.h>

enum {
    BATCH = EMITTERS * EMITTER_BATCH,
    STAGES = 100
};

const char *const method_names[] = {"map-elites", "line", "cma-me", "cma-mae", NULL};

static abot_error error;

static abot_elites *create_search(const search *s) {
    static const abot_emitter_kind kinds[METHODS] = {ABOT_EMITTER_GAUSSIAN, ABOT_EMITTER_LINE,
                                                     ABOT_EMITTER_CMA_ME, ABOT_EMITTER_CMA_MAE};
    double reach = s->problem->reach;
    abot_space space = {.struct_size = sizeof space,
                        .parameter_count = PARAMETERS,
                        .descriptor_count = 2,
                        .descriptor_lower = (const double[]){-reach, -reach},
                        .descriptor_upper = (const double[]){reach, reach},
                        .bins = (const uint32_t[]){BINS, BINS}};
    abot_emitter emitters[EMITTERS];
    for (size_t i = 0; i < EMITTERS; i++) {
        abot_emitter_init(&emitters[i], sizeof *emitters);
        emitters[i].kind = (int32_t)kinds[s->method];
        emitters[i].batch_size = EMITTER_BATCH;
        emitters[i].sigma = s->problem->sigma;
        emitters[i].separable = s->separable;
    }
    abot_elites_options options;
    abot_elites_options_init(&options, sizeof options);
    options.emitters = emitters;
    options.emitter_count = EMITTERS;
    options.emitter_stride = sizeof *emitters;
    options.initial_samples = 0;
    options.seed = s->seed;
    abot_elites *elites;
    check(abot_elites_create(&space, &options, &elites, &error), &error);
    return elites;
}

static int evaluate(void *context, const abot_batch *part, uint32_t worker, double *scores,
                    double *descriptors) {
    (void)worker;
    const search *s = context;
    for (size_t i = 0; i < part->count; i++)
        scores[i] = s->problem->evaluate(part->parameters + i * PARAMETERS, descriptors + 2 * i);
    return 0;
}

static void save_map(const abot_elites *elites, const char *path) {
    abot_map *map;
    check(abot_elites_to_map(elites, &map, &error), &error);
    check(abot_map_save_file(map, path, &error), &error);
    abot_map_destroy(map);
}

outcome run_search(search *s) {
    abot_elites *elites = create_search(s);
    abot_elites_run_options run;
    abot_elites_run_options_init(&run, sizeof run);
    run.part_size = EMITTER_BATCH;
    run.evaluate = evaluate;
    run.context = s;
    run.pool = s->pool;

    outcome now = {0};
    uint64_t stages = s->iterations < STAGES ? s->iterations : STAGES;
    for (uint64_t stage = 1; stage <= stages; stage++) {
        abot_elites_stats stats = {.struct_size = sizeof stats};
        run.evaluations = stage * s->iterations / stages * BATCH;
        check(abot_elites_run(elites, &run, &error), &error);
        check(abot_elites_get_stats(elites, &stats, &error), &error);
        now = (outcome){stats.qd_score / (double)stats.cells, 100 * stats.coverage};
        fprintf(s->curves, "%s,%" PRIu64 ",%" PRIu64 ",%.6g,%.6g\n", method_names[s->method],
                s->seed, stats.evaluations, now.qd_score, now.coverage);
        show_progress(method_names[s->method], (double)stage, (double)stages);
    }
    if (s->map_path)
        save_map(elites, s->map_path);
    abot_elites_destroy(elites);
    return now;
}
