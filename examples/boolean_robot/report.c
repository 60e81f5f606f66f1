/* The table on the screen, and the files. */
#include "boolean_robot/boolean_robot.h"

#include "common/program.h"
#include "common/results.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const char *const robot_names[] = {
    [INFORMED] = "informed", [CLUELESS] = "clueless", [FROZEN] = "frozen"};

/* Half of the mean's 95% confidence interval, by the normal approximation: 1.96·s / √n. NaN for one
 * learner. */
static double margin_of(tally t) {
    return t.count > 1 ? 1.96 * sqrt(t.squares / (t.count - 1) / t.count) : NAN;
}

static void print_scores(const experiment *e, const curve *c, double published) {
    int decimals = e->task->decimals;
    printf("   %7.*f %7.*f ± %-5.*f", decimals, c->early.mean, decimals, c->final.mean, decimals,
           margin_of(c->final));
    if (isnan(published))
        printf(" %5s", "");
    else
        printf(" %5g", published);
}

static void print_table(const experiment *e, const findings *found) {
    printf("\nTheir mean score over the first and the last %d exploitation epochs:\n\n", WINDOW);
    printf("%-8s     %-30s  %-30s  %s\n%-8s", "", robot_names[INFORMED], robot_names[CLUELESS],
           robot_names[FROZEN], "");
    for (robot_kind kind = INFORMED; kind < ROBOT_KINDS; kind++)
        printf("   %7s %7s %-7s %5s", "first", "last", "(95%)", kind == FROZEN ? "" : "paper");
    printf("\n%-8s", "healthy");
    print_scores(e, &found->healthy, published_score(e, "healthy", INFORMED));
    for (size_t i = 0; i < e->condition_count; i++) {
        const char *name = e->conditions[i].name;
        printf("\n%-8s", name);
        for (robot_kind kind = INFORMED; kind < ROBOT_KINDS; kind++)
            print_scores(e, &found->faulty[i][kind], published_score(e, name, kind));
    }
    printf("\n");
}

static void write_curve(const experiment *e, FILE *summary, FILE *curves, const char *name,
                        robot_kind kind, const curve *c) {
    const char *const metrics[] = {"early", "final", "final_margin"};
    const double values[] = {c->early.mean, c->final.mean, margin_of(c->final)};
    for (size_t i = 0; i < COUNT_OF(metrics); i++) {
        char metric[32];
        snprintf(metric, sizeof metric, "%s_%s", robot_names[kind], metrics[i]);
        write_summary(summary, name, metric, values[i]);
    }
    for (size_t i = 0; i < exploitations(e); i++)
        fprintf(curves, "%s,%s,%zu,%.6g,%.6g\n", name, robot_names[kind], i + 1, c->epochs[i].mean,
                margin_of(c->epochs[i]));
}

/* The fault whose paths are written: the first on half of the sensors, or else the last. */
static const condition *traced_condition(const experiment *e) {
    const condition *c = e->conditions;
    while (c->count != SENSORS / 2 && c + 1 < e->conditions + e->condition_count)
        c++;
    return c;
}

/* A replica depends only on its number, so it can simply be run again and watched. */
static void trace_learners(const experiment *e, const findings *found, FILE *paths) {
    double *scores = allocate(ROBOT_KINDS * exploitations(e), sizeof *scores);
    for (size_t i = 0; i < found->traced_count; i++) {
        replica r = learn(e, found->first_learners[i], scores, paths);
        recover(e, &r, traced_condition(e), scores, paths);
        destroy_replica(&r);
    }
    free(scores);
}

static void report_learners(const experiment *e, const findings *found, FILE *summary) {
    double learners = found->healthy.final.count, share = learners / (double)e->replicas;
    double cost = screening_cost(e);
    printf("%.0f of %" PRIu64 " learned the task: their mean score before the fault is above %g.\n",
           learners, e->replicas, e->task->learner_score);
    if (e->task->learner_score != good_score(e->task))
        printf("%" PRIu64 " are above %g, a third of a perfect score.\n", found->good_count,
               good_score(e->task));
    if (cost > 0)
        printf("Screening %" PRIu64 " networks for each took %.1f%% as many steps as learning.\n"
               "With those counted, %.1f%% learned. Compare that with --screen 1.\n",
               e->candidates, 100 * cost, 100 * share / (1 + cost));
    write_summary(summary, "healthy", "learners", learners);
    write_summary(summary, "healthy", "learner_share", share);
    write_summary(summary, "healthy", "good_share",
                  (double)found->good_count / (double)e->replicas);
    write_summary(summary, "healthy", "screening_cost", cost);
}

void report(const experiment *e, const findings *found) {
    FILE *summary = open_summary(e->flags.out);
    report_learners(e, found, summary);
    FILE *curves = open_results(e->flags.out, "curves.csv", "condition,robot,epoch,mean,margin");
    FILE *paths = open_results(e->flags.out, "paths.csv", "condition,stage,replica,x,y");
    write_arena(e);
    if (found->healthy.final.count == 0) {
        printf("So there is no recovery to show. Try more --replicas.\n");
    } else {
        print_table(e, found);
        write_curve(e, summary, curves, "healthy", INFORMED, &found->healthy);
        for (size_t i = 0; i < e->condition_count; i++)
            for (robot_kind kind = INFORMED; kind < ROBOT_KINDS; kind++)
                write_curve(e, summary, curves, e->conditions[i].name, kind,
                            &found->faulty[i][kind]);
        if (e->flags.out)
            trace_learners(e, found, paths);
    }
    close_results(summary);
    close_results(curves);
    close_results(paths);
}
