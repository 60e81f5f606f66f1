/* Cells around centroids, against measuring the distance to every one. */
#include "elites/helpers.h"

enum {
    MOST = 40,
    QUERIES = 400
};

static plan centroid_plan(const double *centroids, uint32_t count, uint32_t dimensions) {
    static double lower[MOST], upper[MOST];
    for (size_t d = 0; d < MOST; d++)
        upper[d] = 1;
    plan p = simple_plan(QUERIES);
    p.space.descriptor_count = dimensions;
    p.space.descriptor_lower = lower;
    p.space.descriptor_upper = upper;
    p.space.bins = NULL;
    p.options.centroids = centroids;
    p.options.centroid_count = count;
    return p;
}

static size_t nearest_by_brute_force(const plan *p, const double *place, double *least) {
    size_t nearest = 0, dimensions = p->space.descriptor_count;
    *least = INFINITY;
    for (size_t i = 0; i < p->options.centroid_count; i++) {
        double sum = 0;
        for (size_t d = 0; d < dimensions; d++)
            sum += pow(place[d] - p->options.centroids[i * dimensions + d], 2);
        nearest = sum < *least ? i : nearest;
        *least = fmin(sum, *least);
    }
    return nearest;
}

/* Each centroid fills its own cell with a score of 0. Then places offer their numbers, or fail. */
static void assert_cells_are_nearest(plan p, const double *places) {
    size_t count = p.options.centroid_count, dimensions = p.space.descriptor_count;
    double *zeros = calloc(2 * count, sizeof *zeros), *expected = calloc(count, sizeof *expected);
    double scores[QUERIES], least;
    for (size_t i = 0; i < QUERIES; i++) {
        scores[i] = i % 11 == 5 ? (double)NAN : (double)i + 1;
        if (!isnan(scores[i]))
            expected[nearest_by_brute_force(&p, places + i * dimensions, &least)] = scores[i];
    }
    FOR_EACH_ISA(isa) {
        p.options.isa = (int32_t)isa;
        abot_elites *elites = create(p);
        add_rows(elites, (uint32_t)count, zeros, p.options.centroids, zeros);
        tell(elites, scores, places);
        abot_map *map = finish(reloaded(elites));
        assert_int_equal(rows_of(map).count, count);
        assert_memory_equal(rows_of(map).scores, expected, count * sizeof *expected);
        abot_map_destroy(map);
    }
    free(zeros);
    free(expected);
}

TEST(random_places_go_to_the_nearest_of_random_centroids) {
    const struct {
        uint32_t count, dimensions;
        double offset, scale;
    } cases[] = {{1, 1, 0, 1},    {64, 2, 0, 1},      {65, 1, 0, 1},       {1025, 3, 1e9, 1},
                 {3000, 6, 0, 1}, {300, MOST, -5, 9}, {2000, 2, 0, 1e-60}, {500, 4, 0, 1e90}};
    static double centroids[18000], places[QUERIES * MOST];
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        abot_random random;
        abot_random_init(&random, 1, c);
        for (size_t i = 0; i < COUNT_OF(centroids); i++)
            centroids[i] = cases[c].offset + cases[c].scale * abot_random_uniform(&random);
        for (size_t i = 0; i < COUNT_OF(places); i++)
            places[i] = cases[c].offset + cases[c].scale * (0.5 + abot_random_normal(&random) / 3);
        places[COUNT_OF(cases) * QUERIES / 10] = -1e100;
        places[QUERIES - 1] = cases[c].offset + 1e5 * cases[c].scale;
        assert_cells_are_nearest(centroid_plan(centroids, cases[c].count, cases[c].dimensions),
                                 places);
    }
}

