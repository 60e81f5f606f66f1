# Sourced by the project's scripts. Installs Debian packages and builds.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

is_installed() {
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

# Scripts that run side by side take turns at this.
apt_get() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
    flock --close "$root/tools" "${as_root[@]}" apt-get -qq "$@" >&2
}

# Installs the packages that are missing. Elsewhere than Debian and Ubuntu, that is left to you.
install_packages() {
    command -v apt-get >/dev/null || return 0
    local missing=() package
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} != 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    apt_get update
    apt_get install -y --no-install-recommends "${missing[@]}"
}

# For a package that older releases lack, and can do without.
install_if_known() {
    command -v apt-get >/dev/null && ! is_installed "$1" || return 0
    # If apt knows Meson, its lists are there.
    apt-cache show meson 2>/dev/null | grep '^Filename:' >/dev/null || apt_get update
    ! apt-cache show "$1" >/dev/null 2>&1 || install_packages "$1"
}

# What the Python package needs.
install_python_packages() {
    install_packages python3 python3-{matplotlib,numpy,pandas,tqdm}
    /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        install_packages python3-tomli
}

# Puts the extra `legged` from PyPI in build/venv, where build/bin/adaptbot and the tests look.
install_legged_extra() {
    install_packages python3-venv
    local venv=$root/build/venv extra
    extra=$(sed -n 's/^legged = \[\(.*\)\]$/\1/p' "$root/pyproject.toml" | tr -d '" ' | tr , '\n')
    [ "$(cat "$venv/installed" 2>/dev/null)" != "$extra" ] || return 0
    echo "Installing MuJoCo's wheel in $venv" >&2
    /usr/bin/python3 -m venv --system-site-packages "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r /dev/stdin <<<"$extra"
    echo "$extra" >"$venv/installed"
}

# Adds the extras `bags` and `ulog`. pyulog works with Debian's NumPy, but asks for a newer one,
# which would break Debian's pandas.
install_recording_extras() {
    install_legged_extra
    local pip=("$root/build/venv/bin/pip" install --quiet --disable-pip-version-check)
    "${pip[@]}" "$(sed -n 's/^bags = \["\(.*\)"\]$/\1/p' "$root/pyproject.toml")"
    "${pip[@]}" --no-deps "$(sed -n 's/^ulog = \["\(.*\)"\]$/\1/p' "$root/pyproject.toml")"
}

# Shows a command's output only if it fails.
quietly() {
    local log
    log=$("$@" 2>&1) || {
        echo "$log" >&2
        return 1
    }
}

# configure FOLDER [MESON OPTION...]
configure() {
    local folder=$root/$1
    shift
    install_packages gcc g++ libc6-dev meson ninja-build pkg-config libcmocka-dev libgsl-dev locales
    install_if_known libmujoco-dev
    install_if_known libcadical-dev

    local again=()
    [ ! -f "$folder/build.ninja" ] || again=(--reconfigure)
    quietly meson setup "${again[@]}" "$@" "$folder" "$root"
}

# build FOLDER [MESON OPTION...]
build() {
    configure "$@"
    echo "Building in $root/$1" >&2
    quietly ninja -C "$root/$1"
}

# run_tests FOLDER [MESON TEST OPTION...]
run_tests() {
    local folder=$root/$1
    shift
    meson test -C "$folder" --print-errorlogs "$@"
    # Meson counts whole programs, so name any single case that was skipped.
    grep -hE '^(\[  SKIPPED \] [a-z]|SKIPPED )' "$folder/meson-logs/testlog.txt" | sort -u || true
}

# side_by_side FIRST SECOND: runs two commands at once, so that one uses the cores that the other
# leaves idle. The second's output waits until both have ended.
side_by_side() (
    log=$(mktemp)
    trap 'cat "$log"; rm "$log"' EXIT
    # A pipeline, because a job in the background would ignore Ctrl-C.
    "$2" >"$log" 2>&1 | "$1"
)

# Puts tools from PyPI, for linting, tests and benchmarks only, on the PATH.
use_python_tools() {
    install_packages python3-venv
    local tools=$root/build-python
    mkdir -p "$tools"
    [ -x "$tools/bin/pip" ] || flock "$tools" /usr/bin/python3 -m venv "$tools"
    PATH=$tools/bin:$PATH
    flock "$tools" pip install --quiet --disable-pip-version-check "$@"
}
