/* Preparing a hexapod for damage, in the fast simulator alone. */
#ifndef EXAMPLES_GAIT_REHEARSAL_H
#define EXAMPLES_GAIT_REHEARSAL_H

#include <adaptbot/adaptbot.h>
#include <adaptbot/sim/hexapod.h>

#include <stdbool.h>

/* No rehearsal has this kind of damage, so that it shows what happens after a surprise. */
#define LEFT_OUT_KIND ABOT_LEG_STUCK

/*
 * The number of damages that a rehearsal goes round. They are, in order:
 * - 64: each other kind on each leg, twice; each pair of legs lost; and none.
 * - Those again, or else 120 mixed pairs: legs that are lost, shortened or unpowered.
 * - 60: each pair of legs lost, four times more. Whether a gait then stands hangs on small changes
 *   to the robot, and one or two draws of those mislead.
 */
uint32_t usual_hypotheses(bool has_mixed_pairs);

/* Walks every gait of the map under each hypothesis: a damage, on a slightly different robot. */
abot_rehearsal *rehearse_gaits(const abot_map *map, uint32_t hypotheses, bool has_mixed_pairs,
                               uint64_t seed, abot_pool *pool);

/* The library's defaults, which are the paper's if there is no rehearsal. */
abot_recovery_options recovery_options(const abot_rehearsal *rehearsal);

#endif
