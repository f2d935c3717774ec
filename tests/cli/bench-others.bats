#!/usr/bin/env bats
# What is particular to the cache, sched, syscall, epoll and mem benchmarks.
# shellcheck disable=SC2154 # start sets $pid

load helpers
load benchmarks

@test "c2c gives a symmetric matrix of the allowed CPUs, in the record and as CSV" {
	needs_two_cpus
	cpus=$(first_cpu),$(last_cpu)
	for mode in --no-parallel --parallel; do
		expect 0 perfkit bench cache c2c "$mode" --cpus "$cpus" --time 5ms --json
		holds ".metrics.latency.matrix.cpus == [$cpus]"
		holds '.metrics.latency.matrix.values | .[0][0] == null and .[0][1] > 0 and . == transpose'
	done
	perfkit bench cache c2c --cpus "$cpus" --time 5ms -o saved -f csv >table
	grep -qF "$(jq '.metrics.latency.matrix.values[0][1]' saved)" table
}

@test "c2c by name on one CPU is status 1, with the reason" {
	refuses 1 'needs two CPUs' perfkit bench cache c2c --cpus "$(first_cpu)"
}

@test "cache latency sweeps from 4 KB to past the last cache" {
	expect 0 perfkit bench cache latency --rounds 1 -r 1 --json
	all_hold '.[0].params.size == 4096 and .[-1].params.size > (.[0].detail.caches[-1].size // 0)'
	holds '.detail | has("huge_pages")'
	expect 0 perfkit bench cache latency -s 8KB --time 1ms
	prints 'over 8 KB, (in huge pages|without huge pages|page size unknown)\.$'
}

@test "atomic checks its count for every operation and layout" {
	expect 0 perfkit bench cache atomic -t 3 --op add,cas,exchange --stride 0,8,128 --time 2ms -r 1 --json
	all_hold 'length == 9'
	holds '.detail.operations > 0 and .metrics.rate.value == .metrics.total.value'
	holds '.metrics.fairness.value | . > 33 and . <= 100'
	refuses 2 'multiple of 8' perfkit bench cache atomic --stride 12
}

@test "messaging runs once, or as often as --repeat says or --time allows" {
	expect 0 perfkit bench sched messaging -g 1 -l 1 --json
	holds '(.metrics.time.runs | length) == 1 and .params.nr_loops == 1'
	expect 0 perfkit bench sched messaging -g 1 -l 1 -t -p -r 3 --json
	holds '(.metrics.time.runs | length) == 3'
	expect 0 perfkit bench sched messaging -g 1 -l 1 --time 300ms --json
	holds '.elapsed >= 300e6'
}

@test "messaging sends every message" {
	needs_strace
	expect 0 strace -f -qq -o calls -e trace=write perfkit bench sched messaging -g 1 -l 2 -p
	[ "$(grep -cE 'write\(.*, 100[ )]' calls)" -eq $((20 * 20 * 2)) ]
}

@test "a stray word is passed over where perf passes over it" {
	expect 0 perfkit bench sched messaging -t 4 -g 1 -l 1
	[[ ${stderr:-} == *"ignoring the argument '4'"* ]]
}

@test "a pipe message larger than the pipe works in every mode" {
	for mode in '' -T -n -Tn; do
		expect 0 perfkit bench sched pipe -s 1MB -l 5 --json $mode
		holds '.params["write-size"] == 1048576 and .detail.operations == 5'
	done
	refuses 1 "cgroup 'perfkit-absent'" perfkit bench sched pipe -l 1 -G perfkit-absent,perfkit-absent
	refuses 2 'SEND,RECV' perfkit bench sched pipe -G one
}

@test "syscall makes exactly the calls asked for" {
	needs_strace
	expect 0 strace -qq -o calls -e trace=getppid perfkit bench syscall basic -l 123
	[ "$(wc -l <calls)" -eq 123 ]
	expect 0 strace -f -qq -o calls -e trace=execve perfkit bench syscall execve -l 7
	[ "$(grep -c '"/bin/true", .* 0 vars' calls)" -eq 7 ]
}

@test "epoll takes each of perf's options" {
	for options in -m -B -S -E -R -n -v '-N 9' '-mSER -N 2 -f 1' '-E --classic'; do
		read -ra words <<<"$options"
		expect 0 perfkit bench epoll wait -t 2 --time 3ms --json "${words[@]}"
		holds '.metrics.rate.value > 0 and .params.nested <= 4'
	done
	expect 0 perfkit bench epoll ctl -t 2 -R -N 4 --time 5ms --json
	holds '.metrics | .add.unit == "ops/s" and (.add.counts | length) == 2'
}

@test "mem is warmed up and timed unless loops are counted, and the two never match" {
	for words in 'memcpy -f default' 'memset -f default' 'mmap -f populate'; do
		read -ra bench <<<"mem $words -s 8MB"
		perfkit bench "${bench[@]}" -o warm >/dev/null
		perfkit bench "${bench[@]}" -o cold -l 1 >/dev/null
		perfkit bench "${bench[@]}" -o cold --classic >/dev/null
	done
	output=$(<warm) all_hold 'all(.workload == 3 and .detail.operations >= 10)'
	output=$(<cold) all_hold 'all(.workload == 1)'
	refuses 1 'has workload 3, not 1' perfkit diff cold warm
}

