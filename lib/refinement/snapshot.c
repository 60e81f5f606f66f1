/* Saving and resuming. A snapshot holds the trials, from which the error is learnt anew. */
#include "refinement/refinement.h"

#include "base/heap.h"
#include "base/snapshot.h"

static void write_setup(abot_writer *writer, const abot_refinement *r) {
    const abot_refinement_options *o = &r->options;
    abot_write_u32(writer, r->reading_count);
    abot_write_u32(writer, o->bound_count);
    abot_write_u64(writer, o->map_reading_count);
    abot_write_u32(writer, o->max_trials);
    abot_write_u32(writer, o->evaluations);
    abot_write_u32(writer, (uint32_t)o->isa);
    abot_write_u64(writer, o->seed);
    abot_write_double(writer, o->tolerance);
    abot_write_double(writer, o->length_scale);
    abot_write_double(writer, o->noise);
    abot_write_double(writer, o->max_step);
    abot_write_double(writer, o->fall_radius);
    abot_write_doubles(writer, r->goal, r->reading_count);
    abot_write_doubles(writer, o->weights, r->reading_count);
    abot_write_doubles(writer, o->lower, o->bound_count);
    abot_write_doubles(writer, o->upper, o->bound_count);
    abot_write_doubles(writer, o->map_readings, (size_t)o->map_reading_count);
}

static abot_refinement_options read_settings(abot_reader *reader) {
    abot_refinement_options o;
    abot_refinement_options_init(&o, sizeof o);
    o.weight_count = abot_read_u32(reader);
    o.bound_count = abot_read_u32(reader);
    o.map_reading_count = abot_read_u64(reader);
    o.max_trials = abot_read_u32(reader);
    o.evaluations = abot_read_u32(reader);
    o.isa = (int32_t)abot_read_u32(reader);
    o.seed = abot_read_u64(reader);
    o.tolerance = abot_read_double(reader);
    o.length_scale = abot_read_double(reader);
    o.noise = abot_read_double(reader);
    o.max_step = abot_read_double(reader);
    o.fall_radius = abot_read_double(reader);
    /* A snapshot must open on any processor. */
    if (!abot_isa_supported((abot_isa)o.isa))
        o.isa = ABOT_ISA_AUTO;
    return o;
}

static abot_status read_setup(abot_reader *reader, const abot_map *map,
                              abot_refinement **refinement, abot_error *error) {
    abot_refinement_options o = read_settings(reader);
    uint64_t count = 2 * ((uint64_t)o.weight_count + o.bound_count) + o.map_reading_count;
    if (!o.weight_count || !abot_reader_has(reader, o.map_reading_count, sizeof(double)) ||
        !abot_reader_has(reader, count, sizeof(double)))
        return abot_fail_snapshot(error);
    void *memory;
    ABOT_TRY(abot_allocate("the refinement", (size_t)count * sizeof(double), &memory, error));
    double *goal = memory;
    abot_read_doubles(reader, goal, (size_t)count);
    o.weights = goal + o.weight_count;
    o.lower = o.weights + o.weight_count;
    o.upper = o.lower + o.bound_count;
    o.map_readings = o.map_reading_count ? o.upper + o.bound_count : NULL;
    abot_status status = abot_refinement_create(map, goal, o.weight_count, &o, refinement, error);
    free(memory);
    return abot_blame_snapshot(status, error);
}

static bool has_next(refine_next next) {
    return next == REFINE_PENDING || next == REFINE_LOST;
}

static void write_suggestion(abot_writer *writer, const abot_refinement *r,
                             const refine_record *record) {
    abot_write_u64(writer, record->id);
    abot_write_u64(writer, record->lost);
    abot_write_u32(writer, record->row);
    abot_write_double(writer, record->sd);
    abot_write_doubles(writer, record->parameters, r->parameter_count);
    abot_write_doubles(writer, record->modelled, r->reading_count);
    abot_write_doubles(writer, record->predicted, r->reading_count);
}

static void read_readings(abot_reader *reader, const abot_refinement *r, double *readings) {
    abot_read_doubles(reader, readings, r->reading_count);
    if (abot_check_numbers("readings", readings, r->reading_count, NULL) != ABOT_OK)
        reader->failed = true;
}

