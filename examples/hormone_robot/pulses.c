/* An obstacle on the left, then one on the right: with noise, and over a range of rates. */
#include "hormone_robot/hormone_robot.h"

#include "common/program.h"
#include "common/results.h"

#include <math.h>
#include <stdlib.h>

enum {
    STEPS = 2000,
    PULSE = 250,
    PULSE_READING = 70,
    SWEEP_RUNS = 200,
    SWEEP_SPACING = 10 /* steps between the rows that are written */
};

static const int pulse_starts[SIDES] = {500, 1250};

typedef struct moment {
    float readings[SIDES], motors[SIDES], levels[COMPARTMENTS * SIDES];
} moment;

static void record(const model *m, double noise, abot_random *random, moment *history) {
    abot_ahhs *controller = create_controller(m);
    for (int step = 0; step < STEPS; step++) {
        moment *now = &history[step];
        for (int side = 0; side < SIDES; side++) {
            bool is_near = step >= pulse_starts[side] && step < pulse_starts[side] + PULSE;
            now->readings[side] = is_near ? with_noise(PULSE_READING, noise, random) : 0;
        }
        abot_error error;
        check(abot_ahhs_step(controller, now->readings, SIDES, now->motors, SIDES, &error), &error);
        check(abot_ahhs_get_levels(controller, now->levels, (size_t)COMPARTMENTS * m->hormones,
                                   &error),
              &error);
    }
    abot_ahhs_destroy(controller);
}

/* The levels are those of the first hormone. Model 2's second mirrors it. */
static void write_history(FILE *file, const model *m, double noise, const moment *history) {
    for (int step = 0; step < STEPS; step++) {
        const moment *now = &history[step];
        fprintf(file, "%s,%g,%d,%g,%g,%g,%g", m->name, noise, step, now->readings[LEFT],
                now->readings[RIGHT], now->motors[LEFT], now->motors[RIGHT]);
        for (size_t c = 0; c < COMPARTMENTS; c++)
            fprintf(file, ",%g", now->levels[c * m->hormones]);
        fputc('\n', file);
    }
}

void run_pulses(const experiment *e) {
    static moment clean[STEPS], noisy[STEPS];
    FILE *file = open_results(e->flags.out, "pulses.csv",
                              "condition,noise,step,left_sensor,right_sensor,left_motor,"
                              "right_motor,left_level,middle_level,right_level");
    puts("Motors   at rest   left sensor at 70   left motor's RMS change with ±50% noise");
    for (const model *m = models; m < models + MODELS; m++) {
        abot_random random;
        abot_random_init(&random, e->flags.seed, 0);
        record(m, 0, &random, clean);
        record(m, 0.5, &random, noisy);
        write_history(file, m, 0, clean);
        write_history(file, m, 0.5, noisy);

        int start = pulse_starts[LEFT], end = start + PULSE;
        const float rest = clean[start - 1].motors[LEFT], *settled = clean[end - 1].motors;
        double squares = 0;
        for (int step = start; step < end; step++)
            squares += pow(noisy[step].motors[LEFT] - clean[step].motors[LEFT], 2);
        double disturbance = sqrt(squares / PULSE) / settled[LEFT];
        printf("%s %9.2f %11.2f, %6.2f %9.1f%%\n", m->name, rest, settled[LEFT], settled[RIGHT],
               100 * disturbance);
        write_summary(e->summary, m->name, "rest_motor", rest);
        write_summary(e->summary, m->name, "pulse_left_motor", settled[LEFT]);
        write_summary(e->summary, m->name, "pulse_right_motor", settled[RIGHT]);
        write_summary(e->summary, m->name, "noise_disturbance", disturbance);
    }
    close_results(file);
}

/* The bands of the paper's figures: 100%, 95%, 75% and 50% of the runs, and the median. */
static void write_bands(FILE *file, double values[SWEEP_RUNS]) {
    static const double shares[] = {0, 0.025, 0.125, 0.25, 0.5, 0.75, 0.875, 0.975, 1};
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        fprintf(file, ",%.5g", quantile(values, SWEEP_RUNS, shares[i]));
    fputc('\n', file);
}

/* left / (left + right) while both go forward: 0.5 is straight on. It is 1 if the right reverses.
 */
static double left_share(const moment *now) {
    double left = now->motors[LEFT], right = now->motors[RIGHT];
    return 0.5 + 0.5 * (left - right) / (fabs(left) + fabs(right));
}

static void sweep(const experiment *e, const model *m, bool of_decay, FILE *file) {
    static const char *const signals[] = {"left_motor", "right_motor", "left_share"};
    moment(*histories)[STEPS] = allocate(SWEEP_RUNS, sizeof *histories);
    abot_random random;
    abot_random_init(&random, e->flags.seed, 0);
    for (int run = 0; run < SWEEP_RUNS; run++) {
        model varied = *m;
        double draw = abot_random_uniform(&random);
        if (of_decay)
            varied.decay = (float)(0.001 + draw * (0.05 - 0.001));
        else
            varied.diffusion = (float)(0.01 + draw * (0.5 - 0.01));
        record(&varied, 0, &random, histories[run]);
    }
    for (size_t signal = 0; signal < COUNT_OF(signals); signal++)
        for (int step = SWEEP_SPACING - 1; step < STEPS; step += SWEEP_SPACING) {
            double values[SWEEP_RUNS];
            for (int run = 0; run < SWEEP_RUNS; run++) {
                const moment *now = &histories[run][step];
                values[run] = signal < SIDES ? now->motors[signal] : left_share(now);
            }
            fprintf(file, "%s,%s,%s,%d", m->name, of_decay ? "decay" : "diffusion", signals[signal],
                    step);
            write_bands(file, values);
        }
    free(histories);
}

void run_sweeps(const experiment *e) {
    FILE *file =
        open_results(e->flags.out, "sweeps.csv",
                     "condition,rate,signal,step,p0,p2.5,p12.5,p25,p50,p75,p87.5,p97.5,p100");
    for (const model *m = models; m < models + MODELS; m++) {
        sweep(e, m, true, file);
        sweep(e, m, false, file);
    }
    close_results(file);
}
