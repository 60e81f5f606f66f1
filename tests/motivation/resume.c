/* Snapshots, and handles in the caller's memory. */
#include "helpers.h"

static void live(abot_motivation *m, int from, int to) {
    for (int second = from; second < to; second++) {
        step(m, second % 3 == 0, second % 2);
        assert_ok(abot_motivation_add(m, HEAT, 2, &error));
        assert_ok(abot_motivation_set_target(m, FUR, 1000 + second, &error));
        assert_ok(abot_motivation_set_alpha(m, FEED, second / 64.0, &error));
    }
}

TEST(a_resumed_life_goes_on_the_same_even_through_death) {
    robot r;
    describe(&r);
    for (int pause = 0; pause < 30; pause++) {
        abot_motivation *m = start(&r), *resumed;
        live(m, 0, pause);
        assert_ok(abot_motivation_save_file(m, "life", &error));
        assert_ok(abot_motivation_load_file(&r.design, "life", &resumed, &error));
        for (uint32_t i = 0; i < 5; i++) {
            abot_motivation_explanation a = why(m, i), b = why(resumed, i);
            assert_memory_equal(&a, &b, sizeof a);
        }
        live(m, pause, 30);
        live(resumed, pause, 30);
        assert_int_equal(stats_of(resumed).cause_of_death, HEAT);
        assert_same_bytes(save(m), save(resumed));
        abot_motivation_destroy(m);
        abot_motivation_destroy(resumed);
    }
}

TEST(the_callers_memory_serves_as_the_heap_does) {
    robot r;
    describe(&r);
    size_t size;
    assert_ok(abot_motivation_size(&r.design, &size, &error));
    unsigned char *memory = malloc(size);
    abot_motivation *placed, *m = start(&r);
    assert_refused(abot_motivation_init(memory, size - 1, &r.design, &placed, &error),
                   ABOT_ERROR_MEMORY, "too few");
    memset(memory, 0xff, size);
    assert_ok(abot_motivation_init(memory, size, &r.design, &placed, &error));
    live(m, 0, 5);
    live(placed, 0, 5);
    bytes saved = save(m);
    assert_refused(abot_motivation_restore(memory, size, &r.design, saved.data, saved.size - 1,
                                           &(abot_motivation *){0}, &error),
                   ABOT_ERROR_FORMAT, "cut off");
    assert_same_bytes(save(m), save(placed));
    memset(memory, 0xff, size);
    assert_ok(
        abot_motivation_restore(memory, size, &r.design, saved.data, saved.size, &placed, &error));
    assert_same_bytes(saved, save(placed));
    abot_motivation_destroy(placed);
    abot_motivation_destroy(m);
    free(memory);
}

TEST(only_targets_and_alphas_may_differ_in_the_design) {
    abot_motivation *m = usual_robot(), *loaded;
    bytes saved = save(m);
    robot r[7];
    for (size_t i = 0; i < COUNT_OF(r); i++)
        describe(&r[i]);
    r[0].variables[FUR].target = r[0].motives[FEED].alpha = 3;
    r[1].variables[FUR].drift = -1;
    r[2].motives[FEED].weight = 2;
    r[3].behaviours[SEARCH].preconditions = "food";
    r[4].behaviours[EAT].actuators = "wheels";
    r[5].behaviours[EAT].name = "dine";
    r[6].thresholds[1] = 0.2;
    for (size_t i = 1; i < COUNT_OF(r); i++)
        assert_refused(abot_motivation_load(&r[i].design, saved.data, saved.size, &loaded, &error),
                       ABOT_ERROR_MISMATCH, "another design");
    assert_ok(abot_motivation_load(&r[0].design, saved.data, saved.size, &loaded, &error));
    assert_same_bytes(saved, save(loaded));
    abot_motivation_destroy(m);
    abot_motivation_destroy(loaded);
}

TEST(damage_is_refused_and_forgery_does_no_harm) {
    robot r;
    describe(&r);
    abot_motivation *m = start(&r), *loaded;
    live(m, 0, 5);
    size_t refused = 0;
    bytes whole = save(m);
    for (size_t at = 0; at < whole.size; at++) {
        bytes saved = save(m);
        assert_true(abot_motivation_load(&r.design, saved.data, at, &loaded, NULL) < 0);
        saved.data[at] ^= 0xff;
        assert_true(abot_motivation_load(&r.design, saved.data, saved.size, &loaded, NULL) < 0);
        reseal(saved);
        if (abot_motivation_load(&r.design, saved.data, saved.size, &loaded, NULL) == ABOT_OK) {
            live(loaded, 5, 7);
            assert_true(isfinite(stats_of(loaded).geometric_wellbeing));
            abot_motivation_destroy(loaded);
        } else {
            refused++;
        }
        free(saved.data);
    }
    assert_true(refused > 40); /* the header, the fingerprint and the two flags alone are 40 */
    free(whole.data);
    abot_motivation_destroy(m);
}

TEST(the_first_format_still_opens) {
    robot r;
    describe(&r);
    abot_motivation *m = start(&r), *old;
    live(m, 0, 10);
    assert_ok(abot_motivation_load_file(&r.design, FIXTURES "/motivation-1.abot", &old, &error));
    assert_memory_equal(state_of(m).values, state_of(old).values, sizeof(double[3]));
    assert_memory_equal(state_of(m).alphas, state_of(old).alphas, sizeof(double[3]));
    assert_memory_equal(stats_of(m).time_running, stats_of(old).time_running, sizeof(double[5]));
    assert_near(stats_of(m).geometric_wellbeing, stats_of(old).geometric_wellbeing, 1e-14);
    assert_int_equal(why(old, EAT).reason, ABOT_MOTIVATION_REASON_RAN);
    abot_motivation_destroy(m);
    abot_motivation_destroy(old);
}

RUN_TESTS(T(a_resumed_life_goes_on_the_same_even_through_death),
          T(the_callers_memory_serves_as_the_heap_does),
          T(only_targets_and_alphas_may_differ_in_the_design),
          T(damage_is_refused_and_forgery_does_no_harm), T(the_first_format_still_opens))
