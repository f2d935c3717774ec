# shellcheck shell=bash
# Builds captures for the tests of cpuid and cacheline, under ./root.

SYS_CPU=root/sys/devices/system/cpu

# put FILE TEXT
put() {
	mkdir -p "${1%/*}"
	printf '%s\n' "$2" >"$1"
}

# x86_cpuinfo COUNT VENDOR FAMILY MODEL STEPPING [NAME]
x86_cpuinfo() {
	local cpu
	mkdir -p root/proc
	for ((cpu = 0; cpu < $1; cpu++)); do
		printf 'processor\t: %d\nvendor_id\t: %s\ncpu family\t: %s\nmodel\t\t: %s\n' "$cpu" "$2" "$3" "$4"
		printf 'model name\t: %s\nstepping\t: %s\nclflush size\t: 64\n\n' "${6:-Some CPU}" "$5"
	done >root/proc/cpuinfo
}

# arm_cpuinfo PART...: a CPU for each.
arm_cpuinfo() {
	local cpu=0 part
	mkdir -p root/proc
	for part; do
		printf 'processor\t: %d\nCPU implementer\t: 0x41\nCPU architecture: 8\n' $((cpu++))
		printf 'CPU variant\t: 0x1\nCPU part\t: %s\nCPU revision\t: 3\n\n' "$part"
	done >root/proc/cpuinfo
}

# cache CPU INDEX LEVEL TYPE SHARERS [SIZE [LINE_SIZE]]
cache() {
	local dir=$SYS_CPU/cpu$1/cache/index$2
	put "$dir/level" "$3"
	echo "$4" >"$dir/type"
	echo "$5" >"$dir/shared_cpu_list"
	[ -z "${6:-}" ] || echo "$6" >"$dir/size"
	[ -z "${7:-}" ] || echo "$7" >"$dir/coherency_line_size"
}

# The last CPU that this test may run on.
last_allowed_cpu() {
	sed -n 's/^Cpus_allowed_list:.*[^0-9]\([0-9]*\)$/\1/p' /proc/self/status
}
