/* Looking back from an alarm: when the change began, how large it is, and whether it is news. */
#include "monitor/monitor.h"

/* The test that crossed its threshold. */
typedef struct finding {
    const abot_monitor *m;
    const norm *norm;
    aspect which;
    uint32_t slot, test, branch;
} finding;

static bool bears_on(const finding *f, uint32_t back) {
    const visit *v = monitor_recent(f->m, back);
    if (v->slot != f->slot)
        return false;
    return f->which == DWELLS ? v->dwell >= 0 : f->m->behaviours[v->next].norm.known;
}

static bool takes(const finding *f, uint32_t back, uint32_t branch) {
    return monitor_branch(f->norm, monitor_recent(f->m, back)->next) == branch;
}

static float score(const finding *f, uint32_t back) {
    if (f->which == DWELLS)
        return monitor_dwell_score(f->norm, abot_monitor_rank(f->m, back), f->test);
    return takes(f, back, f->branch) ? f->norm->hit_scores[f->test] : f->norm->miss_scores[f->test];
}

/* The start of the latest stretch with the greatest likelihood ratio. */
static uint32_t find_onset(const finding *f) {
    float sum = 0, best = 0;
    uint32_t onset = 0;
    for (uint32_t back = 0; back < f->m->held && sum > best - 1; back++)
        if (bears_on(f, back) && (sum += score(f, back)) > best) {
            best = sum;
            onset = back;
        }
    return onset;
}

/* A visit's departure from the norm, in standard deviations and in the finding's direction. */
static double departure(const finding *f, uint32_t back) {
    if (f->which == DWELLS) {
        float way =
            abot_monitor_normal_weights[f->test] + abot_monitor_exponential_weights[f->test];
        return copysignf(1, way) * abot_monitor_rank(f->m, back).normal;
    }
    double share = f->norm->branch_shares[f->branch];
    double way = f->test % TESTS_A_BRANCH < 2 ? 1 : -1;
    return way * (takes(f, back, f->branch) - share) /
           sqrt(share * (1 - share) + 1.0 / f->norm->exits);
}

/* Whether the symbol was seen to be normal between the last change's onset and this one's. */
static bool was_normal_between(const finding *f, uint32_t onset) {
    const abot_monitor *m = f->m;
    double sum = 0, count = 0;
    for (uint32_t back = onset + 1; back < m->held && back < m->visit_count - m->episode_visit;
         back++)
        if (bears_on(f, back)) {
            sum += departure(f, back);
            count++;
        }
    double correlation =
        f->which == DWELLS ? f->norm->correlation : f->norm->branch_correlations[f->branch];
    return count >= SEPARATION &&
           sum / count < 2.5 * sqrt(correlation * (1 / count + 1.0 / f->norm->visits));
}

static void measure(const finding *f, uint32_t onset, abot_alarm *alarm) {
    /* The last branch has no one name, so the latest exit speaks for it. */
    uint32_t next = f->branch + 1 < f->norm->branch_count ? f->norm->successors[f->branch]
                                                          : monitor_recent(f->m, 0)->next;
    double sum = 0, count = 0;
    for (uint32_t back = 0; back <= onset; back++)
        if (bears_on(f, back)) {
            const visit *v = monitor_recent(f->m, back);
            sum += f->which == DWELLS ? v->dwell : (float)(v->next == next);
            count++;
        }
    alarm->observed = sum / count;
    alarm->usual = f->norm->mean;
    if (f->which == EXITS) {
        alarm->next = f->m->behaviours[next].symbol;
        alarm->usual = f->norm->branch_shares[monitor_branch(f->norm, next)];
    }
}

bool abot_monitor_explain(const abot_monitor *m, aspect which, abot_alarm *alarm,
                          uint32_t *onset_back) {
    finding f = {.m = m, .which = which, .slot = monitor_recent(m, 0)->slot};
    const behaviour *b = &m->behaviours[f.slot];
    f.norm = &b->norm;
    const float *sums = which == DWELLS ? b->suspicion.dwell_sums : b->suspicion.branch_sums;
    uint32_t tests = which == DWELLS ? DWELL_TESTS : b->norm.branch_count * TESTS_A_BRANCH;
    for (uint32_t test = 1; test < tests; test++)
        f.test = sums[test] > sums[f.test] ? test : f.test;
    f.branch = which == EXITS ? f.test / TESTS_A_BRANCH : 0;

    *onset_back = find_onset(&f);
    *alarm = (abot_alarm){.kind = which == DWELLS ? ABOT_ALARM_DURATION_CHANGED
                                                  : ABOT_ALARM_TRANSITIONS_CHANGED,
                          .time = m->time,
                          .onset = monitor_recent(m, *onset_back)->start,
                          .symbol = m->symbol};
    measure(&f, *onset_back, alarm);
    return !m->episode_left || was_normal_between(&f, *onset_back);
}
