/* Watches a two-joint arm, and names the motor that weakens. A plain threshold runs beside it. */
#include "common/flags.h"
#include "common/program.h"
#include "common/results.h"

#include <adaptbot/signals.h>

#include <math.h>
#include <stdlib.h>

/* A row is the angles and the speeds, which are the signals, and then the targets. */
enum {
    JOINTS = 2,
    SPEEDS = JOINTS,
    TARGETS = 2 * JOINTS,
    WIDTH = 3 * JOINTS
};

/* In ticks. */
enum {
    RATE = 50,
    BASELINE = 240 * RATE,
    FAULT = BASELINE + 120 * RATE,
    END = FAULT + 10 * RATE,
    TRACED = FAULT - 4 * RATE
};

enum {
    SIGNALS,
    THRESHOLD,
    METHODS
};

static const char *const names[WIDTH] = {"shoulder",    "elbow",           "shoulder speed",
                                         "elbow speed", "shoulder target", "elbow target"};
static const char *const method_names[METHODS] = {"signals", "threshold"};

typedef struct arm {
    abot_random random;
    double angles[JOINTS], speeds[JOINTS], targets[JOINTS], goals[JOINTS], strengths[JOINTS];
} arm;

/* Two links of 0.3 m hang under gravity, with 1 kg at the end of each. PD servos drive them. */
static void move(arm *a, double seconds) {
    const double *q = a->angles, *v = a->speeds, inertia = 0.09, weight = 0.3 * 9.81;
    double swing = inertia * sin(q[1]), sag = weight * sin(q[0] + q[1]);
    double torques[JOINTS] = {swing * v[1] * (2 * v[0] + v[1]) - 2 * weight * sin(q[0]) - sag,
                              -swing * v[0] * v[0] - sag};
    for (int j = 0; j < JOINTS; j++)
        torques[j] += a->strengths[j] * (40 * (a->targets[j] - q[j]) - 2 * v[j]) - 0.1 * v[j];
    double upper = inertia * (3 + 2 * cos(q[1])), both = inertia * (1 + cos(q[1]));
    double step = seconds / (upper * inertia - both * both);
    a->speeds[0] += step * (inertia * torques[0] - both * torques[1]);
    a->speeds[1] += step * (upper * torques[1] - both * torques[0]);
    for (int j = 0; j < JOINTS; j++)
        a->angles[j] += seconds * v[j];
}

/* Reads the noisy sensors, and moves on towards goals that change about once a second. */
static void next_row(arm *a, float *row) {
    for (int j = 0; j < JOINTS; j++) {
        if (abot_random_below(&a->random, RATE) == 0)
            a->goals[j] = 2 * abot_random_uniform(&a->random) - 1;
        a->targets[j] += 0.1 * (a->goals[j] - a->targets[j]);
        row[j] = (float)(a->angles[j] + 0.001 * abot_random_normal(&a->random));
        row[SPEEDS + j] = (float)(a->speeds[j] + 0.02 * abot_random_normal(&a->random));
        row[TARGETS + j] = (float)a->targets[j];
    }
    for (int i = 0; i < 10; i++)
        move(a, 0.1 / RATE);
}

/* The control: each joint's distance from its target, averaged over half a second. */
typedef struct threshold {
    double means[JOINTS], peaks[JOINTS];
} threshold;

/* Times the baseline's peak. Tuned to raise about as many false alarms as `signals` does. */
static const double threshold_margin = 1.25;

/* Gives the largest mean over its limit, and its joint. */
static double update_threshold(threshold *t, const float *row, bool is_learning, uint32_t *joint) {
    double excess = 0;
    for (uint32_t j = 0; j < JOINTS; j++) {
        t->means[j] += (fabsf(row[TARGETS + j] - row[j]) - t->means[j]) * 2 / RATE;
        if (is_learning)
            t->peaks[j] = fmax(t->peaks[j], t->means[j]);
        if (t->means[j] > excess * threshold_margin * t->peaks[j]) {
            excess = t->means[j] / (threshold_margin * t->peaks[j]);
            *joint = j;
        }
    }
    return excess;
}

typedef struct score {
    double *delays; /* one a life: infinite for a miss */
    uint64_t noticed, named, false_alarms;
} score;

