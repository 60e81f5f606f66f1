/* One life: the robot's loop, and the control that the healer is measured against. */
#include "survivor/world.h"

#include <math.h>

/* The control has all of the healer's alarms: the monitor's, grinding, and a score too low. */
static abot_status redraw(life *l, double score, abot_error *error) {
    medic *m = &l->medic;
    TRY(abot_monitor_update(m->monitor, l->world.now.time, l->mind.doing, &m->alarm, error));
    if (!isnan(score)) {
        l->score_sum += score;
        l->scored_ticks++;
    }
    bool has_alarm = m->alarm.kind != ABOT_ALARM_NONE || is_grinding(&l->world.now);
    if (!has_alarm && l->scored_ticks < TRIAL_TIME / TICK)
        return ABOT_OK;
    has_alarm |= l->score_sum < ENOUGH * l->scored_ticks;
    l->score_sum = l->scored_ticks = 0;
    if (!has_alarm)
        return ABOT_OK;
    l->row = abot_random_below(&l->dice, l->knowledge->row_count);
    return abot_monitor_accept(m->monitor, 0, error);
}

static abot_status tick(life *l, abot_error *error) {
    const senses *now = &l->world.now;
    double score = score_tick(&l->mind, now);
    if (l->keeper == HEALER)
        TRY(heal(&l->medic, now, l->mind.doing, score, &l->row, error));
    else if (l->keeper == REDRAW)
        TRY(redraw(l, score, error));
    float wheels[2];
    TRY(behave(&l->mind, now, &l->knowledge->genomes[l->row], wheels, error));
    return step_world(&l->world, wheels, error);
}

abot_status live(life *l, abot_error *error) {
    abot_random_init(&l->dice, l->seed, 2);
    TRY(start_mind(&l->mind, error));
    if (l->keeper != FIXED)
        TRY(start_medic(&l->medic, l->knowledge, error));
    TRY(open_world(&l->world, l->seed, error));
    for (long i = 0; i < lround(LIFE_TIME / TICK) && is_alive(&l->world); i++) {
        if (i == lround(FAULT_TIME / TICK))
            TRY(set_body(&l->world, l->broken, error));
        TRY(tick(l, error));
        if (l->on_tick)
            l->on_tick(l);
    }
    abot_arena_destroy(l->world.arena);

    abot_motivation_stats stats = {.struct_size = sizeof stats};
    TRY(abot_motivation_get_stats(l->mind.motivation, &stats, error));
    l->wellbeing = stats.geometric_wellbeing * stats.life_span / LIFE_TIME;
    return ABOT_OK;
}
