#!/bin/bash
# cpuid and cacheline beside lscpu, and how their cost grows with the machine.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

machines=${PERFKIT_MACHINES:-$(dirname "$0")/../../../shared/machines}
capture=128arm-2pa2n8cluster4co

# beside_lscpu WHERE SHARE WORDS [OPTION...]: SHARE of lscpu's time is the target.
beside_lscpu() {
	local where=$1 share=$2 words=$3 name
	shift 3
	for name in cpuid cacheline; do
		alternate 5 "timed perfkit $name $*" "timed lscpu $*"
		row "\`$name\` on $where" "$words lscpu's time" \
			"$(milliseconds "$ours") against $(milliseconds "$theirs"): $(calc "$ratio" %.2f)" \
			"$(calc "$ratio < $share")"
	done
}

# generate COUNT: an arm64 sysroot named COUNT, with an L3 for every 32 CPUs.
generate() {
	local cpus=$1/sys/devices/system/cpu
	mkdir -p "$1/proc"
	seq -f "$cpus/cpu%g" 0 $(($1 - 1)) |
		sed 'h; s|$|/regs/identification|p; g; s|$|/cache/index|; h; s/$/0/p; g; s/$/1/p; g; s/$/2/p; g; s/$/3/' |
		xargs mkdir -p
	awk -v count="$1" -v cpus="$cpus" '
		function put(file, text) { print text >file; close(file) }
		function cache(number, level, type, size, sharers) {
			dir = cpus "/cpu" cpu "/cache/index" number
			put(dir "/level", level); put(dir "/type", type); put(dir "/size", size)
			put(dir "/coherency_line_size", 64); put(dir "/ways_of_associativity", 8)
			put(dir "/shared_cpu_list", sharers)
		}
		BEGIN {
			put(cpus "/online", "0-" count - 1)
			for (cpu = 0; cpu < count; cpu++) {
				printf "processor\t: %d\nCPU implementer\t: 0x41\nCPU architecture: 8\n", cpu
				print "CPU variant\t: 0x0\nCPU part\t: 0xd4f\nCPU revision\t: 0\n"
				put(cpus "/cpu" cpu "/regs/identification/midr_el1", "0x00000000410fd4f0")
				cache(0, 1, "Data", "64K", cpu); cache(1, 1, "Instruction", "64K", cpu)
				cache(2, 2, "Unified", "1024K", cpu)
				cache(3, 3, "Unified", "32768K", cpu - cpu % 32 "-" cpu - cpu % 32 + 31)
			}
		}' >"$1/proc/cpuinfo"
}

growth() {
	local time_ratio
	alternate 3 "timed perfkit $1 --sysroot 4096" "timed perfkit $1 --sysroot 409"
	time_ratio=$ratio
	alternate 3 "peak_kilobytes perfkit $1 --sysroot 4096" "peak_kilobytes perfkit $1 --sysroot 409"
	row "\`$1\` on 4,096 CPUs beside 409" "time and memory grow about tenfold at most" \
		"time $(calc "$time_ratio" %.1f) times, memory $(calc "$ratio" %.1f) times" \
		"$(calc "$time_ratio <= 11 && $ratio <= 11")"
}

beside_lscpu "the host" 1 "less than"
if [ -f "$machines/sysroots/$capture.tar.bz2" ]; then
	tar -xf "$machines/sysroots/$capture.tar.bz2"
	beside_lscpu "a 128-CPU capture" 0.5 "at most half of" --sysroot "$capture"
else
	echo "cpu.sh: no 128-CPU capture to time; set PERFKIT_MACHINES" >&2
fi
generate 409
generate 4096
growth cpuid
growth cacheline

: >times.txt
for _ in {1..20}; do
	start=$EPOCHREALTIME
	perfkit cacheline --measure -f simple 2>/dev/null || echo inconclusive
	calc "$EPOCHREALTIME - $start" '%.3f\n' >>times.txt
done >answers.txt
read -r count answer < <(sort answers.txt | uniq -c | sort -rn)
slowest=$(sort -g times.txt | tail -1)
[ "$answer" != inconclusive ] || agreed=0
row "\`cacheline --measure\`" "under 0.5 s; the same answer 19 times in 20" \
	"at most $slowest s; $answer in $count of 20" "$(calc "$slowest < 0.5 && ${agreed:-$count} >= 19")"
