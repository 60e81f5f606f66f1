/* Saving and resuming. */
#include "amm/amm.h"

#include "base/block.h"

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

static abot_status read_saved(const void *snapshot, size_t size, amm_saved *saved,
                              abot_error *error) {
    abot_reader reader;
    ABOT_TRY(abot_amm_open(snapshot, size, &reader, &saved->options, error));
    return abot_amm_read_saved(&reader, saved, error);
}

/* Fails where abot_amm_check_runs() would, which the model's own table makes quick. */
static bool add_context(abot_amm *amm, amm_context c) {
    uint32_t suffix = AMM_ROOT;
    if (amm_child(amm, c.prefix, c.symbol) ||
        (c.prefix != AMM_ROOT &&
         !(suffix = amm_child(amm, amm->contexts[c.prefix].suffix, c.symbol))))
        return false;
    amm->contexts[abot_amm_add_context(amm, c.prefix, suffix, c.symbol)].tally = c.tally;
    return true;
}

abot_status abot_amm_resume(void *memory, size_t memory_size, const void *snapshot, size_t size,
                            abot_amm **amm, abot_error *error) {
    amm_saved saved;
    abot_amm *a;
    ABOT_TRY(read_saved(snapshot, size, &saved, error));
    ABOT_TRY(abot_amm_init(memory, memory_size, &saved.options, &a, error));
    for (uint32_t i = 1; i <= saved.context_count; i++)
        if (!add_context(a, abot_amm_saved_context(&saved, i)))
            return abot_fail_snapshot(error);
    for (uint32_t i = 0; i < saved.state_count; i++)
        abot_amm_add_state(a, abot_amm_saved_state(&saved, i));
    a->full = saved.full;
    a->dwell = saved.dwell;
    a->symbol = a->contexts[saved.latest].symbol;
    a->depth = a->contexts[saved.latest].length;
    for (uint32_t c = saved.latest; c != AMM_ROOT; c = a->contexts[c].suffix)
        a->active[a->contexts[c].length] = c;
    *amm = a;
    return ABOT_OK;
}

abot_status abot_amm_check_snapshot(size_t memory_size, const void *snapshot, size_t size,
                                    abot_error *error) {
    amm_saved saved;
    size_t needed;
    ABOT_TRY(read_saved(snapshot, size, &saved, error));
    ABOT_TRY(abot_amm_size(&saved.options, &needed, error));
    ABOT_TRY(abot_check_room(memory_size, needed, error));
    return abot_amm_check_runs(&saved) ? ABOT_OK : abot_fail_snapshot(error);
}

abot_status abot_amm_restore(void *memory, size_t memory_size, const void *snapshot, size_t size,
                             abot_amm **amm, abot_error *error) {
    ABOT_REQUIRE(amm, error);
    *amm = NULL;
    ABOT_TRY(abot_amm_check_snapshot(memory_size, snapshot, size, error));
    return abot_amm_resume(memory, memory_size, snapshot, size, amm, error);
}
