#!/usr/bin/env bats

load helpers
load captures

@test "cpuid: the host agrees with lscpu" {
	command -v lscpu >/dev/null || skip "no lscpu"
	field() { LC_ALL=C lscpu | sed -n "s/^ *$1: *//p" | head -n 1 | tr -s ' '; }
	expect 0 perfkit cpuid --json
	holds ".online == \"$(cat /sys/devices/system/cpu/online)\""
	case $(uname -m) in
	x86_64)
		holds ".cores[0] | .family == $(field 'CPU family') and .model == $(field Model) and
			.stepping == $(field Stepping) and .name == \"$(field 'Model name')\" and
			.source == \"cpuid\" and (.vendor | contains(\"$(field 'Vendor ID')\"))"
		;;
	aarch64) holds "any(.cores[]; .vendor == \"$(field 'Vendor ID')\")" ;;
	esac
}

@test "cpuid: CPUs that it may not run on make no new core type" {
	expect 0 perfkit cpuid --json
	local all
	all=$(jq -c '[.cores[] | .cpus, .id]' <<<"$output")
	expect 0 taskset -c "$(last_allowed_cpu)" perfkit cpuid --json
	holds "[.cores[] | .cpus, .id] == $all"
}

@test "cpuid: --cpu narrows, and refuses a CPU that is not online" {
	arm_cpuinfo 0xd05 0xd0b 0xd05 0xd0b
	put "$SYS_CPU/online" 0-1,3
	expect 0 perfkit cpuid --sysroot root --cpus 1,3 -f simple
	[ "$output" = 0x00000000411fd0b3 ]
	refuses 1 'CPU 2 is offline or absent; the online CPUs are 0-1,3' perfkit cpuid --sysroot root --cpu 1-2
	refuses 1 'online CPUs are' perfkit cpuid --cpu 16000
	refuses 2 '--cpu' perfkit cpuid --cpu 0-4294967295
}

@test "cpuid: interleaved core types each get a group, and a role from their capacity" {
	arm_cpuinfo 0xd80 0xd81 0xd80 0xd82 0xd81
	expect 0 perfkit cpuid --sysroot root --json
	holds '.arch == "arm64" and [.cores[] | .cpus, .name, .role] ==
		["0,2", "Cortex-A520", null, "1,4", "Cortex-A720", null, "3", "Cortex-X4", null]'
	put "$SYS_CPU/online" 0-4
	put "$SYS_CPU/cpu0/cpu_capacity" 250
	put "$SYS_CPU/cpu1/cpu_capacity" 800
	put "$SYS_CPU/cpu3/cpu_capacity" 1024
	expect 0 perfkit cpuid --sysroot root --cpu 2-3 --json
	holds '[.cores[].role] == ["efficiency", "performance"]'
	expect 0 perfkit cpuid --sysroot root
	prints 'part 0xd82, r1p3$'
}

@test "cpuid: a CPU without midr_el1 takes its id from the next source" {
	arm_cpuinfo 0xd0c 0xd0c 0xd0c
	put "$SYS_CPU/online" 0-2
	put "$SYS_CPU/cpu1/regs/identification/midr_el1" 0x00000000411fd0c3
	put "$SYS_CPU/cpu2/regs/identification/midr_el1" junk
	expect 0 perfkit cpuid --sysroot root --json
	holds '[.cores[] | .cpus, .source, .sources] == ["0-2", "sysfs", {sysfs: "1", cpuinfo: "0,2"}]'
}

@test "cpuid: P and E cores of a capture are told apart by their PMUs" {
	x86_cpuinfo 4 GenuineIntel 6 197 2
	expect 0 perfkit cpuid --sysroot root --json
	holds '[.cores[] | .cpus, .role] == ["0-3", null]'
	put root/sys/devices/cpu_core/cpus 0,2
	put root/sys/devices/cpu_atom/cpus 1
	put root/sys/devices/cpu_lowpower/cpus 3
	expect 0 perfkit cpuid --sysroot root --json
	holds '[.cores[] | .cpus, .role, .microarchitecture] ==
		["0,2", "performance", "Lion Cove", "1", "efficiency", "Skymont", "3", "efficiency", "Crestmont"]'
}

