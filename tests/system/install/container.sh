# A Debian root, booted by its own systemd in namespaces of its own, with no network but loopback.
# The caller sets $work and $suite, and has a private mount table.
# shellcheck shell=bash disable=SC2154,SC2016

root=$work/root
cgroup=$(findmnt --types cgroup2 --first-only --noheadings --output TARGET)/edgetts-test-$$
leader=''

fresh_root() {
    if [[ ! -d $work/base ]]; then
        rm -rf "$work/base.part"
        mmdebstrap --quiet --variant=apt --dpkgopt=force-unsafe-io \
            --include=systemd,systemd-sysv,dbus,libpam-systemd,ca-certificates,sudo \
            "$suite" "$work/base.part" http://deb.debian.org/debian
        mv "$work/base.part" "$work/base"
    fi
    rm -rf "$root"
    cp -a "$work/base/." "$root"
    cp -L /etc/resolv.conf /etc/hosts "$root/etc/"
    copy_certificates "$root"
    cp /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs/"
    echo hall >"$root/etc/hostname"
    # In place of a card, the real ALSA library writes a file for each time that it is opened.
    install -d -m 1777 "$root/var/cache/heard"
    echo 'pcm.!default { type file; slave.pcm null; file "/var/cache/heard/raw"; truncate false }' >"$root/etc/asound.conf"
    mkdir -p "$root/etc/systemd/system/edgetts.service.d"
    printf '[Service]\nReadWritePaths=/var/cache/heard\nEnvironment=EDGETTS_CACHE_BUILTIN_PHRASES=false\n' \
        >"$root/etc/systemd/system/edgetts.service.d/test.conf"
}

mount_kernel_folders() {
    local at=$1 node
    mount -t proc proc "$at/proc"
    mount --bind -o ro "$at/proc/sys" "$at/proc/sys"
    mount -t sysfs -o ro sysfs "$at/sys"
    mount -t tmpfs -o mode=755 tmpfs "$at/dev"
    for node in /dev/{null,zero,full,random,urandom,tty}; do cp -a "$node" "$at/dev/"; done
    ln -s /proc/self/fd "$at/dev/fd"
    mkdir "$at/dev/pts"
    mount -t devpts -o newinstance devpts "$at/dev/pts"
}

become_init() {
    local at=$1.live
    mkdir -p "$at"
    mount --bind "$1" "$at"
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
        exec unshare --cgroup --mount --pid --net --uts --ipc --kill-child bash -ec 'become_init "$@"' - "$root"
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
is_on() { [[ -d $cgroup ]]; }

forget_sound() {
    wait_for "the device's release" sh_inside '[[ -z $(find /proc/*/fd -lname "/var/cache/heard/*" 2>/dev/null) ]]'
    rm -f "$root"/var/cache/heard/*
}
made_sound() { (($(cat "$root"/var/cache/heard/* | tr -d '\0' | wc -c) > 5000)); }

pull_the_plug() {
    is_on || return 0
    echo 1 >"$cgroup/cgroup.kill"
    wait "$parent" 2>/dev/null || true
    wait_for "the container's end" grep -qx 'populated 0' "$cgroup/cgroup.events"
    find "$cgroup" -depth -type d -delete
}
