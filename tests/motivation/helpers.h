/* A small robot that the tests of motivation alter as they need. */
#ifndef TESTS_MOTIVATION_HELPERS_H
#define TESTS_MOTIVATION_HELPERS_H

#include "../support/support.h"

#include <adaptbot/motivation.h>

enum {
    ENERGY,
    FUR,
    HEAT
};
enum {
    FEED,
    GROOM,
    COOL
};
enum {
    SEARCH,
    EAT,
    RUB,
    ROAM,
    PANT
};
enum {
    FOOD,
    POST
};
enum {
    WHEELS,
    MOUTH
};

typedef struct robot {
    abot_motivation_variable variables[3];
    abot_motivation_motive motives[3];
    abot_motivation_behaviour behaviours[5];
    const char *conditions[2], *actuators[2];
    double thresholds[2];
    abot_motivation_design design;
} robot;

static inline void describe(robot *r) {
    const uint32_t v = sizeof *r->variables, m = sizeof *r->motives, b = sizeof *r->behaviours;
    *r = (robot){
        .variables = {{v, ABOT_MOTIVATION_FATAL_BELOW, 0, 1000, 500, 1000, 1000, -10,
                       .name = "energy"},
                      {v, ABOT_MOTIVATION_FATAL_NEVER, 0, 1000, 800, 1000, 1000, 0, .name = "fur"},
                      {v, ABOT_MOTIVATION_FATAL_ABOVE, 0, 100, 20, 20, 20, 0, .upper_limit = 70,
                       .name = "heat"}},
        .motives = {{m, ABOT_MOTIVATION_NEED_DEFICIT, 1, 0.05, 100, "feed", "energy"},
                    {m, ABOT_MOTIVATION_NEED_DEFICIT, 1, 0.05, 100, "groom", "fur"},
                    {m, ABOT_MOTIVATION_NEED_EXCESS, 10, 1, 1, "cool", "heat"}},
        .behaviours = {{b, ABOT_MOTIVATION_APPETITIVE, "search", "feed", "!food", "wheels"},
                       {b, ABOT_MOTIVATION_CONSUMMATORY, "eat", "feed", "food", "mouth"},
                       {b, ABOT_MOTIVATION_CONSUMMATORY, "rub", "groom", "post", "wheels"},
                       {b, ABOT_MOTIVATION_APPETITIVE, "roam", "groom", NULL, "wheels"},
                       {b, ABOT_MOTIVATION_CONSUMMATORY, "pant", "cool", " ", " mouth , wheels"}},
        .conditions = {"food", "post"},
        .actuators = {"wheels", "mouth"},
        .thresholds = {0, 0.3},
        .design = {sizeof r->design, 3, v, 3, m, 5, b, 2, 2, 2, r->variables, r->motives,
                   r->behaviours, r->conditions, r->actuators, r->thresholds}};
}

static inline abot_motivation *start(const robot *r) {
    abot_motivation *m;
    assert_ok(abot_motivation_create(&r->design, &m, &error));
    return m;
}

static inline abot_motivation *usual_robot(void) {
    robot r;
    describe(&r);
    return start(&r);
}

/* A tick of a second, with full cues for what is there. Gives a bit for each behaviour that ran. */
static inline unsigned step(abot_motivation *m, bool food, bool post) {
    const float cues[] = {food ? 100 : 0, post ? 100 : 0, 0};
    uint8_t running[5];
    assert_true(
        abot_motivation_step(m, 1, cues, 3, (uint8_t[]){food, post}, 2, running, 5, &error) >= 0);
    unsigned bits = 0;
    for (unsigned i = 0; i < 5; i++)
        bits |= (unsigned)running[i] << i;
    return bits;
}

static inline abot_motivation_state state_of(const abot_motivation *m) {
    abot_motivation_state state = {.struct_size = sizeof state};
    assert_ok(abot_motivation_get_state(m, &state, &error));
    return state;
}

static inline abot_motivation_stats stats_of(const abot_motivation *m) {
    abot_motivation_stats stats = {.struct_size = sizeof stats};
    assert_ok(abot_motivation_get_stats(m, &stats, &error));
    return stats;
}

static inline abot_motivation_explanation why(const abot_motivation *m, uint32_t behaviour) {
    abot_motivation_explanation explanation = {.struct_size = sizeof explanation};
    assert_ok(abot_motivation_explain(m, behaviour, &explanation, &error));
    return explanation;
}

static inline bytes save(const abot_motivation *m) {
    bytes saved;
    assert_ok(abot_motivation_save(m, NULL, 0, &saved.size, &error));
    saved.data = malloc(saved.size);
    assert_ok(abot_motivation_save(m, saved.data, saved.size, &saved.size, &error));
    return saved;
}

#endif
