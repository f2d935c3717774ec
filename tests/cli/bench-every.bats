#!/usr/bin/env bats
# What must hold for every benchmark, whichever are added later.
# shellcheck disable=SC2154 # for_each_supported sets $name and $bench
# shellcheck disable=SC2030,SC2031 # each test calls these checks in its own subshell

load helpers
load benchmarks

check_formats() {
	expect 0 perfkit bench "${bench[@]}" --time 4ms --repeat 2 --json
	holds ".status == \"ok\" and .benchmark == \"${name/ //}\" and .metrics[.headline].value > 0"
	holds '.headline | IN("wake", "requeue", "latency", "rate", "bandwidth", "time")'
	holds 'all(.metrics[]; (.unit | IN("ns", "ops/s", "B/s", "cycles/B", "count", "%")) and (.runs | length) > 0)'
	for format in default simple csv go; do
		expect 0 perfkit bench -f "$format" "${bench[@]}" --time 1us --repeat 2
		prints '[0-9]'
		lacks '\b(nan|inf)\b|\(null\)'
	done
}

@test "every format has a figure, however short the time" {
	for_each_supported check_formats
}

check_numbers() {
	local option value
	for option in $(perfkit bench "${bench[@]}" --help | sed -nE 's/^.{6}(--[a-z_-]+) (N|SECONDS)\b.*/\1/p'); do
		for value in 4x '' 99999999999999999999 -2; do
			run perfkit bench "${bench[@]}" "$option" "$value"
			[[ $status -eq 2 && $output == "perfkit: "*"$option: expected "*" from "*" to "* ]]
		done
	done
	takes "$name" --threads || return 0
	refuses 2 'from' perfkit bench "${bench[@]}" --threads 4294967297
}

@test "every number is range-checked" {
	for_each_supported check_numbers
}

check_negations() {
	local options
	mapfile -t options < <(perfkit --complete bench "${bench[@]:0:2}" -- | cut -f1 | sed '/--help/d; s/^--/--no-/')
	expect 0 perfkit bench "${bench[@]:0:2}" "${options[@]}" "${bench[@]:2}" --time 1ms --repeat 1 --json
	holds '.status == "ok"'
}

@test "--no- restores every option's default" {
	for_each_supported check_negations
	expect 0 perfkit bench cache latency -s 8KB --no-size --rounds 1 -r 1 --json
	all_hold '.[0].params.size == 4096 and length > 1'
}

check_mask() {
	local status=0
	taskset -c "$cpu" strace -f -qq -o calls -e trace=sched_setaffinity \
		perfkit bench "${bench[@]}" --time 2ms --repeat 1 --json >out || status=$?
	output=$(<out)
	holds ".machine.cpus == \"$cpu\" and (.params.threads // 1) == 1"
	holds "(.status == \"ok\" and $status == 0) or (.status == \"skipped\" and $status == 1)"
	output=$(grep -oE '\[[0-9]+( [0-9]+)*' calls | sort -u)
	[ "$output" = "[$cpu" ]
}

@test "under taskset, the default count and all pinning stay inside the mask" {
	needs_strace
	cpu=$(last_cpu)
	for_each_supported check_mask
}

check_interrupt() {
	start bench "${bench[@]}" --time 1h --json
	eventually is_measuring "$pid"
	sleep 0.1
	kill -INT "$pid"
	finish 130
	holds '.status == "interrupted" and (.elapsed // 0) < 600e9'
	holds '.metrics == {} or .metrics[.headline].value > 0'
}

@test "Ctrl-C gives what was complete, marked, and leaves nothing behind" {
	for_each_supported check_interrupt
}

check_kill() {
	local more=()
	! takes "$name" --processes || more=(--processes)
	start bench "${bench[@]}" "${more[@]}" --time 1h
	eventually is_measuring "$pid"
	sleep 0.05
	kill -KILL "$pid"
	finish 137
}

@test "no worker survives a SIGKILL of the parent" {
	for_each_supported check_kill
}

# Stops and continues come until it ends, so some must land while it measures.
check_stops() {
	local stops=0
	start bench "${bench[@]}" --time 150ms --repeat 30 --json
	eventually is_measuring "$pid"
	while ((stops++ < 8)) && kill -STOP -- "-$pid" 2>/dev/null; do
		kill -CONT -- "-$pid" 2>/dev/null || true
		tasks "$pid" | xargs -r kill -URG 2>/dev/null || true
	done
	finish 0
	holds '.status == "ok" and .metrics[.headline].value > 0'
	dropped=$((dropped + $(jq .dropped out)))
}

@test "stops, continues and signals spoil rounds, never the result" {
	dropped=0
	for_each_supported check_stops
	[ "$dropped" -gt 0 ]
}

check_worker_stop() {
	local more=() worker
	! takes "$name" --processes || more=(--processes)
	# These have no count that could come up short and so give a stop away.
	[[ $name == 'futex pingpong' || $name == 'sched '@(pipe|seccomp-notify) ]] || return 0
	start bench "${bench[@]}" "${more[@]}" --time 1h --repeat 100000 --json
	eventually pgrep -P "$pid"
	worker=$(pgrep -P "$pid" | head -1)
	for _ in 1 2 3; do
		sleep 0.05
		kill -STOP "$worker"
		kill -CONT "$worker"
	done
	sleep 0.1
	kill -INT "$pid"
	finish 130
	dropped=$((dropped + $(jq '.dropped // 0' out)))
}

@test "a stop of one worker process spoils the round too" {
	dropped=0
	for_each_supported check_worker_stop
	[ "$dropped" -gt 0 ]
}

check_futex_failure() {
	[[ $name == futex* ]] || return 0
	refuses 1 'Input/output error' strace -f -qq -o /dev/null -e trace=futex \
		-e inject=futex:error=EIO:when=3+ perfkit bench "${bench[@]}" --time 1h --json
	[ -z "$output" ]
}

@test "a failing futex call is status 1 with its errno" {
	needs_strace
	for_each_supported check_futex_failure
}

check_limits() {
	takes "$name" --threads || return 0
	refuses 1 'ulimit' bash -c 'ulimit -v 60000; exec "$@"' - perfkit bench "${bench[@]}" --threads 3000 --json
	[ -z "$output" ]
}

@test "a limit reached is status 1, says which to raise, and gives no figure" {
	for_each_supported check_limits
	refuses 1 'started only' bash -c 'ulimit -v 60000; exec perfkit bench futex wake -t 3000'
	refuses 1 'ulimit -Hn' bash -c 'ulimit -n 50; exec perfkit bench epoll wait'
	refuses 1 'available' perfkit bench mem memset -s 60TB -f default
	expect 0 bash -c 'ulimit -Sn 30; exec perfkit bench epoll wait -t 1 --time 2ms'
	expect 0 bash -c 'ulimit -Sn 30; exec perfkit bench sched messaging -t -g 2 -l 1'
}
