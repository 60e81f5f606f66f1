/* Choosing the next trial: rate random candidates, then climb from the best few. */
#include "bayesopt/choice.h"

/* All tuned. */
enum {
    STARTS = ABOT_BAYESOPT_STARTS,
    NEAR_STARTS = 3,  /* those that start near the best trial; the rest start anywhere */
    NEAR_ONE_IN = 4,  /* of the candidates */
    RIVAL_ONE_IN = 4, /* a rival gets this part of the candidates */
    MOST_RIVALS = 3
};

/* All tuned. A peak has been climbed when neither EI nor the noise is above a share of the scores'
 * standard deviation. Noise would hide a gain, so a noisy peak is always worth another trial. */
static const double settled_gain = 0.01, settled_noise = 0.01, settled_rival_gain = 0.003;

/* Both tuned. The last shares of the budget have no time for a rival, and then only for the peak.
 */
static const double closing_share = 0.15, polishing_share = 0.07;
static const double polishing_radius = 0.5; /* in length scales; tuned */

static void set_up(abot_choice *c) {
    abot_bayesopt *b = c->b;
    double *rows = b->climbing;
    for (size_t i = 0; i < STARTS; i++, rows += 2 * c->width)
        c->starts[i] = (abot_start){.point = rows, .gradient = rows + c->width};
    c->chosen = rows;
    c->strides = rows + c->width;
    c->slopes = rows + 2 * c->width;
    for (size_t model = 0; model <= b->options.constraint_count; model++) {
        abot_gp_options options = {.struct_size = sizeof options};
        ABOT_CANNOT_FAIL(abot_gp_get_options(b->models[model].gp, &options, NULL));
        for (size_t d = 0; d < c->width; d++)
            b->lengths[d] = fmin(model ? b->lengths[d] : INFINITY, options.length_scales[d]);
    }
}

static abot_start *lowest(abot_start *starts, size_t size) {
    abot_start *found = starts;
    for (abot_start *each = starts; each < starts + size; each++) {
        if (!each->placed)
            return each;
        if (each->value < found->value)
            found = each;
    }
    return found;
}

/* Places `size` starts on the best of some candidates, if enough are allowed. */
static void pick_starts(abot_choice *c, void (*draw)(abot_choice *, double *), size_t candidates,
                        abot_start *starts, size_t size) {
    for (size_t i = 0; i < size; i++)
        starts[i].placed = false;
    abot_start *last = starts;
    for (size_t left = candidates > size ? candidates : size; left;) {
        size_t count = left < ABOT_BAYESOPT_CHUNK ? left : ABOT_BAYESOPT_CHUNK;
        double values[ABOT_BAYESOPT_CHUNK];
        for (size_t i = 0; i < count; i++)
            draw(c, c->b->points + i * c->width);
        abot_choice_rate(c, count, values, false);
        for (size_t i = 0; i < count; i++) {
            const double *point = c->b->points + i * c->width;
            if ((!last->placed || values[i] > last->value) && abot_choice_allows(c, point)) {
                memcpy(last->point, point, c->width * sizeof *point);
                last->value = values[i];
                last->placed = true;
                last = lowest(starts, size);
            }
        }
        left -= count;
    }
}

static void climb_from_candidates(abot_choice *c, size_t candidates) {
    size_t near = candidates / NEAR_ONE_IN;
    pick_starts(c, c->best_point ? abot_choice_draw_near_best : abot_choice_draw_anywhere, near,
                c->starts, NEAR_STARTS);
    pick_starts(c, abot_choice_draw_anywhere, candidates - near, c->starts + NEAR_STARTS,
                STARTS - NEAR_STARTS);
    abot_choice_climb(c);
}

/* Chooses the highest climb that ended at an allowed point, if it is rated above `least`. Gives its
 * rating, or `least`. */
static double choose_highest(abot_choice *c, double least, bool near_best) {
    for (const abot_start *each = c->starts; each < c->starts + STARTS; each++)
        if (each->placed && each->value > least && abot_choice_allows(c, each->point) &&
            (!near_best || abot_choice_is_near(c, each->point, c->best_point, polishing_radius))) {
            least = each->value;
            memcpy(c->chosen, each->point, c->width * sizeof *c->chosen);
        }
    return least;
}

static bool is_settled(const abot_choice *c, double rating) {
    return abot_bayesopt_has_rivals(c->b) && c->best_point && rating < log(settled_gain) &&
           sqrt(c->score->noise) < settled_noise;
}

/* Changes the choice for the best rival that still has something to gain, if any has. */
static void consider_rivals(abot_choice *c) {
    double least = log(settled_rival_gain);
    for (int i = 0; i < MOST_RIVALS && abot_choice_turn_to_rival(c); i++) {
        climb_from_candidates(c, c->b->options.candidates / RIVAL_ONE_IN);
        if (choose_highest(c, least, false) > least)
            return;
    }
}

/* Says whether it set the parameters. */
static bool choose_by_models(abot_choice *c) {
    abot_bayesopt *b = c->b;
    set_up(c);
    abot_choice_find_best(c);
    climb_from_candidates(c, b->options.candidates);
    double rating = choose_highest(c, -INFINITY, false);
    if (rating == -INFINITY)
        return false;
    double left = 1 - (double)abot_bayesopt_begun(b) / b->options.max_trials;
    if (is_settled(c, rating) && left > closing_share)
        consider_rivals(c);
    else if (is_settled(c, rating) && left < polishing_share && !b->pending)
        choose_highest(c, -INFINITY, true);
    abot_domain_to_parameters(&b->domain, c->chosen, c->parameters);
    return true;
}

void abot_bayesopt_choose(abot_bayesopt *b, abot_bayesopt_untold *next) {
    abot_choice c = {.b = b, .width = b->domain.width, .parameters = next->parameters};
    abot_random_init(&c.random, b->options.seed, abot_bayesopt_begun(b));
    bool informed = abot_bayesopt_begun(b) >= b->options.initial_trials &&
                    abot_ledger_falls(&b->ledger) < b->ledger.count;
    if (informed) {
        abot_bayesopt_update_models(b);
        abot_bayesopt_believe_pending(b);
        informed = choose_by_models(&c);
        abot_bayesopt_forget_pending(b);
    }
    next->record = (abot_bayesopt_record){NAN, NAN, 0};
    if (!informed) {
        abot_choice_spread(&c);
        return;
    }
    double variance;
    ABOT_CANNOT_FAIL(abot_bayesopt_predict(b, next->parameters, 1, b->domain.count,
                                           &next->record.predicted, &variance, NULL));
    next->record.sd = sqrt(variance);
}
