/* Maps, and the recoveries that borrow them. */
#include "support/samples.h"
#include "support/subjects.h"

enum {
    ROWS = 19 /* more than a vector's worth */
};

static void *make_map(const void *borrowed) {
    (void)borrowed;
    double numbers[3][2 * ROWS], lower[] = {-1, 0}, upper[] = {1, 10};
    uint32_t bins[] = {4, 4};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        for (size_t k = 0; k < COUNT_OF(*numbers); k++)
            numbers[i][k] = any_below(100) / 100.0;
        SPOIL(numbers[i], 4);
    }
    SPOIL(lower, 2);
    SPOIL(upper, 2);
    SPOIL(bins, 2);
    const char *names[] = {"hip", wild(&*"knee")};
    abot_space space = {sizeof space, 2,           2,          wild(0U),    lower, upper,
                        wild(lower),  wild(upper), wild(bins), wild(names), names, "metres"};
    abot_rows rows = {sizeof rows, wild((uint32_t)ROWS) % (ROWS + 1), wild(numbers[0]),
                      wild(numbers[1]), wild(numbers[2])};
    abot_map *map = NULL;
    size_t size = CALL_PLAIN(abot_map_size, );
    CALL_IN_PLACE(abot_map_init, size, wild(&space), wild(&rows), wild(&map));
    map = NULL;
    CALL_ALLOCATING(abot_map_view, wild(&space), wild(&rows), wild(&map));
    abot_map_destroy(map);
    map = NULL;
    CALL_ALLOCATING(abot_map_create, wild(&space), wild(&rows), wild(&map));
    return map;
}

static void look_at_map(const void *map, const void *borrowed) {
    (void)borrowed;
    CALL(abot_map_get_space, wild(map), wild(&SIZED(abot_space)));
    CALL(abot_map_get_rows, wild(map), wild(&SIZED(abot_rows)));
    uint64_t fingerprint = CALL_PLAIN(abot_map_fingerprint, map);
    abot_layout layout = (abot_layout)wild(1 + any_below(4));
    abot_map *again = NULL;
    if (CALL_ALLOCATING(abot_map_write_text, wild(map), wild(conditions.path), layout) &&
        CALL_ALLOCATING(abot_map_read_text, wild(conditions.path), layout,
                        wild(space_of(map).descriptor_count), wild(&again)))
        assert_true(conditions.wild_one_in || abot_map_fingerprint(again) == fingerprint);
    abot_map_destroy(again);
    remove(conditions.path);
}

DEFINE_SNAPSHOTS(map, ALONE, NULL)
const subject map_subject = {"map", .make = make_map, .look = look_at_map, .destroy = destroy_map,
                             .snapshots = &map_snapshots};

static void *lend_map(void) {
    return conditions.wild_one_in ? make_map(NULL) : sample_map();
}

static void *make_recovery(const void *map) {
    double prior[ROWS] = {1, 3, 2};
    SPOIL(prior, 3);
    abot_recovery_options o;
    CALL_PLAIN(abot_recovery_options_init, &o, sizeof o);
    o.max_trials = 8;
    o.stop_ratio = 0;
    o.scale = (int32_t)any_below(2);
    o.fall_mode = (int32_t)any_below(2);
    o.allow_repeats = 1;
    if (map && any_below(2)) {
        o.prior = prior;
        o.prior_count = rows_of(map).count;
    }
    SPOIL_FIELDS(o, max_trials, prior_count);
    SPOIL_FIELDS(o, length_scale, fall_score);
    abot_recovery *recovery = NULL, *placed;
    size_t size = 0;
    CALL(abot_recovery_size, wild(map), wild(&o), wild(&size));
    CALL_IN_PLACE(abot_recovery_init, size, wild(map), &o, wild(&placed));
    CALL_ALLOCATING(abot_recovery_create, wild(map), wild(&o), wild(&recovery));
    return recovery;
}

static void drive_recovery(void *recovery, const void *map) {
    (void)map;
    for (int i = 0; i < 6; i++) {
        abot_trial trial = SIZED(abot_trial);
        abot_result result = SIZED(abot_result);
        result.outcome = wild(i == 1 ? ABOT_OUTCOME_LOST : i == 3);
        result.score = wild(0.25 * i);
        if (CALL(abot_recovery_ask, wild(recovery), wild(&trial))) {
            assert_finite(trial.predicted);
            assert_within(trial.sd, conditions.is_forged ? -DBL_MAX : 0, DBL_MAX);
        }
        CALL(abot_recovery_tell, wild(recovery), wild(trial.id), wild(&result));
        if (i == 3)
            CALL(abot_recovery_undo, wild(recovery));
    }
    CALL(abot_recovery_forbid, wild(recovery), wild(&(uint32_t){wild(0U)}), 1);
    CALL(abot_recovery_ask, wild(recovery), &SIZED(abot_trial));
}

static void look_at_recovery(const void *recovery, const void *map) {
    abot_recovery_stats stats = SIZED(abot_recovery_stats);
    CALL(abot_recovery_get_stats, wild(recovery), wild(&stats));
    CALL(abot_recovery_get_options, wild(recovery), wild(&SIZED(abot_recovery_options)));
    if (stats.has_best)
        CALL(abot_recovery_get_best, wild(recovery), wild(&SIZED(abot_trial)),
             wild(&SIZED(abot_result)));
    if (stats.trials)
        CALL(abot_recovery_get_trial, wild(recovery), wild(stats.trials - 1),
             wild(&SIZED(abot_trial)), wild(&SIZED(abot_result)));
    double means[ROWS] = {0}, variances[ROWS] = {0};
    CALL(abot_recovery_predict, wild(recovery), wild(means), wild(variances),
         wild_length(rows_of(map).count));
    for (size_t row = 0; row < ROWS; row++) {
        assert_finite(means[row]);
        assert_within(variances[row], 0, DBL_MAX);
    }
}

DEFINE_SNAPSHOTS_WITH_RESTORE(recovery, BORROWING)
const subject recovery_subject = {"recovery",       lend_map,           destroy_map,
                                  make_recovery,    drive_recovery,     look_at_recovery,
                                  destroy_recovery, &recovery_snapshots};
