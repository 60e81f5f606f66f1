/* What a search tells the caller about itself. */
#include "bayesopt/bayesopt.h"

#define OLDEST_STATS ABOT_SIZE_THROUGH(abot_bayesopt_stats, pending_id)

abot_status abot_bayesopt_show(const abot_bayesopt *b, const abot_bayesopt_record *record,
                               abot_trial *trial, abot_result *result, abot_error *error) {
    bool pending = record == &b->pending;
    uint32_t row = pending ? b->trials : (uint32_t)(record - b->history);
    abot_trial tried = {.row = row,
                        .id = record->id,
                        .predicted = record->predicted,
                        .sd = record->sd,
                        .parameters =
                            pending ? b->pending_parameters : b->parameters + row * b->dimensions};
    if (trial)
        ABOT_TRY(abot_sized_write("trial", trial, OLDEST_TRIAL, &tried, sizeof tried, error));
    if (!result)
        return ABOT_OK;
    abot_result outcome = {.outcome = record->outcome, .score = record->score};
    if (record->outcome == ABOT_OUTCOME_FELL)
        outcome.score = abot_bayesopt_fall_score(b, b->trials);
    return abot_sized_write("result", result, OLDEST_RESULT, &outcome, sizeof outcome, error);
}

abot_status abot_bayesopt_get_best(const abot_bayesopt *bayesopt, abot_trial *trial,
                                   abot_result *result, abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    const abot_bayesopt_record *best = abot_bayesopt_best(bayesopt);
    if (!best)
        return abot_fail(error, ABOT_ERROR_STATE, "the search",
                         "has measured no point that is safe to use");
    return abot_bayesopt_show(bayesopt, best, trial, result, error);
}

abot_status abot_bayesopt_get_trial(const abot_bayesopt *bayesopt, uint32_t index,
                                    abot_trial *trial, abot_result *result, abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    if (index >= bayesopt->trials)
        return abot_fail_argument(error, "index", "must be below the number of trials", index);
    return abot_bayesopt_show(bayesopt, &bayesopt->history[index], trial, result, error);
}

abot_status abot_bayesopt_get_stats(const abot_bayesopt *bayesopt, abot_bayesopt_stats *stats,
                                    abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    abot_bayesopt_stats now = {.stop = (int32_t)abot_bayesopt_stop(bayesopt),
                               .trials = bayesopt->trials,
                               .parameter_count = (uint32_t)bayesopt->dimensions,
                               .has_best = abot_bayesopt_best(bayesopt) != NULL,
                               .pending_id = bayesopt->pending.id};
    for (uint32_t i = 0; i < bayesopt->trials; i++)
        now.falls += bayesopt->history[i].outcome == ABOT_OUTCOME_FELL;
    return abot_sized_write("stats", stats, OLDEST_STATS, &now, sizeof now, error);
}
