#!/usr/bin/env bash
# The fast simulator agrees with MuJoCo on fresh elites, and the program that fits it still runs.
. "$(dirname "$0")/../support/support.sh"
hexapod=$1 fit=$2 fitted=$3

"$hexapod" --evaluations 2e5 --seed 7 --map-only --save-map map
"$fit" --check map --gaits 100 --out check
holds "$(summary check distance correlation)" '>=' 0.8
holds "$(summary check duty correlation)" '>=' 0.9

"$fit" --rounds 1 --evaluations 2e4 --gaits 32 --generations 30 >new.h 2>progress
read -r before after < <(sed -E 's/.*from (.*) to (.*)\.$/\1 \2/' progress)
holds "$after" '<' "$before"
diff <(cut -d= -f1 new.h) <(cut -d= -f1 "$fitted") || fail "the fit writes other constants"
