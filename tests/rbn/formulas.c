/* Rules that nest deeply, or have too many inputs for a table. */
#include "support/networks.h"

enum {
    INPUTS = 46,
    CASES = 64
};

/* A random rule's text, and its value in each of 64 cases, worked out as it is drawn. */
typedef struct drawing {
    abot_random random;
    uint64_t inputs[INPUTS];
    uint32_t input_count, next_input;
    char text[1 << 16], *end;
} drawing;

static void put(drawing *d, const char *text) {
    d->end = stpcpy(d->end, text);
}

static bool holds(uint32_t kind, uint32_t ones, uint32_t count, uint32_t bound) {
    const bool answers[] = {ones == count,    ones > 0,     ones == count, ones > 0,
                            2 * ones > count, ones > bound, ones < bound,  ones == bound};
    return answers[kind];
}

/* Inputs come in turn, so that the arguments of a function are not repeats of each other. */
// NOLINTNEXTLINE(misc-no-recursion)
static uint64_t draw_term(drawing *d, int depth) {
    static const char *const openings[] = {"(",    "(",      "all(",   "any(",
                                           "maj(", "sumgt(", "sumlt(", "sumis("};
    uint64_t negation = abot_random_below(&d->random, 3) ? 0 : UINT64_MAX, value = 0;
    put(d, negation ? "!" : "");
    if (depth == 0) {
        uint32_t input = d->next_input++ % d->input_count;
        d->end += sprintf(d->end, "x%u", input);
        return d->inputs[input] ^ negation;
    }
    uint32_t kind = abot_random_below(&d->random, 8), count = 1 + abot_random_below(&d->random, 4);
    uint32_t bound = abot_random_below(&d->random, count + 2), ones[CASES] = {0};
    put(d, openings[kind]);
    for (uint32_t i = 0; i < count; i++) {
        put(d, i == 0 ? "" : kind == 0 ? " & " : kind == 1 ? " | " : ", ");
        uint64_t operand =
            draw_term(d, i % 2 ? (int)abot_random_below(&d->random, (uint32_t)depth) : depth - 1);
        for (int c = 0; c < CASES; c++)
            ones[c] += operand >> c & 1;
    }
    d->end += kind > 4 ? sprintf(d->end, ", %u)", bound) : sprintf(d->end, ")");
    for (int c = 0; c < CASES; c++)
        value |= (uint64_t)holds(kind, ones[c], count, bound) << c;
    return value ^ negation;
}

/* Node i is xi, and the last is y. */
static abot_rbn *draw_network(drawing *d, uint32_t input_count, uint64_t seed, uint64_t *expected) {
    abot_random_init(&d->random, seed, 0);
    d->input_count = input_count;
    d->end = d->text;
    for (uint32_t i = 0; i < input_count; i++) {
        d->inputs[i] = abot_random_bits(&d->random);
        d->end += sprintf(d->end, "x%u, x%u\n", i, i);
    }
    put(d, "y, 0 & x0");
    for (uint32_t i = 1; i < input_count; i++)
        d->end += sprintf(d->end, " & x%u", i);
    put(d, " | !0 & ");
    *expected = draw_term(d, 4);
    return network_of_text(d->text);
}

static uint64_t last_node_in_each_case(const abot_rbn *rbn, const drawing *d) {
    abot_rbn_state *running = state_for(rbn, 0, 0);
    uint64_t found = 0;
    for (int c = 0; c < CASES; c++) {
        uint8_t values[INPUTS + 1] = {0}, y;
        for (uint32_t i = 0; i < d->input_count; i++)
            values[i] = d->inputs[i] >> c & 1;
        assert_ok(abot_rbn_state_set(running, NULL, values, d->input_count + 1, &error));
        assert_ok(c % 2 ? abot_rbn_state_step(running, 1, &error)
                        : abot_rbn_state_update(running, &d->input_count, 1, &error));
        assert_ok(abot_rbn_state_get(running, &d->input_count, &y, 1, &error));
        found |= (uint64_t)y << c;
    }
    abot_rbn_state_destroy(running);
    return found;
}

