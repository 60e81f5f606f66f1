/*
 * The exact curve of "Random Networks of Automata: A Simple Annealed Approximation", for one
 * network. Hosted.
 *
 * A table is a sum of parities of its inputs (its Walsh transform), and a parity changes when an
 * odd number of its inputs are flipped. So the mean distance one step after d of N nodes flip is
 *
 *     D(d) = sum over k of W[k] P(an odd number of k distinct nodes are among the d),
 *
 * where W[k] adds up the squared coefficients of all parities of k inputs. See noise sensitivity
 * in "Analysis of Boolean Functions", chapter 2.
 */
#include "rbn/network.h"

#include <stdlib.h>

/* The fast Walsh-Hadamard transform, whose squared coefficients are then added to W. */
static void add_weights(abot_rbn_rule rule, int32_t *spectrum, double *weights) {
    uint32_t entries = 1U << rule.in_degree;
    for (uint32_t i = 0; i < entries; i++)
        spectrum[i] = abot_table_entry(rule.table, i) ? -1 : 1;
    for (uint32_t span = 1; span < entries; span *= 2)
        for (uint32_t first = 0; first < entries; first += 2 * span)
            for (uint32_t i = first; i < first + span; i++) {
                int32_t difference = spectrum[i] - spectrum[i + span];
                spectrum[i] += spectrum[i + span];
                spectrum[i + span] = difference;
            }
    for (uint32_t i = 0; i < entries; i++) {
        double coefficient = (double)spectrum[i] / entries;
        weights[__builtin_popcount(i)] += coefficient * coefficient;
    }
}

/* D(flips), with the hypergeometric chances built up one input at a time. */
static double distance_after(const abot_rbn_shape *shape, const double *weights, double flips) {
    /* chances[m]: that m of the inputs drawn so far are among the flipped nodes. */
    double chances[ABOT_RBN_MAX_IN_DEGREE + 1] = {1}, distance = 0;
    for (uint32_t drawn = 0; drawn < shape->max_in_degree; drawn++) {
        for (uint32_t m = drawn + 1; m--;) {
            double hit = chances[m] * ((flips - m) / (shape->node_count - drawn));
            chances[m + 1] += hit;
            chances[m] -= hit;
        }
        for (uint32_t m = 1; m <= drawn + 1; m += 2)
            distance += weights[drawn + 1] * chances[m];
    }
    return distance;
}

abot_status abot_rbn_derrida(const abot_rbn *rbn, double *distances, size_t count,
                             abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    ABOT_REQUIRE(distances, error);
    ABOT_TRY(abot_check_count("count", count, 0, rbn->shape.node_count + 1, error));
    ABOT_TRY(abot_rbn_require_tables(rbn, error));
    int32_t *spectrum = calloc((size_t)1 << rbn->shape.max_in_degree, sizeof *spectrum);
    if (!spectrum)
        return abot_fail_memory(error, "a table's spectrum");
    double weights[ABOT_RBN_MAX_IN_DEGREE + 1] = {0};
    for (uint32_t node = 0; node < rbn->shape.node_count; node++)
        add_weights(abot_rbn_rule_of(rbn, node), spectrum, weights);
    free(spectrum);
    for (size_t flips = 0; flips < count; flips++)
        distances[flips] = distance_after(&rbn->shape, weights, (double)flips);
    return ABOT_OK;
}
