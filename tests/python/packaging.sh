#!/usr/bin/env bash
# Each way of installing gives a package that does the main job from outside the checkout.
. "$(dirname "$0")/../support/support.sh"
source=$1
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_QUIET=1

# A repository of the files as they are now, committed or not.
mkdir checkout
git -C "$source" ls-files -z --cached --others --exclude-standard |
    tar -C "$source" --null --ignore-failed-read -T - -c | tar -C checkout -x
git -C checkout init -q
git -C checkout add -A
git -C checkout -c user.name=test -c user.email=test@example.invalid commit -qm "A copy"

# check ENVIRONMENT [PYTEST OPTION...]
check() {
    local environment=$PWD/$1
    shift
    "$environment/bin/python" -c 'import adaptbot; print(adaptbot.__file__)' | grep "^$environment/"
    "$environment/bin/adaptbot" --version
    PATH=$environment/bin:$PATH python -m pytest -q "$@"
}

# Two of the routes only have to show that they deliver both libraries and the command. They skip
# the optimiser, which takes most of a build's time.
tests=$source/tests/python
main_job=("$tests"/test_{elites,hexapod,recovery}.py)

echo "A wheel built with Debian's packages alone"
/usr/bin/python3 -m venv --system-site-packages debian
CFLAGS=-O0 debian/bin/pip wheel --no-index --no-deps --no-build-isolation --wheel-dir wheels ./checkout
debian/bin/python -m zipfile --extract wheels/*.whl unpacked
(cd unpacked && find . -type f -not -path './*.dist-info/*' | sort) >packed
(cd checkout/bindings/python && find ./adaptbot -type f && printf './adaptbot/libadaptbot%s.so\n' '' -sim) |
    sort | diff - packed || fail "the wheel holds other files than the package's"
debian/bin/pip install --no-index wheels/*.whl
check debian "${main_job[@]}"

echo "pip install ., with the newest of everything"
/usr/bin/python3 -m venv newest
(cd checkout && ../newest/bin/pip install --no-compile '.[dask]' pycparser pytest)
# The main suite runs every test with Debian's releases. Those of processes and signals, which are
# long, learn nothing from newer ones.
check newest "$tests" --ignore="$tests"/test_{map_build,recover_command}.py

echo "pip install git+file://"
newest/bin/pip uninstall --yes adaptbot
CFLAGS=-O0 newest/bin/pip install "git+file://$PWD/checkout"
rm -rf checkout
check newest "${main_job[@]}"
