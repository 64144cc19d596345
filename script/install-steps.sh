# The steps that script/install (and with it the image) shares with the container and the add-on.
# shellcheck shell=bash disable=SC2034

home=/opt/edgetts
config=/etc/edgetts
state=/var/lib/edgetts

build_packages=(python3-dev python3-venv gcc libc6-dev libasound2-dev)
run_packages=(python3 alsa-utils ca-certificates libvo-aacenc0 passwd)

say() { echo "$*" >&2; }
fail() { say "$*"; exit "${status:-1}"; }

install_missing_packages() {
    local missing=() package
    for package; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing system packages: ${missing[*]}"
    { apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null; } ||
        fail "Could not install them. Check the network, and that \`sudo apt-get update\` works."
}

build_environment() {
    local source=$1 folder=$2
    /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "Python 3.11 or later is needed, as in Debian 12 and 13. Upgrade the operating system."
    say "Installing Python packages into $folder"
    /usr/bin/python3 -m venv "$folder"
    # /tmp is in RAM on Debian 13, and a Zero 2 W has none to spare.
    TMPDIR=/var/tmp "$folder/bin/pip" install --quiet --no-cache-dir "${source}[alsa]" ||
        fail "Could not install the Python packages. Check the network and the free space, then run this again."
}

# Arguments go to useradd.
make_account() {
    getent passwd edgetts >/dev/null ||
        useradd --system --user-group --groups audio --home-dir $state --shell /usr/sbin/nologin "$@" edgetts
}

install_commands() {
    local folder=$1
    ln -sfn "$folder" $home/current
    ln -sfn $home/current/bin/hwprobe /usr/local/bin/hwprobe
    install -D -m 755 "$folder/systemd/edgetts" /usr/local/bin/edgetts
}
