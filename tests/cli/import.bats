#!/usr/bin/env bats
# Other tools' results in diff, report and compare.
# Real samples are not part of the project: PERFKIT_RESULTS names their folder.
# shellcheck disable=SC2016 # jq's variables

load helpers
load logs
load results

# converts COMMAND...: leaves the records of its output in $output.
converts() {
	"$@" >log
	expect 0 perfkit report --json log
	[ -z "$stderr" ]
}

@test "Go: names, params, units and directions" {
	converts go_log 100
	all_hold 'length == 16 and (map(.invocation) | unique | length) == 1 and (.[0] |
		.benchmark == "Encode/fast" and .params == {pkg: "example.org/codec", gomaxprocs: 8, size: 64}
		and .machine.cpu_name == "Made-up 9000" and .headline == "time" and (.metrics | map_values([.value, .unit, .better])) ==
		{time: [100, "ns", "lower"], bandwidth: [2500000, "B/s", "higher"], "B/op": [16, "B", "lower"], "allocs/op": [2, "count", "lower"]})'
	converts printf '%s\n' 'BenchmarkA/v=1.10' 'BenchmarkA/v=1.10 1 3 hits 4 misses' 'Unit hits assume=exact better=higher' \
		'Benchmarking is 1 2 fun' 'Benchmark 1: gzip' '    BenchmarkA: a_test.go:9: hello'
	all_hold 'length == 1 and (.[0] | .params.v == "1.10" and (.metrics | map(.better)) == ["higher", null])'
}

@test "Go: one run is provisional, appended runs are not, and packages stay apart" {
	{ go_log 100 && go_log 900 other; } >old
	{ go_log 110 && go_log 900 other; } >new
	expect 3 perfkit diff --json --fail-on-regression old new
	holds '[.rows[].verdict] == ["worse", "same", "same", "same"] and all(.rows[]; .provisional and .n_old == 8)'
	for i in 1 2 3 4 5 6; do go_log "10$i"; done >old
	expect 0 perfkit diff --json old old
	holds '.rows[0] | .basis == "invocations" and .n_old == 6'
}

@test "perfkit's own -f go matches the records that it came from" {
	for benchmark in 'futex wake -t 2' 'futex hash -t 1' 'sched pipe' 'mem memcpy' 'cache latency -s 4KB'; do
		# shellcheck disable=SC2086 # several words
		perfkit bench --time 2ms --label mine -o saved $benchmark >/dev/null
	done
	perfkit report -f go saved >go.txt
	kept='[.benchmark, .workload, .label, .headline, (.params | del(.[] | nulls)), (.metrics | map_values([.value, .unit, .better])), .metrics[.headline].p99]'
	diff <(jq -cS "$kept" saved) <(perfkit report --json go.txt | jq -cS "$kept")
}

@test "hyperfine: several commands are sides, and meet themselves across files" {
	hyperfine_json 'gzip -1=0.02' 'gzip -4=0.03' >old
	hyperfine_json 'gzip -1=0.02' 'gzip -4=0.06' >new
	expect 0 perfkit diff --json old
	holds '.rows | length == 1 and (.[0] | .old_name == "gzip -1" and .new_name == "gzip -4" and .change == 50 and .provisional)'
	expect 0 perfkit diff --json --labels 'gzip -4,gzip -1' old
	holds '.rows[0].verdict == "better"'
	expect 0 perfkit diff --json old new
	holds '[.rows[] | [.params.command, .change]] == [["gzip -1", 0], ["gzip -4", 100]]'
	[ -z "$stderr" ]
	expect 0 perfkit report old new
	prints 'gzip -4 \(old\) +30\.1'
	prints 'gzip -4 \(new\) +60\.2'
	perfkit report --json old >converted
	expect 3 perfkit diff --fail-on-regression converted

	hyperfine_json ./old=1 >old
	hyperfine_json ./new=2 >new
	expect 3 perfkit diff --fail-on-regression old new
	refuses 2 'two files' perfkit diff old
	printf %s "$(jq -c . old)" "$(jq -c . new)" >joined
	expect 3 perfkit diff --fail-on-regression joined
}

@test "hyperfine: a scan's values are params" {
	hyperfine_json 'a1 -1=1' 'b -1=2' 'a1 -2=3' 'b -2=6' | jq '.results[] |= (.parameters.level = .command[-1:])' >scan
	expect 0 perfkit diff --json scan
	holds '[.rows[] | [.old_name, .params, .change]] == [["a1 -{level}", {level: 1}, 100], ["a1 -{level}", {level: 2}, 100]]'
}

