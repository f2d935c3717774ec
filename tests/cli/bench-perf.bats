#!/usr/bin/env bats
# perf's result lines, the programs that read them, and the link named perf.

load helpers
load benchmarks

N='[0-9]+' X2='[0-9]+\.[0-9]{2}' X4='[0-9]+\.[0-9]{4}' ADDRESS='0x[0-9a-f]+'
AVERAGED="Averaged $N operations/sec \\(\\+- $X2%\\), total secs = 1"
TOTAL=' {5}Total time: [0-9]+\.[0-9]{3} \[sec\]'
RATES=('' ' [ 0-9]{7}\.[0-9]{6} usecs/op' ' [ 0-9]{14} ops/sec')

# What lkp-tests, mmtests, Phoronix and LISA look for.
READERS='Wokeup|Requeued|Avg per-thread latency|Averaged|Total time:|/sec|# function|\[Run |\[thread |shared|wakeup all tasks'
PERFS_COMMENTS="^# (Running|Executed|function|Copying|20 sender|$N groups)"

# matches 'ARGUMENTS' PATTERN...: the output is exactly these lines, but for
# perfkit's own, on which no reader finds anything and which come before the last.
matches() {
	local words expected got
	read -ra words <<<"$1"
	shift
	expect 0 perfkit bench "${words[@]}"
	[[ ${lines[-1]} != '# '* ]]
	[ "$(grep '^# ' <<<"$output" | grep -vE "$PERFS_COMMENTS" | grep -cE "$READERS")" -eq 0 ]
	got=$(awk -v keep="$PERFS_COMMENTS" '!/^# / || $0 ~ keep' <<<"$output")
	expected=$(printf '%s\n' "$@")
	[[ $got =~ ^$expected$ ]]
}

running() {
	echo "# Running '$1' benchmark:"
}

summary() {
	echo "Run summary \\[PID $N\\]: $1\\."
}

@test "futex wake, wake-parallel and requeue" {
	matches '-r 2 futex wake -t 8 --rounds 3' "$(running futex/wake)" \
		"$(summary "blocking on 8 threads \\(at \\[private\\] futex $ADDRESS\\), waking up 1 at a time")" '' \
		"\\[Run 1\\]: Wokeup 8 of 8 threads in $X4 ms" "\\[Run 2\\]: Wokeup 8 of 8 threads in $X4 ms" \
		"Wokeup 8 of 8 threads in $X4 ms \\(\\+-$X2%\\)"
	prints '^# 6 rounds in 2 runs, 0 dropped; waker preempted '
	prints '^# p50 .*, p99 '
	matches '-f simple futex wake --threads=8 --nwakes=4 -sS --rounds 1' \
		"$(summary "blocking on 8 threads \\(at \\[shared\\] futex $ADDRESS\\), waking up 4 at a time")" '' \
		"Wokeup 8 of 8 threads in $X4 ms \\(\\+-$X2%\\)"
	lacks '^#'
	latency="Avg per-thread latency \\(waking 4/8 threads\\) in $X4 ms \\(\\+-$X2%\\)"
	matches '-r 1 futex wake-parallel -t 8 -w 2 --rounds 2' "$(running futex/wake-parallel)" \
		"$(summary "blocking on 8 threads \\(at \\[private\\] futex $ADDRESS\\), 2 threads waking up 4 at a time")" '' \
		"\\[Run 1\\]: $latency" "$latency"
	matches '-r 1 futex requeue -t 8 --pi --rounds 2' "$(running futex/requeue)" \
		"$(summary "Requeuing 8 threads \\(from \\[private\\] $ADDRESS to PI $ADDRESS\\), 1 at a time")" '' \
		"\\[Run 1\\]: Awoke and Requeued \\($N\\+$N\\) of 8 threads in $X4 ms" \
		"Requeued 8 of 8 threads in $X4 ms \\(\\+-0.00%\\)"
}

@test "futex hash and lock-pi" {
	matches 'futex hash -t 1 --time 5ms' "$(running futex/hash)" \
		"$(summary '1 threads, each operating on 1024 \[private\] futexes for 1 secs')" '' \
		"\\[thread  0\\] futexes: $ADDRESS \\.\\.\\. $ADDRESS \\[ $N ops/sec \\]" '' "$AVERAGED"
	matches 'futex hash -t 1 -f 1 -s --time 5ms' "$(running futex/hash)" "$(summary '[^.]*')" '' "$AVERAGED"
	matches 'futex lock-pi -t 1 --time 5ms' "$(running futex/lock-pi)" \
		"$(summary '1 threads doing pi lock/unlock pairing for 1 secs')" '' \
		"\\[thread   0\\] futex: $ADDRESS \\[ $N ops/sec \\]" '' "$AVERAGED"
}

