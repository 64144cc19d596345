# Builds the card in an emulated arm64 machine that has only BusyBox, and enters the card's root with chroot, as
# pi-gen does. The whole machine is emulated, so nothing is registered with this machine's kernel.
# shellcheck shell=bash disable=SC2154

mirror=http://deb.debian.org/debian
builder=$work/builder
share=$work/share  # the jobs see it as /mnt

make_builder() {
    local part=$builder.part version module number=100
    rm -rf "$part"
    mkdir -p "$part"/initramfs/{bin,modules,card}
    mmdebstrap --quiet --variant=extract --arch=arm64 --include=busybox-static,linux-image-arm64 trixie \
        "$part/debian" $mirror
    ln -sfn usr/lib "$part/debian/lib"
    version=$(ls "$part/debian/lib/modules")
    depmod --basedir "$part/debian" "$version"
    for module in $(modprobe --dirname "$part/debian" --set-version "$version" --show-depends --all \
        virtio_blk virtio_net 9pnet_virtio 9p ext4 vfat nls_cp437 nls_ascii nls_utf8 |
        awk '$1 == "insmod" && !seen[$2]++ { print $2 }'); do
        xz -dc "$module" >"$part/initramfs/modules/$number.ko"
        ((number++))
    done
    cp "$part/debian/usr/bin/busybox" "$part/initramfs/bin/"
    cp tests/system/image/builder-init "$part/initramfs/init"
    (cd "$part/initramfs" && find . | cpio --quiet -o -H newc) >"$part/initrd"
    mv "$part/debian/boot/vmlinuz-$version" "$part/kernel"
    rm -rf "$part"/{debian,initramfs}
    mv "$part" "$builder"
}

# Runs a script of this folder inside the root of the card in $1, with this machine's network.
on_builder() {
    local card=$1
    cp "tests/system/image/$2" "$share/job"
    qemu-system-aarch64 -machine virt -cpu cortex-a53 -smp 2 -m 2048 -no-reboot -display none -monitor none \
        -kernel "$builder/kernel" -initrd "$builder/initrd" -append 'console=ttyAMA0 quiet panic=-1' \
        -drive "file=$card/root,if=virtio,format=raw,cache=unsafe" \
        -drive "file=$card/boot,if=virtio,format=raw,cache=unsafe" \
        -virtfs "local,path=$share,mount_tag=share,security_model=none,readonly=on" \
        -nic user,model=virtio-net-pci,ipv6=off -device virtio-rng-pci -serial "file:$work/builder.log"
    grep -q '^The job is done' "$work/builder.log" || { tail -n 40 "$work/builder.log"; return 1; }
}

# In place of pi-gen's stages 0 to 2: Debian 13 with its own kernel, on a FAT and an ext4 file system.
make_blank_card() {
    local part=$1.part
    rm -rf "$part"
    mkdir -p "$part"
    debootstrap --foreign --arch=arm64 --variant=minbase trixie "$part/tree" $mirror >/dev/null &&
        rm -rf "$part/tree/proc" &&  # a link, if this machine is a container
        mkdir -p "$part/tree"/{proc,mnt,boot/firmware} &&
        copy_certificates "$part/tree" &&
        mkfs.ext4 -q -L rootfs -d "$part/tree" "$part/root" 6G &&
        rm -rf "$part/tree" &&
        mkfs.vfat -F 32 -n BOOTFS -C "$part/boot" $((512 * 1024)) &&
        on_builder "$part" base-job &&
        mv "$part" "$1"
}

copy_card() {
    rm -rf "$2"
    cp -r --sparse=always "$1" "$2"
}
