# The steps of script/test-container. The caller sets $work.
# shellcheck shell=bash disable=SC2154

# A store of its own. Chroot isolation needs no OCI runtime, and so no particular cgroups.
export CONTAINERS_STORAGE_CONF=$work/storage.conf BUILDAH_ISOLATION=chroot
export BUILDAH_FORMAT=docker  # OCI's has no health check

is_on() { false; }
pull_the_plug() { [[ ! -e $CONTAINERS_STORAGE_CONF ]] || buildah rm --all >/dev/null; }

step_base() {
    local root=$work/base container
    printf '[storage]\ndriver = "%s"\ngraphroot = "%s"\nrunroot = "%s"\n' \
        "${STORAGE_DRIVER:-overlay}" "$work/store" "$work/run" >"$CONTAINERS_STORAGE_CONF"
    rm -rf "$root"
    mmdebstrap --quiet --variant=apt --dpkgopt=force-unsafe-io --include=ca-certificates \
        trixie "$root" http://deb.debian.org/debian
    copy_certificates "$root"
    cp /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs/"
    printf '[global]\ncert = /etc/ssl/certs/ca-certificates.crt\n' >"$root/etc/pip.conf"
    echo 0123456789abcdef0123456789abcdef >"$root/etc/machine-id"  # the build must not pass it on
    container=$(buildah from scratch)
    buildah add --quiet "$container" "$root" / >/dev/null
    buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
    buildah commit --quiet "$container" localhost/base >/dev/null
    rm -rf "$root"
}

build() {
    check "$1 builds" buildah build --pull-never --build-arg BASE=localhost/base --tag "localhost/$1" "$2"
    buildah images --format '{{.Name}} {{.Size}}' | grep -E "^localhost/($1|base) "
}

step_build() { build edgetts .; }

step_build_addon() {
    rm -rf "$work/addons"
    addon/build "$work/addons" >/dev/null
    find "$work/addons" -type f -exec chmod a-x {} +  # as after a copy over Samba
    build addon "$work/addons/edgetts"
}

run_checks() {
    # shellcheck disable=SC2016
    unshare --net --uts sh -ec 'ip link set lo up; exec "$@"' - \
        .venv/bin/python -m pytest -v -p no:cacheprovider --tb=short "tests/system/container/$1"
}

step_run() { run_checks container_checks.py; }
step_run_addon() { run_checks addon_checks.py; }

step_clean() {
    buildah rmi --all --force >/dev/null
    ! mountpoint -q "$work/store/overlay" || umount "$work/store/overlay"
    rm -rf "$work"/{store,run,addons,storage.conf}
}
