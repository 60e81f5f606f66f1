/* Ask, tell, undo and forbid, and the rules for stopping. */
#include "recovery/recovery.h"

unsigned abot_recovery_skipped_marks(const abot_recovery *r) {
    return ABOT_ROW_UNUSABLE | ABOT_ROW_RISKY | (r->options.allow_repeats ? 0 : ABOT_ROW_TRIED);
}

static void mark_risky_rows(abot_recovery *r) {
    unsigned char *marks = r->posterior.marks;
    for (uint32_t row = 0; row < r->rows.count; row++) {
        marks[row] &= (unsigned char)~ABOT_ROW_RISKY;
        if (abot_belief_risk(r, row) > r->options.max_risk)
            marks[row] |= ABOT_ROW_RISKY;
    }
}

/* Done after every change, so that asking costs nothing. */
static void survey(abot_recovery *r) {
    if (r->options.max_risk < 1)
        mark_risky_rows(r);
    /* The posterior's own variances are shares of the signal's. */
    bool rehearsed = r->belief.table;
    r->survey = r->kernel->survey(
        &r->posterior, rehearsed ? r->belief.variances : r->posterior.variances,
        r->options.kappa * (rehearsed ? 1 : r->signal_sd), abot_recovery_skipped_marks(r));
}

static void learn(abot_recovery *r, abot_record *record) {
    record->risk = abot_belief_risk(r, record->row);
    abot_belief_observe(r, record);
    r->kernel->observe(&r->posterior, record->row, record->score);
    abot_belief_predict(r);
    r->posterior.marks[record->row] |=
        record->outcome == ABOT_OUTCOME_FELL ? ABOT_ROW_FELL : ABOT_ROW_TRIED;
}

/* Subtracting an observation would leave rounding behind; starting again gives the same bits. */
void abot_recovery_replay(abot_recovery *r) {
    abot_posterior *p = &r->posterior;
    p->observations = 0;
    for (uint32_t row = 0; row < p->padded_rows; row++) {
        p->means[row] = r->prior && row < p->rows ? r->prior[row] : 0;
        p->variances[row] = 1;
    }
    for (uint32_t row = 0; row < p->rows; row++)
        p->marks[row] &= ABOT_ROW_FORBIDDEN;
    abot_belief_reset(&r->belief);
    abot_belief_predict(r);
    for (uint32_t i = 0; i < r->trials; i++)
        learn(r, &r->history[i]);
    survey(r);
}

static bool is_usable(const abot_recovery *r, uint32_t row) {
    return !(r->posterior.marks[row] & ABOT_ROW_UNUSABLE);
}

static bool has_usable_pending(const abot_recovery *r) {
    return r->pending.id && is_usable(r, r->pending.row);
}

const abot_record *abot_recovery_best(const abot_recovery *r) {
    const abot_record *best = NULL;
    for (const abot_record *record = r->history; record < r->history + r->trials; record++)
        if (is_usable(r, record->row) && (!best || record->score > best->score))
            best = record;
    return best;
}

static bool is_good_enough(const abot_recovery *r, double score) {
    /* A stuck robot soon predicts nothing better than standing still. That is no success. */
    if (r->options.stop_ratio == 0 || (r->zero_is_bad && score <= 0))
        return false;
    /* With every row over the bound on risk, there is no prediction to compare it with. */
    if (isinf(r->survey.best_mean))
        return false;
    /* A few trials leave a rehearsal torn between hypotheses, whose best rows average out low. */
    double best = r->survey.best_mean, ratio = r->options.stop_ratio;
    if (r->belief.table)
        best = fmax(best, r->survey.next_bound);
    /* The margin lies below the best prediction whatever its sign. */
    return score >= best * (best < 0 ? 2 - ratio : ratio);
}

static bool has_risky_candidate(const abot_recovery *r) {
    for (uint32_t row = 0; row < r->rows.count; row++)
        if ((r->posterior.marks[row] & abot_recovery_skipped_marks(r)) == ABOT_ROW_RISKY)
            return true;
    return false;
}

abot_stop abot_recovery_stop(const abot_recovery *r) {
    if (has_usable_pending(r))
        return ABOT_STOP_NONE;
    const abot_record *best = abot_recovery_best(r);
    if (best && r->options.has_target && best->score >= r->options.target)
        return ABOT_STOP_TARGET_REACHED;
    if (best && is_good_enough(r, best->score))
        return ABOT_STOP_GOOD_ENOUGH;
    if (r->trials == r->options.max_trials)
        return ABOT_STOP_BUDGET_SPENT;
    if (r->survey.next_row != ABOT_NO_ROW)
        return ABOT_STOP_NONE;
    return has_risky_candidate(r) ? ABOT_STOP_TOO_RISKY : ABOT_STOP_NOTHING_LEFT;
}

