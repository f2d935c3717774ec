#!/usr/bin/env bats
# What is particular to sched requests, timer and messaging, and to scale.
# shellcheck disable=SC2154 # start sets $pid

load helpers
load benchmarks

# held_up ARGUMENT...: each thread's 100th sleep lasts 100 ms longer.
held_up() {
	expect 0 strace -f -qq -o /dev/null -e trace=clock_nanosleep \
		-e inject=clock_nanosleep:delay_exit=100000:when=100 perfkit bench "$@" --json
}

# samples_over METRIC NANOSECONDS: a jq filter.
samples_over() {
	echo "([.metrics.$1.histogram[] | select(.[0] > $2) | .[1]] | add)"
}

@test "messaging sends --datasize bytes among --fds tasks a side" {
	needs_strace
	expect 0 strace -ff -qq -o calls -e trace=write perfkit bench sched messaging -g 2 -l 5 --fds 3 --datasize 512
	prints '^# 3 sender and receiver processes per group$'
	prints '^# 2 groups == 12 processes run$'
	[ "$(cat calls.* | grep -c ', 512) *= 512$')" -eq $((2 * 3 * 3 * 5)) ]
	expect 0 perfkit bench sched messaging -g 1 -l 2 -t -p --fds 2 --datasize 100KB --json
	holds '.params | .fds == 2 and .datasize == 102400'
	expect 0 perfkit bench sched messaging -g 1 -l 1 --fds 20 --datasize 100 --json
	holds '.params | (has("fds") or has("datasize")) | not'
	refuses 2 'the limit is' perfkit bench sched messaging -g 1000 --fds 1000
}

@test "timer counts every period that a stall passes over" {
	needs_strace
	held_up sched timer -t 1 -i 2ms --time 400ms
	holds '.metrics.latency.max >= 95e6 and .metrics.missed.value > 0'
	holds "$(samples_over latency 50e6) >= 20"
	# The mean is that of all samples, whichever run holds the stall.
	holds '(.metrics.latency.histogram | (map(.[0] * .[1]) | add) / (map(.[1]) | add)) / .metrics.mean.value | . > 0.99 and . < 1.02'
}

is_traced() {
	grep -q '^TracerPid:.[1-9]' "/proc/$1/status"
}

has_one_worker() {
	! has_tasks "$1" 3
}

@test "timer tells of a thread that is still held up at the end" {
	needs_strace
	[ "$(cat /proc/sys/kernel/yama/ptrace_scope 2>/dev/null || echo 0)" -eq 0 ] || skip 'needs to attach to a process'
	start bench sched timer -t 2 --time 1h --json
	eventually has_tasks "$pid" 3
	sleep 0.3
	tid=$(find "/proc/$pid/task" -mindepth 1 -maxdepth 1 ! -name "$pid" -printf '%f' -quit)
	strace -qq -o /dev/null -e inject=clock_nanosleep:delay_exit=60000000 -p "$tid" &
	tracer=$!
	eventually is_traced "$tid"
	sleep 0.7
	kill -INT "$pid"
	eventually has_one_worker "$pid"
	kill -KILL "$tracer"
	finish 130
	holds '.metrics.latency.max > 0.3e9 or any(.warnings[]; .code == "still_late")'
}

@test "requests at a rate queue behind a stall, and are timed from when they were due" {
	needs_strace
	held_up sched requests -t 1 -F 8 --rate 500 --time 400ms
	holds '.headline == "request" and .metrics.request.max >= 95e6'
	holds "$(samples_over request 50e6) >= 20"
}

@test "several dispatchers share a rate, and one that is not kept is a warning" {
	expect 0 perfkit bench sched requests -m 2 -t 2 -F 8 --rate 200 --time 100ms --json
	holds "$(samples_over request 0) > 0 and .metrics.request.min >= 100e3"
	expect 0 perfkit bench sched requests -t 1 -F 8 -s 2000 --rate 5000 --time 30ms --json
	holds '.metrics.rate.value < 1000 and any(.warnings[]; .code == "rate_not_kept")'
}

@test "requests without a rate lead with it, and give both latencies" {
	expect 0 perfkit bench sched requests -m 2 -t 3 -F 8 -n 2 -s 1000 --time 30ms --json
	holds '.params | .dispatchers == 2 and .threads == 3 and .footprint == 8 and .products == 2 and .rate == null'
	holds '.headline == "rate" and .metrics.request.min >= 1e6 and .metrics.wakeup.p99 > 0'
	expect 0 perfkit bench sched requests -F 8 -L --time 10ms
	prints '^Requests: .* ops/s'
	prints '^Wake-up latency: p50 .*, p99.9 .*, max '
	prints '^Request latency: p50 '
	refuses 2 'the limit is' perfkit bench sched requests -m 2000 -t 2000
	refuses 1 'available' perfkit bench sched requests -F 1000000 -t 100000
}

@test "a stop is neither lateness nor latency" {
	for words in 'timer' 'requests -F 8 --rate 1000'; do
		read -ra words <<<"$words"
		start bench sched "${words[@]}" -t 1 --time 1h --json
		eventually has_tasks "$pid" 2
		sleep 0.15
		kill -STOP "$pid"
		sleep 1
		kill -CONT "$pid"
		sleep 0.25
		kill -INT "$pid"
		finish 130
		holds '(.metrics[.headline].max // 0) < 0.95e9'
	done
}

