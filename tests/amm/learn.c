/* Counting, splitting, running out of room, and snapshots. */
#include "helpers.h"

TEST(a_short_stream_by_hand) {
    abot_amm *amm = model_of("AABBBAAAACBA");
    abot_amm_state a = state_of(amm, 0);
    assert_true(a.history[0] == 'A' && a.entries == 3 && a.visits == 2);
    assert_same(a.mean, 3);
    assert_same(a.variance, 2);
    assert_near(a.stay, 2.0 / 3, 1e-15);
    assert_near(a.share, 6.0 / 11, 1e-15);
    abot_amm_link link = link_of(amm, 0, (uint64_t[]){'B'}, 1);
    assert_true(link.to == 1 && link.count == 1 && link.total == 3 && link.squares == 9);
    assert_same(link.probability, 0.5);
    link = link_of(amm, 0, (uint64_t[]){'B', 'A'}, 2);
    assert_true(link.to == 0 && link.count == 1 && link.total == 4 && link.probability == 1);
    assert_true(link_of(amm, 0, (uint64_t[]){'Z'}, 1).to == ABOT_AMM_NO_STATE);
    abot_amm_destroy(amm);
}

TEST(a_state_never_left_has_unknown_transitions) {
    abot_amm *amm = model_of("AAB");
    double chances[2];
    assert_refused(abot_amm_predict(amm, 1, chances, 2, &error), ABOT_ERROR_STATE, "unknown");
    assert_ok(abot_amm_predict(amm, 0, chances, 2, &error));
    assert_true(chances[0] == 0 && chances[1] == 1);
    abot_amm_state b = state_of(amm, 1);
    assert_true(b.mean == 0 && b.variance == 0 && b.stay == 0 && b.share == 0);
    assert_ok(abot_amm_interrupt(amm, &error));
    assert_ok(abot_amm_update(amm, 'A', 1, &error));
    assert_int_equal(link_of(amm, 1, (uint64_t[]){'A'}, 1).count, 0);
    abot_amm_destroy(amm);
}

TEST(ticks_and_events_give_one_model) {
    abot_amm *ticks = model_of("AABBBAC"), *events = model_of("");
    assert_ok(abot_amm_update_many(events, (uint64_t[]){'A', 'B', 'A', 'C'}, (double[]){2, 3, 1, 1},
                                   4, &error));
    assert_same_bytes(save_amm(ticks), save_amm(events));
    abot_amm_destroy(ticks);
    abot_amm_destroy(events);
}

/* After X Y comes C or D, by whether A or B came before them. No pair shows that. */
TEST(exactly_the_hidden_states_are_found) {
    abot_amm *amm = model_of("");
    abot_random random;
    abot_random_init(&random, 1, 0);
    for (int i = 0; i < 500; i++)
        for (const char *c = abot_random_below(&random, 2) ? "SAXYC" : "SBXYD"; *c; c++)
            assert_ok(abot_amm_update(amm, (uint64_t)*c, 1, &error));
    int in_use = 0;
    for (uint32_t i = 0; i < stats_of(amm).state_count; i++) {
        double chance = link_of(amm, i, (uint64_t[]){'C'}, 1).probability;
        assert_true(chance == 0 || chance == 1);
        in_use += state_of(amm, i).entries > 0;
    }
    assert_int_equal(in_use, 7 + 2);
    abot_amm_destroy(amm);
}

TEST(higher_orders_predict_as_well_as_the_truth) {
    enum {
        HELD_OUT = 20000
    };
    static uint64_t held_out[HELD_OUT];
    for (uint32_t order = 2; order <= 3; order++) {
        double worst = 0;
        for (uint64_t seed = 0; seed < 20; seed++) {
            source s = random_source(order, seed);
            abot_amm *amm = model_of("");
            teach(amm, &s, 20000, 1);
            held_out[0] = draw_symbol(&s);
            s.log_likelihood = 0;
            for (int i = 1; i < HELD_OUT; i++)
                held_out[i] = draw_symbol(&s);
            double ours;
            assert_ok(abot_amm_log_likelihood(amm, held_out, HELD_OUT, &ours, &error));
            worst = fmax(worst, fabs(ours / s.log_likelihood - 1));
            for (uint32_t i = 0; i < stats_of(amm).state_count; i++)
                assert_true(state_of(amm, i).depth <= order);
            abot_amm_destroy(amm);
        }
        printf("order %u: at worst %.2f%% from the true log-likelihood\n", order, 100 * worst);
        assert_true(worst < 0.02);
    }
}

/* Each visit is given to the deepest state that fits, and counted afresh. */
TEST(split_states_hold_what_brute_force_counts) {
    enum {
        VISITS = 3000
    };
    uint64_t symbols[VISITS];
    source s = random_source(3, 7);
    abot_amm *amm = model_of("");
    for (int i = 0; i < VISITS; i++)
        assert_ok(abot_amm_update(amm, symbols[i] = draw_symbol(&s), i % 7, &error));
    uint32_t count = stats_of(amm).state_count, previous = 0;
    assert_true(count > 10);
    double taken[64][4] = {{0}}, dwelt[64] = {0};
    for (uint32_t i = 0; i < VISITS - 1; i++) {
        uint32_t best = 0, deepest = 0;
        for (uint32_t k = 0; k < count; k++) {
            abot_amm_state each = state_of(amm, k);
            bool fits = each.depth > deepest && each.depth <= i + 1;
            for (uint32_t back = 0; fits && back < each.depth; back++)
                fits = each.history[back] == symbols[i - back];
            best = fits ? k : best;
            deepest = fits ? each.depth : deepest;
        }
        assert_true(i == 0 || link_of(amm, previous, &symbols[i], 1).to == best);
        taken[best][symbols[i + 1]]++;
        dwelt[previous = best] += i % 7;
    }
    for (uint32_t k = 0; k < count; k++) {
        assert_near(state_of(amm, k).mean * (double)state_of(amm, k).visits, dwelt[k], 1e-9);
        for (uint64_t next = 0; next < 4; next++)
            assert_same((double)link_of(amm, k, &next, 1).count, taken[k][next]);
    }
    abot_amm_destroy(amm);
}

