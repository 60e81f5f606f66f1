/* One step of action selection with its record, beside a plain C version of the same rules. */
#include "harness.h"

#include "common/program.h"

#include <adaptbot/motivation.h>

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST = 64,
    MOST_BEHAVIOURS = 256,
    INPUTS = 8192,
    WORK = 2000000
};

static const double thresholds[] = {0, 0.1, 0.2, 0.3};
static const char *const actuators[] = {"wheels", "mouth", "arm", "head"};

typedef struct rule {
    int motive, condition, actuator; /* a condition of -1 is none */
} rule;

/* Each variable has one motive. The rules of a motive are together, in the order of trial. */
static struct {
    int needs, behaviours, conditions, steps;
    rule rules[MOST_BEHAVIOURS];
    float cues[INPUTS * MOST];
    uint8_t flags[INPUTS * 2 * MOST];
} work;

static double initial(int variable) {
    return 500 + 400.0 * variable / work.needs;
}

/* Slow enough that the robot lives through every step. */
static double drift(int variable) {
    return -(100.0 + 100 * (variable % 4)) / (0.1 * work.steps);
}

/* At each tick, each cue and condition is drawn afresh with the chance `churn`. */
static void make_work(int needs, double churn) {
    static const rule papers[] = {{0, 0, 1}, {0, 1, 0},  {0, -1, 0}, {1, 2, 0}, {2, 4, 0},
                                  {2, 3, 0}, {2, -1, 0}, {3, 5, 0},  {3, 3, 0}, {3, -1, 0}};
    work.needs = needs;
    work.steps = WORK / needs;
    work.behaviours = needs == 4 ? 10 : 4 * needs;
    work.conditions = needs == 4 ? 6 : 2 * needs;
    for (int i = 0; i < work.behaviours; i++)
        work.rules[i] = needs == 4 ? papers[i] : (rule){i / 4, i % 4 < 3 ? i / 2 : -1, 3 - i % 4};
    abot_random random;
    abot_random_init(&random, 1, 0);
    for (int i = 0; i < INPUTS * needs; i++)
        work.cues[i] = i < needs || abot_random_uniform(&random) < churn
                           ? (float)(100 * abot_random_uniform(&random))
                           : work.cues[i - needs];
    for (int i = 0; i < INPUTS * work.conditions; i++)
        work.flags[i] = i < work.conditions || abot_random_uniform(&random) < churn
                            ? abot_random_below(&random, 4) == 0
                            : work.flags[i - work.conditions];
}

static const float *cues_at(int step) {
    return work.cues + (size_t)(step % INPUTS) * (size_t)work.needs;
}

static const uint8_t *flags_at(int step) {
    return work.flags + (size_t)(step % INPUTS) * (size_t)work.conditions;
}

static abot_motivation *create(void) {
    static char texts[MOST_BEHAVIOURS][12];
    static const char *names[MOST_BEHAVIOURS];
    static abot_motivation_variable variables[MOST];
    static abot_motivation_motive motives[MOST];
    static abot_motivation_behaviour behaviours[MOST_BEHAVIOURS];
    for (int i = 0; i < MOST_BEHAVIOURS; i++) {
        snprintf(texts[i], sizeof *texts, "%d", i);
        names[i] = texts[i];
    }
    for (int i = 0; i < work.needs; i++) {
        variables[i] = (abot_motivation_variable){sizeof *variables, ABOT_MOTIVATION_FATAL_BELOW,
                                                  .high = 1000,      .initial = initial(i),
                                                  .ideal = 1000,     .target = 1000,
                                                  .drift = drift(i), .name = names[i]};
        motives[i] =
            (abot_motivation_motive){sizeof *motives, .weight = 1,      .alpha = 0.05,
                                     .max_cue = 100,  .name = names[i], .variable = names[i]};
    }
    for (int i = 0; i < work.behaviours; i++) {
        rule r = work.rules[i];
        behaviours[i] = (abot_motivation_behaviour){
            sizeof *behaviours, .name = names[i], .motive = names[r.motive],
            .preconditions = r.condition < 0 ? NULL : names[r.condition],
            .actuators = actuators[r.actuator]};
    }
    const abot_motivation_design design = {.struct_size = sizeof design,
                                           .variables = variables,
                                           .variable_count = (uint32_t)work.needs,
                                           .variable_stride = sizeof *variables,
                                           .motives = motives,
                                           .motive_count = (uint32_t)work.needs,
                                           .motive_stride = sizeof *motives,
                                           .behaviours = behaviours,
                                           .behaviour_count = (uint32_t)work.behaviours,
                                           .behaviour_stride = sizeof *behaviours,
                                           .conditions = names,
                                           .condition_count = (uint32_t)work.conditions,
                                           .actuators = actuators,
                                           .actuator_count = COUNT_OF(actuators),
                                           .thresholds = thresholds,
                                           .threshold_count = COUNT_OF(thresholds)};
    abot_motivation *motivation;
    abot_error error;
    check(abot_motivation_create(&design, &motivation, &error), &error);
    return motivation;
}

