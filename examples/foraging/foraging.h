/* Behaviour-based robots that bring pucks home, and five uses of a model of what they do. */
#ifndef EXAMPLES_FORAGING_H
#define EXAMPLES_FORAGING_H

#include <adaptbot/monitor.h>
#include <adaptbot/sim/arena.h>

#include "common/flags.h"
#include "common/program.h"

#include <math.h>
#include <stdbool.h>

enum {
    MAX_ROBOTS = 4,
    PUCKS = 27,
    RAYS = 7,
    MAX_METRICS = 5
};

#define TICK 0.1         /* s */
#define HOME_RADIUS 0.61 /* m, about the corner at 0, 0 */
#define ROBOT_RADIUS 0.15
#define GRAB_TIME 2 /* s */

/* A robot's symbol is the set of its active behaviours: one of these, with CARRY or without. */
typedef enum behaviour {
    WANDER = 1 << 0,
    AVOID = 1 << 1,
    SEE_RED = 1 << 2,
    SEE_BLUE = 1 << 3,
    GRAB = 1 << 4,
    HOME = 1 << 5,
    WAIT = 1 << 6,
    CREEP = 1 << 7,
    DROP = 1 << 8,
    LEAVE = 1 << 9,
    CARRY = 1 << 10
} behaviour;

extern const abot_amm_labels labels;

typedef enum colour {
    RED,
    BLUE
} colour;

typedef struct puck {
    double x, y;
    colour colour;
    bool on_floor;
} puck;

typedef struct robot {
    /* Set by an application. */
    bool sees_pucks, wants[2];
    double speed;       /* as a share of the full speed */
    double grip_chance; /* that a grab holds */
    int rank;           /* it waits while a robot of lower number is taking a puck home */

    behaviour doing;
    bool carrying;
    double elapsed, allowed; /* in this behaviour */
    double turn;             /* rad/s */
    int puck;                /* the one it carries, or last looked at */
    abot_arena_pose pose;
    uint64_t waited; /* ticks, which its monitor's clock leaves out */
    abot_monitor *monitor;
    abot_alarm alarm; /* of this tick */
} robot;

typedef struct pen {
    abot_arena *arena;
    abot_random random;
    uint64_t ticks;
    double time;
    uint32_t robot_count;
    robot robots[MAX_ROBOTS];
    puck pucks[PUCKS];
    bool replaces[2]; /* whether a delivered puck of each colour is put back on the floor */
    int delivered[2];
} pen;

/* pen.c. The first `reds` pucks are red, and NULL options are the monitor's defaults. */
void open_pen(pen *p, uint64_t seed, uint32_t robots, int reds, int posts,
              const abot_monitor_options *options);
void tick(pen *p);
void deliver(pen *p, int index);
void close_pen(pen *p);

/* robot.c */
void control(pen *p, uint32_t index, float wheels[2]);
uint64_t symbol_of(const robot *r);

/* models.c */
const abot_amm *model_of(const abot_monitor *monitor, uint32_t scale);
/* The mean first passage, which is infinite if the model may never get there. */
double time_to_reach(const abot_amm *model, uint64_t from, uint64_t to);
/* The mean time that a puck costs, without waiting; NAN until the model has seen one delivered. */
double delivery_time(const robot *r);
/* Younger models, for the applications that face a changing world. */
abot_monitor_options with_time_scales(void);

/* An experiment: each condition is run with each seed, and gives a number or NAN for each metric.
 */
typedef struct application {
    const char *name, *claim;
    const char *conditions[8], *metrics[MAX_METRICS + 1]; /* both end in NULL */
    void (*run)(int condition, uint64_t seed, double *metrics);
} application;

extern const application fault_application, affiliation_application, leader_application,
    regime_application, reward_application;

/* study.c */
void study(const application *a, const common_flags *flags, uint64_t seeds, FILE *summary);

/* fault.c and trace.c: one robot's timeline, alarms and model, for the pictures. */
void trace_fault(uint64_t seed, const char *folder);
void write_alarm(FILE *file, const abot_alarm *alarm);
void write_model(const abot_amm *model, const char *folder);

#endif
