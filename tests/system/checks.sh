# What script/test-install and script/test-image share. Each defines `inside`, `is_on`, `pull_the_plug`,
# `forget_sound` and `made_sound` for its own kind of machine.
# shellcheck shell=bash disable=SC2016

export PATH=$PATH:/usr/sbin:/sbin

need_root_and_packages() {
    ((EUID == 0)) || { echo "This needs root. Run: sudo $0" >&2; exit 1; }
    dpkg-query -s "$@" >/dev/null 2>&1 || { echo "First run: sudo apt-get install $*" >&2; exit 1; }
}

run_steps() {
    local step
    for step; do
        declare -F "step_${step//-/_}" >/dev/null || { echo "There is no step '$step'. See docs/system-testing.md." >&2; exit 2; }
    done
    trap pull_the_plug EXIT
    for step; do
        echo "== $step"
        "step_${step//-/_}"
        pull_the_plug
    done
}

give_up() {
    printf 'FAIL  %s\n' "$1" >&2
    ! is_on || inside journalctl --no-pager -n 60 -u 'edgetts*' >&2
    exit 1
}

check() {
    local what=$1 output
    shift
    output=$("$@" 2>&1) || give_up "$what"$'\n'"$output"
    echo "ok    $what"
}

wait_for() {
    local what=$1 until=$((SECONDS + PATIENCE_S))
    shift
    until "$@"; do
        ((SECONDS < until)) || give_up "waited in vain for $what"
        sleep "$POLL_S"
    done
}

# So that the root reaches the package indexes as this machine does.
copy_certificates() {
    mkdir -p "$1/usr/local/share"
    cp -r /usr/local/share/ca-certificates "$1/usr/local/share/"
}

copy_source() { rm -rf "$1" && mkdir -p "$1" && git ls-files -z | tar --null -T - -c | tar -C "$1" -x; }

sh_inside() { inside bash -euo pipefail -c "$1"; }
is_healthy() { inside edgetts health >/dev/null 2>&1; }
is_running() { inside systemctl --quiet is-active edgetts; }
has_logged() { sh_inside "journalctl --boot --quiet -t edgetts -t systemd --grep '$1'" >/dev/null; }

is_online() { sh_inside "mosquitto_sub -t edgetts/$1/status -C 1 -W 5 | grep -qx online" 2>/dev/null; }

# Publishes a request to a site, and waits for an event that has the word.
request() {
    sh_inside "rm -f /run/events
        mosquitto_sub -t edgetts/$1/event -W $PATIENCE_S >/run/events &
        sleep 2
        mosquitto_pub -q 1 -t edgetts/$1/say -m '$2'
        until grep -q $3 /run/events; do ! grep failed /run/events && kill -0 \$! || exit; sleep 0.5; done
        kill \$!"
}

speaks() {
    wait_for "the broker connection" is_online "$1"
    forget_sound && request "$1" "$2" finished && made_sound
}
