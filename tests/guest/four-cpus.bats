#!/usr/bin/env bats
# An arm64 guest with four Neoverse N1 CPUs, one of them offline.

load helpers

setup_file() {
	run_scenario aarch64 6.1 four-cpus.sh -smp 4
}

@test "cpuid --cpu 3 works with CPU 1 offline" {
	recorded 0 cpuid-3
	holds '.arch == "arm64" and [.cores[] | .cpus, .id, .name] == ["3", "0x00000000414fd0c1", "Neoverse-N1"]'
}

@test "cpuid leaves out an offline CPU, the first included" {
	recorded 0 cpuid
	holds '.online == "0,2-3" and [.cores[].cpus] == ["0,2-3"]'
	recorded 0 cpuid-without-0
	holds '.online == "1-3" and [.cores[] | .cpus, .id] == ["1-3", "0x00000000414fd0c1"]'
}

@test "cpuid --cpu refuses an offline CPU and names those online" {
	recorded 1 cpuid-1
	complains 0,2-3
}

@test "cacheline answers when sysfs has no line size" {
	recorded 0 cacheline
	holds '.line_size == 64 and .source != "sysfs"'
}

@test "bench futex wake uses the CPUs that are online" {
	recorded 0 wake
	holds '.status == "ok" and .machine.cpus == "0,2-3" and .params.threads == 8 and .rounds > 0'
	recorded 0 wake-without-0
	holds '.status == "ok" and .machine.cpus == "1-3" and .params.threads == 3 and .rounds > 0'
}
