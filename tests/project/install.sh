#!/usr/bin/env bash
# Installs, then builds and runs each C program in the docs through pkg-config, shared and static.
. "$(dirname "$0")/../support/support.sh"
build=$1 source=$2

meson install -C "$build" --no-rebuild --quiet --destdir "$PWD/root"
PKG_CONFIG_PATH=$(dirname "$(find "$PWD/root" -name adaptbot.pc)")
export PKG_CONFIG_PATH PKG_CONFIG_SYSROOT_DIR=$PWD/root
export PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1
export LD_LIBRARY_PATH=$PKG_CONFIG_PATH/..

# A page's ```c block is a program, and the ```text block after it is what it prints.
awk '/^```$/ { file = "" }
     file { print > file }
     /^```c$/ { file = "program" ++count ".c"; waiting = 1 }
     /^```text$/ && waiting { file = "program" count ".txt"; waiting = 0 }' \
    "$source/README.md" "$source"/doc/*.md

for program in program*.c; do
    # shellcheck disable=SC2046
    cc -std=c11 -Wall -Wextra -Werror "$program" -o shared $(pkg-config --cflags --libs adaptbot-sim) -lm
    # shellcheck disable=SC2046
    cc -static "$program" -o static $(pkg-config --static --cflags --libs adaptbot-sim)
    ./shared | diff - "${program%.c}.txt" || fail "$program, linked shared"
    ./static | diff - "${program%.c}.txt" || fail "$program, linked statically"
done
