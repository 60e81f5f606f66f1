/*
 * What the bayesopt module's files share. A `point` lies in the unit cube; `parameters` are the
 * caller's.
 */
#ifndef ABOT_BAYESOPT_BAYESOPT_H
#define ABOT_BAYESOPT_BAYESOPT_H

#include <adaptbot/bayesopt.h>

#include "base/sized.h"
#include "base/snapshot.h"

#define OLDEST_TRIAL ABOT_SIZE_THROUGH(abot_trial, descriptors)
#define OLDEST_RESULT ABOT_SIZE_THROUGH(abot_result, score)

enum {
    ABOT_BAYESOPT_CHUNK = 64,  /* points given to the model at once */
    ABOT_BAYESOPT_CLIMBERS = 8 /* points that climb the acquisition function side by side */
};

typedef struct abot_bayesopt_record {
    uint64_t id;
    int32_t outcome;
    uint32_t added; /* 1 if it was never asked for */
    double predicted, sd, score;
    uint64_t lost_before; /* tells of lost trials since the record before this one */
} abot_bayesopt_record;

struct abot_bayesopt {
    /* What a snapshot holds. */
    abot_bayesopt_options options;
    size_t dimensions;
    double *lower, *upper;
    abot_bayesopt_record *history;
    double *parameters; /* a row for each record */
    uint32_t trials;
    abot_bayesopt_record pending; /* its id is 0 if there is none */
    double *pending_parameters;
    uint64_t last_lost_id; /* set only while `pending` is otherwise that of a lost trial */
    uint64_t lost_since;   /* tells of lost trials since the last record */
    uint64_t last_id;

    /* Follows from the above, and is worked out when needed. */
    abot_gp *gp;
    bool model_is_current;
    uint32_t fitted_trials;        /* how many trials the hyperparameters come from */
    double score_zero, score_unit; /* the model learns (score - zero) / unit */

    /* Scratch. */
    double *points, *values; /* a row and a number for each trial, and at least a chunk */
    double *lengths;
    double *climbing; /* four rows for each climber */
    uint32_t *strata; /* one for each initial trial */
};

extern const abot_snapshot_kind abot_bayesopt_snapshot;

abot_status abot_bayesopt_check_inside(const abot_bayesopt *b, const double *parameters,
                                       abot_error *error);
void abot_bayesopt_to_point(const abot_bayesopt *b, const double *parameters, double *point);

/* What the model learns from a fall, going by the first `trials`. */
double abot_bayesopt_fall_score(const abot_bayesopt *b, uint32_t trials);

void abot_bayesopt_update_model(abot_bayesopt *b);

/* Gives the current model's predictions at points, in its own units. */
void abot_bayesopt_consult(const abot_bayesopt *b, abot_gp_query query);

/* Sets the pending trial's parameters and prediction. */
void abot_bayesopt_choose(abot_bayesopt *b);

/* Whether a trial has been made at these parameters, or all but. */
bool abot_bayesopt_was_tried(const abot_bayesopt *b, const double *parameters, bool falls_only);

const abot_bayesopt_record *abot_bayesopt_best(const abot_bayesopt *b);
abot_stop abot_bayesopt_stop(const abot_bayesopt *b);

/* Gives a record, or the pending trial, to the caller. Either output may be NULL. */
abot_status abot_bayesopt_show(const abot_bayesopt *b, const abot_bayesopt_record *record,
                               abot_trial *trial, abot_result *result, abot_error *error);

#endif
