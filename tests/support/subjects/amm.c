/* Markov models, and the monitors that hold them. */
#include "support/subjects.h"

enum {
    VISITS = 96, /* enough to split a state, and to end a baseline with symbols to watch */
    MOST = 64    /* states or symbols in a model that is worth the time */
};

static abot_amm_options small_model(void) {
    abot_amm_options o;
    CALL_PLAIN(abot_amm_options_init, &o, sizeof o);
    o.max_symbols = 4;
    o.order = 2;
    o.max_splits = 4;
    o.max_contexts = 12;
    SPOIL_FIELDS(o, max_symbols, padding);
    o.significance = wild(o.significance);
    return o;
}

static abot_amm_labels some_labels(void) {
    static const char *const names[] = {"rest", "seek \"food\"", "home"};
    return (abot_amm_labels){wild_struct_size(sizeof(abot_amm_labels)), wild(any_below(2)), 3,
                             wild(names), wild(&*"ticks")};
}

/* 0, 1, 0, 2, ...: what follows 0 depends on what came before it. */
static uint64_t symbol_of(size_t visit) {
    return visit % 2 ? 1 + visit / 2 % 2 : 0;
}

static void *make_amm(const void *borrowed) {
    (void)borrowed;
    abot_amm_options o = small_model();
    abot_amm *amm = NULL, *placed;
    size_t size = 0;
    CALL(abot_amm_size, wild(&o), wild(&size));
    CALL_IN_PLACE(abot_amm_init, size, &o, wild(&placed));
    CALL_ALLOCATING(abot_amm_create, wild(&o), wild(&amm));
    return amm;
}

static void drive_amm(void *amm, const void *borrowed) {
    (void)borrowed;
    uint64_t symbols[VISITS];
    double durations[VISITS];
    for (size_t i = 0; i < VISITS; i++) {
        symbols[i] = symbol_of(i);
        durations[i] = 1 + any_below(3);
    }
    SPOIL(symbols, 4);
    SPOIL(durations, 4);
    CALL(abot_amm_update_many, wild(amm), wild(symbols), wild(durations), VISITS);
    CALL(abot_amm_interrupt, wild(amm));
    for (size_t i = 0; i < 6; i++)
        CALL(abot_amm_update, wild(amm), wild(symbol_of(i)), wild(1.5));
}

static void look_at_state(const abot_amm *amm, uint32_t index, size_t symbol_count) {
    abot_amm_state described = SIZED(abot_amm_state);
    CALL(abot_amm_get_state, wild(amm), wild(index), wild(&described));
    assert_within(described.mean, 0, DBL_MAX);
    assert_within(described.variance, 0, DBL_MAX);
    uint64_t symbols[4] = {wild((uint64_t)1), 0};
    abot_amm_link link = SIZED(abot_amm_link);
    CALL(abot_amm_get_link, wild(amm), wild(index), wild(symbols), wild_length(2), wild(&link));
    assert_finite(link.probability);
    double numbers[MOST] = {0};
    size_t drawn = 0;
    abot_random random = {{wild((uint64_t)1 + any_below(1000))}};
    uint32_t from = wild(index);
    CALL(abot_amm_sample, wild(amm), wild(&random), wild(&from), wild(symbols), wild(numbers), 4,
         wild(&drawn));
    assert_within(numbers[0], 0, DBL_MAX);
    if (drawn &&
        CALL(abot_amm_predict, wild(amm), wild(index), wild(numbers), wild_length(symbol_count)))
        assert_within(numbers[0], 0, 1);
}

static void look_at_amm(const void *amm, const void *borrowed) {
    (void)borrowed;
    abot_amm_stats stats = SIZED(abot_amm_stats);
    if (!CALL(abot_amm_get_stats, wild(amm), wild(&stats)) || stats.state_count > MOST)
        return;
    for (uint32_t i = 0; i < stats.state_count && i < 8; i++)
        look_at_state(amm, i, stats.symbol_count);
    CALL(abot_amm_get_symbol, wild(amm), wild((uint64_t)1), wild(&SIZED(abot_amm_state)));
    uint64_t symbols[] = {0, 1, 0, 2, 7};
    SPOIL(symbols, 5);
    double likelihood = 0, means[MOST] = {0}, variances[MOST] = {0};
    if (stats.symbol_count)
        CALL(abot_amm_log_likelihood, wild(amm), wild(symbols), 5, wild(&likelihood));
    assert_finite(likelihood);
    CALL_ALLOCATING(abot_amm_first_passage, wild(amm), wild((uint64_t)1), wild(means),
                    wild(variances), wild_length(stats.state_count));
    assert_true(conditions.is_forged || !(isnan(means[0]) || isnan(variances[0])));
    abot_amm_difference difference = SIZED(abot_amm_difference);
    CALL(abot_amm_compare, wild(amm), wild(amm), wild(&difference));
    assert_within(difference.p_value, 0, 1);
    abot_amm_labels labels = some_labels();
    char text[2048];
    size_t size;
    CALL(abot_amm_name_symbol, wild(&labels), wild((uint64_t)3), wild(text), wild_length(9) % 2048);
    CALL(abot_amm_to_dot, wild(amm), wild(&labels), wild(text), wild_length(2047) % 2048,
         wild(&size));
}

