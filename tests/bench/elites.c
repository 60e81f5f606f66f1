/* Our side of the benchmarks in elites_cases.py. */
#include "harness.h"

#include "common/program.h"

#include <adaptbot/elites.h>

#include <math.h>
#include <stdlib.h>

enum {
    BATCH = 540,
    MOST_EMITTERS = 15,
    CENTROIDS = 10000,
    SPREAD = 6 /* the descriptors of the cases that are not on the sphere */
};

static abot_error error;

static const double zeros[] = {0, 0, 0, 0, 0, 0, 0, 0}, ones[] = {1, 1, 1, 1, 1, 1, 1, 1};

/* Eight parameters, of which the first six are the descriptors. */
static const abot_space cube = {sizeof cube, 8, SPREAD, 0, zeros, ones, zeros, ones};

typedef struct work {
    abot_space space;
    double (*evaluate)(const double *x, size_t count, double *descriptors);
    abot_emitter_kind kind;
    uint32_t emitters, batches;
    double sigma;
    const double *centroids;
} work;

static double sphere(const double *x, size_t count, double *descriptors) {
    double squares = descriptors[0] = descriptors[1] = 0;
    for (size_t i = 0; i < count; i++) {
        squares += (x[i] - 2.048) * (x[i] - 2.048);
        descriptors[2 * i >= count] += fabs(x[i]) <= 5.12 ? x[i] : 5.12 / x[i];
    }
    return 100 * (1 - squares / ((double)count * 7.168 * 7.168));
}

static double bowl(const double *x, size_t count, double *descriptors) {
    for (size_t d = 0; d < SPREAD; d++)
        descriptors[d] = x[d];
    return 1 - fabs(x[count - 1] - x[count - 2]);
}

static abot_elites *create_search(const work *w) {
    abot_emitter emitters[MOST_EMITTERS];
    for (size_t i = 0; i < w->emitters; i++) {
        abot_emitter_init(&emitters[i], sizeof *emitters);
        emitters[i].kind = (int32_t)w->kind;
        emitters[i].batch_size = BATCH / w->emitters;
        emitters[i].sigma = w->sigma;
    }
    abot_elites_options options;
    abot_elites_options_init(&options, sizeof options);
    options.emitters = emitters;
    options.emitter_count = w->emitters;
    options.emitter_stride = sizeof *emitters;
    options.initial_samples = 0;
    options.centroids = w->centroids;
    options.centroid_count = w->centroids ? CENTROIDS : 0;
    options.isa = isa;
    abot_elites *elites;
    check(abot_elites_create(&w->space, &options, &elites, &error), &error);
    return elites;
}

/* Seconds of ask and tell for each candidate. Leaves the QD-score in "answer". */
static double time_search(work w) {
    abot_elites *elites = create_search(&w);
    size_t parameters = w.space.parameter_count, width = w.space.descriptor_count;
    double seconds = 0, scores[BATCH], descriptors[SPREAD * BATCH];
    for (uint32_t b = 0; b < w.batches; b++) {
        abot_batch batch = {.struct_size = sizeof batch};
        double start = seconds_now();
        check(abot_elites_ask(elites, &batch, &error), &error);
        double asked = seconds_now();
        for (size_t i = 0; i < BATCH; i++)
            scores[i] =
                w.evaluate(batch.parameters + i * parameters, parameters, descriptors + i * width);
        double evaluated = seconds_now();
        check(abot_elites_tell(elites, batch.first, scores, descriptors, batch.count, &error),
              &error);
        seconds += asked - start + seconds_now() - evaluated;
    }
    abot_elites_stats stats = {.struct_size = sizeof stats};
    check(abot_elites_get_stats(elites, &stats, &error), &error);
    write_numbers("answer", &stats.qd_score, 1);
    abot_elites_destroy(elites);
    return seconds / BATCH / w.batches;
}

static double time_on_sphere(uint32_t parameters, abot_emitter_kind kind, uint32_t emitters,
                             uint32_t batches) {
    double reach = 2.56 * parameters;
    abot_space space = {.struct_size = sizeof space,
                        .parameter_count = parameters,
                        .descriptor_count = 2,
                        .descriptor_lower = (const double[]){-reach, -reach},
                        .descriptor_upper = (const double[]){reach, reach},
                        .bins = (const uint32_t[]){100, 100}};
    return time_search((work){space, sphere, kind, emitters, batches, .sigma = 0.5});
}

static double time_sphere(void) {
    return time_on_sphere(100, ABOT_EMITTER_GAUSSIAN, 1, 500);
}

static double time_small(void) {
    return time_on_sphere(8, ABOT_EMITTER_GAUSSIAN, 1, 500);
}

static double time_cma_mae(void) {
    return time_on_sphere(100, ABOT_EMITTER_CMA_MAE, MOST_EMITTERS, 100);
}

static double time_cvt(void) {
    static double centroids[CENTROIDS * SPREAD];
    read_numbers("centroids", centroids, COUNT_OF(centroids));
    return time_search((work){cube, bowl, ABOT_EMITTER_GAUSSIAN, 1, 200, 0.1, centroids});
}

/* A grid of a billion cells, in which most candidates find a new one. */
static double time_huge_grid(uint32_t batches) {
    abot_space space = cube;
    space.bins = (const uint32_t[]){40, 40, 40, 25, 25, 25};
    return time_search((work){space, bowl, ABOT_EMITTER_GAUSSIAN, 1, batches, .sigma = 0.1});
}

static double time_short_run(void) {
    return time_huge_grid(1000);
}

static double time_long_run(void) {
    return time_huge_grid(10000);
}

/* Seconds to start a search that makes its own centroids. Leaves them in "answer". */
static double time_centroids(void) {
    abot_elites_options options;
    abot_elites_options_init(&options, sizeof options);
    options.centroid_count = CENTROIDS;
    options.isa = isa;
    abot_elites *elites;
    double start = seconds_now();
    check(abot_elites_create(&cube, &options, &elites, &error), &error);
    double seconds = seconds_now() - start;
    check(abot_elites_get_options(elites, &options, &error), &error);
    write_numbers("answer", options.centroids, (size_t)CENTROIDS * SPREAD);
    abot_elites_destroy(elites);
    return seconds;
}

int main(int argc, char **argv) {
    static const char *const names[] = {"sphere",    "small",     "cvt",      "cma-mae",
                                        "centroids", "short-run", "long-run", NULL};
    static double (*const cases[])(void) = {time_sphere,  time_small,     time_cvt,
                                            time_cma_mae, time_centroids, time_short_run,
                                            time_long_run};
    return run_benchmark(argc, argv, names, cases);
}
