/* Damage to a hexapod, as it is written on the command line. */
#ifndef EXAMPLES_DAMAGE_H
#define EXAMPLES_DAMAGE_H

#include <adaptbot/sim/hexapod.h>

#define DAMAGE_HELP "KIND:LEG,... of lost, shortened, unpowered, stuck or repaired, and 0 to 5"

/* In the order of abot_leg_state, and then NULL. */
extern const char *const leg_states[];

void parse_damage(const char *list, int32_t legs[ABOT_HEXAPOD_LEGS]);

#endif
