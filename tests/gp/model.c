/* Predictions and likelihoods, against the textbook's formulas and GSL's LU decomposition. */
#include "gp/helpers.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>

enum {
    MOST = 45,
    WIDEST = 7,
    QUERIES = 19
};

typedef struct problem {
    abot_gp_options options;
    uint32_t width;
    size_t count;
    double lengths[WIDEST], points[MOST * WIDEST], values[MOST], noises[MOST], priors[MOST];
    double queries[QUERIES * WIDEST];
} problem;

typedef struct answers {
    double means[QUERIES], latent[QUERIES], observed[QUERIES];
    double mean_gradients[QUERIES * WIDEST], variance_gradients[QUERIES * WIDEST], likelihood;
} answers;

/* Seeds run through every size, so through every remainder of the kernel's tiles. */
static void make_problem(problem *p, uint32_t seed, abot_isa isa) {
    abot_random random;
    abot_random_init(&random, seed, 0);
    *p = (problem){.options = gp_defaults(), .width = 1 + seed % WIDEST, .count = 1 + seed % MOST};
    draw_uniform(&random, p->points, COUNT_OF(p->points));
    draw_uniform(&random, p->queries, COUNT_OF(p->queries));
    draw_uniform(&random, p->values, MOST);
    draw_uniform(&random, p->priors, MOST);
    for (size_t i = 0; i < MOST; i++)
        p->noises[i] = 0.02 * abot_random_uniform(&random);
    for (size_t d = 0; d < WIDEST; d++)
        p->lengths[d] = 0.2 + abot_random_uniform(&random);
    p->options.kernel = (int32_t)(seed % 3);
    p->options.isa = (int32_t)isa;
    p->options.has_priors = 1;
    p->options.length_scales = p->lengths;
    p->options.length_scale_count = p->width;
    p->options.signal_variance = 0.5 + abot_random_uniform(&random);
    p->options.noise = 0.001;
    p->options.mean = abot_random_normal(&random);
}

static void teach(abot_gp *gp, const problem *p, size_t first, size_t count) {
    abot_gp_data data = {
        sizeof data,       p->width,         count, p->points + first * p->width, p->values + first,
        p->noises + first, p->priors + first};
    assert_ok(abot_gp_add(gp, &data, &error));
}

static answers ask(abot_gp *gp, const problem *p, size_t step) {
    answers a = {.likelihood = likelihood_of(gp)};
    for (size_t i = 0, at = 0; i < QUERIES; i += step, at = i * p->width) {
        abot_gp_query query = {sizeof query,
                               p->width,
                               step < QUERIES - i ? step : QUERIES - i,
                               p->queries + at,
                               p->priors + i,
                               p->noises + i,
                               a.means + i,
                               a.latent + i,
                               a.observed + i,
                               a.mean_gradients + at,
                               a.variance_gradients + at};
        assert_ok(abot_gp_predict(gp, &query, &error));
    }
    return a;
}

static answers solve(const problem *p) {
    abot_gp *gp = create_gp(p->width, p->options);
    teach(gp, p, 0, p->count);
    answers found = ask(gp, p, QUERIES);
    abot_gp_destroy(gp);
    return found;
}

static double covariance(const problem *p, const double *a, const double *b) {
    double r = 0, s = p->options.signal_variance;
    for (size_t d = 0; d < p->width; d++)
        r = hypot(r, (a[d] - b[d]) / p->lengths[d]);
    if (p->options.kernel == ABOT_GP_MATERN_32)
        return s * (1 + sqrt(3) * r) * exp(-sqrt(3) * r);
    if (p->options.kernel == ABOT_GP_MATERN_52)
        return s * (1 + sqrt(5) * r + 5 * r * r / 3) * exp(-sqrt(5) * r);
    return s * exp(-r * r / 2);
}

/* a * inverse(K) * b */
static double through(const gsl_matrix *lu, const gsl_permutation *order, const double *a,
                      const double *b) {
    double solved[MOST], sum = 0;
    gsl_vector_view x = gsl_vector_view_array(memcpy(solved, b, sizeof solved), lu->size1);
    gsl_linalg_LU_svx(lu, order, &x.vector);
    for (size_t i = 0; i < lu->size1; i++)
        sum += a[i] * solved[i];
    return sum;
}

static answers by_the_book(const problem *p) {
    size_t n = p->count;
    double entries[MOST * MOST], residuals[MOST] = {0}, k[MOST] = {0};
    for (size_t i = 0; i < n; i++) {
        residuals[i] = p->values[i] - p->priors[i] - p->options.mean;
        for (size_t j = 0; j < n; j++)
            entries[i * n + j] = covariance(p, p->points + i * p->width, p->points + j * p->width) +
                                 (i == j ? p->options.noise + p->noises[i] : 0);
    }
    gsl_matrix_view lu = gsl_matrix_view_array(entries, n, n);
    gsl_permutation *order = gsl_permutation_alloc(n);
    gsl_linalg_LU_decomp(&lu.matrix, order, &(int){0});
    answers a = {.likelihood = -(through(&lu.matrix, order, residuals, residuals) +
                                 gsl_linalg_LU_lndet(&lu.matrix) + (double)n * log(2 * M_PI)) /
                               2};
    for (size_t q = 0; q < QUERIES; q++) {
        for (size_t i = 0; i < n; i++)
            k[i] = covariance(p, p->points + i * p->width, p->queries + q * p->width);
        a.means[q] = p->options.mean + p->priors[q] + through(&lu.matrix, order, k, residuals);
        a.latent[q] = p->options.signal_variance - through(&lu.matrix, order, k, k);
        a.observed[q] = a.latent[q] + p->options.noise + p->noises[q];
    }
    gsl_permutation_free(order);
    return a;
}

