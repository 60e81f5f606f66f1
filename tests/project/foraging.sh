#!/usr/bin/env bash
# The foraging example in short runs: it repeats itself, and writes what its pictures need.
. "$(dirname "$0")/../support/support.sh"
foraging=$1

"$foraging" --seeds 2 --threads 1 --out one
"$foraging" --seeds 2 --threads 3 --out three
diff -r one three || fail "the results depend on the number of threads"
"$foraging" --application Reward --seeds 2 --seed 2 --out other
holds "$(summary other reward/by_model reward)" != "$(summary one reward/by_model reward)"
holds "$(grep -c -v '^reward/' other/summary.csv)" == 1
grep 'home+carry' one/model.dot one/states.csv one/timeline.csv >/dev/null
grep duration_changed one/alarms.csv

! "$foraging" --application grooming 2>message || fail "it took an unknown application"
grep 'one of fault, affiliation' message
