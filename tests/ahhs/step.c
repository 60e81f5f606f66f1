/* A step, against closed forms and plain loops; and modules, against one large system. */
#include "helpers.h"
#include "reference.h"

#define SECRETION .sensor_weight = 1, .trigger = ABOT_AHHS_TRIGGER_ABOVE, .threshold = 40, .gain = 1

enum {
    MOST = 40 /* compartments, edges, sensors or actuators of a random body */
};

static void assert_settles(abot_ahhs *ahhs, float left_reading, double left, double right) {
    float motors[2];
    for (int step = 0; step < 400; step++)
        assert_ok(abot_ahhs_step(ahhs, (float[]){left_reading, 0}, 2, motors, 2, &error));
    assert_near(motors[0], left, 0.01);
    assert_near(motors[1], right, 0.01);
}

TEST(model_1_reaches_its_steady_states) {
    const abot_ahhs_hormone hormone = HORMONE(.production = 20, .decay = 0.1F, .diffusion = 0.25F);
    const abot_ahhs_rule rules[] = {RULE(SECRETION), RULE(.actuator_weight = 1, .gain = 0.05F)};
    abot_ahhs_options options = row_of_three();
    options.hormones = &hormone;
    options.hormone_count = 1;
    options.rules = rules;
    options.rule_count = 2;
    FOR_EACH_ISA(isa) {
        options.isa = (int32_t)isa;
        abot_ahhs *ahhs = create(&options);
        assert_settles(ahhs, 40, 10, 10); /* the threshold itself does not trigger */
        assert_settles(ahhs, 70, 27.35, 17.35);
        float levels[3];
        assert_ok(abot_ahhs_get_levels(ahhs, levels, 3, &error));
        assert_near(levels[0], 547.06, 0.01);
        assert_near(levels[1], 405.88, 0.01);
        assert_near(levels[2], 347.06, 0.01);
        abot_ahhs_destroy(ahhs);
    }
}

TEST(model_2_reverses_as_published_and_drives_once_repaired) {
    const abot_ahhs_hormone hormone = HORMONE(.production = 20, .decay = 0.1F, .diffusion = 0.075F);
    const abot_ahhs_rule rules[] = {
        RULE(SECRETION),
        RULE(SECRETION, .sensor_channel = 1, .output = 1),
        RULE(.actuator_weight = 1, .gain = 0.05F),
        RULE(.actuator_weight = 1, .gain = -0.075F, .input = 1),
        RULE(.actuator_weight = 1, .actuator_channel = 1, .gain = 0.05F, .input = 1),
        RULE(.actuator_weight = 1, .actuator_channel = 1, .gain = -0.075F)};
    abot_ahhs_options options = row_of_three();
    options.hormones = (abot_ahhs_hormone[]){hormone, hormone};
    options.hormone_count = 2;
    options.rules = rules;
    options.rule_count = COUNT_OF(rules);
    options.sensor_channels = options.actuator_channels = (uint32_t[]){0, 1};
    abot_ahhs *published = create(&options);
    assert_settles(published, 0, -5, -5);
    options.production = (float[]){20, 0, 0, 0, 0, 20};
    abot_ahhs *repaired = create(&options);
    assert_settles(repaired, 0, 5.22, 5.22);
    assert_settles(repaired, 70, 28.68, 0.03);
    assert_settles(repaired, 255, 90.69, -13.70);
    abot_ahhs_destroy(published);
    abot_ahhs_destroy(repaired);
}

