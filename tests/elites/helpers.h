/* Shorthand for the tests of elites. */
#ifndef TESTS_ELITES_HELPERS_H
#define TESTS_ELITES_HELPERS_H

#include "support/support.h"

/* A search in the making: change any part, then call create(). */
typedef struct plan {
    abot_space space;
    abot_emitter emitter;
    abot_elites_options options;
} plan;

/* Two parameters and one descriptor, all in [0, 1], with ten cells. */
static inline plan simple_plan(uint32_t batch_size) {
    static const double zeros[] = {0, 0}, ones[] = {1, 1};
    static const uint32_t bins[] = {10, 10};
    plan p = {.space = {sizeof p.space, 2, 1, 0, zeros, ones, zeros, ones, bins}};
    abot_emitter_init(&p.emitter, sizeof p.emitter);
    p.emitter.batch_size = batch_size;
    abot_elites_options_init(&p.options, sizeof p.options);
    p.options.initial_samples = 0;
    return p;
}

static inline abot_status try_create(plan p, abot_elites **elites) {
    if (!p.options.emitters) {
        p.options.emitters = &p.emitter;
        p.options.emitter_count = 1;
    }
    return abot_elites_create(&p.space, &p.options, elites, &error);
}

static inline abot_elites *create(plan p) {
    abot_elites *elites;
    assert_ok(try_create(p, &elites));
    return elites;
}

static inline abot_batch ask(abot_elites *elites) {
    abot_batch batch = {sizeof batch};
    assert_ok(abot_elites_ask(elites, &batch, &error));
    return batch;
}

static inline void tell(abot_elites *elites, const double *scores, const double *descriptors) {
    abot_batch batch = ask(elites);
    assert_ok(abot_elites_tell(elites, batch.first, scores, descriptors, batch.count, &error));
}

static inline abot_elites_stats stats_of(const abot_elites *elites) {
    abot_elites_stats stats = {sizeof stats};
    assert_ok(abot_elites_get_stats(elites, &stats, &error));
    return stats;
}

typedef double problem(const double *parameters, double *descriptors);

/* Asks, evaluates and tells so many batches. */
static inline void run_batches(abot_elites *elites, problem *evaluate, int batches) {
    abot_batch batch = ask(elites);
    double *scores = calloc(batch.count, (1 + batch.descriptor_count) * sizeof *scores);
    double *descriptors = scores + batch.count;
    while (batches--) {
        batch = ask(elites);
        for (size_t i = 0; i < batch.count; i++)
            scores[i] = evaluate(batch.parameters + i * batch.parameter_count,
                                 descriptors + i * batch.descriptor_count);
        tell(elites, scores, descriptors);
    }
    free(scores);
}

static inline void add_rows(abot_elites *elites, uint32_t count, const double *parameters,
                            const double *descriptors, const double *scores) {
    abot_space space = {sizeof space};
    abot_rows rows = {sizeof rows, count, parameters, descriptors, scores};
    abot_map *map;
    assert_ok(abot_elites_get_space(elites, &space, &error));
    assert_ok(abot_map_view(&space, &rows, &map, &error));
    assert_ok(abot_elites_add(elites, map, &error));
    abot_map_destroy(map);
}

/* Destroys the search, and gives what its snapshot loads as. */
static inline abot_elites *reloaded(abot_elites *elites) {
    bytes saved = save_elites(elites);
    abot_elites_destroy(elites);
    assert_ok(abot_elites_load(saved.data, saved.size, &elites, &error));
    free(saved.data);
    return elites;
}

/* Destroys the search. */
static inline abot_map *finish(abot_elites *elites) {
    abot_map *map;
    assert_ok(abot_elites_to_map(elites, &map, &error));
    abot_elites_destroy(elites);
    return map;
}

#endif
