/* What the recovery module's files share. */
#ifndef ABOT_RECOVERY_RECOVERY_H
#define ABOT_RECOVERY_RECOVERY_H

#include <adaptbot/recovery.h>

#include "base/sized.h"
#include "base/snapshot.h"
#include "base/trials.h"
#include "recovery/belief.h"
#include "recovery/posterior.h"
#include "recovery/promise.h"

#define OLDEST_RECOVERY_OPTIONS offsetof(abot_recovery_options, max_risk)
#define OLDEST_TRIAL ABOT_SIZE_THROUGH(abot_trial, descriptors)
#define OLDEST_RESULT ABOT_SIZE_THROUGH(abot_result, score)

#define DEFAULT_STOP_RATIO 0.9

/* What was tried and measured. The ledger has the rest. */
typedef struct abot_record {
    uint32_t row;
    double predicted, sd, score;
    /* Not saved, but worked out again by the replay. */
    double risk;
    double mean; /* of the scores of every trial of this row */
} abot_record;

struct abot_recovery {
    /* Fixed at the start. */
    const abot_map *map;
    abot_space space;
    abot_rows rows;
    abot_recovery_options options; /* its prior, if any, is `own_prior` */
    double *own_prior;
    const abot_posterior_kernel *kernel;
    const double *prior; /* with a rehearsal, set only while calibrating */
    double score_unit, signal_sd;
    abot_promise promise; /* set only if the search is judged by it */
    double bad_score;     /* what a fall scores, unless that was predicted anyway */
    bool zero_is_bad;     /* as for a speed, but not for minus a distance */
    bool on_heap;

    /* What a snapshot holds, along with the options and the forbidden rows. */
    abot_ledger ledger;
    abot_record *history;
    abot_record pending, lost; /* each means something only while the ledger has its id */

    /* Follows from the above. */
    abot_posterior posterior;
    abot_belief belief;
    abot_survey survey;
};

extern const abot_snapshot_kind abot_recovery_snapshot;

/* setup.c */

/* Fills in everything up to the options, and gives the bytes that the whole search takes. */
abot_status abot_recovery_plan(abot_recovery *plan, const abot_map *map,
                               const abot_recovery_options *options, size_t *size,
                               abot_error *error);

/* Puts a planned search in memory. Its own prior, if it has one, is yet to be filled. */
abot_recovery *abot_recovery_place(const abot_recovery *plan, void *memory);

/* calibrate.c: works out the rest of what is fixed, once the prior is there. */
void abot_recovery_calibrate(abot_recovery *recovery);

/* search.c: works out the posterior and the survey from the history. */
void abot_recovery_replay(abot_recovery *recovery);

/* Begins another search. It keeps the last `most` setbacks as added results, and forbids only
 * their rows. A setback is a trial that fell, scored under `bar` or was added. */
void abot_recovery_start_again(abot_recovery *recovery, double bar, uint32_t most);

/* belief.c */

void abot_belief_reset(abot_belief *belief);
/* Takes in a trial, before the posterior does. */
void abot_belief_observe(abot_recovery *recovery, const abot_record *record, bool fell);
/* Brings the weights and the mean innovations up to date, for so many trials taken in. */
void abot_belief_weigh(abot_recovery *recovery, uint32_t trials);
/* With a rehearsal, gives every row its mean and variance, once the posterior has the trial. */
void abot_belief_predict(abot_recovery *recovery);
double abot_belief_risk(const abot_recovery *recovery, uint32_t row);

/* The variance of a row's predicted score. */
static inline double abot_recovery_variance(const abot_recovery *r, uint32_t row) {
    return r->belief.table ? r->belief.variances[row]
                           : r->signal_sd * r->signal_sd * r->posterior.variances[row];
}

/* The marks that keep a row from being suggested. */
static inline unsigned abot_recovery_skipped_marks(const abot_recovery *r) {
    return ABOT_ROW_UNUSABLE | ABOT_ROW_RISKY | (r->options.allow_repeats ? 0 : ABOT_ROW_TRIED);
}

static inline bool abot_recovery_is_usable(const abot_recovery *r, uint32_t row) {
    return !(r->posterior.marks[row] & ABOT_ROW_UNUSABLE);
}

/* Whether a trial is pending that ask would give again. */
static inline bool abot_recovery_is_waiting(const abot_recovery *r) {
    return r->ledger.pending_id && abot_recovery_is_usable(r, r->pending.row);
}

/* verdict.c */

bool abot_recovery_judges_by_promise(const abot_recovery_options *options);
/* The first trial of the usable row with the highest mean score, or NULL. */
const abot_record *abot_recovery_best(const abot_recovery *recovery);
abot_stop abot_recovery_stop(const abot_recovery *recovery);

/* report.c: gives a record to the caller, as the trial with this id. */
abot_status abot_recovery_show(const abot_recovery *recovery, const abot_record *record,
                               uint64_t id, abot_trial *trial, abot_error *error);

/* snapshot.c */

/* A snapshot that has been checked through, so that resuming from it cannot fail. */
typedef struct abot_saved_recovery {
    abot_recovery plan;
    size_t size;
    abot_stream state; /* a bookmark, after the options */
} abot_saved_recovery;

/* `rehearsal` may be NULL. */
abot_status abot_recovery_open(const abot_map *map, const abot_rehearsal *rehearsal,
                               const void *snapshot, size_t size, abot_saved_recovery *saved,
                               abot_error *error);
abot_recovery *abot_recovery_resume(abot_saved_recovery *saved, void *memory);

#endif
