#!/usr/bin/env bash
# Short runs: the files, the methods' order, and that threads change nothing.
. "$(dirname "$0")/../support/support.sh"
program=$1

"$program" --problem arm --iterations 20 --threads 1 --out one
"$program" --problem arm --iterations 20 --threads 2 --out two
diff -r one two
[ "$(wc -l <one/qd.csv)" = 81 ] || fail "qd.csv lacks a row for each method and iteration"

# No score is above 100, so the QD-score cannot pass the coverage.
for method in map-elites line cma-me cma-mae; do
    holds "$(summary one $method qd_score)" '>' 10
    holds "$(summary one $method qd_score)" '<' "$(summary one $method coverage)"
done

"$program" --problem rastrigin --method map-elites --iterations 100 --out plain
"$program" --problem rastrigin --method cma-me --separable --iterations 100 --out adapted
holds "$(summary adapted cma-me qd_score)" '>' "$(summary plain map-elites qd_score)"
[ "$(wc -l <plain/summary.csv)" = 3 ] || fail "--method ran other methods too"

refused rastrigin --problem cube
refused cma-mae --method cma
refused iterations --iterations 0
