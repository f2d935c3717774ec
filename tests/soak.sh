#!/bin/bash
# usage: soak.sh [SECONDS [COLLECTION...]]
# Runs each benchmark for a minute beside a CPU hog, under random signals and
# stops. SOAK_JOBS benchmarks run at once. None may hang, fail or lose a count.
# shellcheck source=../scripts/lib.sh
. "$(dirname "$0")/../scripts/lib.sh"

perfkit=$(realpath "${PERFKIT:-perfkit}")
seconds=${1:-60}
[ $# -eq 0 ] || shift
make_scratch

names() {
	"$perfkit" --complete bench "$@" '' | cut -f1 | grep -vx all
}

# The ways to run one benchmark, a line each.
variants() {
	case $1 in
	'futex wake' | 'futex wake-parallel' | 'futex latency' | 'futex waitv') printf '%s\n' '-t 8' '-t 5 -w 2 --processes' ;;
	'futex requeue') printf '%s\n' '-t 8' '-t 8 -p' '-t 5 -q 2 --processes' '-t 4 -p --processes' ;;
	'futex pingpong') printf '%s\n' '' --processes ;;
	'sched messaging') printf '%s\n' '-g 1 -l 2' '-g 1 -l 2 -t -p' ;;
	'sched pipe') printf '%s\n' '' '-T -n -s 100KB' ;;
	'sched requests') printf '%s\n' '-F 32' '-F 32 -m 2 -t 3 -s 0' '-F 32 -m 2 -t 2 --rate 1000' ;;
	'sched timer') printf '%s\n' '' '-t 5 -i 100us' ;;
	'scale page-fault') printf '%s\n' '-t 3 -s 1MB -m '{anonymous,private-file,'shared-file --processes'} ;;
	'scale futex') printf '%s\n' '-t 3 -c wake' '-t 3 -c wait --processes' ;;
	'scale '*) printf '%s\n' '-t 3' '-t 3 --processes' ;;
	'cache latency') echo '-s 1MB' ;;
	'lock mutex') printf '%s\n' '--lock all' '--lock pi,ticket,mcs,futex -t 5 --hold 1us --lines 2' ;;
	'lock rwlock') echo '--lock all -t 2,5' ;;
	'lock cond') echo '--wake all -t 5' ;;
	*) echo ;;
	esac
}

# disturb PID: stops all or one of its tasks for a moment, or interrupts one's call.
disturb() {
	local tasks target
	mapfile -t tasks < <(ps -L -s "$1" -o tid=)
	[ ${#tasks[@]} -gt 0 ] || return 0
	target=$((tasks[RANDOM % ${#tasks[@]}]))
	((RANDOM % 2)) || target=-$1
	if ((RANDOM % 2)); then
		kill -URG -- "$target"
	else
		kill -STOP -- "$target"
		sleep "0.00$((RANDOM % 10))"
		kill -CONT -- "$target"
	fi
}

# once RECORDS WORD...
once() {
	local records=$1 deadline=$((SECONDS + 60)) pid
	shift
	setsid "$perfkit" bench "$@" --time 500ms --repeat 50 --json >>"$records" &
	pid=$!
	while sleep "0.0$((RANDOM % 8 + 2))" && kill -0 "$pid" 2>/dev/null; do
		[ "$SECONDS" -lt "$deadline" ] || kill -KILL -- "-$pid"
		disturb "$pid" 2>/dev/null || true
	done
	wait "$pid" || tail -1 "$records" | jq -e '.status == "skipped"' >/dev/null || die "$*: failed or hung"
}

soak() {
	local records=$scratch/${1/ /-} end=$((SECONDS + seconds)) words
	while [ "$SECONDS" -lt "$end" ]; do
		while read -r variant; do
			read -ra words <<<"$1 $variant"
			once "$records" "${words[@]}"
		done < <(variants "$1")
	done
	# A kept round of latency has a sample from every waiter.
	jq -es 'all(.[]; .status == "skipped" or (.status == "ok" and .metrics[.headline].value > 0)) and
		all(.[] | select(.benchmark == "futex/latency");
			([.metrics.latency.histogram[][1]] | add) == .rounds * .params.threads)' "$records" >/dev/null ||
		die "$1: a record is wrong"
	jq -rs '"\(.[0].benchmark): \(length) records, \(map(.dropped) | add) dropped and redone"' "$records"
}

# The hog ends by itself when this script does.
# shellcheck disable=SC2016
sh -c 'while kill -0 "$1" 2>/dev/null; do :; done' hog $$ &

[ $# -gt 0 ] || mapfile -t collections < <(names)
running=()
failed=0
for collection in "$@" "${collections[@]}"; do
	for benchmark in $(names "$collection"); do
		soak "$collection $benchmark" &
		running+=($!)
		if [ ${#running[@]} -ge "${SOAK_JOBS:-1}" ]; then
			wait "${running[0]}" || failed=1
			running=("${running[@]:1}")
		fi
	done
done
for job in "${running[@]}"; do
	wait "$job" || failed=1
done
exit "$failed"
