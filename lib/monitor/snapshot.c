/* Saving and resuming. One list of the fields serves both, so that they cannot disagree. */
#include "monitor/monitor.h"

#include "amm/saved.h"
#include "base/window.h"

/* Set the writer or the reader. When writing, the fields are only read. */
typedef struct stream {
    abot_writer *writer;
    abot_reader *reader;
    bool is_rehearsal; /* reading only to check, into a monitor that has no arrays */
} stream;

static void require(stream s, bool condition) {
    if (s.reader && !condition)
        s.reader->failed = true;
}

static bool has_failed(stream s) {
    return s.reader && s.reader->failed;
}

static void pass_u32(stream s, uint32_t *value, uint32_t most) {
    if (s.writer)
        abot_write_u32(s.writer, *value);
    else
        require(s, (*value = abot_read_u32(s.reader)) <= most);
}

static void pass_u64(stream s, uint64_t *value) {
    if (s.writer)
        abot_write_u64(s.writer, *value);
    else
        *value = abot_read_u64(s.reader);
}

static void pass_double(stream s, double *value) {
    if (s.writer)
        abot_write_double(s.writer, *value);
    else
        require(s, !isnan(*value = abot_read_double(s.reader)));
}

static void pass_floats(stream s, float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (s.writer)
            abot_write_float(s.writer, values[i]);
        else
            require(s, isfinite(values[i] = abot_read_float(s.reader)));
}

static void pass_options(stream s, abot_monitor_options *o, abot_amm_options *model) {
    uint32_t *counts[] = {&o->baseline_visits, &o->novelty_visits, &o->scale_count,
                          &model->max_symbols, &model->order,      &model->max_splits,
                          &model->max_contexts};
    double *numbers[] = {&o->false_alarm_rate, &o->novelty_time, &o->scale_period,
                         &model->significance};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        pass_u32(s, counts[i], UINT32_MAX);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        pass_double(s, numbers[i]);
}

static void pass_norm(stream s, abot_monitor *m, norm *n, uint32_t slots, uint32_t first) {
    pass_u32(s, &n->known, 1);
    pass_u32(s, &n->visits, m->baseline_count - first);
    pass_u32(s, &n->exits, m->baseline_count);
    pass_floats(s, &n->mean, 1);
    require(s, n->visits <= n->exits && (n->known || !n->exits));
    if (has_failed(s) || n->visits < ABOT_MONITOR_MIN_VISITS)
        return;
    if (s.reader)
        n->first = first;
    for (uint32_t i = first; i < first + n->visits; i++)
        pass_floats(s, s.is_rehearsal ? &(float){0} : &m->sorted[i], 1);
    pass_u32(s, &n->branch_count, BRANCHES);
    require(s, n->branch_count >= 2);
    for (int b = 0; b < BRANCHES; b++)
        pass_u32(s, &n->successors[b], slots - 1);
    float *singles[] = {&n->stuck_after, &n->correlation, &n->dwell_scale, &n->tail_start,
                        &n->tail_sum,    &n->tail_count,  &n->tail_share};
    for (size_t i = 0; i < sizeof singles / sizeof *singles; i++) {
        pass_floats(s, singles[i], 1);
        require(s, *singles[i] > 0);
    }
    pass_floats(s, n->dwell_offsets, DWELL_TESTS);
    pass_floats(s, n->branch_shares, BRANCHES);
    pass_floats(s, n->branch_correlations, BRANCHES);
    pass_floats(s, n->hit_scores, BRANCH_TESTS);
    pass_floats(s, n->miss_scores, BRANCH_TESTS);
}

static void pass_suspicion(stream s, suspicion *evidence) {
    pass_floats(s, evidence->dwell_sums, DWELL_TESTS);
    pass_floats(s, evidence->branch_sums, BRANCH_TESTS);
    pass_floats(s, &evidence->longest, 1);
    pass_u32(s, &evidence->muted[DWELLS], UINT32_MAX);
    pass_u32(s, &evidence->muted[EXITS], UINT32_MAX);
    pass_u32(s, &evidence->novel_visits, UINT32_MAX);
    pass_u32(s, &evidence->unsettled, UINT32_MAX);
    pass_double(s, &evidence->first_novel);
}

