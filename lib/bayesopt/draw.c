/* Random points: the initial trials, and the candidates from which climbs start. */
#include "bayesopt/choice.h"

#include "base/order.h"

/* All tuned. */
enum {
    SPREAD_DRAWS = 8, /* of new points, of which the loneliest is taken */
    MOST_DRAWS = 100  /* in search of those */
};

/* Of candidates near the best, as shares of each range. Both tuned. */
static const double nearest_reach = 0.001, reach_ratio = 500;

/* Random streams are numbered by the trial; the initial design's come after them all. */
static const uint64_t design_streams = ABOT_BAYESOPT_MAX_TRIALS;

static void place(const abot_axis *axis, double share, double *point) {
    if (axis->whole || abot_axis_is_held(axis))
        abot_axis_write(axis, abot_axis_value_at(axis, share), point);
    else
        point[axis->column] = share;
}

void abot_choice_draw_anywhere(abot_choice *c, double *point) {
    const abot_domain *domain = &c->b->domain;
    for (size_t d = 0; d < domain->count; d++)
        place(&domain->axes[d], abot_draw_uniform(&c->random), point);
}

/* From a thousandth of each range to a half, since the right distance is not known. For a category
 * that is the chance of drawing it anew. */
void abot_choice_draw_near_best(abot_choice *c, double *point) {
    const abot_domain *domain = &c->b->domain;
    double reach = nearest_reach * pow(reach_ratio, abot_draw_uniform(&c->random));
    memcpy(point, c->best_point, c->width * sizeof *point);
    for (const abot_axis *axis = domain->axes; axis < domain->axes + domain->count; axis++) {
        double draw = abot_draw_uniform(&c->random);
        if (!axis->unordered)
            place(axis, abot_clamp(point[axis->column] + reach * (2 * draw - 1), 0, 1), point);
        else if (draw < reach)
            place(axis, draw / reach, point);
    }
}

/* A Latin hypercube: along each parameter, the initial trials fall in different equal parts. McKay,
 * Beckman and Conover, "A Comparison of Three Methods for Selecting Values of Input Variables in
 * the Analysis of Output from a Computer Code". */
static void draw_from_design(abot_choice *c) {
    const abot_bayesopt *b = c->b;
    uint32_t size = b->options.initial_trials;
    for (size_t d = 0; d < b->domain.count; d++) {
        abot_random shuffling;
        abot_random_init(&shuffling, b->options.seed, design_streams + d);
        for (uint32_t i = 0; i < size; i++) {
            uint32_t other = abot_draw_below(&shuffling, i + 1);
            b->strata[i] = other < i ? b->strata[other] : i;
            b->strata[other] = i;
        }
        double share = (b->strata[abot_bayesopt_begun(b)] + abot_draw_uniform(&c->random)) / size;
        c->parameters[d] = abot_axis_value_at(&b->domain.axes[d], share);
    }
}

/* The squared distance to the nearest of the first `count` scratch points. */
static double loneliness(const abot_choice *c, const double *point, size_t count) {
    double least = INFINITY;
    for (const double *other = c->b->points; count--; other += c->width) {
        double squared = 0;
        for (size_t d = 0; d < c->width; d++)
            squared += (point[d] - other[d]) * (point[d] - other[d]);
        least = fmin(least, squared);
    }
    return least;
}

/* The best candidate of Mitchell, "Spectrally Optimal Sampling for Distribution Ray Tracing". Says
 * whether it is new. */
static bool draw_apart(abot_choice *c) {
    const abot_bayesopt *b = c->b;
    size_t begun = abot_bayesopt_begun(b), found = 0;
    for (size_t i = 0; i < begun; i++)
        abot_domain_to_point(&b->domain, abot_bayesopt_parameters(b, i), b->points + i * c->width);
    double *drawn = b->points + begun * c->width, *kept = drawn + c->width, most = -1;
    for (int attempt = 0; attempt < MOST_DRAWS && found < SPREAD_DRAWS; attempt++) {
        abot_choice_draw_anywhere(c, drawn);
        abot_domain_to_parameters(&b->domain, drawn, c->parameters);
        if (abot_bayesopt_was_tried(b, c->parameters, false))
            continue;
        found++;
        double apart = loneliness(c, drawn, begun);
        if (apart > most) {
            most = apart;
            memcpy(kept, drawn, c->width * sizeof *kept);
        }
    }
    if (found)
        abot_domain_to_parameters(&b->domain, kept, c->parameters);
    return found;
}

/* Each trial rules out one point at most, so this many steps find any that is left. */
static bool count_on_to_untried(abot_choice *c, bool falls_only) {
    for (size_t step = 0; step <= abot_bayesopt_begun(c->b); step++) {
        if (!abot_bayesopt_was_tried(c->b, c->parameters, falls_only))
            return true;
        abot_domain_advance(&c->b->domain, c->parameters);
    }
    return false;
}

/* Trials added from a search with the same seed may lie just where this one would draw. */
void abot_choice_spread(abot_choice *c) {
    const abot_bayesopt *b = c->b;
    if (abot_bayesopt_begun(b) < b->options.initial_trials) {
        draw_from_design(c);
        if (!abot_bayesopt_was_tried(b, c->parameters, false))
            return;
    }
    if (!draw_apart(c) && b->domain.is_discrete && !count_on_to_untried(c, false))
        count_on_to_untried(c, true);
}
