/* Fitting by marginal likelihood. */
#include "gp/helpers.h"

enum {
    COUNT = 60,
    WIDTH = 3
};

/* Quick along the first dimension, slow along the second, and flat along the third. */
static abot_gp *wavy_of(int count, abot_gp_options options, double x_unit, double y_unit) {
    abot_random random;
    abot_random_init(&random, 1, 0);
    abot_gp *gp = create_gp(WIDTH, options);
    for (int i = 0; i < count; i++) {
        double x[WIDTH];
        draw_uniform(&random, x, WIDTH);
        double y = 5 + sin(9 * x[0]) + cos(3 * x[1]) + 0.1 * abot_random_normal(&random);
        x[1] *= x_unit;
        assert_ok(add(gp, 1, x, &(double){y * y_unit}));
    }
    return gp;
}

static abot_gp *wavy(abot_gp_options options, double x_unit, double y_unit) {
    return wavy_of(COUNT, options, x_unit, y_unit);
}

/* Moving any one hyperparameter a little must not raise the likelihood. */
static void assert_at_a_peak(abot_gp *gp, uint32_t fitted) {
    abot_gp_options o = options_of(gp);
    double peak = likelihood_of(gp), lengths[WIDTH];
    o.length_scales = memcpy(lengths, o.length_scales, sizeof lengths);
    double *numbers[] = {lengths, &o.signal_variance, &o.noise, &o.mean, lengths + 1};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        for (int side = -1; side <= 1 && (fitted & 1U << i % 4); side += 2) {
            double kept = *numbers[i];
            *numbers[i] *= 1 + 0.03 * side;
            assert_ok(abot_gp_set_options(gp, &o, &error));
            assert_true(likelihood_of(gp) < peak + 1e-5);
            *numbers[i] = kept;
        }
}

TEST(a_fit_finds_the_noise_and_which_dimensions_matter) {
    FOR_EACH_ISA(isa) for (int32_t kernel = 0; kernel < 3; kernel++) {
        abot_gp_options o = gp_defaults();
        o.kernel = kernel;
        o.isa = (int32_t)isa;
        abot_gp *gp = wavy(o, 1, 1);
        assert_ok(abot_gp_fit(gp, NULL, &error));
        o = options_of(gp);
        assert_near(sqrt(o.noise), 0.1, 0.04);
        assert_true(o.length_scales[1] > 2 * o.length_scales[0]);
        assert_true(o.length_scales[2] > 4 * o.length_scales[1]);
        assert_near(predict_at(gp, (double[]){0.5, 0.5, 0.5}).mean, 5 + sin(4.5) + cos(1.5), 0.15);
        assert_at_a_peak(gp, ABOT_GP_FIT_ALL);
        abot_gp_destroy(gp);
    }
}

/* Large enough to be climbed on half of its observations first. */
TEST(a_large_fit_ends_at_the_peak_of_all_its_observations) {
    abot_gp_options o = gp_defaults();
    o.max_observations = 520;
    abot_gp *gp = wavy_of(520, o, 1, 1);
    assert_ok(abot_gp_fit(gp, NULL, &error));
    assert_near(sqrt(options_of(gp).noise), 0.1, 0.01);
    assert_at_a_peak(gp, ABOT_GP_FIT_ALL);
    abot_gp_destroy(gp);
}

TEST(only_what_is_named_changes) {
    for (uint32_t fitted = 0; fitted <= ABOT_GP_FIT_ALL; fitted++) {
        abot_gp_options before = gp_defaults();
        before.noise = 0.05;
        abot_gp *gp = wavy(before, 1, 1);
        abot_gp_fit_options options = fit_defaults();
        options.fitted = fitted;
        assert_ok(abot_gp_fit(gp, &options, &error));
        abot_gp_options o = options_of(gp);
        assert_int_equal((o.length_scales[0] != 1) + 2 * (o.signal_variance != 1) +
                             4 * (o.noise != 0.05) + 8 * (o.mean != 0),
                         fitted);
        assert_at_a_peak(gp, fitted);
        abot_gp_destroy(gp);
    }
}

