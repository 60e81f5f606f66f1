/*
 * Choosing the next trial: rate random candidates, then let the best few climb.
 *
 * GSL's minimisers know no bounds and take one point at a time. The climbers use projected gradient
 * steps with Barzilai and Borwein's length, and share each pass over the model's memory.
 */
#include "bayesopt/acquisition.h"
#include "bayesopt/bayesopt.h"

#include "base/random.h"

enum {
    CLIMBERS = ABOT_BAYESOPT_CLIMBERS,
    NEAR_CLIMBERS = 3, /* those that start near the best trial; the rest start anywhere */
    MOST_STEPS = 60
};

/* Random streams are numbered by the trial; the initial design's come after them all. */
static const uint64_t design_streams = ABOT_BAYESOPT_MAX_TRIALS;

typedef struct climber {
    double *point, *gradient;
    double value, step;
    bool placed;
} climber;

typedef struct choice {
    abot_bayesopt *b;
    size_t dimensions;
    abot_random random;
    const double *lengths;
    double least_variance;
    const double *best_point;
    double best_mean;
    climber climbers[CLIMBERS];
} choice;

static double within_cube(double x) {
    return x > 0 ? (x < 1 ? x : 1) : 0;
}

static void propose(abot_bayesopt *b, const double *point) {
    for (size_t d = 0; d < b->dimensions; d++) {
        double parameter = b->lower[d] + point[d] * (b->upper[d] - b->lower[d]);
        b->pending_parameters[d] = point[d] < 1 ? fmin(parameter, b->upper[d]) : b->upper[d];
    }
}

static void draw_anywhere(choice *c, double *point) {
    for (size_t d = 0; d < c->dimensions; d++)
        point[d] = abot_draw_uniform(&c->random);
}

/* From a thousandth of each range to a half, since the right distance is not known. */
static void draw_near_best(choice *c, double *point) {
    double reach = 0.001 * pow(500, abot_draw_uniform(&c->random));
    for (size_t d = 0; d < c->dimensions; d++)
        point[d] = within_cube(c->best_point[d] + reach * (2 * abot_draw_uniform(&c->random) - 1));
}

/* A Latin hypercube: along each parameter, the initial trials fall in different equal parts. */
static void draw_from_design(choice *c, double *point) {
    const abot_bayesopt *b = c->b;
    uint32_t size = b->options.initial_trials;
    for (size_t d = 0; d < c->dimensions; d++) {
        abot_random shuffling;
        abot_random_init(&shuffling, b->options.seed, design_streams + d);
        for (uint32_t i = 0; i < size; i++) {
            uint32_t other = abot_draw_below(&shuffling, i + 1);
            b->strata[i] = other < i ? b->strata[other] : i;
            b->strata[other] = i;
        }
        point[d] = (b->strata[b->trials] + abot_draw_uniform(&c->random)) / size;
    }
}

/* The best trial is the one that the model rates highest, which a lucky measurement need not be. */
static void study_model(choice *c) {
    abot_bayesopt *b = c->b;
    abot_gp_options options = {.struct_size = sizeof options};
    abot_gp_data data = {.struct_size = sizeof data};
    abot_gp_get_options(b->gp, &options, NULL);
    abot_gp_get_data(b->gp, &data, NULL);
    c->lengths = options.length_scales;
    c->least_variance = 1e-14 * options.signal_variance;
    abot_bayesopt_consult(
        b, (abot_gp_query){.count = data.count, .points = data.points, .means = b->values});
    for (size_t i = 0; i < b->trials; i++)
        if (b->history[i].outcome == ABOT_OUTCOME_MEASURED &&
            (!c->best_point || b->values[i] > c->best_mean)) {
            c->best_mean = b->values[i];
            c->best_point = data.points + i * c->dimensions;
        }
}

/* Rates the first `count` scratch points. Their gradients take two rows each of `gradients`: the
 * answers come first, and the rest is scratch. */
static void rate(const choice *c, size_t count, double *values, double *gradients) {
    double means[ABOT_BAYESOPT_CHUNK], variances[ABOT_BAYESOPT_CHUNK];
    double *of_variances = gradients ? gradients + count * c->dimensions : NULL;
    abot_bayesopt_consult(c->b, (abot_gp_query){.count = count,
                                                .points = c->b->points,
                                                .means = means,
                                                .latent_variances = variances,
                                                .mean_gradients = gradients,
                                                .variance_gradients = of_variances});
    for (size_t i = 0; i < count; i++) {
        double sd = sqrt(variances[i] + c->least_variance);
        abot_rating rating = abot_rate(&c->b->options, means[i] - c->best_mean, sd);
        values[i] = rating.value;
        for (size_t at = i * c->dimensions; gradients && at < (i + 1) * c->dimensions; at++)
            gradients[at] =
                rating.by_mean * gradients[at] + rating.by_sd * of_variances[at] / 2 / sd;
    }
}

static climber *lowest(climber *team, size_t size) {
    climber *found = team;
    for (climber *each = team; each < team + size; each++) {
        if (!each->placed)
            return each;
        if (each->value < found->value)
            found = each;
    }
    return found;
}

