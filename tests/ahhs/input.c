/* Bad input, extreme input, and the caller's memory. */
#include "helpers.h"

static abot_ahhs_hormone hormones[2];
static abot_ahhs_rule rules[2];
static abot_ahhs_options options;

static void reset(void) {
    hormones[0] = hormones[1] = (abot_ahhs_hormone)HORMONE(.production = 1, .decay = 0.1F);
    rules[0] = rules[1] = (abot_ahhs_rule)RULE(.sensor_weight = 1, .actuator_weight = 1, .gain = 1);
    options = row_of_three();
    options.hormones = hormones;
    options.rules = rules;
    options.hormone_count = options.rule_count = 2;
}

#define REFUSED_AS(status, change, words)                                                          \
    do {                                                                                           \
        reset();                                                                                   \
        change;                                                                                    \
        abot_ahhs *ahhs = (abot_ahhs *)&options;                                                   \
        assert_refused(abot_ahhs_create(&options, &ahhs, &error), status, words);                  \
        assert_null(ahhs);                                                                         \
    } while (0)
#define REFUSED(change, words) REFUSED_AS(ABOT_ERROR_ARGUMENT, change, words)

TEST(a_bad_index_is_named) {
    static const uint32_t outside[] = {0, 3, 1, 2}, loop[] = {0, 1, 2, 2}, far[] = {0, 256};
    REFUSED(options.edges = outside, "edges[0] has an end that is not a compartment (got 3)");
    REFUSED(options.edges = loop, "edges[1] joins a compartment to itself");
    REFUSED(options.sensor_compartments = outside, "sensor_compartments[1] is not a compartment");
    REFUSED(options.actuator_compartments = outside, "actuator_compartments[1] is not a");
    REFUSED((options.port_count = 2, options.port_compartments = outside), "port_compartments[1]");
    REFUSED(options.sensor_channels = far, "sensor_channels[1] must be below 256");
    REFUSED(options.actuator_channels = far, "actuator_channels[1] must be below 256");
    REFUSED(rules[1].input = 1.5F, "rules[1] has an input that is not a hormone (got 1.5)");
    REFUSED(rules[1].output = -1, "rules[1] has an output that is not a hormone");
    REFUSED(rules[0].output = NAN, "rules[0] has an output");
    REFUSED((rules[1].actuator_weight = 0, rules[1].input = 1), "sensors with sensor_channel");
    REFUSED((rules[1].sensor_weight = 0, rules[1].output = 1), "actuators with actuator_channel");
    REFUSED(rules[0].sensor_channel = 256, "rules[0] needs a sensor_channel");
    REFUSED(rules[0].actuator_channel = 256, "rules[0] needs an actuator_channel");
}

TEST(a_bad_number_is_named) {
    static const float production[6] = {[4] = INFINITY};
    REFUSED(hormones[1].decay = 1.5F, "hormones[1] needs its decay from 0 to 1");
    REFUSED(hormones[1].diffusion = -0.1F, "hormones[1] needs a diffusion");
    REFUSED(hormones[0].initial = NAN, "hormones[0] needs its initial");
    REFUSED(rules[1].gain = 2e9F, "rules[1] needs its gain");
    REFUSED(rules[1].linear_weight = -1, "linear_weight");
    REFUSED(rules[1].trigger = 3, "unknown trigger");
    REFUSED(rules[1].trigger = ABOT_AHHS_TRIGGER_WINDOW, "half_width");
    REFUSED(rules[1].threshold = 40, "only the trigger \"above\"");
    REFUSED(options.production = production, "production[4] must be finite");
    REFUSED(options.max_level = -1, "min_level must not be above");
    REFUSED(options.max_command = INFINITY, "max_command must be finite");
    REFUSED(options.hormone_count = 0, "hormone_count");
    REFUSED(options.rules = NULL, "rules must not be NULL");
    REFUSED(options.edges = NULL, "edges must not be NULL");
    REFUSED(rules[1].struct_size = 0, "rules[1] must have its struct_size set");
    REFUSED(options.rule_stride = 0, "stride");
    REFUSED_AS(ABOT_ERROR_LIMIT, options.compartment_count = 1000001, "expected 1000000");
    REFUSED_AS(ABOT_ERROR_LIMIT, options.rule_count = UINT32_MAX, "rule_count");
    REFUSED_AS(ABOT_ERROR_UNSUPPORTED, options.padding = 1, "padding");
}

