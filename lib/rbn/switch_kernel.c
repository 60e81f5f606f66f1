/* The synchronous step in 128-bit vectors, with SSE2 or NEON. switches.h describes the method. */
#include "rbn/state.h"

#if !defined(__AVX2__) && (defined(__SSE2__) || defined(__ARM_NEON) && defined(__AARCH64EL__))

#include "base/vector.h"

enum {
    FEWEST_NODES = 144 /* tuned: a byte a node is as fast below this */
};

typedef uint64_t quarter __attribute__((vector_size(QUARTER_BYTES), may_alias));

VECTOR_INLINE quarter quarter_of(const uint8_t *bytes, unsigned which) {
    return ((const quarter *)bytes)[which];
}

VECTOR_INLINE uint64_t word_of(const uint8_t *bytes, size_t which) {
    uint64_t word;
    memcpy(&word, bytes + which * sizeof word, sizeof word);
    return word;
}

/* Turns a vector from one twist to another. 0 is none, and 64 exchanges the words. */
VECTOR_INLINE quarter retwist(quarter x, unsigned from, unsigned to) {
    unsigned turn = (to - from) % 64;
    if (turn)
        x = x >> turn | x << (64 - turn);
    if ((from ^ to) & 64)
        x = (quarter){x[1], x[0]};
    return x;
}

VECTOR_INLINE void exchange(quarter *a, quarter *b, const uint8_t *mask) {
    quarter differences = (*a ^ *b) & quarter_of(mask, 0);
    *a ^= differences;
    *b ^= differences;
}

/* Takes some pairs through the outer levels. Two at once keep the processor busy. */
VECTOR_INLINE void pass_outer(const abot_rbn_switches *switches, quarter *bits, unsigned pairs,
                              bool inwards) {
    ROLLED
    for (size_t pair = 0; pair < pairs; pair += 2) {
        quarter a = bits[2 * pair], b = bits[2 * pair + 1];
        quarter c = bits[2 * pair + 2], d = bits[2 * pair + 3];
        unsigned twist = 0;
        UNROLLED
        for (unsigned i = 0; i < OUTER_LEVELS; i++) {
            unsigned level = inwards ? i : OUTER_LEVELS - 1 - i;
            unsigned stage = inwards ? level : STAGES - 1 - level;
            b = retwist(b, twist, 1U << level);
            d = retwist(d, twist, 1U << level);
            twist = 1U << level;
            exchange(&a, &b, switches->masks[stage][pair]);
            exchange(&c, &d, switches->masks[stage][pair + 1]);
        }
        bits[2 * pair] = a;
        bits[2 * pair + 1] = retwist(b, twist, 0);
        bits[2 * pair + 2] = c;
        bits[2 * pair + 3] = retwist(d, twist, 0);
    }
}

VECTOR_INLINE void pass_inner(const abot_rbn_switches *switches, quarter *bits) {
    UNROLLED
    for (unsigned stage = OUTER_LEVELS; stage < STAGES - OUTER_LEVELS; stage++) {
        unsigned level = stage < LEVELS ? stage : STAGES - 1 - stage;
        UNROLLED
        for (unsigned pair = 0; pair < SWITCH_PAIRS; pair++) {
            quarter *first = &bits[abot_first_of_pair(level, pair)];
            exchange(first, first + abot_pair_span(level), switches->masks[stage][pair]);
        }
    }
}

VECTOR_INLINE quarter evaluate(const abot_rbn_program *program, const quarter *inputs,
                               unsigned which) {
    quarter x = ~inputs[which], y = ~inputs[QUARTERS + which], z = ~inputs[2 * QUARTERS + which];
    quarter sums[4];
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        sums[i] = quarter_of(program->terms[2 * i], which) ^
                  (quarter_of(program->terms[2 * i + 1], which) & x);
    return sums[0] ^ (sums[1] & y) ^ ((sums[2] ^ (sums[3] & y)) & z);
}

/* Out of line: in a loop, GCC would copy every mask to the stack first. */
__attribute__((noinline)) static void step_once(abot_rbn_state *state) {
    const abot_rbn_program *program = state->rbn->program;
    const abot_rbn_switches *switches = &program->switches;
    uint8_t *values = state->values;
    quarter bits[SWITCH_VECTORS];
    UNROLLED
    for (size_t i = 0; i < SWITCH_VECTORS; i++)
        bits[i] = (quarter){word_of(values, switches->sources[2 * i]),
                            word_of(values, switches->sources[2 * i + 1])};
    pass_outer(switches, bits, SWITCH_PAIRS, true);
    pass_inner(switches, bits);
    pass_outer(switches, bits, VECTOR_IN_DEGREE * QUARTERS / 2, false);
    UNROLLED
    for (unsigned which = 0; which < QUARTERS; which++) {
        quarter held = quarter_of(state->clamped, which), *now = (quarter *)values + which;
        *now = (*now & held) | (evaluate(program, bits, which) & ~held);
    }
}

static void step(abot_rbn_state *state, uint64_t steps) {
    for (; steps; steps--)
        step_once(state);
}

static void drive(abot_rbn_state *state, uint64_t inputs) {
    abot_rbn_scatter *scatter = state->scatter;
    uint64_t changes = (inputs ^ scatter->inputs) & UINT64_MAX >> (64 - state->input_count);
    for (scatter->inputs = inputs; changes; changes &= changes - 1) {
        uint32_t place = state->input_places[__builtin_ctzll(changes)];
        if (place != ABOT_RBN_NO_NODE)
            scatter->ones[place / 8] ^= (uint8_t)(1 << place % 8);
    }
    UNROLLED
    for (unsigned which = 0; which < QUARTERS; which++) {
        quarter *now = (quarter *)state->values + which;
        quarter taken =
            quarter_of(scatter->overwritten, which) & ~quarter_of(state->clamped, which);
        *now = (*now & ~taken) | (quarter_of(scatter->ones, which) & taken);
    }
    step_once(state);
}

static bool compile(const abot_rbn *rbn, abot_rbn_program *program) {
    bool fits = abot_rbn_compile_switches(rbn, program);
    program->step = step;
    program->drive = drive;
    return fits;
}

const abot_rbn_kernel ABOT_KERNEL(abot_rbn_kernel) = {compile, FEWEST_NODES};

#elif !defined(__AVX2__)

const abot_rbn_kernel ABOT_KERNEL(abot_rbn_kernel) = {0};

#endif