@test "cpuid: lists PMUs, or says that there is no core PMU" {
	local pmus=root/sys/bus/event_source/devices
	x86_cpuinfo 2 GenuineIntel 18 1 0
	expect 0 perfkit cpuid --sysroot root --json
	holds '.pmus == null and .hypervisor == null and .cores[0].id == "GenuineIntel-18-1-0"'
	put "$pmus/ddr_0/cpumask" 1
	put "$pmus/ddr_0/identifier" 0x30
	put root/sys/class/dmi/id/sys_vendor QEMU
	expect 0 perfkit cpuid --sysroot root
	prints 'no core PMU'
	prints 'ddr_0 +other +1 +0x30'
	prints 'hypervisor +QEMU'
	put root/sys/devices/cpu/caps/pmu_name skylake
	ln -s ../../../devices/cpu "$pmus/cpu"
	expect 0 perfkit cpuid --sysroot root --json
	holds '.pmus[0] == {name: "cpu", core: true, cpus: "0-1", identifier: "skylake"}'
}

@test "cpuid: --id decodes, and guesses nothing for an unknown part" {
	expect 0 perfkit cpuid --id 0x410fd4f1 --json
	holds '.arch == "arm64" and .online == null and (.cores[0] |
		.id == "0x00000000410fd4f1" and .name == "Neoverse-V2" and .part == 3407 and .revision == 1)'
	expect 0 perfkit cpuid --id GenuineIntel-20-7-1 --json
	holds '.cores[0] | .family == 20 and [.name, .codename, .microarchitecture] == [null, null, null]'
	refuses 2 "bad id 'Skylake'" perfkit cpuid --id Skylake
	refuses 2 'cannot go with' perfkit cpuid --id 0x1 --cpu 0
}

@test "cpuid: PERF_CPUID replaces the id of the live machine only" {
	expect 0 env PERF_CPUID=GenuineIntel-6-55-4 perfkit cpuid --json
	holds '[.cores[] | .id, .source, .name] == ["GenuineIntel-6-55-4", "PERF_CPUID", null]'
	x86_cpuinfo 1 AuthenticAMD 25 1 1
	expect 0 env PERF_CPUID=junk perfkit cpuid --sysroot root -f simple
	[ "$output" = AuthenticAMD-25-1-1 ]
	refuses 2 PERF_CPUID env PERF_CPUID=junk perfkit cpuid
}

@test "cpuid: --match answers with its status" {
	arm_cpuinfo 0xd05 0xd0b
	expect 0 perfkit cpuid --sysroot root --match 0x411fd0b3
	expect 0 perfkit cpuid --sysroot root --match 0x410fd0bf
	expect 3 perfkit cpuid --sysroot root --match 0x412fd0b0
	expect 3 perfkit cpuid --sysroot root --match 0x411fd0b3 --cpu 0
	expect 3 perfkit cpuid --sysroot root --match 'GenuineIntel-6-.*'
	expect 0 perfkit cpuid --id GenuineIntel-6-9A-3 --match 'GenuineIntel-6-(97|9A)'
	refuses 2 'bad pattern' perfkit cpuid --match 'GenuineIntel-6-(97'
	refuses 2 'bad pattern' perfkit cpuid --match 0x41z
}

@test "cpuid: --mapfile names the event files of each core type" {
	arm_cpuinfo 0xd05 0xd0b
	printf '# header\r\n0x00000000410fd0b0,v1,arm/cortex-a76,core\r\n' >map.csv
	expect 0 perfkit cpuid --sysroot root --mapfile map.csv --json
	holds '[.cores[].mapfile] == [[], ["arm/cortex-a76"]]'
	expect 0 perfkit cpuid --sysroot root --mapfile map.csv -f simple
	[ "$output" = $'-\narm/cortex-a76' ]
	expect 3 perfkit cpuid --sysroot root --mapfile map.csv --cpu 0
	echo 'only,two' >>map.csv
	refuses 1 'map.csv:3: expected four columns' perfkit cpuid --mapfile map.csv
	refuses 1 'cannot open' perfkit cpuid --mapfile absent.csv
}

