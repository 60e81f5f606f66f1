/* The SAT search, against the exhaustive one, closed forms and BoolNet's answers. */
#include "support/networks.h"

#include <unistd.h>

enum {
    PLENTY = 200000
};

static abot_rbn_attractors *solved(const abot_rbn *rbn) {
    abot_rbn_attractors *attractors;
    assert_ok(abot_rbn_attractors_solve(rbn, PLENTY, NULL, NULL, &attractors, &error));
    return attractors;
}

static void skip_without_solver(void) {
    if (!has_solver())
        skip();
}

/* Destroys the network. */
static void assert_as_exhaustive(abot_rbn *rbn) {
    abot_rbn_attractors *ours = solved(rbn), *all;
    assert_ok(abot_rbn_attractors_create(rbn, NULL, NULL, &all, &error));
    uint32_t count = abot_rbn_attractors_count(all);
    assert_int_equal(abot_rbn_attractors_count(ours), count);
    for (uint32_t i = 0, other; i < count; i++) {
        abot_rbn_attractor a = attractor_at(ours, i), before = attractor_at(ours, i ? i - 1 : 0);
        assert_true(i == 0 || before.length < a.length ||
                    (before.length == a.length && before.states[0] < a.states[0]));
        for (other = 0; attractor_at(all, other).states[0] != a.states[0];)
            other++;
        assert_int_equal(a.length, attractor_at(all, other).length);
        assert_memory_equal(a.states, attractor_at(all, other).states, a.length * sizeof *a.states);
        assert_int_equal(a.basin, 0);
    }
    abot_rbn_attractors_destroy(ours);
    abot_rbn_attractors_destroy(all);
    abot_rbn_destroy(rbn);
}

/* Among 2^18 states, some basins are too small for the walks, and are left to the solver. */
TEST(random_networks_have_the_exhaustive_searchs_attractors) {
    skip_without_solver();
    for (uint32_t seed = 0; seed < 120; seed++) {
        uint32_t nodes = 1 + seed % 18, most = nodes < 9 ? nodes : nodes < 14 ? 3 : 2;
        abot_rbn_options options = network_options(nodes, 1 + seed / 18 % most, 0.5, seed);
        options.allow_self_inputs = 1;
        assert_as_exhaustive(network_from(options));
        assert_as_exhaustive(ragged_network(nodes, most + (most < nodes), ABOT_ISA_AUTO, seed));
    }
}

/* `expected` is "count*length" for each length. Destroys the network. */
static void assert_lengths(abot_rbn *rbn, const char *expected) {
    abot_rbn_attractors *attractors = solved(rbn);
    char text[256] = "";
    for (uint32_t i = 0, first = 0, count = abot_rbn_attractors_count(attractors); i < count; i++) {
        uint32_t length = attractor_at(attractors, i).length;
        if (i + 1 < count && attractor_at(attractors, i + 1).length == length)
            continue;
        snprintf(text + strlen(text), sizeof text - strlen(text), " %u*%u", i + 1 - first, length);
        first = i + 1;
    }
    assert_string_equal(text + 1, expected);
    abot_rbn_attractors_destroy(attractors);
    abot_rbn_destroy(rbn);
}

TEST(published_models_have_boolnets_attractors) {
    skip_without_solver();
    const char *models[][2] = {{"bnet/calzone_cellfate.bnet", "27*1 19*2 6*3 6*4 27*6 12*8"},
                               {"bnet/remy_tumorigenesis.bnet", "20*1 6*2 12*3 20*4 4*6"},
                               {"bnet/grieco_mapk.bnet", "12*1 2*2 8*4 4*5 1*6 2*7 10*8 1*12"},
                               {"bnet/zhang_tlgl.bnet", "86*1 28*2 8*3 86*4 16*6 40*12"}};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        abot_rbn *rbn;
        assert_ok(abot_rbn_read_bnet(outside_file(models[i][0]), &rbn, &error));
        assert_lengths(rbn, models[i][1]);
    }
}

/* Each of 40 nodes keeps its value if `rule`, over them all, is 1, and else becomes 0. */
static abot_rbn *held_while(const char *before, const char *joiner, const char *after) {
    static char text[1 << 15];
    int length = 0;
    for (int node = 0; node < 40; node++) {
        length += sprintf(text + length, "x%d, x%d & %sx0", node, node, before);
        for (int i = 1; i < 40; i++)
            length += sprintf(text + length, "%sx%d", joiner, i);
        length += sprintf(text + length, "%s\n", after);
    }
    return network_of_text(text);
}

TEST(basins_that_no_walk_would_meet_are_found) {
    skip_without_solver();
    assert_lengths(held_while("", " & ", ""), "2*1");
    assert_lengths(held_while("!(!", " | !", ")"), "2*1");
    /* With 0, the fixed points are the states that satisfy the rule. */
    assert_lengths(held_while("sumgt(", ", ", ", 38)"), "42*1");
    assert_lengths(held_while("sumis(", ", ", ", 39)"), "41*1");
    assert_lengths(held_while("sumlt(", ", ", ", 2)"), "41*1");
    assert_lengths(held_while("sumgt(", ", ", ", 41)"), "1*1");
}

