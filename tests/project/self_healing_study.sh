#!/usr/bin/env bash
# Lives on the default map, with a leg lost and then a second damage, against the manual's figures.
. "$(dirname "$0")/../support/support.sh"

"$1" --study --seeds 12 --hours 0.01 --only lost,lost+shortened,lost+lost,lost+unpowered --out study
holds "$(summary study lost median_share_60)" '>=' 0.8

seconds=$(grep '^lost+' study/breaks.csv | cut -d, -f6 | sort -g)
holds "$(sed -n "$(($(wc -l <<<"$seconds") / 2))p" <<<"$seconds")" '>=' 0.6

read -r lives on_backs winners fallen < <(awk -F, '
    NR > 1 { backs += $10; winners += $12; fallen += $13 }
    END { print NR - 1, backs, winners, fallen }' study/breaks.csv)
holds "$on_backs" '<=' "$lives / 10"
holds "$winners" '>=' 15
holds "$fallen" '<=' "$winners / 10"