static void pass_behaviour(stream s, abot_monitor *m, behaviour *b, uint32_t slots,
                           uint32_t *first) {
    pass_u64(s, &b->symbol);
    pass_norm(s, m, &b->norm, slots, *first);
    pass_suspicion(s, &b->suspicion);
    *first += b->norm.visits;
}

/* Reads them again for each window of symbols, to see that none comes twice. */
__attribute__((noinline)) static void rehearse_behaviours(stream s, abot_monitor *m,
                                                          uint32_t slots) {
    const abot_reader start = *s.reader;
    abot_window seen;
    for (uint32_t from = 0; from < slots && !has_failed(s); from += ABOT_WINDOW_KEYS) {
        *s.reader = start;
        abot_window_clear(&seen);
        for (uint32_t slot = 0, first = 0; slot < slots && !has_failed(s); slot++) {
            behaviour b = {0};
            pass_behaviour(s, m, &b, slots, &first);
            require(s, !*abot_window_find(&seen, b.symbol));
            if (slot >= from && seen.count < ABOT_WINDOW_KEYS)
                abot_window_add(&seen, b.symbol, 1);
        }
    }
    m->symbol_count = slots;
}

static void pass_behaviours(stream s, abot_monitor *m) {
    uint32_t slots = monitor_slots(m), first = 0;
    pass_u32(s, &slots, m->model_options.max_symbols + 1);
    if (s.is_rehearsal) {
        rehearse_behaviours(s, m, slots);
        return;
    }
    for (uint32_t slot = 0; slot < slots && !has_failed(s); slot++) {
        pass_behaviour(s, m, &m->behaviours[slot], slots, &first);
        if (s.reader)
            require(s, abot_monitor_slot(m, m->behaviours[slot].symbol) == slot);
    }
}

static void pass_progress(stream s, abot_monitor *m) {
    pass_u32(s, &m->slot, NO_SLOT);
    pass_u32(s, &m->is_whole, 1);
    pass_u32(s, &m->learning, 1);
    pass_u32(s, &m->baseline_count, m->learning ? 0 : m->options.baseline_visits);
    pass_u32(s, &m->held, m->options.baseline_visits);
    pass_u32(s, &m->episode_left, UINT32_MAX);
    pass_u32(s, &m->novelty_left, UINT32_MAX);
    uint64_t *counts[] = {&m->symbol, &m->visit_count, &m->episode_visit, &m->alarms, &m->restarts};
    double *times[] = {&m->time, &m->start, &m->deadline, &m->age, &m->next_restart};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        pass_u64(s, counts[i]);
    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        pass_double(s, times[i]);
    pass_floats(s, &m->resolution, 1);
    require(s, fabs(m->time) <= ABOT_LARGEST && fabs(m->start) <= ABOT_LARGEST &&
                   m->start <= m->time && (m->slot != NO_SLOT || m->deadline == INFINITY));
}

static void pass_ring(stream s, abot_monitor *m) {
    for (uint32_t i = 0; i < m->held && !has_failed(s); i++) {
        visit v = s.writer ? *monitor_recent(m, m->held - 1 - i) : (visit){0};
        uint32_t slot = v.slot, next = v.next;
        pass_double(s, &v.start);
        pass_floats(s, &v.dwell, 1);
        pass_u32(s, &slot, UINT32_MAX);
        pass_u32(s, &next, UINT32_MAX);
        require(s, slot < monitor_slots(m) && next < monitor_slots(m) && fabsf(v.dwell) <= 1e30F);
        if (s.reader && !s.is_rehearsal)
            m->ring[i] = (visit){v.start, v.dwell, (uint16_t)slot, (uint16_t)next};
    }
    if (s.reader)
        m->ring_next = m->held % m->options.baseline_visits;
}

