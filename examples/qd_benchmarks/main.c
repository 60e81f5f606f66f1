/* Runs quality-diversity methods on a standard problem, and prints the published figures too. */
#include "qd_benchmarks.h"

#include "common/flags.h"
#include "common/program.h"
#include "common/results.h"

#include <limits.h>

/* The mean over seeds from `s.seed` on. The first one's map is kept. */
static outcome run_seeds(search s, uint64_t runs, const char *folder) {
    char path[PATH_MAX + 32];
    if (folder) {
        snprintf(path, sizeof path, "%s/%s.map", folder, method_names[s.method]);
        check_can_write(path);
        s.map_path = path;
    }
    outcome mean = {0};
    for (uint64_t run = 0; run < runs; run++, s.seed++, s.map_path = NULL) {
        outcome own = run_search(&s);
        mean.qd_score += own.qd_score / (double)runs;
        mean.coverage += own.coverage / (double)runs;
    }
    return mean;
}

int main(int argc, char **argv) {
    const char *problem_name = "sphere", *method_name = NULL;
    search s = {.iterations = PUBLISHED_ITERATIONS};
    uint64_t runs = 1;
    const flag flags[] = {
        {"problem", "NAME", "sphere (the default), rastrigin or arm", .text = &problem_name},
        {"method", "NAME", "map-elites, line, cma-me or cma-mae (default all four)",
         .text = &method_name},
        {"iterations", "N", "batches of 540 (default 10000)", .count = &s.iterations, .least = 1,
         .most = 1e9},
        {"runs", "N", "seeds to average, from --seed on (default 1)", .count = &runs, .least = 1,
         .most = 1e4},
        {"separable", NULL, "CMA learns no correlations", .is_set = &s.separable},
    };
    common_flags common = parse_flags(
        argc, argv, "Compares MAP-Elites, Iso+LineDD, CMA-ME and CMA-MAE on a standard problem.",
        flags, COUNT_OF(flags));
    int chosen = parse_choice("--problem", problem_name, problem_names);
    int only = method_name ? parse_choice("--method", method_name, method_names) : -1;
    make_results_folder(common.out);

    abot_error error;
    check(abot_pool_create((uint32_t)common.threads, &s.pool, &error), &error);
    s.problem = &problems[chosen];
    s.seed = common.seed;
    s.curves = open_results(common.out, "qd.csv", "method,seed,evaluations,qd_score,coverage");
    FILE *summary = open_summary(common.out);

    printf("%-10s  QD-score  published  coverage  published\n", problem_names[chosen]);
    for (s.method = 0; s.method < METHODS; s.method++) {
        if (method_name && s.method != only)
            continue;
        outcome ours = run_seeds(s, runs, common.out), theirs = s.problem->published[s.method];
        printf("%-10s  %8.2f  %9.1f  %7.1f%%  %8.1f%%\n", method_names[s.method], ours.qd_score,
               theirs.qd_score, ours.coverage, theirs.coverage);
        fflush(stdout);
        write_summary(summary, method_names[s.method], "qd_score", ours.qd_score);
        write_summary(summary, method_names[s.method], "coverage", ours.coverage);
    }
    if (s.iterations != PUBLISHED_ITERATIONS || s.separable)
        puts("The published figures are for 10,000 iterations and full covariances.");
    close_results(s.curves);
    close_results(summary);
    abot_pool_destroy(s.pool);
    return 0;
}
