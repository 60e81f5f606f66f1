/* Which behaviours run, and why. */
#include "helpers.h"

TEST(intensities_span_the_papers_ranges) {
    abot_motivation *m = usual_robot();
    assert_ok(abot_motivation_set_value(m, FUR, 1000, &error));
    const double published[][3] = {{1000, 0, 0}, {1100, 100, 600}, {1200, 200, 1200}};
    for (size_t i = 0; i < COUNT_OF(published); i++)
        for (int post = 0; post < 2; post++) {
            assert_ok(abot_motivation_set_target(m, FUR, published[i][0], &error));
            step(m, false, post);
            assert_near(state_of(m).intensities[GROOM], published[i][1 + post], 1e-9);
        }
    assert_ok(abot_motivation_set_alpha(m, GROOM, 0.01, &error));
    assert_ok(abot_motivation_set_value(m, HEAT, 23, &error));
    step(m, false, true);
    assert_near(state_of(m).intensities[GROOM], 400, 1e-9);
    assert_same(state_of(m).intensities[COOL], 30);
    abot_motivation_destroy(m);
}

TEST(a_lower_motive_uses_what_is_left_free) {
    abot_motivation *m = usual_robot();
    assert_int_equal(why(m, EAT).reason, ABOT_MOTIVATION_REASON_NO_CHOICE);
    assert_int_equal(step(m, true, false), 1 << EAT | 1 << ROAM);
    assert_int_equal(why(m, ROAM).rank, 1);
    assert_int_equal(why(m, PANT).reason, ABOT_MOTIVATION_REASON_INACTIVE);
    assert_int_equal(why(m, RUB).condition, POST);
    assert_int_equal(step(m, false, true), 1 << RUB);
    assert_int_equal(why(m, SEARCH).reason, ABOT_MOTIVATION_REASON_BUSY);
    assert_int_equal(why(m, SEARCH).holder, RUB);
    assert_int_equal(why(m, SEARCH).actuator, WHEELS);
    abot_motivation_destroy(m);
}

TEST(nothing_runs_when_no_motive_is_active) {
    abot_motivation *m = usual_robot();
    assert_ok(abot_motivation_set_target(m, ENERGY, 500, &error));
    assert_ok(abot_motivation_set_target(m, FUR, 700, &error));
    assert_int_equal(step(m, true, true), 0);
    assert_int_equal(state_of(m).winner, -1);
    assert_same(stats_of(m).idle_time, 1);
    abot_motivation_destroy(m);
}

TEST(the_earlier_motive_wins_a_tie_whoever_led_before) {
    abot_motivation *m = usual_robot();
    assert_int_equal(step(m, false, true), 1 << RUB);
    assert_ok(abot_motivation_set_value(m, ENERGY, 800, &error));
    assert_int_equal(step(m, false, false), 1 << SEARCH);
    abot_motivation_destroy(m);
}

enum {
    MOTIVES = 40,
    BEHAVIOURS = 90,
    FLAGS = 4
};

typedef struct random_robot {
    abot_motivation_motive motives[MOTIVES];
    abot_motivation_behaviour behaviours[BEHAVIOURS];
    uint32_t owners[BEHAVIOURS], required[BEHAVIOURS], banned[BEHAVIOURS];
    uint64_t uses[BEHAVIOURS];
    char names[BEHAVIOURS][12], preconditions[BEHAVIOURS][32], actuators[BEHAVIOURS][32];
} random_robot;

