/* The paper's architecture, and behaviours that act on the infrared and ground sensors alone. */
#include "grooming/grooming.h"

#include "common/program.h"

#include <math.h>

/* Infrared readings. */
#define NOTICED 50.0f /* at 37 mm */
#define CLOSE 150.0f  /* at 22 mm, where strokes begin to count */
#define SNUG 750.0f   /* at 7 mm */

#define VARIABLE(label, start, rate, death)                                                        \
    {.struct_size = sizeof(abot_motivation_variable),                                              \
     .name = (label),                                                                              \
     .high = FULL,                                                                                 \
     .ideal = FULL,                                                                                \
     .target = FULL,                                                                               \
     .initial = (start),                                                                           \
     .drift = (rate),                                                                              \
     .fatal = ABOT_MOTIVATION_FATAL_##death}
#define MOTIVE(label, need)                                                                        \
    {.struct_size = sizeof(abot_motivation_motive),                                                \
     .name = (label),                                                                              \
     .variable = (need),                                                                           \
     .weight = 1,                                                                                  \
     .alpha = 0.05,                                                                                \
     .max_cue = 100}
#define BEHAVIOUR(type, ...)                                                                       \
    {sizeof(abot_motivation_behaviour), ABOT_MOTIVATION_##type, __VA_ARGS__}

static const abot_motivation_variable variables[] = {
    [ENERGY] = VARIABLE("energy", 500, -ENERGY_DECAY, BELOW),
    [INTEGRITY] = VARIABLE("integrity", 900, HEALING, BELOW),
    [LEFT] = VARIABLE("left integument", 500, -INTEGUMENT_DECAY, NEVER),
    [RIGHT] = VARIABLE("right integument", 500, -INTEGUMENT_DECAY, NEVER),
};

static const abot_motivation_motive motives[] = {
    [ENERGY] = MOTIVE("feed", "energy"),
    [INTEGRITY] = MOTIVE("avoid", "integrity"),
    [LEFT] = MOTIVE("groom left", "left integument"),
    [RIGHT] = MOTIVE("groom right", "right integument"),
};

/* Name, motive, preconditions and actuators. */
static const abot_motivation_behaviour behaviours[] = {
    [EAT] = BEHAVIOUR(CONSUMMATORY, "eat", "feed", "food at mouth", "mouth"),
    [ORIENT_TO_FOOD] = BEHAVIOUR(APPETITIVE, "orient to food", "feed", "food seen", "wheels"),
    [SEARCH_FOR_FOOD] = BEHAVIOUR(APPETITIVE, "search for food", "feed", "", "wheels"),
    [AVOID] = BEHAVIOUR(CONSUMMATORY, "avoid", "avoid", "obstacle", "wheels"),
    [GROOM_LEFT] = BEHAVIOUR(CONSUMMATORY, "groom left", "groom left", "post left", "wheels"),
    [ORIENT_LEFT] = BEHAVIOUR(APPETITIVE, "orient left", "groom left", "dark seen", "wheels"),
    [SEARCH_LEFT] = BEHAVIOUR(APPETITIVE, "search left", "groom left", "", "wheels"),
    [GROOM_RIGHT] = BEHAVIOUR(CONSUMMATORY, "groom right", "groom right", "post right", "wheels"),
    [ORIENT_RIGHT] = BEHAVIOUR(APPETITIVE, "orient right", "groom right", "dark seen", "wheels"),
    [SEARCH_RIGHT] = BEHAVIOUR(APPETITIVE, "search right", "groom right", "", "wheels"),
};

static const char *const conditions[] = {
    [FOOD_AT_MOUTH] = "food at mouth", [FOOD_SEEN] = "food seen", [OBSTACLE] = "obstacle",
    [DARK_SEEN] = "dark seen",         [POST_LEFT] = "post left", [POST_RIGHT] = "post right",
};

abot_motivation *create_motivation(double target) {
    static const char *const actuators[] = {"wheels", "mouth"};
    static const double thresholds[] = {0, 0.1, 0.2, 0.3};
    const abot_motivation_design design = {
        .struct_size = sizeof design,
        .variables = variables,
        .variable_count = NEED_COUNT,
        .variable_stride = sizeof *variables,
        .motives = motives,
        .motive_count = NEED_COUNT,
        .motive_stride = sizeof *motives,
        .behaviours = behaviours,
        .behaviour_count = BEHAVIOUR_COUNT,
        .behaviour_stride = sizeof *behaviours,
        .conditions = conditions,
        .condition_count = CONDITION_COUNT,
        .actuators = actuators,
        .actuator_count = COUNT_OF(actuators),
        .thresholds = thresholds,
        .threshold_count = COUNT_OF(thresholds),
    };
    abot_motivation *motivation;
    abot_error error;
    check(abot_motivation_create(&design, &motivation, &error), &error);
    check(abot_motivation_set_target(motivation, LEFT, target, &error), &error);
    check(abot_motivation_set_target(motivation, RIGHT, target, &error), &error);
    return motivation;
}

/* A patch of floor, as the ground sensors see it. */
typedef struct patch {
    int sensors;  /* that are over it */
    int leftward; /* those on the left, less those on the right */
} patch;

typedef struct percept {
    patch food, dark;
    float nearest; /* the greatest infrared reading */
    int bearing;   /* its direction in eighths of a turn anticlockwise, from -3 to 4 */
} percept;

static percept perceive(const senses *now) {
    percept seen = {0};
    for (int i = 0; i < GROUND_COUNT; i++)
        if (fabsf(now->ground[i] - 0.5f) > 0.25f) {
            patch *under = now->ground[i] > 0.5f ? &seen.food : &seen.dark;
            under->sensors++;
            under->leftward += i < GROUND_COUNT / 2 ? 1 : -1;
        }
    for (int i = 0; i < INFRARED_COUNT; i++)
        if (now->infrared[i] > seen.nearest) {
            seen.nearest = now->infrared[i];
            seen.bearing = i < 4 ? -i : 8 - i;
        }
    return seen;
}

/* Speeds are in m/s; a positive `turn` is anticlockwise. */
static void steer(float wheels[2], float forward, float turn) {
    wheels[0] = forward - turn;
    wheels[1] = forward + turn;
}

/* Goes straight, and turns away from an obstacle for a random time. */
static void wander(controller *brain, const senses *now, float wheels[2]) {
    const float *infrared = now->infrared;
    bool is_blocked = fmaxf(infrared[0], fmaxf(infrared[1], infrared[7])) > NOTICED;
    if (is_blocked && brain->turn_ticks == 0) {
        brain->turn = infrared[1] + infrared[2] > infrared[7] + infrared[6] ? 1 : -1;
        brain->turn_ticks = 2 + (int)abot_random_below(&brain->random, 5);
    }
    if (brain->turn_ticks == 0) {
        steer(wheels, CRUISE, 0);
        return;
    }
    steer(wheels, 0, brain->turn * 0.08f);
    if (brain->turn_ticks > 1 || !is_blocked)
        brain->turn_ticks--;
}

static void enter(patch target, float wheels[2]) {
    steer(wheels, CRUISE / 2, 0.02f * (float)target.leftward);
}

/* The forward speed that brings a post to a snug distance. */
static float approach(const percept *seen) {
    return 0.06f * (1 - seen->nearest / SNUG) * cosf((float)seen->bearing * (float)M_PI_4);
}

/* In these two, `side` is 1 for the left and -1 for the right. */
static void orient_to_post(const percept *seen, int side, float wheels[2]) {
    if (seen->nearest < NOTICED)
        enter(seen->dark, wheels);
    else if (seen->nearest < 2 * CLOSE && seen->bearing * side < 2)
        steer(wheels, approach(seen), 0.03f * (float)seen->bearing);
    else
        steer(wheels, approach(seen),
              (seen->bearing * side > 1 || seen->bearing == 4 ? 0.06f : -0.06f) * (float)side);
}

/* Rocks on the spot, so that the post sweeps back and forth over the side's three sensors. */
static void groom(controller *brain, const percept *seen, int side, float wheels[2]) {
    if (seen->bearing * side != 2)
        brain->is_rocking_back = seen->bearing * side == 3;
    steer(wheels, approach(seen), (brain->is_rocking_back ? ROCKING : -ROCKING) * (float)side);
}

static void act(controller *brain, const senses *now, const percept *seen, float wheels[2]) {
    const uint8_t *running = brain->running;
    steer(wheels, 0, 0);
    if (running[SEARCH_FOR_FOOD] || running[SEARCH_LEFT] || running[SEARCH_RIGHT] || running[AVOID])
        wander(brain, now, wheels);
    else
        brain->turn_ticks = 0;
    if (running[ORIENT_TO_FOOD] && seen->food.sensors < GROUND_COUNT)
        enter(seen->food, wheels);
    if (running[ORIENT_LEFT] || running[ORIENT_RIGHT])
        orient_to_post(seen, running[ORIENT_LEFT] ? 1 : -1, wheels);
    if (running[GROOM_LEFT] || running[GROOM_RIGHT])
        groom(brain, seen, running[GROOM_LEFT] ? 1 : -1, wheels);
}

bool control(controller *brain, const senses *now, float wheels[2]) {
    const percept seen = perceive(now);
    /* On dark floor an object is a post, and a cue only for the side that it is on. */
    float post = seen.nearest > NOTICED && seen.dark.sensors > 0 ? 100 : 0;
    bool is_left = seen.bearing > 0 && seen.bearing < 4, is_right = seen.bearing < 0;
    const float cues[] = {
        [ENERGY] = 100.0f * (float)seen.food.sensors / GROUND_COUNT,
        [INTEGRITY] = 100 * seen.nearest / 1023,
        [LEFT] = is_right ? 0 : post,
        [RIGHT] = is_left ? 0 : post,
    };
    const uint8_t holds[] = {
        [FOOD_AT_MOUTH] = now->ground[1] > 0.75f && now->ground[2] > 0.75f,
        [FOOD_SEEN] = seen.food.sensors > 0,
        [OBSTACLE] = seen.nearest > NOTICED,
        [DARK_SEEN] = seen.dark.sensors > 0,
        [POST_LEFT] = post > 0 && is_left && seen.nearest > CLOSE,
        [POST_RIGHT] = post > 0 && is_right && seen.nearest > CLOSE,
    };
    abot_error error;
    abot_status status =
        abot_motivation_step(brain->motivation, TICK, cues, NEED_COUNT, holds, CONDITION_COUNT,
                             brain->running, BEHAVIOUR_COUNT, &error);
    act(brain, now, &seen, wheels);
    return check(status, &error) == ABOT_OK;
}
