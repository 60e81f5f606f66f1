/* What the tests of hormone controllers share. */
#ifndef TESTS_AHHS_HELPERS_H
#define TESTS_AHHS_HELPERS_H

#include "reference.h"
#include "support/support.h"

#include <adaptbot/ahhs.h>

#define HORMONE(...) {.struct_size = sizeof(abot_ahhs_hormone), __VA_ARGS__}
#define RULE(...) {.struct_size = sizeof(abot_ahhs_rule), __VA_ARGS__}

/* Gives the snapshot that a `_save` function writes. */
#define SAVE(saved, save, handle)                                                                  \
    do {                                                                                           \
        assert_ok(save(handle, NULL, 0, &(saved).size, &error));                                   \
        (saved).data = malloc((saved).size);                                                       \
        assert_ok(save(handle, (saved).data, (saved).size, &(saved).size, &error));                \
    } while (0)

static inline abot_random stream(uint64_t seed) {
    abot_random random;
    abot_random_init(&random, seed, 0);
    return random;
}

static inline float uniform(abot_random *random) {
    return (float)abot_random_uniform(random);
}

static inline abot_ahhs_options default_options(void) {
    abot_ahhs_options options;
    abot_ahhs_options_init(&options, sizeof options);
    return options;
}

/* The paper's body: three compartments in a row, with a sensor and a motor at each end. */
static inline abot_ahhs_options row_of_three(void) {
    static const uint32_t row[] = {0, 1, 1, 2}, ends[] = {0, 2};
    abot_ahhs_options options = default_options();
    options.compartment_count = 3;
    options.edges = row;
    options.edge_count = options.sensor_count = options.actuator_count = 2;
    options.sensor_compartments = options.actuator_compartments = ends;
    return options;
}

static inline abot_ahhs *create(const abot_ahhs_options *options) {
    abot_ahhs *ahhs;
    assert_ok(abot_ahhs_create(options, &ahhs, &error));
    return ahhs;
}

static inline abot_ahhs_genome_options shape_of(uint32_t hormones, uint32_t rules) {
    abot_ahhs_genome_options shape;
    abot_ahhs_genome_options_init(&shape, sizeof shape);
    shape.hormone_count = hormones;
    shape.rule_count = rules;
    return shape;
}

static inline abot_ahhs_genome *draw_genome(uint32_t hormones, uint32_t rules,
                                            abot_random *random) {
    abot_ahhs_genome_options shape = shape_of(hormones, rules);
    abot_ahhs_genome *genome;
    assert_ok(abot_ahhs_genome_create(&shape, random, &genome, &error));
    return genome;
}

static inline abot_ahhs_genome *uniform_genome(uint32_t hormones, uint32_t rules,
                                               abot_random *random) {
    abot_random unused = *random;
    abot_ahhs_genome *genome = draw_genome(hormones, rules, &unused);
    assert_ok(draw_uniformly(genome, random));
    return genome;
}

static inline abot_ahhs *express(const abot_ahhs_genome *genome, abot_ahhs_options body) {
    assert_ok(abot_ahhs_genome_express(genome, &body, &error));
    return create(&body);
}

static inline void get_parameters(const abot_ahhs_genome *genome, double *parameters) {
    size_t count = abot_ahhs_genome_parameter_count(genome);
    assert_ok(abot_ahhs_genome_get_parameters(genome, parameters, count, &error));
}

static inline abot_ahhs_evolution_options evolution_options(uint32_t population, uint64_t seed) {
    abot_ahhs_evolution_options options;
    abot_ahhs_evolution_options_init(&options, sizeof options);
    options.population = population;
    options.seed = seed;
    return options;
}

static inline abot_ahhs_generation ask(const abot_ahhs_evolution *evolution) {
    abot_ahhs_generation generation = {sizeof generation};
    assert_ok(abot_ahhs_evolution_ask(evolution, &generation, &error));
    return generation;
}

static inline abot_ahhs_evolution_stats stats_of(const abot_ahhs_evolution *evolution) {
    abot_ahhs_evolution_stats stats = {sizeof stats};
    assert_ok(abot_ahhs_evolution_get_stats(evolution, &stats, &error));
    return stats;
}

#endif
