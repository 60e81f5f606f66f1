#!/usr/bin/env bash
# The two hand-made hormone controllers: their steady states, their sweeps and 50 drives.
. "$(dirname "$0")/../support/support.sh"
robot=$1

near() {
    holds "0 + ($1 - ($2)) ^ 2" '<' "0 + ${3:-0.01} ^ 2"
}

"$robot" --robots 3 --out full
near "$(summary full model1 rest_motor)" 10
near "$(summary full model1 pulse_left_motor)" 27.35
near "$(summary full model1 pulse_right_motor)" 17.35
near "$(summary full model2 rest_motor)" 5.22
near "$(summary full model2 pulse_left_motor)" 28.68
near "$(summary full model2 pulse_right_motor)" 0.03
for prefix in '' group_; do
    holds "$(summary full model2 ${prefix}collisions)" '<' "$(summary full model1 ${prefix}collisions)"
done
for model in model1 model2; do
    # At rest the slower model makes 1.04 m in a stretch.
    holds "$(summary full $model least_stretch_metres)" '>' 0.3
    holds "$(summary full $model noise_disturbance)" '>' 0.02
    holds "$(summary full $model noise_disturbance)" '<' 0.15
done
holds "$(grep -c '^model2,1,' full/drives.csv)" == 50
holds "$(grep -c '^model1,1,.*,1$' full/tracks.csv)" == "$(grep '^model1,1,0,' full/drives.csv | cut -d, -f5)"

# With a diffusion d, model 1's left motor settles at 10 + 35/3 + 3.5/2(0.1 + d) + 3.5/6(0.1 + 3d).
IFS=, read -r -a bands < <(grep '^model1,diffusion,left_motor,749,' full/sweeps.csv)
near "${bands[4]}" '10 + 35 / 3 + 1.75 / 0.6 + 3.5 / 6 / 1.6' 0.1
near "${bands[8]}" '10 + 35 / 3 + 1.75 / 0.355 + 3.5 / 6 / 0.865' 1

short=(--runs 3 --steps 1000)
"$robot" "${short[@]}" --threads 1 --out one
"$robot" "${short[@]}" --threads 3 --out three
diff -r one three || fail "the results depend on the number of threads"
for change in --seed=2 --range=0.3 --angle=40; do
    "$robot" "${short[@]}" $change --out other >/dev/null
    ! cmp -s {one,other}/drives.csv || fail "$change changes nothing"
done
! "$robot" --robots 1 2>message || fail "a group of one was accepted"
grep -e --robots message
