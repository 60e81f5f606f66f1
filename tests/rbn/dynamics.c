/* Updates on every instruction set, against the plain model. */
#include "support/networks.h"

enum {
    MOST_SIGNALS = 130
};

typedef struct twins {
    abot_rbn_state *state;
    plain_network plain;
    abot_random random;
    uint32_t input_count, output_count, input_nodes[MOST_SIGNALS], output_nodes[MOST_SIGNALS];
    uint64_t inputs[3];
} twins;

static uint32_t any_node(twins *t) {
    return abot_random_below(&t->random, t->plain.nodes);
}

static void overwrite(plain_network *plain, uint32_t node, uint8_t value) {
    if (!plain->clamped[node])
        plain->values[node] = value;
}

static void connect_anew(twins *t) {
    for (uint32_t i = 0; i < t->input_count; i++) {
        t->input_nodes[i] = any_node(t);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (t->input_nodes[earlier] == t->input_nodes[i])
                t->input_nodes[i] = ABOT_RBN_NO_NODE;
    }
    for (uint32_t i = 0; i < t->output_count; i++)
        t->output_nodes[i] = any_node(t);
    assert_ok(abot_rbn_state_connect(t->state, t->input_nodes, t->input_count, t->output_nodes,
                                     t->output_count, &error));
}

static void drive(twins *t, bool new_inputs) {
    for (size_t word = 0; new_inputs && word < 3; word++)
        t->inputs[word] = abot_random_below(&t->random, 4) ? abot_random_bits(&t->random) : 0;
    for (uint32_t i = 0; i < t->input_count; i++)
        if (t->input_nodes[i] != ABOT_RBN_NO_NODE)
            overwrite(&t->plain, t->input_nodes[i], t->inputs[i / 64] >> i % 64 & 1);
    plain_step(&t->plain);

    uint64_t outputs[3] = {0}, expected[3] = {0};
    for (uint32_t i = 0; i < t->output_count; i++)
        expected[i / 64] |= (uint64_t)t->plain.values[t->output_nodes[i]] << i % 64;
    assert_ok(abot_rbn_state_drive(t->state, t->inputs, t->input_count, outputs, t->output_count,
                                   &error));
    assert_memory_equal(outputs, expected, sizeof outputs);
}

static void update_at_random(twins *t) {
    abot_random same = t->random;
    assert_ok(abot_rbn_state_update_random(t->state, &same, 40, &error));
    for (int i = 0; i < 40; i++) {
        uint32_t node = any_node(t);
        t->plain.values[node] = plain_next(&t->plain, node);
    }
}

static void do_something(twins *t) {
    plain_network *plain = &t->plain;
    uint32_t node = any_node(t), choice = abot_random_below(&t->random, 12);
    uint8_t value = abot_random_bits(&t->random) & 1;
    if (choice == 0) {
        assert_ok(abot_rbn_state_clamp(t->state, &node, &value, 1, &error));
        plain->values[node] = value;
        plain->clamped[node] = 1;
    } else if (choice == 1) {
        while (node + 1 < plain->nodes && !plain->clamped[node])
            node++;
        assert_ok(abot_rbn_state_release(t->state, &node, 1, &error));
        plain->clamped[node] = 0;
    } else if (choice == 2) {
        assert_ok(abot_rbn_state_set(t->state, &node, &value, 1, &error));
        overwrite(plain, node, value);
    } else if (choice == 3) {
        assert_ok(abot_rbn_state_step(t->state, 3, &error));
        for (int i = 0; i < 3; i++)
            plain_step(plain);
    } else if (choice == 4) {
        assert_ok(abot_rbn_state_update(t->state, NULL, plain->nodes, &error));
        for (node = 0; node < plain->nodes; node++)
            plain->values[node] = plain_next(plain, node);
    } else if (choice == 5) {
        update_at_random(t);
    } else if (choice == 6) {
        connect_anew(t);
    } else {
        drive(t, value);
    }
}

