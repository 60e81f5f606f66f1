/* Choosing a trial: ranking the map's rows, then climbing from the best on the corrected model. */
#include "refinement/refinement.h"

#include "base/random.h"

static const double first_step = 0.05, longest_step = 0.25;

typedef struct choice {
    abot_refinement *r;
    abot_refinement_model_fn model;
    void *context;
    abot_random random;
    size_t evaluations_left, rows_left, climbers;
} choice;

static size_t fewer(size_t a, size_t b) {
    return a < b ? a : b;
}

static double *candidate(const abot_refinement *r, size_t k) {
    return r->candidates + k * r->parameter_count;
}

static double separation(const abot_refinement *r, const double *a, const double *b) {
    double sum = 0;
    for (size_t i = 0; i < r->parameter_count; i++) {
        double gap = (a[i] - b[i]) * r->inverse_ranges[i];
        sum += gap * gap;
    }
    return sqrt(sum);
}

static void clip(const abot_refinement *r, double *parameters) {
    for (size_t i = 0; i < r->parameter_count; i++) {
        double x = parameters[i], lower = r->options.lower[i], upper = r->options.upper[i];
        parameters[i] = x < lower ? lower : x > upper ? upper : x;
    }
}

static void copy_row(const abot_refinement *r, uint32_t row, double *parameters) {
    memcpy(parameters, r->rows.parameters + (size_t)row * r->parameter_count,
           r->parameter_count * sizeof *parameters);
    clip(r, parameters);
}

/* Whether a candidate repeats a trial, or is near a fall with no measured trial nearer. */
static bool is_ruled_out(const abot_refinement *r, const double *parameters) {
    double to_fall = INFINITY, to_measured = INFINITY;
    for (const refine_record *record = r->history; record < r->history + r->trials; record++) {
        double *nearest = record->outcome == ABOT_OUTCOME_FELL ? &to_fall : &to_measured;
        double apart = separation(r, parameters, record->parameters);
        *nearest = apart < *nearest ? apart : *nearest;
    }
    return to_measured == 0 || (to_fall <= r->options.fall_radius && to_fall <= to_measured);
}

/* Gives the first `count` candidates to the model and rates them. False if it cancelled. */
static bool evaluate(choice *c, size_t count) {
    abot_refinement *r = c->r;
    for (size_t i = 0; i < count * r->reading_count; i++)
        r->modelled[i] = NAN;
    if (c->model(c->context, r->candidates, count, r->modelled) != 0)
        return false;
    c->evaluations_left -= count;
    abot_refinement_rate(r, r->candidates, r->modelled, count);
    return true;
}

static void move_to(const abot_refinement *r, refine_climber *climber, size_t k) {
    climber->cost = r->rating.costs[k];
    memcpy(climber->parameters, candidate(r, k), r->parameter_count * sizeof(double));
    memcpy(climber->modelled, r->modelled + k * r->reading_count,
           r->reading_count * sizeof(double));
}

static bool ranks_before(refine_ranked a, refine_ranked b) {
    return a.cost < b.cost || (a.cost == b.cost && a.row < b.row);
}

