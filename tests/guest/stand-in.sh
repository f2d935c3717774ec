#!/bin/bash
# Stands in for QEMU under its name, so that no test reaches KVM: it runs the QEMU in
# REAL_QEMU with software emulation as its accelerator. Each command line is added to STAND_IN_LOG.
set -eu
echo "$$ $*" >>"${STAND_IN_LOG:-/dev/null}"
words=()
for word; do
	[ "$word" != kvm ] || word=tcg
	words+=("$word")
done
[[ " ${words[*]} " == *' -accel tcg '* && " ${words[*]} " != *'-enable-kvm '* ]]
exec "$REAL_QEMU" "${words[@]}"
