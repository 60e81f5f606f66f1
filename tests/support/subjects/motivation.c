#include "motivation/helpers.h"
#include "support/subjects.h"

static void *lend_design(void) {
    robot *r = malloc(sizeof *r);
    assert_non_null(r);
    describe(r);
    uint32_t i = any_below(3);
    r->variables[i].fatal = wild(r->variables[i].fatal);
    SPOIL_FIELDS(r->variables[i], low, upper_limit);
    r->motives[i].need = wild(r->motives[i].need);
    SPOIL_FIELDS(r->motives[i], weight, max_cue);
    r->motives[i].name = wild(r->motives[i].name);
    r->behaviours[i].kind = wild(r->behaviours[i].kind);
    r->behaviours[i].motive = wild(r->behaviours[i].motive);
    SPOIL(r->thresholds, 2);
    return &r->design;
}

static void take_back_design(void *design) {
    free((char *)design - offsetof(robot, design));
}

static void *make_motivation(const void *design) {
    abot_motivation *m = NULL, *placed;
    size_t size = 0;
    CALL(abot_motivation_size, wild(design), wild(&size));
    CALL_IN_PLACE(abot_motivation_init, size, wild(design), wild(&placed));
    CALL_ALLOCATING(abot_motivation_create, wild(design), wild(&m));
    CALL(abot_motivation_reset, wild(m));
    return m;
}

static void drive_motivation(void *m, const void *design) {
    (void)design;
    for (uint32_t i = 0; i < 3; i++) {
        float cues[] = {50, 0, 1};
        uint8_t flags[] = {i % 2, 1}, running[5];
        SPOIL(cues, 3);
        SPOIL(flags, 2);
        CALL(abot_motivation_set_value, wild(m), wild(i), wild(40.0));
        CALL(abot_motivation_add, wild(m), wild(i), wild(2.0));
        CALL(abot_motivation_set_target, wild(m), wild(i), wild(90.0));
        CALL(abot_motivation_set_alpha, wild(m), wild(i), wild(0.5));
        CALL(abot_motivation_step, wild(m), wild(0.5), wild(cues), wild_length(3), wild(flags),
             wild_length(2), wild(running), wild_length(5));
    }
}

static void look_at_motivation(const void *m, const void *design) {
    (void)design;
    abot_motivation_state now = SIZED(abot_motivation_state);
    if (CALL(abot_motivation_get_state, wild(m), wild(&now)))
        for (size_t i = 0; i < 3; i++) {
            assert_finite(now.values[i]);
            assert_within(now.intensities[i], 0, DBL_MAX);
        }
    abot_motivation_stats stats = SIZED(abot_motivation_stats);
    CALL(abot_motivation_get_stats, wild(m), wild(&stats));
    assert_finite(stats.life_span);
    assert_finite(stats.arithmetic_wellbeing);
    assert_finite(stats.geometric_wellbeing);
    assert_finite(stats.balance);
    CALL(abot_motivation_explain, wild(m), wild(0U), wild(&SIZED(abot_motivation_explanation)));
    abot_motivation_risk risk = SIZED(abot_motivation_risk);
    CALL(abot_motivation_check, wild(m), wild(1U), wild(0U), wild(&risk));
    assert_true(!isnan(risk.threshold));
}

DEFINE_SNAPSHOTS_WITH_RESTORE(motivation, BORROWING)
const subject motivation_subject = {"motivation",       lend_design,          take_back_design,
                                    make_motivation,    drive_motivation,     look_at_motivation,
                                    destroy_motivation, &motivation_snapshots};
