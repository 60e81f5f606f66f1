/* Random networks, networks from tables, and their memory. */
#include "support/networks.h"

TEST(the_critical_bias_solves_2kp_times_1_less_p_equals_1) {
    double bias;
    for (uint32_t k = 2; k < 40; k++) {
        assert_ok(abot_rbn_critical_bias(k, &bias, &error));
        assert_near(2 * k * bias * (1 - bias), 1, 1e-13);
        assert_true(bias >= 0.5);
    }
    assert_ok(abot_rbn_critical_bias(3, &bias, &error));
    assert_near(bias, 0.79, 0.002);
    assert_refused(abot_rbn_critical_bias(1, &bias, &error), ABOT_ERROR_ARGUMENT, "at least 2");
}

static size_t count_self_inputs(const plain_network *plain, uint32_t in_degree) {
    size_t count = 0;
    for (size_t i = 0; i < (size_t)plain->nodes * in_degree; i++) {
        count += plain->inputs[i] == i / in_degree;
        for (size_t earlier = i - i % in_degree; earlier < i; earlier++)
            assert_int_not_equal(plain->inputs[earlier], plain->inputs[i]);
    }
    return count;
}

TEST(inputs_are_distinct_and_a_node_reads_itself_only_if_allowed) {
    for (uint32_t allowed = 0; allowed < 2; allowed++) {
        abot_rbn_options options = network_options(8, 7 + allowed, 0.5, 1);
        options.allow_self_inputs = allowed;
        abot_rbn *rbn = network_from(options);
        plain_network plain = plain_copy(rbn);
        assert_int_equal(count_self_inputs(&plain, options.in_degree), 8 * allowed);
        plain_free(&plain);
        abot_rbn_destroy(rbn);
        options.in_degree++;
        assert_refused(abot_rbn_create(&options, &rbn, &error), ABOT_ERROR_ARGUMENT, "choose from");
        assert_null(rbn);
    }
}

static double share_of_ones(const uint8_t *entries, size_t count) {
    size_t ones = 0;
    for (size_t i = 0; i < count; i++)
        ones += entries[i];
    return (double)ones / (double)count;
}

TEST(entries_follow_their_biases_and_inputs_are_uniform) {
    abot_rbn_options options = network_options(20000, 3, 0.79, 2);
    options.output_count = 10000;
    options.output_bias = 0.3;
    abot_rbn *rbn = network_from(options);
    plain_network plain = plain_copy(rbn);
    assert_near(share_of_ones(plain.entries, 80000), 0.3, 0.007);
    assert_near(share_of_ones(plain.entries + 80000, 80000), 0.79, 0.007);

    /* Readers of a node are then Poisson, and e^-3 of the nodes have none. */
    for (size_t i = 0; i < 60000; i++)
        plain.values[plain.inputs[i]] = 1;
    assert_near(share_of_ones(plain.values, 20000), 1 - exp(-3), 0.006);
    plain_free(&plain);
    abot_rbn_destroy(rbn);
}

/* Saved couplings depend on it: release 0.2 gave this fingerprint. */
TEST(a_seed_stands_for_its_network_for_good) {
    const uint64_t fingerprint = 0x093029702734587d;
    FOR_EACH_ISA(isa) {
        abot_rbn_options options = network_options(500, 3, 0.79, 1);
        options.isa = (int32_t)isa;
        abot_rbn *rbn = network_from(options);
        assert_int_equal(info_of(rbn).fingerprint, fingerprint);
        assert_int_equal(info_of(rbn).isa, isa);
        abot_rbn_destroy(rbn);
    }
    abot_rbn *other = network_from(network_options(500, 3, 0.79, 2));
    assert_int_not_equal(info_of(other).fingerprint, fingerprint);
    abot_rbn_destroy(other);
}

#define assert_option_refused(field, value, status, words)                                         \
    do {                                                                                           \
        abot_rbn_options options = network_options(500, 3, 0.79, 0);                               \
        options.field = value;                                                                     \
        assert_refused(abot_rbn_size(&options, &(size_t){0}, &error), status, words);              \
    } while (0)

TEST(bad_options_are_named) {
    assert_option_refused(node_count, 0, ABOT_ERROR_ARGUMENT, "node_count");
    assert_option_refused(node_count, UINT32_MAX, ABOT_ERROR_LIMIT, "expected 100000000");
    assert_option_refused(in_degree, 30, ABOT_ERROR_LIMIT, "got 30, expected 24");
    assert_option_refused(bias, NAN, ABOT_ERROR_ARGUMENT, "bias must be from 0 to 1");
    assert_option_refused(output_bias, 1.5, ABOT_ERROR_ARGUMENT, "output_bias");
    assert_option_refused(output_count, 501, ABOT_ERROR_ARGUMENT, "output_count");
    assert_option_refused(allow_self_inputs, 2, ABOT_ERROR_LIMIT, "allow_self_inputs");
    assert_option_refused(isa, 9, ABOT_ERROR_ARGUMENT, "isa");
    assert_option_refused(struct_size, 0, ABOT_ERROR_ARGUMENT, "struct_size");
    abot_rbn_options huge = network_options(1000, 24, 0.5, 0);
    assert_refused(abot_rbn_size(&huge, &(size_t){0}, &error), ABOT_ERROR_LIMIT, "tables' size");
}

