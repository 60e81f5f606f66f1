/*
 * Finding a map's scale. Ranks are used, so that a few wild rows change nothing.
 *
 * Snapshots are replayed through these rules: changing them needs a new version of the snapshot.
 */
#include "recovery/recovery.h"

#include "base/order.h"

/* Less noise than this share of the signal variance is taken as this much. It keeps the
 * covariance positive definite when one point is measured twice. */
#define LEAST_NOISE 1e-10

/* The share of a simulator's error that is the same for every row, as when all gaits are slower on
 * the real floor. Tuned on the hexapod. Without a rehearsal it is 0, as in the paper. */
#define REHEARSED_SHARED_ERROR 0.3

/* A packed table is used only if its step is at most this share of both the noise and the unit.
 * Chosen, so that no trial could tell the two tables apart. */
#define COARSEST_STEP 2e-3

typedef struct column {
    double *values; /* a copy, which ranking reorders */
    uint32_t last;
} column;

/* The means are free to use until the replay sets them. */
static column copy_column(abot_posterior *p, const double *values, size_t stride) {
    for (size_t row = 0; row < p->rows; row++)
        p->means[row] = values[row * stride];
    return (column){p->means, p->rows - 1};
}

/* The value at a rank, from 0 for the least. */
static double ranked(column c, uint32_t rank) {
    return abot_select(c.values, c.last + 1, rank);
}

/* From one rank to another, or from least to most if those two are equal. */
static double spread(column c, uint32_t from, uint32_t to) {
    double difference = ranked(c, to) - ranked(c, from);
    return difference > 0 ? difference : ranked(c, c.last) - ranked(c, 0);
}

static double typical(column c) {
    return abot_typical_score(c.values, c.last + 1, ranked(c, c.last));
}

static double lead_over_typical(abot_posterior *p, const double *scores) {
    column c = copy_column(p, scores, 1);
    double top = ranked(c, c.last), lead = top - typical(c);
    return lead > 0 ? lead : top - ranked(c, 0);
}

static double score_unit(abot_recovery *r) {
    double unit = lead_over_typical(&r->posterior, r->prior);
    if (unit == 0)
        unit = lead_over_typical(&r->posterior, r->rows.scores);
    if (unit == 0)
        unit = fabs(r->prior[0]);
    return unit == 0 ? 1 : unit;
}

static double descriptor_unit(abot_posterior *p, size_t dimension) {
    column c = copy_column(p, p->descriptors + dimension, p->dimensions);
    return fmax(spread(c, c.last / 100, c.last - c.last / 100), 1 / ABOT_LARGEST);
}

/* Each row's mean score where it did not fall. A row that always fell counts as the worst. */
static const double *rehearsed_prior(abot_recovery *r) {
    const abot_rehearsal_table *table = r->belief.table;
    double *means = r->belief.variances, *counts = r->posterior.variances, worst = INFINITY;
    for (size_t row = 0; row < r->posterior.padded_rows; row++)
        means[row] = counts[row] = 0;
    for (size_t first = 0; first < abot_table_entries(table); first += table->row_count)
        for (size_t row = 0; row < table->row_count; row++) {
            double stood = !abot_table_fell(table, first + row);
            means[row] += stood * table->scores[first + row];
            counts[row] += stood;
        }
    for (size_t row = 0; row < table->row_count; row++)
        if (counts[row] > 0) {
            means[row] /= counts[row];
            worst = fmin(worst, means[row]);
        }
    for (size_t row = 0; row < table->row_count; row++)
        if (counts[row] == 0)
            means[row] = worst;
    return means;
}

/*
 * A caller's prior takes the place of the map's scores, unless it is flat and they are not. A
 * rehearsal is of damaged robots, so it can only raise the promise, unless the map makes none.
 */
static abot_promise promise(abot_recovery *r) {
    abot_posterior *p = &r->posterior;
    abot_promise of_map = abot_promise_of(r->rows.scores, p->rows, p->means);
    if (r->prior == r->rows.scores)
        return of_map;
    abot_promise of_prior = abot_promise_of(r->prior, p->rows, p->means);
    if (!r->belief.table)
        return of_prior.lead == 0 && of_map.lead > 0 ? of_map : of_prior;
    of_prior.scores = of_map.scores; /* a rehearsal's means do not last */
    return of_map.best < of_prior.best || abot_promises_nothing(&of_map) ? of_prior : of_map;
}

static void choose_sums(abot_recovery *r, double typical_score) {
    abot_belief *b = &r->belief;
    const abot_packed_table *packed = &r->options.rehearsal->packed;
    double noise_sd = r->signal_sd * sqrt(r->posterior.noise);
    if (packed->step <= COARSEST_STEP * fmin(noise_sd, r->score_unit))
        b->packed = *packed;
    b->centre = b->packed.words ? 0 : (float)typical_score;
    b->fall_offset = r->bad_score - b->centre;
    b->sums_falls =
        b->table->fell && (!b->packed.words || b->fall_offset != 0 || r->options.max_risk < 1);
}

void abot_recovery_calibrate(abot_recovery *r) {
    const abot_recovery_options *options = &r->options;
    abot_posterior *p = &r->posterior;
    bool relative = options->scale == ABOT_SCALE_RELATIVE;
    for (uint32_t d = 0; d < p->dimensions; d++)
        p->inverse_lengths[d] =
            1 / (options->length_scale * (relative ? descriptor_unit(p, d) : 1));
    p->noise = fmax(options->noise / options->signal_variance, LEAST_NOISE);
    if (r->belief.table)
        r->prior = rehearsed_prior(r);
    r->score_unit = score_unit(r);
    r->signal_sd = sqrt(options->signal_variance) * (relative ? r->score_unit : 1);
    if (abot_recovery_judges_by_promise(options))
        r->promise = promise(r);

    column prior = copy_column(p, r->prior, 1);
    r->zero_is_bad = ranked(prior, prior.last) > r->score_unit / 2;
    r->bad_score = r->zero_is_bad ? 0 : typical(prior) - r->score_unit;
    if (!r->belief.table)
        return;

    if (options->fall_mode == ABOT_FALL_FIXED)
        r->bad_score = options->fall_score;
    r->bad_score = fmax(r->bad_score, -ABOT_LARGEST);
    choose_sums(r, typical(prior));
    p->shared = REHEARSED_SHARED_ERROR;
    r->prior = NULL;
}
