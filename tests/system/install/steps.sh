# The steps of script/test-install. Each starts from the root that the one before it left.
# shellcheck shell=bash disable=SC2154,SC2016

check() {
    local what=$1 output
    shift
    output=$("$@" 2>&1) || { printf 'FAIL  %s\n%s\n' "$what" "$output" >&2; show_log; exit 1; }
    echo "ok    $what"
}
show_log() { [[ ! -d $cgroup ]] || inside journalctl --no-pager -n 40 -u 'edgetts*' >&2; }

sh_inside() { inside bash -euo pipefail -c "$1"; }
as() { inside runuser -l "$1" -c "set -e; $2"; }
copy_source() { mkdir -p "$1" && git ls-files -z | tar --null -T - -c | tar -C "$1" -x; }
is_running() { inside systemctl --quiet is-active edgetts; }
is_healthy() { inside edgetts health >/dev/null; }
has_booted() { [[ -z $(inside systemctl list-jobs --no-legend 'edgetts*') ]]; }
forget_sound() { rm -f "$root"/var/cache/heard/*; }
made_sound() { sh_inside '(($(cat /var/cache/heard/* | tr -d "\0" | wc -c) > 5000))'; }

speaks() {
    wait_for "a healthy service" is_healthy
    wait_for "the device's release" sh_inside '[[ -z $(find /proc/*/fd -lname "/var/cache/heard/*" 2>/dev/null) ]]'
    sh_inside "rm -f /var/cache/heard/*
        mosquitto_sub -t edgetts/$1/event -W ${PATIENCE_S:-120} >/run/events &
        sleep 1
        mosquitto_pub -q 1 -t edgetts/$1/say -m '$2'
        until grep -q finished /run/events; do kill -0 \$!; sleep 0.2; done
        kill \$!" && made_sound
}

step_install() {
    fresh_root
    copy_source "$root/root/source"
    echo Environment=EDGETTS_CACHE_BUILTIN_PHRASES=false >>"$root/etc/systemd/system/edgetts.service.d/test.conf"
    boot
    check "one command installs it" inside_online /root/source/script/install --no-tune
    inside useradd --create-home --groups sudo admin
    inside useradd --create-home guest
    check "it speaks English and Mandarin from MQTT, with only loopback" speaks hall "Hello. 你好。"
    rm -r "$root/var/lib/edgetts/models/kokoro-v1.0"  # the later steps are quicker with Piper alone
}

step_commands() {
    boot
    wait_for "the service" is_healthy
    check "the units pass systemd-analyze verify" sh_inside \
        'systemd-analyze verify edgetts.service 2>&1 | (! grep .)
        XDG_RUNTIME_DIR=/run systemd-analyze verify --user edgetts.service 2>&1 | (! grep .)'
    inside systemd-analyze security --threshold=24 edgetts.service | tail -n 1
    check "the hardening lets it encode MP3" inside python3 -c 'import urllib.request as web
body = b"""{"model": "tts-1", "voice": "alloy", "input": "Hello.", "response_format": "mp3"}"""
request = web.Request("http://127.0.0.1:8880/v1/audio/speech", body, {"Content-Type": "application/json"})
assert len(web.urlopen(request).read()) > 1000'
    check "an administrator's commands use its folders" as admin \
        'umask 077; echo "From a user." >list; edgetts cache warm list; edgetts say Hello -o own.wav; edgetts health'
    check "so do root's" sh_inside 'umask 077; echo "From root." >/root/list; edgetts cache warm /root/list
        edgetts say --precision int8 Hello -o /root/own.wav; rm /etc/edgetts/lexicon.txt
        echo "Aqara = ah kah rah" >/etc/edgetts/lexicon.txt; edgetts doctor'
    check "the service can use all that they left" sh_inside '[[ $(find /var/cache/edgetts -user admin) ]]
        runuser -u edgetts -- find /var/{lib,cache}/edgetts ! \( -readable -writable \) 2>&1 | (! grep .)
        runuser -u edgetts -- cat /etc/edgetts/*'
    check "a stranger cannot read the password, and is told the cure" as guest \
        'test ! -r /etc/edgetts/config.toml; edgetts voices 2>&1 | grep usermod'
    inside sed -i '1i site = "porch"' /etc/edgetts/config.toml
    check "it comes back after a crash" sh_inside 'systemctl kill -s KILL edgetts'
    check "with the edited config" speaks porch "Back again."
    inside systemctl reload edgetts
    wait_for "the reload" sh_inside 'journalctl -u edgetts | grep "Reloaded the config"'
    inside systemctl kill -s STOP edgetts
    wait_for "the watchdog" sh_inside 'journalctl -u edgetts | grep "Watchdog timeout"'
    check "the watchdog restarts a frozen service" speaks porch "Thawed."
}

step_upgrade() {
    local kept before
    copy_source "$root/root/source"
    boot
    wait_for "the service" is_healthy
    before=$(sh_inside 'cd /var/cache/edgetts/phrases; cksum /etc/edgetts/*; find . -user admin -type f -printf "%f\n"')
    check "a failed upgrade leaves it running" inside_online bash -c \
        '! PIP_NO_INDEX=1 /root/source/script/install && [[ $(ls -d /opt/edgetts/release-* | wc -l) == 1 ]]'
    check "and healthy" is_healthy
    check "running it again upgrades and tunes" inside_online /root/source/script/install
    check "it speaks under the name that was configured" speaks porch "Upgraded."
    kept=$(sh_inside 'cksum /etc/edgetts/*; find /var/cache/edgetts/phrases -type f -printf "%f\n"')
    check "config, lexicon and cache are kept" test -z "$(grep -vxFf <(echo "$kept") <<<"$before")"
    check "tuning is in use, and the old release is gone" sh_inside \
        'edgetts doctor | grep "measured by"; [[ $(ls -d /opt/edgetts/release-* | wc -l) == 1 ]]'
}

step_desktop() {
    copy_source "$root/root/source"
    boot
    check "--user moves it to a user's session" inside_online /root/source/script/install --no-tune --user guest
    rm -f "$root"/etc/alsa/conf.d/99-pipewire-default.conf  # there is no card for PipeWire to play on
    check "it speaks there" speaks porch "From the desktop."
    check "and only there" sh_inside '! systemctl is-enabled edgetts && ! systemctl is-active edgetts'
}

step_uninstall() {
    copy_source "$root/root/source"
    boot
    wait_for "the service" is_healthy
    check "uninstall stops it and keeps the data" sh_inside '/opt/edgetts/uninstall; ! grep -qsx edgetts /proc/*/comm &&
        [[ ! -e /opt/edgetts && -s /etc/edgetts/lexicon.txt && -d /var/lib/edgetts/models ]]'
    check "--purge leaves nothing" sh_inside '/root/source/script/uninstall --purge; ! id edgetts &&
        find /etc /opt /usr/local /var/lib /var/cache /home -name "*edgetts*" | (! grep .)'
}