static void sift_down(refine_ranked *heap, size_t count, size_t at) {
    refine_ranked moved = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && ranks_before(heap[child + 1], heap[child]);
        if (!ranks_before(heap[child], moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

/* A heap, as only the first few rows are wanted unless those prove infeasible. */
static void rank_rows(choice *c) {
    abot_refinement *r = c->r;
    c->rows_left = r->rows.count;
    for (size_t first = 0; first < c->rows_left; first += REFINE_BATCH) {
        size_t count = fewer(c->rows_left - first, REFINE_BATCH);
        abot_refinement_rate(r, r->rows.parameters + first * r->parameter_count,
                             r->map_readings + first * r->reading_count, count);
        for (size_t k = 0; k < count; k++)
            r->ranking[first + k] = (refine_ranked){r->rating.costs[k], (uint32_t)(first + k)};
    }
    for (size_t at = c->rows_left / 2; at-- > 0;)
        sift_down(r->ranking, c->rows_left, at);
}

static uint32_t take_best_row(choice *c) {
    refine_ranked *heap = c->r->ranking;
    uint32_t row = heap[0].row;
    heap[0] = heap[--c->rows_left];
    sift_down(heap, c->rows_left, 0);
    return row;
}

/* Puts climbers on the best rows that the model accepts, until there are `wanted`. */
static bool start_at_rows(choice *c, size_t wanted) {
    abot_refinement *r = c->r;
    while (c->climbers < wanted && c->rows_left && c->evaluations_left) {
        uint32_t rows[REFINE_CLIMBERS];
        size_t count = 0;
        while (count < fewer(wanted - c->climbers, c->evaluations_left) && c->rows_left) {
            rows[count] = take_best_row(c);
            copy_row(r, rows[count], candidate(r, count));
            count += !is_ruled_out(r, candidate(r, count));
        }
        if (count && !evaluate(c, count))
            return false;
        for (size_t k = 0; k < count; k++)
            if (r->rating.costs[k] < INFINITY) {
                r->climbers[c->climbers].row = rows[k];
                move_to(r, &r->climbers[c->climbers++], k);
            }
    }
    return true;
}

/* The best trial is not to be repeated, so its climber takes any first step that is allowed. */
static void start_at_trial(choice *c, const refine_record *trial) {
    refine_climber *climber = &c->r->climbers[c->climbers++];
    climber->row = trial->row;
    climber->cost = INFINITY;
    memcpy(climber->parameters, trial->parameters, c->r->parameter_count * sizeof(double));
}

/* Takes a normal step, then comes back within the bounds and within max_step of the row. */
static void draw_step(choice *c, const refine_climber *climber, double *child) {
    abot_refinement *r = c->r;
    double normals[2], *origin = r->scaled;
    for (size_t i = 0; i < r->parameter_count; i++) {
        if (i % 2 == 0)
            abot_draw_normal_pair(&c->random, normals);
        double range = r->options.upper[i] - r->options.lower[i];
        child[i] = climber->parameters[i] + climber->step * range * normals[i % 2];
    }
    clip(r, child);
    copy_row(r, climber->row, origin);
    double apart = separation(r, child, origin);
    if (apart <= r->options.max_step)
        return;
    for (size_t i = 0; i < r->parameter_count; i++)
        child[i] = origin[i] + (child[i] - origin[i]) * (r->options.max_step / apart);
    clip(r, child);
}

/* Each climber moves to the best of its children, and its steps lengthen if that is a gain. */
static bool climb(choice *c) {
    abot_refinement *r = c->r;
    size_t count = fewer(c->evaluations_left, REFINE_BATCH);
    for (size_t k = 0; k < count; k++)
        draw_step(c, &r->climbers[k % c->climbers], candidate(r, k));
    if (!evaluate(c, count))
        return false;
    for (size_t i = 0; i < c->climbers; i++) {
        refine_climber *climber = &r->climbers[i];
        double before = climber->cost;
        for (size_t k = i; k < count; k += c->climbers)
            if (r->rating.costs[k] < climber->cost && !is_ruled_out(r, candidate(r, k)))
                move_to(r, climber, k);
        climber->step = fmin(climber->step * (climber->cost < before ? 1.3 : 0.5), longest_step);
    }
    return true;
}

static abot_status record_the_highest(const choice *c) {
    abot_refinement *r = c->r;
    const refine_climber *best = NULL;
    for (const refine_climber *climber = r->climbers; climber < r->climbers + c->climbers;
         climber++)
        if (climber->cost < (best ? best->cost : INFINITY))
            best = climber;
    if (!best)
        return ABOT_DONE;
    abot_refinement_rate(r, best->parameters, best->modelled, 1);
    refine_record *next = &r->history[r->trials];
    next->row = best->row;
    next->sd = r->rating.sds[0];
    memcpy(next->parameters, best->parameters, r->parameter_count * sizeof(double));
    memcpy(next->modelled, best->modelled, r->reading_count * sizeof(double));
    memcpy(next->predicted, r->rating.predicted, r->reading_count * sizeof(double));
    return ABOT_OK;
}

abot_status abot_refinement_choose(abot_refinement *r, abot_refinement_model_fn model,
                                   void *context) {
    choice c = {
        .r = r, .model = model, .context = context, .evaluations_left = r->options.evaluations};
    abot_random_init(&c.random, r->options.seed, r->trials);
    rank_rows(&c);

    /* A small budget goes further on few climbers. */
    size_t wanted = fewer(1 + r->options.evaluations / 256, REFINE_CLIMBERS - 1);
    if (!start_at_rows(&c, wanted))
        return ABOT_CANCELLED;
    const refine_record *best = abot_refinement_best(r);
    if (best)
        start_at_trial(&c, best);
    for (size_t i = 0; i < c.climbers; i++)
        r->climbers[i].step = fmin(first_step, r->options.max_step);
    while (c.climbers && c.evaluations_left && r->options.max_step > 0)
        if (!climb(&c))
            return ABOT_CANCELLED;
    return record_the_highest(&c);
}
