#!/usr/bin/env bats
# The riscv64 binary under QEMU's user mode.

load helpers

@test "riscv64: the generic port passes the self-tests, describes its CPU and measures" {
	local words perfkit=(qemu-riscv64 "$(static_binary riscv64)")
	read -ra words < <(self_test_words riscv64)
	expect 0 "${perfkit[@]}" "${words[@]}"
	prints '^[1-9][0-9]* passed, 0 failed'
	expect 0 "${perfkit[@]}" cpuid --json
	holds '.arch == "riscv"'
	expect 0 "${perfkit[@]}" bench futex wake -t 4 --time 20ms --json
	holds '.status == "ok" and .rounds > 0'
}
