#!/usr/bin/env bats
# A guest with two CPUs, where real-time policies can do no harm.

load helpers

setup_file() {
	mkdir -p "$BATS_FILE_TMPDIR/tree/bin"
	"$GUEST_CPU-linux-gnu-gcc" -D_GNU_SOURCE -static -o "$BATS_FILE_TMPDIR/tree/bin/chrt" "$BATS_TEST_DIRNAME/chrt.c"
	GUEST_TIMEOUT=${GUEST_TIMEOUT:-400} run_scenario "$GUEST_CPU" "$GUEST_KERNEL" policies.sh -smp 2
}

# all_end LETTER POLICY: under chrt -LETTER, on one CPU and on all.
all_end() {
	local cpus nr_names
	nr_names=$(wc -l <"$BATS_FILE_TMPDIR/names")
	for cpus in one all; do
		recorded 0 "$1-$cpus"
		[ -z "${stderr:-}" ]
		# One CPU is too few for cache c2c.
		jq -es --arg policy "$2" --argjson least $((nr_names - 1)) '
			(map(.benchmark) | unique | length) >= $least and $least >= 20 and
			all(.status == "ok" and .metrics[.headline].value > 0 and
			    (.machine.policy | ascii_downcase | contains($policy)))' <<<"$output"
	done
}

@test "every benchmark ends with a figure under SCHED_FIFO" {
	all_end f fifo
}

@test "every benchmark ends with a figure under SCHED_RR" {
	all_end r rr
}

@test "every benchmark ends with a figure under SCHED_BATCH" {
	all_end b batch
}

@test "every benchmark ends with a figure under SCHED_IDLE" {
	all_end i idle
}

@test "SIGTERM ends real-time threads that fill every CPU" {
	[ "$(<"$BATS_FILE_TMPDIR/terminated.status")" -eq 143 ]
	jq -e '.status == "interrupted"' "$BATS_FILE_TMPDIR/terminated.out"
}
