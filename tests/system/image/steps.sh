# The steps of script/test-image. The first three make the card; the rest use the one that first-boot left.
# shellcheck shell=bash disable=SC2154,SC2016

card=$work/card
payload=$work/payload

configure() { printf '%s\r\n' 'site = "kitchen"' "$@" | write_boot_file edgetts/config.toml; }
has_booted() { sh_inside '[[ -z $(systemctl list-jobs --no-legend "edgetts*") ]]' 2>/dev/null; }
nothing_failed() { sh_inside 'systemctl list-units --failed --no-legend "edgetts*" | (! grep .)'; }
doctor_is_content() { sh_inside '! cat /boot/firmware/edgetts/problems.txt'; }
root_checksum() { tail -c +2049 "$card/root" | cksum; }  # fsck stamps the superblock at each boot
restarts() { inside systemctl show --value -p NRestarts edgetts; }

step_base() {
    mkdir -p "$share"
    [[ -d $builder ]] || make_builder
    [[ -d $work/blank ]] || check "an arm64 Debian 13 card is made" make_blank_card "$work/blank"
}

step_payload() {
    rm -rf "$payload"
    check "the payload is made" image/payload "$payload"
}

step_stage() {
    rm -rf "$share/stage"
    cp -r image/stage/00-edgetts "$share/stage"
    cp -rl "$payload" "$share/stage/files"
    copy_source "$share/stage/files/source"
    copy_card "$work/blank" "$work/image"
    check "the stage installs it, and leaves no password, journal or board id" on_builder "$work/image" stage-job
}

step_first_boot() {
    copy_card "$work/image" "$card"
    printf 'site = "kitchen"\r\n' | iconv -t UTF-16 | write_boot_file edgetts/config.toml  # Notepad's "Unicode"
    power_on
    wait_for "the end of the boot" has_booted
    check "it runs on $(inside uname -m), with $(sh_inside "free -m | awk '/Mem/ { print \$2 }'") MB" is_running
    check "no unit failed" nothing_failed
    check "it is in its sandbox" sh_inside 'cd /proc/$(systemctl show --value -p MainPID edgetts)
        grep -P "^Seccomp:\t2" status; grep -P "^CapBnd:\t0+$" status; grep -E "^\S+ \S+ \S+ / / ro" mountinfo'
    check "it tuned itself" sh_inside 'edgetts doctor | grep "measured by"'
    check "it said that it is ready" made_sound
    check "the doctor found nothing" doctor_is_content
    check "it speaks a built-in phrase from the cache" speaks kitchen "The front door is open."
    check "which came with the image" inside grep -q '"cached": *true' /run/events
    check "it speaks new text" speaks kitchen "It is -3°C."
    check "it prepared no graph, and never restarted" sh_inside \
        "! journalctl --quiet -t edgetts -t tune -t ready --grep Preparing && (($(restarts) == 0))"
    check "the units pass systemd-analyze verify" sh_inside \
        'systemd-analyze verify /usr/local/lib/systemd/system/edgetts*.service 2>&1 | (! grep .)'
    sh_inside 'grep VmHWM /proc/$(systemctl show --value -p MainPID edgetts)/status'
    shut_down
}

step_sound_card() {
    configure 'audio.retry_s = 600'
    WITHOUT_SOUND=1 power_on snd_usb_audio.index=1  # as on a Zero, where HDMI is card 0
    wait_for "the end of the boot" has_booted
    check "it does not tune again" sh_inside '! journalctl --boot --quiet -t tune --grep Measuring'
    check "the report names the missing card" inside grep -i "sound card" /boot/firmware/edgetts/problems.txt
    check "a request waits for one" request kitchen "Okay." queued
    plug_in_sound
    wait_for "the request" made_sound
    check "it is spoken on a card that is plugged in later, and is not card 0" inside test ! -e /proc/asound/card0
    unplug_sound
    wait_for "the card to go" sh_inside '! grep -q USB /proc/asound/cards'
    plug_in_sound
    check "and after the card is pulled and put back" speaks kitchen "Welcome home."
    check "without a restart" test "$(restarts)" = 0
    shut_down
}

step_memory_limit() {
    local group=/sys/fs/cgroup/system.slice/edgetts.service
    configure
    power_on
    wait_for "the end of the boot" has_booted
    check "the report is gone now that there is a card" doctor_is_content
    check "the kernel holds it to 90% of the memory" sh_inside \
        "(( \$(cat $group/memory.max) / 1024 * 100 / \$(awk '/MemTotal/ { print \$2 }' /proc/meminfo) >= 89 ))
        grep -qx '[0-9]*' $group/memory.max"
    inside systemctl set-property --runtime edgetts MemoryMax=30M
    wait_for "the kill" has_logged "OOM killer"
    inside systemctl set-property --runtime edgetts MemoryMax=90%
    check "it comes back after it is killed for memory" speaks kitchen "Back again."
    shut_down
}

step_read_only() {
    local before
    configure 'audio.retry_s = 600' 'speaker.ttl = 3600'
    : | write_boot_file edgetts/ready.txt
    before=$(root_checksum)
    WITHOUT_SOUND=1 power_on overlayroot=tmpfs
    wait_for "the service" is_online kitchen
    check "the root is an overlay" sh_inside '[[ $(findmnt -no FSTYPE /) == overlay ]]'
    check "a request waits for a missing card" request kitchen "Kept through a power cut." queued
    pull_the_plug
    power_on overlayroot=tmpfs
    wait_for "the request" made_sound
    echo "ok    it is spoken after a power cut"
    wait_for "the end of the boot" has_booted
    check "no unit failed" nothing_failed
    check "the doctor found nothing" doctor_is_content
    check "it speaks on a read-only root" speaks kitchen "Still here."
    pull_the_plug
    check "the root is unchanged" test "$(root_checksum)" = "$before"
}

step_broken_config() {
    configure 'mqtt.hots = "broker"'
    power_on
    wait_for "the report" sh_inside 'grep -qs hots /boot/firmware/edgetts/problems.txt'
    check "it says that it could not start" made_sound
    pull_the_plug
    check "a PC can read the cure" grep "Did you mean mqtt.host" <(read_boot_file edgetts/problems.txt)
}