/* Destroys the network. */
static void assert_acts_as_the_plain_model(abot_rbn *rbn, uint64_t seed, int actions) {
    static const uint32_t signals[] = {24, 2, 64, 64, 0, 1, 65, 130, 1};
    twins t = {.plain = plain_copy(rbn)};
    t.input_count = signals[seed % 9] % (t.plain.nodes + 1);
    t.output_count = signals[(seed + 1) % 9] % (t.plain.nodes + 1);
    t.state = state_for(rbn, t.input_count, t.output_count);
    abot_random_init(&t.random, seed, 0);
    assert_same_values(t.state, &t.plain);
    scramble(t.state, &t.plain, &t.random);
    connect_anew(&t);
    for (int i = 0; i < actions; i++) {
        if (i == actions / 2) {
            abot_rbn_state *copy = state_for(rbn, t.input_count, t.output_count);
            assert_ok(abot_rbn_state_copy(copy, t.state, &error));
            abot_rbn_state_destroy(t.state);
            t.state = copy;
        }
        do_something(&t);
        assert_same_values(t.state, &t.plain);
    }
    abot_rbn_state_destroy(t.state);
    plain_free(&t.plain);
    abot_rbn_destroy(rbn);
}

/* 512 nodes at a bias of 0.5 leave no room to assign their lanes, which tries the kernel's other
 * form. */
TEST(random_networks_act_as_the_plain_model) {
    const abot_rbn_options shapes[] = {
        network_options(500, 3, 0.79, 0), network_options(512, 3, 0.5, 0),
        network_options(513, 3, 0.5, 0),  network_options(512, 2, 0.5, 0),
        network_options(300, 1, 0.5, 0),  network_options(1, 0, 0.5, 0),
        network_options(4, 3, 0.5, 0),    network_options(130, 4, 0.5, 0),
        network_options(70, 9, 0.5, 0)};
    FOR_EACH_ISA(isa)
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++)
        for (uint64_t seed = 0; seed < 9; seed++) {
            abot_rbn_options options = shapes[shape];
            options.isa = (int32_t)isa;
            options.seed = seed;
            options.allow_self_inputs = seed % 2;
            assert_acts_as_the_plain_model(network_from(options), seed, 150);
        }
}

TEST(mixed_in_degrees_act_as_the_plain_model) {
    FOR_EACH_ISA(isa)
    for (uint32_t seed = 0; seed < 40; seed++)
        assert_acts_as_the_plain_model(ragged_network(512 - 12 * seed, 3 + seed % 2 * 4, isa, seed),
                                       seed, 100);
}

/* Nodes that all others read leave few assignments or none, and cut the search for one short. */
TEST(networks_with_hubs_act_as_the_plain_model) {
    static char text[513 * 40];
    const int sizes[] = {64, 200, 511, 512, 513};
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        size_t length = 0;
        for (int i = 0; i < sizes[size]; i++)
            length += (size_t)sprintf(text + length, "x%d, sumis(x0, x%d, x%d, 1)\n", i, i % 3,
                                      (7 * i + 5) % sizes[size]);
        assert_acts_as_the_plain_model(network_of_text(text), size, 100);
    }
}

/* The baseline's switches take 32 words. These nodes fill 8, and each more reader of node 0 one. */
TEST(networks_on_both_sides_of_the_switches_capacity_act_as_the_plain_model) {
    static uint32_t in_degrees[512], inputs[2 * 512];
    static uint8_t entries[4 * 512];
    for (uint32_t readers = 23; readers <= 34; readers++) {
        abot_rbn_tables tables = {sizeof tables,     512,
                                  ABOT_ISA_BASELINE, .in_degrees = in_degrees,
                                  .inputs = inputs,  .entries = entries};
        for (uint32_t node = 0; node < 512; node++) {
            in_degrees[node] = node < readers - 1 ? 2 : 1;
            inputs[tables.input_count++] = (node + 1) % 512;
            if (in_degrees[node] == 2)
                inputs[tables.input_count++] = 0;
            for (uint32_t i = 0; i < 2 * in_degrees[node]; i++)
                entries[tables.entry_count++] = (i ^ i >> 1) & 1;
        }
        abot_rbn *rbn;
        size_t size;
        assert_ok(abot_rbn_create_from_tables(&tables, &rbn, &error));
        assert_ok(abot_rbn_state_size(rbn, 0, 0, &size, &error));
        assert_int_equal(size < 512, readers <= 25); /* a bit a node, or a byte */
        assert_acts_as_the_plain_model(rbn, 0, 100);
    }
}

