/* Faults raise one alarm that names them, and a healthy robot's untidy rows raise none. */
#include "signals/servos.h"

typedef void spoiler(servos *, float *);

/* Healthy for long, and then a servo loses half its gain. Gives the watcher's unjudged time. */
static double assert_quiet_then_alert(uint64_t seed, spoiler *in_baseline, spoiler *later) {
    servos rig = new_servos(seed);
    rig.spoil = in_baseline;
    abot_signals *signals = learnt_from(&rig);
    rig.spoil = later;
    assert_int_equal(run_servos(&rig, signals, 10000), 0);
    double broke = rig.time, unjudged = channel_of(signals, 0).unjudged;
    rig.gains[seed % SERVOS] /= 2;
    assert_int_equal(run_servos(&rig, signals, 2000), 1);
    assert_int_equal(rig.alarm.kind, ABOT_ALARM_SIGNAL_CHANGED);
    assert_int_equal(rig.alarm.symbol, seed % SERVOS);
    assert_near(rig.alarm.time, broke + 1, 1);
    assert_near(rig.alarm.onset, broke, rig.alarm.time - broke);
    abot_signals_destroy(signals);
    return unjudged;
}

TEST(a_weak_servo_is_named_once) {
    for (uint64_t seed = 0; seed < 12; seed++)
        assert_same(assert_quiet_then_alert(seed, NULL, NULL), 0);
}

static void blank_cells(servos *rig, float *row) {
    for (int i = 0; i < SERVO_WIDTH; i++)
        row[i] = abot_random_below(&rig->random, 40) ? row[i] : NAN;
}

static void slow_heat(servos *rig, float *row) {
    row[WARMTH] = rig->ticks % 10 ? NAN : row[WARMTH];
}

static void dropped_rows(servos *rig, float *row) {
    if (abot_random_below(&rig->random, 20) == 0)
        next_row(rig, row);
}

static void jitter(servos *rig, float *row) {
    (void)row;
    rig->time = SERVO_PERIOD * ((double)rig->ticks + 0.9 * abot_random_uniform(&rig->random));
}

static void glitches(servos *rig, float *row) {
    row[WARMTH] += rig->ticks % 500 ? 0 : 1000;
}

TEST(untidy_rows_neither_alarm_nor_blind_it) {
    spoiler *spoilers[] = {blank_cells, slow_heat, dropped_rows, jitter};
    for (uint64_t i = 0; i < COUNT_OF(spoilers); i++) {
        assert_same(assert_quiet_then_alert(i, spoilers[i], spoilers[i]), 0);
        assert_near(assert_quiet_then_alert(i, NULL, spoilers[i]), 0, 10);
    }
    assert_quiet_then_alert(0, NULL, glitches);
}

TEST(topics_that_take_turns_are_judged_together) {
    servos rig = new_servos(5);
    abot_signals_options o = servo_options();
    o.baseline_rows *= SERVO_WIDTH;
    abot_signals *whole = watcher_with(servo_options()), *parted = watcher_with(o);
    abot_alarm alarm = {sizeof alarm};
    for (int step = 0; step < SERVO_BASELINE + 100; step++) {
        float row[SERVO_WIDTH], part[SERVO_WIDTH];
        next_row(&rig, row);
        assert_ok(abot_signals_update(whole, rig.time, row, SERVO_WIDTH, &alarm, &error));
        for (int topic = SERVO_WIDTH - 1; topic >= 0; topic--) {
            for (int i = 0; i < SERVO_WIDTH; i++)
                part[i] = i == topic ? row[i] : NAN;
            assert_ok(abot_signals_update(parted, rig.time, part, SERVO_WIDTH, &alarm, &error));
        }
    }
    assert_same(channel_of(parted, 1).expected, channel_of(whole, 1).expected);
    abot_signals_destroy(whole);
    abot_signals_destroy(parted);
}

static void lost_target(servos *rig, float *row) {
    (void)rig;
    row[FIRST_TARGET] = NAN;
}

static void half_rate(servos *rig, float *row) {
    rig->spoil = NULL;
    next_row(rig, row);
    rig->spoil = half_rate;
}

