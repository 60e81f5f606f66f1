#!/usr/bin/env bash
# The grooming example runs, repeats itself, and refuses bad flags.
. "$(dirname "$0")/../support/support.sh"
grooming=$1

"$grooming" --runs 4 --sweep-step 150 --threads 1 --out one >printed
"$grooming" --runs 4 --sweep-step 150 --threads 3 --out three >/dev/null
diff -r one three || fail "the results depend on --threads"
grep -q 'above a target of 1166.7 ' printed || fail "the design check is missing"
grep -q 'highest at .* standard error of [0-9]' printed || fail "the best target has no margin"
for target in 1000 1100 1200; do
    for metric in death_rate grooming_share eating_share; do
        holds "$(summary one "target$target" $metric)" '>=' 0
        holds "$(summary one "target$target" $metric)" '<=' 1
    done
done
holds "$(summary one target1200 life_span)" '<' "$(summary one target1000 life_span)"

"$grooming" --runs 4 --target 1100 --out alone >/dev/null
"$grooming" --runs 4 --target 1100 --seed 2 --out other >/dev/null
holds "$(summary alone target1100 balance)" '==' "$(summary one target1100 balance)"
holds "$(summary other target1100 balance)" '!=' "$(summary one target1100 balance)"

"$grooming" --runs 2 --target 1100 --out three >/dev/null
! grep -q anova three/comparisons.csv || fail "an earlier study's comparisons were left"

for bad in '--runs 1' '--target 0' '--sweep-step 301'; do
    read -ra words <<<"$bad"
    ! "$grooming" "${words[@]}" 2>complaint || fail "$bad was accepted"
    grep -q -- "${words[0]}" complaint || fail "the complaint does not name ${words[0]}"
done