TEST(a_rule_with_every_part_gives_the_worked_answer) {
    const abot_ahhs_rule rule = RULE(.sensor_weight = 0.5F, .linear_weight = 0.25F,
                                     .nonlinear_weight = 1, .actuator_weight = 1, .input = 0.5F,
                                     .output = 1.25F, .trigger = ABOT_AHHS_TRIGGER_WINDOW,
                                     .centre = 4, .half_width = 4, .gain = 2, .offset = 1);
    abot_ahhs_options options = default_options();
    options.hormones =
        (abot_ahhs_hormone[]){HORMONE(.initial = 1), HORMONE(.initial = 3), HORMONE(.initial = 5)};
    options.hormone_count = 3;
    options.rules = &rule;
    options.rule_count = options.sensor_count = options.actuator_count = 1;
    options.max_level = 11;
    abot_ahhs *ahhs = create(&options);
    float command, levels[3];
    assert_ok(abot_ahhs_step(ahhs, (float[]){5}, 1, &command, 1, &error));
    assert_ok(abot_ahhs_get_levels(ahhs, levels, 3, &error));
    /* The reading triggers by 3/4. The input is 2, and triggers by 1/2. */
    double common = 0.5 * 0.75 * 11 + 0.25 * 0.5 * 5;
    assert_same(levels[0], 1);
    assert_true(3 + 0.75 * (common + 0.5 * 13) > 11);
    assert_same(levels[1], 11);
    assert_same(levels[2], 5 + 0.25 * (common + 0.5 * 21));
    assert_same(command, 0.5 * 13); /* from the new input, 6 */
    abot_ahhs_destroy(ahhs);
}

typedef struct body {
    uint32_t edges[2 * MOST], places[2][MOST], channels[2][MOST];
} body;

static abot_ahhs_options draw_body(body *b, abot_random *random) {
    abot_ahhs_options options = default_options();
    uint32_t count = options.compartment_count = 1 + abot_random_below(random, MOST);
    options.edge_count = count > 1 ? abot_random_below(random, MOST) : 0;
    options.sensor_count = abot_random_below(random, MOST);
    options.actuator_count = abot_random_below(random, MOST);
    for (size_t i = 0; i < MOST; i++) {
        b->edges[2 * i] = abot_random_below(random, count);
        b->edges[2 * i + 1] = (b->edges[2 * i] + 1 + abot_random_below(random, count - 1)) % count;
        for (int kind = 0; kind < 2; kind++) {
            b->places[kind][i] = abot_random_below(random, count);
            b->channels[kind][i] = abot_random_below(random, 4);
        }
    }
    options.edges = b->edges;
    options.sensor_compartments = b->places[0];
    options.actuator_compartments = b->places[1];
    options.sensor_channels = b->channels[0];
    options.actuator_channels = b->channels[1];
    return options;
}

TEST(diffusion_conserves_mass_on_random_graphs) {
    abot_random random = stream(1);
    for (int trial = 0; trial < 100; trial++) {
        body b;
        abot_ahhs_options options = draw_body(&b, &random);
        const abot_ahhs_hormone hormone = HORMONE(.diffusion = 1.0F / MOST);
        options.hormones = &hormone;
        options.hormone_count = 1;
        options.sensor_count = options.actuator_count = 0;
        abot_ahhs *ahhs = create(&options);
        float before[MOST], after[MOST];
        for (size_t c = 0; c < MOST; c++)
            before[c] = uniform(&random);
        assert_ok(abot_ahhs_set_levels(ahhs, before, options.compartment_count, &error));
        for (int step = 0; step < 200; step++)
            assert_ok(abot_ahhs_step(ahhs, NULL, 0, NULL, 0, &error));
        assert_ok(abot_ahhs_get_levels(ahhs, after, options.compartment_count, &error));
        double gained = 0, moved = 0;
        for (size_t c = 0; c < options.compartment_count; c++) {
            gained += after[c] - before[c];
            moved += fabsf(after[c] - before[c]);
        }
        assert_near(gained / options.compartment_count, 0, 2e-6);
        assert_int_equal(moved > 0, options.edge_count > 0);
        abot_ahhs_destroy(ahhs);
    }
}