static void pass_scale(stream s, const abot_monitor *m, scale *each) {
    pass_double(s, &each->start);
    pass_double(s, &each->age_at_start);
    size_t size = 0;
    if (s.writer) {
        abot_amm_save(each->model, NULL, 0, &size, NULL);
        abot_write_u32(s.writer, (uint32_t)size);
        if (s.writer->buffer)
            abot_amm_save(each->model, s.writer->buffer + s.writer->size, size, &size, NULL);
        s.writer->size += size;
    } else {
        size = abot_read_u32(s.reader);
        const unsigned char *bytes = abot_read_bytes(s.reader, size);
        abot_status status =
            s.is_rehearsal
                ? abot_amm_check_snapshot(m->model_size, bytes, size, NULL)
                : abot_amm_resume(each->model, m->model_size, bytes, size, &each->model, NULL);
        require(s, status == ABOT_OK);
    }
}

static void pass_state(stream s, abot_monitor *m) {
    pass_progress(s, m);
    pass_behaviours(s, m);
    require(s, m->slot == NO_SLOT || m->slot < monitor_slots(m));
    pass_ring(s, m);
    for (uint32_t i = 0; i <= m->options.scale_count && !has_failed(s); i++)
        pass_scale(s, m, s.is_rehearsal ? &(scale){0} : &m->scales[i]);
}

static void write_monitor(abot_writer *writer, const void *handle) {
    abot_monitor *m = (abot_monitor *)handle;
    pass_options((stream){.writer = writer}, &m->options, &m->model_options);
    pass_state((stream){.writer = writer}, m);
}

const abot_snapshot_kind abot_monitor_snapshot = {.tag = {'M', 'O', 'N', 'I'},
                                                  .version = 1,
                                                  .wrong_kind = "is not of a monitor",
                                                  .write = write_monitor};

abot_status abot_monitor_save(const abot_monitor *monitor, void *buffer, size_t capacity,
                              size_t *size, abot_error *error) {
    ABOT_REQUIRE(monitor, error);
    return abot_snapshot_save(&abot_monitor_snapshot, monitor, buffer, capacity, size, error);
}

abot_status abot_monitor_open(const void *snapshot, size_t size, abot_reader *reader,
                              abot_monitor_options *options, abot_amm_options *model,
                              abot_error *error) {
    ABOT_TRY(abot_snapshot_open(&abot_monitor_snapshot, snapshot, size, reader, error));
    abot_monitor_options_init(options, sizeof *options);
    abot_amm_options_init(model, sizeof *model);
    options->model = model;
    pass_options((stream){.reader = reader}, options, model);
    size_t needed;
    return abot_blame_snapshot(abot_monitor_size(options, &needed, error), error);
}

abot_status abot_monitor_resume(void *memory, size_t memory_size, const void *snapshot, size_t size,
                                abot_monitor **monitor, abot_error *error) {
    abot_reader reader;
    abot_monitor_options options;
    abot_amm_options model;
    abot_monitor *restored;
    ABOT_TRY(abot_monitor_open(snapshot, size, &reader, &options, &model, error));
    ABOT_TRY(abot_monitor_init(memory, memory_size, &options, &restored, error));
    pass_state((stream){.reader = &reader}, restored);
    ABOT_TRY(abot_snapshot_close(&reader, error));
    *monitor = restored;
    return ABOT_OK;
}

static abot_status rehearse(const void *snapshot, size_t size, abot_error *error) {
    abot_reader reader;
    abot_monitor m = {0};
    ABOT_TRY(abot_monitor_open(snapshot, size, &reader, &m.options, &m.model_options, error));
    ABOT_TRY(abot_amm_size(&m.model_options, &m.model_size, error));
    pass_state((stream){.reader = &reader, .is_rehearsal = true}, &m);
    return abot_snapshot_close(&reader, error);
}

abot_status abot_monitor_restore(void *memory, size_t memory_size, const void *snapshot,
                                 size_t size, abot_monitor **monitor, abot_error *error) {
    ABOT_REQUIRE(monitor, error);
    *monitor = NULL;
    ABOT_TRY(rehearse(snapshot, size, error));
    return abot_monitor_resume(memory, memory_size, snapshot, size, monitor, error);
}
