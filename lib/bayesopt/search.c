/* Ask, tell, add and undo, and the rules for stopping. */
#include "bayesopt/bayesopt.h"

/* Trials this close, as a share of every range, count as being at one point. */
static const double same_point = 1e-6;

bool abot_bayesopt_was_tried(const abot_bayesopt *b, const double *parameters, bool falls_only) {
    for (size_t i = 0; i < b->trials; i++) {
        if (falls_only && b->history[i].outcome != ABOT_OUTCOME_FELL)
            continue;
        const double *tried = b->parameters + i * b->dimensions;
        size_t d = 0;
        while (d < b->dimensions &&
               fabs(tried[d] - parameters[d]) <= same_point * (b->upper[d] - b->lower[d]))
            d++;
        if (d == b->dimensions)
            return true;
    }
    return false;
}

const abot_bayesopt_record *abot_bayesopt_best(const abot_bayesopt *b) {
    const abot_bayesopt_record *best = NULL;
    for (size_t i = 0; i < b->trials; i++)
        if (b->history[i].outcome == ABOT_OUTCOME_MEASURED &&
            (!best || b->history[i].score > best->score) &&
            !abot_bayesopt_was_tried(b, b->parameters + i * b->dimensions, true))
            best = &b->history[i];
    return best;
}

abot_stop abot_bayesopt_stop(const abot_bayesopt *b) {
    if (b->pending.id)
        return ABOT_STOP_NONE;
    const abot_bayesopt_record *best = b->options.has_target ? abot_bayesopt_best(b) : NULL;
    if (best && best->score >= b->options.target)
        return ABOT_STOP_TARGET_REACHED;
    return b->trials == b->options.max_trials ? ABOT_STOP_BUDGET_SPENT : ABOT_STOP_NONE;
}

abot_status abot_bayesopt_ask(abot_bayesopt *bayesopt, abot_trial *trial, abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    ABOT_TRY(abot_sized_check("trial", trial, OLDEST_TRIAL, error));
    if (abot_bayesopt_stop(bayesopt) != ABOT_STOP_NONE)
        return ABOT_DONE;
    if (!bayesopt->pending.id) {
        /* A lost trial is simply run again. */
        if (!bayesopt->last_lost_id)
            abot_bayesopt_choose(bayesopt);
        bayesopt->last_lost_id = 0;
        bayesopt->pending.id = ++bayesopt->last_id;
    }
    return abot_bayesopt_show(bayesopt, &bayesopt->pending, trial, NULL, error);
}

static abot_status read_result(const abot_result *given, abot_result *result, abot_error *error) {
    *result = (abot_result){0};
    ABOT_TRY(abot_sized_read("result", given, OLDEST_RESULT, result, sizeof *result, error));
    ABOT_TRY(abot_check_choice("outcome", result->outcome, ABOT_OUTCOME_MEASURED, ABOT_OUTCOME_LOST,
                               error));
    if (result->outcome != ABOT_OUTCOME_MEASURED)
        result->score = 0;
    return abot_check_number("score", result->score, error);
}

static void append(abot_bayesopt *b, abot_bayesopt_record record, const double *parameters,
                   const abot_result *result) {
    record.outcome = result->outcome;
    record.score = result->score;
    record.lost_before = b->lost_since;
    memmove(b->parameters + b->trials * b->dimensions, parameters,
            b->dimensions * sizeof *parameters);
    b->history[b->trials++] = record;
    b->lost_since = b->last_lost_id = 0;
    b->model_is_current = false;
}

abot_status abot_bayesopt_tell(abot_bayesopt *bayesopt, uint64_t id, const abot_result *result,
                               abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    if (id == 0 || id != bayesopt->pending.id)
        return abot_fail_value(error, ABOT_ERROR_STATE, "id",
                               bayesopt->pending.id
                                   ? "is not the pending trial's"
                                   : "is not pending: no trial is waiting for a result",
                               (double)id);
    abot_result told;
    ABOT_TRY(read_result(result, &told, error));
    if (told.outcome == ABOT_OUTCOME_LOST) {
        bayesopt->last_lost_id = id;
        bayesopt->lost_since++;
    } else {
        append(bayesopt, bayesopt->pending, bayesopt->pending_parameters, &told);
    }
    bayesopt->pending.id = 0;
    return ABOT_OK;
}

abot_status abot_bayesopt_check_inside(const abot_bayesopt *b, const double *parameters,
                                       abot_error *error) {
    for (size_t d = 0; d < b->dimensions; d++)
        if (!(parameters[d] >= b->lower[d] && parameters[d] <= b->upper[d]))
            return abot_fail_element(error, "parameters", d, "must lie within its bounds",
                                     parameters[d]);
    return ABOT_OK;
}

abot_status abot_bayesopt_add(abot_bayesopt *bayesopt, const double *parameters,
                              size_t parameter_count, const abot_result *result,
                              abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    ABOT_REQUIRE(parameters, error);
    ABOT_TRY(abot_check_length("parameter_count", parameter_count, bayesopt->dimensions, error));
    ABOT_TRY(abot_bayesopt_check_inside(bayesopt, parameters, error));
    abot_result told;
    ABOT_TRY(read_result(result, &told, error));
    if (told.outcome == ABOT_OUTCOME_LOST)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "a lost trial", "has nothing to add");
    if (bayesopt->trials + (bayesopt->pending.id != 0) == bayesopt->options.max_trials)
        return abot_fail_expected(error, ABOT_ERROR_LIMIT, "the number of trials",
                                  "would pass max_trials", bayesopt->options.max_trials + 1.0,
                                  bayesopt->options.max_trials);
    abot_bayesopt_record record = {
        .id = ++bayesopt->last_id, .added = 1, .predicted = NAN, .sd = NAN};
    append(bayesopt, record, parameters, &told);
    return ABOT_OK;
}

abot_status abot_bayesopt_undo(abot_bayesopt *bayesopt, abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    abot_bayesopt *b = bayesopt;
    if (b->lost_since) {
        b->lost_since--;
        if (b->last_lost_id)
            b->pending.id = b->last_lost_id;
        b->last_lost_id = 0;
        return ABOT_OK;
    }
    if (b->trials == 0)
        return abot_fail(error, ABOT_ERROR_STATE, "the search", "has no tell to undo");

    const abot_bayesopt_record *last = &b->history[--b->trials];
    b->lost_since = last->lost_before;
    b->model_is_current = false;
    if (b->fitted_trials > b->trials)
        b->fitted_trials = 0;
    if (!last->added) {
        b->pending =
            (abot_bayesopt_record){.id = last->id, .predicted = last->predicted, .sd = last->sd};
        memcpy(b->pending_parameters, b->parameters + b->trials * b->dimensions,
               b->dimensions * sizeof *b->parameters);
    }
    return ABOT_OK;
}
