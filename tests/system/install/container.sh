# A Debian 13 root, booted by its own systemd in namespaces of its own, with no network but loopback.
# The caller sets $work and $arch, and has a private mount table.
# shellcheck shell=bash disable=SC2154

export PATH=$PATH:/usr/sbin:/sbin
root=$work/root
cgroup=$(findmnt --types cgroup2 --first-only --noheadings --output TARGET)/edgetts-test-$$
binfmt=$work/binfmt
leader=''

# With the kernel's F flag the emulator need not exist inside the root.
emulate_arm() {
    local elf='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
    local mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
    mkdir -p "$binfmt"
    mount -t binfmt_misc none "$binfmt"
    printf '%s' ":edgetts-test-$$:M::$elf:$mask:$1:FPOC" >"$binfmt/register"
}

fresh_root() {
    if [[ ! -d $work/base ]]; then
        rm -rf "$work/base.part"
        mmdebstrap --quiet --variant=apt --arch="$arch" --skip=check/qemu --dpkgopt=force-unsafe-io \
            --include=systemd,systemd-sysv,dbus,libpam-systemd,ca-certificates,sudo \
            trixie "$work/base.part" http://deb.debian.org/debian
        mv "$work/base.part" "$work/base"
    fi
    rm -rf "$root"
    cp -a "$work/base/." "$root"
    # It reaches the package indexes as this machine does.
    cp -L /etc/resolv.conf /etc/hosts "$root/etc/"
    cp -r /usr/local/share/ca-certificates "$root/usr/local/share/"
    cp /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs/"
    echo hall >"$root/etc/hostname"
    # In place of a card, the real ALSA library writes a file for each time that it is opened.
    install -d -m 1777 "$root/var/cache/heard"
    echo 'pcm.!default { type file; slave.pcm null; file "/var/cache/heard/raw"; truncate false }' >"$root/etc/asound.conf"
    mkdir -p "$root/etc/systemd/system/edgetts.service.d"
    {
        printf '[Service]\nReadWritePaths=/var/cache/heard\n'
        [[ $arch == "$(dpkg --print-architecture)" ]] || printf 'TimeoutStartSec=30min\nWatchdogSec=10min\n'
    } >"$root/etc/systemd/system/edgetts.service.d/test.conf"
}

mount_kernel_folders() {
    local at=$1 node
    mount -t proc proc "$at/proc"
    mount --bind -o ro "$at/proc/sys" "$at/proc/sys"
    mount -t sysfs -o ro sysfs "$at/sys"
    mount -t tmpfs -o mode=755 tmpfs "$at/dev"
    for node in /dev/{null,zero,full,random,urandom,tty} /dev/loop*; do cp -a "$node" "$at/dev/"; done
    ln -s /proc/self/fd "$at/dev/fd"
    mkdir "$at/dev/pts"
    mount -t devpts -o newinstance devpts "$at/dev/pts"
}

# As pi-gen runs a stage: no systemd, and this machine's network.
in_chroot() {
    unshare --mount --pid --fork bash -ec 'mount_kernel_folders "$0"; exec chroot "$0" "$@"' "$root" "$@"
}

# `read-only` lays a RAM overlay on the root, as overlayroot does, and leaves the boot partition writable.
become_init() {
    local root=$1 mode=$2 at=$1.live
    mkdir -p "$at" "$root.ram" "$root/boot/firmware"
    if [[ $mode == read-only ]]; then
        mount -t tmpfs tmpfs "$root.ram"
        mkdir "$root.ram"/{upper,work}
        mount -t overlay -o "lowerdir=$root,upperdir=$root.ram/upper,workdir=$root.ram/work" overlay "$at"
    else
        mount --bind "$root" "$at"
    fi
    mount --bind "$root/boot/firmware" "$at/boot/firmware"
    mount_kernel_folders "$at"
    mount -t cgroup2 cgroup2 "$at/sys/fs/cgroup"
    cd "$at" || exit
    pivot_root . mnt
    umount --lazy /mnt
    exec setpriv --bounding-set -sys_module,-sys_time,-sys_rawio,-syslog env -i container=test /sbin/init
}
export -f mount_kernel_folders become_init

boot() {
    mkdir -p "$cgroup"
    (
        echo $BASHPID >"$cgroup/cgroup.procs"
        exec unshare --cgroup --mount --pid --net --uts --ipc --kill-child bash -ec 'become_init "$@"' - "$root" "${1:-}"
    ) &
    parent=$!
    wait_for "systemd" systemd_answers
    wait_for "the start of the boot" inside systemctl --quiet is-active basic.target
}

systemd_answers() {
    leader=$(pgrep -P "$parent") && [[ -S /proc/$leader/root/run/systemd/private ]]
}

inside() { nsenter --target "$leader" --all "$@"; }
inside_online() { nsenter --target "$leader" --mount --pid --uts --ipc "$@"; }

# Also stands for a power cut.
pull_the_plug() {
    [[ -d $cgroup ]] || return 0
    echo 1 >"$cgroup/cgroup.kill"
    wait "$parent" 2>/dev/null || true
    wait_for "the container's end" grep -qx 'populated 0' "$cgroup/cgroup.events"
    find "$cgroup" -depth -type d -delete
}

clean_up() {
    pull_the_plug
    [[ ! -e $binfmt/edgetts-test-$$ ]] || echo -1 >"$binfmt/edgetts-test-$$"
}

wait_for() {
    local what=$1 until=$((SECONDS + ${PATIENCE_S:-300}))
    shift
    until "$@"; do
        ((SECONDS < until)) || { echo "FAIL  waited in vain for $what" >&2; exit 1; }
        sleep 0.5
    done
}