TEST(networks_on_both_sides_of_16_bit_indices_act_as_the_plain_model) {
    for (uint32_t nodes = 65536; nodes <= 65537; nodes++) {
        for (uint32_t in_degree = 2; in_degree <= 4; in_degree++)
            assert_acts_as_the_plain_model(network_from(network_options(nodes, in_degree, 0.5, 1)),
                                           0, 6);
        assert_acts_as_the_plain_model(ragged_network(nodes, 4, ABOT_ISA_AUTO, 1), 0, 6);
    }
}

TEST(rule_90_draws_pascals_triangle) {
    enum {
        CELLS = 401,
        MIDDLE = 200
    };
    static char text[CELLS * 48];
    size_t length = 0;
    for (int i = 0; i < CELLS; i++)
        length += (size_t)sprintf(text + length, "c%d, sumis(c%d, c%d, 1)\n", i,
                                  (i + CELLS - 1) % CELLS, (i + 1) % CELLS);
    abot_rbn *rbn = network_of_text(text);
    abot_rbn_state *ring = state_for(rbn, 0, 0);
    assert_ok(abot_rbn_state_set(ring, &(uint32_t){MIDDLE}, &(uint8_t){1}, 1, &error));
    for (int row = 0; row < MIDDLE; row++) {
        uint8_t cells[CELLS], expected[CELLS] = {0};
        for (int k = 0; k <= row; k++)
            expected[MIDDLE - row + 2 * k] = (row & k) == k; /* Lucas's theorem */
        assert_ok(abot_rbn_state_get(ring, NULL, cells, CELLS, &error));
        assert_memory_equal(cells, expected, CELLS);
        assert_ok(abot_rbn_state_step(ring, 1, &error));
    }
    abot_rbn_state_destroy(ring);
    abot_rbn_destroy(rbn);
}

TEST(a_refused_call_changes_nothing) {
    abot_rbn *rbn = network_of_text("a, b\nb, a\nc, a & b");
    abot_rbn_state *s = state_for(rbn, 2, 1), *other = state_for(rbn, 0, 0);
    const abot_status bad = ABOT_ERROR_ARGUMENT;
    uint8_t ones[] = {1, 1, 1}, values[3];
    uint64_t inputs = 3, outputs;
    assert_refused(abot_rbn_state_set(s, (uint32_t[]){0, 3}, ones, 2, &error), bad, "nodes[1]");
    assert_refused(abot_rbn_state_set(s, NULL, ones, 2, &error), bad, "got 2, expected 3");
    assert_refused(abot_rbn_state_clamp(s, NULL, (uint8_t[]){1, 1, 2}, 3, &error), bad,
                   "values[2]");
    assert_refused(abot_rbn_state_update(s, (uint32_t[]){9}, 1, &error), bad, "is not a node");
    assert_refused(abot_rbn_state_update_random(s, &(abot_random){{0}}, 1, &error), bad, "started");
    assert_refused(abot_rbn_state_connect(s, (uint32_t[]){1, 1}, 2, (uint32_t[]){2}, 1, &error),
                   bad, "input_nodes[1] is another input's node");
    assert_refused(abot_rbn_state_connect(s, (uint32_t[]){0, 1}, 2, (uint32_t[]){3}, 1, &error),
                   bad, "output_nodes[0]");
    assert_refused(abot_rbn_state_drive(s, &inputs, 3, &outputs, 1, &error), bad, "input_count");
    assert_refused(abot_rbn_state_drive(s, &inputs, 2, NULL, 1, &error), bad, "outputs");
    assert_refused(abot_rbn_state_copy(s, other, &error), bad, "as many inputs");

    assert_ok(abot_rbn_state_drive(s, &inputs, 2, &outputs, 1, &error));
    assert_ok(abot_rbn_state_get(s, NULL, values, 3, &error));
    assert_memory_equal(values, (uint8_t[3]){0}, 3);
    abot_rbn_state_destroy(s);
    abot_rbn_state_destroy(other);
    abot_rbn_destroy(rbn);
}

RUN_TESTS(T(random_networks_act_as_the_plain_model), T(mixed_in_degrees_act_as_the_plain_model),
          T(networks_with_hubs_act_as_the_plain_model),
          T(networks_on_both_sides_of_the_switches_capacity_act_as_the_plain_model),
          T(networks_on_both_sides_of_16_bit_indices_act_as_the_plain_model),
          T(rule_90_draws_pascals_triangle), T(a_refused_call_changes_nothing))
