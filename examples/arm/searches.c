/* Three ways to spend 31 trials. None stops on arriving, so that its final accuracy is seen too. */
#include "arm/arm.h"

#include "common/program.h"

#include <adaptbot/recovery.h>

#include <math.h>
#include <stdlib.h>

/* The paper's method, with the paper's settings. */
void search_the_map(attempt *a) {
    abot_error error;
    abot_rows rows = {.struct_size = sizeof rows};
    check(abot_map_get_rows(a->e->map, &rows, &error), &error);
    double *prior = allocate(rows.count, sizeof *prior);
    for (size_t row = 0; row < rows.count; row++)
        prior[row] = -distance_from_target(a, rows.descriptors + 2 * row);

    abot_recovery_options options;
    abot_recovery_options_init(&options, sizeof options);
    options.max_trials = TRIALS;
    options.scale = ABOT_SCALE_ABSOLUTE;
    options.length_scale = 0.1;
    options.kappa = 0.3;
    options.noise = 0.03;
    options.stop_ratio = 0;
    options.prior = prior;
    options.prior_count = rows.count;

    abot_recovery *recovery;
    abot_trial trial = {.struct_size = sizeof trial};
    check(abot_recovery_create(a->e->map, &options, &recovery, &error), &error);
    while (check(abot_recovery_ask(recovery, &trial, &error), &error) == ABOT_OK) {
        measurement m = try_pose(a, trial.parameters);
        abot_result result = {.struct_size = sizeof result,
                              .outcome = m.crossed ? ABOT_OUTCOME_FELL : ABOT_OUTCOME_MEASURED,
                              .score = -m.distance};
        check(abot_recovery_tell(recovery, trial.id, &result, &error), &error);
    }
    abot_recovery_destroy(recovery);
    free(prior);
}

void search_the_angles(attempt *a) {(void)a;}
void search_beyond_the_map(attempt *a) {(void)a;}
