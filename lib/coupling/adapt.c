/* What happens between epochs, and what a controller tells the caller about it. */
#include "coupling/coupling.h"

#include "base/array.h"
#include "base/order.h"

#define OLDEST_STATS (offsetof(abot_coupling_stats, state) + sizeof(void *))

uint32_t abot_coupling_draw_free_node(const abot_coupling *c, abot_random *random,
                                      const uint32_t *sensor_nodes, uint32_t count) {
    ABOT_ASSERT(count + c->options.motor_count < c->node_count);
    for (;;) {
        uint32_t node = abot_random_below(random, c->node_count);
        if (!abot_array_holds(sensor_nodes, count, node) &&
            !abot_array_holds(c->motor_nodes, c->options.motor_count, node))
            return node;
    }
}

bool abot_coupling_is_exploring(const abot_coupling *c) {
    uint64_t period = (uint64_t)c->options.explore_epochs + c->options.exploit_epochs;
    return c->progress.epochs % period < c->options.explore_epochs;
}

void abot_coupling_connect(abot_coupling *c) {
    const abot_coupling_options *o = &c->options;
    for (uint32_t i = 0; i < o->sensor_count; i++)
        c->seeing_nodes[i] = c->blind[i] ? ABOT_RBN_NO_NODE : c->trial_nodes[i];
    /* A coupling's nodes are always distinct. */
    ABOT_CANNOT_FAIL(abot_rbn_state_connect(c->state, c->seeing_nodes, o->sensor_count,
                                            c->motor_nodes, o->motor_count, NULL));
}

void abot_coupling_begin_epoch(abot_coupling *c) {
    uint32_t sensors = c->options.sensor_count;
    abot_random *random = &c->progress.random;
    memcpy(c->trial_nodes, c->best_nodes, sensors * sizeof *c->trial_nodes);
    if (abot_coupling_is_exploring(c)) {
        for (uint32_t moves = 1 + abot_random_below(random, c->options.max_moves); moves; moves--) {
            uint32_t sensor = abot_random_below(random, sensors);
            c->trial_nodes[sensor] =
                abot_coupling_draw_free_node(c, random, c->trial_nodes, sensors);
        }
    }
    abot_coupling_connect(c);
}

/* (1 - w) old + w recent. Rounding must not carry it outside the two, or past the scores' limit. */
static double blend(double old, double recent, double weight) {
    return abot_clamp((1 - weight) * old + weight * recent, fmin(old, recent), fmax(old, recent));
}

/*
 * The (1 + 1) search of "Fault Recovery Through Online Adaptation of Boolean Network Robots". A
 * trial is adopted if it scores strictly more than the best, whose score is a moving average.
 */
abot_status abot_coupling_end_epoch(abot_coupling *coupling, double score, abot_error *error) {
    ABOT_REQUIRE(coupling, error);
    ABOT_TRY(abot_check_number("score", score, error));
    abot_coupling_progress *progress = &coupling->progress;
    if (!abot_coupling_is_exploring(coupling)) {
        progress->best_score =
            blend(progress->best_score, score, coupling->options.reevaluation_weight);
    } else if (score > progress->best_score) {
        progress->best_score = score;
        progress->adoptions++;
        memcpy(coupling->best_nodes, coupling->trial_nodes,
               coupling->options.sensor_count * sizeof *coupling->best_nodes);
    }
    progress->epochs++;
    abot_coupling_begin_epoch(coupling);
    return ABOT_OK;
}

abot_status abot_coupling_set_blind(abot_coupling *coupling, const uint8_t *blind,
                                    size_t sensor_count, abot_error *error) {
    ABOT_REQUIRE(coupling, error);
    ABOT_REQUIRE(blind, error);
    ABOT_TRY(
        abot_check_length("sensor_count", sensor_count, coupling->options.sensor_count, error));
    ABOT_TRY(abot_check_flags("blind", blind, sensor_count, error));
    memmove(coupling->blind, blind, sensor_count);
    abot_coupling_connect(coupling);
    return ABOT_OK;
}

abot_status abot_coupling_get_stats(const abot_coupling *coupling, abot_coupling_stats *stats,
                                    abot_error *error) {
    ABOT_REQUIRE(coupling, error);
    abot_coupling_stats now = {.exploring = abot_coupling_is_exploring(coupling),
                               .epochs = coupling->progress.epochs,
                               .adoptions = coupling->progress.adoptions,
                               .best_score = coupling->progress.best_score,
                               .best_nodes = coupling->best_nodes,
                               .trial_nodes = coupling->trial_nodes,
                               .blind = coupling->blind,
                               .state = coupling->state};
    return abot_sized_write("stats", stats, OLDEST_STATS, &now, sizeof now, error);
}

abot_status abot_coupling_get_options(const abot_coupling *coupling, abot_coupling_options *options,
                                      abot_error *error) {
    ABOT_REQUIRE(coupling, error);
    abot_coupling_options ours = coupling->options;
    ours.thresholds = coupling->thresholds;
    ours.sensor_nodes = coupling->best_nodes;
    ours.motor_nodes = coupling->motor_nodes;
    return abot_sized_write("options", options, OLDEST_COUPLING_OPTIONS, &ours, sizeof ours, error);
}
