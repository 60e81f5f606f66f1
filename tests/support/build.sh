# Sourced by the scripts that need a few programs from a build of their own.
. "$(dirname "${BASH_SOURCE[0]}")/../../tools/common.sh"

# build_targets FOLDER "TARGET..." [MESON OPTION...]
build_targets() {
    local targets
    read -ra targets <<<"$2"
    configure "$1" -Dtests=enabled -Dexamples=false "${@:3}"
    echo "Building in $root/$1" >&2
    quietly ninja -C "$root/$1" "${targets[@]}"
}
