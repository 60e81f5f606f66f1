/* Saving and resuming. */
#include "coupling/coupling.h"

#include "base/block.h"

static void write_options(abot_writer *writer, const abot_coupling_options *options) {
    abot_write_u32(writer, options->sensor_count);
    abot_write_u32(writer, options->motor_count);
    abot_write_u32(writer, options->max_moves);
    abot_write_u32(writer, options->explore_epochs);
    abot_write_u32(writer, options->exploit_epochs);
    abot_write_u64(writer, options->seed);
    abot_write_double(writer, options->reevaluation_weight);
    abot_write_double(writer, options->initial_score);
    abot_write_float(writer, options->threshold);
    abot_write_float(writer, options->motor_off);
    abot_write_float(writer, options->motor_on);
}

static void read_options(abot_reader *reader, abot_coupling_options *options) {
    abot_coupling_options_init(options, sizeof *options);
    options->sensor_count = abot_read_u32(reader);
    options->motor_count = abot_read_u32(reader);
    options->max_moves = abot_read_u32(reader);
    options->explore_epochs = abot_read_u32(reader);
    options->exploit_epochs = abot_read_u32(reader);
    options->seed = abot_read_u64(reader);
    options->reevaluation_weight = abot_read_double(reader);
    options->initial_score = abot_read_double(reader);
    options->threshold = abot_read_float(reader);
    options->motor_off = abot_read_float(reader);
    options->motor_on = abot_read_float(reader);
}

static void write_progress(abot_writer *writer, const abot_coupling_progress *progress) {
    for (size_t i = 0; i < 4; i++)
        abot_write_u64(writer, progress->random.state[i]);
    abot_write_u64(writer, progress->epochs);
    abot_write_u64(writer, progress->adoptions);
    abot_write_double(writer, progress->best_score);
}

static void read_progress(abot_reader *reader, abot_coupling_progress *progress) {
    for (size_t i = 0; i < 4; i++)
        progress->random.state[i] = abot_read_u64(reader);
    progress->epochs = abot_read_u64(reader);
    progress->adoptions = abot_read_u64(reader);
    progress->best_score = abot_read_double(reader);
    if (abot_check_random(&progress->random, NULL) != ABOT_OK ||
        progress->adoptions > progress->epochs || !(fabs(progress->best_score) <= ABOT_LARGEST))
        reader->failed = true;
}

static void write_coupling(abot_writer *writer, const void *handle) {
    const abot_coupling *c = handle;
    uint32_t sensors = c->options.sensor_count;
    abot_write_u64(writer, c->fingerprint);
    write_options(writer, &c->options);
    write_progress(writer, &c->progress);
    for (uint32_t i = 0; i < sensors; i++)
        abot_write_float(writer, c->thresholds[i]);
    abot_write_u32s(writer, c->motor_nodes, c->options.motor_count);
    abot_write_u32s(writer, c->best_nodes, sensors);
    abot_write_u32s(writer, c->trial_nodes, sensors);
    abot_write_bytes(writer, c->blind, sensors);
    for (uint32_t first = 0; first < c->node_count; first += 8) {
        unsigned char packed = 0;
        for (uint32_t node = first; node < first + 8 && node < c->node_count; node++) {
            uint8_t value = 0;
            abot_rbn_state_get(c->state, &node, &value, 1, NULL);
            packed |= (unsigned char)(value << node % 8);
        }
        abot_write_bytes(writer, &packed, 1);
    }
}

const abot_snapshot_kind abot_coupling_snapshot = {.tag = {'C', 'P', 'L', 'G'},
                                                   .version = 1,
                                                   .wrong_kind = "is not of a coupling",
                                                   .write = write_coupling};

abot_status abot_coupling_save(const abot_coupling *coupling, void *buffer, size_t capacity,
                               size_t *size, abot_error *error) {
    ABOT_REQUIRE(coupling, error);
    return abot_snapshot_save(&abot_coupling_snapshot, coupling, buffer, capacity, size, error);
}

