/* Turning the baseline into each symbol's norm. */
#include "monitor/monitor.h"

enum {
    LAGS = 32,
    /* Stuck, durations and transitions share the false alarms equally. */
    KINDS = 3
};

/* ln E exp(score) for each dwell test's weights, by quadrature over a uniform rank. */
static const double normalisers[DWELL_TESTS] = {0.1013, 0.1013, 0.4050, 0.4050, 1.4450,  1.6200,
                                                5.1200, 5.1200, 0.4050, 0.7875, -0.4318, -0.7975,
                                                1.3863, 0.6883, 1.3370, 2.8800};

static void sift_down(float *heap, uint32_t at, uint32_t count) {
    float value = heap[at];
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= value)
            break;
        heap[at] = heap[child];
    }
    heap[at] = value;
}

/* Heapsort, since qsort may allocate. */
static void sort(float *values, uint32_t count) {
    for (uint32_t i = count / 2; i--;)
        sift_down(values, i, count);
    while (count-- > 1) {
        float largest = values[0];
        values[0] = values[count];
        values[count] = largest;
        sift_down(values, 0, count);
    }
}

/* The autocovariances of a series whose mean has been taken out. */
typedef struct series {
    float recent[LAGS], products[LAGS];
    uint32_t count;
} series;

static void add_to_series(series *s, float value) {
    memmove(s->recent + 1, s->recent, (LAGS - 1) * sizeof *s->recent);
    s->recent[0] = value;
    for (int lag = 0; lag < LAGS; lag++)
        s->products[lag] += value * s->recent[lag];
    s->count++;
}

/* How much more a long sum varies than if its terms were independent, erring high. */
static double correlation_time(const series *s) {
    if (!(s->products[0] > 0))
        return 1;
    double noise = 1 / sqrt(s->count), first = s->products[1] / s->products[0];
    first = fmin(fmax(first + noise / 2, 0), 0.99);
    double sum = 1, most = (1 + first) / (1 - first);
    for (int lag = 1; lag < LAGS; lag++) {
        double correlation = s->products[lag] / s->products[0];
        if (fabs(correlation) > 3 * noise * sqrt(most) || (lag == 1 && correlation > 0))
            sum += 2 * correlation;
        most = fmax(most, sum);
    }
    return pow(most, 1.25); /* rare runs are longer than the variance alone implies */
}

/*
 * A CUSUM runs at least exp(h) visits to a false alarm. A bank of them runs over 20 times longer
 * than that bound says, of which we use up to 8, and less when the baseline is short.
 */
static double threshold(const abot_monitor *m, const norm *n, uint32_t tests) {
    double credit = fmin(8, pow(n->visits / 180.0, 2));
    return log(KINDS * tests / (fmax(credit, 0.5) * m->options.false_alarm_rate));
}

/* The longest dwells, and by how much their logarithms exceed that of the next. */
static void fit_tail(norm *n, const float *sorted) {
    uint32_t count = n->visits / 10;
    count = count > 100 ? 100 : count >= 25 ? count : n->visits < 50 ? n->visits / 2 : 25;
    n->tail_start = sorted[n->visits - count - 1];
    n->tail_share = (float)(count + 1) / (float)(n->visits + 1);
    n->tail_count = (float)count;
    n->tail_sum = 1e-3F;
    for (uint32_t i = n->visits - count; i < n->visits; i++)
        n->tail_sum += logf(sorted[i] / n->tail_start);
}

static void set_stuck_limit(const abot_monitor *m, norm *n) {
    /* Long dwells that come in runs say less than their number suggests. */
    float clustering = sqrtf(n->correlation);
    n->tail_count /= clustering;
    n->tail_sum /= clustering;
    double rarity = n->tail_share * KINDS / m->options.false_alarm_rate;
    double mean_excess = n->tail_sum * (pow(rarity, 1.0 / n->tail_count) - 1) / log(rarity);

    /* From there it goes on as a log-normal tail would, with a tenth to spare. */
    double from = monitor_normal_quantile(logf(n->tail_share));
    double to = monitor_normal_quantile((float)log(m->options.false_alarm_rate / KINDS));
    double normal_excess = exp(-from * from / 2) / sqrt(2 * M_PI) / n->tail_share - from;
    double limit = n->tail_start * exp(1.1 * mean_excess * (to - from) / normal_excess);
    /* Dwells of a few ticks, or of fixed length, show too little of their tail. */
    limit = fmax(limit, 2.5 * fmaxf(n->tail_start, m->resolution));
    n->stuck_after = (float)fmin(fmax(limit, 2.0 * m->sorted[n->first + n->visits - 1]), 1e35);
}

/*
 * A score of variance v has a mean that the baseline gives only to within sqrt(v/n). Taking hv/n
 * from each score cancels, on average, what that error does to the false alarms at threshold h.
 * Half as much again covers the error in a short baseline's extremes.
 */
static double allowance(double h, double variance, double correlation, uint32_t count) {
    return 1.5 * h * variance * correlation / count;
}

static void set_dwell_tests(const abot_monitor *m, norm *n) {
    double h = threshold(m, n, DWELL_TESTS);
    n->dwell_scale = (float)(1 / (h * n->correlation));
    for (int test = 0; test < DWELL_TESTS; test++) {
        double a = abot_monitor_normal_weights[test], b = abot_monitor_exponential_weights[test];
        double variance = a * a + 1.8 * a * b + b * b; /* the two scores correlate by 0.9 */
        n->dwell_offsets[test] =
            (float)(-normalisers[test] - allowance(h, variance, n->correlation, n->visits));
    }
}

