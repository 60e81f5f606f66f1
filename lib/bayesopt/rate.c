/* What the models make of a point: whether it may be tried, and what that is worth. */
#include "bayesopt/acquisition.h"
#include "bayesopt/choice.h"

#include "base/order.h"

static const double least_variance = 1e-14; /* of the signal variance, to keep σ above 0; tuned */

/* Round a pending trial, in length scales or ranges, whichever are shorter. Tuned. A model that is
 * sure of a peak would otherwise send every robot to all but the same point. */
static const double elbow_room = 0.05;

/* The value of a constraint's model at which the constraint is 0. */
static double edge(const abot_bayesopt_model *model) {
    return -model->zero / model->unit;
}

/* The best trial is the one that the model rates highest, which a lucky measurement need not be. A
 * pending trial counts if it is expected to be feasible. */
void abot_choice_find_best(abot_choice *c) {
    abot_bayesopt *b = c->b;
    abot_gp_data data = {.struct_size = sizeof data};
    ABOT_CANNOT_FAIL(abot_gp_get_data(b->models->gp, &data, NULL));
    abot_bayesopt_consult(
        b, b->models,
        (abot_gp_query){.count = data.count, .points = data.points, .means = b->merits});
    for (size_t model = 1; model <= b->options.constraint_count; model++) {
        abot_gp_data believed = {.struct_size = sizeof believed};
        ABOT_CANNOT_FAIL(abot_gp_get_data(b->models[model].gp, &believed, NULL));
        for (size_t i = b->ledger.count; i < data.count; i++)
            if (believed.values[i] > edge(&b->models[model]))
                b->merits[i] = -INFINITY;
    }
    c->tried = data.points;
    c->score = b->models;
    c->best_merit = -INFINITY;
    for (size_t i = 0; i < data.count; i++) {
        if (i < b->ledger.count && !abot_bayesopt_is_feasible(b, i))
            b->merits[i] = -INFINITY;
        if (b->merits[i] > c->best_merit) {
            c->best_mean = c->best_merit = b->merits[i];
            c->best_point = data.points + i * c->width;
        }
    }
}

/* Adds one model's part: the score's acquisition function, or a constraint's log chance. */
static void add_ratings(const abot_choice *c, const abot_bayesopt_model *model, size_t count,
                        double *values, bool gradients) {
    const abot_bayesopt *b = c->b;
    double means[ABOT_BAYESOPT_CHUNK], variances[ABOT_BAYESOPT_CHUNK];
    double *of_means = gradients ? c->slopes + count * c->width : NULL;
    double *of_variances = gradients ? of_means + count * c->width : NULL;
    abot_bayesopt_consult(b, model,
                          (abot_gp_query){.count = count,
                                          .points = b->points,
                                          .means = means,
                                          .latent_variances = variances,
                                          .mean_gradients = of_means,
                                          .variance_gradients = of_variances});
    for (size_t i = 0; i < count; i++) {
        double sd = sqrt(variances[i] + least_variance * model->signal_variance);
        abot_rating rating = model == c->score ? abot_rate(&b->options, means[i] - c->best_mean, sd)
                                               : abot_log_chance(edge(model) - means[i], sd);
        double by_mean = model == c->score ? rating.by_mean : -rating.by_mean;
        values[i] += rating.value;
        for (size_t at = i * c->width; gradients && at < (i + 1) * c->width; at++)
            c->slopes[at] += by_mean * of_means[at] + rating.by_sd * of_variances[at] / 2 / sd;
    }
}

/* Until a trial is feasible, only the chance of that counts: Gelbart, Snoek and Adams, "Bayesian
 * Optimization with Unknown Constraints". */
void abot_choice_rate(const abot_choice *c, size_t count, double *values, bool gradients) {
    memset(values, 0, count * sizeof *values);
    if (gradients)
        memset(c->slopes, 0, count * c->width * sizeof *c->slopes);
    if (c->best_point)
        add_ratings(c, c->score, count, values, gradients);
    for (size_t i = 1; i <= c->b->options.constraint_count; i++)
        add_ratings(c, &c->b->models[i], count, values, gradients);
}

static bool crowds_pending(const abot_choice *c, const double *point) {
    for (size_t i = c->b->ledger.count; i < abot_bayesopt_begun(c->b); i++) {
        double squared = 0;
        for (size_t d = 0; d < c->width; d++) {
            double apart =
                (point[d] - c->tried[i * c->width + d]) / abot_clamp(c->b->lengths[d], 0, 1);
            squared += apart * apart;
        }
        if (squared < elbow_room * elbow_room)
            return true;
    }
    return false;
}

bool abot_choice_is_open(const abot_choice *c, const double *point) {
    return !crowds_pending(c, point) && !abot_choice_is_fenced(c, point);
}

bool abot_choice_allows(const abot_choice *c, const double *point) {
    abot_domain_to_parameters(&c->b->domain, point, c->parameters);
    return abot_choice_is_open(c, point) &&
           !abot_bayesopt_was_tried(c->b, c->parameters, c->b->options.allow_repeats);
}