TEST(a_common_scale_keeps_the_proportions_and_beats_a_grid) {
    abot_gp_options o = gp_defaults();
    double lengths[] = {1, 2, 4};
    o.length_scales = lengths;
    o.length_scale_count = WIDTH;
    o.noise = 0.01;
    o.mean = 5;
    abot_gp *gp = wavy(o, 1, 1);
    abot_gp_fit_options options = fit_defaults();
    options.fitted = ABOT_GP_FIT_COMMON_SCALE;
    assert_ok(abot_gp_fit(gp, &options, &error));
    assert_near(options_of(gp).length_scales[2] / options_of(gp).length_scales[0], 4, 1e-12);
    double peak = likelihood_of(gp);
    for (int step = 0; step < 100; step++) {
        for (int d = 0; d < WIDTH; d++)
            lengths[d] = 0.01 * pow(1.06, step) * (1 << d);
        assert_ok(abot_gp_set_options(gp, &o, &error));
        assert_true(likelihood_of(gp) < peak + 1e-6);
    }
    abot_gp_destroy(gp);
}

TEST(the_units_do_not_matter) {
    abot_gp *plain = wavy(gp_defaults(), 1, 1), *odd = wavy(gp_defaults(), 1e9, 1e-12);
    assert_ok(abot_gp_fit(plain, NULL, &error));
    assert_ok(abot_gp_fit(odd, NULL, &error));
    assert_near(likelihood_of(odd) + COUNT * log(1e-12), likelihood_of(plain), 0.01);
    assert_near(options_of(odd).length_scales[1] / options_of(plain).length_scales[1], 1e9, 3e7);
    abot_gp_destroy(plain);
    abot_gp_destroy(odd);
}

TEST(limits_and_shrinkage_hold_the_length_scales) {
    abot_gp *gp = wavy(gp_defaults(), 1, 1);
    abot_gp_fit_options options = fit_defaults();
    options.min_length_scale = 0.8;
    options.max_length_scale = 2;
    assert_ok(abot_gp_fit(gp, &options, &error));
    const double *lengths = options_of(gp).length_scales; /* the points span nearly 1 */
    assert_near(lengths[0], 0.77, 0.03);
    assert_near(lengths[2], 1.92, 0.08);
    options = fit_defaults();
    options.shrinkage = 1e4;
    assert_ok(abot_gp_fit(gp, &options, &error));
    assert_near(lengths[2] / lengths[0], 1, 0.1);
    abot_gp_destroy(gp);
}

enum {
    MOST = 400
};

/* `signal` of the first two coordinates, with noise of 0.1, in units that `odd` makes outlandish.
 * With `apart`, every other point lies that much further along the first. */
typedef struct recording {
    double (*signal)(const double *x);
    uint32_t count, width;
    double apart;
    bool odd;
} recording;

static const double odd_units[] = {1e6, 1e-6, 3, 1e-2}, odd_offset = -700, odd_score = 1e-5;

static double draw(const recording *r, abot_random *random, uint32_t i, double *x) {
    draw_uniform(random, x, r->width);
    x[0] += r->apart * (i % 2);
    double y = r->signal(x);
    for (uint32_t d = 0; r->odd && d < r->width; d++)
        x[d] = (x[d] + odd_offset) * odd_units[d];
    return y;
}

static abot_gp *record(const recording *r, uint64_t seed) {
    abot_gp_options o = gp_defaults();
    o.max_observations = MOST;
    abot_gp *gp = create_gp(r->width, o);
    abot_random random;
    abot_random_init(&random, seed, 2);
    for (uint32_t i = 0; i < r->count; i++) {
        double x[4] = {0}, y = draw(r, &random, i, x);
        y += 0.1 * abot_random_normal(&random);
        assert_ok(add(gp, 1, x, &(double){r->odd ? (y + odd_offset) * odd_score : y}));
    }
    return gp;
}

/* The root mean square, at new points and in plain units. */
static double error_after_fit(recording r, uint64_t seed) {
    abot_gp *gp = record(&r, seed);
    assert_ok(abot_gp_fit(gp, NULL, &error));
    abot_random random;
    abot_random_init(&random, seed, 3);
    double squares = 0;
    for (uint32_t i = 0; i < 100; i++) {
        double x[4] = {0}, y = draw(&r, &random, i, x), mean = predict_at(gp, x).mean;
        squares += pow((r.odd ? mean / odd_score - odd_offset : mean) - y, 2) / 100;
    }
    abot_gp_destroy(gp);
    return sqrt(squares);
}

