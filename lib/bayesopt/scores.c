/* What the models learn from the trials: falls and penalties are filled in, and units taken out. */
#include "bayesopt/bayesopt.h"

#include "base/order.h"

/* All tuned. */
enum {
    FEWEST_ORDINARY = 3, /* scores that it takes to show an ordinary spread */
    MOST_EARLY = 10      /* initial trials by which penalties are judged */
};

/* The least gap above a penalty, in spreads of the ordinary scores. All tuned. */
static const double gap_if_constant = 0.5, gap_below_two_early = 10, gap_below_one_early = 1000;

/* The most that a constraint is learnt as, in its typical sizes. Tuned. */
static const double widest_constraint = 20;

double abot_bayesopt_fall_score(const abot_bayesopt *b, uint32_t trials) {
    if (b->options.fall_mode == ABOT_FALL_FIXED)
        return b->options.fall_score;
    double worst = INFINITY, best = -INFINITY;
    for (uint32_t i = 0; i < trials; i++)
        if (!abot_bayesopt_fell(b, i)) {
            worst = fmin(worst, b->records[i].score);
            best = fmax(best, b->records[i].score);
        }
    if (worst < best)
        return worst;
    /* With no spread to go by, a fall must still be worse than what was measured. */
    return worst == best && worst != 0 ? fmax(worst - fabs(worst), -ABOT_LARGEST) : -1;
}

/* (y − mean) / standard deviation. Sums are taken from the first value and in the widest gap, so
 * that any units keep their digits. */
void abot_bayesopt_standardise(abot_bayesopt_model *model, double *values, size_t count) {
    double shift = 0, widest = 0, variance = 0;
    for (size_t i = 0; i < count; i++)
        shift += (values[i] - values[0]) / (double)count;
    model->zero = values[0] + shift;
    for (size_t i = 0; i < count; i++)
        widest = fmax(widest, fabs(values[i] - model->zero));
    for (size_t i = 0; widest > 0 && i < count; i++)
        variance += pow((values[i] - model->zero) / widest, 2) / (double)count;
    model->unit = widest * sqrt(variance) > 0 ? widest * sqrt(variance) : 1;
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - model->zero) / model->unit;
}

static bool higher(const void *a, const void *b) {
    return *(const double *)a > *(const double *)b;
}

/* Puts the measured scores among the first `trials` in `values`, highest first, and counts them. */
static size_t rank_scores(const abot_bayesopt *b, uint32_t trials) {
    size_t count = 0;
    for (size_t i = 0; i < trials; i++)
        if (!abot_bayesopt_fell(b, i))
            b->values[count++] = b->records[i].score;
    abot_sort(b->values, count, sizeof *b->values, higher);
    return count;
}

/*
 * The lowest score that is no penalty. A penalty, such as −10⁶ for a failed trial, would take up
 * the model's whole variance and hide the differences that matter. It shows as a gap in the ranked
 * scores that is wide beside the spread of those above. So does a search that has closed in on a
 * peak, so what lies below must also be one value again and again, or be no better than the initial
 * trials, which are spread out.
 */
static double lowest_ordinary_score(const abot_bayesopt *b, uint32_t trials) {
    const double *ranked = b->values;
    uint32_t initial = b->options.initial_trials < trials ? b->options.initial_trials : trials;
    size_t early = rank_scores(b, initial < MOST_EARLY ? initial : MOST_EARLY);
    double early_best = early > 0 ? ranked[0] : INFINITY;
    double early_second = early > 1 ? ranked[1] : -INFINITY;
    size_t count = rank_scores(b, trials), ordinary = count;
    for (size_t above = count; above-- > FEWEST_ORDINARY;) {
        double below = ranked[above], gap = ranked[above - 1] - below;
        double spread = ranked[0] - ranked[above - 1];
        bool constant = above + 1 < ordinary && below == ranked[ordinary - 1];
        if (spread > 0 && ((constant && gap > gap_if_constant * spread) ||
                           (below < early_second && gap > gap_below_two_early * spread) ||
                           (below <= early_best && gap > gap_below_one_early * spread)))
            ordinary = above;
    }
    return ordinary < count ? ranked[ordinary - 1] : -INFINITY;
}

static void prepare_scores(abot_bayesopt *b, uint32_t trials, uint32_t count) {
    bool relative = b->options.scale == ABOT_SCALE_RELATIVE;
    double lowest = relative ? lowest_ordinary_score(b, trials) : -INFINITY;
    double fall_score = abot_bayesopt_fall_score(b, trials);
    if (b->options.fall_mode == ABOT_FALL_AUTO)
        fall_score = fmax(fall_score, lowest);
    for (size_t i = 0; i < count; i++) {
        size_t row = i * trials / count;
        b->values[i] =
            abot_bayesopt_fell(b, row) ? fall_score : fmax(b->records[row].score, lowest);
    }
}

/* The lower quartile of a constraint's first sizes other than 0. Later trials crowd at its edge. */
static double typical_size(const abot_bayesopt *b, size_t constraint, uint32_t trials) {
    double sizes[MOST_EARLY] = {0};
    uint32_t count = 0;
    for (size_t i = 0; i < trials && count < MOST_EARLY; i++) {
        sizes[count] = fabs(abot_bayesopt_constraints(b, i)[constraint]);
        count += sizes[count] > 0;
    }
    return count ? abot_select(sizes, count, count / 4) : 1;
}

/* A fall is the worst value measured, and a penalty is cut down to size. A constraint that is never
 * negative, such as a flag, is met by its zeros, which a model would take for the very edge. */
static void prepare_constraint(abot_bayesopt *b, size_t constraint, uint32_t trials,
                               uint32_t count) {
    double size = typical_size(b, constraint, trials), least = INFINITY, worst = -INFINITY;
    for (size_t i = 0; i < trials; i++)
        if (!abot_bayesopt_fell(b, i)) {
            least = fmin(least, abot_bayesopt_constraints(b, i)[constraint]);
            worst = fmax(worst, abot_bayesopt_constraints(b, i)[constraint]);
        }
    for (size_t i = 0; i < count; i++) {
        size_t row = i * trials / count;
        double value =
            abot_bayesopt_fell(b, row) ? worst : abot_bayesopt_constraints(b, row)[constraint];
        b->values[i] = value == 0 && least == 0
                           ? -1
                           : abot_clamp(value / size, -widest_constraint, widest_constraint);
    }
}

void abot_bayesopt_prepare_values(abot_bayesopt *b, size_t model, uint32_t trials, uint32_t count) {
    if (model == 0)
        prepare_scores(b, trials, count);
    else
        prepare_constraint(b, model - 1, trials, count);
    b->models[model].zero = 0;
    b->models[model].unit = 1;
    if (count && (model > 0 || b->options.scale == ABOT_SCALE_RELATIVE))
        abot_bayesopt_standardise(&b->models[model], b->values, count);
}
