#!/usr/bin/env bats
# perfkit compare, and saving records.
# shellcheck disable=SC2016 # for jq, and for the shells that compare starts

load helpers
load results

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir tmp
	export TMPDIR=$PWD/tmp
	records 1 100 >fast
	records 1 120 '.params.threads = 2' >slow
}

# gone FILE: the process whose id it holds has ended.
gone() {
	! grep -qs '^State:.[^Z]' "/proc/$(<"$1")/status"
}

@test "real benchmarks are paired, saved, and reported again with the same verdict" {
	# With a length of their own, no long pairs can be added.
	expect 0 env PATH=/usr/bin:/bin PERFKIT_BENCH_OPTS='--time 5ms' "$PERFKIT" compare --json --trials 6 --threshold 7 -o saved \
		'perfkit bench futex wake -t 2' 'cd / && perfkit bench futex wake -t 3'
	holds '.interleaved and (.rows | length) == 1 and (.rows[0] |
		.n_old == 6 and .params.threads == 2 and .new_params.threads == 3 and (.provisional | not))'
	rows=$(jq -c '[.threshold, .rows]' <<<"$output")
	output=$(<saved)
	all_hold '[.[].pair | [.index, .side]] | sort == [range(6) | [., 0], [., 1]]'
	expect 0 perfkit report --json saved
	[ "$(jq -c 'select(.kind == "comparison") | [.threshold, .rows]' <<<"$output")" = "$rows" ]
	[ -z "$(ls tmp)" ]
}

@test "records come from the file, or else from among other text on stdout" {
	refuses 3 regression perfkit compare --trials 6 --fail-on-regression \
		'cat slow; cat fast >>"$PERFKIT_RECORDS"' 'echo "{ hello"; cat slow; echo bye'
	prints '1->2 +100.0 ns +120.0 ns +\+20.0% .* 6 +worse$'
	fits_commit_message
}

@test "several records are matched by params, with enough pairs for every row" {
	records 10 100 '.params.threads = $i' >old
	records 11 150 '.params.threads = 10 - $i' >new
	expect 0 perfkit compare --json --time 1ms 'cat old' 'cat new'
	holds '(.rows | length) == 10 and all(.rows[]; .n_old == 9 and .verdict == "worse" and .params == .new_params)
		and .unmatched[0].params.threads == 10'
	records 1 100 '.metrics.wake.unit = "B/s"' >bytes
	refuses 1 'the units differ' perfkit compare 'cat fast' 'cat bytes'
}

@test "two sweeps may differ in an option that neither sweeps" {
	records 3 100 '.params.threads = $i' >old
	records 3 150 '.params.threads = 3 - $i | .params.shared = true' >new
	refuses 3 regression perfkit compare --fail-on-regression --time 1ms -o saved 'cat old' 'cat new'
	expect 0 perfkit report --json saved
	output=$(jq -c 'select(.kind == "comparison")' <<<"$output")
	holds '[.rows[] | [.params.threads, .new_params.threads, .new_params.shared, .verdict]] ==
		[[1, 1, true, "worse"], [2, 2, true, "worse"]] and [.unmatched[].params.threads] == [0, 3]'
	expect 0 perfkit report saved
	prints '^old: .*, cat old$'
	prints '^ +shared=(-|false)->true$'
	prints '^ +threads +old +new +change'
	records 1 100 '.params.threads = 7' >other
	refuses 1 'nothing to compare' perfkit compare --time 1ms 'cat old' 'cat other'
	refuses 1 'nothing to compare' perfkit diff old new
}

@test "a report lists the baseline first, whichever side ran first" {
	records 3 100 '.invocation = "one" | .pair = {index: 0, side: (2 - $i), name: "s\(2 - $i)"}' >saved
	expect 0 perfkit report --summary --json saved
	all_hold 'map(.series) == ["s0", "s1", "s2"]'
}

@test "a drifting machine makes no difference" {
	echo 1000 >level
	drift='level=$(($(cat level) + 50)); echo $level >level; sed "s/\"value\":100/\"value\":$level/" fast'
	expect 0 perfkit compare --json --seed 1 --trials 30 "$drift" "$drift"
	holds '.rows[0] | .p > 0.05 and .verdict != "better" and .verdict != "worse"'
}