/* The row's largest eigenvalue is 3, so with a decay of 0.1 the limit is 1.9 / 3. */
TEST(diffusion_is_refused_just_where_it_would_diverge) {
    REFUSED(hormones[1].diffusion = 0.634F, "hormones[1] could diverge");
    assert_near(error.expected, 1.9 / 3, 1e-6);
    REFUSED((options.compartment_count = 129, hormones[1].diffusion = 0.634F), "could diverge");
    assert_near(error.expected, 1.9 / 3, 1e-6);
    REFUSED((options.port_count = 1, hormones[0].diffusion = 0.5F), "hormones[0] could diverge");

    reset();
    hormones[1].diffusion = 0.63F;
    options.min_level = -1e9F;
    abot_ahhs *ahhs = create(&options);
    float levels[6] = {0, 100, 0, -200, 0, 100}, commands[2];
    assert_ok(abot_ahhs_set_levels(ahhs, levels, 6, &error));
    for (int step = 0; step < 2000; step++)
        assert_ok(abot_ahhs_step(ahhs, (float[]){0, 0}, 2, commands, 2, &error));
    assert_ok(abot_ahhs_get_levels(ahhs, levels, 6, &error));
    assert_near(levels[3], 10, 0.01);
    abot_ahhs_destroy(ahhs);
}

TEST(a_refused_retuning_leaves_the_running_controller) {
    static _Alignas(ABOT_ALIGNMENT) char memory[65536], before[sizeof memory];
    reset();
    options.compartment_count = 128;
    abot_ahhs *running, *refused;
    assert_ok(abot_ahhs_init(memory, sizeof memory, &options, &running, &error));
    memcpy(before, memory, sizeof memory);
    hormones[1].diffusion = 0.7F;
    assert_refused(abot_ahhs_init(memory, sizeof memory, &options, &refused, &error),
                   ABOT_ERROR_ARGUMENT, "hormones[1] could diverge");
    assert_memory_equal(memory, before, sizeof memory);
}

TEST(a_refused_call_changes_nothing) {
    reset();
    options.port_count = 1;
    abot_ahhs *ahhs = create(&options);
    float commands[2] = {7, 7}, good[6] = {1, 2}, bad[6] = {1, NAN};
    assert_ok(abot_ahhs_receive(ahhs, 0, good, 2, &error));
    bytes before, after;
    SAVE(before, abot_ahhs_save, ahhs);
    const abot_status argument = ABOT_ERROR_ARGUMENT;
    assert_refused(abot_ahhs_step(ahhs, bad, 2, commands, 2, &error), argument,
                   "readings[1] must be finite");
    assert_refused(abot_ahhs_step(ahhs, (float[]){-INFINITY, 0}, 2, commands, 2, &error), argument,
                   "readings[0]");
    assert_refused(abot_ahhs_step(ahhs, good, 1, commands, 2, &error), argument,
                   "got 1, expected 2");
    assert_refused(abot_ahhs_step(ahhs, good, 2, NULL, 2, &error), argument, "commands");
    assert_refused(abot_ahhs_set_levels(ahhs, bad, 6, &error), argument, "levels[1]");
    assert_refused(abot_ahhs_get_levels(ahhs, good, 5, &error), argument, "wrong length");
    assert_refused(abot_ahhs_receive(ahhs, 0, bad, 2, &error), argument, "levels[1]");
    assert_refused(abot_ahhs_receive(ahhs, 1, good, 2, &error), argument, "port");
    assert_refused(abot_ahhs_send(ahhs, 0, good, 3, &error), argument, "wrong length");
    SAVE(after, abot_ahhs_save, ahhs);
    assert_same_bytes(before, after);
    assert_same(commands[0], 7);
    abot_ahhs_destroy(ahhs);
}

