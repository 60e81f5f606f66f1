/* One step of a random genome's controller, on a row of compartments with a sensor and a hinge
 * each. */
#include "harness.h"

#include "../ahhs/reference.h"
#include "common/program.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    HORMONES = 15,
    GENOMES = 10,
    COMPARTMENT_STEPS = 30000, /* for each genome */
    PHASES = 64                /* of the readings' wave */
};

static abot_error error;

typedef struct row {
    uint32_t length;
    uint32_t *edges, *places;
    float *wave, *commands, *levels, *next;
} row;

static row make_row(uint32_t length) {
    row r = {length,
             allocate(length, 2 * sizeof(uint32_t)),
             allocate(length, sizeof(uint32_t)),
             allocate(length + PHASES, sizeof(float)),
             allocate(length, sizeof(float)),
             allocate(length, HORMONES * sizeof(float)),
             allocate(length, HORMONES * sizeof(float))};
    for (uint32_t i = 0; i < length; i++) {
        r.places[i] = r.edges[2 * (size_t)i] = i;
        r.edges[2 * (size_t)i + 1] = i + 1;
    }
    for (uint32_t i = 0; i < length + PHASES; i++)
        r.wave[i] = (float)(0.5 + 0.5 * sin(2 * M_PI * i / PHASES));
    return r;
}

static abot_ahhs *make_controller(const row *r, uint64_t seed) {
    abot_ahhs_options options;
    abot_ahhs_options_init(&options, sizeof options);
    options.isa = isa;
    options.compartment_count = options.sensor_count = options.actuator_count = r->length;
    options.edge_count = r->length - 1;
    options.edges = r->edges;
    options.sensor_compartments = options.actuator_compartments = r->places;

    abot_random random;
    abot_random_init(&random, seed, 0);
    abot_random again = random;
    abot_ahhs_genome *genome;
    abot_ahhs *ahhs;
    check(abot_ahhs_genome_create(NULL, &random, &genome, &error), &error);
    if (draw_uniformly(genome, &again) != ABOT_OK)
        fail("out of memory");
    check(abot_ahhs_genome_express(genome, &options, &error), &error);
    check(abot_ahhs_create(&options, &ahhs, &error), &error);
    abot_ahhs_genome_destroy(genome);
    return ahhs;
}

static void run_steps(row *r, abot_ahhs *ahhs, bool is_ours, uint32_t steps) {
    abot_ahhs_options options = {.struct_size = sizeof options};
    check(abot_ahhs_get_options(ahhs, &options, &error), &error);
    for (uint32_t step = 0; step < steps; step++) {
        const float *readings = r->wave + step % PHASES;
        if (is_ours) {
            check(abot_ahhs_step(ahhs, readings, r->length, r->commands, r->length, &error),
                  &error);
        } else {
            float *old = r->levels;
            reference_step(&options, old, r->next, readings, r->commands);
            r->levels = r->next;
            r->next = old;
        }
    }
}

/* The answer is the first three commands of each genome, after ten steps. */
static double time_steps(uint32_t length, bool is_ours) {
    row r = make_row(length);
    double seconds = 0, answer[GENOMES][3];
    uint32_t steps = COMPARTMENT_STEPS / length;
    for (size_t i = 0; i < GENOMES; i++) {
        abot_ahhs *ahhs = make_controller(&r, i);
        memset(r.levels, 0, length * sizeof(float) * HORMONES);
        run_steps(&r, ahhs, is_ours, 10);
        for (size_t k = 0; k < 3; k++)
            answer[i][k] = r.commands[k];
        double start = seconds_now();
        run_steps(&r, ahhs, is_ours, steps);
        seconds += seconds_now() - start;
        abot_ahhs_destroy(ahhs);
    }
    write_numbers("answer", (double *)answer, sizeof answer / sizeof(double));
    void *const arrays[] = {r.edges, r.places, r.wave, r.commands, r.levels, r.next};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    return seconds / GENOMES / steps;
}

#define CASES(length)                                                                              \
    static double ours_##length(void) {                                                            \
        return time_steps(length, true);                                                           \
    }                                                                                              \
    static double plain_##length(void) {                                                           \
        return time_steps(length, false);                                                          \
    }
CASES(3)
CASES(100)
CASES(10000)

int main(int argc, char **argv) {
    static const char *const names[] = {"ours3",     "plain3",     "ours100", "plain100",
                                        "ours10000", "plain10000", NULL};
    static double (*const cases[])(void) = {ours_3,    plain_3,    ours_100,
                                            plain_100, ours_10000, plain_10000};
    return run_benchmark(argc, argv, names, cases);
}