typedef struct answer {
    double arithmetic, geometric, balance, under[4];
    double best[MOST], worst[MOST], winning[MOST], running[MOST_BEHAVIOURS];
} answer;

static void write_answer(const answer *found) {
    write_numbers("answer", (const double *)found, sizeof *found / sizeof(double));
}

static double ours(void) {
    abot_motivation *motivation = create();
    size_t needs = (size_t)work.needs, behaviours = (size_t)work.behaviours;
    uint8_t running[MOST_BEHAVIOURS];
    abot_error error;
    double start = seconds_now();
    for (int step = 0; step < work.steps; step++)
        check(abot_motivation_step(motivation, 0.1, cues_at(step), needs, flags_at(step),
                                   (size_t)work.conditions, running, behaviours, &error),
              &error);
    double seconds = seconds_now() - start;

    abot_motivation_stats stats = {.struct_size = sizeof stats};
    check(abot_motivation_get_stats(motivation, &stats, &error), &error);
    answer found = {stats.arithmetic_wellbeing, stats.geometric_wellbeing, stats.balance};
    memcpy(found.under, stats.time_under, sizeof found.under);
    memcpy(found.best, stats.time_best, needs * sizeof(double));
    memcpy(found.worst, stats.time_worst, needs * sizeof(double));
    memcpy(found.winning, stats.time_winning, needs * sizeof(double));
    memcpy(found.running, stats.time_running, behaviours * sizeof(double));
    write_answer(&found);
    abot_motivation_destroy(motivation);
    return seconds / work.steps;
}

static void plain_choice(int step, const double *values, const int *firsts, answer *found) {
    double intensities[MOST];
    int order[MOST] = {0};
    for (int i = 0; i < work.needs; i++) {
        intensities[i] = (1000 - values[i]) * (1 + 0.05 * cues_at(step)[i]);
        int place = i;
        for (; place && intensities[order[place - 1]] < intensities[i]; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
    found->winning[order[0]] += 0.1;
    bool taken[4] = {0};
    for (int i = 0; i < work.needs && intensities[order[i]] > 0; i++)
        for (int j = firsts[order[i]]; j < firsts[order[i] + 1]; j++) {
            rule r = work.rules[j];
            if (!taken[r.actuator] && (r.condition < 0 || flags_at(step)[r.condition])) {
                taken[r.actuator] = true;
                found->running[j] += 0.1;
            }
        }
}

static void plain_record(const double *values, answer *found) {
    double sum = 0, squares = 0, product = 1;
    int best = 0, worst = 0;
    for (int i = 0; i < work.needs; i++) {
        double level = values[i] / 1000;
        sum += level;
        squares += level * level;
        product *= level;
        best = values[i] > values[best] ? i : best;
        worst = values[i] < values[worst] ? i : worst;
    }
    double mean = sum / work.needs;
    found->arithmetic += mean / work.steps;
    found->geometric += pow(product, 1.0 / work.needs) / work.steps;
    found->balance += (squares / work.needs - mean * mean) / work.steps;
    found->best[best] += 0.1;
    found->worst[worst] += 0.1;
    for (size_t i = 0; i < COUNT_OF(thresholds); i++)
        found->under[i] += values[worst] / 1000 <= thresholds[i] ? 0.1 : 0;
}

/* What one would write for this one robot: no checks, no explanations and fixed ranges. */
static double plain(void) {
    double values[MOST] = {0}, changes[MOST] = {0};
    int firsts[MOST + 1] = {0};
    for (int i = 0; i < work.needs; i++) {
        values[i] = initial(i);
        changes[i] = drift(i) * 0.1;
    }
    for (int i = 0; i < work.behaviours; i++)
        firsts[work.rules[i].motive + 1] = i + 1;
    answer found = {0};
    double start = seconds_now();
    for (int step = 0; step < work.steps; step++) {
        plain_choice(step, values, firsts, &found);
        plain_record(values, &found);
        for (int i = 0; i < work.needs; i++)
            values[i] = values[i] + changes[i] > 0 ? values[i] + changes[i] : 0;
    }
    double seconds = seconds_now() - start;
    write_answer(&found);
    return seconds / work.steps;
}

/* The file "settings" holds the number of variables and the churn. */
static double on_settings(double (*side)(void)) {
    double settings[2];
    read_numbers("settings", settings, COUNT_OF(settings));
    if (!(settings[0] >= 4 && settings[0] <= MOST))
        fail("the number of variables must be from 4 to %d", MOST);
    make_work((int)settings[0], settings[1]);
    return side();
}

static double time_ours(void) {
    return on_settings(ours);
}

static double time_plain(void) {
    return on_settings(plain);
}

int main(int argc, char **argv) {
    static const char *const names[] = {"ours", "plain", NULL};
    static double (*const cases[])(void) = {time_ours, time_plain};
    return run_benchmark(argc, argv, names, cases);
}
