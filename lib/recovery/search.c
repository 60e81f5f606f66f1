/* Ask, tell, add, undo and forbid. */
#include "recovery/recovery.h"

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

/* Gives every trial of this one's row, up to this one, the mean of their scores. */
static void average_repeats(abot_recovery *r, abot_record *latest) {
    double sum = 0, count = 0;
    for (abot_record *record = r->history; record <= latest; record++)
        if (record->row == latest->row)
            sum += record->score, count++;
    for (abot_record *record = r->history; record <= latest; record++)
        if (record->row == latest->row)
            record->mean = sum / count;
}

static void learn(abot_recovery *r, uint32_t index) {
    ABOT_ASSERT(index == r->posterior.observations);
    abot_record *record = &r->history[index];
    bool fell = r->ledger.entries[index].outcome == ABOT_OUTCOME_FELL;
    record->risk = abot_belief_risk(r, record->row);
    average_repeats(r, record);
    abot_belief_observe(r, record, fell);
    abot_belief_weigh(r, index + 1);
    r->kernel->observe(&r->posterior, record->row, record->score, r->belief.mean_score_innovations);
    abot_belief_predict(r);
    r->posterior.marks[record->row] |= fell ? ABOT_ROW_FELL : ABOT_ROW_TRIED;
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
    abot_belief_weigh(r, 0);
    abot_belief_predict(r);
    for (uint32_t i = 0; i < r->ledger.count; i++)
        learn(r, i);
    survey(r);
}

static bool is_setback(const abot_recovery *r, uint32_t index, double bar) {
    const abot_entry *entry = &r->ledger.entries[index];
    return entry->added || entry->outcome == ABOT_OUTCOME_FELL || r->history[index].score < bar;
}

void abot_recovery_start_again(abot_recovery *r, double bar, uint32_t most) {
    const abot_ledger old = r->ledger;
    uint32_t first = old.count;
    for (uint32_t found = 0; first > 0 && found < most;)
        found += is_setback(r, --first, bar);

    r->ledger = (abot_ledger){.entries = old.entries, .capacity = old.capacity};
    for (uint32_t i = first; i < old.count; i++)
        if (is_setback(r, i, bar)) {
            r->history[r->ledger.count] = r->history[i];
            abot_ledger_add(&r->ledger, old.entries[i].outcome);
        }
    memset(r->posterior.marks, 0, r->posterior.rows);
    for (uint32_t i = 0; i < r->ledger.count; i++)
        r->posterior.marks[r->history[i].row] = ABOT_ROW_FORBIDDEN;
    abot_recovery_replay(r);
}

static abot_record predict_row(const abot_recovery *r, uint32_t row) {
    return (abot_record){.row = row,
                         .predicted = r->posterior.means[row],
                         .sd = sqrt(abot_recovery_variance(r, row))};
}

abot_status abot_recovery_ask(abot_recovery *recovery, abot_trial *trial, abot_error *error) {
    ABOT_REQUIRE(recovery, error);
    ABOT_REQUIRE(trial, error);
    abot_ledger *ledger = &recovery->ledger;
    if (abot_recovery_stop(recovery) != ABOT_STOP_NONE) {
        abot_ledger_withdraw(ledger, ledger->pending_id);
        return ABOT_DONE;
    }
    ABOT_TRY(abot_sized_check("trial", trial, OLDEST_TRIAL, error));
    if (!abot_recovery_is_waiting(recovery)) {
        recovery->pending = predict_row(recovery, recovery->survey.next_row);
        abot_ledger_ask(ledger);
    }
    recovery->pending.risk = abot_belief_risk(recovery, recovery->pending.row);
    return abot_recovery_show(recovery, &recovery->pending, ledger->pending_id, trial, error);
}

static double fall_score(const abot_recovery *r, double predicted) {
    if (r->options.fall_mode == ABOT_FALL_FIXED)
        return r->options.fall_score;
    if (r->belief.table)
        return r->bad_score; /* as in the table, or a fall would count against
                                the hypotheses that predicted it */
    return fmax(predicted > r->bad_score ? r->bad_score : predicted - r->score_unit, -ABOT_LARGEST);
}

static abot_status check_score(const abot_result *result, abot_error *error) {
    bool measured = result->outcome == ABOT_OUTCOME_MEASURED;
    return measured ? abot_check_number("score", result->score, error) : ABOT_OK;
}

/* Stores and learns the record of the ledger's newest entry. */
static void append(abot_recovery *r, abot_record record, const abot_result *result) {
    bool fell = result->outcome == ABOT_OUTCOME_FELL;
    record.score = fell ? fall_score(r, record.predicted) : result->score;
    r->history[r->ledger.count - 1] = record;
    learn(r, r->ledger.count - 1);
    survey(r);
}

abot_status abot_recovery_tell(abot_recovery *recovery, uint64_t id, const abot_result *result,
                               abot_error *error) {
    ABOT_REQUIRE(recovery, error);
    abot_result told = {0};
    ABOT_TRY(abot_sized_read("result", result, OLDEST_RESULT, &told, sizeof told, error));
    ABOT_TRY(abot_ledger_check_tell(&recovery->ledger, id, told.outcome, error));
    ABOT_TRY(check_score(&told, error));
    if (abot_ledger_tell(&recovery->ledger, id, told.outcome))
        append(recovery, recovery->pending, &told);
    else
        recovery->lost = recovery->pending;
    return ABOT_OK;
}

abot_status abot_recovery_add(abot_recovery *recovery, uint32_t row, const abot_result *result,
                              abot_error *error) {
    ABOT_REQUIRE(recovery, error);
    if (row >= recovery->rows.count)
        return abot_fail_argument(error, "row", "is past the map's last", row);
    abot_result told = {0};
    ABOT_TRY(abot_sized_read("result", result, OLDEST_RESULT, &told, sizeof told, error));
    ABOT_TRY(abot_ledger_check_add(&recovery->ledger, told.outcome, error));
    ABOT_TRY(check_score(&told, error));
    abot_ledger_add(&recovery->ledger, told.outcome);
    append(recovery, predict_row(recovery, row), &told);
    return ABOT_OK;
}

abot_status abot_recovery_undo(abot_recovery *recovery, abot_error *error) {
    ABOT_REQUIRE(recovery, error);
    abot_undone undone = ABOT_UNDONE_LOST;
    ABOT_TRY(abot_ledger_undo(&recovery->ledger, "the recovery", &undone, error));
    if (undone == ABOT_UNDONE_LOST) {
        recovery->pending = recovery->lost;
        return ABOT_OK;
    }
    if (undone == ABOT_UNDONE_TOLD)
        recovery->pending = recovery->history[recovery->ledger.count];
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
