/*
 * The inside of a watcher of signals.
 *
 * watch.c gathers rows into steps. history.c keeps each channel's last three samples, which are the
 * features of a step. fit.c regresses the signals on them, and evidence.c judges the residuals.
 */
#ifndef ABOT_SIGNALS_SIGNALS_H
#define ABOT_SIGNALS_SIGNALS_H

#include <adaptbot/signals.h>

#include "base/sized.h"
#include "base/snapshot.h"

/* The largest value of a channel. Squares of its differences still fit in a float. */
#define LARGEST_VALUE 1e15F

/* A channel's features: its latest sample less its origin, and its last two changes. */
enum {
    LEVEL,
    CHANGE,
    EARLIER_CHANGE,
    LAGS
};

/* A signal's residual is tested for a shift, and a command's for a gain. Both have an energy. */
enum {
    SHIFT_OR_GAIN,
    ENERGY,
    TESTS
};

enum {
    WINDOWS = 4,
    BLOCKS = 8,        /* of the baseline, whose means show which signals wander. Tuned */
    LONG_AGO = 1 << 24 /* steps; the age of a channel that has not been heard since a break */
};

/* One test's moving average over one window. */
typedef struct average {
    float value;
    float centre;
    float sharpness; /* one over the limit, or 0 if the baseline was too short to set one */
} average;

/* What an average did on the held-out part of the baseline. */
typedef struct tally {
    double sum, squares;
    float least, most;
} tally;

typedef struct channel {
    /* Its history. */
    float origin;      /* its first sample, or NaN */
    float pending;     /* its sample in the step being gathered, or NaN */
    uint32_t age;      /* steps since its last sample */
    uint32_t shaky;    /* samples until its changes no longer span a dropout */
    uint32_t repeats;  /* samples in a row that were the same */
    uint32_t outliers; /* samples in a row that were far from their predictions */

    /* What the baseline showed. */
    uint32_t samples, held_out, most_repeats;
    double block_sum, between_blocks, squared_errors;
    float largest_error;
    bool wanders;
    float level_variance, change_variance;
    float intercept, sd; /* of a signal's prediction; or of a command's tracking error */
    uint32_t follower;   /* the signal that a command drives most plainly; a signal's own number */
    float slope;         /* of a command on its follower */

    /* Its latest judgement. */
    float residual, doubt; /* in standard deviations, and in variances */
    float observed, expected, excess, blame;
    float strength; /* of a command: the moving average of its residual's square, unclipped */
    double judged_at, calm_at, unjudged;
    average averages[TESTS][WINDOWS];
    tally tallies[TESTS][WINDOWS];
} channel;

struct abot_signals {
    abot_signals_options options; /* without its names */
    uint32_t name_bytes;
    bool on_heap;
    bool weighs_steps; /* false if it comes from a snapshot of version 1, whose limits assume not */

    uint32_t rows, steps; /* in the baseline so far; `steps` counts those that were fitted */
    uint32_t block_steps; /* in its current block */
    uint32_t intervals;   /* between its steps */
    double period, period_spread; /* their mean, and their sum of squares about it */

    bool is_under_way;      /* whether a row has come since the last break */
    uint32_t warming;       /* steps until the history is whole again */
    uint32_t pending_count; /* signals in the step being gathered */
    uint32_t episode_left;  /* quiet rows until a change counts as over */
    uint64_t alarms;
    double time, pending_time, step_time;

    channel *channels; /* the signals, then the commands */
    float *features;   /* LAGS for each channel */
    float *weights;    /* for each feature, its weight in each signal's prediction */
    float *filters;    /* for each signal, its residual's weight in each command's */
    float *sums;       /* scratch: one for each channel */
    double *moments;   /* lower triangle of the sums of products of a step's terms */
    double *factor;    /* scratch: another such triangle */
    double *terms;     /* scratch: 1, the features, and each signal's change */
    char *names;       /* each ends in a NUL */
};

static inline uint32_t signals_width(const abot_signals *s) {
    return s->options.signal_count + s->options.command_count;
}

static inline uint32_t signals_term_count(const abot_signals *s) {
    return 1 + LAGS * signals_width(s) + s->options.signal_count;
}

/* Where a row of a lower triangle starts, which is also the size of the triangle above it. */
static inline size_t signals_triangle(size_t row) {
    return row * (row + 1) / 2;
}

static inline bool signals_is_learning(const abot_signals *s) {
    return s->rows < s->options.baseline_rows;
}

/* The row of the baseline with which a block ends. */
static inline uint32_t signals_block_end(const abot_signals *s, uint32_t block) {
    return s->options.baseline_rows * block / BLOCKS;
}

/* The steps from one sample of a channel to the next, in the baseline. */
static inline float signals_spacing(const abot_signals *s, const channel *c) {
    return c->samples && c->samples < s->steps ? (float)s->steps / (float)c->samples : 1;
}

/* The steps that a channel may usually go without a sample: four times its mean. */
static inline uint32_t signals_patience(const abot_signals *s, const channel *c) {
    return (uint32_t)(4 * (signals_spacing(s, c) - 1));
}

static inline bool signals_is_overdue(const abot_signals *s, const channel *c) {
    return c->age && c->age > signals_patience(s, c);
}

/* setup.c */
abot_status abot_signals_plan(abot_signals *planned, size_t *size, abot_error *error);
abot_signals *abot_signals_place(void *memory, size_t size, const abot_signals *planned);
void abot_signals_forget(abot_signals *s);

/* history.c */
float abot_signals_pending_change(const abot_signals *s, uint32_t index);
void abot_signals_remember(abot_signals *s, uint32_t index);
void abot_signals_spread_doubt(abot_signals *s);

/* fit.c */
void abot_signals_accumulate(abot_signals *s);
void abot_signals_end_block(abot_signals *s);
void abot_signals_fit(abot_signals *s);

/* evidence.c */
void abot_signals_judge(abot_signals *s);
void abot_signals_set_limits(abot_signals *s);
double abot_signals_unjudged(const abot_signals *s, const channel *c, double time);

/* snapshot.c */
extern const abot_snapshot_kind abot_signals_snapshot;
abot_status abot_signals_check_snapshot(const void *snapshot, size_t size, size_t *needed,
                                        abot_error *error);

#endif
