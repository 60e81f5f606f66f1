/* Checking the options, and laying out the memory. */
#include "signals/signals.h"

#include "base/block.h"

static const abot_signals_options defaults = {
    .struct_size = sizeof defaults, .signal_count = 1, .baseline_rows = 3000, .margin = 1};

void abot_signals_options_init(abot_signals_options *options, size_t size) {
    abot_sized_fill(options, size, &defaults, sizeof defaults);
}

static void lay_out(abot_signals *s, abot_block *block) {
    uint64_t width = signals_width(s), count = s->options.signal_count;
    uint32_t terms = signals_term_count(s);
    abot_block_take(block, 1, sizeof *s);
    s->channels = abot_block_take(block, width, sizeof *s->channels);
    s->features = abot_block_take(block, LAGS * width, sizeof *s->features);
    s->weights = abot_block_take(block, LAGS * width * count, sizeof *s->weights);
    s->filters = abot_block_take(block, count * s->options.command_count, sizeof *s->filters);
    s->sums = abot_block_take(block, 2 * width, sizeof *s->sums);
    s->moments = abot_block_take(block, signals_triangle(terms), sizeof *s->moments);
    s->factor = abot_block_take(block, signals_triangle(terms - 1), sizeof *s->factor);
    s->terms = abot_block_take(block, terms, sizeof *s->terms);
    s->names = abot_block_take(block, s->name_bytes, 1);
}

static abot_status check_options(const abot_signals_options *o, abot_error *error) {
    uint64_t width = (uint64_t)o->signal_count + o->command_count;
    ABOT_TRY(abot_check_padding("options", o->pointer_padding, error));
    ABOT_TRY(abot_check_count("signal_count", o->signal_count, 1, UINT32_MAX, error));
    ABOT_TRY(
        abot_check_count("the number of channels", width, 1, ABOT_SIGNALS_MAX_CHANNELS, error));
    /* The half of the baseline that is fitted first must outnumber the features. */
    uint64_t fewest = ABOT_SIGNALS_ROWS_A_CHANNEL * width;
    fewest = fewest > ABOT_SIGNALS_MIN_ROWS ? fewest : ABOT_SIGNALS_MIN_ROWS;
    ABOT_TRY(
        abot_check_count("baseline_rows", o->baseline_rows, fewest, ABOT_SIGNALS_MAX_ROWS, error));
    if (!(o->margin >= 0.1 && o->margin <= 100))
        return abot_fail_argument(error, "margin", "must be from 0.1 to 100", o->margin);
    return ABOT_OK;
}

abot_status abot_signals_plan(abot_signals *planned, size_t *size, abot_error *error) {
    ABOT_TRY(check_options(&planned->options, error));
    abot_block block = {0};
    lay_out(planned, &block);
    return abot_block_size(&block, "the watcher", size, error);
}

static abot_status plan_with_names(abot_signals *s, const abot_signals_options *options,
                                   size_t *size, abot_error *error) {
    *s = (abot_signals){.options = defaults};
    if (options)
        ABOT_TRY(abot_sized_read("options", options,
                                 ABOT_SIZE_THROUGH(abot_signals_options, pointer_padding),
                                 &s->options, sizeof s->options, error));
    ABOT_TRY(check_options(&s->options, error));
    for (uint32_t i = 0; s->options.names && i < signals_width(s); i++) {
        const char *name = s->options.names[i];
        if (!name || strlen(name) > ABOT_SIGNALS_MAX_NAME)
            return abot_at_index(abot_fail(error, ABOT_ERROR_ARGUMENT, "names",
                                           "must each be a text of at most 255 bytes"),
                                 i, error);
        s->name_bytes += (uint32_t)strlen(name) + 1;
    }
    return abot_signals_plan(s, size, error);
}

abot_status abot_signals_size(const abot_signals_options *options, size_t *size,
                              abot_error *error) {
    ABOT_REQUIRE(size, error);
    abot_signals planned;
    return plan_with_names(&planned, options, size, error);
}

abot_signals *abot_signals_place(void *memory, size_t size, const abot_signals *planned) {
    /* Touching it all now spares the updates their page faults. */
    abot_signals *s = memset(memory, 0, size);
    *s = *planned;
    s->options.names = NULL;
    lay_out(s, &(abot_block){.memory = memory});
    return s;
}

void abot_signals_forget(abot_signals *s) {
    uint32_t width = signals_width(s), count = s->options.signal_count;
    s->rows = s->steps = s->block_steps = s->intervals = s->episode_left = 0;
    s->period = s->period_spread = 0;
    s->weighs_steps = true;
    memset(s->features, 0, LAGS * (size_t)width * sizeof *s->features);
    memset(s->weights, 0, LAGS * (size_t)width * count * sizeof *s->weights);
    memset(s->moments, 0, signals_triangle(signals_term_count(s)) * sizeof *s->moments);
    for (uint32_t i = 0; i < width; i++) {
        channel *c = &s->channels[i];
        *c = (channel){.origin = NAN, .sd = 1, .follower = i < count ? i : 0};
        for (int window = 0; window < WINDOWS; window++)
            c->averages[ENERGY][window].value = 1;
    }
    ABOT_CANNOT_FAIL(abot_signals_interrupt(s, NULL));
}

abot_status abot_signals_init(void *memory, size_t memory_size, const abot_signals_options *options,
                              abot_signals **signals, abot_error *error) {
    ABOT_REQUIRE(signals, error);
    *signals = NULL;
    abot_signals planned;
    size_t needed;
    ABOT_TRY(plan_with_names(&planned, options, &needed, error));
    ABOT_TRY(abot_check_memory(memory, memory_size, needed, error));
    abot_signals *s = *signals = abot_signals_place(memory, needed, &planned);
    char *next = s->names;
    for (uint32_t i = 0; planned.options.names && i < signals_width(s); i++) {
        size_t size = strlen(planned.options.names[i]) + 1;
        next = (char *)memcpy(next, planned.options.names[i], size) + size;
    }
    abot_signals_forget(s);
    return ABOT_OK;
}

const char *abot_signals_channel_name(const abot_signals *signals, uint32_t index) {
    if (!signals || !signals->name_bytes || index >= signals_width(signals))
        return NULL;
    const char *name = signals->names;
    while (index--)
        name += strlen(name) + 1;
    return name;
}