static double rapid(const double *x) {
    return sin(50 * x[0]);
}

static double rapid_on_a_slope(const double *x) {
    return rapid(x) + 3 * x[1];
}

static double ripple_on_a_swell(const double *x) {
    return sin(5 * x[0]) + 0.4 * sin(250 * x[0]);
}

static double nothing(const double *x) {
    return 0 * x[0];
}

/* Taken for noise, the ripple would leave an error of 0.28, and the others 0.7. */
TEST(a_rapid_signal_is_found_in_any_units) {
    recording recordings[] = {{rapid, 80, 1},
                              {rapid, 80, 4},
                              {rapid_on_a_slope, 150, 3},
                              {rapid, 160, 2, .apart = 1e4},
                              {ripple_on_a_swell, MOST, 1}};
    for (size_t i = 0; i < COUNT_OF(recordings); i++) {
        double plain = error_after_fit(recordings[i], i);
        recordings[i].odd = true;
        assert_near(plain, 0, 0.22);
        assert_near(error_after_fit(recordings[i], i), plain, 1e-3);
    }
}

/* The average of 80 readings is off by about 0.011. */
TEST(noise_is_seldom_taken_for_a_signal) {
    int fooled = 0;
    for (uint32_t seed = 0; seed < 12; seed++)
        fooled += error_after_fit((recording){nothing, 80, 1 + seed % 4}, seed) > 0.03;
    assert_in_range(fooled, 0, 2);
}

TEST(a_fit_never_ends_below_its_start) {
    for (uint32_t seed = 0; seed < 64; seed++) {
        recording r = {seed % 3 ? rapid : nothing, 2 + seed % 23, 2, seed % 5 ? 0 : 1e5};
        abot_gp *gp = record(&r, seed);
        for (uint32_t round = 0; round < 3; round++) {
            abot_gp_fit_options options = fit_defaults();
            options.fitted = round ? seed % 16 : ABOT_GP_FIT_ALL;
            options.restarts = (seed / 16 + round) % 4;
            options.max_iterations = round ? 1 : 200;
            double before = likelihood_of(gp);
            assert_ok(abot_gp_fit(gp, &options, &error));
            assert_true(likelihood_of(gp) >= before);
        }
        abot_gp_destroy(gp);
    }
}

static int count_down(void *left) {
    return --*(int *)left < 0;
}

TEST(a_cancelled_fit_changes_nothing_and_leaves_no_trace) {
    abot_gp *gp = wavy(gp_defaults(), 1, 1), *twin = wavy(gp_defaults(), 1, 1);
    abot_gp_fit_options options = fit_defaults();
    options.progress = count_down;
    for (int calls = 0; calls < 30; calls += 7) {
        int left = calls;
        options.context = &left;
        assert_int_equal(abot_gp_fit(gp, &options, &error), ABOT_CANCELLED);
        assert_int_equal(left, -1);
        assert_same(likelihood_of(gp), likelihood_of(twin));
        assert_same_bytes(save_gp(gp), save_gp(twin));
    }
    assert_ok(abot_gp_fit(gp, NULL, &error));
    assert_ok(abot_gp_fit(twin, NULL, &error));
    bytes saved = save_gp(twin);
    abot_gp_destroy(twin);
    assert_ok(abot_gp_load(saved.data, saved.size, &twin, &error));
    assert_same(likelihood_of(gp), likelihood_of(twin));
    assert_same_bytes(save_gp(gp), saved);
    abot_gp_destroy(gp);
    abot_gp_destroy(twin);
}

