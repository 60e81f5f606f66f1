/* The predictions and choices, against the textbook formulas solved from scratch. */
#include "recovery/helpers.h"

enum {
    MOST_TRIALS = 12,
    MOST_ROWS = 150
};

typedef struct textbook {
    const abot_map *map;
    abot_recovery_options options;
    size_t trials;
    uint32_t rows[MOST_TRIALS];
    double scores[MOST_TRIALS];
} textbook;

static long double kernel(const textbook *t, size_t a, size_t b) {
    size_t width = space_of(t->map).descriptor_count;
    const double *descriptors = rows_of(t->map).descriptors;
    long double squared = 0;
    for (size_t d = 0; d < width; d++)
        squared += powl(descriptors[a * width + d] - descriptors[b * width + d], 2);
    long double z = sqrtl(5 * squared) / t->options.length_scale;
    return t->options.signal_variance * (1 + z + z * z / 3) * expl(-z);
}

/* Solves K w = k(tried, row) by Gauss-Jordan elimination. */
static void predict(const textbook *t, size_t row, double *mean, double *variance) {
    size_t n = t->trials;
    long double system[MOST_TRIALS][MOST_TRIALS + 1];
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++)
            system[i][j] = kernel(t, t->rows[i], t->rows[j]) + (i == j) * t->options.noise;
        system[i][n] = kernel(t, t->rows[i], row);
    }
    for (size_t pivot = 0; pivot < n; pivot++)
        for (size_t i = 0; i < n; i++) {
            long double factor = i == pivot ? 0 : system[i][pivot] / system[pivot][pivot];
            for (size_t j = 0; j <= n; j++)
                system[i][j] -= factor * system[pivot][j];
        }

    const double *prior = t->options.prior ? t->options.prior : rows_of(t->map).scores;
    long double m = prior[row], v = t->options.signal_variance;
    for (size_t i = 0; i < n; i++) {
        long double weight = system[i][n] / system[i][i];
        m += weight * (t->scores[i] - prior[t->rows[i]]);
        v -= weight * kernel(t, t->rows[i], row);
    }
    *mean = (double)m;
    *variance = (double)v;
}

static void observe(textbook *t, abot_recovery *recovery, double score) {
    t->rows[t->trials] = measure(recovery, score).row;
    t->scores[t->trials++] = score;
}

/* Compares every prediction, and gives the row that the textbook would try next. */
static uint32_t compare(const textbook *t, const abot_recovery *recovery, double tolerance) {
    uint32_t count = rows_of(t->map).count, choice = 0;
    double means[MOST_ROWS], variances[MOST_ROWS], best_bound = -INFINITY;
    assert_ok(abot_recovery_predict(recovery, means, variances, count, &error));
    for (uint32_t row = 0; row < count; row++) {
        double mean, variance;
        predict(t, row, &mean, &variance);
        assert_near(means[row], mean, tolerance);
        assert_near(variances[row], variance, tolerance);
        double bound = mean + t->options.kappa * sqrt(variance);
        for (size_t i = 0; i < t->trials && !t->options.allow_repeats; i++)
            bound = t->rows[i] == row ? -INFINITY : bound;
        if (bound > best_bound) {
            best_bound = bound;
            choice = row;
        }
    }
    return choice;
}

static void check_random_search(abot_isa isa, uint64_t seed) {
    abot_random random;
    abot_random_init(&random, seed, 1);
    uint32_t count = MOST_TRIALS + abot_random_below(&random, MOST_ROWS - MOST_TRIALS);
    abot_map *map = random_map(count, 1 + (uint32_t)seed % 9, seed);
    textbook t = {.map = map, .options = tireless_options()};
    t.options.isa = (int32_t)isa;
    t.options.scale = ABOT_SCALE_ABSOLUTE;
    t.options.length_scale = 0.02 + abot_random_uniform(&random);
    t.options.kappa = abot_random_uniform(&random);
    t.options.noise = 0.001 + 0.05 * abot_random_uniform(&random);
    t.options.signal_variance = 0.2 + 3 * abot_random_uniform(&random);
    t.options.allow_repeats = seed % 2;
    if (seed % 3 == 0) {
        t.options.prior = rows_of(map).parameters;
        t.options.prior_count = count;
    }

    abot_recovery *recovery = create(map, t.options);
    while (t.trials < MOST_TRIALS) {
        uint32_t choice = compare(&t, recovery, 1e-11);
        abot_trial trial = ask(recovery);
        double mean, variance;
        predict(&t, choice, &mean, &variance);
        assert_int_equal(trial.row, choice);
        assert_near(trial.predicted, mean, 1e-11);
        assert_near(trial.sd, sqrt(variance), 1e-10);
        assert_ptr_equal(trial.parameters, rows_of(map).parameters + (size_t)2 * choice);
        observe(&t, recovery, abot_random_normal(&random));
    }
    destroy(recovery, map);
}