@test "cpuid: --dump reads this machine's registers from standard input" {
	command -v cpuid >/dev/null || skip "no cpuid program"
	expect 0 perfkit cpuid -f simple
	local live=${output%%$'\n'*}
	expect 0 sh -c 'cpuid -1 -r | perfkit cpuid --dump - -f simple'
	[ "$output" = "$live" ]
}

@test "cpuid: --dump refuses what is no dump" {
	echo hello >words.txt
	refuses 1 'has no CPUID leaf 0' perfkit cpuid --dump words.txt
	refuses 1 'longer than the limit' perfkit cpuid --dump /dev/zero
	refuses 2 'give one of them' perfkit cpuid --dump a --sysroot b
}

@test "cpuid: a dump without the leaf for core kinds gets no guess, and a cut one a warning" {
	printf 'CPUID %s\n' '00000000: 00000020-756E6547-6C65746E-49656E69' \
		'00000001: 00090672-00800800-7FFAFBFF-BFEBFBFF' \
		'80000000: 80000008-00000000-00000000-00000000' \
		'80000008: 0000302E-00000000-00000000-00000000' >one.txt
	cat one.txt one.txt >two.txt
	expect 0 perfkit cpuid --dump two.txt --json
	holds '[.cores[] | .cpus, .microarchitecture] == ["0-1", "Golden Cove or Gracemont"]'
	expect 0 sh -c 'perfkit cpuid --dump two.txt 2>&1'
	lacks 'cut short'
	expect 0 sh -c 'head -n 7 two.txt | perfkit cpuid --dump - 2>&1'
	prints 'cut short in CPU 1'
}

@test "cpuid: without a list, the online CPUs are cpuinfo's and the folders'" {
	arm_cpuinfo 0xd0c 0xd0c 0xd0c 0xd0c
	put "$SYS_CPU/cpu0/regs/identification/midr_el1" 0x00000000411fd0c3
	put "$SYS_CPU/cpu2/online" 0
	expect 0 perfkit cpuid --sysroot root --json
	holds '.online == "0-1,3" and [.cores[].cpus] == ["0-1,3"]'
}

@test "cpuid: names the hypervisors of POWER and s390" {
	hypervisor_is() {
		expect 0 perfkit cpuid --sysroot "${2:-root}" --json
		holds ".hypervisor == $1"
	}
	put root/proc/cpuinfo $'processor : 0\ncpu : POWER9\n\nplatform : PowerNV'
	hypervisor_is null
	sed -i s/PowerNV/pSeries/ root/proc/cpuinfo
	hypervisor_is '"PowerVM"'
	echo 'machine : CHRP IBM pSeries (emulated by qemu)' >>root/proc/cpuinfo
	hypervisor_is '"QEMU"'

	put root/proc/cpuinfo $'vendor_id : IBM/S390\nprocessor 0: version = FF,  machine = 3931'
	put root/proc/sysinfo $'Sequence Code: C0FFEE\nLPAR Characteristics: Shared'
	hypervisor_is '"PR/SM"'
	printf 'VM00 Name: C0FFEE\nVM00 Control Program: z/VM    7.3.0\n' >>root/proc/sysinfo
	expect 0 env CAPTURE_ROOT=root/ sh "$ROOT/scripts/capture.sh" copy
	expect 1 grep -r C0FFEE copy
	hypervisor_is '"z/VM"' copy
}

@test "cpuid: an unknown architecture is no failure" {
	put root/proc/cpuinfo $'processor : 0\nmodel name : Abacus\nprocessor : 1\nmodel name : Abacus'
	expect 0 perfkit cpuid --sysroot root --json
	holds '.arch == null and [.cores[] | .cpus, .id, .name] == ["0-1", null, "Abacus"]'
}