static abot_motivation *draw_robot(random_robot *r, uint32_t motives, abot_random *random) {
    const char *names[BEHAVIOURS];
    for (uint32_t i = 0; i < BEHAVIOURS; i++) {
        snprintf(r->names[i], sizeof *r->names, "%u", i);
        names[i] = r->names[i];
    }
    for (uint32_t i = 0; i < MOTIVES; i++)
        r->motives[i] =
            (abot_motivation_motive){sizeof *r->motives, i % 7 == 3, 1, 1, 9, names[i], "fur"};
    for (uint32_t i = 0; i < BEHAVIOURS; i++) {
        uint32_t on = abot_random_below(random, FLAGS), off = (on + 1 + i % 3) % FLAGS;
        uint32_t a = 7 * abot_random_below(random, 10), b = 7 * abot_random_below(random, 10);
        r->owners[i] = abot_random_below(random, motives);
        r->required[i] = on;
        r->banned[i] = off;
        r->uses[i] = i % 10 ? 1ull << a | 1ull << b : 0;
        snprintf(r->preconditions[i], sizeof *r->preconditions, "%u, !%u", on, off);
        snprintf(r->actuators[i], sizeof *r->actuators, "%u,%u", a, b);
        r->behaviours[i] = (abot_motivation_behaviour){sizeof *r->behaviours,
                                                       (int32_t)abot_random_below(random, 2),
                                                       names[i],
                                                       names[r->owners[i]],
                                                       r->preconditions[i],
                                                       i % 10 ? r->actuators[i] : NULL};
    }
    robot small;
    describe(&small);
    small.variables[ENERGY].drift = 0;
    abot_motivation_design *d = &small.design;
    d->motives = r->motives;
    d->motive_count = motives;
    d->behaviours = r->behaviours;
    d->behaviour_count = BEHAVIOURS;
    d->conditions = d->actuators = names;
    d->condition_count = FLAGS;
    d->actuator_count = ABOT_MOTIVATION_MAX_ACTUATORS;
    return start(&small);
}

/* The order of trial as one number. Intensity rises with the cue, since all share a variable. */
static double priority(const random_robot *r, const float *cues, uint32_t i) {
    return 1e9 * cues[r->owners[i]] - 1e6 * r->owners[i] - 1e3 * r->behaviours[i].kind - i;
}

/* The rules as a fixed point, which has one solution: a behaviour runs unless something stops it.
 */
static void check_behaviour(const random_robot *r, const abot_motivation *m, const float *cues,
                            const uint8_t *flags, const uint8_t *running, uint32_t i) {
    abot_motivation_reason expected = ABOT_MOTIVATION_REASON_RAN;
    for (uint32_t j = 0; j < BEHAVIOURS; j++)
        if (running[j] && r->uses[i] & r->uses[j] && priority(r, cues, j) > priority(r, cues, i))
            expected = ABOT_MOTIVATION_REASON_BUSY;
    if (!flags[r->required[i]] || flags[r->banned[i]])
        expected = ABOT_MOTIVATION_REASON_PRECONDITION;
    if (r->motives[r->owners[i]].need == ABOT_MOTIVATION_NEED_EXCESS)
        expected = ABOT_MOTIVATION_REASON_INACTIVE;
    abot_motivation_explanation given = why(m, i);
    assert_int_equal(given.reason, expected);
    assert_int_equal(given.motive, r->owners[i]);
    assert_int_equal(running[i], expected == ABOT_MOTIVATION_REASON_RAN);
    if (expected == ABOT_MOTIVATION_REASON_PRECONDITION)
        assert_int_equal(given.condition, flags[r->required[i]] ? r->banned[i] : r->required[i]);
    if (expected == ABOT_MOTIVATION_REASON_BUSY) {
        uint32_t holder = (uint32_t)given.holder;
        assert_true(running[holder] && priority(r, cues, holder) > priority(r, cues, i));
        assert_true((r->uses[i] & r->uses[holder]) >> given.actuator & 1);
    }
}

TEST(random_designs_follow_the_rules) {
    static random_robot r;
    abot_random random;
    abot_random_init(&random, 7, 0);
    for (uint32_t motives = 1; motives <= MOTIVES; motives++) {
        abot_motivation *m = draw_robot(&r, motives, &random);
        float cues[MOTIVES] = {0};
        for (uint32_t tick = 0; tick < 30; tick++) {
            uint8_t flags[FLAGS], running[BEHAVIOURS];
            for (size_t i = 0; i < MOTIVES; i++)
                if (abot_random_below(&random, 30) <= tick)
                    cues[i] = (float)abot_random_below(&random, 10);
            for (size_t i = 0; i < FLAGS; i++)
                flags[i] = (uint8_t)abot_random_below(&random, 2);
            assert_ok(abot_motivation_step(m, 1, cues, motives, flags, FLAGS, running, BEHAVIOURS,
                                           &error));
            for (uint32_t i = 0; i < BEHAVIOURS; i++)
                check_behaviour(&r, m, cues, flags, running, i);
        }
        abot_motivation_destroy(m);
    }
}

RUN_TESTS(T(intensities_span_the_papers_ranges), T(a_lower_motive_uses_what_is_left_free),
          T(nothing_runs_when_no_motive_is_active),
          T(the_earlier_motive_wins_a_tie_whoever_led_before), T(random_designs_follow_the_rules))
