/* Large descriptions are checked a window at a time, before the caller's memory is touched. */
#include "support/subjects.h"

enum {
    MEMORY_BYTES = 1 << 21,
    CONTEXTS_AT = 52, /* in a model's snapshot */
    CONTEXT_BYTES = 44
};

static _Alignas(ABOT_ALIGNMENT) unsigned char memory[MEMORY_BYTES], before[MEMORY_BYTES];

#define assert_refused_in_place(call, status, words)                                               \
    do {                                                                                           \
        memcpy(before, memory, sizeof memory);                                                     \
        assert_refused(call, status, words);                                                       \
        assert_true(memcmp(before, memory, sizeof memory) == 0);                                   \
    } while (0)

TEST(a_large_body_that_could_diverge_leaves_the_memory_alone) {
    enum {
        EDGES = 3000,
        PORTS = 40
    };
    static uint32_t edges[2 * EDGES], ports[PORTS];
    for (uint32_t compartments = 129; compartments < 6000; compartments *= 2) {
        for (size_t i = 0; i < EDGES; i++) {
            edges[2 * i] = any_below(compartments);
            edges[2 * i + 1] = (edges[2 * i] + 1 + any_below(compartments - 1)) % compartments;
        }
        for (size_t i = 0; i < PORTS; i++)
            ports[i] = any_below(compartments % 8 ? compartments : 4);
        abot_ahhs_hormone hormone = {sizeof hormone, .diffusion = 1};
        abot_ahhs_options o;
        abot_ahhs_options_init(&o, sizeof o);
        o.hormones = &hormone;
        o.hormone_count = 1;
        o.compartment_count = compartments;
        o.edges = edges;
        o.edge_count = EDGES;
        o.port_compartments = ports;
        o.port_count = PORTS;
        abot_ahhs *ahhs;
        assert_refused(abot_ahhs_create(&o, &ahhs, &error), ABOT_ERROR_ARGUMENT, "diverge");
        float limit = (float)error.expected;
        hormone.diffusion = nextafterf(limit, 1);
        assert_refused_in_place(abot_ahhs_init(memory, sizeof memory, &o, &ahhs, &error),
                                ABOT_ERROR_ARGUMENT, "diverge");
        hormone.diffusion = limit;
        assert_ok(abot_ahhs_init(memory, sizeof memory, &o, &ahhs, &error));
    }
}

extern const subject amm_subject, monitor_subject;

/* Gives whether it was refused. */
static bool restore_agrees_with_load(const subject *kind, bytes forged) {
    specimen s = {kind};
    reseal(forged);
    abot_status status = kind->snapshots->load(&s, forged.data, forged.size, &error);
    drop_handle(&s);
    if (status == ABOT_OK)
        assert_ok(
            kind->snapshots->restore(memory, sizeof memory, &s, forged.data, forged.size, &error));
    else
        assert_refused_in_place(
            kind->snapshots->restore(memory, sizeof memory, &s, forged.data, forged.size, &error),
            ABOT_ERROR_FORMAT, "impossible");
    return status != ABOT_OK;
}

TEST(a_large_model_with_a_repeated_or_stray_run_leaves_the_memory_alone) {
    abot_amm *amm;
    assert_ok(abot_amm_create(NULL, &amm, &error));
    for (int i = 0; i < 2000; i++)
        assert_ok(abot_amm_update(amm, any_below(16), 1, &error));
    specimen s = {&amm_subject, .handle = amm};
    bytes saved = save_specimen(&s);
    uint32_t contexts = saved.data[CONTEXTS_AT - 4] + 256U * saved.data[CONTEXTS_AT - 3];
    assert_true(contexts > 2000);
    assert_false(restore_agrees_with_load(&amm_subject, saved));
    int refused = 0;
    for (int i = 0; i < 40; i++) {
        size_t context = contexts - 1 - any_below(i % 2 ? contexts : 50);
        unsigned char *symbol = &saved.data[CONTEXTS_AT + context * CONTEXT_BYTES + 4],
                      old = *symbol;
        *symbol = (unsigned char)any_below(17);
        refused += restore_agrees_with_load(&amm_subject, saved);
        *symbol = old;
    }
    assert_in_range(refused, 20, 39);
    free(saved.data);
    drop_handle(&s);
}

TEST(a_monitor_with_a_repeated_symbol_leaves_the_memory_alone) {
    const uint64_t first = 0x1122334455667700;
    abot_amm_options model = {sizeof model, .max_symbols = 40, .order = 1, .significance = 0.05};
    abot_monitor_options o;
    abot_monitor_options_init(&o, sizeof o);
    o.model = &model;
    abot_monitor *monitor;
    assert_ok(abot_monitor_create(&o, &monitor, &error));
    for (uint64_t i = 0; i <= 41; i++)
        assert_ok(
            abot_monitor_update(monitor, (double)i, first + i % 41, &SIZED(abot_alarm), &error));
    specimen s = {&monitor_subject, .handle = monitor};
    bytes saved = save_specimen(&s);
    assert_false(restore_agrees_with_load(&monitor_subject, saved));
    /* The symbol past max_symbols is saved only once, in the list of behaviours. */
    size_t at = 0;
    while (memcmp(saved.data + at, "\x28\x77\x66\x55", 4) != 0)
        at++;
    for (saved.data[at] = 0; saved.data[at] < 40; saved.data[at] += 13)
        assert_true(restore_agrees_with_load(&monitor_subject, saved));
    free(saved.data);
    drop_handle(&s);
}

RUN_TESTS(T(a_large_body_that_could_diverge_leaves_the_memory_alone),
          T(a_large_model_with_a_repeated_or_stray_run_leaves_the_memory_alone),
          T(a_monitor_with_a_repeated_symbol_leaves_the_memory_alone))
