#!/bin/sh
# Copies what --sysroot reads, in perfkit cpuid, cacheline and machine.
# Needs no perfkit and no root, and takes no host name, serial number or address.
set -eu

usage() {
	echo 'usage: capture.sh [DIRECTORY]   (default: perfkit-capture)'
}

case ${1:-} in
-h | --help) usage && exit 0 ;;
-*) usage >&2 && exit 2 ;;
esac
if [ $# -gt 1 ]; then
	usage >&2
	exit 2
fi

out=${1:-perfkit-capture}
# Another root to copy from, such as a larger capture that holds private data.
root=${CAPTURE_ROOT:-}
root=${root%/}
cpus=$root/sys/devices/system/cpu

if [ -e "$out" ] && [ -n "$(ls -A "$out")" ]; then
	echo "capture.sh: '$out' is already there; name a new or empty directory" >&2
	exit 1
fi
mkdir -p "$out"

# copy FOLDER FILE...: those of its one-line files that can be read. Not cp or
# tar, which believe the sizes that /proc and /sys claim.
copy() {
	folder=${1#"$root"}
	shift
	for file; do
		value=
		[ -f "$root$folder/$file" ] || continue
		# dash reads byte by byte, and then some lists of CPUs seem empty.
		{ IFS= read -r value <"$root$folder/$file" || value=$(head -n 1 "$root$folder/$file"); } 2>/dev/null || continue
		[ -d "$out$folder" ] || mkdir -p "$out$folder"
		printf '%s\n' "$value" >"$out$folder/$file"
	done
}

if [ -r "$root/proc/cpuinfo" ]; then
	mkdir -p "$out/proc"
	sed -e '/^[^:]*[Ss]erial[^:]*:/d' -e '/^identification[[:space:]]*:/d' \
		-e 's/identification = [0-9A-Fa-f]*, *//' \
		"$root/proc/cpuinfo" >"$out/proc/cpuinfo"
fi
if [ -r "$root/proc/sysinfo" ]; then
	mkdir -p "$out/proc"
	sed -n -e '/Control Program:/p' -e '/^LPAR Characteristics:/p' \
		"$root/proc/sysinfo" >"$out/proc/sysinfo"
fi

# copy_lines FILE PATTERN: the lines of a longer file that match.
copy_lines() {
	[ -r "$1" ] || return 0
	folder=${1%/*}
	mkdir -p "$out${folder#"$root"}"
	sed -n -E "/$2/p" "$1" >"$out${1#"$root"}"
}

# copy_cgroup CONTROLLER FILE...: from each of our groups up to the mount. The
# controller of cgroup v2 is ''. Groups are named after users and containers, so
# each is called "group" here.
copy_cgroup() {
	controller=$1
	shift
	rest=$(sed -n -E "s/^[0-9]+:(.*,)?$controller(,.*)?:\//\//p" "$root/proc/self/cgroup")
	[ -n "$rest" ] || return 0
	rest=${rest%/}
	from=$root/sys/fs/cgroup/$controller
	to=
	while :; do
		for file; do
			[ -r "$from/$file" ] || continue
			mkdir -p "$out/sys/fs/cgroup/$controller$to"
			cat "$from/$file" >"$out/sys/fs/cgroup/$controller$to/$file"
		done
		[ -n "$rest" ] || break
		rest=${rest#/}
		from=$from/${rest%%/*}
		rest=${rest#"${rest%%/*}"}
		to=$to/group
	done
	mkdir -p "$out/proc/self"
	echo "0:$controller:${to:-/}" >>"$out/proc/self/cgroup"
}

copy "$cpus" online possible present isolated nohz_full
for cpu in "$cpus"/cpu[0-9]*; do
	[ -d "$cpu" ] || continue
	mkdir -p "$out${cpu#"$root"}"
	copy "$cpu" online cpu_capacity
	copy "$cpu/cpufreq" scaling_governor scaling_driver boost
	copy "$cpu/regs/identification" midr_el1
	copy "$cpu/topology" core_id physical_package_id thread_siblings \
		thread_siblings_list core_siblings core_siblings_list
	for cache in "$cpu"/cache/index[0-9]*; do
		copy "$cache" level type size coherency_line_size ways_of_associativity \
			number_of_sets shared_cpu_list shared_cpu_map
	done
done

for pmu in "$root"/sys/bus/event_source/devices/*; do
	[ -d "$pmu" ] || continue
	mkdir -p "$out${pmu#"$root"}"
	copy "$pmu" cpus cpumask identifier
	copy "$pmu/caps" pmu_name
done
for kind in core atom lowpower; do
	copy "$root/sys/devices/cpu_$kind" cpus
done

copy "$cpus/cpufreq" boost
copy "$cpus/intel_pstate" no_turbo
copy "$cpus/cpuidle" current_driver current_governor_ro
copy "$cpus/smt" active control
for state in "$cpus"/vulnerabilities/*; do
	copy "$cpus/vulnerabilities" "${state##*/}"
done
copy "$root/sys/devices/system/clocksource/clocksource0" current_clocksource available_clocksource
copy "$root/sys/kernel/mm/transparent_hugepage" enabled
copy "$root/sys/kernel/sched_ext" state
copy "$root/sys/kernel/sched_ext/root" ops
copy "$root/proc/sys/kernel" osrelease version numa_balancing randomize_va_space perf_event_paranoid
copy_lines "$root/proc/meminfo" '^(MemTotal|MemAvailable|SwapTotal):'
for node in "$root"/sys/devices/system/node/node[0-9]*; do
	copy "$node" cpulist
	copy_lines "$node/meminfo" MemTotal:
done
if [ -r "$root/proc/self/cgroup" ]; then
	copy_cgroup '' cpu.max memory.max pids.max
	copy_cgroup cpu cpu.cfs_quota_us cpu.cfs_period_us
	copy_cgroup memory memory.limit_in_bytes
	copy_cgroup pids pids.max
fi

copy "$root/sys/hypervisor" type
copy "$root/sys/class/dmi/id" sys_vendor product_name
copy "$root/sys/firmware/devicetree/base" compatible
copy "$root/sys/firmware/devicetree/base/hypervisor" compatible

if [ -z "$(ls -A "$out")" ]; then
	echo 'capture.sh: nothing to copy; are /proc and /sys mounted?' >&2
	exit 1
fi
echo "Captured in '$out'. Pack it with tar, and read it with perfkit cpuid --sysroot." >&2
