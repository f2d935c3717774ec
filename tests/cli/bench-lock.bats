#!/usr/bin/env bats
# bench lock. Locks that are broken on purpose are in library.bats.
# shellcheck disable=SC2016,SC2154 # jq has variables too; start sets $pid

load helpers
load benchmarks

@test "every lock ends with a figure, also with more threads than CPUs" {
	expect 0 perfkit bench --cpus "$(first_cpu),$(last_cpu)" lock mutex --lock all -t 2,8 --lines 2 --time 4ms --json
	all_hold '[.[range(0; 14; 2)].params.lock] ==
		["pthread", "adaptive", "pi", "spin", "ticket", "mcs", "futex"]'
	holds '.metrics | .rate.value > 0 and .cpu.value > 0 and .streak.min >= 1 and .starvation.max >= 0'
}

@test "hundreds of queued threads all get the lock and leave" {
	for lock in ticket mcs; do
		expect 0 perfkit bench --cpus "$(first_cpu)" lock mutex --lock "$lock" -t 200 --time 1ms --json
		holds '.metrics.rate.value > 0'
	done
}

@test "work that is long for threads that share a CPU gets a warning" {
	expect 0 perfkit bench --cpus "$(first_cpu)" lock mutex -t 2 --hold 0,10ms --time 4ms --json
	all_hold 'map(any(.warnings[]; .code == "long_work")) == [false, true]'
}

@test "a run in which nobody gets the lock ends, and says so" {
	expect 0 perfkit bench --cpus "$(first_cpu)" lock mutex -t 2 --hold 100ms --time 1ms --json
	holds 'any(.warnings[]; .code == "no_count") and .metrics.rate.value > 0'
}

@test "one thread makes one streak and never starves" {
	expect 0 perfkit bench lock mutex -t 1 --time 4ms --json
	holds '.metrics | .streak.min == .streak.max and .starvation.max == 0 and .fairness.value == 100'
	holds '(.metrics.streak.max - .metrics.rate.value * .detail.measured / 1e9 | fabs) < 1'
}

@test "readers and writers come in the share that was asked for" {
	expect 0 perfkit bench lock rwlock --lock all --readers 0,100 -t 3 --time 4ms --json
	holds '(.metrics.reads.value == 0) == (.params.readers == 0) and (.metrics.writes.value == 0) == (.params.readers == 100)'
	holds '(.metrics | has("starvation")) == (.params.readers == 0)'
	expect 0 perfkit bench lock rwlock --readers 75 -t 1 --time 50ms --json
	holds '.metrics | (.reads.counts[0] + .writes.counts[0]) as $all |
		(.reads.counts[0] - 0.75 * $all | fabs) <= 4 * ($all | sqrt)'
}

@test "cond wakes every waiter in every round, either way" {
	expect 0 perfkit bench lock cond --wake all -t 1,5 --rounds 3 -r 2 --json
	all_hold 'map(.params.wake) == ["broadcast", "broadcast", "signal", "signal"]'
	holds '.rounds == 6 and .metrics.wake.value > 0 and .metrics.calls.value > 0'
}

@test "an interrupt ends a queue of spinning threads, with true figures" {
	start bench --cpus "$(first_cpu)" lock mutex --lock ticket -t 8 --time 1h --json
	eventually has_tasks "$pid" 9
	sleep 0.3
	kill -INT "$pid"
	finish 130
	holds '.status == "interrupted" and (.metrics == {} or .metrics.cpu.value > 0)'
}

@test "a sweep, and the sides of compare, share one calibration" {
	expect 0 perfkit bench lock mutex -t 1 --hold 100ns,200ns --think 0,1us --trials 2 --time 1ms --json
	all_hold 'length == 8 and (map(.detail.calibration) | unique | length == 1 and .[0] > 0)'
	expect 0 perfkit compare --trials 2 -o saved 'printenv PERFKIT_CALIBRATION >seen; perfkit bench lock mutex -t 1 --hold 1us' \
		'perfkit bench lock mutex -t 1 --hold 1us'
	output=$(jq -c 'select(.kind == "bench")' saved)
	holds ".detail.calibration == $(<seen)"
	refuses 2 'PERFKIT_CALIBRATION: expected' env PERFKIT_CALIBRATION=0 perfkit bench lock mutex --hold 1us
}

@test "diff warns of different amounts of work, and its gate fails" {
	for steps in 1000 500; do
		PERFKIT_CALIBRATION=$steps perfkit bench lock mutex -t 1 --hold 1us --time 1ms --trials 2 -o "$steps" >/dev/null
		PERFKIT_CALIBRATION=$steps perfkit bench lock mutex -t 1 --time 1ms --trials 2 -o "idle-$steps" >/dev/null
	done
	expect 0 perfkit diff 1000 500
	prints 'amount of work differs: 500 iterations'
	run -1 perfkit diff --fail-on-regression 1000 500
	prints 'PERFKIT_CALIBRATION=1000'
	expect 0 perfkit diff idle-1000 idle-500
	lacks 'amount of work'
}

@test "crowded spinning locks take turns" {
	side="perfkit bench --cpus $(first_cpu) lock mutex -t 3 --lock"
	expect 0 perfkit compare --json --trials 2 "$side ticket" "$side mcs"
	holds '.turns'
}

@test "under the name perf, all runs what perf has, or all of a collection that it lacks" {
	ln -s "$PERFKIT" perf
	expect 0 ./perf bench --no-classic --time 1us -r 1 --json all
	diff <(jq -r .benchmark <<<"$output" | uniq) \
		<(printf '%s\n' sched/{messaging,pipe,seccomp-notify} syscall/{basic,getpgid,fork,execve} \
			mem/{memcpy,memset,mmap} futex/{hash,wake,wake-parallel,requeue,lock-pi} epoll/{wait,ctl})
	expect 0 ./perf bench --time 1ms -r 1 --json lock all
	all_hold 'length == 3'
}