static void count_alarm(score *s, uint64_t life, int tick, bool is_right) {
    if (tick < FAULT) {
        s->false_alarms++;
    } else if (isinf(s->delays[life])) {
        s->delays[life] = (double)(tick - FAULT) / RATE;
        s->noticed++;
        s->named += is_right;
    }
}

static void live(uint64_t seed, uint64_t life, double strength, score *scores, FILE *trace) {
    abot_signals_options options;
    abot_signals_options_init(&options, sizeof options);
    options.signal_count = TARGETS;
    options.command_count = JOINTS;
    options.baseline_rows = BASELINE;
    options.names = names;
    abot_signals *signals;
    abot_error error;
    check(abot_signals_create(&options, &signals, &error), &error);

    arm a = {.strengths = {1, 1}};
    abot_random_init(&a.random, seed, life);
    threshold control = {0};
    uint32_t weak = life % JOINTS, blamed = 0;
    double excess = 0;
    for (int tick = 0; tick < END; tick++) {
        a.strengths[weak] = tick < FAULT ? 1 : strength;
        float row[WIDTH];
        next_row(&a, row);

        abot_alarm alarm = {.struct_size = sizeof alarm};
        check(abot_signals_update(signals, (double)tick / RATE, row, WIDTH, &alarm, &error),
              &error);
        if (alarm.kind != ABOT_ALARM_NONE)
            count_alarm(&scores[SIGNALS], life, tick, alarm.symbol % JOINTS == weak);

        bool was_below = excess < 1;
        excess = update_threshold(&control, row, tick < BASELINE, &blamed);
        if (was_below && excess >= 1)
            count_alarm(&scores[THRESHOLD], life, tick, blamed == weak);

        if (life == 0 && tick >= TRACED) {
            abot_signals_stats stats = {.struct_size = sizeof stats};
            check(abot_signals_get_stats(signals, &stats, &error), &error);
            fprintf(trace, "%.2f,%.4f,%.4f,%.3f,%.3f\n", (double)(tick - FAULT) / RATE,
                    row[TARGETS + weak], row[weak], stats.excess, excess);
        }
    }
    abot_signals_destroy(signals);
}

static void report(const char *method, score *s, uint64_t lives, FILE *summary) {
    quantile(s->delays, lives, 0); /* sorts them */
    double median = s->delays[lives / 2];
    printf("%-9s  %7.0f  %11.0f  %12.2f  %12.0f\n", method, (double)s->noticed, (double)s->named,
           median, (double)s->false_alarms);
    write_summary(summary, method, "noticed", (double)s->noticed / (double)lives);
    write_summary(summary, method, "named", (double)s->named / (double)lives);
    write_summary(summary, method, "false_alarms", (double)s->false_alarms);
    if (isfinite(median))
        write_summary(summary, method, "median_delay", median);
}

int main(int argc, char **argv) {
    uint64_t lives = 100;
    double strength = 0.5;
    const flag flags[] = {
        {"lives", "N", "arms to watch (default 100)", .count = &lives, .least = 1, .most = 1e6},
        {"strength", "SHARE", "that the motor keeps (default 0.5)", .number = &strength, .most = 1},
    };
    common_flags common =
        parse_flags(argc, argv, "Notices that a motor of an arm has weakened, and says which.",
                    flags, COUNT_OF(flags));
    make_results_folder(common.out);
    FILE *trace = open_results(common.out, "weak_motor.csv", "time,target,angle,signals,threshold");
    FILE *summary = open_summary(common.out);

    score scores[METHODS] = {{.delays = allocate(lives, sizeof(double))},
                             {.delays = allocate(lives, sizeof(double))}};
    for (uint64_t life = 0; life < lives; life++) {
        scores[SIGNALS].delays[life] = scores[THRESHOLD].delays[life] = INFINITY;
        live(common.seed, life, strength, scores, trace);
        show_progress("lives", (double)life + 1, (double)lives);
    }
    puts("method     noticed  right joint  median delay  false alarms");
    for (int method = 0; method < METHODS; method++) {
        report(method_names[method], &scores[method], lives, summary);
        free(scores[method].delays);
    }
    close_results(trace);
    close_results(summary);
    return 0;
}