TEST(a_tie_goes_to_the_first_and_a_hair_decides) {
    enum {
        SIDE = 40
    };
    static double lattice[SIDE * SIDE][2], places[QUERIES][2];
    for (int i = 0; i < SIDE * SIDE; i++) {
        div_t place = div(i * 7 % (SIDE * SIDE), SIDE);
        lattice[i][0] = place.quot;
        lattice[i][1] = place.rem;
    }
    for (int i = 0; i < QUERIES; i++) {
        div_t place = div(i, SIDE / 2);
        places[i][0] = 2 * place.quot + 0.5 + (i % 3 - 1) * 1e-12;
        places[i][1] = 2 * place.rem + 0.5;
    }
    assert_cells_are_nearest(centroid_plan((double *)lattice, SIDE * SIDE, 2), (double *)places);
}

TEST(centroids_that_coincide_are_one_cell) {
    static const double same[500];
    double scores[QUERIES] = {0}, places[QUERIES] = {-1, 0.5, 2};
    abot_elites *elites = create(centroid_plan(same, COUNT_OF(same), 1));
    tell(elites, scores, places);
    abot_elites_stats stats = stats_of(elites);
    assert_true(stats.cells == 500 && stats.elites == 1 && stats.out_of_range == 2);
    abot_elites_destroy(elites);
}

static const double *centroids_of(const abot_elites *elites) {
    abot_elites_options options = {sizeof options};
    assert_ok(abot_elites_get_options(elites, &options, &error));
    return options.centroids;
}

TEST(generated_centroids_quantise_nearly_as_well_as_hexagons) {
    enum {
        COUNT = 100,
        SIDE = 100
    };
    plan p = centroid_plan(NULL, COUNT, 2);
    p.space.descriptor_lower = (const double[]){-1, 3};
    p.space.descriptor_upper = (const double[]){0, 4};
    abot_elites *elites = create(p);
    FOR_EACH_ISA(isa) {
        p.options.isa = (int32_t)isa;
        abot_elites *twin = create(p);
        assert_memory_equal(centroids_of(twin), centroids_of(elites), sizeof(double[COUNT][2]));
        abot_elites_destroy(twin);
    }
    p.options.centroids = centroids_of(elites);
    double mean = 0, least;
    for (int x = 0; x < SIDE; x++)
        for (int y = 0; y < SIDE; y++) {
            nearest_by_brute_force(&p, (double[MOST]){(x + 0.5) / SIDE - 1, (y + 0.5) / SIDE + 3},
                                   &least);
            mean += least / SIDE / SIDE;
        }
    /* Fejes Tóth's bound. Random centroids give twice as much. */
    assert_near(mean / (5 / (18 * sqrt(3)) / COUNT), 1.04, 0.04);
    abot_elites_destroy(elites);
}

TEST(bad_centroids_are_named) {
    abot_elites *elites;
    plan p = centroid_plan((const double[]){0, NAN}, 2, 1);
    assert_refused(try_create(p, &elites), ABOT_ERROR_ARGUMENT, "centroids[1] must be finite");
    p.options.centroid_count = 0;
    assert_refused(try_create(p, &elites), ABOT_ERROR_ARGUMENT, "centroid_count");
    p = centroid_plan(NULL, ABOT_ELITES_MAX_CENTROIDS + 1, 1);
    assert_refused(try_create(p, &elites), ABOT_ERROR_LIMIT, "centroid_count");
    p.options.centroid_count = 5;
    p.space.bins = (const uint32_t[]){5};
    assert_refused(try_create(p, &elites), ABOT_ERROR_ARGUMENT, "bins cannot be given");
    p.space.bins = NULL;
    p.space.descriptor_lower = p.space.descriptor_upper = NULL;
    assert_refused(try_create(p, &elites), ABOT_ERROR_ARGUMENT, "ranges");
}

RUN_TESTS(T(random_places_go_to_the_nearest_of_random_centroids),
          T(a_tie_goes_to_the_first_and_a_hair_decides), T(centroids_that_coincide_are_one_cell),
          T(generated_centroids_quantise_nearly_as_well_as_hexagons), T(bad_centroids_are_named))