static abot_ahhs_rule draw_rule(uint32_t hormones, abot_random *random) {
    abot_ahhs_rule rule = RULE(.trigger = (int32_t)abot_random_below(random, 3));
    float *const weights[] = {&rule.sensor_weight, &rule.linear_weight, &rule.nonlinear_weight,
                              &rule.actuator_weight};
    for (size_t i = 0; i < COUNT_OF(weights); i++)
        *weights[i] = fmaxf(0, uniform(random) - 0.4F);
    rule.sensor_channel = abot_random_below(random, 3);
    rule.actuator_channel = abot_random_below(random, 3);
    rule.input = (float)abot_random_below(random, 4 * hormones - 3) / 4;
    rule.output = (float)abot_random_below(random, 4 * hormones - 3) / 4;
    if (rule.linear_weight + rule.nonlinear_weight == 0) {
        rule.input = rule.actuator_weight > 0 ? rule.input : 0;
        rule.output = rule.sensor_weight > 0 ? rule.output : 0;
    }
    if (rule.trigger == ABOT_AHHS_TRIGGER_ABOVE)
        rule.threshold = uniform(random);
    if (rule.trigger == ABOT_AHHS_TRIGGER_WINDOW) {
        rule.centre = uniform(random);
        rule.half_width = 0.1F + uniform(random);
    }
    rule.gain = uniform(random) - 0.5F;
    rule.offset = uniform(random) - 0.5F;
    return rule;
}

/* Each step starts from our own levels, so that a chaotic system cannot magnify rounding. */
static void compare_with_reference(const abot_ahhs_options *o, abot_random *random) {
    size_t count = (size_t)o->compartment_count * o->hormone_count;
    float *ours = calloc(2 * count, sizeof *ours), *theirs = ours + count;
    abot_ahhs *ahhs = create(o);
    for (int step = 0; step < 5; step++) {
        float readings[MOST], commands[MOST], expected[MOST];
        for (size_t i = 0; i < MOST; i++)
            readings[i] = uniform(random);
        assert_ok(abot_ahhs_get_levels(ahhs, ours, count, &error));
        reference_step(o, ours, theirs, readings, expected);
        assert_ok(
            abot_ahhs_step(ahhs, readings, o->sensor_count, commands, o->actuator_count, &error));
        assert_ok(abot_ahhs_get_levels(ahhs, ours, count, &error));
        for (size_t i = 0; i < count; i++)
            assert_near(ours[i], theirs[i], 2e-5);
        for (size_t i = 0; i < o->actuator_count; i++)
            assert_near(commands[i], expected[i], 1e-4);
    }
    abot_ahhs_destroy(ahhs);
    free(ours);
}

TEST(random_systems_agree_with_the_plain_loops) {
    static const uint32_t counts[] = {1, 2, 4, 5, 8, 9, 15, 16, 17, 33, 128, 129, 300};
    static abot_ahhs_hormone hormones[300];
    static abot_ahhs_rule rules[200];
    static float production[300 * MOST];
    abot_random random = stream(2);
    for (size_t trial = 0; trial < 6 * COUNT_OF(counts); trial++) {
        body b;
        abot_ahhs_options options = draw_body(&b, &random);
        options.hormone_count = counts[trial % COUNT_OF(counts)];
        options.rule_count = abot_random_below(&random, COUNT_OF(rules));
        for (size_t h = 0; h < options.hormone_count; h++)
            hormones[h] =
                (abot_ahhs_hormone)HORMONE(.off = h % 7 == 3, .production = uniform(&random) / 10,
                                           .decay = uniform(&random) / 10,
                                           .diffusion = uniform(&random) / 50,
                                           .initial = uniform(&random));
        for (size_t i = 0; i < options.rule_count; i++)
            rules[i] = draw_rule(options.hormone_count, &random);
        for (size_t i = 0; i < COUNT_OF(production); i++)
            production[i] = uniform(&random) / 10;
        options.hormones = hormones;
        options.rules = rules;
        options.production = trial % 2 ? production : NULL;
        options.min_level = options.min_command = -1;
        options.max_level = options.max_command = 2;
        FOR_EACH_ISA(isa) {
            options.isa = (int32_t)isa;
            compare_with_reference(&options, &random);
        }
    }
}