static abot_status show_untold(const abot_recovery *r, abot_record record, abot_trial *trial,
                               abot_error *error) {
    record.risk = abot_belief_risk(r, record.row);
    return abot_recovery_show(r, &record, trial, NULL, error);
}

abot_status abot_recovery_ask(abot_recovery *recovery, abot_trial *trial, abot_error *error) {
    ABOT_REQUIRE(recovery, error);
    ABOT_REQUIRE(trial, error);
    if (has_usable_pending(recovery))
        return show_untold(recovery, recovery->pending, trial, error);
    if (abot_recovery_stop(recovery) != ABOT_STOP_NONE) {
        recovery->pending = (abot_record){0};
        return ABOT_DONE;
    }

    uint32_t row = recovery->survey.next_row;
    abot_record next = {.id = recovery->last_id + 1,
                        .row = row,
                        .predicted = recovery->posterior.means[row],
                        .sd = sqrt(abot_recovery_variance(recovery, row))};
    ABOT_TRY(show_untold(recovery, next, trial, error));
    recovery->pending = next;
    recovery->last_id = next.id;
    return ABOT_OK;
}

static abot_status check_tell(const abot_recovery *r, uint64_t id, const abot_result *result,
                              abot_error *error) {
    if (!r->pending.id)
        return abot_fail_value(error, ABOT_ERROR_STATE, "id",
                               "is not pending: no trial is waiting for a result", (double)id);
    if (id != r->pending.id)
        return abot_fail_expected(error, ABOT_ERROR_STATE, "id", "is not the pending trial's",
                                  (double)id, (double)r->pending.id);
    ABOT_TRY(abot_check_choice("outcome", result->outcome, ABOT_OUTCOME_MEASURED, ABOT_OUTCOME_LOST,
                               error));
    if (result->outcome == ABOT_OUTCOME_MEASURED)
        return abot_check_number("score", result->score, error);
    return ABOT_OK;
}

static double fall_score(const abot_recovery *r, double predicted) {
    if (r->options.fall_mode == ABOT_FALL_FIXED)
        return r->options.fall_score;
    if (r->belief.table)
        return r->bad_score; /* as in the table, or a fall would count against its foretellers */
    return fmax(predicted > r->bad_score ? r->bad_score : predicted - r->score_unit, -ABOT_LARGEST);
}

abot_status abot_recovery_tell(abot_recovery *recovery, uint64_t id, const abot_result *result,
                               abot_error *error) {
    ABOT_REQUIRE(recovery, error);
    abot_result told = {0};
    ABOT_TRY(abot_sized_read("result", result, OLDEST_RESULT, &told, sizeof told, error));
    ABOT_TRY(check_tell(recovery, id, &told, error));

    abot_record record = recovery->pending;
    recovery->pending = recovery->last_lost = (abot_record){0};
    if (told.outcome == ABOT_OUTCOME_LOST) {
        recovery->last_lost = record;
        recovery->lost_since++;
        return ABOT_OK;
    }
    record.outcome = told.outcome;
    record.score =
        told.outcome == ABOT_OUTCOME_FELL ? fall_score(recovery, record.predicted) : told.score;
    record.lost_before = recovery->lost_since;
    recovery->lost_since = 0;
    recovery->history[recovery->trials] = record;
    learn(recovery, &recovery->history[recovery->trials++]);
    survey(recovery);
    return ABOT_OK;
}

abot_status abot_recovery_undo(abot_recovery *recovery, abot_error *error) {
    ABOT_REQUIRE(recovery, error);
    if (recovery->lost_since) {
        recovery->lost_since--;
        recovery->pending = recovery->last_lost;
        recovery->last_lost = (abot_record){0};
        return ABOT_OK;
    }
    if (recovery->trials == 0)
        return abot_fail(error, ABOT_ERROR_STATE, "the recovery", "has no tell to undo");

    const abot_record *last = &recovery->history[--recovery->trials];
    recovery->lost_since = last->lost_before;
    recovery->pending = (abot_record){
        .id = last->id, .row = last->row, .predicted = last->predicted, .sd = last->sd};
    abot_recovery_replay(recovery);
    return ABOT_OK;
}

abot_status abot_recovery_forbid(abot_recovery *recovery, const uint32_t *rows, size_t count,
                                 abot_error *error) {
    ABOT_REQUIRE(recovery, error);
    if (count)
        ABOT_REQUIRE(rows, error);
    for (size_t i = 0; i < count; i++)
        if (rows[i] >= recovery->rows.count)
            return abot_fail_element(error, "rows", i, "is past the map's last row", rows[i]);
    for (size_t i = 0; i < count; i++)
        recovery->posterior.marks[rows[i]] |= ABOT_ROW_FORBIDDEN;
    survey(recovery);
    return ABOT_OK;
}
