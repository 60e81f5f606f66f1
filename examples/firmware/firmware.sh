# Sourced by the scripts that build the firmware and run it.
. "$(dirname "${BASH_SOURCE[0]}")/../../tools/common.sh"

images=$root/build-cortex-m4/examples/firmware
on_host=$root/build/examples/firmware/firmware

# build_firmware [MESON OPTION...]: makes a map, and links it for the Cortex-M4 and for the host.
build_firmware() {
    install_python_packages
    install_packages gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm
    build build

    local made=$root/build/examples/firmware
    quietly "$root/build/examples/hexapod" --evaluations 1e5 --map-only --save-map "$made/gaits.map"
    "$root/build/bin/adaptbot" map export "$made/gaits.map" -o "$made/gaits.c" --rows 500 >&2

    build build-cortex-m4 --cross-file "$root/cross/cortex-m4.ini" -Dfirmware_map="$made/gaits.c" "$@"
    cc -I"$root/include" -I"$root/examples" "$root/examples/firmware/main.c" "$made/gaits.c" \
        "$made/libdemos.a" -L"$root/build/lib" -Wl,-rpath,"$root/build/lib" -ladaptbot -o "$on_host"
}

# on_board IMAGE: runs it on an emulated STM32F405, whose storage is the current folder.
on_board() {
    timeout 300 qemu-system-arm -machine netduinoplus2 -nodefaults -display none \
        -chardev stdio,id=console -semihosting-config enable=on,target=native,chardev=console \
        -kernel "$images/$1.elf" </dev/null
}

# Makes the survivor's map on this computer, and lets it live on the board.
run_survivor() {
    "$root/build/examples/survivor" --evaluations 12000 --for-board knowledge.bin
    on_board survivor
}

# measure IMAGE: runs it, and sets `flash`, `ram` (apart from the stack) and `stack`, in bytes.
measure() {
    local storage
    storage=$(mktemp -d)
    # The second run resumes what the first has saved.
    (cd "$storage" && on_board "$1" && on_board "$1") >"$storage/console" || {
        cat "$storage/console" >&2
        return 1
    }
    stack=$(sed -n 's/^stack bytes: //p' "$storage/console" | sort -n | tail -n 1)
    rm -r "$storage"
    read -r flash ram < <(arm-none-eabi-size -A "$images/$1.elf" |
        awk '$1 ~ /^\.(text|ARM\.exidx|data)$/ { flash += $2 }
             $1 ~ /^\.(data|bss)$/ { ram += $2 }
             END { print flash, ram }')
}

# The table in doc/guide/microcontrollers.md.
print_sizes() {
    local module plain gaits flash ram stack
    gaits=$(arm-none-eabi-size "$images/libgaits.a" | awk 'NR == 2 { print $1 }')
    echo '| Module | Flash | RAM | Stack | Flash with snapshots | Stack with snapshots |'
    echo '| --- | ---: | ---: | ---: | ---: | ---: |'
    for module in rbn coupling ahhs motivation amm monitor signals map recovery; do
        local rows=0
        [[ $module != @(map|recovery) ]] || rows=$gaits
        measure "$module"
        plain="| \`$module\` | $((flash - rows)) | $ram | $stack"
        if [[ $module == @(rbn|map) ]]; then
            echo "$plain | | |"
        else
            measure "$module-snapshots"
            echo "$plain | $((flash - rows)) | $stack |"
        fi
    done | sed -E 's/([0-9])([0-9]{3}) /\1,\2 /g'
}
