/* Ask, tell and undo, and the rules for stopping. */
#include "refinement/refinement.h"

abot_stop abot_refinement_stop(const abot_refinement *r) {
    const refine_record *best = abot_refinement_best(r);
    if (best && best->distance <= r->options.tolerance)
        return ABOT_STOP_TARGET_REACHED;
    if (r->trials == r->options.max_trials)
        return ABOT_STOP_BUDGET_SPENT;
    return r->next == REFINE_NONE_FOUND ? ABOT_STOP_NOTHING_LEFT : ABOT_STOP_NONE;
}

abot_status abot_refinement_ask(abot_refinement *refinement, abot_refinement_model_fn model,
                                void *context, abot_refinement_trial *trial, abot_error *error) {
    ABOT_REQUIRE(refinement, error);
    ABOT_REQUIRE(model, error);
    ABOT_TRY(abot_sized_check("trial", trial, OLDEST_REFINE_TRIAL, error));
    refine_record *next = &refinement->history[refinement->trials];
    if (refinement->next == REFINE_UNCHOSEN || refinement->next == REFINE_NONE_FOUND) {
        /* Having found nothing is not final: the model may accept more by now. */
        abot_stop stop = abot_refinement_stop(refinement);
        if (stop != ABOT_STOP_NONE && stop != ABOT_STOP_NOTHING_LEFT)
            return ABOT_DONE;
        abot_status status = abot_refinement_choose(refinement, model, context);
        if (status == ABOT_DONE)
            refinement->next = REFINE_NONE_FOUND;
        ABOT_TRY(status);
    }
    if (refinement->next != REFINE_PENDING)
        next->id = ++refinement->last_id;
    refinement->next = REFINE_PENDING;
    return abot_refinement_show(refinement, next, trial, NULL, error);
}

static abot_status check_tell(const abot_refinement *r, uint64_t id,
                              const abot_refinement_result *result, abot_error *error) {
    if (r->next != REFINE_PENDING)
        return abot_fail_value(error, ABOT_ERROR_STATE, "id",
                               "is not pending: no trial is waiting for a result", (double)id);
    if (id != r->history[r->trials].id)
        return abot_fail_expected(error, ABOT_ERROR_STATE, "id", "is not the pending trial's",
                                  (double)id, (double)r->history[r->trials].id);
    ABOT_TRY(abot_check_padding("result", result->padding, error));
    ABOT_TRY(abot_check_choice("outcome", result->outcome, ABOT_OUTCOME_MEASURED, ABOT_OUTCOME_LOST,
                               error));
    if (result->outcome != ABOT_OUTCOME_MEASURED)
        return ABOT_OK;
    const double *readings = result->readings;
    ABOT_REQUIRE(readings, error);
    ABOT_TRY(abot_check_length("readings", result->reading_count, r->reading_count, error));
    return abot_check_numbers("readings", readings, r->reading_count, error);
}

abot_status abot_refinement_tell(abot_refinement *refinement, uint64_t id,
                                 const abot_refinement_result *result, abot_error *error) {
    ABOT_REQUIRE(refinement, error);
    abot_refinement_result told = {0};
    ABOT_TRY(abot_sized_read("result", result, OLDEST_REFINE_RESULT, &told, sizeof told, error));
    ABOT_TRY(check_tell(refinement, id, &told, error));

    refine_record *record = &refinement->history[refinement->trials];
    if (told.outcome == ABOT_OUTCOME_LOST) {
        record->lost++;
        refinement->next = REFINE_LOST;
        return ABOT_OK;
    }
    record->outcome = told.outcome;
    if (told.outcome == ABOT_OUTCOME_MEASURED)
        memmove(record->readings, told.readings, refinement->reading_count * sizeof *told.readings);
    abot_refinement_learn(refinement);
    refinement->next = REFINE_UNCHOSEN;
    return ABOT_OK;
}

abot_status abot_refinement_undo(abot_refinement *refinement, abot_error *error) {
    ABOT_REQUIRE(refinement, error);
    refine_record *next = &refinement->history[refinement->trials];
    if (next->lost)
        next->lost--;
    else if (refinement->trials)
        abot_refinement_forget(refinement);
    else
        return abot_fail(error, ABOT_ERROR_STATE, "the refinement", "has no tell to undo");
    refinement->next = REFINE_PENDING;
    return ABOT_OK;
}
