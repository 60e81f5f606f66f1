/* Gaussian processes in 6-D: predicting, and fitting hyperparameters. */
#include "harness.h"

#include "common/program.h"

#include <adaptbot/gp.h>

#include <math.h>

enum {
    WIDTH = 6,
    POINTS = 200,
    MANY_POINTS = 1000,
    QUERIES = 10000
};

static double points[POINTS][WIDTH], values[POINTS], queries[QUERIES][WIDTH];
static abot_error error;

static void read_problem(void) {
    read_numbers("gp-points", *points, sizeof points / sizeof(double));
    read_numbers("gp-values", values, POINTS);
    read_numbers("gp-queries", *queries, sizeof queries / sizeof(double));
}

static abot_gp *learn(void) {
    abot_gp_options options;
    abot_gp_options_init(&options, sizeof options);
    options.isa = isa;
    options.length_scales = (const double[WIDTH]){0.5, 0.6, 0.7, 0.8, 0.9, 1};
    options.length_scale_count = WIDTH;
    options.signal_variance = 2;
    options.noise = 0.01;
    abot_gp *gp;
    check(abot_gp_create(WIDTH, &options, &gp, &error), &error);
    abot_gp_data data = {sizeof data, WIDTH, POINTS, *points, values};
    check(abot_gp_add(gp, &data, &error), &error);
    return gp;
}

/* Gives the likelihood, and frees the model. */
static double finish(abot_gp *gp) {
    abot_gp_stats stats = {sizeof stats};
    check(abot_gp_get_stats(gp, &stats, &error), &error);
    abot_gp_destroy(gp);
    return stats.log_likelihood;
}

/* The best of three, as for the peer. */
static double fit_predict(void) {
    static double answer[2 * QUERIES + 1];
    double seconds = INFINITY;
    read_problem();
    for (int round = 0; round < 3; round++) {
        double start = seconds_now();
        abot_gp *gp = learn();
        abot_gp_query query = {sizeof query, WIDTH,           QUERIES,
                               *queries,     .means = answer, .latent_variances = answer + QUERIES};
        check(abot_gp_predict(gp, &query, &error), &error);
        answer[COUNT_OF(answer) - 1] = finish(gp);
        seconds = fmin(seconds, seconds_now() - start);
    }
    write_numbers("answer", answer, COUNT_OF(answer));
    return seconds;
}

static double hyperparameters(void) {
    read_problem();
    abot_gp_fit_options options;
    abot_gp_fit_options_init(&options, sizeof options);
    options.fitted = ABOT_GP_FIT_ALL - ABOT_GP_FIT_MEAN;
    options.restarts = 0;
    double start = seconds_now();
    abot_gp *gp = learn();
    check(abot_gp_fit(gp, &options, &error), &error);
    double likelihood = finish(gp), seconds = seconds_now() - start;
    write_numbers("answer", &likelihood, 1);
    return seconds;
}

/* Every option but the instruction set has its default. */
static double fit_many(void) {
    static double many_points[MANY_POINTS * WIDTH], many_values[MANY_POINTS];
    read_numbers("gp-many-points", many_points, COUNT_OF(many_points));
    read_numbers("gp-many-values", many_values, MANY_POINTS);
    abot_gp_options options;
    abot_gp_options_init(&options, sizeof options);
    options.isa = isa;
    double start = seconds_now();
    abot_gp *gp;
    check(abot_gp_create(WIDTH, &options, &gp, &error), &error);
    abot_gp_data data = {sizeof data, WIDTH, MANY_POINTS, many_points, many_values};
    check(abot_gp_add(gp, &data, &error), &error);
    check(abot_gp_fit(gp, NULL, &error), &error);
    double likelihood = finish(gp), seconds = seconds_now() - start;
    write_numbers("answer", &likelihood, 1);
    return seconds;
}

int main(int argc, char **argv) {
    return run_benchmark(argc, argv,
                         (const char *const[]){"fit-predict", "hyperparameters", "fit-1000", NULL},
                         (double (*const[])(void)){fit_predict, hyperparameters, fit_many});
}
