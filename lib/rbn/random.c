/* Random networks. The order of the draws is fixed for good: a seed stands for its network. */
#include "rbn/network.h"

#include "base/array.h"
#include "base/block.h"
#include "base/sized.h"

#define OLDEST_OPTIONS ABOT_SIZE_THROUGH(abot_rbn_options, output_bias)

/* "RBN ": apart from the low-numbered streams that a program draws from the same seed. */
#define NETWORK_STREAM 0x52424e20

/* Those of "Fault Recovery Through Online Adaptation of Boolean Network Robots". */
static const abot_rbn_options defaults = {.struct_size = sizeof defaults,
                                          .node_count = 500,
                                          .in_degree = 3,
                                          .bias = 0.79,
                                          .output_bias = 0.5};

void abot_rbn_options_init(abot_rbn_options *options, size_t size) {
    abot_sized_fill(options, size, &defaults, sizeof defaults);
}

/*
 * The larger root p of 2 K p (1 - p) = 1, at which a flipped node flips one other on average:
 * "Random Networks of Automata: A Simple Annealed Approximation".
 */
abot_status abot_rbn_critical_bias(uint32_t in_degree, double *bias, abot_error *error) {
    ABOT_REQUIRE(bias, error);
    if (in_degree < 2)
        return abot_fail_argument(error, "in_degree", "must be at least 2 for a critical bias",
                                  in_degree);
    *bias = (1 + sqrt(1 - 2.0 / in_degree)) / 2;
    return ABOT_OK;
}

abot_status abot_rbn_plan_random(const abot_rbn_options *given, abot_rbn_options *options,
                                 abot_rbn_shape *shape, abot_error *error) {
    abot_rbn_options *o = options;
    *o = defaults;
    if (given)
        ABOT_TRY(abot_sized_read("options", given, OLDEST_OPTIONS, o, sizeof *o, error));
    *shape = (abot_rbn_shape){.isa = o->isa};
    ABOT_TRY(abot_rbn_shape_add(shape, o->node_count, o->in_degree, error));
    ABOT_TRY(abot_check_count("allow_self_inputs", o->allow_self_inputs, 0, 1, error));
    ABOT_TRY(abot_check_share("bias", o->bias, error));
    ABOT_TRY(abot_check_share("output_bias", o->output_bias, error));
    uint32_t choices = o->node_count - !o->allow_self_inputs;
    if (o->in_degree > choices)
        return abot_fail_expected(error, ABOT_ERROR_ARGUMENT, "in_degree",
                                  "is more than the nodes to choose from", o->in_degree, choices);
    if (o->output_count > o->node_count)
        return abot_fail_expected(error, ABOT_ERROR_ARGUMENT, "output_count",
                                  "is more than node_count", o->output_count, o->node_count);
    return ABOT_OK;
}

static void draw_node(abot_rbn *rbn, uint32_t node, const abot_rbn_options *o,
                      abot_random *random) {
    uint32_t inputs[ABOT_RBN_MAX_IN_DEGREE];
    for (uint32_t count = 0; count < o->in_degree;) {
        uint32_t input = abot_random_below(random, o->node_count);
        if ((input != node || o->allow_self_inputs) && !abot_array_holds(inputs, count, input))
            inputs[count++] = input;
    }
    unsigned char *table =
        abot_rbn_add_node(rbn, node, inputs, o->in_degree, abot_table_bytes(o->in_degree));
    double bias = node < o->output_count ? o->output_bias : o->bias;
    for (uint32_t index = 0; index < 1U << o->in_degree; index++)
        abot_table_put(table, index, abot_random_uniform(random) < bias);
}

void abot_rbn_fill_random(abot_rbn *rbn, const abot_rbn_options *options) {
    abot_random random;
    abot_random_init(&random, options->seed, NETWORK_STREAM);
    for (uint32_t node = 0; node < options->node_count; node++)
        draw_node(rbn, node, options, &random);
    abot_rbn_finish(rbn);
}

abot_status abot_rbn_size(const abot_rbn_options *options, size_t *size, abot_error *error) {
    ABOT_REQUIRE(size, error);
    abot_rbn_options checked;
    abot_rbn_shape shape;
    ABOT_TRY(abot_rbn_plan_random(options, &checked, &shape, error));
    return abot_rbn_measure(&shape, size, error);
}

abot_status abot_rbn_init(void *memory, size_t memory_size, const abot_rbn_options *options,
                          abot_rbn **rbn, abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    *rbn = NULL;
    abot_rbn_options checked;
    abot_rbn_shape shape;
    size_t needed;
    ABOT_TRY(abot_rbn_plan_random(options, &checked, &shape, error));
    ABOT_TRY(abot_rbn_measure(&shape, &needed, error));
    ABOT_TRY(abot_check_memory(memory, memory_size, needed, error));
    *rbn = abot_rbn_place(&shape, memory);
    abot_rbn_fill_random(*rbn, &checked);
    return ABOT_OK;
}
