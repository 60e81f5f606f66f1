#!/usr/bin/env bash
# The README's figures for the hexapod, on the small map, which is built once for them all.
# Another processor may build another map, so a bound lies just outside the manual's range over maps.
. "$(dirname "$0")/../support/support.sh"
hexapod=$1 self_healing=$2

"$hexapod" --evaluations 1e6 --damaged-evaluations 166666 --save-map gaits.map --map-only

"$hexapod" --map gaits.map --hypotheses 64 --study --seeds 4 --conditions recovery,rehearsed --out lost
holds "$(summary lost intact_best speed)" '>=' 0.29
holds "$(summary lost recovery median_speed_at_stop)" '>=' 0.2
holds "$(summary lost recovery median_trials_to_stop)" '<=' 14
holds "$(summary lost rehearsed median_speed_at_stop)" '>=' 0.27
holds "$(summary lost rehearsed median_trials_to_stop)" '<=' 6
holds "$(summary lost rehearsed success_rate)" '>=' 0.8
holds "$(summary lost rehearsed mean_falls)" '<' "$(summary lost recovery mean_falls)"

# One life. Seed 2 breaks a middle leg, whose loss topples nothing.
"$self_healing" --map gaits.map --hypotheses 64 --seed 2 --second intact --out life
holds "$(summary life first noticed_s)" '<=' 3
holds "$(summary life first share_60)" '>=' 0.8
# It holds its heading: over the whole life, it strays by less than a fifth of the way.
tail -n 1 life/speeds.csv | awk -F, '{ exit !($3 ^ 2 < ($4 / 5) ^ 2) }' || fail "it has strayed"

"$self_healing" --map gaits.map --control tripod --study --only lost --seed 2 --seeds 1 --hours 0.01 --out control
holds "$(summary control lost median_share_60)" '<' "$(summary life first share_60)"
"$self_healing" --map gaits.map --paper --study --only healthy --seeds 1 --hours 0.05 --out healthy
holds "$(summary healthy healthy hours)" '>=' 0.05
holds "$(summary healthy healthy false_alarms)" == 0