static bool list_holds(abot_reader list, uint32_t count, uint32_t node) {
    for (; count; count--)
        if (abot_read_u32(&list) == node)
            return true;
    return false;
}

/* Reads past a list of nodes, which must differ from each other and from the motors'. */
static void check_nodes(abot_reader *reader, uint32_t count, uint32_t node_count,
                        abot_reader motors, uint32_t motor_count) {
    const abot_reader list = *reader;
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        uint32_t node = abot_read_u32(reader);
        if (node >= node_count || list_holds(list, i, node) ||
            list_holds(motors, motor_count, node))
            reader->failed = true;
    }
}

static void check_arrays(abot_reader *reader, const abot_coupling *plan) {
    uint32_t sensors = plan->options.sensor_count, motors = plan->options.motor_count;
    for (uint32_t i = 0; i < sensors; i++)
        if (!isfinite(abot_read_float(reader)))
            reader->failed = true;
    const abot_reader motor_nodes = *reader;
    check_nodes(reader, motors, plan->node_count, motor_nodes, 0);
    check_nodes(reader, sensors, plan->node_count, motor_nodes, motors);
    check_nodes(reader, sensors, plan->node_count, motor_nodes, motors);
    const unsigned char *blind = abot_read_bytes(reader, sensors);
    if (blind && abot_check_flags("blind", blind, sensors, NULL) != ABOT_OK)
        reader->failed = true;
    abot_read_bytes(reader, (plan->node_count + 7) / 8);
}

abot_status abot_coupling_open(const abot_rbn *rbn, const void *snapshot, size_t size,
                               abot_saved_coupling *saved, abot_error *error) {
    abot_rbn_info info = {.struct_size = sizeof info};
    ABOT_TRY(abot_rbn_get_info(rbn, &info, error));
    abot_reader reader;
    ABOT_TRY(abot_snapshot_open(&abot_coupling_snapshot, snapshot, size, &reader, error));
    if (abot_read_u64(&reader) != info.fingerprint)
        return abot_fail(error, ABOT_ERROR_MISMATCH, "the coupling",
                         "was saved with another network");
    abot_coupling_options options;
    read_options(&reader, &options);
    abot_status planned = abot_coupling_plan(&saved->plan, rbn, &options, &saved->size, error);
    ABOT_TRY(abot_blame_snapshot(planned, error));
    read_progress(&reader, &saved->plan.progress);
    saved->arrays = reader;
    check_arrays(&reader, &saved->plan);
    return abot_snapshot_close(&reader, error);
}

abot_coupling *abot_coupling_resume(abot_saved_coupling *saved, void *memory) {
    abot_coupling *c = abot_coupling_place(&saved->plan, memory);
    abot_reader *reader = &saved->arrays;
    uint32_t sensors = c->options.sensor_count;
    for (uint32_t i = 0; i < sensors; i++)
        c->thresholds[i] = abot_read_float(reader);
    abot_read_u32s(reader, c->motor_nodes, c->options.motor_count);
    abot_read_u32s(reader, c->best_nodes, sensors);
    abot_read_u32s(reader, c->trial_nodes, sensors);
    memcpy(c->blind, abot_read_bytes(reader, sensors), sensors);
    const unsigned char *packed = abot_read_bytes(reader, (c->node_count + 7) / 8);
    for (uint32_t node = 0; node < c->node_count; node++)
        abot_rbn_state_set(c->state, &node, &(uint8_t){packed[node / 8] >> node % 8 & 1}, 1, NULL);
    abot_coupling_connect(c);
    return c;
}

abot_status abot_coupling_restore(void *memory, size_t memory_size, const abot_rbn *rbn,
                                  const void *snapshot, size_t size, abot_coupling **coupling,
                                  abot_error *error) {
    ABOT_REQUIRE(coupling, error);
    *coupling = NULL;
    abot_saved_coupling saved;
    ABOT_TRY(abot_coupling_open(rbn, snapshot, size, &saved, error));
    ABOT_TRY(abot_check_memory(memory, memory_size, saved.size, error));
    *coupling = abot_coupling_resume(&saved, memory);
    return ABOT_OK;
}