@test "the order is random, a seed repeats it, and each side has its --prepare" {
	for try in 1:5 2:5 3:6; do
		log=log${try%:*}
		expect 0 perfkit compare --trials 20 --seed "${try#*:}" --name x --name y \
			--prepare "printf a >>$log" --prepare "printf b >>$log" \
			"printf A >>$log; cat fast" "printf B >>$log; cat fast"
	done
	prints '^ +x +y +change'
	grep -Eqx '(aAbB|bBaA){20}' log1
	[ "$(fold -w4 log1 | sort -u | wc -l)" -eq 2 ]
	cmp log1 log2
	[ "$(<log1)" != "$(<log3)" ]
}

@test "commands are asked for short runs, unless the user gave a length" {
	show='echo "$PERFKIT_BENCH_OPTS" >seen; cat fast'
	expect 0 env PERFKIT_BENCH_OPTS='--cpus 0' perfkit compare --trials 1 "$show" "$show"
	grep -Eqx -- '--time [0-9]+ms --repeat 1 --cpus 0' seen
	wake='perfkit bench futex wake -t 2'
	expect 0 env PERFKIT_BENCH_OPTS='-r 2' perfkit compare --trials 1 -o saved "$wake" "$wake -r 3"
	output=$(<saved)
	holds '(.metrics.wake.runs | length) == 2 + .pair.side'
	expect 0 env PERFKIT_BENCH_OPTS='--rounds=5' perfkit compare --trials 1 "$show" "$show"
	[ "$(<seen)" = --rounds=5 ]
}

@test "a command that fails, hangs or yields nothing ends it, and leaves no child" {
	expect 1 perfkit compare 'cat fast' 'echo the cause >&2; exit 7'
	[[ ${stderr:-} == *'exited with status 7'*$'\n  the cause' && -z $output ]]
	refuses 1 'with --json under sudo, ssh' perfkit compare 'cat fast' true
	refuses 1 "'false' exited" perfkit compare --prepare false 'cat fast' 'cat fast'
	hang='trap "" TERM; sleep 300 & echo $! >pid; wait'
	refuses 1 'timed out after 2s' perfkit compare --timeout 2s "$hang" "$hang"
	eventually gone pid
	[ -z "$(ls tmp)" ]
}

@test "a daemon of --setup lives through the trials and no longer; a child from before is left alone" {
	[ -e /proc/thread-self/children ] || skip 'the kernel does not list children'
	cat >daemon <<-'END'
		trap 'echo >asked' TERM
		sleep 300 &
		echo $! >worker
		echo $$ >pid
		while :; do wait; done
	END
	start='[ -e pid ] || setsid sh daemon >/dev/null 2>&1 & until [ -s pid ]; do sleep 0.01; done'
	alive='kill -0 $(cat pid) && cat fast'
	expect 0 sh -c 'sleep 300 >/dev/null 2>&1 3>&- & echo $! >elder; exec "$@"' sh \
		perfkit compare --trials 3 --setup "$start" "$alive" "$alive"
	run gone elder
	kill "$(<elder)"
	[ "$status" -eq 1 ]
	[ -e asked ]
	gone pid
	gone worker
}

@test "an interrupt reports the complete pairs" {
	step='echo >>count; [ $(wc -l <count) -lt 16 ] || { sleep 300 & echo $! >pid; kill -TERM $PPID; wait; }'
	expect 143 perfkit compare --json --trials 100 "$step; cat fast" "$step; cat slow"
	holds '.interrupted and .rows[0].n_old == 7 and .rows[0].n_new == 7'
	eventually gone pid
	[ -z "$(ls tmp)" ]
}

@test "bad usage" {
	refuses 2 '2 to 64 commands' perfkit compare true
	refuses 2 'give one' perfkit compare --trials 5 --time 1s true true
	refuses 2 'one for each' perfkit compare --name a true true
	refuses 2 'of its own' perfkit compare --name a --name a true true
	refuses 2 'one for each' perfkit compare --prepare a --prepare b true true true
}

@test "-o: refused before measuring, and a full disk still gives the result" {
	refuses 1 'cannot open' perfkit compare -o absent/file 'touch ran' 'touch ran'
	[ ! -e ran ]
	refuses 1 'No space left' perfkit compare --trials 6 -o /dev/full 'cat fast' 'cat slow'
	prints worse
	refuses 1 'No space left' perfkit bench --json --time 10ms --trials 4 -o /dev/full futex wake -t 2
	holds '.status == "ok"'
}

@test "-o: a torn last line does not swallow the next record" {
	printf '{"format": 1, "ki' >saved
	expect 0 perfkit bench --time 10ms -o saved futex wake -t 2
	refuses 0 'saved:1: damaged' perfkit report --json saved
	holds '.benchmark == "futex/wake"'
}