@test "Google Benchmark: repetitions are trials, and aggregates are not" {
	converts google_json 2
	all_hold 'length == 7 and (.[0] | .benchmark == "BM_Copy<std::string>/64" and .params == {threads: 2}
		and .time == "2026-01-02T02:04:05Z" and (.metrics | map_values(.value)) == {time: 2000, cpu: 1000, bandwidth: 5e9, misses: 3})
		and (.[6] | .status == "skipped" and .reason == "failed: no file" and .metrics == {})'
	lacks secret
	converts sed '/"iteration"/s/iteration/aggregate/' <(google_json 2)
	holds '.status == "skipped" and (.reason | test("only aggregates"))'
}

@test "perf bench: figures and params" {
	converts perf_wake 0.0500
	holds '.metrics.wake.value == 50000 and (.params | .threads == 4 and .nwakes == 2 and .shared and .classic)'
	converts cat <(perf_wake 1) <(echo 'Futex hashing: 16 hash buckets')
	holds '.params.buckets == 16'
	converts perf_others
	all_hold 'map(.metrics[.headline].value) == [2147483648, 3072, 400, 250, 4e9, 5e9] and .[1].params.size == 4096
		and .[2].metrics.mod.value == 200 and .[4].params.options == "-p 1 -P 8" and (map(.invocation) | unique | length) == 4'
}

@test "perf bench matches --classic records, and no others" {
	for benchmark in 'futex wake -t 2 -S' 'futex wake-parallel -t 2 -w 1' 'futex requeue -t 2 -q 2' 'futex hash -t 1 -f 8' \
		'futex lock-pi -t 1' 'epoll wait -t 1 -S' 'sched pipe -T -l 9' 'sched messaging -g 1 -t' \
		'syscall basic -l 9' 'mem memcpy -s 8KB' 'mem mmap -s 8KB'; do
		[[ $benchmark == *' -l '* || $benchmark == @(mem|sched)* ]] && length= || length='--time 2ms'
		# shellcheck disable=SC2086 # several words
		perfkit bench --classic -r 1 $length -o classic $benchmark
	done >text
	expect 0 perfkit diff --json text classic
	holds '.unmatched == [] and (.rows | length) >= 10'
	perf_wake 0.0500 >text
	perfkit bench --time 2ms -o modern futex wake -t 4 -w 2 -S
	expect 1 perfkit diff text modern
}

@test "hackbench, schbench, stress-ng and will-it-scale" {
	converts hackbench_log 0.250
	holds '.metrics.time.value == 25e7 and .params == {threads: true, groups: 3, fds: 5, loops: 50, datasize: 200}'
	converts schbench_log 321.50
	all_hold 'length == 1 and (.[0] | .headline == "rate" and (.metrics | .rate.value == 321.5
		and .wakeup.p99 == 620000 and .request.p99 == 720000 and .request.value == 2000))'
	converts stress_log 500.00
	all_hold 'map([.benchmark, .params.instances, .metrics.rate.value]) == [["stress-ng/futex", 4, 500], ["stress-ng/pipe", 1, 5]]'
	converts scale_log 4000
	holds '.benchmark == "will-it-scale/Separate file open/close" and (.metrics.rate | .value == 4000 and .better == "higher")'
}

@test "a log reads the same with time stamps, colours, CRLF and other text" {
	converts every_log
	clean=$output
	all_hold 'length == 43'
	for prefix in '2026-01-02T03:04:05.1234567Z ' 'build\tRun tests\t2026-01-02T03:04:05.1Z ' '2026-01-02T03:04:05.123456Z 01O ' \
		'[2026-01-02T03:04:05.123Z] ' '03:04:05  ' '[03:04:05] ' '[   12.345678] ' 'Jan  2 03:04:05 ' \
		'Jan 02 03:04:05 host run[12]: ' '2026-01-02 03:04:05,123 ' '#8 1.234 ' '> > ' '\x1b_bk;t=1\x07' '\x1b[1;32m03:04:05\x1b[0m '; do
		converts sed "s/^/$prefix/; s/\$/\x1b[K\r/" <(every_log)
		[ "$output" = "$clean" ]
	done
	converts sed 's/ /\xc2\xa0/g' <(every_log)
	[ "$output" = "$clean" ]
	converts cat <(seq 2000) <(echo '{"level": "info"}' && echo '{ not JSON') <(every_log)
	[ "$(jq -c 'del(.invocation)' <<<"$output")" = "$(jq -c 'del(.invocation)' <<<"$clean")" ]
}

