/* Our side of the benchmarks in elites_cases.py. */
#include "harness.h"

#include "common/program.h"

#include <adaptbot/elites.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

typedef double four __attribute__((vector_size(32)));
typedef int64_t four_masks __attribute__((vector_size(32)));

/* In vectors, for the processor at hand, as JAX compiles QDax's objective. */
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
__attribute__((target_clones("avx2", "default")))
#endif
static double
sphere(const double *x, size_t count, double *descriptors) {
    four squares = {0};
    for (size_t half = 0, length = count / 2; half < 2; half++, x += length) {
        four sums = {0};
        for (size_t i = 0; i < length; i += 4) {
            /* The last four may overlap those before. */
            size_t at = i + 4 <= length ? i : length - 4;
            four_masks is_new = (four_masks){0, 1, 2, 3} >= (int64_t)(i - at);
            four v;
            memcpy(&v, x + at, sizeof v);
            four_masks inside = (v >= -5.12) & (v <= 5.12);
            squares += (four)(is_new & (four_masks)((v - 2.048) * (v - 2.048)));
            sums +=
                (four)(is_new & ((inside & (four_masks)v) | (~inside & (four_masks)(5.12 / v))));
        }
        descriptors[half] = sums[0] + sums[1] + sums[2] + sums[3];
    }
    double total = squares[0] + squares[1] + squares[2] + squares[3];
    return 100 * (1 - total / ((double)count * 7.168 * 7.168));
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

static abot_space sphere_space(uint32_t parameters) {
    static const uint32_t bins[] = {100, 100};
    static double lower[2], upper[2];
    upper[0] = upper[1] = 2.56 * parameters;
    lower[0] = lower[1] = -upper[0];
    return (abot_space){sizeof(abot_space),        parameters,  2, .descriptor_lower = lower,
                        .descriptor_upper = upper, .bins = bins};
}

static double time_on_sphere(uint32_t parameters, abot_emitter_kind kind, uint32_t emitters,
                             uint32_t batches) {
    return time_search((work){sphere_space(parameters), sphere, kind, emitters, batches, 0.5});
}

static int evaluate_sphere(void *context, const abot_batch *part, uint32_t worker, double *scores,
                           double *descriptors) {
    (void)context, (void)worker;
    for (size_t i = 0, width = part->parameter_count; i < part->count; i++)
        scores[i] = sphere(part->parameters + i * width, width, descriptors + 2 * i);
    return 0;
}

/* Seconds of a whole search for each candidate. Leaves the QD-score and coverage in "answer". */
static double time_whole_loop(void) {
    abot_elites_run_options run;
    abot_elites_run_options_init(&run, sizeof run);
    run.evaluate = evaluate_sphere;
    run.evaluations = (uint64_t)500 * BATCH;
    double start = seconds_now();
    abot_elites *elites = create_search(&(work){sphere_space(100), .emitters = 1, .sigma = 0.5});
    check(abot_elites_run(elites, &run, &error), &error);
    double seconds = seconds_now() - start;
    abot_elites_stats stats = {.struct_size = sizeof stats};
    check(abot_elites_get_stats(elites, &stats, &error), &error);
    write_numbers("answer", (double[]){stats.qd_score, stats.coverage}, 2);
    abot_elites_destroy(elites);
    return seconds / (double)run.evaluations;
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
    static const char *const names[] = {"sphere",   "small",      "cvt",
                                        "cma-mae",  "centroids",  "short-run",
                                        "long-run", "whole-loop", NULL};
    static double (*const cases[])(void) = {time_sphere,   time_small,     time_cvt,
                                            time_cma_mae,  time_centroids, time_short_run,
                                            time_long_run, time_whole_loop};
    return run_benchmark(argc, argv, names, cases);
}
