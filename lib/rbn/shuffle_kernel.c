/* The synchronous step in two 256-bit registers, on processors with AVX2 or AVX-512. */
#include "rbn/state.h"

#if defined(__AVX2__)

#include "base/vector.h"

enum {
    HALVES = 2
};

/* A half holds two quarters. */
typedef __m256i half;

VECTOR_INLINE half load_half(const uint8_t *bytes, int which) {
    return _mm256_load_si256((const half *)bytes + which);
}

VECTOR_INLINE void store_halves(uint8_t *bytes, const half halves[HALVES]) {
    _mm256_store_si256((half *)bytes, halves[0]);
    _mm256_store_si256((half *)bytes + 1, halves[1]);
}

/* All ones in each byte whose wanted bit is 0. */
VECTOR_INLINE half is_clear(half fetched, const abot_rbn_fetch *fetch, int which) {
    return _mm256_cmpeq_epi8(fetched & load_half(fetch->mask, which), _mm256_setzero_si256());
}

/* A shuffle gives 0 where bit 7 of its index is set, and a blend goes by that bit. */
VECTOR_INLINE half fetch_by_any_route(const half routes[QUARTERS], half index) {
    half flipped = index ^ _mm256_set1_epi8(INT8_MIN);
    half even = _mm256_shuffle_epi8(routes[0], index) | _mm256_shuffle_epi8(routes[2], flipped);
    half odd = _mm256_shuffle_epi8(routes[1], index) | _mm256_shuffle_epi8(routes[3], flipped);
    return _mm256_blendv_epi8(even, odd, _mm256_add_epi8(index, index));
}

VECTOR_INLINE half evaluate(const abot_rbn_program *program, const half x[VECTOR_IN_DEGREE],
                            int which) {
    half sums[4];
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        sums[i] = load_half(program->terms[2 * i], which) ^
                  (load_half(program->terms[2 * i + 1], which) & x[0]);
    return sums[0] ^ (sums[1] & x[1]) ^ ((sums[2] ^ (sums[3] & x[1])) & x[2]);
}

VECTOR_INLINE half next_half(const abot_rbn_program *program, const half routes[QUARTERS],
                             int which, bool routed) {
    half negated[VECTOR_IN_DEGREE] = {0};
    UNROLLED
    for (int plane = 0; plane < PLANES; plane++) {
        UNROLLED
        for (int slot = 0; slot < VECTOR_IN_DEGREE; slot++) {
            const abot_rbn_fetch *fetch = &program->fetches[plane][slot];
            half index = load_half(fetch->byte, which);
            half fetched = routed ? _mm256_shuffle_epi8(routes[plane_routes[plane][slot]], index)
                                  : fetch_by_any_route(routes, index);
            /* Averaging with all ones or none shifts that bit in from the top. */
            negated[slot] = _mm256_avg_epu8(negated[slot], is_clear(fetched, fetch, which));
        }
    }
    return evaluate(program, negated, which);
}

VECTOR_INLINE void step_once(const abot_rbn_state *state, half values[HALVES], bool routed) {
    half low = values[0], low_swapped = _mm256_permute2x128_si256(low, low, 1);
    half high = values[1], high_swapped = _mm256_permute2x128_si256(high, high, 1);
    const abot_rbn_program *program = state->rbn->program;
    values[0] = next_half(program, (half[]){low, low_swapped, high, high_swapped}, 0, routed);
    values[1] = next_half(program, (half[]){high, high_swapped, low, low_swapped}, 1, routed);
    if (state->clamp_count) {
        values[0] ^= (values[0] ^ low) & load_half(state->clamped, 0);
        values[1] ^= (values[1] ^ high) & load_half(state->clamped, 1);
    }
    store_halves(state->values, values);
}

VECTOR_INLINE void step(abot_rbn_state *state, uint64_t steps, bool routed) {
    half values[HALVES] = {load_half(state->values, 0), load_half(state->values, 1)};
    for (; steps; steps--)
        step_once(state, values, routed);
}

VECTOR_INLINE void spread_inputs(abot_rbn_scatter *scatter, uint64_t inputs) {
    half bits = _mm256_set1_epi64x((long long)inputs), ones[HALVES] = {0};
    ROLLED
    for (uint32_t i = 0; i < scatter->round_count; i++) {
        const struct abot_rbn_round *round = &scatter->rounds[i];
        UNROLLED
        for (int which = 0; which < HALVES; which++) {
            half fetched = _mm256_shuffle_epi8(bits, load_half(round->fetch.byte, which));
            ones[which] |= _mm256_andnot_si256(is_clear(fetched, &round->fetch, which),
                                               load_half(round->target, which));
        }
    }
    store_halves(scatter->ones, ones);
    scatter->inputs = inputs;
}

VECTOR_INLINE void drive(abot_rbn_state *state, uint64_t inputs, bool routed) {
    /* Inputs seldom change. Foreseeing that, the processor steps before they are even known. */
    abot_rbn_scatter *scatter = state->scatter;
    if (inputs != scatter->inputs)
        spread_inputs(scatter, inputs);
    half values[HALVES];
    UNROLLED
    for (int which = 0; which < HALVES; which++) {
        half overwritten = _mm256_andnot_si256(load_half(state->clamped, which),
                                               load_half(scatter->overwritten, which));
        values[which] = _mm256_andnot_si256(overwritten, load_half(state->values, which)) |
                        (overwritten & load_half(scatter->ones, which));
    }
    step_once(state, values, routed);
}

/* Separate functions: GCC hoists the loads that two branches share, and has to spill them all. */
static void step_unrouted(abot_rbn_state *state, uint64_t steps) {
    step(state, steps, false);
}

static void step_routed(abot_rbn_state *state, uint64_t steps) {
    step(state, steps, true);
}

static void drive_unrouted(abot_rbn_state *state, uint64_t inputs) {
    drive(state, inputs, false);
}

static void drive_routed(abot_rbn_state *state, uint64_t inputs) {
    drive(state, inputs, true);
}

static bool compile(const abot_rbn *rbn, abot_rbn_program *program) {
    abot_rbn_compile_shuffles(rbn, program);
    program->step = program->routed ? step_routed : step_unrouted;
    program->drive = program->routed ? drive_routed : drive_unrouted;
    return true;
}

const abot_rbn_kernel ABOT_KERNEL(abot_rbn_kernel) = {compile};

#endif
