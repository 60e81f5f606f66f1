/* What the applications ask of a robot's models. */
#include "foraging/foraging.h"

const abot_amm *model_of(const abot_monitor *monitor, uint32_t scale) {
    const abot_amm *model;
    abot_error error;
    check(abot_monitor_get_model(monitor, scale, &model, &error), &error);
    return model;
}

double time_to_reach(const abot_amm *model, uint64_t from, uint64_t to) {
    enum {
        MOST_STATES = 32 /* a monitor's models have one for each symbol */
    };
    double means[MOST_STATES], variances[MOST_STATES];
    abot_amm_stats stats = {.struct_size = sizeof stats};
    abot_error error;
    check(abot_amm_get_stats(model, &stats, &error), &error);
    check(abot_amm_first_passage(model, to, means, variances, stats.state_count, &error), &error);
    for (uint32_t i = 0; i < stats.state_count; i++)
        if (stats.symbols[i] == from)
            return means[i];
    return INFINITY;
}

double delivery_time(const robot *r) {
    double time = GRAB_TIME + time_to_reach(model_of(r->monitor, 0), HOME | CARRY, WANDER);
    return isinf(time) ? NAN : time;
}

abot_monitor_options with_time_scales(void) {
    abot_monitor_options options;
    abot_monitor_options_init(&options, sizeof options);
    options.scale_count = 6;
    options.scale_period = 120;
    return options;
}
