/* The CMA emitters: as optimisers in a single cell, and in how they rank candidates. */
#include "elites/helpers.h"

enum {
    SIZE = 11 /* no multiple of a vector's width */
};

static plan cma_plan(abot_emitter_kind kind, uint32_t batch_size, uint32_t parameters) {
    plan p = simple_plan(batch_size);
    p.space.parameter_lower = p.space.parameter_upper = NULL;
    p.space.parameter_count = parameters;
    p.emitter.kind = (int32_t)kind;
    p.emitter.sigma = 1;
    return p;
}

static double ellipsoid(const double *x, double *descriptors) {
    double sum = descriptors[0] = 0;
    for (int i = 0; i < SIZE; i++)
        sum += pow(1e6, i / (SIZE - 1.0)) * (x[i] - 1) * (x[i] - 1);
    return -sum;
}

/* Mirrored in the plane across the diagonal, which ties every parameter to every other. */
static double tilted_ellipsoid(const double *x, double *descriptors) {
    double mean = 0, mirrored[SIZE];
    for (int i = 0; i < SIZE; i++)
        mean += x[i] / SIZE;
    for (int i = 0; i < SIZE; i++)
        mirrored[i] = x[i] - 2 * mean;
    return ellipsoid(mirrored, descriptors);
}

static double best_after(plan p, problem *evaluate, int batches) {
    abot_elites *elites = create(p);
    run_batches(elites, evaluate, batches);
    double best = stats_of(elites).best_score;
    abot_elites_destroy(elites);
    return best;
}

/* CMA-ES needs about 7,000 evaluations here, and a third as many where a diagonal will do. */
TEST(the_covariance_learns_a_condition_of_a_million) {
    FOR_EACH_ISA(isa) {
        plan p = cma_plan(ABOT_EMITTER_CMA_ME, 11, SIZE);
        p.options.isa = (int32_t)isa;
        assert_near(best_after(p, tilted_ellipsoid, 800), 0, 1e-9);
        assert_true(best_after(p, ellipsoid, 320) < -1e-3);
        p.emitter.separable = 1;
        assert_near(best_after(p, ellipsoid, 320), 0, 1e-9);
        assert_true(best_after(p, tilted_ellipsoid, 800) < -1e-3);
    }
}

static double bowl(const double *x, double *descriptors) {
    descriptors[0] = 0;
    return -pow(x[0] - 300, 2) / 1e6 - pow(x[1] - 2, 2) - pow(x[2], 2) - pow(x[3] - 0.3, 2);
}

TEST(an_optimum_is_found_on_a_bound_beside_a_fixed_parameter) {
    for (uint32_t separable = 0; separable <= 1; separable++) {
        plan p = cma_plan(ABOT_EMITTER_CMA_ME, 12, 4);
        p.space.parameter_lower = (const double[]){0, 0, 2, 0};
        p.space.parameter_upper = (const double[]){1000, 1, 2, 1};
        p.emitter.sigma = 0.2;
        p.emitter.separable = separable;
        assert_near(best_after(p, bowl, 100), -5, 1e-9);
    }
}

/* The score rewards lying near the diagonal, so the next batch should be narrow across it. */
TEST(one_update_gives_the_covariance_of_the_weighted_parents) {
    enum {
        BATCH = 40000
    };
    static double scores[BATCH], descriptors[BATCH];
    FOR_EACH_ISA(isa) {
        plan p = cma_plan(ABOT_EMITTER_CMA_ME, BATCH, 2);
        p.options.isa = (int32_t)isa;
        abot_elites *elites = create(p);
        const double *x = ask(elites).parameters;
        for (size_t i = 0; i < BATCH; i++)
            scores[i] = -fabs(x[2 * i] - x[2 * i + 1]);
        tell(elites, scores, descriptors);

        /* So many parents make the new covariance theirs alone. The one at quantile q of the best
         * half has weight -log q, and lies the normal quantile of 1/2 + q/4 off the diagonal. */
        double expected = 0, along = 0, across = 0;
        for (int k = 0; k < 1000; k++) {
            double off = (k + 0.5) * 0.6745e-3, q = 2 * erf(off / sqrt(2));
            expected += -log(q) * off * off * 4 * exp(-off * off / 2) / sqrt(2 * M_PI) * 0.6745e-3;
        }
        x = ask(elites).parameters;
        for (size_t i = 0; i < BATCH; i++) {
            along += pow(x[2 * i] + x[2 * i + 1], 2);
            across += pow(x[2 * i] - x[2 * i + 1], 2);
        }
        assert_near(across / along / expected, 1, 0.08);
        abot_elites_destroy(elites);
    }
}

static double leftward_score, rightward_score;

static double two_cells(const double *x, double *descriptors) {
    descriptors[0] = x[0] > 0;
    return x[0] > 0 ? rightward_score : leftward_score;
}

/* Whether an emitter at 0 moves right, where the left cell has had `visits` scores of 10 at once.
 */
static bool turns_right(plan p, uint32_t visits, double left, double right) {
    static const double zeros[3], tens[] = {10, 10, 10};
    abot_elites *elites = create(p);
    add_rows(elites, visits, zeros, zeros, tens);
    leftward_score = left;
    rightward_score = right;
    run_batches(elites, two_cells, 1);
    double sum = 0;
    for (size_t i = 0; i < p.emitter.batch_size; i++)
        sum += ask(elites).parameters[i];
    abot_elites_destroy(elites);
    return sum > 0;
}

