/* What the walker's files share. It is built on the private side of `legged`. */
#ifndef ABOT_WALKER_WALKER_H
#define ABOT_WALKER_WALKER_H

#include <adaptbot/diagnosis.h>
#include <adaptbot/planner.h>
#include <adaptbot/walker.h>

#include "legged/kernel.h"

/* All are tuned. */
enum {
    WALKER_HORIZON = 40, /* ticks that a plan looks ahead */
    WALKER_REPLAY = 5,   /* ticks that a hypothesis is replayed for */
    WALKER_HYPOTHESES = 44,
    WALKER_NUISANCES = 4, /* further replays of what is believed, each a little differently */
    /* Targets that are kept: one before a replay, its own, and those still on their way. */
    WALKER_SENT = 1 + WALKER_REPLAY + ABOT_WALKER_MAX_DELAY
};

/* Where the parts of a state begin. */
enum {
    POSITION = 0,
    ORIENTATION = 3,
    ANGLES = 7
};

/* Where the robot is thought to be. States are in the floor's frame, whose z is its normal. */
typedef struct walker_observer {
    float *state, *predicted;
    legged_sole *soles; /* for each ball */
    float slope[2];     /* of the floor, as in abot_legged_perturbation */
    float heading;
    float clearance; /* of the trunk's lowest ball */
    float upright;   /* the cosine of its tilt from the vertical */
    uint32_t ticks;  /* since it began afresh */
} walker_observer;

/* The gait that plans are corrections to. */
typedef struct walker_reference {
    legged_cycle cycle;
    legged_swing *swings;
    float *residuals; /* from the gait to the targets that it took over from; they fade */
    double *merits;   /* for each row of the map */
    float cycles, command[3];
    double heading;
} walker_reference;

struct abot_walker {
    const abot_legged *robot;
    abot_walker_options options;
    abot_walker_state state;
    const legged_kernel *kernel;
    legged_lanes *lanes;
    abot_planner *planner;
    abot_diagnosis *diagnosis;
    walker_observer observer;
    walker_reference reference;

    float *sent;     /* the last WALKER_SENT targets, the oldest first */
    float *past;     /* the last WALKER_REPLAY states, the oldest first */
    float *readings; /* the latest angles, and their speeds as given or as worked out */
    double time;
    uint32_t past_count; /* ticks since the last gap, up to WALKER_SENT */
    uint32_t rising;     /* ticks left until it is in its stance */
    uint32_t bad_ticks, down_ticks, changes;
    bool has_started, has_time, has_taken_over;

    /* Room for one tick. */
    float *ahead, *corrections;
    double *costs;
    float *starts, *replayed, *ends, *misses;
    uint8_t *hypotheses;
};

static inline uint32_t walker_joints(const abot_walker *walker) {
    return walker->robot->info.joint_count;
}

/* The targets that were given so many ticks ago, from 1. */
static inline float *walker_sent(const abot_walker *walker, uint32_t ago) {
    return walker->sent + (size_t)(WALKER_SENT - ago) * walker_joints(walker);
}

static inline abot_legged_perturbation walker_floor(const abot_walker *walker) {
    const float *slope = walker->observer.slope;
    return (abot_legged_perturbation){sizeof(abot_legged_perturbation),
                                      .slope = {slope[0], slope[1]}};
}

/* readings.c: whether an angle is finite, and not far past the joint's stops. */
bool abot_walker_can_be_at(const abot_walker *walker, uint32_t joint, float angle);

/*
 * readings.c: static text that says what is wrong with the input, or NULL. It keeps the joints'
 * readings, which come `elapsed` seconds after the last.
 */
const char *abot_walker_judge(abot_walker *walker, const abot_walker_input *input, double elapsed);

/* observe.c: updates the observer from sound readings. */
void abot_walker_observe(abot_walker *walker, const abot_walker_input *input);

/* diagnose.c: tells the diagnosis of the newest state. */
void abot_walker_diagnose(abot_walker *walker);

/* reference.c */
void abot_walker_choose_gait(abot_walker *walker);
void abot_walker_follow(abot_walker *walker, const float *command);
void abot_walker_look_ahead(const abot_walker *walker, uint32_t ticks, float *targets);
void abot_walker_move_on(abot_walker *walker);

#endif
