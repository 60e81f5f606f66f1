/* Drawing, mutating and crossing genomes. */
#include "ahhs/genome.h"

#include "base/order.h"
#include "base/random.h"

/* Of the largest gain, in a new rule. Tuned on a gait and on following a set point. */
#define LEAST_FIRST_GAIN 0.6

/*
 * A new rule does one job, and strongly. With uniform weights and gains, sixty weak doses average
 * out: the levels settle, the commands hardly move, and selection has nothing to work on.
 */
static void sharpen_rule(double *gene, abot_random *random) {
    uint32_t job = GENE_SENSOR_WEIGHT + abot_draw_below(random, GENE_WEIGHTS - GENE_SENSOR_WEIGHT);
    for (uint32_t i = 0; i < GENE_WEIGHTS; i++)
        gene[i] = i == job;
    double strength = LEAST_FIRST_GAIN + (1 - LEAST_FIRST_GAIN) * abot_draw_uniform(random);
    gene[GENE_GAIN] = (1 + (gene[GENE_GAIN] < 0.5 ? -strength : strength)) / 2;
}

void abot_ahhs_draw_genes(abot_ahhs_genome *genome, abot_random *random) {
    for (size_t i = 0; i < genome->parameter_count; i++)
        genome->parameters[i] = abot_draw_uniform(random);
    for (size_t i = 0; i < genome->options.hormone_count; i++) {
        double *on = &genome->parameters[i * HORMONE_GENE + GENE_SWITCH];
        *on = fmax(*on, SWITCH_OFF_BELOW);
    }
    for (size_t i = 0; i < genome->options.rule_count; i++)
        sharpen_rule(genome->rule_genes + i * RULE_GENE, random);
    abot_ahhs_decode(genome);
}

/* Moves some of one weight to another, so that their sum stays the same. */
static void move_weight(double *weights, uint32_t from, double amount, abot_random *random) {
    uint32_t to = (from + 1 + abot_draw_below(random, GENE_WEIGHTS - 1)) % GENE_WEIGHTS;
    amount = fmin(amount, fmin(weights[from], 1 - weights[to]));
    weights[from] -= amount;
    weights[to] = abot_clamp(weights[to] + amount, 0, 1);
}

/* The first `weights` parameters of each gene are weights. */
static void mutate_genes(double *genes, size_t count, uint32_t length, uint32_t weights,
                         double rate, double sigma, abot_random *random) {
    for (double *gene = genes; gene < genes + count * length; gene += length) {
        if (abot_draw_uniform(random) >= rate)
            continue;
        uint32_t chosen = abot_draw_below(random, length);
        double step = sigma * abot_random_normal(random);
        if (chosen < weights)
            move_weight(gene, chosen, fabs(step), random);
        else
            gene[chosen] = abot_clamp(gene[chosen] + step, 0, 1);
    }
}

abot_status abot_ahhs_genome_mutate(abot_ahhs_genome *genome, double rate, double sigma,
                                    abot_random *random, abot_error *error) {
    ABOT_REQUIRE(genome, error);
    ABOT_REQUIRE(random, error);
    ABOT_TRY(abot_check_random(random, error));
    ABOT_TRY(abot_check_share("rate", rate, error));
    ABOT_TRY(abot_check_share("sigma", sigma, error));
    const abot_ahhs_genome_options *shape = &genome->options;
    mutate_genes(genome->parameters, shape->hormone_count, HORMONE_GENE, 0, rate, sigma, random);
    mutate_genes(genome->rule_genes, shape->rule_count, RULE_GENE, GENE_WEIGHTS, rate, sigma,
                 random);
    abot_ahhs_decode(genome);
    return ABOT_OK;
}

/* Two-point crossover, which cuts only between genes. */
static void take_run(double *genes, const double *donor, uint32_t count, size_t length,
                     abot_random *random) {
    size_t one = abot_draw_below(random, count + 1), other = abot_draw_below(random, count + 1);
    size_t first = one < other ? one : other, end = one < other ? other : one;
    memmove(genes + first * length, donor + first * length, (end - first) * length * sizeof *genes);
}

abot_status abot_ahhs_genome_cross(abot_ahhs_genome *genome, const abot_ahhs_genome *donor,
                                   abot_random *random, abot_error *error) {
    ABOT_REQUIRE(genome, error);
    ABOT_REQUIRE(donor, error);
    ABOT_REQUIRE(random, error);
    ABOT_TRY(abot_check_random(random, error));
    ABOT_TRY(abot_ahhs_check_same_shape("donor", genome, donor, error));
    const abot_ahhs_genome_options *shape = &genome->options;
    take_run(genome->parameters, donor->parameters, shape->hormone_count, HORMONE_GENE, random);
    take_run(genome->rule_genes, donor->rule_genes, shape->rule_count, RULE_GENE, random);
    abot_ahhs_decode(genome);
    return ABOT_OK;
}

abot_status abot_ahhs_genome_switch_hormone(abot_ahhs_genome *genome, uint32_t hormone, int on,
                                            abot_error *error) {
    ABOT_REQUIRE(genome, error);
    if (hormone >= genome->options.hormone_count)
        return abot_fail_argument(error, "hormone", "is not one of the genome's", hormone);
    genome->parameters[(size_t)hormone * HORMONE_GENE + GENE_SWITCH] = on ? 1 : 0;
    abot_ahhs_decode(genome);
    return ABOT_OK;
}
