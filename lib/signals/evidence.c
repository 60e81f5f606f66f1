/*
 * Judging residuals by exponentially weighted moving averages: Roberts, "Control Chart Tests Based
 * on Geometric Moving Averages". A robot's residuals are neither Gaussian nor independent, so each
 * average gets its limit from what it did on the held-out half of the baseline.
 */
#include "signals/signals.h"

#include "base/order.h"

/* In samples. This and the rest are tuned. */
static const float windows[WINDOWS] = {12, 36, 108, 324};

/* Standard deviations. Clipping keeps a jolt from outweighing a lasting change. */
#define CLIP 3.0F
/*
 * A limit is a multiple of an average's peak: for a signal's tests, and then for a command's. The
 * multiple grows with the window, since fewer long windows were seen. A peak is taken to be at
 * least this many of the average's standard deviations.
 */
static const double beyond_peak[2][TESTS][WINDOWS] = {
    {{2.9, 3.9, 5, 6}, {2.9, 3.9, 5, 6}},
    {{3.6, 4.4, 5.5, 6.5}, {2.55, 3.3, 4.4, 5.5}},
};
#define LEAST_PEAK 2.07
/*
 * One stumble in the baseline, or the lack of any, decides a peak. Weighted averages have light
 * enough tails for it to be steadied: by its geometric mean with this many standard deviations,
 * for a signal and for a command.
 */
static const double usual_peak[2] = {8, 5.3};
/* The usual size of residuals counts for this many signals, beside their size in one step. */
#define USUAL_SIGNALS 6.0F
/* A command's strength means nothing below this, which healthy ones reach. */
#define LEAST_STRENGTH 2.5F
/* An outlier is this many times the baseline's largest error. */
#define BEYOND_LARGEST 3.0F
/* A prediction whose doubt is more than this many variances is not judged. */
#define MOST_DOUBT 3.0F
/* Averages stop at this excess, so that they fall back soon after a change ends. */
#define MOST_EXCESS 1.25F
/* Below this excess, a change has not begun. */
#define CALM 0.4F

enum {
    FEWEST_HELD_OUT = 20,
    OUTLIERS_IN_A_CHANGE = 6, /* more than one glitch can cause */
    LIVELY_REPEATS = 4,       /* a signal that never repeated more often than this, */
    FROZEN_REPEATS = 64,      /* and now repeats this often, is frozen */
    STEPS_BRIDGED = 24        /* the averages span this many that are not judged */
};

/* Keeps an average of zeros from decaying into subnormal numbers, which are slow. */
#define TINY 1e-20F

/* NaN gives the lower end. */
static float clip(float x, float most) {
    x = x > -most ? x : -most;
    return x < most ? x : most;
}

static float larger(float a, float b) {
    return a > b ? a : b;
}

static void add_scaled(float *restrict sums, const float *restrict weights, float factor,
                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        sums[i] += factor * weights[i];
}

static bool is_watched(const channel *c) {
    return c->averages[ENERGY][0].sharpness > 0;
}

double abot_signals_unjudged(const abot_signals *s, const channel *c, double time) {
    double since = time - c->judged_at;
    bool is_bridged =
        is_watched(c) && since <= (signals_patience(s, c) + STEPS_BRIDGED) * s->period;
    return c->unjudged + (signals_is_learning(s) || !s->is_under_way || is_bridged ? 0 : since);
}

static void tally_averages(channel *c) {
    c->held_out++;
    for (int test = 0; test < TESTS; test++)
        for (int window = 0; window < WINDOWS; window++) {
            tally *t = &c->tallies[test][window];
            float value = c->averages[test][window].value;
            t->sum += value;
            t->squares += (double)value * value;
            t->least = value < t->least ? value : t->least;
            t->most = larger(value, t->most);
        }
}

/* A longer window is more open to slow drift, so it needs more windows' worth to set its limit. */
static bool is_enough_for(int window, uint32_t held_out) {
    return !window || 3 * (float)held_out >= windows[window] * windows[window];
}

/*
 * Whether an average takes the steps' weights. A lasting change of every signal must not pass for a
 * jolt, so only the shortest does, and only if the baseline is long enough for another.
 */
static bool is_weighted(const abot_signals *s, int window) {
    return !window && s->weighs_steps && is_enough_for(1, s->options.baseline_rows / 2);
}

/*
 * Adds a residual to a channel's averages, and weighs them against their limits. `scale` is the
 * root of the step's weight.
 */
