#!/usr/bin/env bash
# A small share of the paper's study agrees with the paper, within its own sampling error.
. "$(dirname "$0")/../support/support.sh"
robot=$1

# agrees FOLDER CONDITION PUBLISHED READING_ERROR
agrees() {
    local ours margin
    ours=$(summary "$1" "$2" informed_final)
    margin=$(summary "$1" "$2" informed_final_margin)
    # One and a half margins are three standard errors.
    holds "0 + ($ours - $3) ^ 2" '<' "1 * (1.5 * $margin + $4) ^ 2"
}

"$robot" --replicas 200 --fault none,blind24,random24 --out collision
agrees collision healthy 710 30
agrees collision none 580 30
agrees collision blind24 90 30
agrees collision random24 480 30
holds "$(summary collision none informed_early)" '>' "2 * $(summary collision none clueless_early)"
holds "$(summary collision random24 frozen_final)" '<' "$(summary collision random24 informed_final)"

"$robot" --replicas 200 --fault none --screen 16 --out screened
holds "$(summary screened healthy learner_share) / (1 + $(summary screened healthy screening_cost))" \
    '>' "2 * $(summary collision healthy learner_share)"
"$robot" --replicas 200 --fault none --no-sliding --out sticking
holds "$(summary sticking healthy learners)" '<' "0.5 * $(summary collision healthy learners)"

"$robot" --task phototaxis --replicas 100 --fault wheels2,random24 --out phototaxis
agrees phototaxis healthy 0.27 0.015
agrees phototaxis wheels2 0.07 0.015
agrees phototaxis random24 0 0.015
