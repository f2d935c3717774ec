#!/usr/bin/env bats
# --precision, --until-sure and --bisect; tails, and counts of 0.
# shellcheck disable=SC2016 # for jq, and for the shells that compare starts

load helpers
load results

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	records 1 100 >fast
	records 1 120 >slow
	# cycle FILE VALUE...: prints a record with the next of these values.
	cat >cycle <<-'END'
		#!/bin/sh
		n=0
		[ ! -e "$1" ] || read -r n <"$1"
		echo $((n + 1)) >"$1"
		shift $((1 + n % ($# - 1)))
		exec sed "s/\"value\":100/\"value\":$1/" fast
	END
	chmod +x cycle
	wake='perfkit bench futex wake -t 2'
}

@test "--until-sure stops at the first look that settles every row" {
	expect 0 perfkit compare --until-sure 'cat fast' 'cat slow'
	prints ' 99% interval'
	prints ' 8 +worse$'
	lacks 'time limit'
	fits_commit_message
	expect 0 perfkit compare --until-sure --json 'cat fast' 'cat fast'
	# "same" must wait for the default time, in which many more pairs fit.
	holds '.limit_reached == false and .rows[0].verdict == "same" and .rows[0].n_old > 8'
}

@test "a later look has a wider interval, which report and diff repeat" {
	expect 0 perfkit compare --until-sure --json -o saved 'cat fast' './cycle n 95 110 111 112 113 114 115 116'
	holds '.rows[0].n_old == 16 and .rows[0].verdict == "worse" and .level == 0.006666667'
	judged=$(jq -c '[.level, .rows]' <<<"$output")
	expect 0 perfkit report --json saved
	[ "$(jq -c 'select(.kind == "comparison") | [.level, .rows]' <<<"$output")" = "$judged" ]
	expect 0 perfkit diff --json --labels old,new saved
	[ "$(jq -c '[.level, .rows]' <<<"$output")" = "$judged" ]
	jq -c '.pair.level = 0.5' saved >loose
	expect 1 perfkit diff --labels old,new loose
	[[ ${stderr:-} == *'its level is not'* ]]
}

@test "--precision runs until the interval is narrow enough" {
	expect 0 perfkit compare --precision 3 --json 'cat fast' './cycle n 146 154 148 152 150'
	holds '.limit_reached == false and (.rows[0] | .n_old == 64 and .high - .change <= 3 and .change - .low <= 3)'
}

@test "the time limit is reported in every format, and passes no bisection" {
	noisy=(--time 1ms 'cat fast' './cycle n 90 110')
	expect 0 perfkit compare --until-sure "${noisy[@]}"
	prints 'time limit was reached'
	refuses 0 'time limit was reached' perfkit compare --precision 1 -f simple "${noisy[@]}"
	refuses 125 'unsure in 1' perfkit compare --bisect --json "${noisy[@]}"
	holds '.limit_reached and .rows[0].n_old == 8'
}

@test "these options need two commands, and no --trials" {
	refuses 2 '--trials and --until-sure' perfkit compare --until-sure --trials 9 a b
	refuses 2 '--trials and --precision' perfkit time --precision 1 --trials 9 true true
	refuses 2 '--precision needs two' perfkit time --precision 1 true
	refuses 2 precision perfkit compare --precision 0 a b
}

@test "--bisect gives 1 for worse, 0 for a pass, and 125 for any doubt" {
	expect 1 perfkit compare --bisect 'cat fast' 'cat slow'
	expect 0 perfkit compare --bisect 'cat slow' 'cat fast'
	expect 0 perfkit compare --bisect 'cat fast' 'cat fast'
	records 2 100 '.params.threads = $i + 1' >both
	refuses 125 'no partner' perfkit compare --bisect 'cat both' 'cat fast'
	records 1 100 '.rounds = 499' >short
	refuses 125 'too few rounds' perfkit compare --bisect --metric wake,p99 'cat short' 'cat short'
	expect 125 perfkit compare --bisect -o /dev/full 'cat fast' 'cat fast'
	expect 125 sh -c 'perfkit compare --bisect "cat fast" "cat fast" >/dev/full'
	expect 143 perfkit compare --bisect 'cat fast' 'echo >>log; [ "$(wc -l <log)" -lt 8 ] || kill $PPID; cat fast'
}

@test "--bisect gives 128 for bad usage, wherever the fault is" {
	for command in compare time; do
		for line in '--nonsense --bisect a b' '--threshold x --bisect a b' '--bisect=1 a b' \
			'--bisect true' '--bisect --trials 9 a b' '--bisect a b --time'; do
			# shellcheck disable=SC2086 # several words
			expect 128 perfkit "$command" $line
		done
	done
	expect 128 perfkit time --bisect --metric nonsense true true
	refuses 128 'cannot open' perfkit time --bisect -o missing/saved true true
	refuses 128 'TMPDIR' env TMPDIR=missing perfkit compare --bisect a b
	refuses 128 'impossible' perfkit compare --bisect --turns --prepare a --prepare b a b
}

@test "--bisect gives 128 if the baseline fails, and 125 if only another side does" {
	for seed in 1 2 3 4; do
		expect 128 perfkit compare --bisect --seed $seed false false
		expect 125 perfkit compare --bisect --seed $seed 'cat fast' false
		expect 128 perfkit compare --bisect --seed $seed "$wake --nonsense" "$wake --nonsense"
		expect 125 perfkit compare --bisect --seed $seed "$wake" "$wake --nonsense"
		expect 128 perfkit time --bisect --seed $seed --warmup 0 false false
	done
	[[ ${stderr:-} == *'the baseline fails'* ]]
	expect 128 perfkit compare --bisect 'echo >>log; [ "$(wc -l <log)" -lt 3 ] && cat fast' 'cat fast'
	records 1 100 '.status = "skipped"' >skipped
	expect 128 perfkit compare --bisect 'cat skipped' 'cat fast'
	expect 125 perfkit compare --bisect 'cat fast' 'cat skipped'
	expect 128 perfkit time --bisect ./missing true
	expect 128 perfkit time --bisect false ./missing
	expect 125 perfkit time --bisect true ./missing
	for command in compare time; do
		expect 125 perfkit $command --bisect --prepare false 'cat fast' 'cat fast'
		expect 125 perfkit $command --bisect --prepare true --prepare false 'cat fast' 'cat fast'
		expect 128 perfkit $command --bisect --prepare false --prepare true 'cat fast' 'cat fast'
	done
}

@test "the bisection in gating-ci.md finds the slow commit, past a broken one" {
	command -v git >/dev/null || skip 'needs git'
	awk '/^```/ { on = /^```sh$/ && wanted; next } /^## / { wanted = /Finding the commit/ } on' \
		"$ROOT/Documentation/gating-ci.md" >bisection
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
	git init -q -b main project
	cd project
	printf '.PHONY: prog\nprog:\n\tcp source prog\n\tchmod +x prog\n' >Makefile
	count='count() { i=0; while [ $i -lt $1 ]; do i=$((i + 1)); done; }'
	# Good commits beat the first, since a busy machine may never say "same".
	for step in 'v1.0:count 4000' a:true broken:false b:true 'culprit:count 20000' 'c:count 20000'; do
		printf '#!/bin/sh\n%s\n%s # %s\n' "$count" "${step#*:}" "${step%%:*}" >source
		git add Makefile source
		git -c user.name=test -c user.email=test@example.org commit -qm "${step%%:*}"
		git tag "${step%%:*}"
	done
	expect 0 sh -e ../bisection
	prints "^$(git rev-parse culprit) is the first bad commit"
	[[ ${stderr:-} == *"'./prog' exited"* ]]
}

@test "compare lengthens trials for a tail, with or without turns" {
	for turns in --no-json --no-turns; do
		expect 0 perfkit compare $turns --trials 2 --metric wake,p90,p99 -o saved "$wake" "$wake"
		prints 'lengthened to 500 rounds'
		lacks 'too few rounds'
	done
	output=$(<saved)
	holds '.rounds == 500'
}

@test "the tail of a continuous benchmark counts samples, not collections" {
	timer='perfkit bench sched timer -i 100us'
	expect 0 perfkit compare --json --trials 1 --metric p99 -o saved "$timer" "$timer"
	holds '.tail_rounds == 500 and (.rows[0] | .change != null and (.rounds_needed | not))'
	jq -es 'length == 2 and all(.[]; .rounds < 500 and .metrics.latency.samples >= 500)' saved
	jq -c '.metrics.latency.samples = 499 | .rounds = 1000' saved >short
	expect 0 perfkit diff --json --metric p99 --labels old,new short
	holds '.rows[0].rounds_needed == 500'
}

@test "a command keeps its own length, and then its tail passes no gate" {
	refuses 1 'too few rounds' perfkit compare --fail-on-regression --trials 1 --metric p999 -o saved \
		"$wake --rounds 7" "$wake --rounds 7"
	prints '- +1 +too few rounds$'
	lacks lengthened
	fits_commit_message
	PERFKIT_BENCH_OPTS='--rounds 7 --repeat 1' expect 0 perfkit compare --json --trials 1 --metric p90 -o saved "$wake" "$wake"
	holds '.rows[0] | .rounds_needed == 50 and .verdict == "unsure" and .change == null'
	output=$(<saved)
	holds '.rounds == 7'
}

@test "diff pools the histograms of an invocation for a tail" {
	tail='.rounds = 100 | .invocation = "\($value)-\($i % 4)" | .metrics.wake.histogram = [[64, 98], [$value, 2]] |
		.metrics.wake.p999 = $value'
	records 20 128 "$tail" >old
	records 20 256 "$tail" >new
	refuses 3 regression perfkit diff --json --fail-on-regression --metric p99 old new
	holds '.rows[0] | .pooled and .n_old == 4 and .change == 100'
	refuses 1 'each trial needs 5000' perfkit diff --fail-on-regression --metric p999 old new
}

@test "a count that leaves or reaches 0 gets a verdict" {
	records 8 0 '.metrics.wake.unit = "count"' >none
	records 8 3 '.metrics.wake.unit = "count"' >some
	expect 0 perfkit diff --fail-on-unsure some none
	prints ' -100% .* better$'
	refuses 3 regression perfkit diff --fail-on-regression none some
	prints ' \+3[.0-9]* +- +8 +worse$'
	expect 0 perfkit diff --fail-on-unsure none none
}
