/* Supplement S3: the map was made on level ground, and the robot loses a leg on a slope. */
#include "hexapod_studies/studies.h"

#include "common/program.h"

#include <math.h>
#include <stdlib.h>

enum {
    STEEPEST = 20 /* degrees */
};

static void report_slope(const experiment *e, const study *s, const scenario scenarios[LEGS]) {
    const char *degrees = scenarios[0].condition;
    printf("  %7s", degrees);
    report_outcome(e, s, degrees, "tripod", s->trials);
    outcome all = report_outcome(e, s, degrees, "recovery", s->trials);
    double worst = INFINITY;
    for (size_t leg = 0; leg < LEGS; leg++)
        worst =
            fmin(worst, outcome_of(s, degrees, "recovery", scenarios[leg].damage, s->trials).speed);
    printf(" %7.1f %6.1f %10.3f\n", all.trials, all.falls, worst);
}

void study_slopes(experiment *e) {
    print_heading(e, "S3: slopes, uphill positive, with each leg lost in turn");
    const method methods[] = {{"tripod", keep_tripod}, {"recovery", recover_until_good}};
    study s = {"slopes", methods, COUNT_OF(methods), .trials = USUAL_TRIALS};

    int step = (int)e->slope_step, steepest = STEEPEST / step * step;
    scenario *scenarios = allocate(2 * STEEPEST + 1, LEGS * sizeof *scenarios);
    size_t count = 0;
    for (int degrees = -steepest; degrees <= steepest; degrees += step, count += LEGS) {
        char name[12];
        snprintf(name, sizeof name, "%d", degrees);
        lose_each_leg(name, degrees * M_PI / 180, scenarios + count);
    }
    for (size_t map = 0; map < e->maps; map++)
        add_runs(e, &s, duty_map(e, map), map, scenarios, count);

    printf("  degrees   %-23s %-22s trials  falls  worst leg\n", "tripod", "recovery");
    for (size_t first = 0; first < count; first += LEGS)
        report_slope(e, &s, scenarios + first);
    puts("  The paper: within 10 degrees of level, over 0.2 for every leg, in under 15 trials.");
    finish_study(e, &s);
    free(scenarios);
}