static void add_evidence(const abot_signals *s, channel *c, float residual, float scale,
                         float factor) {
    float brief = clip(scale * residual, CLIP), lasting = clip(residual, CLIP);
    float excesses[TESTS] = {0};
    for (int test = 0; test < TESTS; test++)
        for (int window = 0; window < WINDOWS; window++) {
            average *a = &c->averages[test][window];
            float clipped = window ? lasting : brief;
            float score = clipped * (test == ENERGY ? clipped : factor) + TINY;
            a->value += (score - a->value) * (1 / windows[window]);
            float excess = (a->value - a->centre) * a->sharpness;
            excess = test == ENERGY ? excess : fabsf(excess);
            if (excess > MOST_EXCESS) {
                a->value = a->centre + (a->value - a->centre) * (MOST_EXCESS / excess);
                excess = MOST_EXCESS;
            }
            excesses[test] = larger(excess, excesses[test]);
        }
    c->excess = larger(excesses[SHIFT_OR_GAIN], excesses[ENERGY]);
    c->blame = excesses[SHIFT_OR_GAIN] + excesses[ENERGY];
    if (signals_is_learning(s))
        tally_averages(c);
}

/* Two faults that clipped averages can miss: errors beyond all measure, and none at all. */
static void check_extremes(abot_signals *s, channel *c, float error) {
    float margin = (float)s->options.margin;
    bool is_outlier =
        fabsf(error) > margin * BEYOND_LARGEST * larger(c->largest_error, CLIP * c->sd);
    c->outliers = is_outlier ? c->outliers + (c->outliers < OUTLIERS_IN_A_CHANGE) : 0;
    bool is_frozen =
        c->most_repeats <= LIVELY_REPEATS && (float)c->repeats >= margin * FROZEN_REPEATS;
    if (is_frozen || c->outliers == OUTLIERS_IN_A_CHANGE) {
        c->excess = larger(c->excess, 1);
        c->blame += 1;
    } else if (is_outlier && c->wanders) {
        /* Its prediction would follow it at once. Held back, a jump goes on showing. */
        s->features[LAGS * c->follower + CHANGE] = 0;
        c->pending = c->origin + s->features[LAGS * c->follower + LEVEL];
    }
}

/* A signal that cannot be judged gets no residual, and the most doubt. */
static void find_residual(abot_signals *s, channel *c, float predicted) {
    if (isnan(c->pending) || isnan(c->origin) || !(c->doubt < MOST_DOUBT) ||
        !(signals_is_learning(s) || is_watched(c))) {
        c->residual = 0;
        c->doubt = MOST_DOUBT;
        return;
    }
    predicted = clip(predicted, 4 * LARGEST_VALUE);
    float error = (c->pending - c->origin - predicted) / sqrtf(1 + c->doubt);
    c->residual = clip(error / c->sd, LARGEST_VALUE);
    c->observed = c->pending;
    c->expected = c->origin + predicted;
}

/*
 * In a jolt, such as a footfall, every prediction is worse at once. If the n residuals z of a step
 * share one scale, they follow Student's t with ν degrees of freedom, and the step has the weight
 * (ν + n) / (ν + Σ z²): Lange, Little and Taylor, "Robust Statistical Modeling Using the t
 * Distribution". So a calm step says more of a motor than a jolt does.
 */
static float step_weight(const abot_signals *s) {
    float count = USUAL_SIGNALS, squares = USUAL_SIGNALS;
    for (uint32_t i = 0; i < s->options.signal_count; i++) {
        const channel *c = &s->channels[i];
        if (c->doubt < MOST_DOUBT && c->level_variance > 0) {
            float residual = clip(c->residual, CLIP);
            squares += residual * residual;
            count++;
        }
    }
    return count / squares;
}

static void judge_signal(abot_signals *s, channel *c, float scale) {
    float error = c->residual * c->sd;
    c->unjudged = abot_signals_unjudged(s, c, s->step_time);
    c->judged_at = s->step_time;
    add_evidence(s, c, clip(c->residual, CLIP), scale, 1);
    if (signals_is_learning(s)) {
        c->squared_errors += (double)error * error;
        c->largest_error = larger(fabsf(error), c->largest_error);
    } else {
        check_extremes(s, c, error);
    }
}

/* A weaker motor shows as a residual that goes with the tracking error. */
static void judge_command(abot_signals *s, uint32_t index, float residual, float doubt,
                          float scale) {
    channel *c = &s->channels[index];
    if (!(doubt <= MOST_DOUBT) || c->level_variance == 0) {
        c->excess = c->blame = 0;
        return;
    }
    const float *own = &s->features[(size_t)LAGS * index];
    float shown = c->intercept + c->slope * s->features[LAGS * c->follower + LEVEL];
    float tracking_error = (own[LEVEL] - own[CHANGE] - shown) / c->sd;
    add_evidence(s, c, residual / sqrtf(1 + doubt), scale, clip(tracking_error, CLIP));
}