/* Through a snapshot, and then through a .bnet file. */
static abot_rbn *copy_of(const abot_rbn *rbn) {
    abot_rbn *copy;
    bytes saved = save_rbn(rbn);
    assert_ok(abot_rbn_load(saved.data, saved.size, &copy, &error));
    assert_same_bytes(saved, save_rbn(copy));
    assert_ok(abot_rbn_write_bnet(copy, "copy.bnet", &error));
    abot_rbn_destroy(copy);
    assert_ok(abot_rbn_read_bnet("copy.bnet", &copy, &error));
    remove("copy.bnet");
    return copy;
}

TEST(random_rules_step_save_and_export_as_tables_and_as_formulas) {
    static drawing d;
    for (uint64_t seed = 0; seed < 200; seed++) {
        uint64_t expected;
        abot_rbn *rbn = draw_network(&d, seed % 4 ? INPUTS : 11, seed, &expected);
        abot_rbn *copy = copy_of(rbn);
        assert_int_equal(last_node_in_each_case(rbn, &d), expected);
        assert_int_equal(last_node_in_each_case(copy, &d), expected);
        assert_true(seed % 4 == 0 || info_of(copy).fingerprint == info_of(rbn).fingerprint);
        abot_rbn_destroy(rbn);
        abot_rbn_destroy(copy);
    }
}

/* With its inputs made constant, the network's one fixed point shows the rule's value. */
TEST(the_sat_search_gives_random_rules_their_values) {
    if (!has_solver())
        skip();
    static drawing d;
    static char text[sizeof d.text];
    for (uint64_t seed = 0; seed < 200; seed++) {
        uint64_t expected;
        abot_rbn_destroy(draw_network(&d, INPUTS, seed, &expected));
        int length = sprintf(text, "%s\n", strchr(d.text, 'y'));
        for (int i = 0; i < INPUTS; i++)
            length += sprintf(text + length, "x%d, %d\n", i, (int)(d.inputs[i] & 1));
        abot_rbn *rbn = network_of_text(text);
        abot_rbn_attractors *attractors;
        assert_ok(abot_rbn_attractors_solve(rbn, 1, NULL, NULL, &attractors, &error));
        assert_int_equal(attractor_at(attractors, 0).states[0] & 1, expected & 1);
        abot_rbn_attractors_destroy(attractors);
        abot_rbn_destroy(rbn);
    }
}

/* "y, " and then `opening` so many times, each with the next of `inputs` names for its %d. */
static char *nested_rule(const char *opening, int depth, int inputs) {
    char *text = malloc(16 + (size_t)depth * (strlen(opening) + 2)), *end = stpcpy(text, "y, ");
    for (int i = 0; i < depth; i++)
        end += sprintf(end, opening, i % inputs);
    end = stpcpy(end, "y");
    memset(end, ')', (size_t)depth);
    end[depth] = '\0';
    return text;
}

TEST(deep_nesting_takes_no_stack) {
    for (int inputs = 2; inputs <= INPUTS; inputs += INPUTS - 2) {
        /* With every input at 1, this is y under an odd number of negations. */
        char *text = nested_rule("!(x%d & ", 100001, inputs);
        abot_rbn *rbn = network_of_text(text), *copy = copy_of(rbn);
        abot_rbn_state *running = state_for(copy, 0, 0);
        uint8_t values[INPUTS + 1];
        memset(values, 1, sizeof values);
        assert_ok(abot_rbn_state_set(running, NULL, values, (size_t)inputs + 1, &error));
        for (int step = 0; step < 2; step++) {
            assert_ok(abot_rbn_state_step(running, 1, &error));
            assert_ok(abot_rbn_state_get(running, NULL, values, (size_t)inputs + 1, &error));
            assert_int_equal(values[0], step);
        }
        abot_rbn_state_destroy(running);
        abot_rbn_destroy(rbn);
        abot_rbn_destroy(copy);
        free(text);
    }
}

