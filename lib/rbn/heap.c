/* Networks and states on the heap. */
#include "rbn/state.h"

#include "base/heap.h"

abot_status abot_rbn_create(const abot_rbn_options *options, abot_rbn **rbn, abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    *rbn = NULL;
    abot_rbn_options checked;
    abot_rbn_shape shape;
    ABOT_TRY(abot_rbn_plan_random(options, &checked, &shape, error));
    ABOT_TRY(abot_rbn_allocate(shape, rbn, error));
    abot_rbn_fill_random(*rbn, &checked);
    return ABOT_OK;
}

abot_status abot_rbn_create_from_tables(const abot_rbn_tables *tables, abot_rbn **rbn,
                                        abot_error *error) {
    ABOT_REQUIRE(rbn, error);
    *rbn = NULL;
    abot_rbn_tables checked;
    abot_rbn_shape shape;
    ABOT_TRY(abot_rbn_plan_tables(tables, &checked, &shape, error));
    ABOT_TRY(abot_rbn_allocate(shape, rbn, error));
    abot_rbn_fill_tables(*rbn, &checked);
    return ABOT_OK;
}

abot_status abot_rbn_shape_add_rule(abot_rbn_shape *shape, uint32_t in_degree, uint32_t bytes,
                                    abot_error *error) {
    if (!abot_is_formula(in_degree))
        return abot_rbn_shape_add(shape, 1, in_degree, error);
    ABOT_TRY(abot_check_count("node_count", ++shape->node_count, 1, ABOT_RBN_MAX_NODES, error));
    if (in_degree > shape->max_in_degree)
        shape->max_in_degree = in_degree;
    if (bytes / TERM_BYTES > shape->most_terms)
        shape->most_terms = bytes / TERM_BYTES;
    shape->input_count += in_degree;
    shape->table_bytes += bytes;
    return abot_check_count("the tables' size in bytes", shape->table_bytes, 0,
                            ABOT_RBN_MAX_TABLE_BYTES, error);
}

abot_status abot_rbn_allocate(abot_rbn_shape shape, abot_rbn **rbn, abot_error *error) {
    shape.on_heap = true;
    size_t size;
    ABOT_TRY(abot_rbn_measure(&shape, &size, error));
    void *memory;
    ABOT_TRY(abot_allocate("the network", size, &memory, error));
    *rbn = abot_rbn_place(&shape, memory);
    (*rbn)->formula_value = abot_rbn_formula_value;
    return ABOT_OK;
}

void abot_rbn_destroy(abot_rbn *rbn) {
    if (rbn && rbn->shape.on_heap)
        free(rbn);
}

abot_status abot_rbn_state_create(const abot_rbn *rbn, uint32_t input_count, uint32_t output_count,
                                  abot_rbn_state **state, abot_error *error) {
    ABOT_REQUIRE(state, error);
    *state = NULL;
    size_t size;
    ABOT_TRY(abot_rbn_state_size(rbn, input_count, output_count, &size, error));
    void *memory;
    ABOT_TRY(abot_allocate("the state", size, &memory, error));
    ABOT_TRY(abot_free_on_failure(
        abot_rbn_state_init(memory, size, rbn, input_count, output_count, state, error), memory));
    (*state)->on_heap = true;
    return ABOT_OK;
}

void abot_rbn_state_destroy(abot_rbn_state *state) {
    if (state && state->on_heap)
        free(state);
}
