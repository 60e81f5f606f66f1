/*
 * Climbing the acquisition function, in the real parameters and the whole ones by turns.
 *
 * The real climbs are projected gradient ascent, x ← clamp(x + t·D·∇a), with D the squared length
 * scales, in which the function curves about equally every way. They go in step, and so share each
 * pass over the models' memory. Whole numbers cannot be climbed so and then rounded, because the
 * function peaks between the trials that have been made.
 */
#include "bayesopt/choice.h"

#include "base/order.h"

/* All tuned. */
enum {
    STARTS = ABOT_BAYESOPT_STARTS,
    MOST_STEPS = 60,
    MOST_TURNS = 6
};

/* All tuned. Distances are shares of each range, unless noted. */
static const double first_step = 0.05; /* in length scales */
static const double step_factor = 4;   /* by which a step grows on a ridge, or shrinks on a miss */
static const double least_move = 1e-7, longest_length = 10;

/* Sets D, which is 0 where a gradient cannot be followed. */
static void find_strides(abot_choice *c) {
    const abot_domain *domain = &c->b->domain;
    memset(c->strides, 0, c->width * sizeof *c->strides);
    for (const abot_axis *axis = domain->axes; axis < domain->axes + domain->count; axis++)
        if (!axis->whole && !abot_axis_is_held(axis))
            c->strides[axis->column] = pow(fmin(c->b->lengths[axis->column], longest_length), 2);
}

/* Gives a climb's next point, and whether that is anywhere new. */
static bool next_point(const abot_choice *c, const abot_start *one, double *point) {
    bool moves = false;
    for (size_t d = 0; d < c->width; d++) {
        point[d] = one->point[d];
        if (one->step > 0 && c->strides[d] > 0)
            point[d] = abot_clamp(point[d] + one->step * c->strides[d] * one->gradient[d], 0, 1);
        moves = moves || fabs(point[d] - one->point[d]) > least_move;
    }
    return moves;
}

/* The next step's length is t = sᵀ·D⁻¹·s / sᵀ·y, with s the move and y the fall in the gradient:
 * Barzilai and Borwein, "Two-Point Step Size Gradient Methods". */
static void move(const abot_choice *c, abot_start *one, const double *point, double value,
                 const double *gradient) {
    double distance = 0, curvature = 0, slope = 0;
    for (size_t d = 0; d < c->width; d++) {
        if (c->strides[d] == 0)
            continue;
        double change = point[d] - one->point[d];
        distance += change * change / c->strides[d];
        curvature += change * (one->gradient[d] - gradient[d]);
        slope += gradient[d] * gradient[d] * c->strides[d];
        one->point[d] = point[d];
        one->gradient[d] = gradient[d];
    }
    one->value = value;
    if (one->step == 0)
        one->step = slope > 0 ? first_step / sqrt(slope) : 1;
    else
        one->step = curvature > 0 ? distance / curvature : step_factor * one->step;
}

/* A climb begins with a step of 0, which only finds the gradient, and ends when it stands still. */
static void follow_gradients(abot_choice *c, abot_start **climbing, size_t count) {
    double *points = c->b->points;
    for (size_t i = 0; i < count; i++)
        climbing[i]->step = 0;
    for (int round = 0; round <= MOST_STEPS; round++) {
        size_t moving = 0;
        for (size_t i = 0; i < count; i++)
            if (next_point(c, climbing[i], points + moving * c->width) || round == 0)
                abot_swap(&climbing[moving++], &climbing[i], sizeof(abot_start *));
        count = moving;
        if (count == 0)
            return;
        double values[STARTS];
        abot_choice_rate(c, count, values, true);
        for (size_t i = 0, at = 0; i < count; i++, at += c->width)
            if (round == 0 ||
                (values[i] > climbing[i]->value && abot_choice_is_open(c, points + at)))
                move(c, climbing[i], points + at, values[i], c->slopes + at);
            else
                climbing[i]->step /= step_factor;
    }
}

/* Moves a start to the best of the first `count` scratch points, if that is better. */
static bool take_best(abot_choice *c, abot_start *one, size_t count) {
    double values[ABOT_BAYESOPT_CHUNK];
    bool moved = false;
    abot_choice_rate(c, count, values, false);
    for (size_t i = 0; i < count; i++) {
        const double *point = c->b->points + i * c->width;
        if (values[i] > one->value && abot_choice_allows(c, point)) {
            memcpy(one->point, point, c->width * sizeof *point);
            one->value = values[i];
            moved = true;
        }
    }
    return moved;
}

/* Tries every other category, or the integers 1, 2, 4, … away. Says whether the start moved. */
static bool try_neighbours(abot_choice *c, abot_start *one, const abot_axis *axis) {
    double from = abot_axis_read(axis, one->point);
    size_t count = 0;
    bool moved = false;
    for (int64_t way = 1; (double)way <= axis->upper - axis->lower;
         way += axis->unordered ? 1 : way)
        for (int64_t sign = -1; sign <= 1; sign += 2) {
            double value = from + (double)(sign * way), *point = c->b->points + count * c->width;
            if (value < axis->lower || value > axis->upper)
                continue;
            memcpy(point, one->point, c->width * sizeof *point);
            abot_axis_write(axis, value, point);
            if (++count == ABOT_BAYESOPT_CHUNK) {
                moved |= take_best(c, one, count);
                count = 0;
            }
        }
    return (count && take_best(c, one, count)) || moved;
}

static bool try_whole_numbers(abot_choice *c, abot_start *one) {
    const abot_domain *domain = &c->b->domain;
    bool moved = false;
    for (const abot_axis *axis = domain->axes; axis < domain->axes + domain->count; axis++)
        moved |= axis->whole && try_neighbours(c, one, axis);
    return moved;
}

void abot_choice_climb(abot_choice *c) {
    abot_start *climbing[STARTS];
    size_t count = 0;
    for (size_t i = 0; i < STARTS; i++)
        if (c->starts[i].placed)
            climbing[count++] = &c->starts[i];
    find_strides(c);
    for (int turn = 0; turn < MOST_TURNS && count; turn++) {
        if (!c->b->domain.is_discrete)
            follow_gradients(c, climbing, count);
        size_t moved = 0;
        for (size_t i = 0; i < count; i++)
            if (try_whole_numbers(c, climbing[i]))
                climbing[moved++] = climbing[i];
        count = moved;
    }
}
