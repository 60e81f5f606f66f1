/* Evolution, and random search with the same number of walks. */
#include "hormone_gait/hormone_gait.h"

#include "common/program.h"

#include <math.h>

typedef struct trials {
    const organism *body;
    bool exchanges;
    abot_ahhs_generation generation;
    double distances[POPULATION];
} trials;

static void try_genome(void *context, size_t index, uint32_t worker) {
    (void)worker;
    trials *t = context;
    t->distances[index] =
        fabs(walk(*t->body, t->generation.genomes[index], t->exchanges, SCORED_STEPS, NULL));
}

/* Random search is evolution whose every child is thrown away for a new genome. */
static void replace_everyone(abot_ahhs_evolution *evolution, abot_random *random) {
    for (uint32_t member = 0; member < POPULATION; member++) {
        abot_ahhs_genome *genome;
        abot_error error;
        check(abot_ahhs_genome_create(NULL, random, &genome, &error), &error);
        check(abot_ahhs_evolution_replace(evolution, member, genome, &error), &error);
        abot_ahhs_genome_destroy(genome);
    }
}

abot_ahhs_genome *search(const experiment *e, method how, uint64_t run, double *best) {
    abot_random random;
    abot_random_init(&random, e->flags.seed, run);
    abot_ahhs_evolution_options options;
    abot_ahhs_evolution_options_init(&options, sizeof options);
    options.population = POPULATION;
    options.seed = abot_random_bits(&random);
    abot_ahhs_evolution *evolution;
    abot_error error;
    check(abot_ahhs_evolution_create(NULL, &options, &evolution, &error), &error);

    trials t = {&e->body, how != NO_EXCHANGE, .generation.struct_size = sizeof t.generation};
    abot_ahhs_evolution_stats stats = {.struct_size = sizeof stats};
    for (uint64_t number = 0; number < e->generations; number++) {
        show_progress("Walks", (double)((how * e->runs + run) * e->generations + number),
                      (double)(METHODS * e->runs * e->generations));
        if (how == RANDOM && number > 0)
            replace_everyone(evolution, &random);
        check(abot_ahhs_evolution_ask(evolution, &t.generation, &error), &error);
        abot_pool_run(e->pool, POPULATION, try_genome, &t);
        check(abot_ahhs_evolution_tell(evolution, number, t.distances, POPULATION, &error), &error);
        check(abot_ahhs_evolution_get_stats(evolution, &stats, &error), &error);
        best[number] = stats.best_score;
    }

    abot_ahhs_genome *winner;
    check(abot_ahhs_genome_clone(stats.best, &winner, &error), &error);
    abot_ahhs_evolution_destroy(evolution);
    return winner;
}
