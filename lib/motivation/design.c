/* Checking a design, and taking its fingerprint. */
#include "motivation/motivation.h"

#include "base/random.h"
#include "base/sized.h"
#include "motivation/names.h"

#define OLDEST_DESIGN ABOT_SIZE_THROUGH(abot_motivation_design, thresholds)
#define OLDEST_VARIABLE ABOT_SIZE_THROUGH(abot_motivation_variable, pointer_padding)
#define OLDEST_MOTIVE ABOT_SIZE_THROUGH(abot_motivation_motive, variable)
#define OLDEST_BEHAVIOUR ABOT_SIZE_THROUGH(abot_motivation_behaviour, actuators)

static void mix(motivation_plan *plan, uint64_t word) {
    plan->handle.fingerprint = abot_scramble(plan->handle.fingerprint + 0x9e3779b97f4a7c15 + word);
}

static void mix_number(motivation_plan *plan, double number) {
    uint64_t bits = 0;
    if (number != 0) /* so that -0 is 0 */
        memcpy(&bits, &number, sizeof bits);
    mix(plan, bits);
}

static abot_status refuse(const char *subject, const char *problem, abot_error *error) {
    return abot_fail(error, ABOT_ERROR_ARGUMENT, subject, problem);
}

/* The sizes come first, since until then it is not safe to read a name. */
static abot_status check_structs(const motivation_names *parts, size_t oldest, size_t newest,
                                 uint32_t most, abot_error *error) {
    const char *subject = parts->subject;
    ABOT_TRY(abot_check_count(subject, parts->count, 1, most, error));
    if (!parts->parts)
        return refuse(subject, "must not be NULL", error);
    if (parts->stride % sizeof(void *)) /* the parts are read in place */
        return abot_fail_argument(error, subject, "must have their sizeof as their stride",
                                  (double)parts->stride);
    for (size_t i = 0; i < parts->count; i++) {
        abot_motivation_variable largest;
        ABOT_TRY(abot_sized_read_item(subject, parts->parts, parts->stride, i, oldest, &largest,
                                      newest, error));
    }
    return ABOT_OK;
}

static abot_status check_list(const char *subject, const void *items, uint32_t count, uint32_t most,
                              abot_error *error) {
    ABOT_TRY(abot_check_count(subject, count, 0, most, error));
    return count && !items ? refuse(subject, "must not be NULL", error) : ABOT_OK;
}

static abot_status check_shape(const abot_motivation_design *d, const motivation_directory *names,
                               abot_error *error) {
    ABOT_TRY(check_structs(&names->variables, OLDEST_VARIABLE, sizeof *d->variables,
                           ABOT_MOTIVATION_MAX_VARIABLES, error));
    ABOT_TRY(check_structs(&names->motives, OLDEST_MOTIVE, sizeof *d->motives,
                           ABOT_MOTIVATION_MAX_MOTIVES, error));
    ABOT_TRY(check_structs(&names->behaviours, OLDEST_BEHAVIOUR, sizeof *d->behaviours,
                           ABOT_MOTIVATION_MAX_BEHAVIOURS, error));
    ABOT_TRY(check_list("conditions", d->conditions, d->condition_count,
                        ABOT_MOTIVATION_MAX_CONDITIONS, error));
    ABOT_TRY(check_list("actuators", d->actuators, d->actuator_count, ABOT_MOTIVATION_MAX_ACTUATORS,
                        error));
    return check_list("thresholds", d->thresholds, d->threshold_count,
                      ABOT_MOTIVATION_MAX_THRESHOLDS, error);
}

motivation_variable abot_motivation_get_variable(const abot_motivation_design *design,
                                                 size_t index) {
    const abot_motivation_variable *v =
        motivation_part(design->variables, design->variable_stride, index);
    bool below = v->fatal & ABOT_MOTIVATION_FATAL_BELOW,
         above = v->fatal & ABOT_MOTIVATION_FATAL_ABOVE;
    return (motivation_variable){.low = v->low,
                                 .high = v->high,
                                 .initial = v->initial,
                                 .ideal = v->ideal,
                                 .drift = v->drift,
                                 .dies_below = below ? v->lower_limit : -HUGE_VAL,
                                 .dies_above = above ? v->upper_limit : HUGE_VAL,
                                 .floor = below ? v->lower_limit : v->low,
                                 .ceiling = above ? v->upper_limit : v->high};
}

