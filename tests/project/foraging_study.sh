#!/usr/bin/env bash
# Each of the five applications beats its control, by more than their confidence intervals.
. "$(dirname "$0")/../support/support.sh"
"$1" --seeds 20 --out out

# beats CONDITION CONTROL METRIC
beats() {
    holds "$(summary out "$1" "$3_low")" '>' "$(summary out "$2" "$3_high")"
}
for fault in slow_wheels seized_wheel blind_rays weak_gripper blind_to_pucks; do
    beats "fault/$fault" fault/none alarmed_share
done
holds "$(summary out fault/weak_gripper alarmed_share_low)" '>' \
    "$(summary out fault/weak_gripper timed_out_share_high)"
holds "$(summary out fault/blind_to_pucks timed_out_share)" == 1
holds "$(summary out fault/none timed_out_share)" '<=' 0.2
for difference in ability experience alike; do
    holds "$(summary out "affiliation/$difference" grouped_share)" '>=' 0.8
done
beats leader/dynamic leader/slowest_first pucks_an_hour
holds "$(summary out leader/dynamic pucks_an_hour)" '> 0.85 *' \
    "$(summary out leader/fastest_first pucks_an_hour)"
beats regime/adaptive regime/not_depleted switched_share
beats regime/adaptive regime/red_only blues
beats reward/by_model reward/every_puck reward
beats reward/by_model reward/best_only reward