/* SPLIT_RUNS raises the number of runs. */
TEST(first_order_sources_stay_whole) {
    const char *asked = getenv("SPLIT_RUNS");
    long runs = asked ? strtol(asked, NULL, 10) : 10, split = 0;
    for (long run = 0; run < runs; run++) {
        source s = random_source(1, (uint64_t)run);
        abot_amm *amm = model_of("");
        for (int i = 0; i < 1000000; i++)
            abot_amm_update(amm, draw_symbol(&s), 1, NULL);
        split += stats_of(amm).state_count > 4;
        abot_amm_destroy(amm);
    }
    printf("%ld of %ld runs split\n", split, runs);
    assert_true(20 * split <= runs);
}

TEST(a_full_model_still_counts_pairs) {
    abot_amm *whole = model_with(amm_options(1));
    source same = random_source(3, 1);
    teach(whole, &same, 5000, 1);
    for (uint32_t contexts = 0; contexts < 200; contexts += 13) {
        abot_amm_options options = amm_options(3);
        options.max_symbols = 4;
        options.max_splits = 3;
        options.max_contexts = contexts;
        abot_amm *amm = model_with(options);
        source s = random_source(3, 1);
        teach(amm, &s, 5000, 1);
        assert_true(stats_of(amm).full && stats_of(amm).state_count <= 7);
        abot_amm_difference difference = {.struct_size = sizeof difference};
        assert_ok(abot_amm_compare(amm, whole, &difference, &error));
        assert_near(difference.p_value, 1, 1e-9);

        bytes before = save_amm(amm);
        assert_refused(abot_amm_update(amm, 9, 1, &error), ABOT_ERROR_LIMIT, "max_symbols");
        assert_refused(abot_amm_update_many(amm, (uint64_t[]){0, 1, 9}, NULL, 3, &error),
                       ABOT_ERROR_LIMIT, "max_symbols");
        assert_refused(abot_amm_update(amm, 0, NAN, &error), ABOT_ERROR_ARGUMENT, "finite");
        assert_refused(abot_amm_update(amm, 0, -1, &error), ABOT_ERROR_ARGUMENT, "negative");
        assert_same_bytes(before, save_amm(amm));
        abot_amm_destroy(amm);
    }
    abot_amm_destroy(whole);
}

static abot_amm *small_model(void) {
    abot_amm_options options = amm_options(2);
    options.max_symbols = 4;
    options.max_contexts = 16;
    abot_amm *amm = model_with(options);
    for (int i = 0; i < 400; i++)
        assert_ok(abot_amm_update(amm, (uint64_t) "ABCB"[i % 4], 1 + i % 3, &error));
    return amm;
}

TEST(resuming_changes_nothing) {
    source s = random_source(3, 2);
    abot_amm *amm = model_of(""), *resumed;
    teach(amm, &s, 700, 1);
    assert_ok(abot_amm_save_file(amm, "model", &error));
    assert_ok(abot_amm_load_file("model", &resumed, &error));
    source twin = s;
    teach(amm, &s, 5000, 1);
    teach(resumed, &twin, 5000, 1);
    assert_same_bytes(save_amm(amm), save_amm(resumed));
    abot_amm_destroy(amm);
    abot_amm_destroy(resumed);

    amm = small_model();
    assert_ok(abot_amm_load_file(FIXTURES "/amm-1.abot", &resumed, &error));
    assert_int_equal(stats_of(resumed).state_count, 4);
    assert_same_bytes(save_amm(amm), save_amm(resumed));
    abot_amm_destroy(amm);
    abot_amm_destroy(resumed);
}

TEST(damaged_snapshots_are_refused_and_forged_ones_are_safe) {
    abot_amm *amm = small_model();
    bytes saved = save_amm(amm);
    abot_amm_destroy(amm);
    for (size_t i = 0; i < saved.size; i++) {
        assert_true(abot_amm_load(saved.data, i, &amm, &error) < 0 && !amm);
        for (unsigned flip = 1; flip < 256; flip *= 8) {
            saved.data[i] ^= (unsigned char)flip;
            assert_true(abot_amm_load(saved.data, saved.size, &amm, &error) < 0 && !amm);
            reseal(saved);
            if (abot_amm_load(saved.data, saved.size, &amm, &error) == ABOT_OK) {
                for (int k = 0; k < 60; k++)
                    abot_amm_update(amm, (uint64_t) "ABCBAC"[k % 6], 1, NULL);
                double means[64], variances[64];
                size_t states = stats_of(amm).state_count;
                assert_ok(abot_amm_first_passage(amm, 'A', means, variances, states, &error));
                abot_amm_destroy(amm);
            }
            saved.data[i] ^= (unsigned char)(i + 4 < saved.size ? flip : 0);
            reseal(saved);
        }
    }
    free(saved.data);
}

RUN_TESTS(T(a_short_stream_by_hand), T(a_state_never_left_has_unknown_transitions),
          T(ticks_and_events_give_one_model), T(exactly_the_hidden_states_are_found),
          T(higher_orders_predict_as_well_as_the_truth),
          T(split_states_hold_what_brute_force_counts), T(first_order_sources_stay_whole),
          T(a_full_model_still_counts_pairs), T(resuming_changes_nothing),
          T(damaged_snapshots_are_refused_and_forged_ones_are_safe))