TEST(random_searches_match_the_textbook_on_every_instruction_set) {
    FOR_EACH_ISA(isa) {
        for (uint64_t seed = 0; seed < 18; seed++)
            check_random_search(isa, seed);
    }
}

TEST(the_defaults_are_the_papers) {
    abot_recovery_options o = default_options();
    assert_true(o.length_scale == 0.4 && o.kappa == 0.05 && o.noise == 0.001);
    assert_true(o.signal_variance == 1 && o.stop_ratio == 0.9 && o.max_trials == 20);
}

TEST(the_first_of_equals_wins) {
    double positions[100], scores[100] = {[37] = 1, [38] = 1, [90] = 1};
    for (int i = 0; i < 100; i++)
        positions[i] = i;
    FOR_EACH_ISA(isa) {
        abot_map *map = line_map(positions, scores, 100);
        abot_recovery_options options = default_options();
        options.isa = (int32_t)isa;
        abot_recovery *recovery = create(map, options);
        assert_int_equal(ask(recovery).row, 37);
        destroy(recovery, map);
    }
}

TEST(the_same_point_twice_without_noise_gives_their_mean) {
    abot_map *map = line_map((const double[]){0.5, 0.5, 0.9}, (const double[]){5, 5, 0}, 3);
    textbook t = {.map = map, .options = tireless_options()};
    t.options.scale = ABOT_SCALE_ABSOLUTE;
    t.options.noise = 0;
    abot_recovery *recovery = create(map, t.options);
    observe(&t, recovery, 4);
    observe(&t, recovery, 6);
    assert_true(t.rows[0] == 0 && t.rows[1] == 1);

    t.options.noise = 1e-10; /* the stated floor */
    compare(&t, recovery, 1e-5);
    double means[3];
    assert_ok(abot_recovery_predict(recovery, means, NULL, 3, &error));
    assert_near(means[0], 5, 1e-5);
    destroy(recovery, map);
}

TEST(a_crowd_of_noiseless_trials_stays_finite) {
    abot_map *map = random_map(MOST_ROWS, 1, 3);
    abot_recovery_options options = tireless_options();
    options.noise = 0;
    options.length_scale = 50;
    options.allow_repeats = 1;
    options.max_trials = 500;
    abot_recovery *recovery = create(map, options);
    for (int i = 0; i < 500; i++) {
        abot_trial trial = measure(recovery, sin(i));
        assert_true(fabs(trial.predicted) < 1e3 && trial.sd >= 0);
    }
    destroy(recovery, map);
}

TEST(extreme_settings_stay_finite) {
    const double extremes[] = {1e-100, 1e100};
    for (unsigned mix = 0; mix < 64; mix++) {
        double size = extremes[mix & 1];
        abot_map *map =
            line_map((const double[]){-size, 0, size}, (const double[]){size, 0, -size}, 3);
        abot_recovery_options options = tireless_options();
        options.length_scale = extremes[mix >> 1 & 1];
        options.kappa = extremes[mix >> 2 & 1];
        options.noise = extremes[mix >> 3 & 1];
        options.signal_variance = extremes[mix >> 4 & 1];
        options.scale = (int32_t)(mix >> 5);
        abot_recovery *recovery = create(map, options);
        measure(recovery, -1e100);
        end_trial(recovery, ABOT_OUTCOME_FELL, 0);
        measure(recovery, 1e100);
        double numbers[6];
        assert_ok(abot_recovery_predict(recovery, numbers, numbers + 3, 3, &error));
        for (size_t i = 0; i < 6; i++)
            assert_true(isfinite(numbers[i]));
        destroy(recovery, map);
    }
}

