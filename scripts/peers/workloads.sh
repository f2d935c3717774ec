#!/bin/bash
# The scheduler and scaling workloads, beside hackbench, cyclictest and bare loops.
# collections.sh times `bench all`. TRIES sets the number of tries.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

tries=${TRIES:-21}

# within PERCENT WORK PEER UNIT: a row for what alternate has measured.
within() {
	row "\`$2\`" "within $1% of $3" \
		"$(calc "$ours" %.4g) against $(calc "$theirs" %.4g) $4: $(calc "100 * ($ratio - 1)" %+.0f)%" \
		"$(calc "$ratio >= 1 - $1 / 100 && $ratio <= 1 + $1 / 100")"
}

messaging() {
	alternate "$tries" 'perfkit bench -f simple sched messaging --datasize 512 --fds 10' \
		"figure '^Time: ([0-9.]+)' hackbench --datasize 512 --fds 10"
	within 15 'sched messaging --datasize 512 --fds 10' hackbench s
}

# On one CPU and for half a second, so that a real-time policy harms nothing.
our_lateness() {
	taskset -c "$cpu" chrt "--$1" "$2" perfkit bench sched timer --time 500ms --json | jq '.metrics.mean.value / 1000'
}

# --priority implies SCHED_FIFO, unless --policy follows it.
their_lateness() {
	calc "$(figure '.*Avg: *([0-9]+).*' taskset -c "$cpu" cyclictest --default-system --quiet --nsecs \
		--priority "$2" --policy "$1" --interval 1000 --loops 500) / 1000" '%.6g\n'
}

timer() {
	local policy
	cpu=$(perfkit bench syscall basic -l 1 --json | jq -r '.machine.cpus | sub(".*[-,]"; "")')
	# cyclictest asks for this right whatever its policy.
	if ! taskset -c "$cpu" chrt --fifo 1 true; then
		row "\`sched timer\`" "within 25% of cyclictest" "not run: needs the right to a real-time policy" 0
		return
	fi
	for policy in 'other 0' 'fifo 1'; do
		alternate "$tries" "our_lateness $policy" "their_lateness $policy"
		within 25 "chrt --$policy perfkit bench sched timer" "cyclictest's mean lateness" us
	done
}

# Also notes the wall time of the whole command.
our_rate() {
	local start=$EPOCHREALTIME
	TMPDIR=$PWD perfkit bench -f simple scale "$@" 2>/dev/null
	calc "$EPOCHREALTIME - $start" '%.6f\n' >>walls.txt
}

# scale_point BARE-WORK BENCHMARK [OPTION...]
scale_point() {
	local tasks wall
	for tasks in 1 2; do
		: >walls.txt
		alternate "$tries" "our_rate ${*:2} -t $tasks" "./bare-loop $1 $tasks"
		wall=$(median <walls.txt)
		row "\`scale ${*:2} -t $tasks\`" "within 15% of a bare loop, in 0.2 s" \
			"$(calc "$ours / 1000" %.0f)k against $(calc "$theirs / 1000" %.0f)k ops/s: $(calc "100 * ($ratio - 1)" %+.0f)%, in $(calc "$wall" %.3f) s" \
			"$(calc "$ratio >= 0.85 && $ratio <= 1.15 && $wall <= 0.2")"
	done
}

faults() {
	local mapping
	for mapping in anonymous private-file; do
		scale_point "$mapping" page-fault -m "$mapping"
	done
	# In a guest this rate can double within a second, in either program.
	tries=$((4 * tries)) scale_point shared-file page-fault -m shared-file
}

calls() {
	scale_point mmap mmap
	scale_point context-switch context-switch
	scale_point wake futex -c wake
	scale_point wait futex -c wait
	scale_point open open
}

# Prints the maximum and the 99th percentile in ms, after strace has held up the
# first worker for $1 microseconds.
held_up() {
	local pid worker
	perfkit bench sched requests -F 32 --rate 1000 --time 500ms --json >record.json &
	pid=$!
	sleep 0.2
	worker=$(ps -L -p "$pid" -o tid= | awk 'NR == 2 { print $1 }')
	strace -qq -o /dev/null -p "$worker" -e trace=futex -e "inject=futex:delay_exit=$1:when=3"
	wait "$pid"
	jq -r '.metrics.request | "\(.max / 1e6) \(.p99 / 1e6)"' record.json
}

stall() {
	local try max p99 calm
	for ((try = 0; try < tries; try++)); do
		held_up 50000 >>held.txt
		held_up 1 >>calm.txt
	done
	max=$(cut -d' ' -f1 held.txt | median) p99=$(cut -d' ' -f2 held.txt | median)
	calm=$(cut -d' ' -f2 calm.txt | median)
	row "\`sched requests -F 32 --rate 1000\`, with a worker held up for 50 ms" "the stall is in the maximum and the tail" \
		"max $(calc "$max" %.1f) ms; p99 $(calc "$p99" %.1f) ms, and $(calc "$calm" %.2f) ms without" \
		"$(calc "$max >= 48 && $p99 >= 25 && $calm < 25")"
}

gcc -O2 -D_GNU_SOURCE -pthread -o bare-loop "$(dirname "$0")/bare-loop.c"
[ $# -gt 0 ] || set -- messaging timer faults calls stall
for part; do
	"$part"
done