static abot_status check_variable(motivation_plan *plan, size_t index, abot_error *error) {
    const abot_motivation_design *d = &plan->design;
    const abot_motivation_variable *given =
        motivation_part(d->variables, d->variable_stride, index);
    ABOT_TRY(abot_check_padding("variables", given->pointer_padding, error));
    ABOT_TRY(abot_check_choice("fatal of variables", given->fatal, ABOT_MOTIVATION_FATAL_NEVER,
                               ABOT_MOTIVATION_FATAL_BOTH, error));
    ABOT_TRY(motivation_check_number("low of variables", given->low, error));
    ABOT_TRY(motivation_check_number("high of variables", given->high, error));
    ABOT_TRY(motivation_check_number("target of variables", given->target, error));
    ABOT_TRY(motivation_check_number("drift of variables", given->drift, error));
    if (given->low >= given->high)
        return refuse("variables", "has an empty range", error);
    if ((given->lower_limit != 0 && !(given->fatal & ABOT_MOTIVATION_FATAL_BELOW)) ||
        (given->upper_limit != 0 && !(given->fatal & ABOT_MOTIVATION_FATAL_ABOVE)))
        return refuse("variables", "has a limit that `fatal` does not name", error);

    motivation_variable v = abot_motivation_get_variable(d, index);
    if (!(v.floor >= v.low && v.floor <= v.high && v.ceiling >= v.low && v.ceiling <= v.high))
        return refuse("variables", "has a fatal limit outside its range", error);
    if (!(v.ideal >= v.low && v.ideal <= v.high) || motivation_is_fatal(&v, v.ideal))
        return refuse("variables", "has an ideal that is fatal or outside its range", error);
    if (!(v.initial >= v.low && v.initial <= v.high) || motivation_is_fatal(&v, v.initial))
        return refuse("variables", "has an initial value that is fatal or outside its range",
                      error);
    const double numbers[] = {v.low,   v.high,       v.initial,   v.ideal,
                              v.drift, v.dies_below, v.dies_above};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        mix_number(plan, numbers[i]);
    return ABOT_OK;
}

static abot_status check_motive(motivation_plan *plan, const abot_motivation_motive *motive,
                                abot_error *error) {
    ABOT_TRY(abot_check_choice("need of motives", motive->need, ABOT_MOTIVATION_NEED_DEFICIT,
                               ABOT_MOTIVATION_NEED_EXCESS, error));
    ABOT_TRY(motivation_check_number("weight of motives", motive->weight, error));
    ABOT_TRY(abot_check_positive("weight of motives", motive->weight, error));
    ABOT_TRY(motivation_check_size("alpha of motives", motive->alpha, error));
    ABOT_TRY(motivation_check_size("max_cue of motives", motive->max_cue, error));
    mix(plan, (uint64_t)motive->need);
    mix_number(plan, motive->weight);
    mix_number(plan, motive->max_cue);
    return ABOT_OK;
}

/* Part number `index` of `from` refers to a `name` among `to`. */
static abot_status check_reference(motivation_plan *plan, const motivation_names *from,
                                   size_t index, const motivation_names *to, abot_text name,
                                   const char *problem, abot_error *error) {
    int32_t found = abot_motivation_find(to, name);
    if (found < 0)
        return abot_motivation_blame(refuse(from->subject, problem, error), index, name, error);
    mix(plan, (uint64_t)found);
    return ABOT_OK;
}

