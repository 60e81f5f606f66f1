/* Supplement S2: what the map, its prior and Bayesian optimisation each contribute. */
#include "hexapod_studies/studies.h"

#include "common/program.h"

static const method methods[] = {{"recovery", recover_to_the_end},
                                 {"random_in_map", try_at_random},
                                 {"no_prior", recover_without_prior},
                                 {"bayesopt", optimise_parameters},
                                 {"policy_gradient", follow_gradient}};
static const char *const paper[COUNT_OF(methods)] = {"0.26 [0.20; 0.33]", "0.21 [0.16; 0.27]",
                                                     "0.20 [0.13; 0.25]", "no working gait",
                                                     "no working gait"};

void study_ablations(experiment *e) {
    print_heading(e, "S2: ablations, with each leg lost in turn");
    study s = {"ablations", methods, COUNT_OF(methods), .trials = (uint32_t)e->trials};
    scenario scenarios[LEGS];
    lose_each_leg("lost", 0, scenarios);
    for (size_t map = 0; map < e->maps; map++)
        add_runs(e, &s, duty_map(e, map), map, scenarios, LEGS);

    printf("  %-15s", "method");
    print_stage_names(&s);
    puts("  the paper, after 17");
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        printf("  %-15s", methods[m].name);
        report_stages(e, &s, "lost", methods[m].name);
        printf("  %s\n", paper[m]);
    }
    finish_study(e, &s);
}