@test "sched" {
	matches 'sched messaging -g 2 -l 2 -p' "$(running sched/messaging)" \
		'# 20 sender and receiver processes per group' '# 2 groups == 80 processes run' '' "$TOTAL"
	matches 'sched pipe -T -l 101' "$(running sched/pipe)" \
		'# Executed 101 pipe operations between two threads' '' "$TOTAL" "${RATES[@]}"
	matches '-f simple sched pipe -l 10' '[0-9]+\.[0-9]{3}'
	matches '-f simple sched messaging -t -g 1 -l 1' '[0-9]+\.[0-9]{3}'
	perfkit bench sched seccomp-notify -l 1 >/dev/null || skip 'no seccomp notification here'
	matches 'sched seccomp-notify -l 50' "$(running sched/seccomp-notify)" \
		'# Executed 50 system calls' '' "$TOTAL" "${RATES[@]}"
}

@test "syscall" {
	for pair in basic:getppid getpgid:getpgid fork:fork execve:execve; do
		matches "syscall ${pair%:*} -l 12" "$(running "syscall/${pair%:*}")" \
			"# Executed 12 ${pair#*:}\\(\\) calls" "$TOTAL" "${RATES[@]}"
	done
}

@test "epoll" {
	matches 'epoll wait -t 1 -S --time 5ms' "$(running epoll/wait)" \
		"$(summary '1 threads monitoring \(EPOLLONESHOT semantics\) on 64 file-descriptors for 1 secs')" '' \
		"\\[thread  0\\] fdmap: $ADDRESS \\.\\.\\. $ADDRESS \\[ [0-9]{4,} ops/sec \\]" '' "$AVERAGED"
	matches 'epoll ctl -t 1 --time 5ms' "$(running epoll/ctl)" \
		"$(summary '1 threads doing epoll_ctl ops 64 file-descriptors for 1 secs')" '' \
		"\\[thread  0\\] fdmap: $ADDRESS \\.\\.\\. $ADDRESS \\[ add: [0-9]{4,} ops; mod: $N ops; del: $N ops \\]" '' \
		"Averaged $N "{ADD,MOD,DEL}" operations \\(\\+- 0.00%\\)"
}

@test "mem" {
	for benchmark in memcpy:default memset:default mmap:populate; do
		matches "mem ${benchmark%:*} -f ${benchmark#*:} -s 1024kb" "$(running "mem/${benchmark%:*}")" \
			"# function '${benchmark#*:}' \\([^()]+\\)" '# Copying 1024kb bytes \.\.\.' '' \
			' [ 0-9]{7}\.[0-9]{6} [KMG]B/sec'
	done
	matches '-f simple mem memcpy -f default -s 1' "# function 'default' \\([^()]+\\)" '[0-9]+\.[0-9]{6}'

	expect 0 perfkit bench mem memset -f help
	functions=$(grep -c ' \.\.\. ' <<<"$output")
	expect 0 perfkit bench mem memset --function all
	[ "$(grep -c '^# function' <<<"$output")" -eq "$functions" ]
	[ "$(grep -c '^# Running' <<<"$output")" -eq 1 ]
}

@test "collections that perfkit lacks are unknown" {
	for collection in numa internals breakpoint uprobe; do
		refuses 2 "Unknown collection: '$collection'" perfkit bench "$collection" all
	done
}

@test "a link named perf implies --classic, and hands the rest to the next perf" {
	mkdir link copy real
	ln -s "$PERFKIT" link/perf
	cp "$PERFKIT" copy/perf
	printf '#!/bin/sh\nprintf "real"; printf " [%%s]" "$@"; exit 7\n' >real/perf
	chmod +x real/perf
	path=$PWD/link:$PWD/link:$PWD/copy

	expect 0 env PATH="$path:$PWD/real" perf bench -f json syscall basic -l 10
	holds '.params.classic'
	expect 7 env PATH="$path:$PWD/real" perf stat -e 'a b' -- true
	[ "$output" = 'real [stat] [-e] [a b] [--] [true]' ]
	expect 7 env PATH="$path:$PWD/real" perf bench -f simple numa mem
	[ "$output" = 'real [bench] [-f] [simple] [numa] [mem]' ]
	expect 7 env PATH="$path:$PWD/real" perf bench mem find_bit

	refuses 1 'no other perf on PATH' env PATH="$path" perf record
	refuses 2 'Unknown collection' env PATH="$path" perf bench numa mem
}
