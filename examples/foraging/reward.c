/* Reward maximisation: red pucks are worth five blue ones, but their supply ends half-way. */
#include "foraging/foraging.h"

enum {
    EVERY_PUCK,
    BY_MODEL,
    BEST_ONLY
};

#define RED_WORTH 5
#define BLUE_WORTH 1
#define SHIFT 7200 /* s */

/* Whether a blue puck in hand pays better than looking on for a red one. */
static bool blue_pays(const robot *r, const abot_monitor *search) {
    abot_monitor_regime regime = {.struct_size = sizeof regime};
    abot_error error;
    check(abot_monitor_find_regime(search, SEE_RED, 0.05, &regime, &error), &error);
    double find_red = time_to_reach(model_of(search, regime.scale), WANDER, SEE_RED);
    double carry = delivery_time(r);
    return BLUE_WORTH / carry > RED_WORTH / (find_red + carry);
}

static void run(int condition, uint64_t seed, double *metrics) {
    pen p;
    open_pen(&p, seed, 1, PUCKS / 3, 0, NULL);
    robot *r = &p.robots[0];
    r->wants[BLUE] = condition == EVERY_PUCK;

    /* Its models see only the search, or the blue pucks taken would count as looking for red. */
    abot_monitor_options options = with_time_scales();
    abot_monitor *search;
    abot_alarm unused = {.struct_size = sizeof unused};
    abot_error error;
    check(abot_monitor_create(&options, &search, &error), &error);
    for (uint64_t searched = 0; p.time < SHIFT;) {
        p.replaces[RED] = p.time < SHIFT / 2.0;
        tick(&p);
        bool is_searching = !r->carrying && r->doing & (WANDER | AVOID | SEE_RED | SEE_BLUE);
        if (condition != BY_MODEL || !is_searching)
            continue;
        check(abot_monitor_update(search, (double)searched++ * TICK, r->doing, &unused, &error),
              &error);
        if (r->doing == SEE_BLUE && r->elapsed == 0)
            r->wants[BLUE] = blue_pays(r, search);
    }
    abot_monitor_destroy(search);
    metrics[0] = RED_WORTH * p.delivered[RED] + BLUE_WORTH * p.delivered[BLUE];
    metrics[1] = p.delivered[RED];
    metrics[2] = p.delivered[BLUE];
    close_pen(&p);
}

const application reward_application = {"reward",
                                        "models tell a robot when a poor puck is worth taking",
                                        {"every_puck", "by_model", "best_only"},
                                        {"reward", "reds", "blues"},
                                        run};
