#include "bayesopt/domain.h"

#include "base/error.h"
#include "base/order.h"

/* Derived: up to here a double holds every half of a whole number. */
static const double largest_whole = 1e15;

/* Real numbers this close, as a share of their range, count as the same. */
static const double same_point = 1e-6;

static bool is_whole(double value) {
    return value == floor(value) && fabs(value) <= largest_whole;
}

static abot_status check_bounds(const abot_axis *axis, size_t d, abot_error *error) {
    if (!abot_axis_is_held(axis) && axis->upper - axis->lower < 1 / ABOT_LARGEST)
        return abot_fail_element(error, "upper", d, "must be above its lower bound, or equal to it",
                                 axis->upper);
    const char *not_whole = "must be a whole number within -1e15 and 1e15";
    if (axis->whole && !is_whole(axis->lower))
        return abot_fail_element(error, "lower", d, not_whole, axis->lower);
    if (axis->whole && !is_whole(axis->upper))
        return abot_fail_element(error, "upper", d, not_whole, axis->upper);
    if (axis->log && axis->lower < 1 / ABOT_LARGEST)
        return abot_fail_element(error, "lower", d, "must be at least 1e-100 on a log scale",
                                 axis->lower);
    return ABOT_OK;
}

/* A whole number stands for all that round to it. Two categories need only one column. */
static void measure(abot_axis *axis) {
    double half = axis->whole ? 0.5 : 0, end = axis->upper + half;
    axis->origin = axis->lower - half;
    axis->span = axis->log ? log(end / axis->origin) : end - axis->origin;
    axis->columns = axis->unordered && axis->span > 2 ? (size_t)axis->span : 1;
}

abot_status abot_domain_describe(abot_domain *domain, const double *lower, const double *upper,
                                 const int32_t *kinds, abot_error *error) {
    ABOT_TRY(abot_check_numbers("lower", lower, domain->count, error));
    ABOT_TRY(abot_check_numbers("upper", upper, domain->count, error));
    uint64_t categories = 0;
    domain->width = 0;
    domain->size = 1;
    domain->is_discrete = true;
    for (size_t d = 0; d < domain->count; d++) {
        int32_t kind = kinds ? kinds[d] : ABOT_PARAMETER_REAL;
        ABOT_TRY(abot_at_index(abot_check_choice("kinds", kind, ABOT_PARAMETER_REAL,
                                                 ABOT_PARAMETER_CATEGORICAL, error),
                               d, error));
        abot_axis axis = {.lower = lower[d],
                          .upper = upper[d],
                          .log = kind == ABOT_PARAMETER_LOG || kind == ABOT_PARAMETER_LOG_INTEGER,
                          .whole = kind != ABOT_PARAMETER_REAL && kind != ABOT_PARAMETER_LOG,
                          .unordered = kind == ABOT_PARAMETER_CATEGORICAL,
                          .column = domain->width};
        ABOT_TRY(check_bounds(&axis, d, error));
        double values = axis.whole || abot_axis_is_held(&axis) ? upper[d] - lower[d] + 1 : INFINITY;
        categories += axis.unordered ? (uint64_t)values : 0;
        ABOT_TRY(abot_check_count("the number of categories", categories, 0,
                                  ABOT_BAYESOPT_MAX_CATEGORIES, error));
        measure(&axis);
        domain->width += axis.columns;
        domain->size *= values;
        domain->is_discrete &= values < INFINITY;
        if (domain->axes)
            domain->axes[d] = axis;
    }
    return ABOT_OK;
}

/* What keeps a trial from having this value, or NULL. */
static const char *objection(const abot_axis *axis, double value) {
    if (!(value >= axis->lower && value <= axis->upper))
        return "must lie within its bounds";
    return axis->whole && !is_whole(value) ? "must be a whole number" : NULL;
}

abot_status abot_domain_check_trial(const abot_domain *domain, const double *parameters,
                                    abot_error *error) {
    for (size_t d = 0; d < domain->count; d++) {
        const char *problem = objection(&domain->axes[d], parameters[d]);
        if (problem)
            return abot_fail_element(error, "parameters", d, problem, parameters[d]);
    }
    return ABOT_OK;
}

abot_status abot_domain_check_query(const abot_domain *domain, const double *parameters,
                                    abot_error *error) {
    for (size_t d = 0; d < domain->count; d++) {
        const abot_axis *axis = &domain->axes[d];
        ABOT_TRY(abot_check_number("parameters", parameters[d], error));
        if (axis->log && parameters[d] <= 0)
            return abot_fail_argument(error, "parameters", "must be positive on a log scale",
                                      parameters[d]);
        if (axis->unordered && objection(axis, parameters[d]))
            return abot_fail_argument(error, "parameters", "must name a category that exists",
                                      parameters[d]);
    }
    return ABOT_OK;
}

double abot_axis_value_at(const abot_axis *axis, double share) {
    if (share >= 1)
        return axis->upper;
    double way = share * axis->span;
    double value = axis->log ? axis->origin * exp(way) : axis->origin + way;
    return abot_clamp(axis->whole ? floor(value + 0.5) : value, axis->lower, axis->upper);
}

void abot_axis_write(const abot_axis *axis, double value, double *point) {
    double *own = point + axis->column;
    if (axis->columns > 1) {
        memset(own, 0, axis->columns * sizeof *own);
        own[(size_t)(value - axis->lower)] = 1;
    } else if (abot_axis_is_held(axis)) {
        *own = 0;
    } else {
        *own = (axis->log ? log(value / axis->origin) : value - axis->origin) / axis->span;
    }
}

double abot_axis_read(const abot_axis *axis, const double *point) {
    const double *own = point + axis->column;
    if (axis->columns == 1)
        return abot_axis_value_at(axis, *own);
    size_t category = 0;
    while (category + 1 < axis->columns && own[category] == 0)
        category++;
    return axis->lower + (double)category;
}

void abot_domain_to_point(const abot_domain *domain, const double *parameters, double *point) {
    for (size_t d = 0; d < domain->count; d++)
        abot_axis_write(&domain->axes[d], parameters[d], point);
}

void abot_domain_to_parameters(const abot_domain *domain, const double *point, double *parameters) {
    for (size_t d = 0; d < domain->count; d++)
        parameters[d] = abot_axis_read(&domain->axes[d], point);
}

/* So close together, a difference of logarithms is the relative difference. */
bool abot_domain_is_same(const abot_domain *domain, const double *one, const double *other) {
    for (size_t d = 0; d < domain->count; d++) {
        const abot_axis *axis = &domain->axes[d];
        double range = axis->log ? axis->span * (one[d] + other[d]) / 2 : axis->span;
        if (fabs(one[d] - other[d]) > (axis->whole ? 0 : same_point * range))
            return false;
    }
    return true;
}

void abot_domain_advance(const abot_domain *domain, double *parameters) {
    for (size_t d = 0; d < domain->count; d++) {
        if (parameters[d] < domain->axes[d].upper) {
            parameters[d]++;
            return;
        }
        parameters[d] = domain->axes[d].lower;
    }
}