/* An overflow would end as NaN, which the clamps would turn into their lower bound. */
TEST(the_largest_numbers_do_not_overflow) {
    static abot_ahhs_rule many[ABOT_AHHS_MAX_RULES];
    reset();
    for (size_t i = 0; i < COUNT_OF(many); i++)
        many[i] = (abot_ahhs_rule)RULE(1, 1, 1, 1, .output = 0.5F, .gain = 1e9F, .offset = 1e9F);
    options.rules = many;
    options.rule_count = COUNT_OF(many);
    hormones[0].initial = hormones[1].initial = 1e9F;
    FOR_EACH_ISA(isa) {
        options.isa = (int32_t)isa;
        abot_ahhs *ahhs = create(&options);
        float commands[2], levels[6];
        assert_ok(abot_ahhs_step(ahhs, (float[]){1e9F, 1e9F}, 2, commands, 2, &error));
        assert_ok(abot_ahhs_get_levels(ahhs, levels, 6, &error));
        for (size_t i = 0; i < 6; i++)
            assert_same(levels[i], 1e9);
        assert_same(commands[1], 1e9);
        abot_ahhs_destroy(ahhs);
    }
}

TEST(a_newer_programs_longer_rules_are_read) {
    reset();
    struct {
        abot_ahhs_rule rule;
        uint32_t newer;
    } longer[2] = {{rules[0]}, {rules[1]}};
    longer[0].rule.struct_size = longer[1].rule.struct_size = sizeof *longer;
    abot_ahhs *plain = create(&options);
    options.rules = &longer[0].rule;
    options.rule_stride = sizeof *longer;
    abot_ahhs *strided = create(&options), *refused;
    bytes one, other;
    SAVE(one, abot_ahhs_save, plain);
    SAVE(other, abot_ahhs_save, strided);
    assert_same_bytes(one, other);
    longer[1].newer = 1;
    assert_refused(abot_ahhs_create(&options, &refused, &error), ABOT_ERROR_UNSUPPORTED,
                   "rules[1]");
    abot_ahhs_destroy(plain);
    abot_ahhs_destroy(strided);
}

TEST(the_callers_memory_serves_at_any_alignment) {
    reset();
    size_t size;
    assert_ok(abot_ahhs_size(&options, &size, &error));
    for (size_t shift = 0; shift < 64; shift += ABOT_ALIGNMENT) {
        char *block = memset(malloc(shift + size), 0xff, shift + size), *memory = block + shift;
        abot_ahhs *ahhs, *again;
        assert_refused(abot_ahhs_init(memory, size - 1, &options, &ahhs, &error), ABOT_ERROR_MEMORY,
                       "too few bytes");
        assert_ok(abot_ahhs_init(memory, size, &options, &ahhs, &error));
        abot_ahhs_options own = {sizeof own};
        assert_ok(abot_ahhs_get_options(ahhs, &own, &error));
        assert_refused(abot_ahhs_init(memory, size, &own, &again, &error), ABOT_ERROR_ARGUMENT,
                       "must not hold");
        float commands[2];
        assert_ok(abot_ahhs_step(ahhs, (float[]){3, 0}, 2, commands, 2, &error));
        assert_true(commands[0] == 14 && commands[1] == 2);
        abot_ahhs_destroy(ahhs); /* which must ignore it */
        free(block);
    }
}

RUN_TESTS(T(a_bad_index_is_named), T(a_bad_number_is_named),
          T(diffusion_is_refused_just_where_it_would_diverge),
          T(a_refused_retuning_leaves_the_running_controller), T(a_refused_call_changes_nothing),
          T(the_largest_numbers_do_not_overflow), T(a_newer_programs_longer_rules_are_read),
          T(the_callers_memory_serves_at_any_alignment))
