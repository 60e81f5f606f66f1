/*
 * Fitting hyperparameters by marginal likelihood: where to climb from, and which peak to keep.
 *
 * The likelihood has a peak for each way to explain the data, such as a slow signal with much noise
 * or a rapid one with little, and plateaus between them: Rasmussen and Williams, "Gaussian
 * Processes for Machine Learning", section 5.4.1. So length scales are scanned, from the points'
 * range down to their spacing, before any climb is trusted.
 */
#include "gp/fit.h"

#include "base/order.h"
#include "gp/fitted.h"

#define OLDEST_FIT_OPTIONS ABOT_SIZE_THROUGH(abot_gp_fit_options, context)

enum {
    MAX_RESTARTS = 1000,
    /* Tuned, to bound the time of the scans. */
    MOST_RUNGS = 16,
    MOST_SCANNED_DIMENSIONS = 50,
    MOST_SCANS = 4
};

/* All tuned. Tolerances and margins are in log likelihood. */
static const double rough_tolerance = 0.01, fine_tolerance = 1e-5;
static const double least_lead = 0.01; /* of a later peak, so that rounding never breaks a tie */
static const double rung_spacing = 1;  /* in log length */
static const double much_noise = 0.1, little_noise = 0.01; /* as shares of the signal variance */
static const double noise_left = 0.25;   /* by a start that takes a peak's noise for signal */
static const double ignored_length = 30; /* in ranges */

static const abot_gp_fit_options defaults = {.struct_size = sizeof defaults,
                                             .fitted = ABOT_GP_FIT_ALL,
                                             .restarts = 2,
                                             .max_iterations = 200,
                                             .min_length_scale = 1e-12,
                                             .max_length_scale = 1e6};

void abot_gp_fit_options_init(abot_gp_fit_options *options, size_t size) {
    abot_sized_fill(options, size, &defaults, sizeof defaults);
}

static void copy(const abot_gp_fitting *f, double *to, const double *from) {
    memcpy(to, from, f->size * sizeof *to);
}

static abot_lbfgs problem_of(abot_gp_fitting *f) {
    return (abot_lbfgs){.size = f->size,
                        .lower = f->memory->lower,
                        .upper = f->memory->upper,
                        .scratch = f->memory->scratch,
                        .cost = abot_gp_cost,
                        .gradient = abot_gp_cost_gradient,
                        .context = f,
                        .max_iterations = f->options.max_iterations};
}

/* Climbs from `start`, and says whether that led to the best peak yet. A peak of a sample is judged
 * on all the observations. */
static bool climb(abot_gp_fitting *f, double tolerance) {
    abot_lbfgs problem = problem_of(f);
    double cost = abot_lbfgs_minimise(&problem, f->memory->start, tolerance);
    if (cost < INFINITY && f->gp->algebra.count < f->count) {
        abot_gp_restore_observations(f);
        cost = abot_gp_cost(f, f->memory->start);
        abot_gp_take_sample(f, abot_gp_sample_size(f->count));
    }
    if (!(cost < f->best_cost - least_lead))
        return false;
    f->best_cost = cost;
    copy(f, f->memory->best, f->memory->start);
    return true;
}

/* The values' own variance, a share of it as noise, and one length in every dimension. */
static void fill(const abot_gp_fitting *f, double *x, double noise, double length) {
    bool fits_signal = abot_gp_fits(f, ABOT_GP_FIT_SIGNAL_VARIANCE);
    x[ABOT_GP_SIGNAL] = 0;
    x[ABOT_GP_NOISE] = log(noise * (fits_signal ? 1 : f->variance / f->before.signal_variance));
    for (size_t i = ABOT_GP_LENGTHS; i < f->size; i++)
        x[i] = log(length);
}

/* Distances grow as the root of the dimensions, and a likely length scale with them. Tuned. */
static double smooth_length(const abot_gp_fitting *f) {
    return 0.3 * sqrt((double)f->dimensions);
}

