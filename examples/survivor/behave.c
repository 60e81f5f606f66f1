/* Motivation chooses a behaviour, and a row of the map says how it steers. */
#include "survivor/robot.h"

#include <math.h>

#define NEAR 0.25F /* what a ray reads of something 15 cm away */
#define BUMP 0.5   /* m/s: what touching something takes off the score */

#define VARIABLE(NAME, TARGET)                                                                     \
    {sizeof(abot_motivation_variable),                                                             \
     ABOT_MOTIVATION_FATAL_BELOW,                                                                  \
     .name = (NAME),                                                                               \
     .high = 100,                                                                                  \
     .initial = 100,                                                                               \
     .ideal = 100,                                                                                 \
     .target = (TARGET)}

/* A target out of reach keeps an unhurt robot wary. */
static const abot_motivation_variable variables[NEEDS] = {
    VARIABLE("energy", 100), VARIABLE("coolness", 100), VARIABLE("integrity", 150)};

/* The errand under way is its motive's cue. Without that, the robot dithers half-way. */
static const abot_motivation_motive motives[NEEDS] = {
    {sizeof *motives, .name = "hunger", .variable = "energy", .weight = 1, .alpha = 3,
     .max_cue = 1},
    {sizeof *motives, .name = "heat", .variable = "coolness", .weight = 1, .alpha = 3,
     .max_cue = 1},
    {sizeof *motives, .name = "fear", .variable = "integrity", .weight = 10}};

static const abot_motivation_behaviour behaviours[BEHAVIOURS] = {
    [SEEK] = {sizeof *behaviours, ABOT_MOTIVATION_APPETITIVE, "seek", "hunger", NULL, "wheels"},
    [FLEE] = {sizeof *behaviours, ABOT_MOTIVATION_APPETITIVE, "flee", "heat", NULL, "wheels"},
    [AVOID] = {sizeof *behaviours, ABOT_MOTIVATION_APPETITIVE, "avoid", "fear", "blocked",
               "wheels"},
    [FEED] = {sizeof *behaviours, ABOT_MOTIVATION_CONSUMMATORY, "feed", "hunger", "lit", "wheels"},
    [COOL] = {sizeof *behaviours, ABOT_MOTIVATION_CONSUMMATORY, "cool", "heat", "shaded",
              "wheels"}};

static const char *const conditions[NEEDS] = {"lit", "shaded", "blocked"};
static const char *const actuators[] = {"wheels"};

static const abot_motivation_design design = {.struct_size = sizeof design,
                                              .variables = variables,
                                              .variable_count = NEEDS,
                                              .variable_stride = sizeof *variables,
                                              .motives = motives,
                                              .motive_count = NEEDS,
                                              .motive_stride = sizeof *motives,
                                              .behaviours = behaviours,
                                              .behaviour_count = BEHAVIOURS,
                                              .behaviour_stride = sizeof *behaviours,
                                              .conditions = conditions,
                                              .condition_count = NEEDS,
                                              .actuators = actuators,
                                              .actuator_count = 1};

abot_status start_mind(mind *m, abot_error *error) {
    m->doing = COOL;
    m->errand = ENERGY;
    return abot_motivation_init(m->memory, sizeof m->memory, &design, &m->motivation, error);
}

double score_tick(const mind *m, const senses *now) {
    if (m->doing > AVOID)
        return NAN;
    double away = (now->lamp_distance - m->lamp_distance) / TICK;
    return (m->errand == ENERGY ? -away : away) - (now->touches ? BUMP : 0);
}

static abot_status choose(mind *m, const senses *now, abot_error *error) {
    for (uint32_t need = 0; need < NEEDS; need++)
        TRY(abot_motivation_set_value(m->motivation, need, now->gauges[need], error));
    const float *rays = now->pairs[AVOID];
    bool has_arrived = m->errand == ENERGY ? now->is_lit : now->is_shaded;
    bool is_blocked = now->touches || rays[LEFT] > NEAR || rays[RIGHT] > NEAR;
    const uint8_t holds[NEEDS] = {now->is_lit, now->is_shaded, is_blocked && !has_arrived};
    const float cues[NEEDS] = {m->errand == ENERGY ? 1 : 0, m->errand == COOLNESS ? 1 : 0, 0};
    uint8_t running[BEHAVIOURS];
    TRY(abot_motivation_step(m->motivation, TICK, cues, NEEDS, holds, NEEDS, running, BEHAVIOURS,
                             error));
    for (behaviour b = SEEK; b < BEHAVIOURS; b++)
        if (running[b])
            m->doing = b;
    if (m->doing != AVOID)
        m->errand = m->doing == SEEK || m->doing == FEED ? ENERGY : COOLNESS;
    return ABOT_OK;
}

static double weigh(const double weights[3], const float pair[2]) {
    const double gain = 3; /* readings seldom pass a third */
    return weights[0] + gain * (weights[1] * pair[LEFT] + weights[2] * pair[RIGHT]);
}

abot_status behave(mind *m, const senses *now, const genome *row, float wheels[2],
                   abot_error *error) {
    TRY(choose(m, now, error));
    m->lamp_distance = now->lamp_distance;
    wheels[LEFT] = wheels[RIGHT] = 0;
    if (m->doing > AVOID)
        return ABOT_OK;
    double speed = weigh(row->vehicles[m->doing].speed, now->pairs[m->doing]);
    double turn = weigh(row->vehicles[m->doing].turn, now->pairs[m->doing]);
    double scale = TOP_SPEED / fmax(1, fabs(speed) + fabs(turn));
    wheels[LEFT] = (float)(scale * row->wheel_gains[LEFT] * (speed - turn));
    wheels[RIGHT] = (float)(scale * row->wheel_gains[RIGHT] * (speed + turn));
    return ABOT_OK;
}
