/* What a search tells the caller about itself. */
#include "bayesopt/bayesopt.h"

#define OLDEST_STATS ABOT_SIZE_THROUGH(abot_bayesopt_stats, pending_id)

static abot_status show(const abot_bayesopt *b, uint32_t row, uint64_t id,
                        const abot_bayesopt_record *record, abot_trial *trial, abot_error *error) {
    abot_trial tried = {.row = row,
                        .id = id,
                        .predicted = record->predicted,
                        .sd = record->sd,
                        .parameters = abot_bayesopt_parameters(b, row)};
    return abot_sized_write("trial", trial, OLDEST_TRIAL, &tried, sizeof tried, error);
}

static abot_status show_told(const abot_bayesopt *b, uint32_t row, double score, abot_trial *trial,
                             abot_result *result, abot_error *error) {
    if (trial)
        ABOT_TRY(show(b, row, b->ledger.entries[row].id, &b->records[row], trial, error));
    if (!result)
        return ABOT_OK;
    abot_result told = {.outcome = b->ledger.entries[row].outcome, .score = score};
    return abot_sized_write("result", result, OLDEST_RESULT, &told, sizeof told, error);
}

abot_status abot_bayesopt_get_best(const abot_bayesopt *bayesopt, abot_trial *trial,
                                   abot_result *result, abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    abot_bayesopt_winner best = abot_bayesopt_best(bayesopt);
    if (!best.exists)
        return abot_fail(error, ABOT_ERROR_STATE, "the search",
                         bayesopt->options.constraint_count
                             ? "has measured no feasible point"
                             : "has measured no point that is safe to use");
    return show_told(bayesopt, best.trial, best.score, trial, result, error);
}

abot_status abot_bayesopt_get_trial(const abot_bayesopt *bayesopt, uint32_t index,
                                    abot_trial *trial, abot_result *result, abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    ABOT_TRY(abot_ledger_check_index(&bayesopt->ledger, index, error));
    double score = abot_bayesopt_fell(bayesopt, index)
                       ? abot_bayesopt_fall_score(bayesopt, bayesopt->ledger.count)
                       : bayesopt->records[index].score;
    return show_told(bayesopt, index, score, trial, result, error);
}

abot_status abot_bayesopt_get_pending(const abot_bayesopt *bayesopt, uint32_t index,
                                      abot_trial *trial, abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    if (index >= bayesopt->pending)
        return abot_fail_argument(error, "index", "must be below the number of pending trials",
                                  index);
    const abot_bayesopt_untold *pending = &bayesopt->untold[index];
    return show(bayesopt, bayesopt->ledger.count + index, pending->id, &pending->record, trial,
                error);
}

abot_status abot_bayesopt_get_constraints(const abot_bayesopt *bayesopt, uint32_t index,
                                          double *constraints, size_t constraint_count,
                                          abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    ABOT_TRY(abot_ledger_check_index(&bayesopt->ledger, index, error));
    ABOT_TRY(abot_check_length("constraints", constraint_count, bayesopt->options.constraint_count,
                               error));
    if (constraint_count)
        ABOT_REQUIRE(constraints, error);
    const double *told = abot_bayesopt_constraints(bayesopt, index);
    for (size_t c = 0; c < constraint_count; c++)
        constraints[c] = abot_bayesopt_fell(bayesopt, index) ? NAN : told[c];
    return ABOT_OK;
}

abot_status abot_bayesopt_get_stats(const abot_bayesopt *bayesopt, abot_bayesopt_stats *stats,
                                    abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    abot_stop stop = bayesopt->pending ? ABOT_STOP_NONE : abot_bayesopt_stop(bayesopt);
    abot_bayesopt_stats now = {.stop = (int32_t)stop,
                               .trials = bayesopt->ledger.count,
                               .falls = abot_ledger_falls(&bayesopt->ledger),
                               .parameter_count = (uint32_t)bayesopt->domain.count,
                               .has_best = abot_bayesopt_best(bayesopt).exists,
                               .pending_id = bayesopt->ledger.pending_id,
                               .pending = bayesopt->pending};
    for (uint32_t i = 0; i < now.trials; i++)
        now.feasible += abot_bayesopt_is_feasible(bayesopt, i);
    return abot_sized_write("stats", stats, OLDEST_STATS, &now, sizeof now, error);
}
