/* Regime detection: a robot collects red pucks until it judges them gone, and then blue ones. */
#include "foraging/foraging.h"

enum {
    ADAPTIVE,
    RED_ONLY,    /* the control that never judges */
    NOT_DEPLETED /* the control in which red pucks are put back, so that a switch is a mistake */
};

enum {
    REDS = 14
};

static bool red_has_run_out(const robot *r) {
    abot_monitor_regime regime = {.struct_size = sizeof regime};
    abot_error error;
    check(abot_monitor_find_regime(r->monitor, SEE_RED, 0.05, &regime, &error), &error);
    return regime.scale != 0 && regime.rate_since < regime.rate_before;
}

static void run(int condition, uint64_t seed, double *metrics) {
    abot_monitor_options options = with_time_scales();
    pen p;
    open_pen(&p, seed, 1, REDS, 0, &options);
    p.replaces[RED] = condition == NOT_DEPLETED;
    p.replaces[BLUE] = false;
    robot *r = &p.robots[0];
    r->wants[BLUE] = false;
    double switched_at = NAN, reds_left = NAN;
    while (p.time < 3600) {
        tick(&p);
        if (condition != RED_ONLY && r->wants[RED] && p.ticks % 100 == 0 && red_has_run_out(r)) {
            r->wants[RED] = false;
            r->wants[BLUE] = true;
            switched_at = p.time;
            reds_left = p.replaces[RED] ? REDS : REDS - p.delivered[RED];
        }
    }
    metrics[0] = r->wants[BLUE];
    metrics[1] = switched_at;
    metrics[2] = reds_left;
    metrics[3] = p.delivered[BLUE];
    close_pen(&p);
}

const application regime_application = {"regime",
                                        "a robot notices depletion, and takes up the other colour",
                                        {"adaptive", "red_only", "not_depleted"},
                                        {"switched_share", "switch_s", "reds_left", "blues"},
                                        run};
