/* Saving and resuming. A snapshot holds the history, from which the posterior is worked out anew.
 */
#include "recovery/recovery.h"

#include "base/block.h"

static void write_options(abot_writer *writer, const abot_recovery_options *options) {
    abot_write_u32(writer, options->max_trials);
    abot_write_u32(writer, (uint32_t)options->scale);
    abot_write_u32(writer, (uint32_t)options->fall_mode);
    abot_write_u32(writer, options->allow_repeats);
    abot_write_u32(writer, options->has_target);
    abot_write_u32(writer, (uint32_t)options->isa);
    abot_write_u32(writer, options->prior_count);
    abot_write_double(writer, options->length_scale);
    abot_write_double(writer, options->kappa);
    abot_write_double(writer, options->noise);
    abot_write_double(writer, options->signal_variance);
    abot_write_double(writer, options->stop_ratio);
    abot_write_double(writer, options->target);
    abot_write_double(writer, options->fall_score);
    abot_write_double(writer, options->max_risk);
    abot_write_double(writer, options->base_risk);
}

static void read_options(abot_reader *reader, abot_recovery_options *options) {
    abot_recovery_options_init(options, sizeof *options);
    options->max_trials = abot_read_u32(reader);
    options->scale = (int32_t)abot_read_u32(reader);
    options->fall_mode = (int32_t)abot_read_u32(reader);
    options->allow_repeats = abot_read_u32(reader);
    options->has_target = abot_read_u32(reader);
    options->isa = (int32_t)abot_read_u32(reader);
    options->prior_count = abot_read_u32(reader);
    options->length_scale = abot_read_double(reader);
    options->kappa = abot_read_double(reader);
    options->noise = abot_read_double(reader);
    options->signal_variance = abot_read_double(reader);
    options->stop_ratio = abot_read_double(reader);
    options->target = abot_read_double(reader);
    options->fall_score = abot_read_double(reader);
    if (reader->version >= 2) {
        options->max_risk = abot_read_double(reader);
        options->base_risk = abot_read_double(reader);
    }
    /* A snapshot must open on any processor. */
    if (!abot_isa_supported((abot_isa)options->isa))
        options->isa = ABOT_ISA_AUTO;
}

static void write_record(abot_writer *writer, const abot_record *record) {
    abot_write_u64(writer, record->id);
    abot_write_u32(writer, record->row);
    abot_write_u32(writer, (uint32_t)record->outcome);
    abot_write_double(writer, record->predicted);
    abot_write_double(writer, record->sd);
    abot_write_double(writer, record->score);
    abot_write_u64(writer, record->lost_before);
}

static abot_record read_record(abot_reader *reader, const abot_recovery *r) {
    abot_record record = {0};
    record.id = abot_read_u64(reader);
    record.row = abot_read_u32(reader);
    record.outcome = (int32_t)abot_read_u32(reader);
    record.predicted = abot_read_double(reader);
    record.sd = abot_read_double(reader);
    record.score = abot_read_double(reader);
    record.lost_before = abot_read_u64(reader);
    if (record.id > r->last_id || record.row >= r->rows.count ||
        (record.outcome != ABOT_OUTCOME_MEASURED && record.outcome != ABOT_OUTCOME_FELL) ||
        !isfinite(record.predicted) || !isfinite(record.sd) || record.sd < 0 ||
        !(fabs(record.score) <= ABOT_LARGEST))
        reader->failed = true;
    return record;
}

static void write_forbidden(abot_writer *writer, const abot_posterior *posterior) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < posterior->rows; row++)
        count += (posterior->marks[row] & ABOT_ROW_FORBIDDEN) != 0;
    abot_write_u32(writer, count);
    for (uint32_t row = 0; row < posterior->rows; row++)
        if (posterior->marks[row] & ABOT_ROW_FORBIDDEN)
            abot_write_u32(writer, row);
}

static uint64_t fingerprint_of(const abot_rehearsal *rehearsal) {
    return rehearsal ? rehearsal->fingerprint : 0;
}

static void write_recovery(abot_writer *writer, const void *handle) {
    const abot_recovery *r = handle;
    abot_write_u64(writer, abot_map_fingerprint(r->map));
    abot_write_u64(writer, fingerprint_of(r->options.rehearsal));
    write_options(writer, &r->options);
    abot_write_doubles(writer, r->options.prior, r->options.prior_count);
    write_forbidden(writer, &r->posterior);
    abot_write_u64(writer, r->last_id);
    abot_write_u64(writer, r->lost_since);
    write_record(writer, &r->pending);
    write_record(writer, &r->last_lost);
    abot_write_u32(writer, r->trials);
    for (uint32_t i = 0; i < r->trials; i++)
        write_record(writer, &r->history[i]);
}

const abot_snapshot_kind abot_recovery_snapshot = {.tag = {'R', 'E', 'C', 'O'},
                                                   .version = 2,
                                                   .wrong_kind = "is not of a recovery",
                                                   .write = write_recovery};

