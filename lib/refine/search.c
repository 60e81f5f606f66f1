/* Ask, tell and undo, and the rules for stopping. */
#include "refine/refine.h"

abot_stop abot_refine_stop(const abot_refine *r) {
    const refine_record *best = abot_refine_best(r);
    if (best && best->distance <= r->options.tolerance)
        return ABOT_STOP_TARGET_REACHED;
    if (r->trials == r->options.max_trials)
        return ABOT_STOP_BUDGET_SPENT;
    return r->next == REFINE_NONE_FOUND ? ABOT_STOP_NOTHING_LEFT : ABOT_STOP_NONE;
}

abot_status abot_refine_ask(abot_refine *refine, abot_refine_model_fn model, void *context,
                            abot_refine_trial *trial, abot_error *error) {
    ABOT_REQUIRE(refine, error);
    ABOT_REQUIRE(model, error);
    ABOT_TRY(abot_sized_check("trial", trial, OLDEST_REFINE_TRIAL, error));
    refine_record *next = &refine->history[refine->trials];
    if (refine->next == REFINE_UNCHOSEN || refine->next == REFINE_NONE_FOUND) {
        /* Having found nothing is not final: the model may accept more by now. */
        abot_stop stop = abot_refine_stop(refine);
        if (stop != ABOT_STOP_NONE && stop != ABOT_STOP_NOTHING_LEFT)
            return ABOT_DONE;
        abot_status status = abot_refine_choose(refine, model, context);
        if (status == ABOT_DONE)
            refine->next = REFINE_NONE_FOUND;
        ABOT_TRY(status);
    }
    if (refine->next != REFINE_PENDING)
        next->id = ++refine->last_id;
    refine->next = REFINE_PENDING;
    return abot_refine_show(refine, next, trial, NULL, error);
}

static abot_status check_tell(const abot_refine *r, uint64_t id, const abot_refine_result *result,
                              abot_error *error) {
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

abot_status abot_refine_tell(abot_refine *refine, uint64_t id, const abot_refine_result *result,
                             abot_error *error) {
    ABOT_REQUIRE(refine, error);
    abot_refine_result told = {0};
    ABOT_TRY(abot_sized_read("result", result, OLDEST_REFINE_RESULT, &told, sizeof told, error));
    ABOT_TRY(check_tell(refine, id, &told, error));

    refine_record *record = &refine->history[refine->trials];
    if (told.outcome == ABOT_OUTCOME_LOST) {
        record->lost++;
        refine->next = REFINE_LOST;
        return ABOT_OK;
    }
    record->outcome = told.outcome;
    if (told.outcome == ABOT_OUTCOME_MEASURED)
        memmove(record->readings, told.readings, refine->reading_count * sizeof *told.readings);
    abot_refine_learn(refine);
    refine->next = REFINE_UNCHOSEN;
    return ABOT_OK;
}

abot_status abot_refine_undo(abot_refine *refine, abot_error *error) {
    ABOT_REQUIRE(refine, error);
    refine_record *next = &refine->history[refine->trials];
    if (next->lost)
        next->lost--;
    else if (refine->trials)
        abot_refine_forget(refine);
    else
        return abot_fail(error, ABOT_ERROR_STATE, "the refinement", "has no tell to undo");
    refine->next = REFINE_PENDING;
    return ABOT_OK;
}
