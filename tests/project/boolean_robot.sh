#!/usr/bin/env bash
# The Boolean-network example in short runs, and with mistakes on its command line.
. "$(dirname "$0")/../support/support.sh"
robot=$1

short=(--task phototaxis --replicas 40 --epochs 40)
"$robot" "${short[@]}" --fault none,Random24,blind5 --threads 1 --out one
"$robot" "${short[@]}" --fault none,Random24,blind5 --threads 3 --out three
diff -r one three || fail "the results depend on the number of threads"
"$robot" "${short[@]}" --fault blind5 --out alone
diff <(grep blind5 one/curves.csv) <(grep blind5 alone/curves.csv) ||
    fail "a condition depends on the others"
"$robot" "${short[@]}" --fault blind5 --seed 2 --out other
! cmp -s {alone,other}/summary.csv || fail "the seed changes nothing"
"$robot" "${short[@]}" --fault blind5 --reevaluation 0 --out stubborn
! cmp -s {alone,stubborn}/summary.csv || fail "--reevaluation changes nothing"
holds "$(summary one healthy learner_share) * 40" == "$(summary one healthy learners)"
holds "$(summary one random24 informed_final)" '<' "$(summary one none informed_final)"
# With every sensor blind no coupling matters, so adapting or not makes no difference.
"$robot" "${short[@]}" --fault blind24,blind12 --out blind
holds "$(summary blind blind24 frozen_final)" == "$(summary blind blind24 informed_final)"
holds "$(summary blind blind12 frozen_final)" '<' "$(summary blind blind12 informed_final)"
"$robot" "${short[@]}" --fault none --screen 8 --out screened
holds "$(summary screened healthy informed_final)" '>' "$(summary one healthy informed_final)"
holds "0 + ($(summary screened healthy screening_cost) - 8 * 2048 / (40 * 450)) ^ 2" '<' 1e-10

"$robot" --task phototaxis --replicas 6 --epochs 44 --study --out study
holds "$(grep -c ',clueless_final,' study/summary.csv)" == 27
last20=$(grep '^fixed12,informed,' study/curves.csv | tail -20 | awk -F, '{ s += $4 } END { print s / 20 }')
holds "0 + ($last20 - $(summary study fixed12 informed_final)) ^ 2" '<' 1e-10
# At half of 2 cm/s, 45 s cannot gain more.
holds "$(summary study wheels2 informed_final)" '<=' 0.45

"$robot" --replicas 1 --epochs 40 --out nobody | grep 'no recovery to show'
holds "$(summary nobody healthy learner_share)" == 0
"$robot" --help | grep -e --reevaluation

program=$robot
refused 'one of collision, phototaxis' --task foraging
refused 'got "blind25"' --fault none,blind25
refused 'got "wheels3"' --fault wheels3
refused 'got ""' --fault none,
refused 'fixed3 twice' --fault fixed3,fixed3
refused 'choose one' --fault none --study
refused 'even' --epochs 41
refused 'from 0 to 1' --reevaluation 2
refused 'whole number' --replicas 0
refused 'message' --out message
