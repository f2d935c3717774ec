#!/usr/bin/env bats
# The futex benchmarks.
# shellcheck disable=SC2154 # start sets $pid

load helpers
load benchmarks

# The allowed CPUs of each thread of $pid, the main one first.
placement() {
	tasks "$pid" | while read -r tid; do
		awk '/^Cpus_allowed_list/ { print $2 }' "/proc/$tid/status"
	done | paste -sd ' '
}

is_placed() {
	[ "$(placement)" = "$1" ]
}

# check_placement EXPECTED OPTION...
check_placement() {
	start bench futex wake -t 3 --time 1h "${@:2}"
	eventually is_placed "$1"
	kill -TERM "$pid"
	finish 143
}

@test "wake pins the waker first and the waiters in rotation from the next" {
	needs_two_cpus
	a=$(first_cpu) b=$(last_cpu)
	both=$(perfkit bench syscall basic -l 1 --cpus "$a,$b" --json | jq -r .machine.cpus)
	check_placement "$a $b $a $b" --cpus "$a,$b"
	check_placement "$b $a $a $a" --cpus "$a,$b" --waker-cpu "$b"
	check_placement "$both $both $both $both" --cpus "$a,$b" --pin none
	refuses 2 'no CPU for the waiters' perfkit bench futex wake --cpus "$a" --waker-cpu "$a"
}

@test "wake makes the calls that it says, on a pool, with no pause" {
	needs_strace
	expect 0 strace -f -qq -o calls -e trace=futex,clone,clone3,clock_nanosleep \
		perfkit bench futex wake -t 7 -w 3 -S -r 2 --rounds 2 --json
	rounds=$(jq '.rounds + .dropped + 1' <<<"$output")
	[ "$(grep -c 'FUTEX_WAKE, 3\b' calls)" -eq $((3 * rounds)) ]
	[ "$(grep -cE 'clone3?\(' calls)" -eq 7 ]
	output=$(<calls)
	lacks TIMER_ABSTIME
}

@test "--classic starts fresh threads and pauses, for one round a run" {
	needs_strace
	expect 0 strace -f -qq -o calls -e trace=clone,clone3 perfkit bench futex wake -t 4 -r 3 --classic --json
	holds '.rounds == 3 and .params.classic and .elapsed >= 300e6'
	[ "$(grep -cE 'clone3?\(' calls)" -eq 12 ]
}

@test "--idle passes before each round, outside its time" {
	expect 0 perfkit bench futex wake -t 1 --idle 50ms -r 2 --rounds 2 --json
	holds '.params.idle == 50000000 and .elapsed >= 200e6 and .metrics.wake.min < .elapsed / 4'
}

@test "counts are whole with uneven shares and oversized batches" {
	expect 0 perfkit bench futex requeue -t 4 -q 10 --time 2ms
	prints '^Requeued 4 of 4 threads'
	expect 0 perfkit bench futex requeue -t 9 -B -p --time 2ms
	prints '^\[Run 1\]: Awoke and Requeued \(1\+8\) of 9 threads'
	expect 0 perfkit bench futex wake-parallel -t 8 -w 3 --time 5ms --json
	holds '.params.nwakers == 3 and .dropped == 0'
	expect 0 perfkit bench futex wake -t 0 -w 1000 --time 2ms --json
	holds ".params.threads == $(nproc)"
}

@test "--processes makes every waiter a process" {
	for benchmark in wake wake-parallel requeue 'requeue -p' latency; do
		read -ra words <<<"$benchmark"
		expect 0 perfkit bench futex "${words[@]}" -t 3 --processes --time 2ms --json
		holds '.params.processes and .params.shared and .detail.futex_hash == "global"'
	done
	start bench futex wake -t 3 --processes --time 1h --json
	eventually has_tasks "$pid" 4
	kill -KILL "$(pgrep -P "$pid" | head -1)"
	finish 1
	grep -q 'was killed by signal 9' err
	[ -z "$output" ]
}

@test "latency has a sample for each waiter, and a histogram on a terminal" {
	expect 0 perfkit bench futex latency -t 3 -w 2 -r 2 --rounds 10 --json
	holds '.headline == "latency" and ([.metrics.latency.histogram[][1]] | add) == 60'
	holds '.metrics.last.max == .metrics.latency.max and .metrics.last.value >= .metrics.latency.value'
	expect 0 perfkit bench -f simple futex latency --time 2ms
	[[ $output =~ ^[0-9]+\.[0-9]+$ ]]
	on_terminal 'LC_ALL=C perfkit bench futex latency --rounds 20'
	prints '^# .*=='
}

@test "pingpong uses two CPUs unless --cpus names one" {
	needs_two_cpus
	expect 0 perfkit bench futex pingpong --time 2ms --json
	holds '.detail.pinned[0] != .detail.pinned[1]'
	expect 0 perfkit bench futex pingpong --time 2ms --json --cpus "$(last_cpu)"
	holds ".detail.pinned == [$(last_cpu), $(last_cpu)]"
}

