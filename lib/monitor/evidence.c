/* What one visit adds to the CUSUMs. */
#include "monitor/monitor.h"

#include "base/random.h"

/* Shifts of the normal score; scalings of the exponential one, by 0.45 to 4; and two blends. */
const float abot_monitor_normal_weights[DWELL_TESTS] = {0.45F, -0.45F, 0.9F, -0.9F, 1.7F, -1.8F, 3.2F, -3.2F, 0, 0, 0, 0, 0, 0.55F, 1, 2.4F};
const float abot_monitor_exponential_weights[DWELL_TESTS] = {0, 0, 0, 0, 0, 0, 0, 0, 0.333F, 0.545F, -0.54F, -1.22F, 0.75F, 0.28F, 0.3F, 0};

#define BLUR 0.05F
/* Past this multiple of the baseline's longest dwell, the fitted tail takes over from ranks. */
#define WELL_BEYOND 1.3F
/* So that no single visit can make a change of duration. */
#define LEAST_CHANCE 4e-6F

/* Blurring breaks ties, and hides differences as small as a clock's rounding. */
float abot_monitor_blurred_dwell(const abot_monitor *m, uint32_t back) {
    float noise = (float)(uint32_t)(abot_scramble(m->visit_count - back) >> 40) * 0x1p-23F - 1;
    float dwell = monitor_recent(m, back)->dwell, least = m->resolution / 4;
    return (dwell > least ? dwell : least) * (1 + BLUR * noise);
}

static uint32_t count_below(const float *sorted, uint32_t count, float value) {
    uint32_t low = 0;
    for (; count > 1; count -= count / 2)
        low += sorted[low + count / 2] < value ? count / 2 : 0;
    return low + (sorted[low] < value);
}

/* Hastings' approximation, good to 0.0005, from the logarithm of a tail's chance. */
static float normal_quantile(float log_chance) {
    float t = sqrtf(-2 * log_chance);
    return t - (2.515517F + t * (0.802853F + t * 0.010328F)) /
                   (1 + t * (1.432788F + t * (0.189269F + t * 0.001308F)));
}

rank abot_monitor_rank(const abot_monitor *m, uint32_t back) {
    const norm *n = &m->behaviours[monitor_recent(m, back)->slot].norm;
    const float *sorted = m->sorted + n->first;
    float dwell = abot_monitor_blurred_dwell(m, back);
    uint32_t below = count_below(sorted, n->visits, dwell);
    float lower = ((float)below + 0.5F) / (float)(n->visits + 1);
    float upper = ((float)(n->visits - below) + 0.5F) / (float)(n->visits + 1);
    if (dwell > WELL_BEYOND * sorted[n->visits - 1]) {
        float excess = logf(dwell / n->tail_start) / n->tail_sum;
        upper = fminf(upper, fmaxf(n->tail_share * powf(1 + excess, -n->tail_count), LEAST_CHANCE));
    }
    float size = normal_quantile(logf(lower < upper ? lower : upper));
    return (rank){.normal = copysignf(size, lower - upper), .exponential = -logf(upper)};
}

static float add_scores(float *restrict sums, const float *restrict scores, uint32_t count) {
    float most[4] = {0};
    for (uint32_t first = 0; first < count; first += 4)
        for (size_t lane = 0; lane < 4; lane++) {
            float sum = sums[first + lane] + scores[first + lane];
            sum = sum > 0 ? sum : 0;
            most[lane] = most[lane] > sum ? most[lane] : sum;
            sums[first + lane] = sum;
        }
    float left = most[0] > most[1] ? most[0] : most[1];
    float right = most[2] > most[3] ? most[2] : most[3];
    return left > right ? left : right;
}

float abot_monitor_weigh_dwell(abot_monitor *m, behaviour *b) {
    rank r = abot_monitor_rank(m, 0);
    float scores[DWELL_TESTS];
    for (uint32_t test = 0; test < DWELL_TESTS; test++)
        scores[test] = monitor_dwell_score(&b->norm, r, test);
    return add_scores(b->suspicion.dwell_sums, scores, DWELL_TESTS);
}

float abot_monitor_weigh_exit(behaviour *b, uint32_t next) {
    const norm *n = &b->norm;
    size_t taken = (size_t)monitor_branch(n, next) * TESTS_A_BRANCH;
    float scores[BRANCH_TESTS];
    memcpy(scores, n->miss_scores, sizeof scores);
    memcpy(scores + taken, n->hit_scores + taken, TESTS_A_BRANCH * sizeof *scores);
    return add_scores(b->suspicion.branch_sums, scores, n->branch_count * TESTS_A_BRANCH);
}
