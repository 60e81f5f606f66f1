/* Printing the results beside the paper's, and writing them as CSV files. */
#include "grooming/grooming.h"

#include "common/program.h"
#include "common/results.h"
#include "grooming/statistics.h"

#include <gsl/gsl_statistics_double.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static double result(const experiment *e, const condition *c, size_t which) {
    return overall(c->runs, e->runs, which);
}

static double standard_error(const experiment *e, const condition *c, size_t which) {
    return gsl_stats_sd(&c->runs->metrics[which], METRIC_COUNT, e->runs) / sqrt((double)e->runs);
}

static void print_p(double p) {
    if (isnan(p))
        printf(" %9s", "-");
    else if (p < 1e-9)
        printf(" %9s", "<1e-9");
    else
        printf(" %9.2g", p);
}

static void report_metrics(const experiment *e, FILE *summary) {
    printf("\n%-23s", "Target (the paper's)");
    for (size_t i = 0; i < e->condition_count; i++)
        printf(" %9" PRIu64 "%8s", e->conditions[i].target, "");
    for (size_t which = 0; which < METRIC_COUNT; which++) {
        printf("\n%-23s", metrics[which].name);
        for (size_t i = 0; i < e->condition_count; i++) {
            char name[32], paper[16] = "";
            double value = result(e, &e->conditions[i], which);
            if (e->condition_count > 1 && metrics[which].paper[i])
                snprintf(paper, sizeof paper, "(%s)", metrics[which].paper[i]);
            printf(" %9.*f %-7s", value > 1 ? 0 : 3, value, paper);
            snprintf(name, sizeof name, "target%" PRIu64, e->conditions[i].target);
            write_summary(summary, name, metrics[which].name, value);
        }
    }
    puts("");
}

static void report_tests(const experiment *e, FILE *file) {
    double *values = allocate(3 * e->runs, sizeof *values), means[3];
    printf("\n%-23s %9s 1000-1100 1000-1200 1100-1200 (Tukey)\n", "p-values", "ANOVA");
    for (size_t which = LIFE_SPAN; which < METRIC_COUNT; which++) {
        const char *name = metrics[which].name;
        for (size_t i = 0; i < 3 * e->runs; i++)
            values[i] = e->conditions[i / e->runs].runs[i % e->runs].metrics[which];
        anova analysis = analyse_variance(values, 3, e->runs, means);
        fprintf(file, "%s,anova,%.10g,%.6g\n", name, analysis.f, analysis.p);
        printf("%-23s", name);
        print_p(analysis.p);
        for (size_t a = 0; a < 3; a++)
            for (size_t b = a + 1; b < 3; b++) {
                double p = tukey_p(&analysis, means[b] - means[a]);
                fprintf(file, "%s,%" PRIu64 "-%" PRIu64 ",%.10g,%.6g\n", name,
                        e->conditions[a].target, e->conditions[b].target, means[b] - means[a], p);
                print_p(p);
            }
        puts("");
    }
    free(values);
}

static void report_design(FILE *summary) {
    abot_motivation *motivation = create_motivation(FULL);
    abot_motivation_risk risk = {.struct_size = sizeof risk};
    abot_error error;
    check(abot_motivation_check(motivation, LEFT, ENERGY, &risk, &error), &error);
    abot_motivation_destroy(motivation);
    printf("\nDesign check: grooming can starve feeding above a target of %.1f (1166.7).\n",
           risk.threshold);
    write_summary(summary, "design", "starvation_threshold", risk.threshold);
}

static void write_sweep(const experiment *e) {
    FILE *file = open_results(e->flags.out, "sweep.csv", "target,metric,value,standard_error");
    for (const condition *c = e->sweep; c < e->sweep + e->sweep_count; c++)
        for (size_t which = 0; which < METRIC_COUNT; which++)
            fprintf(file, "%" PRIu64 ",%s,%.10g,%.6g\n", c->target, metrics[which].name,
                    result(e, c, which), standard_error(e, c, which));
    close_results(file);
}

/* The middle of the sweep's step over which a metric rises most. */
static double steepest_rise(const experiment *e, size_t which) {
    double steepest = -HUGE_VAL, target = 0;
    for (const condition *c = e->sweep + 1; c < e->sweep + e->sweep_count; c++) {
        double rise = result(e, c, which) - result(e, c - 1, which);
        if (rise > steepest) {
            steepest = rise;
            target = (double)c->target - (double)e->sweep_step / 2;
        }
    }
    return target;
}

static void report_sweep(const experiment *e, FILE *summary) {
    const condition *best = e->sweep;
    for (const condition *c = e->sweep; c < e->sweep + e->sweep_count; c++)
        if (result(e, c, GEOMETRIC) > result(e, best, GEOMETRIC))
            best = c;
    double jump = steepest_rise(e, DEATH_RATE), grooming_jump = steepest_rise(e, DEATH_GROOMING);
    printf("Sweep: deaths rise fastest at %g, and deaths while grooming at %g.\n"
           "Geometric well-being is highest at %" PRIu64 ": %.0f, with a standard error of %.0f.\n",
           jump, grooming_jump, best->target, result(e, best, GEOMETRIC),
           standard_error(e, best, GEOMETRIC));
    if (best != e->sweep)
        printf("The highest of many is flattered by chance: %" PRIu64
               " has %.0f, with a standard error of %.0f.\n",
               e->sweep->target, result(e, e->sweep, GEOMETRIC),
               standard_error(e, e->sweep, GEOMETRIC));
    write_summary(summary, "sweep", "jump_target", jump);
    write_summary(summary, "sweep", "grooming_jump_target", grooming_jump);
    write_summary(summary, "sweep", "best_target", (double)best->target);
}

static void write_runs(const experiment *e) {
    FILE *runs = open_results(e->flags.out, "lives.csv", "target,run,metric,value");
    FILE *trace = open_results(e->flags.out, "first_lives.csv",
                               "target,time,x,y,energy,integrity,left_integument,right_integument,"
                               "feed,avoid,groom_left,groom_right");
    for (const condition *c = e->conditions; c < e->conditions + e->condition_count; c++) {
        for (size_t run = 0; run < e->runs; run++)
            for (size_t which = 0; which < METRIC_COUNT; which++)
                fprintf(runs, "%" PRIu64 ",%zu,%s,%.10g\n", c->target, run, metrics[which].name,
                        c->runs[run].metrics[which]);
        live(e->flags.seed, c->target, 0, trace);
    }
    close_results(runs);
    close_results(trace);
    FILE *layout = open_results(e->flags.out, "resources.csv", "kind,x,y,radius");
    write_layout(layout);
    close_results(layout);
}

void report(const experiment *e) {
    FILE *summary = open_summary(e->flags.out);
    report_metrics(e, summary);
    /* Written even if empty, so that an earlier study's tests cannot pass for this one's. */
    FILE *tests = open_results(e->flags.out, "comparisons.csv", "metric,test,statistic,p");
    if (e->condition_count > 1)
        report_tests(e, tests);
    close_results(tests);
    report_design(summary);
    if (e->sweep_count)
        report_sweep(e, summary);
    close_results(summary);
    write_sweep(e);
    write_runs(e);
}
