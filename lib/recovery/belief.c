/*
 * The hypotheses' weights, and the scores and falls that they predict.
 *
 * Each hypothesis h is a Student-t process about its row of the table T (Shah, Wilson and
 * Ghahramani, "Student-t Processes as Alternatives to Gaussian Processes"). With K = L L' the
 * covariance of the n trials, its innovations are v_h = inverse(L) (y - T_h), and its quadratic
 * form is Q_h = v_h' v_h.
 */
#include "recovery/recovery.h"

#include <float.h>

/* The size of the simulator's error is learnt too, from a start that counts as this many trials.
 * Tuned. */
#define PRIOR_TRIALS 4

/* Lighter hypotheses are dropped from the sums, which saves time and avoids subnormal numbers. */
#define LEAST_WEIGHT 1e-9

/* The chance of a fall, when this share of the hypotheses predict one. */
static double prior_risk(const abot_recovery *r, double share) {
    return r->options.base_risk + share * (1 - 2 * r->options.base_risk);
}

void abot_belief_reset(abot_belief *b) {
    for (uint32_t h = 0; h < b->hypotheses; h++)
        b->quadratic_forms[h] = b->fall_log_likelihoods[h] = 0;
}

/* One step of forward substitution: v_n = (error - sum over j < n of L_nj v_j) / L_nn. */
static double add_innovation(const abot_recovery *r, double *innovations, uint32_t row,
                             double error) {
    const abot_posterior *p = &r->posterior;
    size_t stride = r->belief.hypotheses;
    for (size_t j = 0; j < p->observations; j++)
        error -= p->basis[j * p->padded_rows + row] * innovations[j * stride];
    return innovations[p->observations * stride] = error / sqrt(p->variances[row] + p->noise);
}

/* The variance of the simulator's error if a hypothesis is true: (m s + Q) / (m + n), with s the
 * signal variance and m = PRIOR_TRIALS. */
static double error_variance(const abot_recovery *r, double quadratic_form, uint32_t n) {
    double before = PRIOR_TRIALS * r->signal_sd * r->signal_sd + DBL_MIN;
    return (before + quadratic_form) / (PRIOR_TRIALS + n);
}

void abot_belief_observe(abot_recovery *r, const abot_record *record, bool fell) {
    abot_belief *b = &r->belief;
    /* A row's entries lie far apart, so ask for them all before waiting for any. */
    for (size_t h = 0; b->table && h < b->hypotheses; h++) {
        __builtin_prefetch(b->table->scores + h * r->rows.count + record->row);
        if (b->table->fell)
            __builtin_prefetch(b->table->fell + h * r->rows.count + record->row);
    }
    for (size_t h = 0; h < b->hypotheses; h++) {
        size_t entry = h * r->rows.count + record->row;
        bool foretold = b->table && abot_table_fell(b->table, entry);
        double risk = prior_risk(r, foretold);
        add_innovation(r, b->fall_innovations + h, record->row, fell - risk);
        if (!b->table)
            return;

        double expected = foretold ? r->bad_score : b->table->scores[entry];
        double innovation =
            add_innovation(r, b->score_innovations + h, record->row, record->score - expected);
        /* An unforetold fall counts once, below. Its penalty is no measurement, so it adds to Q at
         * most what an ordinary trial would. */
        double square = innovation * innovation;
        if (fell && !foretold)
            square =
                fmin(square, error_variance(r, b->quadratic_forms[h], r->posterior.observations));
        b->quadratic_forms[h] = fmin(b->quadratic_forms[h] + square, DBL_MAX / 4);
        b->fall_log_likelihoods[h] +=
            log(fell == foretold ? 1 - r->options.base_risk : r->options.base_risk);
    }
}

/* w_h is proportional to P(falls | h) (m s + Q_h)^(-(m + n) / 2). */
static void update_weights(abot_recovery *r, uint32_t n) {
    abot_belief *b = &r->belief;
    double power = (PRIOR_TRIALS + n) / 2.0, most = -INFINITY, total = 0;
    for (uint32_t h = 0; h < b->hypotheses; h++) {
        double evidence =
            b->fall_log_likelihoods[h] - power * log(error_variance(r, b->quadratic_forms[h], n));
        b->weights[h] = h == b->left_out ? -INFINITY : evidence;
        most = fmax(most, b->weights[h]);
    }
    for (uint32_t h = 0; h < b->hypotheses; h++) {
        double weight = exp(b->weights[h] - most);
        b->weights[h] = weight < LEAST_WEIGHT ? 0 : weight;
        total += b->weights[h];
    }
    for (uint32_t h = 0; h < b->hypotheses; h++)
        b->weights[h] /= total;
}

static double weighted_mean(const abot_belief *b, const double *values) {
    double sum = 0;
    for (uint32_t h = 0; h < b->hypotheses; h++)
        sum += b->weights[h] * values[h];
    return sum;
}

void abot_belief_weigh(abot_recovery *r, uint32_t trials) {
    abot_belief *b = &r->belief;
    update_weights(r, trials);
    for (size_t j = 0; j < trials; j++) {
        b->mean_fall_innovations[j] = weighted_mean(b, b->fall_innovations + j * b->hypotheses);
        if (b->table)
            b->mean_score_innovations[j] =
                weighted_mean(b, b->score_innovations + j * b->hypotheses);
    }
}

void abot_belief_predict(abot_recovery *r) {
    abot_belief *b = &r->belief;
    const abot_posterior *p = &r->posterior;
    if (b->table)
        b->kernel->predict(
            b, p, error_variance(r, weighted_mean(b, b->quadratic_forms), p->observations));
}

/* The weight of the hypotheses under which a row fell. */
static double fallen_weight(const abot_belief *b, uint32_t row) {
    if (b->sums_falls)
        return b->sums.falls[row];
    double sum = 0;
    for (size_t h = 0; b->table && b->table->fell && h < b->hypotheses; h++)
        sum += b->weights[h] * b->table->fell[h * b->table->row_count + row];
    return sum;
}

/* The same regression on the falls, 1 or 0, clipped to be a probability. */
double abot_belief_risk(const abot_recovery *r, uint32_t row) {
    const abot_belief *b = &r->belief;
    const abot_posterior *p = &r->posterior;
    double risk = prior_risk(r, fallen_weight(b, row));
    for (size_t j = 0; j < p->observations; j++)
        risk += b->mean_fall_innovations[j] * p->basis[j * p->padded_rows + row];
    return risk < 0 ? 0 : risk < 1 ? risk : 1; /* abot_clamp would call libm for every row */
}