static void assert_nesting_limit(const char *opening, int limit, const char *words) {
    abot_rbn *rbn;
    char *within = nested_rule(opening, limit, 1), *beyond = nested_rule(opening, limit + 1, 1);
    abot_rbn_destroy(network_of_text(within));
    assert_refused(abot_rbn_parse_bnet(beyond, strlen(beyond), &rbn, &error), ABOT_ERROR_LIMIT,
                   words);
    free(within);
    free(beyond);
}

TEST(the_limits_on_nesting_are_reached_and_stated) {
    assert_nesting_limit("maj(", ABOT_RBN_MAX_NESTING, "column 4007: the nesting of functions");
    assert_nesting_limit("(", ABOT_RBN_MAX_PARENTHESES,
                         "column 1000004: the nesting of parentheses");
}

/* Node 0 is 1 while all 25 are, and the others copy it. */
static abot_rbn *all_of_25(void) {
    char text[1024] = "x0, x0";
    for (int i = 1; i < 25; i++)
        sprintf(text + strlen(text), " & x%d", i);
    for (int i = 1; i < 25; i++)
        sprintf(text + strlen(text), "\nx%d, x0", i);
    return network_of_text(text);
}

TEST(the_exhaustive_search_counts_a_formulas_basins) {
    abot_rbn *rbn = all_of_25();
    abot_rbn_attractors *attractors;
    assert_ok(abot_rbn_attractors_create(rbn, NULL, NULL, &attractors, &error));
    assert_int_equal(attractor_at(attractors, 0).basin, (1 << 25) - 1);
    assert_int_equal(attractor_at(attractors, 1).states[0], (1 << 25) - 1);
    abot_rbn_attractors_destroy(attractors);
    abot_rbn_destroy(rbn);
}

TEST(what_needs_a_table_refuses_a_formula) {
    abot_rbn *rbn = all_of_25();
    const char *words = "too many inputs for the truth table that this needs (got 25, expected 24)";
    double number;
    uint32_t inputs[49];
    assert_refused(abot_rbn_sensitivity(rbn, &number, &error), ABOT_ERROR_LIMIT, words);
    assert_refused(abot_rbn_derrida(rbn, &number, 1, &error), ABOT_ERROR_LIMIT, words);
    assert_refused(abot_rbn_get_tables(rbn, NULL, 0, NULL, 0, (uint8_t[48]){0}, 48, &error),
                   ABOT_ERROR_LIMIT, words);
    assert_ok(abot_rbn_get_tables(rbn, NULL, 0, inputs, COUNT_OF(inputs), NULL, 0, &error));
    assert_int_equal(inputs[24], 24);
    abot_rbn_destroy(rbn);
}

TEST(a_forged_formula_is_refused_or_harmless) {
    static drawing d;
    abot_rbn *rbn = draw_network(&d, 25, 3, &(uint64_t){0}), *forged;
    bytes saved = save_rbn(rbn);
    int refused = 0;
    for (int attempt = 0; attempt < 1000; attempt++) {
        unsigned char *byte = saved.data + saved.size - 5 - abot_random_below(&d.random, 600);
        unsigned char flip = (unsigned char)(1 << attempt % 8);
        *byte ^= flip;
        reseal(saved);
        if (abot_rbn_load(saved.data, saved.size, &forged, &error) == ABOT_OK)
            last_node_in_each_case(forged, &d);
        else
            refused += error.status == ABOT_ERROR_FORMAT;
        abot_rbn_destroy(forged);
        *byte ^= flip;
    }
    assert_in_range(refused, 500, 999);
    free(saved.data);
    abot_rbn_destroy(rbn);
}

RUN_TESTS(T(random_rules_step_save_and_export_as_tables_and_as_formulas),
          T(the_sat_search_gives_random_rules_their_values), T(deep_nesting_takes_no_stack),
          T(the_limits_on_nesting_are_reached_and_stated),
          T(the_exhaustive_search_counts_a_formulas_basins),
          T(what_needs_a_table_refuses_a_formula), T(a_forged_formula_is_refused_or_harmless))
