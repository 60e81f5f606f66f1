/* Extras stay with their behaviours, whatever befalls those. */
#include "elites/helpers.h"

static const char *const names[] = {"sum", "gap"};

static plan plan_with_extras(uint32_t batch_size, abot_emitter_kind kind) {
    plan p = simple_plan(batch_size);
    p.emitter.kind = (int32_t)kind;
    p.space.extra_count = 2;
    p.space.extra_names = names;
    return p;
}

/* Noisy, so that elites change cells and challengers win and lose. The first extra follows from
 * the parameters, and the second is never reported. */
static int evaluate(void *context, const abot_batch *part, uint32_t worker, double *scores,
                    double *descriptors) {
    (void)context, (void)worker;
    for (size_t i = 0; i < part->count; i++) {
        const double *x = part->parameters + 2 * i;
        abot_random noise;
        abot_random_init(&noise, 1, part->first + i);
        scores[i] = abot_random_below(&noise, 4) ? x[1] + abot_random_normal(&noise) : (double)NAN;
        descriptors[i] = x[0] + 0.1 * abot_random_normal(&noise);
        if (part->extras)
            part->extras[part->extra_count * i] = x[0] + x[1];
    }
    return 0;
}

static abot_map *searched(plan p, abot_emitter_kind second, bool reloads) {
    abot_emitter emitters[] = {p.emitter, p.emitter};
    emitters[1].kind = (int32_t)second;
    p.options.emitters = emitters;
    p.options.emitter_count = 2;
    p.options.emitter_stride = sizeof *emitters;
    abot_elites *elites = create(p);
    abot_elites_run_options run;
    abot_elites_run_options_init(&run, sizeof run);
    run.evaluate = evaluate;
    run.part_size = 5;
    for (run.evaluations = 100; run.evaluations <= 2000; run.evaluations += 100) {
        assert_ok(abot_elites_run(elites, &run, &error));
        elites = reloads ? reloaded(elites) : elites;
    }
    return finish(elites);
}

TEST(each_elite_has_its_own_extras_and_the_search_is_the_same) {
    for (abot_emitter_kind kind = 0; kind <= ABOT_EMITTER_REEVALUATE; kind++) {
        plan p = plan_with_extras(8, ABOT_EMITTER_GAUSSIAN);
        abot_map *map = searched(p, kind, false), *resumed = searched(p, kind, true);
        abot_map *plain = searched(simple_plan(8), kind, false);
        abot_rows rows = rows_of(map);
        assert_true(rows.count > 5);
        for (size_t i = 0; i < 2 * (size_t)rows.count; i += 2) {
            assert_same(rows.extras[i], rows.parameters[i] + rows.parameters[i + 1]);
            assert_true(isnan(rows.extras[i + 1]));
        }
        assert_same_bytes(save_map(resumed), save_map(map));
        assert_int_equal(abot_map_fingerprint(plain), abot_map_fingerprint(map));
        abot_map_destroy(map);
        abot_map_destroy(resumed);
        abot_map_destroy(plain);
    }
}

static void answer(abot_elites *elites, double score, const double *extras) {
    assert_ok(abot_elites_tell_with_extras(elites, ask(elites).first, &score, (double[]){0.5},
                                           extras, 1, &error));
}

static void assert_extras(const abot_elites *elites, double sum, double gap) {
    abot_map *map;
    assert_ok(abot_elites_to_map(elites, &map, &error));
    const double *got = rows_of(map).extras, expected[] = {sum, gap};
    assert_int_equal(rows_of(map).count, 1);
    for (size_t k = 0; k < 2; k++)
        assert_true(got[k] == expected[k] || (isnan(got[k]) && isnan(expected[k])));
    abot_map_destroy(map);
}

TEST(the_winner_brings_its_extras_even_if_they_are_unknown) {
    abot_elites *elites = create(plan_with_extras(1, ABOT_EMITTER_GAUSSIAN));
    answer(elites, 1, (double[]){-INFINITY, 1e300});
    answer(elites, 1, (double[]){2, 2});
    answer(elites, NAN, (double[]){3, 3});
    assert_extras(elites, -INFINITY, 1e300);
    answer(elites, 2, NULL);
    assert_extras(elites, NAN, NAN);
    assert_int_equal(stats_of(elites).failures, 1);
    abot_elites_destroy(elites);
}

TEST(repeats_average_what_was_reported) {
    abot_elites *elites = create(plan_with_extras(1, ABOT_EMITTER_REEVALUATE));
    answer(elites, 0, (double[]){NAN, 1});
    answer(elites, 0, (double[]){2, NAN});
    answer(elites, NAN, (double[]){100, 100});
    answer(elites, 0, NULL);
    elites = reloaded(elites);
    answer(elites, 0, (double[]){4, 5});
    assert_extras(elites, 3, 3);
    answer(elites, 0, (double[]){9, INFINITY});
    answer(elites, 0, (double[]){NAN, 1});
    assert_extras(elites, 5, INFINITY);
    abot_elites_destroy(elites);
}

TEST(an_added_map_is_matched_by_name) {
    abot_elites *elites = create(plan_with_extras(1, ABOT_EMITTER_GAUSSIAN));
    abot_space space = {sizeof space, 2, 1, .extra_count = 3,
                        .extra_names = (const char *[]){"other", "Gap", "sum"}};
    const double numbers[] = {0.25, 0.5, 0.75};
    abot_rows rows = {sizeof rows, 1, numbers, numbers, numbers, .extras = numbers};
    abot_map *map;
    assert_ok(abot_map_view(&space, &rows, &map, &error));
    assert_ok(abot_elites_add(elites, map, &error));
    assert_extras(elites, 0.75, NAN);
    add_rows(elites, 1, numbers, numbers, (double[]){9});
    assert_extras(elites, NAN, NAN);
    abot_map_destroy(map);
    abot_elites_destroy(elites);
}

TEST(a_search_without_extras_saves_as_release_1_0_did) {
    abot_elites *elites;
    assert_ok(abot_elites_load_file(FIXTURES "/elites-2.abot", &elites, &error));
    assert_same_bytes(save_elites(elites), read_file(FIXTURES "/elites-2.abot"));
    abot_elites_destroy(elites);
}

RUN_TESTS(T(each_elite_has_its_own_extras_and_the_search_is_the_same),
          T(the_winner_brings_its_extras_even_if_they_are_unknown),
          T(repeats_average_what_was_reported), T(an_added_map_is_matched_by_name),
          T(a_search_without_extras_saves_as_release_1_0_did))
