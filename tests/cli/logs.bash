# Other tools' output, with made-up figures.
# shellcheck disable=SC2016 # jq's variables

# go_log NANOSECONDS [PACKAGE]: eight repetitions of two benchmarks.
go_log() {
	printf 'goos: linux\ngoarch: arm64\npkg: %s\ncpu: Made-up 9000\n' "${2:-example.org/codec}"
	for i in 0 1 2 3 4 5 6 7; do
		printf 'BenchmarkEncode/size=64/fast-8 \t 1000\t %s.%s ns/op\t 2.50 MB/s\t 16 B/op\t 2 allocs/op\n' "$1" "$i"
		printf 'BenchmarkDecode-8 \t 1000\t 500.%s ns/op\n' "$i"
	done
	printf 'PASS\nok  \texample.org/codec\t1.2s\n'
}

# hyperfine_json COMMAND=SECONDS...: eight runs of each.
hyperfine_json() {
	jq -n '{results: [$ARGS.positional[] | split("=") | (.[1] | tonumber) as $time |
		{command: .[0], mean: $time, times: [range(8) | $time * (1 + . / 1000)], exit_codes: [range(8) | 0]}]}' --args "$@"
}

# google_json MICROSECONDS: six repetitions, their mean, and a failure.
google_json() {
	jq -n --argjson time "$1" '{context: {date: "2026-01-02T03:04:05+01:00", host_name: "secret", num_cpus: 4},
		benchmarks: [(range(6) | {name: "BM_Copy<std::string>/64/threads:2", run_type: "iteration", iterations: 10,
			real_time: ($time + . / 100), cpu_time: 1, time_unit: "us", bytes_per_second: 5e9, misses: 3}),
		{name: "BM_Copy<std::string>/64/threads:2_mean", run_name: "BM_Copy<std::string>/64/threads:2",
			run_type: "aggregate", real_time: 1e6, time_unit: "us", misses: "not a number"},
		{name: "BM_Open", run_type: "iteration", error_occurred: true, error_message: "no file", real_time: 0}]}' |
		sed 's/"not a number"/NaN/'
}

# perf_wake MILLISECONDS
perf_wake() {
	cat <<-EOF
		# Running 'futex/wake' benchmark:
		Run summary [PID 7]: blocking on 4 threads (at [shared] futex 0x1000), waking up 2 at a time.

		[Run 1]: Wokeup 4 of 4 threads in 9.0000 ms
		Wokeup 4 of 4 threads in $1 ms (+-1.00%)
	EOF
}

perf_others() {
	cat <<-'EOF'
		# Running mem/memset benchmark...
		# function 'default' (Default memset() provided by glibc)
		# Copying 4KB bytes ...
		       2.000000 GB/sec
		# function 'x86-64-stosq' (movsq-based memset())
		# Copying 4KB bytes ...
		       3.000000d KB/sec
		# Running 'epoll/ctl' benchmark:
		Run summary [PID 7]: 2 threads doing epoll_ctl ops 8 file-descriptors for 4 secs.
		Averaged 400 ADD operations (+- 0.25%)
		Averaged 800 MOD operations (+- 0.25%)
		Averaged 400 DEL operations (+- 0.25%)
		# Running 'syscall/basic' benchmark:
		# Executed 10.000.000 getppid() calls
		     Total time: 2,500 [sec]
		       0,250000 usecs/op
		      4.000.000 ops/sec
		# Running 'numa/mem' benchmark:
		 # Running main, "perf bench numa numa-mem -p 1 -P 8"
		 main,                  1.500, secs,           runtime-max/thread
		 main,                  4.000, GB/sec,         total-speed
		 # Running quiet, "perf bench numa mem -p 2 -q"
		          5.000 GB/sec total speed
	EOF
}

# hackbench_log SECONDS
hackbench_log() {
	cat <<-EOF
		Running in threaded mode with 3 groups using 10 file descriptors each (== 30 tasks)
		Each sender will pass 50 messages of 200 bytes
		Time: $1
	EOF
}

# schbench_log RATE: one report on the way, and the last.
schbench_log() {
	for second in 1 2; do
		for name in Wakeup Request; do
			echo "$name Latencies percentiles (usec) runtime $second (s) (9000 total samples)"
			printf '\t  50.0th: %s  (4500 samples)\n\t* 99.0th: %s0  (80 samples)\n' "$second" "${#name}$second"
			printf '\t  min=1, max=900\n'
		done
		printf 'RPS percentiles (requests) runtime %s (s) (2 total samples)\n\t* 50.0th: 777  (1 samples)\n' "$second"
		[ "$second" = 2 ] || echo 'current rps: 1.00'
	done
	echo "average rps: $1"
}

