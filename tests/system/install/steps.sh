# The steps of script/test-install. Each starts from the root that the one before it left.
# shellcheck shell=bash disable=SC2154,SC2016,SC2317

as() { inside runuser -l "$1" -c "set -e; $2"; }
run_installer() { inside_online /root/source/script/install "$@"; }
has_one_release() { sh_inside '[[ $(ls -d /opt/edgetts/release-* | wc -l) == 1 ]]'; }

step_install() {
    fresh_root
    copy_source "$root/root/source"
    boot
    check "one command installs it" run_installer --no-tune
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
    check "another user, as Asterisk is, can play FastAGI's speech but not list it" sh_inside '
        cp /etc/edgetts/config.toml /root/config; printf "[agi]\nlisten = \"127.0.0.1:4573\"\n" |
            sed -i -e "/^\[agi\]/{r /dev/stdin" -e "d}" /etc/edgetts/config.toml
        systemctl restart edgetts; cat /root/config >/etc/edgetts/config.toml
        exec 3<>/dev/tcp/127.0.0.1/4573
        printf "agi_network: yes\nagi_network_script: say\nagi_arg_1: Hello.\n\n" >&3
        while read -r -t 60 verb _ word last <&3 && [[ $verb != STREAM ]]; do
            [[ $verb == GET ]] && echo "200 result=1 ($last)" >&3 || echo "200 result=0" >&3
        done
        runuser -u guest -- cat "${word//\"/}.sln" | wc -c | grep -v "^0"
        ! runuser -u guest -- ls /run/edgetts-calls'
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
    wait_for "the reload" has_logged "Reloaded the config"
    inside systemctl kill -s STOP edgetts
    wait_for "the watchdog" has_logged "Watchdog timeout"
    check "the watchdog restarts a frozen service" speaks porch "Thawed."
}

step_upgrade() {
    local kept before
    copy_source "$root/root/source"
    boot
    wait_for "the service" is_healthy
    before=$(sh_inside 'cd /var/cache/edgetts/phrases; cksum /etc/edgetts/*; find . -user admin -type f -printf "%f\n"')
    check "running it again upgrades and tunes" run_installer
    check "it speaks under the name that was configured" speaks porch "Upgraded."
    kept=$(sh_inside 'cksum /etc/edgetts/*; find /var/cache/edgetts/phrases -type f -printf "%f\n"')
    check "config, lexicon and cache are kept" test -z "$(grep -vxFf <(echo "$kept") <<<"$before")"
    check "tuning is in use" sh_inside 'edgetts doctor | grep "measured by"'
    check "the old release is gone" has_one_release
}

step_failed_upgrade() {
    local before installer
    installed() { sh_inside 'readlink /opt/edgetts/current; cksum /usr/local/{bin/edgetts,lib/systemd/*/edgetts.service}
        stat -c %U /var/lib/edgetts/sites; systemctl is-enabled edgetts; find /home -name edgetts.service'; }
    is_as_before() { is_running && has_one_release && diff <(echo "$before") <(installed); }
    fails() { ! "$@"; }
    copy_source "$root/root/source"
    boot
    wait_for "the service" is_healthy
    before=$(installed)
    PIP_NO_INDEX=1 check "a release that cannot be built is refused" fails run_installer
    check "and nothing has changed" is_as_before

    sed -i '/^ExecStart=/i ExecStartPre=/bin/false' "$root"/root/source/systemd/{,user/}edgetts.service
    check "a release that does not start is refused" fails run_installer --no-tune
    check "and the old one runs, with its own unit" is_as_before
    check "so is one for a desktop" fails run_installer --no-tune --user admin
    check "and the old one runs, as its own user" is_as_before

    copy_source "$root/root/source"
    inside_online setsid --wait /root/source/script/install >/dev/null 2>&1 &
    installer=$!
    wait_for "the tuning" inside pgrep -f 'edgetts tune' >/dev/null
    sh_inside 'pkill -HUP -s "$(pgrep -of "bash /root/source/script/[i]nstall")"'
    wait $installer || true
    check "a connection that is lost while it tunes brings the old one back" is_as_before
    check "which speaks" speaks porch "Still the old one."
}

step_desktop() {
    copy_source "$root/root/source"
    boot
    check "--user moves it to a user's session" run_installer --no-tune --user guest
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

step_memory() {
    script/setup --dev
    .venv/bin/python -m tests.system.install.memory_cap
}
