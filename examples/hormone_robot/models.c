/* Models 1 and 2, on three compartments in a row. Each end has a sensor and a motor. */
#include "hormone_robot/hormone_robot.h"

#include "common/program.h"

#define PRODUCTION 20

#define RULE(...) {.struct_size = sizeof(abot_ahhs_rule), __VA_ARGS__}
#define SECRETION .sensor_weight = 1, .trigger = ABOT_AHHS_TRIGGER_ABOVE, .threshold = 40, .gain = 1

const model models[MODELS] = {{"model1", 1, .decay = 0.1F, .diffusion = 0.25F},
                              {"model2", 2, .decay = 0.1F, .diffusion = 0.075F}};

/* ΔH += S·[S > 40] and motor = 0.05·H, alike on both sides. */
static const abot_ahhs_rule one_hormone[] = {RULE(SECRETION),
                                             RULE(.actuator_weight = 1, .gain = 0.05F)};

/* Each side has a hormone, which drives its own motor and brakes the other. */
static const abot_ahhs_rule two_hormones[] = {
    RULE(SECRETION, .sensor_channel = LEFT, .output = LEFT),
    RULE(SECRETION, .sensor_channel = RIGHT, .output = RIGHT),
    RULE(.actuator_weight = 1, .actuator_channel = LEFT, .gain = 0.05F, .input = LEFT),
    RULE(.actuator_weight = 1, .actuator_channel = LEFT, .gain = -0.075F, .input = RIGHT),
    RULE(.actuator_weight = 1, .actuator_channel = RIGHT, .gain = 0.05F, .input = RIGHT),
    RULE(.actuator_weight = 1, .actuator_channel = RIGHT, .gain = -0.075F, .input = LEFT)};

/* Our repair of model 2. With both hormones produced everywhere, it would reverse for ever. */
static const float on_its_own_side[COMPARTMENTS * SIDES] = {PRODUCTION, 0, 0, 0, 0, PRODUCTION};

abot_ahhs *create_controller(const model *m) {
    static const uint32_t row[] = {0, 1, 1, 2}, ends[SIDES] = {0, 2}, sides[SIDES] = {LEFT, RIGHT};
    const abot_ahhs_hormone hormone = {sizeof hormone, .production = PRODUCTION, .decay = m->decay,
                                       .diffusion = m->diffusion};
    const abot_ahhs_hormone hormones[] = {hormone, hormone};

    abot_ahhs_options options;
    abot_ahhs_options_init(&options, sizeof options);
    options.compartment_count = COMPARTMENTS;
    options.edges = row;
    options.edge_count = 2;
    options.sensor_count = options.actuator_count = SIDES;
    options.sensor_compartments = options.actuator_compartments = ends;
    options.hormones = hormones;
    options.hormone_count = m->hormones;
    if (m->hormones == 1) {
        options.rules = one_hormone;
        options.rule_count = COUNT_OF(one_hormone);
    } else {
        options.rules = two_hormones;
        options.rule_count = COUNT_OF(two_hormones);
        options.sensor_channels = options.actuator_channels = sides;
        options.production = on_its_own_side;
    }
    abot_ahhs *controller;
    abot_error error;
    check(abot_ahhs_create(&options, &controller, &error), &error);
    return controller;
}

float with_noise(double reading, double share, abot_random *random) {
    return (float)(reading * (1 + share * (2 * abot_random_uniform(random) - 1)));
}