TEST(cma_me_prefers_any_new_cell_to_any_gain_and_anything_to_failure) {
    plan p = cma_plan(ABOT_EMITTER_CMA_ME, 200, 1);
    assert_true(turns_right(p, 1, 1000, -1000));
    assert_false(turns_right(p, 1, -1000, NAN));
    assert_false(turns_right(p, 0, 2, 1));
}

TEST(cma_mae_weighs_scores_against_thresholds) {
    plan p = cma_plan(ABOT_EMITTER_CMA_MAE, 200, 1);
    p.options.learning_rate = 0.5;
    p.options.threshold_min = 2;
    for (uint32_t visits = 1; visits <= 3; visits++) {
        double threshold = 10 - 8 * pow(0.5, visits);
        assert_true(turns_right(p, visits, threshold + 1 - 1e-6, 2 + 1));
        assert_false(turns_right(p, visits, threshold + 1 + 1e-6, 2 + 1));
    }
}

static double flat(const double *x, double *descriptors) {
    (void)x;
    return descriptors[0] = 0;
}

static double slope(const double *x, double *descriptors) {
    descriptors[0] = 0;
    return fmin(x[0], 1e100);
}

static double failing(const double *x, double *descriptors) {
    (void)x;
    return descriptors[0] = NAN;
}

static uint64_t restarts_after(abot_elites *elites, problem *evaluate, int batches) {
    run_batches(elites, evaluate, batches);
    elites = reloaded(elites);
    uint64_t restarts = stats_of(elites).restarts;
    abot_elites_destroy(elites);
    return restarts;
}

TEST(a_strategy_restarts_when_it_is_stuck_or_runs_away) {
    for (uint32_t separable = 0; separable <= 1; separable++) {
        plan p = cma_plan(ABOT_EMITTER_CMA_ME, 6, 4);
        p.emitter.separable = separable;
        assert_int_equal(restarts_after(create(p), flat, 5), 5);
        assert_int_equal(restarts_after(create(p), failing, 5), 5);
        assert_int_equal(restarts_after(create(p), bowl, 20), 0);
        assert_true(restarts_after(create(p), bowl, 1000) > 0);
        assert_true(restarts_after(create(p), slope, 2000) > 0);

        p.emitter.patience = 4;
        abot_elites *elites = create(p);
        add_rows(elites, 1, (double[4]){0}, (double[]){0}, (double[]){1});
        assert_int_equal(restarts_after(elites, bowl, 13), 3);
    }
}

TEST(a_strategy_starts_from_an_elite_once_the_initial_samples_are_over) {
    plan p = cma_plan(ABOT_EMITTER_CMA_MAE, 4, 1);
    p.options.initial_samples = 4;
    abot_elites *elites = create(p);
    add_rows(elites, 1, (double[]){500}, (double[]){0}, (double[]){1});
    assert_near(ask(elites).parameters[3], 0, 6);
    run_batches(elites, flat, 1);
    assert_near(ask(elites).parameters[0], 500, 6);
    abot_elites_destroy(elites);
}

TEST(what_cannot_work_or_cannot_fit_is_refused_at_creation) {
    abot_elites *elites;
    plan p = cma_plan(ABOT_EMITTER_CMA_ME, 1, 2);
    assert_refused(try_create(p, &elites), ABOT_ERROR_ARGUMENT, "batch_size");
    p.emitter.batch_size = 2;
    p.emitter.sigma = 0;
    assert_refused(try_create(p, &elites), ABOT_ERROR_ARGUMENT, "sigma");

    p = cma_plan(ABOT_EMITTER_CMA_MAE, 2, 3000000);
    assert_refused(try_create(p, &elites), ABOT_ERROR_MEMORY, "this machine");
    p = cma_plan(ABOT_EMITTER_GAUSSIAN, ABOT_ELITES_MAX_BATCH, 3000000);
    assert_refused(try_create(p, &elites), ABOT_ERROR_MEMORY, "this machine");

    /* Each of these alone would be granted. */
    static abot_emitter many[ABOT_ELITES_MAX_EMITTERS];
    p = cma_plan(ABOT_EMITTER_CMA_MAE, 2, 10000);
    for (size_t i = 0; i < COUNT_OF(many); i++)
        many[i] = p.emitter;
    p.options.emitters = many;
    p.options.emitter_count = COUNT_OF(many);
    p.options.emitter_stride = sizeof *many;
    assert_refused(try_create(p, &elites), ABOT_ERROR_MEMORY, "this machine");
}

RUN_TESTS(T(the_covariance_learns_a_condition_of_a_million),
          T(an_optimum_is_found_on_a_bound_beside_a_fixed_parameter),
          T(one_update_gives_the_covariance_of_the_weighted_parents),
          T(cma_me_prefers_any_new_cell_to_any_gain_and_anything_to_failure),
          T(cma_mae_weighs_scores_against_thresholds),
          T(a_strategy_restarts_when_it_is_stuck_or_runs_away),
          T(a_strategy_starts_from_an_elite_once_the_initial_samples_are_over),
          T(what_cannot_work_or_cannot_fit_is_refused_at_creation))
