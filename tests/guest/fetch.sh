#!/bin/bash
# usage: fetch.sh CPU KERNEL
# Puts one of Debian 12's kernels, and busybox, in build/guests/CPU-KERNEL.
# shellcheck source=../../scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"
. scripts/apt.sh

guest=build/guests/$1-$2
[ ! -f "$guest/vmlinuz" ] || exit 0
arch=$(debian_arch "$1")
case $2 in
6.1) series=linux-image-cloud-$arch ;;
*) series=linux-image-$2-cloud-$arch ;;
esac

say "fetching Linux $2 into $guest"
make_scratch
apt_open "$arch"
# The image's own name changes with every update.
image=$(private_apt cache depends "$series" | sed -n "s/.*Depends: \(linux-image-$2\..*\)/\1/p") || true
[ -n "$image" ] || die "apt offers no Linux $2 for $arch: the guests need Debian 12's repositories"
apt_unpack "$scratch" "$image" busybox-static
mkdir -p "$guest"
cp "$scratch/bin/busybox" "$guest"
mv "$scratch"/boot/vmlinuz-* "$guest/vmlinuz"
