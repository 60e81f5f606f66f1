/* The threaded loop: its results, and that threads, cancelling and resuming do not change them. */
#include "elites/helpers.h"

enum {
    BATCH = 50,
    EVALUATIONS = 5000
};

typedef struct script {
    uint64_t cancel_in_candidate, cancel_after; /* 0: never */
    uint64_t reports;
} script;

/* The descriptor is x, and the best score in any cell is 0, at y = x^2. Some evaluations fail. */
static int evaluate(void *context, const abot_batch *part, uint32_t worker, double *scores,
                    double *descriptors) {
    (void)worker;
    const script *s = context;
    for (size_t i = 0; i < part->count; i++) {
        uint64_t number = part->first + i;
        if (number && number == s->cancel_in_candidate)
            return 1;
        if (number % 10 == 0)
            continue;
        double x = part->parameters[2 * i], y = part->parameters[2 * i + 1];
        descriptors[i] = x;
        scores[i] = -fabs(y - x * x);
    }
    return 0;
}

static int report(void *context, const abot_elites *elites) {
    script *s = context;
    s->reports++;
    return stats_of(elites).evaluations == s->cancel_after;
}

static abot_status run(abot_elites *elites, uint64_t evaluations, uint32_t threads, script *s) {
    abot_elites_run_options options;
    abot_elites_run_options_init(&options, sizeof options);
    options.evaluations = evaluations;
    options.part_size = 2 * threads + 1;
    options.evaluate = evaluate;
    options.progress = report;
    options.context = s;
    assert_ok(abot_pool_create(threads, &options.pool, &error));
    abot_status status = abot_elites_run(elites, &options, &error);
    abot_pool_destroy(options.pool);
    return status;
}

static bytes whole_run(uint32_t threads, uint64_t seed) {
    plan p = simple_plan(BATCH);
    p.options.seed = seed;
    abot_elites *elites = create(p);
    assert_ok(run(elites, EVALUATIONS, threads, &(script){0}));
    abot_map *map = finish(elites);
    bytes saved = save_map(map);
    abot_map_destroy(map);
    return saved;
}

TEST(a_run_finds_the_best_of_every_cell) {
    abot_elites *elites = create(simple_plan(BATCH));
    script s = {0};
    assert_ok(run(elites, EVALUATIONS - 1, 2, &s));
    abot_elites_stats stats = stats_of(elites);
    assert_int_equal(stats.evaluations, EVALUATIONS);
    assert_int_equal(stats.failures, EVALUATIONS / 10);
    assert_int_equal(s.reports, EVALUATIONS / BATCH);
    assert_same(stats.coverage, 1);
    assert_near(stats.mean_score, 0, 1e-3);
    abot_elites_destroy(elites);
}

TEST(the_seed_decides_the_map_and_the_threads_do_not) {
    for (uint32_t threads = 2; threads <= 4; threads++)
        assert_same_bytes(whole_run(1, 0), whole_run(threads, 0));
    bytes one = whole_run(1, 0), other = whole_run(1, 1);
    assert_memory_not_equal(one.data, other.data, one.size);
    free(one.data);
    free(other.data);
}

TEST(a_cancelled_run_resumes_exactly_from_its_file) {
    script scripts[] = {{.cancel_after = 1000}, {.cancel_in_candidate = 1023}};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        abot_elites *elites = create(simple_plan(BATCH));
        assert_refused(run(elites, EVALUATIONS, 3, &scripts[i]), ABOT_CANCELLED, "cancelled");
        assert_int_equal(stats_of(elites).evaluations, 1000);
        assert_ok(abot_elites_save_file(elites, "search", &error));
        abot_elites_destroy(elites);

        assert_ok(abot_elites_load_file("search", &elites, &error));
        assert_ok(run(elites, EVALUATIONS, 2, &(script){0}));
        assert_int_equal(stats_of(elites).failures, EVALUATIONS / 10);
        abot_map *map = finish(elites);
        assert_same_bytes(save_map(map), whole_run(1, 0));
        abot_map_destroy(map);
    }
}

TEST(a_run_is_the_same_as_asking_and_telling) {
    plan p = simple_plan(7);
    abot_emitter emitters[] = {p.emitter, p.emitter, p.emitter};
    emitters[1].kind = ABOT_EMITTER_DISCRETE;
    emitters[1].batch_size = 1;
    emitters[2].kind = ABOT_EMITTER_POLYNOMIAL;
    p.options.emitters = emitters;
    p.options.emitter_count = 3;
    p.options.emitter_stride = sizeof *emitters;
    abot_elites *looped = create(p), *by_hand = create(p);
    assert_ok(run(looped, 300, 2, &(script){0}));
    while (stats_of(by_hand).evaluations < 300) {
        double scores[15], descriptors[15] = {0};
        for (size_t i = 0; i < 15; i++)
            scores[i] = NAN;
        abot_batch batch = ask(by_hand);
        evaluate(&(script){0}, &batch, 0, scores, descriptors);
        tell(by_hand, scores, descriptors);
    }
    assert_same_bytes(save_elites(looped), save_elites(by_hand));
    abot_elites_destroy(looped);
    abot_elites_destroy(by_hand);
}

TEST(a_run_needs_an_evaluator_and_a_budget) {
    plan p = simple_plan(1);
    abot_elites *elites;
    assert_ok(abot_elites_create(&p.space, NULL, &elites, &error));
    abot_elites_run_options options;
    abot_elites_run_options_init(&options, sizeof options);
    assert_refused(abot_elites_run(elites, &options, &error), ABOT_ERROR_ARGUMENT, "evaluate");
    options.evaluate = evaluate;
    assert_refused(abot_elites_run(elites, &options, &error), ABOT_ERROR_ARGUMENT, "evaluations");
    abot_elites_destroy(elites);
}

TEST(a_search_gives_options_that_start_its_twin) {
    plan p = simple_plan(7);
    p.emitter.sigma = 0.3;
    p.options.seed = 5;
    p.options.qd_offset = -2;
    p.options.start = (const double[]){0.25, 0.5};
    p.options.start_count = 2;
    abot_elites *first = create(p), *twin;
    abot_elites_options options = {sizeof options};
    assert_ok(abot_elites_get_options(first, &options, &error));
    assert_ok(abot_elites_create(&p.space, &options, &twin, &error));
    assert_same_bytes(save_elites(first), save_elites(twin));
    abot_elites_destroy(first);
    abot_elites_destroy(twin);
}

RUN_TESTS(T(a_run_is_the_same_as_asking_and_telling), T(a_run_finds_the_best_of_every_cell),
          T(the_seed_decides_the_map_and_the_threads_do_not),
          T(a_cancelled_run_resumes_exactly_from_its_file),
          T(a_run_needs_an_evaluator_and_a_budget), T(a_search_gives_options_that_start_its_twin))
