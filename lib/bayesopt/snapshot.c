/* Saving and resuming. A snapshot holds the trials, from which the models are made anew. */
#include "bayesopt/bayesopt.h"

#include "base/heap.h"
#include "base/snapshot_file.h"

static void pass_options(abot_stream *s, abot_bayesopt_options *o, uint32_t *dimensions) {
    abot_pass_u32(s, &o->max_trials);
    abot_pass_u32(s, &o->initial_trials);
    abot_pass_enum(s, &o->acquisition);
    abot_pass_enum(s, &o->kernel);
    abot_pass_u32(s, &o->fitted);
    abot_pass_enum(s, &o->scale);
    abot_pass_enum(s, &o->fall_mode);
    abot_pass_u32(s, &o->allow_repeats);
    abot_pass_u32(s, &o->has_target);
    abot_pass_u32(s, &o->candidates);
    abot_pass_isa(s, &o->isa);
    abot_pass_u64(s, &o->seed);
    abot_pass_double(s, &o->length_scale);
    abot_pass_double(s, &o->signal_variance);
    abot_pass_double(s, &o->noise);
    abot_pass_double(s, &o->mean);
    abot_pass_double(s, &o->kappa);
    abot_pass_double(s, &o->margin);
    abot_pass_double(s, &o->target);
    abot_pass_double(s, &o->fall_score);
    abot_pass_u32(s, dimensions);
    if (s->version < 2)
        return;
    abot_pass_u32(s, &o->constraint_count);
    abot_pass_u32(s, &o->max_falls_in_a_row);
    abot_pass_count(s, &o->kind_count, *dimensions);
    uint32_t size = o->notes ? (uint32_t)strlen(o->notes) + 1 : 0;
    abot_pass_count(s, &size, ABOT_BAYESOPT_MAX_NOTES + 1);
    const char *notes = size ? abot_pass_view(s, o->notes, size) : NULL;
    abot_stream_require(s, !notes || memchr(notes, '\0', size) == notes + size - 1);
    if (s->loading)
        o->notes = notes;
}

static void pass_trial(abot_stream *s, const abot_bayesopt *b, abot_entry *entry,
                       abot_bayesopt_record *record, double *parameters) {
    abot_pass_u64(s, &entry->id);
    abot_pass_enum(s, &entry->outcome);
    abot_pass_bool(s, &entry->added);
    abot_pass_double(s, &record->predicted);
    abot_pass_double(s, &record->sd);
    abot_pass_doubles_within(s, &record->score, 1, -ABOT_LARGEST, ABOT_LARGEST);
    abot_pass_u64(s, &entry->lost_before);
    abot_pass_doubles(s, parameters, b->domain.count);
    abot_stream_require(s, abot_domain_check_trial(&b->domain, parameters, NULL) == ABOT_OK);
}

static void pass_untold(abot_stream *s, abot_bayesopt *b, abot_bayesopt_untold *trial) {
    abot_entry entry = {.id = trial->id};
    pass_trial(s, b, &entry, &trial->record, trial->parameters);
    if (s->loading)
        trial->id = entry.id;
}

/* Version 1 has at most one trial untold, with an id of 0 if it was lost. */
static void load_only_untold(abot_stream *s, abot_bayesopt *b) {
    bool waiting = false;
    abot_pass_bool(s, &waiting);
    if (!waiting)
        return;
    pass_untold(s, b, b->untold);
    b->pending = b->untold->id != 0;
    b->lost = !b->pending;
    if (b->lost)
        b->untold->id = b->ledger.lost_id;
}

static void pass_every_untold(abot_stream *s, abot_bayesopt *b) {
    abot_pass_bool(s, &b->shared);
    abot_pass_count(s, &b->pending, b->ledger.capacity - b->ledger.count);
    abot_pass_count(s, &b->lost, b->ledger.capacity - abot_bayesopt_begun(b));
    for (size_t i = 0; i < b->pending + b->lost && !s->failed; i++)
        pass_untold(s, b, &b->untold[i]);
}

static bool untold_are_possible(const abot_bayesopt *b) {
    for (size_t i = 0; i < b->pending + b->lost; i++) {
        uint64_t id = b->untold[i].id, before = i && i < b->pending ? b->untold[i - 1].id : 0;
        if (id <= before || id > b->ledger.last_id)
            return false;
    }
    return b->shared || (b->pending <= 1 && b->lost == (!b->pending && b->ledger.lost_id));
}

