/* Sensitivity and Derrida curves, against brute force and the annealed closed form. */
#include "support/networks.h"

enum {
    NODES = 9,
    STATES = 1 << NODES
};

TEST(the_curve_is_the_mean_over_all_pairs_of_states) {
    for (uint32_t most_inputs = 0; most_inputs <= NODES; most_inputs++) {
        abot_rbn *rbn = ragged_network(NODES, most_inputs, ABOT_ISA_AUTO, most_inputs);
        plain_network plain = plain_copy(rbn);
        uint32_t next[STATES];
        double sums[NODES + 1] = {0}, pairs[NODES + 1] = {0}, curve[NODES + 1], sensitivity;
        for (uint32_t a = 0; a < STATES; a++) {
            next[a] = plain_successor(&plain, a);
            for (uint32_t b = 0; b <= a; b++) {
                sums[__builtin_popcount(a ^ b)] += __builtin_popcount(next[a] ^ next[b]);
                pairs[__builtin_popcount(a ^ b)]++;
            }
        }
        assert_ok(abot_rbn_derrida(rbn, curve, NODES + 1, &error));
        for (int h = 0; h <= NODES; h++)
            assert_near(curve[h], sums[h] / pairs[h], 1e-12);
        assert_ok(abot_rbn_sensitivity(rbn, &sensitivity, &error));
        assert_near(sensitivity, sums[1] / pairs[1], 1e-12);
        assert_refused(abot_rbn_derrida(rbn, curve, NODES + 2, &error), ABOT_ERROR_LIMIT, "count");
        plain_free(&plain);
        abot_rbn_destroy(rbn);
    }
}

TEST(large_networks_follow_derrida_and_pomeau) {
    enum {
        LARGE = 40000
    };
    static double curve[LARGE + 1];
    for (uint32_t k = 2; k <= 5; k++) {
        double p, sensitivity;
        assert_ok(abot_rbn_critical_bias(k, &p, &error));
        abot_rbn *rbn = network_from(network_options(LARGE, k, p, k));
        assert_ok(abot_rbn_sensitivity(rbn, &sensitivity, &error));
        assert_near(sensitivity, 1, 0.012);
        assert_ok(abot_rbn_derrida(rbn, curve, LARGE + 1, &error));
        for (int h = 0; h <= LARGE; h += LARGE / 10)
            assert_near(curve[h] / LARGE, 2 * p * (1 - p) * (1 - pow(1 - (double)h / LARGE, k)),
                        0.008);
        abot_rbn_destroy(rbn);
    }
}

RUN_TESTS(T(the_curve_is_the_mean_over_all_pairs_of_states),
          T(large_networks_follow_derrida_and_pomeau))
