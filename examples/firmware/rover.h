/* A stand-in for a robot that goes from one behaviour to the next. */
#ifndef FIRMWARE_ROVER_H
#define FIRMWARE_ROVER_H

#include <adaptbot/base.h>

enum {
    SEARCH,
    AVOID,
    CARRY,
    BEHAVIOURS
};
uint32_t next_behaviour(uint32_t behaviour, abot_random *random);
double seconds_in(uint32_t behaviour, abot_random *random);

#endif
