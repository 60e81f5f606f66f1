/*
 * The program that runs on the robot. This is all that it knows of the world: nothing here tells it
 * when a leg breaks, or which, or how.
 */
#ifndef SELF_HEALING_CONTROLLER_H
#define SELF_HEALING_CONTROLLER_H

#include <adaptbot/adaptbot.h>
#include <adaptbot/sim/hexapod.h>

#include <stdbool.h>

enum {
    LEGS = ABOT_HEXAPOD_LEGS,
    TICKS_A_SECOND = ABOT_HEXAPOD_SAMPLES, /* and in a gait's cycle */
    SCORED_SECONDS = 5                     /* the map's scores are metres in this long */
};

extern const char *const leg_names[LEGS];

/* The hardware, which life.c plays. */

typedef struct hardware hardware;

typedef struct reading {
    double time;
    double heading;  /* radians to the left of the commanded one, by a noisy compass */
    double moved[2]; /* metres to the right of that heading and along it, with the paper's error */
    double tilt;     /* radians from upright */
    uint32_t feet;   /* a bit for each foot's switch, which is sometimes wrong */
    bool is_down;    /* the body is on the floor */
} reading;

typedef enum event_kind {
    EVENT_BREAK, /* the only one that does not come from the controller */
    EVENT_WATCHING,
    EVENT_ALARM,
    EVENT_CHECK, /* of the gait in use */
    EVENT_TRIAL,
    EVENT_WALKING,
    EVENT_GAVE_UP,
    EVENT_CONFIRM /* of the best trial */
} event_kind;

typedef struct event {
    event_kind kind;
    double start, end; /* in seconds */
    double predicted, speed;
    bool fell, is_confirmed;
    int leg;        /* or -1 */
    char text[120]; /* what broke, what the alarm says, or why a search gave up */
} event;

/* Drives the servos for one tick, and reads the sensors. */
reading hardware_tick(hardware *body, const float angles[ABOT_HEXAPOD_JOINTS]);
bool hardware_is_on(const hardware *body);

/* Adds an event to the log. It ends now, and with no `start` it begins now too. */
void hardware_log(hardware *body, event happened);

/* walker.c: plays a gait, steers it, and gets the robot up when it topples. */

typedef enum stance {
    SITTING,
    ROLLING, /* off its back */
    RISING,
    WALKING
} stance;

typedef struct walker {
    hardware *body;
    reading now;
    float cycle[ABOT_HEXAPOD_SAMPLES][ABOT_HEXAPOD_JOINTS];
    double middles[LEGS]; /* of each leg's swing */
    stance stance;
    unsigned age;    /* the ticks for which it has had that stance */
    unsigned rolls;  /* its attempts to get off its back */
    bool has_fallen; /* and is not yet up again */
    /* In radians. */
    double lean_limit, steepest_lean;
    double aim;   /* the heading that it steers for, which turns towards the commanded one */
    double error; /* how far it points to the left of that, smoothed over a stride */
} walker;

/* It will sit down, and rise into the gait. */
void walker_change_gait(walker *w, const double *gait);
void walker_tick(walker *w);

/* In m/s over the last tick, along its aim. */
double walker_speed(const walker *w);

/* An unknown gait may lean far. One that is known is caught as soon as it leans more than it did.
 */
void walker_allow_any_gait(walker *w);
void walker_expect_the_same(walker *w);

bool walker_is_down(const walker *w);
bool walker_is_on_its_back(const walker *w);

/* feet.c: a monitor for each foot's switch. */

typedef struct feet {
    abot_monitor *monitors[LEGS];
    int levels[LEGS];
    bool is_down[LEGS];
} feet;

feet feet_create(void);
void feet_destroy(feet *f);
void feet_start_baseline(feet *f);
void feet_end_baseline(feet *f);

/* True, with the event filled in, if a monitor raises an alarm. */
bool feet_update(feet *f, const reading *now, event *alarm);

/* diary.c: logs what the healer does. */

typedef struct diary {
    const abot_healer *healer;
    const walker *legs;
    abot_healer_order last; /* the last order that began something */
    double since;
    uint64_t dismissed;
} diary;

/* For an order that begins something. `alarm` is that of this tick, if it has the kind. */
void diary_write(diary *d, const abot_healer_order *order, event alarm);

/* controller.c */

/* What the robot was given before it set out. */
typedef struct knowledge {
    const abot_map *map;
    abot_recovery_options search;
    bool keeps_tripod; /* whatever happens, as a control */
} knowledge;

/* Runs until the robot is switched off. */
void control(hardware *body, const knowledge *known);

#endif
