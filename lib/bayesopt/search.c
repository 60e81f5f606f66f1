/* Ask, tell, add and undo. */
#include "bayesopt/bayesopt.h"

static abot_status ask(abot_bayesopt *bayesopt, bool another, abot_trial *trial,
                       abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    ABOT_TRY(abot_sized_check("trial", trial, OLDEST_TRIAL, error));
    if (bayesopt->pending && !another)
        return abot_bayesopt_get_pending(bayesopt, 0, trial, error);
    if (abot_bayesopt_stop(bayesopt) != ABOT_STOP_NONE)
        return ABOT_DONE;
    bayesopt->shared |= another;
    abot_bayesopt_begin_trial(bayesopt);
    return abot_bayesopt_get_pending(bayesopt, bayesopt->pending - 1, trial, error);
}

abot_status abot_bayesopt_ask(abot_bayesopt *bayesopt, abot_trial *trial, abot_error *error) {
    return ask(bayesopt, false, trial, error);
}

abot_status abot_bayesopt_ask_another(abot_bayesopt *bayesopt, abot_trial *trial,
                                      abot_error *error) {
    return ask(bayesopt, true, trial, error);
}

static abot_status read_result(const abot_bayesopt *b, const abot_result *given,
                               const double *constraints, size_t constraint_count,
                               abot_result *result, abot_error *error) {
    *result = (abot_result){0};
    ABOT_TRY(abot_sized_read("result", given, OLDEST_RESULT, result, sizeof *result, error));
    if (result->outcome != ABOT_OUTCOME_MEASURED) {
        result->score = 0;
        return ABOT_OK;
    }
    ABOT_TRY(abot_check_number("score", result->score, error));
    ABOT_TRY(
        abot_check_length("constraints", constraint_count, b->options.constraint_count, error));
    if (constraint_count)
        ABOT_REQUIRE(constraints, error);
    return abot_check_numbers("constraints", constraints, constraint_count, error);
}

/* Fills in the ledger's newest entry. The parameters may be a past trial's own. */
static void record(abot_bayesopt *b, abot_bayesopt_record told, const double *parameters,
                   const double *constraints) {
    size_t row = b->ledger.count - 1;
    bool measured = constraints && !abot_bayesopt_fell(b, row);
    b->records[row] = told;
    memmove(abot_bayesopt_parameters(b, row), parameters, b->domain.count * sizeof *parameters);
    for (size_t c = 0; c < b->options.constraint_count; c++)
        abot_bayesopt_constraints(b, row)[c] = measured ? constraints[c] : 0;
    b->models_are_current = false;
}

abot_status abot_bayesopt_tell_constrained(abot_bayesopt *bayesopt, uint64_t id,
                                           const abot_result *result, const double *constraints,
                                           size_t constraint_count, abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    abot_bayesopt *b = bayesopt;
    uint32_t place;
    abot_result told;
    ABOT_TRY(abot_bayesopt_find_pending(b, id, &place, error));
    ABOT_TRY(read_result(b, result, constraints, constraint_count, &told, error));
    ABOT_TRY(abot_ledger_check_tell(&b->ledger, b->ledger.pending_id, told.outcome, error));
    const abot_bayesopt_untold *trial = &b->untold[place];
    if (abot_ledger_tell(&b->ledger, id, told.outcome))
        record(b, (abot_bayesopt_record){trial->record.predicted, trial->record.sd, told.score},
               trial->parameters, constraints);
    abot_bayesopt_after_tell(b, place, told.outcome == ABOT_OUTCOME_LOST);
    return ABOT_OK;
}

abot_status abot_bayesopt_tell(abot_bayesopt *bayesopt, uint64_t id, const abot_result *result,
                               abot_error *error) {
    return abot_bayesopt_tell_constrained(bayesopt, id, result, NULL, 0, error);
}

abot_status abot_bayesopt_add_constrained(abot_bayesopt *bayesopt, const double *parameters,
                                          size_t parameter_count, const abot_result *result,
                                          const double *constraints, size_t constraint_count,
                                          abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    ABOT_REQUIRE(parameters, error);
    abot_bayesopt *b = bayesopt;
    ABOT_TRY(abot_check_length("parameter_count", parameter_count, b->domain.count, error));
    ABOT_TRY(abot_domain_check_trial(&b->domain, parameters, error));
    abot_result told;
    ABOT_TRY(read_result(b, result, constraints, constraint_count, &told, error));
    /* The ledger keeps room for one pending trial, and the others need it too. */
    abot_ledger crowded = b->ledger;
    crowded.count += b->pending ? b->pending - 1 : 0;
    ABOT_TRY(abot_ledger_check_add(&crowded, told.outcome, error));
    abot_ledger_add(&b->ledger, told.outcome);
    record(b, (abot_bayesopt_record){NAN, NAN, told.score}, parameters, constraints);
    abot_bayesopt_after_add(b);
    return ABOT_OK;
}

abot_status abot_bayesopt_add(abot_bayesopt *bayesopt, const double *parameters,
                              size_t parameter_count, const abot_result *result,
                              abot_error *error) {
    return abot_bayesopt_add_constrained(bayesopt, parameters, parameter_count, result, NULL, 0,
                                         error);
}

abot_status abot_bayesopt_undo(abot_bayesopt *bayesopt, abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    abot_bayesopt *b = bayesopt;
    abot_undone undone;
    ABOT_TRY(abot_ledger_undo(&b->ledger, "the search", &undone, error));
    abot_bayesopt_after_undo(b, undone);
    b->models_are_current = false;
    if (b->fitted_trials > b->ledger.count)
        b->fitted_trials = 0;
    return ABOT_OK;
}
