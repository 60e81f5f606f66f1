/* Attractors, against brute force, closed forms and BoolNet's answers for published models. */
#include "support/networks.h"

static abot_rbn_attractors *attractors_of(const abot_rbn *rbn) {
    abot_rbn_attractors *attractors;
    assert_ok(abot_rbn_attractors_create(rbn, NULL, NULL, &attractors, &error));
    return attractors;
}

/* `expected` is "length/basin" for each. Destroys the network. */
static void assert_attractors(abot_rbn *rbn, const char *expected) {
    abot_rbn_attractors *attractors = attractors_of(rbn);
    char text[256] = "";
    for (uint32_t i = 0; i < abot_rbn_attractors_count(attractors); i++) {
        abot_rbn_attractor a = attractor_at(attractors, i);
        snprintf(text + strlen(text), sizeof text - strlen(text), " %u/%u", a.length,
                 (unsigned)a.basin);
    }
    assert_string_equal(text + 1, expected);
    abot_rbn_attractors_destroy(attractors);
    abot_rbn_destroy(rbn);
}

/*
 * By doubling: after N rounds `far` is 2^N steps on, so on the cycle, and `lowest` is the lowest
 * state on the way. Gives each basin's size at its cycle's lowest state.
 */
static uint32_t *brute_force_basins(plain_network *plain) {
    size_t total = (size_t)1 << plain->nodes;
    uint32_t *far = calloc(4 * total, sizeof *far), *lowest = far + total, *both = lowest + total;
    for (uint32_t s = 0; s < total; s++) {
        far[s] = plain_successor(plain, s);
        lowest[s] = s;
    }
    for (uint32_t round = 0; round < plain->nodes; round++) {
        for (size_t s = 0; s < total; s++) {
            both[s] = far[far[s]];
            both[total + s] = lowest[s] < lowest[far[s]] ? lowest[s] : lowest[far[s]];
        }
        memcpy(far, both, 2 * total * sizeof *far);
    }
    uint32_t *basins = calloc(total, sizeof *basins);
    for (size_t s = 0; s < total; s++)
        basins[lowest[far[s]]]++;
    free(far);
    return basins;
}

static void assert_is_a_cycle(abot_rbn_attractor a, plain_network *plain) {
    for (uint32_t i = 0; i < a.length; i++) {
        assert_int_equal(plain_successor(plain, a.states[i]), a.states[(i + 1) % a.length]);
        assert_true(i == 0 || a.states[i] > a.states[0]);
    }
}

/* Destroys the network. */
static void assert_as_brute_force(abot_rbn *rbn) {
    plain_network plain = plain_copy(rbn);
    uint32_t *basins = brute_force_basins(&plain);
    abot_rbn_attractors *attractors = attractors_of(rbn);
    uint64_t covered = 0;
    for (uint32_t i = 0; i < abot_rbn_attractors_count(attractors); i++) {
        abot_rbn_attractor a = attractor_at(attractors, i);
        abot_rbn_attractor before = attractor_at(attractors, i ? i - 1 : 0);
        assert_is_a_cycle(a, &plain);
        assert_int_equal(a.basin, basins[a.states[0]]);
        assert_true(i == 0 || before.basin > a.basin ||
                    (before.basin == a.basin && before.states[0] < a.states[0]));
        covered += a.basin;
    }
    assert_int_equal(covered, (uint64_t)1 << plain.nodes);
    free(basins);
    abot_rbn_attractors_destroy(attractors);
    plain_free(&plain);
    abot_rbn_destroy(rbn);
}

TEST(random_networks_agree_with_brute_force) {
    for (uint32_t nodes = 1; nodes <= 14; nodes++)
        for (uint32_t k = 0; k <= nodes; k += 1 + k / 3) {
            abot_rbn_options options = network_options(nodes, k, 0.5, nodes);
            options.allow_self_inputs = 1;
            assert_as_brute_force(network_from(options));
            assert_as_brute_force(ragged_network(nodes, k, ABOT_ISA_AUTO, nodes));
        }
    assert_as_brute_force(network_from(network_options(16, 15, 0.5, 1)));
    assert_as_brute_force(ragged_network(16, 16, ABOT_ISA_AUTO, 1));
}

TEST(shift_registers_have_their_known_cycles) {
    /* x^21 + x^19 + 1 is primitive. */
    assert_attractors(shift_register(21, "sumis(x20, x18, 1)"), "2097151/2097151 1/1");
    assert_attractors(shift_register(23, "x22 | x21 | !x22"), "1/8388608");

    /* There are 7,712 binary necklaces of 17 beads. */
    abot_rbn *ring = shift_register(17, "x16");
    abot_rbn_attractors *necklaces = attractors_of(ring);
    assert_int_equal(abot_rbn_attractors_count(necklaces), 7712);
    abot_rbn_attractor past = {sizeof past};
    assert_refused(abot_rbn_attractors_get(necklaces, 7712, &past, &error), ABOT_ERROR_ARGUMENT,
                   "index");
    abot_rbn_attractors_destroy(necklaces);
    abot_rbn_destroy(ring);
}

