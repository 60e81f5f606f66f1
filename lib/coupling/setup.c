/* Checking the options, laying out the memory, and copying. */
#include "coupling/coupling.h"

#include "base/block.h"

/* "CPLG": apart from the network's stream, which may have the same seed. */
#define COUPLING_STREAM 0x43504c47

enum {
    MAX_MOVES = 10000
};

/* Those of the paper that adapt.c names. */
static const abot_coupling_options defaults = {.struct_size = sizeof defaults,
                                               .sensor_count = 24,
                                               .motor_count = 2,
                                               .max_moves = 6,
                                               .explore_epochs = 1,
                                               .exploit_epochs = 1,
                                               .reevaluation_weight = 0.5,
                                               .threshold = 0.2F,
                                               .motor_on = 1};

void abot_coupling_options_init(abot_coupling_options *options, size_t size) {
    abot_sized_fill(options, size, &defaults, sizeof defaults);
}

static abot_status check_numbers(const abot_coupling_options *o, uint32_t node_count,
                                 abot_error *error) {
    ABOT_TRY(abot_check_padding("options", o->padding || o->pointer_padding, error));
    ABOT_TRY(
        abot_check_count("sensor_count", o->sensor_count, 1, ABOT_COUPLING_MAX_SIGNALS, error));
    ABOT_TRY(abot_check_count("motor_count", o->motor_count, 1, ABOT_COUPLING_MAX_SIGNALS, error));
    ABOT_TRY(abot_check_count("max_moves", o->max_moves, 1, MAX_MOVES, error));
    ABOT_TRY(abot_check_share("reevaluation_weight", o->reevaluation_weight, error));
    ABOT_TRY(abot_check_number("initial_score", o->initial_score, error));
    ABOT_TRY(abot_check_number("threshold", o->threshold, error));
    ABOT_TRY(abot_check_number("motor_off", o->motor_off, error));
    ABOT_TRY(abot_check_number("motor_on", o->motor_on, error));
    if (o->explore_epochs == 0 && o->exploit_epochs == 0)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "explore_epochs and exploit_epochs",
                         "must not both be 0");
    uint32_t needed = o->sensor_count + o->motor_count + 1;
    if (node_count < needed)
        return abot_fail_expected(error, ABOT_ERROR_ARGUMENT, "the network",
                                  "needs a node for each sensor and motor, and one to spare",
                                  node_count, needed);
    return ABOT_OK;
}

/* Motors are numbered first here, then sensors. */
static uint32_t chosen_node(const abot_coupling_options *o, uint32_t signal) {
    if (signal >= o->motor_count)
        return o->sensor_nodes[signal - o->motor_count];
    return o->motor_nodes ? o->motor_nodes[signal] : signal;
}

static abot_status check_arrays(const abot_coupling_options *o, uint32_t node_count,
                                abot_error *error) {
    for (uint32_t i = 0; o->thresholds && i < o->sensor_count; i++)
        ABOT_TRY(abot_at_index(abot_check_number("thresholds", o->thresholds[i], error), i, error));

    uint32_t signals = o->motor_count + (o->sensor_nodes ? o->sensor_count : 0);
    for (uint32_t signal = 0; signal < signals; signal++) {
        bool is_motor = signal < o->motor_count;
        const char *subject = is_motor ? "motor_nodes" : "sensor_nodes";
        uint32_t index = is_motor ? signal : signal - o->motor_count, node = chosen_node(o, signal);
        if (node >= node_count)
            return abot_fail_element(error, subject, index, "is not a node", node);
        for (uint32_t earlier = 0; earlier < signal; earlier++)
            if (chosen_node(o, earlier) == node)
                return abot_fail_element(error, subject, index,
                                         "is the node of another sensor or motor", node);
    }
    return ABOT_OK;
}

