#!/usr/bin/env bash
# tools/build-wheel makes one wheel, which holds what it should and works outside the checkout with
# the newest of everything.
. "$(dirname "$0")/../support/support.sh"
source=$1 build=$2
. "$source/tests/python/installed.sh"

# The optimiser takes most of a build's time. bare_machine.sh tries the real thing.
CFLAGS=-O0 "$source/tools/build-wheel" "the wheels"
version=$("$build/bin/adaptbot" --version | cut -d' ' -f2)
tag=py3-none-manylinux_2_35_$(uname -m)
[ "$(ls -A "the wheels")" = "adaptbot-$version-$tag.whl" ] || fail "it made: $(ls -A "the wheels")"

/usr/bin/python3 -m zipfile --extract "the wheels"/*.whl unpacked
(cd unpacked && find . -type f -not -path './*.dist-info/*' | sort) >packed
{
    (cd "$source/bindings/python" && find ./adaptbot -type f -not -path '*/__pycache__/*')
    printf './adaptbot/libadaptbot%s.so\n' '' -sim
} | sort | diff - packed || fail "the wheel holds other files than the package's"

about=unpacked/adaptbot-$version.dist-info
[ "$(grep ^Tag: "$about/WHEEL")" = "Tag: $tag" ] || fail "its tags differ from its name"
grep -x 'License-Expression: GPL-3.0-or-later AND MIT' "$about/METADATA"
cmp "$source/COPYING" "$about/licenses/COPYING"
grep -q 'Permission is hereby granted' "$about/licenses/COPYING.CaDiCaL"

# Beside auditwheel's word: these are Ubuntu 22.04's libraries, and their newest versions.
readelf -dV unpacked/adaptbot/*.so >needs
! grep NEEDED needs | grep -vE '\[(lib(adaptbot|c|gcc_s|m|stdc\+\+)\.so|ld-linux)' ||
    fail "it needs a library from outside"
for newest in GLIBC_2.35 GLIBCXX_3.4.30 CXXABI_1.3.13; do
    asked=$({ grep -oE "${newest%_*}_[0-9.]+" needs && echo $newest; } | sort -V | tail -1)
    [ "$asked" = $newest ] || fail "it asks for $asked"
done

/usr/bin/python3 -m venv newest
newest/bin/pip install --no-compile --only-binary :all: "$(echo "the wheels"/*.whl)[dask]" pytest
check_installed newest "$source"
check_solver newest/bin/adaptbot

echo "The tests that lean on NumPy, pandas, matplotlib or Dask, with their newest releases"
# The main suite runs every test with Debian's. These take the main build's optimised libraries.
cp "$build"/python/adaptbot/libadaptbot*.so newest/lib/python3*/site-packages/adaptbot
PATH=$PWD/newest/bin:$PATH python -m pytest -q \
    "$source"/tests/python/test_{centroid_file,cluster,host,logs,map,plot,run,tables,watch}.py
