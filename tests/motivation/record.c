/* Life, death and the running metrics, against sums worked out separately. */
#include "helpers.h"

TEST(a_starving_robot_has_the_record_of_its_closed_form) {
    abot_motivation *m = usual_robot();
    assert_same(stats_of(m).geometric_wellbeing, 0);
    for (int second = 0; second < 60; second++)
        assert_int_equal(step(m, false, false), second < 50 ? 1 << SEARCH : 0);

    /* The levels are 0.8, 1, and an energy of 0.5, 0.49, ..., 0.01. */
    abot_motivation_stats stats = stats_of(m);
    double geometric = 0, variance = 0;
    for (int k = 1; k <= 50; k++) {
        double energy = k / 100.0, mean = (energy + 1.8) / 3;
        geometric += cbrt(0.8 * energy) / 50;
        variance += (pow(energy - mean, 2) + pow(0.8 - mean, 2) + pow(1 - mean, 2)) / 150;
    }
    assert_int_equal(stats.cause_of_death, ENERGY);
    assert_same(stats.life_span, 50);
    assert_near(stats.arithmetic_wellbeing, (0.255 + 1.8) / 3, 1e-14);
    assert_near(stats.geometric_wellbeing, geometric, 1e-14);
    assert_near(stats.balance, variance, 1e-14);
    assert_same(stats.time_under[0], 0);
    assert_same(stats.time_under[1], 30);
    assert_same(stats.time_best[HEAT], 50);
    assert_same(stats.time_worst[ENERGY], 50);
    assert_same(stats.time_winning[FEED], 50);
    assert_same(stats.time_running[SEARCH], 50);
    assert_same(stats.time_running[ROAM], 0);
    assert_int_equal(why(m, SEARCH).reason, ABOT_MOTIVATION_REASON_NO_CHOICE);
    abot_motivation_destroy(m);
}

TEST(a_level_falls_to_the_limit_or_to_the_end_of_the_range) {
    const double cases[][2] = {{20, 1}, {45, 0.5}, {5, 0.25}, {0, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        abot_motivation *m = usual_robot();
        assert_ok(abot_motivation_set_value(m, HEAT, cases[i][0], &error));
        step(m, false, false);
        assert_near(stats_of(m).arithmetic_wellbeing, (1.3 + cases[i][1]) / 3, 1e-15);
        assert_near(stats_of(m).geometric_wellbeing, cbrt(0.4 * cases[i][1]), 1e-15);
        assert_same(stats_of(m).time_under[0], cases[i][1] == 0);
        abot_motivation_destroy(m);
    }
}

TEST(death_is_final_until_a_reset) {
    abot_motivation *m = usual_robot();
    bytes newborn = save(m);
    assert_ok(abot_motivation_add(m, FUR, -5000, &error));
    assert_same(state_of(m).values[FUR], 0);
    step(m, true, true);
    assert_int_equal(stats_of(m).cause_of_death, -1);
    assert_ok(abot_motivation_add(m, HEAT, 50, &error));
    assert_ok(abot_motivation_set_value(m, HEAT, 20, &error));
    assert_ok(abot_motivation_add(m, ENERGY, -1000, &error));
    assert_same(state_of(m).values[HEAT], 70);
    assert_int_equal(stats_of(m).cause_of_death, HEAT);
    assert_int_equal(
        abot_motivation_step(m, 1, (float[3]){0}, 3, (uint8_t[2]){0}, 2, (uint8_t[5]){0}, 5, NULL),
        ABOT_DONE);
    assert_ok(abot_motivation_reset(m, &error));
    assert_same_bytes(newborn, save(m));
    abot_motivation_destroy(m);
}

TEST(the_geometric_mean_of_many_low_levels_does_not_underflow) {
    enum {
        COUNT = ABOT_MOTIVATION_MAX_VARIABLES
    };
    static abot_motivation_variable variables[COUNT];
    static char names[COUNT][12];
    robot r;
    describe(&r);
    for (int i = 0; i < COUNT; i++) {
        snprintf(names[i], sizeof *names, "%d", i);
        variables[i] = r.variables[FUR];
        variables[i].name = i < 3 ? r.variables[i].name : names[i];
        variables[i].initial = i % 2 ? 1e-3 : 1e-5;
    }
    r.design.variables = variables;
    r.design.variable_count = COUNT;
    abot_motivation *m = start(&r);
    step(m, false, false);
    assert_near(stats_of(m).geometric_wellbeing, 1e-7, 1e-19);
    assert_near(stats_of(m).balance, pow(0.495e-6, 2), 1e-25);
    assert_same(stats_of(m).time_best[1], 1);
    assert_same(stats_of(m).time_worst[0], 1);
    abot_motivation_destroy(m);
}

TEST(the_largest_numbers_stay_finite) {
    robot r;
    describe(&r);
    r.variables[FUR].low = r.variables[FUR].drift = -1e30;
    r.variables[FUR].target = r.motives[GROOM].weight = 1e30;
    r.motives[GROOM].alpha = r.motives[GROOM].max_cue = 1e30;
    r.variables[ENERGY].drift = 0;
    abot_motivation *m = start(&r), *loaded;
    for (int i = 0; i < 2; i++)
        assert_ok(abot_motivation_step(m, 1e30, (float[]){0, 1e30f, 0}, 3, (uint8_t[2]){0}, 2,
                                       (uint8_t[5]){0}, 5, &error));
    assert_near(state_of(m).intensities[GROOM] / 2e120, 1, 1e-6);
    bytes saved = save(m);
    assert_ok(abot_motivation_load(&r.design, saved.data, saved.size, &loaded, &error));
    assert_same_bytes(saved, save(loaded));
    abot_motivation_destroy(m);
    abot_motivation_destroy(loaded);
}

RUN_TESTS(T(a_starving_robot_has_the_record_of_its_closed_form),
          T(a_level_falls_to_the_limit_or_to_the_end_of_the_range), T(death_is_final_until_a_reset),
          T(the_geometric_mean_of_many_low_levels_does_not_underflow),
          T(the_largest_numbers_stay_finite))