DEFINE_SNAPSHOTS_WITH_RESTORE(amm, ALONE)
const subject amm_subject = {"amm",
                             .make = make_amm,
                             .drive = drive_amm,
                             .look = look_at_amm,
                             .destroy = destroy_amm,
                             .snapshots = &amm_snapshots};

static void *make_monitor(const void *borrowed) {
    (void)borrowed;
    abot_amm_options model = small_model();
    abot_monitor_options o;
    CALL_PLAIN(abot_monitor_options_init, &o, sizeof o);
    o.baseline_visits = wild(48U) % 256;
    o.false_alarm_rate = 0.01;
    o.scale_count = 1;
    o.model = &model;
    SPOIL_FIELDS(o, false_alarm_rate, novelty_time);
    SPOIL_FIELDS(o, novelty_visits, scale_count);
    o.scale_period = wild(o.scale_period);
    abot_monitor *monitor = NULL, *placed;
    size_t size = 0;
    CALL(abot_monitor_size, wild(&o), wild(&size));
    CALL_IN_PLACE(abot_monitor_init, size, &o, wild(&placed));
    CALL_ALLOCATING(abot_monitor_create, &o, wild(&monitor));
    return monitor;
}

static void describe_alarm(abot_alarm alarm) {
    assert_true(!isnan(alarm.time) && !isnan(alarm.onset));
    assert_false(isnan(alarm.observed) || isnan(alarm.usual));
    alarm.kind = wild(alarm.kind);
    SPOIL_FIELDS(alarm, time, onset);
    SPOIL_FIELDS(alarm, symbol, next);
    SPOIL_FIELDS(alarm, observed, usual);
    abot_amm_labels labels = some_labels();
    char text[1024];
    CALL(abot_alarm_format, wild(&alarm), wild(&labels), wild(text), wild_length(1023) % 1024);
}

/* Dwells are about `pace`. Gives the time at the end. */
static double show_visits(abot_monitor *monitor, double time, double pace) {
    uint64_t symbols[VISITS];
    double times[VISITS];
    for (size_t i = 0; i < VISITS; i++) {
        symbols[i] = symbol_of(i);
        times[i] = time += pace * (1 + any_below(3));
    }
    SPOIL(symbols, 4);
    abot_alarm alarm = SIZED(abot_alarm);
    for (size_t done = 0, used = 0; done < VISITS; done += used) {
        if (!CALL(abot_monitor_update_many, wild(monitor), wild(times + done), wild(symbols + done),
                  VISITS - done, wild(&used), wild(&alarm)))
            break;
        if (alarm.kind != ABOT_ALARM_NONE)
            describe_alarm(alarm);
    }
    return time;
}

static void drive_monitor(void *monitor, const void *borrowed) {
    (void)borrowed;
    CALL(abot_monitor_update, monitor, 1e4, 0, &SIZED(abot_alarm));
    CALL(abot_monitor_interrupt, wild(monitor));
    double time = show_visits(monitor, wild(0.0), wild(1.0));
    time = show_visits(monitor, time, wild(3.0));
    CALL(abot_monitor_accept, wild(monitor), wild(1));
    time = show_visits(monitor, time, wild(3.0));
    CALL(abot_monitor_end_baseline, wild(monitor));
    for (size_t i = 0; i < 3; i++) {
        abot_alarm alarm = SIZED(abot_alarm);
        time += wild(1000.0);
        if (CALL(abot_monitor_update, wild(monitor), time, wild(symbol_of(i)), wild(&alarm)) &&
            alarm.kind != ABOT_ALARM_NONE)
            describe_alarm(alarm);
    }
}

static void look_at_monitor(const void *monitor, const void *borrowed) {
    (void)borrowed;
    abot_monitor_stats stats = SIZED(abot_monitor_stats);
    CALL(abot_monitor_get_stats, wild(monitor), wild(&stats));
    assert_true(!isnan(stats.deadline));
    abot_monitor_norm norm = SIZED(abot_monitor_norm);
    if (stats.symbol_count)
        CALL(abot_monitor_get_norm, wild(monitor), wild(0U), wild(&norm));
    assert_finite(norm.mean);
    assert_false(isnan(norm.stuck_after) || isnan(norm.correlation));
    const abot_amm *model = NULL;
    if (CALL(abot_monitor_get_model, wild(monitor), wild(0U), wild(&model)))
        CALL(abot_amm_get_stats, model, &SIZED(abot_amm_stats));
    abot_monitor_regime regime = SIZED(abot_monitor_regime);
    CALL(abot_monitor_find_regime, wild(monitor), wild((uint64_t)1), wild(0.01), wild(&regime));
    assert_within(regime.p_value, 0, 1);
}

DEFINE_SNAPSHOTS_WITH_RESTORE(monitor, ALONE)
const subject monitor_subject = {"monitor",
                                 .make = make_monitor,
                                 .drive = drive_monitor,
                                 .look = look_at_monitor,
                                 .destroy = destroy_monitor,
                                 .snapshots = &monitor_snapshots};
