/* The pass over a rehearsal's table that each trial costs. Compiled once for each instruction set.
 */
#include "recovery/belief.h"

#include "base/vector.h"

/* Unrolled, this file takes 7 KB of a microcontroller's flash. */
#ifdef __OPTIMIZE_SIZE__
#undef UNROLLED
#define UNROLLED ROLLED
#endif

_Static_assert(ABOT_POSTERIOR_TILE - ABOT_PACKED_ROWS == 0, "the sums have room for whole tiles");

typedef uint32_t vuint32 __attribute__((vector_size(VECTOR_BYTES)));

/* Hypotheses added in one pass, so that the sums are loaded and stored less often. */
enum {
    GROUP = 8
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): `g` is a name.
#define FOR_GROUP(g) UNROLLED for (size_t g = 0; g < GROUP; g++)

typedef struct group {
    size_t hypotheses[GROUP];
    float weights[GROUP];
} group;

/* The next hypotheses that have any weight. The last group is filled up at no weight. */
static bool take_group(const abot_belief *b, size_t *next, group *taken) {
    size_t count = 0;
    for (; count < GROUP && *next < b->hypotheses; ++*next)
        if (b->weights[*next] != 0) {
            taken->hypotheses[count] = *next;
            taken->weights[count++] = (float)b->weights[*next];
        }
    for (size_t g = count; count && g < GROUP; g++) {
        taken->hypotheses[g] = taken->hypotheses[0];
        taken->weights[g] = 0;
    }
    return count;
}

/* This and the next are plain enough for the compiler to vectorise, whatever the number of rows. */
VECTOR_INLINE void add_scores(const abot_belief *b, const group some, bool has_falls,
                              float *restrict offsets, float *restrict squares,
                              float *restrict falls) {
    const abot_rehearsal_table table = *b->table;
    const float centre = b->centre;
    for (size_t row = 0; row < table.row_count; row++) {
        float offset_sum = offsets[row], square_sum = squares[row], fall_sum = falls[row];
        FOR_GROUP(g) {
            size_t entry = some.hypotheses[g] * table.row_count + row;
            float fallen = has_falls ? some.weights[g] * (float)table.fell[entry] : 0;
            float offset = table.scores[entry] - centre;
            float share = (some.weights[g] - fallen) * offset;
            offset_sum += share;
            square_sum += share * offset;
            fall_sum += fallen;
        }
        offsets[row] = offset_sum;
        squares[row] = square_sum;
        falls[row] = fall_sum;
    }
}

VECTOR_INLINE void add_falls(const abot_rehearsal_table table, const group some,
                             float *restrict falls) {
    for (size_t row = 0; row < table.row_count; row++) {
        float sum = falls[row];
        FOR_GROUP(g)
        sum += some.weights[g] * (float)table.fell[some.hypotheses[g] * table.row_count + row];
        falls[row] = sum;
    }
}

VECTOR_INLINE void add_to(float *sums, vfloat terms) {
    vfloat old;
    memcpy(&old, sums, sizeof old);
    old += terms;
    memcpy(sums, &old, sizeof old);
}

/* Each half of a word is put at its top, where it counts in 65,536ths of a step. */
VECTOR_INLINE void add_packed_scores(const abot_packed_table table, const group some,
                                     const abot_moments sums) {
    const float unit = table.step / 65536;
    for (size_t word = 0; word < table.stride; word += FLOAT_LANES) {
        vfloat offsets[2] = {0}, squares[2] = {0};
        FOR_GROUP(g) {
            const uint32_t *from = table.words + some.hypotheses[g] * table.stride + word;
            vuint32 both;
            memcpy(&both, from, sizeof both);
            const vuint32 halves[2] = {both << 16, both & 0xffff0000};
            UNROLLED for (size_t half = 0; half < 2; half++) {
                vfloat score = __builtin_convertvector((vint32)halves[half], vfloat);
                vfloat share = some.weights[g] * score;
                offsets[half] += share;
                squares[half] += share * score;
            }
        }
        size_t row = word + word / ABOT_PACKED_WORDS * ABOT_PACKED_WORDS;
        UNROLLED for (size_t half = 0; half < 2; half++, row += ABOT_PACKED_WORDS) {
            add_to(sums.offsets + row, offsets[half] * unit);
            add_to(sums.squares + row, squares[half] * unit * unit);
        }
    }
}

static void add_up(const abot_belief *b, size_t padded_rows) {
    const abot_moments sums = b->sums;
    memset(sums.offsets, 0, padded_rows * sizeof(float));
    memset(sums.squares, 0, padded_rows * sizeof(float));
    memset(sums.falls, 0, padded_rows * sizeof(float));
    group some;
    for (size_t next = 0; take_group(b, &next, &some);) {
        if (b->packed.words) {
            add_packed_scores(b->packed, some, sums);
            if (b->sums_falls)
                add_falls(*b->table, some, sums.falls);
        } else if (b->sums_falls) {
            add_scores(b, some, true, sums.offsets, sums.squares, sums.falls);
        } else {
            add_scores(b, some, false, sums.offsets, sums.squares, sums.falls);
        }
    }
}

VECTOR_INLINE vdouble widen(const float *from) {
    vdouble wide = {0};
    UNROLLED for (size_t lane = 0; lane < DOUBLE_LANES; lane++) wide[lane] = from[lane];
    return wide;
}

/*
 * The mixture's moments, with b = inverse(L) k(trials, row) and c the posterior's share of
 * variance: mean = E_w[T_h] + b' E_w[v_h]        variance = Var_w[T_h] + error c
 */
static void predict(const abot_belief *belief, const abot_posterior *posterior, double error) {
    const abot_belief b = *belief; /* copies, which the stores below cannot alias */
    const abot_posterior p = *posterior;
    add_up(&b, p.padded_rows);
    for (size_t at = 0; at < p.padded_rows; at += DOUBLE_LANES) {
        vdouble fallen = widen(b.sums.falls + at) * b.fall_offset;
        vdouble mean = widen(b.sums.offsets + at) + fallen;
        vdouble spread = widen(b.sums.squares + at) + fallen * b.fall_offset - mean * mean;
        vdouble_store(b.variances + at,
                      vdouble_max(spread, vdouble_all(0)) + error * vdouble_load(p.variances + at));
        vdouble learnt = p.observations ? vdouble_load(p.means + at) : vdouble_all(0);
        vdouble_store(p.means + at, b.centre + mean + learnt);
    }
}

const abot_blend_kernel ABOT_KERNEL(abot_blend_kernel) = {predict};
