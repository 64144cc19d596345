# An emulated board that boots the card in $card: a Cortex-A53 with a Zero 2 W's memory, USB sound and no network.
# shellcheck shell=bash disable=SC2154

qemu=''
sockets=${TMPDIR:-/tmp}/edgetts-board-$$  # a socket's path must be short

# The boot partition as a PC sees it, while the board is off.
read_boot_file() { mtype -i "$card/boot" "::$1"; }
write_boot_file() { mcopy -o -i "$card/boot" - "::$1"; }

# With -icount the board's clock counts instructions, as of one 250 MHz core. So the units keep their real time
# limits, however slow the emulation is. Arguments go before those in cmdline.txt.
power_on() {
    mkdir -p "$sockets"
    rm -f "$work"/heard-*.wav
    heard_before=0 plugs=0
    mcopy -n -i "$card/boot" ::kernel8.img ::initramfs8 "$card/"
    qemu-system-aarch64 -machine virt -cpu cortex-a53 -m 448 -icount shift=2 -nic none -display none \
        -kernel "$card/kernel8.img" -initrd "$card/initramfs8" -append "$* $(read_boot_file cmdline.txt)" \
        -drive "file=$card/root,if=virtio,format=raw" -drive "file=$card/boot,if=virtio,format=raw" \
        -device virtio-rng-pci -device qemu-xhci \
        -audiodev "wav,id=speaker1,path=$work/heard-1.wav" -audiodev "wav,id=speaker2,path=$work/heard-2.wav" \
        -device virtio-serial -device virtserialport,chardev=agent,name=org.qemu.guest_agent.0 \
        -chardev "socket,id=agent,path=$sockets/agent,server=on,wait=off" \
        -qmp "unix:$sockets/monitor,server=on,wait=off" -serial "file:$work/board.log" &
    qemu=$!
    wait_for QEMU test -S "$sockets/monitor"
    [[ -n ${WITHOUT_SOUND:-} ]] || plug_in_sound
    wait_for "the boot" inside true
}

control() { python3 tests/system/image/qemu_control.py "$@"; }
inside() { control run "$sockets/agent" "$@"; }
is_on() { [[ -n $qemu ]] && kill -0 "$qemu" 2>/dev/null; }

plug_in_sound() { control monitor "$sockets/monitor" "device_add usb-audio,id=sound,audiodev=speaker$((++plugs))"; }
unplug_sound() { control monitor "$sockets/monitor" "device_del sound"; }

loud_bytes() { cat "$work"/heard-*.wav 2>/dev/null | tr -d '\0' | wc -c; }
forget_sound() { heard_before=$(loud_bytes); }
made_sound() { (($(loud_bytes) - heard_before > 20000)); }

shut_down() {
    inside systemd-run --quiet --on-active=1 systemctl poweroff
    wait "$qemu"
}

pull_the_plug() {
    ! is_on || { kill -KILL "$qemu"; wait "$qemu" 2>/dev/null || true; }
    rm -rf "$sockets"
}