/* Makes `candidate` the start if its cost is below `least`, which it then lowers, and its noise is
 * at most `most_noise`. */
static void consider(abot_gp_fitting *f, double *least, double most_noise) {
    abot_gp_fit_memory *m = f->memory;
    for (size_t i = 0; i < f->size; i++)
        m->candidate[i] = abot_clamp(m->candidate[i], m->lower[i], m->upper[i]);
    double cost = abot_gp_cost(f, m->candidate);
    if (cost < *least - least_lead && f->gp->options.noise <= most_noise) {
        *least = cost;
        copy(f, m->start, m->candidate);
    }
}

/* A scan goes down a ladder of lengths, whose last rung is the gap between points. The allowance
 * keeps rounding from changing the count. */
static int count_rungs(double log_gap) {
    return (int)abot_clamp(-log_gap / rung_spacing + 0.501, 1, MOST_RUNGS);
}

/* Shortens all the length scales together. Returns the cost of the start that it picks. */
static double scan_all_lengths(abot_gp_fitting *f) {
    const double *log_gaps = f->memory->log_gaps;
    double least = INFINITY, finest = 0;
    for (size_t d = 0; d < f->dimensions; d++)
        finest = fmin(finest, log_gaps[d]);
    bool common = abot_gp_fits(f, ABOT_GP_FIT_COMMON_SCALE);
    for (int rungs = count_rungs(finest), rung = 0; rung <= rungs; rung++) {
        fill(f, f->memory->candidate, little_noise, 1);
        for (size_t d = 0; d < f->dimensions; d++)
            f->memory->candidate[ABOT_GP_LENGTHS + d] =
                (common ? finest : log_gaps[d]) * rung / rungs;
        consider(f, &least, INFINITY);
    }
    return least;
}

/* Shortens one length scale at a time, and says whether it picked a start. If `alone`, the other
 * dimensions are ignored. Otherwise they stay as at the best peak, and the start must be well
 * shorter than that and explain most of its noise, or it would only climb back there. */
static bool scan_each_length(abot_gp_fitting *f, bool alone) {
    abot_gp_fit_memory *m = f->memory;
    double least = INFINITY, most_noise = INFINITY;
    if (!alone && f->solves_signal) {
        abot_gp_move_to(f, m->best);
        most_noise = f->gp->options.noise * noise_left;
    }
    for (size_t d = 0, i = ABOT_GP_LENGTHS; d < f->dimensions; d++, i++)
        for (int rungs = count_rungs(m->log_gaps[d]), rung = 1; rung <= rungs; rung++) {
            double length = m->log_gaps[d] * rung / (rungs + 1);
            if (!abot_gp_is_free(f, i) || (!alone && length > m->best[i] - rung_spacing))
                continue;
            fill(f, m->candidate, alone ? much_noise : little_noise, ignored_length);
            for (size_t other = ABOT_GP_LENGTHS; !alone && other < f->size; other++)
                m->candidate[other] = fmin(m->candidate[other], m->best[other]);
            m->candidate[i] = length;
            consider(f, &least, most_noise);
        }
    return least < INFINITY;
}

/* Climbs from the best of each scan. Returns the cost of the first scan's start, which another
 * start must beat to be worth a climb. */
static double climb_from_scans(abot_gp_fitting *f) {
    double scanned = scan_all_lengths(f);
    if (scanned < INFINITY)
        climb(f, rough_tolerance);
    if (f->dimensions > MOST_SCANNED_DIMENSIONS || f->best_cost == INFINITY)
        return scanned;
    if (f->dimensions > 1 && scan_each_length(f, true))
        climb(f, rough_tolerance);
    for (int scan = 0; scan < MOST_SCANS; scan++)
        if (!scan_each_length(f, false) || !climb(f, rough_tolerance))
            break;
    return scanned;
}

