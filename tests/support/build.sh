# Sourced by the scripts that need a few programs from a build of their own.
. "$(dirname "${BASH_SOURCE[0]}")/../../tools/common.sh"

# build_targets FOLDER "TARGET..." [MESON OPTION...]
build_targets() {
    local folder=$root/$1 targets again=() log
    read -ra targets <<<"$2"
    shift 2
    install_packages gcc libc6-dev meson ninja-build pkg-config libcmocka-dev libgsl-dev
    [ ! -f "$folder/build.ninja" ] || again=(--reconfigure)
    echo "Building in $folder" >&2
    log=$(meson setup "${again[@]}" -Dtests=enabled -Dexamples=false "$@" "$folder" "$root" 2>&1 &&
        ninja -C "$folder" "${targets[@]}" 2>&1) || {
        echo "$log" >&2
        return 1
    }
}
