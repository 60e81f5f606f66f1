#!/usr/bin/env bash
# The grooming experiment shows the paper's main findings.
. "$(dirname "$0")/../support/support.sh"
grooming=$1

at() {
    summary study "target$1" "$2"
}

"$grooming" --runs 200 --sweep-step 0 --out study
holds "$(at 1000 death_rate)" '<=' 0.2
holds "$(at 1100 death_rate)" '<=' 0.3
holds "$(at 1200 death_rate)" '>=' 0.8
holds "$(at 1200 death_rate_grooming)" '>' "0.75 * $(at 1200 death_rate)"
holds "0 + ($(at 1000 grooming_share) - 0.345) ^ 2" '<' '0.03 ^ 2'
holds "0 + ($(at 1100 grooming_share) - 0.394) ^ 2" '<' '0.03 ^ 2'
holds "$(at 1100 geometric_wellbeing)" '>=' "0.95 * $(at 1000 geometric_wellbeing)"
holds "$(at 1000 grooming_share)" '<' "$(at 1100 grooming_share)"
holds "$(at 1100 grooming_share)" '<' "$(at 1200 grooming_share)"
holds "$(at 1200 geometric_wellbeing)" '<' "$(at 1000 geometric_wellbeing)"
holds "$(at 1200 geometric_wellbeing)" '<' "$(at 1100 geometric_wellbeing)"

# Deaths while grooming jump in the step of the sweep that holds the check's threshold.
"$grooming" --runs 30 --sweep-step 20 --out sweep
threshold=$(summary sweep design starvation_threshold)
holds "0 + ($threshold - 1166.667) ^ 2" '<' 0.0001
holds "$(summary sweep sweep grooming_jump_target)" == 1170