@test "a copy too short for the clock loops more" {
	expect 0 perfkit bench mem memcpy -s 1 -l 1 --json
	holds '.detail.operations > 1 and .metrics.bandwidth.value > 0'
	expect 0 perfkit bench mem memset -s 16MB -k 1000 -l 3 -f default --json
	holds '.detail.operations == 3 and .params.chunk == 1000'
}

@test "--cycles without a counter is status 1" {
	needs_strace
	refuses 1 'cycle counter' strace -qq -o /dev/null -e trace=perf_event_open \
		-e inject=perf_event_open:error=ENOENT perfkit bench mem memcpy -f default --cycles
}

@test "--cycles gives cycles for each byte, and a counter that stands still is status 1" {
	needs_strace
	counter=(strace -f -qq -o /dev/null -e trace=perf_event_open -e inject=perf_event_open:retval=9)
	# Each reading is 2^24 more than the one before.
	for reading in {1..255}; do
		printf '\0\0\0%b\0\0\0\0' "\\x$(printf %x "$reading")"
	done >readings
	for benchmark in 'memset -f default' 'mmap -f demand'; do
		read -ra words <<<"$benchmark"
		refuses 1 'counted nothing' "${counter[@]}" perfkit bench mem "${words[@]}" -c 9</dev/zero
		expect 0 "${counter[@]}" perfkit bench mem "${words[@]}" -c -s 16MB 9<readings
		prints '^ +1\.000000 cycles/byte$'
	done
}

@test "a message that is larger than the pipes grows them, or says that it cannot" {
	expect 0 perfkit bench sched pipe -s 4,4KB -l 2 --json
	holds '.workload == 1'
	needs_strace
	expect 0 strace -qq -o calls -e trace=fcntl perfkit bench sched pipe -s 1MB -l 2 --json
	if grep -q 'F_SETPIPE_SZ.*EPERM' calls || [ "$(getconf PAGESIZE)" -ge 65536 ]; then
		skip 'the pipes cannot grow here, or need not'
	fi
	[ "$(grep -c 'F_SETPIPE_SZ, 1048576' calls)" -eq 2 ]
	holds '.workload == 2'
	call=$(grep -n F_SETPIPE_SZ calls | tail -1 | cut -d: -f1)
	expect 0 strace -qq -o /dev/null -e trace=fcntl -e "inject=fcntl:error=EPERM:when=$call" \
		perfkit bench sched pipe -s 1MB -l 2 --json
	holds '.workload == 1 and any(.warnings[]; .code == "small_pipe")'
}

@test "mmap takes perf's options, and -r is the seed only under the name perf" {
	ln -s "$PERFKIT" perf
	expect 0 ./perf bench -f json mem mmap -f demand -r 42 -p 4K
	holds '.params.randomize == 42 and .params.page == "4KB" and (.metrics.time.runs | length) == 1'
	expect 0 perfkit bench mem mmap -f demand -r 42 -l 42 -p 4096 --json
	holds '(.params | has("randomize") | not) and (.metrics.time.runs | length) == 42'
	expect 0 perfkit bench mem mmap -f populate --randomize 7 -t 2
	prints $'^ [ 0-9]{7}\\.[0-9]{6} [KMG]B/sec/thread\t\\( \\+- [ 0-9]{3}\\.[0-9]{2}% \\)$'
	refuses 2 'one of 4KB, 2MB, 1GB' perfkit bench mem mmap -p 8K
}

# A child lives for a moment, so this uses only builtins until it has caught one.
# shellcheck disable=SC2016
STOP_A_CHILD='while ((SECONDS < 30)); do
	read -r child _ <"/proc/$1/task/$1/children"
	[ -n "$child" ] && kill -STOP "$child" 2>/dev/null && sleep 0.02 &&
		[[ $(ps -o stat= -p "$child") == [Tt]* ]] && exec kill -CONT "$child"
done; exit 1'

@test "a stopped child of fork or execve drops the run" {
	[ -e "/proc/$$/task/$$/children" ] || skip 'this kernel does not list children'
	for benchmark in fork execve; do
		start bench syscall "$benchmark" --time 100s --repeat 100000 --json
		eventually is_measuring "$pid"
		sleep 0.1
		bash -c "$STOP_A_CHILD" - "$pid"
		sleep 0.2
		kill -INT "$pid"
		finish 130
		holds '.dropped >= 1'
	done
}

@test "Ctrl-C as a trial starts is only an interruption" {
	for _ in {1..25}; do
		start bench syscall basic -l 1 --trials 100000 --json
		eventually test -s out
		kill -INT -- "-$pid"
		finish 130
		[ ! -s err ]
		rm out
	done
}
