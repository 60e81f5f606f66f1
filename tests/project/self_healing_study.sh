#!/usr/bin/env bash
# A small study, with one seed: every kind of damage is noticed, and health raises no alarm.
. "$(dirname "$0")/../support/support.sh"

"$1" --evaluations 3e5 --hypotheses 16 --study --seed 2 --seeds 1 --hours 0.05 --out study
holds "$(summary study lost median_noticed_s)" '<=' 5
# Without this leg the tripod keeps under half of its speed. The map is a tenth of the usual effort.
holds "$(summary study lost median_share_60)" '>=' 0.65
for kind in shortened unpowered stuck repaired lost+shortened lost+lost; do
    holds "$(summary study $kind median_noticed_s)" '<=' 30
done
holds "$(summary study healthy hours)" '>=' 0.05
holds "$(summary study healthy false_alarms)" == 0
