/*
 * The trials that wait for a result, and the lost ones that wait to be asked for again.
 *
 * With one robot the ledger rules, as in the other searches: an undo withdraws a later trial. In a
 * shared search another robot may be running that trial, so only its own tell ends it, and the
 * ledger's pending id just names the oldest.
 */
#include "bayesopt/bayesopt.h"

static void move(abot_bayesopt *b, uint32_t from, uint32_t to) {
    abot_bayesopt_untold *list = b->untold, moved = list[from];
    if (from < to)
        memmove(list + from, list + from + 1, (to - from) * sizeof *list);
    else
        memmove(list + to + 1, list + to, (from - to) * sizeof *list);
    list[to] = moved;
}

static void reconcile(abot_bayesopt *b) {
    abot_ledger *ledger = &b->ledger;
    if (b->shared) {
        ledger->pending_id = b->pending ? b->untold[0].id : 0;
    } else {
        b->pending = ledger->pending_id != 0;
        b->lost = !b->pending && ledger->lost_id;
        b->untold[0].id = b->pending ? ledger->pending_id : ledger->lost_id;
    }
    ABOT_ASSERT(abot_bayesopt_begun(b) + b->lost <= ledger->capacity);
}

abot_status abot_bayesopt_find_pending(const abot_bayesopt *b, uint64_t id, uint32_t *place,
                                       abot_error *error) {
    for (*place = 0; *place < b->pending; ++*place)
        if (b->untold[*place].id == id)
            return ABOT_OK;
    /* In a shared search the one pending id is another robot's, and must not be suggested. */
    if (b->shared && b->pending)
        return abot_fail_value(error, ABOT_ERROR_STATE, "id", "is not that of any pending trial",
                               (double)id);
    return abot_ledger_check_tell(&b->ledger, id, ABOT_OUTCOME_LOST, error);
}

void abot_bayesopt_begin_trial(abot_bayesopt *b) {
    abot_bayesopt_untold *next = &b->untold[b->pending];
    if (b->lost)
        b->lost--;
    else
        abot_bayesopt_choose(b, next);
    next->id = abot_ledger_ask(&b->ledger);
    b->pending++;
    reconcile(b);
}

void abot_bayesopt_after_tell(abot_bayesopt *b, uint32_t place, bool lost) {
    move(b, place, --b->pending + b->lost);
    b->lost += lost;
    reconcile(b);
}

/* A lost trial holds no place in the budget, so it may have to make way. */
void abot_bayesopt_after_add(abot_bayesopt *b) {
    if (abot_bayesopt_begun(b) + b->lost > b->ledger.capacity)
        move(b, b->pending, b->pending + --b->lost);
    reconcile(b);
}

static void make_pending(abot_bayesopt *b, uint32_t from) {
    uint32_t to = 0;
    while (to < b->pending && b->untold[to].id < b->untold[from].id)
        to++;
    move(b, from, to);
    b->pending++;
}

/* Lost trials are asked for again from the first, and undone from the last. So if any still waits,
 * the last is the one whose tell was undone. */
void abot_bayesopt_after_undo(abot_bayesopt *b, abot_undone undone) {
    if (undone == ABOT_UNDONE_TOLD) {
        if (!b->shared)
            b->pending = b->lost = 0;
        size_t row = b->ledger.count, count = b->domain.count;
        abot_bayesopt_untold *spare = &b->untold[b->pending + b->lost];
        spare->id = b->ledger.entries[row].id;
        spare->record = (abot_bayesopt_record){b->records[row].predicted, b->records[row].sd, 0};
        memcpy(spare->parameters, b->parameters + row * count, count * sizeof *b->parameters);
        make_pending(b, b->pending + b->lost);
    } else if (undone == ABOT_UNDONE_LOST && b->lost) {
        make_pending(b, b->pending + --b->lost);
    }
    reconcile(b);
}