step_payload() {
    rm -rf "$payload"
    check "the payload is made" image/payload "$payload" en_US-ljspeech-medium
}

# The stage's own script runs here, with stand-ins for pi-gen's variable and function.
step_image() {
    local stage=$work/stage
    fresh_root
    mkdir -p "$root/boot/firmware"
    echo "console=tty1 rootwait" >"$root/boot/firmware/cmdline.txt"
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
    in_chroot sh -c 'apt-get update -qq && apt-get install -y -qq e2fsprogs' >/dev/null 2>&1  # Lite has it
    rm -rf "$stage"
    cp -r image/stage/00-edgetts "$stage"
    cp -rl "$payload" "$stage/files"
    on_chroot() { in_chroot bash -e; }
    export -f on_chroot in_chroot
    check "the stage installs it" env -C "$stage" "root=$root" "ROOTFS_DIR=$root" ./01-run.sh
    check "it holds no password, journal or board id" in_chroot bash -c \
        '! grep -E "^[^:]+:[^!*]" /etc/shadow && [[ -z $(ls -A /var/lib/edgetts/sites) ]]'
}

step_first_boot() {
    # As Notepad saves "Unicode".
    printf 'site = "kitchen"\r\n' | iconv -t UTF-16 >"$root/boot/firmware/edgetts/config.toml"
    forget_sound
    boot
    wait_for "the boot" has_booted
    check "it runs on $(inside uname -m)" is_running
    check "it tuned itself" inside test -s /var/lib/edgetts/tuning.json
    check "it said that it is ready" made_sound
    check "the doctor found nothing" sh_inside '! cat /boot/firmware/edgetts/problems.txt'
    check "it speaks under the name on the boot partition" speaks kitchen "The door is open."
    check "the units pass systemd-analyze verify" sh_inside \
        'systemd-analyze verify /usr/local/lib/systemd/system/edgetts*.service 2>&1 | (! grep .)'
}

step_read_only() {
    local fingerprint=(find "$root" -path "$root/boot/firmware" -prune -o -type f -printf '%p %s %T@\n') before
    local config=$root/boot/firmware/edgetts/config.toml
    forget_sound
    before=$("${fingerprint[@]}" | cksum)
    printf 'site = "kitchen"\naudio.device = "hw:CARD=Absent"\naudio.retry_s = 600\n' >"$config"
    boot read-only
    wait_for "the service" is_healthy
    check "a request waits for a missing card" inside mosquitto_rr -W 60 -e edgetts/kitchen/event \
        -q 1 -t edgetts/kitchen/say -m "Kept through a power cut."
    pull_the_plug
    printf 'site = "kitchen"\n' >"$config"
    : >"$root/boot/firmware/edgetts/ready.txt"
    boot read-only
    wait_for "the request" made_sound 2>/dev/null
    echo "ok    it is spoken after a power cut"
    check "it speaks on a read-only root" speaks kitchen "Still here."
    check "the root is unchanged" test "$("${fingerprint[@]}" | cksum)" = "$before"
}

step_broken_config() {
    printf 'mqtt.hots = "broker"\r\n' >"$root/boot/firmware/edgetts/config.toml"
    forget_sound
    boot
    wait_for "the report" test -s "$root/boot/firmware/edgetts/problems.txt"
    check "it says that it could not start" made_sound
    check "the cure is on the boot partition" grep "Did you mean mqtt.host" "$root/boot/firmware/edgetts/problems.txt"
}

step_memory() {
    script/setup --dev
    .venv/bin/python -m tests.system.memory_cap
}