/* The rows tried on a random map, with its scores and its first descriptor in other units. */
static void search_in_units(uint64_t seed, double unit, abot_scale scale, uint32_t tried[20]) {
    abot_map *metres = random_map(MOST_ROWS, 2, seed), *map;
    abot_space space = space_of(metres);
    abot_rows rows = rows_of(metres);
    double scores[MOST_ROWS], descriptors[MOST_ROWS][2];
    for (size_t i = 0; i < MOST_ROWS; i++) {
        scores[i] = unit * rows.scores[i];
        descriptors[i][0] = unit * rows.descriptors[2 * i];
        descriptors[i][1] = rows.descriptors[2 * i + 1];
    }
    rows.scores = scores;
    rows.descriptors = (double *)descriptors;
    assert_ok(abot_map_view(&space, &rows, &map, &error));

    abot_recovery_options options = default_options();
    options.scale = (int32_t)scale;
    options.kappa = 0.5;
    abot_recovery *recovery = create(map, options);
    abot_trial trial = {sizeof trial};
    for (size_t i = 0; abot_recovery_ask(recovery, &trial, &error) == ABOT_OK; i++) {
        tried[i] = trial.row + 1;
        end_trial(recovery, i == 1 ? ABOT_OUTCOME_FELL : ABOT_OUTCOME_MEASURED,
                  scores[trial.row] * 0.5 * trial.parameters[0]);
    }
    destroy(recovery, map);
    abot_map_destroy(metres);
}

TEST(millimetres_and_metres_lead_to_the_same_trials) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        uint32_t metres[20] = {0}, millimetres[20] = {0}, absolute[20] = {0};
        search_in_units(seed, 1, ABOT_SCALE_RELATIVE, metres);
        search_in_units(seed, 1000, ABOT_SCALE_RELATIVE, millimetres);
        search_in_units(seed, 1000, ABOT_SCALE_ABSOLUTE, absolute);
        assert_memory_equal(metres, millimetres, sizeof metres);
        assert_memory_not_equal(metres, absolute, sizeof metres);
    }
}

TEST(the_relative_unit_is_the_best_priors_lead_over_the_median) {
    abot_map *map = line_map((const double[]){7, 7, 7}, (const double[]){10, 20, 60}, 3);
    abot_recovery_options options = default_options();
    abot_recovery *recovery = create(map, options);
    assert_near(ask(recovery).sd, 40, 1e-12);
    abot_recovery_destroy(recovery);

    /* A flat prior has no scale of its own, so the map's stands. */
    options.prior = (const double[]){0, 0, 0};
    options.prior_count = 3;
    recovery = create(map, options);
    assert_near(measure(recovery, -1).sd, 40, 1e-12);
    destroy(recovery, map);
}

TEST(a_few_wild_rows_do_not_change_the_relative_units) {
    double positions[201], scores[201];
    for (int i = 0; i <= 200; i++)
        positions[i] = scores[i] = (i * 37 % 201) / 200.0; /* 0 to 1, shuffled */
    positions[0] = scores[0] = -1e9;
    abot_map *map = line_map(positions, scores, 201);
    abot_recovery *recovery = create(map, tireless_options());
    assert_near(measure(recovery, 0).sd, 1 - 0.5, 1e-12);

    double means[201], z = sqrt(5) * (1 - positions[4]) / (0.4 * (0.99 - 0.01));
    assert_ok(abot_recovery_predict(recovery, means, NULL, 201, &error));
    assert_near(means[4], scores[4] - (1 + z + z * z / 3) * exp(-z) / 1.001, 1e-12);
    destroy(recovery, map);
}

RUN_TESTS(T(a_few_wild_rows_do_not_change_the_relative_units),
          T(random_searches_match_the_textbook_on_every_instruction_set),
          T(the_defaults_are_the_papers), T(the_first_of_equals_wins),
          T(the_same_point_twice_without_noise_gives_their_mean),
          T(a_crowd_of_noiseless_trials_stays_finite), T(extreme_settings_stay_finite),
          T(millimetres_and_metres_lead_to_the_same_trials),
          T(the_relative_unit_is_the_best_priors_lead_over_the_median))
