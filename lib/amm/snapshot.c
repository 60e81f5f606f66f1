/* Saving and resuming. */
#include "amm/amm.h"

static void write_amm(abot_writer *writer, const void *handle) {
    const abot_amm *amm = handle;
    const abot_amm_options *o = &amm->options;
    abot_write_u32s(writer, (uint32_t[]){o->max_symbols, o->order, o->max_splits, o->max_contexts},
                    4);
    abot_write_double(writer, o->significance);
    abot_write_u32(writer, amm->context_count - 1);
    for (uint32_t i = 1; i < amm->context_count; i++) {
        const amm_context *c = &amm->contexts[i];
        abot_write_u32(writer, c->prefix);
        abot_write_u64(writer, c->symbol);
        abot_write_u64(writer, c->tally.entries);
        abot_write_u64(writer, c->tally.visits);
        abot_write_double(writer, c->tally.total);
        abot_write_double(writer, c->tally.squares);
    }
    abot_write_u32(writer, amm->state_count);
    for (uint32_t i = 0; i < amm->state_count; i++)
        abot_write_u32(writer, amm->states[i].context);
    abot_write_u32(writer, amm->full);
    abot_write_u32(writer, amm->active[amm->depth]);
    abot_write_double(writer, amm->dwell);
}

const abot_snapshot_kind abot_amm_snapshot = {.tag = {'A', 'M', 'M', ' '},
                                              .version = 1,
                                              .wrong_kind = "is not of a Markov model",
                                              .write = write_amm};

abot_status abot_amm_save(const abot_amm *amm, void *buffer, size_t capacity, size_t *size,
                          abot_error *error) {
    ABOT_REQUIRE(amm, error);
    return abot_snapshot_save(&abot_amm_snapshot, amm, buffer, capacity, size, error);
}

abot_status abot_amm_open(const void *snapshot, size_t size, abot_reader *reader,
                          abot_amm_options *options, abot_error *error) {
    ABOT_TRY(abot_snapshot_open(&abot_amm_snapshot, snapshot, size, reader, error));
    abot_amm_options_init(options, sizeof *options);
    options->max_symbols = abot_read_u32(reader);
    options->order = abot_read_u32(reader);
    options->max_splits = abot_read_u32(reader);
    options->max_contexts = abot_read_u32(reader);
    options->significance = abot_read_double(reader);
    size_t needed;
    return abot_blame_snapshot(abot_amm_size(options, &needed, error), error);
}

static bool is_amount(double value) {
    return value >= 0 && isfinite(value);
}

static bool read_context(abot_reader *reader, abot_amm *amm) {
    uint32_t prefix = abot_read_u32(reader), suffix = AMM_ROOT;
    uint64_t symbol = abot_read_u64(reader);
    if (reader->failed || prefix >= amm->context_count || amm_child(amm, prefix, symbol))
        return false;
    const amm_context *parent = &amm->contexts[prefix];
    if (prefix != AMM_ROOT &&
        (parent->symbol == symbol || parent->length > amm->options.order + 1 ||
         !(suffix = amm_child(amm, parent->suffix, symbol))))
        return false;
    uint32_t context = abot_amm_add_context(amm, prefix, suffix, symbol);
    if (!context)
        return false;
    amm_tally *tally = &amm->contexts[context].tally;
    tally->entries = abot_read_u64(reader);
    tally->visits = abot_read_u64(reader);
    tally->total = abot_read_double(reader);
    tally->squares = abot_read_double(reader);
    return tally->visits <= tally->entries && tally->entries < (uint64_t)1 << 53 &&
           is_amount(tally->total) && is_amount(tally->squares);
}

static bool read_states(abot_reader *reader, abot_amm *amm) {
    uint32_t count = abot_read_u32(reader), unsplit = 0;
    if (count > amm->symbol_count + amm->options.max_splits)
        return false;
    while (count--) {
        uint32_t context = abot_read_u32(reader);
        if (!context || context >= amm->context_count)
            return false;
        const amm_context *c = &amm->contexts[context];
        if (c->state >= 0 || c->length > amm->options.order ||
            (c->length > 1 &&
             (amm->contexts[c->prefix].state < 0 || amm->contexts[c->suffix].state < 0)))
            return false;
        unsplit += c->length == 1;
        abot_amm_add_state(amm, context);
    }
    return unsplit == amm->symbol_count;
}

static bool read_model(abot_reader *reader, abot_amm *amm) {
    for (uint32_t left = abot_read_u32(reader); left; left--)
        if (!read_context(reader, amm))
            return false;
    if (!read_states(reader, amm))
        return false;
    amm->full = abot_read_u32(reader);
    uint32_t latest = abot_read_u32(reader);
    amm->dwell = abot_read_double(reader);
    if (latest >= amm->context_count)
        return false;
    amm->symbol = amm->contexts[latest].symbol;
    amm->depth = amm->contexts[latest].length;
    for (uint32_t c = latest; c != AMM_ROOT; c = amm->contexts[c].suffix)
        amm->active[amm->contexts[c].length] = c;
    return is_amount(amm->dwell);
}

abot_status abot_amm_restore(void *memory, size_t memory_size, const void *snapshot, size_t size,
                             abot_amm **amm, abot_error *error) {
    ABOT_REQUIRE(amm, error);
    *amm = NULL;
    abot_reader reader;
    abot_amm_options options;
    abot_amm *restored;
    ABOT_TRY(abot_amm_open(snapshot, size, &reader, &options, error));
    ABOT_TRY(abot_amm_init(memory, memory_size, &options, &restored, error));
    if (!read_model(&reader, restored))
        return abot_fail_snapshot(error);
    ABOT_TRY(abot_snapshot_close(&reader, error));
    *amm = restored;
    return ABOT_OK;
}
