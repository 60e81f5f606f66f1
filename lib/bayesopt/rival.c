/*
 * Looking for another peak, once the best has been climbed.
 *
 * A model that has learnt one peak expects nothing better, and has that peak's length scales, so it
 * would spend the rest of the budget there. A rival is a good trial with no better one near it:
 * Rinnooy Kan and Timmer, "Stochastic Global Optimization Methods Part II: Multi Level Methods". It
 * is improved on as if the better trials had never been made, with a model of its own, and a fence
 * round them. If it only leads towards them, it soon comes near one and is a rival no more.
 */
#include "bayesopt/choice.h"

enum {
    FEWEST_TRIALS = 3 /* that a rival's model can be fitted to */
};

/* In length scales. Both tuned. A trial just outside the fence is near enough to end a rivalry. */
static const double least_apart = 1.5, fence_radius = 1.05;

static const double *point_of(const abot_choice *c, size_t trial) {
    return c->tried + trial * c->width;
}

bool abot_choice_is_near(const abot_choice *c, const double *one, const double *other,
                         double radius) {
    double squared = 0;
    for (size_t d = 0; d < c->width; d++) {
        double apart = (one[d] - other[d]) / c->b->lengths[d];
        squared += apart * apart;
    }
    return squared < radius * radius;
}

static bool is_near_better(const abot_choice *c, const double *point, double merit, double radius) {
    for (size_t i = c->b->ledger.count; i-- > 0;)
        if (c->b->merits[i] > merit && abot_choice_is_near(c, point, point_of(c, i), radius))
            return true;
    return false;
}

bool abot_choice_is_fenced(const abot_choice *c, const double *point) {
    return c->score != c->b->models && is_near_better(c, point, c->best_merit, fence_radius);
}

bool abot_choice_turn_to_rival(abot_choice *c) {
    abot_bayesopt *b = c->b;
    size_t rival = 0, count = 0;
    double merit = -INFINITY;
    for (size_t i = 0; i < b->ledger.count; i++)
        if (b->merits[i] > merit && b->merits[i] < c->best_merit &&
            !is_near_better(c, point_of(c, i), b->merits[i], least_apart)) {
            rival = i;
            merit = b->merits[i];
        }
    if (merit == -INFINITY)
        return false;
    c->score = &b->rival;
    c->best_merit = merit;
    c->best_point = point_of(c, rival);
    for (uint32_t i = 0; i < b->ledger.count; i++)
        if (!abot_choice_is_fenced(c, point_of(c, i)))
            b->rows[count++] = i;
    if (count < FEWEST_TRIALS)
        return false;
    abot_bayesopt_model_rival(b, count);
    abot_bayesopt_consult(
        b, c->score, (abot_gp_query){.count = 1, .points = c->best_point, .means = &c->best_mean});
    return true;
}
