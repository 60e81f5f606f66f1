/* What a search tells the caller about itself. */
#include "refine/refine.h"

#define OLDEST_STATS ABOT_SIZE_THROUGH(abot_refine_stats, pending_id)

abot_status abot_refine_show(const abot_refine *r, const refine_record *record,
                             abot_refine_trial *trial, abot_refine_result *result,
                             abot_error *error) {
    abot_refine_trial tried = {.row = record->row,
                               .id = record->id,
                               .distance = abot_refine_distance(r, record->predicted),
                               .sd = record->sd,
                               .parameters = record->parameters,
                               .predicted = record->predicted};
    bool measured = record->outcome == ABOT_OUTCOME_MEASURED;
    abot_refine_result told = {.outcome = record->outcome,
                               .reading_count = measured ? r->reading_count : 0,
                               .distance = record->distance,
                               .readings = measured ? record->readings : NULL};
    if (trial)
        ABOT_TRY(
            abot_sized_write("trial", trial, OLDEST_REFINE_TRIAL, &tried, sizeof tried, error));
    if (result)
        return abot_sized_write("result", result, OLDEST_REFINE_RESULT, &told, sizeof told, error);
    return ABOT_OK;
}

abot_status abot_refine_get_best(const abot_refine *refine, abot_refine_trial *trial,
                                 abot_refine_result *result, abot_error *error) {
    ABOT_REQUIRE(refine, error);
    const refine_record *best = abot_refine_best(refine);
    if (!best)
        return abot_fail(error, ABOT_ERROR_STATE, "the refinement", "has measured no trial");
    return abot_refine_show(refine, best, trial, result, error);
}

abot_status abot_refine_get_trial(const abot_refine *refine, uint32_t index,
                                  abot_refine_trial *trial, abot_refine_result *result,
                                  abot_error *error) {
    ABOT_REQUIRE(refine, error);
    if (index >= refine->trials)
        return abot_fail_argument(error, "index", "must be below the number of trials", index);
    return abot_refine_show(refine, &refine->history[index], trial, result, error);
}

abot_status abot_refine_get_stats(const abot_refine *refine, abot_refine_stats *stats,
                                  abot_error *error) {
    ABOT_REQUIRE(refine, error);
    abot_refine_stats now = {.stop = (int32_t)abot_refine_stop(refine),
                             .trials = refine->trials,
                             .reading_count = refine->reading_count,
                             .has_best = abot_refine_best(refine) != NULL};
    if (refine->next == REFINE_PENDING)
        now.pending_id = refine->history[refine->trials].id;
    for (uint32_t i = 0; i < refine->trials; i++)
        now.falls += refine->history[i].outcome == ABOT_OUTCOME_FELL;
    return abot_sized_write("stats", stats, OLDEST_STATS, &now, sizeof now, error);
}

abot_status abot_refine_get_options(const abot_refine *refine, abot_refine_options *options,
                                    abot_error *error) {
    ABOT_REQUIRE(refine, error);
    return abot_sized_write("options", options, OLDEST_REFINE_OPTIONS, &refine->options,
                            sizeof refine->options, error);
}

abot_status abot_refine_get_goal(const abot_refine *refine, double *goal, size_t reading_count,
                                 abot_error *error) {
    ABOT_REQUIRE(refine, error);
    ABOT_REQUIRE(goal, error);
    ABOT_TRY(abot_check_length("goal", reading_count, refine->reading_count, error));
    memcpy(goal, refine->goal, reading_count * sizeof *goal);
    return ABOT_OK;
}
