/* A monitor watches the behaviours, and the healer tries other rows while the robot lives on. */
#include "survivor/robot.h"

static abot_status start_monitor(medic *m, abot_error *error) {
    abot_amm_options model;
    abot_amm_options_init(&model, sizeof model);
    model.max_symbols = BEHAVIOURS;
    model.order = 1;
    model.max_splits = model.max_contexts = 0;
    abot_monitor_options options;
    abot_monitor_options_init(&options, sizeof options);
    options.model = &model;
    options.baseline_visits = 250;
    options.false_alarm_rate = 1e-3; /* a false one costs only a check */
    return abot_monitor_init(m->monitor_memory, sizeof m->monitor_memory, &options, &m->monitor,
                             error);
}

abot_status start_medic(medic *m, const knowledge *k, abot_error *error) {
    m->alarm = (abot_alarm){.struct_size = sizeof m->alarm};
    m->order = (abot_healer_order){.struct_size = sizeof m->order};
    TRY(start_monitor(m, error));

    const abot_space space = {sizeof space, GENES, .descriptor_count = 3};
    const abot_rows rows = {sizeof rows, k->row_count, (const double *)k->genomes,
                            (const double *)k->descriptors, k->scores};
    const abot_rehearsal_table table = {sizeof table, BODIES, k->row_count, .scores = k->rehearsed};
    abot_map *map;
    abot_rehearsal *rehearsal;
    TRY(abot_map_init(m->map_memory, sizeof m->map_memory, &space, &rows, &map, error));
    TRY(abot_rehearsal_init(m->rehearsal_memory, sizeof m->rehearsal_memory, map, &table,
                            &rehearsal, error));

    /* Posts make the score swing widely. Held to its usual score, the healer would search at each
     * dip; held to a target, it searches when the robot is in danger. */
    abot_recovery_options search;
    abot_recovery_options_init_rehearsed(&search, sizeof search, rehearsal);
    search.has_target = 1;
    search.target = ENOUGH;
    abot_healer_options options;
    abot_healer_options_init(&options, sizeof options);
    options.recovery = &search;
    options.first_row = k->first_row;
    options.trial_time = TRIAL_TIME;
    options.confirm_time = 30;
    options.learn_time = 600;
    options.patience = 120; /* longer than any meal */
    return abot_healer_init(m->healer_memory, sizeof m->healer_memory, map, &options, &m->healer,
                            error);
}

abot_status heal(medic *m, const senses *now, behaviour doing, double score, uint32_t *row,
                 abot_error *error) {
    TRY(abot_monitor_update(m->monitor, now->time, doing, &m->alarm, error));
    /* Grinding casts doubt on a trusted row, and rules out one that is in doubt. */
    bool is_in_doubt = m->order.phase >= ABOT_HEALER_CHECKING;
    abot_healer_reading reading = {.struct_size = sizeof reading,
                                   .time = now->time,
                                   .score = score,
                                   .alarm = m->alarm.kind || is_grinding(now),
                                   .fell = is_in_doubt && is_grinding(now)};
    TRY(abot_healer_update(m->healer, &reading, &m->order, error));

    if (m->order.relearn) {
        TRY(abot_monitor_interrupt(m->monitor, error));
        TRY(abot_monitor_accept(m->monitor, 0, error));
    }
    if (m->order.begins && m->order.phase == ABOT_HEALER_WATCHING)
        TRY(abot_monitor_end_baseline(m->monitor, error));
    /* To stand still is to starve, so nothing is safer than to try again. */
    if (m->order.phase == ABOT_HEALER_GAVE_UP)
        return abot_healer_retry(m->healer, error);
    *row = m->order.row;
    return ABOT_OK;
}
