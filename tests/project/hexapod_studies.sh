#!/usr/bin/env bash
# Each study of hexapod_studies at a tiny size, and mistakes on its command line.
. "$(dirname "$0")/../support/support.sh"
program=$1

small=(--evaluations 800 --trials 18 --seeds 1 --slope-step 20)
"$program" "${small[@]}" --threads 1 --out one
"$program" "${small[@]}" --threads 3 --out three >/dev/null
diff -r one three || fail "the results depend on the number of threads"

# distinct FILE FIELDS
distinct() {
    tail -n +2 "$1" | cut -d, -f"$2" | sort -u | wc -l
}
holds "$(distinct one/study_damages.csv 1,2)" == 40 # intact, 4 kinds on 6 legs, and 15 pairs
holds "$(distinct one/study_ablations.csv 2,3,6)" == $((6 * 5 * 18))
holds "$(distinct one/study_slopes.csv 1)" == 3
holds "$(distinct one/study_descriptors.csv 1)" == 12
holds "$(grep -c 'descriptors.*,mean_speed' one/summary.csv)" == 12
holds "$(grep 'descriptors.*,mean_speed' one/summary.csv | cut -d, -f3 | sort -u | wc -l)" == 12
holds "$(summary one slopes/-20/recovery median_speed_20)" '>' \
    "$(summary one slopes/20/recovery median_speed_20)"

# The summary's median is that of the six runs in the study's own file.
median=$(awk -F, '$3 == "random_in_map" && $6 == 17 { print $7 }' one/study_ablations.csv |
    sort -g | awk 'NR == 3 || NR == 4 { sum += $1 } END { print sum / 2 }')
holds 1e-10 '>' "1 * ($(summary one ablations/lost/random_in_map median_speed_17) - $median) ^ 2"

# More maps and seeds add runs, and change none.
"$program" "${small[@]}" --study slopes --maps 2 --seeds 2 --out more >/dev/null
holds "$(distinct more/study_slopes.csv 4,5)" == 4
diff <(tail -n +2 one/study_slopes.csv) <(awk -F, '$4 == "0" && $5 == "0"' more/study_slopes.csv)

# A map of one gait, the tripod, leaves the methods that use it nothing else to try.
legs=$(printf ' 1 %s 0.5 0.25 %s 0.5' 0 0.25 0.5 0.75 0 0.25 0 0.75 0.5 0.25 0 0.75)
echo "0.2 0.5 0.4 0.4 0.5 0.2 1.3$legs" >tripod.dat
"$program" --map tripod.dat --layout nature --study damages --out lone >/dev/null
holds "$(summary lone damages/intact/recovery median_speed_20)" == \
    "$(summary lone damages/intact/tripod median_speed_20)"
"$program" --map tripod.dat --layout nature --study ablations --trials 17 --seeds 1 --out lone
holds "$(summary lone ablations/lost/no_prior median_trials_17)" == 1
holds "$(summary lone ablations/lost/random_in_map median_trials_17)" == 1

refused 'one of damages, ablations' --study s2
refused 'one of fast, mujoco' --robot real
refused 'from 17 to 150' --trials 151
refused 'absent.map.*No such file' --map absent.map
refused 'no use for --map' --map tripod.dat --study sampling
refused 'gives one map' --map tripod.dat --maps 2
refused 'are for building one' --map tripod.dat --study slopes --evaluations 800
refused 'describes the file' --layout nature
refused 'tripod.dat' --out tripod.dat
