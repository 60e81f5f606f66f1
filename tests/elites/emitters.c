/* The candidates that emitters make, against their distributions' closed forms. */
#include "elites/helpers.h"

enum {
    CHILDREN = 50000,
    NUMBERS = 2 * CHILDREN
};

/* Within four standard errors of a share of NUMBERS draws. */
#define assert_share(count, share) assert_near((count) / (double)NUMBERS, share, 2 / sqrt(NUMBERS))

static size_t count_below(const double *values, double limit) {
    size_t count = 0;
    for (size_t i = 0; i < NUMBERS; i++)
        count += values[i] < limit;
    return count;
}

static abot_elites *with_parents(plan p, const double *parameters, uint32_t count) {
    const double places[] = {0, 1};
    abot_elites *elites = create(p);
    add_rows(elites, count, parameters, places, places);
    return elites;
}

static plan wide_plan(abot_emitter_kind kind) {
    static const double lower[] = {-10, -10}, upper[] = {10, 10};
    plan p = simple_plan(CHILDREN);
    p.space.parameter_lower = lower;
    p.space.parameter_upper = upper;
    p.emitter.kind = (int32_t)kind;
    return p;
}

TEST(gaussian_steps_scale_with_the_range_if_there_is_one) {
    for (int bounded = 0; bounded <= 1; bounded++) {
        plan p = wide_plan(ABOT_EMITTER_GAUSSIAN);
        if (!bounded)
            p.space.parameter_lower = p.space.parameter_upper = NULL;
        abot_elites *elites = with_parents(p, (const double[]){1, 1}, 1);
        const double *children = ask(elites).parameters;
        double sd = bounded ? 2 : 0.1, product = 0;
        for (int z = -2; z <= 2; z++)
            assert_share((double)count_below(children, 1 + z * sd), erfc(-z / sqrt(2)) / 2);
        for (size_t i = 0; i < NUMBERS; i += 2)
            product += (children[i] - 1) * (children[i + 1] - 1);
        assert_near(product / CHILDREN / (sd * sd), 0, 4 / sqrt(CHILDREN));
        abot_elites_destroy(elites);
    }
}

/* A million normal numbers, as rows of `width`. */
static abot_elites *unit_noise(uint32_t width, abot_isa isa) {
    plan p = simple_plan(1000000 / width);
    p.space.parameter_lower = p.space.parameter_upper = NULL;
    p.space.parameter_count = width;
    p.emitter.sigma = 1;
    p.options.isa = (int32_t)isa;
    abot_elites *elites = create(p);
    double *origin = calloc(width, sizeof *origin);
    add_rows(elites, 1, origin, origin, origin);
    free(origin);
    return elites;
}

TEST(normal_noise_has_the_right_tails_and_no_pattern) {
    const size_t count = 1000000;
    abot_elites *elites = unit_noise(100, ABOT_ISA_AUTO);
    const double *z = ask(elites).parameters;
    double bins[18] = {0}, chi_square = 0;
    for (size_t i = 0; i < count; i++)
        bins[(size_t)fmin(17, fmax(0, 2 * z[i] + 9))]++;
    for (int bin = 0; bin < 18; bin++) {
        double below = bin ? erfc((9 - bin) / sqrt(8)) / 2 : 0;
        double expected = 1e6 * ((bin < 17 ? erfc((8 - bin) / sqrt(8)) / 2 : 1) - below);
        chi_square += pow(bins[bin] - expected, 2) / expected;
    }
    assert_true(chi_square < 40.8); /* one chance in a thousand, at 17 degrees of freedom */
    for (size_t lag = 1; lag <= 33; lag++) {
        double products = 0, of_squares = 0;
        for (size_t i = lag; i < count; i++) {
            products += z[i] * z[i - lag];
            of_squares += (z[i] * z[i] - 1) * (z[i - lag] * z[i - lag] - 1) / 2;
        }
        assert_near(products / 1e6, 0, 0.004);
        assert_near(of_squares / 1e6, 0, 0.004);
    }
    abot_elites_destroy(elites);
}

TEST(normal_noise_is_the_same_on_every_instruction_set_and_in_rows_of_any_length) {
    abot_elites *reference = unit_noise(100, ABOT_ISA_BASELINE);
    FOR_EACH_ISA(isa)
    for (uint32_t width = 5; width <= 3125; width *= 625) {
        abot_elites *elites = unit_noise(width, isa);
        assert_memory_equal(ask(elites).parameters, ask(reference).parameters, 8000000);
        abot_elites_destroy(elites);
    }
    abot_elites_destroy(reference);
}

TEST(gaussian_mutation_spares_parameters_at_its_rate) {
    plan p = wide_plan(ABOT_EMITTER_GAUSSIAN);
    p.emitter.rate = 0.3;
    abot_elites *elites = with_parents(p, (const double[]){1, 1}, 1);
    assert_share((double)count_below(ask(elites).parameters, 1), 0.15);
    abot_elites_destroy(elites);
}

