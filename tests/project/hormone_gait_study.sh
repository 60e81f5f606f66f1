#!/usr/bin/env bash
# With its defaults, every run evolves a rhythmic gait, and evolution beats random search.
. "$(dirname "$0")/../support/support.sh"

"$1" --seed 77 --out study
evolved=$(summary study evolved body_lengths)
holds "$evolved" '>' "1.5 * $(summary study random body_lengths)"
holds "$(summary study evolved speed_kept)" '>' 0.7
holds "$(summary study evolved switched_body_lengths)" '<' "$evolved / 2"
holds "$(grep ^evolved study/gaits.csv | cut -d, -f4 | sort -g | head -1)" '>' 1
holds "$(summary study no_exchange body_lengths)" '>' 1
