#!/usr/bin/env bash
# The headers, the version script and the shared library name the same functions.
. "$(dirname "$0")/../support/support.sh"
library=$1 script=$2 headers=$3

grep -ho '^ABOT_API [^(]*(' "$headers"/*.h | grep -o 'abot_[a-z0-9_]*($' | tr -d '(' | sort >declared
grep -o 'abot_[a-z0-9_]*' "$script" | sort >listed
nm -D --defined-only "$library" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort >exported
[ -s declared ] || fail "no function found in $headers"
diff declared listed || fail "the version script differs from the headers"
diff declared exported || fail "the library's exports differ from the headers"

readelf -d "$library" >dynamic
grep -q 'SONAME.*\.so\.1\]' dynamic || fail "no soname"
! grep -i mujoco dynamic || fail "the library links MuJoCo"
# The archive has our own code alone. CaDiCaL can print, and rbn/solve checks that it does not.
nm --undefined-only "${library%.so*}.a" >imported
! grep -E ' (abort|_?exit|_*printf(_chk)?|puts|stdout|stderr|setlocale)(@|$)' imported ||
    fail "the library may print, exit or change the locale"