TEST(line_steps_add_variance_along_the_line_alone) {
    plan p = wide_plan(ABOT_EMITTER_LINE);
    p.emitter.sigma = 0.005;
    p.emitter.line_sigma = 0.05;
    abot_elites *elites = with_parents(p, (const double[]){-3, -3, 3, 3}, 2);
    const double *children = ask(elites).parameters;
    double along = 0, across = 0;
    for (const double *x = children; x < children + NUMBERS; x += 2) {
        along += pow(fabs(x[0] + x[1]) - 6, 2) / 2 / CHILDREN;
        across += pow(x[0] - x[1], 2) / 2 / CHILDREN;
    }
    /* Half the pairs are one elite twice; the others lie √72 apart. */
    assert_near(across, 0.01, 0.0003);
    assert_near(along, 0.01 + 72 * 0.05 * 0.05 / 2, 0.004);
    abot_elites_destroy(elites);
}

TEST(polynomial_steps_have_the_tail_that_eta_sets) {
    abot_elites *elites =
        with_parents(wide_plan(ABOT_EMITTER_POLYNOMIAL), (const double[]){0, 0}, 1);
    const double *children = ask(elites).parameters;
    for (int tenths = 0; tenths <= 3; tenths++) {
        double tail = pow(1 - tenths / 10.0, 11) / 2;
        assert_share((double)count_below(children, -2 * tenths), tail);
        assert_share((double)count_below(children, 2 * tenths), 1 - tail);
    }
    abot_elites_destroy(elites);
}

TEST(discrete_mutation_redraws_at_its_rate_among_exact_levels) {
    plan p = simple_plan(CHILDREN);
    p.emitter.kind = ABOT_EMITTER_DISCRETE;
    p.emitter.rate = 0.3;
    abot_elites *elites = with_parents(p, (const double[]){0.123, 0.123}, 1);
    const double *children = ask(elites).parameters;
    double kept = 0, at_level[21] = {0};
    for (size_t i = 0; i < NUMBERS; i++) {
        long level = lround(20 * children[i]);
        kept += children[i] == 0.123;
        at_level[level] += children[i] == (double)level / 20;
    }
    assert_share(kept, 0.7);
    for (size_t level = 0; level <= 20; level++)
        assert_near(at_level[level] / NUMBERS, 0.3 / 21, 0.0016);
    abot_elites_destroy(elites);
}

TEST(thousands_of_parameters_on_a_bound_stay_within_it) {
    enum {
        WIDTH = 5000
    };
    static double lower[WIDTH], upper[WIDTH];
    for (size_t i = 0; i < WIDTH; i++) {
        lower[i] = 0.1;
        upper[i] = i % 10 ? 0.7 : 0.1;
    }
    for (int32_t kind = ABOT_EMITTER_GAUSSIAN; kind <= ABOT_EMITTER_CMA_MAE; kind++) {
        plan p = simple_plan(10);
        p.space.parameter_count = WIDTH;
        p.space.parameter_lower = lower;
        p.space.parameter_upper = upper;
        p.emitter.kind = kind;
        p.emitter.sigma = 100;
        p.emitter.separable = 1;
        abot_elites *elites = with_parents(p, upper, 1);
        const double *children = ask(elites).parameters;
        assert_memory_not_equal(children, upper, sizeof upper);
        for (size_t i = 0; i < (size_t)10 * WIDTH; i++)
            assert_true(children[i] >= 0.1 && children[i] <= upper[i % WIDTH]);
        abot_elites_destroy(elites);
    }
}

TEST(an_empty_archive_gives_fresh_samples) {
    plan p = wide_plan(ABOT_EMITTER_GAUSSIAN);
    abot_elites *elites = create(p);
    for (int limit = -10; limit <= 10; limit += 5)
        assert_share((double)count_below(ask(elites).parameters, limit), (limit + 10) / 20.0);
    abot_elites_destroy(elites);

    p.options.start = (const double[]){3, 3};
    p.options.start_count = 2;
    elites = create(p);
    assert_share((double)count_below(ask(elites).parameters, 3), 0.5);
    abot_elites_destroy(elites);
}

TEST(parents_are_chosen_uniformly_after_the_initial_samples) {
    plan p = wide_plan(ABOT_EMITTER_GAUSSIAN);
    p.emitter.sigma = 0;
    p.options.initial_samples = 10;
    for (uint32_t parents = 1; parents <= 2; parents++) {
        abot_elites *elites = with_parents(p, (const double[]){-1, -1, 1, 1}, parents);
        const double *children = ask(elites).parameters;
        for (size_t i = 0; i < CHILDREN; i++)
            assert_int_equal(fabs(children[2 * i]) == 1, i >= 10);
        assert_share((double)count_below(children, 0), 1.0 / parents);
        abot_elites_destroy(elites);
    }
}

