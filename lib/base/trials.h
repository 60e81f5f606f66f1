/*
 * The ledger of a search's trials: their ids, which is pending, how each ended, and what undo takes
 * back. It allocates nothing.
 *
 * A search keeps what it tried and measured in an array of its own, with the indices of `entries`.
 * The ledger knows of one pending trial. A search that allows more lists them itself, as
 * bayesopt/pending.c does, and may tell any of them.
 */
#ifndef ABOT_BASE_TRIALS_H
#define ABOT_BASE_TRIALS_H

#include <adaptbot/recovery.h> /* only for abot_outcome, which all searches share */

#include <stdbool.h>

/* A trial that was measured or fell. */
typedef struct abot_entry {
    uint64_t id;
    uint64_t lost_before; /* tells of lost trials since the entry before this one */
    int32_t outcome;
    bool added; /* it was never asked for */
} abot_entry;

/* A new ledger is all zero, but for `entries` and `capacity`. */
typedef struct abot_ledger {
    abot_entry *entries;
    uint32_t count, capacity;
    uint64_t last_id;
    uint64_t pending_id; /* 0 if there is none */
    uint64_t lost_id;    /* set only while the last tell was of this lost trial */
    uint64_t lost_since; /* tells of lost trials since the last entry */
} abot_ledger;

/* What an undo took back. */
typedef enum abot_undone {
    ABOT_UNDONE_LOST,  /* a lost trial: pending again if its tell was the latest, else none is */
    ABOT_UNDONE_ADDED, /* entries[count], which was added; whatever was pending still is */
    ABOT_UNDONE_TOLD   /* entries[count], which is pending again */
} abot_undone;

/* Makes a new trial pending, in place of any other, and gives its id. */
uint64_t abot_ledger_ask(abot_ledger *ledger);

/* Gives up waiting for a trial's result. */
void abot_ledger_withdraw(abot_ledger *ledger, uint64_t id);

/* Checks apart from changes, so that a search can check its own payload between the two. */
abot_status abot_ledger_check_tell(const abot_ledger *ledger, uint64_t id, int32_t outcome,
                                   abot_error *error);
abot_status abot_ledger_check_add(const abot_ledger *ledger, int32_t outcome, abot_error *error);

/* Gives whether it appended an entry, which it does unless the trial was lost. */
bool abot_ledger_tell(abot_ledger *ledger, uint64_t id, int32_t outcome);

/* Appends an entry for a result that was not asked for. */
void abot_ledger_add(abot_ledger *ledger, int32_t outcome);

/* `subject` names the search, in the error for having nothing to undo. */
abot_status abot_ledger_undo(abot_ledger *ledger, const char *subject, abot_undone *undone,
                             abot_error *error);

abot_status abot_ledger_check_index(const abot_ledger *ledger, uint32_t index, abot_error *error);

uint32_t abot_ledger_falls(const abot_ledger *ledger);

/* Whether the last `limit` trials all fell, leaving out those added. A limit of 0 is none. */
bool abot_ledger_keeps_falling(const abot_ledger *ledger, uint64_t limit);

/* For loaders: whether the calls above could have made this ledger (less its entries), or entry. */
bool abot_ledger_is_possible(const abot_ledger *ledger);
bool abot_entry_is_possible(const abot_ledger *ledger, const abot_entry *entry);

#endif
