#!/usr/bin/env bash
# At full size, one seed of three methods comes within 3% of the published QD-score on the sphere.
. "$(dirname "$0")/../support/support.sh"

for published in map-elites,41.6 line,49.1 cma-mae,63.3; do
    method=${published%,*}
    "$1" --method "$method" --threads 1 --out "$method"
    holds "$(summary "$method" "$method" qd_score)" '>=' "0.97 * ${published#*,}"
done
