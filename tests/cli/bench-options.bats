#!/usr/bin/env bats
# The common options of `perfkit bench`, sweeps and trials.
# shellcheck disable=SC2154 # start sets $pid

load helpers
load benchmarks

@test "a record has the documented keys, and its figure is the mean of its runs" {
	expect 0 perfkit bench futex wake -t 3 -r 4 --rounds 5 --label 'größe "1"' --json
	holds '.format == 1 and .kind == "bench" and .benchmark == "futex/wake" and .status == "ok"'
	holds '.label == "größe \"1\"" and .rounds == 20 and .headline == "wake" and .elapsed > 0'
	holds '.params | .threads == 3 and .nwakes == 1 and .shared == false and .classic == false and .idle == 0'
	holds '.params | has("repeat") or has("rounds") or has("silent") or has("cpus") | not'
	holds '.metrics.wake | (.runs | length) == 4 and ((.runs | add) / 4 - .value | fabs) < 0.01'
	holds '.metrics.wake | .min <= .p50 and .p50 <= .p99 and .p99 <= .max and ([.histogram[][1]] | add) == 20'
	holds '.metrics.preemptions.unit == "count" and (.machine.kernel | length) > 0'
}

@test "long options work anywhere, short ones unless the benchmark has the letter" {
	for line in '-r 3 futex wake' 'futex wake -r3' 'futex --repeat 3 wake' '--rep=3 futex wake'; do
		read -ra words <<<"$line"
		expect 0 perfkit bench "${words[@]}" --rounds 1 -f json
		holds '.rounds == 3'
	done
	expect 0 perfkit bench -f json -r 2 futex hash -f 7 --time 5ms
	holds '.params.futexes == 7 and (.metrics.rate.runs | length) == 2'
}

@test "PERFKIT_BENCH_OPTS yields to the command line" {
	export PERFKIT_BENCH_OPTS=' --json --rounds 2  -r 3 --label env'
	expect 0 perfkit bench futex wake
	holds '.rounds == 6 and .label == "env"'
	expect 0 perfkit bench futex wake --time 1us --label line
	holds '.rounds == 3 and .label == "line"'
	PERFKIT_BENCH_OPTS='--time 1h --json' expect 0 perfkit bench syscall basic -l 12345
	holds '.detail.operations == 12345'
	PERFKIT_BENCH_OPTS='-t 4' refuses 2 "PERFKIT_BENCH_OPTS: unknown option '-t'" perfkit bench futex wake
	PERFKIT_BENCH_OPTS='--time x' refuses 2 'PERFKIT_BENCH_OPTS: invalid' perfkit bench futex wake
}

@test "two lengths on one line are bad usage" {
	refuses 2 'how long' perfkit bench --time 1s futex wake --rounds 3
	refuses 2 'how long' perfkit bench --time 1s futex hash -r 1
	refuses 2 'how long' perfkit bench sched pipe -l 5 --time 1s
	refuses 2 'has no rounds' perfkit bench futex hash --rounds 3
}

@test "bad values name the option and its range" {
	refuses 2 '--nwakes: expected a whole number from 1 to' perfkit bench futex wake -w 0
	refuses 2 '--nrequeue: expected a whole number from 1 to' perfkit bench futex requeue -q 0
	refuses 2 '--futexes: expected a whole number from 1 to' perfkit bench futex hash -f 0
	refuses 2 '--futexes: expected a whole number from 1 to 128' perfkit bench futex waitv -f 129
	refuses 2 '--runtime: expected a whole number from 1 to' perfkit bench futex hash --runtime 0
	refuses 2 '--repeat: expected a whole number from 1 to' perfkit bench --repeat 0 futex wake
	refuses 2 'power of two' perfkit bench futex wake -b 3
	refuses 2 'one of default, simple, json, csv, go' perfkit bench -f xml futex wake
	refuses 2 'UTF-8' perfkit bench futex wake --label $'\xff'
	refuses 2 "unexpected argument '4'" perfkit bench futex wake 4
	refuses 1 'cannot use CPU 16000' perfkit bench futex wake --cpus 16000
	[ -z "$output" ]
}

@test "lists multiply out in order, each record from a fresh process" {
	expect 0 perfkit bench futex wake -t 1..4,3 --idle 0,10us --rounds 1 -r 1 --json
	all_hold '[.[].params | [.threads, .idle]] == [(1, 2, 4, 3) | [., 0], [., 10000]]'
	all_hold '([.[].detail.pid] | unique | length) == 8 and ([.[].invocation] | unique | length) == 1'
}

@test "trials are whole passes over the points" {
	expect 0 perfkit bench futex wake -t 1,2 --trials 3 --rounds 1 -r 1 --json
	all_hold '[.[].params.threads] == [1, 2, 1, 2, 1, 2]'
}

@test "every point is checked before the first runs" {
	refuses 2 'power of two' perfkit bench futex wake -b 0,4,5
	[ -z "$output" ]
	refuses 2 'limit of 4096 points' perfkit bench futex wake -t 1..100:1 -w 1..100:1
	refuses 2 'start from 1' perfkit bench futex wake -t 0..8
	refuses 2 '--repeat' perfkit bench futex wake -r 1,2
}

@test "a sweep is ordinary text through a pipe, and a table on a terminal" {
	expect 0 perfkit bench futex wake -t 1,2 --time 2ms
	[ "$(grep -c '^Wokeup' <<<"$output")" -eq 2 ]
	lacks $'\e'
	on_terminal 'perfkit bench futex wake -t 1,2 --time 2ms'
	prints 'futex/wake, 1 of 2'
	prints 'threads.*wake'
	lacks Wokeup
}

@test "a long run shows progress on a terminal, and NO_COLOR is honoured" {
	on_terminal 'NO_COLOR=1 perfkit bench futex wake --time 1500ms'
	prints 'futex/wake: [0-9]+%, [0-9]+ s left'
	lacks $'\e''\[[0-9]+m'
}

@test "no child of a sweep outlives it" {
	for signal in TERM KILL; do
		start bench futex wake -t 2,3 --processes --time 1h --json
		eventually has_tasks "$pid" 4
		kill -"$signal" "$pid"
		finish $((128 + $(kill -l "$signal")))
	done
}

@test "all goes on past a failure and then exits 1" {
	needs_strace
	expect 1 strace -f -o /dev/null -e trace=getpgid -e inject=getpgid:error=EIO \
		perfkit bench --time 2ms --json syscall all
	all_hold '[.[].benchmark] == ["syscall/basic", "syscall/fork", "syscall/execve"]'
	[ "${stderr:-}" = 'perfkit: getpgid failed: Input/output error' ]
}

@test "all uses perf's headers, and skips with a reason" {
	expect 0 taskset -c "$(first_cpu)" perfkit bench --time 1ms -r 1 cache all
	prints '^# Running cache/c2c benchmark\.\.\.$'
	prints '^# Skipped: it needs two CPUs'
	prints '^Total rate: '
}
