/* What the files that choose a trial share. */
#ifndef ABOT_BAYESOPT_CHOICE_H
#define ABOT_BAYESOPT_CHOICE_H

#include "bayesopt/bayesopt.h"

#include "base/random.h"

/* A point on its way up the acquisition function. */
typedef struct abot_start {
    double *point, *gradient;
    double value, step;
    bool placed;
} abot_start;

typedef struct abot_choice {
    abot_bayesopt *b;
    size_t width;
    abot_random random;
    double *parameters; /* the next trial's, which are scratch until it is chosen */

    const double *tried;              /* the points of the trials begun */
    const abot_bayesopt_model *score; /* the model in use: that of all the trials, or a rival's */
    const double *best_point;         /* the trial to improve on; NULL while none is feasible */
    double best_mean, best_merit;     /* its score by that model, and by that of all the trials */

    double *chosen;  /* the point that has the best claim so far */
    double *strides; /* for each column: see climb.c */
    double *slopes;  /* scratch: three rows for each start */
    abot_start starts[ABOT_BAYESOPT_STARTS];
} abot_choice;

/* draw.c */

void abot_choice_draw_anywhere(abot_choice *c, double *point);
void abot_choice_draw_near_best(abot_choice *c, double *point);

/* Sets the parameters with no help from the models. */
void abot_choice_spread(abot_choice *c);

/* rate.c */

/* Sets each trial's merit, its predicted score or −∞ if infeasible, and finds the best. */
void abot_choice_find_best(abot_choice *c);

/* Rates the first `count` scratch points. With `gradients`, theirs are the first rows of `slopes`.
 */
void abot_choice_rate(const abot_choice *c, size_t count, double *values, bool gradients);

/* Whether a climb may go to a point: it is clear of the pending trials, and of any fence. */
bool abot_choice_is_open(const abot_choice *c, const double *point);

/* Whether a trial may be made at a point, to which it sets the parameters. */
bool abot_choice_allows(const abot_choice *c, const double *point);

/* rival.c */

/* Whether two points lie within so many length scales of each other. */
bool abot_choice_is_near(const abot_choice *c, const double *one, const double *other,
                         double radius);

/* Makes the next best rival the trial to improve on. Says whether there is one. */
bool abot_choice_turn_to_rival(abot_choice *c);

/* Whether a point is too near a better trial to be of use to the present rival. */
bool abot_choice_is_fenced(const abot_choice *c, const double *point);

/* climb.c */

/* Takes the starts up to peaks of the acquisition function. */
void abot_choice_climb(abot_choice *c);

#endif
