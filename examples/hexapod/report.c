/* A study's tables and files. */
#include "hexapod/study.h"

#include "common/damage.h"
#include "common/gait_rehearsal.h"
#include "common/results.h"

static const char *const condition_names[] = {
    "tripod", "random", "top17", "recovery", "cautious", "rehearsed", "rehearsed_cautious"};

static void report(const comparison *c, condition which, bool left_out, FILE *runs) {
    char name[32];
    snprintf(name, sizeof name, "%s%s", condition_names[which], left_out ? "_left_out" : "");
    double early[MOST_DAMAGES * SEEDS], late[MOST_DAMAGES * SEEDS], falls = 0, early_falls = 0;
    double stops[MOST_DAMAGES * SEEDS], stopped[MOST_DAMAGES * SEEDS];
    size_t count = 0;
    for (const damage *d = c->damages; d < c->damages + c->damage_count; d++)
        for (size_t seed = 0; seed < SEEDS && d->left_out == left_out; seed++, count++) {
            const run *r = &d->runs[which][seed];
            early[count] = r->speeds[FEW_TRIALS - 1];
            late[count] = r->speeds[TRIALS - 1];
            stops[count] = r->trials_to_stop;
            stopped[count] = r->trials_to_stop ? r->speeds[r->trials_to_stop - 1] : 0;
            falls += r->falls;
            early_falls += r->falls_to_stop;
            for (size_t i = 0; i < TRIALS; i++)
                fprintf(runs, "%s,%s,%zu,%zu,%g\n", name, d->name, seed, i + 1, r->speeds[i]);
        }

    double after_few = quantile(early, count, 0.5), after_all = quantile(late, count, 0.5);
    printf("  %-18s %7.3f %8.3f   %6.3f to %5.3f %7.2f", condition_names[which], after_few,
           after_all, quantile(late, count, 0.05), quantile(late, count, 0.95),
           falls / (double)count);
    write_summary(c->e->summary, name, "median_speed", after_all);
    write_summary(c->e->summary, name, "median_speed_5", after_few);
    write_summary(c->e->summary, name, "mean_falls", falls / (double)count);
    if (which >= RECOVERY) {
        double trials = quantile(stops, count, 0.5), speed = quantile(stopped, count, 0.5);
        printf("   %.3f after %g, falls %.2f", speed, trials, early_falls / (double)count);
        write_summary(c->e->summary, name, "mean_falls_to_stop", early_falls / (double)count);
        write_summary(c->e->summary, name, "median_trials_to_stop", trials);
        write_summary(c->e->summary, name, "median_speed_at_stop", speed);
    }
    putchar('\n');
}

static void report_group(const comparison *c, bool left_out, FILE *runs) {
    puts("  condition          after 5 after 17   5th to 95th %     falls   if free to stop");
    for (condition which = TRIPOD; which < CONDITIONS; which++)
        if (is_compared(c, which))
            report(c, which, left_out, runs);
}

void report_study(const comparison *c) {
    FILE *runs = open_results(c->e->flags.out, "runs.csv", "condition,damage,seed,trial,speed");
    puts("\nThe median true speed of the chosen gait in m/s, by the number of trials:");
    report_group(c, false, runs);
    if (c->set == LOST_LEGS)
        puts("The paper, after 17: 0.21 for random and 0.26 for recovery.");
    if (c->set == ALL_DAMAGES) {
        printf("\nApart from those, with a leg %s, which was never rehearsed:\n",
               leg_states[LEFT_OUT_KIND]);
        report_group(c, true, runs);
    }
    close_results(runs);
}
