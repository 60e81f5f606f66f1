/* Saving and resuming. A snapshot holds the trials, from which the model is made anew. */
#include "bayesopt/bayesopt.h"

#include "base/heap.h"

static void write_options(abot_writer *writer, const abot_bayesopt_options *o) {
    abot_write_u32(writer, o->max_trials);
    abot_write_u32(writer, o->initial_trials);
    abot_write_u32(writer, (uint32_t)o->acquisition);
    abot_write_u32(writer, (uint32_t)o->kernel);
    abot_write_u32(writer, o->fitted);
    abot_write_u32(writer, (uint32_t)o->scale);
    abot_write_u32(writer, (uint32_t)o->fall_mode);
    abot_write_u32(writer, o->allow_repeats);
    abot_write_u32(writer, o->has_target);
    abot_write_u32(writer, o->candidates);
    abot_write_u32(writer, (uint32_t)o->isa);
    abot_write_u64(writer, o->seed);
    const double numbers[] = {o->length_scale, o->signal_variance, o->noise,  o->mean,
                              o->kappa,        o->margin,          o->target, o->fall_score};
    abot_write_doubles(writer, numbers, sizeof numbers / sizeof *numbers);
}

static void read_options(abot_reader *reader, abot_bayesopt_options *o) {
    abot_bayesopt_options_init(o, sizeof *o);
    o->max_trials = abot_read_u32(reader);
    o->initial_trials = abot_read_u32(reader);
    o->acquisition = (int32_t)abot_read_u32(reader);
    o->kernel = (int32_t)abot_read_u32(reader);
    o->fitted = abot_read_u32(reader);
    o->scale = (int32_t)abot_read_u32(reader);
    o->fall_mode = (int32_t)abot_read_u32(reader);
    o->allow_repeats = abot_read_u32(reader);
    o->has_target = abot_read_u32(reader);
    o->candidates = abot_read_u32(reader);
    o->isa = (int32_t)abot_read_u32(reader);
    o->seed = abot_read_u64(reader);
    double *numbers[] = {&o->length_scale, &o->signal_variance, &o->noise,  &o->mean,
                         &o->kappa,        &o->margin,          &o->target, &o->fall_score};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        *numbers[i] = abot_read_double(reader);
    /* A snapshot must open on any processor. */
    if (!abot_isa_supported((abot_isa)o->isa))
        o->isa = ABOT_ISA_AUTO;
}

static void write_record(abot_writer *writer, const abot_bayesopt *b,
                         const abot_bayesopt_record *record, const double *parameters) {
    abot_write_u64(writer, record->id);
    abot_write_u32(writer, (uint32_t)record->outcome);
    abot_write_u32(writer, record->added);
    abot_write_double(writer, record->predicted);
    abot_write_double(writer, record->sd);
    abot_write_double(writer, record->score);
    abot_write_u64(writer, record->lost_before);
    abot_write_doubles(writer, parameters, b->dimensions);
}

static void read_record(abot_reader *reader, const abot_bayesopt *b, abot_bayesopt_record *record,
                        double *parameters) {
    record->id = abot_read_u64(reader);
    record->outcome = (int32_t)abot_read_u32(reader);
    record->added = abot_read_u32(reader);
    record->predicted = abot_read_double(reader);
    record->sd = abot_read_double(reader);
    record->score = abot_read_double(reader);
    record->lost_before = abot_read_u64(reader);
    abot_read_doubles(reader, parameters, b->dimensions);
    if (record->id > b->last_id || record->added > 1 || !(fabs(record->score) <= ABOT_LARGEST) ||
        (record->outcome != ABOT_OUTCOME_MEASURED && record->outcome != ABOT_OUTCOME_FELL) ||
        abot_bayesopt_check_inside(b, parameters, NULL) != ABOT_OK)
        reader->failed = true;
}

static void write_search(abot_writer *writer, const void *handle) {
    const abot_bayesopt *b = handle;
    write_options(writer, &b->options);
    abot_write_u32(writer, (uint32_t)b->dimensions);
    abot_write_doubles(writer, b->lower, b->dimensions);
    abot_write_doubles(writer, b->upper, b->dimensions);
    abot_write_u64(writer, b->last_id);
    abot_write_u64(writer, b->lost_since);
    abot_write_u64(writer, b->last_lost_id);
    abot_write_u32(writer, b->trials);
    for (size_t i = 0; i < b->trials; i++)
        write_record(writer, b, &b->history[i], b->parameters + i * b->dimensions);
    bool waiting = b->pending.id || b->last_lost_id;
    abot_write_u32(writer, waiting);
    if (waiting)
        write_record(writer, b, &b->pending, b->pending_parameters);
}

const abot_snapshot_kind abot_bayesopt_snapshot = {.tag = {'B', 'O', 'P', 'T'},
                                                   .version = 1,
                                                   .wrong_kind =
                                                       "is not of a Bayesian optimisation",
                                                   .write = write_search};

abot_status abot_bayesopt_save(const abot_bayesopt *bayesopt, void *buffer, size_t capacity,
                               size_t *size, abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    return abot_snapshot_save(&abot_bayesopt_snapshot, bayesopt, buffer, capacity, size, error);
}

static abot_status read_start(abot_reader *reader, abot_bayesopt **bayesopt, abot_error *error) {
    abot_bayesopt_options options;
    read_options(reader, &options);
    size_t count = abot_read_u32(reader);
    if (count == 0 || !abot_reader_has(reader, count, 2 * sizeof(double)))
        return abot_fail_snapshot(error);
    void *memory;
    ABOT_TRY(abot_allocate("the search", 2 * count * sizeof(double), &memory, error));
    double *bounds = memory;
    abot_read_doubles(reader, bounds, 2 * count);
    abot_status status =
        abot_bayesopt_create(bounds, bounds + count, count, &options, bayesopt, error);
    free(memory);
    return abot_blame_snapshot(status, error);
}

static abot_status read_trials(abot_reader *reader, abot_bayesopt *b, abot_error *error) {
    b->last_id = abot_read_u64(reader);
    b->lost_since = abot_read_u64(reader);
    b->last_lost_id = abot_read_u64(reader);
    b->trials = abot_read_u32(reader);
    if (b->trials > b->options.max_trials)
        return abot_fail_snapshot(error);
    for (size_t i = 0; i < b->trials && !reader->failed; i++)
        read_record(reader, b, &b->history[i], b->parameters + i * b->dimensions);
    uint32_t waiting = abot_read_u32(reader);
    if (waiting)
        read_record(reader, b, &b->pending, b->pending_parameters);
    /* A trial is pending or lost, never both, and needs room in the history. */
    if (waiting != (uint32_t)(b->pending.id != 0) + (b->last_lost_id != 0) || waiting > 1 ||
        b->trials + waiting > b->options.max_trials || b->last_lost_id > b->last_id ||
        (b->last_lost_id && !b->lost_since))
        reader->failed = true;
    return abot_snapshot_close(reader, error);
}

abot_status abot_bayesopt_load(const void *snapshot, size_t size, abot_bayesopt **bayesopt,
                               abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    *bayesopt = NULL;
    abot_reader reader;
    ABOT_TRY(abot_snapshot_open(&abot_bayesopt_snapshot, snapshot, size, &reader, error));
    ABOT_TRY(read_start(&reader, bayesopt, error));
    abot_status status = read_trials(&reader, *bayesopt, error);
    if (status != ABOT_OK) {
        abot_bayesopt_destroy(*bayesopt);
        *bayesopt = NULL;
    }
    return status;
}