@test "what cannot pause is compared by whole trials" {
	for words in 'sched timer' 'sched requests -F 8'; do
		expect 0 perfkit compare --json --trials 1 "perfkit bench $words" "perfkit bench $words"
		all_hold 'last | .turns == false'
	done
}

@test "scale sweeps the tasks up to the CPUs, a curve at a time, as threads or processes" {
	needs_two_cpus
	for kind in --no-processes --processes; do
		expect 0 perfkit bench --cpus "$(first_cpu),$(last_cpu)" scale page-fault -s 64KB "$kind" --time 2ms --json
		all_hold 'map(.params | "\(.mapping) \(.threads)") ==
			["anonymous 1", "anonymous 2", "private-file 1", "private-file 2", "shared-file 1", "shared-file 2"]'
		for benchmark in mmap context-switch futex open; do
			expect 0 perfkit bench scale "$benchmark" -t 3 "$kind" --time 2ms --json
			holds '.detail.scales_with == "threads" and (.metrics.rate | .value > 0 and (.threads | length) == 3)'
		done
	done
	expect 0 perfkit bench scale mmap -t 1,2 --time 2ms
	prints '^# +threads +rate .* efficiency$'
	expect 0 perfkit bench scale mmap,open -t 1,2 --time 2ms
	prints '^# .* efficiency$'
	on_terminal 'perfkit bench scale mmap -t 1,2 --time 2ms'
	prints 'efficiency'
}

@test "scale makes the calls that it names" {
	needs_strace
	calls() {
		strace -f -qq -o calls -e "trace=$1" perfkit bench scale "${@:2}" -t 1 --time 2ms >/dev/null
		output=$(<calls)
	}
	calls mmap page-fault -m anonymous -s 12KB
	prints '12288, PROT_READ\|PROT_WRITE, MAP_PRIVATE\|MAP_ANONYMOUS'
	calls mmap page-fault -m private-file -s 12KB
	prints '12288, PROT_READ\|PROT_WRITE, MAP_PRIVATE, [0-9]'
	calls mmap page-fault -m shared-file -s 12KB
	prints '12288, PROT_READ\|PROT_WRITE, MAP_SHARED, [0-9]'
	calls munmap mmap
	prints 'munmap\(.*, 134217728'
	calls futex futex -c wait
	prints 'FUTEX_WAIT_PRIVATE, 1,'
	calls futex futex -c wake
	lacks 'FUTEX_WAIT_PRIVATE, 1,'
	calls openat open
	prints '/perfkit-.*/0", O_RDWR'
}

# scaled LABEL THREADS CALL RATE [DETAIL]
scaled() {
	jq -nc --arg name "$1" --argjson threads "$2" --arg call "$3" --argjson rate "$4" \
		--argjson detail "${5:-{\"scales_with\": \"tasks\"\}}" \
		'{format: 1, kind: "bench", benchmark: "mine/it", workload: 1, status: "ok", "label": $name,
		params: {tasks: $threads, call: $call}, detail: $detail, headline: "rate",
		metrics: {rate: {unit: "ops/s", better: "higher", value: $rate}}}'
}

@test "efficiency is against one task of the same params, in every medium" {
	{ scaled x 4 a 300 && scaled x 1 a 100 && scaled x 1 b 50 && scaled x 4 b 80 && scaled x 4 c 10; } >saved
	expect 0 perfkit report saved
	prints '^ +4 +300[.0]* +\(75%\) +80[.0]* +\(40%\) +10[.0]* +\(-\)$'
	expect 0 perfkit report --html page.html saved
	grep -qF '(75%)' page.html
	grep -q '<svg.*efficiency' page.html

	grep '"a"' saved >one-curve
	expect 0 perfkit report one-curve
	prints '^ +4 +300.* ops/s +- +75%$'
	prints '^ +4 +300.* ops/s +[^ -]+ +75%$'
	expect 0 perfkit report -f markdown one-curve
	prints '^\| 4 \|.*\| 75% \|'

	{ scaled x 1 a 100 '{}' && scaled x 4 a 300 '{}'; } >unmarked
	expect 0 perfkit report unmarked
	lacks 'fficiency'
}

has_entries() {
	[ -n "$(find "$1" -mindepth 2)" ]
}

is_empty() {
	[ -z "$(ls -A "$1")" ]
}

@test "no temporary file outlives a run, however it ends" {
	mkdir tmp
	export TMPDIR=$PWD/tmp
	expect 0 perfkit bench scale open -t 2 --time 1ms
	is_empty tmp
	for end in 'INT 130' 'KILL 137'; do
		start bench scale open -t 2 --processes --time 1h
		eventually has_entries tmp
		kill "-${end% *}" -- "-$pid"
		finish "${end#* }"
		is_empty tmp
	done
	start bench scale page-fault -t 1 -m shared-file -s 64KB --time 1h
	eventually has_tasks "$pid" 2
	is_empty tmp
	kill -KILL "$pid"
	finish 137
}

@test "scale refuses memory that is not there, and a TMPDIR that will not do" {
	refuses 1 'available' perfkit bench scale page-fault -t 1000 -m anonymous -s 1TB
	refuses 1 TMPDIR env TMPDIR=absent perfkit bench scale open -t 1
	refuses 1 TMPDIR env TMPDIR=absent perfkit bench scale page-fault -t 1 -m shared-file
	refuses 1 'started only' bash -c 'ulimit -v 60000; exec perfkit bench scale page-fault -t 3000 -m anonymous -s 4KB'
	refuses 1 'File too large' bash -c 'ulimit -f 1000; exec perfkit bench scale page-fault -t 1 -m shared-file'
}