/* on = 1; gate = on and not lamp; lamp = not gate. */
static const uint32_t in_degrees[] = {0, 2, 1}, inputs[] = {0, 2, 1};
static const uint8_t entries[] = {1, 0, 0, 1, 0, 1, 0};
static const char *const names[] = {"on", "gate", "lamp"};
static const abot_rbn_tables lamp = {sizeof lamp, 3,      .input_count = 3, .entry_count = 7,
                                     in_degrees,  inputs, entries,          names};

TEST(tables_come_back_as_given_with_the_first_input_highest) {
    static _Alignas(ABOT_ALIGNMENT) char memory[8192];
    abot_rbn *rbn, *parsed = network_of_text("on, 1\ngate, on & !lamp\nlamp, !gate");
    size_t size;
    assert_ok(abot_rbn_size_from_tables(&lamp, &size, &error));
    assert_refused(abot_rbn_init_from_tables(memory, size - 1, &lamp, &rbn, &error),
                   ABOT_ERROR_MEMORY, "too few bytes");
    assert_ok(abot_rbn_init_from_tables(memory, size, &lamp, &rbn, &error));
    abot_rbn_destroy(rbn);

    plain_network plain = plain_copy(rbn);
    assert_memory_equal(plain.in_degrees, in_degrees, sizeof in_degrees);
    assert_memory_equal(plain.inputs, inputs, sizeof inputs);
    assert_memory_equal(plain.entries, entries, sizeof entries);
    assert_string_equal(abot_rbn_node_name(rbn, 2), "lamp");
    assert_null(abot_rbn_node_name(rbn, 3));
    assert_same_bytes(save_rbn(rbn), save_rbn(parsed));
    assert_refused(abot_rbn_get_tables(rbn, NULL, 0, NULL, 0, plain.entries, 6, &error),
                   ABOT_ERROR_ARGUMENT, "got 6, expected 7");
    plain_free(&plain);
    abot_rbn_destroy(parsed);
}

#define assert_tables_refused(field, value, words)                                                 \
    do {                                                                                           \
        abot_rbn_tables tables = lamp;                                                             \
        tables.field = value;                                                                      \
        assert_refused(abot_rbn_size_from_tables(&tables, &(size_t){0}, &error),                   \
                       ABOT_ERROR_ARGUMENT, words);                                                \
    } while (0)

TEST(bad_tables_are_named) {
    assert_tables_refused(inputs, ((uint32_t[]){0, 3, 1}), "inputs[1] is not a node");
    assert_tables_refused(inputs, ((uint32_t[]){2, 2, 1}), "inputs[1] repeats");
    assert_tables_refused(entries, ((uint8_t[]){1, 0, 0, 2, 0, 1, 0}), "entries[3] must be 0 or 1");
    assert_tables_refused(names, ((const char *[]){"a", "", "c"}), "names[1]");
    assert_tables_refused(entry_count, 8, "got 8, expected 7");
    assert_tables_refused(input_count, 2, "input_count");
    assert_tables_refused(entries, NULL, "entries must not be NULL");
    abot_rbn_tables wide = lamp;
    wide.in_degrees = (uint32_t[]){0, 30, 1};
    assert_refused(abot_rbn_size_from_tables(&wide, &(size_t){0}, &error), ABOT_ERROR_LIMIT,
                   "in_degrees[1] is above its limit (got 30, expected 24)");
}

TEST(a_million_nodes_take_16_bytes_each_and_step_as_they_should) {
    abot_rbn_options options = network_options(1000000, 3, 0.79, 3);
    size_t network_size, state_size;
    abot_rbn *rbn = network_from(options);
    assert_ok(abot_rbn_size(&options, &network_size, &error));
    assert_ok(abot_rbn_state_size(rbn, 0, 0, &state_size, &error));
    assert_true(network_size + state_size < 16000000);

    abot_rbn_state *running = state_for(rbn, 0, 0);
    plain_network plain = plain_copy(rbn);
    assert_ok(abot_rbn_state_step(running, 3, &error));
    for (int i = 0; i < 3; i++)
        plain_step(&plain);
    assert_same_values(running, &plain);
    plain_free(&plain);
    abot_rbn_state_destroy(running);
    abot_rbn_destroy(rbn);
}

RUN_TESTS(T(the_critical_bias_solves_2kp_times_1_less_p_equals_1),
          T(inputs_are_distinct_and_a_node_reads_itself_only_if_allowed),
          T(entries_follow_their_biases_and_inputs_are_uniform),
          T(a_seed_stands_for_its_network_for_good), T(bad_options_are_named),
          T(tables_come_back_as_given_with_the_first_input_highest), T(bad_tables_are_named),
          T(a_million_nodes_take_16_bytes_each_and_step_as_they_should))
