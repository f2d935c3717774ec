#!/usr/bin/env bats
# Suites and sweeps of perfkit bench, and the tables that sum results up.
# shellcheck disable=SC2016 # the variables in single quotes are jq's

load helpers
load results

QUICK=(--time 1ms -r 1)

# on_terminal COLUMNS COMMAND: sets $output to what stays on the screen.
on_terminal() {
	expect 0 env TERM=xterm NO_COLOR=1 LC_ALL=C SHELL=/bin/sh script -qec "stty cols $1; $2" /dev/null
	RAW=$output
	output=$(sed 's/.*\x1b\[K//; s/\r//g' <<<"$output")
}

# sixteen VALUE [FILTER]: eight invocations of four benchmarks, at four counts.
sixteen() {
	records 128 "$1" ".benchmark = \"futex/\" + [\"wake\", \"requeue\", \"latency\", \"wake-parallel\"][\$i % 4] |
		.params.threads = [1, 2, 4, 8][(\$i / 4 | floor) % 4] | ${2:-.}"
}

# locks COUNT: that many locks at 1, 2 and 4 threads. Lock N takes N us a thread.
locks() {
	records $((3 * $1)) 1 ".params = {lock: \"lock\(\$i / 3 | floor + 1)\", threads: [1, 2, 4][\$i % 3]} |
		.metrics.wake.value = 1000 * .params.threads * (\$i / 3 | floor + 1)"
}

@test "an option goes to the members that have it" {
	expect 0 perfkit bench "${QUICK[@]}" futex requeue,pingpong,hash -t 2,3 --nrequeue 2 -S -f json
	all_hold '[.[] | [.benchmark[6:], .params.threads, .params.nrequeue, .params.shared]] == [
		["requeue", 2, 2, true], ["requeue", 3, 2, true], ["pingpong", null, null, true],
		["hash", 2, null, true], ["hash", 3, null, true]]'
	# -f and -r are hash's --futexes and --runtime only when it runs alone.
	expect 0 perfkit bench --time 2ms futex all -t 3 -r 2 -f json --futexes 5
	all_hold '.[0] | .benchmark == "futex/hash" and .params.futexes == 5 and .params.threads == 3'
	all_hold '.[1].metrics.wake.runs | length == 2'
}

@test "benchmarks go by the names in records, and collections can be listed" {
	expect 0 perfkit bench futex/hash -t 2 -f 5 --time 1ms --repeat 1 --json
	all_hold '[.[] | [.benchmark, .params.futexes]] == [["futex/hash", 5]]'
	expect 0 perfkit bench "${QUICK[@]}" futex/wake,syscall,epoll/all,syscall/basic --threads 2 --json
	all_hold '[.[].benchmark] == ["futex/wake", "syscall/basic", "syscall/getpgid", "syscall/fork",
		"syscall/execve", "epoll/wait", "epoll/ctl"] and .[0].params.threads == 2'
	refuses 2 "unknown benchmark 'wak' in futex; did you mean 'wake'" perfkit bench futex/wak
	refuses 2 "Unknown collection: 'futx'; did you mean 'futex'" perfkit bench syscall,futx/wake
	refuses 2 "Unknown collection: ''" perfkit bench syscall,
	expect 0 perfkit --complete bench syscall,futex/wai
	[[ $output == syscall,futex/waitv$'\t'* ]]
}

@test "a suite is checked whole before anything runs" {
	refuses 2 "unknown option '--nrequeue'" perfkit bench futex wake,hash --nrequeue 2
	refuses 2 '-w is --nwakes in futex/wake but --nwakers in futex/wake-parallel' perfkit bench futex all -w2
	refuses 2 '-t is --thread in sched/messaging' perfkit bench all -t 2
	refuses 2 "futex/waitv: invalid value '500'" perfkit bench futex all --futexes 500
	[ -z "$output" ]
	refuses 2 "did you mean 'hash'" perfkit bench futex wake,hsh
	refuses 2 'none of these has rounds' perfkit bench futex hash,lock-pi --rounds 2
	ln -s "$PERFKIT" perf
	expect 2 ./perf bench futex all -t 2
}

@test "lists and their options are completed" {
	expect 0 perfkit --complete bench futex wake,req
	prints '^wake,requeue'
	expect 0 perfkit --complete bench futex wake,requeue --nreq
	prints '^--nrequeue'
}

@test "on a terminal a suite has one bar, and leaves one table" {
	on_terminal 60 'perfkit bench --time 1ms -r 1 futex wake,requeue -t 1,2'
	grep -qE '[=.]{10} futex/wake, 1 of 4: ' <<<"$RAW"
	[ "$(grep -c 'benchmark  *threads  *figure' <<<"$output")" -eq 1 ]
	[ "$(grep -cE '^  futex/(wake|requeue) +[12] +[0-9.]+ [num]?s ' <<<"$output")" -eq 4 ]
	lacks 'Wokeup|Running|.{61}'
}

