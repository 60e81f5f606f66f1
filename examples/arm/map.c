/* The intact arm's map: for each place of the tip, the pose that bends its joints most evenly. */
#include "arm/arm.h"

#include "common/program.h"

#include <adaptbot/elites.h>

#include <string.h>

enum {
    PART = 256,
    BATCH = 2000
};

const double lowest_pose[JOINTS] = {0}, highest_pose[JOINTS] = {1, 1, 1, 1, 1, 1, 1, 1};

typedef struct mapping {
    const abot_arm *arm;
    uint64_t evaluations, done;
} mapping;

static int evaluate(void *context, const abot_batch *part, uint32_t worker, double *scores,
                    double *descriptors) {
    (void)worker;
    const mapping *m = context;
    abot_reach reaches[PART];
    abot_error error;
    check(abot_arm_reach(m->arm, part->parameters, part->count, reaches, sizeof *reaches, &error),
          &error);
    for (size_t i = 0; i < part->count; i++) {
        if (reaches[i].crossed || reaches[i].tip[1] < 0)
            continue; /* its score stays NaN, which keeps it out of the map */
        scores[i] = -reaches[i].variance;
        memcpy(descriptors + 2 * i, reaches[i].tip, sizeof reaches[i].tip);
    }
    return 0;
}

static int report(void *context, const abot_elites *elites) {
    (void)elites;
    mapping *m = context;
    m->done += BATCH;
    if (m->done / BATCH % 100 == 0 || m->done >= m->evaluations)
        show_progress("Mapping", (double)m->done, (double)m->evaluations);
    return 0;
}

abot_map *build_arm_map(const experiment *e, uint64_t evaluations) {
    abot_space space = {.struct_size = sizeof space,
                        .parameter_count = JOINTS,
                        .descriptor_count = 2,
                        .parameter_lower = lowest_pose,
                        .parameter_upper = highest_pose,
                        .descriptor_lower = (const double[]){-0.7, 0},
                        .descriptor_upper = (const double[]){0.7, 0.7},
                        .bins = (const uint32_t[]){200, 100},
                        .descriptor_names = (const char *const[]){"x", "y"},
                        .score_name = "minus the angles' variance"};

    abot_emitter emitter;
    abot_emitter_init(&emitter, sizeof emitter);
    emitter.kind = ABOT_EMITTER_POLYNOMIAL;
    emitter.eta = 10;
    emitter.rate = 0.125;
    emitter.batch_size = BATCH;

    abot_elites_options options;
    abot_elites_options_init(&options, sizeof options);
    options.seed = e->flags.seed;
    options.emitters = &emitter;
    options.emitter_count = 1;
    options.emitter_stride = sizeof emitter;

    mapping m = {.arm = e->intact, .evaluations = evaluations};
    abot_elites_run_options run;
    abot_elites_run_options_init(&run, sizeof run);
    run.part_size = PART;
    run.evaluations = evaluations;
    run.evaluate = evaluate;
    run.progress = report;
    run.context = &m;
    run.pool = e->pool;

    abot_elites *elites;
    abot_map *map;
    abot_error error;
    check(abot_elites_create(&space, &options, &elites, &error), &error);
    check(abot_elites_run(elites, &run, &error), &error);
    check(abot_elites_to_map(elites, &map, &error), &error);
    abot_elites_destroy(elites);
    return map;
}
