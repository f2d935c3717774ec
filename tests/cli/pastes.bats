#!/usr/bin/env bats
# A cpuinfo as people post it, and as containers show it.

load helpers
load captures

CORES='[.online, (.cores[] | .cpus, .name)]'

# warns TEXT: standard error holds it.
warns() {
	[[ ${stderr:-} == *"$1"* ]]
}

quiet() {
	[ -z "${stderr:-}" ]
}

# reads COMMAND...: cpuid describes what it makes of root/proc/cpuinfo.
reads() {
	"$@" <root/proc/cpuinfo >paste.txt
	expect 0 perfkit cpuid --sysroot paste.txt --json
}

@test "paste: a file or standard input serves either option of either command" {
	x86_cpuinfo 2 GenuineIntel 6 143 8
	local option
	for option in --sysroot --dump; do
		expect 0 perfkit cpuid $option root/proc/cpuinfo --json
		holds '.online == "0-1" and .cores[0].id == "GenuineIntel-6-8F-8" and .pmus == null and .hypervisor == null'
		quiet
		expect 0 sh -c "perfkit cacheline $option - --padding <root/proc/cpuinfo"
		[ "$output" = 128 ]
	done
	refuses 2 'both read standard input' perfkit cpuid --sysroot - --mapfile -
	refuses 1 'is empty' perfkit cpuid --sysroot /dev/null
	arm_cpuinfo 0xd0c
	refuses 1 'capture sys/ too' perfkit cacheline --sysroot root/proc/cpuinfo
}

@test "paste: quotes, prefixes and surrounding text change nothing" {
	same() {
		reads "$@"
		holds "$CORES"' == ["0-2", "0-1", "Cortex-A55", "2", "Cortex-A76"]'
		quiet
	}
	in_a_post() {
		printf 'Model: some board\nHere is my cpu: it is slow...\n~~~\nme@box:~$ cat /proc/cpuinfo\n'
		cat
		printf 'me@box:~$\n~~~\nCPU: hot\n'
	}
	arm_cpuinfo 0xd05 0xd05 0xd0b
	same sed 's/^/> /'
	same sed $'s/\t/\xc2\xa0\xc2\xa0/'
	same sed 's/\t/\&nbsp;/; s/$/<br>/'
	same cat -A
	same cat -n
	same grep -Hn --color=always -e CPU -e processor
	same tr '\n' ' '
	same tr '[:lower:]' '[:upper:]'
	same jq -Rs '{stdout: .}'
	same in_a_post
}

@test "paste: a wrapped line of flags still shows the hypervisor" {
	x86_cpuinfo 1 GenuineIntel 6 143 8
	reads sed 's/^clflush/flags : fpu sse\nhypervisor avx\n&/'
	holds '.hypervisor == "unknown"'
}

@test "paste: a lost start loses no core type" {
	arm_cpuinfo 0xd05 0xd05 0xd0b
	reads tail -n +2
	holds "$CORES"' == ["0-2", "0-1", "Cortex-A55", "2", "Cortex-A76"]'
	warns "lacks its first 'processor' line"
	reads tail -n +9
	holds "$CORES"' == ["2", null, "Cortex-A55", "2", "Cortex-A76"]'
	warns 'starts at CPU 2'
}

@test "paste: a cut CPU borrows no field, and makes no core type" {
	arm_cpuinfo 0xd05 0xd0b 0xd0b
	reads sed -n 2,18p
	holds "$CORES"' == ["0-2", "0", "Cortex-A55", "1", "Cortex-A76"]'
	warns 'is cut short, so'
	warns "no id for CPU 2, as it is cut short or filtered; missing lines: 'CPU part', 'CPU revision'"
	refuses 1 'no id for CPU 2' perfkit cpuid --sysroot paste.txt --cpu 2
	reads sed '5,11c [...]'
	holds "$CORES"' == ["0,2", "2", "Cortex-A76"]'
	warns 'skips or repeats lines'
}

@test "paste: the first lines name the part, and give no id" {
	x86_cpuinfo 2 GenuineIntel 6 143 8
	reads head -n 5
	holds '[.cores[] | .id, .name, .codename] == [null, "Some CPU", "Sapphire Rapids"]'
	warns "missing lines: 'stepping'"
	reads sed -n '1,7p; 6a siblings : 16'
	warns 'lists 1 of at least 16 CPUs'
}

@test "paste: a last value that may be cut is dropped or pointed out" {
	x86_cpuinfo 1 GenuineIntel 6 158 13
	reads head -c -21
	holds '.cores[0].id == null'
	warns 'is cut short, so'
	arm_cpuinfo 0xd0c
	printf %s "$(sed 's/: 3$/: 1/' root/proc/cpuinfo)" >paste.txt
	expect 0 perfkit cpuid --sysroot paste.txt -f simple
	[ "$output" = 0x00000000411fd0c1 ]
	warns 'ends without a newline'
}

