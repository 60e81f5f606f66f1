/* What the bayesopt module's files share. */
#ifndef ABOT_BAYESOPT_BAYESOPT_H
#define ABOT_BAYESOPT_BAYESOPT_H

#include "base/sized.h"
#include "base/trials.h"
#include "bayesopt/domain.h"

#define OLDEST_TRIAL ABOT_SIZE_THROUGH(abot_trial, descriptors)
#define OLDEST_RESULT ABOT_SIZE_THROUGH(abot_result, score)

enum {
    ABOT_BAYESOPT_CHUNK = 64, /* points given to a model at once */
    ABOT_BAYESOPT_STARTS = 8, /* points that climb the acquisition function side by side */
    ABOT_BAYESOPT_MAX_NOTES = 1000000
};

typedef struct abot_bayesopt_record {
    double predicted, sd, score;
} abot_bayesopt_record;

/* A trial that is pending, or was lost and so is to be asked for again. */
typedef struct abot_bayesopt_untold {
    uint64_t id;
    abot_bayesopt_record record;
    double *parameters; /* a row that stays where it is, since the caller may be reading it */
} abot_bayesopt_untold;

/* Of the score, or of a constraint. It learns (value − zero) / unit. */
typedef struct abot_bayesopt_model {
    abot_gp *gp;
    double zero, unit, signal_variance;
    double noise; /* of a measurement. The gp's own is 0, so that a pending trial can have none */
} abot_bayesopt_model;

struct abot_bayesopt {
    /* What a snapshot holds. */
    abot_bayesopt_options options;
    abot_domain domain;
    abot_ledger ledger;
    abot_bayesopt_record *records;    /* one for each entry of the ledger */
    double *parameters, *constraints; /* a row of each for each */
    abot_bayesopt_untold *untold;     /* the pending by id, then the lost in turn, then spares */
    uint32_t pending, lost;
    bool shared; /* among robots: ask_another has given a trial */

    /* Follows from the above, and is worked out when needed. */
    abot_bayesopt_model *models; /* the score's, then each constraint's */
    abot_bayesopt_model rival;   /* of the score, away from the best trials: see rival.c */
    bool models_are_current;
    uint32_t fitted_trials; /* how many trials the hyperparameters come from */

    /* Scratch. */
    double *points;                   /* a row for each trial, and a chunk more */
    double *values, *noises, *merits; /* a number for each trial */
    uint32_t *rows;                   /* the same */
    double *lengths, *first_lengths;  /* a row each */
    double *climbing;                 /* five rows for each start, and two more */
    uint32_t *strata;                 /* one for each initial trial */
};

static inline bool abot_bayesopt_fell(const abot_bayesopt *b, size_t trial) {
    return b->ledger.entries[trial].outcome == ABOT_OUTCOME_FELL;
}

/* How many trials have been told or are pending. */
static inline uint32_t abot_bayesopt_begun(const abot_bayesopt *b) {
    return b->ledger.count + b->pending;
}

/* The parameters of one of those. */
static inline double *abot_bayesopt_parameters(const abot_bayesopt *b, size_t trial) {
    return trial < b->ledger.count ? b->parameters + trial * b->domain.count
                                   : b->untold[trial - b->ledger.count].parameters;
}

static inline double *abot_bayesopt_constraints(const abot_bayesopt *b, size_t trial) {
    return b->constraints + trial * b->options.constraint_count;
}

/* Telling that a peak has been climbed takes EI, in units and length scales that suit the trials.
 */
static inline bool abot_bayesopt_has_rivals(const abot_bayesopt *b) {
    return b->options.acquisition == ABOT_ACQUISITION_EI &&
           b->options.scale == ABOT_SCALE_RELATIVE &&
           b->options.fitted & (ABOT_GP_FIT_LENGTH_SCALES | ABOT_GP_FIT_COMMON_SCALE);
}

/* pending.c */

/* The place in `untold` of the pending trial with this id. */
abot_status abot_bayesopt_find_pending(const abot_bayesopt *b, uint64_t id, uint32_t *place,
                                       abot_error *error);

/* Makes the first lost trial pending, or else a new one, under a new id. */
void abot_bayesopt_begin_trial(abot_bayesopt *b);

/* Each catches up with the ledger, after a tell, an add or an undo. */
void abot_bayesopt_after_tell(abot_bayesopt *b, uint32_t place, bool lost);
void abot_bayesopt_after_add(abot_bayesopt *b);
void abot_bayesopt_after_undo(abot_bayesopt *b, abot_undone undone);

/* verdict.c */

/* Whether a trial has been begun at these parameters, or all but. */
bool abot_bayesopt_was_tried(const abot_bayesopt *b, const double *parameters, bool falls_only);

/* Whether a trial was measured, and met every constraint. */
bool abot_bayesopt_is_feasible(const abot_bayesopt *b, size_t trial);

/* The first trial at the point with the highest mean score. */
typedef struct abot_bayesopt_winner {
    bool exists;
    uint32_t trial;
    double score;
} abot_bayesopt_winner;

abot_bayesopt_winner abot_bayesopt_best(const abot_bayesopt *b);

/* Why no trial is wanted beyond those that are pending. */
abot_stop abot_bayesopt_stop(const abot_bayesopt *b);

/* scores.c */

/* The score of a fall, going by the first `trials`. */
double abot_bayesopt_fall_score(const abot_bayesopt *b, uint32_t trials);

/* Puts in `values` what a model learns from `count` of the first `trials`, evenly spread, and sets
 * its `zero` and `unit`. */
void abot_bayesopt_prepare_values(abot_bayesopt *b, size_t model, uint32_t trials, uint32_t count);

/* Takes the units out of the first `count` values. */
void abot_bayesopt_standardise(abot_bayesopt_model *model, double *values, size_t count);

/* model.c */

void abot_bayesopt_update_models(abot_bayesopt *b);

/* Has the current models believe their own predictions of the pending trials, and then forget. */
void abot_bayesopt_believe_pending(abot_bayesopt *b);
void abot_bayesopt_forget_pending(abot_bayesopt *b);

/* Makes the rival's model from the first `count` of `rows`, and the pending trials. */
void abot_bayesopt_model_rival(abot_bayesopt *b, size_t count);

/* Gives a current model's predictions at points, in its own units. */
void abot_bayesopt_consult(const abot_bayesopt *b, const abot_bayesopt_model *model,
                           abot_gp_query query);

/* choose.c */

/* Sets the parameters and the prediction of the next trial. */
void abot_bayesopt_choose(abot_bayesopt *b, abot_bayesopt_untold *next);

#endif
