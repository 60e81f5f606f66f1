/* The experimenter's side: what is done to the robot, and what truly came of it. */
#ifndef SELF_HEALING_H
#define SELF_HEALING_H

#include "common/flags.h"
#include "self_healing/controller.h"

#include <stdio.h>

enum {
    MOST_BREAKS = 2,
    MINUTE = 60
};

/* The share of the intact tripod's speed that counts as healed. */
#define HEALED_SHARE 0.8

typedef struct breakage {
    double time;
    int leg;
    abot_leg_state state;
} breakage;

typedef struct fate {
    uint64_t seed;
    breakage breaks[MOST_BREAKS];
    size_t break_count, seconds;
} fate;

typedef struct life {
    fate plan;
    /* Where it truly was at each whole second: metres to the right of the commanded heading, and
     * along it. */
    double (*places)[2];
    event *events;
    size_t event_count;
} life;

/* What came of one break. Times count from it, and are infinite for what never happened. */
typedef struct outcome {
    double noticed;
    double healed;   /* it ended its trials then, and kept up HEALED_SHARE for the next 20 s */
    double share_60; /* of the intact tripod's speed, over the minute from 60 s */
    double share;    /* and in the last 20 s before the next break, or the end */
    double ground;   /* m/s over the two minutes after the break, trials and all */
    double trials, falls;
    unsigned winners, fallen_winners; /* those confirmed, and those that fell within a minute */
    bool overturned;
} outcome;

/* Time that the monitors watched while nothing new was wrong, and the alarms in it. */
typedef struct vigil {
    double seconds;
    unsigned alarms;
} vigil;

/* life.c */

/* Draws the legs and the times. An intact state ends the list of breaks. */
fate draw_fate(uint64_t seed, abot_leg_state first, abot_leg_state second);

/* One continuous run. `folder`, unless it is NULL, gets the poses. */
life live(fate plan, const knowledge *known, const char *folder);
void life_destroy(life *lived);

/* score.c */

/* Every speed is the ground gained along the commanded heading. */
double tripod_speed(const life *lived);
outcome score_break(const life *lived, size_t index);

/* Adds what was watched from the first baseline that followed the last break. */
void add_vigil(const life *lived, vigil *total);

/* story.c and study.c */

void tell_story(const life *lived, const knowledge *known, const char *folder);

void study(const knowledge *known, common_flags flags, size_t seeds, double hours, uint32_t rows,
           abot_pool *pool);

/* A bit for each of the study's rows that a list names. NULL names them all. */
uint32_t parse_rows(const char *list);

#endif
