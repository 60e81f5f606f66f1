/* Which cell a candidate goes to, and who keeps it. */
#include "elites/helpers.h"

/* Finds a descriptor's cell by which of ten residents, one in the middle of each, it displaces. */
static int cell_of(double descriptor, double lower, double upper, uint64_t *out_of_range) {
    plan p = simple_plan(11);
    p.space.descriptor_lower = &lower;
    p.space.descriptor_upper = &upper;
    double scores[11] = {[10] = 1}, descriptors[11] = {[10] = descriptor};
    for (int i = 0; i < 10; i++)
        descriptors[i] = lower + (upper - lower) * (i + 0.5) / 10;
    abot_elites *elites = create(p);
    tell(elites, scores, descriptors);
    *out_of_range = stats_of(elites).out_of_range;

    abot_map *map = finish(elites);
    assert_int_equal(rows_of(map).count, 10);
    int cell = 0;
    while (cell < 10 && rows_of(map).descriptors[cell] != descriptor)
        cell++;
    abot_map_destroy(map);
    return cell;
}

TEST(edges_outliers_and_narrow_ranges_find_their_cells) {
    const struct {
        double descriptor, lower, upper;
        int cell, out_of_range;
    } cases[] = {
        {0, 0, 1, 0, 0},          {0.5, 0, 1, 5, 0},
        {1, 0, 1, 9, 0},          {1e9, 0, 1, 9, 1},
        {-1e100, 0, 1, 0, 1},     {-0.01, 0, 1, 0, 1},
        {3.2e-7, 0, 1e-6, 3, 0},  {5 + 7.9e-7, 5, 5 + 1e-6, 7, 0},
        {1e100, 0, 1e-300, 9, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t out_of_range;
        assert_int_equal(
            cell_of(cases[i].descriptor, cases[i].lower, cases[i].upper, &out_of_range),
            cases[i].cell);
        assert_int_equal(out_of_range, cases[i].out_of_range);
    }
}

TEST(rows_on_decimal_edges_keep_a_cell_each) {
    plan p = simple_plan(100);
    p.space.bins = (const uint32_t[]){100};
    double edges[100];
    for (int i = 0; i < 100; i++)
        edges[i] = i / 100.0;
    abot_elites *elites = create(p);
    tell(elites, edges, edges);
    assert_int_equal(stats_of(elites).elites, 100);
    abot_elites_destroy(elites);
}

TEST(zero_and_negative_scores_are_real_elites) {
    plan p = simple_plan(3);
    p.options.qd_offset = -10;
    abot_elites *elites = create(p);
    assert_true(isnan(stats_of(elites).best_score) && stats_of(elites).qd_score == 0);
    tell(elites, (const double[]){-4, 0, -2}, (const double[]){0.1, 0.5, 0.9});
    abot_elites_stats stats = stats_of(elites);
    assert_int_equal(stats.elites, 3);
    assert_same(stats.coverage, 0.3);
    assert_same(stats.mean_score, -2);
    assert_same(stats.best_score, 0);
    assert_same(stats.qd_score, 6 + 10 + 8);
    abot_elites_destroy(elites);
}

TEST(failed_evaluations_are_counted_and_the_rest_go_in) {
    abot_elites *elites = create(simple_plan(6));
    tell(elites, (const double[]){NAN, INFINITY, -INFINITY, 9, 9, 1},
         (const double[]){0.1, 0.2, 0.3, NAN, INFINITY, 0.6});
    abot_elites_stats stats = stats_of(elites);
    assert_true(stats.evaluations == 6 && stats.failures == 5 && stats.out_of_range == 0);
    assert_true(stats.elites == 1 && stats.best_score == 1);
    abot_elites_destroy(elites);
}

TEST(the_best_of_a_batch_wins_and_the_earlier_on_a_tie) {
    abot_elites *elites = create(simple_plan(4));
    double winner[2];
    memcpy(winner, ask(elites).parameters + 2, sizeof winner);
    tell(elites, (const double[]){1, 3, 3, 2}, (const double[]){0.51, 0.52, 0.53, 0.54});
    abot_map *map = finish(elites);
    assert_int_equal(rows_of(map).count, 1);
    assert_same(rows_of(map).descriptors[0], 0.52);
    assert_memory_equal(rows_of(map).parameters, winner, sizeof winner);
    abot_map_destroy(map);
}

TEST(random_batches_match_a_plain_table) {
    plan p = simple_plan(50);
    p.space.descriptor_count = 2;
    p.space.bins = (const uint32_t[]){64, 16};
    abot_elites *elites = create(p);
    double table[64][16] = {{0}};
    uint32_t filled = 0;
    abot_random random;
    abot_random_init(&random, 5, 0);
    for (int batch = 0; batch < 40; batch++) {
        double scores[50], descriptors[100];
        for (size_t i = 0; i < 50; i++) {
            double x = descriptors[2 * i] = abot_random_uniform(&random);
            double y = descriptors[2 * i + 1] = abot_random_uniform(&random);
            double *best = &table[(int)(64 * x)][(int)(16 * y)];
            scores[i] = 1 + abot_random_uniform(&random);
            filled += *best == 0;
            *best = fmax(*best, scores[i]);
        }
        tell(elites, scores, descriptors);
    }
    abot_map *map = finish(elites);
    abot_rows rows = rows_of(map);
    assert_int_equal(rows.count, filled);
    for (size_t i = 0; i < rows.count; i++)
        assert_same(
            rows.scores[i],
            table[(int)(64 * rows.descriptors[2 * i])][(int)(16 * rows.descriptors[2 * i + 1])]);
    abot_map_destroy(map);
}

TEST(a_huge_grid_costs_only_its_elites) {
    plan p = simple_plan(2);
    p.space.descriptor_count = 2;
    p.space.bins = (const uint32_t[]){2000000000, 4000000000};
    abot_elites *elites = create(p);
    tell(elites, (const double[]){1, 2}, (const double[]){1, 1, 1, 1 - 1e-9});
    assert_true(stats_of(elites).cells == 8000000000000000000 && stats_of(elites).elites == 2);
    abot_elites_destroy(elites);

    p.space.bins = (const uint32_t[]){4000000000, 4000000000};
    assert_refused(try_create(p, &elites), ABOT_ERROR_LIMIT, "2^63");
}

TEST(a_tell_out_of_turn_changes_nothing) {
    abot_elites *elites = create(simple_plan(2));
    const double half[] = {0.5, 0.5};
    assert_refused(abot_elites_tell(elites, 0, half, half, 2, &error), ABOT_ERROR_STATE, "ask");
    tell(elites, half, half);
    assert_refused(abot_elites_tell(elites, 0, half, half, 2, &error), ABOT_ERROR_STATE, "ask");
    ask(elites);
    bytes before = save_elites(elites);
    assert_refused(abot_elites_tell(elites, 0, half, half, 2, &error), ABOT_ERROR_STATE, "first");
    assert_refused(abot_elites_tell(elites, 2, half, half, 1, &error), ABOT_ERROR_ARGUMENT,
                   "got 1, expected 2");
    ask(elites);
    assert_same_bytes(before, save_elites(elites));
    abot_elites_destroy(elites);
}

TEST(an_added_map_must_fit_the_space) {
    plan p = simple_plan(2);
    abot_elites *elites = create(p);
    abot_map *fitting = random_map(500, 1, 1), *wider = random_map(5, 2, 1);
    assert_refused(abot_elites_add(elites, wider, &error), ABOT_ERROR_ARGUMENT, "descriptors");
    assert_ok(abot_elites_add(elites, fitting, &error));
    assert_true(stats_of(elites).coverage == 1 && stats_of(elites).evaluations == 0);
    abot_elites_destroy(elites);

    p.space.parameter_upper = (const double[]){1, 0.99};
    elites = create(p);
    assert_refused(abot_elites_add(elites, fitting, &error), ABOT_ERROR_ARGUMENT, "outside");
    assert_int_equal(stats_of(elites).elites, 0);
    abot_elites_destroy(elites);
    abot_map_destroy(fitting);
    abot_map_destroy(wider);
}

/* Row i is in bin `first` + i, at its lower edge or just below its upper, and an earlier row with a
 * lower score is in the middle. Batches of every size put each row in every lane of a vector. */
static void assert_rows_are_binned(abot_isa isa, uint32_t size, uint32_t bins, uint32_t first) {
    enum {
        MOST = 20
    };
    plan p = simple_plan(size);
    p.options.isa = (int32_t)isa;
    p.space.descriptor_count = 2;
    p.space.descriptor_upper = (const double[]){bins, 1};
    p.space.bins = (const uint32_t[]){bins, 1U << 31};
    abot_elites *elites = create(p);
    double scores[MOST], descriptors[MOST][2];
    for (int round = 0; round < 3; round++) {
        for (uint32_t i = 0; i < size; i++) {
            scores[i] = round;
            descriptors[i][0] = first + i + (round == 0 ? 0.5 : round == 1 ? 0 : 0.999);
            descriptors[i][1] = i % 3 ? 1 : 1e100;
        }
        if (round == 2)
            *(size % 2 ? &scores[size - 1] : &descriptors[size - 1][size / 2 % 2]) = -INFINITY;
        tell(elites, scores, (double *)descriptors);
    }
    abot_elites_stats stats = stats_of(elites);
    assert_int_equal(stats.elites, size);
    assert_same(stats.qd_score, 2 * size - 1);
    assert_int_equal(stats.failures, 1);
    assert_int_equal(stats.out_of_range, 3 * ((size + 2) / 3) - (size % 3 == 1));
    abot_elites_destroy(elites);
}

TEST(every_instruction_set_finds_the_same_bins_and_failures) {
    FOR_EACH_ISA(isa)
    for (uint32_t size = 1; size <= 20; size++) {
        assert_rows_are_binned(isa, size, size, 0);
        assert_rows_are_binned(isa, size, 3U << 30, (3U << 30) - size);
    }
}

RUN_TESTS(T(every_instruction_set_finds_the_same_bins_and_failures),
          T(rows_on_decimal_edges_keep_a_cell_each),
          T(edges_outliers_and_narrow_ranges_find_their_cells),
          T(zero_and_negative_scores_are_real_elites),
          T(failed_evaluations_are_counted_and_the_rest_go_in),
          T(the_best_of_a_batch_wins_and_the_earlier_on_a_tie),
          T(random_batches_match_a_plain_table), T(a_huge_grid_costs_only_its_elites),
          T(a_tell_out_of_turn_changes_nothing), T(an_added_map_must_fit_the_space))