abot_status abot_recovery_save(const abot_recovery *recovery, void *buffer, size_t capacity,
                               size_t *size, abot_error *error) {
    ABOT_REQUIRE(recovery, error);
    return abot_snapshot_save(&abot_recovery_snapshot, recovery, buffer, capacity, size, error);
}

/* Checks every field after the options, and notes where the arrays begin. */
static void check_state(abot_reader *reader, abot_saved_recovery *saved) {
    abot_recovery *r = &saved->plan;
    saved->prior = *reader;
    for (uint32_t i = 0; i < r->options.prior_count && !reader->failed; i++)
        if (!(fabs(abot_read_double(reader)) <= ABOT_LARGEST))
            reader->failed = true;

    saved->forbidden = *reader;
    for (uint32_t left = abot_read_u32(reader); left && !reader->failed; left--)
        if (abot_read_u32(reader) >= r->rows.count)
            reader->failed = true;

    r->last_id = abot_read_u64(reader);
    r->lost_since = abot_read_u64(reader);
    r->pending = read_record(reader, r);
    r->last_lost = read_record(reader, r);
    r->trials = abot_read_u32(reader);
    /* A trial that is pending, or that undo can make so, needs room in the history. */
    uint32_t waiting = r->pending.id || r->last_lost.id;
    if (r->trials > r->options.max_trials - waiting)
        reader->failed = true;

    saved->history = *reader;
    for (uint32_t i = 0; i < r->trials && !reader->failed; i++)
        read_record(reader, r);
}

static abot_status check_rehearsal(abot_reader *reader, const abot_rehearsal *rehearsal,
                                   abot_error *error) {
    uint64_t saved = reader->version >= 2 ? abot_read_u64(reader) : 0;
    if (saved == fingerprint_of(rehearsal))
        return ABOT_OK;
    return abot_fail(error, ABOT_ERROR_MISMATCH, "the recovery",
                     !rehearsal ? "was saved with a rehearsal, and needs it"
                     : saved    ? "was saved with another rehearsal"
                                : "was saved without a rehearsal");
}

abot_status abot_recovery_open(const abot_map *map, const abot_rehearsal *rehearsal,
                               const void *snapshot, size_t size, abot_saved_recovery *saved,
                               abot_error *error) {
    ABOT_REQUIRE(map, error);
    abot_reader reader;
    ABOT_TRY(abot_snapshot_open(&abot_recovery_snapshot, snapshot, size, &reader, error));
    if (abot_read_u64(&reader) != abot_map_fingerprint(map))
        return abot_fail(error, ABOT_ERROR_MISMATCH, "the recovery",
                         "was saved with another map, or its map has changed");
    ABOT_TRY(check_rehearsal(&reader, rehearsal, error));
    abot_recovery_options options;
    read_options(&reader, &options);
    options.rehearsal = rehearsal;
    abot_status planned = abot_recovery_plan(&saved->plan, map, &options, &saved->size, error);
    ABOT_TRY(abot_blame_snapshot(planned, error));
    check_state(&reader, saved);
    return abot_snapshot_close(&reader, error);
}

abot_recovery *abot_recovery_resume(abot_saved_recovery *saved, void *memory) {
    double *prior;
    abot_recovery *r = abot_recovery_place(&saved->plan, memory, &prior);
    abot_read_doubles(&saved->prior, prior, r->options.prior_count);
    for (uint32_t left = abot_read_u32(&saved->forbidden); left; left--)
        r->posterior.marks[abot_read_u32(&saved->forbidden)] = ABOT_ROW_FORBIDDEN;
    for (uint32_t i = 0; i < r->trials; i++)
        r->history[i] = read_record(&saved->history, r);
    abot_recovery_calibrate(r);
    abot_recovery_replay(r);
    return r;
}

static abot_status restore(void *memory, size_t memory_size, const abot_map *map,
                           const abot_rehearsal *rehearsal, const void *snapshot, size_t size,
                           abot_recovery **recovery, abot_error *error) {
    ABOT_REQUIRE(recovery, error);
    *recovery = NULL;
    abot_saved_recovery saved;
    ABOT_TRY(abot_recovery_open(map, rehearsal, snapshot, size, &saved, error));
    ABOT_TRY(abot_check_memory(memory, memory_size, saved.size, error));
    *recovery = abot_recovery_resume(&saved, memory);
    return ABOT_OK;
}

abot_status abot_recovery_restore(void *memory, size_t memory_size, const abot_map *map,
                                  const void *snapshot, size_t size, abot_recovery **recovery,
                                  abot_error *error) {
    return restore(memory, memory_size, map, NULL, snapshot, size, recovery, error);
}

abot_status abot_recovery_restore_rehearsed(void *memory, size_t memory_size,
                                            const abot_rehearsal *rehearsal, const void *snapshot,
                                            size_t size, abot_recovery **recovery,
                                            abot_error *error) {
    ABOT_REQUIRE(recovery, error);
    *recovery = NULL;
    ABOT_REQUIRE(rehearsal, error);
    return restore(memory, memory_size, rehearsal->map, rehearsal, snapshot, size, recovery, error);
}
