#!/usr/bin/env bash
# A small share of the paper's study evolves a rhythmic gait, and beats random search.
. "$(dirname "$0")/../support/support.sh"

"$1" --runs 3 --generations 20 --out study
evolved=$(summary study evolved body_lengths)
holds "$evolved" '>' 1
holds "$evolved" '>' "$(summary study random body_lengths)"
holds "$evolved" '>' "3 * $(summary study evolved first_generation_body_lengths)"
holds "$(summary study evolved speed_kept)" '>' 0.7