static void climb_from_random(abot_gp_fitting *f, uint32_t restart) {
    abot_random random;
    abot_random_init(&random, f->options.seed, restart);
    double noise = little_noise * exp(2 * abot_random_normal(&random));
    fill(f, f->memory->start, noise, smooth_length(f) * exp(abot_random_normal(&random)));
    for (size_t i = 0; i < f->size; i++)
        f->memory->start[i] += abot_random_normal(&random);
    climb(f, rough_tolerance);
}

/* Length scales that were never set say nothing of the data, and a climb from them would make the
 * result depend on the units. */
static bool has_own_lengths(const abot_gp_fitting *f) {
    for (size_t d = 0; d < f->dimensions; d++)
        if (f->memory->first_lengths[d] != ABOT_GP_DEFAULT_LENGTH)
            return true;
    return false;
}

/* Climbs the best peak exactly. Half of the observations cost an eighth as much a step, so a large
 * model first learns the peak's curvature from those, and its place too if they put it better. */
static void refine(abot_gp_fitting *f) {
    abot_gp_fit_memory *m = f->memory;
    abot_lbfgs problem = problem_of(f);
    if (f->count / 2 > abot_gp_sample_size(f->count)) {
        copy(f, m->start, m->best);
        abot_gp_take_sample(f, f->count / 2);
        abot_lbfgs_minimise(&problem, m->start, fine_tolerance);
        abot_gp_restore_observations(f);
        abot_lbfgs_rescale(&problem, 2);
        if (abot_gp_cost(f, m->start) < f->best_cost)
            copy(f, m->best, m->start);
    }
    f->best_cost = abot_lbfgs_minimise(&problem, m->best, fine_tolerance);
}

/* Finds the best peak roughly, on a sample, and then exactly. */
static void search(abot_gp_fitting *f) {
    abot_gp_fit_memory *m = f->memory;
    abot_gp_take_sample(f, abot_gp_sample_size(f->count));
    fill(f, m->start, much_noise, smooth_length(f));
    climb(f, rough_tolerance);
    double scanned = f->options.restarts > 1 ? climb_from_scans(f) : INFINITY;
    for (uint32_t restart = 2; restart < f->options.restarts && !f->cancelled; restart++)
        climb_from_random(f, restart);
    if (has_own_lengths(f)) {
        abot_gp_first_variables(f, m->candidate);
        double least = scanned;
        consider(f, &least, INFINITY);
        if (least < scanned)
            climb(f, rough_tolerance);
    }
    abot_gp_restore_observations(f);
    if (f->best_cost < INFINITY)
        refine(f);
}

/*
 * Some length scales fit any noise a little, by chance. So the best peak must beat pure noise by
 * (k / 2)·log(n / n₀), where k counts the signal variance and the length scales that matter. This
 * is the criterion of Schwarz, "Estimating the Dimension of a Model", but for n₀: with so few
 * points even a clear signal cannot prove itself, and is given the benefit of the doubt.
 */
static void prefer_noise(abot_gp_fitting *f) {
    const double few = 8; /* n₀; tuned */
    abot_gp_fit_memory *m = f->memory;
    double parameters = 1, count = (double)f->gp->algebra.count;
    for (size_t i = ABOT_GP_LENGTHS; i < f->size; i++)
        parameters += abot_gp_is_free(f, i) && m->best[i] < 0;
    fill(f, m->candidate, 1, 1);
    m->candidate[ABOT_GP_NOISE] = m->upper[ABOT_GP_NOISE];
    m->candidate[ABOT_GP_SIGNAL] = -m->upper[ABOT_GP_NOISE];
    double margin = parameters / 2 * fmax(log(count / few), 0) + 2 * least_lead;
    double least = f->best_cost + margin;
    consider(f, &least, INFINITY);
    if (least < f->best_cost + margin) {
        f->best_cost = least;
        copy(f, m->best, m->start);
    }
}

