/* Saving and resuming. doc/reference/formats.md describes the bytes. */
#include "signals/signals.h"

#include "base/block.h"

#include <float.h>

static void pass_finite(abot_stream *stream, float *values, size_t count) {
    abot_pass_floats_within(stream, values, count, -FLT_MAX, FLT_MAX);
}

static void pass_size(abot_stream *stream, float *value) {
    abot_pass_floats_within(stream, value, 1, 0, FLT_MAX);
}

static void pass_sum(abot_stream *stream, double *value, double least) {
    abot_pass_doubles_within(stream, value, 1, least, INFINITY);
}

static void pass_time(abot_stream *stream, double *time) {
    abot_pass_doubles_within(stream, time, 1, -ABOT_LARGEST, ABOT_LARGEST);
}

static void pass_sample(abot_stream *stream, float *value) {
    abot_pass_float(stream, value);
    abot_stream_require(stream, !(fabsf(*value) > LARGEST_VALUE));
}

static void pass_options(abot_stream *stream, abot_signals *s) {
    abot_pass_u32(stream, &s->options.signal_count);
    abot_pass_u32(stream, &s->options.command_count);
    abot_pass_u32(stream, &s->options.baseline_rows);
    abot_pass_double(stream, &s->options.margin);
    abot_pass_count(stream, &s->name_bytes,
                    ABOT_SIGNALS_MAX_CHANNELS * (ABOT_SIGNALS_MAX_NAME + 1));
}

static void pass_names(abot_stream *stream, abot_signals *s) {
    const char *names = abot_pass_view(stream, s->names, s->name_bytes);
    if (!stream->loading || stream->failed || !s->name_bytes)
        return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->name_bytes; i++)
        count += !names[i];
    abot_stream_require(stream, count == signals_width(s) && !names[s->name_bytes - 1]);
    if (s->names)
        memcpy(s->names, names, s->name_bytes);
}

static void pass_progress(abot_stream *stream, abot_signals *s) {
    abot_pass_count(stream, &s->rows, s->options.baseline_rows);
    /* A row can end one step and make another only if the row before made none. */
    abot_pass_count(stream, &s->steps, s->rows + 1);
    abot_pass_count(stream, &s->block_steps, s->steps);
    abot_pass_count(stream, &s->intervals, s->rows + 1);
    abot_pass_count(stream, &s->warming, LAGS);
    abot_pass_u32(stream, &s->episode_left);
    abot_pass_bool(stream, &s->is_under_way);
    abot_pass_u64(stream, &s->alarms);
    abot_pass_doubles_within(stream, &s->period, 1, 0, 2 * ABOT_LARGEST);
    pass_sum(stream, &s->period_spread, 0);
    pass_time(stream, &s->time);
    pass_time(stream, &s->pending_time);
    abot_pass_double(stream, &s->step_time);
    abot_stream_require(stream,
                        isnan(s->step_time) ||
                            (s->is_under_way && s->step_time >= -ABOT_LARGEST &&
                             s->step_time <= s->pending_time && s->pending_time <= s->time));
}

static void pass_history(abot_stream *stream, channel *c) {
    pass_sample(stream, &c->origin);
    pass_sample(stream, &c->pending);
    abot_pass_count(stream, &c->age, LONG_AGO);
    abot_pass_count(stream, &c->shaky, LAGS - 1);
    abot_pass_count(stream, &c->repeats, LONG_AGO);
    abot_pass_u32(stream, &c->outliers);
}

static void pass_model(abot_stream *stream, const abot_signals *s, channel *c) {
    abot_pass_u32(stream, &c->samples);
    abot_pass_u32(stream, &c->held_out);
    abot_pass_u32(stream, &c->most_repeats);
    abot_pass_count(stream, &c->follower, s->options.signal_count - 1);
    abot_pass_bool(stream, &c->wanders);
    pass_sum(stream, &c->squared_errors, 0);
    pass_size(stream, &c->largest_error);
    pass_size(stream, &c->level_variance);
    pass_size(stream, &c->change_variance);
    abot_pass_floats_within(stream, &c->sd, 1, FLT_MIN, FLT_MAX);
    pass_finite(stream, &c->intercept, 1);
    pass_finite(stream, &c->slope, 1);
}

