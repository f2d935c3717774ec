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

# reads_as RECORDS: $output is these, but for times and invocations.
reads_as() {
	[ "$(jq -c 'del(.invocation, .time)' <<<"$output")" = "$1" ]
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
	{ go_log 130 && go_log 900 other; } >new
	expect 3 perfkit diff --json --fail-on-regression old new
	holds '[.rows[].verdict] == ["worse", "unsure", "unsure", "unsure"] and all(.rows[]; .provisional and .n_old == 8)'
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

@test "a folder's different commands and tests are not pooled" {
	mkdir mixed reworded scale
	for night in 1 2 3 4 5 6 7 8; do
		hyperfine_json "gzip=1.00$night" >"mixed/$night-a"
		hyperfine_json "xz=1.01$night" >"mixed/$night-b"
		hyperfine_json "build-$night/gzip=1.00$night" >"reworded/$night"
	done
	touch -r mixed mixed/* reworded/*
	refuses 1 'back and forth between commands' sh -c 'perfkit report --history --fail-on-regression mixed >/dev/null'
	expect 0 perfkit report --history --fail-on-regression reworded
	expect 0 perfkit report mixed
	prints "'xz'"
	expect 1 perfkit diff --fail-on-regression mixed mixed

	for name in open1 old-page_fault3 run1; do scale_csv | sed 1d >"scale/$name.csv"; done
	expect 0 perfkit report --json scale
	all_hold 'map(.benchmark) | unique == ["will-it-scale", "will-it-scale/open1", "will-it-scale/page_fault3"]'
}

@test "Go: under -cpu, a failure is of its own row" {
	converts printf '%s\n' 'BenchmarkA-2 1 5 ns/op' 'BenchmarkA-4 1 5 ns/op' 'BenchmarkA-4 --- FAIL: BenchmarkA-4'
	all_hold 'map([.benchmark, .params.gomaxprocs, .reason]) == [["A", 2, null], ["A", 4, null], ["A", 4, "failed"]]'
}

@test "mail is read at any depth of quoting" {
	converts sed 's/^/>>>> > /' <(scale_csv)
	all_hold '.[0].metrics.rate.value == 500'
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
}

@test "Google Benchmark: aggregates alone are one trial, and repeated names stay apart" {
	for time in 2 4; do
		google_json 2 | sed s/NaN/0/ | jq --argjson time $time '.benchmarks += [("mean", "median", "stddev") as $kind |
			{name: "BM_Get_\($kind)", run_name: "BM_Get", run_type: "aggregate", aggregate_name: $kind, real_time: ($time + ($kind | length))}]' >"took$time"
	done
	converts cat took2
	all_hold 'map(select(.benchmark == "BM_Get").metrics.time.value) == [8]'
	run perfkit diff --fail-on-regression took2 took4
	[ "$status" -ne 0 ]
	converts jq -n '{benchmarks: [(1, 0, 1, 0) | {name: "BM_A", family_index: ., real_time: (10 + .), allocs_per_iter: 1}]}'
	all_hold 'map([.benchmark, .metrics.time.value]) == ([["BM_A #2", 11], ["BM_A", 10]] | . + .) and .[0].metrics.allocs_per_iter.better == "lower"'
}

@test "Google Benchmark's table" {
	converts google_table
	all_hold 'map([.benchmark, .reason // .metrics.time.value]) == [["BenchmarkMap<int, int>/8", 1250], ["BenchmarkMap<int, int>/8", 1500],
			["BM_Get", 12.5], ["BM_Get #2", 3e6], ["BM_Open", "failed: no file"], ["BM_Mean", 7]]
		and .[0].time == "2026-01-02T02:04:05Z" and (.[0].metrics | map_values(.value)) == {time: 1250, cpu: 1240, bandwidth: 2097152, misses: 1500}
		and (.[2].metrics | [.bandwidth.value, .rate.value]) == [1073741824, 2e6]'
	converts echo 'BM_A 4 ns 0.25 ms 5 items_per_second=1.5k/s'
	holds '(.metrics | map_values(.resolution)) == {time: 1, cpu: 1e4, rate: 100}'
	converts printf '%s\n' 'BM_Rolling_mean 1 ns 1 ns 5' 'BM_Rolling_median 2 ns 2 ns 6'
	all_hold 'map(.benchmark) == ["BM_Rolling_mean", "BM_Rolling_median"]'
	converts cat <(google_table) <(google_table | sed 1,2d)
	all_hold 'length == 12 and (map(.invocation) | unique | length) == 2'
	converts printf '%s\n' 'Benchmark Time CPU Iterations bytes_per_second hits' 'BM_A 1 ns 1 ns 5 1Ki/s 2m' \
		'Benchmark Time CPU Iterations misses' 'BM_B 1 ns 1 ns 5 3'
	all_hold 'map(.metrics | del(.time, .cpu) | map_values(.value)) == [{bandwidth: 1024, hits: 0.002}, {misses: 3}] and .[0].invocation == .[1].invocation'
}

@test "Go: -json, missing pkg lines, NaN, and units of time and memory" {
	converts go_log 100
	plain=$(jq -c 'del(.invocation, .time)' <<<"$output")
	converts jq -Rc '(.[:20], .[20:] + "\n") | {Time: "2026-01-02T03:04:05.6Z", Action: "output", Package: "p", Output: .}' <(go_log 100)
	reads_as "$plain"
	all_hold '.[0].time == "2026-01-02T03:04:05Z"'
	converts printf 'BenchmarkA 1 %s ns/op NaN hits/op\nPASS\nok  \t%s\t1.0s\n' 100 x/a 900 x/Benchmarks
	all_hold 'map([.params.pkg, (.metrics | map(.value))]) == [["x/a", [100]], ["x/Benchmarks", [900]]]'
	converts echo 'BenchmarkA 1 2 ms/op 3 µs/op 4 p99-us 5 heap-B/op 6 allocs/req 7 req/sec 8 hits/op'
	holds '(.metrics | map([.value, .better])) == [[2e6, "lower"], [3e3, "lower"], [4e3, "lower"], [5, "lower"], [6, "lower"], [7, "higher"], [8, null]]'
}

@test "hyperfine: version 2, version 1's memory, and a reference beside a scan" {
	converts hyperfine_2_json
	all_hold 'map(.label) == ["old", "old", "new", "new"] and .[3].reason == "failed with status 1" and (.[2] | .params.size == 8
		and .time == "2026-01-02T03:04:05Z" and (.metrics | map_values([.value, .unit])) ==
		{time: [15e7, "ns"], max_rss: [4096, "B"], instructions: [77, "count"]})'
	converts jq '.results[0].memory_usage_byte = [range(8) | 4096]' <(hyperfine_json a=1)
	all_hold 'all(.metrics | keys == ["time"])'
	hyperfine_json ref=2 'a -1=1' 'a -2=3' | jq '.results[1:][] |= (.parameters.n = .command[-1:])' >scan
	expect 0 perfkit diff --json scan
	holds '[.rows[] | [.old_name, .new_name, .params.n, .change]] == [["ref", "a -{n}", 1, -50], ["ref", "a -{n}", 2, 50]]'
}

@test "fio: jobs, directions, clones, limits, failures and reports on the way" {
	converts fio_json 500
	all_hold 'map([.benchmark, .params.direction]) == [["fio/a", "read"], ["fio/a", "write"], ["fio/a #2", "read"], ["fio/a #2", "write"]]
		and (.[0] | .params.bs == 4096 and .time == "2026-01-02T03:04:05Z" and .headline == "rate"
		and (.metrics | [.rate.value, .bandwidth.value, .latency.value, .latency.p99, .latency.samples]) == [500, 2048000, 70, 99, 1000])'
	converts jq '."global options".rate_iops = "500"' <(fio_json 500)
	all_hold 'all(.headline == "latency")'
	converts jq '.jobs[1].error = 5 | .jobs[0].read.iops = null' <(fio_json 500)
	all_hold 'map(.status) == ["skipped", "ok", "skipped", "skipped"]'
	converts cat <(echo 'fio: terminating on signal 2') <(fio_json 500)
	all_hold 'all(.reason | test("interrupted"))'
	converts cat <(fio_json 400 5 5) <(fio_json 500 10 10) <(fio_json 600 10 21)
	all_hold 'map(.metrics.rate.value) | length == 8 and unique == [500, 600]'
}

@test "stress-ng: --sn, --log-brief, --yaml, methods and failures" {
	converts sed 's/^[^]]*] //' <(stress_log 5.00000e+02)
	all_hold 'map([.params.instances, .metrics.rate.value]) == [[4, 500], [1, 5]]'
	converts stress_yaml 500.000000
	all_hold 'map([.benchmark, .metrics.rate.value, .metrics.cpu_rate.value]) == [["stress-ng/cpu", 500, 1000], ["stress-ng/pipe", 500, 1000]]
		and .[0].time == "2026-01-02T03:04:05Z" and .[0].machine.kernel == "6.1.0" and .[0].warnings[0].code == "unchecked"'
	converts cat <(echo '+ stress-ng --futex 4 --futex-method a') <(stress_log 1.00) <(stress_log 2.00 "futex: using method 'b'") \
		<(stress_log 3.00 "stress-ng-futex using method 'all'")
	all_hold 'map(.params.method) == ["a", null, "b", null, null, null]'
	for message in 'futex instance 0 corrupted bogo-ops counter, 4 vs 0' 'metrics untrustworthy: 1: futex (1)' \
		'stress-ng-futex: WARNING: bogo-ops counter in non-ready state, metrics are untrustworthy' \
		'process [8] (futex) terminated on signal: 11 (Segmentation fault)'; do
		converts stress_log 1.00 "$message"
		all_hold 'map(.reason // "ok" | .[:6]) == ["failed", "ok"]'
	done
	converts sed s/successful/unsuccessful/ <(stress_log 1.00)
	all_hold 'length == 2 and all(.reason | test("^failed"))'
	converts sed '2s/info: /error:/' <(stress_log 1.00 'cannot read perf counters')
	all_hold 'all(.status == "ok")'
	converts stress_log 1.00 'metrics untrustworthy: 0'
	all_hold 'all(.status == "ok")'
}

@test "schbench: before 2023, and with a rate that was given" {
	converts cat <(old_schbench_log 10 20 30) <(old_schbench_log 5) <(old_schbench_log 5 | sed 's/ runtime.*//; s/ ([0-9]* samples)//')
	all_hold 'map(.metrics.latency | [.value, .p99]) == [[30e3, 300e3], [5e3, 50e3], [5e3, 50e3]] and all(.judged == "latency,latency.p99")'
	for given in '1i $ schbench -R 300' 's/average rps:.*/final rps goal was 300/' '/^Wakeup/s/9000/60/'; do
		converts sed "$given" <(schbench_log 300.00)
		holds '.headline == "request" and (.judged | test("rate") | not)'
	done
	for i in 1 2 3 4 5 6 7 8; do schbench_log "300.0$i" | sed "s/50.0th: 2 /50.0th: 10$i /"; done >old
	sed 's/50.0th: 10/50.0th: 20/' old >new
	expect 3 perfkit diff --json --fail-on-regression old new
	holds '[.rows[] | [.metric, .verdict]] == [["rate", "same"], ["request", "worse"]]'
}

@test "will-it-scale: CSV, modes, and figures that fall into groups" {
	converts scale_csv
	all_hold 'map([.benchmark, .params.mode, .params.tasks, .metrics.rate.value]) == [["processes", 1, 500], ["threads", 1, 490],
		["processes", 2, 990], ["threads", 2, null] | ["will-it-scale/open1"] + .]'
	plain=$(jq -c 'del(.invocation, .time)' <<<"$output")
	converts sed '2s/.*/\U&/; 2,$s/[^,]*/"&"/g; s/,/; /g' <(scale_csv)
	reads_as "$plain"
	converts sed 's/,[-0-9]*,[0-9.]*\(,[0-9]*\)$/,0,0.00\1/' <(scale_csv)
	all_hold 'map(.params.mode) == ["processes", "processes"]'
	converts cat <(echo '$ ./open1_threads -t 2 -s 5' && scale_log 100) <(echo '$ ./open1_processes -s 5' && scale_log 900)
	all_hold 'map(.params) == [{mode: "threads", tasks: 2}, {mode: "processes"}] and all(.warnings == [])'
	for rate in 1000 1300 1010 1310 1005 1305; do scale_log $rate; done >log
	expect 0 perfkit report log
	prints 'fall into groups'
	for rate in 1000 1100 1010 1150 1050 3000; do scale_log $rate; done >log
	expect 0 perfkit report log
	lacks 'groups'
}

