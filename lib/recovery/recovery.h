/* What the recovery module's files share. */
#ifndef ABOT_RECOVERY_RECOVERY_H
#define ABOT_RECOVERY_RECOVERY_H

#include <adaptbot/recovery.h>

#include "base/sized.h"
#include "base/snapshot.h"
#include "recovery/belief.h"
#include "recovery/posterior.h"

#define OLDEST_RECOVERY_OPTIONS offsetof(abot_recovery_options, max_risk)
#define OLDEST_RESULT ABOT_SIZE_THROUGH(abot_result, score)

typedef struct abot_record {
    uint64_t id; /* 0: no trial */
    uint32_t row;
    int32_t outcome;
    double predicted, sd, score;
    uint64_t lost_before; /* tells of lost trials since the record before this one */
    double risk;          /* not saved, but worked out again by the replay */
} abot_record;

struct abot_recovery {
    /* Fixed at the start. */
    const abot_map *map;
    abot_space space;
    abot_rows rows;
    abot_recovery_options options; /* its prior, if any, points into our memory */
    const abot_posterior_kernel *kernel;
    const double *prior; /* with a rehearsal, set only while calibrating */
    double score_unit, signal_sd;
    double bad_score; /* what a fall scores, unless that was predicted anyway */
    bool zero_is_bad; /* as for a speed, but not for minus a distance */
    bool on_heap;

    /* What a snapshot holds, along with the options and the forbidden rows. */
    abot_record *history;
    uint32_t trials;
    abot_record pending;
    abot_record last_lost; /* set only while the last tell was of this lost trial */
    uint64_t lost_since;   /* tells of lost trials since the last record */
    uint64_t last_id;

    /* Follows from the above. */
    abot_posterior posterior;
    abot_belief belief;
    abot_survey survey;
};

extern const abot_snapshot_kind abot_recovery_snapshot;

/* Fills in everything up to the options, and gives the bytes that the whole search takes. */
abot_status abot_recovery_plan(abot_recovery *plan, const abot_map *map,
                               const abot_recovery_options *options, size_t *size,
                               abot_error *error);

/* Puts a planned search in memory, and says where its prior is to be copied if it has one. */
abot_recovery *abot_recovery_place(const abot_recovery *plan, void *memory, double **prior);

/* Works out the rest of what is fixed, once the prior is there. */
void abot_recovery_calibrate(abot_recovery *recovery);

/* Works out the posterior and the survey from the history. */
void abot_recovery_replay(abot_recovery *recovery);

void abot_belief_reset(abot_belief *belief);
/* Takes in a trial, before the posterior does. */
void abot_belief_observe(abot_recovery *recovery, const abot_record *record);
/* Brings the weights up to date, and with a rehearsal every row's mean and variance. */
void abot_belief_predict(abot_recovery *recovery);
double abot_belief_risk(const abot_recovery *recovery, uint32_t row);

/* The variance of a row's predicted score. */
static inline double abot_recovery_variance(const abot_recovery *r, uint32_t row) {
    return r->belief.table ? r->belief.variances[row]
                           : r->signal_sd * r->signal_sd * r->posterior.variances[row];
}

/* The marks that keep a row from being suggested. */
unsigned abot_recovery_skipped_marks(const abot_recovery *recovery);

const abot_record *abot_recovery_best(const abot_recovery *recovery);
abot_stop abot_recovery_stop(const abot_recovery *recovery);

/* Gives a record to the caller. Either output may be NULL. */
abot_status abot_recovery_show(const abot_recovery *recovery, const abot_record *record,
                               abot_trial *trial, abot_result *result, abot_error *error);

/* A snapshot that has been checked through, so that resuming from it cannot fail. */
typedef struct abot_saved_recovery {
    abot_recovery plan;
    size_t size;
    abot_reader prior, forbidden, history;
} abot_saved_recovery;

/* `rehearsal` may be NULL. */
abot_status abot_recovery_open(const abot_map *map, const abot_rehearsal *rehearsal,
                               const void *snapshot, size_t size, abot_saved_recovery *saved,
                               abot_error *error);
abot_recovery *abot_recovery_resume(abot_saved_recovery *saved, void *memory);

#endif
