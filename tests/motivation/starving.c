/* Which motives can starve others. */
#include "helpers.h"

static abot_motivation_risk risk_of(const abot_motivation *m, uint32_t rival, uint32_t victim) {
    abot_motivation_risk risk = {.struct_size = sizeof risk};
    assert_ok(abot_motivation_check(m, rival, victim, &risk, &error));
    return risk;
}

TEST(the_check_gives_the_papers_threshold) {
    abot_motivation *m = usual_robot();
    assert_near(risk_of(m, GROOM, FEED).threshold, 1166.7, 0.05);
    assert_false(risk_of(m, FEED, GROOM).possible);
    assert_false(risk_of(m, FEED, FEED).possible);
    assert_ok(abot_motivation_set_alpha(m, GROOM, 0.09, &error));
    assert_near(risk_of(m, GROOM, FEED).threshold, 1100, 1e-9);
    abot_motivation_destroy(m);

    robot r;
    describe(&r);
    r.behaviours[RUB].actuators = r.behaviours[ROAM].actuators = NULL;
    m = start(&r);
    assert_false(risk_of(m, GROOM, FEED).possible);
    abot_motivation_destroy(m);
}

TEST(opposed_motives_starve_only_past_the_limit) {
    robot r;
    describe(&r);
    r.motives[GROOM].variable = "heat";
    abot_motivation *m = start(&r);
    assert_same(risk_of(m, GROOM, COOL).threshold, 70);
    abot_motivation_destroy(m);
}

/* Sates the rival, gives it its full cue, and puts the victim at death's door. */
static int32_t winner_at_the_brink(abot_motivation *m, uint32_t rival, uint32_t victim) {
    const double sated[] = {1000, 1000, 0}, brink[] = {1e-6, 0, 70 - 1e-6};
    float cues[3] = {0};
    cues[rival] = rival == COOL ? 1 : 100;
    for (uint32_t i = 0; i < 3; i++)
        assert_ok(abot_motivation_set_value(m, i, i == victim ? brink[i] : sated[i], &error));
    assert_ok(
        abot_motivation_step(m, 1e-9, cues, 3, (uint8_t[2]){0}, 2, (uint8_t[5]){0}, 5, &error));
    return state_of(m).winner;
}

TEST(each_threshold_is_where_the_winner_changes) {
    const uint32_t pairs[][2] = {{GROOM, FEED}, {GROOM, COOL}, {COOL, FEED}, {FEED, COOL}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        for (uint32_t past = 0; past < 2; past++) {
            uint32_t rival = pairs[i][0], victim = pairs[i][1];
            abot_motivation *m = usual_robot();
            double nudge = (past ? 0.01 : -0.01) * (rival == COOL ? -1 : 1);
            assert_ok(abot_motivation_set_target(
                m, rival, risk_of(m, rival, victim).threshold + nudge, &error));
            assert_int_equal(risk_of(m, rival, victim).starves, past);
            assert_int_equal(winner_at_the_brink(m, rival, victim), past ? rival : victim);
            abot_motivation_destroy(m);
        }
}

enum {
    RIVAL,
    VICTIM
};

typedef struct duel {
    abot_motivation_variable variables[2];
    abot_motivation_motive motives[2];
} duel;

/* Small whole numbers, as people choose, so that targets often fall on the threshold itself. */
static abot_motivation *draw_duel(duel *d, abot_random *random) {
    static const char *const names[] = {"a", "b"};
    abot_motivation_behaviour behaviours[2];
    for (uint32_t i = 0; i < 2; i++) {
        int32_t fatal =
            i == VICTIM ? ABOT_MOTIVATION_FATAL_BOTH : (int32_t)abot_random_below(random, 4);
        abot_motivation_variable *v = &d->variables[i];
        *v = (abot_motivation_variable){sizeof *v,    fatal,      .high = 6,
                                        .initial = 3, .ideal = 3, .name = names[i]};
        v->target = abot_random_below(random, 15) - 4.0;
        v->lower_limit = fatal & ABOT_MOTIVATION_FATAL_BELOW ? 1 : 0;
        v->upper_limit = fatal & ABOT_MOTIVATION_FATAL_ABOVE ? 5 : 0;

        abot_motivation_motive *motive = &d->motives[i];
        *motive = (abot_motivation_motive){sizeof *motive, .name = names[i], .variable = names[i]};
        motive->need = (int32_t)abot_random_below(random, 2);
        motive->weight = 1 + abot_random_below(random, 2);
        motive->alpha = abot_random_below(random, 2);
        motive->max_cue = abot_random_below(random, 3);
        behaviours[i] = (abot_motivation_behaviour){sizeof *behaviours, .name = names[i],
                                                    .motive = names[i], .actuators = "wheels"};
    }
    bool wants_more = d->motives[VICTIM].need == ABOT_MOTIVATION_NEED_DEFICIT;
    d->variables[VICTIM].drift = wants_more ? -1 : 1;
    if (d->motives[RIVAL].need != d->motives[VICTIM].need && abot_random_below(random, 2))
        d->motives[RIVAL].variable = names[VICTIM];

    robot r;
    describe(&r);
    r.design.variables = d->variables;
    r.design.motives = d->motives;
    r.design.behaviours = behaviours;
    r.design.variable_count = r.design.motive_count = r.design.behaviour_count = 2;
    return start(&r);
}

/* Whether the rival, sated and with its full cue, has the wheels until the victim dies. */
static bool holds_on_until_death(const duel *d, abot_motivation *m) {
    const abot_motivation_variable *own = &d->variables[RIVAL];
    double most = own->upper_limit > 0 ? own->upper_limit - 1e-6 : own->high;
    double least = own->lower_limit > 0 ? own->lower_limit + 1e-6 : own->low;
    bool wants_more = d->motives[RIVAL].need == ABOT_MOTIVATION_NEED_DEFICIT;
    assert_ok(abot_motivation_set_value(m, RIVAL, wants_more ? most : least, &error));
    const float cues[] = {(float)d->motives[RIVAL].max_cue, 0};
    while (stats_of(m).cause_of_death != VICTIM)
        assert_ok(abot_motivation_step(m, 0.125, cues, 2, (uint8_t[2]){0}, 2, (uint8_t[2]){0}, 2,
                                       &error));
    return stats_of(m).time_running[RIVAL] == stats_of(m).life_span;
}

TEST(the_check_foretells_the_lives_of_random_designs) {
    abot_random random;
    abot_random_init(&random, 7, 0);
    size_t on_the_threshold[2] = {0};
    for (int i = 0; i < 5000; i++) {
        duel d;
        abot_motivation *m = draw_duel(&d, &random);
        abot_motivation_risk risk = risk_of(m, RIVAL, VICTIM);
        assert_true(risk.possible);
        assert_int_equal(risk.starves, holds_on_until_death(&d, m));
        on_the_threshold[risk.starves] += risk.threshold == d.variables[RIVAL].target;
        abot_motivation_destroy(m);
    }
    assert_true(on_the_threshold[0] > 0 && on_the_threshold[1] > 0);
}

RUN_TESTS(T(the_check_gives_the_papers_threshold), T(opposed_motives_starve_only_past_the_limit),
          T(each_threshold_is_where_the_winner_changes),
          T(the_check_foretells_the_lives_of_random_designs))