static void set_branch_tests(const abot_monitor *m, norm *n, uint32_t branch) {
    double h = threshold(m, n, n->branch_count * TESTS_A_BRANCH);
    double correlation = n->branch_correlations[branch], exits = n->exits;
    for (uint32_t k = 0; k < TESTS_A_BRANCH; k++) {
        /* Two tests are for taking the branch more often, and two for passing it by more often. */
        bool more = k < 2;
        double share = more ? n->branch_shares[branch] : 1 - n->branch_shares[branch];
        double usual = (share * exits + 2 * correlation) / (exits + 2 * correlation);
        double odds = k % 2 ? 7 : 2.5, changed = odds * usual / (1 + (odds - 1) * usual);
        changed = k % 2 ? fmax(changed, 0.35) : changed;
        if (usual > 1 - 1e-9)
            continue;
        double yes = log(changed / usual), no = log((1 - changed) / (1 - usual));
        double margin =
            allowance(h, usual * (1 - usual) * (yes - no) * (yes - no), correlation, n->exits);
        uint32_t test = branch * TESTS_A_BRANCH + k;
        n->hit_scores[test] = (float)(((more ? yes : no) - margin) / (h * correlation));
        n->miss_scores[test] = (float)(((more ? no : yes) - margin) / (h * correlation));
    }
}

static void choose_branches(abot_monitor *m, uint32_t slot) {
    norm *n = &m->behaviours[slot].norm;
    memset(m->tally, 0, monitor_slots(m) * sizeof *m->tally);
    for (uint32_t back = 0; back < m->held; back++)
        m->tally[monitor_recent(m, back)->next] += monitor_recent(m, back)->slot == slot;
    uint32_t left = n->exits, branch = 0;
    for (; left && branch + 1 < BRANCHES; branch++) {
        uint32_t commonest = 0;
        for (uint32_t next = 1; next < monitor_slots(m); next++)
            commonest = m->tally[next] > m->tally[commonest] ? next : commonest;
        n->successors[branch] = commonest;
        n->branch_shares[branch] = (float)m->tally[commonest] / (float)n->exits;
        left -= m->tally[commonest];
        m->tally[commonest] = 0;
    }
    n->branch_shares[branch] = (float)left / (float)n->exits;
    n->branch_count = branch + 1;
}

static void measure_correlations(abot_monitor *m, uint32_t slot) {
    norm *n = &m->behaviours[slot].norm;
    /* When most dwells tie, their ranks are mostly blur, and only the logarithms show the runs. */
    series ranks = {0}, logs = {0}, branches[BRANCHES] = {0};
    double mean_log = 0;
    for (uint32_t i = 0; i < n->visits; i++)
        mean_log += logf(m->sorted[n->first + i]) / (double)n->visits;
    for (uint32_t back = 0; back < m->held; back++) {
        const visit *v = monitor_recent(m, back);
        if (v->slot != slot)
            continue;
        if (v->dwell >= 0) {
            add_to_series(&ranks, abot_monitor_rank(m, back).normal);
            add_to_series(&logs, logf(abot_monitor_blurred_dwell(m, back)) - (float)mean_log);
        }
        uint32_t taken = monitor_branch(n, v->next);
        for (uint32_t b = 0; b < n->branch_count; b++)
            add_to_series(&branches[b], (float)(b == taken) - n->branch_shares[b]);
    }
    n->correlation = (float)fmax(correlation_time(&ranks), correlation_time(&logs));
    for (uint32_t b = 0; b < n->branch_count; b++)
        n->branch_correlations[b] = (float)correlation_time(&branches[b]);
}

/* Counts each symbol's visits, and puts their dwells side by side. */
static void gather(abot_monitor *m) {
    m->resolution = INFINITY;
    for (uint32_t back = 0; back < m->held; back++) {
        const visit *v = monitor_recent(m, back);
        norm *n = &m->behaviours[v->slot].norm;
        n->known = m->behaviours[v->next].norm.known = 1;
        n->exits++;
        n->visits += v->dwell >= 0;
        if (v->dwell > 0)
            m->resolution = fminf(m->resolution, fmaxf(v->dwell, 1e-30F));
    }
    m->resolution = isinf(m->resolution) ? 1 : m->resolution;
    for (uint32_t slot = 0, first = 0; slot < monitor_slots(m); slot++) {
        m->tally[slot] = m->behaviours[slot].norm.first = first;
        first += m->behaviours[slot].norm.visits;
    }
    for (uint32_t back = 0; back < m->held; back++) {
        const visit *v = monitor_recent(m, back);
        norm *n = &m->behaviours[v->slot].norm;
        if (v->dwell < 0)
            continue;
        m->sorted[m->tally[v->slot]++] = abot_monitor_blurred_dwell(m, back);
        n->mean += (v->dwell - n->mean) / (float)(m->tally[v->slot] - n->first);
    }
}

void abot_monitor_calibrate(abot_monitor *m) {
    gather(m);
    for (uint32_t slot = 0; slot < monitor_slots(m); slot++) {
        norm *n = &m->behaviours[slot].norm;
        if (n->visits < ABOT_MONITOR_MIN_VISITS)
            continue;
        sort(m->sorted + n->first, n->visits);
        fit_tail(n, m->sorted + n->first);
        choose_branches(m, slot);
        measure_correlations(m, slot);
        set_stuck_limit(m, n);
        set_dwell_tests(m, n);
        for (uint32_t branch = 0; branch < n->branch_count; branch++)
            set_branch_tests(m, n, branch);
    }
    m->baseline_count = m->held;
    m->held = m->learning = 0;
}
