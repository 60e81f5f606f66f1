/* Checking the options and laying out the memory. */
#include "amm/amm.h"

#include "base/block.h"

static const abot_amm_options defaults = {.struct_size = sizeof defaults,
                                          .max_symbols = 32,
                                          .order = 3,
                                          .max_splits = 128,
                                          .max_contexts = 4096,
                                          .significance = 0.05};

void abot_amm_options_init(abot_amm_options *options, size_t size) {
    abot_sized_fill(options, size, &defaults, sizeof defaults);
}

static void lay_out(abot_amm *amm, abot_block *block) {
    const abot_amm_options *o = &amm->options;
    uint32_t contexts = 1 + o->max_symbols * o->max_symbols + o->max_contexts;
    amm->bucket_bits = 1;
    while (1U << amm->bucket_bits < contexts)
        amm->bucket_bits++;
    abot_block_take(block, 1, sizeof *amm);
    amm->symbols = abot_block_take(block, o->max_symbols, sizeof *amm->symbols);
    amm->states = abot_block_take(block, o->max_symbols + o->max_splits, sizeof *amm->states);
    amm->buckets = abot_block_take(block, 1U << amm->bucket_bits, sizeof *amm->buckets);
    amm->contexts = abot_block_take(block, contexts, sizeof *amm->contexts);
}

static abot_status plan(abot_amm *amm, const abot_amm_options *options, size_t *size,
                        abot_error *error) {
    *amm = (abot_amm){.options = defaults, .context_count = 1};
    abot_amm_options *o = &amm->options;
    if (options)
        ABOT_TRY(abot_sized_read("options", options, OLDEST_AMM_OPTIONS, o, sizeof *o, error));
    ABOT_TRY(abot_check_padding("options", o->padding, error));
    ABOT_TRY(abot_check_count("max_symbols", o->max_symbols, 1, ABOT_AMM_MAX_SYMBOLS, error));
    ABOT_TRY(abot_check_count("order", o->order, 1, ABOT_AMM_MAX_ORDER, error));
    ABOT_TRY(abot_check_count("max_splits", o->max_splits, 0, ABOT_AMM_MAX_SPLITS, error));
    ABOT_TRY(abot_check_count("max_contexts", o->max_contexts, 0, ABOT_AMM_MAX_CONTEXTS, error));
    ABOT_TRY(abot_check_positive("significance", o->significance, error));
    ABOT_TRY(abot_check_share("significance", o->significance, error));
    abot_block block = {0};
    lay_out(amm, &block);
    return abot_block_size(&block, "the model", size, error);
}

abot_status abot_amm_size(const abot_amm_options *options, size_t *size, abot_error *error) {
    ABOT_REQUIRE(size, error);
    abot_amm planned;
    return plan(&planned, options, size, error);
}

abot_status abot_amm_init(void *memory, size_t memory_size, const abot_amm_options *options,
                          abot_amm **amm, abot_error *error) {
    ABOT_REQUIRE(amm, error);
    *amm = NULL;
    abot_amm planned;
    size_t needed;
    ABOT_TRY(plan(&planned, options, &needed, error));
    ABOT_TRY(abot_check_memory(memory, memory_size, needed, error));
    abot_amm *placed = *amm = memory;
    *placed = planned;
    lay_out(placed, &(abot_block){.memory = memory});
    memset(placed->buckets, 0, sizeof *placed->buckets << placed->bucket_bits);
    placed->contexts[AMM_ROOT] = (amm_context){.state = -1};
    return ABOT_OK;
}