@test "perfkit's own text is read as perfkit's" {
	{ perfkit bench --time 2ms sched requests && perfkit bench --time 2ms cache latency -s 4KB,8KB &&
		perfkit bench --time 2ms epoll ctl -t 1; } >text
	converts cat text
	all_hold 'length == 4 and all(.status == "ok" and .machine.tool == "perfkit bench") and .[1].params != .[2].params'
	converts printf '%s\n' "# Running 'lock/mutex' benchmark:" 'Acquisitions: 2.500M ops/s (+-1.00%)' \
		"# Running 'futex/hash' benchmark:" '# Skipped: no futexes' "# Running 'epoll/ctl' benchmark:" '# measured for 2.000 ms' \
		'Averaged 4 '{ADD,MOD,DEL}' operations' "# Running 'lock/cond' benchmark:" '# interrupted: so' 'All: 1.0 us (+-1.00%)'
	all_hold 'map(.reason // .metrics.rate.value) == [25e5, "no futexes", 6000, "failed: it was interrupted"]'
}

@test "a result's time is the tool's, the log's, or else the file's" {
	hackbench_log 0.250 | tee night-2021-03-04.txt >night.txt
	touch -d 2020-01-02T03:04:05Z night*
	sed 's/^/2022-05-06T07:08:09.1+01:00 /' night.txt >stamped
	expect 0 perfkit report --json night.txt night-2021-03-04.txt stamped <(cat night.txt)
	all_hold 'map(.time) == ["2020-01-02T03:04:05Z", "2021-03-04T00:00:00Z", "2022-05-06T06:08:09Z", null]'
	mkdir logs
	mv night* stamped logs
	echo junk >logs/.hidden
	expect 0 perfkit report --json logs
	all_hold 'map(.time[:4]) == ["2021", "2020", "2022"]'
}

