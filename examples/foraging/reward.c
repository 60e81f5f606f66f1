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
static bool blue_pays(const robot *r) {
    abot_monitor_regime regime = {.struct_size = sizeof regime};
    abot_error error;
    check(abot_monitor_find_regime(r->monitor, SEE_RED, 0.05, &regime, &error), &error);
    const abot_amm *surviving = model_of(r, regime.scale);
    double searching =
        time_in(surviving, WANDER) + time_in(surviving, AVOID) + time_in(surviving, SEE_BLUE);
    double find_red = searching / ((double)recall(surviving, SEE_RED).entries + 0.5);
    double carry = delivery_time(model_of(r, 0));
    return BLUE_WORTH / carry > RED_WORTH / (find_red + carry);
}

static void run(int condition, uint64_t seed, double *metrics) {
    abot_monitor_options options = with_time_scales();
    pen p;
    open_pen(&p, seed, 1, PUCKS / 3, 0, &options);
    robot *r = &p.robots[0];
    r->wants[BLUE] = condition == EVERY_PUCK;
    while (p.time < SHIFT) {
        p.replaces[RED] = p.time < SHIFT / 2.0;
        tick(&p);
        if (condition == BY_MODEL && r->doing == SEE_BLUE && r->elapsed == 0)
            r->wants[BLUE] = blue_pays(r);
    }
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