static void lay_out(abot_coupling *c, abot_block *block) {
    uint32_t sensors = c->options.sensor_count, motors = c->options.motor_count;
    abot_block_take(block, 1, sizeof *c);
    uint64_t arrays_start = block->used;
    c->thresholds = abot_block_take(block, sensors, sizeof(float));
    c->motor_nodes = abot_block_take(block, motors, sizeof(uint32_t));
    c->best_nodes = abot_block_take(block, sensors, sizeof(uint32_t));
    c->trial_nodes = abot_block_take(block, sensors, sizeof(uint32_t));
    c->blind = abot_block_take(block, sensors, 1);
    c->array_bytes = (size_t)(block->used - arrays_start);
    c->seeing_nodes = abot_block_take(block, sensors, sizeof(uint32_t));
    c->sensor_bits = abot_block_take(block, (sensors + 63) / 64, sizeof(uint64_t));
    c->motor_bits = abot_block_take(block, (motors + 63) / 64, sizeof(uint64_t));

    /* The options have passed stricter checks than these two calls make. */
    size_t state_size = 0;
    ABOT_CANNOT_FAIL(abot_rbn_state_size(c->rbn, sensors, motors, &state_size, NULL));
    void *memory = abot_block_take(block, state_size, 1);
    if (memory)
        ABOT_CANNOT_FAIL(
            abot_rbn_state_init(memory, state_size, c->rbn, sensors, motors, &c->state, NULL));
}

abot_status abot_coupling_plan(abot_coupling *plan, const abot_rbn *rbn,
                               const abot_coupling_options *options, size_t *size,
                               abot_error *error) {
    abot_rbn_info info = {.struct_size = sizeof info};
    ABOT_TRY(abot_rbn_get_info(rbn, &info, error));
    *plan = (abot_coupling){.rbn = rbn,
                            .node_count = info.node_count,
                            .fingerprint = info.fingerprint,
                            .options = defaults};
    if (options)
        ABOT_TRY(abot_sized_read("options", options, OLDEST_COUPLING_OPTIONS, &plan->options,
                                 sizeof plan->options, error));
    ABOT_TRY(check_numbers(&plan->options, plan->node_count, error));
    ABOT_TRY(check_arrays(&plan->options, plan->node_count, error));

    abot_block block = {0};
    lay_out(plan, &block);
    return abot_block_size(&block, "the controller", size, error);
}

abot_coupling *abot_coupling_place(const abot_coupling *plan, void *memory) {
    abot_coupling *c = memory;
    *c = *plan;
    c->options.thresholds = NULL;
    c->options.sensor_nodes = c->options.motor_nodes = NULL;
    lay_out(c, &(abot_block){.memory = memory});
    memset(c->thresholds, 0, c->array_bytes);
    return c;
}

abot_status abot_coupling_size(const abot_rbn *rbn, const abot_coupling_options *options,
                               size_t *size, abot_error *error) {
    ABOT_REQUIRE(size, error);
    abot_coupling plan;
    return abot_coupling_plan(&plan, rbn, options, size, error);
}

abot_status abot_coupling_init(void *memory, size_t memory_size, const abot_rbn *rbn,
                               const abot_coupling_options *options, abot_coupling **coupling,
                               abot_error *error) {
    ABOT_REQUIRE(coupling, error);
    *coupling = NULL;
    abot_coupling plan;
    size_t needed;
    ABOT_TRY(abot_coupling_plan(&plan, rbn, options, &needed, error));
    ABOT_TRY(abot_check_memory(memory, memory_size, needed, error));
    const abot_coupling_options *o = &plan.options;
    if (abot_lies_inside(o->thresholds, memory, needed) ||
        abot_lies_inside(o->sensor_nodes, memory, needed) ||
        abot_lies_inside(o->motor_nodes, memory, needed))
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "the options' arrays",
                         "must not lie inside memory");

    abot_coupling *c = *coupling = abot_coupling_place(&plan, memory);
    abot_random_init(&c->progress.random, o->seed, COUPLING_STREAM);
    c->progress.best_score = o->initial_score;
    for (uint32_t i = 0; i < o->motor_count; i++)
        c->motor_nodes[i] = chosen_node(o, i);
    for (uint32_t i = 0; i < o->sensor_count; i++) {
        c->thresholds[i] = o->thresholds ? o->thresholds[i] : o->threshold;
        c->best_nodes[i] = o->sensor_nodes ? o->sensor_nodes[i]
                                           : abot_coupling_draw_free_node(c, &c->progress.random,
                                                                          c->best_nodes, i);
    }
    abot_coupling_begin_epoch(c);
    return ABOT_OK;
}

abot_status abot_coupling_copy(abot_coupling *to, const abot_coupling *from, abot_error *error) {
    ABOT_REQUIRE(to, error);
    ABOT_REQUIRE(from, error);
    ABOT_TRY(abot_rbn_state_copy(to->state, from->state, error));
    to->options = from->options;
    to->progress = from->progress;
    memmove(to->thresholds, from->thresholds, to->array_bytes);
    return ABOT_OK;
}
