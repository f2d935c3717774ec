#!/usr/bin/env bats
# compare checks its short pairs against a long one, and may run past its time.
# shellcheck disable=SC2016 # for jq, and for the shells that compare starts

load helpers
load results

# ./side SHORT LONG stands in for a benchmark whose figure depends on how long it lives.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	records 1 100 '.detail = {pid: 1, default_time: 3e8} | .elapsed = 5e6' >record
	cat >side <<-'END'
		#!/bin/sh
		echo "$PERFKIT_BENCH_OPTS" >>asked
		case $PERFKIT_BENCH_OPTS in
		*'--repeat 1'*) exec sed "s/\"value\":100/\"value\":$1/" record ;;
		esac
		exec sed "s/\"value\":100/\"value\":$2/; s/\"elapsed\":5000000/\"elapsed\":300000000/" record
	END
	chmod +x side
}

@test "one pair lives as long as the benchmark would, and counts if it agrees" {
	expect 0 perfkit compare --json --trials 8 -o saved './side 100 200' './side 110 220'
	holds '.longest_life == 3e8 and .why_longer == null and (.rows[0] | .n_old == 8 and (.change - 10 | fabs) < 1e-3)'
	[ "$(grep -cx -- '--time 300ms' asked)" -eq 2 ]
	jq -es 'all(.pair.long | not)' saved
}

@test "a cost that only long-lived processes meet decides, live and saved" {
	for figures in '100 120:20:worse' '120 90:-10:better'; do
		IFS=: read -r new change verdict <<<"$figures"
		rm -f saved
		expect 0 perfkit compare --json --trials 8 -o saved './side 100 100' "./side $new"
		holds "(.why_longer | test(\"lived long\")) and
			(.rows[0] | .n_old >= 6 and .verdict == \"$verdict\" and (.change - $change | fabs) < 1e-3)"
		rows=$(jq -c .rows <<<"$output")
		[ "$(perfkit report --json saved | jq -c '.rows // empty')" = "$rows" ]
		[ "$(perfkit diff --json --labels old,new saved | jq -c .rows)" = "$rows" ]
	done
}

@test "so does a cost in few rounds, which moves only the mean" {
	sed -i 's/"value":100/"value":50,"mean":100/' record
	sed -i 's/value/mean/g' side
	expect 3 perfkit compare --json --fail-on-regression --trials 8 './side 100 100' './side 100 120'
	holds '[.rows[] | [.metric, .verdict]] == [["wake", "same"], ["wake.mean", "worse"]]'
}

@test "a skipped trial does not blind the check" {
	fourth='echo >>log; [ "$(wc -l <log)" -ne 4 ] || exec jq -c ".status = \"skipped\"" record'
	expect 3 perfkit compare --no-turns --fail-on-regression --trials 8 './side 100 100' "$fourth; ./side 100 120"
}

@test "nor does a percentile, whose check has the rounds that fill its time" {
	cat >tailed <<-'END'
		#!/bin/sh
		rounds=${PERFKIT_BENCH_OPTS#--rounds }
		rounds=${rounds%% *}
		echo "$rounds" >>asked
		[ "$rounds" -gt 500 ] || set -- 100
		exec sed "s/\"value\":100/\"value\":$1/; s/\"rounds\":500/\"rounds\":$rounds/" record
	END
	chmod +x tailed
	records 1 100 '.detail = {pid: 1, default_time: 3e8} | .elapsed = 5e6 | .rounds = 500' >record
	expect 3 perfkit compare --no-turns --fail-on-regression --metric wake,p99 --trials 8 './tailed 100' './tailed 120'
	prints 'lengthened to 500 rounds'
	[ "$(sort -nu asked | xargs)" = '500 30000' ]
}

@test "a percentile that scatters widely may do so in the checks too" {
	records 1 100 '.detail = {pid: 1, default_time: 3e8} | .elapsed = 5e6 | .rounds = 500' >record
	scatter='echo >>log; sed "s/\"p99\":900/\"p99\":$(echo 600 1300 900 700 1200 1000 1200 1200 |
		cut -d" " -f"$(wc -l <log)")/" record'
	expect 0 perfkit compare --json --no-turns --metric p99 --trials 8 'cat record' "$scatter"
	holds '.why_longer == null and .rows[0].n_old == 8 and .rows[0].new == 1100'
}

@test "no stopping rule ends a run before the check" {
	expect 1 perfkit compare --bisect './side 100 100' './side 100 120'
	expect 0 perfkit compare --bisect './side 100 100' './side 120 90'
	prints 'better$'
}

@test "a run that ends between the checks and the long pairs leaves no void verdict" {
	for case in 'kill $PPID; sleep 9:143' 'exit 7:1'; do
		rm -f saved asked
		third='[ "$(grep -scx -- "--time 300ms" asked)" != 4 ] || { '"${case%:*}; }"
		run --separate-stderr perfkit compare --json --trials 8 -o saved "$third; ./side 100 100" "$third; ./side 100 120"
		[ "$status" -eq "${case#*:}" ]
		lacks '"same"'
		refuses 1 'too few trials' perfkit diff --json --fail-on-regression --labels old,new saved
		holds '.rows[0] | .n_old == 1 and .verdict == "unsure" and (.change - 20 | fabs) < 1e-3'
	done
}

@test "a check that is off only once is noise" {
	once='if [ "${PERFKIT_BENCH_OPTS#*repeat}" = "$PERFKIT_BENCH_OPTS" ] && mkdir once 2>/dev/null
		then ./side 0 104; else ./side 100 100; fi'
	expect 0 perfkit compare --json --trials 20 './side 100 100' "$once"
	holds '.why_longer == null and .rows[0].n_old == 20 and .rows[0].verdict == "same"'
	[ "$(grep -cx -- '--time 300ms' asked)" -eq 4 ]
}

@test "an explicit --time stays the limit, and the short pairs then pass no gate" {
	slow='case $PERFKIT_BENCH_OPTS in *repeat*) ;; *) sleep 0.4 ;; esac; ./side 100 120'
	run perfkit compare --json --time 1s --fail-on-regression './side 100 100' "$slow"
	output=$(grep '^{' <<<"$output")
	[ "$status" -eq 1 ]
	holds '.rows[0] | .verdict == "unsure" and .n_old < 6 and (.change - 20 | fabs) < 1e-3'
}

@test "throughput under --load goes straight to long pairs, and latency does not" {
	for case in 'syscall basic:true' 'futex latency:null'; do
		rm -f saved
		expect 0 perfkit compare --time 200ms -o saved "perfkit bench ${case%:*}" "perfkit bench ${case%:*} --load 1"
		jq -es "map(select(.pair.index == 1) | .pair.long) == [${case#*:}, ${case#*:}]" saved
	done
}

@test "a thread that works outside its side's turns is seen, whoever started it" {
	ldd "$PERFKIT" >/dev/null 2>&1 || skip 'needs a dynamic build'
	gcc -D_GNU_SOURCE -shared -fPIC -o turns.so "$BATS_TEST_DIRNAME/turns-preload.c"
	side='perfkit bench syscall basic --time 60ms'
	expect 0 perfkit compare --json --trials 6 -o saved "$side" \
		"LD_PRELOAD=$PWD/turns.so THREAD=1 ASAN_OPTIONS=verify_asan_link_order=0 $side"
	holds '.why_longer == "new used the CPU outside its turns" and (.rows[0].turns | not)'
	jq -es 'map(select(.pair.long)) | length >= 12 and all(.turns | not)' saved
}
