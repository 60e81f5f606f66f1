#!/usr/bin/env bash
# One life of the self-healing hexapod, judged from its files, and mistakes on its command line.
. "$(dirname "$0")/../support/support.sh"
program=$1

# Seed 2 loses leg 1, a middle one, so the robot stands whatever this tiny map holds.
"$program" --evaluations 9000 --hypotheses 8 --seed 2 --second intact --out life
order=$(tail -n +2 life/events.csv | cut -d, -f1 | uniq | head -n 5 | xargs)
[ "$order" = "watching break alarm check trial" ] || fail "the events were: $order"
when() {
    grep -m 1 "^$1," life/events.csv | cut -d, -f3
}
holds "$(when watching)" '<=' 120
holds "$(when alarm) - $(when break)" '<' 5
holds "$(summary life first noticed_s) - $(when alarm) + $(when break)" '<' 0.02
# The tripod makes 1.28 m in its first 5 s, and a little more once it is under way.
holds "$(summary life intact_tripod speed)" '>' 0.256
holds "$(summary life intact_tripod speed)" '<' 0.28
# This map has nothing as fast as the tripod, so it takes several trials, and confirms the best.
holds "$(summary life first trials)" '>' 2
grep -A 1 '^confirm,' life/events.csv | grep '^walking,'

# No part jumps, at the break or between trials; the lost foot never lands; and the true speed
# agrees with the poses.
awk -F, -v broke="$(when break)" -v speed="$(summary life intact_tripod speed)" '
    NR > 2 { for (i = 3; i <= 26; i++) if (($i - last[i]) ^ 2 > 0.15 ^ 2) exit 1 }
    NR > 1 { split($0, last); landings[$1 > broke + 0.1] += int($2 / 2) % 2 }
    $1 == 10 { x = $3; y = $4 }
    $1 == 20 { walked = sqrt(($3 - x) ^ 2 + ($4 - y) ^ 2) }
    END { if (!landings[0] || landings[1] || (walked / 10 - speed) ^ 2 > 0.02 ^ 2) exit 1 }
' life/hexapod_poses.csv || fail "the poses are not those of one continuous run"

# The ground gained agrees with the poses too, along the commanded heading.
awk -F, -v broke="$(when break)" -v ground="$(summary life first ground_speed)" '
    $1 == int(broke) { y = $4 }
    $1 == int(broke) + 120 { gained = $4 - y }
    END { exit !((gained / 120 - ground) ^ 2 < 0.005 ^ 2) }
' life/hexapod_poses.csv || fail "the ground gained is not that of the poses"

"$program" --help | grep -e --second
refused 'one of intact, lost' --first bent
refused 'needs a first break' --first intact --second lost
refused 'go with --study' --hours 1
refused 'one of lost, shortened' --study --only lost,bent
refused 'one of tripod, ranked' --control none
refused 'for one life' --study --first lost
refused 'absent.map.*No such file' --map absent.map
refused 'nowhere/map' --save-map nowhere/map
