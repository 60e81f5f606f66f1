#!/usr/bin/env bash
# The survivor example in short runs: it repeats itself, and its faults come when it says.
. "$(dirname "$0")/../support/support.sh"
program=$1

"$program" --evaluations 64 --lives 2 --threads 1 --out one
"$program" --evaluations 64 --lives 2 --threads 3 --out three
diff -r one three || fail "the results depend on the number of threads"
holds "$(awk -F, '$7 == 0 { time = $1 } END { print time }' one/survivor.csv)" '<=' 900
holds "$(grep -c '^post' one/floor.csv)" == 8
refused 'lives' --lives 0
refused 'absent' --for-board absent/knowledge.bin