# stress_log RATE [MESSAGE]
stress_log() {
	sed 's/^/stress-ng: info:  [7] /' <<-EOF
		dispatching hogs: 4 futex, 1 pipe
		${2:-}
		stressor       bogo ops real time  usr time  sys time   bogo ops/s     bogo ops/s
		                          (secs)    (secs)    (secs)   (real time) (usr+sys time)
		futex              1000      2.00      0.50      0.50     $1        1000.00
		futex               12.50 nanosecs per wake (average per stressor)
		pipe                 10      2.00      0.50      0.50         5.00          10.00
		successful run completed in 2.00s
	EOF
}

# scale_log RATE
scale_log() {
	printf 'testcase:Separate file open/close\nwarmup\nmin:1 max:2 total:3\nmeasurement\nmin:1 max:2 total:3\naverage:%s\n' "$1"
}

google_table() {
	cat <<-'EOF'
		2026-01-02T03:04:05+01:00
		Run on (2 X 2000 MHz CPU s)
		-----------------------------------------------------------------
		Benchmark                 Time     CPU Iterations UserCounters...
		-----------------------------------------------------------------
		BenchmarkMap<int, int>/8        1.25 us 1.24 us 500 bytes_per_second=2Mi/s misses=1.5k a label
		BenchmarkMap<int, int>/8        1.50 us 1.24 us 400 bytes_per_second=2Mi/s misses=1.5k a label
		BenchmarkMap<int, int>/8_mean   1.38 us 1.24 us   2 bytes_per_second=2Mi/s misses=1.5k a label
		BenchmarkMap<int, int>/8_cv    12.86 %  0.00 %    2 bytes_per_second=0.00% misses=0.00% a label
		BM_Get                          12.5 ns 12.4 ns 900 bytes_per_second=1G/s items_per_second=2M/s
		BM_Get                             3 ms    3 ms   7
		BM_Get_BigO                     2.89 N  1.80 N
		BM_Open                         ERROR OCCURRED: 'no file'
		BM_Mean_mean                       6 ns    6 ns   3
		BM_Mean_median                     7 ns    7 ns   3
		BM_Mean_stddev                     1 ns    1 ns   3
		BM_Mean_max                        8 ns    8 ns   3
	EOF
}

hyperfine_2_json() {
	jq -n '{schema_version: 2, metadata: {start_time: "2026-01-02T03:04:05Z"}, primary_metric: "time_wall_clock",
		results: [(["old", 0.1, 0], ["new", 0.15, 1]) as [$name, $time, $code] | {command: "./\($name) 8", name: $name,
		parameters: {size: {value: "8"}}, measurements: [(0, $code) | {time_wall_clock: {value: $time, unit: "second"},
			memory_peak_resident: {value: 4096, unit: "byte"}, instructions: {value: 77}, exit_code: .}]}]}'
}

# fio_json IOPS [SECONDS_RUN SECONDS_LATER]: two clones that read and write.
fio_json() {
	jq -n --argjson iops "$1" --argjson run "${2:-10}" --argjson later "${3:-0}" '(1767323045 + $later) as $time |
		{iops: $iops, bw_bytes: ($iops * 4096), runtime: ($run * 1000), clat_ns: {min: 1, max: 200, mean: 70, N: 1000,
			percentile: {"50.000000": 50, "99.000000": 99}}} as $totals |
		{"fio version": "fio-3.33", timestamp: $time, timestamp_ms: ($time * 1000), "global options": {bs: "4k"},
		jobs: [range(2) | {jobname: "a", error: 0, elapsed: ($run + 1), "job options": {rw: "randrw"}, read: $totals, write: $totals, trim: {iops: 0}}]}'
}

# old_schbench_log SECONDS...: a report at each.
old_schbench_log() {
	for second; do
		echo "Latency percentiles (usec) runtime $second (s) (9000 total samples)"
		printf '\t50.0th: %s (4500 samples)\n\t*99.0th: %s0 (80 samples)\n\tmin=1, max=900\n' "$second" "$second"
	done
}

# stress_yaml RATE
stress_yaml() {
	printf -- '---\nsystem-info:\n      epoch-secs: 1767323045\n      release: 6.1.0\n\nmetrics:\n'
	printf '    - stressor: %s\n      bogo-ops-per-second-usr-sys-time: 1.0e+03\n      bogo-ops-per-second-real-time: %s\n\n' cpu "$1" pipe "$1"
	echo ...
}

scale_csv() {
	printf '%s\n' '$ ./runtest.py open1' tasks,processes,processes_idle,threads,threads_idle,linear \
		0,0,100,0,100,0 1,500,50.00,490,50.10,500 2,990,0.20,-1,0.30,1000
}

every_log() {
	google_table
	hyperfine_2_json
	fio_json 500
	old_schbench_log 30
	scale_csv
	go_log 100
	hyperfine_json a=1
	google_json 2
	perf_wake 0.0500
	perf_others
	hackbench_log 0.250
	schbench_log 321.50
	stress_log 500.00
	scale_log 4000
}