TEST(every_kernel_and_size_agrees_with_the_textbook) {
    FOR_EACH_ISA(isa) for (uint32_t seed = 0; seed < 2 * MOST; seed++) {
        problem p;
        make_problem(&p, seed, isa);
        answers ours = solve(&p), book = by_the_book(&p);
        assert_near(ours.likelihood, book.likelihood, 1e-9);
        for (size_t q = 0; q < QUERIES; q++) {
            assert_near(ours.means[q], book.means[q], 1e-10);
            assert_near(ours.latent[q], book.latent[q], 1e-12);
            assert_near(ours.observed[q], book.observed[q], 1e-12);
        }
    }
}

TEST(gradients_agree_with_differences) {
    FOR_EACH_ISA(isa) for (uint32_t seed = 0; seed < MOST; seed++) {
        problem p;
        make_problem(&p, seed, isa);
        answers here = solve(&p), sides[2];
        size_t d = seed / 2 % p.width;
        for (size_t side = 0; side < 2; side++) {
            for (size_t q = 0; q < QUERIES; q++)
                p.queries[q * p.width + d] += side ? 2e-6 : -1e-6;
            sides[side] = solve(&p);
        }
        for (size_t q = 0; q < QUERIES; q++) {
            assert_near(here.mean_gradients[q * p.width + d],
                        (sides[1].means[q] - sides[0].means[q]) / 2e-6, 1e-6);
            assert_near(here.variance_gradients[q * p.width + d],
                        (sides[1].latent[q] - sides[0].latent[q]) / 2e-6, 1e-6);
        }
    }
}

TEST(no_way_of_splitting_the_work_changes_a_bit) {
    FOR_EACH_ISA(isa) for (uint32_t seed = 0; seed < MOST; seed++) {
        problem p;
        make_problem(&p, seed, isa);
        abot_gp_options other = gp_defaults();
        other.has_priors = 1;
        abot_gp *gp = create_gp(p.width, other);
        teach(gp, &p, 0, MOST);
        assert_ok(abot_gp_set_options(gp, &p.options, &error));
        assert_ok(abot_gp_truncate(gp, p.count / 3, &error));
        for (size_t i = p.count / 3, step = 1; i < p.count; i += step, step++)
            teach(gp, &p, i, step < p.count - i ? step : p.count - i);
        answers whole = solve(&p), pieces = ask(gp, &p, 1 + seed % 5);
        assert_memory_equal(&whole, &pieces, sizeof whole);

        assert_ok(abot_gp_save_file(gp, "model", &error));
        abot_gp_destroy(gp);
        assert_ok(abot_gp_load_file("model", &gp, &error));
        pieces = ask(gp, &p, QUERIES);
        assert_memory_equal(&whole, &pieces, sizeof whole);
        abot_gp_destroy(gp);
    }
}

TEST(an_empty_model_gives_its_prior) {
    problem p;
    make_problem(&p, 3, ABOT_ISA_AUTO);
    p.count = 0;
    answers a = solve(&p);
    assert_same(a.likelihood, 0);
    assert_same(a.means[4], p.options.mean + p.priors[4]);
    assert_same(a.latent[4], p.options.signal_variance);
    assert_same(a.mean_gradients[4], 0);
}

TEST(one_point_many_times_with_no_noise_gives_their_average) {
    abot_gp_options options = gp_defaults();
    options.noise = 0;
    abot_gp *gp = create_gp(1, options);
    for (int i = 0; i < 100; i++)
        assert_ok(add(gp, 1, &(double){0.5}, &(double){i % 2 ? 1 : 3}));
    prediction there = predict_at(gp, &(double){0.5});
    assert_near(there.mean, 2, 1e-3);
    assert_near(there.variance, 0, 1e-10);
    assert_true(isfinite(likelihood_of(gp)));
    abot_gp_destroy(gp);
}

TEST(coordinates_far_from_zero_lose_no_digits) {
    prediction found[2];
    for (int far = 0; far < 2; far++) {
        abot_gp_options options = gp_defaults();
        options.length_scales = &(double){0.7};
        options.length_scale_count = 1;
        double t = far * 1.7e12;
        abot_gp *gp = create_gp(1, options);
        assert_ok(add(gp, 3, (double[]){t, t + 1, t + 1.5}, (double[]){1, 2, 0}));
        found[far] = predict_at(gp, &(double){t + 0.25});
        abot_gp_destroy(gp);
    }
    assert_memory_equal(&found[0], &found[1], sizeof *found);
}

RUN_TESTS(T(every_kernel_and_size_agrees_with_the_textbook), T(gradients_agree_with_differences),
          T(no_way_of_splitting_the_work_changes_a_bit), T(an_empty_model_gives_its_prior),
          T(one_point_many_times_with_no_noise_gives_their_average),
          T(coordinates_far_from_zero_lose_no_digits))