/* Reads the record after the last trial. No trial follows the end of a search. */
static refine_record *read_suggestion(abot_reader *reader, const abot_refinement *r) {
    refine_record *record = &r->history[r->trials];
    record->id = abot_read_u64(reader);
    record->lost = abot_read_u64(reader);
    record->row = abot_read_u32(reader);
    record->sd = abot_read_double(reader);
    abot_read_doubles(reader, record->parameters, r->parameter_count);
    read_readings(reader, r, record->modelled);
    read_readings(reader, r, record->predicted);
    if (abot_refinement_stop(r) != ABOT_STOP_NONE || record->id == 0 || record->id > r->last_id ||
        record->row >= r->rows.count || !isfinite(record->sd) || record->sd < 0)
        reader->failed = true;
    for (size_t i = 0; i < r->parameter_count; i++)
        if (!(record->parameters[i] >= r->options.lower[i] &&
              record->parameters[i] <= r->options.upper[i]))
            reader->failed = true;
    return record;
}

static void write_refine(abot_writer *writer, const void *handle) {
    const abot_refinement *r = handle;
    abot_write_u64(writer, abot_map_fingerprint(r->map));
    write_setup(writer, r);
    abot_write_u64(writer, r->last_id);
    abot_write_u32(writer, r->trials);
    for (const refine_record *record = r->history; record < r->history + r->trials; record++) {
        write_suggestion(writer, r, record);
        abot_write_u32(writer, (uint32_t)record->outcome);
        if (record->outcome == ABOT_OUTCOME_MEASURED)
            abot_write_doubles(writer, record->readings, r->reading_count);
    }
    abot_write_u32(writer, r->next);
    if (has_next(r->next))
        write_suggestion(writer, r, &r->history[r->trials]);
}

static void read_trials(abot_reader *reader, abot_refinement *r) {
    r->last_id = abot_read_u64(reader);
    for (uint32_t left = abot_read_u32(reader); left; left--) {
        refine_record *record = read_suggestion(reader, r);
        record->outcome = (int32_t)abot_read_u32(reader);
        if (record->outcome == ABOT_OUTCOME_MEASURED)
            read_readings(reader, r, record->readings);
        else if (record->outcome != ABOT_OUTCOME_FELL)
            reader->failed = true;
        if (reader->failed)
            return;
        abot_refinement_learn(r);
    }
    uint32_t next = abot_read_u32(reader);
    if (next > REFINE_NONE_FOUND)
        reader->failed = true;
    else
        r->next = (refine_next)next;
    if (has_next(r->next))
        read_suggestion(reader, r);
}

static const abot_snapshot_kind kind = {.tag = {'R', 'E', 'F', 'I'},
                                        .version = 1,
                                        .wrong_kind = "is not of a refinement",
                                        .write = write_refine};

abot_status abot_refinement_save(const abot_refinement *refinement, void *buffer, size_t capacity,
                                 size_t *size, abot_error *error) {
    ABOT_REQUIRE(refinement, error);
    return abot_snapshot_save(&kind, refinement, buffer, capacity, size, error);
}

abot_status abot_refinement_load(const abot_map *map, const void *snapshot, size_t size,
                                 abot_refinement **refinement, abot_error *error) {
    ABOT_REQUIRE(refinement, error);
    *refinement = NULL;
    ABOT_REQUIRE(map, error);
    abot_reader reader;
    ABOT_TRY(abot_snapshot_open(&kind, snapshot, size, &reader, error));
    if (abot_read_u64(&reader) != abot_map_fingerprint(map))
        return abot_fail(error, ABOT_ERROR_MISMATCH, "the refinement",
                         "was saved with another map, or its map has changed");
    abot_refinement *loaded = NULL;
    ABOT_TRY(read_setup(&reader, map, &loaded, error));
    read_trials(&reader, loaded);
    abot_status status = abot_snapshot_close(&reader, error);
    if (status == ABOT_OK)
        *refinement = loaded;
    else
        abot_refinement_destroy(loaded);
    return status;
}

abot_status abot_refinement_save_file(const abot_refinement *refinement, const char *path,
                                      abot_error *error) {
    ABOT_REQUIRE(refinement, error);
    return abot_snapshot_save_file(&kind, refinement, path, error);
}

abot_status abot_refinement_load_file(const abot_map *map, const char *path,
                                      abot_refinement **refinement, abot_error *error) {
    ABOT_REQUIRE(refinement, error);
    *refinement = NULL;
    void *snapshot;
    size_t size;
    ABOT_TRY(abot_snapshot_read_file(path, &snapshot, &size, error));
    abot_status status = abot_refinement_load(map, snapshot, size, refinement, error);
    free(snapshot);
    return abot_in_file(status, path, error);
}
