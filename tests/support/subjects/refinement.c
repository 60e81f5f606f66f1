#include "refinement/helpers.h"
#include "support/subjects.h"

enum {
    READINGS = 2
};

static void *lend_lattice(void) {
    return conditions.wild_one_in && any_below(2) ? map_subject.make(NULL) : lattice_map();
}

static void *make_refinement(const void *map) {
    double wanted[] = {0.3, 0.6}, weights[] = {1, 2}, lower[] = {-1, 0}, upper[] = {1, 2};
    double map_readings[ROWS * READINGS] = {0.5, 0.25};
    SPOIL(wanted, READINGS);
    SPOIL(weights, READINGS);
    SPOIL(lower, 2);
    SPOIL(upper, 2);
    SPOIL(map_readings, 2);
    abot_refinement_options o;
    CALL_PLAIN(abot_refinement_options_init, &o, sizeof o);
    o.max_trials = 8;
    o.evaluations = 16;
    o.weights = wild(weights);
    o.weight_count = READINGS;
    if (any_below(2)) {
        o.lower = wild(lower);
        o.upper = wild(upper);
        o.bound_count = 2;
    }
    if (map && conditions.wild_one_in && any_below(2)) {
        o.map_readings = wild(map_readings);
        o.map_reading_count = wild((uint64_t)READINGS * rows_of(map).count);
    }
    SPOIL_FIELDS(o, max_trials, bound_count);
    SPOIL_FIELDS(o, tolerance, fall_radius);
    o.seed = wild(o.seed);
    abot_refinement *refinement = NULL;
    CALL_ALLOCATING(abot_refinement_create, wild(map), wild(wanted), wild_length(READINGS) % 3,
                    wild(&o), wild(&refinement));
    return refinement;
}

typedef struct model_state {
    abot_refinement_options options;
    int calls_left;
} model_state;

/* It cancels an ask whose budget is not worth the time. */
static int wild_model(void *context, const double *parameters, size_t count, double *readings) {
    model_state *state = context;
    const abot_refinement_options *o = &state->options;
    for (size_t k = 0; k < count; k++, parameters += o->bound_count) {
        for (size_t i = 0; i < o->bound_count; i++)
            assert_within(parameters[i], o->lower[i], o->upper[i]);
        for (size_t i = 0; i < o->weight_count; i++)
            *readings++ = wild(parameters[i < o->bound_count ? i : 0]);
    }
    return state->calls_left-- <= 0;
}

static void drive_refinement(void *refinement, const void *map) {
    (void)map;
    model_state state = {{sizeof state.options}};
    assert_ok(abot_refinement_get_options(refinement, &state.options, &error));
    if (state.options.weight_count > READINGS)
        return;
    for (int i = 0; i < 6; i++) {
        abot_refinement_trial trial = SIZED(abot_refinement_trial);
        state.calls_left = 12;
        if (CALL(abot_refinement_ask, wild(refinement), wild(&state) ? wild_model : NULL, &state,
                 wild(&trial))) {
            assert_within(trial.distance, 0, DBL_MAX);
            assert_within(trial.sd, 0, DBL_MAX);
            for (size_t k = 0; k < state.options.weight_count; k++)
                assert_finite(trial.predicted[k]);
        }
        if (i == 5)
            break;
        double readings[] = {any_below(100) / 100.0, any_below(100) / 100.0};
        SPOIL(readings, READINGS);
        abot_refinement_result result = SIZED(abot_refinement_result);
        result.outcome = wild(i == 1 ? ABOT_OUTCOME_LOST : i == 3);
        result.readings = wild(readings);
        result.reading_count = wild((uint64_t)state.options.weight_count);
        CALL(abot_refinement_tell, wild(refinement), wild(trial.id), wild(&result));
        if (i == 2)
            CALL(abot_refinement_undo, wild(refinement));
    }
}

static void look_at_refinement(const void *refinement, const void *map) {
    (void)map;
    abot_refinement_stats stats = SIZED(abot_refinement_stats);
    CALL(abot_refinement_get_stats, wild(refinement), wild(&stats));
    CALL(abot_refinement_get_options, wild(refinement), wild(&SIZED(abot_refinement_options)));
    double wanted[ABOT_REFINEMENT_MAX_READINGS];
    CALL(abot_refinement_get_goal, wild(refinement), wild(wanted),
         wild_length(stats.reading_count));
    abot_refinement_result result = SIZED(abot_refinement_result);
    if (stats.has_best)
        CALL(abot_refinement_get_best, wild(refinement), wild(&SIZED(abot_refinement_trial)),
             wild(&result));
    assert_within(result.distance, 0, DBL_MAX);
    if (stats.trials)
        CALL(abot_refinement_get_trial, wild(refinement), wild(stats.trials - 1),
             wild(&SIZED(abot_refinement_trial)), wild(&SIZED(abot_refinement_result)));
}

DEFINE_SNAPSHOTS(refinement, BORROWING, NULL)
const subject refinement_subject = {"refinement",       lend_lattice,         take_map_back,
                                    make_refinement,    drive_refinement,     look_at_refinement,
                                    destroy_refinement, &refinement_snapshots};
