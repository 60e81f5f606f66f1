#!/usr/bin/env bash
# The healer at least halves the deaths after each fault, and costs a healthy robot nothing.
. "$(dirname "$0")/../support/support.sh"
"$1" --lives 40 --out out

holds "$(summary out none/fixed died)" '<=' 0.1
holds "$(summary out none/healer died)" '<=' "$(summary out none/fixed died)"
holds "$(summary out none/healer wellbeing)" '> 0.98 *' "$(summary out none/fixed wellbeing)"
for fault in wheel_at_half wheel_reversed side_blind; do
    holds "$(summary out "$fault/healer" died)" '<= 0.5 *' "$(summary out "$fault/fixed" died)"
done
holds "$(summary out wheel_reversed/fixed died)" '>' 0.9
holds "$(summary out wheel_reversed/healer died)" '<' "$(summary out wheel_reversed/redraw died)"