TEST(long_transients_and_cycles_are_followed) {
    skip_without_solver();
    assert_lengths(shift_register(300, "1"), "1*1");
    /* x^11 + x^9 + 1 is primitive, and the other nodes only repeat the first. */
    assert_lengths(shift_register(40, "sumis(x10, x8, 1)"), "1*1 1*2047");
}

TEST(a_state_of_many_words_starts_its_cycle_if_it_is_the_lowest) {
    skip_without_solver();
    abot_rbn *rbn = shift_register(70, "!x0");
    abot_rbn_attractors *attractors = solved(rbn);
    const uint32_t states[] = {0x55555555, 0x55555555, 0x15, 0xaaaaaaaa, 0xaaaaaaaa, 0x2a};
    assert_int_equal(attractor_at(attractors, 0).length, 2);
    assert_memory_equal(attractor_at(attractors, 0).states, states, sizeof states);
    abot_rbn_attractors_destroy(attractors);
    abot_rbn_destroy(rbn);
}

/* Destroys the network. */
static void assert_too_much(abot_rbn *rbn, uint32_t max_states, const char *words) {
    abot_rbn_attractors *attractors;
    assert_refused(abot_rbn_attractors_solve(rbn, max_states, NULL, NULL, &attractors, &error),
                   ABOT_ERROR_LIMIT, words);
    assert_null(attractors);
    abot_rbn_destroy(rbn);
}

TEST(too_much_to_list_is_refused_with_its_cause) {
    skip_without_solver();
    assert_too_much(shift_register(64, "x63"), 1000, "more states than max_states (got 1000)");
    assert_too_much(shift_register(100, "sumis(x99, x62, 1)"), 1000, "has a cycle");
    assert_too_much(network_of_text("y, a & b & c & d"), 15, "inputs");
    assert_too_much(shift_register(5, "x4"), 31, "too many attractors");

    abot_rbn *rbns[] = {network_of_text("y, a & b & c & d"), shift_register(5, "x4")};
    for (uint32_t i = 0; i < 2; i++) {
        abot_rbn_attractors *attractors;
        assert_ok(abot_rbn_attractors_solve(rbns[i], 16U << i, NULL, NULL, &attractors, &error));
        abot_rbn_attractors_destroy(attractors);
        abot_rbn_destroy(rbns[i]);
    }
}

/* Each is a switch that stays on from one of its eight states, and else goes off. */
static abot_rbn *switches(int count) {
    char text[1024];
    for (int i = 0, length = 0; i < count; i++)
        length += sprintf(text + length, "a%d, a%d & b%d & c%d\nb%d, a%d\nc%d, a%d\n", i, i, i, i,
                          i, i, i, i);
    return network_of_text(text);
}

TEST(independent_copies_multiply_their_attractors) {
    skip_without_solver();
    assert_lengths(switches(11), "2048*1");
    assert_too_much(switches(11), 2047, "more states than max_states");
}

static int cancel_at_zero(void *context, uint64_t done, uint64_t total) {
    assert_true(done <= total);
    return --*(int *)context == 0;
}

/* The solver is far from proving that this chaotic network has no more attractors. */
TEST(the_solver_can_be_cancelled) {
    skip_without_solver();
    abot_rbn *rbn = network_from(network_options(60, 3, 0.5, 1));
    abot_rbn_attractors *attractors;
    int calls_left = 30;
    assert_refused(
        abot_rbn_attractors_solve(rbn, PLENTY, cancel_at_zero, &calls_left, &attractors, &error),
        ABOT_CANCELLED, "cancelled");
    assert_true(calls_left == 0 && !attractors);
    abot_rbn_destroy(rbn);
}

/* Left to itself, CaDiCaL remarks on a clause that is false when it is added, as the last is here.
 */
TEST(the_solver_prints_nothing) {
    skip_without_solver();
    fflush(stdout);
    int kept = dup(STDOUT_FILENO);
    FILE *printed = fopen("printed", "w");
    dup2(fileno(printed), STDOUT_FILENO);
    assert_lengths(network_of_text("a, 1"), "1*1");
    fflush(stdout);
    dup2(kept, STDOUT_FILENO);
    close(kept);
    assert_int_equal(lseek(fileno(printed), 0, SEEK_END), 0);
    fclose(printed);
}

TEST(a_build_without_the_solver_says_what_to_install) {
    abot_rbn_attractors *attractors;
    abot_status status = abot_rbn_attractors_solve(NULL, 1, NULL, NULL, &attractors, &error);
    if (has_solver())
        assert_refused(status, ABOT_ERROR_ARGUMENT, "rbn");
    else
        assert_refused(status, ABOT_ERROR_UNSUPPORTED, "libcadical-dev");
}

RUN_TESTS(T(random_networks_have_the_exhaustive_searchs_attractors),
          T(published_models_have_boolnets_attractors), T(basins_that_no_walk_would_meet_are_found),
          T(long_transients_and_cycles_are_followed),
          T(a_state_of_many_words_starts_its_cycle_if_it_is_the_lowest),
          T(too_much_to_list_is_refused_with_its_cause),
          T(independent_copies_multiply_their_attractors), T(the_solver_can_be_cancelled),
          T(the_solver_prints_nothing), T(a_build_without_the_solver_says_what_to_install))
