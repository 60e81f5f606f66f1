#!/usr/bin/env bash
# At a small size, hexapod_studies reaches the paper's conclusions.
. "$(dirname "$0")/../support/support.sh"
program=$1

"$program" --study sampling --evaluations 1e5 --out s4
for metric in elites mean_speed best_speed; do
    holds "$(summary s4 sampling/map_elites $metric)" '>' "$(summary s4 sampling/random $metric)"
done

"$program" --study ablations --evaluations 2e5 --trials 17 --seeds 5 --out s2
speed() {
    summary s2 "ablations/lost/$1" median_speed_17
}
for knocked_out in random_in_map no_prior; do
    holds "$(speed recovery)" '>' "$(speed $knocked_out)"
done
for without_map in bayesopt policy_gradient; do
    holds "$(speed random_in_map)" '>' "2 * $(speed $without_map)"
done

"$program" --study damages --evaluations 2e5 --out damages
for kind in shortened unpowered lost; do
    holds "$(summary damages damages/$kind/recovery median_speed_20)" '>' \
        "$(summary damages damages/$kind/tripod median_speed_20)"
done

# The intact tripod covers 1.28 m in MuJoCo, and 1.23 m in the fast simulator.
echo "0 0 0 0 0 0 1$(printf ' 0%.0s' {1..36})" >still.dat
if "$program" --robot mujoco --map still.dat --layout nature --study damages --seeds 1 \
    --out mujoco 2>message; then
    holds "$(summary mujoco damages/intact/tripod median_speed_20)" '>' 0.252
else
    grep 'needs a build with MuJoCo' message
fi
