#!/usr/bin/env bats
# A guest with eight CPUs on two nodes. GUEST_CPU and GUEST_KERNEL say which.

load helpers

setup_file() {
	run_scenario "$GUEST_CPU" "$GUEST_KERNEL" two-nodes.sh -smp 8,sockets=2,cores=2,threads=2 \
		-object memory-backend-ram,id=near,size=512M -numa node,cpus=0-3,memdev=near \
		-object memory-backend-ram,id=far,size=512M -numa node,cpus=4-7,memdev=far
}

# suite_ran_on CPUS: every benchmark gave a figure there.
suite_ran_on() {
	all_hold '["wake", "wake-parallel", "requeue", "hash", "lock-pi", "latency", "pingpong", "waitv"] -
		map(.benchmark | ltrimstr("futex/")) == []'
	holds '.status == "ok" and .metrics[.headline].value > 0'
	holds ".machine.cpus == \"$1\""
}

@test "$GUEST_CPU $GUEST_KERNEL: the guest is the one asked for" {
	recorded 0 kernel
	prints "^$GUEST_KERNEL\\."
	recorded 0 nodes
	[ "$output" = $'0-3\n4-7' ]
}

@test "$GUEST_CPU $GUEST_KERNEL: futex all works with a CPU offline" {
	recorded 0 offline
	suite_ran_on 0-4,6-7
	holds '.machine.online == "0-4,6-7"'
}

@test "$GUEST_CPU $GUEST_KERNEL: futex all stays inside a cpuset that spans the nodes" {
	recorded 0 cpuset
	suite_ran_on 2-3,6
	holds '.machine.online == "0-7"'
}

@test "$GUEST_CPU $GUEST_KERNEL: --futex2 works, or names the kernel that has it" {
	if [ "$GUEST_KERNEL" = 6.1 ]; then
		recorded 1 futex2
		complains 'Linux 6.7'
	else
		recorded 0 futex2
		holds '.status == "ok" and .params.futex2 and .rounds > 0'
	fi
}

@test "$GUEST_CPU $GUEST_KERNEL: a CPU quota gives a warning, and nothing else gives that one" {
	recorded 0 quota
	holds '.status == "ok" and any(.warnings[]; .code == "throttled")'
	recorded 0 cpuset
	holds 'all(.warnings[]; .code != "throttled")'
}

@test "$GUEST_CPU $GUEST_KERNEL: c2c covers every pair, and tells the relations apart" {
	for name in c2c c2c-in-turn; do
		recorded 0 "$name"
		holds '.metrics | has("smt") and (has("llc") or has("package"))'
		holds '.metrics.latency.matrix | .cpus == [0, 1, 2, 3, 4] and .values == (.values | transpose)'
		holds '[.metrics.latency.matrix.values[][] | select(. > 0)] | length == 20'
	done
}

@test "$GUEST_CPU $GUEST_KERNEL: scale sweeps up to the cpuset's CPUs, and heeds the memory limit" {
	recorded 0 scale
	all_hold 'map(.params.threads) == [1, 2, 3] and all(.metrics.rate.value > 0)'
	recorded 1 scale-memory
	complains 'the cgroup allows'
}

@test "$GUEST_CPU $GUEST_KERNEL: requests and timer size themselves to the CPUs that are online" {
	recorded 0 requests
	holds '.params.threads == 3 and .metrics.rate.value > 0'
	recorded 0 timer
	holds '.params.threads == 7 and .metrics.latency.value > 0'
}
