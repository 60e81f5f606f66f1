/* What the trials amount to: which points are tried, which is the best, and whether to stop. */
#include "bayesopt/bayesopt.h"

static bool was_at(const abot_bayesopt *b, size_t trial, const double *parameters) {
    return abot_domain_is_same(&b->domain, abot_bayesopt_parameters(b, trial), parameters);
}

/* The first trial at these parameters; with none, the number of trials begun. */
static size_t first_at(const abot_bayesopt *b, const double *parameters, bool falls_only) {
    for (size_t i = 0; i < (falls_only ? b->ledger.count : abot_bayesopt_begun(b)); i++)
        if ((!falls_only || abot_bayesopt_fell(b, i)) && was_at(b, i, parameters))
            return i;
    return abot_bayesopt_begun(b);
}

bool abot_bayesopt_was_tried(const abot_bayesopt *b, const double *parameters, bool falls_only) {
    return first_at(b, parameters, falls_only) < abot_bayesopt_begun(b);
}

bool abot_bayesopt_is_feasible(const abot_bayesopt *b, size_t trial) {
    for (size_t c = 0; c < b->options.constraint_count; c++)
        if (abot_bayesopt_constraints(b, trial)[c] > 0)
            return false;
    return !abot_bayesopt_fell(b, trial);
}

/* The trials at one point, taken together. A point that was ever infeasible has no score. */
static abot_bayesopt_winner pool(const abot_bayesopt *b, const double *parameters) {
    abot_bayesopt_winner point = {0};
    for (uint32_t i = 0, readings = 0; i < b->ledger.count; i++) {
        if (!was_at(b, i, parameters))
            continue;
        if (!abot_bayesopt_is_feasible(b, i))
            return (abot_bayesopt_winner){0};
        if (readings++ == 0)
            point = (abot_bayesopt_winner){true, i, b->records[i].score};
        point.score += (b->records[i].score - point.score) / readings;
    }
    return point;
}

/* A mean can lead only if one of its readings does. */
abot_bayesopt_winner abot_bayesopt_best(const abot_bayesopt *b) {
    abot_bayesopt_winner best = {.score = -INFINITY};
    for (size_t i = 0; i < b->ledger.count; i++) {
        if (b->records[i].score <= best.score || !abot_bayesopt_is_feasible(b, i))
            continue;
        abot_bayesopt_winner point = pool(b, abot_bayesopt_parameters(b, i));
        if (point.exists && point.score > best.score)
            best = point;
    }
    return best;
}

static bool has_nothing_left(const abot_bayesopt *b) {
    uint32_t begun = abot_bayesopt_begun(b), ruled_out = 0;
    if (b->domain.size > begun)
        return false;
    for (size_t i = 0; i < begun; i++)
        ruled_out += first_at(b, abot_bayesopt_parameters(b, i), b->options.allow_repeats) == i;
    return ruled_out == b->domain.size;
}

abot_stop abot_bayesopt_stop(const abot_bayesopt *b) {
    if (b->options.has_target && abot_bayesopt_best(b).score >= b->options.target)
        return ABOT_STOP_TARGET_REACHED;
    if (abot_bayesopt_begun(b) == b->options.max_trials)
        return ABOT_STOP_BUDGET_SPENT;
    if (has_nothing_left(b))
        return ABOT_STOP_NOTHING_LEFT;
    return abot_ledger_keeps_falling(&b->ledger, b->options.max_falls_in_a_row)
               ? ABOT_STOP_TOO_RISKY
               : ABOT_STOP_NONE;
}
