#include "support/support.h"

enum {
    DRAWS = 200000
};

/* The outputs of xoshiro256++'s reference implementation from the state 1, 2, 3, 4. */
TEST(bits_match_the_published_generator) {
    const uint64_t expected[] = {41943041, 58720359, 3588806011781223, 3591011842654386,
                                 9228616714210784205u};
    abot_random random = {{1, 2, 3, 4}};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(abot_random_bits(&random), expected[i]);
}

static double first_uniform(uint64_t seed, uint64_t index) {
    abot_random random;
    abot_random_init(&random, seed, index);
    return abot_random_uniform(&random);
}

/* Pairs of first draws fall evenly on a 10 x 10 grid. 99 degrees of freedom: 160 is p = 0.0001. */
TEST(neighbouring_seeds_and_streams_are_independent) {
    double counts[3][100] = {{0}};
    for (uint64_t i = 0; i < DRAWS; i += 2) {
        double pairs[3][2] = {{first_uniform(0, i), first_uniform(0, i + 1)},
                              {first_uniform(i, 0), first_uniform(i + 1, 0)},
                              {first_uniform(i, i + 1), first_uniform(i + 1, i)}};
        for (size_t k = 0; k < 3; k++)
            counts[k][(int)(10 * pairs[k][0]) * 10 + (int)(10 * pairs[k][1])]++;
    }
    for (size_t k = 0; k < 3; k++) {
        double chi_square = 0, expected = DRAWS / 200.0;
        for (size_t cell = 0; cell < 100; cell++)
            chi_square += pow(counts[k][cell] - expected, 2) / expected;
        assert_true(chi_square < 160);
    }
}

TEST(integers_have_no_bias) {
    abot_random random;
    abot_random_init(&random, 1, 0);
    /* With three quarters of all 32-bit numbers, a careless method gives one residue half the
     * draws. */
    double multiples_of_three = 0, first_third = 0;
    for (size_t i = 0; i < DRAWS; i++) {
        uint32_t value = abot_random_below(&random, 3u << 30);
        multiples_of_three += value % 3 == 0;
        first_third += value < 1u << 30;
    }
    assert_near(multiples_of_three / DRAWS, 1.0 / 3, 0.005);
    assert_near(first_third / DRAWS, 1.0 / 3, 0.005);
    assert_int_equal(abot_random_below(&random, 1), 0);
    assert_int_equal(abot_random_below(&random, 0), 0);
}

TEST(normal_numbers_follow_the_error_function) {
    abot_random random;
    abot_random_init(&random, 2, 0);
    double below[7] = {0};
    for (size_t i = 0; i < DRAWS; i++) {
        double value = abot_random_normal(&random);
        for (int z = -3; z <= 3; z++)
            below[z + 3] += value < z;
    }
    for (int z = -3; z <= 3; z++) {
        double p = erfc(-z / sqrt(2)) / 2;
        assert_near(below[z + 3] / DRAWS, p, 4 * sqrt(p * (1 - p) / DRAWS));
    }
}

RUN_TESTS(T(bits_match_the_published_generator), T(neighbouring_seeds_and_streams_are_independent),
          T(integers_have_no_bias), T(normal_numbers_follow_the_error_function))
