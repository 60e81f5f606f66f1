/* Any text is refused with a message, or gives a network that runs and can be written out. */
#include "fuzz/target.h"

#include "support/networks.h"

#include <strings.h>

static void assert_same_dynamics(const abot_rbn *first, const abot_rbn *second) {
    uint32_t nodes = info_of(first).node_count;
    assert_int_equal(info_of(second).node_count, nodes);
    for (uint32_t node = 0; node < nodes; node++)
        assert_string_equal(abot_rbn_node_name(first, node), abot_rbn_node_name(second, node));
    abot_rbn_state *running = state_for(second, 0, 0), *original = state_for(first, 0, 0);
    /* The plain model has only tables, so a formula is stepped beside its original. */
    bool has_tables = info_of(first).max_in_degree <= ABOT_RBN_MAX_IN_DEGREE;
    plain_network plain = has_tables ? plain_copy(first)
                                     : (plain_network){nodes, .values = malloc((size_t)nodes + 1)};
    abot_random random;
    abot_random_init(&random, 1, 0);
    for (int start = 0; start < 4; start++) {
        scramble(running, &plain, &random);
        assert_ok(abot_rbn_state_set(original, NULL, plain.values, nodes, &error));
        assert_ok(abot_rbn_state_step(original, 1, &error));
        if (has_tables)
            plain_step(&plain);
        else
            assert_ok(abot_rbn_state_get(original, NULL, plain.values, nodes, &error));
        assert_ok(abot_rbn_state_step(running, 1, &error));
        assert_same_values(running, &plain);
    }
    abot_rbn_state_destroy(running);
    abot_rbn_state_destroy(original);
    plain_free(&plain);
}

static void write_and_read_back(const abot_rbn *rbn) {
    abot_rbn *again;
    abot_status status = abot_rbn_write_bnet(rbn, "written.bnet", &error);
    if (status != ABOT_OK && strcasecmp(error.text, "targets") == 0)
        return; /* the header's word is read as a name, but never written as one */
    assert_ok(status);
    assert_ok(abot_rbn_read_bnet("written.bnet", &again, &error));
    remove("written.bnet"); /* some file systems flush a file that is replaced */
    assert_same_dynamics(rbn, again);
    abot_rbn_destroy(again);

    bytes saved = save_rbn(rbn);
    assert_ok(abot_rbn_load(saved.data, saved.size, &again, &error));
    assert_same_bytes(saved, save_rbn(again));
    abot_rbn_destroy(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    abot_rbn *rbn;
    abot_status status = abot_rbn_parse_bnet((const char *)data, size, &rbn, &error);
    assert_int_equal(status == ABOT_OK, rbn != NULL);
    if (status != ABOT_OK)
        assert_refused(status, error.status, " ");
    else if (info_of(rbn).entry_count <= 1 << 14) /* larger tables would only slow the search */
        write_and_read_back(rbn);
    abot_rbn_destroy(rbn);
    return 0;
}