@test "a failed benchmark is named, has no figure, and fails a gate" {
	go_log 100 >old
	{ go_log 100 | grep -v Decode && printf 'BenchmarkDecode-8 \t--- FAIL: BenchmarkDecode-8\n'; } >new
	expect 1 perfkit diff --fail-on-regression old new
	prints 'Decode.*failed'
	expect 0 perfkit diff --fail-on-regression new new
	prints '^old: from go test -bench, new$'
	{ printf '%s\n' 'pkg: example.org/codec' '--- FAIL: BenchmarkDecode' FAIL 'FAIL	example.org/codec	1.2s' && cat old; } >new
	expect 1 perfkit diff --fail-on-regression old new
	[[ $stderr == 'perfkit: the gate fails: a row of Decode is incomplete'* ]]
	hyperfine_json a=1 >old
	jq '.results[0].exit_codes[3] = 2' old >new
	expect 1 perfkit diff --fail-on-regression old new
	prints 'failed with status 2'
	for cut in 'perf_wake 1' 'hackbench_log 1' 'schbench_log 1' 'scale_log 1'; do
		converts sed '$d' <($cut)
		holds '.reason == "failed: it ended without a result" and .metrics == {}'
	done
	converts cat <(stress_log 1.00) <(echo 'stress-ng: info:  [7] failed: 1: pipe (1)')
	all_hold 'map(.status) == ["ok", "skipped"]'
}

@test "what starts like a result and cannot be read is damage" {
	go_log 100 >good
	for broken in 'echo BenchmarkA-8 100 12' 'echo BenchmarkA-8 100 NaN ns/op' 'echo BenchmarkA-8 hello' 'echo BenchmarkA-8 1 2 ns/' \
		'perf_wake x' 'hackbench_log 1.2.3' 'schbench_log -nan' 'stress_log 5x' 'scale_log 1e' \
		'hyperfine_json a=1 | head -n 9' 'google_json 1 | head -n 3' 'google_json 1 | sed s/\"us\"/\"days\"/' \
		'go_log 100 | sed "s/^PASS/panic: boom/"' 'go_log 100 | sed "/^PASS/d; s/^ok/FAIL/"' 'perf_wake 1 | sed "s/ (at/\n&/"' \
		'perf_wake 1 && perf_wake 2 | tail -n 1' 'echo BenchmarkA 1 $(seq -f "1 u%g" 101)'; do
		{ cat good && eval "$broken"; } >bad
		expect 1 perfkit diff --fail-on-regression good bad
		[[ $stderr == 'perfkit: bad:'[0-9][0-9]': damaged line left out: '*'the gate fails'* ]]
	done
}

@test "among records, other tools' results are damage" {
	records 8 100 >saved
	{ go_log 100 && cat saved; } >mixed
	expect 1 perfkit diff --json --fail-on-regression saved mixed
	holds '.unmatched == []'
	{ go_log 100 && head -c 50 saved; } >torn
	refuses 1 'no line there is a perfkit record' perfkit report torn
}

@test "anything else gets a list of what is read, and no useless advice" {
	for text in 'hello' $'{\n  "a": 1\n}' '[{"a": 1}]'; do
		refuses 1 'go test -bench, hyperfine' perfkit report - <<<"$text"
		[[ $stderr != *jq* ]]
	done
	refuses 1 'holds no records' perfkit report - <<<'{"format": "1", "kind": "bench"}'
	refuses 1 'text before each record' perfkit report <(records 1 100 | sed 's/^/03:04:05 /')
	refuses 1 'limit for other tools' perfkit report <(yes "$(printf '%9000s' x)")
}