static void exchange(abot_ahhs *back, abot_ahhs *front) {
    float levels[15];
    assert_ok(abot_ahhs_send(back, 1, levels, 15, &error));
    assert_ok(abot_ahhs_receive(front, 0, levels, 15, &error));
    assert_ok(abot_ahhs_send(front, 0, levels, 15, &error));
    assert_ok(abot_ahhs_receive(back, 1, levels, 15, &error));
}

/* Three modules of two compartments. The last leaves and joins again, as the whole loses an edge.
 */
TEST(coupled_modules_give_the_bits_of_one_large_system) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        abot_random random = stream(seed);
        abot_ahhs_genome *genome = uniform_genome(15, 60, &random);
        abot_ahhs_options part = default_options(), all = default_options();
        part.compartment_count = part.port_count = 2;
        part.edge_count = part.sensor_count = part.actuator_count = 1;
        part.edges = part.port_compartments = (uint32_t[]){0, 1};
        all.compartment_count = 6;
        all.edges = (uint32_t[]){0, 1, 2, 3, 4, 5, 1, 2, 3, 4};
        all.sensor_count = all.actuator_count = 3;
        all.sensor_compartments = all.actuator_compartments = (uint32_t[]){0, 2, 4};
        abot_ahhs *modules[] = {express(genome, part), express(genome, part),
                                express(genome, part)};

        float levels[6 * 15] = {0};
        for (int period = 0; period < 3; period++) {
            bool is_joined = period != 1;
            all.edge_count = is_joined ? 5 : 4;
            abot_ahhs *whole = express(genome, all);
            assert_ok(abot_ahhs_set_levels(whole, levels, COUNT_OF(levels), &error));
            for (int step = 0; step < 100; step++) {
                float readings[] = {uniform(&random), 0.5F, uniform(&random)}, commands[3];
                assert_ok(abot_ahhs_step(whole, readings, 3, commands, 3, &error));
                assert_ok(abot_ahhs_get_levels(whole, levels, COUNT_OF(levels), &error));
                exchange(modules[0], modules[1]);
                if (is_joined)
                    exchange(modules[1], modules[2]);
                for (size_t i = 0; i < 3; i++) {
                    float command, own[30];
                    assert_ok(abot_ahhs_step(modules[i], &readings[i], 1, &command, 1, &error));
                    assert_ok(abot_ahhs_get_levels(modules[i], own, 30, &error));
                    assert_same(command, commands[i]);
                    assert_memory_equal(own, levels + 30 * i, sizeof own);
                }
            }
            abot_ahhs_destroy(whole);
        }
        for (size_t i = 0; i < 3; i++)
            abot_ahhs_destroy(modules[i]);
        abot_ahhs_genome_destroy(genome);
    }
}

TEST(a_decaying_level_reaches_zero_without_going_denormal) {
    abot_ahhs_options options = default_options();
    options.hormones = &(abot_ahhs_hormone)HORMONE(.decay = 0.1F, .initial = 1);
    options.hormone_count = 1;
    abot_ahhs *ahhs = create(&options);
    float level = 1;
    for (int step = 1; step <= 1000; step++) {
        assert_ok(abot_ahhs_step(ahhs, NULL, 0, NULL, 0, &error));
        assert_ok(abot_ahhs_get_levels(ahhs, &level, 1, &error));
        assert_near(level, pow(0.9, step), 1e-4 * pow(0.9, step) + 1e-25);
        assert_true(fpclassify(level) != FP_SUBNORMAL);
    }
    assert_same(level, 0);
    abot_ahhs_destroy(ahhs);
}

RUN_TESTS(T(model_1_reaches_its_steady_states),
          T(model_2_reverses_as_published_and_drives_once_repaired),
          T(a_rule_with_every_part_gives_the_worked_answer),
          T(diffusion_conserves_mass_on_random_graphs),
          T(random_systems_agree_with_the_plain_loops),
          T(coupled_modules_give_the_bits_of_one_large_system),
          T(a_decaying_level_reaches_zero_without_going_denormal))
