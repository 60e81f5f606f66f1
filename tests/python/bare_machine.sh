#!/usr/bin/env bash
# The wheel goes from a Unitree A1's URDF to `legged try` under the oldest Python that it serves
# and a new one, in a root that holds only that Python and the C and C++ run-time libraries.
. "$(dirname "$0")/../support/support.sh"
source=$1
. "$source/tests/python/installed.sh"
need_outside_data
if ! command -v micromamba || ! unshare --map-root-user --mount true; then
    echo "SKIPPED This needs micromamba, for its Pythons, and leave to make a mount namespace."
    exit 77
fi

"$source/tools/build-wheel" wheels

# bare PROGRAM...: runs it in $root/work, with no network, shell, compiler or GSL.
bare() {
    # shellcheck disable=SC2016
    unshare --map-root-user --mount --net sh -ec '
        mount --rbind /dev "$0/dev"
        mount --rbind /proc "$0/proc"
        exec env -i HOME=/work PATH=/work/env/bin OPENBLAS_NUM_THREADS=1 \
            /usr/bin/unshare --root "$0" --wd /work "$@"' "$root" "$@"
}

for version in 3.10 3.13; do
    root=$PWD/$version
    mkdir -p "$root"/{dev,proc,tmp,work}
    dpkg -L libc6 libgcc-s1 libstdc++6 zlib1g | grep -v gconv | grep -E '\.so(\.[0-9]+)+$' |
        xargs cp -L --parents -t "$root"
    micromamba create --quiet --yes --prefix "$root/python" --channel conda-forge "python=$version" pip
    # pip chooses as it would for a user, so a release that it would have to compile fails below.
    "$root/python/bin/pip" download --dest "$root/work/wheels" "$(echo wheels/*.whl)[legged]"

    cp "$ADAPTBOT_TEST_DATA/robots/a1.urdf" "$root/work"
    sed -n '/^description = "a1.urdf"/,/^```/{/^```/!p}' "$source/doc/reference/commands/legged.md" \
        >"$root/work/a1.toml"
    install=(pip install --quiet --no-compile --no-index --find-links wheels)
    prepare=(adaptbot legged prepare a1.toml -o a1.robot --budget 0.1)

    bare /python/bin/python -m venv env
    bare "${install[@]}" adaptbot
    program=bare refused "pip install 'adaptbot\[legged\]'" "${prepare[@]}"
    bare "${install[@]}" 'adaptbot[legged]'
    bare pip freeze | grep -E '^(matplotlib|mujoco|numpy|pandas)=' | xargs echo "Python $version:"

    bare "${prepare[@]}"
    bare adaptbot legged try a1.robot
    (
        cd "$root/work"
        holds "$(summary a1-try walker fell)" == 0
        holds "$(summary a1-try walker seconds_to_name)" '<' 1
        [ -s a1-try/plot.png ] && [ -s a1-try/animation.gif ] || fail "it drew nothing"
        check_solver bare adaptbot
    )
done