TEST(time_that_cannot_be_judged_is_counted) {
    servos rig = new_servos(6);
    abot_signals *signals = learnt_from(&rig);
    rig.spoil = lost_target;
    assert_int_equal(run_servos(&rig, signals, 500), 0);
    assert_near(channel_of(signals, 0).unjudged, 10, 0.1);
    assert_same(channel_of(signals, 1).unjudged, 0);

    assert_ok(abot_signals_interrupt(signals, &error));
    rig.time = -1000;
    rig.state[WARMTH] += 30; /* it cooled or warmed in the gap */
    rig.spoil = NULL;
    assert_int_equal(run_servos(&rig, signals, 500), 0);
    assert_near(channel_of(signals, 0).unjudged, 10, 0.1);

    rig.spoil = half_rate;
    assert_int_equal(run_servos(&rig, signals, 500), 0);
    assert_near(channel_of(signals, 1).unjudged, 20, 0.1);
    abot_signals_destroy(signals);
}

static void heat_jumps(servos *rig, float *row) {
    (void)rig;
    row[WARMTH] += 1;
}

static void heat_climbs(servos *rig, float *row) {
    (void)row;
    rig->state[WARMTH] += SERVO_NOISE;
}

static void heat_freezes(servos *rig, float *row) {
    static float last;
    last = row[WARMTH] = rig->ticks == SERVO_BASELINE + 1 ? row[WARMTH] : last;
}

static void supply_sags(servos *rig, float *row) {
    (void)rig;
    row[SUPPLY] = 23;
}

TEST(faults_of_signals_with_no_command_are_named) {
    spoiler *faults[] = {heat_jumps, heat_climbs, heat_freezes, supply_sags};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        servos rig = new_servos(7);
        abot_signals *signals = learnt_from(&rig);
        rig.spoil = faults[i];
        assert_int_equal(run_servos(&rig, signals, 200), 1);
        assert_int_equal(rig.alarm.symbol, faults[i] == supply_sags ? SUPPLY : WARMTH);
        abot_signals_destroy(signals);
    }
}

static void shake(servos *rig, float *row) {
    for (int i = 0; i < SUPPLY; i++)
        row[i] += (float)(2 * SERVO_NOISE * abot_random_normal(&rig->random));
}

TEST(a_jolt_of_every_signal_is_a_change_only_if_it_lasts) {
    servos rig = new_servos(10);
    abot_signals *signals = learnt_from(&rig);
    for (int jolt = 0; jolt < 20; jolt++) {
        rig.spoil = shake;
        assert_int_equal(run_servos(&rig, signals, 4), 0);
        rig.spoil = NULL;
        assert_int_equal(run_servos(&rig, signals, 200), 0);
    }
    rig.spoil = shake;
    assert_int_equal(run_servos(&rig, signals, 100), 1);
    abot_signals_destroy(signals);
}

TEST(a_change_ends_with_a_repair_or_a_new_normal) {
    servos rig = new_servos(8);
    abot_signals *signals = learnt_from(&rig);
    rig.gains[0] = 0.15;
    assert_int_equal(run_servos(&rig, signals, 100), 1);
    rig.gains[0] = 0.3;
    assert_int_equal(run_servos(&rig, signals, 1200), 0);
    assert_false(signals_stats(signals).changed);
    rig.gains[1] = 0.15;
    assert_int_equal(run_servos(&rig, signals, 100), 1);
    assert_true(signals_stats(signals).changed);

    assert_ok(abot_signals_accept(signals, &error));
    assert_true(signals_stats(signals).learning);
    assert_int_equal(run_servos(&rig, signals, 2 * (uint64_t)SERVO_BASELINE), 0);
    rig.gains[1] = 0.3;
    assert_int_equal(run_servos(&rig, signals, 100), 1);
    assert_int_equal(signals_stats(signals).alarms, 3);
    abot_signals_destroy(signals);
}

TEST(a_wider_margin_alarms_later) {
    double times[2];
    for (int i = 0; i < 2; i++) {
        abot_signals_options o = servo_options();
        o.margin = 1 + 0.5 * i;
        abot_signals *signals = watcher_with(o);
        servos rig = new_servos(9);
        run_servos(&rig, signals, SERVO_BASELINE);
        rig.gains[0] *= 0.7;
        assert_int_equal(run_servos(&rig, signals, 1000), 1);
        times[i] = rig.alarm.time;
        abot_signals_destroy(signals);
    }
    assert_true(times[0] < times[1]);
}

RUN_TESTS(T(a_weak_servo_is_named_once), T(untidy_rows_neither_alarm_nor_blind_it),
          T(topics_that_take_turns_are_judged_together), T(time_that_cannot_be_judged_is_counted),
          T(faults_of_signals_with_no_command_are_named),
          T(a_jolt_of_every_signal_is_a_change_only_if_it_lasts),
          T(a_change_ends_with_a_repair_or_a_new_normal), T(a_wider_margin_alarms_later))
