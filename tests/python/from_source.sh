#!/usr/bin/env bash
# pip builds the package from a git address, and from a folder with Debian's packages alone.
. "$(dirname "$0")/../support/support.sh"
source=$1
. "$source/tests/python/installed.sh"

# A copy of the files as they are now, committed or not.
mkdir checkout
git -C "$source" ls-files -z --cached --others --exclude-standard |
    tar -C "$source" --null --ignore-failed-read -T - -c | tar -C checkout -x
git -C checkout init -q
git -C checkout add -A
git -C checkout -c user.name=test -c user.email=test@example.invalid commit -qm "A copy"

# The optimiser takes most of a build's time.
export CFLAGS=-O0

/usr/bin/python3 -m venv --system-site-packages debian
debian/bin/pip install --no-index --no-build-isolation ./checkout

/usr/bin/python3 -m venv newest
newest/bin/pip install --no-compile "git+file://$PWD/checkout" pytest

rm -rf checkout
check_installed debian "$source"
check_installed newest "$source"