@test "through a pipe the result lines stay and the table is a comment, except as perf" {
	expect 0 perfkit bench "${QUICK[@]}" futex wake,requeue -t 1,2
	[ "$(grep -cE '^(Wokeup|Requeued) ' <<<"$output")" -eq 4 ]
	[ "$(grep -cE '^# futex/(wake|requeue) +[12] ' <<<"$output")" -eq 4 ]
	expect 0 perfkit bench "${QUICK[@]}" -f simple futex wake,requeue -t 1,2
	lacks 'figure'
	ln -s "$PERFKIT" perf
	expect 0 ./perf bench -r 1 futex wake -t 1,2
	[[ $(tail -n 1 <<<"$output") == 'Wokeup 2 of 2 '* ]]
}

@test "bench -o says how many trials its rows need, and that many are enough" {
	expect 0 perfkit bench "${QUICK[@]}" --trials 5 -o few.jsonl syscall basic,getpgid
	[ -z "${stderr:-}" ]
	expect 0 perfkit bench "${QUICK[@]}" -o one.jsonl futex wake,requeue -t 1..8:1
	[[ ${stderr:-} == 'perfkit: for a verdict, diff needs at least 4 trials a side'* ]]
	sixteen 1000 '.invocation = "a"' | head -n 96 >old.jsonl
	sixteen 1500 '.invocation = "b"' | head -n 96 >new.jsonl
	expect 0 perfkit diff --json old.jsonl new.jsonl
	holds '[.rows[].verdict] == [range(16) | "worse"]'
}

@test "a sweep over a choice and a number has a column and a line for each choice" {
	locks 7 >locks.jsonl
	on_terminal 80 'perfkit report locks.jsonl'
	prints '^ *threads +lock1 +lock2 .* lock7$'
	prints '^ *4  4.000 us  8.000 us .* 28.00 us$'
	prints ' A lock1  B lock2 '
	prints ' G lock7'
	prints '^ *28.00 us \|.*G$'
	on_terminal 60 'perfkit report locks.jsonl'
	[ "$(grep -c '^ *threads  *lock' <<<"$output")" -eq 2 ]
	lacks '.{61}'
	expect 0 perfkit report -f markdown locks.jsonl
	prints '^\| 2 \| 2.000 us \| 4.000 us \|'
	expect 0 perfkit report --html - locks.jsonl
	prints '>lock1</th><th[^>]*>lock2</th>'
	expect 0 perfkit bench "${QUICK[@]}" cache atomic --op add,cas -t 1,2
	prints '^# threads +add +cas$'
}

@test "sixteen rows for a commit take a line each, with only the params that matter" {
	sixteen 1000 '.params.shared = true' >6.12.0-rc1-baseline.jsonl
	sixteen 250 '.params.shared = true | .machine.kernel = "6.2"' >6.12.0-rc1-patched.jsonl
	on_terminal 40 'perfkit diff -f commit 6.12.0-rc1-baseline.jsonl 6.12.0-rc1-patched.jsonl'
	fits_commit_message
	[ "$(wc -l <<<"$output")" -le 30 ]
	[ "$(grep -cE '^futex/[a-z-]+ threads=[1248] .* -75.0% \[-75.1, -74.9\] better$' <<<"$output")" -eq 16 ]
	prints 'with shared \(lower is better\)'
	prints '^6.12.0-rc1-patched: Linux 6.2$'
	lacks 'buckets|pin=|true'
	diffed=$output
	expect 0 perfkit report -f commit 6.12.0-rc1-baseline.jsonl 6.12.0-rc1-patched.jsonl
	[ "$output" = "${diffed/perfkit diff/perfkit report}" ]
}

@test "a commit message keeps every row and its width, whatever the records hold" {
	odd='.benchmark = "#\($i % 2) é" + "x" * 200 | .params = {"---": ("y" * 100)} | .metrics.wake.unit = "z" * 60'
	for side in 1 2 3 4 5 6 7 8 9; do
		records 20 "${side}000" "$odd" >"$side.jsonl"
	done
	expect 0 perfkit diff -f commit 1.jsonl 2.jsonl
	fits_commit_message
	[ "$(grep -c worse <<<"$output")" -eq 2 ]
	expect 0 perfkit diff -f commit {1..9}.jsonl
	fits_commit_message
	[ "$(grep -c worse <<<"$output")" -eq 16 ]
	expect 0 perfkit report -f commit 1.jsonl
	fits_commit_message
	[ "$(grep -c 'benchmark=#' <<<"$output")" -eq 2 ]
}

