/* How a controller is stored. */
#ifndef ABOT_COUPLING_COUPLING_H
#define ABOT_COUPLING_COUPLING_H

#include <adaptbot/coupling.h>

#include "base/sized.h"
#include "base/snapshot.h"

#define OLDEST_COUPLING_OPTIONS ABOT_SIZE_THROUGH(abot_coupling_options, pointer_padding)

/* What adaptation changes, apart from the couplings. */
typedef struct abot_coupling_progress {
    abot_random random;
    uint64_t epochs, adoptions;
    double best_score;
} abot_coupling_progress;

struct abot_coupling {
    const abot_rbn *rbn;
    uint32_t node_count;
    bool on_heap;
    uint64_t fingerprint;
    abot_coupling_options options; /* without its arrays */
    abot_coupling_progress progress;
    abot_rbn_state *state;

    /* These lie together, `array_bytes` from `thresholds`, so that one memcpy copies them. */
    float *thresholds;
    uint32_t *motor_nodes, *best_nodes, *trial_nodes;
    uint8_t *blind;
    size_t array_bytes;

    uint32_t *seeing_nodes; /* scratch: the trial's, without the blind sensors' */
    uint64_t *sensor_bits, *motor_bits;
};

/* Checks the options' numbers, and fills all of `plan` that needs no memory. */
abot_status abot_coupling_plan(abot_coupling *plan, const abot_rbn *rbn,
                               const abot_coupling_options *options, size_t *size,
                               abot_error *error);

/* Gives a controller whose nodes are 0, and whose arrays are yet to be filled. */
abot_coupling *abot_coupling_place(const abot_coupling *plan, void *memory);

/* Draws a node that no motor uses, and none of the first `count` of `sensor_nodes`. */
uint32_t abot_coupling_draw_free_node(const abot_coupling *c, abot_random *random,
                                      const uint32_t *sensor_nodes, uint32_t count);

bool abot_coupling_is_exploring(const abot_coupling *c);
void abot_coupling_begin_epoch(abot_coupling *c);

/* Wires the state to the trial's nodes and the motors'. */
void abot_coupling_connect(abot_coupling *c);

/* A snapshot that has passed every check. */
typedef struct abot_saved_coupling {
    abot_coupling plan;
    size_t size;
    abot_stream state;
} abot_saved_coupling;

extern const abot_snapshot_kind abot_coupling_snapshot;

abot_status abot_coupling_open(const abot_rbn *rbn, const void *snapshot, size_t size,
                               abot_saved_coupling *saved, abot_error *error);
abot_coupling *abot_coupling_resume(abot_saved_coupling *saved, void *memory);

#endif
