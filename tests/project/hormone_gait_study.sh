#!/usr/bin/env bash
# A small share of the paper's study evolves a rhythmic gait, and beats random search.
. "$(dirname "$0")/../support/support.sh"

"$1" --runs 3 --generations 20 --out study
evolved=$(summary study evolved body_lengths)
holds "$evolved" '>' "$(summary study random body_lengths)"
holds "$evolved" '>' "3 * $(summary study evolved first_generation_body_lengths)"
IFS=, read -r _ _ _ furthest speed_kept < <(grep ^evolved study/gaits.csv | sort -t, -k4 -g | tail -1)
holds "$furthest" '>' 1
holds "$speed_kept" '>' 0.7
