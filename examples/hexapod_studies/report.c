/* What the runs of a study come to, on the terminal and in files. */
#include "hexapod_studies/studies.h"

#include "common/program.h"
#include "common/results.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

outcome outcome_of(const study *s, const char *condition, const char *method_name,
                   const char *damage, uint32_t trials) {
    double *speeds = allocate(s->run_count, sizeof *speeds);
    double *lengths = allocate(s->run_count, sizeof *lengths);
    size_t count = 0, falls = 0;
    for (const run *r = s->runs; r < s->runs + s->run_count; r++) {
        if (strcmp(r->scenario.condition, condition) != 0 || strcmp(r->method, method_name) != 0 ||
            (damage && strcmp(r->scenario.damage, damage) != 0))
            continue;
        uint32_t length = r->trials < trials ? r->trials : trials;
        for (size_t i = 0; i < length; i++)
            falls += r->fell[i];
        speeds[count] = r->speeds[length - 1];
        lengths[count++] = length;
    }
    outcome o = {.speed = quantile(speeds, count, 0.5),
                 .low = quantile(speeds, count, 0.05),
                 .high = quantile(speeds, count, 0.95),
                 .trials = quantile(lengths, count, 0.5),
                 .falls = (double)falls / (double)count};
    free(speeds);
    free(lengths);
    return o;
}

outcome report_outcome(const experiment *e, const study *s, const char *condition,
                       const char *method_name, uint32_t trials) {
    outcome o = outcome_of(s, condition, method_name, NULL, trials);
    printf("  %6.3f [%6.3f;%6.3f]", o.speed, o.low, o.high);

    const char *const metrics[] = {"median_speed", "low_speed", "high_speed", "median_trials",
                                   "mean_falls"};
    const double values[] = {o.speed, o.low, o.high, o.trials, o.falls};
    char name[80], metric[32];
    snprintf(name, sizeof name, "%s/%s/%s", s->name, condition, method_name);
    for (size_t i = 0; i < COUNT_OF(metrics); i++) {
        snprintf(metric, sizeof metric, "%s_%u", metrics[i], trials);
        write_summary(e->summary, name, metric, values[i]);
    }
    return o;
}

void report_stages(const experiment *e, const study *s, const char *condition,
                   const char *method_name) {
    report_outcome(e, s, condition, method_name, FEW_TRIALS);
    if (s->trials > FEW_TRIALS)
        report_outcome(e, s, condition, method_name, s->trials);
}

void print_stage_names(const study *s) {
    printf("   after %-15d", FEW_TRIALS);
    if (s->trials > FEW_TRIALS)
        printf("   after %-15u", s->trials);
}

void print_heading(const experiment *e, const char *title) {
    printf("\n%s (maps: %" PRIu64 "; seeds: %" PRIu64 ")\n", title, e->maps, e->seeds);
    fflush(stdout);
}

void finish_study(const experiment *e, study *s) {
    char name[32];
    snprintf(name, sizeof name, "study_%s.csv", s->name);
    FILE *file =
        open_results(e->flags.out, name, "condition,damage,method,map,seed,trial,speed,fell");
    for (const run *r = s->runs; r < s->runs + s->run_count; r++)
        for (uint32_t i = 0; i < r->trials; i++)
            fprintf(file, "%s,%s,%s,%u,%u,%u,%g,%d\n", r->scenario.condition, r->scenario.damage,
                    r->method, r->map, r->seed, i + 1, r->speeds[i], r->fell[i]);
    close_results(file);
    free(s->runs);
}