TEST(a_constant_gives_one_attractor_and_survives_saving) {
    abot_rbn *rbns[3] = {network_of_text("x, 1\ny, x\nz, y\n")};
    assert_ok(abot_rbn_write_bnet(rbns[0], "chain.bnet", &error));
    assert_ok(abot_rbn_read_bnet("chain.bnet", &rbns[1], &error));
    assert_ok(abot_rbn_save_file(rbns[0], "chain.abot", &error));
    assert_ok(abot_rbn_load_file("chain.abot", &rbns[2], &error));
    for (size_t i = 0; i < 3; i++) {
        abot_rbn_attractors *attractors = attractors_of(rbns[i]);
        assert_int_equal(attractor_at(attractors, 0).states[0], 7);
        abot_rbn_attractors_destroy(attractors);
        assert_attractors(rbns[i], "1/8");
    }
}

TEST(published_models_have_boolnets_attractors) {
    const char *models[][2] = {{"bnet/xiao_wnt5a.bnet", "1/60 1/48 1/16 1/4"},
                               {"bnet/raf.bnet", "2/4 1/4"},
                               {"bnet/arellano_rootstem.bnet", "1/256 1/160 1/54 1/42"},
                               {"bnet/faure_cellcycle.bnet", "7/512 1/512"},
                               {"bnet/boolnet_cellcycle.bnet", "7/512 1/512"},
                               {"bnet/tournier_apoptosis.bnet", "1/2040 7/1464 5/584 1/8"}};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        abot_rbn *rbn;
        assert_ok(abot_rbn_read_bnet(outside_file(models[i][0]), &rbn, &error));
        assert_ok(abot_rbn_write_bnet(rbn, "again.bnet", &error));
        assert_attractors(rbn, models[i][1]);
        assert_ok(abot_rbn_read_bnet("again.bnet", &rbn, &error));
        assert_attractors(rbn, models[i][1]);
    }
}

static int cancel_third(void *context, uint64_t done, uint64_t total) {
    assert_true(done <= total);
    return ++*(int *)context == 3;
}

TEST(too_many_nodes_are_refused_and_a_search_can_be_cancelled) {
    abot_rbn *large = shift_register(100, "sumis(x99, x62, 1)");
    abot_rbn *one_cycle = shift_register(22, "sumis(x21, x20, 1)");
    abot_rbn_attractors *attractors;
    assert_refused(abot_rbn_attractors_create(large, NULL, NULL, &attractors, &error),
                   ABOT_ERROR_LIMIT, "exhaustive search (got 100, expected 28)");
    int calls = 0;
    assert_refused(abot_rbn_attractors_create(one_cycle, cancel_third, &calls, &attractors, &error),
                   ABOT_CANCELLED, "cancelled");
    assert_true(calls == 3 && !attractors);

    abot_rbn_state *endless = state_for(large, 0, 0);
    plain_network plain = plain_copy(large);
    abot_random random;
    abot_random_init(&random, 1, 0);
    scramble(endless, &plain, &random);
    uint64_t transient, length;
    calls = 0;
    assert_refused(abot_rbn_state_settle(endless, UINT64_MAX, cancel_third, &calls, &transient,
                                         &length, &error),
                   ABOT_CANCELLED, "cancelled");
    assert_same_values(endless, &plain);
    plain_free(&plain);
    abot_rbn_state_destroy(endless);
    abot_rbn_destroy(large);
    abot_rbn_destroy(one_cycle);
}

static void assert_settles_as_a_logged_walk(const abot_rbn *rbn, uint32_t seed) {
    plain_network plain = plain_copy(rbn);
    abot_rbn_state *walker = state_for(rbn, 0, 0);
    abot_random random;
    abot_random_init(&random, seed, 0);
    scramble(walker, &plain, &random);
    plain.clamped[0] = seed % 2;
    assert_ok(abot_rbn_state_clamp(walker, (uint32_t[]){0}, plain.values, seed % 2, &error));

    uint32_t seen_at[1 << 12] = {0}, now = 0, steps = 0;
    for (uint32_t node = 0; node < plain.nodes; node++)
        now |= (uint32_t)plain.values[node] << node;
    for (; !seen_at[now]; now = plain_successor(&plain, now))
        seen_at[now] = ++steps;
    plain_successor(&plain, now); /* for its side effect: the values become `now` */

    uint64_t transient, length;
    if (steps > 1)
        assert_refused(
            abot_rbn_state_settle(walker, steps - 1, NULL, NULL, &transient, &length, &error),
            ABOT_ERROR_LIMIT, "max_steps");
    assert_ok(abot_rbn_state_settle(walker, steps, NULL, NULL, &transient, &length, &error));
    assert_int_equal(transient, seen_at[now] - 1);
    assert_int_equal(transient + length, steps);
    assert_same_values(walker, &plain);
    abot_rbn_state_destroy(walker);
    plain_free(&plain);
}

TEST(a_state_settles_where_its_walk_first_repeats) {
    FOR_EACH_ISA(isa)
    for (uint32_t seed = 0; seed < 150; seed++) {
        abot_rbn_options options = network_options(12, 1 + seed % 5, 0.5, seed);
        options.isa = (int32_t)isa;
        abot_rbn *rbn = network_from(options);
        assert_settles_as_a_logged_walk(rbn, seed);
        abot_rbn_destroy(rbn);
    }
}

RUN_TESTS(T(random_networks_agree_with_brute_force), T(shift_registers_have_their_known_cycles),
          T(a_constant_gives_one_attractor_and_survives_saving),
          T(published_models_have_boolnets_attractors),
          T(too_many_nodes_are_refused_and_a_search_can_be_cancelled),
          T(a_state_settles_where_its_walk_first_repeats))
