#!/bin/bash
# usage: boot.sh CPU KERNEL ROOT ARGUMENTS [QEMU OPTION...]
# Boots Linux 6.1 or 6.12 for x86_64 or aarch64 under software emulation, with the
# directory ROOT as its only file system and these kernel arguments. Prints the console.
# shellcheck source=../../scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

cpu=$1 kernel=$2 root=$3 arguments=$4
shift 4
case $cpu in
# Nehalem keeps its SMT pairs under emulation, and some Arm models hang without GICv3.
x86_64) console=ttyS0 machine=(-machine q35 -cpu Nehalem) ;;
aarch64) console=ttyAMA0 machine=(-machine 'virt,gic-version=3' -cpu neoverse-n1) ;;
*) die "there is no guest for '$cpu'" ;;
esac

make_scratch
(cd "$root" && find . | cpio --create --format=newc --owner=0:0 --quiet) >"$scratch/initramfs"
timeout --foreground --kill-after=5 "${GUEST_TIMEOUT:-600}" "qemu-system-$cpu" "${machine[@]}" \
	-accel tcg -m 1024 -nodefaults -display none -serial stdio -no-reboot \
	-kernel "build/guests/$cpu-$kernel/vmlinuz" -initrd "$scratch/initramfs" \
	-append "console=$console loglevel=1 panic=-1 $arguments" "$@" </dev/null | tr -d '\r'