static void pass_trials(abot_stream *s, abot_bayesopt *b) {
    abot_ledger *ledger = &b->ledger;
    abot_pass_u64(s, &ledger->last_id);
    abot_pass_u64(s, &ledger->lost_since);
    abot_pass_u64(s, &ledger->lost_id);
    abot_pass_count(s, &ledger->count, ledger->capacity);
    for (size_t i = 0; i < ledger->count && !s->failed; i++) {
        pass_trial(s, b, &ledger->entries[i], &b->records[i], abot_bayesopt_parameters(b, i));
        abot_pass_doubles_within(s, abot_bayesopt_constraints(b, i), b->options.constraint_count,
                                 -ABOT_LARGEST, ABOT_LARGEST);
        abot_stream_require(s, abot_entry_is_possible(ledger, &ledger->entries[i]));
    }
    if (s->version < 2)
        load_only_untold(s, b);
    else
        pass_every_untold(s, b);
    if (s->loading)
        ledger->pending_id = b->pending ? b->untold->id : 0;
    abot_stream_require(s, untold_are_possible(b) && abot_ledger_is_possible(ledger));
}

static void save_search(abot_stream *s, void *handle) {
    abot_bayesopt *b = handle;
    pass_options(s, &b->options, &(uint32_t){(uint32_t)b->domain.count});
    for (size_t d = 0; d < b->domain.count; d++)
        abot_pass_double(s, &b->domain.axes[d].lower);
    for (size_t d = 0; d < b->domain.count; d++)
        abot_pass_double(s, &b->domain.axes[d].upper);
    for (size_t d = 0; d < b->options.kind_count; d++)
        abot_pass_enum(s, &(int32_t){b->options.kinds[d]});
    pass_trials(s, b);
}

static const abot_snapshot_kind abot_bayesopt_snapshot = {.tag = {'B', 'O', 'P', 'T'},
                                                          .version = 2,
                                                          .wrong_kind =
                                                              "is not of a Bayesian optimisation",
                                                          .pass = save_search};

abot_status abot_bayesopt_save(const abot_bayesopt *bayesopt, void *buffer, size_t capacity,
                               size_t *size, abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    return abot_snapshot_save(&abot_bayesopt_snapshot, bayesopt, buffer, capacity, size, error);
}

static abot_status read_start(abot_stream *s, abot_bayesopt **bayesopt, abot_error *error) {
    abot_bayesopt_options options;
    abot_bayesopt_options_init(&options, sizeof options);
    uint32_t dimensions;
    pass_options(s, &options, &dimensions);
    size_t count = dimensions;
    if (s->failed || count == 0 || !abot_stream_has(s, count, 2 * sizeof(double)))
        return abot_fail_snapshot(error);
    void *memory;
    ABOT_TRY(abot_allocate("the search", count * (2 * sizeof(double) + sizeof(int32_t)), &memory,
                           error));
    double *bounds = memory;
    abot_pass_doubles(s, bounds, 2 * count);
    int32_t *kinds = (int32_t *)(bounds + 2 * count);
    for (size_t d = 0; d < options.kind_count; d++)
        abot_pass_enum(s, &kinds[d]);
    options.kinds = options.kind_count ? kinds : NULL;
    abot_status status =
        abot_bayesopt_create(bounds, bounds + count, count, &options, bayesopt, error);
    free(memory);
    return abot_blame_snapshot(status, error);
}

abot_status abot_bayesopt_load(const void *snapshot, size_t size, abot_bayesopt **bayesopt,
                               abot_error *error) {
    ABOT_REQUIRE(bayesopt, error);
    *bayesopt = NULL;
    abot_stream stream;
    ABOT_TRY(abot_stream_open(&abot_bayesopt_snapshot, snapshot, size, &stream, error));
    ABOT_TRY(read_start(&stream, bayesopt, error));
    pass_trials(&stream, *bayesopt);
    abot_status status = abot_stream_close(&stream, error);
    if (status != ABOT_OK) {
        abot_bayesopt_destroy(*bayesopt);
        *bayesopt = NULL;
    }
    return status;
}

ABOT_DEFINE_FILES(bayesopt, bayesopt)