@test "perf bench: figures and params" {
	converts perf_wake 0.0500
	holds '.metrics.wake.value == 50000 and (.params | .threads == 4 and .nwakes == 2 and .shared and .classic)'
	converts cat <(perf_wake 1) <(echo 'Futex hashing: 16 hash buckets')
	holds '.params.buckets == 16'
	for figure in 1,053.533 1.053,533 "1'053.533" 1053,533; do
		converts printf '%s\n' "# Running 'uprobe/empty' benchmark:" " $figure usecs/op 0.5 usecs/op to baseline"
		holds '.metrics.time.value == 1053533'
	done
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
	clean=$(jq -c 'del(.invocation, .time)' <<<"$output")
	all_hold 'length == 62'
	for prefix in '2026-01-02T03:04:05.1234567Z ' 'build\tRun tests\t2026-01-02T03:04:05.1Z ' '2026-01-02T03:04:05.123456Z 01O ' \
		'[2026-01-02T03:04:05.123Z] ' '03:04:05  ' '[03:04:05] ' '[   12.345678] ' 'Jan  2 03:04:05 ' \
		'Jan 02 03:04:05 host run[12]: ' '2026-01-02 03:04:05,123 ' '#8 1.234 ' 'my-bench-1  | ' '> > ' '\x1b_bk;t=1\x07' '\x1b[1;32m03:04:05\x1b[0m '; do
		converts sed "s/^/$prefix/; s/\$/\x1b[K\r/" <(every_log)
		reads_as "$clean"
	done
	converts sed 's/ /\xc2\xa0/g' <(every_log)
	reads_as "$clean"
	converts cat <(seq 2000) <(echo '{"level": "info"}' && echo '{ not JSON') <(every_log)
	reads_as "$clean"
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
	{ echo '--- FAIL: BenchmarkLoad' && sed s/PASS/FAIL/ old; } >new
	expect 1 perfkit diff --json --fail-on-regression old new
	holds '.unmatched | length == 1 and (.[0] | .benchmark == "Load" and .params.pkg == "example.org/codec" and (.reason | test("failed")))'
	for message in "Signal 2 caught, longjmp'ing out!" 'SENDER: write (error: Broken pipe)'; do
		converts sed "2a $message" <(hackbench_log 0.100)
		holds '(.reason | test("^failed")) and .metrics == {}'
	done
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
		'go_log 100 | sed s/^PASS/FAIL/' 'go_log 100 | sed "s/^PASS/signal: interrupt/"' 'echo {\"Action\":\"outp' \
		'scale_log 4000 | head -c -2' 'hackbench_log 0.250 | head -c -2' 'schbench_log 321.50 | head -c -3' 'old_schbench_log 30 | head -n 3 | head -c -16' \
		'stress_log 1.00 | head -n 5 | head -c -4' 'stress_yaml 1.5 | head -n 9 | head -c -2' 'stress_yaml "[1"' 'fio_json 1 | head -n 20' \
		'scale_csv | head -c -12' 'google_table | head -n 6 | head -c -12' 'google_table | head -n 6 | head -c -70' 'printf "BenchmarkA 1 2 ns"' \
		'perf_wake 1 && perf_wake 2 | tail -n 1' 'echo BenchmarkA 1 $(seq -f "1 u%g" 101)'; do
		{ cat good && eval "$broken"; } >bad
		expect 1 perfkit diff --fail-on-regression good bad
		[[ $stderr == 'perfkit: bad:'[0-9][0-9]': damaged line left out: '*'the gate fails'* ]]
		[[ $stderr != *@(expected|near|token)* ]]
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
