/*
 * Every function meets extreme numbers, wrong lengths and NULL. It must refuse them and change
 * nothing, or give finite answers and a state that can be saved and opened.
 */
#include "support/subjects.h"

/* Set ADAPTBOT_TEST_SEEDS for a longer search, or to FIRST:END to repeat a part of one. */
static void exercise_wildly(void **state) {
    const char *seeds = getenv("ADAPTBOT_TEST_SEEDS"), *colon = seeds ? strchr(seeds, ':') : NULL;
    uint64_t first = colon ? strtoull(seeds, NULL, 10) : 0;
    uint64_t end = seeds ? strtoull(colon ? colon + 1 : seeds, NULL, 10) : 400;
    static uint64_t seed;
    const subject *of = *state;
    *state = &seed;
    for (seed = first; seed < end; seed++) {
        abot_random_init(&conditions.random, seed, 0);
        conditions.meets_limits = seed % 3 == 2;
        conditions.wild_one_in = (conditions.meets_limits ? 2U : 8U) << seed % 4;
        exercise(of);
    }
    *state = NULL;
}

static int name_the_seed_that_failed(void **state) {
    if (*state)
        print_error("That was seed %llu\n", (unsigned long long)*(uint64_t *)*state);
    return 0;
}

/* An argument names the one subject to try. */
int main(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    struct CMUnitTest tests[MOST_SUBJECTS];
    size_t count = 0;
    FOR_EACH_SUBJECT(each)
    tests[count++] =
        (struct CMUnitTest){each->name, exercise_wildly, .teardown_func = name_the_seed_that_failed,
                            .initial_state = (void *)each};
    return _cmocka_run_group_tests("extremes", tests, count, enter_scratch_folder,
                                   remove_scratch_folder);
}
