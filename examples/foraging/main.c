/* Foraging robots model their own behaviour. pen.c has the loop, and each use has its own file. */
#include "foraging/foraging.h"

#include "common/results.h"

#include <inttypes.h>

int main(int argc, char **argv) {
    static const application *const applications[] = {&fault_application, &affiliation_application,
                                                      &leader_application, &regime_application,
                                                      &reward_application};
    static const char *const names[] = {"fault",  "affiliation", "leader", "regime",
                                        "reward", "all",         NULL};
    const char *name = "all";
    uint64_t seeds = 50;
    const flag own[] = {
        {"application", "NAME", "fault, affiliation, leader, regime, reward or all (the default)",
         .text = &name},
        {"seeds", "N", "runs of each condition (default 50)", .count = &seeds, .least = 1,
         .most = 1e6},
    };
    common_flags flags =
        parse_flags(argc, argv, "Robots collect pucks, and use models of their own behaviour.", own,
                    COUNT_OF(own));
    size_t chosen = (size_t)parse_choice("--application", name, names);
    size_t all = COUNT_OF(names) - 2;
    make_results_folder(flags.out);

    double start = seconds_now();
    FILE *summary = open_summary(flags.out);
    printf("Means over %" PRIu64 " seeds, with 95%% confidence intervals.\n", seeds);
    for (size_t i = 0; i < all; i++) {
        if (chosen != i && chosen != all)
            continue;
        study(applications[i], &flags, seeds, summary);
        if (applications[i] == &fault_application)
            trace_fault(flags.seed, flags.out);
    }
    close_results(summary);
    printf("\nThat took %.1f s.\n", seconds_now() - start);
    return 0;
}
