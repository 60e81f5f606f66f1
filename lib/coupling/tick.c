/* Readings in, commands out. */
#include "coupling/coupling.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

/*
 * A bit for each of up to 64 readings. A number less itself is 0 unless it is not finite, which
 * sets `*suspect`. SSE2 is inline because a call to a wider kernel would cost what it saved.
 */
static inline uint64_t compare(const float *readings, const float *thresholds, size_t count,
                               bool *suspect) {
    uint64_t bits = 0;
    size_t i = 0;
#if defined(__SSE2__)
    __m128 residue = _mm_setzero_ps();
    for (; i + 8 <= count; i += 8) {
        __m128 low = _mm_loadu_ps(readings + i), high = _mm_loadu_ps(readings + i + 4);
        int above = _mm_movemask_ps(_mm_cmplt_ps(_mm_loadu_ps(thresholds + i), low)) |
                    _mm_movemask_ps(_mm_cmplt_ps(_mm_loadu_ps(thresholds + i + 4), high)) << 4;
        bits |= (uint64_t)above << i;
        residue = _mm_or_ps(residue, _mm_or_ps(_mm_sub_ps(low, low), _mm_sub_ps(high, high)));
    }
    *suspect |= _mm_movemask_ps(_mm_cmpunord_ps(residue, residue)) != 0;
#endif
    for (; i < count; i++) {
        bits |= (uint64_t)(readings[i] > thresholds[i]) << i;
        *suspect |= !isfinite(readings[i]);
    }
    return bits;
}

__attribute__((cold, noinline)) static abot_status
check_readings(const abot_coupling *c, const float *readings, abot_error *error) {
    for (uint32_t i = 0; i < c->options.sensor_count; i++)
        if (!isfinite(readings[i]) && !c->blind[i])
            return abot_fail_element(error, "readings", i, "must be finite", readings[i]);
    return ABOT_OK;
}

abot_status abot_coupling_tick(abot_coupling *coupling, const float *readings, size_t sensor_count,
                               float *commands, size_t motor_count, abot_error *error) {
    ABOT_REQUIRE(coupling, error);
    ABOT_REQUIRE(readings, error);
    ABOT_REQUIRE(commands, error);
    const abot_coupling_options *o = &coupling->options;
    ABOT_TRY(abot_check_length("sensor_count", sensor_count, o->sensor_count, error));
    ABOT_TRY(abot_check_length("motor_count", motor_count, o->motor_count, error));

    bool suspect = false;
    for (size_t first = 0; first < sensor_count; first += 64)
        coupling->sensor_bits[first / 64] =
            compare(readings + first, coupling->thresholds + first,
                    sensor_count - first < 64 ? sensor_count - first : 64, &suspect);
    if (suspect)
        ABOT_TRY(check_readings(coupling, readings, error));

    ABOT_TRY(abot_rbn_state_drive(coupling->state, coupling->sensor_bits, sensor_count,
                                  coupling->motor_bits, motor_count, error));
    /* A look-up, since a branch on a motor's node cannot be predicted. */
    const float levels[] = {o->motor_off, o->motor_on};
    for (size_t i = 0; i < motor_count; i++)
        commands[i] = levels[coupling->motor_bits[i / 64] >> i % 64 & 1];
    return ABOT_OK;
}
