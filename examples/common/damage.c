#include "common/damage.h"

#include "common/flags.h"
#include "common/program.h"

const char *const leg_states[] = {"intact", "lost",     "shortened", "unpowered",
                                  "stuck",  "repaired", NULL};
static const char *const leg_numbers[] = {"0", "1", "2", "3", "4", "5", NULL};

void parse_damage(const char *list, int32_t legs[ABOT_HEXAPOD_LEGS]) {
    for (const char *next = list;; next++) {
        char kind[16], leg[16];
        int length = 0;
        if (sscanf(next, " %15[^:,]:%15[^,]%n", kind, leg, &length) != 2)
            fail("--damage takes a list such as lost:1,stuck:4 (got \"%s\")", list);
        legs[parse_choice("a leg", leg, leg_numbers)] = parse_choice("a damage", kind, leg_states);
        next += length;
        if (!*next)
            return;
    }
}