TEST(a_sample_leaves_the_observations_in_their_order) {
    recording r = {rapid, 300, 2};
    abot_gp *gp = record(&r, 0), *twin = record(&r, 0);
    abot_gp_fit_options options = fit_defaults();
    options.progress = count_down;
    options.context = &(int){3};
    assert_refused(abot_gp_fit(gp, &options, &error), ABOT_CANCELLED, "cancelled");
    assert_same_bytes(save_gp(gp), save_gp(twin));
    options = fit_defaults();
    options.max_iterations = 2;
    assert_ok(abot_gp_fit(gp, &options, &error));
    abot_gp_options fitted = options_of(gp);
    assert_ok(abot_gp_set_options(twin, &fitted, &error));
    assert_same(likelihood_of(gp), likelihood_of(twin));
    assert_same_bytes(save_gp(gp), save_gp(twin));
    abot_gp_destroy(gp);
    abot_gp_destroy(twin);
}

TEST(observations_with_their_own_noise_are_fitted_to_a_peak) {
    abot_gp *plain = wavy(gp_defaults(), 1, 1), *gp = create_gp(WIDTH, gp_defaults());
    abot_gp_data data = {sizeof data};
    assert_ok(abot_gp_get_data(plain, &data, &error));
    double noises[COUNT];
    for (int i = 0; i < COUNT; i++)
        noises[i] = 0.002 * (i % 3);
    data.noises = noises;
    assert_ok(abot_gp_add(gp, &data, &error));
    assert_ok(abot_gp_fit(gp, NULL, &error));
    assert_at_a_peak(gp, ABOT_GP_FIT_ALL);
    abot_gp_destroy(plain);
    abot_gp_destroy(gp);
}

static double extreme(abot_random *random) {
    static const double sizes[] = {1e-100, 1e-30, 1, 1, 1e30, 1e100};
    return sizes[abot_random_below(random, COUNT_OF(sizes))];
}

TEST(degenerate_and_extreme_data_abort_nothing_and_give_a_sound_model) {
    int fits = 0;
    for (uint32_t seed = 0; seed < 600; seed++) {
        abot_random random;
        abot_random_init(&random, seed, 1);
        abot_gp_options o = gp_defaults();
        o.kernel = (int32_t)(seed % 3);
        o.signal_variance = extreme(&random);
        o.noise = seed % 2 ? 0 : extreme(&random);
        o.length_scales = &(double){extreme(&random)};
        o.length_scale_count = 1;
        abot_gp *gp = create_gp(2, o);
        double x_unit = seed % 7 ? extreme(&random) : 0, y_unit = seed % 5 ? extreme(&random) : 0;
        for (uint32_t i = 0; i < 2 + seed % 11; i++) {
            double x[] = {x_unit * abot_random_below(&random, 4) / 4, extreme(&random)};
            assert_ok(add(gp, 1, x, &(double){y_unit * (abot_random_below(&random, 3) - 1.0)}));
        }
        abot_gp_fit_options options = fit_defaults();
        options.fitted = abot_random_below(&random, 16);
        options.max_iterations = 10;
        abot_status status = abot_gp_fit(gp, &options, &error);
        if (status != ABOT_OK)
            assert_refused(status, ABOT_ERROR_ARGUMENT, "out of scale");
        fits += status == ABOT_OK;
        o = options_of(gp);
        assert_ok(abot_gp_set_options(gp, &o, &error));
        prediction there = predict_at(gp, (double[]){x_unit / 3, 1});
        assert_true(isfinite(there.mean) && there.variance >= 0);
        assert_true(there.variance <= o.signal_variance);
        abot_gp_destroy(gp);
    }
    assert_true(fits > 400);
}

RUN_TESTS(T(a_fit_finds_the_noise_and_which_dimensions_matter),
          T(a_large_fit_ends_at_the_peak_of_all_its_observations), T(only_what_is_named_changes),
          T(a_common_scale_keeps_the_proportions_and_beats_a_grid), T(the_units_do_not_matter),
          T(limits_and_shrinkage_hold_the_length_scales), T(a_rapid_signal_is_found_in_any_units),
          T(noise_is_seldom_taken_for_a_signal), T(a_fit_never_ends_below_its_start),
          T(a_sample_leaves_the_observations_in_their_order),
          T(observations_with_their_own_noise_are_fitted_to_a_peak),
          T(a_cancelled_fit_changes_nothing_and_leaves_no_trace),
          T(degenerate_and_extreme_data_abort_nothing_and_give_a_sound_model))