/* Places a team of climbers on the best of some candidates. */
static void scout(choice *c, void (*draw)(choice *, double *), size_t candidates, climber *team,
                  size_t size) {
    for (size_t left = candidates > size ? candidates : size; left;) {
        size_t count = left < ABOT_BAYESOPT_CHUNK ? left : ABOT_BAYESOPT_CHUNK;
        double values[ABOT_BAYESOPT_CHUNK];
        for (size_t i = 0; i < count; i++)
            draw(c, c->b->points + i * c->dimensions);
        rate(c, count, values, NULL);
        for (size_t i = 0; i < count; i++) {
            climber *last = lowest(team, size);
            if (!last->placed || values[i] > last->value) {
                memcpy(last->point, c->b->points + i * c->dimensions,
                       c->dimensions * sizeof *last->point);
                last->value = values[i];
                last->placed = true;
            }
        }
        left -= count;
    }
}

/* Steps are taken in length scales, in which the function curves about equally every way. */
static double stretch(const choice *c, size_t d) {
    return c->lengths[d] < 10 ? c->lengths[d] * c->lengths[d] : 100;
}

/* Gives the climber's next point, and whether that is anywhere new. */
static bool reach_out(const choice *c, const climber *one, double *point) {
    bool moves = false;
    for (size_t d = 0; d < c->dimensions; d++) {
        point[d] = within_cube(one->point[d] + one->step * stretch(c, d) * one->gradient[d]);
        moves = moves || fabs(point[d] - one->point[d]) > 1e-7;
    }
    return moves;
}

static void move(const choice *c, climber *one, const double *point, double value,
                 const double *gradient) {
    double distance = 0, bend = 0, slope = 0;
    for (size_t d = 0; d < c->dimensions; d++) {
        double change = point[d] - one->point[d];
        distance += change * change / stretch(c, d);
        bend += change * (one->gradient[d] - gradient[d]);
        slope += gradient[d] * gradient[d] * stretch(c, d);
        one->point[d] = point[d];
        one->gradient[d] = gradient[d];
    }
    one->value = value;
    if (one->step == 0)
        one->step = slope > 0 ? 0.05 / sqrt(slope) : 1;
    else
        one->step = bend > 0 ? distance / bend : 4 * one->step;
}

/* The first round has steps of 0, and only finds the gradients. */
static void climb(choice *c) {
    double *points = c->b->points, *gradients = c->b->climbing + c->dimensions * 2 * CLIMBERS;
    for (int round = 0; round <= MOST_STEPS; round++) {
        bool any_moves = false;
        for (size_t i = 0; i < CLIMBERS; i++)
            any_moves |= reach_out(c, &c->climbers[i], points + i * c->dimensions);
        if (round > 0 && !any_moves)
            return;
        double values[CLIMBERS];
        rate(c, CLIMBERS, values, gradients);
        for (size_t i = 0, at = 0; i < CLIMBERS; i++, at += c->dimensions)
            if (round == 0 || values[i] > c->climbers[i].value)
                move(c, &c->climbers[i], points + at, values[i], gradients + at);
            else
                c->climbers[i].step /= 4;
    }
}

/* The highest climber that stands somewhere it may, or NULL. */
static const climber *highest_allowed(const choice *c) {
    const climber *found = NULL;
    for (const climber *each = c->climbers; each < c->climbers + CLIMBERS; each++) {
        propose(c->b, each->point);
        if ((!found || each->value > found->value) &&
            !abot_bayesopt_was_tried(c->b, c->b->pending_parameters, c->b->options.allow_repeats))
            found = each;
    }
    return found;
}

static const climber *maximise(choice *c) {
    abot_bayesopt *b = c->b;
    abot_bayesopt_update_model(b);
    study_model(c);
    memset(b->climbing, 0, c->dimensions * 2 * CLIMBERS * sizeof *b->climbing);
    for (size_t i = 0; i < CLIMBERS; i++) {
        double *rows = b->climbing + 2 * i * c->dimensions;
        c->climbers[i] = (climber){.point = rows, .gradient = rows + c->dimensions};
    }
    size_t near = b->options.candidates / 4;
    scout(c, draw_near_best, near, c->climbers, NEAR_CLIMBERS);
    scout(c, draw_anywhere, b->options.candidates - near, c->climbers + NEAR_CLIMBERS,
          CLIMBERS - NEAR_CLIMBERS);
    climb(c);
    return highest_allowed(c);
}

/* Trials added from a search with the same seed may lie just where this one would draw. */
static void choose_at_random(choice *c) {
    abot_bayesopt *b = c->b;
    for (int attempt = 0; attempt < 100; attempt++) {
        if (attempt == 0 && b->trials < b->options.initial_trials)
            draw_from_design(c, b->points);
        else
            draw_anywhere(c, b->points);
        propose(b, b->points);
        if (!abot_bayesopt_was_tried(b, b->pending_parameters, false))
            break;
    }
    b->pending.predicted = b->pending.sd = NAN;
}

void abot_bayesopt_choose(abot_bayesopt *b) {
    choice c = {.b = b, .dimensions = b->dimensions};
    abot_random_init(&c.random, b->options.seed, b->trials);
    bool informed = b->trials >= b->options.initial_trials && abot_bayesopt_best(b);
    const climber *chosen = informed ? maximise(&c) : NULL;
    if (!chosen) {
        choose_at_random(&c);
        return;
    }
    propose(b, chosen->point);
    double variance;
    abot_bayesopt_predict(b, b->pending_parameters, 1, b->dimensions, &b->pending.predicted,
                          &variance, NULL);
    b->pending.sd = sqrt(variance);
}
