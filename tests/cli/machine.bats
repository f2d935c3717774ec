#!/usr/bin/env bats
# perfkit machine. Its advice is tested on generated trees.
# shellcheck disable=SC2016 # Commands are compared as text.

load helpers
load captures
load results

CLOCK=root/sys/devices/system/clocksource/clocksource0

# A machine of four CPUs that needs no advice.
tuned_tree() {
	local cpu
	x86_cpuinfo 4 GenuineIntel 6 143 8 'Some Xeon'
	put "$SYS_CPU/online" 0-3
	for cpu in 0 1 2 3; do
		put "$SYS_CPU/cpu$cpu/cpufreq/scaling_governor" performance
		cache "$cpu" 0 1 Data "$cpu" 48K 64
	done
	put "$SYS_CPU/cpufreq/boost" 0
	put "$SYS_CPU/smt/active" 0
	put "$SYS_CPU/smt/control" off
	put "$SYS_CPU/isolated" ''
	put "$SYS_CPU/nohz_full" '(null)'
	put "$CLOCK/current_clocksource" tsc
	put "$CLOCK/available_clocksource" 'tsc hpet acpi_pm '
}

# The same with all that can be wrong, and more to describe.
untuned_tree() {
	tuned_tree
	put "$SYS_CPU/cpu2/cpufreq/scaling_governor" powersave
	put "$SYS_CPU/cpufreq/boost" 1
	put "$SYS_CPU/smt/active" 1
	put "$SYS_CPU/smt/control" on
	put "$SYS_CPU/isolated" 2-3
	put "$CLOCK/current_clocksource" hpet
	put root/proc/self/cgroup 0::/alice/job
	put root/sys/fs/cgroup/alice/cpu.max '150000 100000'
	put root/sys/fs/cgroup/alice/job/cpu.max 'max 100000'
	put root/sys/fs/cgroup/alice/job/memory.max 1073741824
	put root/sys/fs/cgroup/alice/job/pids.max 512
	put root/proc/meminfo $'MemTotal: 4194304 kB\nMemAvailable: 2097152 kB\nSwapTotal: 0 kB'
	put root/proc/sys/kernel/osrelease 6.12.0
	put root/proc/sys/kernel/perf_event_paranoid -1
	put root/sys/devices/system/node/node0/cpulist 0-3
	put root/sys/devices/system/node/node0/meminfo 'Node 0 MemTotal: 3145728 kB'
	put root/sys/devices/system/node/node1/meminfo 'Node 1 MemTotal: 1048576 kB'
	put "$SYS_CPU/vulnerabilities/meltdown" 'Not affected'
	put "$SYS_CPU/vulnerabilities/spectre_v1" 'Mitigation: barriers'
	put "$SYS_CPU/vulnerabilities/mds" 'Mitigation: Clear CPU buffers; SMT vulnerable'
	put "$SYS_CPU/vulnerabilities/retbleed" Vulnerable
}

# advises CODE COMMAND [OPTION...]: that, and nothing else.
advises() {
	expect 0 perfkit machine --sysroot root --json "${@:3}"
	[ "$(jq -r '.advice[] | "\(.code) \(.command)"' <<<"$output")" = "$1 $2" ]
}

advises_nothing() {
	expect 0 perfkit machine --sysroot root "$@"
	prints 'Nothing needs fixing'
}

@test "machine measures each CPU in use, and saves its record" {
	cpu=$(last_allowed_cpu)
	expect 0 perfkit machine --cpus "$cpu" -o saved
	prints "^  CPU $cpu +loop "
	output=$(<saved)
	holds ".kind == \"machine\" and .memory.total > 0 and .noise.clock_cost > 0
		and (.noise.cpus | map(.cpu) == [$cpu] and .[0].reference > 0)"
	holds ".cpu.cores == $(perfkit cpuid --json | jq .cores)"
	holds ".caches == $(perfkit cacheline --json | jq .caches)"
	refuses 1 'offline or absent' perfkit machine --cpus 16000
}

