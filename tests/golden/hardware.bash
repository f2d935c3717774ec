# shellcheck shell=bash
# Builds the made-up captures, dumps and mapfiles of the golden tests in the current directory.

# shellcheck source=../cli/captures.bash
. "$GOLDEN/../cli/captures.bash"

pmu() {
	put "root/sys/bus/event_source/devices/$1/$2" "$3"
}

capture_x86() {
	local cpu
	x86_cpuinfo 2 GenuineIntel 6 151 2 'Some Hybrid CPU'
	put "$SYS_CPU/online" 0-1
	for cpu in 0 1; do
		cache "$cpu" 0 1 Data "$cpu" $((48 - 16 * cpu))K 64
		cache "$cpu" 1 3 Unified 0-1 30720K 64
		echo 12 >"$SYS_CPU/cpu$cpu/cache/index0/ways_of_associativity"
	done
	put root/sys/devices/cpu_core/cpus 0
	put root/sys/devices/cpu_atom/cpus 1
	put root/sys/class/dmi/id/sys_vendor QEMU
	pmu cpu_core cpus 0
	pmu cpu_atom cpus 1
	pmu uncore_imc_0 cpumask 0
	pmu uncore_imc_1 cpumask 0
	pmu uncore_imc_2 cpumask 0
	pmu uncore_imc_3 cpumask 0
	pmu software type 1
}

capture_arm() {
	arm_cpuinfo 0xd05 0xd05 0xd0b 0xfff
	put "$SYS_CPU/online" 0-3
	put "$SYS_CPU/cpu0/regs/identification/midr_el1" 0x00000000411fd053
	cache 0 0 1 Data 0 32K 64
	cache 0 1 1 Instruction 0
	cache 2 0 2 Unified 2-3 512K 128
	pmu armv8_pmuv3_0 cpus 0-1
	pmu arm_cmn_0 identifier 0x43c01
}

capture_disagreeing() {
	x86_cpuinfo 1 AuthenticAMD 25 17 1
	cache 0 0 1 Data 0 32K 128
}

capture_riscv() {
	put root/proc/cpuinfo $'processor\t: 0\nhart\t\t: 1\nisa\t\t: rv64imafdc\nuarch\t\t: some,core\nmvendorid\t: 0x489\n'
}

# raw_leaf LEAF SUBLEAF EAX EBX ECX EDX
raw_leaf() {
	printf '   0x%08x 0x%02x: eax=0x%08x ebx=0x%08x ecx=0x%08x edx=0x%08x\n' "$@"
}

dump_amd() {
	echo 'CPU 0:'
	raw_leaf 0 0 0x10 0x68747541 0x444d4163 0x69746e65
	raw_leaf 1 0 0xa00f11 0x20800 0xfffa3203 0x178bfbfd
	raw_leaf 0x40000000 0 0x40000001 0x4b4d564b 0x564b4d56 0x4d
	raw_leaf 0x80000000 0 0x8000001e 0 0 0
	raw_leaf 0x80000001 0 0 0 0x400000 0
	raw_leaf 0x80000006 0 0 0 0x2006140 0x1009140
	raw_leaf 0x8000001d 0 0x4121 0x1c0003f 0x3f 0
}

dump_intel() {
	local cpu
	for cpu in 0 1; do
		echo "------[ CPUID Registers / Logical CPU #$cpu ]------"
		echo 'CPUID 00000000: 00000020-756E6547-6C65746E-49656E69'
		echo "CPUID 00000001: 00090672-0${cpu}800800-7FFAFBFF-BFEBFBFF"
		echo 'CPUID 00000004: FC004121-02C0003F-0000003F-00000000 [SL 00]'
		echo 'CPUID 00000007: 00000002-00000000-00000000-00008000 [SL 00]'
		echo "CPUID 0000001A: $((2 + 2 * cpu))0000001-00000000-00000000-00000000"
	done
}

make_hardware() {
	local name
	for name in x86 arm disagreeing riscv; do
		"capture_$name"
		mv root "$name"
	done
	dump_amd >amd.dump
	dump_intel >intel.dump
	printf '%s\n' Family-model,Version,Filename,EventType 'GenuineIntel-6-(97|9A),v1,hybrid,core' \
		0x00000000410fd050,v1,arm/little,core >mapfile.csv
}
