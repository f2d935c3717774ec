#!/usr/bin/env bats
# Making captures, and reading damaged ones.

load helpers
load captures

# both_refuse TEXT
both_refuse() {
	refuses 1 "$1" perfkit cpuid --sysroot root
	[ -z "$output" ]
	refuses 1 "$1" perfkit cacheline --sysroot root
	[ -z "$output" ]
}

@test "capture.sh: the capture gives the live machine's ids and caches" {
	local ids='[.arch, .online, .pmus, (.cores | map(.id) | unique)]' live
	expect 0 sh "$ROOT/scripts/capture.sh" 'a capture'
	live=$(perfkit cpuid --json | jq -c "$ids")
	expect 0 perfkit cpuid --sysroot 'a capture' --json
	holds "$ids == $live"

	[ -e /sys/devices/system/cpu/cpu0/cache/index0/coherency_line_size ] || skip "sysfs has no line size"
	live=$(perfkit cacheline --json | jq -c '[.line_size, .caches]')
	expect 0 perfkit cacheline --sysroot 'a capture' --json
	holds "[.line_size, .caches] == $live"
}

@test "capture.sh: takes nothing private and overwrites nothing" {
	arm_cpuinfo 0xd08
	printf 'Serial\t\t: C0FFEE\nidentification  : C0FFEE\n' >>root/proc/cpuinfo
	echo 'processor 0: version = 00,  identification = C0FFEE,  machine = 2964' >>root/proc/cpuinfo
	put root/sys/class/dmi/id/product_serial C0FFEE
	put root/proc/cmdline C0FFEE
	expect 0 env CAPTURE_ROOT="$PWD/root" sh "$ROOT/scripts/capture.sh" copy
	expect 1 grep -r C0FFEE copy
	expect 0 perfkit cpuid --sysroot copy -f simple
	[ "$output" = 0x00000000411fd083 ]
	expect 1 sh "$ROOT/scripts/capture.sh" copy
}

@test "capture.sh: a root of / writes only inside the capture" {
	expect 0 env CAPTURE_ROOT=/ sh "$ROOT/scripts/capture.sh" copy
	[ ! -e copysys ]
	[ -f copy/proc/cpuinfo ]
}

@test "capture: tar's padding is ignored, and its empty cpuinfo is explained" {
	mkdir -p root/proc
	: >root/proc/cpuinfo
	both_refuse 'is empty: tar'
	put "$SYS_CPU/online" 0
	cache 0 0 1 Data 0 32K 128
	refuses 1 'is empty: tar' perfkit cpuid --sysroot root
	put "$SYS_CPU/cpu0/regs/identification/midr_el1" 0x00000000410fd0c0
	find root/sys -type f -exec truncate -s 4096 {} +
	expect 0 perfkit cpuid --sysroot root --json
	holds '.arch == "arm64" and .cores[0].name == "Neoverse-N1"'
	expect 0 perfkit cacheline --sysroot root --json
	holds '.line_size == 128 and .caches[0].size == 32768'
}

@test "capture: no link leads to the host's files" {
	mkdir -p root/proc
	ln -s /sys root/sys-of-host
	ln -s ../../../../../../../../../../proc/version root/proc/cpuinfo
	ln -s sys-of-host/devices root/devices
	both_refuse 'no CPUs in'
	ln -sf /proc/cpuinfo root/proc/cpuinfo
	both_refuse 'loop of symbolic links'

	rm root/proc/cpuinfo
	arm_cpuinfo 0xd0c
	mv root/proc root/elsewhere
	ln -s /elsewhere root/proc
	expect 0 perfkit cpuid --sysroot root --json
	holds '.arch == "arm64" and .online == "0" and .hypervisor == null'
}

@test "capture: a link that wanders is refused" {
	mkdir -p root/a root/b root/real
	ln -s "$(printf 'a/../b/../%.0s' {1..300})real" root/sys
	x86_cpuinfo 1 GenuineIntel 6 85 4
	both_refuse 'loop of symbolic links'
}

@test "capture: FIFOs and endless files are refused" {
	mkdir -p root/proc "$SYS_CPU"
	mkfifo root/proc/cpuinfo
	both_refuse "cpuinfo' is not a regular file"
	rm root/proc/cpuinfo
	truncate -s 8G root/proc/cpuinfo
	both_refuse 'longer than the limit'
	x86_cpuinfo 1 GenuineIntel 6 85 4
	mkfifo "$SYS_CPU/online"
	both_refuse "online' is not a regular file"
	rm "$SYS_CPU/online"
	truncate -s 8G "$SYS_CPU/online"
	both_refuse 'larger than the limit'
}

@test "capture: impossible CPU numbers are refused" {
	x86_cpuinfo 1 GenuineIntel 6 85 4
	cache 0 0 1 Data 0-4294967295 32K 64
	refuses 1 'is not a list of CPUs' perfkit cacheline --sysroot root
	put "$SYS_CPU/online" 0-4294967295
	both_refuse 'is not a list of CPUs numbered 0 to 16383'
	put root/proc/cpuinfo 'processor : 4294967296'
	both_refuse "CPU number '4294967296'"
}

@test "capture: control characters are shown as plain text" {
	x86_cpuinfo 1 $'Evil\e[2J' 6 85 4 $'\e]0;title\a\xff'
	local format
	for format in default simple json; do
		expect 0 perfkit cpuid --sysroot root -f $format
		prints 'Evil\\+033'
		lacks '[[:cntrl:]]'
	done
}

@test "capture: CRLF and a byte order mark change nothing" {
	x86_cpuinfo 2 GenuineIntel 6 85 4
	sed -i -e 's/$/\r/' -e '1s/^/\xef\xbb\xbf/' root/proc/cpuinfo
	expect 0 perfkit cpuid --sysroot root --json
	holds '[.cores[] | .cpus, .id, .name] == ["0-1", "GenuineIntel-6-55-4", "Some CPU"]'
}

@test "capture: what is not one is named" {
	refuses 1 'cannot open' perfkit cpuid --sysroot root
	echo hello >root
	both_refuse 'no line of a cpuinfo'
	tar -cf capture.tar root
	mv capture.tar root
	both_refuse 'unpack the capture first'
}