@test "paste: without CPU numbers, the online CPUs are unknown" {
	put root/proc/cpuinfo $'cpu : POWER9\nrevision : 2.2 (pvr 004e 1202)\n\nplatform : PowerNV'
	reads cat
	holds '.arch == "powerpc" and '"$CORES"' == [null, null, "POWER9"]'
	expect 0 perfkit cpuid --sysroot root
	prints 'online CPUs +unknown'
	warns "no 'processor' line"
	refuses 1 'cannot choose' perfkit cpuid --sysroot root --cpu 0
	arm_cpuinfo 0xd05 0xd05 0xd0b
	reads grep -E 'implementer|variant|part|revision'
	holds '.arch == null and [.cores[].id] == ["0x00000000411fd053", "0x00000000411fd0b3"]'
}

@test "paste: the lines that a filter dropped are named" {
	x86_cpuinfo 2 GenuineIntel 6 183 1
	grep -E 'family|model|stepping' root/proc/cpuinfo >paste.txt
	refuses 1 "missing lines: 'processor', 'vendor_id'" perfkit cpuid --sysroot paste.txt
	grep 'model name' root/proc/cpuinfo >paste.txt
	refuses 1 "'stepping' on x86, or 'CPU implementer'" perfkit cpuid --sysroot paste.txt
}

@test "container: renumbered CPUs get their ids, and unlisted ones a note" {
	arm_cpuinfo 0xd05 0xd0b
	put "$SYS_CPU/online" 1,14
	expect 0 perfkit cpuid --sysroot root --json
	holds "$CORES"' == ["1,14", "1", "Cortex-A55", "14", "Cortex-A76"]'
	quiet
	x86_cpuinfo 2 GenuineIntel 6 143 8
	put "$SYS_CPU/online" 0-7
	expect 0 perfkit cpuid --sysroot root --json
	holds "$CORES"' == ["0-7", "0-1", "Some CPU"]'
	warns 'lists fewer CPUs than are online'
	put "$SYS_CPU/online" 4-7
	expect 0 perfkit cpuid --sysroot root --json
	holds "$CORES"' == ["4-7", null, "Some CPU"]'
	warns 'lists fewer CPUs than are online'
}

@test "container: a sandbox's 'unknown' is no name" {
	x86_cpuinfo 1 GenuineIntel 6 143 unknown unknown
	reads cat
	holds '[.cores[] | .id, .name, .stepping] == ["GenuineIntel-6-8F", null, null]'
}

@test "cpuinfo: a MIDR from before ARMv7 has its own architecture field" {
	midr_is() {
		put root/proc/cpuinfo "Processor : Old rev 5
CPU implementer : 0x41
CPU architecture: $1
CPU variant : 0x0
CPU part : $2
CPU revision : 5"
		reads cat
		holds ".online == \"0\" and [.cores[] | .cpus, .id] == [\"0\", \"0x00000000$3\"]"
	}
	midr_is 4T 0x920 41029205
	midr_is 5TEJ 0x926 41069265
	midr_is 6TEJ 0xb36 4107b365
	midr_is 6TEJ 0xb76 410fb765
}

@test "cpuinfo: a word in a name does not decide the architecture" {
	put root/proc/cpuinfo $'cpu : Some Power-X\ntype : sun4m'
	reads cat
	holds '.arch == "sparc"'
	put root/proc/cpuinfo $'processor : 0\ncpu : Alphabet low-power'
	reads cat
	holds '.arch == null'
}

@test "dump: AMD's three kinds of core are three types" {
	local kind
	for kind in 0 1 2; do
		printf '> CPUID %s\n' '00000000: 00000010-68747541-444D4163-69746E65' \
			'00000001: 00B80F00-00000000-00000000-00000000' \
			'80000000: 80000026-00000000-00000000-00000000' \
			"80000026: 40000000-${kind}0000002-00000100-00000000"
	done >dump.txt
	expect 0 perfkit cpuid --sysroot dump.txt --json
	holds '[.cores[].role] == ["performance", "efficiency", "low-power"]'
	expect 0 sh -c 'tail -n +2 dump.txt | perfkit cpuid --dump -'
	warns 'starts in the middle of a CPU'
}

@test "cpuid: recent parts have names" {
	local pair
	for pair in 480fd020=Kunpeng-920 480fd030=Kunpeng-920 480fd220=Kunpeng-920 480fd060=Kunpeng-950 \
		610f0540=Brava-E-M4-Pro 610f0590=Brava-P-M4-Max 610f0630=Hidra-P-M5 \
		610f0680=Sotra-M-M5-Max 610f0730=Komodo-P-T8152; do
		expect 0 perfkit cpuid --id "0x${pair%=*}" --json
		holds ".cores[0].name == \"${pair#*=}\""
	done
	expect 0 perfkit cpuid --id AuthenticAMD-23-84-0 --json
	holds '.cores[0].microarchitecture == "Zen 2"'
}