@test "a commit message says what ran, where, and which way is better, in plain words" {
	machine='.machine += {hypervisor: "KVM", cpus: "1", online: "0-3"}'
	records 1 1000 "$machine" >old.jsonl
	records 1 3000 "$machine"' | .warnings = [{code: "no_count", text: "it is odd; try again"}]' >new.jsonl
	expect 0 perfkit compare -f commit --trials 6 --name unpatched --name with-patch 'cat old.jsonl' 'cat new.jsonl'
	fits_commit_message
	prints '^Linux 6.1 on Some CPU \(KVM virtual machine\), 1 of 4 CPUs\.$'
	prints '^unpatched: cat old.jsonl$'
	prints '^made/up: wake \(lower is better\):$'
	prints '^ +unpatched +with-patch +change +95% interval'
	prints '^ +1.000 us +3.000 us +\+200% +\[\+200, \+200\] +worse +\(3.0x\)$'
	[[ ${lines[*]} == *'Medians of 6 interleaved measurements'*'Warning: it is odd.'* ]]
	lacks 'no_count'
	expect 0 perfkit time -f commit --trials 2 --together true true
	prints '^CPU time of one run \(lower is better\):$'
	lacks 'together=|interval'
	expect 0 perfkit time -f commit --trials 2 true
	fits_commit_message
	prints '^ *command +time +[0-9.]+ [mu]?s '
	[[ ${lines[*]} == *'max_rss: Peak resident memory. Lower is better.'* ]]
}

# Prints the commands that end a commit message, indented as git log would.
repeating_commands() {
	sed '1,/repeat:$/d; s/^/    /' <<<"$1"
}

# shellcheck disable=SC2016 # these are for other shells
@test "the command that ends a commit message can be pasted, and does the same" {
	long='printf "%s|" one two\ words "it'\''s  here!" '\''a  "b'\'' $? and quite a few more >>log'
	odd=$'printf \'%s|\' é\\\\ >>log\n'
	expect 0 perfkit time -f commit --trials 1 --seed 1 --name 'a b' --name "it's" "$long" "$odd"
	fits_commit_message
	prints '^a b: command 1 below$'
	mv log first
	repeating_commands "$output" >again
	expect 0 bash -H again
	cmp first log
	grep -qF "one|two words|it's  here!|a  \"b|0|" log
	prints "^it's: "
}

@test "a diff for a commit gives the commands that measured each side" {
	for side in old new; do
		HOME=$PWD perfkit bench "${QUICK[@]}" -o "$PWD/$side" --tag api_token=hunter2 syscall basic >/dev/null
	done
	expect 0 perfkit diff -f commit old new
	prints '^syscall/basic: .*\(lower is better\):$'
	lacks "hunter2|$PWD"
	repeating_commands "$output" >again
	rm old new
	expect 0 env HOME="$PWD" bash again
	prints '^  perfkit diff -f commit old new$'
}

@test "three or more sides keep their names and are ranked, and close ones share a rank" {
	for side in slow=3000 base=2000 twin=2001 fast=1000; do
		records 8 "${side#*=}" ".label = \"${side%=*}\""
	done >all.jsonl
	ranks() {
		grep -oE '[1-4][. |]+(slow|base|twin|fast)' <<<"$output" | tr -d '. |' | xargs
	}
	for format in default markdown commit; do
		expect 0 perfkit diff -f "$format" --labels base,slow,twin,fast all.jsonl
		[ "$(ranks)" = '1fast 2base 2twin 4slow' ]
		prints 'slow.*3.001 us.*\+50.0%.*\+50.0, \+50.[01].*worse'
		prints 'base.*2.001 us.*baseline'
		lacks 'new1'
	done
	jq -c '.metrics.wake.better = "higher"' all.jsonl >rates.jsonl
	expect 0 perfkit diff --labels base,slow,twin,fast rates.jsonl
	[ "$(ranks)" = '1slow 2twin 2base 4fast' ]
}

@test "notes explain a row that seems not to add up, and only such a row" {
	records 8 1000 >old.jsonl
	records 8 1100 >new.jsonl
	expect 0 perfkit diff old.jsonl new.jsonl
	lacks 'ratio|exclude'
	perfkit diff --json old.jsonl new.jsonl >saved.jsonl
	explains() {
		jq -c "$1" saved.jsonl >changed.jsonl
		expect 0 perfkit report -f markdown changed.jsonl
		prints "$2"
	}
	explains '.rows[0].change = 5' 'can differ from the ratio of the medians'
	explains '.rows[0] += {verdict: "unsure", p: 0.2} | .rows += .rows' 'among 2 rows that may be chance'
	explains '.rows[0].verdict = "unsure" | .threshold = 10.01' 'perhaps too small to matter'
}

@test "-f commit gives a long name a line of its own, and both ends of an interval" {
	# shellcheck disable=SC2016 # jq's variable
	name='.params = {engine: "an-implementation-of-a-rather-\($i % 3 * 111)-long-named-hash-table-thing-with-more"}'
	records 24 1000 "$name" >old
	records 24 1255 "$name" >new
	expect 0 perfkit diff -f commit old new
	for size in 0 111 222; do
		prints "^engine=.*-$size-.*-$"
	done
	[ "$(grep -cF '+25.5% [+25.4, +25.6] worse' <<<"$output")" -eq 3 ]
	fits_commit_message
}
