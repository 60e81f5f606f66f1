#!/usr/bin/env bash
# On the Nature authors' own map, recovery beats trying the map's best gaits without learning.
. "$(dirname "$0")/../support/support.sh"
need_outside_data

"$1" --map "$ADAPTBOT_TEST_DATA/maps/nature_hexapod.dat" --layout nature --study --out study
recovery=$(summary study recovery median_speed)
holds "$recovery" '>=' 0.21
for baseline in tripod random top17; do
    holds "$recovery" '>' "$(summary study $baseline median_speed)"
done
