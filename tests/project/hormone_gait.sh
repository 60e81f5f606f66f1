#!/usr/bin/env bash
# The evolving organism, in short runs.
. "$(dirname "$0")/../support/support.sh"
gait=$1

"$gait" --runs 1 --generations 2 --threads 1 --out one
"$gait" --runs 1 --generations 2 --threads 3 --out three
diff -r one three || fail "the results depend on the number of threads"
holds "$(summary one evolved first_generation_body_lengths)" == \
    "$(summary one random first_generation_body_lengths)"
# The control starts from the same genomes, which walk otherwise with no exchange.
holds "$(summary one no_exchange first_generation_body_lengths)" '!=' \
    "$(summary one evolved first_generation_body_lengths)"
# The trace replays the best genome, and ends at its score.
end=$(tail -1 one/gait.csv | cut -d, -f3)
holds "0 + (${end#-} - $(summary one evolved body_lengths)) ^ 2" '<' 1e-8
grep -c half_width one/genome.txt
grep -c AHGN one/genome.abot

"$gait" --runs 1 --generations 1 --modules 5 --out five
holds "$(grep -c '^30.0,' five/gait.csv)" == 5
! "$gait" --modules 17 2>message || fail "17 modules were accepted"
grep 16 message