/* Limits that the caller has narrowed rule out a start beyond them, however likely it is. */
static bool start_is_allowed(const abot_gp_fitting *f) {
    const double rounding = 1e-9;
    const abot_gp_fit_memory *m = f->memory;
    abot_gp_first_variables(f, m->start);
    for (size_t i = ABOT_GP_LENGTHS; i < f->size; i++)
        if (abot_gp_is_free(f, i) && ((f->options.min_length_scale > defaults.min_length_scale &&
                                       m->start[i] < m->lower[i] - rounding) ||
                                      (f->options.max_length_scale < defaults.max_length_scale &&
                                       m->start[i] > m->upper[i] + rounding)))
            return false;
    return true;
}

/* From the hyperparameters as they are stored, as a loaded snapshot would. */
static void refactor(abot_gp *gp) {
    abot_gp_factor(gp, 0);
    abot_gp_solve_alpha(gp, false);
}

static abot_status read_options(const abot_gp_fit_options *given, abot_gp_fit_options *o,
                                abot_error *error) {
    *o = defaults;
    if (given)
        ABOT_TRY(abot_sized_read("options", given, OLDEST_FIT_OPTIONS, o, sizeof *o, error));
    ABOT_TRY(abot_check_fitted(o->fitted, error));
    ABOT_TRY(abot_check_count("restarts", o->restarts, 0, MAX_RESTARTS, error));
    ABOT_TRY(abot_check_count("max_iterations", o->max_iterations, 1, UINT32_MAX, error));
    ABOT_TRY(abot_check_positive("min_length_scale", o->min_length_scale, error));
    ABOT_TRY(abot_check_positive("max_length_scale", o->max_length_scale, error));
    if (o->max_length_scale <= o->min_length_scale)
        return abot_fail_argument(error, "max_length_scale", "must be above min_length_scale",
                                  o->max_length_scale);
    return abot_check_not_negative("shrinkage", o->shrinkage, error);
}

abot_status abot_gp_fit(abot_gp *gp, const abot_gp_fit_options *options, abot_error *error) {
    ABOT_REQUIRE(gp, error);
    abot_gp_fitting f = {.gp = gp,
                         .memory = &gp->fit,
                         .before = gp->options,
                         .count = gp->algebra.count,
                         .dimensions = gp->algebra.dimensions,
                         .size = ABOT_GP_LENGTHS + gp->algebra.dimensions,
                         .best_cost = INFINITY};
    ABOT_TRY(read_options(options, &f.options, error));
    if (gp->algebra.count < 2)
        return ABOT_OK;
    memcpy(f.memory->first_lengths, gp->lengths, f.dimensions * sizeof *gp->lengths);
    abot_gp_set_up_variables(&f);
    double first_cost = start_is_allowed(&f) ? abot_gp_present_cost(&f) : INFINITY;

    if (f.options.restarts > 0)
        search(&f);
    if (f.options.restarts > 1 && f.best_cost < INFINITY &&
        abot_gp_fits(&f, ABOT_GP_FIT_SIGNAL_VARIANCE) && abot_gp_fits(&f, ABOT_GP_FIT_NOISE))
        prefer_noise(&f);
    if (f.options.restarts == 0 || first_cost < f.best_cost) {
        abot_gp_first_variables(&f, f.memory->start);
        climb(&f, fine_tolerance);
    }

    if (!f.cancelled && f.best_cost < INFINITY) {
        abot_gp_move_to(&f, f.memory->best);
        refactor(gp);
        if (abot_gp_present_cost(&f) < first_cost)
            return ABOT_OK;
    }
    gp->options = f.before;
    memcpy(gp->lengths, f.memory->first_lengths, f.dimensions * sizeof *gp->lengths);
    refactor(gp);
    if (f.cancelled)
        return abot_fail(error, ABOT_CANCELLED, "the fit", "was cancelled");
    if (first_cost < INFINITY)
        return ABOT_OK;
    return abot_fail(error, ABOT_ERROR_ARGUMENT, "the values",
                     "are too far out of scale with the fixed hyperparameters to fit");
}
