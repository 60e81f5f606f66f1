/* Weighing the hypotheses, and predicting scores and falls from them. */
#include "recovery/recovery.h"

#include <float.h>

/* The size of the simulator's error is learnt too, from a start that counts as this many trials. */
#define PRIOR_TRIALS 4

/* Lighter hypotheses are dropped from the sums, which saves time and avoids subnormal numbers. */
#define LEAST_WEIGHT 1e-9

/* The chance of a fall, when this share of the hypotheses foretell one. */
static double foretold_risk(const abot_recovery *r, double share) {
    return r->options.base_risk + share * (1 - 2 * r->options.base_risk);
}

void abot_belief_reset(abot_belief *b) {
    for (uint32_t h = 0; h < b->hypotheses; h++)
        b->misfits[h] = b->fall_evidence[h] = 0;
}

/* Takes from a new trial's `error` what the earlier trials explain, and stores the rest. */
static double add_surprise(const abot_recovery *r, double *surprises, uint32_t row, double error) {
    const abot_posterior *p = &r->posterior;
    size_t stride = r->belief.hypotheses;
    for (size_t j = 0; j < p->observations; j++)
        error -= p->basis[j * p->padded_rows + row] * surprises[j * stride];
    return surprises[p->observations * stride] = error / sqrt(p->variances[row] + p->noise);
}

void abot_belief_observe(abot_recovery *r, const abot_record *record) {
    abot_belief *b = &r->belief;
    bool fell = record->outcome == ABOT_OUTCOME_FELL;
    for (size_t h = 0; h < b->hypotheses; h++) {
        size_t entry = h * r->rows.count + record->row;
        bool foretold = b->table && abot_table_fell(b->table, entry);
        double risk = foretold_risk(r, foretold);
        add_surprise(r, b->fall_surprises + h, record->row, fell - risk);
        if (!b->table)
            return;

        double expected = foretold ? r->bad_score : b->table->scores[entry];
        double surprise =
            add_surprise(r, b->score_surprises + h, record->row, record->score - expected);
        b->misfits[h] = fmin(b->misfits[h] + surprise * surprise, DBL_MAX / 4);
        b->fall_evidence[h] +=
            log(fell == foretold ? 1 - r->options.base_risk : r->options.base_risk);
    }
}

/* The variance of the simulator's error, if a hypothesis with this misfit is true. */
static double error_variance(const abot_recovery *r, double misfit) {
    double before = PRIOR_TRIALS * r->signal_sd * r->signal_sd + DBL_MIN;
    return (before + misfit) / (PRIOR_TRIALS + r->posterior.observations);
}

static void weigh(abot_recovery *r) {
    abot_belief *b = &r->belief;
    double power = (PRIOR_TRIALS + r->posterior.observations) / 2.0, most = -INFINITY, total = 0;
    for (uint32_t h = 0; h < b->hypotheses; h++) {
        double evidence = b->fall_evidence[h] - power * log(error_variance(r, b->misfits[h]));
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

static void predict_scores(abot_recovery *r) {
    abot_belief *b = &r->belief;
    abot_posterior *p = &r->posterior;
    b->kernel->blend(b->table, b->weights, b->centre, b->sums);
    const double fall = r->bad_score - b->centre;
    const double error = error_variance(r, weighted_mean(b, b->misfits));
    for (size_t row = 0; row < p->rows; row++) {
        double mean = b->sums.offsets[row] + b->sums.falls[row] * fall;
        double spread = b->sums.squares[row] + b->sums.falls[row] * fall * fall - mean * mean;
        p->means[row] = b->centre + mean;
        b->variances[row] = (spread > 0 ? spread : 0) + error * p->variances[row];
    }
    for (size_t j = 0; j < p->observations; j++) {
        const double lesson = weighted_mean(b, b->score_surprises + j * b->hypotheses);
        const double *basis = p->basis + j * p->padded_rows;
        for (size_t row = 0; row < p->rows; row++)
            p->means[row] += lesson * basis[row];
    }
}

void abot_belief_predict(abot_recovery *r) {
    abot_belief *b = &r->belief;
    weigh(r);
    for (size_t j = 0; j < r->posterior.observations; j++)
        b->fall_lessons[j] = weighted_mean(b, b->fall_surprises + j * b->hypotheses);
    if (b->table)
        predict_scores(r);
}

double abot_belief_risk(const abot_recovery *r, uint32_t row) {
    const abot_belief *b = &r->belief;
    const abot_posterior *p = &r->posterior;
    double risk = foretold_risk(r, b->table ? b->sums.falls[row] : 0);
    for (size_t j = 0; j < p->observations; j++)
        risk += b->fall_lessons[j] * p->basis[j * p->padded_rows + row];
    return risk < 0 ? 0 : risk < 1 ? risk : 1;
}