static abot_status check_preconditions(motivation_plan *plan, const motivation_directory *names,
                                       size_t index, const char *list, abot_error *error) {
    uint8_t seen[ABOT_MOTIVATION_MAX_CONDITIONS / 8] = {0};
    bool is_negated;
    for (abot_text item; abot_motivation_next_item(&list, &item, &is_negated);) {
        ABOT_TRY(check_reference(plan, &names->behaviours, index, &names->conditions, item,
                                 "names an unknown condition", error));
        uint32_t condition = (uint32_t)abot_motivation_find(&names->conditions, item);
        if (seen[condition / 8] >> condition % 8 & 1)
            return abot_motivation_blame(refuse("behaviours", "names a condition twice", error),
                                         index, item, error);
        seen[condition / 8] |= (uint8_t)(1 << condition % 8);
        mix(plan, is_negated);
        plan->handle.precondition_count++;
    }
    return ABOT_OK;
}

static abot_status check_behaviour(motivation_plan *plan, const motivation_directory *names,
                                   size_t index, abot_error *error) {
    const abot_motivation_behaviour *b =
        motivation_part(plan->design.behaviours, plan->design.behaviour_stride, index);
    ABOT_TRY(abot_motivation_blame(abot_check_choice("kind of behaviours", b->kind,
                                                     ABOT_MOTIVATION_CONSUMMATORY,
                                                     ABOT_MOTIVATION_APPETITIVE, error),
                                   index, abot_motivation_word_of(b->name), error));
    mix(plan, (uint64_t)b->kind);
    ABOT_TRY(check_reference(plan, &names->behaviours, index, &names->motives,
                             abot_motivation_word_of(b->motive), "names an unknown motive", error));
    ABOT_TRY(check_preconditions(plan, names, index, b->preconditions, error));
    mix(plan, UINT64_MAX);
    const char *list = b->actuators;
    for (abot_text item; abot_motivation_next_item(&list, &item, NULL);)
        ABOT_TRY(check_reference(plan, &names->behaviours, index, &names->actuators, item,
                                 "names an unknown actuator", error));
    mix(plan, UINT64_MAX);
    return ABOT_OK;
}

static abot_status check_names(motivation_plan *plan, const motivation_names *names,
                               abot_error *error) {
    ABOT_TRY(abot_motivation_check_names(names, error));
    mix(plan, names->count);
    for (size_t i = 0; i < names->count; i++) {
        abot_text name = abot_motivation_name(names, i);
        for (size_t at = 0; at <= name.length; at++)
            mix(plan, (unsigned char)name.start[at]);
    }
    return ABOT_OK;
}

abot_status abot_motivation_check_design(const abot_motivation_design *given, motivation_plan *plan,
                                         abot_error *error) {
    *plan = (motivation_plan){0};
    abot_motivation_design *d = &plan->design;
    ABOT_TRY(abot_sized_read("design", given, OLDEST_DESIGN, d, sizeof *d, error));
    const motivation_directory names = abot_motivation_directory_of(d);
    ABOT_TRY(check_shape(d, &names, error));
    ABOT_TRY(check_names(plan, &names.variables, error));
    ABOT_TRY(check_names(plan, &names.motives, error));
    ABOT_TRY(check_names(plan, &names.behaviours, error));
    ABOT_TRY(check_names(plan, &names.conditions, error));
    ABOT_TRY(check_names(plan, &names.actuators, error));

    for (size_t i = 0; i < d->variable_count; i++)
        ABOT_TRY(abot_motivation_blame(check_variable(plan, i, error), i,
                                       abot_motivation_name(&names.variables, i), error));
    for (size_t i = 0; i < d->motive_count; i++) {
        const abot_motivation_motive *motive = motivation_part(d->motives, d->motive_stride, i);
        ABOT_TRY(abot_motivation_blame(check_motive(plan, motive, error), i,
                                       abot_motivation_word_of(motive->name), error));
        ABOT_TRY(check_reference(plan, &names.motives, i, &names.variables,
                                 abot_motivation_word_of(motive->variable),
                                 "names an unknown variable", error));
    }
    for (size_t i = 0; i < d->behaviour_count; i++)
        ABOT_TRY(check_behaviour(plan, &names, i, error));
    for (size_t i = 0; i < d->threshold_count; i++) {
        ABOT_TRY(abot_at_index(abot_check_share("thresholds", d->thresholds[i], error), i, error));
        mix_number(plan, d->thresholds[i]);
    }
    return ABOT_OK;
}