TEST(the_worse_of_two_elites_must_be_every_draw_of_a_tournament) {
    plan p = wide_plan(ABOT_EMITTER_GAUSSIAN);
    p.emitter.sigma = 0;
    p.emitter.tournament = 3;
    abot_elites *elites = with_parents(p, (const double[]){-1, -1, 1, 1}, 2);
    assert_share((double)count_below(ask(elites).parameters, 0), 1.0 / 8);
    abot_elites_destroy(elites);
}

TEST(the_callers_streams_of_the_same_seed_are_not_the_searchs) {
    abot_elites *elites = create(simple_plan(1));
    abot_random noise;
    abot_random_init(&noise, 0, ask(elites).first);
    assert_true(abot_random_uniform(&noise) != ask(elites).parameters[0]);
    abot_elites_destroy(elites);
}

TEST(five_emitters_from_one_seed_are_independent) {
    enum {
        EACH = 2000
    };
    plan p = simple_plan(EACH);
    abot_emitter emitters[] = {p.emitter, p.emitter, p.emitter, p.emitter, p.emitter};
    p.options.emitters = emitters;
    p.options.emitter_count = 5;
    p.options.emitter_stride = sizeof *emitters;
    abot_elites *elites = with_parents(p, (const double[]){0.5, 0.5}, 1);
    abot_batch batch = ask(elites);
    assert_int_equal(batch.count, 5 * EACH);
    size_t numbers = (size_t)2 * EACH;
    for (size_t a = 0; a < 5; a++)
        for (size_t b = 0; b <= a; b++) {
            double product = 0;
            for (size_t i = 0; i < numbers; i++)
                product += (batch.parameters[a * numbers + i] - 0.5) *
                           (batch.parameters[b * numbers + i] - 0.5);
            assert_near(product / (double)numbers / 0.01, a == b, 0.09);
        }
    abot_elites_destroy(elites);
}

#define assert_plan_refused(part, field, value)                                                    \
    do {                                                                                           \
        plan changed = simple_plan(1);                                                             \
        changed.part.field = (value);                                                              \
        assert_refused(try_create(changed, &elites), ABOT_ERROR_ARGUMENT, #field);                 \
    } while (0)

TEST(a_bad_setting_is_named) {
    abot_elites *elites;
    assert_plan_refused(emitter, kind, 99);
    assert_plan_refused(emitter, batch_size, 0);
    assert_plan_refused(emitter, levels, 1);
    assert_plan_refused(emitter, tournament, 0);
    assert_plan_refused(emitter, rate, 1.5);
    assert_plan_refused(emitter, rate, 0);
    assert_plan_refused(emitter, sigma, NAN);
    assert_plan_refused(emitter, eta, -1);
    assert_plan_refused(emitter, line_sigma, -1);
    assert_plan_refused(options, learning_rate, 1.5);
    assert_plan_refused(options, threshold_min, NAN);
    assert_plan_refused(options, isa, 9);
    assert_plan_refused(options, qd_offset, INFINITY);
    assert_plan_refused(options, start, ((const double[]){0, 0}));
    assert_plan_refused(space, bins, NULL);
    assert_plan_refused(space, parameter_count, 0);

    plan p = simple_plan(1);
    abot_emitter emitters[] = {p.emitter, p.emitter};
    emitters[1].kind = ABOT_EMITTER_POLYNOMIAL;
    p.space.parameter_lower = p.space.parameter_upper = NULL;
    p.options.emitters = emitters;
    p.options.emitter_count = 2;
    assert_refused(try_create(p, &elites), ABOT_ERROR_ARGUMENT, "emitter_stride");
    p.options.emitter_stride = sizeof *emitters;
    assert_refused(try_create(p, &elites), ABOT_ERROR_ARGUMENT, "kind[1] needs parameter_lower");
}

RUN_TESTS(T(normal_noise_has_the_right_tails_and_no_pattern),
          T(normal_noise_is_the_same_on_every_instruction_set_and_in_rows_of_any_length),
          T(gaussian_mutation_spares_parameters_at_its_rate),
          T(line_steps_add_variance_along_the_line_alone),
          T(the_callers_streams_of_the_same_seed_are_not_the_searchs),
          T(gaussian_steps_scale_with_the_range_if_there_is_one),
          T(polynomial_steps_have_the_tail_that_eta_sets),
          T(discrete_mutation_redraws_at_its_rate_among_exact_levels),
          T(thousands_of_parameters_on_a_bound_stay_within_it),
          T(an_empty_archive_gives_fresh_samples),
          T(parents_are_chosen_uniformly_after_the_initial_samples),
          T(the_worse_of_two_elites_must_be_every_draw_of_a_tournament),
          T(five_emitters_from_one_seed_are_independent), T(a_bad_setting_is_named))