/*
 * One weak motor upsets the whole robot, and clipped evidence cannot say which it was. The
 * likeliest is the one whose filter finds the most energy, so the others keep little of their
 * blame. The power, 4, is tuned.
 */
static void single_out_command(abot_signals *s, const float *residuals, const float *doubts) {
    channel *commands = &s->channels[s->options.signal_count];
    float strongest = LEAST_STRENGTH;
    for (uint32_t k = 0; k < s->options.command_count; k++) {
        float residual = clip(residuals[k], LARGEST_VALUE);
        float energy = doubts[k] <= MOST_DOUBT ? residual * residual / (1 + doubts[k]) : 0;
        commands[k].strength += (energy + TINY - commands[k].strength) * (1 / windows[0]);
        strongest = larger(commands[k].strength, strongest);
    }
    for (uint32_t k = 0; k < s->options.command_count; k++) {
        float share = larger(commands[k].strength, LEAST_STRENGTH) / strongest;
        commands[k].blame *= share * share * share * share;
    }
}

static void judge_commands(abot_signals *s, float scale) {
    uint32_t first = s->options.signal_count, count = s->options.command_count;
    float *residuals = s->sums, *doubts = s->sums + count;
    memset(s->sums, 0, 2 * (size_t)count * sizeof *s->sums);
    for (uint32_t i = 0; i < first; i++) {
        const channel *c = &s->channels[i];
        const float *filter = &s->filters[(size_t)i * count];
        add_scaled(residuals, filter, c->residual, count);
        for (uint32_t k = 0; c->doubt > 0 && k < count; k++)
            doubts[k] += filter[k] * filter[k] * c->doubt;
    }
    for (uint32_t k = 0; k < count; k++)
        judge_command(s, first + k, residuals[k], doubts[k], scale);
    single_out_command(s, residuals, doubts);
}

void abot_signals_judge(abot_signals *s) {
    uint32_t count = s->options.signal_count;
    for (uint32_t i = 0; i < count; i++)
        s->sums[i] = s->channels[i].intercept;
    for (uint32_t k = 0; k < LAGS * signals_width(s); k++)
        add_scaled(s->sums, &s->weights[(size_t)k * count], s->features[k], count);
    abot_signals_spread_doubt(s);
    for (uint32_t i = 0; i < count; i++)
        find_residual(s, &s->channels[i], s->sums[i]);
    float scale = is_weighted(s, 0) ? sqrtf(step_weight(s)) : 1;
    for (uint32_t i = 0; i < count; i++)
        if (s->channels[i].doubt < MOST_DOUBT)
            judge_signal(s, &s->channels[i], scale);
    judge_commands(s, scale);
    for (uint32_t i = 0; i < signals_width(s); i++) {
        channel *c = &s->channels[i];
        if (c->excess < CALM && !c->outliers && c->repeats <= (c->most_repeats | LIVELY_REPEATS))
            c->calm_at = s->step_time;
    }
}

static void set_limit(const abot_signals *s, channel *c, bool is_command, int test, int window) {
    const tally *t = &c->tallies[test][window];
    double mean = t->sum / c->held_out, centre = is_command || test == ENERGY ? mean : 0;
    double spread = sqrt(fmax(t->squares / c->held_out - centre * (2 * mean - centre), 0));
    double peak = fmax(t->most - centre, test == ENERGY ? 0 : centre - t->least);
    /* Independent scores of unit variance would spread this far. */
    spread = fmax(spread, 1 / sqrt(2.0 * windows[window] - 1));
    peak = fmax(peak, LEAST_PEAK * spread);
    if (is_weighted(s, window))
        peak = sqrt(peak * usual_peak[is_command] * spread);
    double limit = beyond_peak[is_command][test][window] * peak;
    c->averages[test][window].centre = (float)abot_clamp(centre, -CLIP * CLIP, CLIP * CLIP);
    c->averages[test][window].sharpness = (float)(1 / (s->options.margin * limit));
}

void abot_signals_set_limits(abot_signals *s) {
    for (uint32_t i = 0; i < signals_width(s); i++) {
        channel *c = &s->channels[i];
        for (int window = 0; window < WINDOWS && c->held_out >= FEWEST_HELD_OUT; window++) {
            if (!is_enough_for(window, c->held_out))
                break;
            for (int test = 0; test < TESTS; test++)
                set_limit(s, c, i >= s->options.signal_count, test, window);
        }
    }
}
