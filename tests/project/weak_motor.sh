#!/usr/bin/env bash
# The arm's weak motor is noticed and named, and more often than by the threshold.
. "$(dirname "$0")/../support/support.sh"
program=$1

"$program" --lives 10 --out one
"$program" --lives 10 --out again
diff -r one again || fail "one seed gives two results"
"$program" --lives 1 --seed 2 --strength 1 --out other
! cmp -s <(head one/weak_motor.csv) <(head other/weak_motor.csv) || fail "the seed changes nothing"
holds "$(summary other signals noticed)" == 0
holds "$(summary one signals named)" '>=' 0.8
holds "$(summary one signals noticed)" '>' "$(summary one threshold noticed)"
holds "$(summary one signals false_alarms)" '<=' 1

refused strength --strength 2
