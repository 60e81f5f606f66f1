/* Re-evaluation: its rules one at a time, and its effect on a noisy task. */
#include "elites/helpers.h"

static const double first[] = {0.1, 0.1}, second[] = {0.2, 0.2};

static abot_elites *repeating(double score) {
    plan p = simple_plan(1);
    p.emitter.kind = ABOT_EMITTER_REEVALUATE;
    abot_elites *elites = create(p);
    add_rows(elites, 1, first, (double[]){0.55}, &score);
    return elites;
}

/* Expects a behaviour to be asked for, and gives it a result. */
static void answer(abot_elites *elites, const double *expected, double score, double descriptor) {
    assert_memory_equal(ask(elites).parameters, expected, sizeof first);
    tell(elites, &score, &descriptor);
}

static void assert_only_elite(abot_elites *elites, const double *parameters, double score,
                              double descriptor) {
    abot_map *map;
    assert_ok(abot_elites_to_map(elites, &map, &error));
    abot_rows rows = rows_of(map);
    assert_int_equal(rows.count, 1);
    assert_memory_equal(rows.parameters, parameters, sizeof first);
    assert_near(rows.scores[0], score, 1e-12);
    assert_near(rows.descriptors[0], descriptor, 1e-12);
    abot_map_destroy(map);
}

TEST(an_elite_takes_its_mean_score_and_moves_to_its_mean_descriptor) {
    abot_elites *elites = repeating(9);
    answer(elites, first, 1, 0.57);
    assert_only_elite(elites, first, 5, 0.56);
    answer(elites, first, 2, 0.98);
    assert_only_elite(elites, first, 4, 0.7);
    add_rows(elites, 1, second, (double[]){0.55}, (double[]){-1});
    assert_int_equal(stats_of(elites).elites, 2);
    abot_elites_destroy(elites);
}

TEST(a_newcomer_takes_a_cell_only_on_as_many_evaluations) {
    for (int is_lucky = 0; is_lucky <= 1; is_lucky++) {
        abot_elites *elites = repeating(5);
        answer(elites, first, 5, 0.55);
        answer(elites, first, 5, 0.55);
        add_rows(elites, 1, second, (double[]){0.51}, (double[]){9});
        answer(elites, second, 3, 0.51);
        assert_only_elite(elites, first, 5, 0.55);
        answer(elites, second, is_lucky ? 0 : 6, 0.51);
        if (is_lucky)
            assert_only_elite(elites, first, 5, 0.55);
        else
            assert_only_elite(elites, second, 6, 0.51);
        answer(elites, is_lucky ? first : second, 0, 0.55);
        abot_elites_destroy(elites);
    }
}

TEST(an_elite_goes_once_it_has_failed_as_often_as_it_has_worked) {
    abot_elites *elites = repeating(5);
    answer(elites, first, 7, 0.55);
    answer(elites, first, NAN, 0.55);
    assert_only_elite(elites, first, 6, 0.55);
    answer(elites, first, NAN, 0.55);
    assert_true(stats_of(elites).elites == 0 && stats_of(elites).failures == 2);
    tell(elites, (double[]){1}, (double[]){0});
    assert_int_equal(stats_of(elites).elites, 1);
    abot_elites_destroy(elites);
}

TEST(a_result_is_not_credited_to_one_that_took_the_cell_meanwhile) {
    abot_elites *elites = repeating(5);
    ask(elites);
    add_rows(elites, 1, second, (double[]){0.51}, (double[]){9});
    answer(elites, first, 0, 0.55);
    assert_only_elite(elites, second, 9, 0.51);
    abot_elites_destroy(elites);
}

static abot_random noise;

/* The true score is the second parameter, so at best 1. */
static double noisy(const double *x, double *descriptors) {
    descriptors[0] = x[0];
    return x[1] + 0.5 * abot_random_normal(&noise);
}

static double wandering(const double *x, double *descriptors) {
    descriptors[0] = x[0] + 0.002 * abot_random_normal(&noise);
    return abot_random_below(&noise, 5) ? x[1] : (double)NAN;
}

static abot_elites *noisy_search(uint32_t bins, bool reevaluates) {
    plan p = simple_plan(50);
    abot_emitter emitters[] = {p.emitter, p.emitter};
    emitters[1].kind = reevaluates ? ABOT_EMITTER_REEVALUATE : ABOT_EMITTER_GAUSSIAN;
    p.space.bins = &bins;
    p.options.emitters = emitters;
    p.options.emitter_count = 2;
    p.options.emitter_stride = sizeof *emitters;
    abot_random_init(&noise, 1, 0);
    return create(p);
}

TEST(on_equal_budgets_a_reevaluated_map_claims_less_and_is_truly_better) {
    double claimed[2], truth[2] = {0};
    for (int reevaluates = 0; reevaluates <= 1; reevaluates++) {
        abot_elites *elites = noisy_search(100, reevaluates);
        run_batches(elites, noisy, 2000);
        claimed[reevaluates] = stats_of(elites).mean_score;
        abot_map *map = finish(elites);
        assert_int_equal(rows_of(map).count, 100);
        for (size_t i = 0; i < 100; i++)
            truth[reevaluates] += rows_of(map).parameters[2 * i + 1] / 100;
        abot_map_destroy(map);
    }
    assert_true(claimed[0] - truth[0] > 1.5);
    assert_near(claimed[1], truth[1], 0.15);
    assert_true(truth[1] > truth[0]);
}

/* Loading builds the index afresh, and refuses two elites in one cell. */
TEST(the_index_stays_true_as_elites_move_and_go) {
    for (uint32_t bins = 100; bins <= 100000; bins *= 10) {
        abot_elites *whole = noisy_search(bins, true), *resumed = noisy_search(bins, true);
        run_batches(whole, wandering, 100);
        abot_random_init(&noise, 1, 0);
        for (int i = 0; i < 20; i++) {
            run_batches(resumed, wandering, 5);
            resumed = reloaded(resumed);
        }
        assert_same_bytes(save_elites(whole), save_elites(resumed));
        abot_elites_destroy(whole);
        abot_elites_destroy(resumed);
    }
}

RUN_TESTS(T(an_elite_takes_its_mean_score_and_moves_to_its_mean_descriptor),
          T(a_newcomer_takes_a_cell_only_on_as_many_evaluations),
          T(an_elite_goes_once_it_has_failed_as_often_as_it_has_worked),
          T(a_result_is_not_credited_to_one_that_took_the_cell_meanwhile),
          T(on_equal_budgets_a_reevaluated_map_claims_less_and_is_truly_better),
          T(the_index_stays_true_as_elites_move_and_go))
