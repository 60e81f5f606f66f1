# Sourced by the tests that drive whole programs. They run in an empty folder of their own.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Meson reports this status as a skip.
need_outside_data() {
    [ -d "${ADAPTBOT_TEST_DATA:-}" ] || exit 77
}

# summary FOLDER CONDITION METRIC
summary() {
    grep "^$2,$3," "$1/summary.csv" | cut -d, -f3 || fail "$1/summary.csv lacks $2,$3"
}

# holds A OPERATOR B
holds() {
    [[ $1 =~ ^-?[0-9] && $3 =~ ^-?[0-9] ]] && awk "BEGIN { exit !($1 $2 $3) }" || fail "$1 $2 $3"
}

# refused WORDS ARGUMENT...: $program fails as bad input, with one line that has the words.
refused() {
    local words=$1 status=0
    shift
    "${program:?}" "$@" 2>message >/dev/null || status=$?
    [ "$status" = 2 ] && [ "$(wc -l <message)" = 1 ] && grep -q -e "$words" message ||
        fail "$* gave status $status and: $(cat message)"
}
