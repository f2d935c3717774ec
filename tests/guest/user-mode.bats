#!/usr/bin/env bats
# The arm64 binary under QEMU's user mode. There /proc and /sys are the
# host's, so the right answers can come only from the emulated registers.

load helpers
load record.sh

# The self-tests that depend on the CPU, side by side. empty.bats runs the rest.
setup_file() {
	local model words=(test --timeout 300s fdarray harness workloads 'Arm MIDR' Caches noise locks)
	cd "$BATS_FILE_TMPDIR" || return
	for model in neoverse-n1 cortex-a53 a64fx 'max,pauth-impdef=on'; do
		record "$model" qemu-aarch64 -cpu "$model" "$(static_binary aarch64)" "${words[@]}" &
	done
	wait
}

# check_arm_model MODEL ID NAME LINE_SIZE
check_arm_model() {
	local perfkit=(qemu-aarch64 -cpu "$1" "$(static_binary aarch64)")
	expect 0 "${perfkit[@]}" cpuid --json
	holds ".arch == \"arm64\" and [.cores[] | .id, .name] == [\"$2\", $3]"
	expect 0 "${perfkit[@]}" cpuid --match "$2"
	expect 3 "${perfkit[@]}" cpuid --match 0x00000000410fd490
	expect 0 "${perfkit[@]}" cacheline --json
	holds ".sources.ctr_el0 == $4 and .padding >= $4"
	recorded 0 "$1"
	prints '^[1-9][0-9]* passed, 0 failed'
}

@test "arm64: Neoverse N1" {
	check_arm_model neoverse-n1 0x00000000414fd0c1 '"Neoverse-N1"' 64
}

@test "arm64: Cortex-A53, which has no LSE atomics" {
	check_arm_model cortex-a53 0x00000000410fd034 '"Cortex-A53"' 64
}

@test "arm64: A64FX, whose lines are 256 bytes" {
	check_arm_model a64fx 0x00000000461f0010 '"A64FX"' 256
}

@test "arm64: a part that no table has, with no writeback granule" {
	check_arm_model max,pauth-impdef=on 0x00000000000f0510 null 32
}