static void pass_evidence(abot_stream *stream, channel *c) {
    pass_finite(stream, &c->observed, 1);
    pass_finite(stream, &c->expected, 1);
    pass_size(stream, &c->excess);
    pass_size(stream, &c->blame);
    if (stream->version >= 2)
        pass_size(stream, &c->strength);
    pass_time(stream, &c->judged_at);
    pass_time(stream, &c->calm_at);
    pass_sum(stream, &c->unjudged, 0);
    for (int test = 0; test < TESTS; test++)
        for (int window = 0; window < WINDOWS; window++) {
            average *a = &c->averages[test][window];
            abot_pass_floats_within(stream, &a->value, 1, -LARGEST_VALUE, LARGEST_VALUE);
            abot_pass_floats_within(stream, &a->centre, 1, -LARGEST_VALUE, LARGEST_VALUE);
            abot_pass_floats_within(stream, &a->sharpness, 1, 0, LARGEST_VALUE);
        }
}

static void pass_tallies(abot_stream *stream, channel *c) {
    abot_pass_doubles_within(stream, &c->block_sum, 1, -DBL_MAX, DBL_MAX);
    pass_sum(stream, &c->between_blocks, 0);
    for (int test = 0; test < TESTS; test++)
        for (int window = 0; window < WINDOWS; window++) {
            tally *t = &c->tallies[test][window];
            abot_pass_doubles_within(stream, &t->sum, 1, -ABOT_LARGEST, ABOT_LARGEST);
            pass_sum(stream, &t->squares, 0);
            pass_finite(stream, &t->least, 1);
            pass_finite(stream, &t->most, 1);
        }
}

/* A snapshot is first loaded into a watcher that has no arrays, only to check it. */
static void pass_state(abot_stream *stream, abot_signals *s) {
    size_t width = signals_width(s), count = s->options.signal_count;
    pass_names(stream, s);
    if (stream->version >= 2)
        abot_pass_bool(stream, &s->weighs_steps);
    pass_progress(stream, s);
    for (uint32_t i = 0; i < width && !stream->failed; i++) {
        channel unkept = {0}, *c = s->channels ? &s->channels[i] : &unkept;
        pass_history(stream, c);
        pass_model(stream, s, c);
        pass_evidence(stream, c);
        if (signals_is_learning(s))
            pass_tallies(stream, c);
        if (stream->loading)
            s->pending_count += i < count && !isnan(c->pending);
    }
    abot_pass_floats_within(stream, s->features, LAGS * width, -1e30F, 1e30F);
    pass_finite(stream, s->weights, LAGS * width * count);
    pass_finite(stream, s->filters, count * s->options.command_count);
    if (signals_is_learning(s))
        abot_pass_doubles_within(stream, s->moments, signals_triangle(signals_term_count(s)),
                                 -DBL_MAX, DBL_MAX);
}

static void pass_signals(abot_stream *stream, void *handle) {
    pass_options(stream, handle);
    pass_state(stream, handle);
}

const abot_snapshot_kind abot_signals_snapshot = {.tag = {'S', 'I', 'G', 'N'},
                                                  .version = 2,
                                                  .wrong_kind = "is not of a watcher of signals",
                                                  .pass = pass_signals};

abot_status abot_signals_save(const abot_signals *signals, void *buffer, size_t capacity,
                              size_t *size, abot_error *error) {
    ABOT_REQUIRE(signals, error);
    return abot_snapshot_save(&abot_signals_snapshot, signals, buffer, capacity, size, error);
}

/* Leaves the stream at the state, which it has checked. */
static abot_status open_snapshot(const void *snapshot, size_t size, abot_stream *stream,
                                 abot_signals *planned, size_t *needed, abot_error *error) {
    ABOT_TRY(abot_stream_open(&abot_signals_snapshot, snapshot, size, stream, error));
    *planned = (abot_signals){0};
    pass_options(stream, planned);
    ABOT_TRY(abot_blame_snapshot(abot_signals_plan(planned, needed, error), error));
    abot_stream ahead = *stream;
    abot_signals unkept = *planned;
    pass_state(&ahead, &unkept);
    return abot_stream_close(&ahead, error);
}

abot_status abot_signals_check_snapshot(const void *snapshot, size_t size, size_t *needed,
                                        abot_error *error) {
    abot_stream stream;
    abot_signals planned;
    return open_snapshot(snapshot, size, &stream, &planned, needed, error);
}

abot_status abot_signals_restore(void *memory, size_t memory_size, const void *snapshot,
                                 size_t size, abot_signals **signals, abot_error *error) {
    ABOT_REQUIRE(signals, error);
    *signals = NULL;
    abot_stream stream;
    abot_signals planned;
    size_t needed;
    ABOT_TRY(open_snapshot(snapshot, size, &stream, &planned, &needed, error));
    ABOT_TRY(abot_check_memory(memory, memory_size, needed, error));
    *signals = abot_signals_place(memory, needed, &planned);
    pass_state(&stream, *signals);
    ABOT_ASSERT(!stream.failed);
    return ABOT_OK;
}