@test "rates use the true time, and whole seconds round up" {
	expect 0 perfkit bench futex hash -t 3 --time 30ms --json
	holds '(.metrics.rate.threads | length) == 3 and .metrics.spread.value >= 0 and .detail.measured >= 30e6'
	holds '(.metrics.total.value / .metrics.rate.value - 3 | fabs) < 0.001'
	expect 0 perfkit bench futex lock-pi -M -r 1 -s
	prints 'total secs = 1$'
}

# The newer calls by number, which any strace can refuse or show.
@test "a missing call is status 1 by name, and a skipped record within all" {
	needs_strace
	strace -e trace=futex_waitv true 2>/dev/null || skip 'this strace does not know futex_waitv'
	without=(strace -f -qq -o /dev/null -e trace=futex_waitv -e inject=futex_waitv:error=ENOSYS)
	refuses 1 'Linux 5.16' "${without[@]}" perfkit bench futex waitv
	expect 0 "${without[@]}" perfkit bench futex all --time 1ms -r 1 --json
	holds 'if .benchmark == "futex/waitv" then .status == "skipped" and (.reason | test("5.16")) else .status == "ok" end'
}

@test "waitv checks the index that comes back" {
	needs_strace
	perfkit bench futex waitv --time 1ms >/dev/null || skip 'no futex_waitv here'
	expect 0 perfkit bench futex waitv -t 2 -f 1,3,128 -r 1 --rounds 130 --json
	holds '.status == "ok"'
	strace -e trace=futex_waitv true 2>/dev/null || skip 'this strace does not know futex_waitv'
	expect 0 strace -f -qq -o calls -e trace=futex_waitv -e status=successful \
		perfkit bench futex waitv -t 1 -f 3 -r 1 --rounds 3
	[ "$(sed 's/.*= //' calls | sort -u | paste -sd ' ')" = '0 1 2' ]
}

@test "--futex2 and --buckets work, or name the kernel that has them" {
	for benchmark in wake wake-parallel requeue hash; do
		run perfkit bench futex "$benchmark" --futex2 --time 2ms --json
		[[ $status$output == 0*'"futex2": true'* || $status$output == 1*'needs Linux 6.7'* ]]
	done
	run perfkit bench futex hash -b 0,256 --time 2ms
	[[ $status$output == 0*'Futex hashing: global hash'*'Futex hashing: 256 hash buckets'$'\n# buckets '* ||
		$status$output == 1*'needs Linux 6.17'* ]]
	refuses 2 'cannot go with --pi' perfkit bench futex requeue --futex2 -p
}

is_locked() {
	[ "$(awk '/^VmLck/ { print $2 }' "/proc/$(pgrep -P "$pid" | head -1)/status")" -gt 0 ]
}

@test "-m locks the memory of waiter processes too" {
	perfkit bench futex wake -m --time 1ms >/dev/null || skip 'cannot lock memory here'
	start bench futex wake -t 1 -m --processes --time 1h
	eventually is_locked
	kill -TERM "$pid"
	finish 143
}

@test "many short runs do not stretch a counting benchmark" {
	expect 0 perfkit bench -r 20000 futex hash -t 1 --time 120ms --json
	holds '(.metrics.rate.runs | length) == 120'
}

@test "wake-parallel --classic has a workload of its own, and perf's error over all wakers" {
	expect 0 perfkit bench futex wake-parallel -t 6 --classic -r 1 -o saved
	# With one round, the last line covers the same wakers as that round's.
	[ "$(sed -n 's/^\[Run 1\]: //p' <<<"$output" | cut -d+ -f1)" = "${lines[-1]%+*}" ]
	output=$(<saved)
	holds '.workload == 2 and .detail.waker_error > 0 and .detail.waker_error == .metrics.scatter.value'
	expect 0 perfkit bench futex wake-parallel -t 6 --time 2ms --json
	holds '.workload == 1'
}

@test "a kernel whose requeue returns only the number woken is noticed" {
	ldd "$PERFKIT" >/dev/null 2>&1 || skip 'needs a dynamic build'
	gcc -D_GNU_SOURCE -shared -fPIC -o requeue.so "$BATS_TEST_DIRNAME/requeue-preload.c" -ldl
	for benchmark in wake wake-parallel latency 'requeue -q 2' 'wake --processes' 'requeue --classic'; do
		read -ra words <<<"$benchmark"
		expect 0 env LD_PRELOAD="$PWD/requeue.so" ASAN_OPTIONS=verify_asan_link_order=0 \
			perfkit bench futex "${words[@]}" -t 5 -r 1 --rounds 2 --json
		holds '.rounds == 2 and any(.warnings[]; .code == "no_requeue_count") and (.detail.calls // 3) >= 3'
	done
	expect 0 perfkit bench futex wake -t 1 --trials 20 --time 1ms --json
	holds 'all(.warnings[]; .code != "no_requeue_count")'
}
