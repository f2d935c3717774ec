#!/usr/bin/env bats

load helpers
load captures

@test "cacheline: the host agrees with lscpu" {
	LC_ALL=C lscpu --bytes --caches=NAME,COHERENCY-SIZE,ALL-SIZE >lscpu.txt || skip "no lscpu --caches"
	[ "$(awk 'NR > 1 && NF == 3' lscpu.txt)" ] || skip "lscpu has no cache sizes here"
	expect 0 perfkit cacheline --json
	local name line total
	while read -r name line total; do
		holds "[.caches[] | select(.name == \"$name\")] |
			any(.line_size == $line) and (map(.size * .instances) | add) == $total"
	done < <(awk 'NR > 1 && NF == 3' lscpu.txt)
}

@test "cacheline: selects by level and type, takes the largest, and pads to the longest" {
	arm_cpuinfo 0xd03 0xd07
	cache 0 0 1 Instruction 0 32K 256
	cache 0 1 1 Data 0 32K 32
	cache 0 2 3 Unified 0-1 4096K 512
	cache 1 0 1 Data 1 64K 64
	cache 1 1 3 Unified 0-1 4096K 512
	expect 0 perfkit cacheline --sysroot root --json
	holds '.line_size == 64 and .sources == {sysfs: 64} and .max_line_size == 512 and .note == null'
	holds '[.caches[] | .name, .size, .instances, .cpus] ==
		["L1d", 32768, 1, "0", "L1d", 65536, 1, "1", "L1i", 32768, 1, "0", "L3", 4194304, 1, "0-1"]'
	expect 0 perfkit cacheline --sysroot root --cpu 0 -f simple
	[ "$output" = 32 ]
	expect 0 perfkit cacheline --sysroot root --padding
	[ "$output" = 512 ]
}

@test "cacheline: counts online CPUs only, by sharing mask" {
	local cpu
	for cpu in 0 1 2 3; do
		cache $cpu 0 1 Data $((cpu / 2 * 2))-$((cpu / 2 * 2 + 1)) 32K 64
		cache $cpu 1 2 Unified $cpu 1024K 64
		put "$SYS_CPU/cpu$cpu/cache/index1/id" 0
	done
	put "$SYS_CPU/online" 1-3
	expect 0 perfkit cacheline --sysroot root --json
	holds '[.caches[] | .instances, .cpus] == [2, "1-3", 3, "1-3"]'
}

@test "cacheline: shows each source, and a note when they disagree" {
	x86_cpuinfo 1 AuthenticAMD 25 1 1
	cache 0 0 1 Data 0 32K 128
	expect 0 perfkit cacheline --sysroot root
	prints '128 bytes, from sysfs'
	prints 'sysfs 128, cpuinfo 64'
	prints 'disagree'
	cache 0 0 1 Data 0 32K 0
	expect 0 perfkit cacheline --sysroot root --json
	holds '.line_size == 64 and .source == "cpuinfo" and .note == null'
}

@test "cacheline: with no source the size is unknown, never 0 or 64" {
	arm_cpuinfo 0xd0c
	cache 0 0 1 Data 0
	refuses 1 'no cache line size' perfkit cacheline --sysroot root --json
	holds '[.line_size, .source, .padding, .max_line_size, .caches[0].size, .caches[0].line_size] | all(. == null)'
	refuses 1 'no cache line size' perfkit cacheline --sysroot root -f simple
	[ -z "$output" ]
	refuses 1 'no cache line size' perfkit cacheline --sysroot root --padding
	[ -z "$output" ]
}

@test "cacheline: --padding doubles on CPUs that fetch pairs, and says why" {
	x86_cpuinfo 1 GenuineIntel 6 143 8
	expect 0 perfkit cacheline --sysroot root --padding
	[ "$output" = 128 ]
	[[ ${stderr:-} == *'in pairs'* ]]
	x86_cpuinfo 1 AuthenticAMD 25 1 1
	expect 0 perfkit cacheline --sysroot root --padding
	[ "$output" = 64 ]
}

@test "cacheline and cpuid: with no /sys, the affinity mask and the registers answer" {
	local sandbox=(unshare --map-root-user --mount sh -c 'mount -t tmpfs none /sys && exec "$@"' sh)
	"${sandbox[@]}" true || skip "cannot make a mount namespace"
	[[ $(uname -m) =~ x86_64|aarch64 ]] || skip "no registers to read"
	local cpu
	cpu=$(last_allowed_cpu)
	expect 0 taskset -c "$cpu" "${sandbox[@]}" perfkit cpuid --json
	holds ".online == \"$cpu\" and (.cores[0].source | IN(\"cpuid\", \"mrs\"))"
	expect 0 "${sandbox[@]}" perfkit cacheline --json
	holds '.line_size >= 32 and (.source | IN("cpuid", "ctr_el0"))'
}

@test "--measure gives a distance on its curve, or says that it is inconclusive" {
	run --separate-stderr perfkit cacheline --measure --json
	if [ "$status" -eq 0 ]; then
		holds '.measured | .reason == null and ([.false_sharing] - [.curve[][0]] == [])'
	else
		[[ $status -eq 1 && ${stderr:-} == 'perfkit: the measurement is inconclusive: '* ]]
		holds '.measured | .false_sharing == null and (.reason | length) > 0'
	fi
}

@test "--measure never guesses from one CPU or from a capture" {
	cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
	refuses 1 'only one is allowed' taskset -c "$cpu" perfkit cacheline --measure -f simple
	[ -z "$output" ]
	refuses 2 'cannot go with --sysroot' perfkit cacheline --measure --sysroot /
}