@test "compare reads either stream, and records win over text" {
	hackbench_log 1.0 >fast
	hackbench_log 2.0 >slow
	expect 3 perfkit compare --json --trials 6 --fail-on-regression -o saved 'cat fast' 'cat slow >&2'
	holds '.rows[0] | .benchmark == "hackbench" and .change == 100 and .basis == "pairs"'
	[ "$stderr" = 'perfkit: regression: worse in 1 of 1 row' ]
	expect 0 perfkit report saved
	prints ' 6  worse'
	expect 0 perfkit compare --trials 1 'cat fast' 'echo "no lib2.so" >&2; cat slow >&2'
	[[ $stderr == *$'standard error:\n  no lib2.so' ]]
	records 1 100 >record
	expect 0 perfkit compare --json --trials 1 'echo {; cat slow record' 'cat slow; cat record >&2'
	holds '[.rows[].benchmark] == ["made/up"] and .unmatched == []'
	expect 1 perfkit compare 'cat fast' 'cat fast; echo BenchmarkA 1 x'
	for silent in true 'gzip -c fast' 'head -c 70000000 /dev/zero'; do
		refuses 1 'perfkit time' perfkit compare "$silent" "$silent"
	done
	expect 0 perfkit compare --trials 1 'cat fast' 'gzip -c fast; cat fast >&2'
}

@test "compare --extract" {
	expect 3 perfkit compare --json --trials 7 --fail-on-regression --metric took,rate,hits \
		--extract 'took:ms=took ([0-9.]+)' --extract 'rate:req/s=([0-9]+) a second' --extract 'hits::higher=[0-9]+$' \
		'echo took 9; echo took 1.5, 10 a second, 3' 'printf "took \033[1m3\033[0m, 20 a second, 6\r\n" >&2'
	holds '[.rows[] | [.old, .unit, .better]] == [[1500000, "ns", "lower"], [10, "req/s", "higher"], [3, "count", "higher"]]'
	refuses 1 "no line that matches 'x'" perfkit compare --extract a=x true true
	refuses 1 "'1,234'" perfkit compare --extract 'a=.*' 'echo 1,234' 'echo 1,234'
	for number in 1,002 9.5e-05 1:30.5; do
		for regex in 'x ([0-9.]+)' '([0-9.]+) s' '([0-9]) s'; do
			refuses 1 "printed '$number', of which" perfkit compare --extract "a=$regex" "echo x $number s"{,}
		done
	done
	refuses 1 "'12.5', of which --extract takes only '5'" perfkit compare --extract 'a=x.*([0-9.]+)' 'echo x 12.5'{,}
	expect 0 perfkit compare --json --trials 1 --metric a,b --extract 'a=^[0-9]+,([0-9.]+),' --extract 'b=p99=([0-9]+)' \
		'echo 1,2.5,3 p99=7.'{,}
	holds '[.rows[].old] == [2.5, 7]'
	for bad in a a= =x a:lower=x a:s:up=x 'a=(' 'a=\d'; do
		refuses 2 --extract perfkit compare --extract "$bad" true true
	done
}

@test "the manual's program prints a record" {
	command -v python3 || skip 'needs python3'
	awk '/^```/ { on = /^```python$/; next } on' "$ROOT/Documentation/importing.md" >sort.py
	[ "$(wc -l <sort.py)" -le 10 ]
	expect 0 perfkit compare --json --trials 1 'python3 sort.py' 'python3 sort.py'
	holds '.rows[0] | .benchmark == "python/sort" and .old > 0'
}

@test "real samples give their right values" {
	cd "${PERFKIT_RESULTS:-$ROOT/../shared/results}" || skip 'no real samples; set PERFKIT_RESULTS'
	expect 0 perfkit diff --json go/old.txt go/new.txt
	holds '[.rows[] | [.params.format, .old, .new, .n_old, .p < 0.05]] == [["json", 1718, 1422.5, 10, true], ["gob", 3065.5, 3070, 10, false]]'
	expect 0 perfkit report -f simple text/{perf-sched-pipe-three-runs,perf-futex-wake,perf-numa-mem,hackbench,schbench,stress-ng,will-it-scale}.txt
	[ "${lines[*]}" = '42569.8 35289.2 50612 450000 11370000000 152000000 324.67 40783.05 82775.54 6165298' ]
	expect 0 perfkit diff --json google-benchmark/repetitions-{old,new}.json
	holds 'any(.rows[]; .benchmark == "BM_Copy/4096" and .verdict == "worse") and any(.unmatched[]; .reason | test("no device"))'
	for sample in go/* google-benchmark/* hyperfine/* text/*; do
		expect 0 perfkit report "$sample"
		[ -z "$stderr" ]
	done
}