@test "machine describes a tree, and advises in order of importance" {
	untuned_tree
	expect 0 perfkit machine --sysroot root -f simple
	[ "${lines[*]}" = 'throttled slow_clock isolated governor boost smt' ]
	expect 0 perfkit machine --sysroot root
	prints 'caches +L1d 48 KB x4$'
	prints 'memory +4 GB, 2 GB available, 2 nodes$'
	prints 'nodes +0: 3 GB \(CPUs 0-3\), 1: 1 GB \(CPUs none\)$'
	prints 'cgroup limits +1.5 CPUs, 1 GB of memory, 512 tasks$'
	prints '^  mitigated +spectre_v1$'
	prints '^  partly mitigated +mds$'
	prints '^  vulnerable +retbleed$'
	lacks 'meltdown|Measured|alice'
	expect 0 perfkit machine --sysroot root --json
	holds '.noise == null and .settings.policy == null and .settings.perf_event_paranoid == -1'
}

@test "machine: the governor of the CPUs in use, and each driver's boost" {
	tuned_tree
	advises_nothing
	put "$SYS_CPU/cpu3/cpufreq/scaling_governor" schedutil
	advises governor 'echo performance | sudo tee /sys/devices/system/cpu/cpu*/cpufreq/scaling_governor'
	advises_nothing --cpus 0-2
	tuned_tree
	put "$SYS_CPU/cpufreq/boost" 1
	advises boost 'echo 0 | sudo tee /sys/devices/system/cpu/cpufreq/boost'
	rm "$SYS_CPU/cpufreq/boost"
	put "$SYS_CPU/cpu1/cpufreq/boost" 1
	advises boost 'echo 0 | sudo tee /sys/devices/system/cpu/cpu*/cpufreq/boost'
	put "$SYS_CPU/intel_pstate/no_turbo" 0
	advises boost 'echo 1 | sudo tee /sys/devices/system/cpu/intel_pstate/no_turbo'
	put "$SYS_CPU/intel_pstate/no_turbo" 1
	advises_nothing
}

@test "machine: SMT, clocks, isolated CPUs and quotas" {
	tuned_tree
	put "$SYS_CPU/smt/active" 1
	put "$SYS_CPU/smt/control" on
	advises smt 'echo off | sudo tee /sys/devices/system/cpu/smt/control'
	put "$SYS_CPU/smt/control" notimplemented
	advises smt 'lscpu --extended=CPU,CORE'
	tuned_tree
	put "$CLOCK/current_clocksource" acpi_pm
	advises slow_clock "echo tsc | sudo tee ${CLOCK#root}/current_clocksource"
	put "$CLOCK/available_clocksource" 'tsc-early hpet acpi_pm'
	advises slow_clock 'sudo dmesg | grep -i -e clocksource -e tsc'
	tuned_tree
	put "$SYS_CPU/isolated" 2-3
	advises isolated 'taskset -pc 0-1 $$'
	advises_nothing --cpus 0-1
	advises_nothing --cpus 3
	tuned_tree
	put root/proc/self/cgroup 3:cpu,cpuacct:/
	put root/sys/fs/cgroup/cpu/cpu.cfs_quota_us 200000
	put root/sys/fs/cgroup/cpu/cpu.cfs_period_us 100000
	advises throttled 'sudo systemd-run --scope "$SHELL"'
	advises_nothing --cpus 0-1
}

@test "capture.sh keeps all that machine reads, without the cgroups' names" {
	untuned_tree
	CAPTURE_ROOT=root expect 0 sh "$ROOT/scripts/capture.sh" copy
	diff <(perfkit machine --sysroot root) <(perfkit machine --sysroot copy)
	run ! grep -r alice copy
	[ -z "$(find copy -name alice)" ]
}

@test "report shows the last saved machine record of each label" {
	tuned_tree
	perfkit machine --sysroot root --label '<lab>' -o saved
	untuned_tree
	perfkit machine --sysroot root --label '<lab>' -o saved >first
	expect 0 perfkit report saved
	diff <(tail -n +2 first) <(tail -n +2 <<<"$output")
	records 2 100 >>saved
	expect 0 perfkit report saved --html -
	prints 'Machine &#60;lab&#62; at 20'
	prints 'echo off \| sudo tee'
	prints made/up
	expect 0 perfkit report saved --json
	all_hold 'map(.kind) == ["machine", "machine", "bench", "bench"]'
}

@test "of many CPUs, machine shows those that wander most and least" {
	tuned_tree
	perfkit machine --sysroot root --json |
		jq -c '.noise = {cpus: [range(255) | {cpu: ., wander: (. / 10)}]}' >saved
	expect 0 perfkit report saved
	prints 'CPU 254 +wanders 25.4% \(the most\)$'
	prints 'CPU 127 +wanders 12.7% \(median\)$'
	[ "${#lines[@]}" -lt 24 ]
}
