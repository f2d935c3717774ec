#!/usr/bin/env bats
# The busy warning, --load, the reference loop and diff --adjust.
# shellcheck disable=SC2016 # jq's variables

load helpers
load captures
load results

teardown() {
	[ -z "${background:-}" ] || kill -KILL "$background" 2>/dev/null || true
}

has_children() {
	[ "$(pgrep -c -P "$1")" -eq "$2" ]
}

# A zombie has ended too, even if nothing reaps it.
has_ended() {
	! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

@test "bench, time and compare warn of a busy loop on their CPU" {
	cpu=$(last_allowed_cpu)
	taskset -c "$cpu" sh -c 'while :; do :; done' 3>&- &
	background=$!
	expect 0 perfkit bench --json --cpus "$cpu" --time 400ms syscall basic
	holds 'any(.warnings[]; .code == "busy")'
	expect 0 taskset -c "$cpu" perfkit time --trials 4 'sleep 0.1'
	prints 'other tasks took'
	expect 0 taskset -c "$cpu" perfkit compare -o saved --trials 6 \
		'perfkit bench --time 50ms syscall basic'{,}
	prints 'other tasks took'
	output=$(<saved)
	all_hold 'any(.[]; .kind == "bench" and .turns and any(.warnings[]; .code == "busy"))'
}

@test "a warning names the rows that it concerns" {
	for threads in 1 2 4; do
		records 6 100 ".params = {threads: $threads, shared: false} |
			if $threads > 1 and \$i < 2 then .warnings = [{code: \"busy\", text: \"crowded\"}] else . end"
	done >new
	jq -c 'del(.warnings)' new >old
	perfkit diff --json old new >saved
	for command in 'diff old new' 'report new' 'report saved'; do
		read -ra words <<<"$command"
		expect 0 perfkit "${words[@]}" -f markdown
		prints '4 of 18 records: crowded \(in made/up threads=2, threads=4\)$'
	done
}

@test "--load is a parameter that can be swept, and is left out at 0" {
	expect 0 perfkit bench --json --time 10ms --load 0,2 futex wake -t 2
	all_hold 'map(.params.load) == [null, 2] and (.[0].params | has("load") | not)
		and map(.metrics.wake.follows_reference) == [true, null]'
	PERFKIT_BENCH_OPTS='--load 1..2' expect 0 perfkit bench --json --time 10ms futex hash
	all_hold 'map(.params.load) == [1, 2]'
	refuses 2 '--load' perfkit bench --load -1 syscall basic
	refuses 2 'limit of 64 tasks' perfkit bench --cpus "$(last_allowed_cpu)" --load 65 syscall basic
}

@test "load tasks end with a trial that is killed, and one that ends fails it" {
	perfkit bench --load 2 --time 100s syscall basic 3>&- &
	background=$!
	eventually has_children "$background" 2
	mapfile -t tasks < <(pgrep -P "$background")
	kill -KILL "$background"
	eventually has_ended "${tasks[0]}"
	eventually has_ended "${tasks[1]}"

	perfkit bench --load 1 --time 100s syscall basic 2>errors 3>&- &
	background=$!
	eventually has_children "$background" 1
	kill -KILL "$(pgrep -P "$background")"
	wait "$background" && false
	grep -q 'a load task' errors
}

@test "a real-time trial with --load ends" {
	chrt -f 1 true || skip 'no real-time policy'
	expect 0 taskset -c "$(last_allowed_cpu)" chrt -f 1 \
		perfkit bench --json --load 2 --time 20ms futex wake -t 2
	holds '.status == "ok" and .params.load == 2'
}

@test "latencies with --load take turns" {
	expect 0 perfkit compare --json --trials 2 'perfkit bench --load '{0,2}' futex latency'
	holds '.turns and .rows[0].new_params.load == 2'
}

@test "every kind of trial has a reference, except under --classic" {
	for words in 'futex wake --rounds 1' 'syscall basic -l 1' 'futex hash --time 1ms'; do
		read -ra words <<<"$words"
		expect 0 perfkit bench --json --repeat 1 "${words[@]}"
		holds '.reference > 0'
	done
	expect 0 perfkit bench --json --classic syscall basic -l 10
	holds 'has("reference") or .metrics.time.follows_reference | not'
	expect 0 perfkit bench --json --time 10ms futex wake --idle 1ms
	holds '.reference > 0 and (.metrics.wake.follows_reference | not)'
	expect 0 perfkit time -o saved --trials 2 true
	output=$(<saved)
	holds '.reference > 0'
}

# drifted FACTOR: records of a machine that much slower.
drifted() {
	records 8 100 ".reference = 10000 * $1 | .metrics.wake.value *= $1 |
		.metrics.wake.follows_reference = true |
		.metrics.rate = {unit: \"ops/s\", better: \"higher\", value: ((500 + \$i / 100) / $1), follows_reference: true} |
		.metrics.sleep = {unit: \"ns\", better: \"lower\", value: (900 + \$i / 100)}"
}

@test "diff says how the machine's speed changed, and still judges as measured" {
	drifted 1 >old
	drifted 1.25 >new
	expect 0 perfkit diff -f markdown old new
	prints 'machine itself ran slower for new: .* 25.0% more time'
	expect 0 perfkit diff -f markdown new old
	prints 'machine itself ran faster .* 20.0% less time'
	expect 3 perfkit diff --json --fail-on-regression old new
	holds '.reference_change == 25 and .rows[0].verdict == "worse" and (.adjusted | not)'
	expect 0 perfkit diff old old
	lacks 'machine itself'
	records 8 100 >bare
	expect 0 perfkit diff --json bare new
	holds '.reference_change == null'
}

@test "--adjust corrects only what follows the loop, and says so" {
	drifted 1 >old
	drifted 1.25 >new
	expect 0 perfkit diff --adjust --json --metric wake,rate,sleep,wake.p99 old new
	holds '.adjusted and (.rows | map(.adjusted) == [true, true, null, null]
		and all(.[]; .verdict == "same" and (.change | fabs) < 0.001))'
	expect 0 perfkit diff --adjust --metric wake,sleep old new
	prints '^Adjusted'
	prints '^  made/up: wake$'
	expect 0 perfkit diff --adjust --metric sleep old new
	prints '^Nothing is adjusted'
	expect 0 perfkit diff --adjust -f commit old new
	[[ ${lines[*]} == *'ran slower'*'Adjusted for'* ]]
	refuses 0 'adjusted' perfkit diff --adjust -f simple old new

	jq -c '.metrics.wake.value *= 1.1' new >worse
	expect 0 perfkit diff --adjust --json old worse
	holds '.rows[0] | .verdict == "worse" and (.change - 10 | fabs) < 0.001'
	sed '1s/,"follows_reference":true//' new >mixed
	expect 0 perfkit diff --adjust --json old mixed
	holds '.rows[0] | (.adjusted | not) and (.change - 25 | fabs) < 0.001'
}

@test "--adjust needs every reference, and decides no gate" {
	drifted 1 >old
	sed '3s/"reference":10000/"reference":0/' old >new
	refuses 1 "1 of 8 in 'new' lacks it" perfkit diff --adjust old new
	refuses 2 'cannot decide a gate' perfkit diff --adjust --fail-on-regression old old
	refuses 2 'cannot decide a gate' perfkit diff --adjust --fail-on-unsure old old
}
