/* What the tests of gp share. */
#ifndef TESTS_GP_HELPERS_H
#define TESTS_GP_HELPERS_H

#include "support/support.h"

#include <adaptbot/gp.h>

static inline abot_gp_options gp_defaults(void) {
    abot_gp_options options;
    abot_gp_options_init(&options, sizeof options);
    options.max_observations = 100;
    return options;
}

static inline abot_gp_fit_options fit_defaults(void) {
    abot_gp_fit_options options;
    abot_gp_fit_options_init(&options, sizeof options);
    return options;
}

static inline abot_gp *create_gp(uint32_t dimensions, abot_gp_options options) {
    abot_gp *gp;
    assert_ok(abot_gp_create(dimensions, &options, &gp, &error));
    return gp;
}

static inline abot_gp_options options_of(const abot_gp *gp) {
    abot_gp_options options = {sizeof options};
    assert_ok(abot_gp_get_options(gp, &options, &error));
    return options;
}

static inline abot_status add(abot_gp *gp, size_t count, const double *points,
                              const double *values) {
    abot_gp_data data = {sizeof data, options_of(gp).length_scale_count, count, points, values};
    return abot_gp_add(gp, &data, &error);
}

static inline double likelihood_of(const abot_gp *gp) {
    abot_gp_stats stats = {sizeof stats};
    assert_ok(abot_gp_get_stats(gp, &stats, &error));
    return stats.log_likelihood;
}

typedef struct prediction {
    double mean, variance;
} prediction;

static inline prediction predict_at(abot_gp *gp, const double *point) {
    prediction found;
    abot_gp_query query = {sizeof query,         options_of(gp).length_scale_count,  1, point,
                           .means = &found.mean, .latent_variances = &found.variance};
    assert_ok(abot_gp_predict(gp, &query, &error));
    return found;
}

static inline void draw_uniform(abot_random *random, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        numbers[i] = abot_random_uniform(random);
}

static inline bytes save_gp(const abot_gp *gp) {
    bytes saved;
    assert_ok(abot_gp_save(gp, NULL, 0, &saved.size, &error));
    saved.data = malloc(saved.size);
    assert_ok(abot_gp_save(gp, saved.data, saved.size, &saved.size, &error));
    return saved;
}

/* `use` loads a snapshot, works with what loads, and frees it. Frees `saved`. */
static inline void assert_damage_is_refused(bytes saved, abot_status (*use)(const void *, size_t)) {
    size_t refused = 0;
    assert_ok(use(saved.data, saved.size));
    for (size_t i = 0; i < saved.size; i++) {
        assert_refused(use(saved.data, i), ABOT_ERROR_FORMAT, i ? "cut off" : "empty");
        saved.data[i] ^= 0x40;
        assert_refused(use(saved.data, saved.size), ABOT_ERROR_FORMAT, "snapshot");
        saved.data[i] ^= 0x40;
    }
    /* Nonsense under a valid checksum may load, but must do no harm. */
    for (size_t i = 24; i < saved.size - 4; i++) {
        const unsigned char original = saved.data[i], others[] = {0, 3, 0xff};
        for (size_t k = 0; k < COUNT_OF(others); k++) {
            saved.data[i] = others[k];
            reseal(saved);
            abot_status status = use(saved.data, saved.size);
            refused += status != ABOT_OK;
            assert_true(status == ABOT_OK || status == ABOT_ERROR_FORMAT);
        }
        saved.data[i] = original;
    }
    assert_true(refused > 40);
    free(saved.data);
}

#endif
